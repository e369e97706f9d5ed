package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The words in a message have no say in whether it is rejected or holds up its queue. */
class FailureCodesTest extends Messaging {
    @BeforeEach
    void useKafka() throws Exception {
        use("kafka");
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
    }

    @Test
    void aValueThatAStepFailsOnIsRejectedWhateverItSays() throws Exception {
        flow("""
                source: { SOURCE, types: { v: text } }
                steps: [{ add: { n: "CASE WHEN v = 'fine' THEN 1 ELSE error(v) END" } }]
                destination: { connection: db, table: t, key: id }
                """);
        send(
                "{'id':1,'v':'fine'}",
                "{'id':2,'v':'see max-rejects'}",
                "{'id':3,'v':'x Attempting to execute an unsuccessful query\\nError: IO Error'}");
        project.run("flow").counted("+1 !2");
        assertThat(broker.unacknowledged(queue)).isZero();
    }

    @Test
    void aRenameWaitsWhateverTheNewFieldIsCalled() throws Exception {
        into("key: id");
        send("{'id':1,'n':1}");
        project.run("flow").counted("+1");
        send("{'id':1,'Conversion Error':2}");
        project.run("flow").failedWith("may have been renamed");
        assertThat(broker.unacknowledged(queue)).isEqualTo(1);
    }
}
