"""A gate passes only if it covers all that it read, and all that it was asked for."""

from pathlib import Path

import pytest
from flat_json import gbench, pytest_result, pytest_row, repetitions, save
from gating import GATE, conclusion, gate, skipped, suite
from program import edit, report, rows, run, state, write


@pytest.mark.parametrize(
    "options, cause",
    [
        (("--fail-on", "slow", "--status", "fast"), "--fail-on slow cannot fire"),
        (("--fail-on", "same", "--rule", "gap"), "the gap rule never says SAME"),
        (("--fail-on", "ambg", "--rule", "noise"), "the noise rule never says AMBG"),
        (("--fail-on", "all", "--status", "slow", "--status", "fast"), "only the last --status"),
        (("--fail-on", "finding", "--set", "findings.min_change=5"), "finding can hardly fire"),
        ((*GATE, "--set", "tolerance.benchmarks..=inf"), "every row's tolerance is infinite"),
        ((*GATE, "-f", "sort", "-f", "scan"), "only the last --filter"),
        ((*GATE, "-b", "sort", "-b", "scna"), "scna"),
        ((*GATE, "-a", "N=[1,99]"), "99"),
        ((*GATE, "--more-is-better", "score"), "score"),
    ],
)
def test_options_that_defeat_a_gate_keep_it_from_passing(options, cause):
    suite("r/x.json")
    suite("c/x.json")
    [reason] = gate("r", "c", *options, status=2).splitlines()[1:]
    assert reason.startswith("not covered: ") and cause in reason


def too_fast(microseconds):
    times = f"{microseconds:.3f}us < 500.000us."
    return skipped("Warmup time did not meet skip_time limit: " + times, N=1)


@pytest.mark.parametrize(
    "ref, cmp, status, exit_status",
    [
        (too_fast(4), too_fast(400), "SLOW", 1),
        (too_fast(400), too_fast(4), "FAST", 0),
        (too_fast(4), too_fast(4.1), "SKIP", 0),
        (too_fast(4), state(1e-3, N=1), "SLOW", 1),
        (state(1e-3, N=1), too_fast(4), "FAST", 0),
        (too_fast(499), state(501e-6, N=1), "AMBG", 0),
        (state(501e-6, N=1), too_fast(499), "AMBG", 0),
        (too_fast(4), skipped("too large", N=1), "SKIP", 1),
    ],
)
def test_a_state_under_skip_time_is_judged_by_its_warm_up(ref, cmp, status, exit_status):
    write("r.json", [state(1e-3, N=0), ref])
    write("c.json", [state(1e-3, N=0), cmp])
    found = rows("r.json", "c.json", "--status", "all", "--sort", "input")
    assert [row["status"] for row in found] == ["SAME", status]
    assert ("bench, N=1" in gate("r.json", "c.json", *GATE, status=exit_status)) == exit_status


def test_a_suite_that_stays_under_skip_time_passes_and_says_so():
    write("r.json", [too_fast(4)])
    write("c.json", [too_fast(4.1)])
    gate("r.json", "c.json", *GATE, status=0)
    assert conclusion("r.json", "c.json")["text"] == "No slowdown: 1 row stays under --skip-time"


def nvbench_with(tag, hint=None):
    def add_hint(root):
        for summary in root["benchmarks"][0]["states"][0]["summaries"]:
            summary.update({"hint": hint} if hint and summary["tag"] == tag else {})

    def write_one(path, value):
        measured = state(1e-3)
        measured.summaries = {tag: value}
        write(path, [measured])
        edit(path, add_hint)

    return write_one


def gbench_with(counter):
    return lambda path, value: gbench(path, repetitions("BM", 100, **{counter: value}))


MEMORY = {
    "peak_memory_usage": nvbench_with("peak_memory_usage", "bytes"),
    "max_bytes_used": gbench_with("max_bytes_used"),
    "allocs_per_iter": gbench_with("allocs_per_iter"),
}


