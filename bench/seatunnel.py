"""Apache SeaTunnel as the yardstick. It cannot delete missing rows, so psql does that from a stage that it fills."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import zeta
from databases import ORIGIN, FromTable
from harness import TYPES, Bench, Timing, merge_statements, psql, timed
from pairs import Case, Yardstick

Plugin = dict[str, Any]
SPELLINGS = {"text": "string", "integer": "int", "numeric(12, 2)": "decimal(12, 2)"}


def jdbc(bench: Bench, connection: str, **options: Any) -> Plugin:
    url = bench.connections[connection]["url"] + "&reWriteBatchedInserts=true"
    login = {"user": os.environ["PGUSER"], "password": "unused"}
    return {"plugin_name": "Jdbc", "driver": "org.postgresql.Driver", "url": url, **login, **options}


def sink(bench: Bench, table: str, rows: str = "orders", copy: bool = True) -> Plugin:
    way: Plugin = {"use_copy_statement": True, "enable_upsert": False} if copy else {"primary_keys": ["order_id"]}
    place = {"database": os.environ["PGDATABASE"], "table": f"theirs.{table}", "generate_sink_sql": True}
    return jdbc(bench, "pg", source_table_name=rows, batch_size=10_000, **place, **way)


class SeaTunnel(Case):
    """The first load is a COPY. On later days one job upserts every row, and copies the keys into the stage."""

    # It does not split a file, and with more readers it has been seen to send rows twice.
    readers = 1

    def lacks(self) -> str:
        return zeta.fetch()

    def reader(self, bench: Bench, file: Path) -> Plugin:
        fields = {name: SPELLINGS.get(kind, kind) for name, kind in TYPES.items()}
        layout = {"file_format_type": "csv", "field_delimiter": ",", "skip_header_row_number": 1}
        return {"plugin_name": "LocalFile", "path": str(file), "schema": {"fields": fields}, **layout}

    def later_day(self, bench: Bench) -> tuple[str, dict[str, list[Plugin]], list[str]]:
        """The stage's columns, the job's parts after its source, and the SQL that follows the job."""
        keys = {"plugin_name": "Sql", "query": "SELECT order_id FROM orders"}
        parts = {
            "transform": [{**keys, "source_table_name": "orders", "result_table_name": "keys"}],
            "sink": [sink(bench, "orders", copy=False), sink(bench, "stage", "keys")],
        }
        analyze, _, delete = merge_statements()
        return "order_id bigint", parts, [analyze, delete]

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        def run(file: Path, parts: dict[str, list[Plugin]]) -> Timing:
            source = {**self.reader(bench, file), "result_table_name": "orders"}
            job = {"env": {"job.mode": "BATCH", "parallelism": self.readers}, "source": [source], **parts}
            return zeta.run(bench.folder / "seatunnel", job)

        def load(file: Path) -> Timing:
            if psql("SELECT EXISTS (TABLE theirs.orders)") == "f":
                return run(file, {"sink": [sink(bench, "orders")]})
            columns, parts, statements = self.later_day(bench)
            psql(f"CREATE UNLOGGED TABLE theirs.stage ({columns})")
            job = run(file, parts)
            script = ";".join(["SET work_mem = '256MB'", *statements, "DROP TABLE stage"])
            return replace(job, seconds=job.seconds + timed(["psql", "-Xc", script], "theirs").seconds)

        yield load


class StagedSeaTunnel(SeaTunnel):
    """On later days the job only copies the rows into the stage, and psql runs all of copy-merge's SQL."""

    def later_day(self, bench: Bench) -> tuple[str, dict[str, list[Plugin]], list[str]]:
        return "LIKE theirs.orders", {"sink": [sink(bench, "stage")]}, merge_statements()


class SeaTunnelFromTable(SeaTunnel, FromTable):
    readers = os.cpu_count() or 1

    def reader(self, bench: Bench, file: Path) -> Plugin:
        split = {"partition_column": "order_id", "split.size": 100_000}
        return jdbc(bench, ORIGIN, table_path=f"{ORIGIN}.public.orders", fetch_size=10_000, **split)
