"""The real binary in a real terminal: a tmux server of the test's own, with a shell in it."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from program import NVTUI

PATIENCE = 30  # seconds; it only bounds a test that is going to fail


def eventually(probe, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.02)
    return found


class Terminal:
    def __init__(self, *arguments, size=(100, 30), environment="", ready="? help"):
        self.folder = tempfile.TemporaryDirectory()
        self.pid_file = Path(self.folder.name, "pid")
        self.tmux(
            "new-session",
            "-d",
            "-x",
            size[0],
            "-y",
            size[1],
            "env HISTFILE= PS1='shell> ' bash --norc --noprofile --noediting -i",
        )
        self.wait("shell>")
        script = Path(self.folder.name, "start")
        script.write_text(
            f"echo $$ >{self.pid_file}; exec env TERM=tmux-256color {environment} "
            + shlex.join([NVTUI, *map(str, arguments)])
        )
        self.type(f"sh {script}\n")
        self.wait(ready, gone=[] if ready == "loading" else ["(partial)"])

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            # Quitting properly lets the sanitizers have their say.
            if not failure and self.is_running():
                self.press("C-c")
                assert self.exit_status() == 0
        finally:
            if self.is_running():
                os.kill(self.pid, signal.SIGKILL)
            self.tmux("kill-server", check=False)
            self.folder.cleanup()

    def tmux(self, *words, check=True):
        socket = ["-S", f"{self.folder.name}/socket", "-u", "-f", os.devnull]
        return subprocess.run(
            ["tmux", *socket, *map(str, words)], check=check, capture_output=True, encoding="utf-8"
        ).stdout

    @property
    def pid(self):
        return int(self.pid_file.read_text())

    def process_state(self):
        """The fields of /proc/PID/stat after the name; none once the process has gone."""
        try:
            return Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        except OSError:
            return []

    def is_running(self):
        return self.process_state()[:1] not in ([], ["Z"])

    def exit_status(self):
        eventually(lambda: not self.is_running(), self.text)
        self.type("echo status=$?.\n")

        def probe():  # in a narrow terminal the answer may wrap
            return re.search(r"status=(\d+)\.", self.text().replace("\n", ""))

        return int(eventually(probe, self.text)[1])

    def text(self, colors=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if colors else []))

    def line(self, part):
        return next((line for line in self.text().splitlines() if part in line), None)

    def flag(self, name):
        return self.tmux("display", "-p", f"#{{{name}}}").strip()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def wait(self, *parts, gone=()):
        """Returns the screen, once it has all of `parts` and none of `gone`, and is fully drawn."""

        def probe():
            text = self.text()
            matches = all(p in text for p in parts) and not any(g in text for g in gone)
            return matches and self.text() == text and text

        return eventually(probe, lambda: f"wanted {parts} without {gone} in:\n{self.text()}")
