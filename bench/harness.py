"""The benchmark's data, project and stopwatch."""

import json
import os
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from servers import start_postgres

HERE = Path(__file__).resolve().parent
QANAT = str(HERE.parent / "bin" / "qanat")
JAR = HERE.parent / "target" / "qanat.jar"
COPY_MERGE = str(HERE / "copy-merge")
ORDERS = (HERE / "orders.sql").read_text()
TYPES = dict(re.findall(r"(?m)^ +(\w+) (\w+(?:\(.*\))?)", ORDERS))
COLUMNS = tuple(TYPES)


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    strategy: str = ""


DAYS = {"first load": "day1.csv", "1% changed": "day2.csv", "all changed": "rewrite.csv"}
Results = dict[str, tuple[Timing, Timing]]
Turn = Callable[[], Mapping[str, tuple[Timing, Timing]]]


def timed(
    command: list[str], schema: str = "public", output: IO[bytes] | None = None, errors: int | None = None
) -> Timing:
    """Runs a whole process, with the given schema first in PostgreSQL's search path."""
    start = time.perf_counter()
    environment = {**os.environ, "PGOPTIONS": f"-c search_path={schema}"}
    process = subprocess.Popen(command, stdout=output or subprocess.DEVNULL, stderr=errors, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        if output:
            output.seek(0)
        raise SystemExit(f"Failed: {' '.join(command)}\n{output.read().decode() if output else ''}".strip())
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def strategy(run: Mapping[str, Any]) -> str:
    """How the loads of a run, given as its JSON, found their changes."""
    return " and ".join(sorted({table["strategy"] for table in run["tables"] if table.get("strategy")}))


def psql(*statements: str, database: str = "postgres") -> str:
    commands = [f"--command={sql}" for sql in ("SET client_min_messages = error", *statements)]
    return subprocess.check_output(["psql", "-qXAtd", database, "-v", "ON_ERROR_STOP=1", *commands], text=True).strip()


def empty_orders(schema: str, *tables: str) -> None:
    """Makes a schema anew, with the orders' table or what the statements make."""
    fresh = f"DROP SCHEMA IF EXISTS {schema} CASCADE", f"CREATE SCHEMA {schema}", f"SET search_path = {schema}"
    psql(*fresh, *(tables or [ORDERS]))


def settle() -> None:
    """Leaves no work from one turn to fall into the next."""
    psql("VACUUM ANALYZE", "CHECKPOINT")


def copy_merge(source: Path, schema: str = "theirs", options: Sequence[str] = ()) -> Timing:
    settle()
    return timed([COPY_MERGE, *options, str(source)], schema)


def merge_statements() -> list[str]:
    """What copy-merge runs once the table stage is filled: ANALYZE, MERGE and DELETE."""
    return subprocess.check_output([COPY_MERGE, "-p"], text=True).strip().removesuffix(";").split(";\n")


def equality(one: str, other: str) -> str:
    """A query, for PostgreSQL or DuckDB, of whether two tables have the same rows, and some."""
    differences = f"(TABLE {one} EXCEPT ALL TABLE {other}) UNION ALL (TABLE {other} EXCEPT ALL TABLE {one})"
    return f"SELECT count(*) = 0 AND EXISTS (TABLE {one}) FROM ({differences}) d"


def require_equal(one: str, other: str) -> None:
    if psql(equality(one, other)) != "t":
        raise SystemExit(f"{one} and {other} differ, or are empty.")


@dataclass(frozen=True)
class Service:
    """A running `qanat serve`, and the seconds that it took to start."""

    address: str
    pid: int
    seconds: float

    def status(self, field: str) -> int:
        """A number from the process's status in /proc, such as Threads, or VmRSS in kilobytes."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))

    def files(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def run(self, name: str) -> Timing:
        """Runs a dataflow through the API."""
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")
        request = urllib.request.Request(f"{self.address}/api/dataflows/{name}/runs?wait=true", method="POST")
        start = time.perf_counter()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            result = json.load(reply)
        if result["status"] != "succeeded":
            raise SystemExit(f"Failed: {result}")
        return Timing(time.perf_counter() - start, self.status("VmHWM") / 1024, strategy(result))


@contextmanager
def serving(project: Path) -> Iterator[Service]:
    """Runs `qanat serve` on a project whose dataflows are written already."""
    start = time.perf_counter()
    command = [QANAT, "-C", str(project), "serve", "--port", "0"]
    with (project / "serve.log").open("w") as log:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                words = process.stdout.readline().split() if process.stdout else []
                if not words:
                    raise SystemExit((project / "serve.log").read_text())
                yield Service(words[-1].rstrip("/"), process.pid, time.perf_counter() - start)
            finally:
                process.terminate()


class Bench:
    def __init__(self, folder: Path, stack: ExitStack, rows: int, repeat: int, seed: int, only: str | None) -> None:
        self.folder, self.stack, self.rows, self.repeat, self.seed = folder, stack, rows, repeat, seed
        self.only = only
        self.project = folder / "project"
        self.connections: dict[str, dict[str, str]] = {}
        (self.project / "config" / "dataflows").mkdir(parents=True)
        self.connect("pg", start_postgres(stack, folder / "postgres"))
        # Builds Qanat if it must, and makes the history, as a project's very first run does.
        self.qanat({"file": str(self.data(2) / "day1.csv")}, {"table": "first", "mode": "replace"})

    def connect(self, name: str, url: str, key: str = "url") -> None:
        self.connections[name] = {key: url}
        (self.project / "config" / "connections.yaml").write_text(json.dumps(self.connections))

    def data(self, rows: int) -> Path:
        folder = self.folder / f"data-{rows}"
        if not folder.exists():
            subprocess.run([HERE / "make-orders", folder, str(rows), str(self.seed)], check=True)
            os.sync()
        return folder

    def qanat(self, source: dict[str, Any], destination: dict[str, Any], steps: Any = ()) -> Timing:
        name = "".join(filter(str.isalnum, destination.get("table") or "file"))
        self.define(name, {"source": source, "steps": steps, "destination": destination})
        return self.run(name)

    def run(self, name: str) -> Timing:
        with tempfile.TemporaryFile() as output:
            timing = timed([QANAT, "-C", str(self.project), "run", name, "--json"], output=output)
            output.seek(0)
            return replace(timing, strategy=strategy(json.load(output)))

    def forget(self) -> None:
        """Removes what the history knows of tables that have been made anew with other columns."""
        with closing(sqlite3.connect(self.project / ".qanat" / "history.sqlite")) as history, history:
            for table in ("loaded_columns", "inferred_columns", "untyped_columns", "source_observations"):
                history.execute(f"DELETE FROM qanat_{table}")

    def define(self, name: str, dataflow: Mapping[str, Any]) -> None:
        (self.project / "config" / "dataflows" / f"{name}.yaml").write_text(json.dumps(dataflow))

    def report(self, turn: Turn, repeat: int | None = None) -> None:
        """Prints the medians of several turns, each of which times Qanat and a yardstick for some cases."""
        turns = [turn() for _ in range(repeat or self.repeat)]
        for case in turns[0]:
            ours, theirs = (statistics.median(each[case][side].seconds for each in turns) for side in (0, 1))
            memory = max(each[case][0].megabytes for each in turns)
            self.line(case, ours, theirs, memory, " or ".join(sorted({each[case][0].strategy for each in turns})))

    @staticmethod
    def line(case: str, ours: float, theirs: float, memory: float, way: str = "") -> None:
        figures = f"{ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}x | {memory:.0f} MB"
        print(f"| {case} | {figures} | {way} |", flush=True)
