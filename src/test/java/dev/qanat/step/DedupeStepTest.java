package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DedupeStepTest {
    @TempDir
    Path folder;

    private Sandbox project;

    private Outcome dedupe(String step, String destination, String... lines) {
        project = new Sandbox(folder);
        project.write("in.csv", String.join("\n", lines) + "\n");
        project.dataflow(
                "flow",
                "source: { file: in.csv }\nsteps: [dedupe: " + step + "]\ndestination: { table: t, mode: append"
                        + destination + " }\n");
        return project.run();
    }

    private List<String> kept() {
        return project.local("SELECT v FROM t ORDER BY v");
    }

    @Test
    void comparesNumbersAsNumbersAndBreaksTiesByOrder() {
        dedupe("{ key: ID, latest: n }", "", "id,n,v", "1,10,a", "1,9,b", "2,5,c", "2,5,d", "2,,e", "3,,f")
                .counted("+3");
        assertThat(kept()).containsExactly("a", "d", "f");
    }

    @Test
    void comparesDatesAsDatesAndCompositeKeysPartByPart() {
        dedupe(
                        "{ key: [x, y], latest: day }",
                        "",
                        "x,y,day,v",
                        "1,23,02.01.2025,a",
                        "1,23,31.12.2024,b",
                        "12,3,01.01.2020,c")
                .counted("+2");
        assertThat(kept()).containsExactly("a", "c");
    }

    @Test
    void comparesNumbersOfAnyLength() {
        String nines = "9".repeat(40);
        dedupe(
                        "{ key: id, latest: n }",
                        "",
                        "id,n,v",
                        "1,1" + nines + ".5,a",
                        "1,1" + nines + ".25,b",
                        "1," + nines + ",c")
                .counted("+1");
        assertThat(kept()).containsExactly("a");
    }

    @Test
    void keepsTheLastRowAndEveryRowWithNoKeyAndEveryBadOne() {
        dedupe(
                        "{ key: id }",
                        ", bad-rows: reject, max-rejects: 5",
                        "id,v",
                        "1,a",
                        ",b",
                        "1,c",
                        ",d",
                        "1,e,extra",
                        "1,f,extra")
                .counted("+3 !2");
        assertThat(kept()).containsExactly("b", "c", "d");
    }

    @Test
    void refusesToSortAColumnThatAStrayWordMadeText() {
        dedupe("{ key: id, latest: n }", "", "id,n,v", "1,10,a", "1,9,b", "2,n/a,c")
                .failedWith("Cannot tell which row is the latest", "in.csv line 4 has \"n/a\"");
    }
}
