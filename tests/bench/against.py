"""Runs a real CPU benchmark against itself, and counts the rows that are called FAST or SLOW."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

PROGRAM = """\
#include <algorithm>
#include <benchmark/benchmark.h>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <vector>

using Numbers = std::vector<unsigned>;

template <class Work> static void measure(benchmark::State &state, Work work) {
    Numbers numbers(state.range(0));
    std::generate(numbers.begin(), numbers.end(), std::mt19937(1));
    for (auto _ : state)
        benchmark::DoNotOptimize(work(numbers));
}

#define CASE(name, ...)                                         \\
    static void name(benchmark::State &state) {                 \\
        measure(state, [](const Numbers &in) { __VA_ARGS__; }); \\
    }                                                           \\
    BENCHMARK(name)->DenseRange(100, 5000, 100)->MinTime(0.002)

CASE(sum, return std::accumulate(in.begin(), in.end(), 0U));
CASE(copy, return Numbers(in));
CASE(sort, Numbers out(in); std::sort(out.begin(), out.end()); return out);
CASE(heap, Numbers out(in); std::make_heap(out.begin(), out.end()); return out);
CASE(tree, std::map<unsigned, int> out; for (unsigned n : in) out[n]++; return out.size());
CASE(text, std::string out; for (unsigned n : in) out += std::to_string(n); return out);
BENCHMARK_MAIN();
"""
BUILD = "g++ -O2 bench.cpp -o bench -lbenchmark -lpthread"
RUN = './bench --benchmark_repetitions=5 --benchmark_out="$NVTUI_OUT/bench.json"'
ROUNDS = 4


def make_repository(folder: Path) -> None:
    (folder / "bench.cpp").write_text(PROGRAM)
    identity = ["-c", "user.name=nvtui", "-c", "user.email=nvtui@example.invalid"]
    for words in ["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Start"]:
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)


def statuses(folder: Path, *command: str) -> Counter[str]:
    done = subprocess.run([*command, "--format=json"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Counter(row["status"] for row in json.loads(done.stdout)["rows"])


def describe(title: str, counts: Counter[str]) -> str:
    total, wrong = sum(counts.values()), counts["FAST"] + counts["SLOW"]
    return (
        f"{title:20} {wrong:4} of {total:4} rows FAST or SLOW ({wrong / total:5.1%}); "
        f"{counts['SAME']} SAME, {counts['AMBG']} AMBG"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--jobs", type=int, default=2, help="how often to measure (default: 2)")
    options = parser.parse_args()
    nvtui = os.path.abspath(options.nvtui)
    repeated: Counter[str] = Counter()
    single: dict[str, Counter[str]] = {rule: Counter() for rule in ("robust", "gap", "noise")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_repository(folder)
        job = ["against", "HEAD", "--build", BUILD, "--run", RUN, "--out", "out", "--force"]
        for _ in range(options.jobs):
            repeated += statuses(folder, nvtui, *job, "--keep", f"--rounds={ROUNDS}")
            # The very same runs, each taken with its neighbour alone.
            for number in range(1, ROUNDS + 1):
                files = [f"out/{side}/round-{number}/bench.json" for side in ("ref", "cmp")]
                for rule, counts in single.items():
                    counts.update(statuses(folder, nvtui, *files, f"--rule={rule}"))
    for rule, counts in single.items():
        print(describe(f"single runs, {rule}", counts))
    print(describe(f"{ROUNDS} rounds", repeated))
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
