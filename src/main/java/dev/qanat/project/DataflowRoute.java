package dev.qanat.project;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.route.RouteWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A dataflow with the route that runs it. */
public final class DataflowRoute {
    private final Dataflow dataflow;
    private final String saved;
    private final boolean edited;
    private @Nullable String text;

    private DataflowRoute(Dataflow dataflow, @Nullable String text, String saved) {
        this.dataflow = dataflow;
        this.text = text;
        this.saved = saved;
        this.edited = text != null;
    }

    /** A dataflow whose route is generated when it is first needed, which for most is not at the start. */
    public static DataflowRoute generated(Dataflow dataflow, String saved) {
        return new DataflowRoute(dataflow, null, saved);
    }

    /** A dataflow that was read from the {@code text} of its route. */
    static DataflowRoute edited(Dataflow dataflow, String text, String saved) {
        return new DataflowRoute(dataflow, text, saved);
    }

    public Dataflow dataflow() {
        return dataflow;
    }

    public synchronized String text() {
        if (text == null) {
            String body = RouteWriter.yaml(dataflow);
            text = RouteHeader.of(dataflow, body) + body;
        }
        return text;
    }

    /** The text that its file had, which is empty if there was none. */
    public String saved() {
        return saved;
    }

    public boolean edited() {
        return edited;
    }

    public String file() {
        return RouteFiles.file(dataflow.name());
    }

    /** Whether its file was made from another definition, which is quicker to tell than whether it is stale. */
    public boolean isOutdated() {
        return edited ? isStale() : !RouteHeader.base(saved).equals(Optional.of(RouteHeader.base(dataflow)));
    }

    /** Whether its file lacks a change of the definition. */
    public boolean isStale() {
        return !text().equals(saved);
    }
}
