package dev.qanat.step;

import dev.qanat.definition.HttpStepSpec;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;

final class HttpStep {
    private HttpStep() {}

    static Rows apply(Run run, Rows rows, HttpStepSpec spec) {
        throw new UnsupportedOperationException();
    }
}
