package dev.qanat.rows;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What a workspace knows of the relations that a {@link Derivation} may start from. */
public final class Bases {
    private final long largeRows;
    private final Map<String, PlainFile> files = new ConcurrentHashMap<>();
    private final Map<String, RemoteRows> tables = new ConcurrentHashMap<>();

    Bases(long largeRows) {
        this.largeRows = largeRows;
    }

    /** Whether so many rows are read again where that saves storing them. */
    public boolean isLarge(long rows) {
        return rows >= largeRows;
    }

    /** Notes that a relation reads a plain file, or is a whole copy of one. */
    public void add(String relation, PlainFile file) {
        files.put(relation, file);
    }

    /** Notes that a relation has the rows of a table which may not have been fetched yet. */
    public void add(String relation, RemoteRows rows) {
        tables.put(relation, rows);
    }

    Optional<PlainFile> file(String relation) {
        return Optional.ofNullable(files.get(relation));
    }

    Optional<RemoteRows> table(String relation) {
        return Optional.ofNullable(tables.get(relation));
    }
}
