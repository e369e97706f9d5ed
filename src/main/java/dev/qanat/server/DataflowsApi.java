package dev.qanat.server;

import dev.qanat.definition.Dataflow;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import dev.qanat.project.RouteHeader;
import dev.qanat.route.service.DataflowStatus;
import dev.qanat.route.service.Service;
import dev.qanat.run.History;
import dev.qanat.run.LiveRun;
import dev.qanat.run.OptionRules;
import dev.qanat.spi.Options;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The addresses under {@code /api/dataflows}, and {@code /api/service}. */
final class DataflowsApi {
    private static final int RECENT = 15;

    private final Service service;

    DataflowsApi(Service service) {
        this.service = service;
    }

    void service(ApiCall call) {
        call.json(
                200,
                new TreeMap<>(Map.of(
                        "ready", service.ready(), "clustered", service.clustered(), "problems", service.problems())));
    }

    void list(ApiCall call) {
        call.json(200, json(service.dataflows()));
    }

    void one(ApiCall call) {
        DataflowStatus status = status(call);
        Dataflow dataflow = status.dataflow();
        Map<String, @Nullable Object> json = json(List.of(status)).get(0);
        // A parameter's default may be a key, so only its name is told.
        json.put(
                "parameters",
                dataflow == null
                        ? List.of()
                        : List.copyOf(dataflow.spec().parameters().keySet()));
        json.put("incremental", dataflow != null && OptionRules.hasCursor(dataflow));
        json.put("queries", dataflow == null ? List.of() : DataflowDiagram.of(dataflow));
        call.json(200, json);
    }

    private List<Map<String, @Nullable Object>> json(List<DataflowStatus> statuses) {
        List<String> names = statuses.stream().map(DataflowStatus::name).toList();
        Map<String, List<History.Entry>> recent = service.runs().history().recent(names, RECENT);
        Map<String, Instant> successes = service.runs().history().lastSuccesses(names);
        List<LiveRun> live = service.runs().live();
        return statuses.stream()
                .map(status -> {
                    List<History.Entry> runs = recent.getOrDefault(status.name(), List.of());
                    Map<String, @Nullable Object> json = new LinkedHashMap<>();
                    json.put("name", status.name());
                    json.put(
                            "description",
                            status.dataflow() == null
                                    ? null
                                    : status.dataflow().spec().description());
                    json.put("state", status.state().name().toLowerCase(Locale.ROOT));
                    json.put("error", status.error());
                    json.put("triggers", status.triggers());
                    json.put("next", status.nextRun());
                    json.put("succeeded", successes.get(status.name()));
                    json.put("last", runs.isEmpty() ? null : runs.get(0).json());
                    json.put("recent", runs.stream().map(History.Entry::status).toList());
                    json.put(
                            "live",
                            live.stream()
                                    .filter(run -> !run.plan() && run.dataflow().equals(status.name()))
                                    .findFirst()
                                    .map(RunsApi::json)
                                    .orElse(null));
                    return json;
                })
                .toList();
    }

    void route(ApiCall call) {
        DataflowStatus status = status(call);
        if (status.route() == null) {
            throw new ApiError(409, String.valueOf(status.error()));
        }
        String text = RouteHeader.shown(status.route().text());
        call.json(200, new TreeMap<>(Map.of("edited", status.route().edited(), "text", text)));
    }

    void run(ApiCall call) {
        boolean wait = call.flag("wait");
        CompletableFuture<String> result = request(call, false);
        if (wait) {
            call.await(result);
        } else {
            call.json(202, new TreeMap<>(Map.of("dataflow", call.path("name"), "status", "accepted")));
        }
    }

    void plan(ApiCall call) {
        call.await(request(call, true));
    }

    private CompletableFuture<String> request(ApiCall call, boolean plan) {
        String name = name(call);
        Dataflow dataflow;
        try {
            dataflow = service.dataflow(name);
        } catch (Failure mistakes) {
            throw new ApiError(409, mistakes.message());
        }
        Options options = RunRequest.read(call.body(), plan);
        OptionRules.requireUseful(options.parameters().keySet(), options.range(), List.of(dataflow));
        return service.request(name, options);
    }

    void cancel(ApiCall call) {
        String name = name(call);
        if (!service.cancel(name)) {
            throw new ApiError(409, "Cannot cancel " + name + ": no run of it is under way or waiting.");
        }
        call.json(202, new TreeMap<>(Map.of("dataflow", name, "status", "accepted")));
    }

    private String name(ApiCall call) {
        String name = call.path("name");
        if (!service.has(name)) {
            throw unknown(service, name);
        }
        return name;
    }

    private DataflowStatus status(ApiCall call) {
        String name = call.path("name");
        return service.dataflows().stream()
                .filter(status -> status.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(service, name));
    }

    static ApiError unknown(Service service, String name) {
        return new ApiError(
                404,
                "Cannot find the dataflow " + Wording.quoted(name) + ". "
                        + Wording.suggestion(
                                name,
                                service.dataflows().stream()
                                        .map(DataflowStatus::name)
                                        .toList()));
    }
}
