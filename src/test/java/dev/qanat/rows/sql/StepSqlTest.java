package dev.qanat.rows.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Typing;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.spelling.Notation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rewriting must not change what a query means. DuckDB, given the query as it was written, says what that is. */
class StepSqlTest {
    private static Workspace workspace;
    private static Map<String, Rows> texts;
    private static Map<String, Rows> typed;

    @BeforeAll
    static void open(@TempDir Path folder) {
        workspace = new Workspace(folder, "256MB");
        workspace.execute("""
                CREATE TABLE input (id BIGINT, name VARCHAR, qty BIGINT, price DECIMAL(4, 2), paid BOOLEAN, day DATE, "at" TIMESTAMP, empty INT);
                INSERT INTO input VALUES
                    (1, 'ann', 2, 10.25, true, '2025-01-31', '2025-03-01 10:30:00', NULL),
                    (2, 'bob', 10, 9.75, false, '2025-02-01', '2025-03-02 09:00:00', NULL),
                    (3, 'ann', 9, 0.15, true, '2024-12-01', '2025-03-03 23:59:59', NULL),
                    (10, 'cy', NULL, NULL, NULL, NULL, NULL, NULL);
                CREATE TABLE other AS FROM (VALUES (2::BIGINT, 'two'), (10, 'ten'), (9, 'nine')) o(id, label)""");
        typed = Map.of("input", rows("input"), "other", rows("other"));
        texts = Map.of("input", asText(rows("input")), "other", asText(rows("other")));
    }

    @AfterAll
    static void close() {
        workspace.close();
    }

    private static Rows rows(String table) {
        return Rows.ofQuery(workspace, "FROM " + table, table, Notation.PLAIN, List.of());
    }

    private static Rows asText(Rows rows) {
        return rows.project(rows.columns().stream()
                .map(column -> new Rows.Projection(Column.untyped(column.name()), column.text()))
                .toList());
    }

    static Stream<String> queries() throws IOException {
        try (InputStream file = StepSqlTest.class.getResourceAsStream("queries.sql")) {
            return new String(file.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("--"));
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aQueryGivesWhatDuckDbGives(String sql) {
        Rows expected = Rows.ofQuery(workspace, "FROM (" + sql.replace(";", "") + ")", "", Notation.PLAIN, List.of());
        for (Map<String, Rows> tables : List.of(typed, texts)) {
            Rows result = new StepSql(workspace, sql, column -> Optional.empty(), new HashMap<>())
                    .query(tables, "", Notation.PLAIN);
            assertThat(result.columns().stream().map(Column::name))
                    .as(sql)
                    .containsExactlyElementsOf(
                            expected.columns().stream().map(Column::name).toList());
            assertThat(values(Typing.inferred(result))).as(sql).isEqualTo(values(expected));
        }
    }

    /** How many zeros end a number is left aside. */
    private static List<String> values(Rows rows) {
        String row = rows.columns().stream()
                .map(column -> "coalesce(" + column.type().format(column.sql()) + ", 'null')")
                .collect(joining(" || '|' || "));
        return workspace
                .list("SELECT " + row + " FROM " + rows.relation(), found -> found.getString(1)
                        .replaceAll("(\\.\\d*[1-9])0+\\b|\\.0+\\b", "$1"))
                .stream()
                .sorted()
                .toList();
    }
}
