"""Synthetic suites that no format has shaped yet: rows from quiet to extremely noisy."""

import itertools
import math
from dataclasses import dataclass, replace

LEAST_NANOSECONDS = 130


@dataclass(frozen=True)
class Row:
    """One state in one run. The writers say what each `fault` looks like in their format."""

    benchmark: str
    axes: tuple  # of (name, value)
    times: tuple  # seconds
    fault: str = None

    @property
    def name(self):
        return " ".join([self.benchmark, *(f"{axis}={value}" for axis, value in self.axes)])

    def scaled(self, factor):
        """In whole nanoseconds, so that every unit can spell the same times."""
        times = (max(round(time * factor * 1e9), LEAST_NANOSECONDS) / 1e9 for time in self.times)
        return replace(self, times=tuple(times))


@dataclass(frozen=True)
class Source:
    """What a row's times are drawn from. The deviations are those of a logarithm."""

    row: Row
    seconds: float
    samples: int
    spread: float  # within a run
    scatter: float  # between runs
    stalls: float  # the share of samples that take twenty times as long

    def measure(self, rng):
        times = (
            rng.lognormvariate(0, self.spread) * (20 if rng.random() < self.stalls else 1)
            for _ in range(self.samples)
        )
        level = self.seconds * rng.lognormvariate(0, self.scatter)
        return replace(self.row, times=tuple(times)).scaled(level)


def draw_suite(rng, size):
    """Up to 16 rows. Suites differ in how many of their rows are noisy."""
    grid = list(itertools.product(("scan", "sort"), (4, 8), (1, 2, 3, 4)))
    noisy_share = rng.choice((0.2, 0.5, 1))
    suite = []
    for benchmark, width, n in sorted(rng.sample(grid, size)):
        is_noisy = rng.random() < noisy_share
        suite.append(
            Source(
                Row(benchmark, (("Width", width), ("N", n)), ()),
                seconds=math.exp(rng.uniform(math.log(2e-6), math.log(5))),
                samples=rng.choice((1, 2, 3, 10, 60)),
                spread=rng.choice((0.05, 0.4, 1.5) if is_noisy else (0, 0.001, 0.01)),
                scatter=rng.choice((0.02, 0.2, 1) if is_noisy else (0, 0.002)),
                stalls=rng.choice((0, 0.05, 0.4)) if is_noisy else 0,
            )
        )
    return suite


def measure(rng, suite, runs):
    """A side: a list of runs, each a list of rows."""
    return [[source.measure(rng) for source in suite] for _ in range(runs)]


def retuned(rng, suite):
    """Rows move either way, by anything from less than the tolerance to several times."""
    factors = (1, 1, 1.01, 1.03, 1.1, 1.4, 5)
    return [
        replace(source, seconds=source.seconds * rng.choice(factors) ** rng.choice((-1, 1)))
        for source in suite
    ]


def shuffled(rng, side, keeps_states):
    """Each run has its own order. With `keeps_states`, rows that differ only in N move as one."""
    def shuffle(run):
        keys = [(row.benchmark, row.axes[0] if keeps_states else row.axes) for row in run]
        places = {key: rng.random() for key in keys}
        return [run[i] for i in sorted(range(len(run)), key=lambda i: places[keys[i]])]

    return [shuffle(run) for run in side]


def with_row(side, index, change, only_run=None):
    """The side with `change(row)` in place of one row, or without the row if that is None."""
    runs = [list(run) for run in side]
    for run in runs if only_run is None else [runs[only_run]]:
        run[index] = change(run[index])
    return [[row for row in run if row] for run in runs]
