package dev.qanat.source.database;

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
        assertThat(
                        project.local(
                                "SELECT concat_ws('|', day, flag, big, y, wall, instant, span, f::float, bits) FROM t WHERE id < 4 ORDER BY id"))
                .containsExactly(
                        "2020-01-01|1|18446744073709551615|2020|2020-03-08 02:30:00.5|2020-03-08 02:30:00+00|10:00:00|1.2345678|257",
                        "0005-06-07|2");
        assertThat(project.qanat("rejects", "flow").out()).contains("0000-00-00");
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
