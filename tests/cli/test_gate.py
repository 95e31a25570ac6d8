"""The conclusion, and the gates of --fail-on."""

import json
import shutil
from pathlib import Path

import pytest
from gating import GATE, conclusion, gate, skipped, suite
from ncu_csv import Launch, raw
from nvbench_json import State, write_result
from program import report, run, state, write


def test_an_unchanged_suite_passes_and_says_how_sure_that_is():
    suite("r/x.json")
    suite("c/x.json")
    assert conclusion("r", "c") == {
        "verdict": "pass",
        "text": "No slowdown: all 16 rows are within 2%",
        "tolerance": 0.02,
        "slower": 0,
        "faster": 0,
        "within": 16,
        "undecided": 0,
        "failed": 0,
        "inconclusive": 0,
        "accepted": 0,
        "open": 0,
        "rerun": [],
    }
    assert gate("r", "c", *GATE, status=0) == "--fail-on regression passed"
    assert run("r", "c").stdout.split("\n")[2] == "**No slowdown: all 16 rows are within 2%.**"


@pytest.mark.parametrize("rule", ["robust", "gap", "noise", "interval"])
def test_regions_and_lone_rows_are_counted_under_every_rule(rule):
    suite("r/x.json", sizes=range(16))
    slower = {("sort", n): 1.1 for n in range(10, 16)}
    suite("c/x.json", {**slower, ("scan", 3): 1.27, ("scan", 9): 0.5}, sizes=range(16))
    found = conclusion("r", "c", "--rule", rule)
    assert found["text"] == "Slower: 1 region and 1 other row, the worst +27.0% in scan"
    assert (found["verdict"], found["slower"], found["faster"]) == ("regression", 7, 1)
    said = gate("r", "c", *GATE, "--rule", rule, status=1)
    assert "+10.0% in x.json: sort, N >= 10 (6 rows" in said and "x.json: scan, N=3" in said


@pytest.mark.parametrize(
    "hiding",
    [
        ("--status", "fast"),
        ("--threshold-diff", "90"),
        ("--focus", "x.json:scan"),
        ("--marked", "0" * 12),
        ("--group-by", "N"),
        ("--max-bytes", "64"),
        ("--set", "findings.min_change=90%"),
    ],
)
def test_no_display_filter_disarms_the_gate(hiding):
    suite("r/x.json")
    suite("c/x.json", {("sort", 2): 1.2})
    assert "x.json: sort, N=2" in run("r", "c", *GATE, *hiding, status=1).stderr


@pytest.mark.parametrize("scope", [("-f", "scan"), ("-b", "scan"), ("-a", "N>2")])
def test_the_gate_follows_the_choice_of_rows(scope):
    suite("r/x.json")
    suite("c/x.json", {("sort", 2): 1.2})
    gate("r", "c", *GATE, *scope, status=0)


def test_a_row_that_could_hide_a_slowdown_is_undecided():
    for side, centers in (("r", [1, 1.2, 0.9]), ("c", [1.1, 0.95, 1.25])):
        for number, center in enumerate(centers, 1):
            write(f"{side}/round-{number}/x.json", [state(center * 1e-3, N=1)])
    found = conclusion("r", "c")
    assert (found["verdict"], found["undecided"]) == ("pass", 1)
    assert found["text"].startswith("No clear slowdown: the one row is at most ")
    gate("r", "c", *GATE, status=0)
    assert "undecided: " in gate("r", "c", "--fail-on", "undecided", status=1)
    gate("r", "c", "--fail-on", "undecided", "--tolerance", "90", status=0)


FAILURES = {
    "error": (skipped("Unexpected error: out of memory", N=1), "reported an error"),
    "skip": (skipped("too large", N=1), "began to be skipped"),
    "no data": (State({"N": 1}, 0), "recorded no usable value"),
    "absence": (None, "crashed or left no result"),
}


