package dev.qanat.load.map;

import dev.qanat.checkpoint.LoadCheckpoint;
import dev.qanat.checkpoint.SourceIncrement;
import dev.qanat.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** SQL to rank the rows {@code m} that share a key; the highest rank wins. {@code joins} are joins that it needs. */
record DuplicateRanking(List<String> ranks, String joins) {
    /** A new row beats one that was kept for retrying; then the cursor decides, and then the later file or message. */
    static DuplicateRanking of(ReadOverlap overlap) {
        LoadCheckpoint checkpoint = overlap.checkpoint();
        if (!checkpoint.source().partial()) {
            return new DuplicateRanking(List.of(), "");
        }
        List<String> ranks = new ArrayList<>(List.of("least(m." + Rows.ROW + ", 0)"));
        Optional<SourceIncrement> traced = overlap.traced();
        String source = overlap.sourceRow();
        if (checkpoint.isStream()) {
            boolean inOrder = traced.isPresent()
                    || checkpoint.lineage().steps().stream()
                            .allMatch(step -> step.properties().keepsOrder());
            // A bad message must not displace the good one before it, which would have loaded in a batch of its own.
            ranks.add("(m." + MappedRows.GOOD + ")");
            ranks.add(inOrder ? source : "m." + MappedRows.FLAGGED);
            return new DuplicateRanking(ranks, "");
        }
        Optional<String> positions = traced.map(SourceIncrement::positions);
        if (positions.isPresent()) {
            ranks.add("p.position");
        } else {
            overlap.cursorColumn()
                    .map(i -> overlap.mapping().type(i).sql().equals("VARCHAR") ? "NULL" : "m.c" + i)
                    .ifPresent(ranks::add);
        }
        traced.map(read -> read.readResult().partBits())
                .filter(bits -> bits > 0)
                .ifPresent(bits -> ranks.add(source + " >> " + bits));
        Optional<String> joins = positions.map(table -> " LEFT JOIN " + table + " p ON p." + Rows.ROW + " = " + source);
        return new DuplicateRanking(ranks, joins.orElse(""));
    }
}
