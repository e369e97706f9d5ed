package dev.qanat.load.plan;

/** The planner's questions to the destination. Each takes a few statements, so it is asked only if the plan depends on it. */
public interface DestinationProbe {
    /** Whether the table has versions that reveal the rows of other writers, which the hash cache needs. */
    boolean isVersioned();

    /** Whether the database compares every loaded column as Qanat does, and the user may update them all. */
    boolean canCompare();

    /** Whether this kind of database is quicker to compare rows than to send them out. */
    boolean comparesFaster();

    /** Whether most rows of a sample differ from the table's. */
    boolean mostRowsDiffer();

    /** Whether the rows are a plain file that the database can read as it is. */
    boolean takesFile();

    /** Whether the rows are in a database from which this one can take them as they are. */
    boolean takesNativeRows();
}
