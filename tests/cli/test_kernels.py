"""Tuned kernels still pair, and --roofline."""

from pathlib import Path

from ncu_csv import Launch, raw, work
from program import needs_cairo, rows, run
from pytest import approx
from terminal import Terminal


def compared(ref, cmp):
    Path("r.csv").write_text(raw(*ref))
    Path("c.csv").write_text(raw(*cmp))
    found = rows("r.csv", "c.csv", "--sort", "input")
    return [(row["status"], *row["warnings"]) for row in found]


def test_new_template_arguments_and_a_new_shape_pair_and_say_so():
    tuned = Launch("void scale<16>(const float *, int)", 125000, grid="(32, 2, 1)")
    assert compared([Launch()], [tuned]) == [
        (
            "FAST",
            "paired with REF's void scale<8>(const float *, int)",
            "paired with REF's launches of Grid=64x2",
        )
    ]


def test_only_what_is_left_over_and_unique_pairs_loosely():
    kernels = [Launch(f"void scale<{n}>(int)") for n in range(4)]
    assert [row[0] for row in compared(kernels[:2], kernels[1:3])] == ["SAME", "SAME"]
    assert compared(kernels[:2], kernels[2:3]) == [("ADDED",), ("REMOVED",), ("REMOVED",)]
    shapes = [Launch(grid=f"({n}, 1, 1)") for n in (1, 2, 3)]
    assert compared(shapes[:2], shapes[2:]) == [("ADDED",), ("REMOVED",), ("REMOVED",)]
    ranged = [
        Launch(grid=f"({n}, 1, 1)", ranges=[name]) for n, name in enumerate(("up", "down"), 1)
    ]
    assert compared(ranged[:1], ranged[1:]) == [("ADDED",), ("REMOVED",)]


def profiled():
    compared(
        [Launch(counters=work(10**7, 10**7))], [Launch(counters=work(10**7, 5 * 10**6))]
    )


@needs_cairo
def test_the_roofline_is_drawn_or_its_missing_counters_are_named():
    profiled()
    run("r.csv", "c.csv", "--roofline", "dram.png")
    run("r.csv", "c.csv", "--roofline", "l2.png", "--roofs", "FP32,l2")
    assert Path("dram.png").read_bytes() != Path("l2.png").read_bytes()
    compared([Launch()], [Launch()])
    assert "dram__bytes.sum" in run("r.csv", "c.csv", "--roofline", "x.png", status=2).stderr
    assert "expected fp32" in run("r.csv", "c.csv", "--roofs", "l3", status=2).stderr


def test_the_explorer_has_the_roofline_and_the_counters_that_moved_most():
    profiled()
    with Terminal("r.csv", "c.csv", size=(80, 24)) as terminal:
        terminal.wait(" scale<8> ", gone=["void"])
        terminal.type("R")
        terminal.wait("FP32 2.000 TFLOP/s", "DRAM 100.000 GB/s", "memory")
        terminal.type("x")
        terminal.wait("L2 ", gone=["DRAM"])
        terminal.type("\n")
        lines = terminal.wait("[metrics]").splitlines()
        first = next(i for i, line in enumerate(lines) if "Counter" in line) + 1
        assert "+100%" in lines[first]


def test_the_explorer_says_why_it_draws_no_roofline():
    profiled()
    with Terminal("r.csv", "c.csv", size=(50, 24), ready="r.csv") as terminal:
        terminal.wait("scale")
        terminal.type("R")
        terminal.wait("too small for a roofline")
    compared([Launch()], [Launch()])
    with Terminal("r.csv", "c.csv", size=(80, 24)) as terminal:
        terminal.type("R")
        terminal.wait("needs counters", "dram__bytes.sum")


def test_a_kernel_of_another_precision_has_its_own_bound():
    def kernels(fp64):
        single = [Launch(name, 10**6, counters=work(10**8, 10**6)) for name in "ab"]
        return [*single, Launch("double", 10**6, counters=work(fp64, 10**6, "d"))]

    idle = Launch("idle", counters=work(0, 0))
    compared([*kernels(2 * 10**7), idle], [*kernels(4 * 10**7), idle])
    with Terminal("r.csv", "c.csv", size=(80, 24)) as terminal:
        terminal.wait("double")
        terminal.type("R")
        screen = terminal.wait("40.0% → 80.0% FP64", "no traffic, no FP32 work")
        assert screen.count(", no FP32") == 2 and "% memory" not in screen


def test_one_result_has_no_sides_and_its_chart_agrees_with_its_metrics():
    sizes = [(32 * 10**5, 10**7), (36 * 10**5, 9 * 10**8), (4 * 10**6, 2 * 10**7)]
    sizes += [(44 * 10**5, 4 * 10**7)]
    launches = [
        Launch("k", time, counters={**work(10**7, 10**7), "dram__bytes.sum": ("byte", traffic)})
        for time, traffic in sizes
    ]
    compared(launches, launches)
    for metric, center in ("flops", 5e9), ("intensity", 0.5), ("roof_fraction", 0.1):
        assert rows("r.csv", "c.csv", "--metric", metric)[0]["cmp"]["center"] == approx(center)
    with Terminal("r.csv", size=(170, 50)) as terminal:
        terminal.wait("r.csv")
        terminal.type("R")
        screen = terminal.wait("5.000 GFLOP/s     0.50  10.0% memory")
        assert "REF" not in screen and "CMP" not in screen and screen.count("10.0% memory") == 1
    compared([Launch()], [Launch()])
    assert "from 1 kernel: " in run("r.csv", "--roofline", "x.png", status=2).stderr
