package dev.qanat.load.plan;

import java.util.Set;

/** Something about a load that rules out a faster plan. */
public enum Obstacle {
    OWN_MERGE("the route has its own MERGE", Blocks.ALL),
    REFUSED_ROWS("the database has refused a row", Blocks.ALL),
    SCHEMA_CHANGE("the table is created or altered", Blocks.ALL_BUT_HASHES),
    KEY_NOT_UNIQUE("the table does not keep the key unique", Blocks.ALL),
    MODE_WITHOUT_UPDATES("the mode is neither upsert nor replace", Blocks.SYNC),
    SOFT_DELETES("the destination has a mark for deleted rows", Blocks.SYNC),
    LOOSE_KEY("only the database can match the keys", Blocks.SYNC),
    PENDING_LOOKUP("a field looks into a table that this run writes", Blocks.IN_DATABASE),
    SHARED_TABLE("another query loads the same table", Blocks.BY_KEY),
    LATE_FILE("a file comes after a later one", Blocks.SYNC),
    PARTIAL_READ("the source is read a part at a time", Blocks.UNCONVERTED_OR_HASHED),
    NEEDED_BY_OTHERS("another query needs all the rows", Blocks.UNCONVERTED),
    DELETE_FLAG("the destination has delete-when", Blocks.UNCONVERTED),
    LOOKUP("a field has a lookup", Blocks.UNCONVERTED),
    DATABASE_TYPE("only the database can check a column's values", Blocks.UNCONVERTED),
    /** The database would compare after the inserts, and undo what a trigger did to the new rows. */
    SELF_REFERENCE("the table refers to itself", Blocks.ALL),
    EARLIER_BAD_ROWS("a step has set bad rows aside", Blocks.UNCONVERTED),
    DERIVED_ROWS("the destination has parent or name", Blocks.BY_KEY),
    INEXACT_KEY("equal keys may be written differently", Blocks.BY_KEY),
    ROWS_IN_WORKSPACE("the rows have been read already", Blocks.STREAMING),
    NO_SAVEPOINTS("the destination has no savepoints", Blocks.STREAMING),
    /** Rows that wait in a stage for their parents are not checked for repeated keys. */
    SEVERAL_QUERIES("the dataflow has several queries", Blocks.DIRECT_INSERT),
    NO_DIRECT_INSERT("new rows must be staged first", Blocks.DIRECT_INSERT),
    /** Ids that an undone insert has drawn are not given back. */
    IDENTITY("the table numbers its rows", Blocks.DIRECT_INSERT),
    MODE_WITHOUT_PLAIN_INSERTS("the mode does not just add rows", Blocks.DIRECT_INSERT);

    /** An optimization that a plan may use. */
    enum Shortcut {
        STREAMED_INSERT,
        DATABASE_COMPARISON,
        STREAMED_COMPARISON,
        SOURCE_HASHES,
        CONVERTED_HASHES
    }

    /** The sets of shortcuts that obstacles rule out. */
    private enum Blocks {
        ALL(Shortcut.values()),
        ALL_BUT_HASHES(Shortcut.STREAMED_INSERT, Shortcut.DATABASE_COMPARISON, Shortcut.STREAMED_COMPARISON),
        /** Every faster way of comparing. */
        SYNC(
                Shortcut.DATABASE_COMPARISON,
                Shortcut.STREAMED_COMPARISON,
                Shortcut.SOURCE_HASHES,
                Shortcut.CONVERTED_HASHES),
        IN_DATABASE(Shortcut.DATABASE_COMPARISON, Shortcut.STREAMED_COMPARISON),
        /** The shortcuts that skip converting and checking every row in advance. */
        UNCONVERTED(Shortcut.STREAMED_INSERT, Shortcut.STREAMED_COMPARISON, Shortcut.SOURCE_HASHES),
        UNCONVERTED_OR_HASHED(
                Shortcut.STREAMED_INSERT,
                Shortcut.STREAMED_COMPARISON,
                Shortcut.SOURCE_HASHES,
                Shortcut.CONVERTED_HASHES),
        /** The shortcuts that find the rows to compare by their keys alone. */
        BY_KEY(Shortcut.STREAMED_COMPARISON, Shortcut.SOURCE_HASHES, Shortcut.CONVERTED_HASHES),
        STREAMING(Shortcut.STREAMED_INSERT, Shortcut.STREAMED_COMPARISON),
        DIRECT_INSERT(Shortcut.STREAMED_INSERT);

        @SuppressWarnings("ImmutableEnumChecker")
        private final Set<Shortcut> shortcuts;

        Blocks(Shortcut... shortcuts) {
            this.shortcuts = Set.of(shortcuts);
        }
    }

    private final String clause;
    private final Blocks blocks;

    Obstacle(String clause, Blocks blocks) {
        this.clause = clause;
        this.blocks = blocks;
    }

    boolean blocks(Shortcut shortcut) {
        return blocks.shortcuts.contains(shortcut);
    }

    /** Follows "since" in the plan's reason. */
    public String clause() {
        return clause;
    }
}
