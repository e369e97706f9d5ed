"""Cases whose source is another database of the PostgreSQL server."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import COPY_MERGE, ORDERS, Bench, empty_orders, psql, timed
from pairs import Case, Yardstick

ORIGIN = "origin"


def empty_origin(bench: Bench, *statements: str) -> None:
    psql(f"DROP DATABASE IF EXISTS {ORIGIN} (FORCE)", f"CREATE DATABASE {ORIGIN}")
    psql(*statements, database=ORIGIN)
    bench.connect(ORIGIN, bench.connections["pg"]["url"].replace("/postgres?", f"/{ORIGIN}?"))


class FromTable(Case):
    """The source table is changed in place from day to day. The yardstick pipes a binary COPY into copy-merge."""

    def prepare(self, bench: Bench) -> dict[str, Path]:
        empty_origin(bench, ORDERS)
        return super().prepare(bench)

    def source(self, bench: Bench) -> dict[str, Any]:
        return {"connection": ORIGIN, "table": "orders"}

    def empty(self, bench: Bench, sides: Sequence[str]) -> None:
        psql("TRUNCATE orders", database=ORIGIN)
        super().empty(bench, sides)

    def offer(self, bench: Bench, file: Path) -> None:
        timed(["env", f"PGDATABASE={ORIGIN}", COPY_MERGE, str(file)])
        psql("VACUUM ANALYZE orders", database=ORIGIN)

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        pipe = f"\"$0\" -f BINARY <(psql -Xd {ORIGIN} -c 'COPY public.orders TO STDOUT BINARY')"
        yield lambda _: timed(["bash", "-c", pipe, COPY_MERGE], "theirs")


class ManyTables(Case):
    """Small tables of orders, which Qanat makes. By hand, one psql saves them all and copy-merge loads them all."""

    def tables(self) -> list[str]:
        return [f"t{number}" for number in range(500)]

    def creation(self) -> list[str]:
        return [ORDERS.replace("orders", table) for table in self.tables()]

    def prepare(self, bench: Bench) -> dict[str, Path]:
        file = self.shape.write(bench, "day1.csv")
        copies = (f"\\copy {table} FROM '{file}' CSV HEADER" for table in self.tables())
        empty_origin(bench, *self.creation(), *copies, "VACUUM ANALYZE")
        return {"first load": file, "unchanged": file}

    def offer(self, bench: Bench, file: Path) -> None:
        """The source never changes."""

    def dataflow(self, bench: Bench, side: str) -> dict[str, Any]:
        destination = {"connection": "pg", "table": side + ".{{table}}", "delete-missing": True}
        return {"source": {"connection": ORIGIN, "tables": ["*"]}, "destination": destination}

    def empty(self, bench: Bench, sides: Sequence[str]) -> None:
        for side in sides:
            empty_orders(side, *(self.creation() if side == "theirs" else [""]))

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        folder = bench.folder / "saved"
        folder.mkdir(exist_ok=True)
        copies = (f"\\copy public.{table} TO '{folder / table}' BINARY\n" for table in self.tables())
        (folder / "save.sql").write_text(f"BEGIN ISOLATION LEVEL REPEATABLE READ;\n{''.join(copies)}COMMIT;")
        both = f'psql -qXd {ORIGIN} -v ON_ERROR_STOP=1 -f "$1/save.sql" && "$0" -t "$2" -f BINARY "$1/{{}}"'
        yield lambda _: timed(["bash", "-c", both, COPY_MERGE, str(folder), " ".join(self.tables())], "theirs")
