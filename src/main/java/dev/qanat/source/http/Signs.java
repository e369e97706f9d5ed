package dev.qanat.source.http;

import dev.qanat.connection.http.Addresses;
import dev.qanat.connection.http.Outline;
import dev.qanat.connection.http.Reply;
import dev.qanat.source.http.Envelope.Field;
import dev.qanat.source.http.Envelope.Holder;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one reply says about the rest of a list. APIs have no standard for this, so it goes by the names that they use.
 * {@link Completeness} weighs the signs.
 */
public final class Signs {
    private static final Pattern MORE = Pattern.compile(
            "(has|is)(more|next)(pages?|results|records|items|rows|data)?|more(results|records|items|pages)(available|incollection)?");
    private static final Pattern MORE_OF_PAGE = Pattern.compile("more");
    private static final Pattern LAST = Pattern.compile("(is)?last(page)?|endofstream");
    private static final Pattern NOT_FIRST = Pattern.compile("hasprev(ious)?(page)?");
    private static final Pattern FIRST = Pattern.compile("(is)?first(page)?");
    private static final Pattern TRUNCATED =
            Pattern.compile("(is|results?)?truncated|exceededtransferlimit|limit(reached|exceeded)");
    private static final Pattern INCOMPLETE =
            Pattern.compile("(is)?(incomplete|partial)(results?|search|data)?|timedout");
    private static final Pattern DONE = Pattern.compile("done|(is)?complete");

    private static final Pattern NEXT = Pattern.compile("next(page)?");
    private static final Pattern LEAD = Pattern.compile(
            "next(page)?(link|cursor|token|url|uri|href|marker|key|number)?|nextrecordsurl|(next)?continuation(token)?|lastevaluatedkey");
    private static final Pattern CURSOR = Pattern.compile(
            "(end|after)?cursor|after|(page|scroll)(token|id)|marker|bookmark|continue|next(offset|start|skip)|offset");
    private static final Pattern PAGE_SIZE = Pattern.compile("limit|perpage|pagesize|maxresults");
    private static final Pattern POSITION = Pattern.compile("(current)?page(number)?|offset|skip|start(at|index)?");

    private static final Pattern TOTAL = Pattern.compile(
            "total(count|size|(items?|elements?|results?|records?|rows?|hits|matches)(count)?|entries|found|available)|numfound|nbhits|numbermatched");
    private static final Pattern PLAIN_TOTAL = Pattern.compile("total");
    private static final Pattern COUNT = Pattern.compile("(items?|results?|records?|rows?)?count");
    private static final Pattern PAGES = Pattern.compile("totalpages?(count)?|lastpage|(num|nb|numberof)pages");
    private static final Pattern PAGES_OF_PAGE = Pattern.compile("pages|pagecount");
    private static final Pattern RANGE = Pattern.compile("(\\w+[ =])?(?:(\\d{1,18})-(\\d{1,18})|\\*)/(\\d{1,18})");
    private static final Pattern MONEY = Pattern.compile("currency.*|subtotal|tax.*|vat|discount.*|shipping|paid");
    private static final Pattern PRICE = Pattern.compile(".*(amount|price|total|cost)");
    private static final Pattern QUANTITY = Pattern.compile("qty|quantity");
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    /**
     * A number of rows or pages.
     *
     * @param label what messages call the field or header that gives it
     * @param ambiguous whether its name may also mean the size of one page
     */
    record Count(long value, String label, boolean ambiguous) {}

    private final Envelope envelope;
    private final Map<String, String> headers;
    private final @Nullable String askedCount;

    private Signs(Map<String, String> headers, @Nullable String askedCount, Envelope envelope) {
        this.envelope = envelope;
        this.headers = headers;
        this.askedCount = askedCount;
    }

    /** The signs for the list at the path {@code records}, which is empty if the reply itself is the rows. */
    public static Signs of(Reply reply, Outline fields, String records) {
        return new Signs(
                reply.headers(),
                Addresses.parameters(reply.call().address()).get("count"),
                new Envelope(reply.headers(), fields.root(), records, Holder.UNKNOWN));
    }

    /** The same for data that came another way, with any headers by their names in lower case. */
    public static Signs of(Map<String, String> headers, Outline fields, String records) {
        return new Signs(headers, null, new Envelope(headers, fields.root(), records, Holder.UNKNOWN));
    }

    /** The signs for a list inside a row, where an object that does not look like a page is taken for a record. */
    public static Signs inRow(Outline value, String list) {
        return new Signs(Map.of(), null, new Envelope(Map.of(), value.root(), list, Holder.RECORD));
    }

    /** The list that the signs are about, if it is one of JSON. */
    Optional<List<?>> list() {
        return envelope.list();
    }

    /** Whether a flag says that more pages follow, or that none does; empty if there is no flag. */
    public Optional<Boolean> more() {
        return moreFlags().map(Map.Entry::getValue).reduce(Boolean::logicalOr);
    }

    /** The flag that says that more pages follow. */
    Optional<String> moreFlag() {
        return moreFlags().filter(Map.Entry::getValue).map(Map.Entry::getKey).findFirst();
    }

