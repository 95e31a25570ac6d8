"""Reading Nsight Compute's exports and reports. All of them are synthetic."""

import gzip
import json
import os
from pathlib import Path

import ncu_stand_in
import pytest
from ncu_csv import DURATION, TENSOR_HFMA2, Launch, details, operation, raw, work
from ncu_stand_in import write_report
from program import report, rows, run
from pytest import approx

GBENCH = {
    "context": {"host_name": "synthetic"},
    "benchmarks": [{"name": "BM_x", "real_time": 5, "cpu_time": 5, "time_unit": "ns"}],
}


@pytest.fixture(autouse=True)
def without_ncu(monkeypatch):
    monkeypatch.setenv("NVTUI_NCU", "/nonexistent/ncu")


@pytest.fixture
def ncu(workspace, without_ncu, monkeypatch):
    monkeypatch.setenv("NVTUI_NCU", str(ncu_stand_in.install()))


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def centers(text, *options):
    path = save("x.csv", text)
    found = report(path, path, "--sort", "input", *options)
    return [row["cmp"]["center"] for row in found["rows"]]


def timed(unit, value, **more):
    return Launch(counters={DURATION: (unit, value), **more})


@pytest.mark.parametrize("page", [raw, details])
@pytest.mark.parametrize(
    "unit, value",
    [
        ("ns", "1049210"),
        ("nsecond", "1,049,210"),
        ("ns", "1.049.210"),
        ("ns", "1049210.00"),
        ("us", "1,049.21"),
        ("usecond", "1.049,21"),
        ("us", "1 049,21"),
        ("msecond", "1.049210"),
        ("s", "0,00104921"),
    ],
)
def test_units_and_locales_give_one_duration(page, unit, value):
    assert centers(page(timed(unit, value))) == [1049210e-9]


@pytest.mark.parametrize("page", [raw, details])
@pytest.mark.parametrize(
    "launch",
    [
        timed("ns", "431,648"),
        timed("ns", "431.648"),
        timed("us", "431.648"),
        timed("us", "431,648"),
        timed("ns", "431.648", a__b=("%", "9,51")),
        timed("us", "431.648", a__b=("inst", "1,024"), a__c=("%", "9.51")),
    ],
)
def test_a_lone_mark_is_read_as_the_file_and_its_unit_say(page, launch):
    assert centers(page(launch)) == [431648e-9]


SAVED = {
    "log lines": lambda t: '==PROF== Connected\n{"a": 1}\nsay "hi\n' + t + "Done, 3 runs\n42\n",
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "utf-16": lambda t: t.encode("utf-16"),
    "gzip": lambda t: gzip.compress(t.encode()),
    "semicolons": lambda t: t.replace('","', '";"'),
    "blank lines": lambda t: t.replace("\n", "\n\n"),
}


@pytest.mark.parametrize("page", [raw, details])
@pytest.mark.parametrize("how", SAVED)
def test_an_export_as_people_save_it_is_found_in_a_folder(page, how):
    text = page(Launch(), Launch("other", 1000))
    save("p/x.csv", text)
    save("q/x.csv", SAVED[how](text))
    found = report("p", "q")
    assert [row["diff"] for row in found["rows"]] == [0, 0] and not found["warnings"]


def test_launches_are_samples_of_their_kernel_shape_range_and_device():
    launches = [Launch(nanoseconds=n) for n in (500, 100, 300, 200, 400)]
    launches += [Launch(grid="(3, 1, 1)"), Launch(ranges=["step", "a::b"]), Launch(device=1)]
    launches += [Launch(ranges=["step", "a::b"])]
    found = rows(save("x.csv", raw(*launches)), "x.csv", "--sort", "input")
    shape = {"Grid": "64x2", "Block": 256}
    assert [(r["axes"], r["cmp_device"], r["cmp"]["samples"]) for r in found] == [
        (shape, 0, 5),
        ({"Grid": 3, "Block": 256}, 0, 1),
        ({**shape, "NVTX": "step/a::b"}, 0, 2),
        (shape, 1, 1),
    ]
    assert found[0]["cmp"]["center"] == 300e-9 and found[0]["metric"] == "gpu"


