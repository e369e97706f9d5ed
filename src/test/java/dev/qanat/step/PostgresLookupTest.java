package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.OnDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("dev.qanat.testing.Fixtures#postgres")
class PostgresLookupTest extends OnDatabase {
    @Test
    void readsOnlyTheRowsAskedForAndWritesNothing() {
        sql(
                "CREATE TYPE mood AS ENUM ('ok', 'sad')",
                "CREATE TABLE big AS SELECT n AS id, 'ok'::mood AS mood FROM generate_series(0, 5000) n",
                "ANALYZE big",
                // Reading the row 0 fails.
                "CREATE VIEW c AS SELECT id, mood, round(10.0 / id, 2) AS share FROM big");
        project.write(
                "config/connections.yaml",
                "db: { url: '" + url + "&options=-c%20default_transaction_read_only=on' }\n");
        project.dataflow("flow", """
                source: { file: in.csv }
                steps:
                  - lookup: { connection: db, table: c, match: { n: id }, take: [share] }
                  - rename: { share: first }
                  - lookup: { connection: db, table: c, match: { n: id, feels: mood }, take: [share], optional: true }
                  - add: { sum: first + share }
                destination: { table: t, key: n }
                """);
        load("n,feels", "4,ok", "5,no such mood").counted("+2");
        assertThat(project.local("SELECT n, (first * 10)::int, sum::int FROM t ORDER BY n"))
                .containsExactly("4,25,5", "5,20,");
    }
}
