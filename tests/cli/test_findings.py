"""Findings, on synthetic results whose truth is known, and on real rounds."""

import dataclasses
import itertools
import json
import math
import random
import re
import shutil
from pathlib import Path

import pytest
from nvbench_json import CLOCK, GPU, State, write_result
from program import report, run
from run_noise import COARSE_TICK, LAUNCH_TIME, Process
from terminal import Terminal

TYPES = ["I8", "I16", "I32", "I64", "F32", "F64"]
TIME = 4.321e-4


def grid(**axes):
    return [dict(zip(axes, values)) for values in itertools.product(*axes.values())]


GRID = grid(T=TYPES, Mode=["x", "y"], N=[10, 20, 30, 40, 50])


def measured(point, center=TIME, noise=0.004, clock=1e9):
    shares = {"min": -1, "q1": -0.5, "median": 0, "mean": 0, "q3": 0.5, "max": 2}
    summaries = {GPU + name: center * (1 + share * noise) for name, share in shares.items()}
    summaries.update({GPU + "iqr/relative": noise, GPU + "stdev/relative": noise, CLOCK: clock})
    return State(point, summaries={"nv/cold/sample_size": 300, **summaries})


def pair(factor=lambda p: 1, points=GRID, scatter=0, noise=0.004, clock=1.0, seed=1):
    """Long kernels with the noise of real runs, and a further `scatter` between rows."""
    rng = random.Random(seed)
    ref, cmp = Process(rng), Process(rng)
    times = [cmp.center(TIME * factor(p)) * math.exp(rng.gauss(0, scatter)) for p in points]
    return (
        [measured(p, ref.center(TIME), noise) for p in points],
        [measured(p, time, noise, 1e9 * clock) for p, time in zip(points, times)],
    )


def sweep(rng, factor=lambda p: 1, launches=1):
    """One run's samples of kernels from a few microseconds to half a millisecond."""
    process, tick = Process(rng, launches), {"tick": COARSE_TICK} if launches > 1 else {}
    points = grid(T=TYPES[2:], N=[1, 10, 100, 1000, 5000])
    times = [(LAUNCH_TIME * launches + p["N"] * 1e-7) * factor(p) for p in points]
    return [State(p, 0, process.samples(t, 60, **tick)) for p, t in zip(points, times)]


def write_results(*pairs):
    for side, name in enumerate(("x.json", "y.json")):
        write_result(Path(name), {f"b{i}": sides[side] for i, sides in enumerate(pairs)})


def compare(*pairs, options=()):
    write_results(*pairs)
    return report("x.json", "y.json", *options)


def found(*pairs, options=()):
    return compare(*pairs, options=options)["findings"]


def inside(region, point):
    return all(point.get(axis) in values for axis, values in region.items())


def planted(*changes):
    """The first region that holds a point gives its factor."""
    return lambda p: next((factor for region, factor in changes if inside(region, p)), 1)


def expect(findings, *changes):
    assert len(findings) == len(changes), findings
    for region, factor in changes:
        [finding] = [f for f in findings if f["region"] == region]
        assert finding["low"] < factor < finding["high"] < finding["low"] * 1.06
        assert finding["status"] == ("SLOW" if factor > 1 else "FAST")


