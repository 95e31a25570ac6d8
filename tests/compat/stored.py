"""Files and folders that the release writes, which the new program must open and resume."""

from __future__ import annotations

import ast
import os
import shutil
import subprocess
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

from differences import Output


class Session(NamedTuple):
    """The functions take a command line, and run it in `folder`."""

    folder: Path
    source: Path  # of the release
    work: Path  # which holds the sets of inputs
    released: Callable[[str], Output]
    new: Callable[[str], Output]
    compare: Callable[[str], Iterator[str]]  # runs both, and yields their differences

    def prepare(self, command: str) -> bytes:
        output = self.released(command)
        if output.status:
            raise RuntimeError(f"the release failed at '{command}': {output.stderr.decode()}")
        return output.stdout

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def take_lines(self, name: str) -> list[str]:
        """Empties a log of calls, and returns what it held."""
        lines = (self.folder / name).read_text().splitlines()
        (self.folder / name).write_text("")
        return lines

    def release_constant(self, module: str, name: str) -> str:
        """A script from the release's tests/support. Importing the module would need pytest."""
        for node in ast.parse((self.source / f"tests/support/{module}.py").read_text()).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
                return str(ast.literal_eval(node.value))
        raise LookupError(f"the release's {module}.py has no {name}")


def config_file(session: Session) -> Iterator[str]:
    dumped = session.prepare("nvtui --dump-config --preset strict --set clear_gap.relative=0.1")
    session.write("thresholds.toml", dumped.decode())
    (session.folder / "fixtures").symlink_to(session.work / "fixtures")
    yield from session.compare(
        "nvtui fixtures/before fixtures/after --config thresholds.toml --format json"
    )


PROJECT_FILE = """\
version = 1
[against]
build = "echo build >>$HOME/calls"
run = "sh bench.sh"
launcher = "env"
env = "synthetic"
out = "results"
rounds = 3
timeout = 100
keep = false
verbose = false
"""


def make_repository(session: Session) -> None:
    """Four commits, of which the third doubles a time."""
    calls = "CALLS=$HOME/calls\n"
    session.write("bench.sh", calls + session.release_constant("repository", "BENCH"))
    session.write(".nvtui.toml", PROJECT_FILE)
    session.write(".gitignore", "calls\nresults\n")
    git = "git -c user.name=Test -c user.email=test@example.invalid"
    script = ["git init -q"]
    for time in (100, 100, 200, 200):
        script += [f"printf 'sum {time}\\nscan 50\\n' >times", "git add --all"]
        script += [f"{git} commit -q --allow-empty -m 'Take {time} ns'"]
    environment = base_environment(session.folder)
    subprocess.run(" && ".join(script), shell=True, cwd=session.folder, env=environment, check=True)


def base_environment(home: Path) -> dict[str, str]:
    """No setting of the user's, and no ncu of theirs, may affect a result."""
    git = Path(shutil.which("git") or "/usr/bin/git").parent
    needed = ("LD_LIBRARY_PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        "PATH": f"{home}:{git}:/usr/bin:/bin",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "NVTUI_NCU": str(home / "ncu"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(home.parent),
    }


def against_folder(session: Session) -> Iterator[str]:
    make_repository(session)
    command = "nvtui against HEAD~3 HEAD --format json"
    session.prepare(command)
    session.take_lines("calls")
    yield from session.compare(command)
    yield from session.compare("nvtui results/ref results/cmp --format json")
    if calls := session.take_lines("calls"):
        yield f"measured again: {calls}"
    status = session.new(f"{command} --rounds 4").status
    runs = sorted(call for call in session.take_lines("calls") if call != "build")
    if status or runs != ["cmp 4", "ref 4"]:
        yield f"one more round exited with {status}, and ran {runs}"


def bisection_folder(session: Session) -> Iterator[str]:
    make_repository(session)
    command = "nvtui against HEAD~3 HEAD --bisect"
    session.prepare(command)
    session.take_lines("calls")
    yield from session.compare(command)
    if calls := session.take_lines("calls"):
        yield f"measured again: {calls}"


def profile_folder(session: Session) -> Iterator[str]:
    session.write("ncu", session.release_constant("ncu_stand_in", "SCRIPT"))
    for side in "ab":
        export = session.work / f"ncu/{side}.raw.csv"
        session.write("bench", f"#!/bin/sh\nprintf 'NVR\\0' | cat - '{export}' >\"$REPORT\"\n")
        session.prepare(f"nvtui profile --out {side} bench")
    session.take_lines("ncu.calls")
    yield from session.compare("nvtui a b --format json")
    yield from session.compare("nvtui profile --out b bench")
    if calls := session.take_lines("ncu.calls"):
        yield f"ran ncu again: {calls}"
    yield from session.compare("nvtui profile --out b bench --force --dry-run")
    (session.folder / "a/bench.csv").unlink()  # so that the report itself is imported
    yield from session.compare("nvtui a b --format json")


# By the name of the case, which ends with the set of inputs that it needs.
STORED: dict[str, Callable[[Session], Iterator[str]]] = {
    "stored config file, on fixtures/": config_file,
    "stored against folder and .nvtui.toml": against_folder,
    "stored bisection": bisection_folder,
    "stored profile folder, from ncu/": profile_folder,
}
