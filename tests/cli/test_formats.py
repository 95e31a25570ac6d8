"""Google Benchmark, pytest-benchmark and older NVBench layouts."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from nvbench_json import GPU, State
from program import report, rows, run, write

# One process a side can rule out a change of 10% in a CPU time, but not one of 2%.
CPU_TOLERANCE = ("--tolerance", 10)


def save(path, root):
    Path(path).write_text(json.dumps(root, indent=1))


def gbench(path, *measured, host="one"):
    save(path, {"context": {"host_name": host}, "benchmarks": measured})


def timed(name, time, unit="ns", **more):
    return {"name": name, "real_time": time, "cpu_time": 1, "time_unit": unit, **more}


def brief(*arguments):
    return [
        (row["status"], row["reason"])
        for row in rows(*arguments, "--sort", "input", "--status", "all")
    ]


@pytest.mark.parametrize(
    "name, family, axes",
    [
        (
            "BM_copy<int>/8/threads:2/manual_time",
            "BM_copy<int>",
            {"arg0": 8, "threads": 2, "timing": "manual_time"},
        ),
        ("Fixture/Sort/n:4/n:5/big", "Fixture/Sort", {"n": 4, "n 1": 5, "arg2": "big"}),
        ("BM<ratio<1/2>, a::b>/min_time:0.100", "BM<ratio<1/2>, a::b>", {"min_time": 0.1}),
        ("less<than/-3", "less<than", {"arg0": -3}),
    ],
)
def test_a_name_gives_the_benchmark_and_its_axes(name, family, axes):
    gbench("x.json", timed(name, 5))
    [row] = rows("x.json", "x.json")
    assert (row["benchmark"], row["axes"], row["cmp"]["center"]) == (family, axes, 5e-9)


def test_repetitions_are_samples_even_when_interleaved_and_a_gap_must_be_wide():
    for path, unit, base in (("x.json", "ns", (1000, 1000)), ("y.json", "us", (1.03, 1.2))):
        gbench(
            path,
            *(timed(f"BM/{n}", base[n] * (1 + i / 1000), unit) for i in range(5) for n in (0, 1)),
            timed("BM/0_mean", 99),
            timed("BM_BigO", 1),
            timed("BM_RMS", 1),
        )
    assert brief("x.json", "y.json", "--rule", "robust") == [
        ("AMBG", "missing_clock_rate"),
        ("SLOW", "clear_gap_without_clock"),
    ]
    view = report("x.json", "y.json")
    assert view["rows"][0]["ref"]["samples"] == 5 and view["metric"] == "real_time"
    assert view["rows"][0]["ref"]["center"] == pytest.approx(1.002e-6)
    assert view["warnings"] == []


def test_two_benchmarks_of_one_name_are_not_each_others_repetitions():
    def family(index, time):
        repetitions = [timed("BM", time + i / 100, family_index=index) for i in range(3)]
        return [*repetitions, timed("BM_median", time, family_index=index)]

    gbench("x.json", *family(0, 10), *family(1, 100))
    gbench("y.json", *family(3, 100), *family(2, 20))
    found = rows("x.json", "y.json", "--sort", "input", *CPU_TOLERANCE)
    assert [(row["status"], row["ref"]["samples"]) for row in found] == [("SLOW", 3), ("SAME", 3)]
    assert [row["diff"] for row in found] == pytest.approx([1, 0], abs=0.002)


def test_aggregates_serve_without_repetitions():
    def aggregate(kind, time, **more):
        return timed(
            f"BM_{kind}",
            time,
            "ms",
            run_name="BM",
            run_type="aggregate",
            aggregate_name=kind,
            repetitions=9,
            **more,
        )

    gbench(
        "x.json",
        aggregate("mean", 10),
        aggregate("stddev", 0.1),
        aggregate("cv", 0.01, aggregate_unit="percentage"),
    )
    wanted = {"center": 0.01, "low": 0.0099, "high": 0.0101, "noise": 0.01, "samples": 9}
    side = rows("x.json", "x.json")[0]["ref"]
    assert {key: side[key] for key in wanted} == pytest.approx(wanted)


@pytest.mark.parametrize("rule", ["robust", "gap", "noise"])
def test_a_single_repetition_counts_only_a_wide_change(rule):
    gbench("x.json", *(timed(f"BM/{n}", 100) for n in range(4)))
    gbench(
        "y.json",
        *(timed(f"BM/{n}", time) for n, time in [(0, 104), (1, 106), (2, 95), (3, 150), (3, 151)]),
    )
    assert brief("x.json", "y.json", "--rule", rule) == [
        (status, "single_measurement") for status in ("AMBG", "SLOW", "FAST", "SLOW")
    ]
    done = run("x.json", "y.json")
    assert "--benchmark_repetitions" in done.stdout and "| 100.000 ns |" in done.stdout


def test_errors_skips_and_rows_without_a_time():
    gbench("x.json", *(timed(name, 1) for name in "abcd"))
    gbench(
        "y.json",
        timed("a", 0, error_occurred=True, error_message="broke"),
        timed("b", 0, skipped=True),
        {"name": "c"},
        timed("d", float("nan")),
    )
    reasons = ["state_skipped", "state_skipped", "timing_center_missing", "timing_center_nonfinite"]
    assert brief("x.json", "y.json") == [("????", reason) for reason in reasons]
    assert "CMP skipped it: broke" in run("x.json", "y.json").stdout


def test_an_argument_that_only_some_states_have_still_tells_them_apart():
    gbench("x.json", timed("BM", 1))
    gbench("y.json", timed("BM/4", 9), timed("BM", 1))
    assert [status for status, _ in brief("x.json", "y.json")] == ["ADDED", "AMBG"]


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_counter_may_have_the_name_of_a_member_of_nvbench(sort_keys):
    root = {"context": {}, "benchmarks": [timed("BM", 1, states=4)]}
    Path("x.json").write_text(json.dumps(root, sort_keys=sort_keys))
    assert rows("x.json", "x.json", "--metric", "states")[0]["cmp"]["center"] == 4


def test_a_truncated_file_is_unreadable_and_not_passed_over():
    gbench("b/x.json", timed("BM", 1), timed("BM", 2))
    os.truncate("b/x.json", os.path.getsize("b/x.json") - 30)
    assert "the file is truncated" in run("a", "b", "--fail-on", "added", status=2).stderr


def test_what_makes_no_sense_is_named():
    gbench("x.json", timed("BM", 1), timed("BM", 1, "fortnight"))
    assert "x.json: line 12: unknown time_unit" in run("x.json", "x.json", status=2).stderr
    gbench("x.json")
    assert "x.json: a result with no measurements" in run("x.json", "x.json", status=2).stderr
    gbench("x.json", timed("BM", 1))
    assert "only NVBench" in run("x.json", "x.json", "--compat", "gap", status=1).stderr


def test_pytest_matches_on_the_full_name_and_ignores_the_host_name():
    def test(file, address, size, median):
        stats = {
            "min": median * 0.99,
            "q1": median,
            "median": median,
            "q3": median,
            "iqr": 0,
            "rounds": 7,
        }
        return {
            "name": "test_f[big]",
            "fullname": f"a[1]/{file}.py::test_f[big]",
            "stats": stats,
            "params": {
                "f": f"UNSERIALIZABLE[<function at {address}>]",
                "size": size,
                "shape": [1, 2],
            },
        }

    save(
        "x.json",
        {"machine_info": {"node": "a"}, "benchmarks": [test("x", 1, 3, 1.0), test("y", 2, 3, 2.0)]},
    )
    save(
        "y.json",
        {"benchmarks": [test("y", 3, 4, 2.0), test("x", 4, 3, 1.5)], "machine_info": {"node": "b"}},
    )
    view = report("x.json", "y.json", *CPU_TOLERANCE)
    assert [(row["benchmark"], row["status"]) for row in view["rows"]] == [
        ("a[1]/x.py::test_f", "SLOW"),
        ("a[1]/y.py::test_f", "SAME"),
    ]
    assert view["rows"][0]["axes"] == {"id": "big", "size": 3, "shape": "[1,2]"}
    assert view["warnings"] == []
    assert len(rows("x.json", "y.json", "-a", "size=4")) == 1


@pytest.mark.parametrize("metric", ["ops", "throughput"])
def test_pytests_operations_are_a_throughput_judged_by_its_time(metric):
    for path, time in (("x.json", 0.5), ("y.json", 1.0)):
        stats = {"mean": time, "ops": 1 / time, "data": [time * f for f in (0.999, 1, 1.001)]}
        save(path, {"benchmarks": [{"fullname": "t", "stats": stats}]})
    [row] = rows("x.json", "y.json", "--metric", metric)
    assert (row["status"], row["reason"]) == ("SLOW", "beyond_tolerance")
    assert (row["ref"]["center"], row["cmp"]["center"]) == pytest.approx((2, 1))


def test_a_list_of_samples_that_was_cut_by_hand_is_left_out():
    stats = {"min": 1, "q1": 2, "median": 2, "q3": 2, "iqr": 0, "data": [9, 9, "... and so on"]}
    save("x.json", {"benchmarks": [{"fullname": "t", "stats": stats}]})
    view = report("x.json", "x.json")
    assert (view["rows"][0]["ref"]["center"], view["rows"][0]["diff"]) == pytest.approx((2, 0))
    assert view["warnings"][-1].startswith("x.json: lists of samples")


def old_layout(keyed, noise, max_noise):
    def collection(named):
        return named if keyed else [{"name": name, **entry} for name, entry in named.items()]

    def summary(hint, value):
        fields = collection(
            {
                "hint": {"type": "string", "value": hint},
                "value": {"type": "float64", "value": value},
            }
        )
        return fields if keyed else {"values": fields}

    summaries = {
        "Average GPU Time (Cold)": summary("duration", 1e-3),
        "GPU Relative Standard Deviation (Cold)": summary("percentage", noise),
    }
    state = {
        "device": 0,
        "max_noise": max_noise,
        "summaries": collection(summaries),
        "axis_values": collection({"N": {"type": "int64", "value": 8}}),
    }
    benchmark = {
        "name": "bench",
        "axes": collection({"N": {"flags": "pow2"}}),
        "states": collection({"N=2^3": state}),
    }
    return {"devices": [{"id": 0, "name": "Old"}], "benchmarks": [benchmark]}


@pytest.mark.parametrize("layout", [(False, 1.0, 0.5), (False, 0.01, 0.005), (True, "0.01", 0.005)])
def test_an_old_layout_compares_against_the_new(layout):
    save("old.json", old_layout(*layout))
    write(
        "new.json",
        [State({"N": 8}, summaries={GPU + "mean": 1.2e-3, GPU + "stdev/relative": 0.01})],
    )
    [row] = rows("old.json", "new.json")
    assert (row["status"], row["ref"]["center"], row["ref"]["noise"]) == ("SLOW", 1e-3, 0.01)
    assert "| 2^3 |" in run("old.json", "old.json").stdout


LIVE_PROGRAM = """#include <benchmark/benchmark.h>
#include <cstdlib>
static void BM_fixed(benchmark::State &state) {
    for (auto _ : state)
        state.SetIterationTime(1e-3 * (state.range(0) == 64 ? atof(getenv("FACTOR")) : 1));
    state.SetComplexityN(state.range(0));
}
static void BM_broken(benchmark::State &state) {
    state.SkipWithError("no");
    for (auto _ : state) {}
}
BENCHMARK(BM_fixed)->Arg(8)->Arg(64)->UseManualTime()->Iterations(4)->Complexity();
BENCHMARK(BM_broken)->Repetitions(1);
BENCHMARK_MAIN();
"""


def test_live_google_benchmark():
    if not Path("/usr/include/benchmark/benchmark.h").exists():
        pytest.skip("Google Benchmark is not installed")
    Path("live.cc").write_text(LIVE_PROGRAM)
    subprocess.run("c++ live.cc -lbenchmark -pthread -o live".split(), check=True)
    for path, factor, more in (
        ("x.json", "1", []),
        ("y.json", "2", ["--benchmark_report_aggregates_only"]),
    ):
        command = ["./live", "--benchmark_repetitions=5", f"--benchmark_out={path}", *more]
        subprocess.run(
            command, check=True, capture_output=True, env={**os.environ, "FACTOR": factor}
        )
    found = brief("x.json", "y.json", *CPU_TOLERANCE)
    assert [status for status, _ in found] == ["SAME", "SLOW", "SKIP"]
    assert rows("x.json", "y.json")[0]["cmp"]["center"] == pytest.approx(2e-3)


def test_live_pytest_benchmark():
    if not importlib.util.find_spec("pytest_benchmark"):
        pytest.skip("pytest-benchmark is not installed")
    Path("test_live.py").write_text(
        "import pytest\n@pytest.mark.parametrize('f, n', [(sum, 9), (lambda x: x, 99)])\n"
        "def test_it(benchmark, f, n):\n    benchmark.pedantic(f, (range(n),), rounds=20)\n"
    )
    for path in ("x.json", "y.json"):
        command = [sys.executable, "-B", "-m", "pytest", "test_live.py", f"--benchmark-json={path}"]
        subprocess.run(command, check=True, capture_output=True)
    own = [test["stats"]["median"] for test in json.loads(Path("y.json").read_text())["benchmarks"]]
    found = rows("x.json", "y.json", "--sort", "input", "--rule", "robust")
    assert [(row["axes"]["n"], row["ref"]["samples"], row["cmp"]["center"]) for row in found] == [
        (9, 20, own[0]),
        (99, 20, own[1]),
    ]
