package dev.qanat.load.diff;

import static java.util.stream.Collectors.joining;

import dev.qanat.failure.Wording;
import dev.qanat.load.map.TableMapping;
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

/** Formats a few of a dry run's changes for a person to read. */
public final class ChangeSamples {
    private static final int EACH = 5;
    private static final int COLUMNS = 8;

    private ChangeSamples() {}

    public static List<String> of(TableMapping mapping, ChangeSet changes, Workspace workspace) {
        List<String> samples = new ArrayList<>();
        int size = mapping.size();
        String select = "SELECT " + mapping.keyLabel("") + ", " + texts(mapping, "c");
        String first = " ORDER BY " + Rows.ROW + (mapping.keyed() ? ", c0" : "") + " LIMIT " + EACH;
        workspace.forEach(select + changes.of(ChangeSet.INSERT) + first, row -> {
            List<String> values = new ArrayList<>();
            for (int i = mapping.keySize(); i < size; i++) {
                values.add(mapping.column(i).name() + " " + shown(mapping.type(i), row.getString(i + 2)));
            }
            samples.add(line("+", row.getString(1), values));
        });
        if (changes.updated() > 0 && mapping.keyed()) {
            String more = ", " + texts(mapping, "o") + ", " + Sql.each(size, ", ", i -> "d" + i);
            workspace.forEach(select + more + changes.of(ChangeSet.UPDATE) + first, row -> {
                List<String> values = new ArrayList<>();
                for (int i = 0; i < size; i++) {
                    if (row.getBoolean(2 * size + i + 2)) {
                        values.add(mapping.column(i).name() + " " + shown(mapping.type(i), row.getString(size + i + 2))
                                + " → " + shown(mapping.type(i), row.getString(i + 2)));
                    }
                }
                samples.add(line("~", row.getString(1), values));
            });
        }
        workspace.forEach(
                select + changes.of(ChangeSet.MISSING, ChangeSet.FLAGGED) + first,
                row -> samples.add(line("-", row.getString(1), List.of())));
        return samples;
    }

    private static String texts(TableMapping mapping, String prefix) {
        return Sql.each(mapping.size(), ", ", i -> mapping.type(i).format(prefix + i));
    }

    private static String shown(Type type, @Nullable String text) {
        return text == null
                ? "null"
                : Types.isNumber(type) || type instanceof BooleanType ? Values.trimmed(text) : Wording.quoted(text);
    }

    private static String line(String sign, String key, List<String> values) {
        String shown = values.stream().limit(COLUMNS).collect(joining(", ")) + (values.size() > COLUMNS ? ", …" : "");
        return Wording.printable(sign + " " + key + (key.isEmpty() || shown.isEmpty() ? "" : ": ") + shown);
    }
}
