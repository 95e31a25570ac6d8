"""--metric, --versus, and a result on its own."""

from pathlib import Path

import pytest
from nvbench_json import GPU, summarise
from program import edit, needs_cairo, report, rows, run, state, write

BANDWIDTH = "nv/cold/bw/global/bytes_per_second"


def with_summaries(path, center, summaries, hints=(), work=None):
    measured = state(center, N=1)
    if work:
        summaries = {**summaries, BANDWIDTH: work / summarise(measured)[GPU + "mean"]}
    measured.summaries = summaries
    write(path, [measured])

    def add_hints(root):
        for summary in root["benchmarks"][0]["states"][0]["summaries"]:
            summary.update({"hint": hint for tag, hint in hints if tag == summary["tag"]})

    edit(path, add_hints)


def judged(metric, *options):
    [row] = rows("r.json", "c.json", "--metric", metric, *options)
    return row["status"], row["reason"]


@pytest.mark.parametrize("rule", ["robust", "gap", "noise"])
def test_a_rate_takes_its_timings_verdict_and_falls_when_that_rises(rule):
    with_summaries("r.json", 1e-4, {}, work=1e6)
    with_summaries("c.json", 1.02e-4, {}, work=1e6)
    [time] = rows("r.json", "c.json", "--rule", rule)
    [rate] = rows("r.json", "c.json", "--rule", rule, "--metric", "bandwidth")
    assert (rate["status"], rate["reason"], rate["metric"]) == ("SLOW", time["reason"], "bandwidth")
    assert rate["diff"] == pytest.approx(1 / 1.02 - 1)
    assert rate["ref"]["center"] == pytest.approx(1e6 / time["ref"]["center"])
    assert rate["ref"]["noise"] == time["ref"]["noise"]


@pytest.mark.parametrize("time, status", [(2e-3, "SAME"), (1.9e-3, "FAST"), (2.1e-3, "SLOW")])
def test_twice_the_work_in_twice_the_time_is_the_same_rate(time, status):
    with_summaries("r.json", 1e-3, {}, work=1e6)
    with_summaries("c.json", time, {}, work=2e6)
    assert judged("bandwidth")[0] == judged("bandwidth", "--rule", "robust")[0] == status


@pytest.mark.parametrize(
    "tag, hint, ref, cmp, verdict",
    [
        ("nv/batch/time/gpu/mean", "duration", 1.0, 1.06, ("SLOW", "single_measurement")),
        ("nv/batch/time/gpu/mean", "duration", 1.0, 1.04, ("AMBG", "single_measurement")),
        ("nv/cupti/hit_rate", "percentage", 0.5, 0.6, ("FAST", "single_measurement")),
        ("nv/cupti/mine", "item_rate", 6.0, 5.0, ("SLOW", "single_measurement")),
        ("mine", None, 6.0, 5.0, ("FAST", "single_measurement")),
        ("peak_memory_usage", "bytes", 1000, 1004, ("SAME", "exact_value")),
        ("peak_memory_usage", "bytes", 1000, 1006, ("SLOW", "exact_value")),
        ("spills", None, 0, 0, ("SAME", "exact_value")),
        ("spills", None, 0, 8, ("SLOW", "exact_value")),
        ("spills", None, 8, 0, ("FAST", "exact_value")),
    ],
)
def test_nvbench_s_rules_judge_a_summary_by_its_kind(tag, hint, ref, cmp, verdict):
    with_summaries("r.json", 1e-4, {tag: ref}, [(tag, hint)])
    with_summaries("c.json", 1e-4, {tag: cmp}, [(tag, hint)])
    assert judged(tag, "--rule", "robust") == judged(tag, "--rule", "noise") == verdict
    if "batch" in tag:
        assert judged("batch", "--rule", "robust") == verdict


@pytest.mark.parametrize(
    "tag, hint, ref, cmp, verdict",
    [
        ("nv/batch/time/gpu/mean", "duration", 1.0, 1.1, ("SLOW", "beyond_tolerance")),
        ("nv/batch/time/gpu/mean", "duration", 1.0, 1.0, ("SAME", "within_tolerance")),
        ("nv/cupti/hit_rate", "percentage", 0.5, 0.8, ("FAST", "beyond_tolerance")),
        ("nv/cupti/mine", "item_rate", 6.0, 4.0, ("SLOW", "beyond_tolerance")),
        ("mine", None, 6.0, 4.0, ("FAST", "beyond_tolerance")),
        ("mine", None, 6.0, 6.15, ("AMBG", "interval_undecided")),
        ("peak_memory_usage", "bytes", 1000, 1019, ("SAME", "exact_value")),
        ("peak_memory_usage", "bytes", 1000, 1020, ("SLOW", "exact_value")),
        ("peak_memory_usage", "bytes", 1020, 1000, ("FAST", "exact_value")),
        ("spills", None, 0, 0, ("SAME", "exact_value")),
        ("spills", None, 0, 8, ("SLOW", "exact_value")),
        ("spills", None, 8, 0, ("FAST", "exact_value")),
    ],
)
def test_a_summary_is_judged_by_its_kind(tag, hint, ref, cmp, verdict):
    with_summaries("r.json", 1e-4, {tag: ref}, [(tag, hint)])
    with_summaries("c.json", 1e-4, {tag: cmp}, [(tag, hint)])
    assert judged(tag) == verdict


@pytest.mark.parametrize(
    "hint, value, cells",
    [
        ("bytes", 3 << 20, "Ref Size|3.000 MiB"),
        ("byte_rate", 2.5e9, "Ref Rate|2.500 GB/s"),
        ("percentage", 0.25, "Ref Value|25.000%"),
        ("duration", 0.25, "Ref Time|250.000 ms"),
        ("sample_size", 12, "Ref Count| 12 "),
    ],
)
def test_units_follow_the_hint(hint, value, cells):
    with_summaries("r.json", 1e-4, {"mine": value}, [("mine", hint)])
    text = run("r.json", "r.json", "--metric", "mine").stdout
    assert all(cell in text for cell in cells.split("|")) and "--metric mine" in text


