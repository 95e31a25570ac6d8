"""The CI job of nvtui(1), with stand-ins for the two builds and for gh."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from nvbench_json import State
from program import BUILD, SOURCE, state, write

# It copies the result that is staged for its Nth call, or else the usual one.
BENCH = """\
#!/bin/sh
here=$(dirname "$0")
echo "$here" >>calls
staged=$here/call-$(grep -c "$here" calls)
[ -d "$staged" ] || staged=$here/usual
cp -r "$staged"/. "$(dirname "$2")"
"""
GH = """\
#!/bin/sh
[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cat "$5" >>comments
"""

STEADY = state()
DOUBLED = state(2e-4)
THROTTLED = State({}, 0, [time * 1.25 for time in STEADY.times], [0.8e9] * len(STEADY.times))


def script(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    Path(path).chmod(0o755)


@pytest.fixture(params=["-c", "-ec"])
def job(request, workspace, monkeypatch):
    """Runs the recipe where an earlier job left a report and a round, with and without set -e."""
    page = (SOURCE / "man/nvtui.1").read_text()
    recipe = re.search(r"^\.SH GATING CI\n.*?^\.EX\n(.*?)^\.EE", page, re.DOTALL | re.MULTILINE)[1]
    recipe = recipe.replace("\\-", "-").replace("\\e", "\\")
    for side in "base", "head":
        script(f"{side}/bench", BENCH)
        write(f"{side}/usual/bench.json", [STEADY])
    script("bin/gh", GH)
    monkeypatch.setenv("PATH", f"{Path.cwd() / 'bin'}:{BUILD}", prepend=os.pathsep)
    monkeypatch.setenv("PR", "7")
    Path("report.md").write_text("An earlier job's report")
    write("results/head/round-9/bench.json", [state(1e-3)])

    def run_job(status):
        done = subprocess.run(["sh", request.param, recipe], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return Path("calls").read_text().split()

    return run_job


def throttle_the_first_two_rounds():
    for call in 1, 2:
        write(f"head/call-{call}/bench.json", [THROTTLED])


def conclusions():
    """The first words of the conclusion of each comment."""
    return re.findall(r"^# .*\n\n\*\*(.*?):", Path("comments").read_text(), re.MULTILINE)


@pytest.mark.parametrize("head, status, word", [(STEADY, 0, "No slowdown"), (DOUBLED, 1, "Slower")])
def test_a_clear_answer_takes_two_rounds(job, head, status, word):
    write("head/usual/bench.json", [head])
    assert job(status) == ["base", "head"] * 2
    assert conclusions() == [word]


@pytest.mark.parametrize(
    "head, status, word",
    [(STEADY, 0, "No slowdown"), (DOUBLED, 1, "Slower"), (THROTTLED, 3, "Inconclusive")],
)
def test_an_inconclusive_gate_is_measured_afresh_and_only_the_last_report_is_posted(
    job, head, status, word
):
    throttle_the_first_two_rounds()
    write("head/usual/bench.json", [head])
    assert job(status) == ["base", "head"] * (2 + 6)
    assert conclusions() == [word]


def test_an_earlier_jobs_report_is_not_posted(job):
    Path("head/usual/bench.json").write_text("{")
    assert len(job(2)) == 2 * 2
    assert not Path("comments").exists() and not Path("report.md").exists()


def test_the_report_of_the_first_two_rounds_is_not_posted_for_the_next_six(job):
    throttle_the_first_two_rounds()
    Path("head/usual/bench.json").write_text("{")
    assert len(job(2)) == 2 * (2 + 6)
    assert not Path("comments").exists()


def test_a_benchmark_that_crashes_after_writing_its_result_stops_the_job(job):
    script("head/bench", BENCH + "exit 134\n")
    assert job(2) == ["base", "head"]
    assert not Path("comments").exists()
