"""--history on the data.js of github-action-benchmark."""

import csv
import io
import json
from pathlib import Path

import pytest
from program import report, run

GATE = ("--fail-on", "regression")
DAY = 86_400_000


def bench(value, unit="ns/iter", name="x", extra=None):
    return {"name": name, "value": value, "unit": unit, "extra": extra}


def suite(tool, entries, days=None):
    """Each entry is a list of benchmarks, of the commit of its day."""
    return [
        {
            "commit": {"id": f"abc{day:04}"},
            "date": 1.7e12 + DAY * day,
            "tool": tool,
            "benches": benches,
        }
        for day, benches in zip(days or range(len(entries)), entries)
    ]


def series(values, unit="ns/iter", tool="cargo", days=None):
    return suite(tool, [[bench(value, unit)] for value in values], days)


def write(**suites):
    Path("site").mkdir(exist_ok=True)
    Path("site/data.js").write_text("window.BENCHMARK_DATA = " + json.dumps({"entries": suites}))


def gate(*arguments, status=0):
    return report("--history", "site", "--status", "all", *GATE, *arguments, status=status)


def statuses(found, key="benchmark"):
    return {row[key]: row["status"] for row in found["rows"]}


def test_units_are_converted():
    long_name = "A suite whose name is longer than most keys are"
    write(
        **{long_name: suite("cargo", [[bench(900)]] * 5 + [[bench(1.8, "us")]] * 5)},
        rate=series([10] * 5 + [20] * 5, "ops/ms", "jmh"),
        score=series([10] * 5 + [5] * 5, "points", "customBiggerIsBetter"),
        leaks=series([8] * 5 + [0] * 5, "B/op", "customSmallerIsBetter"),
    )
    found = gate()
    assert [each["commit"] for each in found["runs"]] == [f"abc{n:04}" for n in range(10)]
    assert {
        p["file"]: (p["run"], round(p["ratio"], 3), p["status"]) for p in found["change_points"]
    } == {long_name: (5, 2, "SLOW"), "rate": (5, 2, "FAST"), "score": (5, 0.5, "SLOW")}
    rows = {row["file"]: row for row in found["rows"]}
    assert [rows[name]["cmp"]["center"] for name in (long_name, "rate")] == pytest.approx(
        [1.8e-6, 2e4]
    )
    assert rows["score"]["axes"] == {"Unit": "points"}


@pytest.mark.parametrize(
    "tool, less_is_better, more_is_better",
    [
        ("go", ["ns/op", "B/op", "allocs/op", "score", "errors/s", "allocs/s"], ["MB/s", "msgs/s"]),
        ("go", ["timeouts/s", "evictions/s", "syscalls/s", "GC/s", "flops/op"], ["req/s", "fps"]),
        ("customSmallerIsBetter", ["MFLOP", "GFLOPs", "FLOPs/op", "flops/byte"], ["GFLOP/s"]),
        ("customSmallerIsBetter", ["failed requests/s", "ms @ 60 fps"], ["requests/s"]),
        ("customSmallerIsBetter", ["latency at 1k qps", "J per GFLOPS"], ["ops per second"]),
        ("customSmallerIsBetter", ["ms (at 100 qps)"], ["output tokens/s", "TFLOPS (fp16)"]),
        ("go", ["failed-req/s", "timed out req/s"], ["records/s", "txn/s", "MPix/s", "M items/s"]),
        ("go", ["aborted-ops/s"], ["read-MB/s", "gen-tokens/s", "Transactions/s", "Tx/s"]),
        ("customSmallerIsBetter", ["slow queries/s", "GC MB/s", "reads/s"], ["FP16 TFLOPS"]),
        ("jmh", ["ms/op"], ["ops/ms"]),
        ("customSmallerIsBetter", ["count", "%", "", "hits", "widgets/s"], ["MB/s", "GFLOPS"]),
        ("customBiggerIsBetter", [], ["ms", "bytes", "errors", "errors/s", "points"]),
        ("pytest", [], ["iter/sec", "points"]),
        ("benchmarkjs", [], ["ops/sec", "points"]),
    ],
)
def test_the_declared_direction_holds_but_for_known_rates(tool, less_is_better, more_is_better):
    def entry(less, more):
        values = dict.fromkeys(less_is_better, less) | dict.fromkeys(more_is_better, more)
        return [bench(value, unit, f"in {unit}") for unit, value in values.items()]

    for latest, status, word in ((entry(50, 200), 0, "FAST"), (entry(200, 50), 1, "SLOW")):
        write(only=suite(tool, [entry(100, 100)] * 8 + [latest] * 2))
        found = gate(status=status)
        assert statuses(found) == {each["name"]: word for each in latest}


