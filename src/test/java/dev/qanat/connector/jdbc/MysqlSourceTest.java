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
class MysqlSourceTest extends OnDatabase {
    static List<org.junit.jupiter.api.Named<Fixture>> databases() {
        return Fixtures.named("mariadb", "mysql");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table: s", "query: SELECT * FROM s"})
    void rejectsOnlyWhatNoCalendarHasInAnyZone(String from) {
        sql(
                "SET sql_mode = '', time_zone = '+00:00'",
                "CREATE TABLE s (id int PRIMARY KEY, day date, flag tinyint(1), big bigint unsigned, y year, wall datetime(6), instant timestamp NULL, span time, f float, bits bit(9))",
                "INSERT INTO s VALUES (1, '2020-01-01', 1, 18446744073709551615, 2020, '2020-03-08 02:30:00.5', '2020-03-08 02:30:00', '10:00', 1.2345678, 257)",
                "INSERT INTO s (id, day, flag) VALUES (2, '0000-00-00', 0), (3, '0005-06-07', 2), (4, NULL, NULL), (5, '2020-00-15', 0)",
                "INSERT INTO s (id, span, wall) VALUES (6, '25:00', NULL), (7, NULL, '0000-00-00 00:00:00')");
        project.dataflow(
                "flow",
                "source: { connection: db, " + from
                        + " }\ndestination: { table: t, key: id, bad-rows: reject, max-rejects: 9 }\n");
        Zones.in("America/Los_Angeles", () -> project.run().counted("+3 !4"));
        project.run().counted("=3 !4");
        assertThat(
                        project.local(
                                "SELECT concat_ws('|', day, flag, big, y, wall, instant, span, f::float, bits) FROM t WHERE id < 4 ORDER BY id"))
                .containsExactly(
                        "2020-01-01|1|18446744073709551615|2020|2020-03-08 02:30:00.5|2020-03-08 02:30:00+00|10:00:00|1.2345678|257",
                        "0005-06-07|2");
        assertThat(project.qanat("rejects", "flow").out()).contains("0000-00-00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table: s", "query: SELECT * FROM s"})
    void typesAndNullsApplyToSpansAndZeroDates(String from) {
        sql(
                "SET sql_mode = ''",
                "CREATE TABLE s (id int PRIMARY KEY, span time, day date, wall datetime(3), part date)",
                "INSERT INTO s VALUES (1, '25:30', '0000-00-00', 0, '2020-00-15'), (2, '-1:00', '2020-01-02', '2020-01-02 03:04', NULL)",
                "INSERT INTO s VALUES (3, '10:00', '2020-02-00', '2020-01-02 03:04', '2020-01-15')");
        project.dataflow("flow", """
                source: { connection: db, %s, types: { span: text, Part: text }, nulls: [0000-00-00], incremental: wall }
                destination: { table: t, key: id, bad-rows: reject, max-rejects: 9 }
                """.formatted(from));
        project.run().counted("+2 !1");
        assertThat(project.local("SELECT concat_ws('|', span, day, wall, part, typeof(day)) FROM t ORDER BY id"))
                .containsExactly("25:30:00|2020-00-15|DATE", "-01:00:00|2020-01-02|2020-01-02 03:04:00|DATE");
        assertThat(project.qanat("rejects", "flow").out()).contains("2020-02-00", "nulls");
        sql("SET sql_mode = ''", "INSERT INTO s (id, wall) VALUES (4, 0)");
        project.run().succeeded();
        assertThat(project.local("SELECT id FROM t WHERE wall IS NULL ORDER BY id"))
                .containsExactly("1", "4");
    }

    @Test
    void findsNothingForTextThatTheColumnsCharacterSetLacks() {
        sql(
                "CREATE TABLE c (name varchar(9) CHARACTER SET latin1 PRIMARY KEY, id int)",
                "INSERT INTO c VALUES ('café', 1), ('?', 2)");
        project.dataflow(
                "flow",
                "source: { file: in.csv }\nsteps: [lookup: { connection: db, table: c, match: { name: name }, take: [id], optional: true }]\ndestination: { table: t, key: n }\n");
        load("n,name", "1,CAFÉ", "2,東").counted("+2");
        assertThat(project.local("SELECT n, id FROM t ORDER BY n")).containsExactly("1,1", "2,");
    }
}
