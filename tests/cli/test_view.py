"""The options that make up a view, through the JSON report."""

import math
import shlex

import pytest
from program import report, rows, run, state, write


def statuses(*arguments):
    return [row["status"] for row in rows(*arguments)]


@pytest.mark.parametrize(
    "rule, lower_clock, two_modes",
    [
        ("interval", "clock_changed", ("SAME", "within_tolerance")),
        ("robust", "bulk_cycle_gap_not_confirmed", ("AMBG", "bulk_time_support_mismatch")),
    ],
)
def test_the_fixtures_tell_their_story(rule, lower_clock, two_modes):
    found = {
        (row["file"], *row["axes"].values(), row["cmp_device"]): (row["status"], row["reason"])
        for row in rows("a", "b", "--rule", rule)
    }
    assert {key for key, verdict in found.items() if verdict[0] == "SLOW"} == {
        ("sort/keys.json", "F64", 1 << power, device) for power in (24, 28) for device in (0, 1)
    }
    assert {key[0] for key, verdict in found.items() if verdict[0] == "FAST"} == {"copy.json"}
    assert found["reduce.json", "cub::Sum<int>", 1 << 28, 0] == ("AMBG", lower_clock)
    assert found["reduce.json", "cub::Max<float>", 1 << 24, 0] == two_modes
    assert found["reduce.json", "cub::Max<float>", 1 << 28, 1] == ("????", "state_skipped")
    assert found["reduce.json", "cub::ArgMin<float>", 1 << 24, 0] == ("ADDED", None)


def test_totals_and_geomean_are_those_of_the_rows_overall_and_by_group():
    whole = report("a", "b")
    for group in [{"summary": whole["summary"]}, *whole["groups"]]:
        mine = [
            row
            for row in whole["rows"]
            if all(row[key] == group[key] for key in ("file", "cmp_device") if key in group)
        ]
        ratios = [math.log1p(row["diff"]) for row in mine if row["diff"] is not None]
        assert group["summary"]["total"] == sum(row["status"] != "ADDED" for row in mine)
        assert group["summary"]["slow"] == sum(row["status"] == "SLOW" for row in mine)
        assert group["summary"]["geomean"] == pytest.approx(math.exp(sum(ratios) / len(ratios)))


@pytest.mark.parametrize(
    "options, total",
    [
        ("-f ^radix$", 24),
        ("-f !sort/", 16),
        ("-b memcpy -b base", 16),
        ("-a Elements>=2^24", 24),
        ("-a T=F64 -a Elements[pow2]=[16:24:8]", 4),
        ("-b radix -a T=F64 -b memcpy", 16),
        ("-b radix -a T=F64 -b radix -a T=I32", 16),
        ("-a Elements=2^28 -b radix -a T!=F64 -b base", 8),
        ("--focus copy.json:memcpy --focus-devices 1,1", 4),
        ("--reference-devices 0,0 --compare-devices 1,0", 40),
    ],
)
def test_filters_change_the_totals(options, total):
    assert report("a", *options.split(), "b")["summary"]["total"] == total


def test_status_and_least_diff_hide_rows_but_not_totals():
    view = report("a", "b", "--status", "slow,unknown", "--threshold-diff", "10%")
    assert [row["status"] for row in view["rows"]] == ["SLOW", "SLOW", "????"]
    assert view["summary"] == report("a", "b")["summary"]


def test_triage_order():
    """The row that only a lower clock excuses looks worse, so it follows the slow ones."""
    assert statuses("a", "b")[:13] == ["SLOW"] * 4 + ["AMBG", "????"] + ["FAST"] * 6 + ["SAME"]
    seen = statuses("a", "b", "--rule", "robust")
    assert seen[:12] == ["SLOW"] * 4 + ["????"] + ["FAST"] * 6 + ["AMBG"]
    assert "AMBG" not in seen[-22:]
    sizes = [abs(row["diff"]) for row in rows("a", "b", "--status", "fast")]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(
    "key, size",
    [
        ("diff", lambda row: -row["diff"]),
        ("absdiff", lambda row: -abs(row["diff"])),
        ("time", lambda row: -row["cmp"]["center"]),
        ("name", lambda row: row["file"]),
        ("noise", lambda row: -max(row["ref"]["noise"], row["cmp"]["noise"])),
    ],
)
def test_sorts_are_stable_both_ways(key, size):
    judged = ("a", "b", "--status", "slow,fast,same,ambg")
    as_input = rows(*judged, "--sort", "input")
    assert rows(*judged, "--sort", key) == sorted(as_input, key=size)
    assert rows(*judged, "--sort", key, "--reverse") == sorted(as_input, key=size, reverse=True)


