"""--group-by, --heat-map, and how findings reach the report and the gate."""

import csv
import io
import json
import math
import re
import shlex
from pathlib import Path

import pytest
from program import needs_cairo, report, rows, run, state, write


@pytest.mark.parametrize("filters", [[], ["--status", "slow,ambg"], ["-a", "Elements>=2^24"]])
def test_a_pivot_sums_up_exactly_the_rows_shown(filters):
    groups = {}
    for row in rows("a", "b", *filters):
        groups.setdefault((row["axes"].get("T{ct}"), row["axes"]["Elements{io}"]), []).append(row)
    lines = report("a", "b", "--group-by", "T,Elements", *filters)["pivot"]
    assert len(lines) == len(groups)
    for line in lines:
        members = groups[tuple(line["axes"].values())]
        diffs = [row["diff"] for row in members if row["diff"] is not None]
        assert (line["rows"], line["best"], line["worst"]) == (len(members), min(diffs), max(diffs))
        assert line["summary"]["slow"] == sum(row["status"] == "SLOW" for row in members)
        assert line["summary"]["geomean"] == pytest.approx(
            math.prod(1 + diff for diff in diffs) ** (1 / len(diffs))
        )


def first_column(*options):
    text = run(*options, "--format", "csv").stdout
    return [line[0] for line in csv.reader(io.StringIO(text))]


def test_numbers_rise_and_other_values_keep_their_order():
    values = [(100, "z", 1.0), (9, "a", 1.5), (20, "m", 0.5)]
    write("r.json", [state(N=n, T=t) for n, t, _ in values])
    write("c.json", [state(1e-4 * factor, N=n, T=t) for n, t, factor in values])
    assert first_column("r.json", "c.json", "--group-by", "N") == ["N", "9", "20", "100"]
    assert first_column("r.json", "c.json", "--group-by", "T") == ["T", "z", "a", "m"]
    assert first_column("r.json", "c.json", "--group-by", "T", "--sort", "diff")[1:] == list("azm")


def test_rows_without_a_value_come_after_the_benchmarks_without_the_axis():
    names = ["a", "a/Benchmark:3", "a/Benchmark:1", "b"]
    entries = [{"name": name, "real_time": 1, "cpu_time": 1, "time_unit": "us"} for name in names]
    Path("g.json").write_text(json.dumps({"context": {}, "benchmarks": entries}))
    lines = first_column("g.json", "g.json", "--group-by", "Benchmark")
    assert lines[1:] == ["1", "3", "g.json: b", ""]


@pytest.mark.parametrize(
    "given, wanted",
    [
        ("4096x4096 512x512 512x64", "512x64 512x512 4096x4096"),
        ("I16 F64 I8 F32 bool", "I8 I16 F32 F64 bool"),
        ("small medium large", "small medium large"),
        ("auto 0.5 0.25 -1", "-1 0.25 0.5 auto"),
    ],
)
def test_numbers_in_text_values_rise(given, wanted):
    write("r.json", [state(T=t, N=1) for t in given.split()])
    for option in ("--group-by", "--heat-map"):
        lines = report("r.json", "r.json", option, "T,N")["pivot"]
        assert [line["axes"]["T"] for line in lines] == wanted.split()


def test_names_sort_in_natural_order():
    for name in ("copy_16", "copy_128", "copy_8"):
        write(f"suite/{name}.json", [state()])
    files = [row["file"] for row in rows("suite", "suite", "--sort", "name")]
    assert [file.split(".")[0] for file in files] == ["copy_8", "copy_16", "copy_128"]


@pytest.mark.parametrize("sources", [2, 3])
def test_a_large_and_nearly_empty_heat_map_is_listed(sources):
    for count, is_listed in ((100, False), (101, True)):
        write("r.json", [state(M=n, N=n) for n in range(count)], sidecars=False)
        text = run(*["r.json"] * sources, "--heat-map", "M,N").stdout
        assert ("its cells are listed" in text) == is_listed
        table = [line for line in text.split("y M and N")[1].splitlines() if "|" in line]
        assert len(table) == 2 + count and (table[0].count("|") < 20) == is_listed


def test_benchmark_and_device_work_as_axes():
    lines = report("a", "b", "--group-by", "benchmark,Device")["pivot"]
    summaries = [group["summary"] for group in report("a", "b")["groups"]]
    assert [line["summary"]["geomean"] for line in lines] == [s["geomean"] for s in summaries]


def test_a_heat_map_is_a_grid_whose_command_gives_it_again():
    text = run("a", "b", "-f", "sort", "--heat-map", "T,Elements").stdout
    table = [
        [c.strip() for c in line.split("|")[1:-1]] for line in text.splitlines() if "|" in line
    ]
    assert table[0] == ["T", "2^16", "2^20", "2^24", "2^28"]
    assert table[4] == ["F64", "-0.7%", "+0.1%", "🔴 +9.9%", "🔴 +10.0%"]
    assert run(*shlex.split(text.splitlines()[-2])[1:]).stdout == text