@pytest.mark.parametrize("kind", FAILURES)
@pytest.mark.parametrize("bad_rounds", [{1}, {4}, {2, 3, 4}])
def test_a_failure_in_any_round_fails_whatever_the_tolerance(kind, bad_rounds):
    failed, words = FAILURES[kind]
    for number in range(1, 5):
        for side in "rc":
            last = failed if side == "c" and number in bad_rounds else state(N=1)
            benchmarks = {"bench": [state(N=0), *([last] if last else [])], "other": [state()]}
            write_result(Path(f"{side}/round-{number}/x.json"), benchmarks)
    said = gate("r", "c", *GATE, "--set", "tolerance.benchmarks.bench=inf", status=1)
    assert f"x.json: bench, N=1 {words} in {len(bad_rounds)} of 4 runs" in said
    found = conclusion("r", "c")
    assert (found["verdict"], found["failed"], found["within"]) == ("regression", 1, 2)
    gate("c", "r", *GATE, status=0)  # the change that mends it passes


@pytest.mark.parametrize(
    "lose", [Path.unlink, lambda path: [p.unlink() for p in path.parent.glob("*.json")]]
)
def test_a_file_that_some_rounds_lack_crashed(lose):
    for side in "rc":
        for number in range(1, 5):
            suite(f"{side}/round-{number}/x.json")
            suite(f"{side}/round-{number}/y.json")
    lose(Path("c/round-3/y.json"))
    assert "y.json crashed or left no result in 1 of 4 rounds" in gate("r", "c", *GATE, status=1)


def write_round(folder, names, appended):
    """One shard for each benchmark: a file of its own, or appended to the round's one file."""
    Path(folder).mkdir(parents=True)
    for name in names:
        path = Path("shard.json" if appended else f"{folder}/{name}.json")
        write(path, [state(1e-3, N=n) for n in range(4)], name)
        if appended:
            with open(f"{folder}/x.json", "a") as out:
                out.write(path.read_text())


@pytest.mark.parametrize("appended", [False, True])
@pytest.mark.parametrize("odd_round", [1, 3])
@pytest.mark.parametrize("left", [["sort"], ["scan"], [], ["scan", "sort"]])
def test_a_shard_that_one_round_lacks_crashed(left, odd_round, appended):
    for number in range(1, 5):
        suite(f"r/round-{number}/x.json", sizes=range(4))
        names = left if number == odd_round else ["sort", "scan"]
        write_round(f"c/round-{number}", names, appended)
    failed = 4 * (2 - len(left))
    assert conclusion("r", "c")["failed"] == failed
    said = gate("r", "c", *GATE, status=int(failed > 0))
    assert not failed or "crashed or left no result in 1 of 4 r" in said
    gate("c", "r", *GATE, status=0)


@pytest.mark.parametrize("loss", ["run-5/round-2/y.json", "run-5/round-*/y.json", "warning"])
def test_a_crash_in_any_run_of_a_history_s_range_fails(loss):
    for number in range(1, 7):
        for name in ("round-1/x", "round-1/y", "round-2/x", "round-2/y"):
            suite(f"h/run-{number}/{name}.json", sizes=[0])
    arguments = ("--history", "h", "--runs", "1-4,5-6", *GATE)
    gate(*arguments, status=0)
    for path in Path("h").glob(loss):
        path.unlink()
    if loss == "warning":
        line = "round 1 of cmp crashed, but wrote results, which count"
        Path("h/run-5/nvtui-warnings.txt").write_text(line)
    assert "crashed" in gate(*arguments, status=1)
    gate("--history", "h", *GATE, status=0)


def test_a_round_that_against_saw_fail_is_a_failure():
    suite("r/round-1/x.json")
    suite("c/round-1/x.json")
    line = "round 1 of cmp was ended by signal 11"
    Path("c/nvtui-warnings.txt").write_text(f"{line}, but wrote results, which count; its log is x")
    assert f"failed: {line}" in gate("r", "c", *GATE, status=1)


def test_what_vanished_fails_and_what_was_added_does_not():
    for name in ("r/x.json", "r/y.json", "c/x.json"):
        suite(name)
    assert conclusion("r", "c")["text"] == "Failed: y.json vanished"
    gate("r", "c", *GATE, status=1)
    gate("c", "r", *GATE, status=0)
    suite("c/y.json", sizes=range(6))
    assert "y.json: sort, N=6 and 1 more row vanished" in gate("r", "c", *GATE, status=1)


