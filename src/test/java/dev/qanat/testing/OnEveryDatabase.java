package dev.qanat.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a subclass of {@link OnDatabase} on each of {@link Fixtures#all}. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedClass(name = "{0}")
@MethodSource("dev.qanat.testing.Fixtures#all")
public @interface OnEveryDatabase {}