@pytest.mark.parametrize("name", MEMORY)
@pytest.mark.parametrize("ref, cmp", [(1000, 2000), (1000, 1020), (0, 2)])
def test_peak_memory_and_allocations_are_gated_unless_the_time_is_named_alone(name, ref, cmp):
    MEMORY[name]("r.json", ref)
    MEMORY[name]("c.json", cmp)
    assert f" in {name} of c.json" in gate("r.json", "c.json", *GATE, status=1)
    found = conclusion("r.json", "c.json")
    assert found["verdict"] == "regression" and found["text"].startswith("Worse: 1 row, ")
    gate("c.json", "r.json", *GATE, status=0)
    said = run("r.json", "c.json", *GATE, "--metric", "gpu").stderr
    assert "not gated: " in said and f"add --metric {name} to gate it" in said


@pytest.mark.parametrize("name", MEMORY)
def test_memory_has_the_tolerance_of_its_benchmark(name):
    MEMORY[name]("r.json", 1000)
    MEMORY[name]("c.json", 1019)
    gate("r.json", "c.json", *GATE, status=0)
    gate("r.json", "c.json", *GATE, "--tolerance", "1", status=1)


@pytest.mark.parametrize("metrics", [("gpu", "batch"), ("batch", "gpu")])
def test_every_named_metric_is_gated_and_the_first_is_shown(metrics):
    write_one = nvbench_with("nv/batch/time/gpu/mean")
    write_one("r.json", 1e-3)
    write_one("c.json", 1.5e-3)
    assert conclusion("r.json", "c.json")["text"].endswith("; not gated: batch time +50.0%")
    gate("r.json", "c.json", *GATE, status=0)
    options = [f"--metric={metric}" for metric in metrics]
    assert "+50.0%" in gate("r.json", "c.json", *GATE, *options, status=1)
    assert rows("r.json", "c.json", *options) == rows("r.json", "c.json", options[0])
    gate("c.json", "r.json", *GATE, *options, status=0)


def test_a_second_metric_must_be_on_both_sides():
    nvbench_with("spills")("with.json", 4)
    write("without.json", [state(1e-3)])
    options = (*GATE, "--metric", "gpu", "--metric", "spills")
    assert "spills of " in gate("with.json", "without.json", *options, status=1)
    assert "no row could be judged by spills" in gate(
        "without.json", "with.json", *options, status=2
    )
    typo = run("with.json", "./with.json", *options, "--metric", "spils", status=2)
    assert "nearest: spills" in typo.stderr


def table(path, **columns):
    lines = [",".join(str(value + i / 100) for value in columns.values()) for i in range(6)]
    Path(path).write_text(f"N,{','.join(columns)}\n" + "".join(f"1,{line}\n" for line in lines))


@pytest.mark.parametrize("second, worse", [("GB/s", 50), ("peak_bytes", 200), ("other_ms", 200)])
def test_every_value_column_is_gated(second, worse):
    table("r.csv", time_ms=100, **{second: 100})
    table("c.csv", time_ms=100, **{second: worse})
    for first, last in ("time_ms", second), (second, "time_ms"):
        options = (*GATE, "--value", first, "--value", last)
        gate("r.csv", "c.csv", *options, status=1)
        gate("c.csv", "r.csv", *options, status=0)
    gate("r.csv", "c.csv", *GATE, "--value", "time_ms", "--ignore-axis", second, status=0)


@pytest.mark.parametrize("metrics", [(), ("--metric", "gpu")], ids=["shown", "second"])
@pytest.mark.parametrize("name, worse, told", [("score", 50, "more"), ("foo", 200, "less")])
def test_a_change_by_a_guessed_direction_never_passes(name, worse, told, metrics):
    gbench_with(name)("r.json", 100)
    gbench_with(name)("c.json", worse)
    options = (*GATE, *metrics, "--metric", name)
    gate("r.json", "./r.json", *options, status=0)
    gate("r.json", "c.json", *options, status=1)
    assert "--more-is-better or --less-is-better" in gate("c.json", "r.json", *options, status=2)
    assert conclusion("c.json", "r.json", *options, status=2)["verdict"] == "incomplete"
    gate("c.json", "r.json", *options, f"--{told}-is-better", name, status=0)


