"""Synthetic programs that take Google Benchmark's options, and whose noise a test chooses."""

import os
import shlex
import sys
from pathlib import Path

# A state is a name, a time in ns, and the share by which that goes up and down between rounds.
SOURCE = """
import json, os, re, sys, time
options = dict(word.partition("=")[::2] for word in sys.argv[1:])
pattern = options.get("--benchmark_filter", "").replace("[[:space:]]", " ")
names = [name for name in STATES if re.search(pattern, name)]
if "--benchmark_list_tests" in options:
    sys.exit(print("\\n".join(names)))
side, number = os.environ["NVTUI_SIDE"], int(os.environ["NVTUI_ROUND"])
with open(os.environ["CALLS"], "a") as calls:
    print(side, number, *names, file=calls)
while os.path.exists(f"{os.environ['CALLS']}-hold-{side}-{number}"):
    time.sleep(0.02)
rows = []
for name in names:
    level, swing = STATES[name]
    level *= 1 + swing * (-1) ** number
    if f"{side} {number} {name}" != os.environ.get("DROP"):
        rows += [
            {"name": name, "real_time": level * (1 + i / 1e4), "time_unit": "ns"} for i in range(5)
        ]
if os.environ.get("LABELS"):
    rows = [{**row, "label": f"{side} {number} {i}"} for i, row in enumerate(rows)]
if f"{side} {number} {os.path.basename(sys.argv[0])}" == os.environ.get("DROP"):
    sys.exit(3)
with open(options["--benchmark_out"], "w") as out:
    json.dump({"context": {"executable": sys.argv[0]}, "benchmarks": rows}, out)
"""

QUIET = {f"quiet/{n}": (1000, 0.0002) for n in range(8)}
PROGRAMS = ("--programs", "--kind", "gbench")


def write_program(path, states):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{shlex.quote(sys.executable)} -IS\nSTATES = {states!r}{SOURCE}")
    path.chmod(0o755)


def hold(side, number):
    """That run does not end until the file that this returns is removed."""
    path = Path(f"{os.environ['CALLS']}-hold-{side}-{number}")
    path.touch()
    return path
