package dev.qanat.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class FatalErrorsTest {
    /** Loses a thread as a service might, and then waits for ever. */
    public static void main(String[] arguments) throws InterruptedException {
        FatalErrors.endProcess(Duration.ZERO);
        new Thread(() -> {
                    throw new IllegalStateException(new OutOfMemoryError());
                })
                .start();
        Thread.currentThread().join();
    }

    @Test
    void aProcessThatHasRunOutOfMemoryEndsAndSaysWhy() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).isEqualTo(1);
            assertThat(process.getErrorStream()).asString(UTF_8).contains("Java has run out of memory");
        } finally {
            process.destroyForcibly();
        }
    }
}
