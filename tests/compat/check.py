"""Checks that a new nvtui keeps what the released one promised, by running both.

It must keep the exit statuses, the options, the JSON keys and their types, their values on single
runs, the CSV columns and every byte of --compat, and must open what any release stored. It may add
to these, and may differ only as corrections.py allows.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Iterator

import cases
import inputs
import stored
from corrections import CORRECTIONS, Correction, upgraded
from differences import Output, exact_differences, promise_differences
from stored import Session, base_environment

MOST_DIFFERENCES_SHOWN = 3


def link_program(program: Path, folder: Path) -> Path:
    """A folder of links to the program, under each name that it answers to."""
    folder.mkdir()
    for name in ("nvtui", *cases.LINKS):
        (folder / name).symlink_to(program.resolve(strict=True))
    return folder


def run(links: Path, folder: Path, home: Path, command: str) -> Output:
    out = home / "out"
    out.mkdir()
    name, *words = (word.replace("OUT/", f"{out}/") for word in shlex.split(command))
    done = subprocess.run(
        [str(links / name), *words],
        cwd=folder,
        env=base_environment(home),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
    )
    files = {path.name: path.read_bytes() for path in out.iterdir()}
    for name in files:
        (out / name).unlink()
    out.rmdir()
    return Output(done.returncode, done.stdout, done.stderr, files)


class Checker:
    def __init__(self, options: argparse.Namespace, temporary: Path) -> None:
        self.exact: bool = options.exact
        self.work: Path = options.work.resolve()
        self.work.mkdir(parents=True, exist_ok=True)
        source = options.source or inputs.cached(self.work / "source", inputs.extract_release)
        self.source: Path = source.resolve()
        self.temporary = temporary
        self.released = link_program(options.released, temporary / "released")
        self.new = link_program(options.new, temporary / "new")

    def all_cases(self) -> Iterator[str]:
        yield from stored.stored_cases()
        yield from cases.synthetic_cases()
        for command in ("", "against", "profile"):
            usage = f"nvtui {command} --help"
            text = run(self.released, self.work, self.temporary, usage).stdout.decode()
            yield usage
            yield from cases.option_cases(command, text)
        for name, shared_cases in (("corpus", cases.corpus_cases), ("h200", cases.h200_cases)):
            if (inputs.SHARED / name).is_dir():
                yield from shared_cases()
            else:
                print(f"SKIPPED: the cases on ../shared/{name}, which is not here")

    def compare(self, folder: Path, home: Path, command: str) -> Iterator[str]:
        old = run(self.released, folder, home, command)
        new = run(self.new, folder, home, command if self.exact else upgraded(command))
        if self.exact or cases.is_script(command):
            return exact_differences(old, new)
        return promise_differences(command, old, new)

    def session(self, home: Path) -> Session:
        released, new = (partial(run, links, home, home) for links in (self.released, self.new))
        compare = partial(self.compare, home, home)
        return Session(home, self.source, self.work, released, new, compare)

    def differences(self, case: str) -> list[str]:
        with tempfile.TemporaryDirectory(dir=self.temporary) as name:
            home = Path(name)
            if case.startswith("stored "):
                return list(stored.stored_differences(case, self.session(home)))
            return list(self.compare(self.work, home, case))

    def prepare(self, chosen: list[str]) -> None:
        for name in inputs.MAKERS:
            pattern = f"[ ']{name}/" + ("|^stored " if name in stored.INPUTS else "")
            if any(re.search(pattern, case) for case in chosen):
                inputs.prepare(name, self.source, self.work)


def write_archive(checker: Checker, path: Path) -> None:
    checker.prepare(["stored "])
    for name, kind in stored.KINDS.items():
        (checker.temporary / name).mkdir()
        kind.store(checker.session(checker.temporary / name))
    words = ["tar", "-cJf", str(path.resolve()), "--owner=0", "--group=0", *stored.KINDS]
    subprocess.run(words, cwd=checker.temporary, check=True)


def uncorrected(case: str, differences: list[str], used: set[Correction]) -> Iterator[str]:
    """Adds to `used` the corrections that account for the other differences."""
    corrections = [each for each in CORRECTIONS if re.search(each.case, case)]
    for difference in differences:
        matching = [each for each in corrections if re.search(each.difference, difference)]
        used.update(matching)
        if not matching:
            yield difference


def check(checker: Checker, words: list[str]) -> bool:
    chosen = [case for case in dict.fromkeys(checker.all_cases()) if all(w in case for w in words)]
    if not chosen:
        sys.exit(f"No case has {' and '.join(words)} in its name")
    checker.prepare(chosen)
    failures = 0
    used: set[Correction] = set()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for case, found in zip(chosen, pool.map(checker.differences, chosen)):
            found = found if checker.exact else list(uncorrected(case, found, used))
            if found:
                failures += 1
                print(f"DIFFERS: {case}", *found[:MOST_DIFFERENCES_SHOWN], sep="\n    ", flush=True)
            if len(found) > MOST_DIFFERENCES_SHOWN:
                print(f"    and {len(found) - MOST_DIFFERENCES_SHOWN} more")
    for entry in sorted({correction.entry for correction in used}):
        print(f"Changed since the release: {entry}")
    print(f"{len(chosen)} cases, {failures} differ. Their paths are under {checker.work}")
    return not failures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("released", type=Path, help="the released program")
    add("new", type=Path, help="the program to check")
    add("--exact", action="store_true", help="demand the same bytes in all output")
    add("-k", dest="words", metavar="WORD", action="append", default=[],
        help="only the cases whose command line has this in it, as in -k rounds -k=--versus")
    add("--source", type=Path, help="the release's source (default: from git history)")
    add("--work", type=Path, default=inputs.ROOT / "build/compat", help="a folder for the inputs")
    add("--archive", type=Path, metavar="FILE",
        help="check nothing, but write what the release stores to this .tar.xz")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        checker = Checker(options, Path(temporary).resolve())
        if options.archive:
            write_archive(checker, options.archive)
        elif not check(checker, options.words):
            sys.exit(1)


if __name__ == "__main__":
    main()
