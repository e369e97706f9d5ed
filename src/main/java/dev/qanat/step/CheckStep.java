package dev.qanat.step;

import dev.qanat.failure.Wording;
import dev.qanat.rows.Problem;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.sql.StepSql;
import dev.qanat.spi.Step;
import dev.qanat.spi.StepContext;

/** Marks the rows that do not meet a condition as bad rows. A condition that is null is not met. */
record CheckStep(String condition) implements Step {
    @Override
    public Rows apply(Rows rows, StepContext context) {
        StepSql.Condition bound = context.sql(condition).condition(rows.repeatable());
        return bound.rows()
                .withProblem(Problem.ofRow(
                        Sql.enclosed(bound.sql()) + " IS NOT true",
                        "fails the check " + Wording.printable(condition.strip())));
    }

    @Override
    public Cardinality cardinality() {
        return Cardinality.KEEPS_ROWS;
    }
}
