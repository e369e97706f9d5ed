package dev.qanat.step;

import dev.qanat.definition.LookupStepSpec;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;

final class LookupStep {
    private LookupStep() {}

    static Rows apply(Run run, Rows rows, LookupStepSpec spec) {
        throw new UnsupportedOperationException();
    }
}
