"""Which launches of kernels pair, their total time, and the page that explains a change."""

import itertools
import os
import re
from pathlib import Path

import pytest
from ncu_csv import COMPUTE, DURATION, FULL, MEMORY, Launch, details, operation, raw
from program import report, rows, run
from pytest import approx
from terminal import Terminal

US = 1000


def save(ref, cmp):
    Path("r.csv").write_text(raw(*ref))
    Path("c.csv").write_text(raw(*cmp))
    return "r.csv", "c.csv"


def launch(micros, grid=64, block=256, fma=None, name="k(int)", **more):
    counters = {} if fma is None else {operation("ffma"): ("inst", fma)}
    return Launch(name, round(micros * US), f"({grid}, 1, 1)", f"({block}, 1, 1)",
                  counters=counters, **more)


def pairs(ref, cmp, *options):
    """Each row's two times in microseconds."""
    found = rows(*save(ref, cmp), "--sort", "input", *options)
    return [
        tuple(row[side] and round(row[side]["center"] * 1e6, 3) for side in ("ref", "cmp"))
        for row in found
    ]


def named(*kernels):
    return [launch(micros, name=f"void t<{arguments}>(int)") for arguments, micros in kernels]


def test_leftover_kernels_pair_by_their_types_and_then_in_order():
    ref = named(("short, 1", 5), ("int, 1", 10), ("float, 1", 20))
    assert pairs(ref, named(("short, 1", 5), ("float, 0", 21), ("int, 0", 11))) == [
        (5, 5), (20, 21), (10, 11)]
    assert pairs(named(("A", 10), ("B", 20)), named(("C", 11), ("D", 21))) == [(10, 11), (20, 21)]
    assert pairs(ref, named(("int, 0", 11))) == [(10, 11), (5, None), (20, None)]


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("void t<int, 1>(int)", "void t<int, 0>(int)", "template argument 1 → 0"),
        ("void t<u<8>, A>(int)", "void t<u<16>, B>(int)", "template arguments 8 → 16, A → B"),
        ("void t<8>(int)", "void t<8, 2>(int)", "was `t<8>`"),
        ("t(int)", "t(int, float)", "other parameters"),
    ],
)
def test_what_differs_in_a_name_is_said(old, new, said):
    text = run(*save([launch(10, name=old)], [launch(30, block=512, name=new)])).stdout
    assert f"; {said}; block 256 → 512\n" in text
    assert f"- Grid=64 Block=512: {said}; block 256 → 512\n" in text


def test_the_same_sequence_pairs_launch_by_launch_across_a_new_block():
    ref = [launch(t, fma=t) for t in (10, 20, 40, 80)]
    cmp = [launch(10, fma=10), launch(20, fma=20)]
    cmp += [launch(60, block=1024, fma=40), launch(30, block=1024, fma=80)]
    assert pairs(ref, cmp) == [(10, 10), (20, 20), (40, 60), (80, 30)]
    found = rows("r.csv", "c.csv", "--sort", "input")
    assert [row["axes"]["Launch"] for row in found] == [1, 2, 3, 4]
    assert [row["warnings"] for row in found[1:3]] == [
        [], ["paired with REF's launches of Block=256"]]
    renamed = rows("r.csv", "c.csv", "--alias", "Block=Threads", "--alias", "k(int)=j")
    assert {(row["benchmark"], *row["axes"]) for row in renamed} == {
        ("j", "Grid", "Threads", "Launch")}


def test_inputs_are_told_apart_by_their_work_or_by_their_time_on_both_sides():
    alike = [launch(100, fma=1000), launch(104, fma=4000)] * 3
    assert pairs(alike, alike) == [(100, 100), (104, 104)]
    assert [row["cmp"]["samples"] for row in rows("r.csv", "c.csv")] == [3, 3]
    assert pairs([launch(10), launch(50)], [launch(10), launch(90)]) == [(10, 10), (50, 90)]