    private Stream<Map.Entry<String, Boolean>> moreFlags() {
        return Stream.concat(
                Stream.concat(envelope.named(MORE), outsideRecords(MORE_OF_PAGE))
                        .flatMap(field -> flag(field).map(more -> Map.entry(field.label(), more)).stream()),
                // A number here is that of the last page.
                outsideRecords(LAST)
                        .filter(field -> field.value() instanceof Boolean)
                        .map(field -> Map.entry(field.label(), Boolean.FALSE.equals(field.value()))));
    }

    /** The flag that says that the list was cut at some limit. A further page may have the rest. */
    Optional<String> truncated() {
        return Stream.concat(
                        flagged(outsideRecords(TRUNCATED), true),
                        flagged(envelope.named(DONE).filter(field -> field.holder() == Holder.PAGE), false))
                .findFirst();
    }

    /** The flag that says that the server left out rows which no page will bring. */
    Optional<String> incomplete() {
        return flagged(outsideRecords(INCOMPLETE), true).findFirst();
    }

    /** Whether the reply says that a page comes before it. */
    boolean hasPrevious() {
        return Stream.concat(flagged(envelope.named(FIRST), false), flagged(envelope.named(NOT_FIRST), true))
                .findAny()
                .isPresent();
    }

    /** Whether the field for the next page is there, and null. */
    boolean hasNullNext() {
        return envelope.named(NEXT).anyMatch(field -> field.value() == null);
    }

    /** The header or field that leads to a next page. */
    public Optional<String> lead() {
        return Reply.nextLink(headers.getOrDefault("link", ""))
                .map(link -> "Link header")
                .or(() -> leads().map(Field::label).findFirst());
    }

    /** The links and cursors in the fields that lead on, or that may. */
    public List<String> targets() {
        return Stream.concat(
                        Reply.nextLink(headers.getOrDefault("link", "")).stream(),
                        Stream.concat(leads(), cursors()).flatMap(field -> texts(field.value())))
                .toList();
    }

    private Stream<Field> leads() {
        return envelope.named(LEAD)
                .filter(field -> texts(field.value()).findAny().isPresent() && !isNextRecord(field));
    }

    /** A record's own {@code next} is a number, an address with no query, or any name if it has no list of records. */
    private boolean isNextRecord(Field field) {
        if (field.holder() != Holder.RECORD || !field.name().equals("next")) {
            return false;
        }
        boolean records = list().orElse(List.of()).stream().anyMatch(Map.class::isInstance);
        return texts(field.value()).noneMatch(text -> text.matches("(?is).*(\\?|page|cursor|offset).*"))
                && (!records
                        || field.value() instanceof Map
                        || texts(field.value()).allMatch(text -> text.matches("(?s)(.*/)?\\d+/?")));
    }

    /**
     * A weak sign of more, which some APIs also give on their last page: a cursor that is not called the next one, or a
     * page that is full.
     */
    Optional<String> hint(long rows) {
        boolean placed = envelope.named(POSITION).findAny().isPresent();
        return Stream.concat(
                        cursors(),
                        envelope.named(PAGE_SIZE)
                                .filter(size -> placed && whole(size.value()).equals(Optional.of(rows))))
                .filter(field -> rows > 0 && !hasNullNext())
                .map(Field::label)
                .findFirst();
    }

    /** An offset that is a number only repeats the request; one that is not is a cursor. */
    private Stream<Field> cursors() {
        return outsideRecords(CURSOR)
                .filter(field -> texts(field.value()).findAny().isPresent())
                .filter(field ->
                        !field.name().equals("offset") || whole(field.value()).isEmpty());
    }

    /** How many rows all the pages have. */
    Optional<Count> total() {
        Stream<Field> totals = Stream.of(
                        envelope.named(TOTAL)
                                .filter(field -> field.holder() != Holder.RECORD
                                        || field.name().equals("totalcount")),
                        envelope.countsOfList().filter(field -> field.holder() != Holder.RECORD || !countsQuantities()),
                        outsideRecords(PLAIN_TOTAL).filter(field -> !isAmount(field)))
                .flatMap(fields -> fields);
        // Beside a total, or where the request has one, a count is the size of the page.
        Stream<Field> counts = outsideRecords(COUNT)
                .filter(field -> !String.valueOf(field.value()).equals(askedCount));
        return Stream.concat(totals.flatMap(this::count), rangeOfRows().stream())
                .max(Comparator.comparing(Count::value))
                .or(() -> counts.flatMap(this::count).max(Comparator.comparing(Count::value)))
                // Around one record, a total of one counts the record.
                .filter(total -> total.value() > 1 || !envelope.inRecord());
    }

    /** Whether there is a total, or a flag or header of rows that are left out. */
    public boolean isAboutMore() {
        return Stream.of(total(), pages(), truncated(), incomplete()).anyMatch(Optional::isPresent) || isByteRange();
    }

    /** Whether a sign can be weighed only against the number of rows. */
    public boolean needsCount() {
        return total().isPresent() || envelope.named(PAGE_SIZE).findAny().isPresent();
    }

