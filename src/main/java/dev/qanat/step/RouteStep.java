package dev.qanat.step;

import dev.qanat.rows.Rows;
import dev.qanat.run.Run;

final class RouteStep {
    private RouteStep() {}

    static Rows apply(Run run, Rows rows, String address) {
        throw new UnsupportedOperationException();
    }
}