def test_a_cell_of_ranges_may_have_lost_its_trailing_space():
    text = details(Launch("one", ranges=["step"]), Launch("other", ranges=["next"]))
    text = text.replace('none"" ",""', 'none"""," ""1:<default domain>:load' + ":none" * 6 + '"" "')
    found = rows(save("x.csv", text), "x.csv", "--sort", "input")
    assert [row["axes"]["NVTX"] for row in found] == ["load/step", "load/next"]


@pytest.mark.parametrize("page", [raw, details])
@pytest.mark.parametrize("name", ['halo, "x": 1/2', '{"a": "b", "c": ""}', '"', 'a "b" c', "a::b"])
@pytest.mark.parametrize("fields", [":none" * 6, ":Int64:7:RGB:0xff00ff00:ASCII:NAME"])
def test_a_ranges_name_may_hold_colons_and_quotes_which_ncu_does_not_escape(page, name, fields):
    text = page(Launch(ranges=["NAME", "step", "NAME"]), Launch("other"))
    text = text.replace("NAME" + ":none" * 6, "NAME" + fields).replace("NAME", name)
    found = rows(save("x.csv", text), "x.csv", "--sort", "input")
    shown = name.replace('"', "'")
    assert [row["axes"].get("NVTX") for row in found] == [f"{shown}/step/{shown}", None]


@pytest.mark.parametrize(
    "second",
    [Launch(device="1.0"), Launch(device="", counters={"device__attribute_device_index": ("", 1)})],
)
def test_devices_stay_apart_however_their_ids_are_written(second):
    found = rows(save("x.csv", raw(Launch(), second)), "x.csv")
    assert [row["cmp_device"] for row in found] == [0, 1]


def test_a_page_that_does_not_name_the_device_is_not_of_another_device():
    named = raw(Launch())
    unnamed = details(Launch()).replace("device__attribute_display_name", "a__b")
    assert not report(save("a.csv", named), save("b.csv", unnamed))["warnings"]
    (warning,) = report("a.csv", save("c.csv", unnamed.replace('"8.6"', '"9.0"')))["warnings"]
    assert "GPU): compute_capability (8.6 vs. 9.0); add --ignore-devices" in warning


def test_exports_joined_into_one_file_keep_their_own_units():
    save("x.csv", raw(timed("ns", 2000)) + raw(timed("us", "2.00")) + details(timed("ms", "0.002")))
    [row] = rows("x.csv", "x.csv")
    assert (row["cmp"]["center"], row["cmp"]["samples"], row["cmp"]["noise"]) == (2e-6, 3, 0)


def test_one_launch_a_side_is_a_single_number_and_versions_match():
    save("x.csv", raw(Launch("void f<(int)8>(int const*)", 100000), Launch("g", 100000)))
    save("y.csv", details(Launch("void f<8>(const int *)", 150000), Launch("g", 102000)))
    found = report("x.csv", "y.csv")
    assert [(r["status"], r["cmp"]["samples"], r["warnings"]) for r in found["rows"]] == [
        ("SLOW", 1, []),
        ("AMBG", 1, []),
    ]
    assert not found["warnings"]


def test_any_counter_is_a_metric_in_base_units_under_the_raw_pages_name():
    save("x.csv", raw(Launch(counters={"dram__bytes.sum.per_second": ("byte/s", 2 * 10**9)})))
    counters = {"Memory Throughput": ("Gbyte/second", "3.00")}
    save("y.csv", details(Launch(counters=counters)))
    [row] = rows("x.csv", "y.csv", "--metric", "dram__bytes.sum.per_second")
    assert (row["ref"]["center"], row["cmp"]["center"], row["status"]) == (2e9, 3e9, "FAST")


