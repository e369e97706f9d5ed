package dev.qanat.load;

import dev.qanat.connection.Table;
import dev.qanat.failure.Failure;
import dev.qanat.load.state.Inbox;
import dev.qanat.load.state.Share;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Workspace;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * Finds all the rows of a write that the database refuses, by trying ever smaller parts of it and undoing each. That
 * takes milliseconds for each such row, where a consumer that halves its batch takes several runs.
 */
public final class Sieve {
    /** Bad data, a broken constraint, a value too large for an index, and what triggers raise. */
    private static final Pattern REFUSING = Pattern.compile("(22|23|44).*|54000|P0001|45000");

    /** Of those, the ones that a row meets whatever the messages around it have done. */
    private static final Pattern OF_THE_ROW = Pattern.compile("22.*|2350[23]|23514|54000");

    private static final int PARTS = 8;

    private final Destination destination;
    private final Workspace workspace;
    private final Inbox inbox;
    private final Origin origin;
    private boolean onlyInserts;

    private Sieve(Destination destination, Inbox inbox, Origin origin) {
        this.destination = destination;
        this.workspace = destination.tables().workspace();
        this.inbox = inbox;
        this.origin = origin;
    }

    /** Empty unless the run is to find such rows, and can tell their messages. Rows that refer to each other fail apart. */
    static Optional<Sieve> of(Share share, Destination destination, Table table, Origin origin) {
        return share.inbox()
                .filter(inbox -> inbox.sifts(origin)
                        && destination.undoes()
                        && table.referrersIn(table.name()).isEmpty())
                .map(inbox -> new Sieve(destination, inbox, origin));
    }

    private static String state(Failure failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException error) {
                return String.valueOf(error.getSQLState());
            }
        }
        return "";
    }

    /** The mapping for which {@link Writes} gives each row's number after its values. */
    static Mapping numbering(Mapping mapping) {
        Table table = mapping.table();
        Set<Table.Trait> traits = new HashSet<>(table.traits());
        traits.add(Table.Trait.REFUSES_ROWS);
        return new Mapping(
                mapping.spec(),
                new Table(
                        table.name(),
                        table.columns(),
                        table.primaryKey(),
                        table.uniqueKeys(),
                        table.referrers(),
                        traits),
                mapping.feeds(),
                mapping.keySize(),
                mapping.mode(),
                mapping.stamps(),
                mapping.scope(),
                mapping.unplaced(),
                mapping.reach());
    }

    /** Makes the staged writes. If one is refused, blames the messages at fault, and fails. */
    void apply(Writes staged, List<Write> numbered, Repeats repeats) {
        List<Write> writes = staged.others();
        onlyInserts =
                repeats.count() == 0 && staged.all().stream().allMatch(write -> write.kind() == Write.Kind.INSERT);
        for (int i = 0; i < writes.size(); i++) {
            Write write = writes.get(i);
            Failure failure = attempt(() -> destination.apply(write), true).orElse(null);
            if (failure != null) {
                String rows = workspace.table(numbered.get(i).query());
                List<Long> numbers =
                        workspace.list("SELECT " + Rows.ROW + " FROM " + rows + " ORDER BY 1", row -> row.getLong(1));
                search(write, rows, numbers, failure);
                throw failure;
            }
        }
    }

    private void search(Write write, String rows, List<Long> numbers, Failure failure) {
        // A unique key or a trigger may have nothing against the same changes in the order of their messages.
        if (!(onlyInserts ? REFUSING : OF_THE_ROW).matcher(state(failure)).matches()) {
            return;
        }
        if (numbers.size() == 1) {
            inbox.blame(numbers.get(0) >> origin.shift(), failure);
            return;
        }
        int size = (numbers.size() + PARTS - 1) / PARTS;
        for (int from = 0; from < numbers.size(); from += size) {
            List<Long> some = numbers.subList(from, Math.min(numbers.size(), from + size));
            String query = "SELECT * EXCLUDE (%s) FROM %s WHERE %1$s BETWEEN %s AND %s"
                    .formatted(Rows.ROW, rows, some.get(0), some.get(some.size() - 1));
            Write part = new Write(
                    write.kind(), write.table(), write.key(), write.values(), write.filter(), query, some.size(), 0);
            Runnable trial = () -> {
                destination.stage(part, true, count -> {});
                destination.apply(part);
            };
            attempt(trial, false).ifPresent(refusal -> search(write, rows, some, refusal));
        }
    }

    /** Gives what the work failed with. It is undone unless it succeeds and is to be kept. */
    private Optional<Failure> attempt(Runnable work, boolean keep) {
        AtomicReference<Failure> failed = new AtomicReference<>();
        destination.attempt(() -> {
            try {
                work.run();
            } catch (Failure e) {
                failed.set(e);
                throw e;
            }
            if (!keep) {
                throw Failure.data("This was only a trial.");
            }
        });
        return Optional.ofNullable(failed.get());
    }
}
