"""Shared by the command-line and screen tests, which run the real binary."""

import os
import shutil
import signal
import sys
import tarfile
from pathlib import Path

import pytest

sys.path[:0] = [
    str(Path(__file__).parent / "support"),
    str(Path(__file__).parent.parent / "fixtures"),
]

# A shell's background job ignores SIGINT. nvtui would inherit that, but does not inherit a handler.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with the fixtures as `a` and `b`."""
    fixtures = Path(__file__).parent.parent / "fixtures"
    shutil.copytree(fixtures / "before", tmp_path / "a")
    shutil.copytree(fixtures / "after", tmp_path / "b")
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("LC_", "TMUX", "NO_COLOR", "DISPLAY", "WAYLAND", "TERM_", "ESCDELAY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANG", "C.UTF-8")


@pytest.fixture(scope="session")
def h200(tmp_path_factory):
    """The real rounds of fixtures/h200, unpacked once. Tests must not change them."""
    folder = tmp_path_factory.mktemp("h200")
    with tarfile.open(Path(__file__).parent.parent / "fixtures/h200/rounds.tar.xz") as archive:
        archive.extractall(folder)
    return folder
