"""The results that both programs read. Each set is made on first use, and kept for later runs."""

from __future__ import annotations

import hashlib
import importlib.util
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHARED = ROOT.parent / "shared"
RELEASE = (HERE / "release-commit").read_text().strip()

# Real results, which are kept outside the repository.
SHARED_SETS = ("corpus", "h200")


def extract_release(folder: Path) -> None:
    """The release's fixtures and generators, for when no copy of its source is given."""
    words = ["git", "-C", str(ROOT), "archive", RELEASE, "fixtures", "tests"]
    archive = subprocess.run(words, capture_output=True)
    if archive.returncode:
        sys.exit(f"The release, {RELEASE:.7}, is not in this clone. Try: git fetch --unshallow")
    subprocess.run(["tar", "-xC", str(folder)], input=archive.stdout, check=True)


def run_python(source: Path, *arguments: str) -> None:
    """The Python on PATH may lack the system's numpy."""
    python = sys.executable if importlib.util.find_spec("numpy") else "/usr/bin/python3"
    subprocess.run([python, "-B", *arguments], cwd=source / "tests/bench", check=True)


def make_fixtures(source: Path, folder: Path) -> None:
    for side in ("before", "after"):
        shutil.copytree(source / "fixtures" / side, folder / side)


def make_suite(source: Path, folder: Path) -> None:
    """A suite with sidecars, one without, and one with a broken file and a missing one."""
    size = ["--files", "3", "--states", "48", "--samples", "100", "--changes", "2"]
    run_python(source, "mkresults.py", "suite", str(folder), *size, "--devices", "2")
    run_python(source, "mkresults.py", "suite", str(folder / "bare"), *size, "--no-sidecars")
    shutil.copytree(folder / "b", folder / "damaged")
    (folder / "damaged/reduce.sum.json").write_text('{"benchmarks": [')
    (folder / "damaged/scan.exclusive.json").unlink()
    shutil.rmtree(folder / "damaged/radix_sort.keys.json-freqs-bin")


def drop_states(path: Path, dropped: slice) -> None:
    result = json.loads(path.read_text())
    del result["benchmarks"][0]["states"][dropped]
    path.write_text(json.dumps(result))


# One seed, so that the rounds share their true times; the number of samples varies their noise.
WRITE_ROUNDS = """
import argparse, math, pathlib, sys, mkresults, numpy
draw = mkresults.draw_samples
for number in range(1, 5):
    noise = numpy.random.RandomState(number)
    mkresults.draw_samples = lambda _, center, *rest: draw(
        noise, center * math.exp(noise.normal(0, 0.003)), *rest)
    mkresults.write_suite(argparse.Namespace(
        out=pathlib.Path(sys.argv[1], str(number)), seed=3, files=2, states=48, samples=40,
        devices=2, changes=2, no_sidecars=False))
"""


def make_rounds(source: Path, folder: Path) -> None:
    """`a` and `b` have four rounds. The others have fewer, or rounds that lack states or files."""
    run_python(source, "-c", WRITE_ROUNDS, str(folder / "made"))
    counts = {"a": 4, "b": 4, "a-gaps": 3, "b-gaps": 4, "a-two": 2, "b-one": 1}
    for name, count in counts.items():
        for number in range(1, count + 1):
            shutil.copytree(folder / f"made/{number}/{name[0]}", folder / f"{name}/round-{number}")
    drop_states(folder / "a-gaps/round-1/reduce.sum.json", slice(0, None, 5))
    drop_states(folder / "a-gaps/round-3/reduce.sum.json", slice(30, None))
    for number in range(1, 5):
        drop_states(folder / f"b-gaps/round-{number}/reduce.sum.json", slice(2, 2 + 2 * number))
    (folder / "b-gaps/round-1/scan.exclusive.json").unlink()
    shutil.rmtree(folder / "b-gaps/round-2/reduce.sum.json-bin")
    shutil.copytree(folder / "b", folder / "b-broken")
    (folder / "b-broken/round-2/reduce.sum.json").write_text("{")


WRITE_EXPORTS = """
import pathlib, sys
sys.path.insert(0, "../support")
from ncu_csv import Launch, details, raw, work
for side, factor in (("a", 1), ("b", 1.5)):
    launches = [Launch(f"void scale<{n}>(float *)", int(9000 * n * factor**(n > 2)) + 20 * repeat,
                       counters=work(10**6 * n, 10**5 * n * n))
                for n in (1, 2, 4, 8) for repeat in range(3)]
    for page in (raw, details):
        pathlib.Path(sys.argv[1], f"{side}.{page.__name__}.csv").write_text(page(*launches))
"""


def make_ncu(source: Path, folder: Path) -> None:
    run_python(source, "-c", WRITE_EXPORTS, str(folder))


def make_generated(source: Path, folder: Path) -> None:
    for name in ("nightly", "variants"):
        run_python(source, str(source / f"fixtures/{name}.py"), str(folder / name))


def write_gbench(path: Path, cpus: int, memory: int) -> None:
    row: dict[str, object] = {"name": "sum", "time_unit": "ns", "max_bytes_used": memory}
    rows = [dict(row, real_time=100 + run / 100) for run in range(5)]
    path.write_text(json.dumps({"context": {"num_cpus": cpus}, "benchmarks": rows}))


def make_small(_: Path, folder: Path) -> None:
    """Pairs whose times are the same, while the memory, a score or the machine is not."""
    for side, memory, score, cpus in (("a", 4096, 80, 4), ("b", 8192, 40, 8)):
        lines = ["name,time_ms,peak_bytes,score"]
        for name, time in (("sum", 10), ("scan", 20)):
            lines += [f"{name},{time + run / 1000},{memory},{score + run / 99}" for run in range(5)]
        (folder / f"{side}.csv").write_text("\n".join(lines) + "\n")
        write_gbench(folder / f"memory-{side}.json", 4, memory)
        write_gbench(folder / f"cpu-{side}.json", cpus, 4096)


def make_corpus(_: Path, folder: Path) -> None:
    for child in (SHARED / "corpus").iterdir():
        (folder / child.name).symlink_to(child)


def make_h200(_: Path, folder: Path) -> None:
    for name in ("features", "profile"):
        (folder / name).symlink_to(SHARED / "h200" / name)
    rounds = [f"{side}/round-{number}" for side in ("before", "after") for number in range(1, 5)]
    for name, members in (("rounds", rounds), ("variants", ["block-64", "block-256"])):
        archive = SHARED / f"h200/{name}.tar.xz"
        subprocess.run(["tar", "-xf", str(archive), "-C", str(folder), *members], check=True)


MAKERS: dict[str, Callable[[Path, Path], None]] = {
    "fixtures": make_fixtures,
    "suite": make_suite,
    "rounds": make_rounds,
    "ncu": make_ncu,
    "generated": make_generated,
    "small": make_small,
    "corpus": make_corpus,
    "h200": make_h200,
}


def cached(folder: Path, make: Callable[[Path], None]) -> Path:
    """Makes the folder again if it is unfinished, or this file or the release has changed."""
    stamp = folder.with_suffix(".stamp")
    version = hashlib.sha256(Path(__file__).read_bytes() + RELEASE.encode()).hexdigest()
    if not (folder.is_dir() and stamp.exists() and stamp.read_text() == version):
        stamp.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make(folder)
        stamp.write_text(version)
    return folder


def prepare(name: str, source: Path, work: Path) -> None:
    cached(work / name, lambda folder: MAKERS[name](source, folder))
