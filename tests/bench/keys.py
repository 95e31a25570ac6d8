"""Runs the explorer on a pseudo-terminal, and times what it writes there."""

from __future__ import annotations

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

COLUMNS, LINES = 200, 60
FRAME_GAP = 0.002  # curses writes a frame at once, so a pause this long ends it
BETWEEN_KEYS = 0.02
SETTLED = 0.25
PATIENCE = 120
ROWS = rb"AMBG|SAME|SLOW"

# By what they do: the keys that lead there, those that are timed, and those that lead back.
SCRIPTS = {
    "move": ("", "jjjjjkkkkkGgnN", "g"),
    "regex": ("/", "sort\x7f\x7f\x7f\x7f", "\x1b"),
    "sort": ("", "sssssssSS", ""),
    "axis filter": ("a", " j k j k", "\x1bc"),
    "least %Diff": ("", "++++----", ""),
    "tolerance": ("tj", "llllhhhh", "\x1b"),
    "threshold": ("tjjjj", "llllhhhh", "\x1b"),
    "threshold that rereads samples": ("tjjjjjj", "lh", "\x1b"),
    "rule": ("t", "llll", "\x1b"),
    "view": ("", "ppHHCC\r\t\t\t\t\tq", ""),
}
HISTORY_SCRIPTS = {
    "move among series": ("", "jjjjjkkkkkGg", ""),
    "move in a series": ("\r", "hhhlllgGjjkk", "\x1b"),
}
# A CSV table is one benchmark, named "table". A single run of it has no change for n to go to.
FORMAT_SCRIPTS = {
    "move by row": ("", "jjjjjkkkkkGg", ""),
    "regex that keeps every row": ("/", "tabl\x7f\x7f\x7f\x7f", "\x1b"),
    "relative tolerance": ("t", "llllhhhh", "\x1b"),
}
VARIANT_SCRIPTS = {
    "among variants": ("", "llllhhhh", ""),
    "views of variants": ("", "ppHHCC\rq", ""),
    "ranking": ("", "FjjjGg/7\x7f\rF", ""),
}


class Explorer:
    def __init__(self, command: list[str]) -> None:
        self.terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", LINES, COLUMNS, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=inner, stdout=inner, stderr=inner, env=environment
        )
        os.close(inner)

    def __enter__(self) -> Explorer:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def read(self, patience: float) -> bytes:
        ready = select.select([self.terminal], [], [], patience)[0]
        return os.read(self.terminal, 1 << 16) if ready else b""

    def time_of(self, pattern: bytes) -> float:
        """The moment at which the pattern has been written."""
        seen = b""
        while not re.search(pattern, seen):
            more = self.read(PATIENCE)
            if not more:
                raise SystemExit(f"the explorer never showed {pattern!r}")
            seen += more
        return time.perf_counter()

    def settle(self, quiet: float = SETTLED) -> None:
        while self.read(quiet):
            pass

    def send(self, keys: str) -> float:
        now = time.perf_counter()
        os.write(self.terminal, keys.encode())
        return now

    def frame_after(self, key: str) -> float:
        """Seconds from the key to the last byte of the frame that answers it."""
        start = self.send(key)
        if not self.read(PATIENCE):
            raise SystemExit(f"nothing answered {key!r}")
        end = time.perf_counter()
        while self.read(FRAME_GAP):
            end = time.perf_counter()
        return end - start

    def play(self, name: str, quiet: float = BETWEEN_KEYS) -> list[float]:
        """What goes on behind the progress mark ends before the next key, which it would hide."""
        scripts = {**SCRIPTS, **HISTORY_SCRIPTS, **FORMAT_SCRIPTS, **VARIANT_SCRIPTS}
        before, timed, after = scripts[name]
        quiet = SETTLED if "rereads" in name else quiet
        times = []
        for keys in (before, timed, after):
            for key in keys:
                if keys is timed:
                    times.append(self.frame_after(key))
                else:
                    self.send(key)
                self.settle(quiet if keys is timed else max(quiet, 0.1))
        return times


def first_rows(command: list[str]) -> float:
    with Explorer(command) as explorer:
        return explorer.time_of(ROWS) - explorer.started


def histogram(command: list[str]) -> float:
    """Moves to the next row and opens it in the same instant, so nothing was read beforehand."""
    with Explorer(command) as explorer:
        explorer.time_of(ROWS)
        explorer.settle()
        start = explorer.send("j\r")
        return explorer.time_of(rb"1000000 samples") - start


def latencies(
    command: list[str],
    rounds: int,
    names: list[str],
    loaded: bytes = rb"Findings",
    quiet: float = BETWEEN_KEYS,
) -> dict[str, list[float]]:
    with Explorer(command) as explorer:
        explorer.time_of(loaded)
        explorer.settle(1)
        return {
            name: sorted(seconds for _ in range(rounds) for seconds in explorer.play(name, quiet))
            for name in names
        }
