"""[[accept]] and --accept: what an entry covers, and all that it must not."""

import csv
import io
import json
import os
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from gating import GATE, conclusion, gate, skipped, suite
from nvbench_json import write_result
from program import report, rows, run, state, write

PROJECT = Path(".nvtui.toml")
SLOWER = {("sort", n): 1.5 for n in range(4, 8)}


def entry(benchmark="sort", path=PROJECT, **keys):
    keys = {"benchmark": benchmark, "up_to": 0.6, "reason": "a *trade*", **keys}
    lines = [
        f"{key.rstrip('_')} = {json.dumps(value)}\n"
        for key, value in keys.items()
        if value is not None
    ]
    with open(path, "a") as file:
        file.write("[[accept]]\n" + "".join(lines))


def entries(path=PROJECT):
    return tomllib.loads(Path(path).read_text())["accept"]


def counters(path, **values):
    row = {"name": "b", "real_time": 5, "time_unit": "ms", **values}
    Path(path).write_text(json.dumps({"context": {}, "benchmarks": [row]}))


@pytest.fixture(autouse=True)
def sides():
    suite("r/x.json")
    suite("c/x.json", SLOWER)


def test_a_covered_row_stays_slow_and_reads_accepted():
    entry(axes=["N>=4"])
    gate("r", "c", *GATE, "--fail-on", "slow,finding,undecided", status=0)
    found = report("r", "c")
    assert found["conclusion"]["text"] == (
        "Accepted: 4 rows, the worst +50.0% in sort (a *trade*); "
        "of the rest, all 12 rows are within 2%"
    )
    assert (found["conclusion"]["accepted"], found["conclusion"]["slower"]) == (4, 0)
    assert [each["accepted"] for each in found["findings"]] == ["a *trade*"]
    table = list(csv.DictReader(io.StringIO(run("r", "c", "--format", "csv").stdout)))
    for listed in found["rows"], table:
        assert [(r["status"], r["accepted"]) for r in listed if r["accepted"]] == [
            ("SLOW", "a *trade*")
        ] * 4
    for form in "md", "html":
        text = run("r", "c", "--format", form).stdout
        assert text.count("ACCEPTED") == 4 and "No slowdown" not in text
    assert "a `*trade*`" in run("r", "c", "--brief").stdout and found["warnings"] == []


@pytest.mark.parametrize(
    "keys, accepted",
    [
        ({"up_to": 0.49}, 0),
        ({"up_to": "51%"}, 4),
        ({"axes": ["N=[4,5]"]}, 2),
        ({"axes": ["Other=1"]}, 0),
        ({"benchmark": "scan"}, 0),
        ({"device": 0}, 4),
        ({"device": 1}, 0),
        ({"device": "synthetic"}, 4),
        ({"device": "H200"}, 0),
        ({"metric": "gpu"}, 4),
        ({"metric": "bandwidth"}, 0),
        ({"until": "2999-01-01"}, 4),
        ({"until": "2020-01-01"}, 0),
        ({"axes": ["N>=4"], "from_": 1.1e-3}, 4),
        ({"axes": ["N>=4"], "from_": 0.7e-3}, 0),
        ({"axes": ["N>=4"], "from_": 1.4e-3}, 0),
        ({"axes": ["N>=4"], "from_": 0.9e-3, "to": 1e-3}, 0),
        ({"up_to": None}, 0),
    ],
)
def test_an_entry_covers_only_what_it_names(keys, accepted):
    entry(**keys)
    found = conclusion("r", "c", *GATE, status=0 if accepted == 4 else 1)
    assert (found["accepted"], found["slower"]) == (accepted, 4 - accepted)
    assert ("; accepted: 2 rows" in found["text"]) == (accepted == 2)


def test_a_filter_does_not_move_the_level_of_an_entry():
    for side, factor in ("r", 1), ("c", 1.5):
        write(f"{side}/x.json", [state(factor * 10.0**-n, N=n) for n in (2, 3, 4)], name="sort")
    entry(from_=1e-3)
    gate("r", "c", "-a", "N=4", *GATE, status=0)


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"until": "2020-01-01"}, "has expired"),
        ({"benchmark": "nothing"}, "matches no row"),
        ({"metric": "gpuu"}, "matches no row"),
        ({"metric": "gpu"}, None),
        ({"from_": 0.5e-3}, "is spent"),
        ({"from_": 1e-3}, None),
        ({}, None),
    ],
)
def test_reports_list_the_entries_that_can_go(keys, words):
    entry(**keys)
    done = run("r", "r", "--brief", *GATE)
    for text in done.stdout, done.stderr:
        assert (words in text and "line 1" in text) if words else "unused" not in text


