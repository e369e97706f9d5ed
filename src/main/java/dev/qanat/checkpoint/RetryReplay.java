package dev.qanat.checkpoint;

import dev.qanat.definition.Lineage;
import dev.qanat.definition.Query;
import dev.qanat.definition.QueryStep;
import dev.qanat.definition.SourceSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.BadRows;
import dev.qanat.rows.Column;
import dev.qanat.rows.Converter;
import dev.qanat.rows.Origin;
import dev.qanat.rows.PlainText;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.TextType;
import dev.qanat.run.Run;
import dev.qanat.spi.DeclaredValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * Runs the rows to retry through the steps again, and joins them with the new rows. Their row numbers are below zero,
 * so every new row is later.
 */
final class RetryReplay {
    /** Each batch of retry rows has its own range of row numbers, of this many bits. */
    private static final int BATCH_BITS = 44;

    private final Run run;
    private final Lineage lineage;
    private final List<Batch> batches = new ArrayList<>();
    private RetryRows waiting = RetryRows.NONE;
    /** By an origin's {@link Origin#places}, for source and retry rows: how many steps they had been through. */
    private final Map<LongFunction<String>, Integer> starts = new HashMap<>();

    /** For rows inside the steps, by {@link Origin#places}: the source rows that they began as, if any. */
    private final Map<LongFunction<String>, Rows> sources = new HashMap<>();

    /** {@code stopped} rows were bad before a sql or route step, so they have none of the query's columns. */
    private record Batch(Rows rows, long first, boolean stopped) {}

    private record Step(Query query, String id, QueryStep spec) {}

    RetryReplay(LoadDefinition load) {
        this.run = load.run();
        this.lineage = load.lineage();
    }

    private List<Step> steps() {
        return lineage.queries().stream()
                .flatMap(query ->
                        query.steps().entrySet().stream().map(step -> new Step(query, step.getKey(), step.getValue())))
                .toList();
    }

    /** Runs the retry rows through the steps, and adds them to the new rows. {@code read} is the source's columns. */
    Rows join(Rows fresh, List<Column> read, RetryRows due, ResumePoint resumePoint) {
        RetrySpellings spellings = resumePoint.spellings();
        List<Batch> parts = new ArrayList<>();
        for (RetryBatch retryBatch : RetryBatch.of(due, spellings, run.workspace())) {
            try {
                List<Batch> results = throughSteps(retryBatch, read, resumePoint.usable());
                // An ambiguous value must fail now, while its row can still be named.
                results.stream()
                        .filter(part -> !part.stopped())
                        .forEach(part -> part.rows().columns().forEach(column -> text(part.rows(), column, spellings)));
                parts.addAll(results);
            } catch (Failure e) {
                // Retry rows on which a step fails must not block the new rows for ever.
                String count = Wording.count(retryBatch.count(), "row");
                LoggerFactory.getLogger(Retries.class).warn("{} rejected earlier must wait. {}", count, e.message());
                waiting = waiting.plus(retryBatch.among(due));
            }
        }
        for (Batch part : parts) {
            batches.add(new Batch(part.rows(), (long) (batches.size() - parts.size()) << BATCH_BITS, part.stopped()));
        }
        return batches.isEmpty() ? fresh : union(fresh, spellings);
    }

    private List<Batch> throughSteps(RetryBatch retryBatch, List<Column> read, StoredCheckpoint stored) {
        SourceSpec source = lineage.root().source();
        Rows rows = retryBatch.rows(source.notation());
        int start = retryBatch.start();
        starts.put(rows.origin().places(), start);
        Origin retried = rows.origin();
        Rows given = rows;
        if (start == 0) {
            rows = DeclaredValues.apply(rows, source);
            Map<String, String> now = read.isEmpty() ? stored.columns() : AbsentFields.describe(read);
            rows = source.omitsNulls()
                    ? AbsentFields.padded(rows, source, List.of(stored)).rows()
                    : AbsentFields.withNewColumns(rows, now);
        }
        List<Batch> parts = new ArrayList<>();
        for (Step step : steps().stream().skip(start).toList()) {
            if (step.spec().makesRows() && !rows.columns().isEmpty()) {
                rows = withoutLoadedItems(rows, retried, retryBatch).materialized();
                if (rows.badRows().count() > 0) {
                    parts.add(new Batch(rows.where("false").materialized(), 0, true));
                }
            }
            rows = run.steps().apply(step.query(), step.id(), rows);
        }
        parts.add(new Batch(withoutLoadedItems(rows, retried, retryBatch).materialized(), 0, false));
        if (start == 0) {
            parts.forEach(part -> sources.put(part.rows().origin().places(), given));
        }
        return parts;
    }

    /** Leaves out the items of a retry row's lists that have loaded, since they would be doubled or stale by now. */
    private Rows withoutLoadedItems(Rows rows, Origin retried, RetryBatch retryBatch) {
        Origin origin = rows.origin();
        if (origin.shift() == 0 || !origin.hasSameSource(retried)) {
            return rows;
        }
        return rows.derive(
                "FROM %s WHERE (%s >> %s) || ':all' IN (%s) OR (%2$s >> %3$s) || ':' || %s IN (%4$s) ORDER BY %2$s"
                        .formatted(rows.relation(), Rows.ROW, origin.shift(), retryBatch.items(), itemPath(origin)),
                rows.columns());
    }

