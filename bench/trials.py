"""A load that is made again and again, with a model of what its table must hold after each."""

import csv
import io
import json
import os
import random
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from harness import QANAT
from servers import SERVERS, start_mariadb, start_postgres

TARGETS = ("postgresql", "mariadb", "duckdb", "delta")
MODES = ("append", "replace", "upsert", "insert", "update", "history")

# Enough for the paths that only large loads take.
ROWS = 60_000

# What a run says whose watermark another has moved. The table is then new, though not by its doing.
OVERTAKEN = "loaded it while this one was reading"

# An id, its version, and whether the row is current.
Row = tuple[int, int, bool]


class Disk:
    """A small file system of its own, which can be filled. Mounting it needs root."""

    def __init__(self, stack: ExitStack, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1g,mode=1777", "tmpfs", folder], check=True)
        stack.callback(subprocess.check_call, ["umount", "--lazy", str(folder)])

    @contextmanager
    def filled(self, spare: int) -> Iterator[None]:
        with (self.folder / "ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(self.folder).free - spare)
        try:
            yield
        finally:
            (self.folder / "ballast").unlink()


class Target:
    """A destination whose tables, like the projects that load them, are on the disk."""

    def __init__(self, name: str, stack: ExitStack, folder: Path, disk: Disk) -> None:
        self.name, self.disk = name, disk
        self.client: list[str] = []
        self.placing = ""
        self.tables = disk.folder / "tables"
        self.tables.mkdir()
        shutil.chown(self.tables, "nobody")
        if name == "postgresql":
            self.connection = {"url": start_postgres(stack, folder / name)}
            self.client = ["psql", "-qXAt", "-F", "\t"]
            self.sql(f"CREATE TABLESPACE small LOCATION '{self.tables}'")
            self.placing = "TABLESPACE small"
        elif name == "mariadb":
            url, client = start_mariadb(stack, folder / name)
            self.connection, self.client = {"url": url}, [*client, "--batch", "--unbuffered"]
            self.placing = f"DATA DIRECTORY = '{self.tables}'"
        elif name == "duckdb":
            self.connection = {"url": f"jdbc:duckdb:{self.tables}/tables.duckdb"}
        else:
            self.connection = {"delta": str(self.tables)}
        self.server = SERVERS.get(folder / name)
        if self.client:
            self.sql("CREATE TABLE gates (id int PRIMARY KEY, n int); INSERT INTO gates VALUES (1, 0), (2, 0)")

    def sql(self, statements: str) -> list[list[str]]:
        done = subprocess.run(self.client, input=statements, capture_output=True, text=True, check=False)
        if done.returncode or done.stderr:
            raise SystemExit(done.stderr)
        return [line.split("\t") for line in done.stdout.splitlines()]


class Trial:
    def __init__(self, target: Target, mode: str, chance: random.Random) -> None:
        self.target, self.mode, self.chance = target, mode, chance
        self.table = f"t_{mode}"
        self.project = target.disk.folder / mode
        (self.project / "config" / "dataflows").mkdir(parents=True)
        self.connect(target.connection)
        self.version = 0
        self.source = {key: 0 for key in range(ROWS)}
        self.rows: list[Row] = [(key, 0, True) for key in self.source]
        if target.client:
            key = "" if mode in ("append", "history") else "PRIMARY KEY"
            moment = "datetime(6)" if target.name == "mariadb" else "timestamptz"
            more = f", valid_from {moment}, valid_to {moment}" if mode == "history" else ""
            target.sql(f"CREATE TABLE {self.table} (id int {key}, version int, note text{more}) {target.placing}")
        self.define("upsert" if mode == "update" else mode)
        self.write()
        self.succeed()
        self.define(mode)
        self.advance()
        self.seconds = self.timed()
        self.require(self.read() == self.rows, "a run with no fault gave the wrong rows")

    def connect(self, connection: dict[str, str]) -> None:
        (self.project / "config" / "connections.yaml").write_text(json.dumps({"db": connection}))

    def define(self, mode: str) -> None:
        source: dict[str, Any] = {"file": "rows.csv"}
        destination: dict[str, Any] = {"connection": "db", "table": self.table, "mode": mode}
        if mode == "append":
            source["incremental"] = {"column": "version"}
        else:
            destination |= {"key": "id", "delete-missing": self.mode == "upsert" or mode == "replace"}
        if self.target.client:
            destination |= {
                key: f"UPDATE gates SET n = n + 1 WHERE id = {i}" for i, key in ((1, "before"), (2, "after"))
            }
        dataflow = {"source": source, "destination": destination}
        (self.project / "config" / "dataflows" / "flow.yaml").write_text(json.dumps(dataflow))

    def write(self) -> None:
        lines = (f"{key},{version},note {key} of {version}\n" for key, version in self.source.items())
        (self.project / "rows.csv").write_text("id,version,note\n" + "".join(lines))

    def advance(self) -> None:
        """Changes the source, and the model of the table with it."""
        self.version += 1
        keys = self.chance.sample(sorted(self.source), self.chance.choice((600, 20_000, 50_000)))
        first = ROWS + 300 * self.version
        changed = dict.fromkeys(
            [*([] if self.mode == "append" else keys[300:]), *range(first, first + 300)], self.version
        )
        self.source |= changed
        for key in [] if self.mode == "append" else keys[:300]:
            del self.source[key]
        self.write()
        known = {key for key, _, _ in self.rows}
        added = [(key, self.version, True) for key in changed if key not in known or self.mode == "history"]
        if self.mode in ("replace", "upsert"):
            self.rows = [(key, version, True) for key, version in self.source.items()]
        elif self.mode == "update":
            self.rows = [(key, changed.get(key, version), True) for key, version, _ in self.rows]
        elif self.mode == "history":
            self.rows = [(key, version, live and key not in changed) for key, version, live in self.rows] + added
        else:
            self.rows = self.rows + added
        self.rows = sorted(self.rows)

    def start(self, *arguments: str, home: str = ".qanat") -> subprocess.Popen[str]:
        command = [QANAT, "-C", str(self.project), *(arguments or ("run", "--json"))]
        environment = {**os.environ, "QANAT_HOME": home}
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment)

    def succeed(self, *arguments: str) -> str:
        process = self.start(*arguments)
        out, err = process.communicate()
        self.require(process.returncode == 0, f"a run with no fault failed: {err}")
        return out

    def timed(self) -> float:
        started = time.perf_counter()
        self.succeed()
        return time.perf_counter() - started

    def read(self) -> list[Row]:
        live = "CASE WHEN valid_to IS NULL THEN 1 ELSE 0 END" if self.mode == "history" else "1"
        query = f"SELECT id, version, {live} AS live, note FROM {self.table}"
        if self.target.client:
            rows = self.target.sql(query)
        else:
            rows = list(csv.reader(io.StringIO(self.succeed("query", query, "--connection=db", "--format=csv"))))[1:]
        self.require(all(row[3] == f"note {row[0]} of {row[1]}" for row in rows), "a row is garbled")
        return sorted((int(row[0]), int(row[1]), row[2] == "1") for row in rows)

    def history(self, after: int = 0) -> list[tuple[int, str, str]]:
        with closing(sqlite3.connect(self.project / ".qanat" / "history.sqlite")) as store:
            query = "SELECT id, status, coalesce(error, '') FROM qanat_runs WHERE id > ? ORDER BY id"
            return list(store.execute(query, (after,)))

    def undergo(self, words: str, mishap: Callable[["Trial"], subprocess.Popen[str]]) -> str:
        """Makes the next load with a fault, then without, and says what the first of the two left."""
        old, last = self.rows, self.history()[-1][0]
        self.advance()
        process = mishap(self)
        _, said = process.communicate()
        found = self.read()
        left = "old" if found == old else "new" if found == self.rows else "a mix"
        words = f"after {words}, which left {left} and said {said!r}"
        self.require(left != "a mix", words)
        self.require("\tat " not in said and "fault in Qanat" not in said, f"there is a stack trace {words}")
        claims = [(status, error) for _, status, error in self.history(last)]
        claims += [] if process.returncode < 0 else [("failed" if process.returncode else "succeeded", said)]
        for status, error in claims:
            untrue = {
                "succeeded": "old",
                "failed": "" if "Cannot tell whether" in error or OVERTAKEN in error else "new",
            }.get(status)
            self.require(left != untrue, f"the run is said to have {status} {words}")
        self.seconds = self.timed()
        self.require(self.read() == self.rows, f"the next run did not make the table right {words}")
        self.require(all(status != "running" for _, status, _ in self.history()), f"a run is still running {words}")
        self.require(not (leftovers := self.leftovers()), f"{leftovers} was left behind {words}")
        return left

    def leftovers(self) -> list[str]:
        found = [str(path) for path in (self.project / ".qanat" / "scratch").glob("*/*")]
        ours = {"gates", "qanat_state", *(f"t_{mode}" for mode in MODES)}
        query = "SELECT table_name FROM information_schema.tables WHERE table_schema IN ('public', 'bench', 'main') OR table_schema LIKE 'pg_temp%'"
        if self.target.client:
            found += [name for name, in self.target.sql(query) if name not in ours]
        elif self.target.name == "duckdb":
            names = self.succeed("query", query, "--connection=db", "--format=csv").split()[1:]
            found += [name for name in names if name not in ours]
        else:
            folder = self.target.tables / "Tables" / self.table
            log = "".join(path.read_text() for path in folder.glob("_delta_log/*.json"))
            found += [path.name for path in folder.glob("*.parquet") if path.name not in log]
            found += [path.name for path in folder.rglob("*.tmp")]
        return found

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise SystemExit(f"On {self.target.name}, in the mode {self.mode}: {otherwise}")
