package dev.qanat.step;

import dev.qanat.definition.UnnestSpec;
import dev.qanat.rows.Rows;

final class UnnestStep {
    private UnnestStep() {}

    static Rows apply(Rows rows, UnnestSpec spec) {
        throw new UnsupportedOperationException();
    }
}
