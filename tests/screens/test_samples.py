"""The sample view."""

import json
import os
import random
import re
from pathlib import Path

import pytest
from nvbench_json import State
from program import state, write
from terminal import Terminal


def test_histograms_figures_and_evidence_fit_80_columns():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.press("Enter")
        terminal.wait("REF  300 samples", "CMP  300 samples", "█", "●", "median", "p95", "1.348")
        terminal.wait("SLOW: +12.0%", gone=["SAME needs", "gap rule", "clear_gap"])
        terminal.type("\t" * 5)
        terminal.wait("[rules]", "gap rule: SLOW", "clear_gap_confirmed_by_bulk_cycles")
        assert terminal.line("✓ change").split()[-3:] == ["11.97%", ">=", "2%"]
        terminal.type("tklq")
        terminal.wait("Evidence: robust rule", "interval rule: SLOW")
        assert terminal.line("gap in cycles").split()[-3:] == ["11.61%", ">=", "0.5%"]
        terminal.type("tkhqnnnn")
        terminal.wait("interval rule: FAST", "7/41", "Evidence: interval rule")
        terminal.press("Escape")
        terminal.wait("Ref Time", "7/41")


def test_repeated_runs_get_one_answer_from_all_of_nvbenchs_rules(h200):
    with Terminal(h200 / "before", h200 / "after", size=(80, 24)) as terminal:
        terminal.type("\n" + "\t" * 5)
        terminal.wait("interval rule: SLOW", "NVBench's rules: SLOW", gone=["runs rule"])


def test_the_mark_for_the_median_is_at_the_median_under_every_rule():
    skewed = [1e-4 * (1 + 0.001 * i + 0.2 * (i >= 55)) for i in range(100)]
    write("x.json", [State({}, times=skewed)])
    write("y.json", [State({}, times=[time * 1.01 for time in skewed])])
    marks = []
    for rule in ("interval", "robust"):
        with Terminal("x.json", "y.json", "--rule", rule) as terminal:
            terminal.press("Enter")
            lines = terminal.wait("● median", "─●─").splitlines()
            marks.append([line.index("●") for line in lines if "─●─" in line])
    assert marks[0] == marks[1] and len(marks[0]) == 2


def test_its_keys():
    with Terminal("a", "b", size=(120, 36)) as terminal:
        terminal.press("Enter")
        terminal.wait("time, 114 bins")
        for key, sign in [
            ("b", "time, 56 bins"),
            ("B", "time, 114 bins"),
            ("B", "already as fine"),
            ("L", "bins, log"),
            ("zz", "log, 4x"),
            ("ZZZ", "log, all"),
            ("u", "Mcyc"),
        ]:
            terminal.type(key)
            terminal.wait(sign)


def test_an_outlier_is_counted_and_does_not_flatten_the_picture():
    times = [1e-4 * (1 + i % 50 / 1000) for i in range(200)]
    write("x.json", [State({}, times=times)])
    write("y.json", [State({}, times=[*times, 1.0])])
    with Terminal("x.json", "y.json") as terminal:
        terminal.press("Enter")
        screen = terminal.wait("outside 1 ▸", "100 us")
        assert max(sum(glyph in "▁▂▃▄▅▆▇█" for glyph in line) for line in screen.splitlines()) > 40


def triangle(center, spread):
    draw = random.Random(1).triangular
    return [draw(center - spread / 2, center + spread / 2) for _ in range(400)]


def bar_columns(text, side):
    """How many columns have a bar, in the widest line on that side of the break."""
    at = next(line for line in text.splitlines() if " // " in line).index("//")
    halves = [line[:at] if side == "left" else line[at:] for line in text.splitlines()]
    return max(sum(glyph in "▁▂▃▄▅▆▇█" for glyph in half) for half in halves)


@pytest.mark.parametrize(
    "ref, cmp", [((1e-4, 1e-6), (3e-4, 1e-6)), ((5e-3, 1e-4), (1e-5, 1e-7))], ids=["like", "unlike"]
)
def test_far_histograms_get_a_broken_axis_on_which_both_have_a_shape(ref, cmp):
    write("x.json", [State({}, times=triangle(*ref))])
    write("y.json", [State({}, times=triangle(*cmp))])
    with Terminal("x.json", "y.json", size=(80, 24)) as terminal:
        for key, sign in (("", "Ref Time"), ("\n", "[histogram]")):
            terminal.type(key)
            text = terminal.wait(sign, " // ", "█")
            assert bar_columns(text, "left") >= 10 and bar_columns(text, "right") >= 10, text
        terminal.type("Z")
        terminal.wait(", all", gone=["//"])
        terminal.type("z\t")
        terminal.wait("[cumulative]", " // ")
        terminal.type("\t")
        terminal.wait("[order]", " // ", gone=["⠈─"])


