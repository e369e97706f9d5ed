package dev.qanat.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowWiseTest {
    @Test
    void noFunctionThatDuckDbCallsUnstableIsRowWise(@TempDir Path folder) {
        try (Workspace workspace = new Workspace(folder, "64MB")) {
            List<String> unstable = workspace.list("""
                    SELECT DISTINCT function_name FROM duckdb_functions()
                    WHERE (stability <> 'CONSISTENT' AND function_name <> 'error')
                       OR (function_type = 'macro' AND regexp_matches(macro_definition, '(?i)current_|\\b(now|random|unnest)\\('))""", row -> row.getString(1));
            assertThat(unstable).contains("random", "ago").noneMatch(name -> SqlText.isRowWise(Sql.name(name) + "()"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            upper("now") = 'today'                | true
            "day" > current_date - 30             | false
            "n" > (SELECT 1)                      | false
            lag("n") OVER ()                      | false
            """)
    void anExpressionIsRowWiseIfItsRowAloneDecidesIt(String expression, boolean rowWise) {
        assertThat(SqlText.isRowWise(expression)).isEqualTo(rowWise);
    }
}