@pytest.mark.parametrize("fail_on", ["slow", "finding"])
def test_a_gain_by_a_guessed_direction_stops_the_gates_on_the_view(fail_on):
    gbench_with("score")("r.json", 100)
    gbench_with("score")("c.json", 200)
    options = ("--metric", "score", "--fail-on", fail_on)
    gate("r.json", "c.json", *options, status=2)
    gate("r.json", "c.json", *options, "--more-is-better", "score", status=0)


@pytest.mark.parametrize(
    "name, better", [("tokens_per_second", 200), ("TFLOPS", 200), ("latency_ms", 50)]
)
def test_a_gain_in_a_plainly_named_metric_passes(name, better):
    gbench_with(name)("r.json", 100)
    gbench_with(name)("c.json", better)
    gate("r.json", "c.json", *GATE, "--metric", name, status=0)
    gate("c.json", "r.json", *GATE, "--metric", name, status=1)


def change_gpu(path, **fields):
    edit(path, lambda root: root["devices"][0].update(fields))


@pytest.mark.parametrize("fields", [{"name": "Other"}, {"number_of_sms": 60}])
def test_another_gpu_is_incomplete_unless_that_is_meant(fields):
    suite("r/x.json")
    suite("c/x.json")
    change_gpu("c/x.json", **fields)
    assert conclusion("r", "c")["verdict"] == "incomplete"
    for fail_on in "regression", "slow":
        assert "add --ignore-devices" in gate("r", "c", "--fail-on", fail_on, status=2)
    gate("r", "c", "--fail-on", "added", status=0)
    gate("r", "c", *GATE, "--reference-devices", "0", "--compare-devices", "0", status=0)
    assert report("r", "c", *GATE, "--ignore-devices")["warnings"] == []


def test_a_slowdown_on_another_gpu_is_still_a_regression():
    suite("r/x.json")
    suite("c/x.json", {("sort", 1): 1.2})
    change_gpu("c/x.json", name="Other")
    assert conclusion("r", "c")["text"] == "Slower: 1 row, +20.0% in sort; also incomplete"
    gate("r", "c", *GATE, status=1)
    gate("r", "c", *GATE, "--ignore-devices", status=1)


@pytest.mark.parametrize("odd_round", ["r/round-1", "r/round-3", "c/round-1", "c/round-2"])
def test_another_gpu_in_any_round_is_incomplete(odd_round):
    for side in "rc":
        for number in range(1, 4):
            suite(f"{side}/round-{number}/x.json", sizes=[0])
    change_gpu(f"{odd_round}/x.json", name="Other")
    said = gate("r", "c", *GATE, status=2)
    assert "Other" in said and "--ignore-devices" in said
    gate("r", "c", *GATE, "--ignore-devices", status=0)


def append_shards(path, *shards):
    """Each shard is a GPU's name and the sizes that ran on it."""
    Path(path).parent.mkdir(exist_ok=True)
    for name, *sizes in shards:
        suite("shard.json", sizes=sizes, sidecars=False)
        change_gpu("shard.json", name=name)
        with open(path, "ab") as file:
            file.write(Path("shard.json").read_bytes())


@pytest.mark.parametrize("sides", [("h/1.json", "h/2.json"), ("--history", "h")])
@pytest.mark.parametrize(
    "after, differ",
    [
        ([("A", 0, 1), ("B", 2, 3)], None),
        ([("B", 2, 3), ("A", 0, 1)], None),
        ([("A", 0, 1), ("B", 2, 3), ("C", 4)], None),
        ([("A", 0, 1, 2, 3)], "[0] B vs. [0] A"),
        ([("B", 0, 1, 2, 3)], "[0] A vs. [0] B"),
        ([("A", 0, 1, 3), ("B", 2)], "[0] B vs. [0] A"),
        ([("B", 0, 1), ("A", 2, 3)], "[0] A vs. [0] B"),
    ],
)
def test_shards_may_be_on_other_gpus_if_each_state_keeps_to_one(sides, after, differ):
    append_shards("h/1.json", ("A", 0, 1), ("B", 2, 3))
    append_shards("h/2.json", *after)
    if differ:
        assert f"the devices differ ({differ})" in gate(*sides, *GATE, status=2)
    else:
        assert report(*sides, *GATE)["warnings"] == []


