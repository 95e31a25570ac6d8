"""Files and folders that a release wrote, which the new program must open and resume.

The last release writes its own during the check. Those of each earlier release are in an archive,
stored/COMMIT.tar.xz. Before release-commit moves on, make that with `./dev compat --archive FILE`.
"""

from __future__ import annotations

import ast
import json
import os
import shutil
import subprocess
import tarfile
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

from cases import FIXTURES
from differences import Output, value_differences

ARCHIVES = Path(__file__).resolve().parent / "stored"
GATE = "--fail-on regression"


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
        self.take_lines("calls")
        self.take_lines("ncu.calls")
        return output.stdout

    def reopen(self, command: str, status: int = 0) -> Iterator[str]:
        """Two programs that both refuse a file would agree, so the status is given too."""
        found = self.new(command)
        if found.status != status:
            yield f"'{command}' exited with {found.status}: {found.stderr.decode()}"
        yield from self.compare(command)
        if calls := self.take_lines("calls") + self.take_lines("ncu.calls"):
            yield f"measured again: {calls}"

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def take_lines(self, name: str) -> list[str]:
        """Empties a log of calls, and returns what it held."""
        log = self.folder / name
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    def release_constant(self, module: str, name: str) -> str:
        """A script from the release's tests/support. Importing the module would need pytest."""
        for node in ast.parse((self.source / f"tests/support/{module}.py").read_text()).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
                return str(ast.literal_eval(node.value))
        raise LookupError(f"the release's {module}.py has no {name}")


def store_thresholds(session: Session) -> None:
    dumped = session.prepare("nvtui --dump-config --preset strict --set clear_gap.relative=0.1")
    session.write("thresholds.toml", dumped.decode())


def open_thresholds(session: Session) -> Iterator[str]:
    (session.folder / "fixtures").symlink_to(session.work / "fixtures")
    yield from session.reopen(f"nvtui {FIXTURES} --config thresholds.toml --format json")


PROJECT_TOLERANCES = """\
[tolerance]
default = 0.2
gpu_time = 2e-6
[tolerance.benchmarks]
"^flaky" = inf
"""


def store_settings(session: Session) -> None:
    dumped = session.prepare(
        "nvtui --dump-config --tolerance 3 --set tolerance.benchmarks.copy=50% --alias T=Type "
        "--ignore-axis Seed --more-is-better score"
    )
    session.write("settings.toml", dumped.decode())
    session.write(".nvtui.toml", PROJECT_TOLERANCES)


def dumped_differences(session: Session, options: str) -> Iterator[str]:
    command = f"nvtui --dump-config --format json {options}"
    old, new = (json.loads(run(command).stdout or "{}") for run in (session.released, session.new))
    yield from value_differences(old, new, "settings")


def open_settings(session: Session) -> Iterator[str]:
    (session.folder / "fixtures").symlink_to(session.work / "fixtures")
    yield from session.reopen(f"nvtui {FIXTURES} -f radix {GATE}")
    yield from dumped_differences(session, "")
    (session.folder / ".nvtui.toml").unlink()
    yield from session.reopen(f"nvtui {FIXTURES} --config settings.toml -f radix {GATE}", 1)
    yield from dumped_differences(session, "--config settings.toml")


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


def make_repository(session: Session, more_times: str = "") -> None:
    """Four commits, of which the third doubles a time."""
    calls = "CALLS=$HOME/calls\n"
    session.write("bench.sh", calls + session.release_constant("repository", "BENCH"))
    session.write(".nvtui.toml", PROJECT_FILE)
    session.write(".gitignore", "calls\nresults\n")
    git = "git -c user.name=Test -c user.email=test@example.invalid"
    script = ["git init -q --template="]
    for time in (100, 100, 200, 200):
        script += [f"printf 'sum {time}\\nscan 50\\n{more_times}' >times", "git add --all"]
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


