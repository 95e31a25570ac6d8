"""Tolerances: where they come from, and what the conclusion says of them."""

import shlex
from pathlib import Path

import pytest
from gating import GATE, conclusion, gate, quick_suite, suite
from program import report, run, state, write

TOLERANCES = """version = 1
[tolerance]
default = 0.05
[tolerance.benchmarks]
"^so.t$" = 0.5
'sort|\\d' = 0.01
"""


def suites(slower):
    suite("r/x.json")
    suite("c/x.json", slower)


@pytest.mark.parametrize("name, options", [("t.toml", ("--config", "t.toml")), (".nvtui.toml", ())])
def test_tolerances_come_from_a_file_and_the_first_match_counts(name, options):
    suites({("sort", 1): 1.2, ("scan", 1): 1.035})
    gate("r", "c", *GATE, status=1)
    Path(name).write_text(TOLERANCES)
    gate("r", "c", *GATE, *options, status=0)
    assert "scan, N=1" in gate("r", "c", *GATE, *options, "--tolerance", "2", status=1)
    assert report("r", "c", *options)["rule"] == "interval"
    assert report("r", "c", *options, "--rule", "robust")["rule"] == "robust"


def test_tolerances_survive_the_command_and_a_dump():
    Path("t.toml").write_text(TOLERANCES)
    first = report("a", "b", "--config", "t.toml", "--set", "tolerance.gpu_time=2e-6")
    words = shlex.split(first["command"])[1:]
    assert report(*words) == first
    Path("again.toml").write_text(run(*words, "--dump-config").stdout)
    assert report("a", "b", "--config", "again.toml") == first


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[tolerance]\ndefault = inf", "line 2: tolerance.default must be finite"),
        ('[tolerance]\ndefault = "five"', "line 2: tolerance.default must be a number"),
        ("[tolerance]\nsort = 0.1", "line 2: unknown key tolerance.sort"),
        ('[tolerance.benchmarks]\n"a(" = 0.1', "line 2: bad regex 'a('"),
        ("[tolerence]", "line 1: unknown table [tolerence]"),
    ],
)
def test_a_bad_project_file_is_named(text, cause):
    Path(".nvtui.toml").write_text(text)
    assert f".nvtui.toml: {cause}" in run("a", "b", status=2).stderr


@pytest.mark.parametrize("name, options", [("t.toml", ("--config", "t.toml")), (".nvtui.toml", ())])
def test_a_file_for_against_alone_changes_nothing(name, options):
    before = report("a", "b")
    Path(name).write_text('[against]\nrun = "true"\n')
    assert report("a", "b", *options) == before


@pytest.mark.parametrize(
    "project",
    [
        "[tolerance]\ndefault = 0.5",
        "[tolerance]\ngpu_time = 1e-3",
        "[tolerance.benchmarks]\nsort = 0.5",
    ],
)
@pytest.mark.parametrize("base", ["", "[tolerance.benchmarks]\nscan = 0.5"])
def test_config_replaces_the_project_file_wholly(project, base):
    suites({("sort", 1): 1.2})
    Path(".nvtui.toml").write_text(project)
    Path("base.toml").write_text(base)
    gate("r", "c", *GATE, status=0)
    assert "sort, N=1" in gate("r", "c", *GATE, "--config", "base.toml", status=1)


def test_config_keeps_a_bad_project_file_from_being_read():
    suites({})
    Path(".nvtui.toml").write_text("[tolerence]")
    Path("base.toml").touch()
    gate("r", "c", *GATE, "--config", "base.toml", status=0)


@pytest.mark.parametrize(
    "source, options",
    [
        (".nvtui.toml", ()),
        ("t.toml", ("--config", "t.toml")),
        ("--set", ("--set", "tolerance.benchmarks.sort=50%")),
    ],
)
def test_the_conclusion_names_the_file_whose_tolerance_lets_a_slowdown_through(source, options):
    if source != "--set":
        Path(source).write_text("[tolerance.benchmarks]\nsort = 0.5")
    suites({("sort", 1): 1.2, ("sort", 2): 1.3})
    view = report("r", "c", *GATE, *options)
    said = f"; {source} lets through +30.0% in sort"
    assert view["conclusion"]["verdict"] == "pass"
    assert view["conclusion"]["text"].startswith("Tolerated: ")
    assert view["conclusion"]["text"].endswith(said)
    [warning] = view["warnings"]
    assert warning.endswith(f"sort, N=2 and 1 more row, within the 50% that {source} gives 'sort'")

    suites({("sort", 2): 1.3, ("scan", 1): 1.1})
    assert conclusion("r", "c", *options)["text"] == "Slower: 1 row, +10.0% in scan" + said

    suites({("sort", 1): 1.01, ("sort", 2): 0.7})
    assert conclusion("r", "c", *options)["text"].startswith("No slowdown: ")
    assert report("r", "c", *options)["warnings"] == []


