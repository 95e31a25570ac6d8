"""Which way a metric is better, whether it is exact, and whose noise it takes."""

import shlex
from pathlib import Path

import pytest
from flat_json import gbench, pytest_result, pytest_row, repetitions
from nvbench_json import GPU, State, summarise
from program import edit, report, rows, run, write

MORE = """TFLOPS FLOPS GFlops gflop/s Mrows/s bytes_per_second tokensPerSec ops_per_s GBps GB_s qps
memory_bandwidth bandwidth_gb real_time_throughput sm_utilization Utilisation l2_hit_rate hit_ratio
bytes_per_cycle speedup compression_ratio fill_rate items/ms""".split()
LESS = """miss_rate cache_misses_per_second error_rate latency_at_p99 bandwidth_test_time
hit_latency
ns_per_item seconds_per_byte ms/op max_bytes_used allocs_per_iter peakMemory CYCLES spills
shifts stops latency/ms bytes_min""".split()


def statuses(metric, *options, sides=("x.json", "y.json")):
    return [row["status"] for row in rows(*sides, "--sort=input", "--metric", metric, *options)]


def test_a_name_gives_a_direction_and_says_that_it_is_a_guess():
    gbench("x.json", repetitions("BM", 100, **{name: 1 for name in MORE + LESS}))
    table, _, guesses = run("x.json", "--list-metrics").stdout.partition("\n\n")
    better = {line.split()[0]: line.split()[2] for line in table.splitlines()}
    names = {name: name for name in MORE + LESS} | {"bytes_per_second": "bandwidth"}
    assert [name for name in MORE if better[names[name]] != "more"] == []
    assert [name for name in LESS if better[name] != "less"] == []
    assert "TFLOPS: more, a guess from its name" in guesses and "bytes_per_second" not in guesses
    assert "shifts: less, a guess with nothing to go by" in guesses


def nvbench(path, time, spread=0.002, hint=None, **summaries):
    """A summary is a number, or a function of the mean time."""
    times = [time * (1 + spread * (i * 7 % 20) / 20) for i in range(40)]
    state = State({}, 0, times, [1e9] * len(times))
    mean = summarise(state)[GPU + "mean"]
    state.summaries = {tag: f(mean) if callable(f) else f for tag, f in summaries.items()}
    write(path, [state])

    def add_hint(root):
        for summary in root["benchmarks"][0]["states"][0]["summaries"]:
            summary.update({"hint": hint} if hint and summary["tag"] in summaries else {})

    edit(path, add_hint)


@pytest.mark.parametrize("rule", ["robust", "interval", "noise"])
@pytest.mark.parametrize(
    "tag, name, hint, derive",
    [
        ("nv/element_count/bytes_per_second", "bytes_per_second", None, lambda t: int(1e9 / t)),
        ("nv/element_count/Mrows/s", "Mrows/s", None, lambda t: int(5 / t)),
        ("mine", "mine", "item_rate", lambda t: 5 / t),
        ("mine", "mine", None, lambda t: 5 / t),
        ("mine", "mine", None, lambda t: 5 * t),
        ("ns_per_item", "ns_per_item", None, lambda t: t * 1e3),
    ],
)
def test_what_is_derived_from_a_timing_gets_its_verdict(rule, tag, name, hint, derive):
    found = []
    for time, spread in ((2e-3, 0.002), (1.03e-3, 0.002), (1.01e-3, 0.3)):
        nvbench("x.json", 1e-3, spread, hint, **{tag: derive})
        nvbench("y.json", time, spread, hint, **{tag: derive})
        found += statuses(name, "--rule", rule)
        assert found[-1:] == statuses("gpu", "--rule", rule)
    assert found[0] == "SLOW" and found[2] not in ("SLOW", "FAST")


def test_an_integer_rates_rounding_is_no_change_but_its_fall_to_zero_is():
    nvbench("x.json", 1.0, qps=lambda t: int(5.006 / t))
    nvbench("y.json", 1.0005, qps=lambda t: int(5.006 / t))
    assert [rows(side, "--metric=qps")[0]["cmp"]["center"] for side in ("x.json", "y.json")] == (
        pytest.approx([5, 4], abs=0.01)
    )
    assert statuses("qps") == ["SAME"]
    for fallen in (2, 0):
        nvbench("y.json", 1.002, qps=fallen)
        assert statuses("qps") == ["SLOW"]


def test_a_percentage_of_misses_is_better_when_less():
    nvbench("x.json", 1e-3, hint="percentage", miss_rate=0.1, coverage=0.1)
    nvbench("y.json", 1e-3, hint="percentage", miss_rate=0.2, coverage=0.2)
    assert statuses("miss_rate") + statuses("coverage") == ["SLOW", "FAST"]


def test_repetitions_show_a_rate_even_if_the_time_is_unchanged():
    for path, work in (("x.json", 2e4), ("y.json", 1e4)):
        gbench(path, repetitions("BM", 100, foo=lambda t: work / t, bar=lambda t: work + t))
    assert statuses("foo") + statuses("bar") == ["SLOW", "FAST"]
    assert "more is better. That is a guess from how it moves" in (
        run("x.json", "y.json", "--metric", "foo").stdout
    )
    assert "foo: more, a guess from how it moves" in run("x.json", "--list-metrics").stdout


