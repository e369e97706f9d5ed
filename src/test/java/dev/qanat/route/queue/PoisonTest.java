package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A bad message goes to the rejects, and a bad definition holds all of them back. */
class PoisonTest extends Messaging {
    @BeforeEach
    void useKafka() throws Exception {
        use("kafka");
    }

    @Test
    void whatIsNoRowGoesToTheRejectsWithItsBody() throws Exception {
        into("key: id");
        send(
                "{'id':1,'v':'cut",
                "",
                "42",
                "null",
                "[{'id':7},8]",
                "{'id':1} {'id':2}",
                "<a/>",
                "{'_qanat_row':1}",
                "[".repeat(300),
                "a\0b");
        broker.send(queue, List.of(new byte[] {'{', '"', 'v', '"', ':', '"', (byte) 0xe9, '"', '}'}));
        project.run("flow").counted("!11");
        assertThat(rejects()).contains("\\\"v\\\":\\\"cut", "<a/>", "base64:eyJ2Ijoi6SJ9", "offset 10");

        send("\uFEFF{'id':1,\r\n'v':'marked'}\r\n", "[{'id':3,'v':'x'},{'id':2,'v':'list'}]", "[]");
        project.run("flow").counted("+3");
        assertThat(table("t")).containsExactly("(1,marked)", "(2,list)", "(3,x)");
    }

