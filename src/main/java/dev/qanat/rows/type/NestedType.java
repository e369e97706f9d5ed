package dev.qanat.rows.type;

import java.util.regex.Pattern;

/** A list, struct, map or JSON value in the workspace. Its plain text is JSON. */
public record NestedType(String sql) implements Type {
    public static final NestedType JSON = new NestedType("JSON");
    private static final Pattern ALL_FRACTION = Pattern.compile("DECIMAL\\((\\d+), ?\\1\\)");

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
        // For a decimal with no whole digits DuckDB writes .5, which is not JSON.
        String roomy = ALL_FRACTION.matcher(sql).replaceAll(decimal -> {
            int scale = Integer.parseInt(decimal.group(1));
            return new DecimalType(scale + 1, scale).sql();
        });
        return Type.super.format(equals(JSON) ? value : "to_json(CAST(" + value + " AS " + roomy + "))");
    }

    @Override
    public String restore(String text) {
        return Type.super.restore("TRY_CAST(" + text + " AS JSON)");
    }
}
