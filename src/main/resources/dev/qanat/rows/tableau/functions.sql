-- A macro's arguments are pasted in wherever it names them, so the one that is likely to be long is named only once.
-- None is overloaded by type, since DuckDB cannot tell the type of an argument that has a window in it.

CREATE MACRO tableau_float(x) AS _qanat_number(x::VARCHAR, '.')::DOUBLE;
CREATE MACRO tableau_int(x) AS _qanat_whole(x::VARCHAR, '.')::BIGINT;
CREATE MACRO tableau_bool(x) AS TRY_CAST(trim(x::VARCHAR) AS BOOLEAN);
CREATE MACRO tableau_datetime(x) AS _qanat_moment(x::VARCHAR, 'MDY')::TIMESTAMP;
CREATE MACRO tableau_date(x) AS tableau_datetime(x)::DATE;
CREATE MACRO tableau_datetime_dmy(x) AS _qanat_moment(x::VARCHAR, 'DMY')::TIMESTAMP;
CREATE MACRO tableau_date_dmy(x) AS tableau_datetime_dmy(x)::DATE;
CREATE MACRO tableau_str(x) AS regexp_replace((x::DOUBLE + 0)::VARCHAR, '\.0$', '');
CREATE MACRO tableau_bool_str(x) AS ['False', 'True'][x::INTEGER + 1];
CREATE MACRO tableau_trunc(x) AS TRY_CAST(trunc(x) AS BIGINT);
CREATE MACRO tableau_round(x, digits) AS round(x * pow(10, digits)) / pow(10, digits);
-- Prices times quantities add up to 1137.4999999999998 for 1137.5, which would round the other way.
CREATE MACRO tableau_total(x) AS
    CASE WHEN abs(x) < 1e9 AND abs(round(x, 6) - x) <= abs(x) * 4e-16 THEN round(x, 6) ELSE x END;
CREATE MACRO tableau_days(x) AS
    TIMESTAMP '1900-01-01' + to_milliseconds(round(CASE WHEN x BETWEEN -693595 AND 2958463 THEN x END * 864e5));
CREATE MACRO tableau_dateparse(format, x) AS _qanat_dateparse(format, x)::TIMESTAMP;

CREATE MACRO tableau_finite(x) AS list_filter([x::DOUBLE], lambda v: isfinite(v))[1];
CREATE MACRO tableau_min(a, b) AS list_sort([a, b], 'ASC', 'NULLS FIRST')[1];
CREATE MACRO tableau_max(a, b) AS list_sort([a, b], 'DESC', 'NULLS FIRST')[1];
CREATE MACRO _qanat_off_grid(x, y) AS
    pow(abs(x - round(x / 3) * 3) - 1.5, 2) + pow(abs(y - round(y / sqrt(3)) * sqrt(3)) - sqrt(3) / 2, 2)
    < pow(x - round(x / 3) * 3, 2) + pow(y - round(y / sqrt(3)) * sqrt(3), 2);
CREATE MACRO tableau_hexbinx(x, y) AS CASE WHEN _qanat_off_grid(x, y) THEN floor(x / 3) + 0.5 WHEN y IS NOT NULL THEN round(x / 3) END * 3;
CREATE MACRO tableau_hexbiny(x, y) AS
    CASE WHEN _qanat_off_grid(x, y) THEN floor(y / sqrt(3)) + 0.5 WHEN x IS NOT NULL THEN round(y / sqrt(3)) END * sqrt(3);

CREATE MACRO _qanat_blanks() AS ' ' || chr(9) || chr(10) || chr(11) || chr(12) || chr(13) || chr(133) || chr(160) || chr(8199) || chr(8239) || chr(12288);
CREATE MACRO tableau_trim(x) AS trim(x, _qanat_blanks());
CREATE MACRO tableau_ltrim(x) AS ltrim(x, _qanat_blanks());
CREATE MACRO tableau_rtrim(x) AS rtrim(x, _qanat_blanks());
CREATE MACRO _qanat_within(n, low) AS list_transform([n], lambda v: CASE WHEN v < low THEN low WHEN v > 2e9 THEN 2000000000 ELSE v END)[1];
CREATE MACRO tableau_left(x, n) AS left(x, nullif(_qanat_within(n, -1), -1));
CREATE MACRO tableau_right(x, n) AS right(x, nullif(_qanat_within(n, -1), -1));
CREATE MACRO tableau_mid
    (x, start) AS substring(x, _qanat_within(start, 1)),
    (x, start, n) AS substring(x, _qanat_within(start, 1), _qanat_within(n, 0));
CREATE MACRO tableau_find(x, part, start) AS _qanat_find(x, part, start::VARCHAR)::BIGINT;
CREATE MACRO tableau_findnth(x, part, n) AS _qanat_findnth(x, part, n::VARCHAR)::BIGINT;
CREATE MACRO tableau_char(n) AS CASE WHEN n BETWEEN 1 AND 55295 OR n BETWEEN 57344 AND 1114111 THEN chr(n::INTEGER) END;
CREATE MACRO tableau_regexp_match(x, pattern) AS _qanat_matches(x, pattern)::BOOLEAN;
CREATE MACRO tableau_regexp_extract
    (x, pattern) AS _qanat_extract(x, pattern, '1'),
    (x, pattern, n) AS _qanat_extract(x, pattern, n::VARCHAR);

CREATE MACRO tableau_makedate(y, m, d) AS
    CASE WHEN y BETWEEN 1 AND 9999 AND m BETWEEN 1 AND 12 AND d BETWEEN 1 AND 31 THEN make_date(y, m, 1) + (d - 1)::INTEGER END;
CREATE MACRO tableau_maketime(h, m, s) AS
    CASE WHEN h BETWEEN 0 AND 23 AND m BETWEEN 0 AND 59 AND s BETWEEN 0 AND 59 THEN make_timestamp(1899, 12, 30, h, m, s) END;
CREATE MACRO tableau_week_start(x, first_day := 0) AS
    date_trunc('week', x::TIMESTAMP + to_days((8 - first_day) % 7))::TIMESTAMP - to_days((8 - first_day) % 7);
CREATE MACRO tableau_week(x, first_day := 0) AS
    (dayofyear(x) + (dayofweek(date_trunc('year', x)) + 7 - first_day) % 7 - 1) // 7 + 1;