def test_rule_preset_and_set():
    write("x.json", [state(1e-4)])
    write("y.json", [state(1.009e-4)])
    assert statuses("x.json", "y.json", "--tolerance", 5) == ["SAME"]
    assert statuses("x.json", "y.json", "--rule", "robust") == ["SLOW"]
    assert statuses("x.json", "y.json", "--preset", "strict") == ["AMBG"]
    assert statuses("x.json", "y.json", "--set", "clear_gap.relative=0.1%", "--preset=strict") == [
        "SLOW"
    ]
    assert statuses("x.json", "x.json", "--rule", "gap") == ["AMBG"]
    assert statuses("x.json", "x.json", "--rule", "noise") == ["SAME"]


@pytest.mark.parametrize(
    "options, message",
    [
        ("-b memcyp", "no benchmark is named 'memcyp'; nearest: memcpy"),
        ("-f radx", "no benchmark matches the regex 'radx'; nearest: radix"),
        ("-a Elemnts=1", "no benchmark has the axis 'Elemnts'; nearest: Elements{io}"),
        ("-a Elements=2^21", "nearest: 2^20"),
        ("-a T=F64", "2 benchmarks without the axis 'T' are hidden"),
    ],
)
def test_a_filter_says_what_it_missed(options, message):
    done = run("a", "b", *options.split())
    assert message in done.stderr and message in done.stdout.replace("`", "")


def test_the_printed_command_reproduces_the_report():
    first = run(
        "--sort=noise",
        "a",
        "-a",
        "Elements>=2^20",
        "-b",
        "base",
        "-aOp=cub::Sum<int>",
        "-b",
        "radix",
        "b",
        "--set",
        "same.center_relative=0.7%",
        "--preset",
        "strict",
        "--reverse",
        "-f",
        "it's|e",
        "--status",
        "same,slow",
        "--threshold-diff",
        "0.01",
        "--compare-devices",
        "1,0",
        "--ignore-devices",
        "--rule",
        "noise",
        "--display",
        "explain",
        "--max-bytes",
        "9000",
    ).stdout
    command = shlex.split(first.splitlines()[-2])
    assert "SLOW" in first and run(*command[1:]).stdout == first


def test_for_a_program_a_lone_result_stands_on_both_sides():
    by_medians = "--sort", "input", "--rule", "robust"
    assert rows("a", *by_medians) == rows("a", "a", *by_medians)
    assert all(row["ref"] == row["cmp"] and not row["diff"] for row in rows("a"))
    assert statuses("a", "--sort", "input") == statuses("a", "a", "--sort", "input")


def test_any_number_of_jobs_gives_the_same_report():
    assert len({run("a", "b", "--format", "json", "-j", jobs).stdout for jobs in (1, 2, 9)}) == 1


@pytest.mark.parametrize(
    "options, message",
    [
        ("", "expected two paths"),
        ("a --fail-on slow", "needs two paths"),
        ("a b --versus T=F32,F64", "takes one path"),
        ("a b --sort", "needs a value"),
        ("a b --stat slow", "nearest: --status"),
        ("a b --reverse=1", "takes no value"),
        ("a b -f T[", "bad regex 'T['"),
        ("a b -a T", "bad axis filter 'T': expected"),
        ("a b " * 9, "folders round-1, round-2"),
        ("a b --status bad", "'bad'"),
        ("a b --set same.overlap_fraction=2", "between 0 and 1"),
        ("a b --threshold-diff nan", "'nan'"),
        ("a b --set same.centre=1", "nearest: same.center_relative"),
        ("a b --rule x", "unknown rule"),
        ("a b --reference-devices 5", "nothing in a ran on device 5"),
        ("a b -j 0", "--jobs"),
        ("a b --reference-devices 0 --compare-devices 0,1", "pair by position"),
    ],
)
def test_bad_usage(options, message):
    done = run(*options.split(), status=2)
    assert message in done.stderr and not done.stdout


@pytest.mark.parametrize("name", ["sort/keys.json:radix", "sort/keys.json: radix", "keys: radix"])
def test_a_name_can_be_typed_back_as_it_is_shown(name):
    assert len(rows("a", "b", "-f", name)) == 24


@pytest.mark.parametrize(
    "options, warning",
    [
        ("-b sort/keys.json:radix", "named 'sort/keys.json:radix'; nearest: radix"),
        ("-a T=F32,F64", "several values are written T=[A,B]"),
        ("--marked deadbeef0000", "no marked row"),
        ("--focus-devices 0,1", "no row is on the device pair"),
        ("--set clear_gap.relative=2", "clear_gap.relative is 200%; 2% would be written 0.02"),
    ],
)
def test_a_likely_slip_is_pointed_out(options, warning):
    assert warning in run("a", "b", *options.split()).stderr
    assert not run("a", "b").stderr


def test_a_status_can_be_named_as_it_is_shown():
    assert statuses("a", "b", "--status", "????") == ["????"]


def test_a_comma_in_a_template_is_not_taken_for_a_list():
    warning = run("a", "b", "-a", "Op=cub::Pair<int,int>").stderr
    assert "no row matches" in warning and "several values" not in warning
