package dev.qanat.connector.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Json;
import dev.qanat.testing.OnDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnMysql
class MysqlServerTest extends OnDatabase {
    private void connectTo(String address) {
        project.write("config/connections.yaml", "db: { url: " + Json.write(address) + " }\n");
    }

    private String with(String options) {
        return url + (url.contains("?") ? "&" : "?") + options;
    }

    @Test
    void theServersDefaultsMakeNoDifferenceOnEitherPath() {
        for (boolean bulk : List.of(true, false)) {
            connectTo(with("useAffectedRows=true&allowLocalInfile=" + bulk
                    + "&sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH',"
                    + "time_zone='-08:00',sql_select_limit=1,sql_safe_updates=1,character_set_connection=latin1"));
            sql(
                    "DROP TABLE IF EXISTS t",
                    "CREATE TABLE t (id {serial}, v varchar(2), at_ {timestamptz}, b blob, one bit, shop text)");
            destination("key: id, schema: evolve, scope: { shop: 'a\\''中' }, after: 'UPDATE t SET \"one\" = \"one\"'");
            load("id,v,at_,b,one", "0,\\'😀?,2025-01-01T12:00Z,0x005c27,true", "1,NULL,,,")
                    .counted("+2");
            project.run().counted("=2");
            assertThat(rows("SELECT id, v, at_, b, one + 0, shop FROM t ORDER BY id"))
                    .containsExactly("0|\\'😀?|2025-01-01 12:00:00|005c27|1|a\\'中", "1|NULL|null|null|null|a\\'中");
        }
    }

