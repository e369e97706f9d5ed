package dev.qanat.format.table;

import java.util.regex.Pattern;

/** Words with which reports label the rows around their data. A word alone never decides that a row is left out. */
enum Vocabulary {
    /** The label of a row that adds up the rows above it. */
    TOTAL("(grand |sub-?|overall )?totals?|sum|(gesamt|zwischen|end)?summe|(gesamt)?ergebnis|(ins)?gesamt(betrag)?"
            + "|(eind|sub)?totaal|totale|totalt|(sous-)?total( général| general| geral)?|somme|s[ou]mm?a|razem|celkem"
            + "|yhteensä|i alt|(genel )?toplam|összesen|итого?|всего|合计|总计|小计|合計|総計|小計|합계"),
    /** The label of a bank statement's opening or closing balance. */
    BALANCE("(opening|closing|ending|beginning|starting|final|new|old|previous|available) balance"
            + "|balance ((brought|carried) forward|[bc]/[fd])|(anfangs|end|schluss)saldo|saldo (inicial|final)"
            + "|(alter|neuer) kontostand|solde (initial|final)"),
    /** The label of another summary figure, such as an average. These words are common in data too. */
    SUMMARY("balance|(anfangs|end|schluss)?saldo|kontostand|solde|average|avg|mean|median|min(imum)?|max(imum)?"
            + "|mittelwert|durchschnitt|moyenne|net (income|profit|loss)"),
    /** The label of a row count. */
    COUNT(
            "(total |number of |no\\.? of )?(rows?|records?|lines?|entries|items|results)( count| affected| selected| exported| returned)?"
                    + "|(row|record)?count|anzahl|trailer|trl"),
    /** The start of a harmless note. "Source Code" and "Notes from Underground" do not match. */
    NOTE("((data )?sources?|quellen?|fuente|fonte|bron|(foot)?notes?|notas?|hinweise?|anmerkung(en)?|stand|legend|run"
            + "|printed|created|prepared|produced|updated)(?=\\s*(\\P{L}*$|[-:\u2013]|(on|at|by|date|from|am) .*\\d|by ))"
            + "|copyright|disclaimer|confidential|(report |file )?(generated|exported|downloaded|extracted)"
            + "|(report|file) (printed|created|prepared|produced|run)|last updated|erstellt|as of|applied filters"
            + "|no filters applied|end of (report|file|data|statement)|eof|all (figures|amounts|values|rights)"),
    /** Common column names. */
    COLUMN(
            "(\\p{L}+[ _])?(id|no|number|name|code|date|time|year|month|day|type|category|status|title|description|amount"
                    + "|price|quantity|qty|value|product|item|sku|style|size|colou?r|customer|company|department|email|city|state"
                    + "|county|country|region|area|datum|betrag|artikel|kunde|stadt|gemeinde|land|nom|montant|ville|pays|fecha"
                    + "|nombre|importe|país)"),
    /** Words in a note which warns that the data is incomplete. */
    WARNING(
            "truncat\\p{L}*|limit\\p{L}*|exceed\\p{L}*|incomplete|partial\\p{L}*|omitted|errors?|fail\\p{L}*|time[d ]*out"
                    + "|warn\\p{L}*|abort\\p{L}*|(first|top) \\d[\\d,.]*|more (rows|records|results)|continued|page \\d+|showing");

    /** What may follow a label without changing it: a date, a remark in brackets, a currency. */
    private static final Pattern QUALIFIER = Pattern.compile(
            "(?s)\\s+((?i)as (of|at)|on|at|per|am|vom|zum|au|al)\\s.*\\d.*|\\s*\\(.*|\\s+(in )?(EUR|USD|GBP|CHF)\\W*");

    private final Pattern whole;
    private final Pattern word;

    Vocabulary(String words) {
        this.whole = Pattern.compile("(?iu)\\P{L}*(" + words + ")\\P{L}*");
        this.word = Pattern.compile("(?iu)(?<!\\p{L})(" + words + ")(?!\\p{L})");
    }

    /** Whether the text has no other letters than those of such a word. */
    boolean is(String text) {
        return mayHaveWord(text) && whole.matcher(text).matches();
    }

    /** As {@link #is}, but a date or a currency may follow. */
    boolean isLabel(String text) {
        return is(QUALIFIER.matcher(text).replaceFirst(""));
    }

    /** Whether a row has a word for totals or for another figure about all rows. */
    static boolean hasSummaryWord(Line row) {
        return row.filled().stream().anyMatch(cell -> TOTAL.isIn(cell) || SUMMARY.isIn(cell));
    }

    /** Whether a text is nothing but the label of a balance or a like figure. */
    static boolean isBalance(String text) {
        return BALANCE.isLabel(text) || SUMMARY.isLabel(text);
    }

    static boolean opensNote(Line row) {
        return NOTE.starts(row.text().replaceFirst("^\\P{L}+", ""));
    }

    /** How many of a row's cells are such words. */
    long count(Line row) {
        return row.filled().stream().filter(this::is).count();
    }

    /** Whether half of a row's cells or more are such words. */
    boolean coversHalf(Line row) {
        return count(row) * 2 >= row.filled().size();
    }

    boolean isIn(String text) {
        return mayHaveWord(text) && word.matcher(text).find();
    }

    /** Every word has two letters in a row. Most cells do not, and the patterns are slow to find that out. */
    private static boolean mayHaveWord(String text) {
        for (int i = 1; i < text.length(); i++) {
            if (Character.isLetter(text.charAt(i)) && Character.isLetter(text.charAt(i - 1))) {
                return true;
            }
        }
        return false;
    }

    boolean starts(String text) {
        return word.matcher(text).lookingAt();
    }
}
