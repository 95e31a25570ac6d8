"""Runs a gate, and makes a suite for it to judge."""

import json
from pathlib import Path

from nvbench_json import State, write_result
from program import report, run, state

GATE = ("--fail-on", "regression")
OPEN = ("--fail-on", "open")
HISTORY = ("--history", "h")


def suite(path, factors=None, sizes=range(8), **options):
    """Two benchmarks of 1 ms rows. `factors` scales some, by benchmark and size."""
    benchmarks = {
        name: [state(1e-3 * (factors or {}).get((name, n), 1), N=n) for n in sizes]
        for name in ("sort", "scan")
    }
    write_result(Path(path), benchmarks, **options)


def quick_suite(path, factor=1, clock=1e9):
    """Rows of 10 us and more, in so many benchmarks that +6% is significant only when pooled."""
    rows = [state(1e-5 * (1 + n / 10) * factor, N=n) for n in range(8)]
    rows = [State(each.axes, 0, each.times, [clock] * len(each.times)) for each in rows]
    write_result(Path(path), {f"b{index}": rows for index in range(8)})


def skipped(reason, **axes):
    return State(axes, 0, skip_reason=reason)


def conclusion(*arguments, **options):
    return report(*arguments, **options)["conclusion"]


def gate(*arguments, status):
    """What the gate says, which must be the same on standard error and in both reports."""
    done = run(*arguments, "--format", "json", status=status)
    result = json.loads(done.stdout)["gate"]
    assert (
        result["passed"] == (status == 0) == (not result["reasons"] and "passed" in result["text"])
    )
    assert bool(result["rerun"]) == (status == 3)
    if status:
        for line in [result["text"], *result["reasons"]]:
            assert f"nvtui: {line}\n" in done.stderr
        markdown = run(*arguments, "--format", "md", status=status).stdout
        assert result["text"] in markdown
        assert all(command in done.stderr and command in markdown for command in result["rerun"])
    return "\n".join([result["text"], *result["reasons"]])


def replay(write_one, count, known=0):
    """From night `known` on: r regression, ? inconclusive, ! incomplete, o only open, or a dot."""
    marks = ""
    for night in range(count):
        write_one(f"h/{night + 1}/bench.json", night)
        if night >= known:
            found = conclusion(*HISTORY)
            passed = "o" if found["open"] else "."
            failures = {"regression": "r", "inconclusive": "?", "incomplete": "!"}
            marks += passed if found["verdict"] == "pass" else failures[found["verdict"]]
    return marks