def test_a_counter_of_several_launches_is_their_median():
    launches = [Launch(counters={"a__b.pct": ("%", n)}) for n in (90, 10, "n/a", 30, 20, 40)]
    assert centers(raw(*launches), "--metric", "a__b.pct") == [0.3]


@pytest.mark.parametrize("cell", ["nan", "n/a", "no data", "", "0"])
def test_a_launch_with_no_duration_keeps_its_row_and_is_named(cell):
    found = report(save("x.csv", raw(Launch(), Launch("broken(int)", cell))), "x.csv")
    assert found["summary"]["unknown"] == 1 and found["summary"]["total"] == 2
    assert found["warnings"] == ["x.csv: launches with no duration: 1, the first of broken"]


def test_a_garbled_counter_and_an_error_of_ncu_are_warnings():
    text = "==ERROR== LaunchFailed\n" + raw(Launch(counters={"a__b.sum": ("inst", "1,2,3")}))
    first, second = report(save("x.csv", text), "x.csv")["warnings"]
    assert "line 4: '1,2,3' is not a number" in first and "LaunchFailed" in second


TWO = raw(Launch(), Launch())
BAD = {
    "line 4: the file ends inside quotes": TWO[:-4],
    "line 4: the row ends after 12 of 13 cells": TWO[: TWO.rindex(",")],
    "line 4: the row has more cells": TWO[:-1] + ',"1"',
    "line 2: the row of units": "".join(TWO.splitlines(True)[::2]),
    "line 3: the duration 'fast' is not": raw(Launch(nanoseconds="fast")),
    "line 3: the unit of gpu__time_duration.sum": raw(timed("cycle", 5)),
    "device 1024 is not an id from 0 to 1023": raw(Launch(), Launch(device=1024)),
    "device -2 is not an id": details(Launch(device=-2)),
    "the export lists no launches": "".join(TWO.splitlines(True)[:2]),
    "output of ncu with no table": "==WARNING== No kernels were profiled.\n",
    "not a result of a known tool": TWO.replace("Kernel Name", "Name"),
    "a summary": '"Kernel Name","Invocations","Metric Name","Average"\n',
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_export_is_refused_with_its_cause(cause):
    assert f"x.csv: {cause}" in run(save("x.csv", BAD[cause]), "x.csv", status=2).stderr


def derived(counters):
    text = raw(Launch(nanoseconds=10**6, counters=counters))
    return [centers(text, "--metric", name)[0] for name in ("flops", "intensity", "roof_fraction")]


def test_the_roofline_metrics_of_totals():
    assert derived(work(5 * 10**8, 10**7)) == approx([1e12, 100, 0.5])
    assert derived(work(2 * 10**7, 8 * 10**7)) == approx([4e10, 0.5, 0.8])
    assert derived(work(10**7, 10**6, "d")) == approx([2e10, 20, 0.2])
    assert derived(work(10**8, 10**6, "h")) == approx([4e11, 400, 0.2])
    mixed = {**work(10**8, 10**6), operation("dadd"): ("inst", 3 * 10**7)}
    assert derived(mixed) == approx([2.3e11, 230, 0.3])


def test_the_roofline_metrics_of_rates():
    counters = {n: v for n, v in work(0, 0).items() if not n.endswith(".sum")}
    for name, rate in (("fadd", 100), ("fmul", 50), ("ffma", 425)):
        counters[operation(name, "smsp") + ".per_cycle_elapsed"] = ("inst/cycle", rate)
    counters["dram__bytes.sum.per_second"] = ("Gbyte/s", "10.00")
    assert derived(counters) == approx([1e12, 100, 0.5])


def test_tensor_work_and_a_device_without_dram_counters_are_pointed_out():
    counters = {n: v for n, v in work(5 * 10**8, 10**7).items() if "dram" not in n}
    assert derived({**counters, "sm__inst_executed_pipe_tensor.sum": ("inst", 9)})[1] == approx(50)
    tensor, level = report("x.csv", "x.csv")["warnings"]
    assert "tensor cores is not counted" in tensor and level.endswith("are of L2")


def test_a_packed_instruction_counts_twice_and_leaves_the_roof():
    packed = {operation(name): ("inst", 10**8) for name in ("fadd2", "fmul2", "ffma2")}
    assert derived({**work(10**8, 10**7), **packed}) == approx([1e12, 100, 0.5])


TENSOR = "sm__inst_executed_pipe_tensor.sum"
BUSY = "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed"
CAPABILITY = "device__attribute_compute_capability_"


@pytest.mark.parametrize(
    "counters, warns",
    [
        ({TENSOR: 10**6}, False),
        ({TENSOR: 2 * 10**6, "launch__block_size": 16}, False),
        ({TENSOR: 2 * 10**6}, True),
        ({TENSOR: 10**6, CAPABILITY + "major": 9, CAPABILITY + "minor": 0}, False),
        ({TENSOR: 10**6, CAPABILITY + "major": 8, CAPABILITY + "minor": 6}, True),
        ({TENSOR: 10**6, TENSOR_HFMA2: 10**6 - 1}, True),
        ({TENSOR: 9 * 10**6, TENSOR_HFMA2: 9 * 10**6}, False),
        ({BUSY: 6}, False),
        ({BUSY: 20}, True),
    ],
)
def test_plain_fp16_fmas_in_the_tensor_pipe_are_no_tensor_work(counters, warns):
    more = {name: ("%" if name == BUSY else "", value) for name, value in counters.items()}
    derived({**work(32 * 10**6, 10**7, "h"), **more})
    assert len(report("x.csv", "x.csv")["warnings"]) == warns


def test_a_report_pairs_with_either_form_and_its_companions_are_no_results(ncu):
    for name, time in (("cub.bench.sum", 1000), ("y", 2000)):
        write_report(f"p/{name}.ncu-rep", raw(Launch(nanoseconds=time)))
        save(f"q/{name}.csv", raw(Launch(nanoseconds=time * 2)))
        save(f"q/{name}.json", json.dumps(GBENCH))
    save("p/y.csv", raw(Launch(nanoseconds=1)))
    found = report("p", "q")
    assert [row["diff"] for row in found["rows"]] == pytest.approx([1, 1])
    assert ["times are not compared" in line for line in found["warnings"]] == [True, True]


def test_an_nvbench_result_beside_a_profile_is_still_compared():
    before = len(rows("a", "b"))
    for side in "ab":
        save(f"{side}/copy.csv", raw(Launch()))
    assert len(rows("a", "b")) == before + 1


def test_other_csv_files_in_a_folder_change_nothing():
    before = report("a", "b")
    run("a", "b", "-o", "a/own.csv")
    save("a/summary.csv", BAD["a summary"])
    save("b/notes.csv", 'ID,Kernel Name,Owner\n1,"unclosed')
    assert report("a", "b") == before


def test_a_report_comes_through_a_pipe_or_gzip(ncu):
    write_report("x.ncu-rep", raw(Launch()))
    save("y.gz", gzip.compress(Path("x.ncu-rep").read_bytes()))
    assert report("-", "y.gz", input=Path("x.ncu-rep").read_text())["rows"][0]["diff"] == 0


def test_without_ncu_the_export_stands_in_but_an_older_one_not_silently():
    write_report("p/x.ncu-rep", "unread")
    said = run("p", "p", status=2).stderr
    assert "nsight-compute" in said and "no p/x.csv to read instead" in said
    save("p/x.csv", raw(Launch()))
    assert report("p", "p")["warnings"] == []
    os.utime("p/x.csv", (0, 0))
    assert "p/x.csv is older than its report" in report("p", "p")["warnings"][0]


def test_a_report_that_ncu_cannot_open_gives_its_reason(ncu):
    write_report("x.ncu-rep", "DAMAGED")
    assert "Failed to load report file" in run("x.ncu-rep", "x.ncu-rep", status=2).stderr
    save("x.csv", raw(Launch()))
    assert "read in place of its report" in report("x.ncu-rep", "x.ncu-rep")["warnings"][0]
