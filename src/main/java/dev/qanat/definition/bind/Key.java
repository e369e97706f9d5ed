package dev.qanat.definition.bind;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record component, as a key of a YAML mapping. */
public record Key(String name, RecordComponent component) {
    private static final ClassValue<List<Key>> KEYS = new ClassValue<>() {
        @Override
        protected List<Key> computeValue(Class<?> type) {
            Stream<Key> keys = type.isSealed()
                    ? Stream.of(type.getPermittedSubclasses()).flatMap(variant -> of(variant).stream())
                    : Stream.of(type.getRecordComponents())
                            .flatMap(component -> component.isAnnotationPresent(Inline.class)
                                    ? of(component.getType()).stream()
                                    : Stream.of(of(component)));
            Set<String> seen = new HashSet<>();
            return keys.filter(key -> seen.add(key.name())).toList();
        }
    };

    /** The keys of a record, with those of its {@link Inline} parts; for a sealed interface, those of all its records. */
    public static List<Key> of(Class<?> type) {
        return KEYS.get(type);
    }

    static Key of(RecordComponent component) {
        String given = requireNonNull(component.getAnnotation(Doc.class)).key();
        return new Key(given.isEmpty() ? dashed(component.getName()) : given, component);
    }

    /** Whether values of a type are written as a mapping of its keys. */
    public static boolean isMapping(Class<?> type) {
        return type.isRecord() || (type.isInterface() && type.isSealed());
    }

    public static String word(Object constant) {
        return ((Enum<?>) constant).name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Class<?> rawType(AnnotatedType type) {
        return (Class<?>) (type.getType() instanceof ParameterizedType generic ? generic.getRawType() : type.getType());
    }

    /** The type of a list's items, or of a map's values. */
    public static AnnotatedType elementType(AnnotatedType type) {
        AnnotatedType[] arguments = ((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments();
        return arguments[arguments.length - 1];
    }

    public static boolean nullable(AnnotatedType type) {
        return type.isAnnotationPresent(Nullable.class);
    }

    public AnnotatedType type() {
        return component.getAnnotatedType();
    }

    public Doc doc() {
        return requireNonNull(component.getAnnotation(Doc.class));
    }

    /** The value of a key that is left out. */
    @Nullable
    Object defaultValue() {
        Class<?> type = component.getType();
        return type == List.class ? List.of() : type == Map.class ? Map.of() : type == boolean.class ? false : null;
    }

    public boolean required() {
        return defaultValue() == null && !nullable(type()) && !doc().picks();
    }

    public static Optional<Key> named(List<Key> keys, String name) {
        return keys.stream().filter(key -> key.name().equals(name)).findFirst();
    }

    /** A name in Java's or Camel's spelling, such as deleteMissing, as a definition spells it. */
    public static String dashed(String name) {
        StringBuilder dashed = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            dashed.append(Character.isUpperCase(c) ? "-" + Character.toLowerCase(c) : c);
        }
        return dashed.toString();
    }

    /** The key that a bare value in place of a whole record means, if the type is a record with one. */
    public static Optional<Key> shorthand(Class<?> type) {
        return isMapping(type)
                ? of(type).stream().filter(key -> key.doc().shorthand()).findFirst()
                : Optional.empty();
    }
}
