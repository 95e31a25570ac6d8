"""Folders of rounds, read as repeated runs."""

import json
from pathlib import Path

import pytest
from nvbench_json import State
from program import report, rows, run, write


def measured(center, clock=1e9, **axes):
    times = [center * (1 + 0.0002 * (i % 5 - 2)) for i in range(25)]
    return State(axes, 0, times, [clock] * len(times) if clock else ())


def rounds(side, centers, **options):
    for number, center in enumerate(centers, 1):
        write(f"{side}/round-{number}/x.json", [measured(center * 1e-4, N=1, **options)])


@pytest.mark.parametrize(
    "ref, cmp, status, reason",
    [
        ([1, 1.01, 0.99, 1], [1.1, 1.11, 1.09, 1.1], "SLOW", "runs_differ"),
        ([1, 1.01, 0.99, 1], [0.9, 0.91, 0.89], "FAST", "runs_differ"),
        ([1, 1.001, 0.999, 1], [1.002, 1, 1.001, 1], "SAME", "runs_agree"),
        ([1, 1.1, 0.9, 1], [1.1, 1.2, 1.05, 1.1], "AMBG", "runs_inconclusive"),
        ([1, 1, 1, 1], [1.2, 1.2, 1.2, 1.4], "SLOW", "runs_differ"),
        ([1, 1.001], [1.5, 1.53], "SLOW", "runs_differ"),
        ([0.94, 0.97, 1, 1, 1.03, 1.06, 0.95, 1.05], [1.03], "AMBG", "runs_inconclusive"),
        ([1, 1.001, 0.999, 1], [1.1], "SLOW", "runs_differ"),
        ([1], [1, 1.001, 0.999, 1], "SAME", "runs_agree"),
    ],
)
@pytest.mark.parametrize("rule", ["robust", "gap", "noise", "interval"])
def test_the_runs_decide(ref, cmp, status, reason, rule):
    rounds("r", ref)
    rounds("c", cmp)
    [row] = rows("r", "c", "--rule", rule)
    assert (row["file"], row["status"], row["reason"]) == ("x.json", status, reason)
    assert (row["ref"]["runs"], row["ref"]["samples"]) == (len(ref), 25 * len(ref))


@pytest.mark.parametrize(
    "rule, ref, cmp", [("interval", 54 ** (1 / 4), 10 ** (1 / 3)), ("robust", 2.5, 2)]
)
def test_the_centre_is_the_geometric_mean_or_the_median_of_the_runs(rule, ref, cmp):
    rounds("r", [1, 9, 2, 3])
    rounds("c", [5, 1, 2])
    [row] = rows("r", "c", "--rule", rule)
    assert [row["ref"][key] for key in ("low", "center", "high")] == pytest.approx(
        [1e-4, ref * 1e-4, 9e-4]
    )
    assert row["cmp"]["center"] == pytest.approx(cmp * 1e-4)
    assert row["diff"] == pytest.approx(cmp / ref - 1, rel=1e-5)


@pytest.mark.parametrize("clock, status", [(1e9 / 1.1, "AMBG"), (None, "SLOW")])
def test_a_slower_clock_is_no_slowdown(clock, status):
    rounds("r", [1, 1.001, 0.999], clock=clock and 1e9)
    rounds("c", [1.1, 1.101, 1.099], clock=clock)
    assert rows("r", "c")[0]["status"] == status


def test_a_run_that_stopped_early_or_is_unreadable_loses_no_row():
    for side, factor in (("r", 1), ("c", 1.2)):
        for number in (1, 2, 10):
            states = [measured(1e-4 * factor * (1 + number / 5000), N=n) for n in (1, 2)]
            write(f"{side}/round-{number}/x.json", states[:1] if number == 1 else states[::-1])
    Path("c/round-3").mkdir()
    Path("c/round-3/x.json").write_text('{"benchmarks": [')
    found = report("r", "c")
    assert [(row["axes"]["N"], row["status"]) for row in found["rows"]] in (
        [(1, "SLOW"), (2, "SLOW")],
        [(2, "SLOW"), (1, "SLOW")],
    )
    notes = {row["axes"]["N"]: row["warnings"] for row in found["rows"]}
    assert notes[1] == [] and notes[2][0] == "only 2 of REF's 3 runs measured it"
    assert "c/round-3/x.json" in found["warnings"][0] and "this run" in found["warnings"][0]
    run("r", "c", "--fail-on", "fast", status=2)


def test_one_run_against_many_is_judged_by_their_scatter():
    rounds("r", [1, 3, 2])
    write("c/x.json", [measured(2e-4, N=1)])
    found = report("r", "c")
    [row] = found["rows"]
    assert (row["status"], row["ref"]["runs"], row["cmp"]["runs"]) == ("AMBG", 3, 1)
    assert row["change"]["low"] < -0.3 and row["change"]["high"] > 0.3
    assert found["warnings"] == []


def test_single_repetitions_are_samples_and_dated_names_do_not_matter():
    for side, times in (("r", [100, 101, 99]), ("c", [120, 121, 119])):
        for number, time in enumerate(times, 1):
            row = {"name": "BM_a/8", "real_time": time, "cpu_time": time, "time_unit": "ns"}
            Path(f"{side}/round-{number}").mkdir(parents=True)
            Path(f"{side}/round-{number}/{side}{number}.json").write_text(
                json.dumps({"context": {}, "benchmarks": [{**row, "iterations": 5}]})
            )
    found = report("r", "c")
    assert [row["reason"] for row in found["rows"]] == ["runs_differ"]
    assert not any("one process" in warning for warning in found["warnings"])


def test_a_folder_may_have_a_title_and_warnings():
    rounds("r", [1, 1])
    rounds("c", [1, 1])
    Path("c/nvtui-title.txt").write_text("1a2b3c4 Use \x1b[31mwarps\nmore\n")
    assert report("r", "c")["cmp_title"] == "1a2b3c4 Use \\x1b[31mwarps"
    assert "1a2b3c4 Use" in run("r", "c").stdout.splitlines()[0]
    Path("r/nvtui-warnings.txt").write_text("one\n\ntwo\n")
    Path("c/nvtui-warnings.txt").write_text("two\n")
    assert report("r", "c")["warnings"] == ["one", "two"]
