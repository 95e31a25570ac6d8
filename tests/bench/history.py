"""Measures --history: where it finds change points in real runs, and its speed and memory."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any, Iterator, Sequence

import keys
import speed
import trees

SOURCE = Path(__file__).resolve().parents[2]
H200_ROUNDS = SOURCE / "fixtures" / "h200" / "rounds.tar.xz"
PARTS = ["gpu", "cpu", "public", "speed"]
CHANGED = {"transpose", "softmax", "exclusive_sum", "reduce_max", "stencil", "radix_keys"}
# Rounds of the build before, and then of the build after.
GPU_SHAPES = [(16, 16), (8, 8), (12, 4), (8, 4), (4, 4), (16, 0), (8, 0)]
SUITE_SIZE, STEP, REPETITIONS = 40, 1.3, 30
TURNOVER_ROWS = 100
KEY_SCRIPTS = [*keys.HISTORY_SCRIPTS, "regex", "sort", "least %Diff"]

Report = dict[str, Any]
Processes = list[list[float]]


def report_of(nvtui: str, history: Path) -> Report:
    command = [nvtui, "--history", str(history), "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=True)
    report: Report = json.loads(done.stdout)
    return report


def link_runs(folder: Path, runs: Sequence[Path]) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, run in enumerate(runs, 1):
        (folder / f"run-{number}").symlink_to(run.resolve())
    return folder


def regresses(report: Report) -> bool:
    return bool(report.get("conclusion", {}).get("verdict") == "regression")


def gpu_shape(options: argparse.Namespace, sides: list[list[Path]], shape: tuple[int, int]) -> str:
    """Each history is of rounds chosen at random, in the order in which they were recorded."""
    rng = random.Random(f"{options.seed} {shape}")
    found = wanted = on_target = others = spikes = failures = 0
    for _ in range(options.trials):
        runs = [
            side[index]
            for side, count in zip(sides, shape)
            for index in sorted(rng.sample(range(len(side)), count))
        ]
        report = report_of(options.nvtui, link_runs(options.scratch / "gpu", runs))
        changed = CHANGED & {row["benchmark"] for row in report["rows"]} if shape[1] else set()
        points = {(point["benchmark"], point["run"]) for point in report["change_points"]}
        right = points & {(name, shape[0]) for name in changed}
        found, wanted = found + len(right), wanted + len(changed)
        others += len(points - right)
        on_target += len(right) == len(changed) and len(points - right) <= 1
        spikes += len(report["spikes"])
        failures += regresses(report)
    return (
        f"{shape[0]:2} + {shape[1]:2} rounds: {found} of {wanted} found, {others} others, "
        f"{on_target} histories with all and at most one other; {spikes} spikes; "
        f"{failures} latest runs called a regression"
    )


def gpu_windows(options: argparse.Namespace, sides: list[list[Path]]) -> str:
    """Consecutive rounds are harder than chosen ones, since a process's mode can last."""
    windows = [
        side[start:start + length]
        for side in sides
        for length in range(4, len(side) + 1)
        for start in range(len(side) - length + 1)
    ]
    alarms = sum(
        bool(report_of(options.nvtui, link_runs(options.scratch / "gpu", runs))["change_points"])
        for runs in windows
    )
    return f"{alarms} of all {len(windows)} unchanged stretches of 4 or more have a change point"


def unpack_rounds(rounds: Path, folder: Path) -> list[list[Path]]:
    """The rounds of the build before, and of the build after."""
    with tarfile.open(rounds) as archive:
        archive.extractall(folder)
    return [
        sorted((folder / side).iterdir(), key=lambda path: int(path.name.split("-")[1]))
        for side in ("before", "after")
    ]


def gpu(options: argparse.Namespace) -> None:
    sides = unpack_rounds(options.rounds, options.scratch)
    print(f"\n{options.rounds}: {options.trials} histories of each shape")
    for shape in GPU_SHAPES:
        if all(count <= len(side) for side, count in zip(sides, shape)):
            print(gpu_shape(options, sides, shape), flush=True)
    print(gpu_windows(options, sides))


