"""Lays a seeded suite out on disk in one format, and runs the gate on it."""

import json
import os
import random
import shlex
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from program import NVTUI
from suites import draw_suite, measure


@dataclass(frozen=True)
class Layout:
    name: str
    sides: int = 2
    runs: tuple = (1,)  # how many a side may have
    is_one_file: bool = False  # the sides are the values of an axis


LAYOUTS = [
    Layout("pair"),
    Layout("rounds", runs=(2, 3, 4)),
    Layout("variants", sides=3, runs=(1, 1, 2)),
    Layout("versus", sides=3, is_one_file=True),
]


def seeds(count):
    """NVTUI_SEEDS=100-199, or one number, takes the place of the first `count`."""
    bounds = os.environ.get("NVTUI_SEEDS", f"0-{count - 1}").split("-")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


@dataclass(frozen=True)
class Outcome:
    status: int  # of --fail-on regression
    verdict: str  # None for variants, which have no conclusion
    rows: dict  # the status of each row that is shown, by (side, benchmark, axes)

    def having(self, status, side=None):
        return {key for key, own in self.rows.items() if own == status and side in (None, key[0])}


def without_unit(value):
    """A wide table's headings, such as "scan (us)", are the values of an axis."""
    return str(value).partition(" (")[0]


def statuses(report):
    for row in report["rows"]:
        axes = tuple(sorted((name, without_unit(value)) for name, value in row["axes"].items()))
        for side, value in enumerate(row.get("values", [row, row])[1:], 1):
            yield (side, row["benchmark"], axes), value["status"]


class Case:
    """`ref` is a side that was measured from `suite`. The same names and seed give the same."""

    def __init__(self, form, layout, seed):
        self.form, self.layout = form, layout
        self.name = f"{form.name}, {layout.name}, seed {seed}"
        self.rng = random.Random(self.name)
        self.suite = draw_suite(self.rng, self.rng.choice((2, 5, 9)))
        self.runs = self.rng.choice(layout.runs)
        self.ref = self.measure(self.suite)
        self.written = {}
        self.last_run = ""

    def measure(self, suite):
        return measure(self.rng, suite, self.runs)

    def write(self, folder, side, unit):
        if self.written.get(folder) != (side, unit):
            self.written[folder] = (side, unit)
            shutil.rmtree(folder, ignore_errors=True)
            for number, run in enumerate(side, 1):
                parent = Path(folder, f"round-{number}" if len(side) > 1 else "")
                parent.mkdir(parents=True)
                self.form.write(parent / f"result{self.form.suffix}", run, unit)
        return folder

    def lay_out(self, sides, units):
        if not self.layout.is_one_file:
            return [self.write(f"side-{i}", *each) for i, each in enumerate(zip(sides, units))]
        rows = [
            replace(row, axes=(*row.axes, ("Build", number)))
            for number, [run] in enumerate(sides, 1)
            for row in run
        ]
        values = ",".join(map(str, range(1, len(sides) + 1)))
        return [self.write("sides", [rows], units[0]), "--versus", f"{self.form.versus}={values}"]

    def gate(self, sides, *options, units=None, may_refuse=False):
        units = units or [self.form.units[0]] * len(sides)
        arguments = [*self.lay_out(sides, units), *self.form.options(units[0]), *options]
        command = [NVTUI, *arguments, "--fail-on", "regression", "--format", "json"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        self.last_run = f"cd {Path.cwd()} && {shlex.join(command)}\n{done.stderr}"
        if may_refuse and done.returncode == 2 and not done.stdout:
            return Outcome(2, "incomplete", {})
        assert done.returncode in range(4) and done.stdout, self.describe("there is no report")
        report = json.loads(done.stdout)
        verdict = report["conclusion"] and report["conclusion"]["verdict"]
        return Outcome(done.returncode, verdict, dict(statuses(report)))

    def against_ref(self, cmp, *options):
        """Of three sides, either of the later two is `cmp`, and the other is a copy of REF."""
        sides = [self.ref] * self.layout.sides
        sides[1 + len(self.suite) % (len(sides) - 1)] = cmp
        return self.gate(sides, *options, may_refuse=True)

    def describe(self, what):
        return f"{self.name}: {what}\n{self.last_run}"
