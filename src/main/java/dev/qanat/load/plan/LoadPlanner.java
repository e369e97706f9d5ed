package dev.qanat.load.plan;

import dev.qanat.definition.Settings;
import dev.qanat.load.plan.LoadFacts.Target;
import dev.qanat.load.plan.LoadPlan.Hashes;
import dev.qanat.load.plan.LoadPlan.Strategy;
import dev.qanat.load.plan.LoadPlan.Transport;
import dev.qanat.load.plan.Obstacle.Shortcut;
import java.util.Optional;

/**
 * Picks the cheapest strategy by which a load can find its changes. Every strategy gives the same table and the same
 * counts. The planner reads and writes nothing itself: the same facts and answers always give the same plan.
 *
 * @param largeRows the number of rows below which a faster plan has too little to gain
 * @param comparison where rows are compared, if the settings decide that
 */
public record LoadPlanner(long largeRows, Settings.Comparison comparison) {
    /**
     * With more columns, sending the database a file is taken to be faster than converting it, however few rows differ.
     * The limit is an estimate between 13 columns, where it is slower, and 100, where it is faster.
     */
    private static final int WIDE = 30;

    public LoadPlan plan(LoadFacts facts, DestinationProbe probe) {
        return switch (facts.target()) {
            case EMPTY -> insertOnly(facts, probe, "the table is empty");
            case NO_KEY -> insertOnly(facts, probe, "there is no key");
            case NO_KEY_OVERLAPPING -> here(Hashes.NONE, "there is no key, and the table may have some of the rows");
            case SOME_KEYS ->
                comparison == Settings.Comparison.DATABASE
                        ? sync(facts, probe)
                        : here(Hashes.NONE, "the rows are few, and are looked up by key");
            case WHOLE_TABLE -> sync(facts, probe);
        };
    }

    private LoadPlan insertOnly(LoadFacts facts, DestinationProbe probe, String reason) {
        Hashes hashes = facts.target() == Target.EMPTY ? hashes(facts, probe) : Hashes.NONE;
        return plan(Strategy.INSERT_ONLY, transport(facts, probe, Shortcut.STREAMED_INSERT), hashes, reason);
    }

    private LoadPlan sync(LoadFacts facts, DestinationProbe probe) {
        boolean forced = comparison == Settings.Comparison.DATABASE;
        if (!isLarge(facts) && !forced) {
            return here(Hashes.NONE, "the load is small");
        }
        Optional<String> ruledOut = whyNotInDatabase(facts, probe);
        if (ruledOut.isPresent()) {
            return here(hashes(facts, probe), ruledOut.get());
        }
        if (forced || probe.mostRowsDiffer()) {
            return plan(
                    Strategy.COMPARE_IN_DATABASE,
                    transport(facts, probe, Shortcut.STREAMED_COMPARISON),
                    Hashes.NONE,
                    forced ? "qanat.plan.compare says so" : "most rows of a sample differ");
        }
        return facts.columns() > WIDE && transport(facts, probe, Shortcut.STREAMED_COMPARISON) == Transport.FILE
                ? plan(Strategy.COMPARE_IN_DATABASE, Transport.FILE, hashes(facts, probe), "the rows are wide")
                : here(hashes(facts, probe), "few rows of a sample differ");
    }

    private Optional<String> whyNotInDatabase(LoadFacts facts, DestinationProbe probe) {
        if (comparison == Settings.Comparison.HERE) {
            return Optional.of("qanat.plan.compare says so");
        }
        if (comparison == Settings.Comparison.AUTO && !probe.comparesFaster()) {
            return Optional.of("the destination would be no faster");
        }
        return first(facts, Shortcut.DATABASE_COMPARISON).map(Obstacle::clause).or(() -> Optional.of(
                        "the destination cannot compare these columns")
                .filter(why -> !probe.canCompare()));
    }

    private Transport transport(LoadFacts facts, DestinationProbe probe, Shortcut streaming) {
        if (!allows(facts, streaming)) {
            return Transport.BUFFERED;
        }
        return probe.takesFile() ? Transport.FILE : probe.takesNativeRows() ? Transport.NATIVE : Transport.STREAMED;
    }

    private Hashes hashes(LoadFacts facts, DestinationProbe probe) {
        if (!allows(facts, Shortcut.CONVERTED_HASHES) || !probe.isVersioned()) {
            return Hashes.NONE;
        }
        return allows(facts, Shortcut.SOURCE_HASHES) ? Hashes.SOURCE : Hashes.CONVERTED;
    }

    /** Streaming and hashes both go through the whole table, which would be a waste for a few keys. */
    private boolean allows(LoadFacts facts, Shortcut shortcut) {
        return isLarge(facts)
                && facts.target() != Target.SOME_KEYS
                && first(facts, shortcut).isEmpty();
    }

    private static LoadPlan plan(Strategy strategy, Transport transport, Hashes hashes, String reason) {
        String how =
                switch (transport) {
                    case BUFFERED -> "";
                    case STREAMED -> ", and the rows are sent as they are read";
                    case FILE -> ", and the file is sent as it is";
                    case NATIVE -> ", and the rows are passed on in binary";
                };
        return new LoadPlan(strategy, transport, hashes, reason + how);
    }

    private static LoadPlan here(Hashes hashes, String reason) {
        return plan(Strategy.COMPARE_HERE, Transport.BUFFERED, hashes, reason);
    }

    private boolean isLarge(LoadFacts facts) {
        return facts.rows() >= largeRows;
    }

    private static Optional<Obstacle> first(LoadFacts facts, Shortcut shortcut) {
        return facts.obstacles().stream()
                .filter(obstacle -> obstacle.blocks(shortcut))
                .sorted()
                .findFirst();
    }
}
