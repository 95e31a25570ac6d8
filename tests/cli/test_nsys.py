"""Nsight Systems' kernel summaries and traces. All are synthetic, in nsys's layouts."""

import gzip
from pathlib import Path

import pytest
from program import report, rows, run

FILL = '"void fill<(int)8, float>(T2 *, int)"'
NAME = "void fill<8, float>(T2 *, int)"
STATISTICS = "Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns)"
SUMMARY = f"Time (%),Total Time (ns),Instances,{STATISTICS},Name\n"
TRACE = (
    "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),"
    "DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,GreenCtx,Strm,Name\n"
)
CALLS = f"Time (%),Total Time (ns),Num Calls,{STATISTICS},Name\n"
CALLS += "100.0,500,4,125.0,125.0,100,150,20.0,cudaLaunchKernel\n"


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def summary(mean=40000, count=20):
    fill = f"{mean * count},{count},{mean}.0,{mean}.0,{mean - 100},{mean + 100},50.5,{FILL}"
    return f"{SUMMARY}90.0,{fill}\n10.0,7000,1,7000.0,7000.0,7000,7000,0.0,sum_k\n"


def launch(ns, grid="64,2,1", registers=32, device=0):
    return f"1,{ns},1,{grid},128,1,1,{registers},0.000,0.016,,,,,Synthetic ({device}),1,,7,{FILL}\n"


def copy(ns, megabytes, name="[CUDA memcpy Host-to-Device]"):
    return f"1,{ns},1,,,,,,,,,,{megabytes},9.5,Pageable,Device,Synthetic (0),1,,7,{name}\n"


def trace(ns=40000, count=11, **options):
    return TRACE + "".join(launch(ns + 10 * i, **options) for i in range(count))


def by_name(*arguments):
    return {row["benchmark"]: row for row in rows(*arguments)}


def test_a_summary_has_a_row_for_each_kernel():
    found = by_name(put("x.csv", summary()), put("y.csv", summary(60000)))
    assert {name: row["status"] for name, row in found.items()} == {NAME: "SLOW", "sum_k": "SAME"}
    assert found[NAME]["ref"]["center"] == pytest.approx(4e-5)
    assert found[NAME]["ref"]["samples"] == 20
    assert (found["sum_k"]["ref"]["samples"], found["sum_k"]["ref"]["noise"]) == (1, None)


def test_a_summary_that_was_copied_from_the_gui_has_its_units_in_its_cells():
    head = "Time,Total Time,Instances,Avg,Med,Min,Max,StdDev,Name\n"
    line = "99.0%,1.516 s,20,75.794 ms,75.794 ms,75.100 ms,76.100 ms,1.250 μs,k\n"
    path = put("x.csv", head + line)
    assert report(path, path)["gpu_time"]["ref"] == pytest.approx(1.516)


@pytest.mark.parametrize("make", [summary, trace])
def test_more_launches_that_are_faster_raise_the_total(make):
    paths = put("x.csv", make(40000, 5)), put("y.csv", make(30000, 20))
    row = by_name(*paths, "--metric", "total")[NAME]
    assert (row["status"], row["cmp"]["center"]) == ("SLOW", pytest.approx(6e-4, rel=0.01))
    row = by_name(*paths, "--metric", "launches")[NAME]
    assert (row["ref"]["center"], row["cmp"]["center"]) == (5, 20)
    assert "launches" in run(*paths).stdout


def test_an_older_summary_in_another_unit_with_shapes():
    head = "Time(%),Total Time (us),Instances,Average,Minimum,Maximum,GridXYZ,BlockXYZ,Name\n"
    text = head + "75,12.5,2,6.2,6,6.5,  64    2    1, 128    1    1,k\n"
    text += "25,4,1,4,4,4,8 1 1,32 1 1,k\n"
    found = rows(put("x.csv", text), "--sort", "input", "--metric", "max")
    assert ["{Grid} {Block}".format(**row["axes"]) for row in found] == ["64x2 128", "8 32"]
    assert found[0]["cmp"]["center"] == 6.5e-6


