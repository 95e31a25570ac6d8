#!/usr/bin/env python3
"""Checks rankings and dispatch rules on real runs of an H200: variants.py NVTUI FOLDER.

The folder has variants.tar.xz, with three rounds of five block sizes, and rounds.tar.xz, with 16
reruns of one build.
"""

from __future__ import annotations

import itertools
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

BLOCKS = [f"block-{size}" for size in (64, 128, 256, 512, 1024)]
TRIALS = 20


def report(nvtui: str, *words: str | Path) -> Any:
    command = [nvtui, *map(str, words), "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def loss_of(nvtui: str, dispatch: Any, paths: list[Path]) -> float:
    """Against each row's best, with the rule's tests applied as filters."""
    losses: dict[str, float] = {}
    for rule in dispatch["rules"]:
        filters = [f"--axis={spec}" for spec in rule["when"]]
        for row in report(nvtui, *paths, "-b", dispatch["benchmark"], *filters)["rows"]:
            ratio = row["values"][rule["side"]]["center"] / row["values"][row["best"]]["center"]
            losses.setdefault(str(row["axes"]), math.log(ratio))
    return math.expm1(statistics.mean(losses.values()))


def rules_hold_on_other_rounds(nvtui: str, home: Path) -> bool:
    rounds = [[home / block / f"round-{number}" for block in BLOCKS] for number in (1, 2, 3)]
    losses, are_short = [], True
    for chosen, tried in itertools.permutations(rounds, 2):
        for dispatch in report(nvtui, *chosen)["dispatch"]:
            is_softmax = dispatch["benchmark"] == "softmax"
            are_short &= len(dispatch["rules"]) <= (8 if is_softmax else 1)
            losses += [loss_of(nvtui, dispatch, tried)] if is_softmax else []
    print(f"softmax's rule loses {statistics.mean(losses):.2%} on other rounds; short: {are_short}")
    return are_short and statistics.mean(losses) <= 0.007


def reruns_have_no_winner(nvtui: str, home: Path, runs: int) -> bool:
    draw, false = random.Random(runs), 0
    for trial in range(TRIALS):
        variants = [home / f"trial-{runs}-{trial}" / name for name in "xyz"]
        for index, number in enumerate(draw.sample(range(1, 17), 3 * runs)):
            link = variants[index % 3] / f"round-{index // 3 + 1}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(home / f"before/round-{number}")
        found = report(nvtui, *variants)
        has_branch = any(len(each["rules"]) > 1 for each in found["dispatch"])
        false += has_branch or [side["rank"] for side in found["sides"]].count(1) == 1
    print(f"With {runs} of the reruns each, {false} of {TRIALS} sets have a winner or a branch")
    return false <= TRIALS / 10


def main(nvtui: str, folder: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        for archive in ("variants", "rounds"):
            subprocess.run(["tar", "-xf", f"{folder}/{archive}.tar.xz", "-C", name], check=True)
        checks = [reruns_have_no_winner(nvtui, Path(name), runs) for runs in (1, 3)]
        return all([rules_hold_on_other_rounds(nvtui, Path(name)), *checks])


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
