package dev.qanat.step;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepsTest {
    private Sandbox project;

    @BeforeEach
    void open(@TempDir Path folder) {
        project = new Sandbox(folder);
        project.write("in.csv", "Id,Unit Price,qty,note\n1,100.5,2.5,01\n2,0.1,3,\n3,7,,x\n");
    }

    private Outcome run(String steps) {
        project.dataflow(
                "f", "source: { file: in.csv }\nsteps:\n" + steps + "\ndestination: { table: t, mode: replace }");
        return project.run();
    }

    @Test
    void stepsComputeWithExactDecimalsAndFindNamesLoosely() {
        run("""
                - rename: { unit_price: price }
                - filter: qty is not null -- a comment
                - add: { total: price * qty, twice: total * 2, note: "coalesce(note, 'none')" }
                - drop: QTY
                - select: [twice, id, note]""").counted("+2");
        assertThat(project.local("from t")).containsExactly("502.5,1,01", "0.6,2,none");
    }

    @Test
    void aValueThatDoesNotCastIsABadRowEvenIfAFilterWouldThenDropIt() {
        run("- cast: { qty: integer }\n- filter: qty > 0").failedWith("in.csv line 2", "\"2.5\" is not a whole number");
        run("- filter: qty > 2.7\n- cast: { qty: integer }").counted("+1");
    }

    @Test
    void aStrayWordInAColumnOfNumbersOrDatesIsNamedAndNotComparedAsText() {
        project.write("in.csv", "n,day,zip\n9,31/01/2025,01067\n10,01/02/2025,75001\nn/a,soon,none\n");
        run("- add: { twice: n * 2 }").failedWith("\"n\" is text, because in.csv line 4 has \"n/a\"");
        run("- filter: day > '2025-01-31'").failedWith("\"day\" is text, because in.csv line 4 has \"soon\"");
        run("- sql: select max(n) as top from input").failedWith("\"n\" is text");
        run("- filter: n <> 'n/a' and zip < '5'").counted("+1");
    }

    @Test
    void aSqlStepNeverSeesHiddenColumnsNorLosesABadRow() {
        run("- sql: select * from input where id > 1;").counted("+2");
        assertThat(project.local("select count(*) from (describe t)")).containsExactly("4");
        run("- check: qty is not null\n- sql: select * from input")
                .failedWith("in.csv line 4", "fails the check qty is not null");
    }

    @Test
    void aWindowKeepsEachRowsLine() {
        project.write(
                "in.csv",
                "id,v\n"
                        + IntStream.rangeClosed(1, 300)
                                .mapToObj(n -> n + "," + (n == 7 ? "x" : "1") + "\n")
                                .collect(joining()));
        run("- add: { place: row_number() over (order by id desc) }\n- cast: { v: integer }")
                .failedWith("in.csv line 8");
    }

    @Test
    void aColumnWithNoValuesFitsAnyExpression() {
        project.write("in.csv", "id,price,qty,note\n1,,2,\n");
        run("- add: { total: price * qty, loud: upper(note) }\n- filter: note is distinct from 'x'")
                .counted("+1");
        project.write("in.csv", "id,price,qty,note\n");
        project.dataflow(
                "f",
                "source: { file: in.csv }\nsteps: [ { add: { total: price * qty, loud: upper(note) } } ]\ndestination: { table: t, key: id }");
        project.run().counted("");
    }

    @Test
    void aStructColumnDropsNoFieldAndRoundsNoNumber() {
        project.qanat("query", "create table s (id int primary key, v struct(a int, b text))")
                .succeeded();
        for (String bad : List.of("{'a': 1, 'c': 'x'}", "{'a': 1.5}")) {
            project.write("s.csv", "id,v\n1,\"" + bad.replace("'", "\"\"") + "\"\n");
            project.qanat("load", "s.csv", "--table", "s").failedWith("s.csv line 2", "holds exactly");
        }
        project.write("s.csv", "id,v\n1,\"{\"\"b\"\": \"\"x\"\", \"\"a\"\": 1}\"\n");
        project.qanat("load", "s.csv", "--table", "s", "--json").counted("+1");
    }

    @Test
    void aMistakeInAStepNamesTheStepAndTheColumn() {
        run("- { name: totals, add: { total: prize * qty } }").failedWith("In step totals", "prize");
        run("- drop: nite").failedWith("In step drop", "Did you mean \"note\"?");
        run("- rename: { qty: note }").failedWith("two columns named");
    }
}
