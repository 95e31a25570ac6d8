"""The dispatch rule of three variants or more. All inputs are synthetic."""

import itertools
import math
import random
import subprocess
from pathlib import Path

import pytest
import variants as demo
from nvbench_json import write_result
from program import report, rows, run, state, write

PATHS = ("x.json", "y.json", "z.json")


def write_variants(grid, factor, paths=PATHS):
    """`factor` takes a variant's index and the axes. None leaves the state out."""
    shapes = [dict(zip(grid, values)) for values in itertools.product(*grid.values())]
    for index, path in enumerate(paths):
        factors = [factor(index, **shape) for shape in shapes]
        write(path, [state(1e-2 * f, **shape) for f, shape in zip(factors, shapes) if f])


def rules(*arguments):
    (dispatch,) = report(*(arguments or PATHS))["dispatch"]
    return [(rule["when"], rule["side"]) for rule in dispatch["rules"]]


def test_the_demos_rules_are_those_that_it_planted():
    demo.main(Path("demo"))
    found = report(*(f"demo/tile-{tile}" for tile in demo.TILES))["dispatch"]
    assert [[(rule["when"], rule["side"]) for rule in each["rules"]] for each in found] == [
        [(["T=F64"], 1), ([], 2)],
        [(["Elements<=4194304"], 2), ([], 3)],
    ]


@pytest.mark.parametrize(
    "low, high, threshold",
    [(1024, 2048, "1024"), (256, 4096, "1024"), (1000, 9000, "3000"), (96, 100, "97"),
     (0.1, 0.9, "0.3"), (0, 8, "0"), (-4, -1, "-4")],
)
def test_a_threshold_is_a_round_number_between_the_measured_ones(low, high, threshold):
    write_variants({"N": (low, high)}, lambda v, N: (1, 2, 9)[v] if N == low else (3, 1, 9)[v])
    assert rules() == [([f"N<={threshold}"], 0), ([], 1)]


def test_a_region_inside_the_grid_is_one_branch():
    sizes = (1, 2, 4, 8, 16)
    write_variants({"M": sizes, "N": sizes}, lambda v, M, N: (1, 0.5 if M == N == 4 else 2, 3)[v])
    assert rules() == [(["M>2", "M<=4", "N>2", "N<=4"], 1), ([], 0)]


@pytest.mark.parametrize("tolerance, count", [("2%", 2), ("5%", 1)])
def test_a_branch_gains_the_tolerance_whichever_side_it_is_on(tolerance, count):
    for small in (True, False):
        write_variants(
            {"N": (1, 2, 4, 8)}, lambda v, N: (1, 0.96 if (N < 3) == small else 2, 3)[v]
        )
        assert len(rules(*PATHS, "--tolerance", tolerance)) == count


def test_rows_that_tie_do_not_dilute_a_gain_away():
    def factor(v, N):
        return (1, 0.999 if N < 10 else 0.9 if N == 10 else 2, 3)[v]

    write_variants({"N": range(1, 14)}, factor)
    assert rules() == [(["N>9", "N<=10"], 1), ([], 0)]


def test_no_row_goes_to_a_variant_that_lacks_it():
    write_variants({"N": (1, 2, 4, 8)}, lambda v, N: (None if N > 2 else 1, 3, 2)[v])
    assert rules() == [(["N<=2"], 0), ([], 2)]
    write_variants({"op": "ABC"}, lambda v, op: 1 if op == "ABC"[v] else None)
    (dispatch,) = report(*PATHS)["dispatch"]
    assert len(dispatch["rules"]) == 3 and dispatch["single"] is None


def test_more_is_better():
    Path("t.csv").write_text("impl,n,tflops\n" + "".join(
        f"{impl},{n},{rate}.125\n"
        for n, rates in ((1, (10, 40, 5)), (2, (90, 30, 5))) for impl, rate in zip("abc", rates)
    ))
    assert rules("t.csv", "--value", "tflops", "--versus", "impl") == [(["n>1"], 0), ([], 1)]


