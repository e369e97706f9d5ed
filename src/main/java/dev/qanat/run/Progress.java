package dev.qanat.run;

/** Hears how a run is getting on. */
public interface Progress {
    Progress NONE = new Progress() {};

    /** A new activity has begun; {@code rows} is 0 if their number is not known. */
    default void begin(String activity, long rows) {}

    default void advance(long rows) {}

    /** The run is over. */
    default void end() {}
}