    @Test
    void aBadValueCostsNeitherTheVersionBeforeItNorTheOneAfter() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int, note text, untouched text)");
        into("key: id");
        send(
                "{'id':1,'n':1,'note':'a'}",
                "{'id':1,'n':'x'}",
                "{'id':2,'n':1.5}",
                "{'id':2,'n':2}",
                "{'foo':1}",
                "{}",
                "{'id':3,'id':4}");
        project.run("flow").counted("+2 !5");
        assertThat(table("t")).containsExactly("(1,1,a,)", "(2,2,,)");

        // Neither a field left out nor a message of another shape is a renamed column. Row 2's bad version is not kept.
        send("{'id':1,'n':5}", "{'bar':1}");
        project.run("flow").counted("~1 !3");
        sql("ALTER TABLE t ALTER n TYPE numeric");
        project.run("flow").succeeded();
        assertThat(table("t")).containsExactly("(1,5,,)", "(2,2,,)");

        send("{'id':1,'n':6,'extra':true}");
        assertThat(project.run("flow").succeeded().out()).contains("want of a column: ", "extra");
        send("{'id':1,'number':7}");
        project.run("flow").failedWith("may have been renamed");
        assertThat(broker.unacknowledged(queue)).isEqualTo(1);
    }

    @Test
    void aMessageOfAnotherShapeAppendsNoRowOfNulls() throws Exception {
        into("mode: append");
        send("{'n':1,'v':'a'}");
        project.run("flow").counted("+1");
        send("{'foo':1}");
        project.run("flow").counted("!1");
        send("{'v':'b'}");
        project.run("flow").counted("+1 !1");
        assertThat(table("t")).containsExactlyInAnyOrder("(1,a)", "(,b)");
        into("mode: append, schema: evolve");
        send("{'xmin':1}", "{'v':'c'}");
        project.run("flow").succeeded();
        assertThat(table("t")).contains("(,c,)");
    }

    @Test
    void aMessageThatFailsTheRunIsFoundAndSetAside() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n >= 0), twice int UNIQUE)");
        flow("""
                source: { SOURCE }
                steps: [{ add: { twice: n * 2 } }]
                destination: { connection: db, table: t, key: id }
                """);
        send(
                "{'id':1,'n':'first'}",
                "{'id':1,'n':1}",
                "{'id':2,'n':-2}",
                "{'id':3,'n':3}",
                "{'id':4,'n':3}",
                "{'id':1,'n':5}");
        project.run("flow").counted("+2 ~1 !3");
        assertThat(table("t")).containsExactly("(1,5,10)", "(3,3,6)");

        send(numbered(10, 19, "{'id':#,'n':-#}"));
        send("{'id':5,'n':'last'}");
        project.run("flow").counted("!11");
        assertThat(rejects()).contains("t_n_check", "\\\"n\\\":-19", "\\\"n\\\":\\\"last");
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @Test
    void postgresqlsRefusalsAreAllFoundInOneRun() throws Exception {
        sql("""
                CREATE TABLE owners AS SELECT 1 AS id; ALTER TABLE owners ADD PRIMARY KEY (id);
                CREATE TABLE t (id int PRIMARY KEY, owner int REFERENCES owners, seat text UNIQUE);
                INSERT INTO t VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 1, 'c')""");
        into("key: id");
        send("{'id':3,'owner':1,'seat':'good'}", "{'id':3,'owner':9,'seat':'bad'}");
        send(numbered(100, 199, "{'id':#,'owner':#}"));
        send("{'id':4,'owner':1}");
        project.run("flow").counted("+1 ~1 !101");
        assertThat(project.qanat("history", "flow", "--json").out().lines()).hasSize(1);

        // Each of these is sound in its turn, though their last versions clash with the table.
        send("{'id':1,'owner':1,'seat':'spare'}", "{'id':2,'owner':1,'seat':'a'}", "{'id':1,'owner':1,'seat':'b'}");
        project.run("flow").counted("~2 !101");
        assertThat(table("t")).containsExactly("(1,1,b)", "(2,1,a)", "(3,1,good)", "(4,1,)");

        // The earlier message gets the seat, although a batch has its updates before its inserts.
        send("{'id':5,'owner':1,'seat':'last'}", "{'id':4,'owner':1,'seat':'last'}");
        project.run("flow").succeeded();
        assertThat(sql("SELECT id FROM t WHERE seat = 'last'")).containsExactly("5");
    }

    @Test
    void aRejectedRowLoadsOnceItCanAndCannotBlockTheOthers() throws Exception {
        sql("CREATE TABLE people (id int, name text); CREATE TABLE t (id int PRIMARY KEY, who int CHECK (who > 0))");
        into("key: id, fields: { who: { from: name, lookup: { table: people, match: name, take: id } } }");
        send("{'id':1,'name':'early'}", "{'id':2,'name':'wrong'}");
        project.run("flow").counted("!2");

        sql("INSERT INTO people VALUES (7, 'early')");
        project.run("flow").counted("+1 !1");
        sql("INSERT INTO people VALUES (-1, 'wrong')");
        send("{'id':3,'name':'early'}");
        project.run("flow").counted("+1 !1");
        assertThat(table("t")).containsExactly("(1,7)", "(3,7)");

        send("{'id':2,'name':'early'}");
        sql("UPDATE people SET id = 9 WHERE id < 0");
        project.run("flow").counted("+1");
        assertThat(table("t")).contains("(2,7)");
    }

    @Test
    void aRejectedRowIsTriedAgainWithTheFieldsThatItLeftOut() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int, note text)");
        flow(
                "source: { SOURCE }\nsteps: [{ add: { note: upper(note) } }]\ndestination: { connection: db, table: t, key: id }");
        send("{'id':1,'n':1,'note':'a'}");
        project.run("flow").counted("+1");
        send("{'id':2,'n':1.5}");
        project.run("flow").counted("!1");

        sql("ALTER TABLE t ALTER n TYPE numeric");
        project.run("flow").counted("+1");
        assertThat(table("t")).containsExactly("(1,1,A)", "(2,1.5,)");
    }

    @Test
    void aBrokenDefinitionOrTableAcknowledgesNothing() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        String misspelt =
                "source: { SOURCE }\nsteps: [{ filter: m > 0 }]\ndestination: { connection: db, table: t, key: id }";
        send("{'id':1,'n':1}");
        flow(misspelt);
        project.run("flow").failedWith("In step filter");
        into("key: id");
        project.run("flow").counted("+1");

        send("{'id':2,'n':2}", "{'id':3,'n':3}");
        flow(misspelt);
        project.run("flow").failedWith("In step filter");
        into("key: idd");
        project.run("flow").failedWith("idd");
        into("key: id, after: 'SELECT 1 / 0'");
        project.run("flow").failedWith("division by zero");
        into("key: id");
        sql("ALTER TABLE t ADD needed int NOT NULL DEFAULT 0; ALTER TABLE t ALTER needed DROP DEFAULT");
        project.run("flow").failedWith("needs a value");
        sql("ALTER TABLE t DROP needed");
        send("oops");
        into("key: id, bad-rows: fail");
        project.run("flow").failedWith("is not JSON", "bad-rows: reject");
        assertThat(broker.unacknowledged(queue)).isEqualTo(3);

        into("key: id");
        project.run("flow").counted("+2 !1");
    }

    @Test
    void validateNamesEveryMistake() {
        project.dataflow("flow", """
                queries:
                  a: { source: { queue: x, batch: { size: 0, wait: 5 } }, destination: { table: a } }
                  b: { source: { connection: db, queue: x }, destination: { table: b } }
                  c: { source: { connection: bus, queue: 'a,b' }, destination: { table: c } }
                """);
        project.dataflow("other", """
                queries:
                  a: { source: { connection: bus, queue: a }, destination: { table: a, mode: replace } }
                  b: { source: { connection: bus, queue: b }, destination: { table: b } }
                """);
        project.qanat("validate")
                .refusedWith(
                        "needs the connection",
                        "size is from 1",
                        "wait is a time",
                        "db has no messages",
                        "one Kafka topic",
                        "reads one queue",
                        "replace would keep");
    }
}
