package dev.qanat.load.diff;

import static java.util.stream.Collectors.joining;

import dev.qanat.load.map.MappedRows;
import dev.qanat.load.map.TableMapping;
import dev.qanat.rows.Rows;
import dev.qanat.rows.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** An MD5 hash of each of a load's rows, taken at one of the places where the {@link RowHashCache} can stand. */
interface RowHashes {
    String DIGEST = Rows.HIDDEN + "digest";

    /** Some rows, converted, and a relation of their {@link Rows#ROW}, {@code digest} and {@code version}. */
    record Part(MappedRows rows, String hashes) {}

    /** The column of a {@link Memo}'s entries that {@link #DIGEST} is matched with. */
    default String matched() {
        return "digest";
    }

    /** A query for the {@link #DIGEST}s of the first rows. */
    default String first(long rows) {
        return "SELECT " + DIGEST + " FROM " + relation() + " LIMIT " + rows;
    }

    /** A digest of all else that decides which values a row with some hash gives in the table. */
    String basis();

    /** How many rows there are. */
    long count();

    /** A relation with {@link Rows#ROW}, {@link #DIGEST} and what {@link #converted} needs. A null digest matches none. */
    String relation();

    /** Whether a part of {@link #relation} must keep its rows' numbers, which is slow for a file. */
    boolean needsNumbers();

    /** The converted rows for a part of {@link #relation}. Empty, or a failure, if only all the rows can be judged. */
    Optional<Part> converted(String part);

    /** A query for each hashed row's key, {@code digest} and {@code version}. The key is null if a filter has left the row out. */
    String entries();

    /** A relation for {@link Part#hashes}, from one that has {@link #DIGEST}. {@code version} is SQL. */
    static String hashes(String relation, String version) {
        return "(SELECT %s, %s AS digest, CAST(%s AS UUID) AS version FROM %s)"
                .formatted(Rows.ROW, DIGEST, version, relation);
    }

    /** SQL for a hash of values. No two lists of values of the same types have the same sort key. */
    static String digest(List<String> values) {
        return values.stream()
                .map(value -> value + ", 'asc nulls last'")
                .collect(joining(", ", "CAST(md5_number(create_sort_key(", ")) AS UUID)"));
    }

    /** SQL for a value as {@link #digest} takes it. A sort key would make 0.0 and -0.0 equal, and likewise other types. */
    static String exactly(Type type, String value) {
        return type.sql()
                        .matches(
                                "VARCHAR|BOOLEAN|INTEGER|BIGINT|HUGEINT|DATE|TIMESTAMP(TZ)?|UUID|DECIMAL\\([\\d, ]+\\)")
                ? value
                : type.format(value);
    }

    /** What of a mapping is part of every {@link #basis}. */
    static String basis(TableMapping mapping, List<?> more) {
        List<String> columns = mapping.columnMappings().stream()
                .map(fed -> fed.column().name() + " " + fed.column().declared() + " " + fed.label())
                .toList();
        return Memo.digest(Arrays.asList(
                RowHashes.class.getPackage().getImplementationVersion(),
                mapping.spec(),
                mapping.keySize(),
                columns,
                more));
    }
}
