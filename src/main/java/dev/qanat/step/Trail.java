package dev.qanat.step;

import dev.qanat.definition.Query;
import dev.qanat.rows.Origin;
import dev.qanat.rows.Rows;
import dev.qanat.run.Run;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Where the rows stood after each step of a run, so that a bad row's number can be read again by a later run. */
public final class Trail {
    private final List<Stop> stops = new CopyOnWriteArrayList<>();

    private record Stop(String query, String step, Origin origin) {}

    private Trail() {}

    public static Trail of(Run run) {
        return run.part(Trail.class, Trail::new);
    }

    Rows passed(Query query, String step, Rows rows) {
        stops.add(new Stop(query.name(), step, rows.origin()));
        return rows;
    }

    /** The origin that rows from the same place as {@code origin}'s had after a step, if they went through it. */
    public Optional<Origin> after(Query query, String step, Origin origin) {
        return stops.stream()
                .filter(stop -> stop.query().equals(query.name()) && stop.step().equals(step))
                .map(Stop::origin)
                .filter(found -> found.places().equals(origin.places()))
                .findFirst();
    }
}
