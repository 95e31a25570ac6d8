"""Three variants or more: the best and its ties, the ranking, and the gate."""

import csv
import io
import itertools
import json
import math
import re
import shlex
from pathlib import Path

import pytest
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
    assert [side["rank"] for side in found["sides"]] == [1, 1, 1]
    assert {len(each["rules"]) for each in found["dispatch"]} == {1}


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
    assert "the 2 of 5 rows that have rivals" in text and "skipped" in text and "absent" in text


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
        ("many.csv --value ms --versus N", "more than 5000 values"),
        ("many.json --versus M", "M has only the value 1"),
        ("many.json --versus Q", "no benchmark has the axis 'Q'"),
        ("many.json --versus N=1,2,1", "are the same"),
        ("b --versus File=copy,reduse", "no result is named 'reduse'; nearest: reduce.json"),
        ("b --versus File=copy,copy.json", "are the same result"),
        ("b --versus Benchmark=radix,bass", "no benchmark is named 'bass'; nearest: base"),
    ],
)
def test_refusals(words, message):
    write("many.json", [state(N=n, M=1) for n in range(3)])
    Path("many.csv").write_text("N,ms\n" + "".join(f"{n},1.5\n" for n in range(5001)))
    assert message in run(*words.split(), status=2).stderr


def test_variants_that_share_no_row_get_the_pairing_advice():
    write("other.json", [state(1e-4 * n, dtype=t, N=n) for t, n in GRID])
    paths = "base.json", "op.json", "other.json"
    done = run(*paths)
    assert "op is best where it has rivals." in done.stdout
    [advice] = [line for line in done.stderr.splitlines() if "rows pair" in line]
    assert "base (REF) and other (CMP): 0 of 16 rows pair: of the unmatched axes" in advice
    done = run(*paths, "--alias", "dtype=T")
    assert "other is best overall." in done.stdout and not done.stderr


@pytest.mark.parametrize(
    "factors, tolerance, ranks, headline",
    [
        ((1, 1.01, 1.5), "2%", [1, 1, 3], "x and y tie for first, within 1."),
        ((1, 1.04, 1.05), "2%", [1, 2, 2], "x is best overall."),
        ((1, 1.04, 1.03), "5%", [1, 1, 1], "All 3 variants tie, within 4."),
        ((3, 1.04, 1), "2%", [3, 2, 1], "z is best overall."),
    ],
)
@pytest.mark.parametrize("baseline", "xz")
def test_the_best_must_beat_the_others(factors, tolerance, ranks, headline, baseline):
    for name, factor in zip("xyz", factors):
        write(f"{name}.json", [state(1e-2 * n * factor, T=t, N=n) for t, n in GRID])
    words = ("x.json", "y.json", "z.json", "--tolerance", tolerance, "--baseline", baseline)
    assert [side["rank"] for side in report(*words)["sides"]] == ranks
    assert f"**{headline}" in run(*words).stdout


def test_a_tie_agrees_with_the_pair(h200):
    paths = [h200 / "after/round-1", h200 / "before/round-1", h200 / "before/round-2"]
    found = [row for row in rows(*paths) if row["best"] == 0]
    assert {row["values"][1]["tie"] for row in found} == {False, True}
    for row in found:
        assert (row["values"][1]["status"], row["values"][1]["tie"]) not in (
            ("SLOW", True), ("SAME", False)
        )


def versus(*lines):
    Path("t.csv").write_text("impl,n,time_ms,status\n" + "".join(f"{line}\n" for line in lines))
    return "t.csv", "--value", "time_ms", "--versus", "impl"


def test_only_a_contest_is_won():
    words = versus("solo,1,0.125,ok", "solo,2,0.125,ok", "a,3,2.125,ok", "b,3,1.125,ok")
    assert [(s["rank"], s["wins"], s["rows"]) for s in report(*words)["sides"]] == [
        (3, 0, 2), (2, 0, 1), (1, 1, 1)
    ]
    assert "b is best where it has rivals" in run(*words).stdout
    done = run(*versus("a,1,1.125,ok", "b,2,1.125,ok", "c,3,1.125,ok"))
    assert "No row has two variants to compare" in done.stdout and "--key" in done.stderr


