"""The nightly gate: spikes and second rounds, creeps, open slowdowns, and the manual's job."""

import json
import math
import os
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from gating import GATE, HISTORY, OPEN, conclusion, gate, replay
from program import NVTUI, SOURCE, edit, report, run, state, write

SPIKY = [1, 1, 1.5, 1, 1, 1, 1.5, 1, 1, 1.5, 1, 1, 1, 1.5, 1, 1]


def write_night(path, factor, names=("b", *"uvwxyz"), noise=0.003, **counters):
    """A synthetic Google Benchmark result, in which the factor applies to the row b."""
    rng = random.Random(str(path))
    benchmarks = [
        {
            "name": name,
            "real_time": (factor if name == "b" else 1) * math.exp(rng.gauss(0, noise)),
            "time_unit": "ms",
            **counters,
        }
        for name in names
    ]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({"context": {}, "benchmarks": benchmarks}))


def write_nights(factors, **options):
    for number, factor in enumerate(factors, 1):
        write_night(f"h/{number}/bench.json", factor, **options)


@pytest.mark.parametrize(
    "known, then, marks",
    [
        ([1] * 10, [1.1] * 4 + [1] * 3, r"rroo\.\.\."),
        ([1] * 4, [1.3, 1, 1], r"\?\.\."),
        ([1] * 4, [1.3] * 3, r"\?ro"),
        ([1], [2] * 4, r"\?roo"),
        ([1, 1.5, 1, 1], [1.2] * 2, r"\?r"),
        ([1.5, 1], [1.3], r"\?"),
        (SPIKY, [1.25, 1], r"\?\."),
        (SPIKY, [1.25] * 2, r"\?r"),
        ([1] * 10, [1.05**n for n in range(1, 14)] + [1.05**13] * 4, "rr[r?o]{2}r{10}ooo"),
        ([1.05**n for n in range(6)], [1.05**n for n in range(6, 16)], "r{10}"),
        ([1] * 10 + [1.004**n for n in range(16)], [1.004**n for n in range(16, 22)], "r{6}"),
        ([0.97**n for n in range(20)], [0.97**19 * 1.25] * 4, "rroo"),
        ([0.97**n for n in range(10)], [0.97**n for n in range(10, 16)], r"\.{6}"),
        ([0.95 ** min(n, 11) for n in range(15)], [0.95**11 * 1.1] * 4, "rroo"),
        ([1] * 10, [2, 1.8, 1.62, 1.46] + [1.3] * 16, "[ro]{20}"),
        ([1, 1, 1.5, 1.5, 1] * 3 + [1, 1], [1.25] * 2, "[r?]r"),
        ([0.96, 1, 1], [1] * 5, r"\.{5}"),
        ([1] * 6, [2, 2, 1, 1, 1], r"[r?]r\.{3}"),
        ([0.9**n for n in range(10)], [0.9**9 * 1.25] * 10, "r[ro]o{8}"),
        ([1, 1, 1, 0.7] + [0.49] * 6, [0.59] * 6, "rro{4}"),
        ([1, 0.5] + [0.25] * 8, [0.3] * 6, "rr[ro]ooo"),
        ([1, 1, 1, 0.5] + [0.65] * 6, [0.78] * 6, "[r?]ro{4}"),
        ([1, 1] + [0.85] * 5, [1.02] * 4, r"[r?]roo"),
        ([1] * 6 + [0.5] * 2, [1] * 4, r"[r?]roo"),
        ([1] * 20 + [1.5] * 2 + [1] * 3, [1.3] * 4, r"[r?]roo"),
        ([1] * 8 + [1.5, 2], [1, 1] + [1.2] * 4, r"\.\.\?roo"),
        ([1] * 8 + [1.2, 1.44, 1.7], [1] * 4, r"\.{4}"),
        ([1] * 8 + [0.7], [0.8] * 6, r"\.{6}"),
        ([1, 1.05] * 3, [1, 1.05] * 4, r"\.{8}"),
        ([1, 1, 1.3] * 3, [1, 1, 1.3] * 3, r"\.{9}"),
        ([1, 1.05] * 6, [1.25, 1.31] * 3, r"[r?]r[ro]{4}"),
        (SPIKY, [1.5] * 4, r"\.r[ro]{2}"),
    ],
    ids=(
        "step spike young second-run young-spike first-spike old-spike step-among-spikes creep "
        "creep-from-the-start slow-creep after-gains gains after-gains-ended partly-mended "
        "after-long-spikes lucky-first-run reverted after-steep-gains "
        "after-two-quick-gains after-gains-at-once after-an-overshoot gain-reverted "
        "short-gain-reverted after-a-revert after-two-unequal-spikes three-steps-mended lucky-gain "
        "unrecorded-pool one-slow-runner-in-three step-in-a-pool step-as-large-as-frequent-spikes"
    ).split(),
)
def test_night_by_night(known, then, marks):
    factors = known + then
    found = replay(lambda path, n: write_night(path, factors[n]), len(factors), len(known))
    assert re.fullmatch(marks, found), found


