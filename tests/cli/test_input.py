"""Bad input is named with its cause, and awkward input reads as the clean file does."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest
from nvbench_json import GPU, State
from program import edit, report, rows, run, state, write

BROKEN = {
    "truncated": (
        lambda text: "".join(text.splitlines(True)[:200]),
        "line 200: the JSON ends too early",
    ),
    "malformed": (lambda text: text.replace('"device": 0', '"device": ?', 1), "malformed JSON"),
    "empty": (lambda text: "", "the file is empty"),
    "junk after": (lambda text: text + "}", "more text after the end"),
    "not JSON": (lambda text: "hello\nworld\n", "line 1: malformed JSON"),
    "deep": (lambda text: '{"a":' + "[" * 100000, "line 1"),
    "state": (
        lambda text: text.replace('"states": [', '"states": [1,'),
        "a state is not an object",
    ),
    "no result": (lambda text: '{"error": "crashed"}', "not a result of"),
}


@pytest.mark.parametrize("damage, cause", BROKEN.values(), ids=BROKEN)
def test_a_broken_file_is_named_and_the_rest_of_its_tree_loads(damage, cause):
    path = Path("b/copy.json")
    path.write_text(damage(path.read_text()))
    alone = run("a/copy.json", path, status=2)
    assert "b/copy.json: " in alone.stderr and cause in alone.stderr and not alone.stdout
    view = report("a", "b")
    assert (view["summary"]["total"], view["summary"]["removed"]) == (32, 0)
    assert "b/copy.json: " in view["warnings"][0] and cause in view["warnings"][0]
    assert "cannot pass" in run("a", "b", "--fail-on", "removed", status=2).stderr


def test_nothing_to_compare():
    os.mkdir("empty")
    Path("list.json").write_text('{"benchmarks": [{"name": "x", "axes": []}]}')
    assert "nowhere: No such file" in run("a", "nowhere", status=2).stderr
    assert "no readable result in empty" in run("empty", "b", status=2).stderr
    assert "not a result" in run("list.json", "b/copy.json", status=2).stderr


def test_a_fifo_or_a_dead_link_in_a_tree_is_named_and_never_opened():
    os.mkfifo("b/pipe.json")
    os.symlink("nowhere", "b/link.json")
    warnings = report("a", "b")["warnings"]
    assert warnings == ["b/link.json: No such file or directory", "b/pipe.json: not a regular file"]


SAVED = {
    "bom and crlf": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian, no mark": lambda text: text.encode("utf-16-be"),
    "gzip in two members": lambda text: b"".join(
        gzip.compress(t.encode()) for t in (text[:99], text[99:])
    ),
    "sorted and minified": lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    "log lines first": lambda text: ("[info] {run 1}\nPass: Cold\n" + text).encode(),
    "backslashes": lambda text: text.replace("-bin/", "-bin\\\\").encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_saved_forms_give_the_same_report(save):
    clean = run("a", "b").stdout
    Path("b/reduce.json").write_bytes(save(Path("b/reduce.json").read_text()))
    assert run("a", "b").stdout == clean


@pytest.mark.parametrize("how", ["bom and crlf", "utf-16", "gzip in two members"])
def test_a_result_under_any_name_is_found_however_it_was_saved(how):
    for side in "ab":
        Path(f"{side}/more.out").write_bytes(SAVED[how](Path(f"{side}/copy.json").read_text()))
    assert sum(row["file"] == "more.out" for row in rows("a", "b")) == 8


def test_a_folder_named_like_a_sidecar_is_searched():
    for side in "ab":
        os.rename(f"{side}/sort", f"{side}/sort.bin")
    assert report("a", "b")["summary"]["slow"] == 4


def test_standard_input():
    text = Path("b/copy.json").read_text()
    assert report("a/copy.json", "-", "--rule", "gap", input=text)["summary"]["fast"] == 6


def replace_with(make):
    return lambda path: (os.remove(path), make(path))


@pytest.mark.parametrize(
    "damage, cause, reason",
    [
        (os.remove, "is missing", "clear_gap_confirmed_by_summary_cycles"),
        (replace_with(os.mkfifo), "not a regular file", "clear_gap_confirmed_by_summary_cycles"),
        (
            lambda path: os.truncate(path, 8),
            "too short: it holds 2 samples, not 40",
            "bulk_cycle_data_unusable",
        ),
        (
            lambda path: Path(path).write_bytes(bytes(160)),
            "not a positive",
            "bulk_cycle_data_unusable",
        ),
    ],
)
def test_a_bad_sidecar_is_a_warning_on_its_row(damage, cause, reason):
    write("x.json", [state(N=1), state(N=2)])
    write("y.json", [state(2e-4, N=1), state(2e-4, N=2)])
    damage("y.json-bin/1.bin")
    for rule, wanted in (("interval", "beyond_tolerance"), ("robust", reason)):
        view = report("x.json", "y.json", "--sort", "input", "--rule", rule)
        sound, damaged = view["rows"]
        assert sound["warnings"] == [] and damaged["reason"] == wanted
        assert "y.json-bin/1.bin" in damaged["warnings"][0] and cause in damaged["warnings"][0]
        assert "N=2" in view["warnings"][0]


@pytest.mark.parametrize("rule", ["interval", "robust", "gap", "noise"])
def test_a_damaged_sidecar_is_reported_even_if_the_rule_does_not_need_it(rule):
    wide = [1e-4 * (1 + i / 100) for i in range(40)]
    write("x.json", [State({}, times=wide)])
    write("y.json", [State({}, times=[time * 1.02 for time in wide])])
    Path("y.json-bin/0.bin").write_bytes(bytes(160))
    view = report("x.json", "y.json", "--rule", rule)
    assert view["conclusion"]["verdict"] == "incomplete"
    assert ["y.json-bin/0.bin" in warning for warning in view["warnings"]] == [True]


@pytest.mark.parametrize(
    "written", ["old/place/y.json-bin", "/gone/other.json-bin", "y/y.json-bin"]
)
def test_moved_sidecars_are_found(written):
    write("y/y.json", [State({}, times=[1e-4] * 40)])
    Path("y/y.json").write_text(Path("y/y.json").read_text().replace("y.json-bin", written))
    [row] = rows("y", "y")
    assert Path(row["cmp"]["times_file"]).samefile("y/y.json-bin/0.bin") and not row["warnings"]


def test_two_results_that_share_a_sidecar_get_a_warning():
    write("out.json", [state()])
    shutil.copy("out.json", "first.json")
    assert report("first.json", "out.json")["warnings"] == []
    write("out.json", [state(2e-4)])
    assert "the same sidecar" in report("first.json", "out.json")["warnings"][0]


def test_a_median_that_moved_by_one_timer_tick_is_marked():
    for name, low in (("x.json", 30), ("y.json", 10)):
        write(
            name,
            [
                State(
                    {},
                    times=[4.096e-6] * low + [5.12e-6] * (40 - low),
                    summaries={GPU + "q1": None},
                )
            ],
        )
    [by_medians] = rows("x.json", "y.json", "--rule", "robust")
    assert "one timer tick (1.024 us)" in by_medians["warnings"][0]
    [by_means] = rows("x.json", "y.json")
    assert not by_means["warnings"] and by_means["diff"] < by_medians["diff"] * 0.7


def test_a_benchmark_without_states_is_not_passed_over_in_silence():
    edit("b/copy.json", lambda root: root["benchmarks"].append({"name": "idle", "states": None}))
    assert report("a", "b")["warnings"] == ["b/copy.json: benchmark idle has no states"]
