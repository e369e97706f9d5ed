package dev.qanat.testing;

import java.nio.file.Path;
import java.util.Map;

record SqliteFixture() implements Fixture {
    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    public String fresh(Path folder) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, String> words() {
        throw new UnsupportedOperationException();
    }
}