@pytest.mark.parametrize(
    "counts, marks",
    [
        ([0] * 4 + [3] * 4 + [0] * 2, r"rroo\.\."),
        ([0] * 4 + [3, 0, 0, 3, 3], r"r\.\.\?r"),
        ([1000] * 4 + [1000 + 8 * n for n in range(1, 13)], r"[.or]{5}[or]r{6}"),
    ],
    ids=["from-zero", "flicker", "creep"],
)
def test_memory_night_by_night(counts, marks):
    found = replay(lambda path, n: write_night(path, 1, "b", allocations=counts[n]), len(counts), 4)
    assert re.fullmatch(marks, found), found


@pytest.mark.parametrize("names", ["b", ("b", *"uvwxyz")])
@pytest.mark.parametrize(
    "first, second, status", [(1.3, 1.3, 1), (1.3, 1, 0), (4, 1, 0), (1, 4, 0)]
)
def test_a_second_round_decides_and_may_hold_only_the_rows_in_doubt(first, second, status, names):
    write_nights(SPIKY)
    for path in [*Path("h").iterdir(), Path("new/round-1")]:
        write_night(path / "other.json", 1, "st")
    write_night("new/round-1/bench.json", first)
    if first == 1.3:
        assert "one run may be a spike" in gate(*HISTORY, "new", *GATE, status=3)
    write_night("new/round-2/bench.json", second, names)
    gate(*HISTORY, "new", *GATE, status=status)


def test_a_rerun_on_another_machine_clears_no_row():
    write_nights([1] * 4)
    write_night("new/round-1/bench.json", 3)
    write_night("new/round-2/bench.json", 1)
    for path in [*Path("h").glob("*/*"), *Path("new").glob("*/*")]:
        cpus = 64 if path.parent.name == "round-2" else 8
        path.write_text(json.dumps({**json.loads(path.read_text()), "context": {"num_cpus": cpus}}))
    assert conclusion(*HISTORY, "new")["verdict"] in ("regression", "inconclusive")


def write_rounds(night, count):
    for number in range(1, count + 1):
        write_night(f"{night}/round-{number}/bench.json", 1)
        write_night(f"{night}/round-{number}/other.json", 1, "st")


def cut_short(night, number, lacks):
    write_night(f"{night}/round-{number}/bench.json", 1, "b")
    if lacks == "file":
        os.remove(f"{night}/round-{number}/bench.json")


@pytest.mark.parametrize("lacks", ["row", "file"])
@pytest.mark.parametrize(
    "past, rounds, short, status",
    [
        ([1] * 4, 2, 1, 1),
        ([1, 2, 2, 2], 2, 2, 0),
        ([1, 2, 2, 2, 2] * 4, 2, 2, 0),
        ([1] * 4, 3, 3, 0),
        ([2] * 4, 2, 2, 1),
        ([2] * 6 + [1, 2], 2, 2, 1),
        ([1] * 4 + [2] * 16, 2, 2, 1),
        ([3, 1, 3], 3, 3, 1),
    ],
)
def test_only_a_rerun_may_leave_rows_out(past, rounds, short, status, lacks):
    for night, count in enumerate(past):
        write_rounds(f"h/{night}", count)
    write_rounds("new", rounds)
    gate(*HISTORY, "new", *GATE, status=0)
    cut_short("new", short, lacks)
    said = gate(*HISTORY, "new", *GATE, status=status)
    assert ("crashed or left no result" in said) == bool(status)


