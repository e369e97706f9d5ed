package dev.qanat.project;

import dev.qanat.definition.Dataflow;
import dev.qanat.definition.route.RouteWriter;

/**
 * A dataflow with the route that runs it.
 *
 * @param text the route
 * @param saved the text that its file had, which is empty if there was none
 * @param edited whether the dataflow was read from the route, and not from a definition
 */
public record DataflowRoute(Dataflow dataflow, String text, String saved, boolean edited) {
    /** The route that is generated for a dataflow. */
    public static DataflowRoute generated(Dataflow dataflow, String saved) {
        String body = RouteWriter.yaml(dataflow);
        return new DataflowRoute(dataflow, RouteHeader.of(dataflow, body) + body, saved, false);
    }

    public String file() {
        return RouteFiles.file(dataflow.name());
    }

    /** Whether its file lacks a change of the definition. */
    public boolean isStale() {
        return !text.equals(saved);
    }
}
