"""What is timed. Each scenario checks that Qanat and its yardstick leave equal tables."""

import subprocess
from collections.abc import Callable
from typing import Any

from cases import CASES, PEERS, SECOND_DAY
from dataverse import dataverse
from harness import DAYS, HERE, JAR, ORDERS, Bench, Results, copy_merge, empty_orders, psql, require_equal, settle
from harness import Timing, timed
from lakehouse import lakehouse
from parts import parts
from powerquery import powerquery
from queues import delay, rate
from resaving import resaved
from routes import routes
from servers import start_mariadb
from service import soak, start
from shapes import SEMICOLONS, SHAPES
from strategies import strategies
from tableau import tableau

SYNC = {"connection": "pg", "table": "ours.orders", "key": "order_id", "delete-missing": True}


def sync(bench: Bench, source: dict[str, Any], steps: Any = (), **destination: Any) -> Timing:
    settle()
    return bench.qanat(source, {**SYNC, **destination}, steps)


def three_days(bench: Bench, label: str, rows: int) -> Results:
    empty_orders("ours")
    empty_orders("theirs")
    results = {}
    for case, file in DAYS.items():
        path = bench.data(rows) / file
        results[f"{label}, {case}"] = sync(bench, {"file": str(path)}), copy_merge(path)
        require_equal("ours.orders", "theirs.orders")
    return results


def small(bench: Bench) -> None:
    """The yardstick is Camel Main with plain-file.camel.yaml, from the same jars and with Java's default options."""
    rows = bench.folder / "two.json"
    rows.write_text('[{"id": 1, "name": "Rope"}, {"id": 2, "name": "Nails"}]')
    settings = {
        "camel.main.routesIncludePattern": f"file:{HERE / 'plain-file.camel.yaml'}",
        "camel.main.durationMaxMessages": 1,
        "rows": rows,
        "database": bench.connections["pg"]["url"],
    }
    plain = ["java", *(f"-D{key}={value}" for key, value in settings.items()), "-cp", str(JAR)]

    def turn() -> Results:
        for schema in ("ours", "theirs"):
            empty_orders(schema)
            psql(f"CREATE TABLE {schema}.two (id int PRIMARY KEY, name text)")
        pair = sync(bench, {"file": str(rows)}, table="ours.two", key="id"), timed(
            [*plain, "org.apache.camel.main.Main"]
        )
        require_equal("ours.two", "theirs.two")
        return {"Two rows, against a plain Camel route": pair}

    bench.report(turn)


def large(bench: Bench) -> None:
    bench.report(lambda: three_days(bench, "Ten times the rows", bench.rows * 10), repeat=1)


def floor(bench: Bench) -> None:
    """In Qanat's place is a bare COPY into the table, which no first load can beat."""
    for case in (CASES[name] for name in ("postgres", *SHAPES)):
        file = case.shape.write(bench, "day1.csv")
        case.empty(bench, ["ours", "theirs"])
        theirs = copy_merge(file, options=case.options())
        settle()
        bare = timed(["psql", "-Xc", f"\\copy orders FROM '{file}' CSV HEADER"], "ours")
        require_equal("ours.orders", "theirs.orders")
        bench.line(f"{case.label}, a bare COPY", bare.seconds, theirs.seconds, bare.megabytes)


