package dev.qanat.load.file;

import dev.qanat.load.Destination;
import dev.qanat.run.Run;
import java.util.function.Predicate;

/** Destinations that are files. */
public record FileOpener(Run run) implements Destination.Opener {
    @Override
    public void inTransaction(Predicate<Destination> load) {
        try (FileDestination destination = new FileDestination(run)) {
            if (load.test(destination)) {
                destination.commit();
            }
        }
    }
}
