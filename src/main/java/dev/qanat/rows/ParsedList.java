package dev.qanat.rows;

import dev.qanat.rows.type.NestedType;
import dev.qanat.rows.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Texts of a row that are all parsed in the same way, as one list. DuckDB then plans the parser once, and not once for
 * each column, which takes about as long as running it on ten thousand values.
 */
final class ParsedList {
    private static final String TEXT = Rows.HIDDEN + "text";

    private final Parser parser;
    private final String texts;
    private final String values;
    private final String refusals;
    private final List<String> items = new ArrayList<>();

    /** @param xml whether the text comes from XML, which has a remedy of its own */
    record Parser(Type target, Type.ParseOptions options, boolean xml) {
        String value(String text) {
            return target.parse(text, options);
        }

        /** SQL for why {@link #value} is null. */
        String refusal(String text) {
            return xml && target.equals(NestedType.JSON)
                    ? "'is not JSON (if it is a list of one, name its element under lists)'"
                    : target.parseError(text);
        }
    }

    ParsedList(Workspace workspace, Parser parser) {
        this.parser = parser;
        this.texts = workspace.name("texts");
        this.values = workspace.name("values");
        this.refusals = workspace.name("refusals");
    }

    /** Adds SQL for a text, and gives its place in the list. */
    int add(String text) {
        items.add(text);
        return items.size();
    }

    String value(int place) {
        return values + "[" + place + "]";
    }

    /** SQL for why a text has no value; null if it has one, or is null itself. */
    String refusal(int place) {
        return refusals + "[" + place + "]";
    }

    /** SQL for whether any text has a {@link #refusal}. */
    String anyRefused() {
        return "list_count(" + values + ") < list_count(" + texts + ")";
    }

    /** The select item that gathers the texts. */
    String textsItem() {
        return texts + ": [" + String.join(", ", items) + "]";
    }

    /** The select items that parse them, over a relation with {@link #textsItem}. */
    String parsedItems() {
        String value = parser.value(TEXT);
        String refusal =
                "CASE WHEN %s IS NOT NULL AND (%s) IS NULL THEN %s END".formatted(TEXT, value, parser.refusal(TEXT));
        return transformed(values, value) + ", " + transformed(refusals, refusal);
    }

    private String transformed(String name, String item) {
        return "%s: list_transform(%s, lambda %s: %s)".formatted(name, texts, TEXT, item);
    }
}
