package dev.qanat.importer.tableau.calc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.qanat.failure.Failure;
import dev.qanat.rows.Sql;
import dev.qanat.rows.SqlText;
import dev.qanat.rows.Workspace;
import dev.qanat.rows.tableau.TableauFunctions;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The expected values are Tableau's, as its documentation of each function gives or describes them. */
class CalculationTest {
    private static final Map<String, DataType> FIELDS = Map.of(
            "s", DataType.STRING,
            "i", DataType.INTEGER,
            "r", DataType.REAL,
            "b", DataType.BOOLEAN,
            "d", DataType.DATE,
            "t", DataType.DATETIME,
            "odd ]name", DataType.INTEGER);

    private static Workspace workspace;

    @BeforeAll
    static void open(@TempDir Path scratch) {
        workspace = new Workspace(scratch, "256MB");
        TableauFunctions.install(workspace);
        workspace.execute("""
                CREATE TABLE sample AS SELECT *, 7 AS "odd ]name" FROM (VALUES
                    (1, 'b', 3::BIGINT, 1.5::DOUBLE, true, DATE '2021-01-31', TIMESTAMP '2021-01-03 10:20:30'),
                    (2, 'B', 3, -2.5, false, DATE '2020-02-29', TIMESTAMP '1899-12-30 23:59:59'),
                    (3, 'a', 0, 0, true, DATE '2021-01-02', TIMESTAMP '2021-01-02 00:00:00'),
                    (4, NULL, NULL, NULL, NULL, NULL, NULL)) v(_qanat_row, s, i, r, b, d, t)""");
    }

    @AfterAll
    static void close() {
        workspace.close();
    }

    private static Term translate(String formula) {
        return Calculation.translate(formula, name -> {
                    if (!FIELDS.containsKey(name)) {
                        throw new Untranslatable("there is no field " + name);
                    }
                    return Term.of(Sql.name(name), FIELDS.get(name));
                })
                .term();
    }

    /** Each line is a formula, then => and its value in the first row or, with commas, in each of the four. */
    private static void check(String cases) {
        SoftAssertions.assertSoftly(softly -> cases.lines().forEach(line -> {
            String[] sides = line.split(" =>\\s?", -1);
            List<String> values = workspace.list(
                    "SELECT %s FROM sample ORDER BY _qanat_row"
                            .formatted(translate(sides[0])
                                    .converted(DataType.STRING)
                                    .sql()),
                    row -> String.valueOf(row.getString(1)));
            softly.assertThat(sides[1].contains(", ") ? String.join(", ", values) : values.get(0))
                    .as(sides[0])
                    .isEqualTo(sides[1]);
        }));
    }

    @Test
    void numbers() {
        check("""
                7 / 2 => 3.5
                6 / [i] => 2, 2, null, null
                DIV(-7, [i]) => -2, -2, null, null
                -7 % [i] => -1, -1, null, null
                2 + 3 * 4 ^ 2 - -1 => 51
                -2 ^ 2 => 4
                10 - (4 - 3) - 1 => 8
                100000 * 100000 => 10000000000
                0.1 + 0.2 => 0.30000000000000004
                IF [b] THEN 0.1 ELSE 0.2 END * [i] => 0.30000000000000004, 0.6000000000000001, 0, null
                IIF([b], 0.1, 1) + IFNULL([i], 0.2) * MIN(1, 0.1) * 2 => 0.7000000000000001
                9 % 7 * 2000000000 * 2 => 8000000000
                ROUND([r]) => 2, -3, 0, null
                ROUND(1234.567, 2) => 1234.57
                ROUND(1250, -2) => 1300
                INT([r]) => 1, -2, 0, null
                CEILING([r]) + FLOOR([r]) => 3, -5, 0, null
                SQRT([r] - 1.25) => 0.5, null, null, null
                LN([i] / 3) => 0, 0, null, null
                LOG(1000) + LOG(8, 2) => 6
                POWER([r], 0.5) > 1 => True, null, False, null
                ACOS([r] + 1) => null, null, 0, null
                MAX([i], 1) => 3, 3, 1, null
                MIN([i], 1.5) => 1.5, 1.5, 0, null
                ZN([i]) + ABS(-2) + SIGN(-0.5) + SQUARE(3) => 13, 13, 10, 10
                ROUND(DEGREES(PI())) => 180
                HEXBINX(1.4, 0.9) => 1.5
                [odd ]]name] /* a note */ + 1 // and another => 8
                """);
    }

