package dev.qanat.definition;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step. Exactly one of its keys, beside {@code name}, is given. */
public record StepSpec(
        @Doc("A name for the step, in routes, the history and preview --step.") @Nullable String name,
        @Doc("Keeps the rows that meet a condition.") @Nullable String filter,
        @Doc("Adds or replaces columns: name, then expression.") Map<String, String> add,
        @Doc("Renames columns: old name, then new name.") Map<String, String> rename,
        @Doc("Keeps only these columns, in this order.") List<String> select,
        @Doc("Removes these columns.") List<String> drop,
        @Doc("Converts columns exactly: name, then type.") Map<String, String> cast,
        @Doc("Any query over input and the dataflow's other queries.") @Nullable String sql) {

    /** The keys that say what the step does; one in a valid step. */
    public List<String> kinds() {
        return Specs.given(this).stream().filter(key -> !key.equals("name")).toList();
    }

    public String kind() {
        return kinds().get(0);
    }
}
