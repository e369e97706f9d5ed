"""The orders in other shapes, each loaded on three days by a process and inside `qanat serve`."""

import csv
import multiprocessing
import os
import random
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from harness import DAYS, ORDERS, Bench, Results, copy_merge, empty_orders, require_equal, serving, settle, timed

WORDS = " ".join(random.Random(1).choices("the a box of rope and nails was left at her door by ten".split(), k=2000))


@dataclass(frozen=True)
class Shape:
    """How to change each row, whose `extra` columns go last, and the table. `share` keeps the files about as large."""

    key: tuple[str, ...] = ("order_id",)
    table: str = ORDERS
    change: Callable[[list[str]], list[str]] | None = None
    extra: list[str] = field(default_factory=list)
    share: int = 1
    shuffled: bool = False


def hundred(row: list[str]) -> list[str]:
    return row + [row[(1, 4, 8, 10)[i % 4]] for i in range(87)]


def long_note(row: list[str]) -> list[str]:
    start = int(row[0]) % 5000
    return [*row[:12], WORDS[start : start + 1200].strip()]


def broken_note(row: list[str]) -> list[str]:
    return [*row[:12], long_note(row)[12].replace(" ten ", ' "ten",\n', 3)]


KINDS = ("bigint", "text", "numeric(12, 2)", "date")
SHAPES = {
    "Orders": Shape(),
    "Shuffled": Shape(shuffled=True),
    "A text key": Shape(
        table=ORDERS.replace("bigint PRIMARY", "text PRIMARY"),
        change=lambda row: [str(uuid.uuid5(uuid.NAMESPACE_OID, row[0])), *row[1:]],
    ),
    "A key of two columns": Shape(
        key=("country", "order_id"),
        table=ORDERS.replace(" PRIMARY KEY", "") + "ALTER TABLE orders ADD PRIMARY KEY (country, order_id);",
    ),
    "100 columns": Shape(
        table=ORDERS + "".join(f"ALTER TABLE orders ADD x{i} {KINDS[i % 4]};" for i in range(87)),
        change=hundred,
        extra=[f"x{i}" for i in range(87)],
        share=5,
    ),
    "Long text": Shape(change=long_note, share=5),
    "Long text with line ends": Shape(change=broken_note, share=5),
    "Three more indexes": Shape(
        table=ORDERS + "".join(f"CREATE INDEX ON orders ({name});" for name in ("customer_id", "sku", "updated_at"))
    ),
}


def reshape(source: Path, target: Path, shape: Shape) -> Path:
    if not (shape.change or shape.shuffled):
        return source
    # In a process of its own, since each that this one starts would count the peak of its memory as theirs.
    writer = multiprocessing.get_context("fork").Process(target=rewrite, args=(source, target, shape))
    target.unlink(missing_ok=True)
    writer.start()
    writer.join()
    return target


def rewrite(source: Path, target: Path, shape: Shape) -> None:
    with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as out:
        reader, writer = csv.reader(lines), csv.writer(out, lineterminator="\n")
        writer.writerow(next(reader) + shape.extra)
        rows = list(map(shape.change or list, reader))
        if shape.shuffled:
            random.Random(source.name).shuffle(rows)
        writer.writerows(rows)


def header(file: Path) -> list[str]:
    with file.open(encoding="utf-8") as lines:
        return lines.readline().strip().split(",")


def time_shape(bench: Bench, label: str, repeat: int | None = None) -> None:
    shape = SHAPES[label]
    folder = bench.data(bench.rows // shape.share)
    files = {case: reshape(folder / file, bench.folder / f"shaped-{file}", shape) for case, file in DAYS.items()}
    columns = header(files["first load"])
    today = bench.folder / "today.csv"
    for name in ("process", "served"):
        destination = {"connection": "pg", "table": f"{name}.orders", "key": shape.key, "delete-missing": True}
        bench.define(name, {"source": {"file": str(today)}, "destination": destination})

    with serving(bench.project) as service:

        def turn() -> Results:
            for schema in ("process", "served", "theirs"):
                empty_orders(schema, shape.table)
            bench.forget()
            results = {}
            for case, file in files.items():
                today.unlink(missing_ok=True)
                os.link(file, today)
                theirs = copy_merge(file, key=shape.key, columns=columns)
                for name, words, run in (("process", "", bench.run), ("served", ", inside serve", service.run)):
                    settle()
                    results[f"{label}, {case}{words}"] = run(name), theirs
                    require_equal(f"{name}.orders", "theirs.orders")
            return results

        bench.report(turn, repeat)


def postgres(bench: Bench) -> None:
    time_shape(bench, "Orders")


def shapes(bench: Bench) -> None:
    for label in list(SHAPES)[1:]:
        time_shape(bench, label, repeat=1)


def floor(bench: Bench) -> None:
    """In Qanat's place is a bare COPY into the table, which no first load can beat."""
    for label, shape in SHAPES.items():
        file = reshape(bench.data(bench.rows // shape.share) / "day1.csv", bench.folder / "shaped.csv", shape)
        empty_orders("ours", shape.table)
        empty_orders("theirs", shape.table)
        theirs = copy_merge(file, key=shape.key, columns=header(file))
        settle()
        bare = timed(["psql", "-Xc", f"\\copy orders FROM '{file}' CSV HEADER"], "ours")
        require_equal("ours.orders", "theirs.orders")
        bench.line(f"{label}, a bare COPY", bare.seconds, theirs.seconds, bare.megabytes)
