"""Opens every JSON file under a folder of real results, alone and against a sibling, and checks
each centre against the file's own figures, which it reads without nvtui's help. It does the same
for the kernel summaries of Nsight Systems."""

from __future__ import annotations

import csv
import itertools
import json
import math
import re
import struct
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, Iterator, Optional

Node = dict[str, Any]
Center = Optional[float]

PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
GPU_MEANS = ("nv/cold/time/gpu/mean", "Average GPU Time (Cold)")


def entries(collection: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(collection, dict):
        yield from collection.items()
    else:
        yield from ((item.get("tag", item.get("name")), item) for item in collection or [])


def median(samples: list[float]) -> float:
    return sorted(samples)[(50 * (len(samples) - 1) + 50) // 100]


def nvbench_center(state: Node, path: Path, by_mean: bool) -> Center:
    summaries = {
        tag: dict(entries(summary.get("data", summary.get("values", summary))))
        for tag, summary in entries(state["summaries"])
    }
    sidecar = summaries.get("nv/json/bin:nv/cold/sample_times")
    if state["is_skipped"]:
        warm_up = re.search(r"skip_time limit: ([\d.]+)us", state["skip_reason"])
        return float(warm_up[1]) / 1e6 if warm_up else None
    if sidecar and not by_mean:
        raw = path.parent.joinpath(*Path(sidecar["filename"]["value"]).parts[-2:]).read_bytes()
        return median([value for (value,) in struct.iter_unpack("<f", raw)])
    return next(float(summaries[tag]["value"]["value"]) for tag in GPU_MEANS if tag in summaries)


def gbench_centers(rows: list[Node], by_mean: bool) -> Iterator[Center]:
    runs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        suffix = re.fullmatch(r"(.*)_(mean|median|stddev)", row["name"])
        aggregate = row.get("aggregate_name", suffix[2] if suffix else "")
        if aggregate not in ("BigO", "RMS"):
            run = runs[row.get("run_name", suffix[1] if suffix else row["name"])]
            if "real_time" in row and not row.get("error_occurred"):
                run[aggregate].append(row["real_time"] / PER_SECOND[row["time_unit"]])
    for run in runs.values():
        if samples := run[""]:
            yield (run["mean"] or [sum(samples) / len(samples)])[0] if by_mean else median(samples)
        else:
            yield run["mean"][0] if run["mean"] else None


def own_centers(path: Path, by_mean: bool) -> list[Center]:
    rows = json.loads(path.read_bytes())["benchmarks"]
    if "states" in rows[0]:
        return [
            nvbench_center(state, path, by_mean)
            for row in rows
            for _, state in entries(row["states"])
        ]
    if "stats" in rows[0]:
        return [row["stats"]["mean" if by_mean else "median"] for row in rows]
    return list(gbench_centers(rows, by_mean))


def agree(got: list[Center], wanted: list[Center]) -> bool:
    left, right = (sorted(center or 0 for center in centers) for centers in (got, wanted))
    return len(left) == len(right) and all(map(math.isclose, left, right))


def compare(nvtui: str, ref: Path, cmp: Path, by_mean: bool) -> bool:
    options = ["--format", "json", "--status", "all", "--rule", "noise" if by_mean else "robust"]
    paths = [ref] if ref == cmp else [ref, cmp]
    done = subprocess.run([nvtui, *options, *paths], capture_output=True, text=True)
    rows = json.loads(done.stdout)["rows"] if done.returncode == 0 else []
    sound = all(
        agree([row[side]["center"] for row in rows if row[side]], own_centers(path, by_mean))
        for side, path in (("ref", ref), ("cmp", cmp))
    )
    if not sound:
        print("FAIL", *options, ref, cmp, done.stderr)
    return sound


def kernel_figure(kernel: dict[str, str], metric: str) -> Center:
    total, launches = float(kernel["Total Time (ns)"]) / 1e9, float(kernel["Instances"])
    return {"gpu": total / launches, "total": total, "launches": launches}[metric]


def compare_kernel_summaries(nvtui: str, ref: Path, cmp: Path, metric: str) -> bool:
    options = ["--format", "json", "--status", "all", "--rule", "noise", "--metric", metric]
    done = subprocess.run([nvtui, *options, ref, cmp], capture_output=True, text=True)
    rows = json.loads(done.stdout)["rows"] if done.returncode == 0 else []
    sound = True
    for side, path in (("ref", ref), ("cmp", cmp)):
        kernels = csv.DictReader(path.read_text("utf-8").splitlines())
        wanted = [kernel_figure(kernel, metric) for kernel in kernels]
        sound &= agree([row[side]["center"] for row in rows if row[side]], wanted)
    if not sound:
        print("FAIL", *options, ref, cmp, done.stderr)
    return sound


def main(nvtui: str, corpus: str) -> int:
    outcomes = []
    for family in sorted(Path(corpus).glob("*/*/")):
        paths = sorted(family.rglob("*.json"))
        for path, sibling in zip(paths, paths[1:] + paths[:1]):
            outcomes += [compare(nvtui, path, path, by_mean) for by_mean in (False, True)]
            # By means, since the robust rule's choice of centre depends on the other side.
            outcomes.append(compare(nvtui, path, sibling, True))
    for pair in itertools.product(sorted(Path(corpus).glob("nsys/*_kern_sum.csv")), repeat=2):
        for metric in ("gpu", "total", "launches"):
            outcomes.append(compare_kernel_summaries(nvtui, pair[0], pair[1], metric))
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
