package dev.qanat.step;

import dev.qanat.definition.DedupeSpec;
import dev.qanat.rows.Rows;

final class DedupeStep {
    private DedupeStep() {}

    static Rows apply(Rows rows, DedupeSpec spec) {
        throw new UnsupportedOperationException();
    }
}