def test_true_repeats_stay_pooled_in_spite_of_an_outlier():
    steady = [launch(t, fma=1000 + t) for t in (100, 101, 102, 101, 100)]
    [centers] = pairs(steady, [*steady[:2], launch(400, fma=1100), *steady[3:]])
    assert centers == approx((101, 101), abs=0.5)
    assert "Launch" not in rows("r.csv", "c.csv")[0]["axes"]


def test_inputs_pair_by_their_work_when_a_loop_ran_longer():
    def loops(small, large):
        return [launch(10, fma=1)] * small + [launch(80, fma=8)] * large

    assert pairs(loops(5, 2), loops(2, 6)) == [(10, 10), (80, 80)]


def test_shapes_at_other_places_pair_by_shape_unless_the_kernel_was_tuned():
    def sweep(grids, name="void t<4>(int)"):
        return [launch(10 * (i + 1), grid, name=name) for i, grid in enumerate(grids)]

    ref = sweep([64, 128, 256])
    assert pairs(ref, sweep([256, 128, 64])) == [(30, 10), (20, 20), (10, 30)]
    assert pairs(ref, sweep([256, 128, 64], "void t<8>(int)")) == [(30, 10), (20, 20), (10, 30)]
    assert pairs(ref, sweep([32, 64, 128]))[1:] == [(10, 20), (20, 30)]
    assert pairs(ref, sweep([32, 64, 128], "void t<8>(int)")) == [(10, 10), (20, 20), (30, 30)]


def test_rounds_and_devices_pair_launch_by_launch():
    for side, factor in ("p", 1), ("q", 2):
        for number in 1, 2, 3:
            times = [(t * factor + number / 100, d) for t in (10, 50) for d in (0, 1)]
            Path(f"{side}/round-{number}").mkdir(parents=True)
            launches = [launch(t, block=256 * factor, device=d) for t, d in times]
            Path(f"{side}/round-{number}/x.csv").write_text(raw(*launches))
    assert [row["diff"] for row in rows("p", "q")] == approx([1] * 4, abs=0.01)
    crossed = rows("p", "q", "--reference-devices", "0", "--compare-devices", "1")
    assert [row["diff"] for row in crossed] == approx([1] * 2, abs=0.01)
    assert "Total GPU time: 120.080 us → 240.080 us" in run("p", "q").stdout


def test_more_launches_are_always_said_and_total_judges_them():
    files = save([launch(10 + i / 100) for i in range(5)], [launch(9)] * 20)
    assert rows(*files)[0]["warnings"][0].startswith("5 → 20 launches")
    for options in [], ["--max-bytes", "900"], ["--status", "same"]:
        assert "180.000 us (+259%) in 5 → 20 launches" in run(*files, *options).stdout
    run(*files, "--metric", "total", "--fail-on", "slow", status=1)
    [row] = rows(*files, "--metric", "launches")
    assert (row["ref"]["center"], row["cmp"]["center"], row["status"]) == (5, 20, "SLOW")
    with Terminal(*files, size=(80, 24)) as terminal:
        terminal.wait("Total GPU time 50.100 us → 180.000 us", "+129.900 us k (5 → 20 launches)")


def test_total_is_of_the_whole_kernel_whatever_its_shapes():
    ref, cmp = [launch(10)], [launch(10), launch(30, grid=8, ranges=["late"])]
    assert pairs(ref, cmp, "--metric", "total") == [(10, 40)]


def test_a_launch_without_a_duration_is_no_saving():
    files = save([launch(50), launch(50), launch(9, name="j")],
                 [launch(50), launch(0), launch(9, name="j")])
    assert rows(*files, "--metric", "total", "--sort", "input")[0]["status"] == "????"
    assert "9.000 us → 9.000 us (0.0%).** That leaves out 1 row" in run(*files).stdout