@pytest.mark.parametrize(
    "large, small",
    [
        ("FP16 PFLOP/s", "FP16 TFLOP/s"),
        ("M widgets/s", "k widgets/s"),
        ("Gpoints/s", "Mpoints/s"),
        ("million ops/s", "thousand ops/s"),
    ],
)
def test_the_prefix_of_a_rate_is_converted(large, small):
    write(only=suite("customBiggerIsBetter", [[bench(1.2, large)]] * 8 + [[bench(600, small)]] * 2))
    [row] = gate(status=1)["rows"]
    assert row["diff"] == pytest.approx(-0.5)


@pytest.mark.parametrize("broken", [0, -1])
@pytest.mark.parametrize("first", [[100] * 8, [0] + [100] * 8])
def test_a_time_that_falls_to_zero_fails_until_it_is_mended(broken, first):
    for values, status in ([broken] * 5, 1), ([broken] * 5 + [100] * 4, 0):
        write(only=suite("cargo", [[bench(n), bench(1, name="y")] for n in first + values]))
        run("--history", "site", "--fail-on", "regression,open", status=status)


def test_a_time_that_began_at_zero_may_return_there():
    values = [0] * 5 + [1, 1] + [0] * 5
    write(only=suite("cargo", [[bench(n), bench(1, name="y")] for n in values]))
    run("--history", "site", "--fail-on", "regression,open", status=0)


def test_an_unknown_tool_declares_no_direction():
    write(only=series([54] * 8 + [40] * 2, "points", "other"))
    gate(status=2)
    gate("--less-is-better", "value")


@pytest.mark.parametrize("unit", ["allocs/op", "B/op", "widgets"])
@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize("before, after, status", [(0, 3, 1), (0, 0, 0), (3, 0, 0)])
def test_a_count_that_leaves_zero_is_worse(unit, repeats, before, after, status):
    write(only=suite("go", [[bench(n, unit)] * repeats for n in [8] * 3 + [before] * 4 + [after]]))
    [row] = gate(status=status)["rows"]
    assert (row["ref"]["center"], row["cmp"]["center"]) == (before, after)


def test_a_steady_count_is_exact():
    write(only=series([30, 31], "allocs/op", "go"))
    assert statuses(gate(status=1)) == {"x": "SLOW"}


def test_repeated_entries_are_samples_of_one_row():
    steady = [bench(value) for value in (99, 100, 100, 100, 101)]
    write(only=suite("go", [steady] * 6 + [steady[:4] + [bench(137)]]))
    [row] = gate()["rows"]
    assert row["cmp"]["center"] == pytest.approx(100e-9, rel=0.01)
    write(only=suite("go", [steady] * 6 + [[bench(150)] * 5] * 2))
    [row] = gate(status=1)["rows"]
    assert row["cmp"]["center"] == pytest.approx(150e-9)


@pytest.mark.parametrize(
    "tool, first, second",
    [
        ("go", {"extra": "10 times"}, {"extra": "20 times\n4 procs"}),
        ("jmh", {"extra": "forks: 1\nthreads: 1"}, {"extra": "forks: 1\nthreads: 8"}),
        ("customSmallerIsBetter", {"unit": "s"}, {"unit": "bytes"}),
        ("customSmallerIsBetter", {"unit": "apples"}, {"unit": "pears"}),
    ],
)
def test_other_units_or_settings_are_other_rows(tool, first, second):
    entries = [[bench(1000, **first), bench(value, **second)] for value in [10] * 6 + [20] * 2]
    write(only=suite(tool, entries))
    assert [row["status"] == "SLOW" for row in gate(status=1)["rows"]] == [True, False]


def test_repetitions_need_not_be_consecutive():
    write(only=suite("go", [[bench(10), bench(1, name="y")] * count for count in (3, 3, 3, 2)]))
    assert statuses(gate()) == {"x": "SAME", "y": "SAME"} and len(gate()["rows"]) == 2


