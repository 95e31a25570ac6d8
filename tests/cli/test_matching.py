"""Files, benchmarks, devices and states find their partners, and nothing is dropped."""

import gzip
import os
from pathlib import Path

import pytest
from flat_json import gbench, repetitions
from nvbench_json import State, write_result
from program import edit, report, rows, run, state, write


def brief(*arguments):
    return [(*row["axes"].values(), row["status"]) for row in rows(*arguments, "--sort", "input")]


def test_states_match_by_value_in_any_axis_order_and_removed_ones_come_last():
    write("x.json", [state(T="gone", R=1.0), state(T="a", R=1.0), state(T="a", R=0.5)])
    write("y.json", [state(2e-4, R=0.5, T="a"), state(R=1, T="a"), state(R=2, T="a")])
    assert brief("x.json", "y.json") == [
        (0.5, "a", "SLOW"),
        (1, "a", "SAME"),
        (2, "a", "ADDED"),
        (1, "gone", "REMOVED"),
    ]


def test_duplicates_pair_in_order():
    write("x.json", [state(1e-4, N=7), state(2e-4, N=7)])
    write("y.json", [state(1e-4, N=7), state(1e-4, N=7), state(N=7)])
    found = rows("x.json", "y.json", "--sort", "input")
    assert [(row["occurrence"], row["status"]) for row in found] == [
        (0, "SAME"),
        (1, "FAST"),
        (2, "ADDED"),
    ]


def test_an_extra_axis_is_ignored_only_if_it_has_one_value():
    write("x.json", [state(N=1)])
    write("y.json", [state(N=1, Mode="new")])
    assert brief("x.json", "y.json") == [(1, "new", "SAME")]
    write("y.json", [state(N=1, Mode="new"), state(N=1, Mode="old")])
    view = report("x.json", "y.json")
    assert (view["summary"]["added"], view["summary"]["removed"]) == (2, 1)
    assert any("only CMP has Mode" in warning for warning in view["warnings"])


def test_a_benchmark_is_its_file_and_its_name():
    write("x/one.json", [state(1e-4)], "base")
    write("x/deep/two.json", [state(2e-4)], "base")
    write("x/old.json", [state()], "base")
    write("y/one.json", [state(1e-4)], "base")
    write_result(Path("y/deep/two.json"), {"base": [state(2e-4)], "extra": [state()]})
    assert [
        (row["file"], row["benchmark"], row["status"]) for row in rows("x", "y/", "--sort=input")
    ] == [
        ("deep/two.json", "base", "SAME"),
        ("deep/two.json", "extra", "ADDED"),
        ("one.json", "base", "SAME"),
        ("old.json", "base", "REMOVED"),
    ]


def test_lone_results_pair_whatever_else_the_trees_hold():
    write("x/before.json", [state()])
    write("y/after.json", [state(2e-4)])
    Path("y/compile_commands.json").write_text('[\n{\n"file": "a.cu"}]')
    Path("y/manifest.json").write_text('{"benchmarks": ["sort", "scan"]}')
    os.symlink(".", "y/loop")
    view = report("x", "y", "--fail-on", "fast")
    assert [row["status"] for row in view["rows"]] == ["SLOW"]
    assert len(view["warnings"]) == 2 and all("passed over" in w for w in view["warnings"])


def test_gzip_pairs_with_plain_and_content_beats_the_name():
    clean = report("a", "b")["summary"]
    Path("b/copy.json.gz").write_bytes(gzip.compress(Path("b/copy.json").read_bytes()))
    os.remove("b/copy.json")
    for side in "ab":
        os.rename(f"{side}/reduce.json", f"{side}/reduce.out")
    assert report("a", "b")["summary"] == clean


def test_devices_pair_by_position_among_those_used():
    write("x.json", [state(device=1)])
    write("y.json", [state(device=0), state(device=1)])
    view = report("x.json", "y.json", "--sort", "input")
    assert [(row["ref_device"], row["cmp_device"], row["status"]) for row in view["rows"]] == [
        (1, 0, "SAME"),
        (None, 1, "ADDED"),
    ]
    records, pairing = view["warnings"]
    assert "--reference-devices" in pairing and "number_of_sms (48 vs. 120)" in records
    assert report("x.json", "y.json", "--ignore-devices")["warnings"] == [pairing]


@pytest.mark.parametrize("factor, warnings", [(1.00005, 0), (0.995, 0), (0.5, 1), (1.02, 1)])
def test_a_devices_memory_may_differ_a_little_except_to_the_scripts(factor, warnings):
    for name, size in (("x.json", 80e9), ("y.json", 80e9 * factor)):
        write(name, [state()])
        edit(name, lambda root: root["devices"][0].update(global_memory_size=int(size)))
    assert len(report("x.json", "y.json")["warnings"]) == warnings
    script = "--compat", "robust", "x.json", "y.json"
    assert "global_memory_size" in run(*script, status=1).stderr
    assert " vs. [0] " in run(*script, "--ignore-devices").stdout


def test_the_order_of_the_states_does_not_change_the_device_pairs():
    clean = report("a", "b")["summary"]
    edit("b/copy.json", lambda root: root["benchmarks"][0]["states"].reverse())
    assert report("a", "b")["summary"] == pytest.approx(clean)


