package dev.qanat.step;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.concurrent.Background;
import dev.qanat.definition.HttpStepSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.format.json.RecordPath;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlTemplate;
import dev.qanat.rows.Values;
import dev.qanat.rows.Workspace;
import dev.qanat.spi.RunContext;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Does the work of an {@link HttpStep}: one call for each distinct value, and a join of the replies to the rows. */
final class HttpEnricher {
    private static final int DEFAULT_PARALLEL = 4;
    /** How many calls may wait for each thread, so that one slow reply does not hold up the others. */
    private static final int QUEUED_PER_THREAD = 16;

    private static final String CALL_KEY_PREFIX = Rows.HIDDEN + "call";
    private final HttpStepSpec spec;
    private final Workspace workspace;
    private final HttpCalls calls;
    private final List<Column> keys;
    private long maxRecords;

    private record Pending(long number, List<String> values, Future<HttpCalls.Answer> answer) {}

    private HttpEnricher(RunContext run, Rows rows, HttpStepSpec spec) {
        this.spec = spec;
        this.workspace = run.workspace();
        this.calls = new HttpCalls(run, spec);
        this.keys = calls.columns().stream().map(rows::column).toList();
    }

    static Rows apply(RunContext run, Rows rows, HttpStepSpec spec) {
        Rows kept = rows.materialized();
        return new HttpEnricher(run, kept, spec).enrich(kept);
    }

    private Rows enrich(Rows rows) {
        for (String field : spec.records() == null ? spec.take() : List.<String>of()) {
            rows.find(column(field)).ifPresent(taken -> {
                throw Failure.data("Cannot take " + Wording.quoted(field) + ": the rows already have the column "
                        + Wording.quoted(taken.name()) + ". Rename or drop that one first.");
            });
        }
        List<String> values = keys.stream()
                .map(key -> key.written() != null ? key.written() : Values.text(key))
                .toList();
        int count = keys.size();
        String distinct = workspace.table("""
                SELECT row_number() OVER (ORDER BY earliest) AS n, %s
                FROM (SELECT %s, min(%s) AS earliest FROM %s WHERE %s IS NULL GROUP BY ALL) WHERE %s ORDER BY n""".formatted(
                        Sql.columns(count),
                        Sql.each(count, ", ", i -> values.get(i) + " AS " + Sql.column(i)),
                        Rows.ROW,
                        rows.relation(),
                        Rows.PROBLEM,
                        Sql.each(count, " AND ", i -> Sql.column(i) + " IS NOT NULL")));
        Rows asked = fetchAll(distinct);
        Rows answers = asked.columns().isEmpty() ? asked : PlainRows.markPlain(rows, asked);
        List<Column> columns = new ArrayList<>(rows.columns());
        List<String> taken = new ArrayList<>();
        List<String> names = names(
                spec.take().isEmpty()
                        ? answers.columns().stream().map(Column::name).toList()
                        : spec.take().stream().map(HttpEnricher::column).toList(),
                rows);
        for (Column answer : answers.columns()) {
            String name = names.get(columns.size() - rows.columns().size());
            columns.add(answer.renamed(name));
            taken.add(", answer." + answer.sql() + " AS " + Sql.name(name));
            if (answer.written() != null) {
                taken.add(", answer." + answer.written());
            }
        }
        int bits = spec.records() == null ? 0 : recordBits(rows);
        String query = SqlTemplate.of("""
                SELECT given.* EXCLUDE ({keys}) REPLACE (
                    coalesce(given.{PROBLEM}, answer.{PROBLEM}) AS {PROBLEM}, (given.{ROW} << {bits}) + coalesce(answer.{ROW} & {mask}, 0) AS {ROW}){taken}
                FROM (SELECT *, {values} FROM {rows}) given
                LEFT JOIN {calls} made ON {sameCall} LEFT JOIN {answers} answer ON answer.{ROW} >> {recordBits} = made.n
                WHERE {keepsEmpty} OR answer.{ROW} IS NOT NULL OR given.{PROBLEM} IS NOT NULL ORDER BY given.{ROW}, answer.{ROW}""")
                .with("keys", Sql.each(count, ", ", i -> CALL_KEY_PREFIX + i))
                .with("bits", bits)
                .with("mask", (1L << bits) - 1)
                .with("taken", String.join("", taken))
                .with("values", Sql.each(count, ", ", i -> values.get(i) + " AS " + CALL_KEY_PREFIX + i))
                .with("rows", rows.relation())
                .with("calls", distinct)
                .with(
                        "sameCall",
                        Sql.each(count, " AND ", i -> "made." + Sql.column(i) + " = given." + CALL_KEY_PREFIX + i))
                .with("answers", answers.relation())
                .with("recordBits", HttpAnswers.RECORD_BITS)
                .with("keepsEmpty", spec.records() == null || spec.keepEmpty())
                .sql();
        if (spec.records() == null) {
            return rows.derive(query, columns);
        }
        // With no record at all, later steps must not look for a record's fields.
        boolean nothing = answers.columns().isEmpty() && workspace.count("(" + query + ")") == 0;
        return rows.exploded(query, nothing ? List.of() : columns, bits);
    }

