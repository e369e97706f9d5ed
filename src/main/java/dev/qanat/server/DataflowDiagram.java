package dev.qanat.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.qanat.definition.CamelSourceSpec;
import dev.qanat.definition.CustomSourceSpec;
import dev.qanat.definition.Dataflow;
import dev.qanat.definition.DestinationSpec;
import dev.qanat.definition.FileSourceSpec;
import dev.qanat.definition.FromSourceSpec;
import dev.qanat.definition.HttpSourceSpec;
import dev.qanat.definition.LookupStepSpec;
import dev.qanat.definition.PowerQuerySourceSpec;
import dev.qanat.definition.Query;
import dev.qanat.definition.QueueSourceSpec;
import dev.qanat.definition.SourceSpec;
import dev.qanat.definition.StepAction;
import dev.qanat.definition.StepSpec;
import dev.qanat.definition.TableSourceSpec;
import dev.qanat.definition.bind.Specs;
import dev.qanat.failure.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataflow in a few words for each part, from which the console draws it. Nothing that may hold a secret is told. */
final class DataflowDiagram {
    private static final int LONGEST = 300;

    private final Dataflow dataflow;
    private final Query query;

    private DataflowDiagram(Dataflow dataflow, Query query) {
        this.dataflow = dataflow;
        this.query = query;
    }

    static List<Map<String, @Nullable Object>> of(Dataflow dataflow) {
        return dataflow.queries().stream()
                .map(query -> new DataflowDiagram(dataflow, query).json())
                .toList();
    }

    private Map<String, @Nullable Object> json() {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", query.name());
        json.put("source", source(query.source()));
        json.put(
                "reads",
                dataflow.queries().stream()
                        .takeWhile(other -> !other.equals(query))
                        .map(Query::name)
                        .filter(other -> query.reads().contains(other) || query.joins(other))
                        .toList());
        json.put(
                "steps",
                query.steps().entrySet().stream()
                        .map(step -> step(step.getKey(), step.getValue().spec()))
                        .toList());
        json.put("destination", query.destination() == null ? null : destination(query.destination()));
        return json;
    }

    private @Nullable Map<String, Object> source(SourceSpec source) {
        String cursor = source.incremental() == null
                ? null
                : "by " + source.incremental().column();
        String pick =
                source instanceof FileSourceSpec files && files.pick() != null ? "pick " + word(files.pick()) : null;
        String detail = joined(source.connection(), pick, cursor);
        if (source instanceof FromSourceSpec) {
            return null;
        } else if (source instanceof FileSourceSpec files) {
            return end("file", files.file(), detail.isEmpty() ? "local files" : detail, "read");
        } else if (source instanceof HttpSourceSpec web) {
            return end("http", bare(web.http()), detail.isEmpty() ? "web API" : detail, "read");
        } else if (source instanceof CamelSourceSpec endpoint) {
            return end("camel", bare(endpoint.camel()), joined("Camel", detail), "read");
        } else if (source instanceof QueueSourceSpec messages) {
            return end("queue", messages.queue(), detail, "read");
        } else if (source instanceof PowerQuerySourceSpec document) {
            return end("m", requireNonNullElse(document.query(), "Power Query"), joined(document.m(), detail), "read");
        } else if (source instanceof TableSourceSpec table) {
            String name = requireNonNullElse(
                    table.table(), requireNonNullElse(table.query(), String.join(", ", table.tables())));
            return end("table", name, joined(table.connectionName(), cursor), "read");
        }
        return end("camel", source instanceof CustomSourceSpec ? source.kind() : "The route's message", detail, "read");
    }

    /** An address without its user and its query, where keys are often written. */
    private static String bare(@Nullable String address) {
        return requireNonNull(address).replaceFirst("(?s)\\?.*", "").replaceFirst("://[^/]*@", "://");
    }

    private Map<String, Object> step(String id, StepSpec step) {
        String detail;
        if (step.action() instanceof StepAction.LookUp action) {
            LookupStepSpec lookup = action.lookup();
            detail = text(lookup.take()) + " from " + (lookup.from() != null ? lookup.from() : lookup.table());
        } else if (step.action() instanceof StepAction.CallHttp action) {
            detail = bare(action.http().path());
        } else {
            detail = text(requireNonNull(Specs.tree(step).get(Specs.kind(step.action()))));
        }
        return Map.of(
                "name",
                requireNonNullElse(step.name(), step.action().kind()),
                "detail",
                brief(detail),
                "activity",
                activity(id));
    }

    private static String text(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + text(entry.getValue()))
                    .collect(joining(", "));
        }
        return value instanceof List<?> list
                ? list.stream().map(DataflowDiagram::text).collect(joining(", "))
                : String.valueOf(value);
    }

    private Map<String, Object> destination(DestinationSpec target) {
        String key = target.key().isEmpty() ? "" : " on " + text(target.key());
        String mode = target.mode() != null ? word(target.mode()) + key : key.isEmpty() ? null : "upsert" + key;
        return end(
                !target.isFile() ? "table" : "file",
                target.target(),
                joined(!target.isFile() ? target.connectionName() : "file", mode),
                "before",
                "map",
                "compare",
                "stage",
                "merge",
                "after");
    }

    private Map<String, Object> end(String kind, @Nullable String name, String detail, String... stages) {
        return Map.of(
                "kind", kind,
                "name", brief(requireNonNull(name)),
                "detail", brief(detail),
                "activities", Stream.of(stages).map(this::activity).toList());
    }

    private String activity(String word) {
        return dataflow.activity(query, word);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String joined(@Nullable String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(joining(" · "));
    }

    private static String brief(String text) {
        String line = Secrets.hide(text).strip().replaceAll("\\s+", " ");
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "…" : line;
    }
}