def test_a_state_that_began_to_fail_reads_failed_but_keeps_its_status_in_data():
    write("r/x.json", [state(N=0), state(N=1)])
    write("c/x.json", [state(N=0), FAILURES["error"][0]])
    text = run("r", "c").stdout
    assert "FAILED" in text and "????" not in text and "out of memory" in text
    assert [row["status"] for row in report("r", "c")["rows"]] == ["????", "SAME"]
    assert ",????," in run("r", "c", "--format", "csv").stdout


def test_an_error_on_both_sides_fails_but_a_skip_on_both_does_not():
    write("e/x.json", [state(N=0), FAILURES["error"][0]])
    write("s/x.json", [state(N=0), FAILURES["skip"][0]])
    gate("e", "e/", *GATE, status=1)
    gate("s", "s/", *GATE, status=0)
    assert "skip: x.json: bench, N=1" in gate("s", "s/", "--fail-on", "skip", status=1)


def test_an_error_that_ref_had_too_is_told_from_a_new_one():
    def result(path, failing):
        rows = [{"name": f"f/{n}", "real_time": 5, "cpu_time": 5} for n in range(3)]
        for n in failing:
            rows[n].update(error_occurred=True, error_message="no file")
        Path(path).write_text(json.dumps({"context": {}, "benchmarks": rows}))

    result("r.json", [1])
    result("c.json", [1, 2])
    new, old = gate("r.json", "c.json", *GATE, status=1).splitlines()[1:]
    assert new.endswith("=2 reported an error: no file")
    assert old.endswith("=1 reported an error (REF failed too): no file")
    assert "REF failed" not in run("c.json").stdout


def test_the_conclusion_counts_removed_rows_apart_from_failed_ones():
    write("r.json", [state(1e-3, N=n) for n in range(4)])
    write("c.json", [state(2e-3, N=0), state(1e-3, N=1)])
    assert conclusion("r.json", "c.json")["text"].endswith("; 2 rows were removed")
    write("c.json", [state(2e-3, N=0), state(1e-3, N=1), skipped("no room", N=2)])
    assert conclusion("r.json", "c.json")["text"].endswith("; 1 row failed and 1 row was removed")


def test_a_fall_to_almost_nothing_does_not_read_as_a_hundred_percent():
    write("r.json", [state(1, N=1)])
    write("c.json", [state(1e-9, N=1)])
    text = run("r.json", "c.json").stdout
    assert "-99.9999999%" in text and "-100" not in text
    assert "-100.00%" in run("--compat", "noise", "r.json", "c.json", status=1).stdout


def test_an_error_of_google_benchmark_is_told_from_a_skip():
    def result(path, **second):
        rows = [{"name": name, "real_time": 5, "cpu_time": 5, "time_unit": "ns"} for name in "fg"]
        rows[1].update(second)
        Path(path).write_text(json.dumps({"context": {}, "benchmarks": rows}))

    result("error.json", error_occurred=True, error_message="no file")
    result("skip.json", skipped=True, skip_message="no AVX")
    assert "g reported an error: no file" in gate("skip.json", "error.json", *GATE, status=1)
    gate("skip.json", "./skip.json", *GATE, status=0)


def export(path, before=""):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(before + raw(Launch()))


def test_an_export_in_which_a_launch_failed_is_incomplete():
    export("r/x.csv")
    export("c/x.csv", "==ERROR== LaunchFailed\n")
    assert "x.csv reported an error: ==ERROR== LaunchFailed" in gate("r", "c", *GATE, status=1)


@pytest.mark.parametrize("sides", [("h/1", "h/2"), ("--history", "h")])
def test_the_shard_in_which_a_launch_failed_is_named(sides):
    Path("h/1").mkdir(parents=True)
    Path("h/1/all.csv").write_text(raw(Launch("copy(int)"), Launch()))
    export("h/2/y.csv", "==ERROR== LaunchFailed\n")
    Path("h/2/x.csv").write_text(raw(Launch("copy(int)")))
    assert "failed: y.csv reported an error" in gate(*sides, *GATE, status=1)


@pytest.mark.parametrize("fail_on", ["slow", "regression", "finding", "undecided"])
@pytest.mark.parametrize("text", ["", "\r\n", "==ERROR== ERR_NVGPUCTRPERM\n"])
def test_an_empty_or_failed_export_is_unreadable(text, fail_on):
    export("r/x.csv")
    export("c/x.csv")
    Path("c/y.csv").write_text(text)
    assert "unreadable: c/y.csv" in gate("r", "c", "--fail-on", fail_on, status=2)
    assert conclusion("r", "c")["text"] == "Incomplete: c/y.csv could not be read"