def test_a_state_that_returns_to_a_history_is_not_passed_against_another_gpu():
    for number, shard in enumerate([("B", 0, 1), ("B", 0, 1), ("A", 0), ("A", 0, 1)]):
        append_shards(f"h/{number}.json", shard)
    assert "the devices differ ([0] B vs. [0] A)" in gate("--history", "h", *GATE, status=2)
    append_shards("h/4.json", ("A", 0, 1))
    gate("--history", "h", *GATE, status=0)


@pytest.mark.parametrize(
    "earlier", [[("B", 2), ("A", 1)], [("B", 2), ("B", 2), ("B", 2), ("A", None), ("A", 1)]]
)
def test_a_historys_baseline_has_no_run_on_a_replaced_gpu(earlier):
    for number, (gpu, ms) in enumerate([*earlier, ("A", 1.5)]):
        write(f"h/{number}.json", [state(N=0)] + ([state(ms * 1e-3, N=1)] if ms else []))
        change_gpu(f"h/{number}.json", name=gpu)
    [row] = [r for r in report("--history", "h", *GATE, status=3)["rows"] if r["axes"]["N"] == 1]
    assert row["change"]["estimate"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "gpus, slowdown, status", [("BBBBBBBBAAAA", 1.5, 1), ("AAAAAAAAAABB", 1, 0)]
)
def test_a_gpu_may_be_replaced_in_any_shard_of_a_history(order, gpus, slowdown, status):
    Path("h").mkdir()
    for number, gpu in enumerate(gpus, 1):
        ms = {"A": 1, "B": 2}[gpu] * (slowdown if number == len(gpus) else 1)
        for name, each in [("A", state(N=0)), (gpu, state(ms * 1e-3, N=1))][::order]:
            write("shard.json", [each], sidecars=False)
            change_gpu("shard.json", name=name)
            with open(f"h/{number}.json", "ab") as file:
                file.write(Path("shard.json").read_bytes())
    gate("--history", "h", *GATE, status=status)


@pytest.mark.parametrize(
    "runs, slowdown, status",
    [
        ("BB BB BB BA AA", 1.5, 1),
        ("BB BB BB AB AA", 1.5, 1),
        ("B B B B B B A a a A", 1.3, 3),
        ("BB BB BB BB BB BA aa aa AA", 3, 1),
        ("AB AB AB AB AB AB BA", 1.5, 2),
    ],
)
def test_a_gpu_may_be_replaced_between_rounds_or_before_a_gap(runs, slowdown, status):
    """A letter is a round on that GPU. In lower case it lacks the row that gets slower."""
    for number, gpus in enumerate(runs.split(), 1):
        for index, gpu in enumerate(gpus, 1):
            seconds = {"A": 1e-3, "B": 2e-3}[gpu.upper()]
            factor = slowdown if number == len(runs.split()) else 1
            path = f"h/{number}/round-{index}/r.json"
            write(path, [state(seconds, N=0)] + [state(seconds * factor, N=1)] * gpu.isupper())
            change_gpu(path, name=gpu.upper())
    gate("--history", "h", *GATE, status=status)
    if status != 2:
        [row] = rows("--history", "h", "--ignore-devices", "-a", "N=1")
        assert row["change"]["estimate"] == pytest.approx(slowdown - 1, abs=0.01)


@pytest.mark.parametrize("key, value, status", [("num_cpus", 64, 2), ("host_name", "beta", 0)])
def test_another_processor_is_incomplete_but_another_host_name_is_not(key, value, status):
    context = {"host_name": "alpha", "num_cpus": 8}
    save("r.json", {"context": context, "benchmarks": repetitions("BM", 100)})
    save("c.json", {"context": {**context, key: value}, "benchmarks": repetitions("BM", 100)})
    gate("r.json", "c.json", *GATE, status=status)
    gate("r.json", "c.json", *GATE, "--ignore-devices", status=0)


