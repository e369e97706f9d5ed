-- One query a line. Each must give the same rows over columns of text as DuckDB gives over the same columns with types.
select * from input;
from input select id, qty * price as total where qty > 2 and paid
select * exclude (name) replace (qty + 1 as qty) rename (price as cost) from input
select input.*, o.label from input join other o on o.id = input.id
select * from input left join other using (id)
select * from input full join other using (id)
select * from input right join other using (id)
select id, input.id, other.id from input full join other using (id)
select * from input natural join other
select * from input semi join other using (id)
select * from input anti join other on input.id = other.id
select * from input, other where input.id < other.id
select * from input positional join other
select a.id, b.id from input a asof join input b on a.day > b.day
select a.id, b.qty from input a asof join input b using (name, day)
select * from input join other using (id) join other again using (id)
select id, x from input, lateral (select qty * 2 as x)
select id, n from input, range(qty) r(n)
select id, r from input, range(qty) r
select id, part from input, unnest(string_split(name, 'o')) parts(part)
select * from unnest([3, 4]) with ordinality
select * from (values (1, 'a'), (2.5, null)) v(n, s)
select * from (select id, id, qty as id from input)
select a, b from input i(a, b)
select #2, #1 from input
select name, sum(qty), count(*), min(price), max(qty), max(day), avg(qty) from input group by name
select name, max(qty) from input group by all
select qty > 5 as many, count(*) from input group by many
select qty // 2, count(*) from input group by 1
select qty / 4 + 1, count(*) from input group by qty / 4
select year(day), sum(price) from input group by year(day)
select name, paid, count(*), grouping(name) from input group by rollup (name, paid)
select name, sum(qty) as qty from input group by name having qty > 10
select name, sum(qty) as qty from input group by name having sum(qty) > 10
select qty + 1 as qty from input group by qty having qty > 9
select qty as n, n + 1 as m from input where n > 2
select count(distinct name), count(qty), sum(qty) filter (where paid), bool_or(paid) from input
select string_agg(name, ',' order by qty desc), list(qty order by qty), first(name order by price) from input
select string_agg(distinct name, ',' order by name) from input
select list(distinct qty order by qty) from input
select arg_max(name, qty), arg_min(price, day), max_by(id, qty), mode(name), max(qty, 2) from input
select median(qty), quantile_disc(qty, 0.5), percentile_disc(0.5) within group (order by qty) from input
select round(stddev(qty), 3), round(corr(qty, price), 3) from input
select id, row_number() over (order by qty, id), sum(qty) over (partition by name order by day) from input
select id, lag(qty) over w, lead(price, 1, 0) over w, max(qty) over w, first_value(day) over w from input window w as (order by id)
select id, count(*) over (order by qty range between 1 preceding and 1 following) from input
select id, count(*) over (order by day range between interval 40 days preceding and current row) from input
select id, avg(qty) over (order by id rows 1 preceding), ntile(2) over (order by id) from input
select id, last_value(qty ignore nulls) over (order by id) from input
select id from input qualify row_number() over (partition by name order by qty desc) = 1
select id, rank() over (order by qty) as place from input qualify place > 1
select distinct name from input
select distinct on (name) name, qty from input order by name, qty desc
select distinct qty from input order by qty limit 2
select id from input order by qty desc nulls last limit 2
select qty as id from input order by id limit 2
select qty, id from input order by 1 limit 2 offset 1
select qty, id from input order by all limit 2
select id from input order by -qty limit (select 2)
select id from input order by id limit 50%
select count(*) from input using sample 2 rows
select count(*) from input tablesample 2 rows
select id from input union select id from other
select id, name from input union all select id, label from other order by id desc limit 3
select id, name from input union all by name select label, id from other
select id from input intersect select id from other
select id from input except all select id from other
select qty from input union all select 100 union all select null
(select qty from input order by qty limit 1) union all (select price * 2 from input)
with big as (select * from input where qty > 2), top(n) as materialized (select max(qty) from big) select n * 2 from top
with input as (select id + 1 as id from input) select * from input
with recursive up(n) as (select min(qty) from input union all select n + 1 from up where n < 5) select * from up
with recursive chain as (select id, qty from input where id = 1 union all select i.id, i.qty from chain c join input i on i.id = c.qty) select * from chain
select id, (select max(label) from other o where o.id = input.id), (select min(qty) from input) + 1 from input
select id from input where id in (select id from other) or qty > all (select id from other)
select id from input where id not in (select id from other)
select id from input i where exists (select 1 from other where id = i.qty) or not exists (from other where id > qty)
select id from input where (id, name) in (select id, 'ann' from other)
select id from input where (qty, id) > (9, 1)
select id, array(select id from other o where o.id >= input.id order by id) from input
select id from input where qty in (2, 10) or name in ('x', 'cy') or qty in [9]
select id from input where qty = any([2, 9])
select id from input where qty between 3 and 10 and day between '2025-01-01' and '2025-12-31'
select id from input where qty not between '3' and '9'
select id, qty is null, qty is distinct from 2, name is not distinct from 'ann', paid is true, not paid from input
select id, name like 'a%', name ilike 'B%', name similar to 'c.', name collate nocase = 'ANN', name ~ 'b.b' from input
select id, case when qty > 5 then 'many' when paid then 'paid' else name end, case qty when 2 then 'two' end from input
select id, case when paid then price else price * 2 end, if(paid, qty, 0), ifnull(qty, -1), coalesce(day, date '2000-01-01') from input
select id, coalesce(qty, 0) + 1, nullif(qty, 2), nullif(name, 'ann'), try(qty + 1), coalesce(empty, qty), empty + 1 from input
select id, least(qty, 5), greatest(qty, id), greatest(day, '2025-02-01'), least(name, 'b') from input
select id, -qty, qty % 4, qty ** 2, abs(price), round(price), round(price, 1), floor(price), sign(qty), qty & 1 from input
select id, qty / 4, round(qty / 3, 2), cast(qty / 4 as decimal(5, 1)), price::integer, qty::varchar, qty::double, paid::int from input
select id, day + 1, day + interval (qty) day, day - date '2025-01-01', date_diff('day', day, "at"), date_trunc('month', day) from input
select id, strftime(day, '%d'), extract(hour from "at"), "at"::date, "at"::time, day::timestamp, dayname(day), epoch("at") from input
select id, "at" at time zone 'Europe/Berlin', make_date(2025, id, qty), last_day(day), day < current_date from input
select id, upper(name), name.upper().lower(), name[1], name[2:], name[:qty], substring(name from 2 for id), repeat(name, id) from input
select id, name || '-' || qty, concat(name, qty), concat_ws('/', name, day), lpad(name, id::int + 3, '*'), position('o' in name) from input
select id, trim(both 'a' from name), regexp_extract(name, '(.)', 1), left(name, id), md5(name), 'it''s -- _qanat_hole_0' from input
select id, printf('%05d %s %.1f', qty, name, price), format('{} {:03d}', name, qty) from input
select id, [qty, id], [qty, id][1] + 1, list_sum([qty, id]), list_sort([qty, id]), len([qty]), array_to_string([qty, id], '-') from input
select id, list_transform([qty, id], lambda x: x + 1), list_filter([qty, id], lambda x: x > 2), [x * 2 for x in [qty, id]] from input
select id, list_reduce([qty, id], lambda a, b: a + b), list_transform([name], lambda x, i: x || i), list_contains([qty, id], 2) from input
select unnest([qty, id]) as n from input
select n + 1 from input, unnest([qty, id]) u(n)
select id, {'q': qty, 'n': name}, {'q': qty}.q + 1, struct_pack(qty, name), map(['q'], [qty]) from input
select s.q + 1, s['n'], s.* from (select {'q': qty, 'n': name} as s from input)
select unnest({'q': qty, 'n': name}) from input
select unnest([{'q': qty, 'n': name}], recursive := true) from input
select to_json(i), json_object('q', qty), json_array(qty, paid) from (select id, qty, paid from input) i
select ('{"a": [' || id || ']}')::json -> 'a' ->> 0, json_extract_string('{"n": "' || name || '"}', '$.n') from input
select max(columns('^(id|qty)$')) from input
select columns(* exclude (name, "at", empty)) from input where columns(['id', 'qty']) > 1
select columns('(q).*') as '\1_x', columns(lambda c: c = 'id') + 1 from input
select coalesce(*columns(['qty', 'id'])) as c from input
select * like '%d' from input
select count(input.*) from input
pivot input on name using sum(qty) group by paid
pivot (select name, paid, qty, price from input) on paid using max(qty) as q, min(price) as p
pivot input on name in ('ann', 'bob') using count(*) group by qty order by qty limit 2
select * from (pivot input on year(day), name using first(qty) group by paid)
select * from (select name, id, qty from input) pivot (sum(qty) for id in (1, 2 as two))
pivot input on name using avg(qty) group by paid
unpivot (select name, id, qty from input) on id, qty into name k value v
unpivot (select name, id, qty from input) on columns(* exclude (name))
select k, sum(v) from (select name, id, qty from input) unpivot include nulls (v for k in (id as first, qty)) group by k
select * from (select name, id, qty, price from input) unpivot ((v, w) for k in ((id, price) as a, (qty, price) as b))
select column_name from (describe input)
select 1e3, -1, -1.50, 2 ^ -1, - (2), 12345678901234567890, true, null, x'41', interval '1 day', [], 1_000
select max_by(id, qty, 2) a, min_by(name, qty, 1) b, max(qty, 2) c, min(day, 1) d from input
select list_max(list_append([qty], id)) a, list_sum(list_concat([qty], [id], [1])) b, list_prepend(id, [qty]) c from input
select [qty] || [id] as a, list_intersect([qty, id], [10]) b, flatten([[qty], [id]]) c, name || 'x' d from input
select list_sort(list(qty)) a, list_reverse_sort(list(qty)) b, list_sort(list(day), 'DESC') c, list_min(list(qty)) d from input
select list_contains([qty, id], 10) a, list_position([2, 9], qty) b, qty in [9, 10] as c, contains(name, 'a') d from input
select hex(qty) a, bin(id) b, hash(id) c, format('{:05}', id) d from input
select histogram(qty) a, list_sort(approx_top_k(id, 9)) b from input
select column_name, min, max, avg from (summarize select id, qty from input)
select cast(case when qty > 2 then price / qty else 0 end as decimal(9, 3)) a, coalesce(qty / 4, id)::decimal(9, 2) b from input
select name, e.* from input, json_each(json_object('a', [1.5, 2.5], 'b', 2.25, 'c', name, 'd', null, 'e', qty)) e
select t.fullkey, t.type, t.atom from other left join json_tree('{"a": [1.5, {"b": true}]}', '$.a') t on other.id = 2