def test_the_launches_of_a_trace_are_samples_by_shape_and_device():
    text = trace() + launch(900, grid="8,1,1") + launch(800, device=1)
    found = rows(put("x.csv", text), "--sort", "input")
    assert [
        (str(row["axes"]["Grid"]), row["cmp"]["samples"], row["cmp"]["center"]) for row in found
    ] == [("64x2", 11, 40050e-9), ("8", 1, 900e-9), ("64x2", 1, 800e-9)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("count", [3, 40000])
def test_a_trace_that_is_read_in_parts_loses_no_launch(line_end, count):
    [row] = rows(put("x.csv", trace(count=count).replace("\n", line_end)))
    assert row["cmp"]["samples"] == count


def test_a_trace_has_registers_under_the_name_of_the_counter():
    paths = put("x.csv", trace()), put("y.csv", trace(registers=64))
    [row] = rows(*paths, "--metric", "launch__registers_per_thread")
    assert (row["status"], row["ref"]["center"], row["cmp"]["center"]) == ("SLOW", 32, 64)


def test_copies_pair_by_direction_and_size_across_versions():
    old = "[CUDA memcpy HtoD]"
    put("x.csv", TRACE + copy(5000, "1.000", old) + copy(50000, "8.000", old))
    put("y.csv", TRACE + copy(99000, "8.000") + copy(5000, "1.000") + copy(9, "1", "[CUDA memset]"))
    found = rows("x.csv", "y.csv")
    assert {(row["benchmark"], str(row["axes"]["Bytes"]), row["status"]) for row in found} == {
        ("[CUDA memcpy Host-to-Device]", "1000000", "AMBG"),
        ("[CUDA memcpy Host-to-Device]", "8000000", "SLOW"),
        ("[CUDA memset]", "1000000", "ADDED"),
    }


def german(text):
    return text.replace(",", ";").replace("; ", ", ").replace(".", ",")


def with_log_between_rows(text):
    lines = text.splitlines(True)
    return "".join(lines[:2] + ["a message, with, commas\n"] + lines[2:])


FORMS = {
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "tabs": lambda text: text.replace(",", "\t").replace("\t ", ", "),
    "German": german,
    "among other reports": lambda text: f'Say "x\n{CALLS}\nProcessing...\n{text}\nNext...\n{CALLS}',
    "a log between rows": with_log_between_rows,
}


@pytest.mark.parametrize("make", [summary, trace])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_file(form, make):
    put("x.csv", make())
    put("y/x.csv", FORMS[form](make()))
    assert rows("x.csv", "y") == rows("x.csv", "x.csv")


def test_a_summary_beside_its_trace_in_one_file_is_not_counted_twice():
    [row] = report("-", "--metric", "launches", input=summary() + "\n" + trace())["rows"]
    assert row["cmp"]["center"] == 11


def export(folder, stem, reports, ns=40000):
    """Eleven launches and a copy, as `nsys stats --output` saves them."""
    total = sum(ns + 10 * i for i in range(11))
    figures = f"100,{total},11,{ns + 50},{ns + 50},{ns},{ns + 100},33"
    texts = {
        "trace": trace(ns) + copy(5000, "1.000"),
        "kern_sum": f"{SUMMARY}{figures},{FILL}\n",
        "kern_gb_sum": SUMMARY.replace("Name", "GridXYZ,BlockXYZ,Name")
        + f"{figures},64 2 1,128 1 1,{FILL}\n",
    }
    for name in reports.split():
        put(f"{folder}/{stem}_cuda_gpu_{name}.csv", texts[name])


@pytest.mark.parametrize("stems", [("app", "app"), ("old", "new")])
@pytest.mark.parametrize(
    "ref, cmp, kept",
    [
        ("trace kern_sum kern_gb_sum", "trace kern_sum kern_gb_sum", "trace"),
        ("trace kern_sum", "trace", "trace"),
        ("kern_sum", "trace kern_sum", "kern_sum"),
        ("trace kern_sum kern_gb_sum", "kern_sum kern_gb_sum", "kern_gb_sum"),
    ],
)
def test_the_reports_of_one_run_count_once(stems, ref, cmp, kept):
    export("x", stems[0], ref)
    export("y", stems[1], cmp, 60000)
    export("only-x", stems[0], kept)
    export("only-y", stems[1], kept, 60000)
    assert rows("x", "y") == rows("only-x", "only-y")
    assert f"→ {665.55 if kept == 'trace' else 660.55:.3f} us" in run("x", "y").stdout


def test_the_reports_of_different_runs_both_count():
    export("x", "one", "trace")
    export("x", "two", "kern_sum", 40100)
    export("x/deeper", "one", "kern_sum")
    assert [row["benchmark"] for row in rows("x")].count(NAME) == 3


@pytest.mark.parametrize("options", [(), ("--value", "ms")])
def test_an_empty_report_matters_only_if_it_is_of_kernels(options):
    for side in "xy":
        export(side, "app", "kern_sum")
        put(f"{side}/times.csv", "n,ms\n1,2\n")
        for name in "nvtx_sum", "cuda_gpu_mem_time_sum", "um_cpu_page_faults_sum", "osrt_sum":
            put(f"{side}/app_{name}.csv", "")
    gate = "x", "y", "--fail-on", "regression", *options
    assert "app_" not in run(*gate).stderr
    for name, cause in ("prefix_sum", "\n"), ("app_cuda_gpu_trace", ", as nsys leaves it"):
        put(f"y/{name}.csv", "")
        assert f"{name}.csv: the file is empty{cause}" in run(*gate, status=2).stderr


def test_other_reports_in_a_tree_are_passed_over():
    for side, mean in (("x", 40000), ("y", 60000)):
        put(f"{side}/{side}_cuda_gpu_kern_sum.csv", summary(mean))
        put(f"{side}/{side}_cuda_api_sum.csv", CALLS)
    assert by_name("x", "y")[NAME]["status"] == "SLOW"


@pytest.mark.parametrize(
    "text, cause",
    [
        (summary()[:-30], "line 3: the row ends after"),
        (summary()[:160], "line 2: a quote is not closed"),
        (summary().replace("7000,1,", "7x,1,"), "line 3: Total Time is '7x', not a number"),
        (summary().replace("7000,1,", "7000,0,"), "line 3: Instances is not a whole number"),
        (summary().replace("sum_k", ""), "line 3: the row has no kernel's name"),
        (summary().replace("Med (ns)", "Med (ticks)"), "line 1: the unit of 'Med (ticks)'"),
        (trace() + launch(""), "line 13: Duration is '', not a number"),
        (trace(device=5000), "line 2: the device's id is not from 0 to 1023"),
        (SUMMARY, "the report lists no kernels"),
        (TRACE, "the report lists no kernels"),
        ("SKIPPED: y.sqlite does not contain CUDA kernel data.\n", "output of nsys, which"),
        (" ** CUDA GPU Kernel Summary (cuda_gpu_kern_sum):\n", "output of nsys that is not CSV"),
    ],
)
def test_a_bad_report_is_named_with_its_cause_and_fails_a_gate(text, cause):
    put("a/app.csv", summary())
    put("b/app.csv", text)
    assert f"b/app.csv: {cause}" in run("a", "b", "--fail-on", "slow", status=2).stderr


def test_a_report_of_nsys_itself_gets_the_command_that_exports_it():
    assert "nsys stats --format csv" in run(put("x.nsys-rep", b"NVIDIA\0\1"), status=2).stderr
