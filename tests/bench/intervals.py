"""Measures the intervals and --fail-on regression on real runs of GPU and CPU benchmarks."""

from __future__ import annotations

import argparse
import itertools
import json
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from history import H200_ROUNDS, STEP, SUITE_SIZE, Processes, Report, read_processes, unpack_rounds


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


def compare(nvtui: str, ref: Path, cmp: Path, tolerance: int = 10) -> Report:
    command = [nvtui, str(ref), str(cmp), "--tolerance", str(tolerance), "--format", "json"]
    report: Report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return report


def tally(unchanged: Report) -> Counter[str]:
    rows = unchanged["rows"]
    return Counter(
        suites=1,
        rows=len(rows),
        hold=sum(row["change"]["low"] <= 0 <= row["change"]["high"] for row in rows),
        same=sum(row["status"] == "SAME" for row in rows),
        regression=unchanged["conclusion"]["verdict"] == "regression",
        stopped=unchanged["conclusion"]["verdict"] != "pass",
        findings=bool(unchanged["findings"]),
    )


def describe(counts: Counter[str]) -> str:
    suites, rows = counts["suites"], counts["rows"]
    return (
        f"of {suites} unchanged suites, intervals that hold {counts['hold'] / rows:.1%}, "
        f"SAME {counts['same'] / rows:.1%}, a regression {counts['regression'] / suites:.1%}, "
        f"no pass {counts['stopped'] / suites:.1%}, a finding {counts['findings'] / suites:.1%}"
    )


def link_side(folder: Path, rounds: list[Path], results: str) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for number, source in enumerate(rounds, 1):
        (folder / f"round-{number}").mkdir(parents=True)
        for path in source.glob(f"{results}*"):
            (folder / f"round-{number}" / path.name).symlink_to(path)
    return folder


def gpu(options: argparse.Namespace, scratch: Path) -> None:
    """One run a side is tried on every ordered pair of rounds, and more on random draws."""
    rounds, rng = unpack_rounds(options.rounds, scratch)[0], random.Random(options.seed)
    draws = {1: [list(pair) for pair in itertools.permutations(rounds, 2)]}
    draws.update({n: [rng.sample(rounds, 2 * n) for _ in range(options.suites)] for n in (2, 4)})
    for results in ["*.json", *sorted(path.name for path in rounds[0].glob("*.json"))]:
        for runs, chosen in draws.items():
            counts: Counter[str] = Counter()
            for each in chosen:
                ref = link_side(scratch / "ref", each[:runs], results)
                cmp = link_side(scratch / "cmp", each[runs:], results)
                counts += tally(compare(options.nvtui, ref, cmp, tolerance=2))
            print(f"GPU, {results}, {runs} a side: {describe(counts)}")


def cpu(options: argparse.Namespace, scratch: Path) -> None:
    benchmarks, rng = list(read_processes(options.jmh)), random.Random(options.seed)
    for runs in (1, 2, 4):
        counts: Counter[str] = Counter()
        for _ in range(options.suites):
            suite = [rng.sample(each, 2 * runs) for each in rng.sample(benchmarks, SUITE_SIZE)]
            ref = write_side(scratch / "ref", [each[:runs] for each in suite], 1)
            others = [each[runs:] for each in suite]
            unchanged, changed = (
                compare(options.nvtui, ref, write_side(scratch / "cmp", others, factor))
                for factor in (1, STEP)
            )
            counts += tally(unchanged)
            counts["missed"] += changed["conclusion"]["verdict"] == "pass"
        missed = counts["missed"] / options.suites
        print(f"CPU, {runs} a side: {describe(counts)}; slower suites that pass {missed:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--rounds", type=Path, default=H200_ROUNDS, help="an archive of GPU rounds")
    parser.add_argument("--jmh", type=Path, help="the timeseries folder of the JMH data set")
    parser.add_argument("--suites", type=int, default=300, help="how many are drawn")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        gpu(options, Path(scratch))
        if options.jmh:
            cpu(options, Path(scratch))
        else:
            print("The intervals on CPU benchmarks are not measured without --jmh")


if __name__ == "__main__":
    main()