def few(bench: Bench) -> None:
    """The yardstick is Qanat itself, on a table that is a thousand times smaller."""
    for schema, rows in (("ours", bench.rows * 10), ("theirs", max(bench.rows // 100, 1000))):
        empty_orders(schema)
        psql(
            f"INSERT INTO {schema}.orders (order_id, note) SELECT n, repeat('x', 100) FROM generate_series(1, {rows}) n"
        )
    files = [bench.data(1000) / "day1.csv", bench.data(1000) / "rewrite.csv"]

    def turn() -> Results:
        files.reverse()
        ours, theirs = (
            sync(bench, {"file": str(files[0])}, **{"table": f"{schema}.orders", "delete-missing": False})
            for schema in ("ours", "theirs")
        )
        psql(
            *(
                f"CREATE OR REPLACE VIEW {s}.few AS SELECT * FROM {s}.orders WHERE order_id <= 1000"
                for s in ("ours", "theirs")
            )
        )
        require_equal("ours.few", "theirs.few")
        return {"1,000 rows into a large table, against a small one": (ours, theirs)}

    bench.report(turn)


def lookups(bench: Bench) -> None:
    """Every order looks up another row of a table as large as the load. The yardstick is the load without it."""
    psql(
        "DROP TABLE IF EXISTS references_",
        f"CREATE TABLE references_ AS SELECT n::bigint AS code, n::bigint AS id FROM generate_series(1, {bench.rows}) n",
        "ALTER TABLE references_ ADD PRIMARY KEY (code)",
    )
    source = {"file": str(bench.data(bench.rows) / "day1.csv")}
    field = {"from": "order_id", "lookup": {"table": "references_", "match": "code", "take": "id"}}

    def turn() -> Results:
        empty_orders("ours")
        empty_orders("theirs")
        ours = sync(bench, source, fields={"customer_id": field})
        theirs = sync(bench, source, table="theirs.orders", fields={"customer_id": "order_id"})
        require_equal("ours.orders", "theirs.orders")
        return {"A lookup, against the same load without": (ours, theirs)}

    bench.report(turn)


def formats(bench: Bench) -> None:
    """The yardstick is Qanat's own first load of the clean CSV file."""
    clean = bench.data(bench.rows) / "day1.csv"
    files = {"Semicolons and decimal commas": SEMICOLONS.write(bench, clean.name)}
    for label, extension in (("Parquet", "parquet"), ("JSON Lines", "jsonl"), ("Excel", "xlsx")):
        files[label] = clean.with_suffix(f".{extension}")
        bench.qanat({"file": str(clean)}, {"file": str(files[label])})

    sources = {label: {"file": str(file)} for label, file in files.items()} | resaved(clean)

    def turn() -> Results:
        results = {}
        for label, source in sources.items():
            empty_orders("ours")
            empty_orders("theirs")
            pair = sync(bench, source), sync(bench, {"file": str(clean)}, table="theirs.orders")
            results[f"{label}, against clean CSV"] = pair
            require_equal("ours.orders", "theirs.orders")
        return results

    bench.report(turn)


def mariadb(bench: Bench) -> None:
    url, client = start_mariadb(bench.stack, bench.folder / "mariadb")
    bench.connect("maria", url)
    script = (HERE / "load-upsert.sql").read_text()
    differences = "SELECT count(*) FROM (SELECT * FROM ours EXCEPT SELECT * FROM orders) d UNION ALL SELECT (SELECT count(*) FROM ours) - count(*) FROM orders"

    def sql(text: str) -> list[str]:
        return subprocess.check_output([*client, "-e", text], text=True).split()

    def turn() -> Results:
        sql(
            f"DROP TABLE IF EXISTS orders, ours; {ORDERS.replace('timestamp', 'datetime')} CREATE TABLE ours LIKE orders"
        )
        results = {}
        for case, file in DAYS.items():
            path = bench.data(bench.rows) / file
            ours = bench.qanat({"file": str(path)}, {**SYNC, "connection": "maria", "table": "ours"})
            results[f"MariaDB, {case}"] = ours, timed([*client, "-e", script.replace("FILE.csv", str(path))])
            if sql(differences) != ["0", "0"]:
                raise SystemExit("The MariaDB tables differ.")
        return results

    bench.report(turn)


SCENARIOS: dict[str, Callable[[Bench], None]] = {name: case.time for name, case in CASES.items()}
SCENARIOS |= {
    scenario.__name__: scenario
    for scenario in (
        floor,
        strategies,
        routes,
        small,
        large,
        mariadb,
        lookups,
        few,
        formats,
        start,
        soak,
        dataverse,
        lakehouse,
        powerquery,
        tableau,
        parts,
    )
}
SCENARIOS |= {"kafka": rate, "kafka-delay": delay}
GROUPS = {"shapes": list(SHAPES), "second-day": list(SECOND_DAY), "peers": list(PEERS), "all": list(SCENARIOS)}