def test_an_empty_csv_does_not_hide_the_json_of_its_name():
    suite("r/x.json")
    suite("c/x.json")
    Path("c/x.csv").touch()
    assert report("r", "c")["summary"]["total"] == 16


@pytest.mark.parametrize("rule", ["robust", "gap", "interval"])
@pytest.mark.parametrize("fail_on", ["slow", "regression"])
@pytest.mark.parametrize("damage", [lambda data: data[:-4], lambda data: b"\xff" * len(data)])
def test_a_damaged_sidecar_is_trouble(damage, fail_on, rule):
    suite("r/x.json")
    suite("c/x.json")
    sidecar = Path("c/x.json-bin/3.bin")
    sidecar.write_bytes(damage(sidecar.read_bytes()))
    assert "3.bin" in gate("r", "c", "--fail-on", fail_on, "--rule", rule, status=2)


def test_the_samples_of_another_run_cannot_hide_a_slowdown():
    suite("r/x.json")
    suite("c/x.json", {("sort", 3): 2})
    shutil.copy("r/x.json-bin/3.bin", "c/x.json-bin/3.bin")
    assert "3.bin" in gate("r", "c", *GATE, status=2)
    assert conclusion("r", "c")["verdict"] == "regression"


def test_results_without_their_sidecars_can_still_pass():
    suite("r/x.json")
    suite("c/x.json")
    shutil.rmtree("c/x.json-bin")
    gate("r", "c", *GATE, status=0)


def test_a_gate_that_judged_nothing_is_trouble():
    suite("r/x.json")
    suite("c/x.json")
    assert "no row could be judged" in gate("r", "c", *GATE, "-f", "nothing", status=2)


def test_a_second_gate_adds_to_the_first():
    said = gate("a", "b", "--fail-on", "slow", "--fail-on", "removed", status=1)
    assert said.startswith("--fail-on slow,removed failed\nslow: sort/keys.json: radix")


def test_a_change_of_clock_is_said_on_its_row():
    def at(clock):
        times = [1e-3 * 1e9 / clock * (1 + i % 5 / 1e4) for i in range(40)]
        return State({"N": 0}, 0, times, [clock] * len(times))

    write("r/x.json", [at(1e9), state(N=1)])
    write("c/x.json", [at(0.8e9), state(N=1)])
    assert "N=0: a change of clock accounts for +25.0% of the +25.0%" in run("r", "c").stdout
    assert "undecided" in gate("r", "c", "--fail-on", "regression,undecided", status=1)


def test_a_row_that_only_nvbench_s_rule_calls_slow_is_no_regression():
    def steady(center, **axes):
        return State(axes, 0, [center] * 40, [1e9] * 40)

    write("r/x.json", [steady(5e-6, N=n) for n in range(9)])
    write("c/x.json", [steady(5e-6 * (1.01 if n == 4 else 1), N=n) for n in range(9)])
    text = run("r", "c").stdout
    assert "SLOW" not in text and "Largest regressions" not in text
    assert report("r", "c")["summary"]["same"] == 9
    gate("r", "c", "--fail-on", "slow", status=0)
    assert "N=4" in gate("r", "c", "--rule", "robust", "--fail-on", "slow", status=1)
    gate("r", "c", "--rule", "robust", *GATE, status=0)
    assert conclusion("r", "c", "--rule", "robust") == conclusion("r", "c")


def test_real_reruns_pass_and_real_changes_do_not(h200):
    for first in range(1, 8):
        gate(h200 / f"before/round-{first}", h200 / f"before/round-{first + 1}", *GATE, status=0)
    said = gate(h200 / "before", h200 / "after", *GATE, status=1)
    assert "transpose" in said and "axpy" not in said and "radix_keys" not in said


