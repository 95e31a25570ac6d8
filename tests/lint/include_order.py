"""Checks that includes follow the order of the folders.

A folder may include those of a lower rank, and those of its own rank if that makes no cycle."""

from __future__ import annotations

import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator

ORDER = (
    "core/base < core/stats core/model < core/read core/kernels core/run < core/load < core/match"
    " < core/config < core/judge < core/session < core/findings < core/view < core/words"
    " < core/conclude < core/table core/chart < core/report < ui < src"
)
RANKS = {folder: rank for rank, level in enumerate(ORDER.split("<")) for folder in level.split()}


def folder_of(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] == "core" else 1])


def includes(root: Path) -> Iterator[tuple[str, str, str]]:
    """For each include of the project's own: its folder, the included folder, and its text."""
    for top in ("core", "ui", "src"):
        for path in sorted((root / top).rglob("*.[ch]")):
            name = path.relative_to(root).as_posix()
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                if match := re.match(r'\s*#\s*include\s*"(.*?)"', line):
                    yield folder_of(name), folder_of(match[1]), f"{name}:{number}: {match[1]}"


def violations(root: Path) -> Iterator[str]:
    peers: dict[str, dict[str, str]] = {folder: {} for folder in RANKS}
    for source, target, where in includes(root):
        if source not in RANKS or target not in RANKS:
            yield f"{where}: {target if source in RANKS else source} has no place in the order"
        elif RANKS[source] < RANKS[target]:
            yield f"{where}: {source} may not include {target}"
        elif RANKS[source] == RANKS[target] and source != target:
            peers[source].setdefault(target, where)
    try:
        graphlib.TopologicalSorter(peers).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1]
        for target, source in zip(cycle, cycle[1:]):
            yield f"{peers[source][target]}: part of a cycle, {' -> '.join(reversed(cycle))}"


if __name__ == "__main__":
    found = list(violations(Path(__file__).resolve().parents[2]))
    sys.exit("\n".join([*found, f"The order of the folders is {ORDER}"]) if found else 0)