def test_the_lead_names_the_kernels_that_make_up_the_total():
    ref = [launch(t, name=n) for n, t in (("a", 5), ("b", 1000), ("c", 2), ("gone", 93))]
    cmp = [launch(t, name=n) for n, t in (("a", 15), ("b", 1300), ("c", 2.2))]
    lines = run(*save(ref, cmp)).stdout.splitlines()
    start = next(i for i, line in enumerate(lines) if "Total GPU time" in line)
    assert lines[start:start + 6] == [
        "**Total GPU time: 1.100 ms → 1.317 ms (+19.7%) in 4 → 3 launches.**",
        "",
        "- **+300.000 us** b: 1.000 ms → 1.300 ms (+30.0%)",
        "- **-93.000 us** gone, removed: 93.000 us → 0 in 1 → 0 launches",
        "- **+10.000 us** a: 5.000 us → 15.000 us (+200%)",
        "- +0.200 us in 1 other kernel: 2.000 us → 2.200 us (+10.0%)",
    ]
    assert "Total GPU" not in run("r.csv").stdout + run("a", "b").stdout


def test_a_short_launch_that_moves_a_little_is_no_finding():
    ref = [launch(t, grid) for grid, t in enumerate((2.0, 2.4, 3.1, 50), 1)]
    cmp = [launch(t, grid) for grid, t in enumerate((2.2, 2.15, 2.85, 50.1), 1)]
    assert not report(*save(ref, cmp), "--fail-on", "regression")["findings"]
    assert not report(*save(ref[:1], cmp[:1]), "--fail-on", "regression")["findings"]
    assert report(*save(ref[:1], [launch(4, 1)]))["findings"]


def test_faster_launches_that_take_longer_in_all_fail_the_gate():
    paths = save([launch(100)] * 5, [launch(90)] * 20)
    found = report(*paths, "--fail-on", "regression", status=1)
    assert found["conclusion"]["text"] == "Slower: 1 kernel is launched more often"
    run(*paths, "--fail-on", "regression", "--tolerance", "300")
    [reason] = found["gate"]["reasons"]
    assert "500.000 us → 1.800 ms (+260%) in 5 → 20 launches" in reason
    assert "k is launched more often" in run(*paths).stdout
    assert "more often" not in run(*paths, "--metric", "total").stdout
    quicker = save([launch(100)] * 5, [launch(10)] * 20)
    assert not report(*quicker, "--fail-on", "regression")["warnings"]
    fewer = report(*save([launch(100)] * 20, [launch(90)] * 5))
    assert fewer["conclusion"]["text"].startswith("No slowdown: ") and not fewer["warnings"]


@pytest.mark.parametrize("name", ["gpu", "gpu__time_duration.sum", "total"])
def test_more_launches_fail_the_gate_wherever_the_time_is_named(name):
    paths = save([launch(100, fma=7)] * 5, [launch(100, fma=7)] * 20)
    metrics = "--metric", operation("ffma"), "--metric", name
    run(*paths, *metrics, "--fail-on", "regression", status=1)


@pytest.mark.parametrize("names", itertools.permutations(("gpu", "launches", "total"), 2))
def test_a_total_beside_the_time_hides_no_slow_shape(names):
    large = [launch(100_000, grid=4096)] * 5
    paths = save([launch(20)] * 5 + large, [launch(100)] * 5 + large)
    metrics = [f"--metric={name}" for name in names]
    run(*paths, *metrics, "--fail-on", "regression", status=int("gpu" in names))


@pytest.mark.parametrize("condition", ["regression", "slow"])
@pytest.mark.parametrize("names", [("gpu", "total"), ("total", "gpu"), ("gpu", "launches")])
def test_a_total_beside_the_time_does_not_pass_a_new_shape(names, condition):
    paths = save([launch(100)] * 10, [launch(100), launch(5000, grid=640)])
    metrics = [f"--metric={name}" for name in names]
    assert "this shape is new" in run(*paths, *metrics, "--fail-on", condition, status=2).stderr


def test_one_launch_a_side_is_shown_no_interval_but_is_gated():
    paths = save([launch(100)], [launch(150)])
    text = run(*paths, "--fail-on", "regression", status=1).stdout
    assert "n/a | 🔴 SLOW |" in text and "±" not in text
    with Terminal(*paths, size=(160, 48)) as terminal:
        screen = terminal.wait("SLOW: +50.0%;")
        assert "95%:" not in screen and "±" not in screen
    text = run(*save(*([launch(t + i / 10) for i in range(5)] for t in (100, 150)))).stdout
    assert re.search(r"±[\d.]+ \| 🔴 SLOW", text)