    @Test
    void logic() {
        check("""
                IF [i] > 0 THEN 'some' ELSEIF [i] = 0 THEN 'none' ELSE '?' END => some, some, none, ?
                IF [b] THEN 1 END => 1, null, 1, null
                IIF([b], 'y', 'n') => y, n, y, null
                IIF([b], 1, 0.5, 9) => 1, 0.5, 1, 9
                CASE [s] WHEN 'a' THEN 1 WHEN IN ('b', 'c') THEN 2 ELSE 0 END => 2, 0, 1, 0
                NOT [i] == 3 AND [b] OR [r] < 0 => False, True, True, null
                [b] OR TRUE => True, True, True, True
                [i] IN (0, 5) => False, False, True, null
                ISNULL([s]) = FALSE => True, True, True, False
                NOT ISNULL([s]) => True, True, True, False
                IFNULL([d], #2000-01-01#) => 2021-01-31, 2020-02-29, 2021-01-02, 2000-01-01
                [d] > '2021-01-15' => True, False, False, null
                [s] < 'C' => True, True, True, null
                """);
    }

    @Test
    void text() {
        check("""
                [s] + "-""x""-" + 'it''s' => b-"x"-it's
                [s] + '!' => b!, B!, a!, null
                SPLIT('a-b-c', '-', -1) + SPLIT('a-b-c', '-', 2) + '[' + SPLIT('a-b', '-', 3) + ']' => cb[]
                LEFT('Matador', [i] - 1) => Ma, Ma, null, null
                RIGHT('Matador', [i]) => dor, dor, , null
                MID('Calculation', 2, 5) + MID('abc', 3) + MID('abc', 0, 1) => alculca
                FIND('Calculation', 'a') * 100 + FIND('Calculation', 'a', 3) * 10 + FIND('a', 'z') => 270
                FINDNTH('a😀,b,c', ',', 2) * 100 + FINDNTH('a,b,c', ',', -2) * 10 + FINDNTH('a,b', ',', 2) => 520
                '[' + TRIM(CHAR(9) + ' a ' + CHAR(160)) + LTRIM(' b') + RTRIM('c ') + SPACE(1) + ']' => [abc ]
                PROPER("darcy o'NEIL-élan") => Darcy O'Neil-Élan
                UPPER([s]) + LOWER('I') + STR(LEN('naïve')) + STR(ASCII('A')) => Bi565
                CONTAINS('Calc', 'alc') AND STARTSWITH(' Calc', 'C') AND ENDSWITH('Calc ', 'c') => True
                REPLACE('a.b.c', '.', '$') => a$b$c
                REGEXP_EXTRACT('1230pm', '(\\d+)(?=\\d{2})') => 12
                REGEXP_EXTRACT([s], '(?<!x)([a-z])') => b, null, a, null
                REGEXP_EXTRACT_NTH('abc 123', '([a-z]+)\\s+(\\d+)', 2) => 123
                REGEXP_REPLACE('1-2 3-4', '(\\d)-(\\d)', '$2$1$') => 21$ 43$
                REGEXP_REPLACE('é1.£', '[[:alpha:][:punct:]]', '') => 1£
                REGEXP_MATCH('a(', [s] + '(') => null
                """);
    }

