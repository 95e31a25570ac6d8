"""Measures `nvtui against --rounds auto` beside 8 fixed rounds: false alarms, decisions, cost."""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
sys.path.insert(0, str(FIXTURES))

from replay import make_programs  # noqa: E402

FIXED_ROUNDS, MOST_ROUNDS = 8, 20

# Twenty benchmarks, each a chain of multiplications. SLOWER is the percentage that one more does.
PROGRAM = """\
#include <benchmark/benchmark.h>
#include <string>

static void chain(benchmark::State &state, int steps) {
    unsigned long value = 1;
    for (auto _ : state)
        for (int i = 0; i < steps; i++)
            benchmark::DoNotOptimize(value = value * value + 1);
}

int main(int argc, char **argv) {
    for (int i = 0; i < 20; i++)
        benchmark::RegisterBenchmark(("chain_" + std::to_string(i)).c_str(), chain,
                                     (10 + i) * (100 + (i == 13 ? SLOWER : 0)))->MinTime(0.01);
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
"""


def run_job(folder: Path, *command: str | Path, **settings: str) -> Counter[str]:
    """Counts what one job did. `measurements` are the runs of states, on both sides together."""
    words = [*command, "--force", "--fail-on", "regression", "--format", "json"]
    done = subprocess.run(
        words, cwd=folder, env={**os.environ, **settings}, capture_output=True, text=True
    )
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    rows = json.loads(done.stdout)["rows"]
    return Counter(
        jobs=1,
        failed=done.returncode,
        rows=len(rows),
        decided=sum(row["status"] != "AMBG" for row in rows),
        slow=sum(row["status"] == "SLOW" for row in rows),
        measurements=sum(row[side]["runs"] for row in rows for side in ("ref", "cmp")),
    )


def show(title: str, totals: Counter[str]) -> None:
    jobs, rows = totals["jobs"], totals["rows"]
    print(
        f"{title:30} {totals['failed']:3} of {jobs:3} fail the gate; "
        f"{totals['decided'] / rows:6.1%} of rows decided, {totals['slow'] / jobs:.1f} SLOW a job; "
        f"{totals['measurements'] / rows / 2:.2f} runs a row and side",
        flush=True,
    )


def replay_jobs(options: argparse.Namespace, folder: Path, changed: bool) -> None:
    """Each round of a side is drawn, with replacement, from the recorded rounds of its build."""
    rng = random.Random(options.seed)
    command = [options.nvtui, "against", "--programs", "bin", "bin", "--kind", "nvbench"]
    command += ["--tolerance", options.tolerance]
    totals: dict[str, Counter[str]] = {"auto": Counter(), str(FIXED_ROUNDS): Counter()}
    for job in range(options.fixed_jobs if changed else options.jobs):
        settings = {"REPLAY_LOG": os.devnull}
        for side, build in ("REF", "before"), ("CMP", "after" if changed else "before"):
            count = len(list((folder / "recorded" / build).glob("round-*")))
            drawn = (f"{build}-{rng.randint(1, count)}" for _ in range(MOST_ROUNDS))
            settings[f"REPLAY_{side}"] = " ".join(drawn)
        for rounds in list(totals)[: 2 if job < options.fixed_jobs else 1]:
            totals[rounds] += run_job(folder, *command, "--rounds", rounds, **settings)
    for rounds, total in totals.items():
        show(f"replayed, {'changed' if changed else 'unchanged'}, {rounds}", total)


def real_jobs(options: argparse.Namespace, folder: Path) -> None:
    (folder / "bench.cpp").write_text(PROGRAM)
    for name, slower in ("old", 0), ("new", 30):
        build = f"g++ -O2 -DSLOWER={slower} bench.cpp -o {name} -lbenchmark -lpthread"
        subprocess.run(build.split(), cwd=folder, check=True)
    for new, title in ("old", "unchanged"), ("new", "one slower"):
        totals: dict[str, Counter[str]] = {"auto": Counter(), str(FIXED_ROUNDS): Counter()}
        for rounds in list(totals) * options.real_jobs:
            command = [options.nvtui, "against", "--programs", "./old", f"./{new}"]
            command += ["--tolerance", "10", "--metric", "cpu", "--rounds", rounds]
            totals[rounds] += run_job(folder, *command)
        for rounds, total in totals.items():
            show(f"real, {title}, {rounds}", total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui", type=lambda path: os.path.abspath(path))
    parser.add_argument(
        "--archive", default=FIXTURES / "h200/rounds.tar.xz", help="of before/ and after/round-N"
    )
    parser.add_argument("--jobs", type=int, default=100, help="replayed and unchanged, with auto")
    parser.add_argument("--fixed-jobs", type=int, default=20, help="replayed, of each other kind")
    parser.add_argument("--real-jobs", type=int, default=5, help="of each kind")
    parser.add_argument("--tolerance", default="2", help="of the replayed jobs, in percent")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.jobs and options.fixed_jobs:
            with tarfile.open(options.archive) as archive:
                archive.extractall(folder / "recorded")
            make_programs(folder / "recorded", folder)
            replay_jobs(options, folder, changed=False)
            replay_jobs(options, folder, changed=True)
        if options.real_jobs:
            real_jobs(options, folder)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