def tuned():
    changes = {
        COMPUTE: ("%", 20),
        MEMORY: ("%", 90),
        "launch__registers_per_thread": ("register/thread", 36),
        "l1tex__t_requests_pipe_lsu_mem_local_op_ld.sum": ("request", 700),
        "launch__occupancy_limit_registers": ("block", 7),
        "profiler__replayer_passes": ("pass", 900),
    }
    ref = Launch(counters={**FULL, "profiler__replayer_passes": ("pass", 1)})
    return save([ref], [Launch(nanoseconds=100000, counters={**FULL, **changes})])


SENTENCE = "registers 64 → 36; spills 0 → 700; now bound by memory, not compute"


def test_the_markdown_says_what_changed():
    assert run(*tuned()).stdout.count(SENTENCE) == 2
    assert "bound by" not in run("r.csv", "r.csv").stdout


@pytest.mark.parametrize(
    "ref, cmp, said",
    [
        ((80, 80), (20, 80), "memory alone, not compute too"),
        ((80, 80), (80, 20), "compute alone, not memory too"),
        ((20, 80), (80, 80), "compute and memory, not just memory"),
        ((80, 80), (20, 20), "latency, not compute and memory"),
    ],
)
def test_a_new_bound_is_said(ref, cmp, said):
    sides = [
        [Launch(nanoseconds=time, counters={COMPUTE: ("%", compute), MEMORY: ("%", memory)})]
        for time, (compute, memory) in ((100000, ref), (200000, cmp))
    ]
    assert f"now bound by {said}\n" in run(*save(*sides)).stdout


def test_long_names_of_counters_can_be_told_apart_in_80_columns():
    names = [operation(name, unit) for name in ("fadd", "fmul") for unit in ("sm", "smsp")]
    names += [name + ".per_cycle_elapsed" for name in names]
    side = [Launch(counters={**FULL, **{name: ("inst", 5) for name in names}})]
    with Terminal(*save(side, side), size=(80, 24)) as terminal:
        terminal.wait("Total GPU time")
        terminal.type("\n/_op_f")
        lines = terminal.wait("metric /_op_f", gone=["Overview"]).splitlines()
        shown = [line.split()[0] for line in lines if "fadd" in line or "fmul" in line]
        assert len(set(shown)) == len(names)


def test_a_kernels_page_leads_with_the_overview_and_searches_the_counters():
    wanted = {
        "Compute throughput": "85% 20% -65 points",
        "Memory throughput": "30% 90% +60 points",
        "DRAM bytes": "3 MiB 3 MiB",
        "L1 hit rate": "41% 41%",
        "L2 hit rate": "72% 72%",
        "Occupancy, of theoretical": "48% of 50% 48% of 50%",
        "Occupancy is limited by": "registers shared memory",
        "Registers per thread": "64 36 -43.8%",
        "Spills (local memory accesses)": "0 700 from 0",
        "Shared memory per block": "16 KiB 16 KiB",
        "Bank conflicts": "17 17",
        "Stall on a busy math pipe": "6.5 cycles 6.5 cycles",
        "Stall on global memory": "2.5 cycles 2.5 cycles",
    }
    with Terminal(*tuned(), size=(80, 24)) as terminal:
        terminal.wait("Total GPU time")
        terminal.type("\n")
        lines = [" ".join(line.split()) for line in terminal.wait(SENTENCE).splitlines()]
        assert not {f"{label} {cells}" for label, cells in wanted.items()} - set(lines)
        terminal.press("NPage")
        terminal.wait(" 1/", gone=["lines 1 to", "profiler__"])
        terminal.press("PPage")
        terminal.wait("lines 1 to")
        terminal.type("l")
        terminal.wait("lines ", gone=["lines 1 to"])
        terminal.type("/HIT lts")
        terminal.wait("lts__t_sector_hit_rate", gone=["l1tex__", "Overview"])
        terminal.type("x")
        terminal.wait("No metric has that")
        terminal.press("Escape")
        terminal.wait("Overview", "Compute throughput")


