package dev.qanat.definition.bind;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a key means, for the JSON Schema. A key is required unless it is nullable, a boolean, a list or a map. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Doc {
    String value();

    /** The key, where Java does not allow its name for a component. */
    String key() default "";

    /** Whether giving this key picks its record among those of a sealed interface. */
    boolean picks() default false;

    /** Whether a bare value in place of the whole record means this key. */
    boolean shorthand() default false;

    /** For a map of strings: whether a list of its keys is accepted too. The values are then empty. */
    boolean keysAlone() default false;

    /** For a list of mappings that also accepts a single mapping: an example of one, for the error message. */
    String single() default "";

    /** For a list of SQL statements: that a route's option gives one statement, which is not split at its commas. */
    boolean statements() default false;
}
