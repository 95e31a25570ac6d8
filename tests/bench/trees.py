"""The synthetic inputs of the speed benchmark. Each is made once, and kept in a folder."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable

from mkresults import draw_samples
from numpy.random import RandomState
from nvbench_writer import Axis, measured_state, write_file

LARGE = "--files 70 --states 288 --changes 12"
COPIES = 10
DEEP_SAMPLES = 1_000_000

Pair = list[str]


def kept(folder: Path, make: Callable[[Path], None]) -> Pair:
    whole = folder / "whole"
    if not whole.exists():
        print(f"Generating {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        whole.touch()
    return [str(folder / side) for side in "ab"]


def large(home: Path) -> Pair:
    def make(folder: Path) -> None:
        generator = Path(__file__).with_name("mkresults.py")
        words = [sys.executable, "-B", str(generator), "suite", str(folder), *LARGE.split()]
        subprocess.run(words, check=True)

    return kept(home / "large", make)


def tenfold(home: Path) -> Pair:
    """Links to the large pair, so that the page cache need not hold ten times as much."""

    def make(folder: Path) -> None:
        for side, target in zip("ab", large(home)):
            (folder / side).mkdir(parents=True)
            for copy in range(COPIES):
                (folder / side / f"copy{copy}").symlink_to(Path(target).resolve())

    return kept(home / "tenfold", make)


def deep(home: Path) -> Pair:
    """A light state, and after it in input order one with a million samples."""

    def make(folder: Path) -> None:
        random, counts = RandomState(1), [100, DEEP_SAMPLES]
        for side, center in zip("ab", (1e-4, 1.001e-4)):
            samples = [draw_samples(random, center, 0.02, count, 0.1, 1.0) for count in counts]
            states = [
                measured_state(0, (count,), times, clocks, 1, 4)
                for count, (times, clocks) in zip(counts, samples)
            ]
            write_file(
                folder / side / "x.json", [("deep", [Axis("N", "int64", counts)], states)], [0]
            )

    return kept(home / "deep", make)
