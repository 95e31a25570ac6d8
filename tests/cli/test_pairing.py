"""Shards, appended runs, aliases, ignored axes, and the advice when few rows pair."""

import gzip
import shlex
from pathlib import Path

import pytest
from flat_json import gbench, pytest_result, pytest_row, repetitions
from nvbench_json import write_result
from program import report, rows, run, state, write


def brief(*arguments):
    return sorted(
        (row["benchmark"], *row["axes"].values(), row["status"]) for row in rows(*arguments)
    )


def statuses(*arguments):
    return sorted(row["status"] for row in rows(*arguments))


def warning(view, words):
    [found] = [each for each in view["warnings"] if words in each]
    return found


def advice(*arguments):
    return warning(report(*arguments), "rows pair: ").partition("rows pair: ")[2]


def concatenate(path, *parts, between=b""):
    Path(path).write_bytes(between.join(Path(part).read_bytes() for part in parts))


@pytest.mark.parametrize(
    "sides, verdict", [(("ci", "all.json"), "SLOW"), (("all.json", "ci"), "FAST")]
)
def test_shards_compare_with_one_file_and_keep_their_sidecars(sides, verdict):
    write_result(Path("ci/0/x.json"), {"sort": [state(N=1)], "gone": [state()]})
    write_result(Path("ci/1/x.json"), {"sort": [state(N=2)], "scan": [state(N=1)]})
    write_result(Path("all.json"), {"scan": [state(N=1)], "sort": [state(N=1), state(2e-4, N=2)]})
    assert brief(*sides) == [
        ("gone", "REMOVED" if verdict == "SLOW" else "ADDED"),
        ("scan", 1, "SAME"),
        ("sort", 1, "SAME"),
        ("sort", 2, verdict),
    ]
    view = report(*sides)
    assert view["warnings"] == [warning(view, "paired by the benchmarks in them")]
    [changed] = [row for row in view["rows"] if row["status"] == verdict]
    assert changed["ref" if verdict == "SLOW" else "cmp"]["times_file"].startswith("ci/1/")
    assert "runs measured it" not in run(*sides).stdout


def test_rounds_of_shards_are_runs():
    for number in range(1, 4):
        time = 1e-4 * (1 + number / 1000)
        write(f"x/round-{number}/one.json", [state(time)], "sort")
        write(f"x/round-{number}/two.json", [state(time)], "scan")
        benchmarks = {"sort": [state(time)], "scan": [state(2 * time)]}
        write_result(Path(f"y/round-{number}/all.json"), benchmarks)
    assert brief("x", "y") == [("scan", "SLOW"), ("sort", "SAME")]
    assert all(row["ref"]["runs"] == 3 for row in rows("x", "y"))


def test_a_renamed_file_finds_its_partner_and_rows_keep_their_files():
    for folder, name in (("x", "old"), ("y", "new")):
        write(f"{folder}/same.json", [state()], "scan")
        write(f"{folder}/{name}.json", [state()], "sort")
    assert sorted((row["file"], row["status"]) for row in rows("x", "y")) == [
        ("new.json", "SAME"),
        ("same.json", "SAME"),
    ]


def test_tests_are_followed_between_shards_but_other_benchmarks_keep_to_their_files():
    one, two, three = (pytest_row(f"t.py::test[{n}]", n) for n in (1, 2, 3))
    pytest_result("x/1.json", one, two)
    pytest_result("x/2.json", three)
    pytest_result("y/1.json", one)
    pytest_result("y/2.json", pytest_row("t.py::test[2]", 4), three)
    assert [row[-1] for row in brief("x", "y", "--tolerance", 10)] == ["SAME", "SLOW", "SAME"]
    for path, sizes in (("p/1", [1, 2]), ("p/2", [3]), ("q/1", [1]), ("q/2", [2, 3])):
        write(f"{path}.json", [state(N=n) for n in sizes], "base")
    assert statuses("p", "q") == ["ADDED", "REMOVED", "SAME", "SAME"]


