package dev.qanat.rows;

import dev.qanat.concurrent.Background;
import dev.qanat.concurrent.Cancellation;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's DuckDB database, in memory up to a limit and in a scratch folder beyond it. Each statement has its own
 * connection, so threads and open cursors do not disturb each other.
 */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

    /**
     * The optimizer's passes that are turned off. The first takes a time that grows with the square of the number of columns.
     * The second has a CSV file's reader make a TRY_CAST, which then fails in place of giving null.
     */
    private static final String UNWANTED_PASSES = "projection_placement,type_pushdown";

    static final Pattern NUMBERED_NAME = Pattern.compile("(" + Rows.HIDDEN + "[a-zA-Z]+_)\\d+\\b");

    private static final String DESCRIBE = "DESCRIBE ";

    /** {@link #spill} leaves at most the budget divided by this number in memory. */
    private static final int SPILLED_PART = 64;

    private final AtomicInteger share = new AtomicInteger(1);
    private final DuckDBConnection database;
    private final Path scratch;
    private final Cancellation cancellation = Cancellation.current();
    private final long budget;
    private final Bases bases;
    private final LazyViews lazyViews = new LazyViews();
    private final Fingerprints fingerprints = new Fingerprints();

    private CompletableFuture<?> inBackground = CompletableFuture.completedFuture(true);
    private final AtomicInteger threadHolds = new AtomicInteger();
    private final AtomicInteger names = new AtomicInteger();
    private final Set<Connection> cursors = ConcurrentHashMap.newKeySet();
    private final Map<String, String> behind = new ConcurrentHashMap<>();
    private final Map<String, Long> rowCounts = new ConcurrentHashMap<>();
    private final Set<String> defined = ConcurrentHashMap.newKeySet();
    private final List<Input> inputs = new CopyOnWriteArrayList<>();
    private final Notes notes = new Notes();

    /** A file outside the workspace that a relation reads whenever it is used. */
    public interface Input {
        /** Fails if the file is no longer as it was first seen, or is the cause of DuckDB's {@code error}. */
        void verify(String error);
    }

    /** Opens a workspace that uses at most {@code memory}, such as "512MB", and keeps its files in {@code scratch}. */
    public Workspace(Path scratch, String memory) {
        this(scratch, memory, Long.MAX_VALUE);
    }

    /** From {@code largeRows} on, rows may be the base of a {@link Derivation}. */
    public Workspace(Path scratch, String memory, long largeRows) {
        this.scratch = scratch;
        this.bases = new Bases(largeRows);
        Properties settings = settings();
        // Only cursors stream, since the driver gives no reason when a streamed query fails.
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "false");
        settings.setProperty("memory_limit", memory);
        settings.setProperty("disabled_optimizers", UNWANTED_PASSES);
        settings.setProperty("temp_directory", scratch.resolve("spill").toString());
        try {
            database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw new Failure(
                    Failure.Kind.DEFINITION,
                    "Cannot open the workspace: " + reason(e) + ". Check qanat.memory; a size such as 512MB works.",
                    e);
        }
        execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
        budget = number("SELECT parse_formatted_bytes(current_setting('memory_limit'))");
    }

    /** From now on, uses only its share of the memory that it was opened with. */
    public void useShare(int sharers) {
        synchronized (share) {
            share.set(sharers);
            limit(sharers);
        }
    }

    /** Moves to disk the rows that are in memory, so that other work can have it. The limit stays as it was. */
    public void spill() {
        synchronized (share) {
            limit(SPILLED_PART);
            limit(share.get());
        }
    }

    /** Whether its rows have outgrown its memory. */
    public boolean hasSpilled() {
        return exists("FROM duckdb_temporary_files()");
    }

    private void limit(int sharers) {
        try (Connection connection = database.duplicate();
                Statement statement = connection.createStatement()) {
            statement.execute("SET memory_limit = '" + budget / sharers + "B'");
        } catch (SQLException e) {
            // What a statement is working on cannot be spilled. The next change of shares tries again.
            LOG.debug("A workspace keeps its memory for now.", e);
        }
    }

    /** Settings for any DuckDB database that Qanat opens. */
    public static Properties settings() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        return settings;
    }

    /** A name that nothing in the workspace has, and that no source may use. */
    public String name(String hint) {
        return Rows.HIDDEN + hint + "_" + names.incrementAndGet();
    }

    /** A path in the scratch folder, which goes when the run ends. */
    public Path file(String hint) {
        return scratch.resolve(names.incrementAndGet() + "-" + hint);
    }

    /** Names a query without running it. */
    public String view(String query) {
        String name = name("view");
        run("CREATE VIEW " + name + " AS " + query);
        lazyViews.addIfLazy(name, query);
        return name;
    }

    /**
     * Like {@link #view}, for a query with no SQL of a user's in it. A mistake shows only when the view is used, which
     * spares DuckDB binding it, and every view under it, one more time.
     */
    public String deferredView(String query) {
        return viewOver(query, query);
    }

    /**
     * A view of so many rows, which {@code fetch} gives as a relation once a statement needs them.
     *
     * @param like a relation with the same columns
     *
     */
    public String lazyView(String like, long rows, Supplier<String> fetch) {
        String name = view("SELECT e.* FROM (SELECT 1 WHERE error('The rows have not been fetched') IS NULL) LEFT JOIN "
                + like + " e ON true");
        noteCount(name, rows);
        lazyViews.add(name, () -> run("CREATE OR REPLACE VIEW " + name + " AS FROM " + fetch.get()));
        return name;
    }

    /** A {@link #deferredView} that reads only the relations named in {@code read}. Its other names are those of WITH queries. */
    String viewOver(String read, String query) {
        String name = name("view");
        run("CREATE VIEW " + name + " WITH (DEFER_BINDING) AS " + query);
        lazyViews.addIfLazy(name, read);
        return name;
    }

    /** A {@link #deferredView} with exactly one row for each row of {@code source}. */
    public String projection(String source, String query) {
        String view = deferredView(query);
        Optional.ofNullable(rowCounts.get(source)).ifPresent(rows -> noteCount(view, rows));
        return view;
    }

    /** Lets {@link #count} answer for a relation without a query. */
    void noteCount(String relation, long rows) {
        rowCounts.put(relation, rows);
    }

    /** Runs a query and keeps its rows, in order. */
    public String table(String query) {
        String name = name("table");
        lazyViews.fillFor(query);
        noteCount(name, run("CREATE TABLE " + name + " AS " + query));
        return name;
    }

    /**
     * Like {@link #table}, with the right side of each join as the one that is held in memory. Left to itself, DuckDB
     * takes a CSV file for a few dozen rows.
     */
    public String tableAsJoined(String query) {
        run("SET disabled_optimizers = '" + UNWANTED_PASSES + ",join_order,build_side_probe_side'");
        try {
            return table(query);
        } finally {
            run("SET disabled_optimizers = '" + UNWANTED_PASSES + "'");
        }
    }

    /** Frees the memory of what {@link Rows#store} kept. */
    public void drop(String kept) {
        run("DROP TABLE IF EXISTS " + behind.getOrDefault(kept, kept));
    }

    /** A {@link #projection} of one table, which {@link #drop} then takes it to stand for. */
    String viewOf(String table, String query) {
        String view = projection(table, query);
        behind.put(view, table);
        return view;
    }

    /** Registers a function from text to text, and gives its name in SQL. */
    public String function(Function<String, @Nullable String> function) {
        String name = name("function");
        function(name, 1, texts -> function.apply(texts[0]));
        return name;
    }

    /** Like {@link #function(Function)}. Two functions with the same {@code meaning} must do the same, in any run. */
    String function(String meaning, Function<String, @Nullable String> function) {
        String name = function(function);
        fingerprints.define(name, meaning);
        return name;
    }

    Fingerprints fingerprints() {
        return fingerprints;
    }

    /** Registers a function of so many texts, which gives null if any of them is null. */
    public void function(String name, int arity, Function<String[], @Nullable String> function) {
        try (var builder = DuckDBFunctions.scalarFunction()) {
            for (int i = 0; i < arity; i++) {
                builder.withParameter(String.class);
            }
            builder.withName(name)
                    .withReturnType(String.class)
                    .withVectorizedFunction(new TextFunction(function))
                    .register(database);
            // The driver lists every function that was ever registered, which a service would never get back.
            DuckDBDriver.clearFunctionsRegistry();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Defines something in the workspace, unless it has been under this name. */
    public void define(String name, Runnable definition) {
        synchronized (defined) {
            if (defined.add(name)) {
                fingerprints.define(name, name);
                definition.run();
            }
        }
    }

    /** Runs any statement. Since it may change a table, the row counts that were known are forgotten. */
    public void execute(String sql) {
        lazyViews.fillFor(sql);
        try {
            run(sql);
        } finally {
            rowCounts.clear();
        }
    }

    /** Runs a statement that changes no table's rows, and gives the number of rows in a table that it makes. */
    private long run(String sql) {
        LOG.debug("{}", sql);
        try (Connection connection = database.duplicate();
                Statement statement = connection.createStatement();
                Cancellation.Scope running = cancellation.onCancel(statement::cancel)) {
            cancellation.check();
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public Cursor open(String query) {
        // With a large buffer, the reader goes without rows whenever it is being refilled.
        return open("SET SESSION jdbc_stream_results = true; SET streaming_buffer_size = '256KB'", query);
    }

    private Cursor open(@Nullable String setting, String query) {
        if (!query.startsWith(DESCRIBE)) {
            lazyViews.fillFor(query);
        }
        LOG.debug("{}", query);
        try {
            Connection connection = database.duplicate();
            cursors.add(connection);
            // A prepared statement would be planned twice: when it is prepared, and again when it is run.
            Statement statement = connection.createStatement();
            if (setting != null) {
                statement.execute(setting);
            }
            Cancellation.Scope running = cancellation.onCancel(statement::cancel);
            return new Cursor(statement.executeQuery(query), () -> {
                running.close();
                cursors.remove(connection);
                connection.close();
            });
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public void forEach(String query, Cursor.Action action) {
        forEach(open(query), action);
    }

    private void forEach(Cursor cursor, Cursor.Action action) {
        try (cursor) {
            while (cursor.rows().next()) {
                cancellation.check();
                action.accept(cursor.rows());
            }
        } catch (SQLException e) {
            throw failure(e);
        } catch (IOException e) {
            throw Failure.io("write the rows", e);
        }
    }

    /**
     * Like {@link #forEach}, for many rows that go to a server as fast as it takes them. This thread makes them itself:
     * it would spin while it waited for others to, on a core that the server may need.
     */
    public void stream(String query, Cursor.Action action) {
        holdThreads(1);
        try {
            forEach(query, action);
        } finally {
            holdThreads(-1);
        }
    }

    /** Changing the number of threads waits for whatever they are doing, so it is done only when none is at work. */
    private void holdThreads(int change) {
        synchronized (threadHolds) {
            int holds = threadHolds.addAndGet(change);
            if (holds == 0 || holds == change) {
                run(holds == 0 ? "RESET threads" : "SET threads = 1");
            }
        }
    }

    /**
     * Does some work on one other thread, after the last that was put aside, and leaves the other cores to the server.
     * Closing the workspace waits for it.
     */
    public synchronized <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        holdThreads(1);
        CompletableFuture<T> next = inBackground.handleAsync(
                (result, failure) -> {
                    try {
                        return work.get();
                    } finally {
                        holdThreads(-1);
                    }
                },
                Background::execute);
        inBackground = next;
        return next;
    }

    public Bases bases() {
        return bases;
    }

    public <T> List<T> list(String query, Cursor.Reading<T> reading) {
        List<T> values = new ArrayList<>();
        forEach(open(null, query), row -> values.add(reading.from(row)));
        return values;
    }

    /** Describes a query without running it. {@code column} is given each column's name and DuckDB type. */
    public <T> List<T> describe(String query, BiFunction<String, String, T> column) {
        return list(
                DESCRIBE + Sql.enclosed(query),
                row -> column.apply(row.getString("column_name"), row.getString("column_type")));
    }

    /** The numbers in the one row of a query; 0 for null. */
    public long[] numbers(String query) {
        return list(query, row -> {
                    long[] numbers = new long[row.getMetaData().getColumnCount()];
                    for (int i = 0; i < numbers.length; i++) {
                        numbers[i] = row.getLong(i + 1);
                    }
                    return numbers;
                })
                .get(0);
    }

    public long number(String query) {
        return numbers(query)[0];
    }

    public long count(String relation) {
        Long known = rowCounts.get(relation);
        return known != null ? known : number("SELECT count(*) FROM " + relation);
    }

    /** Whether a query gives any row. It stops at the first. */
    public boolean exists(String query) {
        return count("(" + query + " LIMIT 1)") > 0;
    }

    public Notes notes() {
        return notes;
    }

    public void dependOn(Input input) {
        inputs.add(input);
    }

    /** Fails if a file changed while it was being read. */
    public void verifyInputs() {
        inputs.forEach(input -> input.verify(""));
    }

    /** The failure for an error of this workspace. */
    public Failure failure(SQLException e) {
        inputs.forEach(input -> input.verify(String.valueOf(e.getMessage())));
        String reason = reason(e);
        // Of an error in a function that Java runs for it, DuckDB passes on only the text.
        if (reason.equals("Invalid Error: Java heap space")) {
            return Failure.of(new OutOfMemoryError(reason));
        }
        if (reason.startsWith("Out of Memory") || reason.startsWith("IO Error")) {
            return new Failure(
                    Failure.Kind.OUTSIDE,
                    "Cannot work on the rows: " + reason + ". Raise qanat.memory, or free disk space in qanat.home.",
                    e);
        }
        Failure.Code code = isAboutValue(reason) ? Failure.Code.BAD_VALUE : Failure.Code.OTHER;
        return new Failure(Failure.Kind.DATA, code, "Cannot work out the rows: " + reason + ".", e);
    }

    /** DuckDB's driver has no error codes, but a {@link #reason} starts with the error's type, before any value. */
    public static boolean isAboutValue(String reason) {
        return reason.matches("(?s)(Conversion|Invalid Input|Out of Range) Error:.*");
    }

    /** DuckDB's message, without its picture of a statement that the user never wrote. */
    public static String reason(SQLException e) {
        String message = String.valueOf(e.getMessage());
        return Wording.oneLine(
                message.replaceFirst("^(Invalid Input Error: )?Attempting to execute an unsuccessful.*\nError: ", "")
                        .replaceFirst("(?s)\n+(LINE \\d+:|Possible solutions|\tCandidate functions).*", "")
                        .replaceAll("(, )?\"" + Rows.HIDDEN + "\\w+\"|" + Rows.HIDDEN + "\\w+\\.", ""));
    }

    @Override
    public void close() {
        inBackground.exceptionally(itsCallersConcern -> null).join();
        try (database) {
            for (Connection cursor : cursors) {
                cursor.close();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
