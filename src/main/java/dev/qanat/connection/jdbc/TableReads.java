package dev.qanat.connection.jdbc;

import static java.util.stream.Collectors.joining;

import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.rows.Column;
import dev.qanat.rows.Names;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.rows.Sql;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.type.Type;
import dev.qanat.table.Filter;
import dev.qanat.table.Lookup;
import java.util.List;

/** Turns what was fetched from a table into rows, and answers whether the table still has some keys. */
public final class TableReads {
    private TableReads() {}

    /** Returns a table's rows. Messages identify each row by its key. */
    public static Rows rows(FetchedRows fetched, String name, List<String> key, SourceSpec spec) {
        return rows(
                fetched,
                spec instanceof TableSourceSpec table ? new MistypedValues(fetched, table).typed() : fetched.typed(),
                name,
                key,
                spec);
    }

    /** A query for the rows of a relation of fetched values. {@code more} has further select items, each after a comma. */
    static String query(FetchedRows.Typed typed, String more, String relation) {
        String values = typed.values().stream()
                .map(value -> value.sql() + " AS " + value.column().sql())
                .collect(joining(", "));
        return "SELECT %s, row_number() OVER () AS %s, %s AS %s%s FROM %s r"
                .formatted(values, Rows.ROW, typed.problem(), Rows.PROBLEM, more, relation);
    }

    static Rows rows(FetchedRows fetched, FetchedRows.Typed typed, String name, List<String> key, SourceSpec spec) {
        Workspace workspace = fetched.workspace();
        List<Column> columns =
                typed.values().stream().map(Rows.Projection::column).toList();
        String relation = workspace.projection(fetched.relation(), query(typed, "", fetched.relation()));
        List<Column> keyColumns = key.stream()
                .map(part -> Names.require(part, columns, Column::name, name))
                .toList();
        Origin origin = Origin.of(new KeyPlaces(workspace, relation, name, keyColumns), relation, columns);
        return Rows.from(
                workspace,
                origin,
                spec.notation(),
                new Rows.Extent(typed.count().getAsLong(), 1, false));
    }

    /**
     * Returns the {@code keys} that occur in {@code all} of a source's current rows; see {@code ReadResult.Recheck}.
     */
    public static String present(Rows all, List<String> columns, String keys) {
        List<Column> key = columns.stream().map(all::column).toList();
        String same = Sql.each(key.size(), " AND ", i -> {
            Type type = key.get(i).type();
            return type.comparable("s.v" + i) + " = " + type.comparable(type.parse("k.c" + i, Type.ParseOptions.NONE));
        });
        String values = Sql.each(key.size(), ", ", i -> key.get(i).sql() + " AS v" + i);
        return all.workspace()
                .table("SELECT * FROM (%s) k WHERE EXISTS (FROM (SELECT %s FROM %s) s WHERE %s)"
                        .formatted(keys, values, all.relation(), same));
    }

    /** The {@code keys} that a lookup on the key's columns finds. */
    public static String present(Lookup lookup, String keys) {
        int size = lookup.match().size();
        String inputs =
                "(SELECT DISTINCT " + Sql.each(size, ", ", i -> "c" + i + " AS v" + i) + " FROM (" + keys + "))";
        return lookup.tables()
                .workspace()
                .view("SELECT " + Sql.each(size, ", ", i -> "v" + i + " AS c" + i) + " FROM "
                        + lookup.inTable(inputs, Filter.ALL) + " WHERE matches > 0");
    }
}
