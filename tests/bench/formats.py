"""Times nvtui, and the scripts that one would write instead, on synthetic tables and traces."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

import format_inputs as inputs
import keys
import speed
import trees
from speed import Contender

PARTS = ["tables", "nsys", "pytorch", "search"]
KEY_SCRIPTS = ["move by row", "sort", "axis filter", "least %Diff", "relative tolerance", "view"]
QUIET = 0.15  # the conclusion follows in a later frame, which must not pass for the next key's


def report(options: argparse.Namespace, name: str, pair: trees.Pair, *more: str) -> Contender:
    return Contender(f"nvtui, {name}", [options.nvtui, *pair, *more, "--brief"], may_fail=True)


def peer(name: str, script: str, pair: trees.Pair) -> Contender:
    command = [sys.executable, "-B", str(Path(__file__).with_name(script)), *pair]
    return Contender(name, command, may_fail=True)


def race(
    options: argparse.Namespace, title: str, contenders: list[Contender], pairs: list[trees.Pair]
) -> None:
    warm = Contender("cat", ["cat", *(path for pair in pairs for path in pair)])
    speed.race(title, contenders, options.rounds, warm)


def megabytes(pair: trees.Pair) -> str:
    return f"{os.path.getsize(pair[0]) / 1e6:.0f} MB"


def explore(options: argparse.Namespace, contender: Contender, regex: str = "regex") -> None:
    """Opens what the contender reported on, if it could."""
    if contender.status:
        return
    command = [word for word in contender.command if word != "--brief"]
    print(f"\nThe explorer of {contender.name}, at {keys.COLUMNS}x{keys.LINES}")
    times = [keys.first_rows(command) for _ in range(options.rounds)]
    speed.print_median(times, "to the first screen with rows")
    names = [regex, *KEY_SCRIPTS]
    speed.print_latencies(keys.latencies(command, options.rounds, names, keys.ROWS, QUIET))


def tables(options: argparse.Namespace) -> None:
    sizes = (100_000, 10_000, 1_000_000)
    pairs = [inputs.pair(options.trees, inputs.table, rows, ".csv") for rows in sizes]
    ours = [
        report(options, f"{rows:,} rows", pair, "--value", "time_ms")
        for rows, pair in zip(sizes, pairs)
    ]
    script = peer(f"pandas, {sizes[0]:,} rows", "peer_pandas.py", pairs[0])
    race(options, "Two synthetic CSV tables", [ours[0], script, *ours[1:]], pairs)
    explore(options, ours[0], "regex that keeps every row")


def nsys(options: argparse.Namespace) -> None:
    sizes = (1_000_000, 100_000)
    pairs = [inputs.pair(options.trees, inputs.nsys, launches, ".csv") for launches in sizes]
    ours = [
        report(options, f"{launches:,} launches in {megabytes(pair)}", pair)
        for launches, pair in zip(sizes, pairs)
    ]
    race(options, "Two synthetic Nsight Systems traces", ours, pairs)
    explore(options, ours[0])


def pytorch(options: argparse.Namespace) -> None:
    for launches in (50_000, 5_000):
        plain = inputs.pair(options.trees, inputs.pytorch, launches, ".json")
        pairs = [plain, inputs.gzipped(plain)]
        contenders = []
        for form, pair in zip(("plain", "gzipped"), pairs):
            name = f"{megabytes(pair)} {form}"
            script = peer(f"json.load, {name}", "peer_json.py", pair)
            contenders += [report(options, name, pair), script]
        race(options, f"Two synthetic PyTorch traces of {launches:,} launches", contenders, pairs)
        if launches == 50_000:
            explore(options, contenders[0])


def search(options: argparse.Namespace) -> None:
    sizes = (4_000, 400)
    pairs = [inputs.pair(options.trees, inputs.search, variants, ".csv") for variants in sizes]
    words = ["--value", "time_ms", "--versus", "kernel", "--brief"]
    ours = [
        Contender(f"nvtui, {variants:,} variants", [options.nvtui, pair[0], *words])
        for variants, pair in zip(sizes, pairs)
    ]
    race(options, "A synthetic tuning search of 50 rows", ours, pairs)
    command = ours[0].command[:-1]
    names = ["move by row", "axis filter", "relative tolerance", *keys.VARIANT_SCRIPTS]
    speed.print_latencies(keys.latencies(command, options.rounds, names, b"Dispatch", QUIET))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this; repeats")
    default = speed.SOURCE / "build" / "bench"
    parser.add_argument("--trees", type=Path, default=default, metavar="DIR")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    for name, part in zip(PARTS, (tables, nsys, pytorch, search)):
        if name in (options.part or PARTS):
            part(options)


if __name__ == "__main__":
    main()
