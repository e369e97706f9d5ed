package dev.qanat.load.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.definition.Settings;
import dev.qanat.load.plan.LoadFacts.Target;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LoadPlannerTest {
    /** A destination that says yes to the questions which are named, and notes those that it is asked. */
    private record Probe(String answers, Set<String> asked) implements DestinationProbe {
        private boolean says(String question) {
            asked.add(question);
            return answers.contains(question);
        }

        @Override
        public boolean isVersioned() {
            return says("versioned");
        }

        @Override
        public boolean canCompare() {
            return says("compares");
        }

        @Override
        public boolean comparesFaster() {
            return !says("slow");
        }

        @Override
        public boolean mostRowsDiffer() {
            return says("differ");
        }

        @Override
        public boolean takesFile() {
            return says("file");
        }

        @Override
        public boolean takesNativeRows() {
            return says("native");
        }
    }

    private static LoadFacts facts(Target target, long rows, int columns, Obstacle obstacle) {
        return new LoadFacts(rows, columns, target, obstacle == null ? Set.of() : Set.of(obstacle));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AUTO     | EMPTY              | 99  | 5  |                   | versioned file                 | insert-only BUFFERED                | table is empty
            AUTO     | EMPTY              | 100 | 5  |                   | versioned file                 | insert-only FILE cached             | sent as it is
            AUTO     | EMPTY              | 100 | 5  |                   | versioned                      | insert-only STREAMED cached         | as they are read
            AUTO     | EMPTY              | 100 | 5  |                   | versioned native               | insert-only NATIVE cached           | in binary
            AUTO     | EMPTY              | 100 | 5  | NO_SAVEPOINTS     | versioned file                 | insert-only BUFFERED cached         | table is empty
            AUTO     | EMPTY              | 100 | 5  | INEXACT_KEY       | versioned                      | insert-only STREAMED                | as they are read
            AUTO     | EMPTY              | 100 | 5  | LOOKUP            | versioned                      | insert-only BUFFERED late           | table is empty
            AUTO     | NO_KEY             | 100 | 5  |                   | versioned                      | insert-only STREAMED                | no key
            AUTO     | NO_KEY_OVERLAPPING | 100 | 5  |                   | versioned                      | compare-here BUFFERED               | some of the rows
            AUTO     | SOME_KEYS          | 100 | 5  |                   | compares differ                | compare-here BUFFERED               | looked up by key
            AUTO     | WHOLE_TABLE        | 99  | 5  |                   | compares differ                | compare-here BUFFERED               | small
            AUTO     | WHOLE_TABLE        | 100 | 5  | SOFT_DELETES      | versioned compares differ      | compare-here BUFFERED               | has a mark
            AUTO     | WHOLE_TABLE        | 100 | 5  | IDENTITY          | versioned compares             | compare-here BUFFERED cached        | few rows
            AUTO     | WHOLE_TABLE        | 100 | 31 |                   | versioned differ file          | compare-here BUFFERED cached        | cannot compare
            AUTO     | WHOLE_TABLE        | 100 | 5  |                   | versioned compares differ file | compare-in-database FILE            | most rows
            AUTO     | WHOLE_TABLE        | 100 | 5  |                   | compares differ                | compare-in-database STREAMED        | most rows
            AUTO     | WHOLE_TABLE        | 100 | 5  | LOOKUP            | compares differ file           | compare-in-database BUFFERED        | most rows
            AUTO     | WHOLE_TABLE        | 100 | 5  | ROWS_IN_WORKSPACE | compares differ                | compare-in-database BUFFERED        | most rows
            AUTO     | WHOLE_TABLE        | 100 | 31 |                   | versioned compares file        | compare-in-database FILE cached     | wide
            AUTO     | WHOLE_TABLE        | 100 | 31 |                   | versioned compares             | compare-here BUFFERED cached        | few rows
            AUTO     | WHOLE_TABLE        | 100 | 5  |                   | compares differ slow           | compare-here BUFFERED               | no faster
            HERE     | WHOLE_TABLE        | 100 | 5  |                   | versioned compares differ      | compare-here BUFFERED cached        | says so
            DATABASE | WHOLE_TABLE        | 1   | 5  |                   | compares file slow             | compare-in-database BUFFERED        | says so
            DATABASE | SOME_KEYS          | 100 | 5  |                   | compares file                  | compare-in-database BUFFERED        | says so
            DATABASE | WHOLE_TABLE        | 1   | 5  | KEY_NOT_UNIQUE    | compares                       | compare-here BUFFERED               | key unique
            """)
    void picksTheCheapestWayThatIsOpen(
            Settings.Comparison setting,
            Target target,
            long rows,
            int columns,
            Obstacle obstacle,
            String answers,
            String expected,
            String reason) {
        LoadPlan plan = new LoadPlanner(100, setting)
                .plan(facts(target, rows, columns, obstacle), new Probe(answers, new HashSet<>()));

        assertThat(plan.strategy().word() + " " + plan.transport()
                        + switch (plan.hashes()) {
                            case NONE -> "";
                            case SOURCE -> " cached";
                            case CONVERTED -> " late";
                        })
                .isEqualTo(expected);
        assertThat(plan.reason()).contains(reason);
    }

    @ParameterizedTest
    @EnumSource(Target.class)
    void asksTheDestinationNothingAboutASmallLoad(Target target) {
        Probe probe = new Probe("", new HashSet<>());
        new LoadPlanner(100, Settings.Comparison.AUTO).plan(facts(target, 99, 40, null), probe);
        assertThat(probe.asked()).isEmpty();
    }
}
