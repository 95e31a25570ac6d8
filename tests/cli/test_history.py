"""--history: the order of the runs, what is said of them, and the gate on the latest."""

import csv
import io
import json
import math
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ncu_csv import Launch, raw
from nvbench_json import State, write_result
from program import SOURCE, edit, needs_cairo, report, run, state, write

GATE = ("--fail-on", "regression")


def write_run(path, factor, **meta):
    """Four rows with 0.2% of noise. The factor applies to the two larger ones."""
    rng = random.Random(str(path))
    states = [
        state(1e-3 * n * (factor if n > 2 else 1) * rng.gauss(1, 0.002), N=n) for n in (1, 2, 3, 4)
    ]
    write(path, states)
    edit(path, lambda root: root["meta"].update(meta))


def write_history(factors, **options):
    for index, factor in enumerate(factors):
        write_run(f"h/run-{index + 1}.json", factor, **options)


def told(*arguments, key="change_points"):
    found = report("--history", *arguments)[key]
    return [(point["run"], point["kind"], round(point["ratio"], 2)) for point in found]


def test_a_step_is_told_once_by_region():
    write_history([1] * 9 + [1.1] * 5)
    found = report("--history", "h")
    assert [each["name"] for each in found["runs"]] == [f"run-{n}.json" for n in range(1, 15)]
    [point] = found["change_points"]
    assert (point["run"], point["benchmark"], point["rows"]) == (9, "bench", 2)
    assert (point["region"], point["status"]) == ({"N": [3, 4]}, "SLOW")
    assert point["ratio"] == pytest.approx(1.1, abs=0.005)
    assert [round(row["history"]["overall"], 2) for row in found["rows"]] == [0.1, 0.1, 0, 0]
    assert re.search(r"run 10: .*% *\*\* bench, N >= 3: 2 rows", run("--history", "h").stdout)
    assert told("h", "-a", "N<=2") == told("h", "--tolerance", "20") == []
    assert run(*shlex.split(found["command"])[1:], "--format", "json").stdout.count('"kind"') == 1