def read_processes(folder: Path) -> Iterator[Processes]:
    """Each process gives evenly spaced iterations from its second half, after the warm-up."""
    for path in sorted(folder.glob("*.json")):
        halves = [times[len(times) // 2:] for times in json.loads(path.read_text())]
        yield [half[:: max(len(half) // REPETITIONS, 1)] for half in halves]


def write_suite(folder: Path, suite: list[Processes], step_at: int | None) -> Path:
    """As Google Benchmark's JSON. The first benchmark gets the step."""
    folder.mkdir(exist_ok=True)
    for run in range(len(suite[0])):
        has_stepped = step_at is not None and run >= step_at
        rows = [
            {
                "name": f"B{index}",
                "run_type": "iteration",
                "real_time": seconds * (STEP if has_stepped and not index else 1),
                "time_unit": "s",
            }
            for index, processes in enumerate(suite)
            for seconds in processes[run]
        ]
        (folder / f"run-{run}.json").write_text(json.dumps({"context": {}, "benchmarks": rows}))
    return folder


def cpu(options: argparse.Namespace) -> None:
    if not options.jmh:
        return
    benchmarks, rng = list(read_processes(options.jmh)), random.Random(options.seed)
    found = alarms = 0
    for _ in range(options.suites):
        suite = rng.sample(benchmarks, SUITE_SIZE)
        step_at = rng.randint(2, len(suite[0]) - 2)
        unchanged, changed = (
            report_of(options.nvtui, write_suite(options.scratch / "cpu", suite, run))
            for run in (None, step_at)
        )
        alarms += bool(unchanged["change_points"])
        found += any(
            (point["benchmark"], point["run"]) == ("B0", step_at)
            for point in changed["change_points"]
        )
    print(
        f"\n{options.suites} suites of {SUITE_SIZE} of {len(benchmarks)} benchmarks: the step is "
        f"found at the right run in {found}; unchanged, {alarms} have a change point"
    )


def public(options: argparse.Namespace) -> None:
    for history in options.public:
        report = report_of(options.nvtui, history)
        kinds = [point["kind"] for point in report["change_points"]]
        print(
            f"\n{history}: {len(report['runs'])} runs, {len(report['rows'])} rows, "
            f"{len(report['spikes'])} spikes; change points:",
            {kind: kinds.count(kind) for kind in sorted(set(kinds))},
        )


def distinct_runs(home: Path) -> list[Path]:
    """Two synthetic runs of one program of 1,008 states, the second with a planted change."""

    def make(folder: Path) -> None:
        generator = Path(__file__).with_name("mkresults.py")
        words = "--files 1 --states 1008 --changes 1".split()
        subprocess.run([sys.executable, "-B", generator, "suite", folder, *words], check=True)

    return [Path(side) for side in trees.kept(home / "history", make)]


def write_turnover(folder: Path, count: int, seed: int) -> Path:
    """As Google Benchmark's JSON. Each benchmark is replaced by another after 10 to 50 runs."""
    rng = random.Random(seed)
    folder.mkdir()
    ends = [0] * TURNOVER_ROWS
    for run in range(count):
        ends = [end if end > run else run + rng.randint(10, 50) for end in ends]
        rows = [
            {
                "name": f"B{index}_until_{end}",
                "run_type": "iteration",
                "real_time": rng.gauss(1, 0.01),
                "time_unit": "ms",
            }
            for index, end in enumerate(ends)
        ]
        (folder / f"run-{run}.json").write_text(json.dumps({"context": {}, "benchmarks": rows}))
    return folder


def cost_of(command: list[str], runs: int, size: int) -> tuple[float, str]:
    """Bytes of JSON for each second of CPU time, and a line about it."""
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["time", "-f", "%U %S %e %M", "-o", usage.name, *command]
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        user, system, wall, peak = map(float, usage.read().split())
    rate = runs * size / (user + system)
    return rate, (
        f"{user + system:7.2f} s of CPU {wall:7.2f} s {peak / 1024:6.0f} MB "
        f"{rate / 1e6:5.0f} MB of JSON a CPU second"
    )


def time_first_rows(command: list[str], pair: list[str]) -> None:
    turns = [(keys.first_rows(command), keys.first_rows(pair)) for _ in range(11)]
    speed.print_median([own for own, _ in turns], "to the first rows")
    speed.print_median([other for _, other in turns], "to those of a pair of its runs")


def time_keys(command: list[str], scripts: list[str]) -> None:
    with keys.Explorer(command) as explorer:
        explorer.time_of(rb"change point")
        explorer.settle(1)
        found = {name: sorted(explorer.play(name) + explorer.play(name)) for name in scripts}
    speed.print_latencies(found)


def rows_that_come_and_go(options: argparse.Namespace) -> None:
    for count in options.runs:
        folder = write_turnover(options.scratch / f"turnover-{count}", count, options.seed)
        size = (folder / "run-0.json").stat().st_size
        command = [options.nvtui, "--history", str(folder)]
        _, line = sorted(cost_of(command, count, size) for _ in range(3))[1]
        print(f"\n{count} runs whose rows come and go: {line}", flush=True)
        time_keys(command, KEY_SCRIPTS)


def rows_that_stay(options: argparse.Namespace) -> None:
    """The runs are links, so that the page cache need not hold gigabytes."""
    before, after = distinct_runs(options.trees)
    size = sum(path.stat().st_size for path in before.glob("*.json"))
    pair = [str(link_runs(options.scratch / side.name, [side] * 20)) for side in (before, after)]
    cost_of([options.nvtui, *pair], 40, size)
    rates = [cost_of([options.nvtui, *pair], 40, size) for _ in range(3)]
    pair_rate = statistics.median(rate for rate, _ in rates)
    print(f"\nA pair of 20 such programs a side: {sorted(rates)[1][1]}")
    for count in options.runs:
        runs = [before] * (count // 2) + [after] * (count // 2)
        command = [options.nvtui, "--history", str(link_runs(options.scratch / "speed", runs))]
        rate, line = cost_of(command, count, size)
        print(f"\n{count} runs: {line}, {rate / pair_rate:.2f} of the pair's", flush=True)
        time_first_rows(command, [options.nvtui, str(before), str(after)])
        time_keys(command, [*KEY_SCRIPTS, "axis filter"])


def speed_and_memory(options: argparse.Namespace) -> None:
    rows_that_stay(options)
    rows_that_come_and_go(options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this; repeats")
    parser.add_argument(
        "--rounds",
        type=Path,
        default=H200_ROUNDS,
        help="an archive of real rounds, laid out as the default is",
    )
    parser.add_argument("--trials", type=int, default=20, help="histories of each shape")
    parser.add_argument("--jmh", type=Path, help="the timeseries folder of the JMH data set")
    parser.add_argument("--suites", type=int, default=200, help="drawn from it")
    parser.add_argument("--public", type=Path, nargs="*", default=[], help="histories to count in")
    parser.add_argument("--runs", type=int, nargs="*", default=[200, 2000], help="for speed")
    parser.add_argument("--trees", type=Path, default=SOURCE / "build" / "bench", metavar="DIR")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name, part in zip(PARTS, (gpu, cpu, public, speed_and_memory)):
            if name in (options.part or PARTS):
                part(options)


if __name__ == "__main__":
    main()