def test_long_names_are_cut_where_they_are_alike_on_every_screen():
    def kernels(factor):
        stem = "void gemm_universal_adapter_with_epilogue_{}_and_a_long_shared_tail_of_options(int)"
        return [launch(100 * factor, name=stem.format(op), fma=1e6) for op in ("relu", "gelu")]

    with Terminal(*save(kernels(1), kernels(2)), "--group-by", "Benchmark", size=(80, 24)) as term:
        term.wait("Pivot by Benchmark", "relu", "gelu")
    with Terminal("r.csv", "c.csv", "--heat-map", "Device,Benchmark", size=(80, 24)) as term:
        term.wait("Heat map by", "relu", "gelu")
    with Terminal("r.csv", "c.csv", size=(100, 24)) as term:
        term.wait("Total GPU time")
        assert "relu" in term.line("+100.000 us") and "gelu" in term.line("+100.000 us")


SECTIONS = {
    "sol": {COMPUTE: ("%", 85), "gpc__cycles_elapsed.max": ("cycle", 5000)},
    "memory": {"dram__bytes.sum": ("byte", 4096)},
    "launch": {"launch__registers_per_thread": ("register/thread", 64)},
    "occupancy": {"launch__occupancy_limit_warps": ("block", 8)},
}


def section(name, micros, page=raw):
    time = micros * US if name == "sol" else "n/a"
    return page(*(Launch(kernel, time, counters=SECTIONS[name]) for kernel in ("j", "k", "k")))


def write_sections(folder, micros, page=raw):
    Path(folder).mkdir(exist_ok=True)
    for name in SECTIONS:
        Path(folder, f"{name}.csv").write_text(section(name, micros, page))


@pytest.mark.parametrize("page", [raw, details])
def test_sections_in_a_folder_or_in_one_file_are_one_row_a_kernel(page):
    write_sections("p", 10, page)
    write_sections("q", 20, page)
    Path("q.csv").write_text("".join(section(name, 20, page) for name in reversed(SECTIONS)))
    for cmp in "q", "q.csv":
        found = report("p", cmp, "--sort", "input")
        assert [row["diff"] for row in found["rows"]] == approx([1, 1])
        assert [row["cmp"]["samples"] for row in found["rows"]] == [1, 2]
        assert not found["warnings"]
        for counters in SECTIONS.values():
            assert [row["diff"] for row in rows("p", cmp, "--metric", min(counters))] == [0, 0]
    assert {row["benchmark"] for row in rows("p", "q", "--alias", "j=z")} == {"z", "k"}


def test_an_error_in_one_section_fails_the_gate():
    write_sections("p", 10)
    write_sections("q", 10)
    run("p", "q", "--fail-on", "regression")
    Path("q/memory.csv").write_text("==ERROR== LaunchFailed\n" + section("memory", 10))
    assert "LaunchFailed" in run("p", "q", "--fail-on", "regression", status=1).stdout


def test_two_runs_of_one_section_are_not_joined():
    write_sections("p", 10)
    Path("p/again.csv").write_text(section("sol", 30))
    assert len(rows("p", "p")) == 10
    Path("q").mkdir()
    Path("q/x.csv").write_text(raw(Launch(counters=FULL)))
    Path("q/y.csv").write_text(raw(Launch(counters={DURATION: ("ns", 5)})))
    assert len(rows("q", "q")) == 2


def test_a_reload_joins_the_sections_again():
    write_sections("p", 10)
    write_sections("q", 20)
    with Terminal("p", "q", size=(80, 24)) as terminal:
        terminal.wait("2 rows", "30.000 us → 60.000 us")
        Path("q/sol.csv").write_text(section("sol", 40))
        os.utime("q/sol.csv", (1, 1))
        terminal.type("r")
        terminal.wait("2 rows", "30.000 us → 120.000 us")