def test_accept_keeps_the_file_and_is_spent_once_the_change_is_the_baseline():
    ours = b"# ours\r\n[tolerance]\r\ndefault = 0.02 # no line end"
    PROJECT.write_bytes(ours)
    printed = run("r", "c", "--accept", 'say "why"').stdout
    assert PROJECT.read_bytes() == ours + ("\n" + printed).replace("\n", "\r\n").encode()
    [written] = entries()
    assert (written["benchmark"], written["axes"]) == ("^sort$", ["N>=4"])
    assert 0.52 < written["up_to"] < 0.56 and written["reason"] == 'say "why"'
    assert written["from"] == pytest.approx(1e-3, rel=0.01)
    gate("r", "c", *GATE, status=0)
    assert "no regression that an entry" in run("r", "c", "--accept", "again").stderr
    suite("next/x.json", {key: 1.5 * 1.2 for key in SLOWER})
    gate("r", "next", *GATE, status=1)
    assert "is spent" in run("c", "next", *GATE, status=1).stderr and len(entries()) == 1


def test_an_entry_for_unequal_changes_excuses_no_second_one_under_its_ceiling():
    factors = {("sort", n): 2.2 if n == 7 else 1.1 for n in range(8)}
    suite("c/x.json", factors)
    suite("next/x.json", {key: 2.1 * factor for key, factor in factors.items()})
    run("r", "c", "--accept", "first", *GATE)
    assert conclusion("c", "next", *GATE, status=1)["accepted"] == 0


def test_rows_that_changed_little_get_a_ceiling_of_their_own():
    factors = {("sort", n): 1.04 + 0.1 * n for n in range(8)}
    suite("c/x.json", factors)
    run("r", "c", "--accept", "first", *GATE)
    suite("next/x.json", {**factors, ("sort", 0): 1.3})
    assert "N=0" in gate("r", "next", *GATE, status=1)


def test_an_entry_without_to_excuses_no_second_slowdown_up_to_its_ceiling():
    entry(up_to=0.8, from_=1e-3 / 1.3)
    suite("c/x.json", {("sort", n): 1.75 for n in range(8)})
    gate("r", "c", *GATE, status=1)


def test_an_entry_names_the_device_although_the_other_is_not_compared():
    for side, factors in ("r", (1, 1)), ("c", (1.5, 1.4)):
        write(f"{side}/x.json", [state(1e-3 * factors[gpu], gpu, N=1) for gpu in (0, 1)])
    run("r", "c", "--reference-devices", "0", "--compare-devices", "0", "--accept", "the first")
    assert conclusion("r", "c", *GATE, status=1)["accepted"] == 1


def test_a_missing_file_is_not_accepted_along_with_a_slowdown():
    suite("r/y.json")
    assert "y.json vanished" in run("r", "c", "--accept", "slower", *GATE, status=1).stderr
    run("r", "c", "--accept", "obsolete", *GATE)
    assert "(slower), and the removal of 16" in conclusion("r", "c")["text"]


@pytest.mark.parametrize("view", [("-a", "N=[4,6]"), ("--threshold-diff", "45")])
def test_accept_takes_only_the_rows_in_view(view):
    suite("c/x.json", {("sort", n): 1.5 if n in (4, 6) else 1.4 for n in range(4, 8)})
    run("r", "c", *view, "--accept", "some")
    assert {row["axes"]["N"] for row in rows("r", "c") if row["accepted"]} == {4, 6}


def test_rows_that_are_no_region_get_entries_that_cover_no_other():
    for side, slow in ("r", ()), ("c", ("aa", "bb")), ("next", ("aa", "ab", "bb")):
        states = [state(1e-3 * (1 + (t + u in slow)), T=t, U=u) for t in "ab" for u in "ab"]
        write(f"{side}/x.json", states, name="f<int>(a*)")
    run("r", "c", "--accept", "diagonal", *GATE)
    assert "T=a U=b" in gate("r", "next", *GATE, status=1)


def test_an_entry_names_the_file_of_a_benchmark_that_has_namesakes():
    suite("r/y.json")
    suite("c/y.json")
    run("r", "c", "--accept", "only x")
    suite("c/y.json", SLOWER)
    assert "y.json" in gate("r", "c", *GATE, status=1)


@pytest.mark.parametrize("before", [0, 100])
def test_an_entry_for_the_time_does_not_cover_memory(before):
    for name, count in ("r", before), ("c", 140), ("next", 400):
        counters(f"{name}.json", allocations=count)
    entry("b", up_to=9)
    gate("r.json", "c.json", *GATE, status=1)
    run("r.json", "c.json", "--accept", "a cache")
    assert entries()[1]["metric"] == "allocations"
    assert conclusion("r.json", "c.json", *GATE)["accepted"] == 1
    for base in "r.json", "c.json":
        gate(base, "next.json", *GATE, status=1)


def test_a_removal_is_accepted_only_by_an_entry_for_it():
    write("c/x.json", [state(1e-3, N=n) for n in range(8)], name="scan")
    suite("r/y.json")
    entry()
    gate("r", "c", *GATE, status=1)
    run("r", "c", "--accept", "obsolete")
    assert [set(each) for each in entries()[1:]] == [{"benchmark", "device", "reason"}] * 3
    assert conclusion("r", "c", *GATE, "--fail-on", "removed")["text"].startswith(
        "Accepted: 24 rows removed"
    )