@pytest.mark.parametrize(
    "factors, points, spikes, words",
    [
        ([1] * 12, [], [], "no change point"),
        ([1] * 6 + [1.5] + [1] * 6, [], [(6, "spike", 1.5)], "a spike of one run"),
        (
            [1] * 6 + [1.25] * 3 + [1] * 6,
            [(6, "step", 1.25), (9, "return", 0.8)],
            [],
            "a return to the level of run 6",
        ),
        ([1.04 ** (n // 4) for n in range(20)], [(4, "creep", 1.17)], [], "creep in 4 steps"),
        (
            [1] * 5 + [1.3] * 5 + [1.56] * 5,
            [(5, "step", 1.3), (10, "step", 1.2)],
            [],
            "2 change points",
        ),
        (
            [1] * 4 + [2] + [1] * 5 + [1.05] * 6,
            [(10, "step", 1.05)],
            [(4, "spike", 2)],
            "1 change point, 1 spike",
        ),
    ],
)
def test_each_is_called_what_it_is(factors, points, spikes, words):
    write_history(factors)
    assert (told("h"), told("h", key="spikes")) == (points, spikes)
    assert words in run("--history", "h").stdout


def test_a_steady_slope_is_one_creep():
    write_history([1.004**n for n in range(40)])
    [(_, kind, ratio)] = told("h")
    assert kind == "creep" and 1.13 < ratio < 1.17


def replace_gpu(path):
    edit(path, lambda root: root["devices"][0].update(name="Synthetic C3"))


def test_a_change_of_gpu_or_driver_is_named_and_not_bisected():
    for n in range(12):
        write_run(f"h/{n}.json", 1.2 if n >= 4 else 1, driver=570 + (n >= 8), commit=f"abcdef{n}")
        if n >= 4:
            replace_gpu(f"h/{n}.json")
    found = report("--history", "h")
    assert found["machine_changes"] == [
        {"run": 4, "machine": "GPU changed: Synthetic A1 → Synthetic C3"},
        {"run": 8, "machine": "driver changed: 570 → 571"},
    ]
    assert [(p["run"], p["kind"], p["bisect"]) for p in found["change_points"]] == [
        (4, "machine", None)
    ]


@pytest.mark.parametrize(
    "field, status",
    [("date", 1), ("ptx_version", 1), ("global_memory_size", 1), ("sm_default_clock_rate", 0)],
)
def test_only_a_field_of_the_machine_excuses_a_step(field, status):
    for n in range(12):
        write_run(f"h/{n}.json", 2 if n >= 6 else 1)
        edit(f"h/{n}.json", lambda root: root["devices"][0].update({field: 10**9 + (n >= 6)}))
    found = report("--history", "h", "--fail-on", "open", status=status)
    assert len(found["machine_changes"]) == 1 - status


GPU_REPLACED = [{"run": 3, "machine": "GPU changed: Synthetic A1 → Synthetic C3"}]


def test_a_gpu_that_was_replaced_between_rounds_is_named_once():
    for n in range(12):
        path = f"h/{n // 2}/round-{n % 2 + 1}/bench.json"
        write_run(path, 1)
        if n >= 7:
            replace_gpu(path)
    assert report("--history", "h")["machine_changes"] == GPU_REPLACED


@pytest.mark.parametrize("are_dated", [False, True])
def test_a_gpu_that_was_replaced_in_a_later_shard_is_named_once(are_dated):
    write("h/0/all.json", [state(1e-3, N=1), state(2e-3, N=2)])
    for n in range(1, 6):
        suffix = f"-{n}" if are_dated else ""
        write(f"h/{n}/a{suffix}.json", [state(1e-3, N=1)])
        write(f"h/{n}/b{suffix}.json", [state(2e-3, N=2)])
        if n >= 3:
            replace_gpu(f"h/{n}/b{suffix}.json")
    assert report("--history", "h")["machine_changes"] == GPU_REPLACED


def test_most_benchmarks_moving_at_once_suggests_the_machine():
    for n in range(10):
        benchmarks = {f"b{k}": [state(1e-3 * (1.2 if n >= 5 else 1))] for k in range(6)}
        write_result(Path(f"h/{n}.json"), benchmarks)
    [change] = report("--history", "h")["machine_changes"]
    assert change["run"] == 5 and "6 of 6 benchmarks" in change["machine"]


def test_commits_come_from_the_results_or_the_names_and_give_a_bisection():
    for n in range(8):
        write_run(f"h/{n}-abc00{n}d.json", 1.2 if n >= 4 else 1)
    edit("h/3-abc003d.json", lambda root: root["meta"].update(git_sha="1234567"))
    edit(
        "h/0-abc000d.json", lambda root: root["meta"]["version"]["nvbench"].update(git_sha="f" * 40)
    )
    found = report("--history", "h")
    assert [each["commit"] for each in found["runs"]][:4] == [
        "abc000d",
        "abc001d",
        "abc002d",
        "1234567",
    ]
    assert found["change_points"][0]["bisect"] == (
        "nvtui against 1234567 abc004d --bisect -b bench -a 'N>=3'"
    )


def test_an_unreadable_run_is_named_and_leaves_a_gap():
    write_history([1] * 6 + [1.2] * 6)
    Path("h/run-3.json").write_text('{"meta": {')
    Path("h/README.md").write_text("Nightly results")
    Path("h/manifest.json").write_text("{}")
    done = run("--history", "h", "--format", "json", *GATE)
    found = json.loads(done.stdout)
    assert re.search(r"run-3.json: .*run 3 has a gap", done.stderr)
    assert [each["readable"] for each in found["runs"]] == [n != 2 for n in range(12)]
    assert found["rows"][0]["history"]["values"][2] is None
    assert [point["run"] for point in found["change_points"]] == [6]


def test_new_is_judged_against_the_runs_since_the_last_change_point():
    write_history([1] * 8 + [1.3] * 6)
    for factor, status in ((1.3, 0), (1, 0), (1.35, 1)):
        write_run("new.json", factor)
        found = report("--history", "h", "new.json", *GATE, status=status)
        assert {row["axes"]["N"]: row["ref"]["runs"] for row in found["rows"]} == {
            1: 14,
            2: 14,
            3: 6,
            4: 6,
        }
        assert len(found["runs"]) == 14
    assert found["rows"][0]["change"]["estimate"] == pytest.approx(1.35 / 1.3 - 1, abs=0.008)
    shutil.copy("new.json", "h/run-0.json")
    assert len(report("--history", "h", "h/run-0.json", *GATE, status=1)["runs"]) == 14


@pytest.mark.parametrize(
    "tail, status",
    [([1], 0), ([1.1], 1), ([1.1] * 2, 1), ([1.1] * 3, 0), ([1.1, 1], 0), ([1.1, 1, 1, 1.1], 3)],
)
def test_the_gate_judges_the_latest_run(tail, status):
    write_history([1] * 8 + tail)
    run("--history", "h", *GATE, status=status)
    os.rename(f"h/run-{8 + len(tail)}.json", "new.json")
    run("--history", "h", "new.json", *GATE, status=status)


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize(
    "damage, status",
    [
        (lambda: None, 0),
        (lambda: Path("h/9/x.json").write_text(""), 2),
        (lambda: Path("h/9/x.json").write_text("{}"), 2),
        (lambda: Path("h/9/x.json-bin/0.bin").write_text("short"), 2),
        (lambda: [os.remove(f"h/9/{name}.json") for name in "xy"], 2),
        (lambda: os.remove("h/9/x.json"), 1),
        (lambda: edit("h/9/x.json", lambda root: root["benchmarks"][0]["states"].pop()), 1),
    ],
)
def test_the_gate_never_passes_an_incomplete_latest_run(damage, status, is_new):
    for n in range(4, 10):
        for name in "xy":
            write_run(f"h/{n}/{name}.json", 1)
    damage()
    run("--history", "h", *(["h/9"] if is_new else []), *GATE, status=status)


@pytest.mark.parametrize("gone", [[], [State({"N": 2}, skip_reason="too large")]])
def test_a_state_that_went_long_ago_fails_no_gate_and_keeps_its_row(gone):
    for n in range(7):
        write(f"h/{n}.json", [state(N=1), *([state(N=2)] if n < 4 else gone)])
        if n >= 4:
            run("--history", "h", *GATE, status=1 if n < 6 else 0)
    assert len(report("--history", "h", "--status", "all")["rows"]) == 2


def test_ranges_of_runs_are_an_ordinary_comparison():
    write_history([1] * 5 + [1.2] * 4)
    found = report("--history", "h", "--runs", "1-5,6-9")
    row = found["rows"][0]
    assert (row["status"], row["ref"]["runs"], row["cmp"]["runs"]) == ("SLOW", 5, 4)
    assert "change_points" not in found and found["cmp_title"] == "runs 6-9"
    assert found["command"] == "nvtui --history h --runs 1-5,6-9"


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("--history h --runs 1-2,2-3", "overlap"),
        ("--history h --runs 1,9", "there is no run 9"),
        ("--history h --runs 1", "two runs or ranges"),
        ("a b --runs 1,2", "--runs needs --history"),
        ("--history h a b", "at most one more path"),
        ("--history h --versus N=1,2", "cannot be combined"),
        ("--history h absent.json", "absent.json: No such file"),
        ("--history absent", "absent: No such file"),
        ("--history h/run-1.json", "github-action-benchmark"),
        ("--history a/sort", "needs two readable runs"),
        ("--history a/copy.json-bin", "has no runs"),
    ],
)
def test_refusals(arguments, words):
    write_history([1] * 3)
    assert words in run(*arguments.split(), status=2).stderr


def test_a_rate_in_a_plain_table_is_read_the_right_way_up():
    Path("t").mkdir()
    for n, rate in enumerate([100.1, 99.9] * 3 + [80.1, 79.9] * 3):
        Path(f"t/{n}.csv").write_text(f"N,tflops\n1,{rate}\n")
    words = "--history", "t", "--value", "tflops", "--metric", "tflops"
    [point] = report(*words)["change_points"]
    assert (point["run"], point["status"], round(point["ratio"], 2)) == (6, "SLOW", 0.8)
    assert re.search("more is better.*## Change points", run(*words).stdout, re.S)
    for rate, status in ((100, 0), (60, 1)):
        Path("new.csv").write_text(f"N,tflops\n1,{rate}\n")
        run(*words, "new.csv", *GATE, status=status)


@pytest.mark.parametrize("name", ["t/{}.csv", "t/{}/x.csv"])
def test_tables_without_value_are_explained_once(name):
    for n in range(5):
        path = Path(name.format(n))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("N,time_ms\n1,1.5\n")
    problem, advice = run("--history", "t", status=2).stderr.splitlines()
    assert " and 4 more: " in problem
    assert len(report(*shlex.split(advice.split("try: nvtui ")[1]))["runs"]) == 5


def test_an_unreadable_first_table_is_only_a_gap():
    Path("t").mkdir()
    for n in range(4):
        Path(f"t/{n}.csv").write_text("N,time_ms\n1,1.5\n" if n else "")
    assert "run 1 has a gap" in run("--history", "t", "--value", "time_ms", *GATE).stderr


def write_allocations(counts):
    Path("h").mkdir()
    for n, count in enumerate(counts):
        row = {"name": "b", "real_time": 5, "time_unit": "ms", "allocations": count}
        Path(f"h/{n}.json").write_text(json.dumps({"context": {}, "benchmarks": [row]}))


def test_a_count_that_leaves_zero_fails_the_gate():
    write_allocations([8] * 4 + [0] * 4 + [8])
    run("--history", "h", "--metric", "allocations", *GATE, status=1)


def test_allocations_that_changed_before_are_still_gated():
    write_allocations([10] * 4 + [20] * 4 + [30])
    assert re.search(r"\+50.0% .*in allocations", run("--history", "h", *GATE, status=1).stderr)


def test_an_alias_follows_a_benchmark_through_a_rename():
    for n in range(10):
        name, seconds = ("new", 2e-3) if n >= 5 else ("old", 1e-3)
        write_result(Path(f"h/{n}.json"), {name: [state(seconds)]})
    assert told("h") == []
    assert told("h", "--alias", "old=new") == [(5, "step", 2)]


def test_the_total_gpu_time_is_against_each_kernels_baseline():
    Path("h").mkdir()
    for n in range(9):
        tile, micros = (8, 100) if n < 6 else (16, 200) if n < 8 else (16, 300)
        Path(f"h/{n}.csv").write_text(raw(Launch(f"void scale<{tile}>(int)", micros * 1000)))
    text = run("--history", "h").stdout
    assert "Total GPU time: 200.000 us → 300.000 us" in text
    assert "template argument" not in text and re.search("run 7.*%.. `scale<16>`", text)


def test_csv_has_a_column_for_each_run():
    write_history([1] * 4 + [1.5] * 4)
    row = next(csv.DictReader(io.StringIO(run("--history", "h", "--format", "csv").stdout)))
    assert (row["change_points"], round(float(row["overall"]), 1)) == ("5", 0.5)
    ratio = float(row["run 8: run-8.json"]) / float(row["run 1: run-1.json"])
    assert math.isclose(ratio, 1.5, rel_tol=0.02)


def test_markdown_fits_its_limit():
    write_history(([1] * 4 + [1.5] * 4) * 6)
    text = run("--history", "h", "--max-bytes", 700).stdout
    assert len(text.encode()) <= 700 and re.search(r"- and \d+ more", text)


def test_changes_of_machine_do_not_crowd_out_a_slowdown():
    for n in range(40):
        write_run(f"h/{n}.json", 1.5 if n >= 5 else 1, driver=570 + max(n, 12))
    assert re.search(r"- run 6.*\+\d\d\.\d%", run("--history", "h", "--brief").stdout)


@needs_cairo
def test_the_picture_has_a_panel_for_each_row():
    write_history([1] * 4 + [1.5] * 4)
    heights = []
    for axis in ("N>=3", "N>=1"):
        run("--history", "h", "-a", axis, "--plot-output", "h.png")
        heights.append(int.from_bytes(Path("h.png").read_bytes()[20:24], "big"))
    assert 1.7 < heights[1] / heights[0] < 2


def test_real_rounds_change_at_the_right_run(h200):
    rounds = [*sorted((h200 / "before").iterdir()), *sorted((h200 / "after").iterdir())]
    Path("h").mkdir()
    for index, folder in enumerate(rounds):
        Path(f"h/{index}").symlink_to(folder)
    points = report("--history", "h", *GATE)["change_points"]
    assert {(point["benchmark"], point["run"], point["status"]) for point in points} == {
        ("transpose", 8, "SLOW"),
        ("exclusive_sum", 8, "SLOW"),
        ("radix_keys", 8, "FAST"),
    }


@pytest.mark.parametrize("side", ["before", "after"])
def test_real_processes_that_share_a_mode_by_chance_are_no_level(h200, side):
    Path("h").mkdir()
    for count, folder in enumerate(sorted((h200 / side).iterdir()), 1):
        Path("h", folder.name).symlink_to(folder)
        assert count < 4 or told("h") == [], count


def test_the_demo_has_one_of_each():
    subprocess.run([sys.executable, "-B", SOURCE / "fixtures/nightly.py", "demo"], check=True)
    assert [(n, kind) for n, kind, _ in told("demo") + told("demo", key="spikes")] == [
        (4, "creep"),
        (7, "step"),
        (12, "return"),
        (16, "step"),
        (25, "machine"),
        (21, "spike"),
    ]


@pytest.mark.parametrize("runs", [(), ("--runs", "1-3,4-5")])
def test_labels_name_the_sides(runs):
    write_history([1] * 5)
    arguments = ("--history", "h", *runs, "--label", "old", "--label", "new")
    found = report(*arguments)
    assert (found["ref_title"], found["cmp_title"]) == ("old", "new")
    headings = " ".join(re.findall(r"^#.*", run(*arguments).stdout, re.M))
    assert re.search(r"\bold\b.*\bnew\b", headings)


@pytest.mark.parametrize(
    "runs, named",
    [
        ((), "a.json"),
        (("--runs", "1-2,4"), "b.json"),
        (("--runs", "1-2,3-4"), "c.json to b.json"),
    ],
)
def test_a_reason_names_the_file_of_its_own_run(runs, named):
    for day, (name, factor) in enumerate(zip("edcba", [1, 1, 2, 2, 5]), 1):
        benchmark = {"name": "BM", "run_type": "iteration", "iterations": 100, "time_unit": "us"}
        times = [factor * (10 + step / 100) for step in range(5)]
        result = {
            "context": {"date": f"2026-01-0{day}T00:00:00+00:00"},
            "benchmarks": [{**benchmark, "real_time": time, "cpu_time": time} for time in times],
        }
        Path("h").mkdir(exist_ok=True)
        Path(f"h/{name}.json").write_text(json.dumps(result))
    found = report("--history", "h", *runs, *GATE, status=1 if runs else 3)
    [reason] = found["gate"]["reasons"]
    assert f" in {named}: BM" in reason
    assert [row["file"] for row in found["rows"]] == ["a.json"]