    @Test
    void aRowThatLoadDataWouldSkipFailsTheLoad() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY)",
                "CREATE TABLE t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id))",
                "CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10))");
        destination("mode: append");
        load("id,p", "1,", "2,7").failedWith("foreign key");
        load("id,p", "1,", "1,").failedWith("line 3, the row breaks the unique constraint");
        assertThat(rows("SELECT * FROM t")).isEmpty();
        sql("DROP TABLE t", "RENAME TABLE parts TO t");
        destination("key: id");
        load("id", "1", "10").failedWith("no partition for value 10");
        load("id", "1", "9").counted("+2");
    }

    @Test
    void aFailureAfterStagingAndEvolvingLeavesEveryRow() {
        sql("CREATE TABLE t (id int, v text)", "INSERT INTO t VALUES (1, 'a'), (2, 'b')", "CREATE TABLE log (n int)");
        destination("key: id, delete-missing: true, schema: evolve, before: INSERT INTO log VALUES (1),"
                + " after: DELETE FROM nowhere");
        load("id,v,more", "1,A,1", "3,c,3").failedWith("nowhere");
        assertThat(rows("SELECT id, v FROM t ORDER BY id")).containsExactly("1|a", "2|b");
        assertThat(rows("SELECT * FROM log")).isEmpty();
    }

    @Test
    void sqlThatWouldCommitIsRefusedThoughTheLoadMakesItsTableFirst() {
        sql("CREATE PROCEDURE tidy() COMMIT");
        destination("key: id, after: CALL tidy()");
        load("id", "1").refusedWith("would end the transaction", "DELETE in place of TRUNCATE");
        assertThat(rows("SELECT * FROM t")).isEmpty();
    }

    @Test
    void aTableWithoutTransactionsIsRefusedUntouched() {
        sql("CREATE TABLE t (id int) ENGINE = MyISAM", "INSERT INTO t VALUES (1)");
        destination("mode: replace");
        load("id", "2").failedWith("MyISAM, has no transactions", "ENGINE = InnoDB");
        destination("mode: replace, schema: evolve");
        load("id,v", "2,x").failedWith("has no transactions");
        assertThat(rows("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void triggersSeeOnlyChanges() {
        sql("CREATE TABLE t (id {serial}, v int)", "CREATE TABLE log (what text)");
        for (String event : List.of("INSERT", "UPDATE", "DELETE")) {
            sql("CREATE TRIGGER on_%s AFTER %1$s ON t FOR EACH ROW INSERT INTO log VALUES ('%1$s')".formatted(event));
        }
        destination("key: id, delete-missing: true");
        load("id,v", "0,1", "2,2", "3,3").counted("+3");
        load("id,v", "0,1", "2,9").counted("~1 -1 =1");
        assertThat(rows("SELECT what FROM log ORDER BY what"))
                .containsExactly("DELETE", "INSERT", "INSERT", "INSERT", "UPDATE");
    }

    @Test
    void aSmallUpsertReadsLittleAndPassesAnotherWritersRow() throws SQLException {
        destination("key: id");
        load(numbered("id,v", 1, 20_000, "#,#")).counted("+20000");
        sql("CREATE TABLE seen (n bigint)");
        String status = fixture.name().equals("mariadb")
                ? ", after: \"INSERT INTO seen SELECT sum(variable_value) FROM information_schema.session_status"
                        + " WHERE variable_name IN ('HANDLER_READ_NEXT', 'HANDLER_READ_RND_NEXT')\""
                : "";
        destination("key: id, delete-when: v = 0" + status);
        try (Connection other = fixture.connect(url)) {
            other.setAutoCommit(false);
            other.createStatement().execute("UPDATE t SET v = -1 WHERE id = 500");
            load("id,v", "7,8", "9,0", "30000,1").counted("+1 ~1 -1");
            other.commit();
        }
        assertThat(rows("SELECT v FROM t WHERE id IN (7, 9, 500) ORDER BY id")).containsExactly("8", "-1");
        assertThat(rows("SELECT n FROM seen WHERE n > 10000")).isEmpty();
    }

    @Test
    void anUpdateOfSeveralPagesPassesAnotherWritersRow() throws SQLException {
        connectTo(with("sessionVariables=innodb_lock_wait_timeout=1"));
        int count = PagedUpdate.PAGE + 3;
        String header = "id,name,day,at_,price,guid,v";
        String line = "#,é'\\#,2025-01-02,2025-01-02T03:04:05.6,#.5,123e4567-e89b-12d3-a456-426614174000,";
        for (String key : List.of("id", "name", "day, name, at_, guid, price, id")) {
            sql("DROP TABLE IF EXISTS t", """
                    CREATE TABLE t (id int, name varchar(20) CHARACTER SET latin1, day date, at_ datetime(6),
                        price decimal(9, 2), guid %s, v text, PRIMARY KEY (%s))""".formatted(fixture.name().equals("mariadb") ? "uuid" : "char(36)", key));
            destination("key: [" + key + "]");
            load(numbered(header, 1, count, line + "old")).counted("+" + count);
            try (Connection other = fixture.connect(url)) {
                other.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                other.setAutoCommit(false);
                other.createStatement().execute("UPDATE t SET v = 'theirs' WHERE id = " + count);
                load(numbered(header, 1, count - 1, line + "new#")).counted("~" + (count - 1));
                other.rollback();
            }
            assertThat(rows("SELECT id, v FROM t WHERE v <> concat('new', id)")).containsExactly(count + "|old");
        }
    }

    @Test
    void longKeysWithNoIndexAreMatchedByTheirCollation() {
        sql("CREATE TABLE t (k text COLLATE utf8mb4_general_ci, v int)");
        destination("key: k, delete-missing: true");
        load(numbered("k,v", 1, 2000, "key#,#")).counted("+2000");
        load(numbered("k,v", 101, 2100, "KEY#,#")).counted("+100 ~1900 -100");
    }

    @Test
    void tableRightsAndTemporaryTablesAreEnoughAndAMissingGrantIsNamed() {
        String user = rows("SELECT left(database(), 30)").get(0);
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v enum('a', 'b'))",
                "INSERT INTO t VALUES (1, 'a'), (2, 'a')",
                "CREATE USER " + user + " IDENTIFIED BY 'sesame'",
                "GRANT SELECT, INSERT ON t TO " + user);
        try {
            project.write(
                    "config/connections.yaml",
                    "db: { url: %s, user: %s, password: sesame }"
                            .formatted(Json.write(url.replaceFirst("\\?.*", "")), user));
            destination("key: id, delete-missing: true");
            load("id,v", "1,b", "3,a").failedWith("GRANT CREATE TEMPORARY TABLES ON", user);
            sql("GRANT CREATE TEMPORARY TABLES ON * TO " + user);
            project.run().failedWith("GRANT DELETE, UPDATE ON", user);
            sql("GRANT UPDATE, DELETE ON t TO " + user);
            project.run().counted("+1 ~1 -1");
        } finally {
            sql("DROP USER " + user);
        }
    }

    @Test
    void theDatabaseMayBeNamedWithTheTableInsteadOfInTheUrl() {
        String database = rows("SELECT database()").get(0);
        connectTo(url.replace("/" + database, "/"));
        destination("key: id");
        load("id", "1", "2").refusedWith("no database is named");
        project.dataflow(
                "flow",
                "source: { file: in.csv }\ndestination: { connection: db, table: " + database
                        + ".t, key: id, delete-missing: true }");
        project.run().counted("+2");
        load("id", "1").counted("-1 =1");
    }

    @Test
    void anAddressForMysqlsOwnDriverWorksAndAWrongOneSaysWhy() {
        destination("key: id");
        connectTo(with("useSSL=false&serverTimezone=UTC&characterEncoding=utf8").replace("mariadb:", "mysql:"));
        load("id", "1").counted("+1");
        connectTo(with("sslMode=verify-full"));
        project.run().failedWith("Cannot connect to db", "sslMode=trust");
        connectTo(url.replaceFirst("(//[^/]+/)", "$1no"));
        project.run().failedWith("Unknown database", "Check the database's name");
    }
}