@pytest.mark.parametrize("size", [64, 300, 700, 1500])
def test_a_grouped_report_fits_a_size(size):
    text = run("a", "b", "--group-by", "Elements,T", "--max-bytes", size).stdout
    assert len(text.encode()) <= size and "left out" in text.lower()


@pytest.mark.parametrize("view", [("--group-by", "N"), ("--heat-map", "N,T")])
@pytest.mark.parametrize("paths", ["x y", "x y z"])
def test_a_grouped_report_keeps_its_largest_change_and_counts_lines(view, paths):
    for path, factor in ("x", 1), ("y", 1.1), ("z", 1):
        times = [1e-4 * (3 if path == "y" and n == 59 else factor) for n in range(60)]
        write(f"{path}/r.json", [state(times[n], N=n, T=t) for n in range(60) for t in "ab"])
    text = run(*paths.split(), *view, "--max-bytes", 1400).stdout
    shown = re.findall(r"(?m)^\| (\d+) \|", text.split("## By N")[1])
    assert "59" in shown and f"bytes: {60 - len(shown)} lines, of which" in text


def test_a_line_that_looks_worse_outlasts_those_that_do_not():
    for path, last in ("x.csv", 100), ("y.csv", 130):
        lines = ["N,time", *(f"{n},100" for n in range(99)), f"99,{last}"]
        Path(path).write_text("\n".join(lines) + "\n")
    text = run("x.csv", "y.csv", "--value", "time", "--group-by", "N", "--max-bytes", 1500).stdout
    assert "| 99 | 1 | +30.0% |" in text and "| 98 |" not in text


def test_bad_groupings():
    assert "nearest: Elements{io}" in run("a", "b", "--group-by", "Elemnts").stderr
    assert "two axes" in run("a", "b", "--heat-map", "T", status=2).stderr
    assert "an axis, or two" in run("a", "b", "--group-by", "a,b,c", status=2).stderr
    assert "two paths" in run("a", "--group-by", "T", status=2).stderr


@needs_cairo
def test_the_picture_of_a_grouped_view_is_its_heat_map():
    run("a", "b", "--heat-map", "T,Elements", "--plot-output", "heat.svg")
    tints = "rgb(94.901961%,69.411765%,51.372549%)"
    assert tints in Path("heat.svg").read_text().replace(", ", ",")


def planted(factor, spread):
    """Rows with T=B are slower by the factor. The samples of each row scatter by `spread`."""
    for name, slowdown in (("r.json", 1), ("c.json", factor)):
        states = [state(T=t, N=n) for t in "ABC" for n in range(1, 13)]
        for each in states:
            center = 1e-4 * each.axes["N"] * (slowdown if each.axes["T"] == "B" else 1)
            each.times = [center * (1 + spread * (i * 7 % 400) / 400) for i in range(400)]
            each.clocks = [1e9] * 400
        write(name, states)


def test_findings_lead_the_report_and_a_slower_one_fails_the_gate():
    planted(1.1, 0.002)
    text = run("r.json", "c.json", "--fail-on", "finding", status=1).stdout
    assert text.index("## Findings") < text.index("## Largest regressions")
    assert "- 🔴 **+10.0%** bench, T=B: 12 rows\n" in text
    assert "no finding" not in text
    run("c.json", "r.json", "--fail-on", "finding")
    run("r.json", "c.json", "--fail-on", "finding", "--set", "findings.min_change=20%")
    run("r.json", "c.json", "--fail-on", "finding", "-a", "T!=B")
    run("r.json", "c.json", "--fail-on", "finding", "--status", "same", status=1)


def test_two_round_medians_are_not_taken_for_neighbouring_ticks():
    for name, center in (("r.json", 2e-6), ("c.json", 3e-6)):
        measured = state()
        measured.times = [center * (1 + (i - 20) / 2000) for i in range(41)]
        measured.clocks = [1e9] * 41
        write(name, [measured])
    [row] = rows("r.json", "c.json", "--rule", "robust")
    assert (row["status"], row["warnings"]) == ("SLOW", [])


def test_a_finding_that_no_row_shows_by_itself_passes_the_gate_on_findings():
    planted(1.04, 0.55)
    view = report("r.json", "c.json", "--fail-on", "slow,finding")
    assert [(each["region"], each["confirmed"]) for each in view["findings"]] == [({"T": ["B"]}, 0)]


def test_a_finding_under_the_tolerance_is_labelled_and_fails_only_the_gate_on_findings():
    planted(1.04, 0.1)
    words = "r.json", "c.json", "--tolerance", 10, "--fail-on"
    text = run(*words, "slow,regression").stdout
    assert "**+4.0%** bench, T=B: 12 rows, under the tolerance" in text
    run(*words, "finding", status=1)
