package dev.qanat.rows.type;

/** A list, struct, map or JSON value in the workspace. Its plain text is JSON. */
public record NestedType(String sql) implements Type {
    public static final NestedType JSON = new NestedType("JSON");

    @Override
    public String label() {
        return equals(JSON) ? "json" : sql;
    }

    @Override
    public String parse(String text, Leeway leeway) {
        return Patterns.when("json_valid(" + text + ")", restore(text));
    }

    @Override
    public String refusal(String text) {
        return "'is not JSON of the right shape'";
    }

    @Override
    public String format(String value) {
        return Type.super.format(equals(JSON) ? value : "to_json(" + value + ")");
    }

    @Override
    public String restore(String text) {
        return Type.super.restore("TRY_CAST(" + text + " AS JSON)");
    }
}