@pytest.mark.parametrize("crash", ["error", "skip", "round", "empty"])
def test_no_entry_accepts_a_crash(crash):
    entry(".")
    entry(".", up_to=None)
    status = 1
    if crash == "round":
        suite("c/round-1/x.json")
        os.remove("c/x.json")
        os.mkdir("c/round-2")
    elif crash == "empty":
        suite("r/y.json")
        Path("c/y.json").write_text("")
        status = 2
    else:
        reason = "Unexpected error: illegal address" if crash == "error" else "too large"
        write_result(Path("c/x.json"), {"sort": [skipped(reason, N=0)], "scan": [state(1e-3, N=0)]})
    gate("r", "c", *GATE, status=status)
    run("r", "c", "--accept", "anything", *GATE, status=status)


def test_real_reruns_stay_under_the_ceilings(h200):
    view = "-b", "transpose"
    run(h200 / "before", h200 / "after", *view, "--accept", "less shared memory")
    for ref, cmp in zip(sorted((h200 / "before").iterdir()), sorted((h200 / "after").iterdir())):
        assert conclusion(ref, cmp, *view, *GATE)["accepted"] >= 4


def test_rows_that_no_filter_selects_get_no_wider_entry():
    for side, factor in ("r", 1), ("c", 1.5):
        write(f"{side}/x.json", [state(1e-3 * factor, Opt=""), state(1e-3, Opt="b")])
    assert "'Opt='" in run("r", "c", "--accept", "meant", status=2).stderr
    assert not PROJECT.exists()


def test_a_row_that_is_accepted_by_another_metric_counts_once():
    counters("a.json", allocations=10)
    counters("b.json", allocations=20)
    found = report("a.json", "b.json", "--accept", "meant")
    assert found["rows"][0]["accepted"] == "meant"
    assert found["conclusion"]["text"].endswith("(meant)")


def test_an_entry_does_not_cover_another_machines_history():
    for machine, level, start in ("fast", 1e-3, 12), ("slow", 5e-3, 4):
        for night in range(20):
            write(f"{machine}/{night}.json", [state(level * (1.5 if night >= start else 1), N=1)])
    run("--history", "fast", "--accept", "meant", "--fail-on", "open")
    run("--history", "slow", "--fail-on", "open", status=1)


def test_config_replaces_the_projects_entries_and_is_in_the_command():
    entry()
    gate("r", "c", "--config", os.devnull, *GATE, status=1)
    Path("own.toml").write_text("")
    found = report("r", "c", "--config", "own.toml", "--accept", "mine")
    assert [len(entries(path)) for path in (PROJECT, "own.toml")] == [1, 1]
    again = report(*shlex.split(found["command"])[1:])
    assert "(mine)" in again["conclusion"]["text"] == found["conclusion"]["text"]


def test_variants_are_gated_with_the_entries():
    shutil.copytree("r", "third")
    entry()
    assert "accepted: c against r" in run("r", "c", "third", *GATE).stderr


def test_the_dump_has_the_entries():
    PROJECT.write_text(
        "[[accept]] # one\nbenchmark = 'sort'\naxes = [\n 'N>=4', # big\n]\n"
        "until = 2999-12-31\nup_to = 1\nreason = 'r'\n"
    )
    Path("dump.toml").write_text(run("--dump-config").stdout)
    assert entries("dump.toml") == entries()
    assert report("--dump-config")["accept.0.axes"] == ["N>=4"]


@pytest.mark.parametrize(
    "text, words",
    [
        ("[accept]", "line 2: accept: each entry starts with the line [[accept]]"),
        ("[[accept]]\nreason = 'r'", "line 2: this [[accept]] needs the key benchmark"),
        ("[[accept]]\nbenchmark = 'b'", "needs the key reason"),
        ("[[accept]]\nbenchmark = 'b'\nreason = 'r'\nfrom = 1", "needs the key up_to"),
        ("[[accept]]\nbenchmark = '('", "line 3: bad regex"),
        ("[[accept]]\nupto = 1", "unknown key accept.upto"),
        ("[[accept]]\nup_to = -1", "0 or more"),
        ("[[accept]]\nup_to = nan", "0 or more"),
        ("[[accept]]\nup_to = 1\nup_to = 2", "line 4: accept.up_to is defined twice"),
        ("[[accept]]\naxes = 'N=1'", "must be a list"),
        ("[[accept]]\naxes = ['N=1' 'T=a']", "expected a list of strings"),
        ("[[accept]]\naxes = ['N']", "bad axis filter 'N'"),
        ("[[accept]]\nuntil = '2027-02-30'", "must be a date"),
        ("[[accept]]\nreason = ' '", "must be some text"),
    ],
)
def test_a_bad_entry_is_named(text, words):
    PROJECT.write_text(f"version = 1\n{text}\n")
    message = run("r", "c", status=2).stderr
    assert ".nvtui.toml: line " in message and words in message


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("r", "only between two sides"),
        ("r c a", "only between two sides"),
        ("r c -b srot", "incomplete comparison: no benchmark is named"),
        ("r c --config /dev/null", "not a regular file"),
    ],
)
def test_accept_refuses_and_writes_nothing(arguments, words):
    assert words in run(*arguments.split(), "--accept", "why", status=2).stderr
    assert not PROJECT.exists()
