"""Plants changes in synthetic suites, and counts those that nvtui's findings name.

A change is found if one finding, in the right direction, has an intersection over union of 0.8 or
more with its rows. Exits 1 if a seed has under 38 of 40 found, or over 1 false alarm in 60.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FILES, CHANGES = 100, 40
LEAST_OVERLAP, LEAST_FOUND, MOST_FALSE = 0.8, 38, 1

Node = dict[str, Any]


def rows_inside(rows: list[Node], described: Node) -> set[int]:
    return {
        index
        for index, row in enumerate(rows)
        if row["file"] == described["file"]
        and all(row["axes"][axis] in values for axis, values in described["region"].items())
    }


def is_found(change: Node, report: Node) -> bool:
    planted = rows_inside(report["rows"], change)
    named = (
        rows_inside(report["rows"], finding)
        for finding in report["findings"]
        if finding["file"] == change["file"] and (finding["ratio"] > 1) == (change["factor"] > 1)
    )
    return any(len(rows & planted) >= LEAST_OVERLAP * len(rows | planted) for rows in named)


def evaluate(nvtui: str, folder: Path) -> tuple[int, int, int]:
    """Changes found, untouched benchmarks with a finding, and findings in all."""
    command = [nvtui, "--format", "json", str(folder / "a"), str(folder / "b")]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    truth = json.loads((folder / "truth.json").read_text())
    alarms = {finding["file"] for finding in report["findings"]} - {c["file"] for c in truth}
    return sum(is_found(change, report) for change in truth), len(alarms), len(report["findings"])


def generate(folder: str, seed: int) -> None:
    options = f"--files {FILES} --changes {CHANGES} --samples 300 --seed {seed}".split()
    generator = str(Path(__file__).with_name("mkresults.py"))
    subprocess.run([sys.executable, "-B", generator, "suite", folder, *options], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nvtui")
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103, 104, 105])
    options = parser.parse_args()
    missed = False
    for seed in options.seeds:
        with tempfile.TemporaryDirectory(prefix="nvtui-findings-") as folder:
            generate(folder, seed)
            found, alarms, total = evaluate(options.nvtui, Path(folder))
        print(
            f"seed {seed}: found {found} of {CHANGES} planted changes; findings in {alarms} of "
            f"{FILES - CHANGES} untouched benchmarks; {total} findings in all",
            flush=True,
        )
        missed |= found < LEAST_FOUND or alarms > MOST_FALSE
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
