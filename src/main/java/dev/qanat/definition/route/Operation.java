package dev.qanat.definition.route;

import dev.qanat.definition.DataflowSpec;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.QueueSourceSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.StepSpec;
import dev.qanat.definition.bind.Doc;
import dev.qanat.definition.bind.Key;
import dev.qanat.failure.Wording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The first part of a {@code qanat:} address, which says what the endpoint does and which options it takes. */
public enum Operation {
    CONFIGURE(Role.STAGE, "Holds the dataflow's own keys, such as its timeout."),
    READ(Role.STAGE, "Reads a source. With none, it takes the rows that are in the message."),
    STEP(Role.STAGE, "Applies one step."),
    HOLD(Role.STAGE, "Keeps a query's rows, in a dataflow that has several."),
    BEGIN(Role.STAGE, "Locks the transaction's tables."),
    BEFORE(Role.STAGE, "Runs SQL before the rows are compared."),
    MAP(Role.STAGE, "Converts the rows to a table's columns."),
    COMPARE(Role.STAGE, "Finds the changes, and guards the deletes."),
    STAGE(Role.STAGE, "Fills the staging tables."),
    MERGE(Role.STAGE, "Applies the staged rows to the table."),
    AFTER(Role.STAGE, "Runs SQL after the rows are written."),
    REQUEST(Role.PRODUCER, "Asks for a run of a dataflow."),
    UPSERT(Role.PRODUCER, "Loads the message's maps, or its file, into a table."),
    WATCH(Role.TRIGGER, "Fires when the files that a dataflow reads have changed."),
    SUCCEEDED(Role.TRIGGER, "Fires after each success of a dataflow."),
    QUEUE(Role.TRIGGER, "Takes the messages of a topic or a queue.");

    public static final String SCHEME = "qanat";

    /** Where an operation may stand. */
    public enum Role {
        /** In a dataflow's own route, inside its run. */
        STAGE,
        /** In any route. */
        PRODUCER,
        /** In the {@code from} of another route in a dataflow's file. */
        TRIGGER
    }

    /** The options that a definition has no key for, since its nesting says the same. */
    private record RouteKeys(
            @Doc("The query that this step belongs to, in a dataflow that has several.") @Nullable
            String queryName,

            @Doc("SQL to run in the load's transaction.") @Nullable
            String sql,

            @Doc("The temporary table that your own MERGE reads; qanat_staged by default.") @Nullable
            String into) {}

    static final String QUERY_NAME = "query-name";

    private static final Map<String, Operation> BY_WORD =
            Stream.of(values()).collect(Collectors.toMap(Operation::word, each -> each));
    private static final Map<Operation, List<Key>> KEYS = new ConcurrentHashMap<>();

    private final Role role;
    private final String description;

    Operation(Role role, String description) {
        this.role = role;
        this.description = description;
    }

    public static Optional<Operation> named(String word) {
        return Optional.ofNullable(BY_WORD.get(word));
    }

    /** What to tell a user who wrote a word that is no operation. */
    public static String unknown(String word) {
        boolean isStep = STEP.keys().stream()
                .anyMatch(key -> key.doc().picks() && key.name().equals(word));
        return "There is no endpoint qanat:" + word + ". "
                + (isStep
                        ? "Use qanat:step, with the parameter " + word + "."
                        : Wording.suggestion(
                                word, Stream.of(values()).map(Operation::word).toList()));
    }

    public Role role() {
        return role;
    }

    public String description() {
        return description;
    }

    public String word() {
        return Key.word(this);
    }

    public String uri() {
        return SCHEME + ":" + word();
    }

    /** Its options, which are the keys of the definition's records. */
    public List<Key> keys() {
        return KEYS.computeIfAbsent(this, Operation::declaredKeys);
    }

    private List<Key> declaredKeys() {
        return switch (this) {
            case CONFIGURE -> only(DataflowSpec.class, "parameters", "timeout", "retries", "on-failure");
            case READ -> withQueryName(Key.of(SourceSpec.class).stream());
            case STEP -> Key.of(StepSpec.class);
            case BEFORE, AFTER -> only(RouteKeys.class, QUERY_NAME, "sql");
            case MAP ->
                withQueryName(Key.of(DestinationSpec.class).stream()
                        .filter(key -> !key.doc().statements()));
            case STAGE -> only(RouteKeys.class, "into");
            case UPSERT -> Key.of(DestinationSpec.class);
            case QUEUE -> only(QueueSourceSpec.class, "connection", "queue", "batch");
            case HOLD, BEGIN, COMPARE, MERGE, REQUEST, WATCH, SUCCEEDED -> List.of();
        };
    }

    private static List<Key> only(Class<?> record, String... names) {
        return Key.of(record).stream()
                .filter(key -> List.of(names).contains(key.name()))
                .toList();
    }

    private static List<Key> withQueryName(Stream<Key> keys) {
        return Stream.concat(only(RouteKeys.class, QUERY_NAME).stream(), keys).toList();
    }
}
