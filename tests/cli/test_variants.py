"""Three variants or more: the best and its ties, the ranking, the winners, and the gate."""

import csv
import io
import itertools
import json
import math
import random
import re
import shlex
from pathlib import Path

import pytest
import variants as demo
from nvbench_json import State, write_result
from program import edit, needs_cairo, report, rows, run, state, write

GRID = list(itertools.product("AB", (1, 2, 4, 8)))
FACTORS = {
    "base": lambda t, n: 1,
    "cub": lambda t, n: 0.5 if t == "B" else 1.2,
    "op": lambda t, n: 0.8,
}
THREE = [f"{name}.json" for name in FACTORS]


@pytest.fixture(autouse=True)
def three(workspace):
    for name, factor in FACTORS.items():
        write(f"{name}.json", [state(1e-3 * n * factor(t, n), T=t, N=n) for t, n in GRID])


def titles(*arguments):
    return [side["title"] for side in report(*arguments)["sides"]]


def test_the_ranking_and_the_rows():
    found = report(*THREE)
    assert [(side["title"], side["wins"]) for side in found["sides"]] == [
        ("base", 0), ("cub", 4), ("op", 4)
    ]
    assert [side["geomean"] for side in found["sides"]] == pytest.approx([1, math.sqrt(0.6), 0.8])
    assert [side["worst"] for side in found["sides"]] == pytest.approx([1, 1.2, 0.8])
    assert found["per_row_ratio"] == pytest.approx(math.sqrt(0.8 / 1.2))
    assert [row["best"] for row in found["rows"]] == [2] * 4 + [1] * 4
    first = found["rows"][0]
    assert [value["diff"] for value in first["values"]] == pytest.approx([0, 0.2, -0.2])
    assert [value["status"] for value in first["values"]] == ["SAME", "SLOW", "FAST"]
    assert (first["status"], first["cmp_side"], found["summary"]["slow"]) == ("SLOW", 1, 4)
    text = run(*THREE).stdout
    assert "cub is best overall; choosing for each row would gain 18.4%" in text
    assert re.search(r"- op: .* bench, T=A: .*\n- cub: bench, the rest: ", text)


def test_each_cell_is_that_of_its_pair(h200):
    paths = [h200 / "before/round-1", h200 / "after/round-1", h200 / "before/round-2"]
    found = rows(*paths, "--rule", "interval")
    for side in (1, 2):
        pair = rows(paths[0], paths[side], "--rule", "interval", "--sort", "input")
        assert [(row["diff"], row["status"]) for row in pair] == [
            (row["values"][side]["diff"], row["values"][side]["status"]) for row in found
        ]


def test_reruns_of_one_build_are_tied(h200):
    found = report(*(h200 / f"before/round-{number}" for number in (1, 2, 3)))
    others = [v for row in found["rows"] for i, v in enumerate(row["values"]) if i != row["best"]]
    assert sum(value["tie"] for value in others) >= 0.95 * len(others) > 0
    assert found["per_row_ratio"] > 0.998