@pytest.mark.parametrize("others", [[bench(1000), bench(1e5)], [bench(1, name="y"), bench(150)]])
def test_distinct_benchmarks_of_one_name_are_not_samples(others):
    write(only=suite("go", [[bench(value), *others] for value in [10] * 8 + [50] * 2]))
    [row] = [row for row in gate(status=1)["rows"] if row["status"] == "SLOW"]
    assert (row["ref"]["center"], row["cmp"]["center"]) == pytest.approx((10e-9, 50e-9))


def test_a_tool_that_lists_no_repetitions_has_no_wild_ones():
    entries = [[bench(value), bench(500), bench(600)] for value in [100] * 8 + [150] * 2]
    write(only=suite("cargo", entries))
    [row] = [row for row in gate(status=1)["rows"] if row["status"] == "SLOW"]
    assert row["cmp"]["center"] == pytest.approx(150e-9)


def test_the_measures_of_one_line_of_go_stay_together():
    def line(time, allocations):
        return [bench(time, "ns/op", "x - ns/op"), bench(allocations, "allocs/op", "x - allocs/op")]

    write(only=suite("go", [line(10, n) * 2 + line(1000, 0) * 3 for n in [0] * 6 + [3]]))
    rows = gate(status=1)["rows"]
    assert len(rows) == 4
    assert [row["cmp"]["center"] for row in rows if row["status"] == "SLOW"] == [3]


@pytest.mark.parametrize(
    "tool, axis, extra", [("go", "Procs", "9 times\n{} procs"), ("jmh", "Threads", "threads: {}")]
)
@pytest.mark.parametrize("before, after", [((2, 4), (4, 8)), ((4,), (2, 4)), ((2, 4), (4,))])
def test_a_setting_identifies_its_row(tool, axis, extra, before, after):
    def entry(settings, factor):
        return [bench(400 / n * factor, extra=extra.format(n)) for n in settings]

    write(only=suite(tool, [entry(before, 1)] * 8 + [entry(after, 3)] * 2))
    [row] = [row for row in gate(status=1)["rows"] if row["status"] == "SLOW"]
    assert str(row["axes"][axis]) == "4"
    assert (row["ref"]["center"], row["cmp"]["center"]) == pytest.approx((100e-9, 300e-9))


def test_a_lone_setting_is_no_axis():
    write(only=suite("go", [[bench(9, extra=f"9 times\n{n} procs")] for n in (2, 2, 2, 4)]))
    assert [row["axes"] for row in gate()["rows"]] == [{}]


def test_kinds_of_unit_under_one_name_may_swap_places():
    size = bench(100, "bytes")
    write(only=suite("cargo", [[bench(1, "s"), size]] * 8 + [[size, bench(3, "s")]] * 2))
    rows = gate(status=1)["rows"]
    assert {row["axes"]["Unit"]: row["status"] for row in rows} == {"time": "SLOW", "size": "SAME"}


@pytest.mark.parametrize("before, unit", [(0, "ns/iter"), (-5, "%")])
@pytest.mark.parametrize("nights", [2, 5])
def test_a_value_that_leaves_zero_stays_open(before, unit, nights):
    values = [before] * 8 + [500] * nights
    write(only=suite("cargo", [[bench(value, unit), bench(1, name="y")] for value in values]))
    assert "since run 9" in run("--history", "site", "--fail-on", "open", status=1).stderr


