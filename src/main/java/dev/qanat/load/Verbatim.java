package dev.qanat.load;

import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableColumn.Trait;
import dev.qanat.failure.Failure;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.PlainFile;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.type.Unmistakable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * A plain file of which each column feeds one of the table's, as it stands. The database can be given the file itself,
 * while another thread checks that it has only values that the database reads as Qanat does.
 *
 * @param feeds in the file's order
 * @param pattern what each line must match
 */
record Verbatim(SqlDestination destination, PlainFile file, List<Feed> feeds, String pattern) {
    /** Beyond this, the pattern outgrows the memory in which DuckDB matches at one step for each byte. */
    private static final int WIDEST = 300;

    private static final int SAMPLE = 100;

    /** The plain file that the rows are, if the table gets something from each of its columns. */
    static Optional<PlainFile> file(Mapping mapping, Converter converter) {
        Set<Column> fed =
                mapping.feeds().stream().map(feed -> feed.supply().source()).collect(Collectors.toSet());
        return converter
                .rows()
                .plainFile()
                .filter(any -> converter.isHopeful()
                        && fed.containsAll(converter.rows().columns()));
    }

    static Optional<Verbatim> of(Mapping mapping, Converter converter, Destination destination) {
        Optional<PlainFile> plain = file(mapping, converter);
        if (plain.isEmpty()
                || !(destination instanceof SqlDestination database)
                || !database.takesFiles()
                || plain.get().columns().size() != mapping.feeds().size()
                || mapping.feeds().size() > WIDEST
                || !mapping.scope().conditions().isEmpty()
                || !mapping.stamps().all().isEmpty()) {
            return Optional.empty();
        }
        PlainFile file = plain.get();
        // A user's SQL may set the session's zone.
        boolean utc = converter.rows().notation().zone().equals("UTC")
                && mapping.spec().before().isEmpty();
        String separator = "\\x%02x".formatted((int) file.separator());
        List<Feed> feeds = converter.rows().columns().stream()
                .flatMap(column -> mapping.feeds().stream()
                        .filter(feed -> feed.supply().source().equals(column)))
                .toList();
        List<String> cells = feeds.stream()
                .flatMap(feed -> cell(feed, mapping.key().contains(feed.column()), separator, utc).stream())
                .toList();
        return cells.size() == mapping.feeds().size()
                ? Optional.of(new Verbatim(database, file, feeds, String.join(separator, cells)))
                : Optional.empty();
    }

    private static Optional<String> cell(Feed feed, boolean key, String separator, boolean utc) {
        String empty = key || feed.column().is(Trait.NOT_NULL) ? "" : "|\"\"|";
        if (feed.lookup() != null || feed.column().is(Trait.CHECKED)) {
            return Optional.empty();
        }
        if (feed.type() instanceof TextType text) {
            // The database would cut spaces off a text that is too long.
            String last = text.length() > 0 && !text.traits().contains(TextType.Trait.PADDED) ? " " : "";
            return Optional.of("([^\"%s]+|\"([^\"]|\"\")*([^\"%s]|\"\")\"%s)".formatted(separator, last, empty));
        }
        return Unmistakable.pattern(feed.type(), utc).map(value -> "(%s|\"(%1$s)\"%s)".formatted(value, empty));
    }

    PlainFile sample() {
        return file.sample(workspace(), SAMPLE);
    }

    private Workspace workspace() {
        return destination.tables().workspace();
    }

    /** Whether the database would read each of these lines as Qanat does, or refuse it. */
    boolean isSure(PlainFile lines) {
        try {
            return workspace()
                            .count("(SELECT 1 FROM %s WHERE NOT regexp_full_match(%s, %s) LIMIT 1)"
                                    .formatted(lines.lines(), PlainFile.LINE, Sql.text(pattern)))
                    == 0;
        } catch (Failure e) {
            return false;
        }
    }

    /** The table's columns, in the file's order. */
    List<TableColumn> columns() {
        return feeds.stream().map(Feed::column).toList();
    }

    /**
     * Lets {@code sender} send the file, and tell its argument how it is getting on. Fails, for
     * {@link Destination#attempt} to undo, if any line raises a doubt.
     */
    void send(Consumer<LongConsumer> sender, LongConsumer progress) {
        workspace().onOneThread(() -> {
            CompletableFuture<Boolean> doubted = workspace().aside(() -> !isSure(file));
            Runnable check = () -> {
                if (doubted.join()) {
                    throw Failure.data("Cannot give the database " + file.path().getFileName() + " as it is.");
                }
            };
            sender.accept(progress.andThen(rows -> {
                if (doubted.isDone()) {
                    check.run();
                }
            }));
            check.run();
        });
    }

    /** Makes an insert of all the rows. */
    void insert(Write write, LongConsumer progress) {
        send(counted -> destination.stage(write, file, columns(), counted), progress);
    }
}
