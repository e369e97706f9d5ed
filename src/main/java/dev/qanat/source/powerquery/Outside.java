package dev.qanat.source.powerquery;

import dev.qanat.connection.Connections;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.run.Run;
import dev.qanat.source.file.LineEnds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that one evaluation can reach. */
final class Outside {
    private final Run run;
    private final SourceSpec source;
    private final LineEnds lineEnds;
    private final Sites sites;
    private final Optional<StandIn> standIn;
    private final FileAccess files = new FileAccess(this);
    private final WebAccess web = new WebAccess(this);
    private final TableAccess tables = new TableAccess(this);
    private final Feeds feeds = new Feeds(this);
    private final Map<String, SharePoint> sharePoints = new HashMap<>();

    /** The source's connection is the folder to look in first. */
    Outside(Run run, SourceSpec source) {
        this.run = run;
        this.source = source;
        this.lineEnds = new LineEnds(run, source);
        this.sites = new Sites(run);
        this.standIn = Optional.ofNullable(source.connection()).map(name -> {
            Path root =
                    run.environment().project().path(sites.site(name, List.of()).place());
            if (!Files.isDirectory(root)) {
                throw Failure.outside(
                        "Cannot look in " + root + ": there is no such folder. Check the connection " + name + ".");
            }
            return new StandIn(root);
        });
    }

    /** The value that M sees at a spot; empty if that is a table which does not exist. */
    Optional<Object> at(Spot spot) {
        return switch (spot.level()) {
            case TABLE -> tables.find(spot).map(table -> table);
            case FILE, WEB -> Optional.of(files.contents(spot.address()));
            case SERVICE, DATABASE, FEED -> Optional.of(new Navigation(this, spot));
            case FOLDER, TREE, BLOBS ->
                Optional.of(spot.isAccount() ? new Navigation(this, spot) : new FolderTable(this, spot));
        };
    }

    Run run() {
        return run;
    }

    SourceSpec source() {
        return source;
    }

    Connections connections() {
        return run.environment().connections();
    }

    LineEnds lineEnds() {
        return lineEnds;
    }

    Sites sites() {
        return sites;
    }

    Optional<StandIn> standIn() {
        return standIn;
    }

    FileAccess files() {
        return files;
    }

    WebAccess web() {
        return web;
    }

    TableAccess tables() {
        return tables;
    }

    Feeds feeds() {
        return feeds;
    }

    SharePoint sharePoint(Sites.Site site, Address address) {
        Address home = SharePoint.siteOf(address);
        return sharePoints.computeIfAbsent(
                site.name() + " " + home, missing -> new SharePoint(web.api(site), home, run.workspace()));
    }
}