def test_files_with_a_state_in_common_are_not_shards():
    write_result(Path("x/1.json"), {"sort": [state()], "base": [state()]})
    write_result(Path("x/2.json"), {"scan": [state()], "base": [state(2e-4)]})
    write_result(Path("y.json"), {"sort": [state()], "scan": [state()], "base": [state()]})
    assert set(statuses("x", "y.json")) == {"ADDED", "REMOVED"}


def test_ambiguous_files_get_advice_and_a_folder_can_be_renamed():
    for name, time in (("sort", 1e-4), ("scan", 3e-4)):
        write(f"x/old/{name}.json", [state(time)], "base")
        write(f"y/new/{name}.json", [state(time)], "base")
    assert statuses("x", "y") == ["ADDED", "ADDED", "REMOVED", "REMOVED"]
    assert advice("x", "y").startswith("of the unmatched files, REF has old/scan.json, old/sort")
    assert statuses("x", "y", "--alias", "old=new") == ["SAME", "SAME"]
    Path("y/new/sort.json.gz").write_bytes(gzip.compress(Path("y/new/sort.json").read_bytes()))
    Path("y/new/sort.json").unlink()
    assert "SAME" in statuses("x", "y", "--alias", "old/sort.json=new/sort.json.gz")


@pytest.mark.parametrize("between", [b"", b"\r\nrun done\n[info] again\n", b"\xef\xbb\xbf"])
def test_results_appended_to_one_file_are_runs(between):
    for side, time in (("x", 100), ("y", 120)):
        for number in range(5):
            gbench(f"{number}.json", repetitions("BM", time + number / 10, count=1))
        concatenate(f"{side}.json", *(f"{n}.json" for n in range(5)), between=between)
    [row] = rows("x.json", "y.json")
    assert (row["status"], row["ref"]["runs"]) == ("SLOW", 5)
    assert row["diff"] == pytest.approx(20 / 100.2, rel=1e-5)


def test_appended_results_of_other_benchmarks_are_shards():
    write("1.json", [state(N=1)], "sort")
    write("2.json", [state(N=1)], "scan")
    concatenate("x.json", "1.json", "2.json", "1.json", "2.json")
    view = report("x.json", "x.json")
    assert [row["ref"]["runs"] for row in view["rows"]] == [2, 2] and not view["warnings"]
    assert "runs measured it" not in run("x.json", "x.json").stdout
    assert "one result a file" in run("--compat", "noise", "x.json", "x.json", status=1).stderr


@pytest.mark.parametrize(
    "before, after, cause",
    [
        ("", '{"context": {}, "benchmarks": [{"na', "truncated"),
        ("", '{"manifest": 1}', "line 2: the JSON that starts here is not a result"),
        ("", "done", "more text after the end"),
        ('{"manifest": 1}\n', "", "more text after the end"),
    ],
)
def test_anything_else_in_the_file_is_an_error(before, after, cause):
    gbench("x.json", repetitions("BM", 100))
    Path("y.json").write_text(before + Path("x.json").read_text() + after)
    assert cause in run("x.json", "y.json", status=2).stderr


def write_two_libraries():
    sizes = (1024, 4096)
    write(
        "x.json", [state(t / 1e5, dtype=f"float{t}", Elements=n) for n in sizes for t in (32, 16)]
    )
    write(
        "y.json",
        [state(t / 1e5, **{"T{ct}": f"F{t}"}, flag=1, Elements=n) for t in (16, 32) for n in sizes],
    )


@pytest.mark.parametrize("sides", [("x.json", "y.json"), ("y.json", "x.json")])
def test_aliases_pair_two_libraries(sides):
    write_two_libraries()
    assert "0 of 8 rows pair: of the unmatched axes" in run(*sides).stderr
    assert "Elements" not in advice(*sides) and "--" not in advice(*sides)
    options = ["--alias=dtype=T", "--alias=float16=F16", "--alias=float32=F32"]
    assert statuses(*sides, *options) == ["SAME"] * 4
    view = report(*sides, *options)
    assert not any("rows pair" in each or "changes nothing" in each for each in view["warnings"])
    assert report(*shlex.split(view["command"])[1:])["rows"] == view["rows"]


