"""Checks nvtui on real Nsight Compute reports and exports: python3 ncu.py NVTUI CORPUS

The reports need ncu, on PATH or named by NVTUI_NCU. Without it they are skipped, with a line."""

from __future__ import annotations

import csv
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from claims import Check, compare, tally


def centers(path: Path, *options: str) -> list[float]:
    rows = compare(path, path, "--sort", "input", *options)["rows"]
    return [row["cmp"]["center"] for row in rows if row["cmp"] and row["cmp"]["center"]]


def table(path: Path) -> list[dict[str, str]]:
    lines = path.read_text("utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("==")))


def check_durations(exports: Path) -> Iterator[Check]:
    """Against the files' own figures, read without nvtui's help."""
    for path in sorted(exports.glob("*.raw-base.csv")):
        listed = [float(row["gpu__time_duration.sum"]) / 1e9 for row in table(path)[1:]]
        rows = compare(path, path)["rows"]
        found = [row["cmp"] for row in rows if row["cmp"] and row["cmp"]["center"]]
        is_whole = sum(side["samples"] for side in found) == sum(map(math.isfinite, listed))
        lone = [side["center"] for side in found if side["samples"] == 1]
        yield is_whole and set(lone) <= set(listed), f"{path.name} has every launch"


def check_exports_agree(exports: Path) -> Iterator[Check]:
    base = exports / "sgemm-b.raw-base.csv"
    paths = sorted(exports.glob("sgemm-b.*.csv"))
    yield len(paths) > 10, f"sgemm-b has {len(paths)} exports"
    for path in paths:
        # The details page rounds microseconds to two decimals.
        slack = 5e-9 if "details-auto" in path.name else 0
        rows = compare(base, path)["rows"]
        gaps = [abs(r["ref"]["center"] - r["cmp"]["center"]) for r in rows if r["ref"] and r["cmp"]]
        yield len(rows) == len(gaps) == 4 and max(gaps) <= slack, f"{path.name} has the durations"
        if ".raw" in path.name:
            flops = zip(centers(base, "--metric", "flops"), centers(path, "--metric", "flops"))
            close = [math.isclose(a, b, rel_tol=1e-5) for a, b in flops]
            yield close == [True] * 4, f"{path.name} has the FLOP/s"


def check_worked_example(exports: Path) -> Iterator[Check]:
    path = exports / "sgemm-b.raw-base.csv"
    time, flops, intensity, share = (
        centers(path, "--metric", name)[3]
        for name in ("gpu", "flops", "intensity", "roof_fraction")
    )
    found = f"{time * 1e9:.0f} {flops / 1e12:.3f} {intensity:.2f} {flops / share / 1e12:.3f}"
    yield found == "222464 9.653 169.62 26.785", f"launch 3 of sgemm-b: {found}"
    advice = (exports / "sgemm-b.details-base.csv").read_text("utf-8")
    by_ncu = [int(percent) for percent in re.findall(r"achieved (\d+)% of this device's", advice)]
    shares = [round(100 * share) for share in centers(path, "--metric", "roof_fraction")]
    yield shares == by_ncu, f"the shares of the roof are {shares}, as ncu's own rule says"


def check_triage(exports: Path) -> Iterator[Check]:
    before, after = (exports / f"sparse-{side}.raw-base.csv" for side in ("before", "after"))
    rows = compare(before, after)["rows"]
    factor = f"{1 / (1 + rows[0]['diff']):.1f}"
    leads = "one_warptiling_tn" in rows[0]["benchmark"] and rows[0]["status"] == "FAST"
    yield leads and factor == "4.9", f"the sparse pair leads with a kernel {factor} times faster"


def check_reports(folder: Path, ncu: str) -> Iterator[Check]:
    for report in sorted((folder / "reports").glob("*.ncu-rep")):
        export = folder / "csv" / f"{report.stem}.raw-base.csv"
        rows = compare(report, export, ncu=ncu)["rows"]
        timed = [row["diff"] for row in rows if row["diff"] is not None]
        is_paired = all(row["status"] not in ("ADDED", "REMOVED") for row in rows)
        yield is_paired and timed == [0] * len(centers(export)), f"{report.name} is as its export"


def check_reuse(folder: Path, ncu: str) -> Iterator[Check]:
    """A batch gives a report that it finds an export, which then opens without ncu."""
    with tempfile.TemporaryDirectory() as out:
        shutil.copy(folder / "reports/sgemm-b.ncu-rep", Path(out, "sh.ncu-rep"))
        words = [sys.argv[1], "profile", "--ncu", ncu, "--out", out, "/bin/sh"]
        subprocess.run(words, check=True, capture_output=True)
        wanted = centers(folder / "csv/sgemm-b.raw-base.csv")
        yield centers(Path(out)) == wanted, "a reused report opens without ncu"


def main() -> int:
    folder = Path(sys.argv[2]) / "ncu"
    ncu = os.environ.get("NVTUI_NCU") or shutil.which("ncu")
    checks: list[Check] = []
    for check in (check_durations, check_exports_agree, check_worked_example, check_triage):
        checks += check(folder / "csv")
    if ncu:
        checks += [*check_reports(folder, ncu), *check_reuse(folder, ncu)]
    else:
        print("SKIPPED: the reports, since ncu is not on PATH, nor named by NVTUI_NCU")
    return tally("Nsight Compute", checks)


if __name__ == "__main__":
    sys.exit(main())
