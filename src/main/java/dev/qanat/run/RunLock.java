package dev.qanat.run;

import dev.qanat.failure.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** A dataflow's turn to run, among threads and processes, and the scratch folder that goes with it. */
final class RunLock implements AutoCloseable {
    /** A file lock belongs to the whole process, so its threads need a lock of their own. */
    private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

    private final Semaphore turn;
    private final FileChannel file;
    private final Path scratch;

    /** Waits for the turn, and clears away what a killed run left. */
    RunLock(Path home, String dataflow) {
        scratch = home.resolve("scratch").resolve(dataflow);
        turn = TURNS.computeIfAbsent(scratch, folder -> new Semaphore(1, true));
        turn.acquireUninterruptibly();
        try {
            file = locked(Files.createDirectories(home.resolve("locks")).resolve(dataflow), scratch);
        } catch (IOException e) {
            turn.release();
            throw Failure.io("use " + home + " (qanat.home can move it)", e);
        }
    }

    private static FileChannel locked(Path lock, Path scratch) throws IOException {
        FileChannel file = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (file.tryLock() == null) {
                LoggerFactory.getLogger(RunLock.class)
                        .info("Waiting for another run of {} to end.", lock.getFileName());
                file.lock();
            }
            FileSystemUtils.deleteRecursively(scratch);
            Files.createDirectories(scratch);
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    Path scratch() {
        return scratch;
    }

    @Override
    public void close() {
        try (file) {
            FileSystemUtils.deleteRecursively(scratch);
        } catch (IOException e) {
            throw Failure.io("clear " + scratch, e);
        } finally {
            turn.release();
        }
    }
}
