package dev.qanat.source.http;

import dev.qanat.source.json.RecordPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The headers and fields around one list of a reply: those that may say how its paging stands. */
final class Envelope {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern HEADER_PREFIX =
            Pattern.compile("^(x-)?((wp|ms|api|pagination|paging|page(?=-total))-)?");

    /** Objects in which APIs say how their paging stands. Such a field anywhere else may be about another list. */
    private static final Pattern PAGING_OBJECT = Pattern.compile(
            ".*meta(data)?|pag(e|es|er|ing|ination)(info|data|details)?|links|cursors?|(result)?info|additionaldata|attr");

    private static final Pattern PAGING_FIELD = Pattern.compile(
            "(current)?page(number|size)?|perpage|limit|offset|skip|start(at|index)|maxresults|has(more|next(page)?)");
    private static final Pattern GENERIC_LIST =
            Pattern.compile("data|results?|records|rows|values?|hits|content|entries|elements|objects|edges|nodes");
    private static final Pattern ID = Pattern.compile("id|uuid|guid|sku|isbn");
    private static final Pattern DOCUMENT_ID = Pattern.compile("(order|invoice|cart|receipt|quote)(id|no|number)?");
    private static final int DEEPEST = 3;

    /** What the object that holds a field is. In a record, {@code total} may be money and {@code next} another record. */
    enum Holder {
        PAGE,
        RECORD,
        UNKNOWN
    }

    /**
     * A header, or a field with its value.
     *
     * @param name in lower case, less punctuation and any prefix such as {@code x-} or {@code @odata.}
     * @param label what messages call it
     * @param object the JSON object that holds it; empty for a header
     */
    record Field(String name, String label, @Nullable Object value, Holder holder, Map<?, ?> object) {}

    private final List<Field> fields = new ArrayList<>();
    private @Nullable List<?> list;
    private String listName = "";
    private boolean inRecord;

    /**
     * What stands around the list at a path. A path that leads through a list, such as edges.node, means that one.
     *
     * @param doubtful what an object is taken for if it looks like neither a page nor a record
     */
    Envelope(Map<String, String> headers, @Nullable Object root, String path, Holder doubtful) {
        headers.forEach((header, value) -> fields.add(new Field(
                simple(HEADER_PREFIX.matcher(header).replaceFirst("")),
                "header " + header,
                value.strip(),
                Holder.PAGE,
                Map.of())));
        Object at = root;
        String passed = "";
        String rest = RecordPath.plain(path);
        while (!rest.isEmpty() && (at instanceof Map || (at instanceof List && rest.matches("\\d{1,9}(\\..*)?")))) {
            String step = rest.replaceFirst("\\..*", "");
            if (at instanceof Map<?, ?> object) {
                step = key(object, rest).orElse(rest);
                listName = simple(step);
                Holder holder = holder(object, listName, doubtful);
                inRecord |= holder == Holder.RECORD;
                collect(object, passed, step, holder, DEEPEST);
                at = object.get(step);
            } else if (at instanceof List<?> items) {
                at = Integer.parseInt(step) < items.size() ? items.get(Integer.parseInt(step)) : null;
            }
            passed += step + ".";
            rest = rest.substring(Math.min(rest.length(), step.length() + 1));
        }
        list = at instanceof List<?> items ? items : null;
    }

    /** A key may have dots of its own, so the longest is taken. */
    private static Optional<String> key(Map<?, ?> object, String path) {
        return object.keySet().stream()
                .map(String::valueOf)
                .filter(key -> path.equals(key) || path.startsWith(key + "."))
                .max(Comparator.comparing(String::length));
    }

    static String simple(Object name) {
        return PUNCTUATION.matcher(name.toString().toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Whether an object has a field whose {@link #simple} name matches. */
    static boolean has(Map<?, ?> object, Pattern name) {
        return object.keySet().stream()
                .anyMatch(key -> name.matcher(simple(key)).matches());
    }

    private static Holder holder(Map<?, ?> object, String listName, Holder doubtful) {
        if (has(object, PAGING_FIELD) || GENERIC_LIST.matcher(listName).matches()) {
            return Holder.PAGE;
        }
        // With nothing but the list and one field beside it, order_id only repeats the request.
        return has(object, ID) || (has(object, DOCUMENT_ID) && object.size() > 3) ? Holder.RECORD : doubtful;
    }

    private void collect(Map<?, ?> object, String prefix, String listKey, Holder holder, int depth) {
        object.forEach((written, value) -> {
            String key = String.valueOf(written);
            // OData's annotations: @odata.count, or Lines@odata.count if it is about the list Lines.
            int at = key.indexOf('@');
            if (key.equals(listKey) || (at > 0 && !key.substring(0, at).equals(listKey))) {
                return;
            }
            String name = simple(at >= 0 || key.startsWith("odata.") ? key.replaceFirst("(?s).*[@.]", "") : key);
            String label = "field " + prefix + key;
            if (value instanceof Map<?, ?> inner && PAGING_OBJECT.matcher(name).matches()) {
                if (depth > 0) {
                    boolean paging = name.startsWith("pag") || holder != Holder.RECORD;
                    collect(inner, prefix + key + ".", "", paging ? Holder.PAGE : holder(inner, holder), depth - 1);
                }
            } else if (value instanceof List<?> links && name.matches("links?")) {
                links.stream()
                        .filter(Envelope::isNextLink)
                        .forEach(link -> fields.add(new Field("next", label, link, holder, object)));
            } else {
                boolean annotation = at >= 0 || key.startsWith("odata.") || key.startsWith("__");
                fields.add(new Field(name, label, value, annotation ? Holder.PAGE : holder, object));
            }
        });
    }

    private static Holder holder(Map<?, ?> inner, Holder outer) {
        return has(inner, PAGING_FIELD) ? Holder.PAGE : outer;
    }

    private static boolean isNextLink(@Nullable Object link) {
        return link instanceof Map<?, ?> parts
                && ("next".equals(parts.get("rel")) || "next".equals(parts.get("relation")));
    }

    Stream<Field> named(Pattern name) {
        return fields.stream().filter(field -> name.matcher(field.name()).matches());
    }

    /** The fields that count the list by its name, such as total_orders or comments_count. */
    Stream<Field> countsOfList() {
        return fields.stream()
                .filter(field -> !listName.isEmpty()
                        && (field.name().equals("total" + listName)
                                || field.name().equals(listName + "count")));
    }

    /** Empty if the path leads to no list. */
    Optional<List<?>> list() {
        return Optional.ofNullable(list);
    }

    /** Whether the list is a part of one record, as an order's lines are. */
    boolean inRecord() {
        return inRecord;
    }
}
