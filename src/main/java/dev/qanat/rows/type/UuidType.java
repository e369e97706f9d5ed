package dev.qanat.rows.type;

/** A GUID, written with or without hyphens and braces. */
public enum UuidType implements Type {
    UUID;

    @Override
    public String sql() {
        return "UUID";
    }

    @Override
    public String label() {
        return "uuid";
    }

    @Override
    public String parse(String text, Leeway leeway) {
        String digits = "([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})";
        return Patterns.when(Patterns.matches(text, "(?i)" + digits + "|\\{" + digits + "\\}"), restore(text));
    }

    @Override
    public String refusal(String text) {
        return "'is not a GUID'";
    }
}
