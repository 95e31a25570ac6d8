"""The key A: on a finding, a row and a change point."""

import tomllib
from pathlib import Path

from gating import GATE, gate, suite
from program import run
from terminal import Terminal


def reasons():
    return [each["reason"] for each in tomllib.loads(Path(".nvtui.toml").read_text())["accept"]]


def test_a_finding_and_a_row_are_accepted_with_their_reasons():
    suite("r.json")
    suite("c.json", {("scan", 0): 1.2, **{("sort", n): 1.5 for n in range(4, 8)}})
    with Terminal("r.json", "c.json", size=(80, 24)) as terminal:
        terminal.type("FA")
        terminal.wait("Accept 4 rows, because:")
        terminal.type("\nquite worth it\n")
        terminal.wait("Wrote 1 entry", "1 slow  4 accepted", "ACCEPTED", "quite worth it")
        terminal.type("A")
        terminal.wait("Nothing to accept")
        terminal.type("FgAcancelled")
        terminal.wait("Accept 1 row, because: cancelled")
        terminal.press("Escape")
        terminal.wait(gone=["because"])
        terminal.type("Asmall\n")
        terminal.wait("Accepted: 5 rows")
    assert reasons() == ["quite worth it", "small"]
    gate("r.json", "c.json", *GATE, status=0)


def test_one_change_point_is_accepted_and_the_other_stays_open():
    for night, factor in enumerate([1] * 4 + [1.5] * 4 + [2] * 4):
        suite(f"h/{night}.json", {("sort", n): factor for n in range(8)})
    with Terminal("--history", "h", size=(80, 24)) as terminal:
        terminal.wait("2 slowdowns still open")
        terminal.type("FAthe newer\n")
        terminal.wait("1 slowdown still open, +50.0% since run 5")
        assert "accepted" in terminal.line("+33.3%") and "open" in terminal.line("▲ +50.0%")
    assert "since run 5" in run("--history", "h", "--fail-on", "open", status=1).stderr
