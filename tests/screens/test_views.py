"""Findings, the pivot, the heat map, the curves, the metric and versus lists, marks and --watch."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from nvbench_json import write_result
from program import needs_cairo, run, state, write
from terminal import Terminal


def crossing():
    """CMP is faster below N=8 and slower above, but only for T=B."""
    grid = [(t, 2**power) for t in "AB" for power in range(7)]
    write("r.json", [state(1e-5 * n, T=t, N=n) for t, n in grid])
    factors = {n: 0.9 if n < 8 else 1.2 if n > 8 else 1 for _, n in grid}
    write("c.json", [state(1e-5 * n * (factors[n] if t == "B" else 1), T=t, N=n) for t, n in grid])


def test_findings_stand_above_the_table_and_enter_makes_one_the_filter():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        text = terminal.wait("Findings", "T=F64, Elements >= 2^24", "1/41")
        assert text.index("Findings") < text.index("Status")
        terminal.press("Enter")
        terminal.wait("[histogram]")
        terminal.type("qF\n")
        terminal.wait("1/4 ", "T{ct}=F64", "Elements{io}>=")
        terminal.press("Escape")
        terminal.wait("1/41", "Enter show its rows", gone=["T{ct}=F64"])


def test_enter_opens_a_pivots_line_and_its_export_is_that_of_the_option():
    with Terminal("a", "b", "-f", "sort") as terminal:
        terminal.type("pjj")
        terminal.wait("Pivot by T", "3/3")
        assert terminal.line("F64").split("│")[1].split()[:7] == (
            "F64 8 +4.7% -0.7% +12.0% 4 0".split()
        )
        terminal.type("\n")
        terminal.wait("=F64\n", "1/8 ")
        terminal.press("Escape")
        terminal.wait("Pivot by T", "3/3", gone=["=F64\n"])
        terminal.type("Xelem\ne\n")
        terminal.wait("Pivot by T and Elements", "Wrote the pivot")
    wanted = run("a", "b", "-f", "sort", "--group-by", "T,Elements").stdout
    assert Path("nvtui-report.md").read_text() == wanted


def test_the_heat_map_has_a_cursor_and_numbers():
    with Terminal("a", "b", "-f", "sort", size=(80, 24)) as terminal:
        terminal.type("H")
        terminal.wait("T=F64, Elements=2^28", "+10.0% over 2 rows, 2 slow")
        assert terminal.line("+10.0%▲").split()[-3:] == ["[", "+10.0%▲", "]"]
        terminal.type("xelem\n")
        terminal.wait("Heat map by Elements and T")
        terminal.type("\n")
        terminal.wait("1/2 ", "Elements=", "T=F64")


def test_the_heat_map_opens_on_the_rows_benchmark_and_esc_brings_all_rows_back():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.wait("1/41")
        terminal.type("H")
        terminal.wait("Heat map by T and Elements · sort/keys", gone=["(none)"])
        terminal.type("\n")
        terminal.wait("1/2 ")
        terminal.press("Escape")
        terminal.wait("Heat map by T and Elements · sort/keys")
        terminal.press("Escape")
        terminal.wait("/41 ")
        terminal.type("H\tjjj")
        terminal.wait("Heat map by Elements and Device · copy", gone=["(none)"])
        terminal.press("Escape")
        terminal.wait("x/X axes")
        terminal.press("Escape")
        terminal.wait("Ref Time", "1/8 ")


def test_benchmarks_of_one_row_each_get_a_line_of_the_heat_map():
    for side, time in (("r", 1e-4), ("c", 1.5e-4)):
        write(f"{side}/alpha.json", [state(1e-4)])
        write(f"{side}/beta.json", [state(time)])
    with Terminal("r", "c", size=(80, 24)) as terminal:
        terminal.wait("1/2 ")
        terminal.type("H")
        terminal.wait("Heat map by Benchmark and Device", "alpha", "+50.0% over 1 row")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_the_heat_map_fills_its_pane_and_a_click_finds_its_tile(size):
    with Terminal("a", "b", "--mouse", size=size) as terminal:
        terminal.wait("1/41")
        terminal.type("H")
        lines = terminal.wait("Heat map", "T=F64, Elements=2^28").splitlines()
        cursor = [y for y, line in enumerate(lines) if line.rstrip().endswith("]")]
        assert len(lines[cursor[-1]].rstrip()) > size[0] - 8 and cursor[-1] > size[1] - 12
        x = next(line for line in lines if "2^20" in line).index("2^20")
        y = next(y for y, line in enumerate(lines) if " F32 " in line)
        terminal.type(f"\x1b[<0;{x + 1};{y + 2}M")
        terminal.wait("T=F32, Elements=2^20")


@pytest.mark.parametrize("count", [7, 9, 12, 30])
def test_the_heat_maps_labels_are_whole_apart_and_in_order(count):
    sizes = [f"{n * 512}x{n * 512}" for n in range(1, count + 1)]
    write("r.json", [state(T=t, Size=size) for t in "AB" for size in sorted(sizes)])
    with Terminal("r.json", "r.json", "--heat-map", "T,Size", size=(80, 24)) as terminal:
        lines = terminal.wait("Heat map", "Size=512x512").splitlines()
    first = next(y for y, line in enumerate(lines) if " 512x512" in line)
    found = [match for line in lines[first:][:2] for match in re.finditer(r"\S*x\S*", line)]
    labels = [match[0] for match in sorted(found, key=re.Match.start)]
    assert len(labels) >= min(count, 10) and all(a == b for a, b in zip(labels, sizes))


def test_the_curves_are_in_the_order_of_their_values():
    sizes = ["4096x4096", "512x512", "64x64"]
    write("r.json", [state(Size=size, N=n) for size in sizes for n in (1, 2)])
    with Terminal("r.json", "r.json", "--sort", "input") as terminal:
        terminal.type("C")
        terminal.wait("Size=4096x4096", "curve 3/3")
        terminal.type("k")
        terminal.wait("Size=512x512", "curve 2/3")


def test_a_crowded_heat_map_reads_without_colour_or_unicode():
    write("r.json", [state(T=t, N=n) for t in "AB" for n in range(40)])
    factors = [1, 1.02, 1.1, 1.5, 0.98, 0.9, 0.5] + [1] * 33
    write("c.json", [state(1e-4 * factors[n], T=t, N=n) for t in "AB" for n in range(40)])
    options = {"size": (80, 24), "environment": "NO_COLOR=1 LC_ALL=C"}
    with Terminal("r.json", "c.json", "--heat-map", "T,N", **options) as terminal:
        assert terminal.wait("Heat map").isascii()
        assert terminal.line("B ").split()[:8] == "B . + ++ +++ - -- ---".split()
        terminal.type("l" * 39)
        terminal.wait("T=A, N=39", " 39")


def test_the_curves_show_a_crossover_and_move_the_tables_cursor():
    crossing()
    with Terminal("r.json", "c.json", size=(80, 24)) as terminal:
        terminal.type("C")
        text = terminal.wait("T=B", "CMP turns worse between 4 and 16", "×", "%Diff", "100 us")
        assert sum("\u2800" < glyph <= "\u28ff" for glyph in text) > 100
        terminal.type("h" * 6)
        terminal.wait("N=1 ", "-10.0% FAST")
        terminal.type("k")
        terminal.wait("T=A", "N=1 ", "SAME", gone=["CMP turns"])
        terminal.type("\n")
        terminal.wait("T=A N=1 ", "[histogram]")


@needs_cairo
def test_each_chart_exports_its_own_picture():
    crossing()
    with Terminal("r.json", "c.json") as terminal:
        for keys, name, what in (
            ("H", "heat.png", "the heat map"),
            ("C", "curves.png", "the curves"),
            ("\n\t", "cumulative.png", "the samples"),
            ("\t", "order.png", "the samples"),
        ):
            terminal.type(f"{keys}e{name}\n")
            terminal.wait(f"Wrote {what} to {name}")
    assert len({path.read_bytes() for path in Path().glob("*.png")}) == 4


def test_a_lone_result_is_browsed_and_then_compared_within():
    with Terminal("b/sort/keys.json") as terminal:
        terminal.wait("Samples", "V versus", gone=["Status", "REF", "geomean"])
        terminal.type("\n")
        terminal.wait("300 samples", "Median", gone=["REF", "rule:"])
        terminal.type("qVf32,f64\n")
        terminal.wait("T=F32 → T=F64", "8 rows", "SLOW", gone=["(partial)"])
        terminal.type("mclock\n")
        terminal.wait("metric nv/cold/sm_clock_rate", "Ref Value", gone=["(partial)", "SLOW"])


def test_marked_rows_are_exported_alone_whatever_the_filter():
    with Terminal("a", "b") as terminal:
        terminal.type(" /copy\n  k ")
        terminal.wait("2 marked")
        terminal.type("e")
        terminal.wait("Export marked rows to")
        terminal.type("marked.json\n")
        terminal.wait("Wrote 2 marked rows")
        terminal.type("e\twhole.json\n")
        terminal.wait("Wrote 8 rows")
        terminal.type("U")
        terminal.wait("/copy", gone=["marked ·"])
    found = json.loads(Path("marked.json").read_text())
    assert [row["status"] for row in found["rows"]] == ["SLOW", "FAST"]
    assert json.loads(run(*shlex.split(found["command"])[1:], "--format=json").stdout) == found


def test_watch_follows_the_files_and_outlasts_a_half_written_one():
    def restore(name):
        for sidecars in ("-bin", "-freqs-bin"):
            shutil.copytree(f"a/{name}{sidecars}", f"b/{name}{sidecars}", dirs_exist_ok=True)
        shutil.copy(f"a/{name}", f"b/{name}")

    whole = Path("b/sort/keys.json").read_text()
    with Terminal("a", "b", "--watch") as terminal:
        terminal.wait("4 slow", "6 fast", "watching")
        Path("b/sort/keys.json").write_text(whole[: len(whole) // 2])
        restore("copy.json")
        terminal.wait("4 slow", "0 fast", "1 unreadable")
        terminal.type("w")
        terminal.wait("b/sort/keys.json", "b/sort/keys.json: line", "before")
        terminal.type("q")
        restore("sort/keys.json")
        terminal.wait("0 slow", "Reloaded at", gone=["unreadable"])


def test_watch_waits_for_the_first_results():
    Path("new").mkdir()
    with Terminal("a", "new", "--watch", ready="watching") as terminal:
        shutil.copytree("b", "new", dirs_exist_ok=True)
        terminal.wait("4 slow", "6 fast")
    assert "needs a terminal" in run("a", "b", "--watch", status=2).stderr


def test_watch_takes_in_sidecars_that_arrive_after_their_result():
    shutil.copytree("b", "new", ignore=shutil.ignore_patterns("*.bin"))
    with Terminal("a", "new", "--watch") as terminal:
        terminal.wait("watching", "warning")
        shutil.copytree("b", "new", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json"))
        terminal.wait("Reloaded at", "4 slow", "6 fast", gone=["warning"])


def test_enter_on_the_line_without_the_axis_lists_the_rows_that_lack_it():
    with Terminal("a", "b", "--group-by", "T") as terminal:
        terminal.wait("Pivot by T", "(none)")
        terminal.type("G\n")
        text = terminal.wait("chosen rows", "1/17 ")
        assert "F64" not in text.split("Status")[1]
        terminal.press("Escape")
        terminal.wait("Pivot by T", gone=["chosen rows"])


def test_a_report_of_the_curves_holds_the_rows_drawn():
    crossing()
    with Terminal("r.json", "c.json") as terminal:
        terminal.type("C")
        terminal.wait("T=B", "CMP turns worse")
        terminal.type("ecurve.json\n")
        terminal.wait("Wrote")
    rows = json.loads(Path("curve.json").read_text())["rows"]
    assert [row["axes"]["T"] for row in rows] == ["B"] * 7


def test_findings_that_take_many_steps_arrive_and_follow_the_filter():
    for name, factor in (("r.json", 1), ("c.json", 1.2)):
        benchmarks = {
            f"b{b}": [
                state(1e-4 * (factor if (b, t) == (29, "B") else 1), T=t, N=n)
                for t in "AB"
                for n in range(50)
            ]
            for b in range(30)
        }
        write_result(Path(name), benchmarks, sidecars=False)
    with Terminal("r.json", "c.json") as terminal:
        terminal.wait("─ Findings ─", "b29  T=B  50 rows\n")
        terminal.type("aN<20\n")
        terminal.wait("─ Findings ─", "b29  T=B  20 rows\n")
        terminal.type("/b1\n")
        terminal.wait(gone=["Findings"])
        terminal.type("c\t\t\n")  # ahead of the search
        terminal.wait(" 50 rows  ▲ 50 slow", "T=B")


def test_a_slow_row_that_is_in_no_finding_is_counted():
    write("r.json", [state(T=t, N=n) for t in "AB" for n in range(20)])
    slowed = {("A", 7): 1.2} | {("B", n): 1.5 for n in range(20)}
    places = [(t, n) for t in "AB" for n in range(20)]
    write("c.json", [state(1e-4 * slowed.get((t, n), 1), T=t, N=n) for t, n in places])
    assert "\n1 SLOW row is in no finding.\n" in run("r.json", "c.json").stdout
    with Terminal("r.json", "c.json") as terminal:
        terminal.wait("Findings · 1 SLOW row is in no finding", "T=B")


def test_the_pivot_of_one_file_leaves_it_out_of_the_names():
    with Terminal("a/copy.json", "b/copy.json", "--group-by", "Benchmark") as terminal:
        terminal.wait("Pivot by Benchmark", "memcpy", gone=[".json: memcpy"])


def test_a_finding_that_is_alike_on_two_gpus_is_one_line():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        text = terminal.wait("radix [0,1]", "memcpy [0,1]", "Slower: 1 region")
        assert text.count("T=F64, Elements >= 2^24") == 1
