"""Write OUT/a and OUT/b, two synthetic NVBench result trees, and OUT/truth.json.

  suite  a library's benchmark suite with changes planted in regions of the axis space;
         --changes 0 gives two runs of the same code

The noise between runs is that of fixtures/run_noise.py. Needs python3-numpy.
The same arguments give the same trees.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import random
from pathlib import Path
from typing import Any, Iterator

import numpy as np
from nvbench_writer import CLOCK_HZ, Axis, Samples, State, measured_state, write_file
from numpy.random import RandomState

# Importing nvbench_writer has put fixtures/ on the path.
from run_noise import COARSE_TICK, LAUNCH_TIME, TICK, Process, spread_within_run

TYPE_BYTES = {"I8": 1, "I16": 2, "I32": 4, "I64": 8, "F32": 4, "F64": 8}
# How many kernels each algorithm launches.
LAUNCHES = {
    "reduce.sum": 2,
    "scan.exclusive": 2,
    "radix_sort.keys": 8,
    "radix_sort.pairs": 8,
    "merge_sort.keys": 4,
    "select.if": 2,
    "partition.flagged": 2,
    "histogram.even": 2,
    "transform.add": 1,
    "copy.memcpy": 1,
}
ALGORITHMS = list(LAUNCHES)

Region = dict[str, list[Any]]
Change = tuple[Region, float]


def draw_samples(
    rng: RandomState, center: float, spread: float, count: int, second_mode: float, clock: float
) -> tuple[Samples, Samples]:
    """Right-skewed times on the timer's grid, and the SM clock seen by each sample."""
    times = center * (1 + spread * (rng.gamma(3.0, 1 / math.sqrt(3), count) - 1.5))
    times *= 1 + (rng.random_sample(count) < second_mode) * (6 * spread + 0.01)
    times *= 1 + (rng.random_sample(count) < 0.003) * rng.exponential(0.2, count)
    scale = np.broadcast_to(clock, count)
    times = np.maximum(np.round(times / scale / TICK), 1) * TICK
    return times, CLOCK_HZ * scale


def with_coarse_timer(rng: RandomState, times: Samples) -> Samples:
    """Most samples fall on one of the two coarse ticks next to them, more often the nearer."""
    coarse = np.floor(times / COARSE_TICK + rng.random_sample(len(times))) * COARSE_TICK
    return np.where(rng.random_sample(len(times)) < 0.8, coarse, times)


def suite_axes(states: int) -> list[Axis]:
    axes = [
        Axis("T{ct}", "type", list(TYPE_BYTES)),
        Axis("OffsetT{ct}", "type", ["I32", "I64"]),
        Axis("Elements{io}", "int64", [1 << p for p in (16, 20, 24, 28)], "pow2"),
    ]
    if states >= 144:
        axes.append(Axis("Entropy", "float64", [1.0, 0.544, 0.201]))
    if states >= 288:
        axes.append(Axis("Segments", "int64", list(range(1, states // 144 + 1))))
    return axes


def plant_change(rng: RandomState) -> Change:
    """A region, as the axis values it allows, and the factor applied to its times."""
    types = sorted(rng.choice(list(TYPE_BYTES), rng.randint(1, 3), replace=False).tolist())
    smallest = rng.randint(0, 2)
    large = [1 << p for p in (20, 24, 28)][smallest:]
    regions: list[Region] = [
        {"T{ct}": types},
        {"Elements{io}": large},
        {"OffsetT{ct}": ["I64"]},
        {"T{ct}": types, "Elements{io}": large},
        {"OffsetT{ct}": ["I64"], "Elements{io}": large},
        {},
    ]
    region = regions[rng.randint(6)]
    size = math.exp(rng.uniform(math.log(0.02), math.log(0.4)))
    return region, (1 + size) if rng.random_sample() < 0.6 else 1 / (1 + size)


def suite_state(
    rng: RandomState,
    process: Process,
    device: int,
    named: dict[str, Any],
    cost: float,
    factor: float,
    second_mode: float,
    samples: int,
) -> State:
    items, item_bytes = named["Elements{io}"], TYPE_BYTES[named["T{ct}"]]
    work = cost * items * item_bytes * (1 + 1.5 * device) / 3.0e12
    center = process.center((LAUNCH_TIME * process.launches + work) * factor)
    throttled = rng.random_sample() < 0.01
    times, freqs = draw_samples(
        rng,
        center,
        spread_within_run(center),
        max(16, int(samples * rng.uniform(0.5, 1.5))),
        second_mode,
        0.93 if throttled else 1.0,
    )
    if process.launches > 1:
        times = with_coarse_timer(rng, times)
    return measured_state(device, tuple(named.values()), times, freqs, items, item_bytes)


def suite_states(
    rng: RandomState, args: argparse.Namespace, launches: int, change: Change | None
) -> Iterator[tuple[State, State]]:
    """One benchmark's states, on both sides."""
    axes, cost = suite_axes(args.states), rng.uniform(1, 8)
    region, factor = change or ({}, 1.0)
    for device in range(args.devices):
        ref, cmp = (Process(random.Random(rng.random_sample()), launches) for _ in "ab")
        for point in itertools.product(*(axis.values for axis in axes)):
            named = {axis.name: value for axis, value in zip(axes, point)}
            inside = all(named[axis] in allowed for axis, allowed in region.items())
            shape = rng.choice([0.0, 0.1, 0.35], p=[0.8, 0.1, 0.1]), args.samples
            yield (
                suite_state(rng, ref, device, named, cost, 1.0, *shape),
                suite_state(rng, cmp, device, named, cost, factor if inside else 1.0, *shape),
            )


def write_suite(args: argparse.Namespace) -> None:
    rng = RandomState(args.seed)
    axes, devices = suite_axes(args.states), range(args.devices)
    changed = set(rng.permutation(args.files)[: args.changes].tolist())
    truth = []
    for index in range(args.files):
        algorithm = ALGORITHMS[index % len(ALGORITHMS)]
        round_ = index // len(ALGORITHMS)
        file = f"{algorithm}{f'.v{round_}' if round_ else ''}.json"
        # As in real suites, many files hold a benchmark of the same name.
        name = "base" if index % 2 else algorithm.replace(".", "_")
        change = plant_change(rng) if index in changed else None
        pairs = list(suite_states(rng, args, LAUNCHES[algorithm], change))
        for side, states in zip("ab", zip(*pairs)):
            if args.no_sidecars:
                for state in states:
                    state.sidecars = {}
            write_file(args.out / side / file, [(name, axes, states)], devices)
        if change:
            truth.append(
                {"file": file, "benchmark": name, "region": change[0], "factor": change[1]}
            )
    (args.out / "truth.json").write_text(json.dumps(truth, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=["suite"])
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=10)
    parser.add_argument(
        "--states",
        type=int,
        default=144,
        help="per file and device; a suite has 48 or a multiple of 144",
    )
    parser.add_argument("--samples", type=int, default=1000, help="per state, on average")
    parser.add_argument("--devices", type=int, default=1)
    parser.add_argument("--changes", type=int, default=3, help="files with a planted change")
    parser.add_argument("--no-sidecars", action="store_true")
    write_suite(parser.parse_args())


if __name__ == "__main__":
    main()