    /** SQL for a row's position in each list that was unnested. The bits that these take differ from run to run. */
    String itemPath(Origin origin) {
        List<String> positions = new ArrayList<>();
        int above = 0;
        for (Step step : steps()) {
            int shift = after(step, origin).map(Origin::shift).orElse(0);
            if (shift > above) {
                positions.add(
                        "(%s >> %s) & %s".formatted(Rows.ROW, origin.shift() - shift, (1L << (shift - above)) - 1));
                above = shift;
            }
        }
        return positions.isEmpty() ? "'0'" : "concat_ws('.', " + String.join(", ", positions) + ")";
    }

    /** How many of the steps the rows of an origin had been through; empty for those of another query. */
    Optional<Integer> start(Origin origin) {
        List<Step> steps = steps();
        return Optional.ofNullable(starts.get(origin.places())).or(() -> IntStream.range(0, steps.size())
                .filter(i -> steps.get(i).spec().makesRows()
                        && after(steps.get(i), origin).isPresent())
                .mapToObj(i -> i + 1)
                .findFirst());
    }

    private Optional<Origin> after(Step step, Origin origin) {
        return run.steps().trace().after(step.query(), step.id(), origin);
    }

    /** Records the rows that this run's source gave, and the rows that the steps made of them. */
    void recordSource(Rows source, Rows fresh) {
        starts.put(source.origin().places(), 0);
        sources.put(fresh.origin().places(), source);
        fresh.origin().earlier().forEach(stopped -> sources.put(stopped.origin().places(), source));
    }

    Optional<Rows> source(Origin origin) {
        return Optional.ofNullable(sources.get(origin.places()));
    }

    /** SQL for a column as text. A future number or time is made plain, by the format that these rows alone show. */
    private static String text(Rows rows, Column column, RetrySpellings spellings) {
        return spellings
                .parsedType(column.name())
                .map(type -> Converter.profiling(rows).plain(column, type))
                .orElseGet(column::text);
    }

    /** A column whose type differs between the parts goes on as text, which the table's own type then reads. */
    private Rows union(Rows fresh, RetrySpellings spellings) {
        List<Batch> parts = new ArrayList<>(batches);
        parts.add(new Batch(fresh.columns().isEmpty() ? fresh : fresh.materialized(), 0, false));
        parts.removeIf(part -> part.rows().columns().isEmpty());
        List<Batch> whole = parts.stream().filter(part -> !part.stopped()).toList();
        if (whole.isEmpty()) {
            return fresh;
        }
        List<Column> columns = new ArrayList<>();
        for (Column last : whole.get(whole.size() - 1).rows().columns()) {
            Column column = last.unlinked();
            boolean same = whole.stream().allMatch(part -> part.rows()
                    .find(column.name())
                    .filter(own -> own.written() == null
                            && own.unlinked().renamed(column.name()).equals(column))
                    .isPresent());
            boolean plain =
                    spellings.parsedType(column.name()).isPresent() && (!same || column.type() instanceof TextType);
            Column text = plain ? PlainText.column(column.name(), run.workspace()) : Column.untyped(column.name());
            columns.add(same && !plain ? column : text.withProvenance(column.provenance()));
        }
        List<String> selects = new ArrayList<>();
        for (Batch part : parts) {
            String items = Sql.each(columns.size(), ", ", i -> selectItem(part, columns.get(i), spellings));
            selects.add("SELECT %s + %s AS %1$s, %s, %s FROM %s"
                    .formatted(
                            Rows.ROW,
                            part.first(),
                            Rows.PROBLEM,
                            items,
                            part.rows().relation()));
        }
        return fresh.derive(String.join(" UNION ALL ", selects), columns).materialized();
    }

    private static String selectItem(Batch part, Column column, RetrySpellings spellings) {
        boolean text = column.untyped() && column.type() instanceof TextType;
        String value = part.rows()
                .find(column.name())
                .filter(own -> !part.stopped())
                .map(own -> text ? text(part.rows(), own, spellings) : own.sql())
                .orElse("CAST(NULL AS " + column.type().sql() + ")");
        return value + " AS " + column.sql()
                + (column.written() == null ? "" : ", " + value + " AS " + column.written());
    }

    /** The retried rows that are bad again, in a relation of mapped rows. */
    List<BadRows> stillBad(String mapped) {
        Workspace workspace = run.workspace();
        List<BadRows> bad = new ArrayList<>();
        for (Batch batch : batches) {
            String own = "SELECT * REPLACE (%s - (%s) AS %1$s) FROM %s WHERE %1$s >= (%2$s) AND %1$s < %s"
                    .formatted(Rows.ROW, batch.first(), mapped, batch.first() + (1L << BATCH_BITS));
            bad.add(new BadRows(workspace, workspace.view(own), batch.rows().origin()));
        }
        return bad;
    }

    /** The retry rows on which the steps failed, which wait for a later run. */
    RetryRows waiting() {
        return waiting;
    }
}
