package dev.qanat.step;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Json;
import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random awkward columns, through random steps that should change nothing, give the same table as no steps. With
 * {@code -Dseeds=1000} it looks further.
 */
class IdleStepsTest {
    private static final int COLUMNS = 4;
    private static final int ROWS = 6;

    /** Values of one column, and the type of a table's column that would hold them. */
    private record Kind(String type, List<String> values) {
        Kind(String type, String... values) {
            this(type, List.of(values));
        }
    }

    private static final List<Kind> KINDS = List.of(
            new Kind("decimal(9,3)", "1.1", "1.10", "2", "2.0", "-0.5", ".5", "1.125"),
            new Kind("decimal(9,3)", "1.1", "1.25", "2", "+3", "-0", "10"),
            new Kind("bigint", "007", "7", "0", "12", "00"),
            new Kind("decimal(38,0)", "9007199254740993", "9007199254740992", "12345678901234567891", "1"),
            new Kind("text", "123456789012345678901234567890123456789012", "1", "0.5"),
            new Kind("decimal(18,6)", "1e3", "1000", "2.5E-2", "1E+2"),
            new Kind("decimal(12,2)", "1,234.5", "1234.50", "12,345,678", "7"),
            new Kind("decimal(12,2)", "1.234,5", "1234,50", "0,5", "7"),
            new Kind("text", "1,234", "12,345"),
            new Kind("date", "2025-01-31", "2024-02-29", "0001-01-01"),
            new Kind("date", "31/01/2025", "1/2/2025", "01/02/2025", "13/12/2024"),
            new Kind("text", "03/04/2025", "04/03/2025"),
            new Kind("timestamptz", "2025-07-01 00:30", "2025-07-01T00:30:00", "2025-11-02 01:30:00.5", "2025-01-01"),
            new Kind("timestamptz", "2025-07-01T04:30:00Z", "2025-07-01T06:30:00+02:00", "2025-07-01 00:30"),
            new Kind("timestamp", "2025-07-01T04:30:00Z", "2025-03-09 02:30", "2025-07-01 00:30"),
            new Kind("boolean", "TRUE", "true", "False"),
            new Kind("text", "9", "10", "10.0", "n/a"),
            new Kind("text", " 1", "1 ", "it's", "A", "a", "NULL", "{\"a\": 1.10}"),
            new Kind("text", ""));

    /** In each, # stands for one of the columns. */
    private static final List<Map<String, Object>> STEPS = List.of(
            Map.of("sql", "select * from input"),
            Map.of("sql", "select distinct * from input"),
            Map.of("sql", "select * from input group by all"),
            Map.of("sql", "from input where id % 2 = 0 union all from input where id % 2 = 1"),
            Map.of("sql", "from input union from input"),
            Map.of("sql", "from input except from input where id < 0"),
            Map.of(
                    "sql",
                    "with c as (select id, # from input) select i.* replace (c.# as #) from input i join c using (id)"),
            Map.of("sql", "select i.* replace (coalesce(s.#, i.#) as #) from input i left join same s using (id)"),
            Map.of("sql", "select * replace (first_value(#) over (partition by id) as #) from input"),
            Map.of("sql", "select * replace ((select # from same where same.id = input.id) as #) from input"),
            Map.of("sql", "select * replace (unnest([#]) as #) from input order by id desc"),
            Map.of("sql", "select id, any_value(columns(* exclude (id))) from input group by id"),
            Map.of("add", Map.of("#", "#")),
            Map.of("add", Map.of("#", "coalesce(#, null)")),
            Map.of("add", Map.of("#", "case when id > 3 then # when # is null then null else # end")),
            Map.of("add", Map.of("#", "nullif(#, 'no such value')")),
            Map.of("add", Map.of("#", "{'inner': #}.inner")),
            Map.of("add", Map.of("#", "lag(#, 0) over (order by id)")),
            Map.of("filter", "# is null or # <> 'no such value'"),
            Map.of("filter", "# is not distinct from #"),
            Map.of("filter", "coalesce(length(#), 0) >= 0"),
            Map.of("check", "id > 0 or # || '' = ''"),
            Map.of("dedupe", Map.of("key", List.of("id", "#"))),
            Map.of("dedupe", Map.of("key", "id", "latest", "id")),
            Map.of("route", "direct:same"),
            Map.of("lookup", Map.of("from", "same", "match", Map.of("id", "id"), "take", List.of("#"))));

    private Sandbox project;
    private Random random;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 24));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void stepsThatShouldChangeNothingChangeNothing(long seed, @TempDir Path folder) {
        project = new Sandbox(folder);
        random = new Random(seed * 7919);
        List<Kind> kinds = Stream.generate(() -> any(KINDS)).limit(COLUMNS).toList();
        String names = IntStream.range(0, COLUMNS).mapToObj(i -> "c" + i).collect(joining(","));
        String file = "id," + names + "\n"
                + IntStream.rangeClosed(1, ROWS).mapToObj(id -> line(id, kinds)).collect(joining());
        project.write("in.csv", file);
        project.write(
                "routes/same.camel.yaml",
                "- from: { uri: 'direct:same', steps: [marshal: { json: {} }, unmarshal: { json: { useList: true } }] }\n");
        String source = "{ file: in.csv, zone: " + any(List.of("UTC", "America/New_York")) + " }";
        List<String> steps = new ArrayList<>();
        for (int count = 2 + random.nextInt(3); count > 0; count--) {
            String column = "c" + random.nextInt(COLUMNS);
            Map<String, Object> step = any(STEPS);
            boolean takes = step.containsKey("lookup");
            steps.add((takes ? "drop: #, " : "")
                    .concat(Json.write(step))
                    .concat(takes ? ", select: [id," + names + "]" : "")
                    .replace("#", column));
        }
        // A new table, one of text, or one with the types that the values have.
        int table = (int) (seed % 3);
        for (String name : List.of("plain", "stepped")) {
            if (table > 0) {
                project.execute("CREATE TABLE " + name + " (id int, "
                        + IntStream.range(0, COLUMNS)
                                .mapToObj(i -> "c" + i + " "
                                        + (table == 1 ? "text" : kinds.get(i).type()))
                                .collect(joining(", "))
                        + ")");
            }
            project.dataflow(name, """
                    queries:
                      main: { source: %s, steps: [%s], destination: { table: %s, key: id } }
                      same: { source: %1$s }
                    """.formatted(source, name.equals("plain") ? "" : String.join(", ", steps), name));
        }
        Outcome plain = project.run("plain");
        Outcome stepped = project.run("stepped");
        String story = "seed " + seed + "\n" + file + steps + "\n" + plain.err() + stepped.err();
        assertThat(stepped.code()).as(story).isEqualTo(plain.code());
        if (plain.code() == 0) {
            assertThat(contents("stepped")).as(story).isEqualTo(contents("plain"));
        }
    }

    private String line(int id, List<Kind> kinds) {
        return kinds.stream()
                .map(kind -> random.nextInt(6) == 0 ? "" : any(kind.values()))
                .map(value -> value.isEmpty() ? "" : '"' + value.replace("\"", "\"\"") + '"')
                .collect(joining(",", id + ",", "\n"));
    }

    private List<String> contents(String table) {
        return project.local("SELECT typeof(t), t::VARCHAR FROM " + table + " t ORDER BY id");
    }
}
