"""Checks nvtui on public traces and tables, against a reading in Python.

Usage: python3 samples.py NVTUI SAMPLES"""

from __future__ import annotations

import csv
import gzip
import json
import math
import sys
from collections import Counter
from pathlib import Path
from typing import Iterable, Iterator

from claims import Check, Node, compare, tally

GPU_CATEGORIES = {"kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset"}


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def total(path: Path, column: str) -> float:
    return sum(float(row[column]) for row in table(path)) / 1e9


def are_close(found: Iterable[float], wanted: Iterable[float]) -> bool:
    left, right = sorted(found), sorted(wanted)
    pairs = zip(left, right)
    return len(left) == len(right) and all(math.isclose(a, b, rel_tol=1e-4) for a, b in pairs)


def centers(report: Node, side: str = "cmp") -> list[float]:
    return [row[side]["center"] for row in report["rows"] if row[side] and row[side]["center"]]


def check_application(path: Path, seconds: float, launches: int) -> Iterator[Check]:
    report = compare(path, path)
    yield are_close([report["gpu_time"]["cmp"]], [seconds]), f"{path.name} has its total"
    found = centers(compare(path, path, "--metric", "launches"))
    yield sum(found) == launches, f"{path.name} has every launch"
    yield report["conclusion"]["verdict"] == "pass", f"{path.name} passes against itself"


def check_applications(folder: Path) -> Iterator[Check]:
    for path in sorted(folder.glob("pytorch/*.gz")):
        events = json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]
        times = [each["dur"] for each in events if each.get("cat", "").lower() in GPU_CATEGORIES]
        yield from check_application(path, sum(times) / 1e6, len(times))
    for name, time, count in (
        ("nsys/none_gpu_trace.csv", "Duration (ns)", None),
        ("nsys/native_kern_sum.csv", "Total Time (ns)", "Instances"),
        ("nsys/fused_kern_sum.csv", "Total Time (ns)", "Instances"),
        ("rocprof/results.csv", "DurationNs", None),
        ("rocprof/results.stats.csv", "TotalDurationNs", "Calls"),
    ):
        launches = sum(int(row[count]) if count else 1 for row in table(folder / name))
        yield from check_application(folder / name, total(folder / name, time), launches)


def check_fusion(folder: Path) -> Iterator[Check]:
    native, fused = (folder / f"nsys/{name}_kern_sum.csv" for name in ("native", "fused"))
    is_gain = total(fused, "Total Time (ns)") < total(native, "Total Time (ns)")
    forth, back = compare(native, fused), compare(fused, native)
    yield is_gain and forth["conclusion"]["verdict"] == "pass", "the fusion passes"
    yield back["conclusion"]["verdict"] == "regression", "its reversal fails"
    unpaired = [row["benchmark"] for row in forth["rows"] if not (row["ref"] and row["cmp"])]
    stems = Counter(name.rstrip("0123456789") for name in unpaired)
    yield max(stems.values()) == 1, "no renumbered kernel is both added and removed"


def check_ranges(folder: Path) -> Iterator[Check]:
    path = folder / "nsys/fused_nvtx_sum.csv"
    wanted = [float(row["Avg (ns)"]) / 1e9 for row in table(path)]
    yield are_close(centers(compare(path, path)), wanted), "each NVTX range has its mean"


def check_cutlass(folder: Path) -> Iterator[Check]:
    paths = {"ref": folder / "cutlass/first.gemm.csv", "cmp": folder / "cutlass/second.gemm.csv"}
    report = compare(*paths.values())
    yield not any(row["ref"] and row["cmp"] for row in report["rows"]), "no CUTLASS rows pair"
    for side, path in paths.items():
        good = [row for row in table(path) if row["Disposition"] in ("passed", "not_verified")]
        wanted = [float(row["Runtime"]) / 1e3 for row in good]
        yield are_close(centers(report, side), wanted), f"{path.name} has each time that is valid"


def check_liger(folder: Path) -> Iterator[Check]:
    scales = {"ms": 1e-3, "MB": 1e6}
    notes = ("y_value_50", "y_value_20", "y_value_80", "timestamp", "liger_version", "metric_unit")
    sides: list[dict[tuple[str, ...], list[float]]] = [{}, {}]
    paths = folder / "liger/before.csv", folder / "liger/after.csv"
    for side, path in zip(sides, paths):
        for row in table(path):
            key = tuple(text for name, text in row.items() if name not in notes)
            side.setdefault(key, []).append(float(row["y_value_50"]) * scales[row["metric_unit"]])
    found = compare(*paths)["rows"]
    paired = [row for row in found if row["ref"] and row["cmp"]]
    yield len(paired) == len(sides[0].keys() & sides[1].keys()), "Liger's rows pair by their keys"
    yield len(found) == len(sides[0].keys() | sides[1].keys()), "none of Liger's rows is lost"
    latest = [row["cmp"] for row in found if row["cmp"]]
    lone = [side["center"] for side in latest if side["samples"] in (None, 1)]
    wanted = [values[0] for values in sides[1].values() if len(values) == 1]
    yield are_close(lone, wanted), "each of Liger's rows is in its own unit"


def check_flashinfer(folder: Path) -> Iterator[Check]:
    path = folder / "flashinfer/backends.csv"
    wanted = [float(row["median_time"]) / 1e3 for row in table(path)]
    yield are_close(centers(compare(path, path)), wanted), "FlashInfer's rows stay apart"


def check_histories(folder: Path) -> Iterator[Check]:
    for path in sorted(folder.glob("history/*.js")):
        entries = json.loads(path.read_text("utf-8").partition("=")[2].strip(" \n;"))["entries"]
        names = {bench["name"] for runs in entries.values() for bench in runs[-1]["benches"]}
        rows = compare("--history", path)["rows"]
        yield len(rows) >= len(names) > 0, f"{path.name} has the rows of its latest run"


def main() -> int:
    parts = (check_applications, check_fusion, check_ranges, check_cutlass, check_liger,
             check_flashinfer, check_histories)
    checks = [check for part in parts for check in part(Path(sys.argv[2]))]
    return tally("Samples", checks)


if __name__ == "__main__":
    sys.exit(main())
