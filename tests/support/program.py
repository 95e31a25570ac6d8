"""Runs nvtui, and makes synthetic results for it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from nvbench_json import State, write_result

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NVTUI_BUILD", SOURCE / "build"))
NVTUI = str(BUILD / "nvtui")

needs_cairo = pytest.mark.skipif(
    "NVTUI_CAIRO_NAME" not in (BUILD / "compile_commands.json").read_text(),
    reason="built without cairo",
)


def run(*arguments, status=0, **options):
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(
        [NVTUI, *map(str, arguments)],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=120,
        **options
    )
    assert done.returncode == status, done.stderr
    return done


def report(*arguments, **options):
    return json.loads(run("--format", "json", *arguments, **options).stdout)


def rows(*arguments):
    return report(*arguments)["rows"]


def state(center=1e-4, device=0, **axes):
    times = [center * (1 + 0.002 * (i * 7 % 20) / 20) for i in range(40)]
    return State(axes, device, times, [1e9] * len(times))


def write(path, states, name="bench", **options):
    write_result(Path(path), {name: states}, **options)


def edit(path, change):
    """Rewrites a result after `change` has altered its JSON in place."""
    root = json.loads(Path(path).read_text("utf-8"))
    change(root)
    Path(path).write_text(json.dumps(root, indent=1), "utf-8")


def is_alive(pid):
    """A zombie is not."""
    words = ["ps", "-o", "stat=", "-p", str(int(pid))]
    return subprocess.run(words, capture_output=True, text=True).stdout.strip()[:1] not in ("", "Z")
