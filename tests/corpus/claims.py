"""What the checks on real files share. The program is the first argument of the script."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

Node = dict[str, Any]
Check = tuple[bool, str]


def compare(*arguments: object, ncu: str = "/nonexistent/ncu") -> Node:
    words = [sys.argv[1], *map(str, arguments), "--format", "json"]
    done = subprocess.run(words, capture_output=True, env={**os.environ, "NVTUI_NCU": ncu})
    if done.returncode:
        sys.exit(f"{' '.join(words)}: {done.stderr.decode()}")
    report: Node = json.loads(done.stdout)
    return report


def tally(title: str, checks: list[Check]) -> int:
    """Prints the outcome, and returns the exit status."""
    failures = [claim for holds, claim in checks if not holds]
    for claim in failures:
        print(f"FAILED: {claim}")
    print(f"{title}: {len(checks) - len(failures)} of {len(checks)} checks hold")
    return 1 if failures else 0
