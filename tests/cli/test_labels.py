"""Google Benchmark's label is free text: it is shown, and decides nothing."""

import csv
import itertools
import json
import shutil
from pathlib import Path

import pytest
from flat_json import gbench, repetitions
from gbench_stand_in import PROGRAMS, QUIET, write_program
from program import report, run
from repository import calls, isolate
from terminal import Terminal

SERIAL = itertools.count()


def write_sides(label, argument="n"):
    """Two rounds a side, where the larger sizes are slower and the last fails."""
    for side, number in itertools.product(("old", "new"), (1, 2)):
        runs = [
            repetitions(
                f"f/{argument}:{n}",
                1000 * (1.3 if side == "new" and n >= 4 else 1) + number,
                label=lambda _, at=(side, number, n): label(*at),
                error_occurred=side == "new" and n == 8,
            )
            for n in range(9)
        ]
        gbench(f"{side}/round-{number}/r.json", *runs)


def outcome(*arguments):
    """All that a gate says, but for the rows' labels."""
    done = run("old", "new", "--fail-on", "regression", "--format", "json", *arguments, status=1)
    whole = json.loads(done.stdout)
    for row in whole["rows"]:
        row.pop("label", None)
    return whole, done.stderr


@pytest.mark.parametrize("argument", ["n", "label"])
@pytest.mark.parametrize(
    "label",
    [
        lambda side, number, n: "large" if n >= 4 else "small",
        lambda side, number, n: side,
        lambda side, number, n: f"round {number}",
        lambda side, number, n: f"repetition {next(SERIAL)}",
        lambda side, number, n: f"size {n}" if side == "old" else None,
        lambda side, number, n: "once" if (side, number, n) == ("new", 2, 5) else None,
    ],
    ids=["state", "side", "round", "repetition", "one side", "one run"],
)
def test_a_label_changes_no_row_verdict_finding_or_warning(label, argument):
    write_sides(lambda *_: None, argument)
    without = outcome()
    assert len(without[0]["rows"]) == 9 and without[0]["findings"]
    write_sides(label, argument)
    assert outcome() == without


def test_an_argument_called_label_is_still_an_axis():
    write_sides(lambda side, number, n: "5", "label")
    (row,) = report("old", "new", "-a", "label=5")["rows"]
    assert (row["axes"], row["status"]) == ({"label": 5}, "SLOW")


def test_labels_do_not_change_which_states_later_rounds_run(monkeypatch):
    isolate(monkeypatch)
    for side in "old", "new":
        write_program(side, {**QUIET, "shaky/1": (1000, 0.012)})
    run("against", *PROGRAMS, "old", "new", "--fail-on", "regression")
    without = calls()
    assert without[-1].split()[2:] == ["shaky/1"]
    shutil.rmtree("nvtui-against")
    monkeypatch.setenv("LABELS", "1")
    run("against", *PROGRAMS, "old", "new", "--fail-on", "regression")
    assert calls() == without
    assert '"label": "cmp 3 0"' in Path("nvtui-against/cmp/round-3/new.json").read_text()


def test_labels_are_shown_beside_an_argument_called_label():
    labels = {("old", 0): "stale", ("new", 0): "sparse", ("old", 1): "dense"}
    write_sides(lambda side, number, n: labels.get((side, n)), "label")
    arguments = ("old", "new", "--sort", "input", "--status", "all")
    shown = ["sparse", "dense", *[""] * 7]
    assert [row.get("label", "") for row in report(*arguments)["rows"]] == shown
    lines = csv.DictReader(run(*arguments, "--format", "csv").stdout.splitlines())
    assert [(line["label"], line["state_label"]) for line in lines] == list(zip("012345678", shown))
    markdown = run(*arguments, "--format", "md").stdout
    assert "sparse" in markdown and "dense" in markdown
    with Terminal(*arguments, "-a", "label<=1") as terminal:
        terminal.wait("Label", "sparse", "dense")
