"""Pictures, read back through their SVG."""

import os
import re
import struct
import subprocess
from pathlib import Path

import pytest
from nvbench_json import write_result
from program import NVTUI, needs_cairo, run, state, write

SLOW, FAST = (84, 37, 0), (0, 62, 45)  # in percent

pytestmark = needs_cairo


def bars(path, color):
    """The left and right ends of each filled shape of one colour, from the top down."""
    found = []
    for shape in re.findall(r"<path [^>]*>", Path(path).read_text()):
        fill = re.search(r'fill[:=]"?rgb\(([\d.]+)%, ?([\d.]+)%, ?([\d.]+)%', shape)
        if fill and tuple(round(float(part)) for part in fill.groups()) == color:
            xs = [float(x) for x in re.findall(r"[ML] ([\d.]+)", shape)]
            found.append((min(xs), max(xs)))
    return found


def test_bars_start_at_zero_and_are_as_long_as_their_changes():
    write("x.json", [state(N=n) for n in range(3)])
    write("y.json", [state(1e-4 * factor, N=n) for n, factor in enumerate((1.1, 1.4, 0.8))])
    run("x.json", "y.json", "--plot", "--plot-output", "p.svg")
    _, (zero, large), (also_zero, small) = bars("p.svg", SLOW)  # the first is the legend's
    _, (fast, zero_again) = bars("p.svg", FAST)
    assert zero == also_zero == pytest.approx(zero_again, abs=0.01)
    assert [large - zero, zero - fast] == pytest.approx(
        [4 * (small - zero), 2 * (small - zero)], rel=0.01
    )


@pytest.mark.parametrize(
    "name, start", [("nvbench_compare.png", b"\x89PNG"), ("deep/p.PDF", b"%PDF")]
)
def test_the_format_follows_the_extension_and_the_report_is_still_printed(name, start):
    options = ["--plot-output", name] if "/" in name else []
    done = run("a", "b", "--plot", *options)
    assert Path(name).read_bytes().startswith(start)
    assert done.stdout == run("a", "b").stdout and f"wrote {name}" in done.stderr


def test_dark():
    run("a", "b", "--plot-output", "light.svg")
    run("a", "b", "--plot-output", "dark.svg", "--dark")
    white = re.compile(r"rgb\(100%, ?100%, ?100%")
    assert white.search(Path("light.svg").read_text()) and not white.search(
        Path("dark.svg").read_text()
    )


def test_more_rows_than_a_picture_holds_are_counted():
    write("x.json", [state(N=n) for n in range(1700)], sidecars=False)
    assert "without 81 rows" in run("x.json", "x.json", "--plot").stderr
    assert struct.unpack(">I", Path("nvbench_compare.png").read_bytes()[20:24])[0] < 32768


def test_plot_along_makes_a_safe_and_distinct_file_for_each_pair():
    states = [state(1e-4 * n, device, N=n) for device in (0, 1) for n in (1, 2)]
    write_result(Path("x.json"), {"../up": states, "..?up": states[:2], "other": [state(M=1)]})
    run(
        "x.json",
        "x.json",
        "--plot-along",
        "N",
        "--plot-along-output",
        "o/{axis}/{benchmark}{pair}.svg",
    )
    assert sorted(os.listdir("o/N")) == ["_._up0-2.svg", "_._up0.svg", "_._up1.svg"]
    assert "stroke-dasharray" in Path("o/N/_._up0.svg").read_text()


@pytest.mark.parametrize(
    "options, message",
    [
        ("--plot-output p.gif", "must end in"),
        ("-o p.png", "--plot-output"),
        ("--plot-along T", "no row has a number"),
        ("--plot-along-output p.png", "needs --plot-along"),
        ("--plot-along N --plot-along-output {x}.png", "unknown field"),
        ("--plot-output a/copy.json/p.png", "cannot write"),
    ],
)
def test_refusals(options, message):
    assert message in run("a", "b", *options.split(), status=2).stderr


def test_cairo_is_not_loaded_at_start_up():
    libraries = subprocess.run(["ldd", NVTUI], capture_output=True, text=True).stdout
    assert "cjson" in libraries and "cairo" not in libraries


def test_a_curve_keeps_the_points_that_a_threshold_hides():
    for name, hiding in (("all.png", []), ("hidden.png", ["--threshold-diff", 50])):
        run("a", "b", "--plot-along", "Elements", "--plot-along-output", name, *hiding)
    assert Path("all.png").read_bytes() == Path("hidden.png").read_bytes()


def test_text_in_a_picture_is_only_drawn():
    write("x.json", [state(N="</svg><script>\uffff\x1b")], "<script>")
    run("x.json", "--plot-output", "p.svg")
    assert "script" not in Path("p.svg").read_text() and bars("p.svg", (0, 45, 70))


def test_a_lone_results_name_has_the_whole_width():
    for middle in "12":
        name = f"{'x' * 30}{middle}{'x' * 25}.json"
        write(name, [state(N=1)])
        run(name, "--plot-output", f"{middle}.png")
    assert Path("1.png").read_bytes() != Path("2.png").read_bytes()