@pytest.mark.parametrize("before, status", [(0.53, 1), (53, 0)])
def test_only_a_count_can_fall_to_zero(before, status):
    Path("r.csv").write_text(f"k,y\na,{before}\nb,2\n")
    Path("c.csv").write_text("k,y\na,0\nb,2\n")
    gate("r.csv", "c.csv", "--value", "y", "--less-is-better", "y", *GATE, status=status)


@pytest.mark.parametrize("condition", ["slow", "finding"])
@pytest.mark.parametrize("bytes_after, status", [(100, 0), (200, 1)])
def test_the_gates_on_the_view_cover_a_second_value(condition, bytes_after, status):
    for name, size in ("r.csv", 100), ("c.csv", bytes_after):
        Path(name).write_text(f"k,time_ms,peak_bytes\na,1.5,{size}\nb,2.5,{size}\n")
    values = "--value", "time_ms", "--value", "peak_bytes"
    gate("r.csv", "c.csv", *values, "--fail-on", condition, status=status)


def test_a_fraction_above_a_whole_minimum_rules_out_zero():
    Path("r.csv").write_text("k,y\na,2\na,2.5\na,2.7\n")
    Path("c.csv").write_text("k,y\na,0\na,0\na,0\n")
    gate("r.csv", "c.csv", "--value", "y", "--less-is-better", "y", *GATE, status=1)


def test_a_column_of_fractions_and_zeros_passes_against_itself():
    for number, value in enumerate((0, 0.5, 0.25), 1):
        Path(f"r/round-{number}").mkdir(parents=True)
        Path(f"r/round-{number}/t.csv").write_text(f"k,diff\na,{value}\n")
    gate("r", "r", "--value", "diff", *GATE, status=0)


@pytest.mark.parametrize("ref, cmp, status", [("XXX", "XX", 0), ("XY", "XY", 2), ("XX", "XXY", 2)])
def test_all_rounds_must_be_on_one_model(ref, cmp, status):
    for side, models in ("r", ref), ("c", cmp):
        for number, model in enumerate(models, 1):
            path = f"{side}/round-{number}/x.json"
            write(path, [state()])
            edit(path, lambda root: root["devices"][0].update(name=model))
    gate("r", "c", *GATE, status=status)


def test_a_gate_on_variants_says_what_a_tolerance_lets_through():
    for name, time in ("x", 1e-3), ("y", 1e-3), ("z", 3e-3):
        write(f"{name}.json", [state(time)])
    Path("own.toml").write_text('[tolerance.benchmarks]\nbench = "300%"\n')
    [warning] = report("x.json", "y.json", "z.json", "--config", "own.toml", *GATE)["warnings"]
    assert warning.startswith("tolerated: z against x: +200%") and "own.toml" in warning


@pytest.mark.parametrize("order", [1, -1])
def test_a_count_beside_a_time_is_exact_whichever_is_named_first(order):
    for name, spills in ("r.csv", 100), ("c.csv", 104):
        Path(name).write_text(f"k,latency,spills\na,10.5,{spills}\n")
    values = ["--value=latency", "--value=spills"][::order]
    assert "+4.0%" in gate("r.csv", "c.csv", *values, *GATE, status=1)


@pytest.mark.parametrize("ref", [[1000.5] * 3, [1000.5], [None, 1000.5, 1000.5]])
def test_a_peak_of_memory_is_exact_in_whichever_rounds_have_it(ref):
    for side, peaks in ("r", ref), ("c", [1050.5] * len(ref)):
        for number, peak in enumerate(peaks, 1):
            row = pytest_row("t", 1e-3, **({"peak_memory_mb": peak} if peak else {}))
            pytest_result(f"{side}/round-{number}/x.json", row)
    assert "+5.0%" in gate("r", "c", *GATE, status=1)
