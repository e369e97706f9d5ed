package dev.qanat.load.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Goes on from the rows of qanat_state that version 0.3.0 wrote for this dataflow. */
class UpgradeTest {
    private static final String STATE = """
            INSERT INTO qanat_state VALUES
              ('4d6db5b30dd35961279162ce3c72dbe882670f39fc3324a10a0c02698453f881', 'f', 't', 'cursor', 'number'),
              ('7f6e8a4053f965e743a75e5897eb484ba5d1ba5f653fccb1dc280c90b52e040b', 'f', 't', 'watermark', '5000'),
              ('86cc812c86e35f7859bd2f00e765ea33336e27881e5ff655b9a3c1ac0b8d4126', 'f', 't', 'keyed', 'false'),
              ('8f127ccaa2827a6fe06e7e7c980f015e183add7cc135b11bea5dd8e81c66a4a4', 'f', 't', 'steps:f', '{"expressions":{}}'),
              ('1cc03bb34ece4380cc09c395b17586ef631d7d19909f0bda258b9520af21185d', 'f', 't', 'columns', '{"n":"","v":""}'),
              ('84a14284ba874bbd5b0fcd4e191f28c307ca90d9f809869f82647e46ae5e2781', 'f', 't', 'source',
               '017fa488facc907dc30067a3fb27d5ba8aaacb26f86c21046e7af15dd2392b28'),
              ('d1b6f53a3efa168d1ef032601b18680975a0914dd02d40ea9409530f9f1b9f05', 'f', 't', 'retry:000000000',
               '["a.csv line 3",{"n":"","v":""},["2","x"],null,0,null,{}]')""";

    @Test
    void theWatermarkHoldsAndAKeptRejectLoads(@TempDir Path folder) {
        Sandbox project = new Sandbox(folder);
        project.dataflow("f", "source: { file: a.csv, incremental: n }\ndestination: { table: t, bad-rows: reject }");
        project.write("a.csv", "n,v\n1,a\n5000,b\n");
        project.run().counted("+2");
        project.execute("DELETE FROM qanat_state");
        project.execute(STATE);
        project.write("a.csv", "n,v\n1,a\n5000,b\n5001,c\n");
        project.run().counted("+2 =1");
        project.run().counted("=2");
        assertThat(project.local("SELECT v FROM t ORDER BY n")).containsExactly("a", "x", "b", "c");
    }
}
