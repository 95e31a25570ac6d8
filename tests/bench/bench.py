"""Times commands on one pair of trees, taking turns, and prints medians and peak memory."""

from __future__ import annotations

import argparse
import os
import shlex
import statistics
import subprocess
import time


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds of wall time, and megabytes resident at the peak."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{shlex.join(command)} exited with {child.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("trees", nargs=2, metavar="TREE")
    parser.add_argument(
        "--peer", action="append", default=[], help="a command that takes the trees"
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    commands = [
        [options.nvtui, "--rule", "gap"],
        [options.nvtui, "--rule", "robust"],
        *map(shlex.split, options.peer),
    ]
    runs: list[list[tuple[float, float]]] = [[] for _ in commands]
    for _ in range(options.rounds):
        for command, kept in zip(commands, runs):
            measure(command + options.trees)  # so that the next run finds a warm cache
            kept.append(measure(command + options.trees))
    medians = [statistics.median(seconds for seconds, _ in kept) for kept in runs]
    for command, kept, median in zip(commands, runs, medians):
        print(
            f"{median:7.2f} s {median / medians[0]:6.1f}x {max(mb for _, mb in kept):6.0f} MB  "
            + shlex.join(command)
        )


if __name__ == "__main__":
    main()
