"""Times a dataflow day by day, as a process and inside `qanat serve`, against a yardstick that does the same job."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import COPY_MERGE, DAYS, Bench, Results, Timing, empty_orders, equality, psql, serving, settle, timed
from shapes import Shape

Yardstick = Callable[[Path], Timing]


@dataclass(frozen=True)
class Case:
    """The orders, from a CSV file into PostgreSQL, against copy-merge with the options `by_hand`.

    A side is one of those who load: process, served or theirs. Each has a schema of that name, and each of Qanat's
    a dataflow. Days before `timed_from` are loaded and checked but not reported. `event` happens before a timed load.
    """

    label: str
    shape: Shape = Shape()
    steps: Sequence[dict[str, Any]] = ()
    fields: dict[str, Any] = field(default_factory=dict)
    by_hand: Sequence[str] = ()
    days: int = len(DAYS)
    timed_from: int = 0
    event: Callable[[Bench, str], None] | None = None

    def lacks(self) -> str:
        """Why the case cannot run on this machine, if it cannot."""
        return ""

    def prepare(self, bench: Bench) -> dict[str, Path]:
        """Sets up what all turns share, and gives each day's CSV file."""
        return {day: self.shape.write(bench, file) for day, file in list(DAYS.items())[: self.days]}

    def source(self, bench: Bench) -> dict[str, Any]:
        return {"file": str(bench.folder / "today.csv")}

    def offer(self, bench: Bench, file: Path) -> None:
        """Puts a day's rows where the source is."""
        today = Path(self.source(bench)["file"])
        today.unlink(missing_ok=True)
        os.link(file, today)

    def destination(self, side: str) -> dict[str, Any]:
        table = {"connection": "pg", "table": f"{side}.orders", "key": self.shape.key, "delete-missing": True}
        return {**table, "fields": self.fields} if self.fields else table

    def dataflow(self, bench: Bench, side: str) -> dict[str, Any]:
        return {"source": self.source(bench), "steps": self.steps, "destination": self.destination(side)}

    def empty(self, bench: Bench, sides: Sequence[str]) -> None:
        for side in sides:
            empty_orders(side, self.shape.table)

    def options(self) -> list[str]:
        return ["-k", " ".join(self.shape.key), "-c", " ".join(self.shape.others()), *self.by_hand]

    @contextmanager
    def yardstick(self, bench: Bench) -> Iterator[Yardstick]:
        yield lambda file: timed([COPY_MERGE, *self.options(), str(file)], "theirs")

    def tables(self) -> list[str]:
        return ["orders"]

    def equal(self, bench: Bench, side: str) -> bool:
        answers = psql(*(equality(f"{side}.{table}", f"theirs.{table}") for table in self.tables()))
        return set(answers.split()) == {"t"}

    def time(self, bench: Bench) -> None:
        if reason := self.lacks():
            print(f"Skipped: {self.label}. {reason}", file=sys.stderr)
            return
        files = self.prepare(bench)
        sides = [side for way, side in (("process", "process"), ("serve", "served")) if bench.only in (None, way)]
        for side in sides:
            bench.define(side, self.dataflow(bench, side))
        with ExitStack() as stack:
            yardstick = stack.enter_context(self.yardstick(bench))
            runs = {
                side: bench.run if side == "process" else stack.enter_context(serving(bench.project)).run
                for side in sides
            }
            bench.report(lambda: self.turn(bench, files, yardstick, runs))

    def turn(
        self, bench: Bench, files: dict[str, Path], yardstick: Yardstick, runs: Mapping[str, Callable[[str], Timing]]
    ) -> Results:
        self.empty(bench, [*runs, "theirs"])
        bench.forget()
        results = {}
        for number, (day, file) in enumerate(files.items()):
            counts = number >= self.timed_from
            self.offer(bench, file)
            for side in ("theirs", *runs):
                if counts and self.event:
                    self.event(bench, side)
                settle()
                if side == "theirs":
                    theirs = yardstick(file)
                    continue
                ours = runs[side](side)
                words = f"{self.label}, {day}{', inside serve' if side == 'served' else ''}"
                if not self.equal(bench, side):
                    raise SystemExit(f"The tables differ, or are empty: {words}.")
                if counts:
                    results[words] = ours, theirs
        return results