def test_one_coincidence_does_not_outvote_the_other_rows():
    for path, factor in (("x.json", 1), ("y.json", 2)):
        values = (8 / factor, 8, 8)
        gbench(path, *(repetitions(f"BM/{i}", 100 * factor, foo=v) for i, v in enumerate(values)))
    assert statuses("foo") == ["FAST", "SAME", "SAME"]


@pytest.mark.parametrize("rule", ["robust", "interval"])
def test_the_user_has_the_last_word(rule):
    nvbench("x.json", 1e-3, TFLOPS=lambda t: 1 / t, foo=4)
    nvbench("y.json", 2e-3, TFLOPS=lambda t: 1 / t, foo=5)
    sides = ["x.json", "y.json", "--rule", rule]
    assert statuses("TFLOPS", sides=sides) + statuses("foo", sides=sides) == ["SLOW", "SLOW"]
    assert report(*sides, "--metric=TFLOPS")["better_guess"] == "a guess from its name"
    sides += ["--less-is-better=TFLOPS", "--less-is-better=foo", "--more-is-better=foo"]
    assert statuses("TFLOPS", sides=sides) + statuses("foo", sides=sides) == ["FAST", "FAST"]
    view = report(*sides, "--metric=TFLOPS")
    assert (view["better"], view["better_guess"], view["warnings"]) == ("less", None, [])
    assert report(*shlex.split(view["command"])[1:]) == view
    assert "no metric is called fo" in run(*sides, "--more-is-better=fo").stderr


@pytest.mark.parametrize("rule", ["robust", "interval", "noise"])
@pytest.mark.parametrize("layout", ["repetitions", "aggregates", "runs"])
def test_a_counter_that_never_varies_is_exact(rule, layout):
    for path, values in (("x.json", (0, 100.5, 0, 7.5)), ("y.json", (2, 103.5, 0, 0))):
        runs = [repetitions(f"BM/{i}", 100, foo=value) for i, value in enumerate(values)]
        if layout == "aggregates":
            runs = [
                [
                    {**first, "name": first["name"] + "_mean"},
                    {**first, "name": first["name"] + "_stddev", "foo": 0, "real_time": 1},
                ]
                for first, *_ in runs
            ]
        gbench(path, *(each[:1] if layout == "runs" else each for each in runs))
        Path(path).write_text(Path(path).read_text() * (3 if layout == "runs" else 1))
    assert statuses("foo", "--rule", rule) == ["SLOW", "SLOW", "SAME", "FAST"]


def test_the_numbers_of_extra_info_are_metrics():
    pytest_result("x.json", pytest_row("t", 1, queries=100, time=1, GBps=9.5, note="a", ok=True))
    pytest_result("y.json", pytest_row("t", 1, queries=103, time=2, GBps=4.5, note="b", ok=True))
    for name in ("queries", "extra_info/time", "GBps"):
        assert statuses(name) == ["SLOW"]
    assert statuses("time") != ["SLOW"]
    run("x.json", "y.json", "--metric", "ok", status=2)


def test_a_report_on_times_tells_of_exact_metrics_that_got_worse():
    nvbench("x.json", 1e-3, hint="bytes", peak_memory_usage=1 << 20, scratch=900, steady=1000)
    nvbench("y.json", 1e-3, hint="bytes", peak_memory_usage=3 << 20, scratch=100, steady=1001)
    sides = ("x.json", "y.json")
    lead = run(*sides).stdout.partition("\n## ")[0]
    assert "Worse: 1 row, +200% in peak_memory_usage of bench" in lead
    assert not report(*sides)["warnings"]
    [warning] = report(*sides, "--metric", "gpu")["warnings"]
    assert warning.startswith("not gated: +200%")
    assert warning.endswith("add --metric peak_memory_usage to gate it")
    [warning] = report("y.json", "x.json", "--fail-on", "regression")["warnings"]
    assert warning.startswith("not gated: +800%") and "--metric scratch" in warning
    assert not report(*sides, "--metric", "steady")["warnings"]
    nvbench("y.json", 2e-3, hint="bytes", peak_memory_usage=3 << 20)
    assert not report(*sides, "--metric", "gpu")["warnings"]


def test_a_noisy_counter_or_a_rate_is_not_told_of():
    gbench("x.json", repetitions("BM", 100, spills=0, foo=lambda t: t))
    gbench("y.json", repetitions("BM", 100, spills=2, foo=lambda t: 2 * t))
    [warning] = report("x.json", "y.json")["warnings"]
    assert warning.startswith("not gated: 0 → 2 in spills of ")
    nvbench("x.json", 2e-3, foo=lambda t: int(1e3 / t))
    nvbench("y.json", 1e-3, foo=lambda t: int(1e3 / t))
    assert not report("x.json", "y.json")["warnings"]


def test_a_finding_in_an_exact_metric_has_no_interval():
    for path, allocs in (("x.json", 4), ("y.json", 8)):
        gbench(path, *(repetitions(f"BM/{i}", 100, allocs=allocs) for i in range(4)))
    text = run("x.json", "y.json", "--metric", "allocs").stdout
    lead = text.partition("\n## Benchmarks")[0]
    assert "**+100%** BM, all rows: 4 rows\n" in lead and "95%" not in lead and "±" not in lead