@pytest.mark.parametrize("latest, status", [(100, 0), (200, 1)])
def test_jobs_that_share_a_suite_make_one_run_of_a_commit(latest, status):
    pairs = [([bench(value)], [bench(5, name="y")]) for value in [100] * 6 + [latest] * 2]
    entries = [entry for n, pair in enumerate(pairs) for entry in (pair[::-1] if n % 2 else pair)]
    write(only=suite("cargo", entries, [n // 2 for n in range(16)]))
    found = gate(status=status)
    assert len(found["runs"]) == 8
    assert statuses(found) == {"x": "SLOW" if status else "SAME", "y": "SAME"}


def test_an_empty_entry_joins_no_other():
    write(only=suite("cargo", [[bench(100)]] * 4 + [[]], [0, 1, 2, 3, 3]))
    assert "vanished" in run("--history", "site", *GATE, status=1).stderr


def test_a_commit_that_is_measured_again_is_another_run():
    write(only=series([100] * 3, days=[0, 1, 1]))
    assert len(gate()["runs"]) == 3


def test_one_accept_covers_a_noisy_creep():
    values = [92.7, 103.9, 96.8, 98.5, 102.2, 106.9, 111.3, 106.9, 111.3, 115.9, 116.2]
    write(only=suite("cargo", [[bench(value), bench(5, name="y")] for value in values]))
    run("--history", "site", *GATE, status=1)
    run("--history", "site", "--accept", "meant", "--fail-on", "regression,open")


def test_only_the_next_entry_decides_a_doubt():
    write(only=series([100] * 4 + [150]))
    done = run("--history", "site", *GATE, status=3)
    for text in done.stderr, done.stdout, run("--history", "site").stdout:
        assert text.count("wait for the suite's next entry") == 1 and "nvtui against" not in text
    assert gate(status=3)["gate"]["rerun"] == []


def google(name, value, iterations):
    return bench(value, "us/iter", name, f"iterations: {iterations}\ncpu: {value} us\nthreads: 1")


@pytest.mark.parametrize("repetitions", [(), (99, 100, 101)])
def test_google_benchmarks_aggregates_belong_to_its_row(repetitions):
    def entry(spread):
        figures = {"mean": 100, "median": 100, "stddev": spread, "cv": spread / 100}
        return [
            *(google("k/8", value, 7000) for value in repetitions),
            *(google(f"k/8_{name}", value, 3) for name, value in figures.items()),
            {"name": "k_BigO", "unit": "us/iter"},
            {"name": "k_RMS", "unit": "undefined/iter"},
        ]

    write(only=suite("googlecpp", [entry(0.2)] * 6 + [entry(1)]))
    [row] = gate()["rows"]
    assert (row["benchmark"], row["cmp"]["center"]) == ("k/8", pytest.approx(100e-6))


@pytest.mark.parametrize("iterations", [range(1000, 1005), [1] * 5, [100] * 5])
def test_benchmarks_that_are_named_like_aggregates_keep_their_rows(iterations):
    names = ["reduce_mean", "reduce_stddev", "reduce_max", "reduce_median", "norm_RMS"]
    entry = [google(name, 100, count) for name, count in zip(names, iterations)]
    write(google=suite("googlecpp", [entry] * 3))
    assert set(statuses(gate())) == set(names)
    write(custom=suite("customSmallerIsBetter", [[bench(1, name=name) for name in names]] * 3))
    assert set(statuses(gate())) == set(names)


@pytest.mark.parametrize("median, stddev, rows", [(99, 2, 1), (30, 30, 3), (100, 90, 3)])
def test_aggregates_with_no_cv_are_known_by_their_values(median, stddev, rows):
    figures = {"mean": 100, "median": median, "stddev": stddev}
    entry = [google(f"k_{name}", value, 10) for name, value in figures.items()]
    write(only=suite("googlecpp", [entry] * 3))
    assert len(gate()["rows"]) == rows


@pytest.mark.parametrize("noisy", [0, 4, 5])
def test_a_noisy_entry_has_aggregates_as_the_others_do(noisy):
    def entry(**figures):
        return [google(f"k_{name}", value, 5) for name, value in figures.items()]

    entries = [entry(mean=100, median=100, stddev=1)] * 6
    entries[noisy] = entry(mean=132, median=100, stddev=72)
    write(only=suite("googlecpp", entries))
    assert list(statuses(gate())) == ["k"]


@pytest.mark.parametrize("days", [range(6), range(1), range(0, 7, 2)])
def test_a_suite_that_lags_has_not_vanished(days):
    write(mac=series([100] * len(days), days=days), linux=series([100] * 8))
    [row] = [row for row in gate()["rows"] if row["file"] == "mac"]
    assert (row["status"] == "ADDED") == (len(days) == 1)
    assert row["cmp"]["center"] == pytest.approx(1e-7)
    assert row["history"]["latest_run"] == days[-1]
    assert row["history"]["values"] == [1e-7 if day in days else None for day in range(8)]


def test_each_suite_is_judged_by_its_own_latest_entry():
    write(gpu=series([100] * 4 + [200] * 2, days=range(0, 18, 3)), cpu=series([100] * 20))
    found = gate(status=1)
    [reason] = found["gate"]["reasons"]
    assert "+100%" in reason and "gpu (run 16, abc0015): x" in reason
    assert "earlier run: gpu (run 16, `abc0015`)" in run("--history", "site").stdout
    table = run("--history", "site", "--format", "csv").stdout
    row = next(row for row in csv.DictReader(io.StringIO(table)) if row["file"] == "gpu")
    assert (row["status"], row["run 16: abc0015"], row["run 20: abc0019"]) == ("SLOW", "2e-07", "")


@pytest.mark.parametrize("without, status", [(1, 1), (2, 1), (3, 0)])
def test_a_benchmark_that_vanishes_fails_two_entries_of_its_suite(without, status):
    entries = [[bench(1), bench(1, name="y")]] * (6 - without) + [[bench(1)]] * without
    write(gpu=suite("cargo", entries, range(0, 24, 4)), cpu=series([100] * 24))
    assert statuses(gate(status=status))["y"] == "REMOVED"


@pytest.mark.parametrize(
    "pause, later_days, name, has_stopped",
    [
        (1, range(1, 32), "y", False),
        (1, range(1, 33), "y", True),
        (20, range(1, 42), "y", False),
        (20, range(1, 43), "y", True),
        (1, (90, 91, 92, 93), "y", False),
        (1, (1, 90), "y", False),
        # A suite that was renamed need not wait 30 days.
        (1, range(1, 5), "x", True),
        (1, range(0, 9), "x", False),
        (7, range(1, 9), "x", False),
    ],
)
def test_a_suite_that_has_stopped_is_no_longer_judged(pause, later_days, name, has_stopped):
    days = range(0, 6 * pause, pause)
    entries = [[bench(200, name=name)]] * len(later_days)
    write(
        old=series([100] * 4 + [200] * 2, days=days),
        new=suite("cargo", entries, [days[-1] + day for day in later_days]),
    )
    done = run("--history", "site", *GATE, status=0 if has_stopped else 1)
    assert ("old stopped after run 6" in done.stderr) == has_stopped


def test_ranges_of_runs_allow_for_a_suite_that_runs_less_often():
    write(gpu=series([100] * 4, days=range(0, 8, 2)), cpu=series([100] * 8))
    assert set(statuses(gate("--runs", "1-4,5-8"), "file")) == {"gpu", "cpu"}
    assert "gpu has no entry" in run("--history", "site", "--runs", "1-7,8", *GATE).stderr


def test_a_change_of_machine_is_seen_after_another_suite_ends():
    entries = [[bench(value, name=name) for name in "abcde"] for value in [10] * 6 + [20] * 6]
    write(a=series([100] * 2), b=suite("cargo", entries))
    assert [change["run"] for change in gate()["machine_changes"]] == [6]


@pytest.mark.parametrize(
    "text", ["date,ms\n2026-01-01,9.9\n", 'date,args\n1,"{a}"\n', "", '{"benchmarks": []}', "[1]"]
)
@pytest.mark.parametrize("new", [(), ("a",)])
def test_another_file_is_told_what_history_takes(text, new):
    Path("h.csv").write_text(text)
    message = run("--history", "h.csv", *new, status=2).stderr
    assert "h.csv is not a history: --history takes a folder" in message


def test_refusals():
    write(only=series([1, 1]))
    assert "cannot be matched" in run("--history", "site", "a", status=2).stderr
    Path("site/data.js").write_text(Path("site/data.js").read_text()[:-9])
    assert "site/data.js: as the data.js" in run("--history", "site", status=2).stderr


def accept_after(values, count, unit="ns/iter", commits=None):
    """Accepts what the first values show, and returns how many slowdowns all of them leave open."""
    entries = series(values, unit)
    for entry, commit in zip(entries, commits or []):
        entry["commit"] = {"id": f"abc{commit:04}"}
    write(s=entries[:count])
    run("--history", "site", "--accept", "meant", *GATE, "--fail-on", "open")
    write(s=entries)
    return report("--history", "site")["conclusion"]["open"]


def test_an_entry_tells_the_runs_of_one_commit_apart():
    values = [100] * 10 + [110] * 4 + [121] * 4 + [133] * 30 + [141] * 6
    assert accept_after(values, 46, commits=[min(run, 18) for run in range(54)]) == 1


def test_a_count_that_left_zero_and_rose_again_is_accepted_at_once():
    assert accept_after([0] * 10 + [1] + [2] * 6, 12, "allocs/op") == 0