def test_a_row_that_a_variant_lacks_counts_against_it():
    full = [f"{impl},{n},{time},ok" for impl, time in zip("ab", (2.125, 3.125)) for n in range(8)]
    assert report(*versus(*full, "c,0,1.125,ok"))["sides"][2]["rank"] == 3
    words = versus(*full, *(f"c,{n},1.125,ok" for n in range(7)))
    assert "c ranks first, but lacks 1 of 8 contested rows" in run(*words).stdout


@pytest.mark.parametrize("order", ["xyz", "zxy"])
@pytest.mark.parametrize("second", [[], [state(N=2)]])
def test_a_variant_that_failed_in_one_round_does_not_win(order, second):
    for name, seconds in zip("xyz", (3e-3, 2e-3, 1e-3)):
        for number in (1, 2):
            write(f"{name}/round-{number}/other.json", [state(N=1)])
            states = second if (name, number) == ("z", 2) else [state(seconds, N=1), state(N=2)]
            if states:
                write(f"{name}/round-{number}/r.json", states)
    row = next(row for row in rows(*order) if row["file"] == "r.json" and row["axes"]["N"] == 1)
    assert order[row["best"]] == "y"


@pytest.mark.parametrize("baseline", ["bad1", "good", "other"])
@pytest.mark.parametrize(
    "column, good, bad", [("rmse", 0.0012, "nan"), ("notes", "", "OOM"), ("check", True, False)]
)
def test_a_sign_of_failure_counts_whatever_the_baseline_shows(column, good, bad, baseline):
    Path("t.csv").write_text(
        f"impl,n,time_ms,{column}\nbad1,1,0.125,{bad}\nbad2,1,0.225,{bad}\n"
        f"good,1,1.125,{good}\nslow,1,3.125,{good}\nother,2,1.125,{good}\n"
    )
    found = report("t.csv", "--value", "time_ms", "--versus", "impl", "--baseline", baseline)
    assert [side["title"] for side in found["sides"] if side["wins"]] == ["good"]


@pytest.mark.parametrize("last", [1, 8])
def test_failing_is_no_better_than_being_slow(last):
    lines = [f"cpu,{n},{4**n}.125,ok" for n in range(12)]
    lines += [f"gpu,{n},9000.125,ok" for n in range(12)]
    lines += [f"bad,{n},{4**n}.125,{'ok' if n < last else 'failed'}" for n in range(12)]
    ranks = [side["rank"] for side in report(*versus(*lines))["sides"]]
    assert ranks[2] > ranks[0]


def test_a_penalty_does_not_make_a_tie():
    times = {"fast": 1.0001, "mid": 1.1661, "slow": 2.0001}
    lines = [f"{impl},{n},{time},ok" for impl, time in times.items() for n in range(10)]
    assert [s["rank"] for s in report(*versus(*lines[1:] * 3))["sides"]].count(1) == 1


@pytest.mark.parametrize("others", [",OOM", "0.004,unsupported"])
def test_a_skipped_line_does_not_win_with_its_stub(others):
    words = versus("a,1,0.125,ok", "b,1,0.225,ok", "c,1,0.325,ok",
                   f"a,2,{others}", f"b,2,{others}", "c,2,0.002,unsupported")
    assert {row["axes"]["n"]: row["best"] for row in rows(*words)} == {1: 0, 2: None}


def test_variants_that_check_only_a_warm_up_are_ranked():
    words = versus(*(f"{impl},1,{cells}" for impl, time in zip("abc", (2.1, 1.1, 3.1))
                     for cells in (f"{time + 4},ok", *[f"{time},skipped"] * 4)))
    assert rows(*words)[0]["best"] == 1


def test_the_best_rates_may_be_unchecked():
    Path("t.csv").write_text("impl,n,tflops,refcheck\na,1,10.12,PASS\nb,1,19.12,PASS\n"
                             "c,1,8.12,PASS\na,2,30.1,skipped\nb,2,20.1,skipped\nc,2,60.1,skipped")
    assert [row["best"] for row in rows("t.csv", "--value", "tflops", "--versus", "impl")] == [1, 2]


