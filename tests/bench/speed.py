"""Times nvtui, any peers, and merely reading the files, in turn on the same synthetic trees."""

from __future__ import annotations

import argparse
import json
import math
import os
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import keys
import trees

PARTS = ["reports", "explorer", "tenfold", "small"]
SOURCE = Path(__file__).resolve().parents[2]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # resident at the peak


def cpu_of_children() -> float:
    """Finer than the hundredths of a second that time(1) prints."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Contender:
    name: str
    command: list[str]
    input: str = os.devnull
    may_fail: bool = False
    status: int = 0
    runs: list[Cost] = field(default_factory=list)

    def run(self) -> Cost:
        with open(self.input) as source, tempfile.NamedTemporaryFile("r") as usage:
            # A child of this process would start with this process's peak as its own.
            command = ["time", "-q", "-f", "%M", "-o", usage.name, *self.command]
            cpu, start = cpu_of_children(), time.perf_counter()
            self.status = subprocess.run(
                command, stdin=source, stdout=subprocess.DEVNULL, check=not self.may_fail
            ).returncode
            seconds = time.perf_counter() - start
            return Cost(seconds, cpu_of_children() - cpu, int(usage.read()) / 1024)

    @property
    def cost(self) -> Cost:
        """The median times, and the highest peak."""
        seconds, cpu_seconds, megabytes = zip(*self.runs)
        return Cost(statistics.median(seconds), statistics.median(cpu_seconds), max(megabytes))


def race(title: str, contenders: list[Contender], rounds: int, warm: Contender) -> None:
    """Ratios are to the first that did not fail. `warm` fills the cache before each, untimed."""
    for _ in range(rounds):
        for contender in contenders:
            if not contender.status:
                warm.run()
                contender.runs.append(contender.run())
    print(f"\n{title}")
    for each in contenders:
        if each.status:
            figures = f"failed with status {each.status}"
        else:
            cost, first = each.cost, next(other.cost for other in contenders if not other.status)
            figures = (
                f"{cost.seconds:9.3f} s {cost.seconds / first.seconds:6.2f}x "
                f"{cost.cpu_seconds:8.3f} s of CPU {cost.cpu_seconds / first.cpu_seconds:6.2f}x "
                f"{cost.megabytes:6.0f} MB {cost.megabytes / first.megabytes:6.2f}x"
            )
        print(f"{figures:>63}  {each.name}", flush=True)


def needed_files(nvtui: str, pair: trees.Pair, rule: str) -> list[str]:
    """The results, and the sidecars of the rows whose verdicts rest on samples."""
    files = [str(path) for side in pair for path in sorted(Path(side).glob("*.json"))]
    command = [nvtui, "--compat", rule, "--format", "json", *pair]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for row in report["rows"]:
        if "bulk" in (row["reason"] or ""):
            files += [row[s][key] for s in ("ref", "cmp") for key in ("times_file", "clocks_file")]
    return files


def floor_for(options: argparse.Namespace, rule: str) -> Contender:
    files = needed_files(options.nvtui, trees.large(options.trees), rule)
    listing = options.trees / f"needed-by-{rule}"
    listing.write_text("\n".join(files))
    program = str(Path(options.nvtui).parent / "tests" / "read-files")
    return Contender(f"the floor: reading its {len(files)} files", [program], str(listing))


def reports(options: argparse.Namespace) -> None:
    pair = trees.large(options.trees)
    for rule in ("gap", "robust"):
        floor = floor_for(options, rule)
        contenders = [Contender(f"nvtui --compat {rule}", [options.nvtui, "--compat", rule, *pair])]
        if rule == "robust":
            contenders += [
                Contender("nvtui, its own report with findings", [options.nvtui, *pair]),
                Contender("the same as HTML", [options.nvtui, "--format", "html", *pair]),
            ]
        contenders.append(floor)
        if peer := getattr(options, f"{rule}_peer"):
            contenders.append(Contender(peer, [*shlex.split(peer), *pair]))
        race(
            f"The whole report on the large pair, by the {rule} rule",
            contenders,
            options.rounds,
            floor,
        )


def print_latencies(found: dict[str, list[float]]) -> None:
    found["all keys"] = sorted(seconds for times in found.values() for seconds in times)
    for name, times in found.items():
        median, p99 = statistics.median(times), times[math.ceil(0.99 * len(times)) - 1]
        print(
            f"{median * 1e3:8.1f} ms {p99 * 1e3:6.1f} ms at p99 of {len(times):4}  {name}",
            flush=True,
        )


def print_median(times: list[float], name: str) -> None:
    median, worst = statistics.median(times), max(times)
    print(f"{median * 1e3:8.1f} ms {worst * 1e3:6.1f} ms at worst of {len(times):2}  {name}")


def explorer(options: argparse.Namespace) -> None:
    command = [options.nvtui, *trees.large(options.trees)]
    deep = [options.nvtui, "--sort", "input", *trees.deep(options.trees)]
    floor_for(options, "robust").run()
    print(f"\nThe explorer on the large pair, at {keys.COLUMNS}x{keys.LINES}")
    print_median([keys.first_rows(command) for _ in range(11)], "to the first screen with rows")
    print_median([keys.histogram(deep) for _ in range(11)], "from Enter to a million samples")
    print_latencies(keys.latencies(command, 2 * options.rounds, list(keys.SCRIPTS)))
    subprocess.run(
        [str(Path(options.nvtui).parent / "tests" / "time-findings"), *command[1:]], check=True
    )


def tenfold(options: argparse.Namespace) -> None:
    pairs = {"large": trees.large(options.trees), "tenfold": trees.tenfold(options.trees)}
    contenders = [Contender(name, [options.nvtui, *pair]) for name, pair in pairs.items()]
    race("Ten times the states", contenders, options.rounds, floor_for(options, "robust"))
    names = [name for name in keys.SCRIPTS if "rereads" not in name]
    print_latencies(keys.latencies(contenders[1].command, options.rounds, names))


def small(options: argparse.Namespace) -> None:
    times = []
    for _ in range(101):
        start = time.perf_counter()
        subprocess.run([options.nvtui, *options.small], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    print()
    print_median(times, f"from start to exit on {shlex.join(options.small)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this; repeats")
    parser.add_argument("--gap-peer", metavar="COMMAND", help="a script of the gap rule")
    parser.add_argument("--robust-peer", metavar="COMMAND", help="a script of the robust rule")
    fixtures = [str(SOURCE / "fixtures" / side) for side in ("before", "after")]
    parser.add_argument("--small", nargs=2, default=fixtures, metavar=("REF", "CMP"))
    parser.add_argument("--trees", type=Path, default=SOURCE / "build" / "bench", metavar="DIR")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    for name, part in zip(PARTS, (reports, explorer, tenfold, small)):
        if name in (options.part or PARTS):
            part(options)


if __name__ == "__main__":
    main()
