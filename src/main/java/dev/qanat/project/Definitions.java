package dev.qanat.project;

import java.util.List;
import java.util.Map;

/** What an engine runs: the project's files as they are now, or a snapshot of them that was found sound. */
public interface Definitions {
    Project project();

    List<String> dataflowNames();

    /** A dataflow and its route. Fails with its mistakes, if it has any. */
    DataflowRoute route(String name);

    /** The text of each file of routes that belongs to no dataflow. */
    Map<String, String> handWrittenRoutes();
}
