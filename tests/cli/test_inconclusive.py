"""What looks slower, but only another run can tell: exit status 3."""

import math
import re
import shlex
from pathlib import Path

import pytest
from flat_json import gbench, pytest_result, pytest_row, repetitions
from gating import GATE, conclusion, gate, quick_suite, skipped
from nvbench_json import State, write_result
from program import edit, report, run, state, write


def timed(times, clock=1e9):
    return State({"N": 1}, 0, times, [clock] * len(times))


def at(*milliseconds):
    return [state(each * 1e-3, N=1) for each in milliseconds]


def rounds(ref, cmp):
    """The runs of the row N=1, beside a row that does not change."""
    for side, runs in ("r", ref), ("c", cmp):
        for number, each in enumerate(runs, 1):
            write(f"{side}/round-{number}/x.json", [state(1e-3, N=0), each])


def scattered(center):
    return timed([center * factor for factor in (0.3, 0.5, 1, 1.5, 1.7)])


THROTTLED = timed([time * 1.25 for time in at(1)[0].times], 0.8e9)
CAUSES = {
    "only a lower clock excuses it": (at(1), [THROTTLED]),
    "one run a side cannot prove it": ([scattered(1e-3)], [scattered(2.1e-3)]),
    "the runs scatter too much to prove it": (at(1, 2, 0.6), at(1.5, 3, 3.5)),
    "one run was 4.0 times as bad as REF's worst": (at(1, 1, 1, 1), at(1, 1, 4, 1)),
    "some samples are several times slower, so the mean is +30.8%": (
        [timed([1e-3] * 195)],
        [timed(([1e-3] * 12 + [5e-3]) * 15)],
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_the_row_the_cause_and_the_command_are_given(cause):
    rounds(*CAUSES[cause])
    headline, reason = gate("r", "c", *GATE, status=3).splitlines()
    assert headline == "--fail-on regression is inconclusive"
    assert reason.startswith("inconclusive: ") and reason.endswith(f"x.json: bench, N=1: {cause}")
    view = report("r", "c", *GATE, "--sort", "input", status=3)
    found = view["conclusion"]
    assert [row["status"] for row in view["rows"]] == ["SAME", "AMBG"]
    assert (found["verdict"], found["inconclusive"], found["slower"]) == ("inconclusive", 1, 0)
    assert found["text"].startswith("Inconclusive: 1 row looks slower")
    assert found["text"].endswith(cause)
    command = "./bench_x --jsonbin nvtui-rerun.json -b bench -d 0 -a N=1"
    assert found["rerun"] == view["gate"]["rerun"] == [command]
    assert command in run("r", "c").stdout


@pytest.mark.parametrize("cause", CAUSES)
def test_the_same_doubt_about_an_improvement_passes(cause):
    rounds(*CAUSES[cause])
    gate("c", "r", *GATE, status=0)


@pytest.mark.parametrize("cause", CAUSES)
def test_a_doubt_within_the_tolerance_passes(cause):
    rounds(*CAUSES[cause])
    gate("r", "c", *GATE, "--tolerance", "400", status=0)


@pytest.mark.parametrize(
    "ref, cmp",
    [
        (at(1, 1, 1, 1), at(1, 1, 1.3, 1)),
        (at(1, 4, 1, 1), at(1, 1, 4, 1)),
        ([timed([1e-3] * 200)], [timed([1e-3] * 199 + [5e-3])]),
        ([timed(([1e-3] * 12 + [5e-3]) * 15)], [timed(([5e-3] + [1e-3] * 12) * 15)]),
        ([scattered(1e-3)], [scattered(1.2e-3)]),
    ],
    ids=["a poor run", "a bad run a side", "one sample", "a tail a side", "within the noise"],
)
def test_ordinary_noise_passes(ref, cmp):
    rounds(ref, cmp)
    gate("r", "c", *GATE, status=0)


def test_a_suite_whose_rows_moved_both_ways_needs_more_runs():
    factors = [math.exp((n * 17 % 41 - 20) / 500) for n in range(41)]  # evenly from -4% to +4%

    def measure(number):
        write(f"r/round-{number}/x.json", [state(1e-3, N=n) for n in range(len(factors))])
        write(f"c/round-{number}/x.json", [state(1e-3 * f, N=n) for n, f in enumerate(factors)])

    measure(1)
    said = gate("r", "c", *GATE, status=3)
    assert "bench, N=12: so many rows moved both ways that it may be noise" in said.splitlines()[1]
    assert all(factors[int(n)] > 1.02 for n in re.findall(r"N=(\d+)", said))
    [command] = conclusion("r", "c")["rerun"]
    assert command.startswith("./bench_x --jsonbin nvtui-rerun.json -b bench")
    for number in 2, 3, 4:
        measure(number)
    gate("r", "c", *GATE, status=1)


def test_a_time_of_zero_in_ref_gives_no_ratio_to_pass_by():
    Path("r.csv").write_text("N,time (us)\n1,0\n2,5\n")
    Path("c.csv").write_text("N,time (us)\n1,7\n2,5\n")
    sides = ("r.csv", "c.csv", "--value", "time (us)")
    assert "table, N=1: REF recorded zero" in gate(*sides, *GATE, status=3)
    assert conclusion(*sides)["rerun"] == ["nvtui against BASE --run COMMAND"]


def test_a_doubling_that_was_measured_once_is_still_a_regression():
    gbench("r.json", repetitions("BM", 100, 1))
    gbench("c.json", repetitions("BM", 200, 1))
    gate("r.json", "c.json", *GATE, status=1)


@pytest.mark.parametrize(
    "options, status",
    [
        (("--fail-on", "slow"), 3),
        (("--fail-on", "slow", "--rule", "robust"), 0),
        ((*GATE, "--rule", "noise"), 3),
        ((*GATE, "--status", "same"), 3),
        ((*GATE, "--threshold-diff", "90"), 3),
        ((*GATE, "-a", "N=0"), 0),
        (("--fail-on", "undecided"), 1),
        (("--fail-on", "removed"), 0),
    ],
)
def test_which_gates_a_doubt_stops(options, status):
    rounds(at(1), [THROTTLED])
    assert ("N=1" in gate("r", "c", *options, status=status)) == bool(status)


@pytest.mark.parametrize(
    "other, verdict, status",
    [
        (lambda: write("c/y.json", at(2)), "regression", 1),
        (lambda: write("c/y.json", [skipped("Unexpected error: no", N=1)]), "regression", 1),
        (lambda: Path("c/y.json").write_text('{"benchmarks": ['), "incomplete", 2),
    ],
    ids=["slower", "failed", "unreadable"],
)
def test_any_graver_outcome_is_the_verdict(other, verdict, status):
    for name in "r/x.json", "r/y.json":
        write(name, at(1))
    write("c/x.json", [THROTTLED])
    other()
    assert "y.json" in gate("r", "c", *GATE, status=status)
    found = conclusion("r", "c")
    assert (found["verdict"], found["inconclusive"], found["rerun"]) == (verdict, 1, [])


def test_each_program_gets_a_command_for_its_own_rows_without_its_folder():
    for side, doubtful in ("r", at(1)[0]), ("c", THROTTLED):
        write_result(Path(side, "x.json"), {"sort": [doubtful], "scan": at(1)})
        write_result(Path(side, "y.json"), {"copy": at(1)})
        write_result(Path(side, "z.json"), {"fill": [doubtful]})
    edit("c/z.json", lambda root: root["meta"].update(argv=["/home/someone/build/fill"]))
    assert conclusion("r", "c")["rerun"] == [
        "./bench_x --jsonbin nvtui-rerun.json -b sort -d 0 -a N=1",
        "./fill --jsonbin nvtui-rerun.json -b fill -d 0 -a N=1",
    ]


def test_google_benchmark_is_rerun_with_a_filter_and_its_repetitions():
    for number in range(1, 5):
        for side in "rc":
            time = 400 if (side, number) == ("c", 3) else 100
            runs = repetitions("BM/1", time), repetitions("BM/2", 100)
            gbench(f"{side}/round-{number}/x.json", *runs)
    assert "BM, arg0=1" in gate("r", "c", *GATE, status=3)
    [command] = conclusion("r", "c")["rerun"]
    assert {"--benchmark_filter=^(BM/1)$", "--benchmark_repetitions=10"} < set(shlex.split(command))


def test_pytest_is_rerun_with_the_test_s_name():
    for path, time in ("r.json", 1), ("c.json", 2.1):
        pytest_result(path, pytest_row("t.py::a", time, spread=0.3), pytest_row("t.py::b", 1))
    assert "t.py::a: one run a side cannot prove it" in gate("r.json", "c.json", *GATE, status=3)
    assert conclusion("r.json", "c.json")["rerun"] == [
        "pytest --benchmark-json=nvtui-rerun.json t.py::a"
    ]


def test_a_variant_that_looks_slower_makes_the_gate_inconclusive():
    for name, measured in ("base", at(1)), ("same", at(1)), ("hot", [THROTTLED]):
        write(f"{name}/x.json", measured)
    said = gate("base", "same", "hot", *GATE, status=3)
    assert "hot against base: " in said and "same against" not in said


@pytest.mark.parametrize("factor, status", [(1.12, 0), (1.24, 3), (2, 1)])
def test_a_wide_interval_on_the_host_is_no_pass_if_the_estimate_is_far_beyond(factor, status):
    for side, scale in ("r", 1), ("c", factor):
        for number, time in enumerate((88, 96, 104, 114), 1):
            others = [repetitions(f"g{index}", time) for index in range(20)]
            gbench(f"{side}/round-{number}/x.json", repetitions("f", time * scale), *others)
    gate("r", "c", *GATE, "--tolerance", "10", status=status)


@pytest.mark.parametrize("slow, status", [(1, 0), (5, 3), (10, 3), (13, 3), (15, 3), (20, 1)])
def test_a_clear_share_of_slow_samples_is_no_pass_whether_trimmed_or_not(slow, status):
    rounds([timed([1e-3] * 100)], [timed([1e-3] * (100 - slow) + [1e-2] * slow)])
    gate("r", "c", *GATE, status=status)


def test_a_pooled_slowdown_at_a_lower_clock_is_no_pass():
    quick_suite("r.json")
    quick_suite("c.json", 1.06, clock=1e9 / 1.06)
    assert "only a lower clock excuses it" in gate("r.json", "c.json", *GATE, status=3)


def test_a_share_of_low_rates_is_no_pass():
    for name, low in ("r.csv", 0), ("c.csv", 30):
        Path(name).write_text("k,GB/s\n" + "x,1.5\n" * low + "x,100.5\n" * (400 - low))
    assert "so the mean is -7.4%" in gate("r.csv", "c.csv", "--value", "GB/s", *GATE, status=3)


@pytest.mark.parametrize("microseconds, status", [((102.9, 103.9), 0), ((104.5, 106.5), 3)])
def test_two_runs_may_differ_by_an_unsteady_benchmarks_drift(microseconds, status):
    for side, times in ("r", (99.7, 100.3)), ("c", microseconds):
        for number, time in enumerate(times, 1):
            others = [state(1e-4 * (1 + n % 3 * number / 400), N=n) for n in range(1, 200)]
            write(f"{side}/round-{number}/x.json", [state(time * 1e-6, N=0), *others])
    [row] = report("r", "c", "-a", "N=0", *GATE, status=status)["rows"]
    assert row["status"] == "AMBG" and row["change"]["low"] > 0.02
