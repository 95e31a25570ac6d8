"""Each row's interval, and the rule that compares it with the tolerance."""

import csv
import io
import itertools
import json
import shutil
from pathlib import Path

import pytest
from nvbench_json import State
from program import report, rows, run, state, write

RULE = ("--rule", "interval")
CHANGED = ("SLOW", "FAST")


def timed(center, clock=1e9):
    times = [center * (1 + 0.0002 * (i % 5 - 2)) for i in range(25)]
    return State({"N": 1}, 0, times, [clock] * len(times))


def judged(ref, cmp, *arguments):
    write("a.json", [ref])
    write("b.json", [cmp])
    [row] = rows("a.json", "b.json", *RULE, *arguments)
    return row


def side(name, source, numbers):
    Path(name).mkdir()
    for place, number in enumerate(numbers, 1):
        Path(f"{name}/round-{place}").symlink_to(source / f"round-{number}")
    return name


def changes(*arguments):
    found = rows(*arguments)
    return {json.dumps([row["benchmark"], row["axes"]]): row["change"] for row in found}


@pytest.mark.parametrize(
    "ref, cmp, status, reason",
    [
        (1e-3, 1.1e-3, "SLOW", "beyond_tolerance"),
        (1e-3, 0.9e-3, "FAST", "beyond_tolerance"),
        (1e-3, 1.01e-3, "SAME", "within_tolerance"),
        (1e-3, 1.019e-3, "AMBG", "interval_undecided"),
        (1e-3, 1.021e-3, "SLOW", "beyond_tolerance"),
        (50e-6, 51.1e-6, "AMBG", "interval_undecided"),  # a benchmark of many launches drifts so
        (4e-6, 4.1e-6, "SAME", "within_tolerance"),  # no change shows, and it is within 1 us
        (4e-6, 4.4e-6, "AMBG", "interval_undecided"),  # a change shows, but one run drifts so
        (4e-6, 6e-6, "SLOW", "beyond_tolerance"),
    ],
)
def test_the_rule(ref, cmp, status, reason):
    row = judged(timed(ref), timed(cmp))
    assert (row["status"], row["reason"]) == (status, reason)
    assert row["change"]["low"] < row["change"]["estimate"] < row["change"]["high"]
    assert row["change"]["estimate"] == pytest.approx(cmp / ref - 1, abs=1e-6)


@pytest.mark.parametrize("ref, cmp", [("before", "after"), ("before/round-1", "after/round-2")])
def test_the_centres_the_diff_and_the_interval_are_one_estimate(h200, ref, cmp):
    found = rows(h200 / ref, h200 / cmp)
    assert len(found) == 33
    for row in found:
        assert row["diff"] == pytest.approx(row["cmp"]["center"] / row["ref"]["center"] - 1)
        assert row["diff"] == pytest.approx(row["change"]["estimate"])


def test_a_slower_clock_explains_only_its_own_part():
    pure = judged(timed(1e-3), timed(1.25e-3, 0.8e9))
    assert (pure["status"], pure["reason"]) == ("AMBG", "clock_changed")
    assert pure["change"]["low"] < 0 and pure["change"]["high"] > 0.25
    assert judged(timed(1e-3), timed(1.5e-3, 0.8e9))["status"] == "SLOW"


def test_a_faster_clock_may_hide_a_slowdown():
    assert judged(timed(1e-3), timed(1e-3, 1.1e9))["status"] == "AMBG"


def test_a_rate_is_signed_as_its_diff():
    def with_rate(time):
        made = timed(time)
        made.summaries["nv/cold/bw/item_rate"] = 1000 / time
        return made

    row = judged(with_rate(1e-3), with_rate(1.25e-3), "--metric", "nv/cold/bw/item_rate")
    assert row["status"] == "SLOW"
    assert [row["diff"], row["change"]["estimate"]] == pytest.approx([-0.2, -0.2], abs=1e-6)


