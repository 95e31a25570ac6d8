"""The explorer says what the report says, and lists what keeps it from a pass."""

import re
from collections import Counter
from pathlib import Path

import pytest
from nvbench_json import State
from program import report, state, write
from terminal import Terminal

PAIRS = {
    "one round": ("before/round-1", "after/round-1"),
    "all rounds": ("before", "after"),
    "unchanged": ("before/round-1", "before/round-5"),
}
real_pairs = pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)


@real_pairs
def test_the_statuses_the_counts_and_the_conclusion_are_the_reports(h200, pair):
    arguments = [*(h200 / side for side in pair), "--sort", "input"]
    wanted = report(*arguments)
    statuses = [row["status"] for row in wanted["rows"]]
    with Terminal(*arguments, size=(140, 60)) as terminal:
        text = terminal.wait(wanted["conclusion"]["text"].rstrip("."), "1/33")
    assert re.findall(r" (SLOW|FAST|SAME|AMBG)(?: !)?$", text, re.M) == statuses
    totals = re.findall(r"(\d+) (\w{4})  ", text.splitlines()[2])
    counts = {word.upper(): int(count) for count, word in totals}
    assert counts.pop("ROWS") == len(statuses) and +Counter(counts) == Counter(statuses)
    assert ("SLOW" in statuses) == (wanted["conclusion"]["verdict"] == "regression")


@real_pairs
def test_no_default_screen_reconciles_two_verdicts(h200, pair):
    with Terminal(*(h200 / side for side in pair), size=(140, 70)) as terminal:
        for keys, sign in [
            ("", "1/33"),
            ("\n", "[histogram]"),
            ("\t\t\t", "[notes]"),
            ("qp", "Pivot by"),
            ("H", "Heat map by"),
            ("C", "curve"),
            ("t", "─ Tolerance"),
            ("q?", "triage  "),
        ]:
            terminal.type(keys)
            text = terminal.wait(sign)
            assert not re.search(r"~|\b(with)?in tolerance|\d within\)|confirm", text), text


def throttled(rows):
    """All rows but the first are 25% slower, at a clock that accounts for it."""
    times = state().times
    steady = [State({"N": n}, 0, times, [2e9] * 40) for n in range(rows + 1)]
    slowed = [State(s.axes, 0, [t * 1.25 for t in times], [1.6e9] * 40) for s in steady[1:]]
    write("r.json", steady)
    write("c.json", steady[:1] + slowed)


def test_w_lists_an_inconclusive_results_rows_and_its_command():
    throttled(2)
    [command] = report("r.json", "c.json")["conclusion"]["rerun"]
    assert "N=[1,2]" in command
    with Terminal("r.json", "c.json", size=(80, 24)) as terminal:
        terminal.wait("Inconclusive: 2 rows look slower", "! measure again (w)", "▲ 0 slow")
        terminal.type("w")
        terminal.wait("N=1: only a lower", "N=2: only a lower", f"\n {command}\n", gone=["N=0"])
        terminal.type("Y")
        terminal.wait("Copied 1 command")
        assert terminal.tmux("show-buffer") == command


def test_the_command_stays_in_sight_while_many_rows_scroll():
    throttled(30)
    with Terminal("r.json", "c.json", size=(80, 24)) as terminal:
        terminal.type("w")
        terminal.wait("N=1: ", "more ↓", "--jsonbin nvtui-rerun.json")
        terminal.type("G")
        terminal.wait("and 10 more", "--jsonbin nvtui-rerun.json", gone=["N=1: ", "more ↓"])


def test_a_warning_is_counted_beside_an_inconclusive_result():
    Path("r.csv").write_text("name,time_ms\nx,0\ny,1\n")
    Path("c.csv").write_text("name,time_ms\nx,0.5\ny,1.0\n")
    with Terminal("r.csv", "c.csv", "--value", "time_ms", size=(80, 24)) as terminal:
        terminal.wait("Inconclusive: 1 row", "! measure again, 1 warning (w)")
        terminal.type("w")
        terminal.wait("name=x: REF recorded", "append more runs", "nvtui against BASE")


def test_a_failure_is_listed_and_is_not_counted_as_a_warning():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.wait("1 row failed", "! failure (w)", gone=["warning"])
        terminal.type("w")
        terminal.wait("failed: reduce.json", "Out of device memory", gone=["Measure again"])
        terminal.type("Y")
        terminal.wait("There is no command to copy.")
