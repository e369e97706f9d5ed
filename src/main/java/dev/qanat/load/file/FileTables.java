package dev.qanat.load.file;

import static java.util.Objects.requireNonNull;

import dev.qanat.connection.Filter;
import dev.qanat.connection.Table;
import dev.qanat.connection.TableColumn;
import dev.qanat.connection.TableName;
import dev.qanat.connection.Tables;
import dev.qanat.connection.Transfer;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Files as tables. Their rows are in the workspace, which can compare all their keys and check all their values. */
record FileTables(Path folder, Workspace workspace, Map<TableName, OutputFile> files) implements Tables {
    /** One name for all the ways of spelling a path. A link is followed, so that it stays a link. */
    @Override
    public TableName resolve(String name) {
        try {
            Path project = folder.toRealPath();
            Path file = real(project.resolve(name));
            return new TableName(null, (file.startsWith(project) ? project.relativize(file) : file).toString());
        } catch (IOException e) {
            throw Failure.io("find " + name, e);
        } catch (InvalidPathException e) {
            throw Failure.definition("Cannot use the file name " + Wording.quoted(name) + ": " + e.getReason() + ".");
        }
    }

    private static Path real(Path path) throws IOException {
        return Files.exists(path)
                ? path.toRealPath()
                : real(requireNonNull(path.getParent()))
                        .resolve(requireNonNull(path.getFileName()))
                        .normalize();
    }

    Path path(TableName name) {
        return folder.toAbsolutePath().resolve(name.name());
    }

    OutputFile file(TableName name) {
        return requireNonNull(files.get(name));
    }

    private Contents contents(Table table) {
        return file(table.name()).contents().orElseThrow();
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return Optional.ofNullable(files.get(name))
                .flatMap(OutputFile::contents)
                .map(rows -> new Table(name, rows.columns(), List.of(), List.of(), List.of(), Set.of()));
    }

    @Override
    public long estimate(Table table) {
        return count(table, Filter.ALL);
    }

    @Override
    public long count(Table table, Filter filter) {
        Contents rows = contents(table);
        return workspace.count(rows.relation() + " t WHERE " + rows.meets(filter));
    }

    @Override
    public String scan(Scan scan) {
        Contents rows = contents(scan.table());
        List<TableColumn> columns = scan.columns();
        Probe within = scan.within();
        return workspace.view("SELECT %s, false AS %s, NULL::BIGINT AS %s FROM %s t WHERE %s AND %s"
                .formatted(
                        columns.isEmpty()
                                ? "1"
                                : Sql.each(columns.size(), ", ", i -> rows.value(columns.get(i)) + " AS c" + i),
                        Transfer.UNREADABLE,
                        MATCH,
                        rows.relation(),
                        rows.meets(scan.filter()),
                        within == null ? "true" : rows.among(within.key(), within.name())));
    }

    @Override
    public Probe probe(Table table, List<TableColumn> key, String query) {
        return new Probe(workspace.table(query), key);
    }

    @Override
    public String repeats(Probe probe) {
        throw new IllegalStateException("no column of a file is loose");
    }

    @Override
    public String stored(TableColumn column, String texts) {
        throw new IllegalStateException("no column of a file is checked");
    }
}