    /** How many low bits of a row's number are needed to number its records. */
    private int recordBits(Rows rows) {
        long last = workspace.number("SELECT max(" + Rows.ROW + ") FROM " + rows.relation());
        return Origin.childBits(maxRecords, last)
                .orElseThrow(() -> Failure.data("Cannot make rows of the records of " + calls.name()
                        + ": there are too many documents and records to number them all. Read fewer at a time."));
    }

    /** The column for a field: {@code address.city} gives address_city. */
    private static String column(String field) {
        return field.replaceFirst("^\\$\\.", "").replace("]", "").replaceAll("[.\\[]", "_");
    }

    /** The columns for the answers' fields. */
    private List<String> names(List<String> fields, Rows rows) {
        return ChildNames.of(fields, rows.columns(), listName());
    }

    private String listName() {
        String path = RecordPath.normalize(requireNonNullElse(spec.records(), ""));
        return path.isEmpty() ? "record" : column(path);
    }

    /** Makes the calls in parallel, and gives a row for each call or for each of its records. */
    private Rows fetchAll(String distinct) {
        int parallel = requireNonNullElse(spec.parallel(), DEFAULT_PARALLEL);
        ExecutorService threads = Background.fixedPool("http", parallel);
        Deque<Pending> pending = new ArrayDeque<>();
        try (HttpAnswers answers = new HttpAnswers(spec, calls.name(), listName(), workspace)) {
            workspace.forEach("SELECT * FROM " + distinct, row -> {
                List<String> values = new ArrayList<>();
                while (values.size() < keys.size()) {
                    values.add(row.getString(values.size() + 2));
                }
                pending.add(new Pending(row.getLong(1), values, threads.submit(() -> calls.fetch(values))));
                if (pending.size() == parallel * QUEUED_PER_THREAD) {
                    collect(pending.remove(), answers);
                }
            });
            pending.forEach(each -> collect(each, answers));
            Rows rows = answers.rows();
            maxRecords = answers.maxRecords();
            return rows;
        } finally {
            threads.shutdownNow();
        }
    }

    private void collect(Pending pending, HttpAnswers answers) {
        long call = pending.number();
        try {
            HttpCalls.Answer answer = pending.answer().get();
            if (answer instanceof HttpCalls.Fields reply) {
                answers.addReply(call, reply.fields());
            } else if (answer instanceof HttpCalls.Pages pages) {
                answers.addRecords(call, pages.documents());
            } else if (answer instanceof HttpCalls.XmlReplies pages) {
                answers.addXml(call, pages.documents());
            } else if (!spec.optional()) {
                answers.addProblem(
                        call,
                        Json.write(List.of(
                                keys.stream().map(Column::name).collect(joining(", ")),
                                String.join(", ", pending.values()),
                                "is not found by " + calls.name() + " (404)")));
            }
        } catch (IOException e) {
            throw Failure.io("read " + calls.name(), e);
        } catch (ExecutionException e) {
            throw Failure.of(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.outside("Cannot read " + calls.name() + ": the run was stopped.");
        }
    }
}