def test_an_unused_device_does_not_matter():
    write("x.json", [state()])
    write("y.json", [state()])
    edit("y.json", lambda root: root["devices"][1].update(name="Other"))
    assert report("x.json", "y.json")["warnings"] == []


def test_a_state_skipped_on_both_sides_is_counted_and_hidden():
    write("x.json", [state(N=1), State({"N": 2}, skip_reason="no")])
    view = report("x.json", "x.json")
    assert (view["summary"]["total"], view["summary"]["skip"], len(view["rows"])) == (2, 1, 1)
    assert brief("x.json", "x.json", "--status", "skip") == [(2, "SKIP")]


def test_cpu_only_benchmarks_compare_their_cpu_time():
    for name, mean in (("x.json", 1.0), ("y.json", 1.5)):
        write(
            name,
            [
                State(
                    {},
                    summaries={
                        "nv/cpu_only/time/cpu/mean": mean,
                        "nv/cpu_only/time/cpu/stdev/relative": 0.01,
                    },
                )
            ],
        )
        edit(name, lambda root: root["benchmarks"][0]["states"][0].update(device=None))
    [row] = rows("x.json", "y.json")
    assert (row["status"], row["metric"], row["diff"], row["cmp_device"]) == (
        "SLOW",
        "cpu",
        0.5,
        None,
    )


@pytest.mark.parametrize("devices", [(2120467200, 1329853232), (0, -7), (1, 1 << 40)])
@pytest.mark.parametrize("list_comes_last", [False, True])
def test_the_device_of_a_cpu_only_state_is_arbitrary(devices, list_comes_last):
    def unlist(root):
        benchmark = root["benchmarks"][0]
        if list_comes_last:
            del benchmark["devices"]
        benchmark["devices"] = None

    for name, mean, device in zip(("x.json", "y.json"), (1.0, 1.5), devices):
        summaries = {"nv/cpu_only/time/cpu/mean": mean, "nv/cpu_only/time/cpu/stdev/relative": 0.01}
        write(name, [State({}, device, summaries=summaries)])
        edit(name, unlist)
    [row] = rows("x.json", "y.json")
    assert (row["status"], row["ref_device"], row["cmp_device"]) == ("SLOW", None, None)


def test_the_device_of_a_state_with_gpu_time_must_be_an_id():
    write("x.json", [state(device=1)])
    edit("x.json", lambda root: root["benchmarks"][0].update(devices=None))
    assert rows("x.json", "x.json")[0]["cmp_device"] == 1
    edit("x.json", lambda root: root["benchmarks"][0]["states"][0].update(device=5000))
    assert "device is not an id" in run("x.json", "x.json", status=2).stderr


def test_the_tag_of_an_axis_does_not_matter():
    write("x.json", [state(**{"T{ct}": t, "N{io}": 1}) for t in ("I8", "F64")])
    write("y.json", [state(2e-4, N=1, T="F64"), state(N=1, T="I8")])
    assert brief("x.json", "y.json") == [(1, "F64", "SLOW"), (1, "I8", "SAME")]
    assert report("x.json", "y.json")["warnings"] == []
    assert "states do not match" in run("--compat", "robust", "x.json", "y.json", status=1).stderr


def test_axes_that_differ_in_their_tags_still_need_equal_values():
    write("x.json", [state(**{"T{ct}": "I8"})])
    write("y.json", [state(T="F64")])
    assert brief("x.json", "y.json") == [("F64", "ADDED"), ("I8", "REMOVED")]


def test_two_axes_that_differ_only_in_their_tags_stay_apart():
    write("x.json", [state(1e-4, **{"N{a}": 1, "N{b}": 2}), state(2e-4, **{"N{a}": 2, "N{b}": 1})])
    write("y.json", [state(1e-4, **{"N{b}": 2, "N{a}": 1}), state(2e-4, **{"N{b}": 1, "N{a}": 2})])
    assert [row[-1] for row in brief("x.json", "y.json")] == ["SAME", "SAME"]


@pytest.mark.parametrize(
    "before, after",
    [
        ("/iterations:100", "/iterations:500"),
        ("/min_time:0.100", "/min_warmup_time:1.000/iterations:5"),
        ("", "/repeats:10"),
    ],
)
def test_how_a_row_was_measured_does_not_identify_it(before, after):
    gbench("x.json", *(repetitions(f"BM/{n}{before}", n) for n in (64, 128)))
    gbench("y.json", repetitions(f"BM/128{after}", 256), repetitions("BM/64/repeats:3", 32))
    view = report("x.json", "y.json", "--sort", "input")
    assert [(row["axes"]["arg0"], row["status"]) for row in view["rows"]] == [
        (128, "SLOW"),
        (64, "FAST"),
    ]
    assert not any("axes differ" in warning for warning in view["warnings"])


def test_rows_with_equal_settings_pair_first():
    gbench("x.json", repetitions("BM/iterations:1", 900), repetitions("BM/iterations:50", 100))
    gbench("y.json", repetitions("BM/iterations:99", 200), repetitions("BM/iterations:1", 300))
    assert brief("x.json", "y.json") == [(99, "SLOW"), (1, "FAST")]