@pytest.mark.parametrize("has_samples", [True, False])
@pytest.mark.parametrize("count", [1, 4])
def test_a_median_that_jumps_by_a_tick_is_no_slowdown(count, has_samples):
    for name, late in (("r", 48), ("c", 52)):
        for number in range(1, count + 1):
            times = [5.12e-6] * (100 - late) + [6.144e-6] * late
            write(f"{name}/round-{number}/x.json", [State({"N": 1}, 0, times)])
            if not has_samples:
                shutil.rmtree(f"{name}/round-{number}/x.json-bin")
    [row] = rows("r", "c", *RULE)
    assert row["status"] == "SAME" and 0 < row["diff"] < 0.01
    assert row["change"]["estimate"] == pytest.approx(row["diff"])
    assert rows("r", "c", "--rule", "robust")[0]["diff"] == pytest.approx(0.2)
    run("r", "c", "--fail-on", "slow")


def test_a_round_in_which_everything_was_slow_hides_nothing():
    for name, factors in (("r", [1, 1.001, 0.999, 1]), ("c", [1, 1.001, 1.6, 1])):
        for number, factor in enumerate(factors, 1):
            slower = {7: 1.1} if name == "c" else {}
            states = [state(1e-3 * factor * slower.get(n, 1), N=n) for n in range(50)]
            write(f"{name}/round-{number}/x.json", states)
    statuses = {row["axes"]["N"]: row["status"] for row in rows("r", "c", *RULE)}
    assert statuses == {n: "SLOW" if n == 7 else "SAME" for n in range(50)}


def test_a_damaged_sidecar_in_any_round_is_named_and_the_summaries_decide():
    for number in (1, 2, 3):
        write(f"r/round-{number}/x.json", [timed(1e-3 + number * 1e-7)])
        write(f"c/round-{number}/x.json", [timed(2e-3 + number * 1e-7)])
    Path("c/round-3/x.json-bin/0.bin").write_bytes(b"1234")
    [row] = rows("r", "c")
    assert row["status"] == "SLOW" and "round-3" in row["warnings"][0]


def test_a_row_without_data_has_no_interval():
    write("a.json", [state(N=1), state(N=2)])
    write("b.json", [State({"N": 1}, skip_reason="no"), state(N=3)])
    found = rows("a.json", "b.json", *RULE)
    assert sorted(row["status"] for row in found) == ["????", "ADDED", "REMOVED"]
    assert all(row["change"] == {"estimate": None, "low": None, "high": None} for row in found)


def test_csv_has_the_interval():
    change = judged(timed(1e-3), timed(1.1e-3))["change"]
    [line] = csv.DictReader(io.StringIO(run("a.json", "b.json", "--format", "csv").stdout))
    for key in "estimate", "low", "high":
        assert float(line[f"change_{key}"]) == change[key]


def test_an_interval_is_the_same_in_every_view(h200):
    pair = h200 / "before/round-1", h200 / "after/round-2"
    whole = changes(*pair)
    for words in (RULE, ("--rule", "gap"), ("--rule", "noise"), ("--jobs", 1), ("--jobs", 7)):
        assert changes(*pair, *words) == whole
    for words in (("-b", "axpy"), ("-f", "sum"), ("--status", "slow")):
        some = changes(*pair, *words)
        assert 0 < len(some) < len(whole) and some.items() <= whole.items()


def test_real_reruns_are_within_their_intervals(h200):
    reruns = [
        rows(h200 / f"before/round-{a}", h200 / f"before/round-{b}", *RULE)
        for a, b in itertools.combinations(range(1, 9), 2)
    ]
    found = [row for rerun in reruns for row in rerun]
    covered = sum(row["change"]["low"] <= 0 <= row["change"]["high"] for row in found)
    assert 0.85 < covered / len(found) < 0.99
    assert sum(row["status"] == "SAME" for row in found) > 0.8 * len(found)
    assert sum(any(row["status"] == "SLOW" for row in rerun) for rerun in reruns) <= 2


@pytest.mark.parametrize("ref, cmp", [(1, 1), (2, 2), (4, 4), (8, 1), (1, 4)])
def test_real_changes_are_found_with_any_number_of_runs(h200, ref, cmp):
    a = side("r", h200 / "before", range(1, ref + 1))
    b = side("c", h200 / "after", range(1, cmp + 1))
    found = rows(a, b, *RULE)
    changed = {(row["benchmark"], row["status"]) for row in found if row["status"] in CHANGED}
    assert changed == {("transpose", "SLOW"), ("exclusive_sum", "SLOW"), ("radix_keys", "FAST")}
    assert [row["status"] for row in found if row["benchmark"] == "axpy"].count("SAME") >= 4
    assert report(a, b, *RULE)["warnings"] == []