def test_a_tag_may_name_one_statistic():
    [row] = rows("a", "b", "-b", "memcpy", "-a", "Elements=2^28", "--focus-devices", "0,0")
    for tag, key in (("min", "low"), ("median", "center")):
        [found] = rows(
            *"a b -b memcpy -a Elements=2^28 --focus-devices 0,0 --metric".split(), GPU + tag
        )
        assert found["cmp"]["center"] == row["cmp"][key]


def test_a_missing_metric_is_unknown_on_a_row_and_an_error_everywhere():
    with_summaries("r.json", 1e-4, {})
    with_summaries("c.json", 1e-4, {"mine": 2.0})
    assert judged("mine") == ("????", "timing_center_missing")
    assert "nearest: mine" in run("r.json", "c.json", "--metric", "mien", status=2).stderr
    lines = [line.split() for line in run("r.json", "c.json", "--list-metrics").stdout.splitlines()]
    assert lines[1] == ["gpu", "s", "less", "1", "1", GPU[:-1]]
    assert ["mine", "-", "less", "0", "1"] in lines


def test_versus_pairs_the_states_that_differ_only_there():
    found = report("b/sort/keys.json", "--versus", "t=F32,F64", "--sort", "input")
    alone = {
        (row["cmp_device"], *row["axes"].values()): row["cmp"]["center"]
        for row in rows("b/sort/keys.json", "./b/sort/keys.json")
    }
    assert len(found["rows"]) == 8 and found["cmp_title"] == "t=F64"
    for row in found["rows"]:
        [elements] = row["axes"].values()
        assert row["ref"]["center"] == alone[row["cmp_device"], "F32", elements]
        assert row["cmp"]["center"] == alone[row["cmp_device"], "F64", elements]
    assert found["command"].startswith("nvtui b/sort/keys.json --versus t=F32,F64")
    run("b/sort/keys.json", "--versus", "T=F32,F64", "--fail-on", "slow", status=1)


@pytest.mark.parametrize(
    "spec", ["N=2^4,2^5", "N[pow2]=4,5", "N=[16, 32.0]", "T=pair<a, b>,pair<c, d>"]
)
def test_versus_takes_numbers_by_value_and_commas_in_brackets(spec):
    types = ["pair<a, b>", "pair<c, d>"]
    write(
        "x.json", [state(n * k * 1e-6, N=n, T=t) for n in (16, 32) for k, t in enumerate(types, 1)]
    )
    assert [row["diff"] for row in rows("x.json", "--versus", spec)] == pytest.approx([1, 1])


def test_versus_devices_is_the_device_lists_without_their_warning():
    found = report("b", "--versus", "Device=1,0")
    assert found["rows"] == rows("b", "b", "--reference-devices", "1", "--compare-devices", "0")
    assert found["warnings"] == []


def test_versus_accounts_for_what_it_leaves_out():
    write("x/one.json", [state(T="A", N=1), state(T="B", N=1), state(T="A", N=2)])
    write("x/other.json", [state(N=1)])
    found = report("x", "--versus", "T=A,B")
    assert [row["status"] for row in found["rows"]] == ["SAME", "REMOVED"]
    assert found["warnings"] == ["1 benchmark without both of T=A,B is hidden"]


@pytest.mark.parametrize(
    "spec, message",
    [
        ("T=F32", "two or more of its values"),
        ("=F32,F64", "expected an axis"),
        ("Elements=2^16,65536", "are the same"),
        ("Elemnts=1,2", "nearest: Elements{io}"),
        ("T=F32,F65", "no state has T=F65; nearest: F64"),
        ("Device=0,7", "ran on device 7"),
    ],
)
def test_a_bad_versus(spec, message):
    assert message in run("b", "--versus", spec, status=2).stderr


def test_a_lone_result_has_one_side_and_no_verdicts():
    text = run("-", input=Path("a/copy.json").read_text(), cwd="a").stdout
    assert "8 states" in text and "| Samples |" in text and "568.960 us" in text
    assert not any(word in text for word in ("Ref", "SAME", "Status", "geomean", "→"))


def test_a_statistic_alone_is_that_of_the_main_time():
    short, full = (rows("a", "b", "--metric", name) for name in ("min", GPU + "min"))
    assert [{**row, "metric": "min"} for row in full] == short


def test_the_last_part_of_a_tag_names_it():
    with_summaries("r.json", 1e-4, {"nv/cupti/spills": 0})
    with_summaries("c.json", 1e-4, {"nv/cupti/spills": 12})
    assert judged("spills") == judged("nv/cupti/spills")


def test_a_change_from_zero_leads_the_report_without_a_percentage():
    with_summaries("r.json", 1e-4, {"spills": 0})
    with_summaries("c.json", 1e-4, {"spills": 12})
    assert "- **from 0** bench, N=1: 0 → 12\n" in run("r.json", "c.json", "--metric=spills").stdout


@needs_cairo
def test_a_lone_results_bars_are_its_values():
    write("r.json", [state(1e-4, N=1), state(2e-4, N=2)])
    write("c.json", [state(2e-4, N=1), state(1e-4, N=2)])
    bars = []
    for name in ("r.json", "c.json"):
        Path(name).replace("one.json")
        run("one.json", "--plot", "--plot-output", "bars.svg")
        bars.append([tag for tag in Path("bars.svg").read_text().split("<") if "fill-rule" in tag])
    assert bars[0] != bars[1]
