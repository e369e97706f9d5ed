package dev.qanat.source.xlsx;

import static java.util.Objects.requireNonNull;

import dev.qanat.failure.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Takes a stream's items on another thread, a batch ahead of their use. Its failure is thrown only when it is reached. */
final class Ahead<T> extends Spliterators.AbstractSpliterator<T> {
    private static final int BATCH = 256;

    private final Iterator<T> source;
    private Iterator<T> current = Collections.emptyIterator();
    private List<T> filling = new ArrayList<>();

    /** Says whether there may be more than {@link #filling} has. */
    private CompletableFuture<Boolean> next = CompletableFuture.completedFuture(true);

    private Ahead(Iterator<T> source) {
        super(Long.MAX_VALUE, ORDERED);
        this.source = source;
    }

    static <T> Stream<T> of(Stream<T> items) {
        Ahead<T> ahead = new Ahead<>(items.iterator());
        return StreamSupport.stream(ahead, false).onClose(ahead::await).onClose(items::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        while (!current.hasNext()) {
            boolean more = await();
            if (!more && filling.isEmpty()) {
                return rethrown();
            }
            current = filling.iterator();
            List<T> batch = new ArrayList<>(BATCH);
            filling = batch;
            if (more) {
                next = CompletableFuture.supplyAsync(() -> fill(batch));
            }
        }
        action.accept(current.next());
        return true;
    }

    private boolean fill(List<T> batch) {
        while (batch.size() < BATCH && source.hasNext()) {
            batch.add(source.next());
        }
        return batch.size() == BATCH;
    }

    private boolean await() {
        return next.exceptionally(thrownLater -> false).join();
    }

    private boolean rethrown() {
        try {
            return next.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException own ? own : Failure.of(requireNonNull(e.getCause()));
        }
    }
}