    /** Empty too if the number is the size of another list beside it. */
    private Stream<Count> count(Field field) {
        Object value = field.value() instanceof Map<?, ?> inner ? inner.get("value") : field.value();
        List<?> own = list().orElse(List.of());
        return whole(value).stream()
                .filter(number -> own.size() == number
                        || field.object().values().stream()
                                .noneMatch(other -> other instanceof List<?> items
                                        && items.size() == number
                                        && items.stream().anyMatch(Map.class::isInstance)
                                        && own.stream().noneMatch(Map.class::isInstance)))
                .map(number -> new Count(
                        number, field.label(), COUNT.matcher(field.name()).matches()));
    }

    /** In a cart, total_items adds up the quantities. */
    private boolean countsQuantities() {
        return list().orElse(List.of()).stream()
                .anyMatch(row -> row instanceof Map<?, ?> fields && Envelope.has(fields, QUANTITY));
    }

    /** Whether a total is money: it has decimals, stands beside a currency or a tax, or adds up the rows' prices. */
    private boolean isAmount(Field total) {
        if (String.valueOf(total.value()).contains(".")
                || (total.holder() != Holder.PAGE && Envelope.has(total.object(), MONEY))) {
            return true;
        }
        BigDecimal prices = BigDecimal.ZERO;
        BigDecimal products = BigDecimal.ZERO;
        for (Object row : list().orElse(List.of())) {
            BigDecimal price = number(row, PRICE).orElse(BigDecimal.ZERO);
            prices = prices.add(price);
            products = products.add(price.multiply(number(row, QUANTITY).orElse(BigDecimal.ONE)));
        }
        return total.holder() != Holder.PAGE
                && Stream.of(prices, products)
                        .anyMatch(sum -> sum.signum() > 0
                                && sum.stripTrailingZeros().toPlainString().equals(String.valueOf(total.value())));
    }

    private static Optional<BigDecimal> number(@Nullable Object row, Pattern name) {
        return (row instanceof Map<?, ?> fields ? fields : Map.of())
                .entrySet().stream()
                        .filter(field -> field.getValue() instanceof BigDecimal
                                && name.matcher(Envelope.simple(field.getKey())).matches())
                        .map(field -> (BigDecimal) field.getValue())
                        .findFirst();
    }

    private Optional<Count> rangeOfRows() {
        Matcher range = RANGE.matcher(headers.getOrDefault("content-range", "").strip());
        return range.matches() && !range.group().startsWith("bytes")
                ? Optional.of(new Count(Long.parseLong(range.group(4)), "header content-range", false))
                : Optional.empty();
    }

    /** Whether a Content-Range header says that the body is only some of a file's bytes. */
    boolean isByteRange() {
        Matcher range = RANGE.matcher(headers.getOrDefault("content-range", "").strip());
        return range.matches()
                && range.group().startsWith("bytes")
                && range.group(2) != null
                && Long.parseLong(range.group(3)) - Long.parseLong(range.group(2)) + 1 < Long.parseLong(range.group(4));
    }

    /** How many pages there are. */
    Optional<Count> pages() {
        return Stream.concat(
                        outsideRecords(PAGES),
                        envelope.named(PAGES_OF_PAGE).filter(field -> field.holder() == Holder.PAGE))
                .flatMap(field -> whole(field.value()).map(number -> new Count(number, field.label(), false)).stream())
                .findFirst();
    }

    private Stream<Field> outsideRecords(Pattern name) {
        return envelope.named(name).filter(field -> field.holder() != Holder.RECORD);
    }

    private static Stream<String> flagged(Stream<Field> fields, boolean value) {
        return fields.filter(field -> flag(field).equals(Optional.of(value))).map(Field::label);
    }

    private static Optional<Boolean> flag(Field field) {
        String text =
                field.value() instanceof Map || field.value() instanceof List ? "" : String.valueOf(field.value());
        return text.matches("(?i)true|false|1|0") ? Optional.of(text.matches("(?i)true|1")) : Optional.empty();
    }

    private static Optional<Long> whole(@Nullable Object value) {
        return Optional.ofNullable(value)
                .filter(given -> given instanceof Number || given instanceof String)
                .map(given -> given.toString().replaceFirst("\\.0+$", ""))
                .filter(text -> DIGITS.matcher(text).matches())
                .map(Long::valueOf);
    }

    /** The texts in a link or a cursor, which may be an object. Zero, minus one and false are ways to say "none". */
    private static Stream<String> texts(@Nullable Object value) {
        if (value instanceof Map<?, ?> parts) {
            return parts.entrySet().stream()
                    .filter(part -> !String.valueOf(part.getKey()).matches("rel|relation|method|type|title"))
                    .map(Map.Entry::getValue)
                    .filter(Objects::nonNull)
                    .flatMap(Signs::texts);
        }
        return value == null || value instanceof List
                ? Stream.empty()
                : Stream.of(value.toString()).filter(text -> !text.matches("\\s*|0|-1|false|null"));
    }
}
