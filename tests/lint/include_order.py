"""Checks that includes follow the order of the folders, and that no modules form a cycle.

A folder may include those of a lower rank, and those of its own rank if that makes no cycle."""

from __future__ import annotations

import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator

ORDER = (
    "core/base < core/stats core/model < core/read core/kernels core/run < core/tabular"
    " < core/load < core/match < core/config < core/judge < core/timeline core/accept"
    " < core/session < core/findings < core/view < core/words < core/conclude"
    " < core/table core/chart < core/report < ui < src"
)
RANKS = {folder: rank for rank, level in enumerate(ORDER.split("<")) for folder in level.split()}


def folder_of(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] == "core" else 1])


def module_of(path: str) -> str:
    """A module is x.c with x.h."""
    return path.rpartition(".")[0]


def includes(root: Path) -> Iterator[tuple[str, str, str]]:
    """For each include of the project's own: its file, the included file, and its text."""
    for top in ("core", "ui", "src"):
        for path in sorted((root / top).rglob("*.[ch]")):
            name = path.relative_to(root).as_posix()
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                if match := re.match(r'\s*#\s*include\s*"(.*?)"', line):
                    yield name, match[1], f"{name}:{number}: {match[1]}"


def cycles(edges: list[tuple[str, str, str]]) -> Iterator[str]:
    """The includes of each cycle. They are then set aside, so that the next cycle is found."""
    graph: dict[str, dict[str, str]] = {}
    for source, target, where in edges:
        if source != target:
            graph.setdefault(source, {}).setdefault(target, where)
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
        for source, target in zip(cycle, cycle[1:]):
            yield f"{graph[source].pop(target)}: part of a cycle, {' -> '.join(cycle)}"


def violations(root: Path) -> Iterator[str]:
    between_peers, within_folders = [], []
    for name, included, where in includes(root):
        source, target = folder_of(name), folder_of(included)
        if source not in RANKS or target not in RANKS:
            yield f"{where}: {target if source in RANKS else source} has no place in the order"
        elif RANKS[source] < RANKS[target]:
            yield f"{where}: {source} may not include {target}"
        elif source == target:
            within_folders.append((module_of(name), module_of(included), where))
        elif RANKS[source] == RANKS[target]:
            between_peers.append((source, target, where))
    # A cycle of modules that leaves its folder is a cycle of folders too.
    yield from cycles(between_peers + within_folders)


if __name__ == "__main__":
    found = list(violations(Path(__file__).resolve().parents[2]))
    sys.exit("\n".join([*found, f"The order of the folders is {ORDER}"]) if found else 0)
