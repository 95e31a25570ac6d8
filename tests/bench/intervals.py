"""Measures the intervals and --fail-on regression on real processes of CPU benchmarks."""

from __future__ import annotations

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from history import STEP, SUITE_SIZE, Processes, Report, read_processes


def write_side(folder: Path, suite: list[Processes], factor: float) -> Path:
    """A round for each process, as Google Benchmark's JSON. The first benchmark gets the factor."""
    shutil.rmtree(folder, ignore_errors=True)
    for run in range(len(suite[0])):
        rows = [
            {"name": f"B{index}", "real_time": seconds * (1 if index else factor), "time_unit": "s"}
            for index, processes in enumerate(suite)
            for seconds in processes[run]
        ]
        (folder / f"round-{run + 1}").mkdir(parents=True)
        (folder / f"round-{run + 1}" / "suite.json").write_text(json.dumps({"benchmarks": rows}))
    return folder


def compare(nvtui: str, ref: Path, cmp: Path) -> Report:
    command = [nvtui, str(ref), str(cmp), "--tolerance", "10", "--format", "json"]
    report: Report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return report


def trial(nvtui: str, suite: list[Processes], rounds: int, scratch: Path) -> Counter[str]:
    ref = write_side(scratch / "ref", [each[:rounds] for each in suite], 1)
    others = [each[rounds:] for each in suite]
    unchanged, changed = (
        compare(nvtui, ref, write_side(scratch / "cmp", others, factor)) for factor in (1, STEP)
    )
    rows = unchanged["rows"]
    return Counter(
        hold=sum(row["change"]["low"] <= 0 <= row["change"]["high"] for row in rows),
        same=sum(row["status"] == "SAME" for row in rows),
        regression=unchanged["conclusion"]["verdict"] == "regression",
        stopped=unchanged["conclusion"]["verdict"] != "pass",
        missed=changed["conclusion"]["verdict"] == "pass",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--jmh", type=Path, help="the timeseries folder of the JMH data set")
    parser.add_argument("--suites", type=int, default=300, help="drawn from it")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not options.jmh:
        print("The intervals on CPU benchmarks are not measured without --jmh")
        return
    benchmarks, rng = list(read_processes(options.jmh)), random.Random(options.seed)
    for rounds in (1, 2, 4):
        counts: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            for _ in range(options.suites):
                chosen = rng.sample(benchmarks, SUITE_SIZE)
                suite = [rng.sample(processes, 2 * rounds) for processes in chosen]
                counts += trial(options.nvtui, suite, rounds, Path(scratch))
        suites, rows = options.suites, options.suites * SUITE_SIZE
        print(
            f"{rounds} a side: intervals that hold {counts['hold'] / rows:.1%}, "
            f"SAME {counts['same'] / rows:.1%}, "
            f"unchanged suites called a regression {counts['regression'] / suites:.1%}, "
            f"unchanged suites that do not pass {counts['stopped'] / suites:.1%}, "
            f"slower suites that pass {counts['missed'] / suites:.1%}"
        )


if __name__ == "__main__":
    main()
