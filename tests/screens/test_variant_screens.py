"""The explorer on three variants or more, at 80x24."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import variants as demo
from program import needs_cairo, run
from terminal import Terminal

TILES = [f"tile-{tile}" for tile in demo.TILES]


@pytest.fixture(autouse=True)
def tiles(workspace):
    demo.main(Path())


def test_the_ranking_and_the_rules_lead_and_a_branch_opens():
    with Terminal(*TILES, size=(80, 24)) as terminal:
        text = terminal.wait("tile-128 is best overall", "tile-64 if T=F64; else tile-128")
        assert text.index("Ranking") < text.index("Dispatch rules") < text.index("1/16")
        assert terminal.line("F64  2^28").split()[-3].endswith("%*")
        terminal.type("Fjjjj\n")
        terminal.wait("4 rows", "tile-64 is best overall", "if T=F64; else tile-128")
        terminal.press("Escape")
        terminal.wait("16 rows", "The rule: gains")
        terminal.type("?")
        assert "…" not in terminal.wait("make the chosen variant the baseline", "down, up")


def test_a_column_becomes_the_baseline_or_opens_as_a_pair():
    with Terminal(*TILES, "-b", "scan", size=(80, 24)) as terminal:
        terminal.type("b")
        terminal.wait("baseline tile-64", gone=["judging"])
        terminal.type("o")
        terminal.wait("tile-64 is the baseline")
        terminal.type("llo")
        terminal.wait("tile-64 → tile-256", "8 rows", "Status")
        terminal.type("epair.md\n")
        terminal.wait("Wrote 8 rows")
        terminal.press("Escape")
        terminal.wait("Ranking", "─ tile-256: ")
        terminal.type("eall.md\n")
        terminal.wait("Wrote 8 rows to all.md")
    assert Path("pair.md").read_text() == run("tile-64", "tile-256", "-b", "scan").stdout
    assert Path("all.md").read_text() == run(*TILES, "-b", "scan", "--baseline", "tile-64").stdout


@needs_cairo
def test_the_map_the_curves_and_the_histograms():
    with Terminal(*TILES, size=(80, 24)) as terminal:
        terminal.type("ebars.svg\n")
        terminal.wait("This table has no picture")
        terminal.type("H")
        terminal.wait("Dispatch rule by T and Elements · scan")
        assert terminal.line(" F64 ").split()[-2:] == ["tile-64", "tile-64"]
        assert "\033[40m" not in terminal.text(colors=True), "a tile has no colours of its own"
        terminal.type("Cj")
        terminal.wait("T=F64", "tile-64 wins throughout", "D tile-256", "vs best")
        terminal.type("lll\n")
        text = terminal.wait("Elements=2^28", "▸ tile-64", "b/B bins")
        columns = [line.index("█") for line in text.splitlines() if "█" in line and "tile" in line]
        assert columns[1] < columns[0] < columns[3], text
        terminal.type("estack.svg\n")
        terminal.wait("Wrote the histograms")


@needs_cairo
def test_the_exported_histograms_have_a_strip_for_each_variant():
    heights = []
    for count in (3, 4):
        with Terminal(*TILES[:count], size=(80, 24)) as terminal:
            terminal.wait("Ranking", gone=["loading", "judging"])
            terminal.type(f"\ne{count}.svg\n")
            terminal.wait("Wrote the histograms")
        heights.append(float(ElementTree.parse(f"{count}.svg").getroot().get("viewBox").split()[3]))
    assert heights[0] < heights[1]


def test_a_pivot_says_how_many_variants_do_not_fit():
    with Terminal(*TILES * 4, size=(80, 24)) as terminal:
        terminal.type("p")
        header = terminal.wait("Pivot by", "columns hidden").split("Best")[1].splitlines()[0]
        terminal.wait(f" {16 - header.count('tile-')} columns hidden")


def test_many_variants_scroll_and_v_turns_one_result_into_variants():
    with Terminal(*TILES * 4, size=(80, 24)) as terminal:
        terminal.type("l" * 15)
        terminal.wait("─ tile-256 #16: ", " 0 ▸")
    with Terminal("tile-32", size=(80, 24)) as terminal:
        terminal.type("VElements\n")
        terminal.wait("Elements: 2^16, 2^20, 2^24, 2^28", "2^16 is best overall")
        terminal.type("FVnone\n")
        terminal.wait("V versus", "16 rows")


def test_a_search_shows_the_best_few_and_brings_in_others():
    lines = (f"kernel{v},{n},{1.125 * (1 + abs(v - 70)) * n}\n" for v in range(99) for n in (1, 2))
    Path("t.csv").write_text("impl,n,time_ms\n" + "".join(lines))
    with Terminal("t.csv", "--value", "time_ms", "--versus", "impl", size=(80, 24)) as terminal:
        assert "kernel33" not in terminal.wait("impl: 99 variants", "kernel70 is best overall")
        terminal.type("ikernel33\n")
        terminal.wait("─ kernel33: ")
        terminal.type("FG")
        terminal.wait("always", "kernel1 ")
        terminal.type("/l2[12]\n")
        terminal.wait("kernel22. 2 of 99 variants")
        terminal.type("j\n")
        terminal.wait("─ kernel21: ")
        terminal.type("\n")
        terminal.wait("▸ kernel21", "kernel33", "kernel70")


def test_the_map_has_the_rule_for_a_shape_that_was_not_measured():
    shapes = [(1, 1), (1, 2), (2, 1)]
    lines = (f"{impl},{m},{n},{time}.125\n" for m, n in shapes
             for impl, time in (("a", 1 + 4 * (m > 1)), ("b", 3), ("c", 9)))
    Path("t.csv").write_text("impl,m,n,time_ms\n" + "".join(lines))
    words = ("--value", "time_ms", "--versus", "impl", "--heat-map", "m,n")
    with Terminal("t.csv", *words, size=(80, 24)) as terminal:
        terminal.wait("Dispatch rule by m and n", "(b)")
