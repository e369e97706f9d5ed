"""pgloader as the yardstick. It has no upsert, so after the first day it fills a stage and runs copy-merge's SQL."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Bench, Timing, merge_statements, psql, timed
from pairs import Case, Yardstick

# "on error stop" streams the rows, where the default keeps batches for a retry. Its one reader is the limit, so
# other numbers of workers gain nothing, and "drop indexes" loses time.
OPTIONS = [
    "skip header = 1",
    "fields optionally enclosed by '\"'",
    "fields escaped by double-quote",
    "fields terminated by ','",
    "on error stop",
]


def block(when: str, statements: list[str]) -> str:
    return f"{when} LOAD DO " + ", ".join(f"$$ {sql} $$" for sql in statements)


def command(file: Path, first: bool) -> str:
    server = "postgresql://{PGUSER}@{PGHOST}:{PGPORT}/{PGDATABASE}".format_map(os.environ)
    before = block("BEFORE", ["CREATE UNLOGGED TABLE stage (LIKE orders)"])
    after = block("AFTER", [*merge_statements(), "DROP TABLE stage"])
    return f"""LOAD CSV FROM '{file}' WITH ENCODING UTF-8
INTO {server} TARGET TABLE theirs.{"orders" if first else "stage"}
WITH {", ".join(OPTIONS)}
SET search_path TO 'theirs', work_mem TO '256MB'
{"" if first else f"{before} {after}"};"""


class Pgloader(Case):
    def lacks(self) -> str:
        return "" if shutil.which("pgloader") else "Install pgloader, or put it on the PATH."

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        def load(file: Path) -> Timing:
            script = bench.folder / "orders.load"
            script.write_text(command(file, first=psql("SELECT EXISTS (TABLE theirs.orders)") == "f"))
            return timed(["pgloader", "--quiet", "--root-dir", str(bench.folder / "pgloader"), str(script)])

        yield load
