package dev.qanat.source.database;

import dev.qanat.failure.Wording;
import dev.qanat.rows.Column;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Names a row of a table by its key, or else by its number. The keys are found only if a message needs one. */
final class KeyPlaces implements LongFunction<String> {
    /** Bad rows are listed in order, so that one query serves many of them. */
    private static final int PAGE = 4_096;

    private final Workspace workspace;
    private final String relation;
    private final String name;
    private final List<Column> key;
    private final Map<Long, String> page = new HashMap<>();
    private @Nullable String keys;

    KeyPlaces(Workspace workspace, String relation, String name, List<Column> key) {
        this.workspace = workspace;
        this.relation = relation;
        this.name = name;
        this.key = key;
    }

    @Override
    public synchronized String apply(long row) {
        if (!key.isEmpty() && !page.containsKey(row)) {
            if (keys == null) {
                keys = workspace.table("SELECT %s AS n, concat_ws(', ', %s) AS place FROM %s"
                        .formatted(
                                Rows.ROW,
                                Sql.each(
                                        key.size(),
                                        ", ",
                                        i -> Sql.text(key.get(i).name() + " = ") + " || coalesce("
                                                + key.get(i).text() + ", '?')"),
                                relation));
            }
            page.clear();
            workspace.forEach(
                    "FROM " + keys + " WHERE n >= " + row + " AND n < " + (row + PAGE),
                    found -> page.put(found.getLong(1), found.getString(2)));
        }
        return name + " row " + Wording.printable(page.getOrDefault(row, Long.toString(row)));
    }
}