@pytest.mark.parametrize(
    "wrong, right, advice",
    [
        ("default = 5", 'default = "5%"', "the tolerance is 500%"),
        ("gpu_time = 1", "gpu_time = 1e-6", "1 us is written 1e-6"),
        ("benchmarks.sort = 10", "benchmarks.sort = 0.1", "the tolerance for 'sort' is 1000%"),
    ],
)
def test_a_slowdown_cannot_pass_by_a_tolerance_in_the_wrong_unit(wrong, right, advice):
    Path(".nvtui.toml").write_text("[tolerance]\n" + wrong)
    suites({})
    assert advice in run("r", "c", *GATE).stderr
    suites({("sort", 1): 1.2})
    assert "sort, N=1: it passes only by a tolerance" in gate("r", "c", *GATE, status=2)
    Path(".nvtui.toml").write_text("[tolerance]\n" + right)
    gate("r", "c", *GATE, status=1)


def short_kernels(ref, cmp):
    for number in range(1, 5):
        for side, center in ("r", ref), ("c", cmp):
            write(f"{side}/round-{number}/x.json", [state(center, N=n) for n in range(8)])


@pytest.mark.parametrize(
    "cmp, gpu_time, status, text",
    [
        (5.5e-6, None, 1, "Slower: 1 region, the worst +10.0% in bench"),
        (5.5e-6, 1e-6, 0, "No slowdown: all 8 rows are within 2% or 1 us"),
        (6.5e-6, 1e-6, 1, "Slower: 1 region, the worst +30.0% in bench"),
        (6.5e-6, 2e-6, 0, "No slowdown: all 8 rows are within 2% or 2 us"),
        (5.18e-6, None, 0, "No slowdown: "),
        (5.18e-6, 0, 1, "Slower: 1 region, the worst +3.6% in bench"),
    ],
)
def test_a_short_gpu_time_has_a_tolerance_in_seconds(cmp, gpu_time, status, text):
    short_kernels(5e-6, cmp)
    options = () if gpu_time is None else ("--set", f"tolerance.gpu_time={gpu_time}")
    assert conclusion("r", "c", *options)["text"].startswith(text)
    gate("r", "c", *GATE, *options, status=status)


def test_the_allowance_for_a_short_gpu_time_goes_when_gpu_time_is_set():
    """A dump must therefore not set the key, even to its default."""
    write("r.json", [state(4e-6)])
    Path("dump.toml").write_text(run("--dump-config").stdout)
    for options, status in [
        ((), "SAME"),
        (("--config", "dump.toml"), "SAME"),
        (("--set", "tolerance.gpu_time=1e-8"), "AMBG"),
    ]:
        assert report("r.json", "./r.json", *options)["rows"][0]["status"] == status
    write("c.json", [state(4.15e-6)])
    assert report("r.json", "c.json", "--config", "dump.toml") == report("r.json", "c.json")


@pytest.mark.parametrize("value, verdict", [("5", "incomplete"), ("500%", "pass")])
def test_the_printed_command_keeps_a_tolerance_as_doubtful_as_it_was(value, verdict):
    write("r.json", [state(1e-3)])
    write("c.json", [state(2e-3)])
    view = report("r.json", "c.json", "--set", f"tolerance.default={value}")
    assert view["conclusion"]["verdict"] == verdict
    assert report(*shlex.split(view["command"])[1:]) == view


@pytest.mark.parametrize(
    "setting, status, words",
    [
        ("default = 0.02", 1, "Slower: 8 benchmarks alike"),
        ("default = 2", 2, "seems to be in the wrong unit"),
        ("benchmarks.b = 0.5", 0, "own.toml lets through +6.0%"),
    ],
)
def test_a_tolerance_that_hides_a_pooled_slowdown_is_named(setting, status, words):
    quick_suite("r.json")
    quick_suite("c.json", 1.06)
    Path("own.toml").write_text(f"[tolerance]\n{setting}\n")
    found = conclusion("r.json", "c.json", "--config", "own.toml", *GATE, status=status)
    assert words in found["text"] and not found["slower"]


def test_the_printed_command_keeps_a_return_to_the_default_tolerance():
    Path(".nvtui.toml").write_text('[tolerance]\ndefault = "10%"\n')
    write("r.json", [state(1e-3, N=n) for n in range(4)])
    write("c.json", [state(1.07e-3, N=n) for n in range(4)])
    gate("r.json", "c.json", *GATE, status=0)
    command = report("r.json", "c.json", "--tolerance", 2)["command"]
    gate(*shlex.split(command)[1:], *GATE, status=1)