F64 = {"T": ["F64"]}
SHAPES = {
    "whole": [({}, 1.03)],
    "one value": [(F64, 1.025)],
    "values": [({"T": ["I8", "F32"]}, 0.9)],
    "upper range": [({"N": [30, 40, 50]}, 1.05)],
    "band": [({"N": [20, 30]}, 1.05)],
    "two axes": [({"T": ["F64"], "N": [40, 50]}, 1.12)],
    "three axes": [({"T": ["F64"], "Mode": ["y"], "N": [40, 50]}, 1.12)],
    "opposite": [({"T": ["I8"], "N": [30, 40, 50]}, 1.1), (F64, 0.9)],
    "halves": [({"Mode": ["x"]}, 1.1), ({"Mode": ["y"]}, 0.9)],
    "alike but apart": [({"T": ["I8"], "N": [30, 40, 50]}, 1.1), ({**F64, "N": [10, 20]}, 1.1)],
    "two sizes": [({"T": ["I8"]}, 1.1), (F64, 1.3)],
    "nested": [({"T": ["F64"], "N": [40, 50]}, 1.3), ({}, 1.05)],
    "value and rest": [(F64, 1.3), ({"T": TYPES[:5]}, 1.05)],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_regions_are_named_simply(shape):
    expect(found(pair(planted(*SHAPES[shape]))), *SHAPES[shape])


@pytest.mark.parametrize("rule", ["robust", "gap", "noise"])
def test_a_finding_counts_its_rows_under_every_rule(rule):
    [finding] = found(pair(planted((F64, 1.1))), options=["--rule", rule])
    wanted = {"file": "y.json", "benchmark": "b0", "ref_device": 0, "cmp_device": 0}
    assert {**wanted, "region": F64, "rows": 10, "confirmed": 10}.items() <= finding.items()


def test_pooling_decides_rows_that_are_ambiguous_one_by_one():
    change = ({"T": ["F32", "F64"]}, 1.04)
    view = compare(pair(planted(change), scatter=0.01, noise=0.06))
    assert view["summary"]["ambg"] == len(GRID) and view["conclusion"]["verdict"] == "regression"
    expect(view["findings"], change)


@pytest.mark.parametrize("width", [50, 80])
def test_a_finding_shows_its_change_and_values_however_long_its_axis(width):
    axis = "an_axis_with_a_very_long_name_" * 2
    points = grid(**{axis: TYPES}, Mode=["x", "y"], N=[10, 20, 30, 40, 50])
    change = ({axis: ["F32", "F64"]}, 1.04)
    write_results(pair(planted(change), points, scatter=0.01, noise=0.06))
    with Terminal("x.json", "y.json", size=(width, 24)) as terminal:
        terminal.wait("in {F32, F64}")
        assert re.match(r" ▲ \+\d\.\d% to \+\d\.\d%  an_axis", terminal.line("in {F32, F64}"))


@pytest.mark.parametrize(
    "factors, lines", [((1.2, 1.22), 1), ((1.1, 1.6), 2), ((1.2, 0.8), 2), ((1.2, 1), 1)]
)
def test_only_findings_that_are_alike_share_a_line(factors, lines):
    sides = [], []
    for device, factor in enumerate(factors):
        for side, states in zip(sides, pair(planted((F64, factor)), seed=device)):
            side += [dataclasses.replace(state, device=device) for state in states]
    assert len(compare(sides)["findings"]) == sum(factor != 1 for factor in factors)
    text = run("x.json", "y.json").stdout
    assert text.count(", T=F64: ") == lines
    assert ("devices 0,1" in text) == (factors == (1.2, 1.22))


def test_regressions_lead_and_then_the_largest():
    findings = found(*(pair(planted((F64, factor))) for factor in (1.015, 0.9, 0.5, 1.03, 1.2)))
    assert [f["benchmark"] for f in findings] == ["b4", "b3", "b2", "b1", "b0"]


def test_a_finding_shows_the_range_of_its_rows_changes():
    sides = pair(lambda p: 1 + p["N"] / 50 * inside(F64, p))
    view = compare(sides)
    [finding] = view["findings"]
    diffs = [row["diff"] for row in view["rows"] if row["axes"]["T"] == "F64"]
    assert (finding["region"], finding["fixed_cost"]) == (F64, None)
    assert finding["changes"] == pytest.approx({"low": min(diffs), "high": max(diffs)})
    text = run("x.json", "y.json").stdout
    assert re.search(r"\*\*\+(19|20)\.\d% to \+(99\.\d|100)%\*\* b0, T=F64: 10 rows\n", text)


def test_the_least_change_can_be_set():
    sides = pair(planted((F64, 1.04), ({"T": ["I8"]}, 1.008)))
    expect(found(sides), (F64, 1.04))
    assert not found(sides, options=["--set", "findings.min_change=5%"])


def test_the_least_change_hides_only_what_is_under_it():
    changes = [({"T": [t]}, factor) for t, factor in zip(TYPES, (1.3, 1.1, 0.9, 0.7))]
    sides = pair(planted(*changes), grid(T=TYPES[:4], N=[1, 2, 3, 4]))
    expect(found(sides), *changes)
    expect(found(sides, options=["--set", "findings.min_change=20%"]), changes[0], changes[3])
    options = ["--set", "findings.min_change=50%"]
    expect(found(one_row_each(1.1, 2), options=options), ({"T": ["t1"]}, 2))


def test_raising_the_least_change_only_drops_findings(h200):
    """It must not carve out of a smaller finding the corner that happens to be above it."""
    rng = random.Random(1)
    gradual = pair(lambda p: 1.03 + p["N"] / 1000 + rng.gauss(0, 0.01), seed=2)
    shifted = [pair(planted((F64, 1.3), ({}, 1.08)), seed=seed) for seed in range(9)]
    for pairs in ([gradual, pair(planted((F64, 1.04)), scatter=0.005)], shifted, []):
        write_results(*pairs)
        sides = ["x.json", "y.json"] if pairs else [h200 / "before", h200 / "after"]
        everything = report(*sides, "--set", "findings.min_change=0")["findings"]
        assert everything
        for least in (0.01, 0.041, 0.06, 0.09, 0.12, 0.5):
            kept = report(*sides, "--set", f"findings.min_change={least}")["findings"]
            assert kept == [f for f in everything if f in kept]
            # A finding that was joined from parts stays as long as its largest part would.
            assert all(f in kept for f in everything if abs(f["ratio"] - 1) >= least)
            assert all(max(map(abs, f["changes"].values())) >= least for f in kept)


def one_row_each(*factors):
    names = [f"t{i}" for i in range(len(factors))]
    return pair(lambda p: factors[names.index(p["T"])], grid(T=names))


def slow_rows(findings, benchmark="b0"):
    return sum(
        f["confirmed"] for f in findings if (f["benchmark"], f["status"]) == (benchmark, "SLOW")
    )


@pytest.mark.parametrize(
    "factors", [(1.1, 2), (1.05, 2), (1.1, 10), (1.03, 1.08), (1.18, 1.05, 1.06, 1.12, 1.06, 1.12)]
)
def test_rows_that_all_got_slower_unevenly_are_all_named(factors):
    findings = found(one_row_each(*factors))
    names = [f"t{i}" for i in range(len(factors))]
    assert {name for f in findings for name in f["region"].get("T", names)} == set(names)
    assert all(1 < f["low"] < f["ratio"] < f["high"] for f in findings)


def test_an_improvement_hides_no_slowdown():
    for other in (0.95, 0.5):
        expect(found(one_row_each(1.05, other))[:1], ({"T": ["t0"]}, 1.05))
    assert slow_rows(found(one_row_each(1.06), *[one_row_each(0.9, 0.3)] * 2)) == 1


def test_a_small_region_that_went_against_all_the_rest():
    corner = {"T": ["F64"], "N": [3, 4]}
    sides = pair(planted((corner, 0.7), ({}, 1.1)), grid(T=TYPES[2:], N=[1, 2, 3, 4]))
    findings = found(sides)
    expect([f for f in findings if f["status"] == "FAST"], (corner, 0.7))
    assert slow_rows(findings) == 14


def opposed(view):
    """The SLOW or FAST rows that lie in a finding of the other direction."""
    return [
        (finding["benchmark"], finding["region"], row["axes"])
        for finding in view["findings"]
        for row in view["rows"]
        if row["benchmark"] == finding["benchmark"]
        and inside(finding["region"], row["axes"])
        and {row["status"], finding["status"]} == {"SLOW", "FAST"}
    ]


@pytest.mark.parametrize("rest", [{}, F64])
@pytest.mark.parametrize("most, few", [(0.7, 1.7), (1.4, 0.6), (0.9, 1.05)])
def test_a_region_holds_no_row_that_moved_the_other_way(rest, most, few):
    corner = {**F64, "Mode": ["x"], "N": [20, 30]}
    view = compare(pair(planted((corner, few), (rest, most))))
    assert opposed(view) == []
    for finding in view["findings"]:
        signs = {change > 0 for change in finding["changes"].values()}
        assert signs == {finding["status"] == "SLOW"}
    assert {f["status"] for f in view["findings"]} == {"SLOW", "FAST"}
    assert corner in [f["region"] for f in view["findings"]]


def test_benchmarks_that_got_slower_are_not_drift():
    pairs = [one_row_each(1.06)] * 20 + [one_row_each(1)] * 8
    assert [f["confirmed"] for f in found(*pairs)] == [1] * 20


def large_changes(seed):
    """Up to 50 quiet rows: at least one got slower."""
    rng = random.Random(seed)
    sizes = []
    for _ in range(rng.randint(1, 3)):
        sizes.append(rng.randint(1, rng.choice([4, 50]) // math.prod(sizes) or 1))
    axes = {f"A{i}": list(range(n)) for i, n in enumerate(sizes)}
    axes = {k: [f"v{v}" for v in vs] if rng.random() < 0.5 else vs for k, vs in axes.items()}
    points = grid(**axes)
    palette = [1.1 * rng.choice([1.1, 2, 10]) ** rng.random() for _ in range(rng.choice([2, 50]))]
    odds = [rng.random() ** 2 for _ in range(3)]
    factors = [rng.choice(palette) ** rng.choices([-1, 0, 1], odds)[0] for _ in points]
    factors[rng.randrange(len(points))] = rng.choice(palette)
    return pair(lambda p: factors[points.index(p)], points, seed=seed)


def test_no_mixture_of_large_changes_hides_a_slowdown():
    pairs = [large_changes(seed) for seed in range(100)]
    view = compare(*pairs)
    findings = view["findings"]
    assert opposed(view) == []
    assert [i for i in range(len(pairs)) if not slow_rows(findings, f"b{i}")] == []
    assert all((f["low"] > 1) == (f["high"] > 1) for f in findings)
    for sides in pairs[:30]:
        write_results(sides)
        run("x.json", "y.json", "--fail-on", "finding", status=1)


def test_scatter_between_rows_is_noise_however_tight_the_samples():
    view = compare(*(pair(scatter=0.02, seed=seed) for seed in range(10)))
    assert view["summary"]["slow"] == 0 and not view["findings"]
    view = report("x.json", "y.json", "--rule", "robust")
    assert view["summary"]["slow"] > 100 and not view["findings"]


def test_rows_that_wander_in_run_order_are_noise():
    rng, offset = random.Random(1), [0.0]

    def wander(_):
        offset[0] = 0.8 * offset[0] + rng.gauss(0, 0.006)
        return 1 + offset[0]

    assert not found(*(pair(wander) for _ in range(10)))


def test_the_drift_of_real_runs_is_seldom_a_finding_and_hides_no_region():
    rng, alarms = random.Random(1), 0
    for _ in range(20):
        pairs = [(sweep(rng, launches=n), sweep(rng, launches=n)) for n in (1, 1, 1, 2, 2, 2, 8)]
        view = compare((sweep(rng), sweep(rng, planted((F64, 1.06)))), *pairs)
        regions = [f for f in view["findings"] if f["benchmark"] == "b0" and f["rows"] > 1]
        assert [f["region"]["T"] for f in regions] == [["F64"]] and not view["shift"]
        alarms += len(view["findings"]) > 1
    assert alarms <= 4


def test_a_fixed_cost_on_short_kernels_is_found():
    rng = random.Random(1)
    ref, cmp = sweep(rng), sweep(rng)
    for state in cmp:
        state.times = [time + 2e-6 for time in state.times]
    first = found((ref, cmp))[0]
    assert first["status"] == "SLOW" and list(first["region"]) == ["N"]
    assert 1 in first["region"]["N"] and 5000 not in first["region"]["N"]


@pytest.mark.parametrize(
    "change, cost, words",
    [
        (lambda time: time + 4e-6, 4e-6, "all rows: 8 rows, a fixed cost"),
        (lambda time: time - 4e-6, -4e-6, "all rows: 8 rows, a fixed saving"),
        (lambda time: time * 1.4, None, "**+40.0%** b0, all rows: 8 rows"),
    ],
    ids=["cost", "saving", "in proportion"],
)
def test_a_fixed_cost_is_one_finding_in_seconds(change, cost, words):
    points = grid(T=["F32", "F64"], N=[8, 16, 32, 64])
    ref = [measured(p, p["N"] * 1e-6) for p in points]
    [finding] = found((ref, [measured(p, change(p["N"] * 1e-6)) for p in points]))
    assert (finding["region"], finding["rows"]) == ({}, 8)
    assert finding["fixed_cost"] == (cost and pytest.approx({"low": cost, "high": cost}))
    assert words + "\n" in run("x.json", "y.json").stdout


def side(h200, name, build, numbers):
    shutil.rmtree(name, ignore_errors=True)
    Path(name).mkdir()
    for place, number in enumerate(numbers, 1):
        Path(f"{name}/round-{place}").symlink_to(h200 / build / f"round-{number}")
    return name


def test_real_reruns_seldom_have_a_finding(h200):
    def has_any(ref, cmp):
        view = report(side(h200, "r", "before", ref), side(h200, "c", "before", cmp))
        assert len(view["rows"]) == 33
        return bool(view["findings"] or view["shift"])

    rounds = set(range(1, 9))
    assert sum(has_any([a], [b]) for a, b in itertools.combinations(rounds, 2)) <= 4  # of 28
    halves = [{1, *rest} for rest in itertools.combinations(rounds - {1}, 3)]
    assert sum(has_any(half, rounds - half) for half in halves) <= 1  # of 35


def test_real_changes_are_found_where_they_are(h200):
    def named(rounds):
        view = report(side(h200, "r", "before", rounds), side(h200, "c", "after", rounds))
        return {
            (f["benchmark"], f["status"], *f["region"].get("T{ct}", [])) for f in view["findings"]
        }

    large = {("transpose", "SLOW", "F32"), ("radix_keys", "FAST", "I64")}
    changes = large | {("exclusive_sum", "SLOW")}
    assert named([1, 2, 3, 4]) == changes
    single = [named([number]) for number in (1, 2, 3, 4)]
    assert all(large <= each <= changes for each in single) and single.count(changes) >= 3


def test_a_real_extra_memset_is_the_one_fixed_cost(h200):
    findings = report(h200 / "before", h200 / "after")["findings"]
    assert [(f["benchmark"], bool(f["fixed_cost"])) for f in findings] == [
        ("transpose", False),
        ("exclusive_sum", True),
        ("radix_keys", False),
    ]
    assert 0.5e-6 < findings[1]["fixed_cost"]["low"] < findings[1]["fixed_cost"]["high"] < 3e-6


def test_repeated_runs_show_the_drift_of_the_process():
    for side, offsets in (("r", [0.97, 1, 1.03]), ("c", [1, 1.03, 1.06])):
        for number, offset in enumerate(offsets, 1):
            change = planted((F64, 1.3)) if side == "c" else planted()
            benchmarks = {
                "drifts": pair(lambda p: offset, seed=side + str(number))[1],
                "changes": pair(lambda p: offset * change(p), seed=str(number) + side)[1],
            }
            write_result(Path(f"{side}/round-{number}/x.json"), benchmarks)
    [finding] = report("r", "c")["findings"]
    assert (finding["benchmark"], finding["region"], finding["confirmed"]) == ("changes", F64, 10)


def test_a_fall_in_a_rate_is_slow_and_the_clock_is_still_discounted():
    sides = pair(planted((F64, 1.25 / 0.9), ({}, 1 / 0.9)), clock=0.9)
    for state in sides[0] + sides[1]:
        state.summaries["nv/cold/bw/item_rate"] = 1e6 / state.summaries[GPU + "mean"]
    [finding] = found(sides, options=["--metric", "throughput"])
    assert (finding["region"], finding["status"], finding["confirmed"]) == (F64, "SLOW", 10)
    assert finding["low"] < 0.8 < finding["high"]


LONE = {axis: [value] for axis, value in GRID[17].items()}


@pytest.mark.parametrize(
    "others, noise",
    [
        ([], 0.004),
        ([], 0.5),
        ([({}, 0.7)], 0.004),
        ([({"T": LONE["T"]}, 0.7)], 0.004),
        ([({"T": LONE["T"]}, 1.05)], 0.004),
        ([({}, 1.05)], 0.004),
    ],
    ids=["alone", "ambiguous", "all faster", "region faster", "region slower", "all slower"],
)
def test_a_lone_row_that_became_twice_as_slow_is_a_finding_and_fails_the_gate(others, noise):
    sides = pair(planted((LONE, 2), *others))
    sides[1][17].summaries[GPU + "min"] *= 1 - noise  # at 0.5, the two sides' samples overlap
    options = ["--set", "findings.min_change=50%"]
    expect(found(sides, options=options), (LONE, 2))
    run("x.json", "y.json", "--fail-on", "finding", *options, status=1)


def test_a_lone_row_is_not_hidden_by_a_faster_machine():
    pairs = [pair(planted(({}, 0.8)), seed=seed) for seed in range(6)]
    view = compare(pair(planted((LONE, 2), ({}, 0.8))), *pairs)
    assert view["shift"]["status"] == "FAST"
    expect(view["findings"], (LONE, 2))


def test_lone_rows_that_are_small_or_not_the_worst_are_left_to_the_table():
    assert not found(pair(planted((LONE, 1.015))))
    assert not found(pair(planted((LONE, 1.1)), noise=0.4))
    expect(found(pair(planted((LONE, 1.2), (F64, 1.3)))), (F64, 1.3))


def test_a_change_of_clock_is_discounted():
    assert not found(pair(lambda p: 1 / 0.9, clock=0.9), pair(clock=0.9))
    expect(found(pair(planted((F64, 1.2 / 0.9), ({}, 1 / 0.9)), clock=0.9)), (F64, 1.2))


@pytest.mark.parametrize("ticks, count", [(0.1, 0), (3.1, 1)])
def test_a_median_that_crosses_a_tick_of_the_timer_is_no_change(ticks, count):
    def on_grid(point, true_ticks):
        times = [math.floor(true_ticks + (i + 0.5) / 100) * COARSE_TICK for i in range(100)]
        return State(point, 0, times, [1e9] * 100)

    ref = [on_grid(p, 20.45) for p in GRID]
    view = compare((ref, [on_grid(p, 20.45 + ticks * inside(F64, p)) for p in GRID]))
    medians = report("x.json", "y.json", "--rule", "robust")
    assert sum(row["diff"] > 0.04 for row in medians["rows"]) == 10
    assert sum(row["diff"] > 0.04 for row in view["rows"]) == 10 * count
    assert len(view["findings"]) == len(medians["findings"]) == count


def test_a_shift_of_the_machine_is_said_once():
    pairs = [pair(planted(({}, 1.08 + 0.005 * (seed % 5 - 2))), seed=seed) for seed in range(9)]
    view = compare(*pairs, pair(planted((F64, 1.3), ({}, 1.08))), pair())
    shift = view["shift"]
    assert (shift["alike"], shift["benchmarks"], shift["status"]) == (10, 11, "SLOW")
    assert shift["ratio"] == pytest.approx(1.08, abs=0.006) and shift["confirmed"] == 600
    expect(view["findings"], (F64, 1.3))


@pytest.mark.parametrize(
    "factor, noise, status", [(1.08, 0.004, 1), (1.08, 0.1, 1), (0.9, 0.004, 0)]
)
def test_a_shift_fails_the_gate_only_if_slow(factor, noise, status):
    view = compare(*(pair(lambda p: factor, noise=noise, seed=seed) for seed in range(6)))
    assert view["shift"]["confirmed"] and not view["findings"]
    run("x.json", "y.json", "--fail-on", "finding", status=status)


def test_a_shift_of_the_clock_is_said_and_is_inconclusive():
    view = compare(*[pair(lambda p: 1 / 0.9, clock=0.9)] * 5, options=["--rule", "noise"])
    assert view["shift"]["confirmed"] == 0 and not view["findings"]
    words = run("x.json", "y.json", "--fail-on", "finding").stdout
    assert "clock explains all of it" in words
    run("x.json", "y.json", "--fail-on", "regression", status=3)


def test_what_is_not_a_shift():
    for pairs, options in [
        ([pair(lambda p: 1.1)] * 4, []),
        ([pair(planted(({"N": [30, 40, 50]}, 1.1)))] * 6, []),
        ([pair(lambda p: 1.1)] * 6 + [pair()] * 6, ["-f", "b[0-5]$"]),
    ]:
        view = compare(*pairs, options=options)
        assert view["shift"] is None and len(view["findings"]) == min(len(pairs), 6)


def test_findings_follow_the_filters_that_totals_do():
    sides = pair(planted((F64, 1.1)))
    assert found(sides, options=["--status", "same", "--threshold-diff", "50"]) == found(sides)
    assert [f["rows"] for f in found(sides, options=["-a", "N>=40"])] == [4]
    assert [f["region"] for f in found(sides, options=["-a", "T=F64"])] == [{}]
    assert not found(sides, options=["-a", "T!=F64"])
    assert not found(sides, pair(), options=["-b", "b1"])


def test_small_benchmarks():
    expect(found(pair(lambda p: 1.1, [{}])), ({}, 1.1))
    assert not found(pair(lambda p: 1.1, [{}], noise=0.5))
    changes = [({"T": ["I8"]}, 0.8), (F64, 1.2)]
    expect(found(pair(planted(*changes), grid(T=TYPES))), *changes)


def test_every_row_moved_by_a_factor_of_its_own():
    points = grid(T=["F16", "F32", "F64"], N=range(1, 8))
    sides = pair(lambda p: (1.3 + p["N"] / 5) ** (1 if p["T"] == "F64" else -1), points)
    named = {(t, f["status"]) for f in found(sides) for t in f["region"]["T"]}
    assert named == {("F16", "FAST"), ("F32", "FAST"), ("F64", "SLOW")}


def test_ragged_results():
    points = [p for i, p in enumerate(GRID) if i % 7] + GRID[-5:]
    points = [{**p, "Extra": p["N"] % 3} if p["Mode"] == "x" else p for p in points]
    ref, cmp = pair(planted((F64, 1.1)), points)
    cmp[-1] = State(points[-1], skip_reason="no memory")
    [finding] = found((ref[1:], cmp[:-2] + cmp[-1:]))
    assert finding["region"] == F64
    assert finding["rows"] == sum(inside(F64, p) for p in points) - 2


def test_an_axis_that_names_each_row_is_passed_over_for_a_plainer_one():
    points = [{"id": "{T}-{N}".format(**p), **p} for p in grid(T=TYPES, N=[1, 2, 3, 4])]
    changes = [({"N": [1, 2]}, 1.4), ({"N": [4]}, 0.8)]
    assert [f["region"] for f in found(pair(planted(*changes), points))] == [c[0] for c in changes]


def test_lone_numbers_from_the_host():
    rng = random.Random(1)
    for name, factor in (("x.json", 1), ("y.json", 1.3)):
        rows = [
            {"name": f"BM/{n}", "real_time": rng.gauss(100, 2) * (factor if n > 5 else 1)}
            for n in range(12)
        ]
        rows = [{**row, "cpu_time": 1, "time_unit": "us", "iterations": 9} for row in rows]
        Path(name).write_text(json.dumps({"context": {}, "benchmarks": rows}))
    [finding] = report("x.json", "y.json")["findings"]
    assert list(finding["region"].values()) == [list(range(6, 12))]


@pytest.mark.parametrize(
    "points, region",
    [
        (grid(N=range(1000)), {"N": list(range(600, 1000))}),
        (grid(**{f"A{i}": [0, 1] for i in range(10)}), {"A1": [1], "A4": [0], "A9": [1]}),
        ([{f"A{i}": j // (i + 1) % 2 for i in range(256)} for j in range(64)], {"A2": [1]}),
    ],
    ids=["1000 values", "10 axes", "256 axes"],
)
def test_large_spaces(points, region):
    expect(found(pair(planted((region, 1.05)), points)), (region, 1.05))


def test_extreme_times_give_sound_figures():
    points = grid(T=TYPES, N=[1, 2, 3])
    ref = [measured(p, 1e-150 if p["T"] < "I" else 1e150, 0.0) for p in points]
    cmp = [measured(p, 1e150 if p["T"] < "I" else 1e-150, 0.0, 1e-300) for p in points]
    findings = found((ref, cmp), (cmp, ref))
    assert findings and all(f["low"] <= f["ratio"] <= f["high"] for f in findings)
