"""The native report's lead, --max-bytes, --display and CSV."""

import csv
import io
import re
from pathlib import Path

import pytest
from gfm import render, tables, text_of
from nvbench_json import GPU, State
from program import rows, run, state, write


def test_the_lead_names_every_regressed_benchmark():
    for index in range(30):
        write(f"x/{index}.json", [state(N=n) for n in range(20)], sidecars=False)
        slowed = [state(1e-4 * (1.1 + index / 20 + n / 1000), N=n) for n in range(20)]
        write(f"y/{index}.json", slowed, sidecars=False)
    text = run("x", "y", "--max-bytes", 6000).stdout
    lead = text.split("## Benchmarks")[0]
    assert re.findall(r"(\d+)\.json: bench, N=19", lead) == [str(i) for i in reversed(range(30))]
    assert "**+157%**" in lead and "**+11.9%**" in lead and "largest of 20 slow rows" in lead


@pytest.mark.parametrize("limit", [64, 100, *range(250, 9000, 350)])
def test_max_bytes_is_kept_and_the_report_stays_whole(limit):
    everything = rows("a", "b")
    text = run("a", "b", "--max-bytes", limit).stdout
    assert len(text.encode()) <= limit and "4 slow" in text
    assert text.count("<details") == text.count("</details>") and text.count("```") in (0, 2)
    page = render(text)
    shown = [row for table in tables(page) for row in table[1:]]
    assert "|" not in page and all(row[-1] for row in shown)
    if len(shown) < len(everything):
        assert f": {len(everything) - len(shown)} row" in text or "the rest is left out" in text

    def weight(row):
        """The one undecided row looks slower, which counts as a change."""
        rank = {"SLOW": 0, "FAST": 0, "AMBG": 0, "????": 1, "ADDED": 1}.get(row["status"], 2)
        return rank, -abs(row["diff"] or 0)

    def cells(row):
        status = "FAILED" if row["failure"] else row["status"]
        return status, "n/a" if row["diff"] is None else f"{row['diff']:.2%}"

    wanted = map(cells, sorted(everything, key=weight)[: len(shown)])
    assert sorted((row[-1].split()[1], row[-3]) for row in shown) == sorted(wanted)


def test_the_room_is_used():
    sizes = [len(run("a", "b", "--max-bytes", limit).stdout.encode()) for limit in (4000, 6000)]
    assert sizes[0] > 3600 and sizes[1] > 5600


def test_an_unreadable_file_is_never_given_up():
    Path("b/copy.json").write_text("{")
    for limit in (64, 300, 2000):
        assert "incomplete" in run("a", "b", "--max-bytes", limit).stdout.lower()


@pytest.mark.parametrize(
    "warning, markdown",
    [
        ("T in {a<int>, b<int>}, N=1", "T in {`a<int>`, `b<int>`}, N=1"),
        ("T=Pair<int, float>: (see x<1>)", "`T=Pair<int, float>`: (see `x<1>`)"),
        ("f<1>(int) and {*} if a<b or c", "`f<1>(int)` and `{*}` if `a<b` or c"),
        ("[1]: :smile: {@you }", "`[1]`: `:smile`: {`@you` }"),
    ],
)
def test_a_code_span_holds_a_whole_name_and_none_of_its_sentence(warning, markdown):
    Path("a/nvtui-warnings.txt").write_text(warning)
    text = run("a", "b").stdout
    assert f"\n- {markdown}\n" in text and f"<li>{warning}</li>" in text_of(render(text))


def test_a_label_in_brackets_defines_no_link():
    for index in 1, 2, 3:
        write(f"{index}.json", [state(index * 1e-4)])
    page = render(run("1.json", "2.json", "3.json", "--label", "[1]").stdout)
    assert "<li>bench: always [1]; " in text_of(page) and "<a " not in page


def test_a_lone_result_says_nothing_of_change():
    write("x.json", [state(N=n) for n in range(40)])
    text = run("x.json", "--max-bytes", 900).stdout
    assert re.search(r"Left out to fit 900 bytes: \d+ rows\.", text)


def summarised(low, median, high):
    figures = {"min": low, "q1": low, "median": median, "q3": high, "iqr/relative": 0.01}
    return State({}, summaries={GPU + name: value for name, value in figures.items()})


@pytest.mark.parametrize(
    "display, cells",
    [
        ("classic", "6.240 us|1.00%|1.353 ms|1.00%|1.347 ms|21582.69%"),
        ("simple", "6.240 us|7.2%|1.353 ms|0.4%|+21582.7%|>= +21084.0%"),
        ("intervals", "6.240 [-0.320, +0.128] us|1.353 ms [-4, +2] us|>= +21084.0%"),
        (
            "explain",
            "[5.920 / 6.240 / 6.368] us|1.3[49 / 53 / 55] ms|1.00%|1.00%|gap-no-clk|>= +21084.0%",
        ),
    ],
)
def test_displays(display, cells):
    write("x.json", [summarised(5.92e-6, 6.24e-6, 6.368e-6)])
    write("y.json", [summarised(1.349e-3, 1.353e-3, 1.355e-3)])
    text = run("x.json", "y.json", "--rule", "robust", "--display", display).stdout
    [[_, row]] = tables(render(text))
    assert row[:-2] == cells.split("|") and row[-1] == "🔴 SLOW"
    assert re.fullmatch(r"\+21583% ±\d+", row[-2])


def read_csv(*arguments):
    run(*arguments, "-o", "out.csv")
    raw = Path("out.csv").read_bytes().decode()
    assert raw.count("\n") == raw.count("\r\n")
    return list(csv.DictReader(io.StringIO(raw, newline=""), strict=True))


def test_csv_has_the_figures_of_the_json():
    for line, row in zip(read_csv("a", "b"), rows("a", "b"), strict=True):
        assert (line["file"], line["status"], line["reason"]) == (
            row["file"],
            row["status"],
            row["reason"] or "",
        )
        for axis in ("T{ct}", "Op{ct}", "Elements{io}"):
            assert line[axis] == str(row["axes"].get(axis, ""))
        for side in ("ref", "cmp"):
            for key in ("center", "low", "high", "noise", "samples", "runs"):
                assert float(line[f"{side}_{key}"] or 0) == ((row[side] or {}).get(key) or 0)
            for key in ("times_file", "clocks_file"):
                assert line[f"{side}_{key}"] == ((row[side] or {}).get(key) or "")


def test_csv_counts_the_runs_of_each_side():
    for side, count in ("x", 3), ("y", 2):
        for number in range(count):
            write(f"{side}/round-{number + 1}/r.json", [state(N=1)])
    [line] = read_csv("x", "y")
    assert (line["ref_runs"], line["cmp_runs"]) == ("3", "2")
    assert Path(line["cmp_times_file"]).is_file()


def test_csv_cells_are_never_formulas():
    write("x.json", [state(status=value) for value in ("=1+1", "@x", '-a,"b"', "-3")], "+cmd")
    lines = read_csv("x.json", "x.json")
    assert [line["axis:status"] for line in lines] == ["'=1+1", "'@x", '\'-a,"b"', "-3"]
    assert (lines[0]["benchmark"], lines[0]["status"]) == ("'+cmd", "SAME")


def test_json_names_the_sidecars():
    side = rows("a", "b")[0]["cmp"]
    assert side["times_file"] == "b/sort/keys.json-bin/11.bin"
    assert side["clocks_file"] == "b/sort/keys.json-freqs-bin/11.bin"