    @Test
    void conversions() {
        check("""
                INT('12.9') + INT(' -1,000 ') + INT(TRUE) => -987
                INT('9007199254740993') => 9007199254740993
                FLOAT('£1,234.50') + FLOAT('50%') + FLOAT('(1e1)') => 1225
                ISNULL(INT([s])) AND ISNULL(FLOAT('NaN')) AND ISNULL(INT('0x10')) AND ISNULL(FLOAT('1,2')) => True
                STR(80.0) + STR([d]) => 802021-01-31
                DATE('13/01/2021') - DATE('1/2/21') => 11
                DATE('Friday, 5th of March 2021') => 2021-03-05
                DATETIME('2021/3/5 1:05 PM') => 2021-03-05 13:05:00
                DATETIME('2021-03-05T01:00:00+02:00') => 2021-03-04 23:00:00
                DATETIME('2021-03-05 24:00') => 2021-03-06 00:00:00
                DATETIME('14:00') => 1899-12-30 14:00:00
                DATETIME('100:30:00') => 1900-01-03 04:30:00
                ISDATE('2021-02-30') OR ISDATE('soon') OR NOT ISDATE('Sept 2021') => False
                INT(DATE(44195)) => 44195
                DATEPARSE('dd.MMMM.yyyy', '15.Apr.2004') => 2004-04-15 00:00:00
                DATEPARSE("h'h' m'm' s's'", '10h 5m 3s') => 1900-01-01 10:05:03
                DATEPARSE('yyyyMMddhhmma', '202103051201am') => 2021-03-05 00:01:00
                DATEPARSE('EEE d MMM yy', 'Fri 5 March 99') => 1999-03-05 00:00:00
                DATEPARSE('yyyy-QQQ', '2021-Q3') => 2021-07-01 00:00:00
                DATEPARSE('HHmm', '930') => 1900-01-01 09:30:00
                DATEPARSE('ddMMyyyy', '5032021') => 2021-03-05 00:00:00
                DATE('3/2021') => 2021-03-01
                DATEPARSE('dd/MM/yyyy', '31/02/2021') => null
                """);
    }

    @Test
    void dates() {
        check("""
                DATEADD('month', 1, [d]) => 2021-02-28 00:00:00
                DATE(DATEADD('Quarter', -[i], [d])) => 2020-04-30, 2019-05-29, 2021-01-02, null
                [d] + 1 - [i] => 2021-01-29
                [t] + 0.5 => 2021-01-03 22:20:30
                DATEDIFF('year', #2020-12-31#, [d]) => 1, 0, 1, null
                DATEDIFF('month', [d], #2021-02-01#) => 1, 12, 1, null
                DATEDIFF('week', #2021-01-02#, [t]) => 1
                DATEDIFF('week', #2021-01-02#, [t], 'monday') => 0
                DATEDIFF('hour', #1899-12-30 10:59#, #1899-12-30 11:00#) => 1
                DATEDIFF('minute', #1899-12-30 10:00:59#, #1899-12-30 10:01:01#) => 1
                DATEDIFF('day', #1899-12-30 23:00#, #1899-12-31 01:00#) => 1
                DATEPART('weekday', [t]) => 1, 7, 7, null
                WEEK([t]) => 2, 52, 1, null
                DATEPART('week', [t], 'monday') => 1, 53, 1, null
                ISOYEAR([t]) * 1000 + ISOWEEK([t]) * 10 + ISOQUARTER([t]) => 2020534
                DATENAME('month', [d]) + DATENAME('weekday', [d]) + DATENAME('quarter', [d]) => JanuarySunday1
                DATETRUNC('week', [t]) => 2021-01-03 00:00:00
                DATETRUNC('week', [t], 'Tuesday') => 2020-12-29 00:00:00
                DATETRUNC('iso-year', [t]) => 2019-12-30 00:00:00
                DATEPART(IF [b] THEN 'day' ELSE 'year' END, [d]) => 31, 2020, 2, null
                MAKEDATE(2020, 4, 31) => 2020-05-01
                MAKEDATE(2020, 13, 1) => null
                MAKEDATETIME([d], MAKETIME(14, 52, 40)) => 2021-01-31 14:52:40
                TODAY() = DATE(NOW()) => True
                """);
    }

    @Test
    void otherRows() {
        check("""
                {FIXED [i] : SUM([r])} => -1, -1, 0, null
                ROUND({FIXED [i] : SUM([r] * 0 + 125 * 4.55)}) => 1138, 1138, 569, null
                {FIXED [b] : SUM(0.1 + [i] / 30)} = 0.3 => True, False, True, null
                {FIXED [s] : SUM([r] / 7)} = [r] / 7 => True, True, True, null
                [r] / {{ FIXED : MAX([r]) - MIN([r]) }} => 0.375, -0.625, 0, null
                {COUNTD([s])} => 3, 3, 3, 3
                {FIXED [b] : MEDIAN([i]) + PERCENTILE([i], 1)} => 4.5, 6, 4.5, null
                {ORDERBY [i] DESC : RANK()} => 1, 1, 3, 4
                {ORDERBY [i] : RANK_DENSE()} => 1, 1, 2, 3
                {ORDERBY [i] ASC : RANK_MODIFIED()} => 4, 4, 2, 1
                {ORDERBY [s] ASC : ROW_NUMBER()} => 3, 4, 2, 1
                {ORDERBY 1 : ROW_NUMBER()} => 1, 2, 3, 4
                {{PARTITION [b] : {ORDERBY [d] ASC : RANK_PERCENTILE()}}} => 1, 0, 0, 0
                IF ({PARTITION [i] : {ORDERBY [i] : ROW_NUMBER()}} = 1) THEN 'Unique' ELSE 'Duplicate' END => Unique, Duplicate, Unique, Unique
                {ORDERBY [i] DESC : NTILE(2)} => 1, 1, 2, 2
                {ORDERBY [i] DESC : RUNNING_SUM([i])} => 3, 6, 6, 6
                {ORDERBY [r] DESC : WINDOW_AVG([i], -1, 0)} => 3, 1.5, 1.5, 3
                {ORDERBY [r] DESC : WINDOW_SUM([i], 1, LAST())} => 3, null, 3, null
                {PARTITION [b] : [i] - {ORDERBY [d] ASC : LOOKUP([i], -1)}} => 3, null, null, null
                {ORDERBY [d] DESC : LAST_VALUE([s], TRUE)} => b, B, a, B
                """);
    }

