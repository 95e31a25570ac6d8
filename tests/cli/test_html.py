"""The HTML report, read back through a parser."""

import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from program import needs_cairo, report, run, state, write

SIZES = (1024, 4096, 16384, 65536)
TAGS = set(
    "html meta title style body h1 h2 p b span code pre ul li details summary div table thead"
    " tbody tr th td figure figcaption svg path text".split()
)
UNCLOSED = {"meta", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    """Fails on an element that nvtui does not write, or one that is not properly nested."""

    def __init__(self, *arguments, **options):
        super().__init__()
        run(*arguments, "-o", "r.html", **options)
        self.source = Path("r.html").read_text("utf-8")
        self.open, self.texts, self.pictures, self.lines = [], [], [], []
        self.feed(self.source)
        self.text = "".join(self.texts)
        assert self.source.startswith("<!doctype html>") and not self.open

    def handle_starttag(self, tag, attrs):
        assert tag in TAGS
        assert not [name for name, _ in attrs if re.match("on|src|href|id$", name)]
        if tag not in UNCLOSED:
            self.open.append(tag)
        if tag == "svg":
            self.pictures.append({"name": dict(attrs)["aria-label"], "texts": []})
        elif tag == "tr":
            self.lines.append([])
        elif tag in ("th", "td"):
            self.lines[-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "figure" in self.open:
            self.pictures[-1]["texts"].append(data.strip())
        elif "style" not in self.open:
            self.texts.append(data)
        if "table" in self.open and self.lines and self.lines[-1]:
            self.lines[-1][-1] += data.strip("\n")

    def named(self, part):
        return [picture["texts"] for picture in self.pictures if part in picture["name"]]


def write_grid(path, factor=lambda t, n: 1, name="bench", types=("F32", "F64"), **options):
    states = [state(1e-7 * n * factor(t, n), T=t, N=n) for t in types for n in SIZES]
    write(path, states, name, **options)


def slower_doubles(t, n):
    return 1.5 if t == "F64" else 1


@pytest.mark.parametrize(
    "arguments",
    [
        "a b",
        "a",
        "a b --brief",
        "a b --group-by T",
        "a b --heat-map T,Elements",
        "a b c",
        "a b c --heat-map T,Elements",
        "--history a b",
    ],
)
def test_every_view_is_one_page_that_loads_nothing(arguments):
    os.symlink("a", "c")
    page = Page(*arguments.split())
    assert re.search("<title>[^<]+</title>", page.source)
    assert not re.search(r"url\(|@import|//[a-z]|rgb\(", page.source)
    assert run(*arguments.split(), "--format", "html").stdout.count("<tr>") == len(page.lines)


def test_the_tables_have_every_row_with_its_status_in_words():
    statuses = [cell for line in Page("a", "b").lines for cell in line]
    for status in ("SLOW", "FAST", "SAME"):
        expected = sum(row["status"] == status for row in report("a", "b")["rows"])
        assert statuses.count(status) >= expected > 0


@needs_cairo
def test_each_colour_is_declared_for_light_and_for_dark():
    light, dark = Page("a", "b").source.split("prefers-color-scheme:dark")
    used = set(re.findall(r"var\((--\w\w+)\)", dark))
    assert len(used) > 10 and all(f"{name}:#" in light and f"{name}:#" in dark for name in used)


@needs_cairo
def test_a_finding_has_a_heat_map_and_its_worst_row_has_histograms():
    write_grid("x.json")
    write_grid("y.json", slower_doubles)
    page = Page("x.json", "y.json")
    (tiles,) = page.named("change in time, by T and N")
    assert tiles.count("+50.0%▲") == len(SIZES)
    assert all("REF  40 samples" in texts for texts in page.named("Histograms"))
    assert page.named("T=F64") and not page.named("T=F32")


@needs_cairo
def test_rows_without_samples_have_no_histograms():
    write_grid("x.json", sidecars=False)
    write_grid("y.json", slower_doubles, sidecars=False)
    page = Page("x.json", "y.json")
    assert len(page.pictures) == len(page.named("change in time")) == 1
    assert "Samples" not in re.findall(r"<h2>(\w+)", page.source)


@needs_cairo
def test_a_filter_that_leaves_one_axis_of_numbers_gives_a_curve():
    write_grid("x.json")
    write_grid("y.json", slower_doubles)
    page = Page("x.json", "y.json", "-a", "T=F64")
    assert len(page.named("T=F64: time along N")) == 1 and not page.named("change in")


@needs_cairo
def test_a_benchmark_of_one_row_has_only_its_histograms():
    write("x.json", [state(N=1)])
    write("y.json", [state(2e-4, N=1)])
    page = Page("x.json", "y.json")
    assert len(page.pictures) == len(page.named("Histograms")) == 1


@needs_cairo
def test_two_findings_share_their_benchmarks_map():
    write_grid("x.json")
    write_grid("y.json", lambda t, n: 1.5 if t == "F64" else 0.5)
    assert len(report("x.json", "y.json")["findings"]) == 2
    assert len(Page("x.json", "y.json").named("change in time")) == 1


@needs_cairo
def test_a_third_axis_of_the_region_does_not_dilute_its_tiles():
    cube = [(a, b, c) for a in "pqr" for b in "stu" for c in "vw"]
    for path, factor in (("x.json", 1), ("y.json", 2)):
        states = [
            state(1e-4 * (factor if a != "r" and b != "u" and c == "v" else 1), A=a, B=b, C=c)
            for a, b, c in cube
        ]
        write(path, states)
    (tiles,) = Page("x.json", "y.json").named("by A and B")
    assert tiles.count("+100%▲") == 4 and "Only C=v." in tiles


@needs_cairo
def test_variants_have_a_map_of_the_rule():
    write_grid("x.json")
    write_grid("y.json", lambda t, n: 0.5 if t == "F64" else 2)
    write_grid("z.json", lambda t, n: 3)
    (tiles,) = Page("x.json", "y.json", "z.json").named("the dispatch rule for time")
    assert tiles.count("x") == tiles.count("y") == len(SIZES)


@needs_cairo
def test_a_history_has_the_series_of_the_row_that_moved_most():
    for number in range(16):
        write_grid(f"runs/{number:02}.json", lambda t, n: 1 + (number >= 8) * n / 65536)
    assert Page("--history", "runs").named("N=65536")


@needs_cairo
def test_a_heat_map_of_the_view_keeps_to_its_filters():
    write_grid("x.json")
    page = Page("x.json", "x.json", "--heat-map", "N,T", "-a", "N=[1024,4096]")
    (tiles,) = page.named("by N and T")
    assert tiles.count("0.0%") == 4 and "16384" not in tiles


@pytest.mark.parametrize(
    "name",
    [
        "<script>alert(1)</script>",
        '" onload="x',
        "a&amp;b & 'c'",
        "</svg></title></pre></style><i>",
        "--><!-- x",
        "rgb(1%,0%,0%) 1.23456",
        "漢字" * 40,
        "long" * 500,
    ],
    ids=range(8),
)
def test_names_stay_text(name):
    folder = name[:40].replace("/", "|")
    for side, factor in (("x", lambda t, n: 1), ("y", slower_doubles)):
        write_grid(f"{side}{folder}/r.json", factor, name, types=(name, "F64"))
    page = Page(f"x{folder}", f"y{folder}")
    assert name in page.text and any(name in line for line in page.lines)
    assert all(name in picture["name"] for picture in page.pictures)


def test_without_cairo_the_page_says_once_that_it_has_no_pictures():
    subprocess.run(["cc", "-shared", "-xc", os.devnull, "-o", "libcairo.so.2"], check=True)
    page = Page("a", "b", env={**os.environ, "LD_LIBRARY_PATH": os.getcwd()})
    assert not page.pictures and page.text.count("no pictures") == 1 and page.lines


def test_20000_rows_fit_2_mb_and_keep_the_one_that_changed():
    for path, factor in (("x.csv", 1), ("y.csv", 3)):
        lines = [
            f"bench_{b},{n},{(factor if (b, n) == (99, 777) else 1) * (10 + repeat / 100)}\n"
            for b in range(100)
            for n in range(600, 800)
            for repeat in range(3)
        ]
        Path(path).write_text("name,N,time_ms\n" + "".join(lines))
    page = Page("x.csv", "y.csv", "--value", "time_ms")
    assert 1_000_000 < len(page.source.encode()) < 2_000_000 and "Left out" in page.text
    assert any({"777", "SLOW"} <= set(line) for line in page.lines)


@pytest.mark.parametrize("size", [6000, 12000])
def test_max_bytes_gives_a_whole_page(size):
    page = Page("a", "b", "--max-bytes", size)
    assert len(page.source.encode()) <= size and "Left out" in page.text


def test_a_budget_too_small_for_the_style_sheet_keeps_the_answer():
    assert Page("a", "b", "--max-bytes", 200).text.endswith("4 slow; the rest is left out.\n")


def test_a_brief_page_lists_as_much_as_brief_markdown():
    for path, factor in ("x", 1), ("y", 1.5):
        for index in range(3):
            write(f"{path}/{index}.json", [state(1e-4 * factor * (1 + index))], name=f"b{index}")
    items = run("x", "y", "--brief").stdout.count("\n- ")
    assert Page("x", "y", "--brief").source.count("<li>") == items == 6
