package dev.qanat.rows;

import static java.util.stream.Collectors.joining;

import dev.qanat.rows.spelling.Notation;
import dev.qanat.rows.type.BinaryType;
import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.TextType;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers maps, whose keys may differ from one to the next, into a set of rows without holding them in memory. */
public final class RowBuilder implements AutoCloseable {
    private final Workspace workspace;
    private final Map<String, Kind> kinds = new LinkedHashMap<>();
    /** A new file starts whenever a new key appears. */
    private final List<String> parts = new ArrayList<>();

    private @Nullable TextFile file;
    private long count;

    /** What a column's values have been so far. Numbers, booleans and times are typed from their plain text. */
    private enum Kind {
        UNSEEN,
        INFERRED,
        TEXT,
        BINARY,
        NESTED
    }

    public RowBuilder(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Adds a row, with a number that gives its order and its place. */
    public void add(long row, Map<?, ?> map) {
        int known = kinds.size();
        map.forEach((name, value) -> kinds.merge(String.valueOf(name), kind(value), RowBuilder::common));
        if (file == null || kinds.size() > known) {
            close();
            file = new TextFile(workspace, kinds.size() + 1);
        }
        TextFile current = file;
        current.add(Long.toString(row));
        Map<String, Object> named = new HashMap<>();
        map.forEach((name, value) -> named.put(String.valueOf(name), value));
        for (String name : kinds.keySet()) {
            Object value = named.get(name);
            current.add(value == null ? null : Values.plain(value));
        }
        count++;
    }

    private static Kind kind(@Nullable Object value) {
        if (value == null) {
            return Kind.UNSEEN;
        }
        if (value instanceof Number
                || value instanceof Boolean
                || value instanceof Temporal
                || value instanceof java.util.Date) {
            return Kind.INFERRED;
        }
        return value instanceof byte[] ? Kind.BINARY : Values.isNested(value) ? Kind.NESTED : Kind.TEXT;
    }

    private static Kind common(Kind one, Kind other) {
        return one == Kind.UNSEEN || one == other ? other : other == Kind.UNSEEN ? one : Kind.TEXT;
    }

    public Rows rows(java.util.function.LongFunction<String> places, Notation notation) {
        close();
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>(List.of("c0::BIGINT AS " + Rows.ROW, "NULL::VARCHAR AS " + Rows.PROBLEM));
        kinds.forEach((name, kind) -> {
            Column column =
                    switch (kind) {
                        case UNSEEN, INFERRED -> Column.untyped(name);
                        case TEXT -> Column.of(name, TextType.ANY);
                        case BINARY -> Column.of(name, BinaryType.ANY);
                        case NESTED -> Column.of(name, NestedType.JSON);
                    };
            columns.add(column);
            items.add(column.type().restore(Sql.column(columns.size())) + " AS " + column.sql());
        });
        String all = parts.isEmpty()
                ? "SELECT 0 AS c0 LIMIT 0"
                : parts.stream().map(part -> "FROM " + part).collect(joining(" UNION ALL BY NAME "));
        String relation = workspace.view("SELECT " + String.join(", ", items) + " FROM (" + all + ")");
        return Rows.from(workspace, Origin.of(places, relation, columns), notation, Rows.Extent.about(count));
    }

    @Override
    public void close() {
        if (file != null) {
            parts.add(file.relation());
            file = null;
        }
    }
}