@pytest.mark.parametrize("lacks", ["row", "file"])
@pytest.mark.parametrize("rounds", [2, 3])
def test_a_crash_in_later_rounds_fails_every_night(rounds, lacks):
    def write_one(path, night):
        write_rounds(Path(path).parent, rounds)
        for number in range(2, rounds + 1) if night >= 3 else []:
            cut_short(Path(path).parent, number, lacks)

    assert replay(write_one, 10, 2) == ".rrrrrrr"


@pytest.mark.parametrize("past, rounds, status", [([1] * 9 + [2], 2, 0), ([3] * 10, 3, 1)])
def test_a_new_file_has_the_rounds_of_its_job(past, rounds, status):
    for night, count in enumerate(past):
        write_rounds(f"h/{night}", count)
    write_rounds("new", rounds)
    for night in ["new"] if status else ["h/9", "new"]:
        write_night(f"{night}/round-1/added.json", 1, "pq")
    gate(*HISTORY, "new", *GATE, status=status)


@pytest.mark.parametrize("first, second", [(1, 10), (10, 1)])
def test_both_rounds_count_where_every_night_has_two(first, second):
    for night in range(9):
        write_rounds(f"h/{night}", 2)
    write_rounds("new", 2)
    write_night("new/round-1/bench.json", first)
    write_night("new/round-2/bench.json", second)
    assert conclusion(*HISTORY, "new")["verdict"] in ("regression", "inconclusive")


@pytest.mark.parametrize("lacks", ["row", "file"])
@pytest.mark.parametrize("night", [2, 6])
def test_a_partial_rerun_is_no_crash_between_two_periods(night, lacks):
    for each in range(1, 9):
        write_rounds(f"h/{each}", 1 + (each == night))
    cut_short(f"h/{night}", 2, lacks)
    gate(*HISTORY, "--runs", "1-4,5-8", *GATE, status=0)
    cut_short("h/7", 1, lacks)
    gate(*HISTORY, "--runs", "1-4,5-8", *GATE, status=1)


@pytest.mark.parametrize(
    "factors, new, status",
    [([1, 1.5], 1, 0), ([1] * 6 + [2, 2, 1], 1, 0), ([1] * 10 + [2, 2, 1, 1, 1, 2], 2, 1)],
    ids=["second-run-spike", "reverted", "landed-again"],
)
def test_a_history_that_ends_in_a_lone_run(factors, new, status):
    write_nights(factors)
    write_night("new/bench.json", new)
    gate(*HISTORY, "new", *GATE, *OPEN, status=status)


def test_a_spike_of_the_whole_suite_is_inconclusive():
    for night in range(5):
        states = [state(1e-5 * (1.06 if night == 4 else 1) * (1 + n / 10), N=n) for n in range(8)]
        for name in "abcdefgh":
            write(f"h/{night}/{name}.json", states, name=name)
    gate(*HISTORY, *GATE, status=3)


def test_an_open_slowdown_leads_the_conclusion_until_it_is_accepted():
    write_nights([1] * 6 + [1.5] * 5 + [1.8] * 4)
    found = report(*HISTORY, *GATE)
    assert re.match(
        r"2 slowdowns still open, the worst \+(49|50)\.\d% since run 7\. No new slowdown",
        found["conclusion"]["text"],
    )
    assert [point["open"] for point in found["change_points"]] == [True, True]
    assert "since run 12" in gate(*HISTORY, *OPEN, status=1)
    gate(*HISTORY, *OPEN, "--tolerance", "60", status=0)
    run(*HISTORY, "--accept", "older than the gate", *OPEN)
    found = report(*HISTORY, *GATE, *OPEN)
    assert [point["accepted"] for point in found["change_points"]] == ["older than the gate"] * 2
    assert found["warnings"] == [] and found["conclusion"]["text"].startswith("No new slowdown")
    assert replay(lambda path, n: n < 15 or write_night(path, 2.1), 19, 15) == "rroo"


def test_a_slowdown_that_is_accepted_on_its_first_night_stays_so():
    write_nights([1] * 10 + [1.3])
    run(*HISTORY, "--accept", "meant", *GATE)
    assert replay(lambda path, n: n < 11 or write_night(path, 1.3), 16, 11) == "....."


