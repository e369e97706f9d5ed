package dev.qanat.source.file;

import dev.qanat.rows.spelling.NumberSpelling;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row of a file, as its cells. An empty cell is null.
 *
 * @param number where it starts, as an editor or a spreadsheet shows it
 */
public record Line(long number, List<@Nullable String> cells) {
    public static final int MOST_COLUMNS = 4096;

    public List<String> filled() {
        return cells.stream().filter(Objects::nonNull).toList();
    }

    public boolean isBlank() {
        for (String cell : cells) {
            if (cell != null) {
                return false;
            }
        }
        return true;
    }

    public @Nullable String cell(int index) {
        return index < cells.size() ? cells.get(index) : null;
    }

    /** Whether a cell is a number in some spelling. */
    static boolean isNumber(@Nullable String cell) {
        return cell != null && NumberSpelling.POINT.or(NumberSpelling.COMMA).plain(cell) != null;
    }
}
