package dev.qanat.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Fixture;
import dev.qanat.testing.Fixtures;
import dev.qanat.testing.OnDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(allowZeroInvocations = true)
@MethodSource("databases")
class SqliteSourceTest extends OnDatabase {
    static List<org.junit.jupiter.api.Named<Fixture>> databases() {
        return Fixtures.named("sqlite");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table: s", "query: 'SELECT id + 0 AS id, stamp FROM s'"})
    void placesTextDatesByTheirInstantAndNotByTheirSpelling(String from) {
        sql(
                "CREATE TABLE s (id INTEGER PRIMARY KEY, stamp TEXT)",
                "INSERT INTO s VALUES (1, '2020-03-08T10:00:00Z'), (2, '2020-03-08T10:00:00Z')");
        project.dataflow(
                "flow",
                "source: { connection: db, " + from
                        + ", incremental: stamp }\ndestination: { table: t, key: id, delete-missing: true }\n");
        project.run().counted("+2");
        sql(
                "INSERT INTO s VALUES (3, '2020-03-08 09:30:00Z'), (4, '2020-03-07T23:30:00-10:00'), (5, '2020-03-08T08:00:00Z'), (6, NULL)",
                "UPDATE s SET stamp = '2019-01-01T00:00:00Z' WHERE id = 2");
        project.run().counted("+3 =1");
        assertThat(project.local("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4", "6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", nulls: [N/A]"})
    void aWordInAColumnOfAnyNumbersIsABadRow(String settings) {
        sql("CREATE TABLE s (id INTEGER PRIMARY KEY, n NUMERIC)", "INSERT INTO s VALUES (1, 1.5), (2, 'oops')");
        project.dataflow("flow", "source: { connection: db, table: s" + settings + " }\ndestination: { table: t }");
        project.run().failedWith("id = 2", "oops", "nulls");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table: s", "query: SELECT * FROM s"})
    void typesAndNullsApplyToValuesOfAnotherTypeThanTheirColumns(String from) {
        sql(
                "CREATE TABLE s (id INTEGER PRIMARY KEY, at DATETIME, n INTEGER, x REAL, code INTEGER, day DATE)",
                "INSERT INTO s VALUES (1, 1700000000, 'N/A', '', 'A7', '31/01/2025'), (2, 1700000001, 5, 1.5, 7, '01/02/2025')");
        project.dataflow("flow", """
                source:
                  { connection: db, %s, types: { at: bigint, code: text, day: date }, nulls: [N/A, ''], date-format: dd/MM/yyyy }
                steps: [add: { at: "to_timestamp(\\"at\\")" }]
                destination: { table: t, key: id }
                """.formatted(from));
        project.run().counted("+2");
        assertThat(project.local("SELECT concat_ws('|', \"at\", n, x, code, day) FROM t ORDER BY id"))
                .containsExactly("2023-11-14 22:13:20+00|A7|2025-01-31", "2023-11-14 22:13:21+00|5|1.5|7|2025-02-01");
    }

    @Test
    void makesNoFileWhereThereIsNone() {
        project.write("config/connections.yaml", "db: { url: 'jdbc:sqlite:typo.db' }\n");
        project.dataflow("flow", "source: { connection: db, table: s }\ndestination: { table: t }\n");
        project.run().failedWith("typo.db", "no such file");
        assertThat(project.folder().resolve("typo.db")).doesNotExist();
    }
}
