package dev.qanat.definition;

import org.jspecify.annotations.Nullable;

/** How requests prove who sends them. */
public record AuthSpec(@Doc("A bearer token.") @Nullable String bearer) {}