@pytest.mark.parametrize("steps", [[1.6, 1.84], [2, 4, 4]])
def test_two_quick_steps_are_accepted_as_one_and_hide_no_later_one(steps):
    factors = [1] * 7 + steps
    write_nights(factors)
    run(*HISTORY, "--accept", "meant")
    assert Path(".nvtui.toml").read_text().count("[[accept]]") == 1
    known = len(factors)
    factors += [steps[-1]] * 5 + [steps[-1] * 1.15] * 5
    found = replay(lambda path, n: write_night(path, factors[n]), len(factors), known)
    assert found == ".....rrooo"


@pytest.mark.parametrize("noise", [0.005, 0.01, 0.015])
def test_a_creep_that_has_ended_stays_accepted_and_hides_no_later_step(noise):
    factors = [1.03 ** max(0, min(night, 15) - 5) for night in range(34)]
    factors += [factors[-1] * 1.2] * 4
    write_nights(factors[:24], noise=noise)
    run(*HISTORY, "--accept", "meant")
    assert Path(".nvtui.toml").read_text().count("[[accept]]") == 1
    found = replay(lambda path, n: write_night(path, factors[n], noise=noise), len(factors), 24)
    assert re.fullmatch(r"\.{10}[r?]ro[ro]", found), found


@pytest.mark.parametrize("nights", [[10], [10, 12]])
def test_a_step_in_one_row_soon_after_accepted_ones_is_open(nights):
    def write_one(path, night):
        steps = [(1.3 + 0.04 * n) ** sum(night >= each for each in nights) for n in range(6)]
        steps[0] *= 1.25 if night >= 15 else 1
        write(path, [state(1e-3 * step, N=n) for n, step in enumerate(steps)])

    replay(write_one, 15, 15)
    run(*HISTORY, "--accept", "meant")
    assert re.fullmatch("[r?]r[ro]o", replay(write_one, 19, 15))


def accept_peaks(counts, known):
    """The marks of a peak of memory, which is accepted once `known` nights are recorded."""

    def write_one(path, night):
        write_night(path, 1, names="b", noise=0, max_bytes_used=counts[night])

    replay(write_one, known, known)
    run(*HISTORY, "--accept", "meant")
    return replay(write_one, len(counts), known)


def test_an_accepted_staircase_takes_in_no_much_later_step():
    counts = [round(1e6 * 1.05 ** min(max(night - 8, 0), 8)) for night in range(36)]
    found = accept_peaks(counts + [round(counts[-1] * 1.06)] * 4, 22)
    assert re.fullmatch(r"\.{14}[r?]roo", found), found


def test_an_entry_for_a_count_that_left_zero_excuses_no_jump_in_the_next_run():
    found = accept_peaks([0] * 8 + [3] + [300] * 5, 9)
    assert re.fullmatch("[ro]{5}", found), found


def test_an_accepted_count_that_left_zero_may_improve():
    assert accept_peaks([0] * 8 + [3] + [2] * 5, 9) == "....."


def test_a_jump_in_the_second_run_on_a_machine_may_be_a_spike():
    for night, factor in enumerate([1] * 11 + [1.3], 1):
        write_night(f"h/{night}/bench.json", factor)
        cores = 8 if night <= 10 else 16
        edit(f"h/{night}/bench.json", lambda root: root["context"].update(num_cpus=cores))
    assert "may be a spike" in run(*HISTORY, *GATE, status=3).stderr


def test_a_staircase_stays_accepted_when_its_first_runs_are_deleted():
    write_nights([1] * 8 + [1.1] * 4 + [1.21] * 4 + [1.33] * 8)
    run(*HISTORY, "--accept", "meant")
    for night in range(1, 11):
        shutil.rmtree(f"h/{night}")
    assert "spent" not in run(*HISTORY, *GATE, *OPEN).stderr


def test_a_staircase_with_a_misspelt_run_excuses_nothing():
    write_nights([1] * 8 + [1.06] * 12 + [1.17] * 4 + [1.28] * 4 + [1.41] * 8)
    Path(".nvtui.toml").write_text(
        'version = 1\n[[accept]]\nbenchmark = "^b$"\nrun = "x21"\nlast_run = "32"\n'
        'up_to = 0.5\nfrom = 1.06e-3\nto = 1.41e-3\nreason = "meant"\n'
    )
    assert "since run 9" in gate(*HISTORY, *OPEN, status=1)