def test_a_break_shows_in_ascii_and_the_samples_in_it_are_counted():
    write("x.json", [State({}, times=[*triangle(1e-4, 1e-6), 1.5e-4, 2e-4, 2.5e-4])])
    write("y.json", [State({}, times=triangle(3e-4, 1e-6))])
    with Terminal("x.json", "y.json", size=(80, 24), environment="LC_ALL=C") as terminal:
        terminal.press("Enter")
        assert terminal.wait(" // ", "3 in the axis break", "100.0", "300.0").isascii()


def test_near_histograms_share_an_unbroken_axis():
    write("x.json", [State({}, times=triangle(1e-4, 1e-6))])
    write("y.json", [State({}, times=triangle(1.015e-4, 1e-6))])
    with Terminal("x.json", "y.json") as terminal:
        terminal.press("Enter")
        assert "//" not in terminal.wait("[histogram]", "█")


def test_variants_far_apart_get_a_break_between_each_cluster():
    for name, center in zip("wxyz", (1e-4, 1.002e-4, 2e-4, 4e-4)):
        write(f"{name}.json", [State({}, times=triangle(center, 1e-6))])
    with Terminal("w.json", "x.json", "y.json", "z.json", size=(120, 36)) as terminal:
        terminal.press("Enter")
        assert terminal.wait(" // ", "█").count("//") == 2
        terminal.type("z")
        terminal.wait("2x", gone=["//"])


def test_without_sidecars_it_draws_intervals_and_says_how_to_get_samples():
    write("x.json", [state()], sidecars=False)
    with Terminal("x.json", "x.json", size=(80, 24)) as terminal:
        terminal.press("Enter")
        terminal.wait("--jsonbin", "──●──")


def test_a_missing_sidecar_shows_on_its_row():
    os.remove("b/sort/keys.json-bin/11.bin")
    with Terminal("a", "b") as terminal:
        terminal.wait("SLOW !", "1 warning")
        terminal.press("Enter")
        terminal.wait("keys.json-bin/11.bin is missing", "REF  300 samples", "CMP  no samples")


@pytest.mark.parametrize("other", ["a/sort/keys.json-bin/10.bin", os.devnull])
@pytest.mark.parametrize("rule", ["interval", "robust"])
def test_sidecars_that_changed_under_the_table_are_noticed(rule, other):
    with Terminal("a", "b", "--rule", rule, size=(140, 40)) as terminal:
        terminal.wait("SLOW: +12.0%", gone=["have changed"])
        Path("b/sort/keys.json-bin/10.bin").write_bytes(Path(other).read_bytes())
        terminal.type("j")
        terminal.wait("sample files have changed")


def test_repetitions_of_another_tool_are_a_histogram():
    measured = [{"name": "BM/8", "real_time": 50 + i % 7} for i in range(30)]
    Path("x.json").write_text(
        json.dumps({"benchmarks": [*measured, {"name": "BM/9", "real_time": 1}]})
    )
    with Terminal("x.json", "x.json", "--sort", "input") as terminal:
        terminal.press("Enter")
        terminal.wait("REF  30 samples", "█", " ns ")
        terminal.type("j")
        terminal.wait("REF  no samples", "AMBG", "--benchmark_repetitions", gone=["--jsonbin"])


def test_the_pages_name_what_they_show():
    steady = [1e-4 * (1 + 0.001 * (i * 7 % 10)) for i in range(200)]
    slowed = [time * (1 if i < 120 else 1.25) for i, time in enumerate(steady)]
    write("r.json", [State({"N": 1}, 0, steady, [2e9] * 200)])
    write("c.json", [State({"N": 1}, 0, slowed, [2e9] * 120 + [1.6e9] * 80)])
    with Terminal("r.json", "c.json", size=(120, 36)) as terminal:
        terminal.type("\n")
        terminal.wait(
            "CMP shows throttling (1600 MHz, not 2000, in 40% of the samples), drift",
            "two modes",
            "To settle it, ",
            "Y copies: ./bench_c --jsonbin nvtui-rerun.json -b bench -d 0 -a N=1",
            gone=["REF shows"],
        )
        terminal.type("\t")
        terminal.wait("[cumulative]", "100%", "REF dashed")
        terminal.type("\t")
        terminal.wait("[order]", "SM clock", "1.6 GHz", "REF 1 to 200", "CMP 1 to 200")
        terminal.type("\t")
        terminal.wait("[notes]", "To settle it, ", gone=["noise rule"])
        terminal.type("\t")
        terminal.wait("[metrics]", "nv/cold/sm_clock_rate", "-8.0%")
        terminal.type("\t")
        terminal.wait("[rules]", "robust rule: AMBG", "noise rule: SLOW")


