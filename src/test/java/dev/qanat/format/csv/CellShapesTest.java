package dev.qanat.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CellShapesTest {
    /** The cells that are kept of one column; null if it is given up. */
    private static List<String> kept(String... cells) {
        CellShapes shapes = new CellShapes(1);
        for (String cell : cells) {
            shapes.add(0, (cell + "\n").getBytes(UTF_8), 0, cell.length());
        }
        return CellShapes.merge(List.of(shapes), 1).get(0);
    }

    @Test
    void cellsThatGiveOtherEvidenceAreAllKept() {
        String[] different = {
            "123",
            "023",
            "-23",
            "-03",
            "1234",
            "1.23",
            "12.3",
            "1,23",
            "1,03",
            "0.23",
            "2024-02-29",
            "2025-01-31 09:30:00",
            "2025-01-31T09:30:00",
            "2025-01-31T09:30:00.12",
            "2025-01-31T09:30:00+01",
            "2025-01-31T09:30:00Z"
        };
        assertThat(kept(different)).containsExactly(different);
        assertThat(kept("12.5", "", "98.0", "2025-01-31", "1999-12-01")).containsExactly("12.5", "2025-01-31");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-",
                "1.",
                ".5",
                "+1",
                "1e3",
                "1.2.3",
                "n/a",
                "2025-02-29",
                "2025-13-01",
                "2025-01-00",
                "0999-01-01",
                "2025-01-31 24:00:00",
                "2025-01-31 09:60:00",
                "2025-01-31 09:30",
                "2025-01-31 09:30:00.",
                "2025-01-31 09:30:00.1234567",
                "2025-01-31 09:30:00+1",
                "20x5-01-31"
            })
    void anyOtherCellEndsTheColumn(String cell) {
        assertThat(kept("1", cell, "2")).isNull();
    }
}
