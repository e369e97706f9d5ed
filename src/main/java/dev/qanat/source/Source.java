package dev.qanat.source;

import dev.qanat.source.file.FileSource;
import java.util.List;
import dev.qanat.rows.Maps;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.Specs;
import dev.qanat.rows.Sql;
import dev.qanat.rows.type.TextType;
import dev.qanat.rows.Typing;
import static java.util.stream.Collectors.joining;

/** A place that rows are read from. */
@FunctionalInterface
public interface Source {
    /** Reads all the rows, or fails: a part never passes for the whole. They may be read only when they are used. */
    Rows read(Run run);

    /** The source that a definition describes. If it names no place, it reads what the message holds. */
    static Source of(SourceSpec spec, @Nullable Object message) {
        if (spec.from() != null) {
            return run -> run.held(spec.from());
        }
        Source source = spec.file() != null
                ? new FileSource(spec)
                : message instanceof Path file
                        ? run -> FileSource.read(file, file.getFileName().toString(), spec, run.workspace())
                        : run -> Maps.toRows(run.workspace(), message, spec.notation());
        return run -> Typing.cast(withNulls(source.read(run), spec.nulls()), Specs.types(spec.types()));
    }

    private static Rows withNulls(Rows rows, List<String> nulls) {
        if (nulls.isEmpty() || rows.columns().isEmpty()) {
            return rows;
        }
        String texts = nulls.stream().map(Sql::text).collect(joining(", "));
        return rows.project(rows.columns().stream()
                .map(column -> column.type() instanceof TextType
                        ? new Rows.Projection(
                                column, "CASE WHEN %s NOT IN (%s) THEN %1$s END".formatted(column.sql(), texts))
                        : Rows.Projection.of(column))
                .toList());
    }
}
