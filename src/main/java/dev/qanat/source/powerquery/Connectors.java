package dev.qanat.source.powerquery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.m.library.Args;
import dev.qanat.m.library.Declarations;
import dev.qanat.m.library.Families;
import dev.qanat.m.value.MRecord;
import dev.qanat.m.value.MValues;
import dev.qanat.m.value.Null;
import dev.qanat.run.Run;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of M that reach outside, through the connections of a run's project. */
public final class Connectors implements Families {
    private static final String NATIVE = "Value.NativeQuery";
    private static final String DELTA = "DeltaLake.Table";
    private static final Set<String> NAMES = Stream.concat(
                    Stream.of(NATIVE, DELTA), Connector.all().stream().map(Connector::name))
            .collect(Collectors.toUnmodifiableSet());
    private static final Set<String> PREFIXES =
            NAMES.stream().map(Connectors::prefix).collect(Collectors.toUnmodifiableSet());

    private final Supplier<Outside> opener;
    private @Nullable Outside outside;

    /** The source's connection, if it has one, is looked in first for every file and table. */
    public Connectors(Run run, SourceSpec source) {
        this.opener = () -> new Outside(run, source);
    }

    /** Whether a connector has that name. */
    public static boolean has(String name) {
        return NAMES.contains(name);
    }

    /** Whether a text of M may call one, and so needs a project's connections. */
    public static boolean mentionedIn(String text) {
        return NAMES.stream().anyMatch(text::contains);
    }

    private static String prefix(String name) {
        return name.substring(0, name.indexOf('.'));
    }

    private Outside outside() {
        if (outside == null) {
            outside = opener.get();
        }
        return outside;
    }

    @Override
    public Set<String> prefixes() {
        return PREFIXES;
    }

    @Override
    public void declare(String prefix, Declarations into) {
        for (Connector connector : Connector.all()) {
            if (prefix(connector.name()).equals(prefix)) {
                into.function(
                        connector.name() + "(" + connector.parameters() + ")",
                        a -> call(
                                connector,
                                IntStream.range(0, connector.arity())
                                        .mapToObj(a::get)
                                        .toList()));
            }
        }
        if (prefix.equals(prefix(NATIVE))) {
            into.function(
                    NATIVE + "(target, query as text, optional parameters, optional options as nullable record)",
                    this::nativeQuery);
        } else if (prefix.equals(prefix(DELTA))) {
            into.function(DELTA + "(directory as table, optional options as nullable record)", this::deltaTable);
        }
    }

    private Object call(Connector connector, List<Object> arguments) {
        Spot spot = connector.spot(arguments);
        MRecord options = Connector.options(arguments);
        if (spot.level() == Spot.Level.WEB) {
            Object contents = outside().web().contents(spot.address(), options);
            return connector.name().equals("Web.Contents")
                    ? contents
                    : new String(MValues.binary(MValues.force(contents)).bytes(), UTF_8);
        }
        if (spot.level() == Spot.Level.FEED) {
            MRecord third = arguments.get(2) instanceof MRecord given ? given : MRecord.EMPTY;
            return outside()
                    .feeds()
                    .feed(spot.address(), arguments.get(1) instanceof MRecord headers ? headers : MRecord.EMPTY, third);
        }
        if (connector.name().equals("MySQL.Database")
                && !options.get("TreatTinyAsBoolean", true).equals(false)) {
            outside().tables().treatTinyAsBoolean(spot.address());
        }
        return spot.level() == Spot.Level.DATABASE && options.get("Query", Null.NULL) instanceof String sql
                ? outside().tables().query(spot.address(), sql, Null.NULL)
                : outside().at(spot).orElseThrow();
    }

    private Object nativeQuery(Args a) {
        if (!(a.get(0) instanceof Navigation database) || database.spot().level() != Spot.Level.DATABASE) {
            throw Failure.definition("Cannot run " + NATIVE + " (" + a.place() + "): its target is not a database."
                    + " Give it what a connector such as Sql.Database returns.");
        }
        return outside().tables().query(database.spot().address(), a.text(1), a.get(2));
    }

    private Object deltaTable(Args a) {
        if (!(a.get(0) instanceof FolderTable folder) || a.options(1).get("Version", Null.NULL) != Null.NULL) {
            throw Failure.definition("Cannot run " + DELTA + " (" + a.place()
                    + "): Qanat reads the latest version of a table, from its folder as a connector gives it.");
        }
        Address parent = folder.address().parent();
        String schema = parent.parent().name().equalsIgnoreCase("Tables") ? parent.name() : null;
        Spot table = new Spot(Spot.Level.TABLE, parent, schema, folder.address().name());
        // Elsewhere in a lakehouse, the name alone would find another table.
        boolean astray = outside()
                .sites()
                .find(parent)
                .filter(site -> site.spec().delta() != null)
                .filter(site -> !String.join("/", site.rest()).matches("(?i)(Tables(/[^/]+)?)?"))
                .isPresent();
        if (astray && outside().tables().copy(table).isEmpty()) {
            throw Failure.definition("Cannot run " + DELTA + " (" + a.place() + "): " + folder.address()
                    + " is not under a lakehouse's Tables. Move it there, and let that lakehouse stand for " + parent
                    + ".");
        }
        return outside().tables().find(table).orElseThrow(() -> outside()
                .files()
                .missing("table", folder.address()));
    }
}