def test_the_rows_of_a_creep_share_one_entry():
    rng = random.Random(0)
    for night in range(26):
        level = 1e-3 * 1.04 ** max(0, min(night, 15) - 5)
        write(f"h/{night}.json", [state(level * rng.gauss(1, 0.01), N=n) for n in range(12)])
    run(*HISTORY, "--accept", "meant", *GATE, *OPEN)
    assert Path(".nvtui.toml").read_text().count("last_run") == 1


@pytest.mark.parametrize("mended", [1, 1.4])
def test_an_entry_of_the_first_night_excuses_no_later_slowdown(mended):
    factors = [1] * 10 + [2] * 5 + [mended] * 10 + [2.1] * 3
    write_nights(factors[:11])
    run(*HISTORY, "--accept", "for now")
    found = replay(lambda path, n: write_night(path, factors[n]), len(factors), 11)
    assert found == "." * 14 + "rro"


def test_a_baseline_of_two_runs_has_the_noise_of_the_whole_history():
    write_nights([1] * 20 + [1.3] * 2 + [1] * 12 + [1.3] * 2 + [1.5], noise=0.01)
    write_night("new/bench.json", 1.5, noise=0.01)
    gate(*HISTORY, "new", *GATE, status=1)


def test_an_accepted_step_may_have_overshot():
    factors = [1] * 20 + [1.5, 1.4] + [1.5] * 4
    write_nights(factors[:21])
    run(*HISTORY, "--accept", "meant")
    assert replay(lambda path, n: write_night(path, factors[n]), len(factors), 21) == "....."


def test_a_step_that_ends_the_noise_hides_no_slowdown_after_it():
    write_nights([1] * 20, noise=0.08)
    for night, factor in (21, 0.6), (22, 0.6), (23, 0.72):
        write_night(f"h/{night}/bench.json", factor, noise=0.001)
    assert conclusion(*HISTORY)["verdict"] in ("regression", "inconclusive")


def test_an_accepted_spike_excuses_no_step_soon_after_it():
    factors = [1] * 20 + [2, 1, 1] + [1.6] * 4
    write_nights(factors[:21])
    run(*HISTORY, "--accept", "for now")
    found = replay(lambda path, n: write_night(path, factors[n]), len(factors), 21)
    assert re.fullmatch(r"\.\.[r?]roo", found), found


def test_accepting_a_staircase_excuses_no_further_step():
    write_nights([1.4] * 10 + [1] * 2 + [1.2] * 3 + [1.55] * 2 + [1.87] * 2)
    run(*HISTORY, "--accept", "old", *GATE, *OPEN)
    for factor, status in (1, 0), (1.15, 1):
        write_night("new/bench.json", 1.87 * factor)
        gate(*HISTORY, "new", *GATE, *OPEN, status=status)


def test_an_accepted_change_point_excuses_no_later_one_from_the_same_level():
    write_nights([1] * 6 + [1.5] * 5)
    run(*HISTORY, "--accept", "for now")
    factors = [1] * 19 + [1.5] * 3
    assert replay(lambda path, n: n < 11 or write_night(path, factors[n]), 22, 19) == "rro"
    write_night("new.json", 1.5)
    assert report("h/1/bench.json", "new.json", *GATE, status=1)["conclusion"]["accepted"] == 0


def test_an_accepted_change_point_excuses_none_that_follows_at_once():
    write_nights([1] * 8 + [1.5] * 3)
    run(*HISTORY, "--accept", "the first")
    write_nights([1] * 8 + [1.5] * 3 + [1.8] * 4)
    assert "since run 12" in gate(*HISTORY, *OPEN, status=1)


def test_spikes_that_a_second_round_cleared_are_no_slowdown():
    write_nights([1] * 9)
    for night in 7, 8:
        shutil.rmtree(f"h/{night}")
        for number, factor in (1, 1.5), (2, 1):
            write_night(f"h/{night}/round-{number}/bench.json", factor)
    assert report(*HISTORY, *GATE, *OPEN)["change_points"] == []