def test_very_many_samples_arrive_after_the_key_and_are_those_of_the_row():
    states = [state(N=n) for n in (1, 2, 3)]
    for measured, copies in zip(states, (1, 5000, 6000)):
        measured.times, measured.clocks = measured.times * copies, measured.clocks * copies
    write("r.json", states)
    with Terminal("r.json", "r.json", "--sort", "input") as terminal:
        terminal.wait("1/3")
        terminal.type("jj\n")
        terminal.wait("N=3", "240000 samples", gone=["200000 samples"])
        terminal.type("k")
        terminal.wait("N=2", "200000 samples", gone=["240000 samples"])


def test_the_advice_under_the_table_is_that_of_the_sample_view():
    times = [1e-4 * (1 + 0.01 * (i * 7 % 10)) for i in range(200)]
    write("r.json", [State({"N": 1}, 0, times, [2e9] * 200)])
    write("c.json", [State({"N": 1}, 0, [t * 1.02 for t in times], [2e9] * 150 + [1.6e9] * 50)])
    with Terminal("r.json", "c.json", size=(160, 40)) as terminal:
        terminal.wait("To settle it, lock the clocks")
        terminal.type("\n")
        terminal.wait("[histogram]", "To settle it, lock the clocks")


def test_at_80_columns_the_clocks_show_and_no_command_is_cut():
    times = [1e-4 * (1 + 0.001 * (i * 7 % 10)) for i in range(200)]
    axes = {"Name": "x" * 60, "Other": "y" * 200}
    write("r.json", [State(axes, 0, times, [2e9] * 200)])
    write("c.json", [State(axes, 0, [time * 1.25 for time in times], [1.6e9] * 200)])
    with Terminal("r.json", "c.json", size=(80, 24)) as terminal:
        terminal.type("\n")
        terminal.wait("a change of clock accounts for", "u time/cycles", gone=["Y copies"])
        terminal.type("\t\t\t")
        terminal.wait("[notes]", "Y copies", gone=["u time/cycles"])
        terminal.type("\t\t")
        terminal.wait("SM clock 2000 → 1600 MHz", "max change")
        terminal.type("tklq")
        terminal.wait("SM clock 2000 → 1600 MHz", "cycle values")


@pytest.mark.parametrize(
    "rule, words",
    [("interval", "+10.8% (95%: +10."), ("robust", "+10.0% (estimate +10.8%, 95%: +10.")],
)
def test_only_a_change_outside_its_interval_comes_with_the_intervals_estimate(rule, words):
    skewed = [1e-3 * (1 + 0.02 * (i >= 120)) for i in range(200)]
    for number in range(1, 9):
        write(f"r/round-{number}/x.json", [State({}, times=[1e-3 + number * 1e-9] * 200)])
        write(f"c/round-{number}/x.json", [State({}, times=[t * 1.1 for t in skewed])])
    with Terminal("r", "c", "--rule", rule, size=(160, 30)) as terminal:
        terminal.wait(f"SLOW: {words}")


def test_the_metrics_page_is_of_all_runs_as_the_table_is(h200):
    with Terminal(h200 / "before", h200 / "after", "-b", "transpose") as terminal:
        terminal.wait("SLOW: ", "39.531 us   87.845 us")
        terminal.press("Enter", *["Tab"] * 4)
        terminal.wait("Medians of 8 runs of REF and 4 of CMP, but nv/cold/time/gpu as in the table")
        assert terminal.line("nv/cold/time/gpu  ").split()[1:5] == "39.531 us 87.845 us".split()


def test_the_metrics_page_has_the_tables_time_for_a_side_of_one_run(h200):
    with Terminal(h200 / "before/round-1", h200 / "after", "-b", "transpose") as terminal:
        terminal.wait("SLOW: ")
        times = re.findall(r"[\d.]+ us", terminal.line(" us  "))
        terminal.press("Enter", *["Tab"] * 4)
        terminal.wait("Medians of 1 run of REF and 4 of CMP")
        assert re.findall(r"[\d.]+ us", terminal.line("nv/cold/time/gpu  ")) == times


@pytest.mark.parametrize("spills", [(900, 100, 200), (None, 100, 300)])
def test_the_metrics_page_has_the_medians_of_other_metrics(spills):
    for side, values in (("x", spills), ("y", (100, 500, 300))):
        for number, value in enumerate(values, 1):
            entry = {"name": "sum", "real_time": 5, "time_unit": "us"}
            entry.update({"spills": value} if value else {"other": 1})
            Path(side, f"round-{number}").mkdir(parents=True)
            document = {"context": {}, "benchmarks": [{**entry, "iterations": 9, "cpu_time": 5}]}
            Path(side, f"round-{number}", "r.json").write_text(json.dumps(document))
    with Terminal("x", "y") as terminal:
        terminal.press("Enter", *["Tab"] * 4)
        terminal.wait("[metrics]", "Medians of 3 runs")
        assert terminal.line("spills").split() == ["spills", "200", "300", "+50.0%"]
