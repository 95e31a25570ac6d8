"""The Python launchers that stand in for NVBench's scripts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import BUILD, NVTUI, SOURCE, run, state, write


def launch(script, *arguments, path):
    return subprocess.run(
        [sys.executable, script, *arguments],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PATH": str(path)},
    )


@pytest.mark.parametrize(
    "name, rule, status",
    [("nvbench_compare.py", "noise", 2), ("nvbench_compare_robust.py", "robust", 0)],
)
def test_a_launcher_finds_nvtui_in_its_prefix_or_on_the_path(name, rule, status):
    write("x y.json", [state(N=1), state(N=2)])
    write("z.json", [state(2e-4, N=1), state(2e-4, N=2)])
    arguments = ["--no-color", "x y.json", "z.json"]
    expected = run("--compat", rule, *arguments, status=status).stdout
    shutil.copytree(SOURCE / "src/share", "prefix/share/nvtui")
    script = f"prefix/share/nvtui/{name}"

    lost = launch(script, *arguments, path="nowhere")
    assert lost.returncode == 1 and "nor on PATH" in lost.stderr
    copied = launch(script, *arguments, path=BUILD)
    Path("prefix/bin").mkdir()
    os.symlink(NVTUI, "prefix/bin/nvtui")
    for done in (copied, launch(script, *arguments, path="nowhere")):
        assert (done.stdout, done.returncode) == (expected, status)