@pytest.mark.parametrize(
    "factors, still_open",
    [
        ([1, 0.9, 0.81, 0.73, 0.66, 0.5] + [0.66] * 10, 0),
        ([0.9**n for n in range(10)] + [None] + [0.484] * 10, 1),
        ([1] + [1.15] * 8 + [1.04] * 2 + [1.15] * 8, 1),
    ],
    ids=["spike-after-gains", "gap-after-gains", "partly-back"],
)
def test_what_stays_open(factors, still_open):
    for night, factor in enumerate(factors):
        write_night(f"h/{night}/bench.json", factor, "bu" if factor else "u")
    assert conclusion(*HISTORY)["open"] == still_open


def test_a_slowdown_in_two_quick_steps_stays_accepted():
    factors = [1] * 7 + [1.3] + [1.7] * 4
    write_nights(factors, names="b", noise=0)
    run(*HISTORY, "--accept", "meant")
    for later in range(8):
        write_nights(factors + [1.7] * later, names="b", noise=0)
        gate(*HISTORY, *GATE, *OPEN, status=0)


def test_the_change_that_mends_an_open_slowdown_passes():
    write_nights([1] * 6 + [1.5] * 5)
    for factor, status in (1.5, 1), (1.2, 1), (1, 0):
        write_night("new/bench.json", factor)
        gate(*HISTORY, "new", *GATE, *OPEN, status=status)


@pytest.mark.parametrize(
    "code, machine, still_open",
    [
        ([1, 1, 1], [1, 2, 2], 0),
        ([1, 1.3, 1.3], [1, 1, 0.5], 1),
        ([1, 1.3, 1.3, 1], [1, 1, 2, 2], 0),
    ],
)
def test_a_new_gpu_neither_opens_nor_closes_a_slowdown(code, machine, still_open):
    for night in range(4 * len(code)):
        factor, gpu = code[night // 4], machine[night // 4]
        write(f"h/{night}.json", [state(1e-3 * factor * gpu, N=1)])
        edit(f"h/{night}.json", lambda root: root["devices"][0].update(name=f"GPU {gpu}"))
        if night % 4 == 0 and night and gpu != machine[night // 4 - 1]:
            assert conclusion(*HISTORY)["verdict"] in ("incomplete", "regression")
    assert conclusion(*HISTORY, *GATE)["open"] == still_open


@pytest.mark.parametrize("arguments", [("a", "a"), (*HISTORY, "--runs", "1,2")])
def test_open_cannot_fire_without_a_history(arguments):
    write_nights([1] * 3)
    assert "cannot fire" in gate(*arguments, *OPEN, status=2)


def nightly_job(night, *factors, crashes=False, **environment):
    """Runs the manual's recipe. The benchmark writes the next of the factors each time."""
    page = (SOURCE / "man/nvtui-history.7").read_text()
    recipe = re.search(r"\.EX\n(measure\(\).*?)\.EE", page, re.S)[1]
    for number, factor in enumerate(factors, 1):
        write_night(f"night-{night}/round-{number}", factor)
    Path("bench").write_text(
        f'#!/bin/sh\ncp night-{night}/$(basename $(dirname "$2")) "$2" && exit {int(crashes)}\n'
    )
    Path("bench").chmod(0o755)
    stand_ins = f"git() {{ echo abc12{night:02}; }}; date() {{ echo 202501{night:02}; }}\n"
    stand_ins += f'nvtui() {{ {shlex.quote(NVTUI)} "$@"; }}\n'
    script = stand_ins + recipe.replace("\\-", "-").replace("\\e", "\\")
    return subprocess.run(["sh", "-ec", script], env={**os.environ, **environment}).returncode


def test_the_manuals_nightly_job():
    Path("history").mkdir()
    Path("history/README.md").touch()
    assert nightly_job(1, 1) == 2 and os.listdir("history") == ["README.md"]
    assert nightly_job(2, 1, START_HISTORY="1") == 0
    nights = [(1,), (1,), (1.5, 1), (1,), (1.5, 1.5), (1.5,), (1.5,), (1.5,), (1.5,)]
    statuses = [nightly_job(night, *factors) for night, factors in enumerate(nights, 3)]
    assert statuses == [0, 0, 0, 0, 1, 1, 1, 1, 1]
    assert "still open" in Path("report.md").read_text()
    run("--history", "history", "--accept", "meant")
    assert nightly_job(20, 1.5) == 0
    assert nightly_job(21, 1.5, crashes=True) == 2 and not Path("report.md").exists()
    shutil.rmtree("history")
    assert nightly_job(22, 3) == 2 and os.listdir("history") == []
