"""The orders in other shapes: how the files are written, and the table that takes them."""

import csv
import multiprocessing
import os
import random
import re
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import COLUMNS, ORDERS, Bench

WORDS = " ".join(random.Random(1).choices("the a box of rope and nails was left at her door by ten".split(), k=2000))


@dataclass(frozen=True)
class Shape:
    """`change` is made to each row. `rows` gives their number from that of the orders, to keep files about as large."""

    key: tuple[str, ...] = ("order_id",)
    table: str = ORDERS
    header: Sequence[str] = COLUMNS
    change: Callable[[list[str]], list[str]] | None = None
    rows: Callable[[int], int] = int
    shuffled: bool = False
    delimiter: str = ","

    def others(self) -> list[str]:
        """The table's columns beside its key."""
        return [name for name in (*COLUMNS, *re.findall(r"ADD COLUMN (\w+)", self.table)) if name not in self.key]

    def write(self, bench: Bench, name: str) -> Path:
        """Gives one of make-orders' files in this shape."""
        source, target = bench.data(self.rows(bench.rows)) / name, bench.folder / f"shaped-{name}"
        if not (self.change or self.shuffled) and (self.header, self.delimiter) == (COLUMNS, ","):
            return source
        # In a process of its own, since each that this one starts would count the peak of its memory as theirs.
        writer = multiprocessing.get_context("fork").Process(target=self.rewrite, args=(source, target))
        target.unlink(missing_ok=True)
        writer.start()
        writer.join()
        os.sync()
        return target

    def rewrite(self, source: Path, target: Path) -> None:
        with source.open(encoding="utf-8") as lines, target.open("w", encoding="utf-8") as out:
            reader, writer = csv.reader(lines), csv.writer(out, delimiter=self.delimiter, lineterminator="\n")
            next(reader)
            rows: Iterable[list[str]] = map(self.change or list, reader)
            if self.shuffled:
                rows = list(rows)
                random.Random(source.name).shuffle(rows)
            writer.writerow(self.header)
            writer.writerows(rows)


def orders_with(*columns: str) -> str:
    return f"{ORDERS}ALTER TABLE orders {', '.join(f'ADD COLUMN {column}' for column in columns)};"


def fifth(rows: int) -> int:
    return rows // 5


def wide(columns: int, rows: Callable[[int], int]) -> Shape:
    """The further columns repeat four of the order's, each of another type."""
    kinds, extra = ("bigint", "text", "numeric(12, 2)", "date"), range(columns - len(COLUMNS))
    return Shape(
        table=orders_with(*(f"x{i} {kinds[i % 4]}" for i in extra)),
        header=[*COLUMNS, *(f"x{i}" for i in extra)],
        change=lambda row: row + [row[(1, 4, 8, 10)[i % 4]] for i in extra],
        rows=rows,
    )


def long_note(row: list[str]) -> list[str]:
    start = int(row[0]) % 5000
    return [*row[:12], WORDS[start : start + 1200].strip()]


def broken_note(row: list[str]) -> list[str]:
    return [*row[:12], long_note(row)[12].replace(" ten ", ' "ten",\n', 3)]


SEMICOLONS = Shape(change=lambda row: [*row[:8], row[8].replace(".", ","), *row[9:]], delimiter=";")

# By a short name, each with its label.
SHAPES = {
    "shuffled": ("Shuffled", Shape(shuffled=True)),
    "text-key": (
        "A text key",
        Shape(
            table=ORDERS.replace("bigint PRIMARY", "text PRIMARY"),
            change=lambda row: [str(uuid.uuid5(uuid.NAMESPACE_OID, row[0])), *row[1:]],
        ),
    ),
    "two-keys": (
        "A key of two columns",
        Shape(
            key=("country", "order_id"),
            table=ORDERS.replace(" PRIMARY KEY", "") + "ALTER TABLE orders ADD PRIMARY KEY (country, order_id);",
        ),
    ),
    "hundred": ("100 columns", wide(100, fifth)),
    "long-text": ("Long text", Shape(change=long_note, rows=fifth)),
    "line-ends": ("Long text with line ends", Shape(change=broken_note, rows=fifth)),
    "indexes": (
        "Three more indexes",
        Shape(
            table=ORDERS + "".join(f"CREATE INDEX ON orders ({name});" for name in ("customer_id", "sku", "updated_at"))
        ),
    ),
}
