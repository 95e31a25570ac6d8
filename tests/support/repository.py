"""Real git repositories for `nvtui against`, with a synthetic benchmark that takes no time."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from program import NVTUI, run

# Each line of `times` is a name, a time in ns, and optionally how much it moves between rounds.
BENCH = """\
echo "$NVTUI_SIDE $NVTUI_ROUND" >>"$CALLS"
awk -v round="$NVTUI_ROUND" '
  BEGIN { print "{\\"context\\": {}, \\"benchmarks\\": [" }
  { time = $2 * (1 + (NF > 2 ? $3 : 0.0001) * (round % 2 ? 1 : -1))
    printf "%s{\\"name\\": \\"%s\\", \\"iterations\\": 9, \\"time_unit\\": \\"ns\\", ", comma, $1
    printf "\\"real_time\\": %f, \\"cpu_time\\": %f}\\n", time, time
    comma = "," }
  END { print "]}" }' times >"$NVTUI_OUT/result.json"
"""
RUN = ("--run", "sh bench.sh")


def isolate(monkeypatch: Any) -> None:
    """Keeps the user's git settings, and any repository above the test's folder, out of it."""
    for name in list(os.environ):
        if name.startswith("GIT_"):
            monkeypatch.delenv(name)
    Path("gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
        '[protocol "file"]\nallow = always\n'
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(Path("gitconfig").resolve()))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    monkeypatch.setenv("CALLS", str(Path("calls").resolve()))


def calls() -> list[str]:
    """What the commands have noted since the last look."""
    path = Path(os.environ["CALLS"])
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


class Repository:
    def __init__(self, path: str | Path, init: bool = True) -> None:
        self.path = Path(path).resolve()
        self.out = self.path / ".git/nvtui-against"
        if init:
            self.path.mkdir(parents=True)
            self.git("init")

    def git(self, *words: str | Path) -> str:
        command = ["git", "--no-optional-locks", *map(str, words)]
        done = subprocess.run(command, cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)

    def commit(self, subject: str, files: dict[str, str] | None = None) -> str:
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def state(self) -> object:
        """All that a job must leave as it was: every file but git's objects and the job's own."""
        files = {
            path: path.read_bytes()
            for path in self.path.rglob("*")
            if path.is_file() and not {"objects", "nvtui-against", "out"} & set(path.parts)
        }
        return self.git("worktree", "list"), self.git("status", "--porcelain"), files

    def worktrees(self) -> int:
        return len(self.git("worktree", "list").splitlines())

    def against(self, *arguments: object, folder: str = "", **options: Any) -> Any:
        return run("against", *arguments, cwd=self.path / folder, **options)  # type: ignore

    def statuses(self, *arguments: object, **options: Any) -> dict[str, str]:
        """Two rounds of a CPU time can rule out a change of 5%, but not one of 2%."""
        same = ("--set", "same.relative_dispersion_ceiling=5%")
        report = json.loads(self.against("--format", "json", *same, *arguments, **options).stdout)
        return {row["benchmark"]: row["status"] for row in report["rows"]}

    def start(self, *arguments: str, under: tuple[str, ...] = ()) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*under, NVTUI, "against", *arguments],
            cwd=self.path,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
