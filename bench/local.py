"""The default destination, against DuckDB's own read_csv and MERGE through the driver that Qanat uses."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import HERE, JAR, ORDERS, QANAT, TYPES, Bench, Timing, equality, timed
from pairs import Case, Yardstick


def merge(file: Path) -> str:
    others = list(TYPES)[1:]
    return f"""MERGE INTO orders t
USING read_csv('{file}', header = true, auto_detect = false, quote = '"', escape = '"', columns = {TYPES}) s
ON t.order_id = s.order_id
WHEN MATCHED AND ({" OR ".join(f"t.{name} IS DISTINCT FROM s.{name}" for name in others)})
THEN UPDATE SET {", ".join(f"{name} = s.{name}" for name in others)}
WHEN NOT MATCHED THEN INSERT
WHEN NOT MATCHED BY SOURCE THEN DELETE"""


@contextmanager
def duck(bench: Bench) -> Iterator[Callable[[str], tuple[float, str]]]:
    """Runs Duck.java, and gives a function that has it run SQL in the yardstick's file."""
    command = ["java", "-cp", str(JAR), str(HERE / "Duck.java")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def ask(sql: str) -> tuple[float, str]:
            assert process.stdin and process.stdout
            print(theirs(bench), sql.replace("\n", " "), sep="\t", file=process.stdin, flush=True)
            seconds, _, value = process.stdout.readline().rstrip("\n").partition("\t")
            if not seconds:
                raise SystemExit(f"Failed: {sql}")
            return float(seconds), value

        yield ask


def ours(bench: Bench) -> Path:
    return bench.project / ".qanat" / "local.duckdb"


def theirs(bench: Bench) -> Path:
    return bench.folder / "by-hand.duckdb"


class Local(Case):
    """The yardstick's process stays up, as the service does, and like Qanat it opens and closes its file each time."""

    def destination(self, side: str) -> dict[str, Any]:
        return {**super().destination(side), "connection": "local", "table": side}

    def empty(self, bench: Bench, sides: Sequence[str]) -> None:
        ours(bench).unlink(missing_ok=True)
        theirs(bench).unlink(missing_ok=True)
        for side in sides:
            if side == "theirs":
                with duck(bench) as ask:
                    ask(ORDERS)
            else:
                timed([QANAT, "-C", str(bench.project), "query", ORDERS.replace("orders", side)])

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        with duck(bench) as ask:
            ask("SELECT 'This loads the driver.'")
            yield lambda file: Timing(ask(merge(file))[0], 0)

    def equal(self, bench: Bench, side: str) -> bool:
        with duck(bench) as ask:
            return ask(f"ATTACH '{ours(bench)}' AS ours (READ_ONLY); {equality(f'ours.{side}', 'orders')}")[1] == "true"
