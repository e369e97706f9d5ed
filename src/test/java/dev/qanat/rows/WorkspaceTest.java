package dev.qanat.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest {
    private Workspace workspace;

    @BeforeEach
    void open(@TempDir Path folder) {
        workspace = new Workspace(folder, "256MB");
    }

    @AfterEach
    void close() {
        workspace.close();
    }

    @Test
    void spillingKeepsTheRowsAndTheShareOfMemory() {
        String limit = "SELECT parse_formatted_bytes(current_setting('memory_limit'))";
        workspace.useShare(2);
        long share = workspace.number(limit);
        String table = workspace.table("FROM range(1000000)");
        assertThat(workspace.hasSpilled()).isFalse();
        workspace.spill();
        assertThat(workspace.hasSpilled()).isTrue();
        assertThat(workspace.number(limit)).isEqualTo(share);
        assertThat(workspace.number("SELECT max(range) FROM " + table)).isEqualTo(999_999);
    }

    @Test
    void aTryCastOfAFilesTextGivesNull() {
        try (TextFile file = new TextFile(workspace, 1)) {
            file.add("0000-00-00");
            assertThat(workspace.number("SELECT count(TRY_CAST(c0 AS DATE)) FROM " + file.relation()))
                    .isZero();
        }
    }

    @Test
    void aFailedCountGivesItsReason() {
        assertThatThrownBy(() -> workspace.count("range(3) WHERE ('a' || range)::INT > 1"))
                .hasMessageContaining("'a0'");
    }

    @Test
    void aKnownCountFollowsChangesToTheTable() {
        String table = workspace.table("FROM range(3)");
        String view = workspace.projection(table, "SELECT range + 1 FROM " + table);
        assertThat(workspace.count(view)).isEqualTo(3);
        assertThat(workspace.count(workspace.table("FROM range(0)"))).isZero();
        workspace.execute("INSERT INTO " + table + " VALUES (9)");
        assertThat(workspace.count(table)).isEqualTo(4);
        assertThat(workspace.count(view)).isEqualTo(4);
    }

    @Test
    void aCursorGivesItsFirstRowBeforeTheQueryHasEnded() throws Exception {
        try (Cursor cursor = workspace.open("FROM range(1000000000000)")) {
            assertThat(cursor.rows().next()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5000})
    void anEscapeInATextFileIsReadAfterAnyNumberOfLines(int lines) {
        try (TextFile file = new TextFile(workspace, 1)) {
            for (int i = 0; i < lines; i++) {
                file.add(null);
            }
            file.add("\\N");
            assertThat(workspace.list("FROM " + file.relation() + " WHERE c0 IS NOT NULL", row -> row.getString(1)))
                    .containsExactly("\\N");
        }
    }
}
