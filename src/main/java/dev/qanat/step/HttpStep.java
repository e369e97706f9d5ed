package dev.qanat.step;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import dev.qanat.connection.http.Addresses;
import dev.qanat.connection.http.Call;
import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.connection.http.WebApi;
import dev.qanat.definition.HttpStepSpec;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Json;
import dev.qanat.rows.JsonValues;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Spool;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Values;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import dev.qanat.run.Run;
import dev.qanat.run.WebApis;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Adds columns from a web API, with one call for each distinct value. */
final class HttpStep {
    private static final int PARALLEL = 4;
    /** How many calls may wait for each thread, so that one slow reply does not hold up the others. */
    private static final int QUEUE = 16;

    private static final long LONGEST_REPLY = 16L << 20;
    private static final String NUMBER = Rows.HIDDEN + "call";
    private static final String FOUND = "found";

    private final HttpStepSpec spec;
    private final Workspace workspace;
    private final String name;
    private final String path;
    private final WebApi api;
    /** The fields of take that some reply had, and what the replies had instead. */
    private final Set<String> present = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Outline sample;

    private record Pending(long number, Future<Map<String, @Nullable Object>> answer) {}

    private HttpStep(Run run, HttpStepSpec spec) {
        this.spec = spec;
        this.workspace = run.workspace();
        this.name = WebApi.name(spec.connection(), spec.path());
        this.path = WebApis.address(run, spec.connection(), spec.path(), Map.of());
        this.api = WebApis.open(run, spec.connection(), path, name);
    }

    static Rows apply(Run run, Rows rows, HttpStepSpec spec) {
        return rows.columns().isEmpty() ? rows : new HttpStep(run, spec).enrich(rows.stored());
    }

    private Rows enrich(Rows rows) {
        List<Column> keys = HttpStepSpec.COLUMN
                .matcher(path)
                .results()
                .map(match -> rows.column(match.group(1)))
                .toList();
        for (String field : spec.take()) {
            rows.find(column(field)).ifPresent(taken -> {
                throw Failure.data("Cannot take " + Wording.quoted(field) + ": the rows already have the column "
                        + Wording.quoted(taken.name()) + ". Rename or drop that one first.");
            });
        }
        List<String> values = keys.stream()
                .map(key -> key.written() != null ? key.written() : Values.text(key))
                .toList();
        int count = keys.size();
        String calls = workspace.table("""
                SELECT row_number() OVER (ORDER BY earliest) AS n, %s
                FROM (SELECT %s, min(%s) AS earliest FROM %s WHERE %s IS NULL GROUP BY ALL) WHERE %s ORDER BY n""".formatted(
                        Sql.columns(count),
                        Sql.each(count, ", ", i -> values.get(i) + " AS " + Sql.column(i)),
                        Rows.ROW,
                        rows.relation(),
                        Rows.PROBLEM,
                        Sql.each(count, " AND ", i -> Sql.column(i) + " IS NOT NULL")));
        Rows answers = PlainRows.fitFor(rows, ask(calls, count));
        List<Column> columns = new ArrayList<>(rows.columns());
        List<String> taken = new ArrayList<>();
        for (String field : spec.take()) {
            Column answer =
                    answers.column(Sql.column(columns.size() - rows.columns().size()));
            columns.add(answer.renamed(column(field)));
            taken.add("answer." + answer.sql() + " AS " + Sql.name(column(field)));
            if (answer.written() != null) {
                taken.add("answer." + answer.written());
            }
        }
        String problem = Problem.when(
                !spec.optional() + " AND answer." + FOUND + "::VARCHAR = 'false'",
                keys.stream().map(Column::name).collect(joining(", ")),
                "concat_ws(', ', " + Sql.each(count, ", ", i -> "made." + Sql.column(i)) + ")",
                Sql.text("is not found by " + name + " (404)"));
        return rows.derive(
                """
                SELECT given.* EXCLUDE (%s) REPLACE (coalesce(given.%s, answer.%2$s, %s) AS %2$s), %s
                FROM (SELECT *, %s FROM %s) given
                LEFT JOIN %s made ON %s LEFT JOIN %s answer ON answer.%s = made.n ORDER BY given.%10$s""".formatted(
                                Sql.each(count, ", ", i -> NUMBER + i),
                                Rows.PROBLEM,
                                problem,
                                String.join(", ", taken),
                                Sql.each(count, ", ", i -> values.get(i) + " AS " + NUMBER + i),
                                rows.relation(),
                                calls,
                                Sql.each(count, " AND ", i -> "made." + Sql.column(i) + " = given." + NUMBER + i),
                                answers.relation(),
                                Rows.ROW),
                columns);
    }

