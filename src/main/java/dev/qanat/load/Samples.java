package dev.qanat.load;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Wording;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Values;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.BooleanType;
import dev.qanat.rows.type.Type;
import dev.qanat.rows.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A few of a plan's changes, for a person to read. */
final class Samples {
    private static final int EACH = 5;
    private static final int COLUMNS = 8;

    private Samples() {}

    /** SQL for a row's key as text, such as "id = 7". */
    static String key(Mapping mapping, String prefix) {
        return mapping.keyed()
                ? "concat_ws(', ', "
                        + Sql.each(mapping.keySize(), ", ", i -> {
                            Feed feed = mapping.feeds().get(i);
                            return Sql.text(feed.column().name() + " = ") + " || coalesce("
                                    + feed.type().format(prefix + "c" + i) + ", 'null')";
                        })
                        + ")"
                : "''";
    }

    /** SQL for a row's key as a text that equal keys share; null if a part of it is. */
    static String exactKey(Mapping mapping) {
        return Sql.each(mapping.keySize(), " || ", i -> {
            Type type = mapping.feeds().get(i).type();
            return "CAST(to_json(" + type.format(type.comparable("c" + i)) + ") AS VARCHAR) || CASE WHEN c" + i
                    + " IS NOT NULL THEN ',' END";
        });
    }

    static List<String> of(Mapping mapping, Changes changes, Workspace workspace) {
        List<String> samples = new ArrayList<>();
        List<Feed> feeds = mapping.feeds();
        String select = "SELECT " + key(mapping, "") + ", " + texts(feeds, "c");
        String first = " ORDER BY " + Rows.ROW + (mapping.keyed() ? ", c0" : "") + " LIMIT " + EACH;
        workspace.forEach(select + changes.of(Changes.INSERT) + first, row -> {
            List<String> values = new ArrayList<>();
            for (int i = mapping.keySize(); i < feeds.size(); i++) {
                values.add(feeds.get(i).column().name() + " " + shown(feeds.get(i), row.getString(i + 2)));
            }
            samples.add(line("+", row.getString(1), values));
        });
        if (changes.updated() > 0 && mapping.keyed()) {
            String more = ", " + texts(feeds, "o") + ", " + Sql.each(feeds.size(), ", ", i -> "d" + i);
            workspace.forEach(select + more + changes.of(Changes.UPDATE) + first, row -> {
                List<String> values = new ArrayList<>();
                for (int i = 0; i < feeds.size(); i++) {
                    if (row.getBoolean(2 * feeds.size() + i + 2)) {
                        values.add(feeds.get(i).column().name() + " "
                                + shown(feeds.get(i), row.getString(feeds.size() + i + 2)) + " → "
                                + shown(feeds.get(i), row.getString(i + 2)));
                    }
                }
                samples.add(line("~", row.getString(1), values));
            });
        }
        workspace.forEach(
                select + changes.of(Changes.MISSING, Changes.FLAGGED) + first,
                row -> samples.add(line("-", row.getString(1), List.of())));
        return samples;
    }

    private static String texts(List<Feed> feeds, String prefix) {
        return Sql.each(feeds.size(), ", ", i -> feeds.get(i).type().format(prefix + i));
    }

    private static String shown(Feed feed, @Nullable String text) {
        return text == null
                ? "null"
                : Types.isNumber(feed.type()) || feed.type() instanceof BooleanType
                        ? Values.trimmed(text)
                        : Wording.quoted(text);
    }

    private static String line(String sign, String key, List<String> values) {
        String shown = values.stream().limit(COLUMNS).collect(joining(", ")) + (values.size() > COLUMNS ? ", …" : "");
        return Wording.printable(sign + " " + key + (key.isEmpty() || shown.isEmpty() ? "" : ": ") + shown);
    }
}