def test_the_demos_winners_are_those_that_it_planted():
    demo.main(Path("demo"))
    text = run(*(f"demo/tile-{tile}" for tile in demo.TILES)).stdout
    assert re.findall(r"^- (tile-\d+): (?:.*%\*\* )?(.*): 4 rows$", text, re.M) == [
        ("tile-128", "scan, T=F32"),
        ("tile-64", "scan, the rest"),
        ("tile-128", "reduce, Elements <= 2^20"),
        ("tile-256", "reduce, the rest"),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_every_statement_of_the_winners_is_true(seed):
    rng = random.Random(seed)
    grid = list(itertools.product("ABC", (1, 2, 4, 8), (16, 32)))
    for name in "wxyz":
        states = [state(rng.choice((1, 2, 3)) / 1e3, T=t, N=n, M=m) for t, n, m in grid]
        write(f"{name}.json", states)
    found = report(*(f"{name}.json" for name in "wxyz"))

    def loses(row, side):
        return side != row["best"] and not row["values"][side]["tie"]

    rest = list(found["rows"])
    for winner in found["winners"]:
        region = winner["region"]
        inside = rest if region is None else [
            row for row in found["rows"] if all(row["axes"][k] in v for k, v in region.items())
        ]
        assert len(inside) == winner["rows"]
        assert sum(loses(row, winner["side"]) for row in inside) == winner["exceptions"]
        rest = [row for row in rest if row not in inside]
    assert not rest and len(found["winners"]) > 2


def test_the_baseline_changes_the_ratios_and_not_the_winners():
    found = report(*THREE, "--baseline", "op")
    assert found["baseline"] == 2 and found["ref_title"] == "op"
    assert found["sides"][0]["geomean"] == pytest.approx(1.25)
    assert [row["best"] for row in found["rows"]] == [row["best"] for row in rows(*THREE)]


def test_no_row_is_lost_whoever_lacks_it():
    skipped = State({"N": 2}, skip_reason="too large")
    write("x.json", [state(3e-3, N=1), skipped])
    write("y.json", [state(2e-3, N=1), state(2e-3, N=2), state(2e-3, N=3)])
    write("z.json", [state(1e-3, N=1), state(2.001e-3, N=2), state(1e-3, N=4), state(1e-3, N=5)])
    found = report("x.json", "y.json", "z.json")
    by_n = {row["axes"]["N"]: row for row in found["rows"]}
    assert {n: row["best"] for n, row in by_n.items()} == {1: 2, 2: 1, 3: 1, 4: 2, 5: 2}
    assert by_n[2]["values"][2]["tie"]
    assert [value["status"] for value in by_n[3]["values"]] == [None, "ADDED", None]
    assert found["common_rows"] == 1 and found["sides"][2]["geomean"] == pytest.approx(1 / 3)
    text = run("x.json", "y.json", "z.json").stdout
    assert "over the 1 of 5 rows that all have" in text and "skipped" in text and "absent" in text


def test_a_variant_that_lacks_a_run_is_named():
    for name, number in itertools.product("xyz", (1, 2)):
        sizes = (1,) if (name, number) == ("z", 2) else (1, 2)
        write(f"{name}/round-{number}/r.json", [state(N=n) for n in sizes])
    for order in ("xyz", "zyx"):
        warning = "z reported an error, or lacks some of its runs, in 1 row"
        assert warning in report(*order)["warnings"]
    run("x", "y", "z", "--fail-on", "regression", status=1)


def test_more_is_better_and_zero_can_be_best():
    for name, rate, spills in (("x", 1.0, 4), ("y", 3.0, 0), ("z", 2.0, 8)):
        one = state(1e-3 / rate, N=1)
        one.summaries.update({"nv/cold/bw/item_rate": rate * 1e9, "spills": spills})
        write(f"{name}.json", [one])
    found = report("x.json", "y.json", "z.json", "--metric", "throughput")
    assert found["rows"][0]["best"] == 1
    assert [side["geomean"] for side in found["sides"]] == pytest.approx([1, 3, 2])
    row = rows("x.json", "y.json", "z.json", "--metric", "spills")[0]
    assert row["best"] == 1 and not any(value["tie"] for value in row["values"])


def test_filters_look_at_every_variant():
    assert {row["axes"]["T"] for row in rows(*THREE, "--status", "slow")} == {"A"}
    assert {row["axes"]["T"] for row in rows(*THREE, "--threshold-diff", "30")} == {"B"}
    assert not rows(*THREE, "--threshold-diff", "30", "--status", "slow")
    assert rows("base.json", "op.json", "cub.json", "--sort", "absdiff")[0]["axes"]["T"] == "B"
    assert [side["wins"] for side in report(*THREE, "-a", "T=A")["sides"]] == [0, 0, 4]


def test_titles():
    for folder in "xyz":
        write(f"runs/{folder}/out/r.json", [state(N=1)])
    paths = [f"./runs/{folder}/out/r.json" for folder in "xyz"]
    assert titles(*paths) == ["x", "y", "z"]
    assert titles(*paths, "--label", "one", "--label", "two") == ["one", "two", "z"]
    assert titles("a", "b", "a/") == ["a", "b", "a #3"]
    pair = report("a", "b", "--label", "old", "--label", "new")
    assert (pair["ref_title"], pair["cmp_title"], "sides" in pair) == ("old", "new", False)


def test_the_command_reproduces_the_view():
    found = report(*THREE, "--label", "my base", "--baseline", "op", "-a", "N>=2")
    assert report(*shlex.split(found["command"])[1:]) == found


def test_versus_takes_some_values_or_all():
    assert titles("base.json", "--versus", "N=8,1,2") == ["8", "1", "2"]
    found = report("base.json", "--versus", "N")
    assert [side["geomean"] for side in found["sides"]] == pytest.approx([1, 2, 4, 8])
    assert rows("base.json", "--versus", "T") == rows("base.json", "--versus", "T=A,B")
    assert rows("b", "--versus", "Device") == rows("b", "--versus", "Device=0,1")


def test_versus_keeps_a_benchmark_that_has_two_of_the_values():
    benchmarks = {"all": "XYZ", "two": "YZ", "one": "X"}
    write_result(Path("v.json"), {k: [state(V=v) for v in vs] for k, vs in benchmarks.items()})
    found = report("v.json", "--versus", "V")
    assert [row["benchmark"] for row in found["rows"]] == ["all", "two"]
    assert found["warnings"] == ["1 benchmark without two of V is hidden"]


def test_versus_benchmarks_in_one_file_or_in_several():
    families = {f"f{k}": [state(1e-3 * n / k, N=n) for n in (1, 2)] for k in (1, 2, 4)}
    write_result(Path("one.json"), families)
    for name, states in families.items():
        write(f"many/{name}.json", states, name)
    for path in ("one.json", "many"):
        pair = rows(path, "--versus", "Benchmark=f1,f4")
        assert [row["diff"] for row in pair] == pytest.approx([-0.75] * 2)
        assert pair[0]["benchmark"] == "f1 vs. f4"
        found = report(path, "--versus", "Benchmark")
        assert [side["geomean"] for side in found["sides"]] == pytest.approx([1, 0.5, 0.25])


def test_versus_files_is_the_same_as_giving_them():
    Path("all").mkdir()
    for name in THREE:
        write(f"all/{name}", [state(1e-3 * FACTORS[name[:-5]](t, n), T=t, N=n) for t, n in GRID])
    given = report(*(f"all/{name}" for name in THREE))
    for spec in ("File", "File=base,cub.json,op"):
        found = report("all", "--versus", spec)
        assert [row["values"] for row in found["rows"]] == [row["values"] for row in given["rows"]]
        assert [side["title"] for side in found["sides"]][::2] == ["base", "op"]
    assert {row["status"] for row in rows("all", "--versus", "File=op,base")} == {"SLOW"}


def test_an_axis_of_that_name_comes_first():
    write("x.json", [state(1e-3, File="p"), state(2e-3, File="q")])
    assert rows("x.json", "--versus", "File=p,q")[0]["diff"] == pytest.approx(1)


def test_the_gate_names_each_variant_that_fails():
    stderr = run(*THREE, "--fail-on", "slow", status=1).stderr
    assert "slow: cub against base: " in stderr and "op against" not in stderr
    run(*THREE, "--fail-on", "finding", status=1)
    gate = report(*THREE, "--fail-on", "regression", status=1)["gate"]
    assert not gate["passed"]
    assert {line.split(": ")[1] for line in gate["reasons"]} == {"cub against base"}
    run(*THREE, "--fail-on", "regression", "--tolerance", "30%")
    run(*THREE, "--fail-on", "slow", "-a", "T=B")
    run(*THREE, "--fail-on", "slow", "-a", "T=B", "--baseline", "op", status=1)
    run("base.json", "--versus", "N=8,4,2", "--fail-on", "slow")
    run("base.json", "--versus", "N=4,2,8", "--fail-on", "slow", status=1)


def test_a_third_variant_cannot_hide_what_a_pair_fails():
    """Its axis M keeps x's state from matching y's, as it does without it."""
    write("x.json", [state(1e-3, N=1)])
    write("y.json", [state(2e-3, N=1, M=1)])
    write("z.json", [state(1e-3, N=1, M=1), state(1e-3, N=1, M=2)])
    run("x.json", "y.json", "--fail-on", "slow", status=1)
    stderr = run("x.json", "y.json", "z.json", "--fail-on", "slow", status=2).stderr
    assert "slow: y against x: " in stderr and "not covered: z against x: " in stderr


def test_the_gate_reads_a_pipe_once_and_never_passes_an_unreadable_variant():
    write("piped.json", [state(2e-3 * n, T=t, N=n) for t, n in GRID], sidecars=False)
    piped = Path("piped.json").read_text()
    run("base.json", "op.json", "-", "--fail-on", "slow", input=piped, status=1)
    Path("b/copy.json").write_text("{")
    assert "copy.json" in run("a", "a", "b", "--fail-on", "slow", status=2).stderr


def test_csv_has_columns_for_each_variant():
    lines = list(csv.DictReader(io.StringIO(run(*THREE, "--format", "csv").stdout)))
    assert [line["best"] for line in lines] == ["op"] * 4 + ["cub"] * 4
    assert float(lines[0]["cub_diff"]) == pytest.approx(0.2) and lines[0]["cub_status"] == "SLOW"
    grouped = run(*THREE, "--format", "csv", "--group-by", "T").stdout
    assert [(g["T"], g["winner"]) for g in csv.DictReader(io.StringIO(grouped))] == [
        ("A", "op"), ("B", "cub")
    ]


def test_a_map_names_its_winners():
    text = " ".join(run(*THREE, "--heat-map", "T,N").stdout.split())
    assert "| A | op | op | op | op | | B | cub | cub | cub | cub |" in text
    assert "| 1 | 2 | `cub~` |" in " ".join(run(*THREE, "--group-by", "N").stdout.split())
    assert [cell["winner"] for cell in report(*THREE, "--group-by", "T")["pivot"]] == [2, 1]


@pytest.mark.parametrize("size", [64, 700, 1000, 1200])
def test_the_markdown_fits_and_says_what_it_left_out(size):
    text = run(*THREE, "--max-bytes", size).stdout
    assert len(text.encode()) <= size and "left out" in text.lower()


@needs_cairo
def test_pictures():
    run(*THREE, "--plot-along", "N", "--plot-along-output", "curve.svg")
    run(*THREE, "--heat-map", "T,N", "--plot-output", "map.svg")
    assert sorted(map(str, Path().glob("*.svg"))) == ["curve-2.svg", "curve.svg", "map.svg"]
    assert "add --heat-map" in run(*THREE, "--plot", status=2).stderr


def test_sixteen_variants():
    found = json.loads(run(*["base.json"] * 15, "op.json", "--format", "json").stdout)
    assert [side["wins"] for side in found["sides"]] == [0] * 15 + [8]


@pytest.mark.parametrize(
    "words, message",
    [
        ("a " * 17, "at most 16 paths"),
        ("a b a --baseline c", "no variant is called 'c'; they are a, b, a #3"),
        ("a b --baseline b", "three variants or more"),
        ("a b --label x --label y --label z", "more often than the 2 sides need"),
        ("a b a --label x --label x", "'x' is given twice"),
        ("a - -", "standard input"),
        ("a b absent", "absent: No such file"),
        ("many.json --versus N", "more than 16 values"),
        ("many.json --versus M", "M has only the value 1"),
        ("many.json --versus Q", "no benchmark has the axis 'Q'"),
        ("many.json --versus N=1,2,1", "are the same"),
        ("b --versus File=copy,reduse", "no result is named 'reduse'; nearest: reduce.json"),
        ("b --versus File=copy,copy.json", "are the same result"),
        ("b --versus Benchmark=radix,bass", "no benchmark is named 'bass'; nearest: base"),
    ],
)
def test_refusals(words, message):
    write("many.json", [state(N=n, M=1) for n in range(17)])
    assert message in run(*words.split(), status=2).stderr


def test_ties_do_not_cancel_the_gain_of_a_region():
    """y gains 3% at N=1. In the next three rows, which are short, it is 1% behind x: a tie."""
    seconds = {1: 1e-3, 2: 4e-6, 3: 4e-6, 4: 4e-6, 5: 1e-3, 6: 1e-3}
    ahead = {1: 0.97, 2: 1.01, 3: 1.01, 4: 1.01, 5: 2, 6: 2}
    write("x.json", [state(seconds[n], N=n) for n in ahead])
    write("y.json", [state(seconds[n] * factor, N=n) for n, factor in ahead.items()])
    write("z.json", [state(3e-3, N=n) for n in ahead])
    found = report("x.json", "y.json", "z.json")
    assert [row["values"][1]["tie"] for row in found["rows"]][:4] == [False, True, True, True]
    assert [(w["side"], w["region"]) for w in found["winners"]] == [(1, {"N": [1]}), (0, None)]


def test_a_region_has_a_value_once_although_a_variant_lacks_one_of_its_rows():
    """Each variant but the baseline lacks another row of T=A."""
    points = list(itertools.product("ABC", (1, 2, 4, 8)))
    write("x.json", [state(1e-3, T=t, N=n) for t, n in points])
    write("y.json", [state(2e-3, T=t, N=n) for t, n in points if (t, n) != ("A", 2)])
    times = {"A": 5e-4, "B": 2e-3, "C": 2e-3}
    write("z.json", [state(times[t], T=t, N=n) for t, n in points if (t, n) != ("A", 8)])
    won = [w for w in report("x.json", "y.json", "z.json")["winners"] if w["side"] == 2]
    assert [(w["region"], w["rows"]) for w in won] == [({"T": ["A"], "N": [1, 2, 4]}, 3)]


def test_variants_that_share_no_row_have_no_best_and_get_the_pairing_advice():
    write("other.json", [state(1e-4 * n, dtype=t, N=n) for t, n in GRID])
    paths = "base.json", "op.json", "other.json"
    done = run(*paths)
    assert "No overall best: no row has all variants." in done.stdout
    [advice] = [line for line in done.stderr.splitlines() if "rows pair" in line]
    assert "base (REF) and other (CMP): 0 of 16 rows pair: of the unmatched axes" in advice
    done = run(*paths, "--alias", "dtype=T")
    assert "other is the best or tied in every row" in done.stdout and not done.stderr


def test_the_headline_says_which_rows_are_ranked():
    write("op.json", [state(1e-6 * n, T=t, N=n) for t, n in GRID[:6]])
    assert "op leads every ranked row, but not 2 other rows" in run(*THREE).stdout
    for name, counts in zip("xyz", ((0, 4), (4, 0), (4, 4))):
        Path(f"{name}.csv").write_text("N,spills\n1,{}\n2,{}\n".format(*counts))
    text = run("x.csv", "y.csv", "z.csv", "--value", "spills").stdout
    assert "No overall best: no row has all variants above zero." in text


@pytest.mark.parametrize("changed", ["cub", "op"])
def test_a_budget_keeps_the_row_in_which_any_variant_changed(changed):
    for name in FACTORS:
        times = [3e-3 if (name, n) == (changed, 1058) else 1e-3 for n in range(1000, 1060)]
        write(f"{name}.json", [state(time, N=1000 + i) for i, time in enumerate(times)])
    text = run(*THREE, "--max-bytes", 1500).stdout
    assert "| 1058 | " in text and "| 1057 | " not in text
    assert re.search(r"Left out to fit 1500 bytes: \d+ rows with no clear change", text)


@pytest.mark.parametrize("own_file", [False, True])
def test_rivals_on_different_gpus_are_named_where_the_baseline_lacks_the_benchmark(own_file):
    old, new = {"old": [state(N=1)]}, {"new": [state(N=1)]}
    write_result(Path("p/x.json"), old)
    name = "y.json" if own_file else "x.json"
    for variant in "qr":
        write_result(Path(variant, "x.json"), old)
        write_result(Path(variant, name), new if own_file else old | new)
    assert report("p", "q", "r")["warnings"] == []
    edit(f"r/{name}", lambda root: root["devices"][0].update(name="Other"))
    assert "CMP ran on Other, and another variant on " in run("p", "q", "r").stdout
    assert report("p", "q", "r", "--ignore-devices")["warnings"] == []


def test_a_short_report_keeps_the_largest_win_and_the_answer():
    for name in "pqr":
        gains = {f"b{index}": 0.9 if index < 19 else 0.2 for index in range(20)}
        factors = {"p": lambda gain, n: 1, "q": lambda gain, n: gain if n == 1 else 1.5}
        factor = factors.get(name, lambda gain, n: 2)
        write_result(
            Path(f"{name}.json"),
            {b: [state(1e-3 * factor(g, n), N=n) for n in (1, 2, 4)] for b, g in gains.items()},
        )
    paths = ("p.json", "q.json", "r.json")
    wins = [line for line in run(*paths, "--brief").stdout.splitlines() if line.startswith("- ")]
    assert "-80.0%" in wins[0] and "b19" in wins[0] and wins[-1].endswith("more")
    assert "p is best overall" in run(*paths, "--max-bytes", 200).stdout