@pytest.mark.parametrize("cmp", ["before/round-2", "after/round-2"])
def test_the_statuses_and_the_conclusion_are_one_verdict(h200, cmp):
    view = report(h200 / "before/round-1", h200 / cmp)
    statuses = [row["status"] for row in view["rows"]]
    for status, key in ("SLOW", "slower"), ("FAST", "faster"), ("SAME", "within"):
        assert statuses.count(status) == view["summary"][status.lower()] == view["conclusion"][key]
    assert ("SLOW" in statuses) == cmp.startswith("after")
    text = run(h200 / "before/round-1", h200 / cmp).stdout
    assert not any(word in text for word in ("~", "within the tolerance", "confirm", "(noise)"))


@pytest.mark.parametrize("hiding", [(), ("--marked", "0" * 12)])
def test_a_gain_in_any_metric_of_unknown_direction_is_no_pass(hiding):
    for side, score in (("r", 100), ("c", 50)):
        Path(side).mkdir()
        for name, column, value in (("a", "time (us)", 100), ("b", "Triton", score)):
            lines = [f"1,{value + i / 100}" for i in range(6)]
            Path(side, f"{name}.csv").write_text("\n".join([f"N,{column}", *lines]))
    tables = ("r", "c", "--value", "time (us)", "--value", "Triton", *hiding)
    assert "--more-is-better" in gate(*tables, *GATE, status=2)
    assert conclusion(*tables)["verdict"] == "incomplete"
    assert hiding or "Triton" in run(*tables).stderr
    gate(*tables, *GATE, "--more-is-better", "Triton", status=1)
    gate(*tables, *GATE, "--less-is-better", "Triton", status=0)


@pytest.mark.parametrize("timed", [2, 3])
def test_a_launch_that_lost_its_duration_fails(timed):
    Path("r.csv").write_text(raw(*[Launch()] * 3))
    Path("c.csv").write_text(raw(*[Launch()] * timed, Launch(nanoseconds="nan")))
    assert "has a launch with no duration" in gate("r.csv", "c.csv", *GATE, status=1)
    assert conclusion("c.csv", "r.csv")["failed"] == 0


def test_a_round_that_lost_a_device_does_not_swap_the_others():
    for side in "rc":
        for number in range(1, 4):
            devices = [1] if (side, number) == ("r", 1) else [0, 1]
            write(f"{side}/round-{number}/x.json", [state(1e-3 * (1 + d), d, N=1) for d in devices])
    gate("r", "c", *GATE, status=0)
    found = conclusion("c", "r")
    assert (found["slower"], found["within"], found["failed"]) == (0, 1, 1)


def test_a_shift_of_every_benchmark_is_not_put_down_to_one():
    for side, center in (("r", 1e-3), ("c", 1.1e-3)):
        states = [state(center, N=n) for n in range(4)]
        write_result(Path(side, "x.json"), {name: states for name in "abcdefg"})
    assert "All 7 benchmarks" in gate("r", "c", *GATE, status=1)
    assert ", in " not in conclusion("r", "c")["text"]


def test_the_shortest_report_does_not_say_pass_if_the_gate_failed():
    suite("r/x.json", sizes=range(4))
    suite("c/x.json")
    assert run("r", "c", *GATE, "--max-bytes", 64).stdout.startswith("pass: ")
    text = run("r", "c", "--fail-on", "added", "--max-bytes", 64, status=1).stdout
    assert text.startswith("gate failed: ") and len(text) <= 64


def test_bad_samples_inside_a_result_are_named_by_their_row():
    Path("r.csv").write_text("N,time (us)\n" + "7,100\n7,101\n" * 3)
    Path("c.csv").write_text("N,time (us)\n" + "7,100\n7,101\n" * 3 + "7,-1\n")
    said = gate("r.csv", "c.csv", "--value", "time (us)", *GATE, status=2)
    assert "damaged: c.csv: table, N=7: " in said


def test_one_slower_duplicate_is_not_told_as_a_region_of_all_of_them():
    write("r/x.json", [state(1e-3, N=1) for _ in range(6)])
    write("c/x.json", [state(1.5e-3 if n == 1 else 1e-3, N=1) for n in range(6)])
    assert conclusion("r", "c")["text"].startswith("Slower: 1 row, +50.0%")
    assert "N=1 #2" in gate("r", "c", *GATE, status=1)
    assert [finding["rows"] for finding in report("r", "c")["findings"]] == [1]