def test_rounds_that_every_variant_lost_do_not_favour_the_baseline():
    for name, seconds in zip("xyz", (3e-3, 1e-3, 2e-3)):
        write(f"{name}/round-1/r.json", [state(seconds, N=1)])
        for number in (1, 2, 3):
            write(f"{name}/round-{number}/other.json", [state(seconds, N=1)])
    assert [row["best"] for row in rows(*"xyz")] == [1, 1]


def test_a_run_that_every_variant_lacks_counts_against_none():
    for name, seconds in zip("xyz", (3e-3, 1e-3, 2e-3)):
        write(f"{name}/round-1/r.json", [state(seconds, N=1), state(seconds, N=2)])
        write(f"{name}/round-2/r.json", [state(seconds, N=1)])
    assert [row["best"] for row in rows(*"xyz")] == [1, 1]
    assert "y reported an error, or lacks some of its runs, in 1 row" in run(*"xyz").stderr


@pytest.mark.parametrize("baseline", ["all", "k7"])
def test_a_search_in_which_one_variant_has_all_the_rows(baseline):
    lines = [f"all,{n},2.125,ok" for n in range(30)] + [f"k{n},{n},1.125,ok" for n in range(20)]
    found = rows(*versus(*lines), "--baseline", baseline)
    assert {row["axes"]["n"]: row["best"] for row in found} == {
        n: n + 1 if n < 20 else 0 for n in range(30)
    }
    row = next(row for row in found if row["axes"]["n"] == 7)
    assert row["values"][5]["status"] == "REMOVED" and not row["values"][0]["tie"]


def test_a_failure_loses_the_row_to_its_one_rival():
    words = versus("a,1,3.125,ok", "b,1,2.125,ok", "c,1,1.125,ok", "b,2,2.125,ok", "c,2,0.125,FAIL")
    assert [side["rank"] for side in report(*words)["sides"]] == [3, 1, 2]


def test_exact_counts_of_zero_are_ranked():
    for name, counts in zip("xyz", ((0, 4), (4, 4), (0, 0))):
        Path(f"{name}.csv").write_text("N,spills\n1,{}\n2,{}\n".format(*counts))
    found = report("x.csv", "y.csv", "z.csv", "--value", "spills")
    assert [side["rank"] for side in found["sides"]] == [2, 3, 1]


def test_a_search_of_hundreds_of_variants():
    lines = [f"k{v},{n},{1.125 * (1 + abs(v - 200)) * n},ok" for v in range(300) for n in (1, 2)]
    words = versus(*lines)
    found = report(*words)
    assert [side["title"] for side in found["sides"] if side["rank"] == 1] == ["k200"]
    assert len(found["rows"][0]["values"]) == 300
    header = next(line for line in run(*words).stdout.splitlines() if "| Best " in line)
    assert header.split()[1::2] == ["n", "Best", "k0", "k200", "k199", "k201", "k198", "k202"]


def test_columns_that_describe_a_variant_are_not_inferred():
    Path("t.csv").write_text("impl,tile,n,time_ms\na,8,1,3.125\nb,16,1,1.125\nc,32,1,2.125\n")
    words = ("t.csv", "--value", "time_ms", "--versus", "impl")
    assert [side["wins"] for side in report(*words)["sides"]] == [0, 0, 0]
    assert [side["wins"] for side in report(*words, "--key", "n")["sides"]] == [0, 1, 0]


def test_cutlass_names_the_columns_that_describe_its_kernels():
    Path("t.csv").write_text("Operation,Disposition,Status,m,cta_m,stages,Runtime\n" + "".join(
        f"k{tile},{'incorrect' if tile == 8 else 'passed'},success,{m},{tile},2,{tile * m}.125\n"
        for tile in (32, 16, 8) for m in (1, 2)
    ))
    assert [side["wins"] for side in report("t.csv", "--versus", "Operation")["sides"]] == [0, 2, 0]
    assert "cta_m" in rows("t.csv", "t.csv")[0]["axes"]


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