    /** The column for a field: {@code address.city} gives address_city. */
    private static String column(String field) {
        return field.replaceFirst("^\\$\\.", "").replace("]", "").replaceAll("[.\\[]", "_");
    }

    /** A row for each call, with its number. */
    private Rows ask(String calls, int count) {
        int parallel = requireNonNullElse(spec.parallel(), PARALLEL);
        ExecutorService threads = Executors.newFixedThreadPool(parallel);
        ThreadLocal<Path> scratch = ThreadLocal.withInitial(() -> workspace.file("reply"));
        Deque<Pending> pending = new ArrayDeque<>();
        try (Spool answers = new Spool(workspace, Notation.PLAIN, List.of())) {
            // Gives the columns even if no call is made. No call has the number 0.
            keep(new Pending(0, CompletableFuture.completedFuture(answer(Outline.EMPTY, false))), answers);
            workspace.forEach("SELECT * FROM " + calls, row -> {
                List<String> values = new ArrayList<>();
                while (values.size() < count) {
                    values.add(row.getString(values.size() + 2));
                }
                pending.add(new Pending(row.getLong(1), threads.submit(() -> call(values, scratch.get()))));
                if (pending.size() == parallel * QUEUE) {
                    keep(pending.remove(), answers);
                }
            });
            pending.forEach(each -> keep(each, answers));
            requireFields();
            return answers.rows(row -> name, Notation.PLAIN).stored();
        } finally {
            threads.shutdownNow();
        }
    }

    private void keep(Pending pending, Spool answers) {
        // As JSON again, so that the values are typed as those of a JSON source are.
        try (JsonParser parser =
                JsonValues.FACTORY.createParser(Json.write(pending.answer().get()))) {
            parser.nextToken();
            JsonValues.fields(parser, answers);
            answers.end(pending.number());
        } catch (IOException e) {
            throw Failure.io("read " + name, e);
        } catch (ExecutionException e) {
            throw Failure.of(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.outside("Cannot read " + name + ": the run was stopped.");
        }
    }

    private Map<String, @Nullable Object> call(List<String> values, Path scratch) {
        Iterator<String> each = values.iterator();
        String filled = HttpStepSpec.COLUMN.matcher(path).replaceAll(column -> {
            String value = each.next();
            boolean inPath = path.lastIndexOf('?', column.start()) < 0;
            // Like a dot, nothing at all would make the path lead to the list that the item is in.
            return Addresses.encode(value.isEmpty() && inPath ? "." : value);
        });
        String called = name + " for " + values.stream().map(Wording::quoted).collect(joining(", "));
        URI address = api.address(filled, called);
        if (Addresses.climbs(address)) {
            return answer(Outline.EMPTY, false);
        }
        Reply reply = api.send(Call.get(called, address), scratch, LONGEST_REPLY);
        if (reply.status() == 404 || reply.status() == 410 || reply.status() == 204) {
            return answer(Outline.EMPTY, false);
        }
        api.require(reply);
        if (reply.start().isEmpty()) {
            throw Failure.outside("Cannot read " + called + ": the reply is empty. Run again, or check the path.");
        }
        Outline fields = Outline.of(scratch, UTF_8, called, false);
        sample = fields;
        spec.take().stream().filter(field -> fields.find(field).isPresent()).forEach(present::add);
        return answer(fields, true);
    }

    private Map<String, @Nullable Object> answer(Outline fields, boolean found) {
        Map<String, @Nullable Object> answer = new LinkedHashMap<>();
        spec.take().forEach(field -> answer.put(Sql.column(answer.size()), fields.value(field)));
        answer.put(FOUND, found);
        return answer;
    }

    /** A misspelt field would otherwise fill its column with nulls. */
    private void requireFields() {
        Outline reply = sample;
        for (String field : spec.take()) {
            if (reply != null && !spec.optional() && !present.contains(field)) {
                throw Failure.data(
                        "Cannot take " + Wording.quoted(field) + ": no reply of " + name + " has that field. "
                                + Wording.suggestion(field, reply.leaves().keySet())
                                + " With optional: true it would be null.");
            }
        }
    }
}
