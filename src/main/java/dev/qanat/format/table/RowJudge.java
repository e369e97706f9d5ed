package dev.qanat.format.table;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Classifies a row at the edge of a table as data, or as totals or a note. The evidence is its words, its shape, a
 * blank row before it, and numbers that are the sums of the other rows. A row is left out only if the evidence agrees;
 * if it conflicts, the row is doubtful.
 *
 * @param profile the profile of rows that are known to be data
 * @param minCells how many cells a row of a text file must have; 0 for a sheet
 */
record RowJudge(Profile profile, int width, int minCells) {
    private static final Pattern FOOTNOTE = Pattern.compile("(?s)([*#©†‡¹²³※]|//|\\(c\\)|[(\\[]?\\d[)\\]] ).*");

    /** As in "Källa: SCB". */
    private static final Pattern CAPTIONED = Pattern.compile("(?s)\\p{L}[\\p{L} ]*(:\\s|\uFF1A).*\\p{L}.*");

    /** Punctuation that notes have, and that the names in a first column mostly lack. */
    private static final String NOTE_PUNCTUATION = "*[(:./,\uFF1A";

    private static final Pattern NUMBERED = Pattern.compile("\\D*\\d[\\d,. ]{0,15}\\D*");
    private static final Pattern LOWER_CASE_WORD = Pattern.compile("\\s\\p{Ll}");
    private static final int MIN_SENTENCE_WORDS = 6;

    enum Verdict {
        DATA,
        /** The row alone shows too little, but it may continue a footer that starts above it. */
        DATA_UNLESS_IN_FOOTER,
        /** Totals or a note. */
        NOT_DATA,
        DOUBTFUL
    }

    /** Classifies a row. {@code sums} and {@code count} cover the rows above it. */
    Verdict classify(Line row, boolean afterBlankRow, ColumnSums sums, long count) {
        if (profile.size() == 0) {
            return Verdict.DATA;
        }
        String text = row.text();
        if (Vocabulary.COUNT.is(text)
                && NUMBERED.matcher(text).matches()
                && (isUnlikeData(row) || text.startsWith("("))) {
            return Long.parseLong(text.replaceAll("\\D", "")) == count ? Verdict.NOT_DATA : Verdict.DOUBTFUL;
        }
        if (width < 2) {
            return Verdict.DATA;
        }
        if (row.isHorizontalRule()) {
            return Verdict.NOT_DATA;
        }
        Verdict verdict = asSummary(row, afterBlankRow);
        verdict = verdict == Verdict.DATA && hasFigures(row) ? asTotals(row, afterBlankRow, sums) : verdict;
        verdict = verdict == Verdict.DATA ? asNote(row, text, afterBlankRow) : verdict;
        return verdict == Verdict.DATA && mayContinueFooter(row) ? Verdict.DATA_UNLESS_IN_FOOTER : verdict;
    }

    private boolean mayContinueFooter(Line row) {
        boolean worded =
                labels(row).stream().anyMatch(label -> Vocabulary.TOTAL.isIn(label) || Vocabulary.SUMMARY.isIn(label));
        return (worded && (!hasKey(row) || isUnlikeData(row)))
                || (isUnlikeData(row) && (row.mayBeNote() || row.cell(firstUsedColumn()) == null));
    }