def test_filters_and_reports_use_the_new_names():
    write_two_libraries()
    aliases = ["--alias=dtype=T", "--alias=float16=F16", "--alias=T:float32=F32", "--alias=bench=b"]
    assert brief("y.json", "x.json", *aliases, "-b", "b", "-a", "T=F16", "-a", "Elements=2^10") == [
        ("b", "F16", 1024, 1, "SAME")
    ]
    assert statuses("x.json", *aliases, "--versus", "T=F16,F32") == ["SLOW"] * 2


def test_aliases_apply_at_once_and_may_be_numbers():
    write("x.json", [state(1e-4, Op="a=1", N="small"), state(2e-4, Op="b", N="small")])
    aliases = [r"--alias=a\=1=b", "--alias=b=a=1", "--alias=small=2^4"]
    found = rows("x.json", *aliases, "--sort=input")
    assert [row["axes"] for row in found] == [{"Op": "b", "N": 16}, {"Op": "a=1", "N": 16}]
    assert rows(*shlex.split(report("x.json", *aliases)["command"])[1:], "--sort=input") == found


def test_only_another_spelling_gets_an_alias():
    write_result(Path("x.json"), {"radix_sort": [state(N=1)], "scan_old": [state(N=1)]})
    write_result(Path("y.json"), {"scan_v2": [state(N=1)], "RadixSort": [state(2e-4, N=1)]})
    options = shlex.split(advice("x.json", "y.json").partition("only in spelling, add")[2])
    assert brief("x.json", "y.json", *options) == [
        ("RadixSort", 1, "SLOW"),
        ("scan_old", 1, "REMOVED"),
        ("scan_v2", 1, "ADDED"),
    ]


def test_a_test_file_can_be_renamed():
    pytest_result("x.json", pytest_row("a.py::test_x", 1), pytest_row("a.py::test_y", 2))
    pytest_result("y.json", pytest_row("b.py::test_y", 2), pytest_row("b.py::test_x", 1))
    assert statuses("x.json", "y.json", "--alias", "a.py=b.py", "--tolerance", 10) == ["SAME"] * 2


def test_unmatched_values_are_listed_and_no_option_is_suggested():
    write("x.json", [state(Seed=1, N=n) for n in (1, 2)])
    write("y.json", [state(n * 1e-4, Seed=2, N=n) for n in (2, 1)])
    assert advice("x.json", "y.json") == "of the unmatched values of Seed, REF has 1, and CMP has 2"
    assert brief("x.json", "y.json", "--ignore-axis", "Seed") == [
        ("bench", 1, "SAME"),
        ("bench", 2, "SLOW"),
    ]


def test_mistaken_renames_are_reported():
    write("x.json", [state(M=1, N=2)])
    view = report("x.json", "x.json", "--alias=M=N", "--alias=Q=R", "--ignore-axis=Z")
    assert view["rows"][0]["axes"] == {"M": 1, "N": 2}
    assert warning(view, "two axes called N") and warning(view, "Q=R changes nothing")
    assert warning(view, "--ignore-axis Z changes nothing")
    for spec in ("M", "=N", "M="):
        assert "expected OLD=NEW" in run("x.json", "--alias", spec, status=2).stderr


@pytest.mark.parametrize(
    "options, duplicates",
    [
        (("--ignore-axis", "N"), "states of f"),
        (("--alias", "1=2"), "states of f"),
        (("--alias", "g=f"), "benchmarks called f"),
        (("--ignore-axis", "Seed", "--alias", "g=h", "--alias", "1=3"), None),
    ],
)
def test_renames_that_make_duplicates_are_warned_of(options, duplicates):
    for side in "rc":
        states = [state(N=n, Seed=7) for n in (1, 2)]
        write_result(Path(side, "x.json"), {"f": states, "g": states})
    view = report("r", "c", *options)
    said = "".join(each for each in view["warnings"] if "in order of appearance" in each)
    assert len(view["rows"]) == 4 and (duplicates in said if duplicates else not said)
