"""Quitting, or a signal, while inputs are still loading: nothing is waited for or left behind."""

import gzip
import os
import signal
import subprocess
from pathlib import Path

import ncu_stand_in
import pytest
from ncu_csv import Launch, raw
from ncu_stand_in import write_program, write_report
from program import NVTUI, is_alive
from terminal import Terminal, eventually

# While the file `slow` exists, an import hangs in a child of its own. SIGTERM leaves a mark.
SLOW_NCU = """#!/bin/sh
[ -e slow ] || exec tools/ncu "$@"
trap 'touch terminated; exit 1' TERM
sleep 600 &
echo $$ $! > pids.new
mv pids.new pids
wait
"""


@pytest.fixture(autouse=True)
def slow_ncu(workspace, monkeypatch):
    ncu_stand_in.install()
    monkeypatch.setenv("NVTUI_NCU", str(write_program("tools/slow-ncu", SLOW_NCU)))
    Path("temporary").mkdir()
    Path("old.csv").write_text(raw(Launch()))
    write_report("new.ncu-rep", raw(Launch()))
    Path("new.ncu-rep.gz").write_bytes(gzip.compress(Path("new.ncu-rep").read_bytes()))


def importing_processes():
    eventually(Path("pids").exists)
    pids = Path("pids").read_text().split()
    assert len(pids) == 2 and all(map(is_alive, pids))
    return pids


def assert_quits_and_ends(terminal, pids):
    terminal.type("q")
    assert terminal.exit_status() == 0
    assert not any(map(is_alive, pids))
    assert Path("terminated").exists()


def test_quitting_during_the_first_import():
    Path("slow").touch()
    with Terminal(
        "old.csv", "new.ncu-rep.gz", environment="TMPDIR=temporary", ready="loading"
    ) as terminal:
        pids = importing_processes()
        assert len(os.listdir("temporary")) == 1
        assert_quits_and_ends(terminal, pids)
    assert not os.listdir("temporary")


def test_quitting_during_the_import_of_a_reload():
    with Terminal("old.csv", "new.ncu-rep") as terminal:
        Path("slow").touch()
        write_report("new.ncu-rep", raw(Launch(nanoseconds=5)))
        terminal.type("r")
        assert_quits_and_ends(terminal, importing_processes())


def test_quitting_while_the_writer_of_a_pipe_is_silent():
    os.mkfifo("silent.json")
    with Terminal("a/copy.json", "silent.json", ready="loading") as terminal:
        with open("silent.json", "wb", buffering=0) as writer:
            writer.write(b'{"benchmarks": [')
            terminal.type("q")
            assert terminal.exit_status() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_import_for_a_report(number):
    Path("slow").touch()
    words = [NVTUI, "old.csv", "new.ncu-rep.gz"]
    with subprocess.Popen(words, env={**os.environ, "TMPDIR": "temporary"}) as nvtui:
        try:
            pids = importing_processes()
            eventually(lambda: watchdog_has_started(nvtui.pid))
        finally:
            nvtui.send_signal(number)
        assert nvtui.wait() == -number
    eventually(lambda: not any(map(is_alive, pids)) and not os.listdir("temporary"))


def watchdog_has_started(pid):
    """It is the second child, started just after ncu."""
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout
    return len(children.split()) == 2
