package dev.qanat.definition;

/** The step {@code unnest}. */
public record UnnestSpec(
        @Doc(value = "The column that holds lists.", shorthand = true)
        String column) {}
