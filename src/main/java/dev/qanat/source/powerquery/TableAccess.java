package dev.qanat.source.powerquery;

import dev.qanat.connection.Database;
import dev.qanat.connection.TableName;
import dev.qanat.connection.jdbc.Selection;
import dev.qanat.connection.jdbc.Snapshot;
import dev.qanat.connection.jdbc.Vendor;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.Specs;
import dev.qanat.failure.Failure;
import dev.qanat.m.value.MKind;
import dev.qanat.m.value.MList;
import dev.qanat.m.value.MRecord;
import dev.qanat.m.value.MTable;
import dev.qanat.m.value.MValues;
import dev.qanat.m.value.Null;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlText;
import dev.qanat.run.Run;
import dev.qanat.source.Request;
import dev.qanat.source.Source;
import dev.qanat.source.TableService;
import dev.qanat.source.database.DatabaseSource;
import dev.qanat.source.delta.LakehouseService;
import dev.qanat.source.file.Documents;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tables at M's addresses: those of any database, lakehouse or Dataverse, or files in a folder. */
final class TableAccess {
    private static final Pattern PARAMETER =
            Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|\\[[^]]*+]|--[^\n]*+|/\\*.*?\\*/|(?<![\\w@:])[@:](\\w+)|(\\?)");

    private final Outside outside;
    private final Map<String, StandIn> folders = new HashMap<>();
    private final Set<Address> flagged = new HashSet<>();
    private final Map<Spot, Optional<MTable>> found = new HashMap<>();

    TableAccess(Outside outside) {
        this.outside = outside;
    }

    /** From now on, a tinyint(1) of the MySQL database at that address is a logical. */
    void treatTinyAsBoolean(Address address) {
        flagged.add(address);
    }

    /** A table that is named twice is the same one, and so is read once. */
    Optional<MTable> find(Spot spot) {
        return found.computeIfAbsent(spot, missing -> copy(spot).or(() -> declared(spot)));
    }

    /** The table from the stand-in folder. */
    Optional<MTable> copy(Spot spot) {
        return outside.standIn().flatMap(folder -> file(folder, spot));
    }

    private Optional<MTable> file(StandIn folder, Spot spot) {
        return folder.table(spot).map(path -> {
            folder.claim(path, spot.fullAddress());
            Path file = FileAccess.confined(path, folder.root());
            outside.lineEnds().checked(file, folder.root().relativize(path).toString(), path.toString(), "");
            SourceSpec plain = Specs.of(SourceSpec.class, Map.of());
            Documents.Document document =
                    new Documents.Document(file, folder.root().relativize(path).toString());
            return RowsTable.of(
                    Documents.read(List.of(document), plain, outside.run().workspace()));
        });
    }

    private Optional<MTable> declared(Spot spot) {
        Optional<Sites.Site> own = outside.sites().table(spot.fullAddress());
        if (own.isPresent()) {
            TableName name = TableName.parse(own.get().rest().get(0));
            return in(own.get(), new Spot(Spot.Level.TABLE, spot.address(), name.schema(), name.name()))
                    .or(() -> {
                        throw outside.files().missing("table " + name, spot.fullAddress());
                    });
        }
        if (outside.standIn().isPresent()
                && outside.sites().find(spot.address()).isEmpty()) {
            throw outside.files().missing("table", spot.tableAddress());
        }
        return in(outside.sites().require(spot.address()), spot);
    }

    private Optional<MTable> in(Sites.Site site, Spot spot) {
        if (site.spec().folder() != null) {
            return file(folder(site), spot);
        }
        if (SharePoint.serves(site, spot.address())) {
            return outside.sharePoint(site, spot.address()).items(spot.table());
        }
        Optional<TableName> listed = listed(site, spot);
        if (!site.isDatabase()) {
            return listed.map(name -> {
                MTable table = RowsTable.of(read(site, "table", name.written()));
                return TableService.of(outside.run(), site.name()).orElseThrow() instanceof LakehouseService lakehouse
                        ? ConnectorColumns.ofLakehouse(table, lakehouse.givenNames(name))
                        : ConnectorColumns.ofDataverse(table);
            });
        }
        Snapshot snapshot = snapshot(site);
        try {
            // Views are not listed.
            Selection selection = snapshot.table(listed.orElse(spot.tableName()).written());
            Map<String, MKind> kinds = spot.address().scheme().equals("mysql")
                    ? ConnectorColumns.ofMySql(
                            selection.table(), flagged.stream().anyMatch(server -> spot.address()
                                    .below(server)
                                    .isPresent()))
                    : Map.of();
            return Optional.of(new SqlTable(snapshot, selection, kinds));
        } catch (Failure e) {
            if (listed.isPresent() || e.kind() != Failure.Kind.DATA) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private StandIn folder(Sites.Site site) {
        return folders.computeIfAbsent(
                site.name(),
                name -> new StandIn(outside.run().environment().project().path(site.place())));
    }

    /** The table of that schema, or else, where the connection has no such schema, the one that its name alone finds. */
    private Optional<TableName> listed(Sites.Site site, Spot spot) {
        Map<TableName, Boolean> all = catalogue(site, spot.address());
        boolean known = all.keySet().stream()
                .anyMatch(name -> name.schema() != null && name.schema().equalsIgnoreCase(spot.schema()));
        return all.keySet().stream()
                .filter(name -> name.name().equalsIgnoreCase(spot.table()))
                .filter(name -> known
                        ? String.valueOf(name.schema()).equalsIgnoreCase(spot.schema())
                        : Boolean.TRUE.equals(all.get(name))
                                && (spot.tableName().schema() == null || !site.isDatabase() || isUsual(spot)))
                .min(Comparator.comparing(name -> !name.name().equals(spot.table())));
    }

    private static boolean isUsual(Spot spot) {
        return String.valueOf(spot.schema()).matches("(?i)public|model|main")
                || spot.address().name().equalsIgnoreCase(spot.schema());
    }

    private Map<TableName, Boolean> catalogue(Sites.Site site, Address address) {
        return site.isDatabase()
                ? snapshot(site).tables()
                : TableService.of(outside.run(), site.name())
                        .orElseThrow(() -> site.unfit(address, "tables"))
                        .names();
    }

    List<TableName> names(Spot spot) {
        boolean copied =
                outside.standIn().filter(folder -> !folder.tables().isEmpty()).isPresent();
        Optional<Sites.Site> declared = outside.sites().find(spot.address()).filter(site -> !copied);
        if (declared.isEmpty() || declared.get().spec().folder() != null) {
            StandIn folder =
                    declared.map(this::folder).or(outside::standIn).orElseThrow(() -> Sites.undeclared(spot.address()));
            return folder.tables().stream()
                    .map(name -> new TableName(spot.schema(), name))
                    .toList();
        }
        Sites.Site site = declared.get();
        if (SharePoint.serves(site, spot.address())) {
            return outside.sharePoint(site, spot.address()).lists().stream()
                    .map(name -> new TableName(null, name))
                    .toList();
        }
        return catalogue(site, spot.address()).entrySet().stream()
                .filter(table -> spot.schema() == null
                        || spot.schema().equalsIgnoreCase(table.getKey().schema())
                        || (table.getValue() && spot.tableName().schema() == null))
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(TableName::toString))
                .toList();
    }

    private Snapshot snapshot(Sites.Site site) {
        Run run = outside.run();
        Database database = outside.connections().database(site.name());
        return run.shared(Snapshot.key(database), Snapshot.class, () -> new Snapshot(database, run.workspace()));
    }

    private Rows read(Sites.Site site, String key, String text) {
        return Source.of(Specs.of(SourceSpec.class, Map.of("connection", site.name(), key, text)), null)
                .read(outside.run(), Request.EVERYTHING)
                .rows();
    }

    /** DuckDB runs on this machine, where its functions would reach what the project has not declared. */
    private static void confine(String sql, Sites.Site site) {
        if (SqlText.reachesOut(sql)) {
            throw Failure.definition(
                    "Cannot run the M's SQL on " + site.name()
                            + ": it takes rows from a function, which may reach undeclared places. Read files with File.Contents.");
        }
    }

    /** The rows of a query in the database's own SQL, with a record's {@code @name} or a list's {@code ?} filled in. */
    MTable query(Address address, String sql, Object parameters) {
        Sites.Site site = outside.sites().require(address);
        if (!site.isDatabase()) {
            if (site.spec().folder() != null || parameters != Null.NULL) {
                throw site.unfit(address, "database to run this SQL");
            }
            if (site.spec().delta() != null) {
                confine(sql, site);
            }
            return RowsTable.of(read(site, "query", sql));
        }
        Snapshot snapshot = snapshot(site);
        Iterator<Object> positional = (parameters instanceof MList list ? list : MList.EMPTY).iterator();
        String bound = PARAMETER.matcher(sql).replaceAll(match -> {
            Object cell = match.group(2) != null && positional.hasNext()
                    ? positional.next()
                    : match.group(1) != null && parameters instanceof MRecord record
                            ? record.cell(match.group(1))
                            : null;
            return Matcher.quoteReplacement(
                    cell == null ? match.group() : SqlFilter.constant(snapshot, MValues.force(cell)));
        });
        if (snapshot.vendor() == Vendor.DUCKDB) {
            confine(bound, site);
            // DuckDB takes a name that is no table's for a file's.
            SqlText.tables(bound)
                    .forEach(path -> snapshot.table(path.stream().map(Sql::name).collect(Collectors.joining("."))));
        }
        return RowsTable.of(DatabaseSource.rows(
                snapshot.read(bound.replaceFirst(";[;\\s]*+$", "")),
                "query",
                List.of(),
                Specs.of(SourceSpec.class, Map.of())));
    }
}
