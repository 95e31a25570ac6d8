"""Past a limit the refusal names it, in bounded memory. Below the limits, large inputs work."""

import gzip
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from nvbench_json import State
from program import BUILD, report, run, state, write


def within_a_gigabyte():
    # A sanitizer reserves terabytes of address space, so there the limit cannot be set.
    if "-fsanitize" not in (BUILD / "compile_commands.json").read_text():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def refusal(path):
    return run("a/copy.json", path, "-j", 2, status=2, preexec_fn=within_a_gigabyte).stderr


def test_a_gzip_bomb():
    Path("bomb.json.gz").write_bytes(gzip.compress(bytes(1 << 24)) * 200)
    assert "bomb.json.gz: unpacks to more than the limit of 2 GiB" in refusal("bomb.json.gz")


def test_a_huge_file():
    with open("huge.json", "wb") as file:
        file.truncate(3 << 30)
    assert "huge.json: larger than the limit of 2 GiB" in refusal("huge.json")


@pytest.mark.parametrize(
    "text",
    ["[" * 100000, '{"a":' * 100000, '{"a":' + "[" * 64 + "]" * 64 + "}"],
    ids=["lists", "objects", "65"],
)
def test_nesting(text):
    Path("deep.json").write_text(text)
    assert "deep.json: line 1: the JSON is nested deeper than the limit of 64" in refusal(
        "deep.json"
    )


def test_nesting_at_the_limit_is_read():
    text = Path("a/copy.json").read_text()
    Path("a/copy.json").write_text('{"a":' + "[" * 63 + "]" * 63 + "," + text[1:])
    assert report("a", "b")["warnings"] == []


def test_states_of_a_table():
    Path("long.csv").write_text("n,time_ms\n" + "".join(f"{n},1.5\n" for n in range(2_000_001)))
    said = run("long.csv", "--value", "time_ms", "--key", "n", "--brief", status=2).stderr
    assert "long.csv: the table has more distinct rows than the limit of 2 million" in said


def trace(name, *events):
    """Each is gzipped by itself, so that a long one can be repeated at no cost."""
    Path(name).write_bytes(gzip.compress(b'{"traceEvents": [') + b"".join(events))
    return name


def test_kinds_of_launch():
    event = '{"ph": "X", "cat": "kernel", "name": "k%d", "dur": 1},'
    events = gzip.compress("".join(event % n for n in range(1_000_001)).encode(), 1)
    said = refusal(trace("kinds.json.gz", events))
    assert "kinds.json.gz: " in said and "kinds of launch than the limit of 1 million" in said


def test_a_value_of_a_trace():
    said = refusal(trace("long.json.gz", gzip.compress(b'{"name": "'),
                         gzip.compress(b"x" * (1 << 24)) * 40))
    assert "long.json.gz: " in said and "longer than the limit of 256 MiB" in said


def test_axes():
    write("wide.json", [state(**{f"A{i}": 1 for i in range(257)})])
    assert "wide.json: line" in refusal("wide.json") and "limit of 256" in refusal("wide.json")


@pytest.mark.parametrize(
    "size, make, cause",
    [
        (1 << 60, None, "over the limit of 100 million"),
        (40, os.mkfifo, "not a regular file"),
        (40, os.mkdir, "not a regular file"),
        (40, lambda path: os.symlink("/dev/zero", path), "not a regular file"),
    ],
)
def test_sidecars(size, make, cause):
    write("x.json", [State({}, times=[1e-4] * 40)])
    Path("x.json").write_text(Path("x.json").read_text().replace('"40"', f'"{size}"'))
    if make:
        os.remove("x.json-bin/0.bin")
        make("x.json-bin/0.bin")
    [warning] = report("x.json", "x.json", "-j", 2, preexec_fn=within_a_gigabyte)["warnings"]
    assert "x.json-bin/0.bin" in warning and cause in warning


@pytest.mark.parametrize(
    "name, count",
    [("BM/{}", 100000), ("BM_{}", 10000), ("a/b<" * 250000 + "/{}", 2)],
    ids=["states", "benchmarks", "name"],
)
def test_large_inputs(name, count):
    for path, time in (("x.json", 1), ("y.json", 2)):
        measured = [{"name": name.format(i), "real_time": time} for i in range(count)]
        Path(path).write_text(json.dumps({"benchmarks": measured}))
    text = run("x.json", "y.json", "-j", 2, preexec_fn=within_a_gigabyte).stdout
    assert text.count("| 🔴 SLOW |") == count


def test_a_decimal_comma_changes_nothing():
    if not shutil.which("localedef") or not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the locales package is not installed")
    subprocess.run("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8".split(), check=True)
    german = {**os.environ, "LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    for kind in ("md", "json", "csv"):
        arguments = ("a", "b", "--format", kind, "--threshold-diff", "0.5")
        assert run(*arguments, env=german).stdout == run(*arguments).stdout
