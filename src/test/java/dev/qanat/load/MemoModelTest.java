package dev.qanat.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random days of changes load the same with memos and streaming as in the plain way, which takes neither. */
class MemoModelTest extends OnMemos {
    private static final int DAYS = Integer.getInteger("qanat.test.days", 4);
    private static final String COLUMNS = "(id int PRIMARY KEY, a text, n numeric(12, 4), day date, b text)";

    private record Line(String a, String n, String day) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | , | filter: a <> 'test', add: { b: n * 3 }                       | delete-missing: true
            2 | ; | filter: day > '2025-01-10', rename: { a: b }                 | mode: upsert
            3 | , | check: n < 95, add: { b: n / 4 }                             | bad-rows: reject, delete-missing: true
            4 | ; | sql: "SELECT *, count(*) OVER (PARTITION BY id % 500) AS b FROM input" | delete-when: a = 'test'
            """)
    void bothWaysAgree(long seed, String separator, String steps, String keys) throws Exception {
        Random random = new Random(seed + Long.getLong("qanat.test.seed", 0));
        Sandbox plain = new Sandbox(folder.resolve("plain"));
        plain.write("config/connections.yaml", project.read("config/connections.yaml"));
        String flow = "source: { file: t.csv }\nsteps: [%s]\ndestination: { connection: db, table: %s, key: id, %s }";
        project.dataflow("t", flow.formatted(steps, "t", keys));
        plain.dataflow("t", flow.formatted(steps, "u", keys));
        sql("CREATE TABLE t " + COLUMNS + "; CREATE TABLE u " + COLUMNS);
        Map<Integer, Line> lines = new TreeMap<>();
        IntStream.range(0, ROWS / 2).forEach(id -> lines.put(id, line(random)));
        int hits = 0;
        for (int day = 0; day < DAYS; day++) {
            String text = lines.entrySet().stream()
                    .map(entry -> String.join(
                            separator,
                            entry.getKey().toString(),
                            entry.getValue().a(),
                            separator.equals(";")
                                    ? entry.getValue().n().replace('.', ',')
                                    : entry.getValue().n(),
                            entry.getValue().day()))
                    .collect(joining("\n", "id,a,n,day\n".replace(",", separator), "\n"));
            project.write("t.csv", text);
            plain.write("t.csv", text);
            Map<String, Object> fast = project.run().succeeded().tables().get(0);
            Map<String, Object> expected = plain.run().succeeded().tables().get(0);
            for (String count : List.of("read", "inserted", "updated", "deleted", "unchanged", "rejected")) {
                assertThat(fast.get(count)).as("%s on day %s", count, day).isEqualTo(expected.get(count));
            }
            assertThat(
                            sql(
                                    "SELECT string_agg(d::text, ' ') FROM ((TABLE t EXCEPT TABLE u) UNION ALL (TABLE u EXCEPT TABLE t)) d"))
                    .isNull();
            hits += fast.get("reason").toString().contains("hashes differ") ? 1 : 0;
            change(lines, random);
        }
        assertThat(hits).isGreaterThanOrEqualTo(DAYS / 2);
    }

    private static Line line(Random random) {
        return new Line(
                List.of("test", "", "plain", "\"a, \"\"b\"\"; c\"", "é")
                        .get(random.nextInt(40) == 0 ? 0 : 1 + random.nextInt(4)),
                BigDecimal.valueOf(random.nextInt(9600), 2).toPlainString(),
                LocalDate.of(2025, 1, 1).plusDays(random.nextInt(365)).toString());
    }

    private void change(Map<Integer, Line> lines, Random random) throws SQLException {
        IntSupplier id = () -> random.nextInt(ROWS / 2 + 20);
        for (int i = random.nextInt(8); i > 0; i--) {
            lines.put(id.getAsInt(), line(random));
            lines.remove(id.getAsInt());
        }
        List<String> deeds = List.of(
                "UPDATE # SET b = 'other' WHERE id = %s",
                "DELETE FROM # WHERE id = %s", "INSERT INTO # (id) VALUES (-%s) ON CONFLICT DO NOTHING");
        for (int i = random.nextInt(3); i > 0; i--) {
            String deed = deeds.get(random.nextInt(deeds.size())).formatted(id.getAsInt());
            sql(deed.replace("#", "t") + "; " + deed.replace("#", "u"));
        }
    }
}