@pytest.mark.parametrize("seed", range(4))
def test_every_statement_of_a_rule_is_true(seed):
    rng = random.Random(seed)
    grid = {"T": ("A", "B", "[1, 2]"), "N": (1, 2, 4, 8), "M": (16, 32)}
    write_variants(grid, lambda *_, **__: rng.choice((1, 1.01, 2, 3)))
    found = report(*PATHS)
    (dispatch,) = found["dispatch"]
    rest, losses = list(found["rows"]), []
    assert 2 < len(dispatch["rules"]) <= 12 and dispatch["rules"][-1]["when"] == []
    for rule, winner in zip(dispatch["rules"], found["winners"]):
        passing = [row["axes"] for row in rows(*PATHS, *(f"--axis={s}" for s in rule["when"]))]
        own = [row for row in rest if row["axes"] in passing]
        region = (winner["region"] or {}).items()
        assert own == [row for row in rest if all(row["axes"][k] in v for k, v in region)]
        assert (len(own), rule["side"]) == (rule["rows"], winner["side"])
        values = [(row["values"][rule["side"]], row["values"][row["best"]]) for row in own]
        assert sum(v is not best and not v["tie"] for v, best in values) == winner["exceptions"]
        assert not rule["when"] or rule["ratio"] <= 1 / 1.02
        losses += [math.log(value["center"] / best["center"]) for value, best in values]
        rest = [row for row in rest if row not in own]
    assert dispatch["to_best"] == pytest.approx(math.exp(sum(losses) / len(found["rows"])))
    single = found["sides"][dispatch["single"]]
    assert dispatch["to_single"] == pytest.approx(dispatch["to_best"] / single["to_best"])


def test_a_rule_is_tried_on_rounds_that_it_was_not_chosen_on():
    for number in (1, 2):
        paths = [f"{name}/round-{number}/r.json" for name in "xyz"]
        write_variants({"N": (1, 2)}, lambda v, N: (1, 0.9 if number == 1 else 1.2, 9)[v], paths)
    (dispatch,) = report(*"xyz")["dispatch"]
    assert dispatch["to_best"] == pytest.approx(1)
    assert dispatch["held_out"] == pytest.approx(math.sqrt(1.2 / 0.9), rel=1e-3)
    assert "15.5% on rounds that it was not chosen on" in run(*"xyz").stdout
    assert report(*(f"{name}/round-1" for name in "xyz"))["dispatch"][0]["held_out"] is None


def test_the_chain_compiles_and_gives_the_best():
    def factor(v, **axes):
        return 1 if v == (2 if axes["T{ct}"] == 'a"b' else axes["Block size"] > 1) else 2

    write_variants({"T{ct}": ('a"b', "c"), "Block size": (1, 4)}, factor)
    chain = run(*PATHS).stdout.split("```cpp")[1].split("```")[0]
    Path("rule.cc").write_text(
        "#include <iostream>\n"
        f"const char *rule(std::string T, int Block_size) {{{chain}}}\n"
        'int main() { std::cout << rule("a\\"b", 9) << rule("c", 2) << rule("c", 3); }'
    )
    subprocess.run(["g++", "rule.cc", "-o", "rule"], check=True)
    assert subprocess.run(["./rule"], capture_output=True, text=True).stdout == "zxy"
    assert "<pre>if (" in run(*PATHS, "--format", "html").stdout


def test_two_axes_are_never_one_variable():
    write_variants({"a-b": (1, 2), "a_b": (1, 2)}, lambda v, **a: 1 + (v != sum(a.values()) - 2))
    text = run(*PATHS).stdout
    assert "a_b " in text.split("```cpp")[1] and "a_b_2 " in text


def test_a_rule_says_when_others_would_do():
    write_variants({"N": (1, 2)}, lambda v, N: (1, 1.001, 2)[v])
    assert "always x; 1 other would do as well; " in run(*PATHS).stdout


def test_the_map_marks_a_row_that_the_rule_loses():
    sizes = range(1, 31)
    write_variants({"N": sizes, "T": "A"}, lambda v, N, T: (1, 0.5 if N % 2 else 3, 9)[v])
    lost = sum(winner["exceptions"] for winner in report(*PATHS)["winners"])
    lines = run(*PATHS, "--heat-map", "N,T").stdout.splitlines()
    assert sum("!" in line for line in lines if line.startswith("|")) == lost > 0


def test_a_short_report_keeps_the_largest_gain_and_the_answer():
    for name in "pqr":
        gains = {f"b{index}": 0.9 if index < 19 else 0.2 for index in range(20)}
        factors = {"p": lambda gain, n: 1, "q": lambda gain, n: gain if n == 1 else 1.5}
        factor = factors.get(name, lambda gain, n: 2)
        write_result(
            Path(f"{name}.json"),
            {b: [state(1e-3 * factor(g, n), N=n) for n in (1, 2, 4)] for b, g in gains.items()},
        )
    paths = ("p.json", "q.json", "r.json")
    text = run(*paths, "--brief").stdout
    items = [line for line in text.splitlines() if line.startswith("- ")]
    assert "b19" in items[0] and items[-1].endswith("more")
    assert "p is best overall" in run(*paths, "--max-bytes", 200).stdout