AGAINST = "nvtui against HEAD~3 HEAD --format json"
AUTOMATIC = f"{AGAINST} --rounds auto --max-rounds 3 --rule robust"
BISECT = "nvtui against HEAD~3 HEAD --bisect"


def store_job(command: str, session: Session) -> None:
    make_repository(session)
    session.prepare(command)


def open_rounds(session: Session) -> Iterator[str]:
    yield from session.reopen(AGAINST)
    yield from session.reopen("nvtui results/ref results/cmp --format json")
    status = session.new(f"{AGAINST} --rounds 4").status
    runs = sorted(call for call in session.take_lines("calls") if call != "build")
    if status or runs != ["cmp 4", "ref 4"]:
        yield f"one more round exited with {status}, and ran {runs}"


def store_automatic_rounds(session: Session) -> None:
    """The noisy row stays undecided, so the last round selects that row alone."""
    make_repository(session, "noisy 70 0.05\\n")
    session.prepare(AUTOMATIC)


def open_automatic_rounds(session: Session) -> Iterator[str]:
    yield from session.reopen("nvtui results/ref results/cmp --format json")
    yield from session.reopen(f"nvtui results/ref results/cmp -f sum {GATE}", 1)
    yield from session.reopen(f"nvtui results/ref results/cmp -f scan {GATE}")
    yield from session.reopen(AUTOMATIC)


def open_bisection(session: Session) -> Iterator[str]:
    yield from session.reopen("nvtui results/ref results/cmp --format json")
    yield from session.reopen(BISECT)


def store_profiles(session: Session) -> None:
    session.write("ncu", session.release_constant("ncu_stand_in", "SCRIPT"))
    for side in "ab":
        export = (session.work / f"ncu/{side}.raw.csv").read_text()
        report = f"printf 'NVR\\0' >\"$REPORT\"\ncat >>\"$REPORT\" <<'END'\n{export}END\n"
        session.write("bench", f"#!/bin/sh\n{report}")
        session.prepare(f"nvtui profile --out {side} bench")


def open_profiles(session: Session) -> Iterator[str]:
    yield from session.reopen("nvtui a b --format json")
    yield from session.reopen(f"nvtui a b {GATE}", 1)
    yield from session.reopen("nvtui profile --out b bench")
    yield from session.reopen("nvtui profile --out b bench --force --dry-run")
    (session.folder / "a/bench.csv").unlink()  # so that the report itself is imported
    yield from session.compare("nvtui a b --format json")


class Kind(NamedTuple):
    store: Callable[[Session], None]  # with the release
    reopen: Callable[[Session], Iterator[str]]


KINDS = {
    "thresholds": Kind(store_thresholds, open_thresholds),
    "settings": Kind(store_settings, open_settings),
    "rounds": Kind(partial(store_job, AGAINST), open_rounds),
    "automatic-rounds": Kind(store_automatic_rounds, open_automatic_rounds),
    "bisection": Kind(partial(store_job, BISECT), open_bisection),
    "profiles": Kind(store_profiles, open_profiles),
}
INPUTS = ("fixtures", "ncu")  # the sets that they need


def stored_cases() -> Iterator[str]:
    yield from (f"stored {kind}" for kind in KINDS)
    for path in sorted(ARCHIVES.glob("*.tar.xz")):
        with tarfile.open(path) as archive:
            kinds = [name for name in archive.getnames() if "/" not in name]
        yield from (f"stored {kind} of {path.name.split('.')[0]}" for kind in kinds)


def stored_differences(case: str, session: Session) -> Iterator[str]:
    kind, _, commit = case.removeprefix("stored ").partition(" of ")
    if commit:
        words = ["tar", "-xf", f"{ARCHIVES}/{commit}.tar.xz", "--strip-components=1", kind]
        subprocess.run(words, cwd=session.folder, check=True)
    else:
        KINDS[kind].store(session)
    yield from KINDS[kind].reopen(session)
