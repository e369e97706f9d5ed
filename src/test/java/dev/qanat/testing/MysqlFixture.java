package dev.qanat.testing;

import java.nio.file.Path;
import java.util.Map;

record MysqlFixture(String name, String server) implements Fixture {
    @Override
    public String fresh(Path folder) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<String, String> words() {
        throw new UnsupportedOperationException();
    }
}
