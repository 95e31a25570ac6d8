"""The panel under t: the tolerances, the rule and NVBench's thresholds."""

from pathlib import Path

import pytest
from program import state, write
from terminal import Terminal


def test_it_opens_on_the_tolerance_with_nvbenchs_thresholds_one_step_away():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.type("t")
        terminal.wait("◂ 2% ▸", "tolerance.gpu_time", "NVBench's", gone=["preset", "clear_gap"])
        assert terminal.line("◂ 2% ▸").split()[0] == "tolerance"
        terminal.type("kl")
        terminal.wait("◂ robust ▸", "preset", "clear_gap.relative", "rule robust")
        terminal.type("h")
        terminal.wait("◂ interval ▸", gone=["preset", "clear_gap", "rule robust"])


def test_the_conclusion_follows_the_tolerance_and_not_the_display_filters():
    with Terminal("a", "b", "-f", "sort", size=(80, 24)) as terminal:
        terminal.wait("Slower: 1 region, the worst +12.0%", "▲ 4 slow")
        terminal.type("t15\n")
        terminal.wait("No slowdown: all ", "within 15%", "tolerance=15%", "▲ 0 slow")
        terminal.type("\x7fq\tG")
        terminal.wait("Slower: 1 region, the worst +12.0%", "▲ 2 slow")


def test_a_benchmarks_tolerance_moves_too():
    Path("t.toml").write_text('version = 1\n[tolerance.benchmarks]\nradix = 0.5\n')
    with Terminal("a", "b", "-f", "sort", "--config", "t.toml") as terminal:
        terminal.wait("t.toml lets through +12.0% in radix", "▲ 0 slow", "1 benchmark tolerance")
        terminal.type("tG10\n")
        terminal.wait("Slower: 1 region", "▲ 2 slow")
        terminal.press("BSpace")
        terminal.wait("t.toml lets through +12.0% in radix", "▲ 0 slow")


def test_the_least_change_of_a_gpu_time_is_typed_in_microseconds():
    write("x.json", [state(1e-4)])
    write("y.json", [state(1.5e-4)])
    with Terminal("x.json", "y.json", size=(80, 24)) as terminal:
        terminal.type("tj80\n")
        terminal.wait("▲ 0 slow", "tolerance.gpu_time=80 us", gone=["tolerance=2%"])
        terminal.press("BSpace")
        terminal.wait("▲ 1 slow", gone=["gpu_time="])


@pytest.mark.parametrize(
    "setting, keys",
    [("[tolerance]\ndefault = 5", "t"), ("[tolerance.benchmarks]\nradix = 5", "tG")],
)
def test_a_reset_brings_back_the_doubt_about_a_tolerances_unit(setting, keys):
    Path("t.toml").write_text(setting)
    with Terminal("a", "b", "-f", "sort", "--config", "t.toml") as terminal:
        terminal.wait("Incomplete")
        terminal.type(f"{keys}3\n")
        terminal.wait("Slower", gone=["ncomplete"])
        terminal.press("BSpace")
        terminal.wait("Incomplete")


def test_thresholds_change_the_totals_as_they_are_typed_and_never_the_conclusion():
    conclusion = "Slower: 1 region, the worst +12.0% in radix"
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.type("tkljjjj9")
        terminal.wait("▲ 2 slow", "clear_gap.relative=9%", conclusion)
        terminal.press("Escape")
        terminal.wait("▲ 4 slow", "NVBench's thresholds")
        terminal.type("jj0\n")
        terminal.wait("same.center_relative=0", " 5 same", gone=["partial"])
        terminal.type("gl")
        terminal.wait("rule gap", " 29 ambg", conclusion)
        terminal.type("hh")
        terminal.wait("◂ interval ▸", conclusion, gone=["same.center_relative"])


def test_the_thresholds_say_what_is_refused_and_what_the_rule_ignores():
    with Terminal("a", "b", "--rule", "robust") as terminal:
        terminal.type("tjjjjjj150\n")
        terminal.wait("Not changed: the setting needs a percentage up to 100.", gone=["not used"])
        terminal.type("gl")
        terminal.wait("not used for these rows", "min gap for FAST or SLOW")
    with Terminal("a", "b", "--rule", "noise", "--metric", "min") as terminal:
        terminal.type("t")
        terminal.wait("min gap without clock data", gone=["min gap for FAST or SLOW"])
