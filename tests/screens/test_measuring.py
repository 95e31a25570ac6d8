"""The explorer over a job of `nvtui against --rounds auto` that is still measuring."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from gbench_stand_in import PROGRAMS, QUIET, hold, write_program
from program import is_alive, run
from repository import calls, isolate
from terminal import Terminal, eventually

JOB = ("against", *PROGRAMS, "old", "new")
STATES = {**QUIET, "shaky": (1000, 0.012)}


@pytest.fixture(autouse=True)
def programs(workspace, monkeypatch):
    isolate(monkeypatch)
    write_program("old", STATES)
    write_program("new", STATES)


def stored(side):
    return len(list(Path("nvtui-against", side).glob("round-*")))


def children_once_it_runs(terminal, turn):
    eventually(lambda: turn in Path("calls").read_text())
    return subprocess.check_output(["pgrep", "-P", str(terminal.pid)]).split()


def test_it_opens_after_the_first_round_and_follows_the_rest():
    second, third = hold("cmp", 2), hold("ref", 3)
    with Terminal(*JOB, size=(80, 24)) as terminal:
        terminal.wait("Measuring", "cmp round 2", "9 rows")
        assert (stored("ref"), stored("cmp")) == (1, 1)
        second.unlink()
        terminal.wait("1 of 9 rows undecided · ref round 3: new", "8 same")
        third.unlink()
        terminal.wait("Done", "No row is undecided", "9 same")


def test_a_pause_lets_the_run_finish_and_starts_no_other():
    held = hold("cmp", 2)
    with Terminal(*JOB) as terminal:
        terminal.wait("cmp round 2")
        terminal.type("P")
        terminal.wait("Pausing")
        held.unlink()
        terminal.wait("Paused")
        assert calls()[-1].startswith("cmp 2")
        terminal.type("P")
        terminal.wait("Done")
        assert calls()[0].startswith("ref 2")


def test_the_current_or_the_marked_rows_are_measured_again():
    with Terminal(*JOB, "--sort", "input", "--max-rounds", 2) as terminal:
        terminal.wait("Done", "after 2 rounds")
        calls()
        terminal.type("gjM")
        terminal.wait("Done", "after 3 rounds")
        assert calls() == ["ref 3 quiet/1", "cmp 3 quiet/1"]
        terminal.type("j  M")
        terminal.wait("Done", "after 4 rounds")
        assert calls() == ["cmp 4 quiet/2 quiet/3", "ref 4 quiet/2 quiet/3"]


def test_quitting_ends_the_run_keeps_the_rounds_and_applies_the_gate():
    write_program("new", {**STATES, "quiet/0": (2000, 0.0002)})
    held = hold("ref", 3)
    with Terminal(*JOB, "--fail-on", "regression") as terminal:
        children = children_once_it_runs(terminal, "ref 3")
        terminal.type("q")
        assert terminal.exit_status() == 1
        terminal.wait("Stopped early")
    assert not any(map(is_alive, children)) and (stored("ref"), stored("cmp")) == (2, 2)
    held.unlink()
    calls()
    run(*JOB)
    assert calls()[0] == "ref 3 shaky"


def test_a_signal_restores_the_terminal_and_leaves_no_child():
    hold("cmp", 2)
    with Terminal(*JOB) as terminal:
        children = children_once_it_runs(terminal, "cmp 2")
        os.kill(terminal.pid, signal.SIGTERM)
        assert terminal.exit_status() == 128 + signal.SIGTERM
        assert terminal.flag("alternate_on") == "0" and not any(map(is_alive, children))


def test_a_failed_round_is_shown_and_sets_the_exit_status(monkeypatch):
    monkeypatch.setenv("DROP", "ref 3 old")
    with Terminal(*JOB) as terminal:
        terminal.wait("Failed", "round 3 of ref exited with status 3")
        terminal.type("q")
        assert terminal.exit_status() == 2


def test_without_a_job_the_keys_run_nothing():
    with Terminal("a", "b") as terminal:
        terminal.type("M")
        terminal.wait("Nothing is being measured")
