"""Dataflows as people write them, each with the SQL that does its job by hand."""

import itertools
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from databases import FromTable, ManyTables
from harness import COLUMNS, ORDERS, Bench, Timing, copy_merge, empty_orders, psql
from local import Local
from pairs import Case, Yardstick
from pgloader import Pgloader
from seatunnel import SeaTunnel, SeaTunnelFromTable, StagedSeaTunnel
from servers import SERVERS
from shapes import SEMICOLONS, SHAPES, Shape, orders_with, wide

RENAMED = {"order_id": "Order No", "customer_name": "Client", "quantity": "Qty", "amount": "Price", "note": "Remarks"}
WITH_POINT = ", ".join("replace(amount, ',', '.')::numeric AS amount" if name == "amount" else name for name in COLUMNS)


class FromParquet(Case):
    """PostgreSQL cannot read Parquet, so the yardstick is spared the conversion and given the equal CSV file."""

    def source(self, bench: Bench) -> dict[str, Any]:
        return {"file": str(bench.folder / "today.parquet")}

    def prepare(self, bench: Bench) -> dict[str, Path]:
        files = super().prepare(bench)
        for file in files.values():
            bench.qanat({"file": str(file)}, {"file": str(file.with_suffix(".parquet"))})
        return files

    def offer(self, bench: Bench, file: Path) -> None:
        super().offer(bench, file.with_suffix(".parquet"))


class Made(Case):
    """Qanat makes its table. The shape's has the types that it chooses, for the yardstick."""

    def empty(self, bench: Bench, sides: Sequence[str]) -> None:
        for side in sides:
            empty_orders(side, self.shape.table if side == "theirs" else "")


class TwoQueries(Case):
    """A second file, with every tenth line of the first, loads a second table. The yardstick loads one, then the other."""

    def tables(self) -> list[str]:
        return ["orders", "returns"]

    def offer(self, bench: Bench, file: Path) -> None:
        super().offer(bench, file)
        with file.open("rb") as lines, (bench.folder / "returns.csv").open("wb") as out:
            out.writelines(itertools.chain([next(lines)], (line for line in lines if line.split(b",")[0][-1:] == b"0")))

    def dataflow(self, bench: Bench, side: str) -> dict[str, Any]:
        destination = {**self.destination(side), "table": f"{side}.returns"}
        returns = {"source": {"file": str(bench.folder / "returns.csv")}, "destination": destination}
        return {"queries": {"orders": super().dataflow(bench, side), "returns": returns}}

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        def both(file: Path) -> Timing:
            orders, returns = copy_merge(file), copy_merge(bench.folder / "returns.csv", options=["-t", "returns"])
            return replace(orders, seconds=orders.seconds + returns.seconds)

        yield both


class WithAccounts(Case):
    """There is a table with a row for each of the 100,000 customers that an order may name."""

    def prepare(self, bench: Bench) -> dict[str, Path]:
        psql(
            "DROP TABLE IF EXISTS accounts",
            "CREATE TABLE accounts (id bigint PRIMARY KEY, email text UNIQUE, segment text)",
            "INSERT INTO accounts SELECT n, 'user' || n || '@example.com', 'S' || n % 7 FROM generate_series(0, 99999) n",
        )
        return super().prepare(bench)


def joined(column: str, value: str, condition: str) -> list[str]:
    query = f"SELECT o.*, {value} AS {column} FROM stage o LEFT JOIN public.accounts a ON {condition}"
    return ["-a", f"DROP {column}", "-q", query]


def touch(bench: Bench, side: str) -> None:
    psql(f"UPDATE {side}.orders SET note = 'touched' WHERE order_id % {max(bench.rows // 100, 1)} = 0")


def restart(bench: Bench, _: str) -> None:
    server = SERVERS[bench.folder / "postgres"]
    server.stop(signal.SIGINT)
    server.start()


SECOND_DAY = {
    "parquet": FromParquet("Parquet"),
    "semicolons": Case(
        "Semicolons and decimal commas",
        SEMICOLONS,
        by_hand=["-a", "ALTER amount TYPE text", "-f", "CSV HEADER DELIMITER ';'"]
        + ["-q", f"SELECT {WITH_POINT} FROM stage"],
    ),
    "fields": Case("Renamed fields", Shape(header=[RENAMED.get(name, name) for name in COLUMNS]), fields=RENAMED),
    "made": Made("A table that Qanat made", Shape(table=ORDERS.replace("integer", "bigint").replace("(12, 2)", ""))),
    "queries": TwoQueries("Two queries", Shape(table=ORDERS + ORDERS.replace("orders", "returns"))),
    "touched": Case("After another writer", event=touch),
    "restart": Case("After a restart of the server", event=restart),
    "lookup": WithAccounts(
        "A lookup in fields",
        Shape(table=orders_with("account_id bigint")),
        fields={"account_id": {"from": "email", "lookup": {"table": "accounts", "match": "email", "take": "id"}}},
        by_hand=joined("account_id", "a.id", "a.email = o.email"),
    ),
    "lookup-step": WithAccounts(
        "A lookup step",
        Shape(table=orders_with("segment text")),
        steps=[
            {"lookup": {"connection": "pg", "table": "accounts", "match": {"customer_id": "id"}, "take": "segment"}}
        ],
        by_hand=joined("segment", "a.segment", "a.id = o.customer_id"),
    ),
}

PEERS = {
    "pgloader": Pgloader("Against pgloader"),
    "seatunnel": SeaTunnel("Against SeaTunnel's upsert"),
    "seatunnel-staged": StagedSeaTunnel("Against SeaTunnel with a MERGE by hand"),
    "seatunnel-database": SeaTunnelFromTable("From another database, against SeaTunnel's upsert"),
}

CASES: dict[str, Case] = {
    "steps": Case(
        "With filter and add",
        Shape(table=orders_with("total numeric(14, 2)")),
        steps=[{"filter": "status <> 'test'"}, {"add": {"total": "quantity * amount"}}],
        by_hand=["-a", "DROP total", "-f", "CSV HEADER WHERE status <> 'test'"]
        + ["-q", "SELECT *, quantity * amount AS total FROM stage"],
    ),
    "postgres": Case("A plain file"),
    "database": FromTable("From another database"),
    **{name: replace(case, days=2, timed_from=1) for name, case in SECOND_DAY.items()},
    **{name: Case(label, shape) for name, (label, shape) in SHAPES.items()},
    "local": Local("To local"),
    "thousand": Case("1,000 columns", wide(1000, lambda _: 200)),
    "tables": ManyTables("500 tables", Shape(rows=lambda _: 100), timed_from=1),
    **PEERS,
}
