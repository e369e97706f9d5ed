package dev.qanat.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Eventually;
import dev.qanat.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sync that goes by what the last run left must give what one that reads the whole table would. */
class RowHashCacheTest extends OnMemos {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, a text, b text, n numeric(9, 3))";

    private final Map<Integer, String> lines = new TreeMap<>();

    @BeforeEach
    void load() throws SQLException {
        sql(TABLE);
        define("", "delete-missing: true");
        IntStream.rangeClosed(1, ROWS).forEach(id -> lines.put(id, id + ",x" + id + ",,1.234"));
        run().counted("+" + ROWS);
    }

    private void define(String steps, String more) {
        project.dataflow(
                "t",
                "source: { file: t.csv }\nsteps: [%s]\ndestination: { connection: db, table: t, key: id, %s }"
                        .formatted(steps, more));
    }

    private Outcome run() {
        project.write("t.csv", "id,a,b,n\n" + String.join("\n", lines.values()) + "\n");
        return project.run();
    }

    @Test
    void onlyTheRowsThatDifferAreLookedAt() throws Exception {
        lines.put(1, "1,,x1,1.234");
        lines.put(2, "02,x2,,1.2340");
        lines.remove(3);
        lines.put(0, "0,new,,");
        assertMapped(3, run().counted("+1 ~1 -1 =" + (ROWS - 2)));
        assertThat(sql("SELECT string_agg(t::text, ' ' ORDER BY id) FROM t WHERE id < 5"))
                .isEqualTo("(0,new,,) (1,,x1,1.234) (2,x2,,1.234) (4,x4,,1.234)");
        assertMapped(0, run().counted("=" + ROWS));

        lines.put(-1, "4,x4,,1.234");
        run().counted("=" + ROWS);
        lines.remove(-1);
        run().counted("=" + ROWS);
        assertMapped(0, run());
        lines.put(-1, "4,other,,1");
        run().failedWith("line 2 and", "same key");
        lines.put(-1, "-1,a,b,many");
        run().failedWith("line 2", "many");
        // This one value casts doubt on the point in all the others.
        lines.put(-1, "-1,a,b,\"1.000,5\"");
        run().failedWith("line 4", "thousands separator");
    }

    @Test
    void whatOthersDidToTheTableIsPutRight() throws Exception {
        sql("UPDATE t SET a = 'y' WHERE id = 7; UPDATE t SET a = a WHERE id = 8");
        assertMapped(2, run().counted("~1 =" + (ROWS - 1)));
        sql("DELETE FROM t WHERE id = 7; INSERT INTO t (id) VALUES (-7)");
        assertMapped(1, run().counted("+1 -1 =" + (ROWS - 1)));
        sql("UPDATE t SET id = -9 WHERE id = 9");
        sql("VACUUM FULL t");
        assertMapped(1, run().counted("+1 -1 =" + (ROWS - 1)));
        sql("ALTER TABLE t DROP n; ALTER TABLE t ADD n numeric(9, 3)");
        run().counted("~" + ROWS);
    }

    @Test
    void aDamagedMemoIsNotUsed() throws Exception {
        Path entries;
        try (Stream<Path> memos = Files.list(folder.resolve(".qanat/memos/t"))) {
            entries = memos.findFirst().orElseThrow().resolve("entries.parquet");
        }
        byte[] bytes = Files.readAllBytes(entries);
        bytes[200] ^= 1;
        Files.write(entries, bytes);
        lines.put(5, "5,five,,");
        run().counted("~1 =" + (ROWS - 1)).tookStrategy("compare-here", "of a sample");
    }

    @Test
    void aRowThatOnlyTheTableHasDoesNotHideADeletedOne() throws Exception {
        define("", "mode: upsert");
        sql("INSERT INTO t (id) VALUES (-1)");
        run().counted("=" + ROWS);
        lines.remove(2);
        assertMapped(0, run().counted("=" + (ROWS - 1)));
        sql("DELETE FROM t WHERE id = 7");
        assertMapped(1, run().counted("+1 =" + (ROWS - 2)));
    }

    @Test
    void aWriteDuringTheRunIsNotVouchedFor() throws Exception {
        lines.put(5, "5,five,,1.234");
        database.setAutoCommit(false);
        sql("UPDATE t SET b = 'other' WHERE id IN (5, 6)");
        CompletableFuture<Outcome> waiting = CompletableFuture.supplyAsync(this::run);
        Eventually.holds(() -> assertThat(sql("SELECT count(*) FROM pg_locks WHERE NOT granted"))
                .isEqualTo("1"));
        database.setAutoCommit(true);
        waiting.join().counted("~1 =" + (ROWS - 1));
        assertMapped(2, run().counted("~2 =" + (ROWS - 2)));
    }

    @Test
    void neitherSqlAfterTheMergeNorARollbackIsVouchedFor() throws Exception {
        define("", "after: \"UPDATE t SET a = 'late', n = 1 / (id + 1) WHERE id <= 0 AND a = 'new'\"");
        run().counted("=" + ROWS);
        lines.put(0, "0,new,,");
        assertMapped(1, run().counted("+1 =" + ROWS));
        assertMapped(1, run().counted("~1 =" + ROWS));

        lines.put(5, "5,five,,");
        lines.put(-1, "-1,new,,");
        run().failedWith("division by zero");
        lines.remove(-1);
        assertMapped(2, run().counted("~2 =" + (ROWS - 1)));
    }

    @Test
    void stepsRunOnlyOnTheRowsThatDiffer() throws Exception {
        define("filter: a <> 'test', add: { b: \"CASE WHEN id = 4 THEN n * 2 END\" }", "delete-missing: true");
        run().counted("~1 =" + (ROWS - 1));
        lines.put(2, "2,test,,1.234");
        lines.put(4, "4,x4,,2.5");
        assertMapped(1, run().counted("~1 -1 =" + (ROWS - 2)));
        assertThat(sql("SELECT b FROM t WHERE id = 4"))
                .as("the scale of the whole column")
                .isEqualTo("5.000");
        lines.put(2, "2,back,,1.234");
        assertMapped(1, run().counted("+1 =" + (ROWS - 1)));

        // One longer number changes the type in which an unchanged row is worked out.
        lines.put(6, "6,test,,1.2345");
        run().counted("~1 -1 =" + (ROWS - 2));
        assertThat(sql("SELECT b FROM t WHERE id = 4")).isEqualTo("5.0000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CAST(uuid() AS text)",
                "CAST(now() AS text)",
                "CAST(current_timestamp AS text)",
                "CAST(sum(n) OVER () AS text)"
            })
    void aStepThatLooksBeyondItsRowRunsOnAll(String expression) {
        define("add: { b: \"CASE WHEN id = 1 THEN " + expression + " END\" }", "delete-missing: true");
        run().counted("~1 =" + (ROWS - 1));
        lines.put(9, "9,x9,,2");
        run().counted("~2 =" + (ROWS - 2)).tookStrategy("compare-here", "hashes differ");
    }

    @Test
    void eachScopeHasAMemoOfItsOwn() throws Exception {
        sql(
                "DROP TABLE t; CREATE TABLE t (shop text, id int, a text, b text, n numeric(9, 3), PRIMARY KEY (shop, id))");
        for (String shop : List.of("north", "south")) {
            define("", "delete-missing: true, scope: { shop: " + shop + " }");
            run().counted("+" + ROWS);
        }
        define("", "delete-missing: true, scope: { shop: north }");
        lines.remove(5);
        assertMapped(0, run().counted("-1 =" + (ROWS - 1)));
    }

    @Test
    void aColumnThatNothingUsesMayChange() {
        define("", "fields: { b: null }");
        run().counted("=" + ROWS);
        lines.replaceAll((id, line) -> line.replace(",,", ",today,"));
        assertMapped(0, run().counted("=" + ROWS));
    }

    @Test
    void datesAreReadAsTheWholeFileShows() throws Exception {
        sql("DROP TABLE t; " + TABLE.replace("b text", "b date"));
        lines.replaceAll((id, line) -> line.replace(",,", ",02/02/2025,"));
        lines.put(1, "1,x,03/04/2025,1");
        lines.put(2, "2,x,13/04/2025,1");
        run().counted("+" + ROWS);
        lines.put(3, "3,x,05/06/2025,1");
        assertMapped(1, run().counted("~1 =" + (ROWS - 1)));
        assertThat(sql("SELECT b FROM t WHERE id = 3")).isEqualTo("2025-06-05");

        lines.put(2, "2,x,04/13/2025,1");
        run().counted("~2 =" + (ROWS - 2));
        assertThat(sql("SELECT b FROM t WHERE id = 1")).isEqualTo("2025-03-04");
    }

    @Test
    void aTableThatQanatMadeHasAMemoAtOnce() throws Exception {
        sql("DROP TABLE t");
        lines.replaceAll((id, line) -> line.replace(",,", ",b,"));
        run().counted("+" + ROWS);
        lines.put(5, "5,five,b,1.5");
        assertMapped(1, run().counted("~1 =" + (ROWS - 1)));
    }

    @Test
    void aLookupAndBadRowsAreWorkedOutInEachRun() throws Exception {
        sql("CREATE TABLE names AS SELECT a AS code, NULL::text AS name FROM t");
        define(
                "",
                "delete-missing: true, bad-rows: reject, fields: { b: { from: a, lookup: { table: names, match: code, take: name } } }");
        lines.put(3, "3,x3,,many");
        run().counted("=" + (ROWS - 1) + " !1");
        sql("UPDATE names SET name = 'seven' WHERE code = 'x7'; DELETE FROM names WHERE code = 'x8'");
        run().counted("~1 =" + (ROWS - 3) + " !2").tookStrategy("compare-here", "last run's are compared");
        lines.remove(3);
        lines.remove(8);
        run().counted("-2 =" + (ROWS - 2)).tookStrategy("compare-here", "last run's are compared");
    }
}
