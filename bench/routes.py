"""Routes with steps of their own, each against the generated route that does the same."""

import json
import re
import subprocess
from typing import Any

from harness import COLUMNS, DAYS, QANAT, Bench, Results, Timing, copy_merge, empty_orders, require_equal, settle

MERGE = f"""MERGE INTO ours.orders t USING qanat_staged s ON t.order_id = s.order_id
WHEN MATCHED AND t.updated_at <> s.updated_at THEN UPDATE SET {", ".join(f"{name} = s.{name}" for name in COLUMNS[1:])}
WHEN NOT MATCHED THEN INSERT VALUES ({", ".join(f"s.{name}" for name in COLUMNS)})"""
JACKSON: list[Any] = [{"marshal": {"json": {}}}, {"unmarshal": {"json": {}}}]


def sql(query: str) -> list[Any]:
    return [{"to": {"uri": "sql", "parameters": {"query": query, "dataSource": "#pg"}}}]


def load(
    bench: Bench, schema: str, source: dict[str, Any], stage: str = "", steps: Any = (), keep: bool = False
) -> Timing:
    """Runs a dataflow whose route has `steps` in place of a stage, or after it with `keep`."""
    destination = {"connection": "pg", "table": f"{schema}.orders", "key": "order_id", "delete-missing": True}
    bench.define(schema, {"source": source, "destination": destination})
    subprocess.run([QANAT, "-C", bench.project, "generate", "--force"], check=True, stdout=subprocess.DEVNULL)
    route = bench.project / "routes" / f"{schema}.camel.yaml"

    def edit(found: re.Match[str]) -> str:
        return (found[0] if keep else "") + "".join(f"{found[1]}- {json.dumps(step)}\n" for step in steps)

    route.write_text(re.sub(rf"(?m)^( +)- to:\n +id: {schema}\.{stage}\n(\1 .*\n)*", edit, route.read_text()))
    settle()
    timing = bench.run(schema)
    route.unlink()
    return timing


def routes(bench: Bench) -> None:
    def turn() -> Results:
        results = {}
        for schema in ("ours", "theirs"):
            empty_orders(schema)
        for case, file in list(DAYS.items())[:2]:
            source = {"file": str(bench.data(bench.rows) / file)}
            results[f"A MERGE of your own, {case}"] = (
                load(bench, "ours", source, "merge", sql(MERGE)),
                load(bench, "theirs", source),
            )
            require_equal("ours.orders", "theirs.orders")
        for schema in ("origin", "ours", "theirs"):
            empty_orders(schema)
        copy_merge(bench.data(bench.rows) / "day1.csv", "origin")
        table = {"connection": "pg", "table": "origin.orders"}
        results["sql in place of the read"] = (
            load(bench, "ours", table, "read", sql("SELECT * FROM origin.orders")),
            load(bench, "theirs", table),
        )
        require_equal("ours.orders", "theirs.orders")
        for schema in ("ours", "theirs"):
            empty_orders(schema)
        tenth = {"file": str(bench.data(bench.rows // 10) / "day1.csv")}
        results["To JSON and back, a tenth of the rows"] = (
            load(bench, "ours", tenth, "read", JACKSON, keep=True),
            load(bench, "theirs", tenth),
        )
        require_equal("ours.orders", "theirs.orders")
        return results

    bench.report(turn)