    @Test
    void mistakesSayWhatAndWhere() {
        assertThatThrownBy(() -> translate("{ORDERBY RANDOM() : RANK()}")).hasMessageContaining("a field of its own");
        Map.of(
                        "IF [b] THEN 1",
                        "END is missing at the end",
                        "1 + * 2",
                        "a value is missing before \"*\" at character 5",
                        "'open",
                        "the ' at character 1 is never closed",
                        "MAKEPOINT(1, 2)",
                        "there is no function MAKEPOINT of 2 arguments",
                        "SUM([i])",
                        "SUM needs FIXED or ORDERBY",
                        "{FIXED : SUM({FIXED [s] : MAX([i])})}",
                        "cannot stand inside another",
                        "DATEPART('fortnight', [d])",
                        "\"fortnight\" is none of year",
                        "REGEXP_MATCH([s], '(')",
                        "Unclosed group",
                        "(".repeat(100_000),
                        "nested more than 250 deep",
                        "ACOS(".repeat(40) + "1" + ")".repeat(40),
                        "would be longer than")
                .forEach((formula, message) -> assertThatThrownBy(() -> translate(formula))
                        .isInstanceOf(Untranslatable.class)
                        .hasMessageContaining(message));
    }

    @Test
    void anyFormulaGivesSqlOfItsTypeThatRuns() {
        RandomFormulas formulas = new RandomFormulas(Long.getLong("seed", 8));
        for (int batch = 0; batch < Integer.getInteger("batches", 25); batch++) {
            Map<String, Term> terms = new LinkedHashMap<>();
            Stream.generate(() -> formulas.next(3))
                    .limit(20)
                    .forEach(formula -> terms.put(formula, translate(formula)));
            try {
                checkTypes(terms);
            } catch (Failure e) {
                terms.forEach((formula, term) -> org.assertj.core.api.Assertions.assertThatCode(
                                () -> checkTypes(Map.of(formula, term)))
                        .as(formula + "\n" + term.sql())
                        .doesNotThrowAnyException());
                throw e;
            }
        }
    }

    private static void checkTypes(Map<String, Term> terms) {
        String table = workspace.table("SELECT " + Term.list(List.copyOf(terms.values())) + " FROM sample");
        Iterator<String> types = workspace
                .list("DESCRIBE " + table, row -> row.getString("column_type"))
                .iterator();
        terms.forEach((formula, term) -> assertThat(types.next())
                .as(formula + "\n" + term.sql())
                .matches(
                        switch (term.type()) {
                            case STRING -> "VARCHAR";
                            case INTEGER -> "INTEGER|BIGINT";
                            case REAL -> "DOUBLE|DECIMAL.*";
                            case BOOLEAN, DATE -> term.type().name();
                            case DATETIME -> "TIMESTAMP";
                            case UNKNOWN -> ".*";
                        }));
    }

    @Test
    void aDamagedFormulaIsRefusedOrGivesValidSql() {
        RandomFormulas formulas = new RandomFormulas(Long.getLong("seed", 8));
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            String formula = formulas.damaged();
            try {
                assertThat(SqlText.syntaxError("SELECT " + translate(formula).sql()))
                        .as(formula)
                        .isEmpty();
            } catch (Untranslatable e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 1450);
    }
}