    /**
     * Tests for a balance or another figure that no sum confirms. Such a row lacks the date that rows start with, or
     * stands apart.
     */
    Verdict asSummary(Line row, boolean afterBlankRow) {
        List<String> labels = hasFigures(row) ? labels(row) : List.of();
        boolean balance = labels.stream().anyMatch(Vocabulary.BALANCE::isLabel);
        if (profile.size() == 0) {
            return balance && row.filled().size() < width ? Verdict.NOT_DATA : Verdict.DATA;
        }
        boolean labelled = labels.stream().anyMatch(Vocabulary::isBalance);
        if (!lacksKey(row) && !(balance && afterBlankRow && isUnlikeData(row))) {
            return labelled && afterBlankRow ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        // "New Balance" is also the name of a shop.
        if (labelled && labels.stream().noneMatch("New Balance"::equalsIgnoreCase)) {
            return Verdict.NOT_DATA;
        }
        return labels.stream().anyMatch(Vocabulary.BALANCE::isIn) ? Verdict.DOUBTFUL : Verdict.DATA;
    }

    private Verdict asTotals(Line row, boolean afterBlankRow, ColumnSums sums) {
        List<String> labels = labels(row);
        if (labels.stream().anyMatch(Vocabulary.SUMMARY::isLabel) && !hasKey(row) && sums.isAveragedBy(row)) {
            return Verdict.NOT_DATA;
        }
        boolean unlikeData = isUnlikeData(row);
        int word = labelScore(row);
        int sum = sumScore(row, sums, word > 0);
        boolean startsLikeData = row.cell(firstUsedColumn()) != null && sum < 2 && !afterBlankRow;
        if ((word == 0 && (hasKey(row) || startsLikeData)) || (word == 1 && sum == 0 && hasKey(row))) {
            return Verdict.DATA;
        }
        int score = word
                + sum
                + (unlikeData ? 1 : 0)
                + (afterBlankRow && (word + sum > 0 || row.cell(firstUsedColumn()) == null) ? 1 : 0);
        boolean unlabelled = unlikeData && labels.isEmpty();
        // A complete row that has the word among others may be a payment of "the total balance".
        boolean likeData =
                word == 1 && !unlikeData && !afterBlankRow && sums.matches(row).count() < 2;
        if (sum > 0 && score > 2 && (word > 0 || unlabelled) && !likeData) {
            return Verdict.NOT_DATA;
        }
        return score > 1 || ((word > 0 || unlabelled) && sums.isApproachedBy(row)) ? Verdict.DOUBTFUL : Verdict.DATA;
    }

    /** Scores 2 for a label that is just a word for totals, and 1 for a label that has such a word among others. */
    private int labelScore(Line row) {
        List<String> labels = labels(row);
        if (labels.stream().anyMatch(Vocabulary.TOTAL::isLabel) && (labels.size() == 1 || isUnlikeData(row))) {
            return 2;
        }
        return hasTotalLabel(row) ? 1 : 0;
    }

    /** Scores 2 for a matching sum that is unlikely to be chance, and 1 for any other matching sum. */
    private static int sumScore(Line row, ColumnSums sums, boolean labelled) {
        int[] matches = sums.matches(row).toArray();
        long terms = sums.terms(matches);
        int digits = IntStream.of(matches)
                .mapToObj(i -> String.valueOf(row.cell(i)).replaceAll("\\D", ""))
                .distinct()
                .mapToInt(String::length)
                .sum();
        boolean telling = digits > 2 && (labelled || matches.length * 2L >= sums.numbersOf(row));
        if (telling && terms > (labelled && matches.length > 1 ? 1 : 2)) {
            return 2;
        }
        return terms > (labelled ? 0 : 1) ? 1 : 0;
    }

    private Verdict asNote(Line row, String text, boolean afterBlankRow) {
        if (!row.mayBeNote() || !isUnlikeData(row) || hasKey(row)) {
            return Verdict.DATA;
        }
        // Colours, tags and the numbers of orders start like comments.
        String start = text.substring(0, 1);
        if (FOOTNOTE.matcher(start).matches() && valuesAbove(row).stream().anyMatch(value -> value.startsWith(start))) {
            return Verdict.DATA;
        }
        boolean known = Vocabulary.opensNote(row);
        boolean alarming = Vocabulary.WARNING.isIn(text);
        boolean apart = afterBlankRow || hasTooFewCells(row) || profile.mismatches(row) > 0;
        boolean captioned = CAPTIONED.matcher(text).matches() && !Vocabulary.TOTAL.isIn(text);
        boolean marked = FOOTNOTE.matcher(text).matches();
        boolean bare = missingColumns(row).count() > 1;
        boolean sure = apart ? known || captioned || marked : (known && text.contains(":")) || (marked && bare);
        if (sure && !alarming) {
            return Verdict.NOT_DATA;
        }
        // Otherwise a row with too few cells is a bad row, or the end of a file that was cut short.
        boolean odd = !hasTooFewCells(row)
                && (profile.mismatches(row) > 0 || captioned || marked || (bare && hasUnusualMark(row)));
        boolean totals = Vocabulary.TOTAL.starts(text) && (apart || text.contains(":"));
        boolean suspect = known || alarming || odd || isSentence(row) || totals;
        return suspect || (afterBlankRow && !profile.isData(row)) ? Verdict.DOUBTFUL : Verdict.DATA;
    }

    /** Whether a row has punctuation that no value above it has. */
    private boolean hasUnusualMark(Line row) {
        String usual = String.join("", valuesAbove(row));
        return row.text().chars().anyMatch(mark -> NOTE_PUNCTUATION.indexOf(mark) >= 0 && usual.indexOf(mark) < 0);
    }

    /** Whether a row is prose in a column that has none. A long name has capitals. */
    private boolean isSentence(Line row) {
        return row.text().split("\\s+", -1).length >= MIN_SENTENCE_WORDS
                && lowerCaseWords(row.text()) * 2 >= MIN_SENTENCE_WORDS
                && valuesAbove(row).stream().noneMatch(value -> lowerCaseWords(value) > 1);
    }

    /** The sampled values in the column of the row's first non-empty cell. */
    private List<String> valuesAbove(Line row) {
        return profile.values(row.filledIndexes().findFirst().orElseThrow());
    }

    private static long lowerCaseWords(String text) {
        return LOWER_CASE_WORD.matcher(text).results().count();
    }

    /** Whether a row has a word for totals, and fewer other texts than a row of data. */
    boolean hasTotalLabel(Line row) {
        List<String> labels = labels(row);
        return labels.size() < 3 && labels.stream().anyMatch(Vocabulary.TOTAL::isIn);
    }

    /** Whether a row has only numbers, of several digits, and nothing where rows of data start. */
    boolean isUnlabelledNumbers(Line row) {
        return row.cell(firstUsedColumn()) == null
                && row.filled().stream().allMatch(cell -> profile.kindOf(cell).isNumber())
                && row.text().replaceAll("\\D", "").length() > 2;
    }

    /** Whether a row is labelled as a total, and is not shaped like data. */
    boolean isSubtotal(Line row) {
        if (row.filled().stream().noneMatch(Vocabulary.TOTAL::isIn) || !isUnlikeData(row) || !hasFigures(row)) {
            return false;
        }
        return labelScore(row) == 2
                || (hasTotalLabel(row)
                        && !hasKey(row)
                        && (lacksKey(row) || missingColumns(row).count() > 1));
    }

    /** A row's text cells, except the texts that data rows have in the same column. */
    private List<String> labels(Line row) {
        return row.filledIndexes()
                .filter(i -> profile.kindOf(row.cell(i)) == ValueKind.TEXT)
                .filter(i -> !profile.values(i).contains(row.cell(i)))
                .mapToObj(i -> String.valueOf(row.cell(i)))
                .toList();
    }

    /** Whether a row has a number or a duration. */
    private boolean hasFigures(Line row) {
        return row.filled().stream()
                .anyMatch(cell -> profile.kindOf(cell).isNumber() || cell.matches("\\d+:\\d\\d(:\\d\\d)?"));
    }

    private boolean hasTooFewCells(Line row) {
        return row.cells().size() < minCells;
    }

    /** Whether a row lacks what every row of data has, or has a word where they have values. */
    boolean isUnlikeData(Line row) {
        return missingColumns(row).findAny().isPresent() || profile.mismatches(row) > 0 || hasTooFewCells(row);
    }

    /** Whether a row lacks the date or the number that comes first in every row of data. */
    private boolean lacksKey(Line row) {
        return profile.kind(firstUsedColumn()).isValue() && profile.isAlwaysFilled(firstUsedColumn()) && !hasKey(row);
    }

    boolean hasKey(Line row) {
        return profile.kind(firstUsedColumn()).isValue()
                && profile.kindOf(row.cell(firstUsedColumn())).isValue();
    }

    private int firstUsedColumn() {
        return IntStream.range(0, width).filter(profile::isUsed).findFirst().orElse(0);
    }

    private IntStream missingColumns(Line row) {
        return IntStream.range(0, width).filter(i -> row.cell(i) == null && profile.isAlwaysFilled(i));
    }
}
