"""Checks findings on real results: none between steady reruns, and the right ones elsewhere.

Usage: findings.py NVTUI CORPUS
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

RERUNS = [
    ("copy1d/copy1d_run1.json", "copy1d/copy1d_run2.json"),
    ("two-gpus/test_ref.json", "two-gpus/test_cmp.json"),
]
DRIFTED = ("lz4/lz4_run1.json", "lz4/lz4_run3.json")
PROGRAMS = ("s5/s5_cub.json", "s5/s5_operator.json")

Node = dict[str, Any]


def report(nvtui: str, rule: str, paths: list[Path]) -> Node:
    command = [nvtui, "--format", "json", "--rule", rule, *map(str, paths)]
    root: Node = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return root


def is_quiet(root: Node) -> bool:
    return bool(root["rows"]) and not root["findings"] and not root["shift"]


def names_only_the_drift(root: Node) -> bool:
    """Compression's one row differs by 5% between the runs, which looks like a change."""
    found = [finding["benchmark"] for finding in root["findings"]]
    return found == ["LZ4 Chunked Compression"] and not root["shift"]


def tells_types_apart(root: Node) -> bool:
    """From cub to operator, F64 takes twice as long and the larger F16 states take far less."""
    types: dict[str, set[str]] = {"SLOW": set(), "FAST": set()}
    for finding in root["findings"]:
        types[finding["status"]].update(finding["region"].get("T{ct}", ["F16", "F32", "F64"]))
    return types["SLOW"] == {"F64"} and "F16" in types["FAST"] and "F64" not in types["FAST"]


def checks(nvtui: str, folder: Path) -> Iterator[bool]:
    cases = [(pair[::order], is_quiet) for pair in RERUNS for order in (1, -1)]
    cases += [(DRIFTED[::order], names_only_the_drift) for order in (1, -1)]
    for names, is_right in [*cases, (PROGRAMS, tells_types_apart)]:
        for rule in ("robust", "gap", "noise"):
            root = report(nvtui, rule, [folder / name for name in names])
            if not is_right(root):
                print("FAIL --rule", rule, *names, root["findings"], root["shift"])
            yield is_right(root)


def main(nvtui: str, corpus: str) -> int:
    outcomes = list(checks(nvtui, Path(corpus) / "nvbench"))
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
