"""Reading the PyTorch profiler's traces. All are synthetic."""

import gzip
import json
from pathlib import Path

import pytest
from kineto_json import copy, kernel, launches, memset, trace_text, write_trace
from program import report, rows, run

GEMM = "void gemm<128, float>(const float *, \"é\")"


def events(old=False):
    return [
        *launches(GEMM, 100, old=old),
        *launches(GEMM, 10.5, 5, grid=8, old=old),
        copy(7.25, old=old),
        memset(1.5, old=old),
    ]


def reading(*arguments, **options):
    return sorted(
        (row["benchmark"], *map(str, row["axes"].values()), row["cmp"]["samples"],
         round(row["cmp"]["center"] * 1e6, 2))
        for row in report(*arguments, **options)["rows"]
    )


READING = [
    ("[CUDA memcpy Device-to-Device]", "4096", 1, 7.25),
    ("[CUDA memset]", "4096", 1, 1.5),
    (GEMM, "64", "128", 20, 100),
    (GEMM, "8", "128", 5, 10.5),
]

SAVED_FORMS = {
    "plain": lambda: trace_text(events()).encode(),
    "old categories": lambda: trace_text(events(old=True)).encode(),
    "a bare list": lambda: json.dumps(json.loads(trace_text(events()))["traceEvents"]).encode(),
    "sorted keys": lambda: trace_text(events(), sort_keys=True, ensure_ascii=False).encode(),
    "CRLF": lambda: trace_text(events(), indent=2).replace("\n", "\r\n").encode(),
    "byte order mark": lambda: trace_text(events()).encode("utf-8-sig"),
    "UTF-16": lambda: trace_text(events(), ensure_ascii=False).encode("utf-16"),
    "gzip": lambda: gzip.compress(trace_text(events()).encode()),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_has_just_the_events_of_the_gpu(form):
    Path("x.pt.trace.json").write_bytes(SAVED_FORMS[form]())
    assert reading("x.pt.trace.json") == READING


def test_a_trace_may_come_through_a_pipe_or_lie_in_a_tree():
    assert reading("/dev/stdin", input=trace_text(events())) == READING
    write_trace("x/run.json.gz", events()), write_trace("y/run.json.gz", events())
    assert reading("x", "y") == READING


@pytest.mark.parametrize("name", ["x.json", "x.json.gz"])
def test_a_trace_that_is_larger_than_the_readers_window_loses_nothing(name):
    write_trace(name, launches(GEMM, 100, 30000))
    assert reading(name) == [(GEMM, "64", "128", 30000, 100)]


@pytest.mark.parametrize(
    "metric, centers",
    [("launch__registers_per_thread", (32, 64)), ("launch__shared_mem_per_block", (1024, 1024))],
)
def test_a_launch_has_its_resources(metric, centers):
    write_trace("x.json", launches("k", 5)), write_trace("y.json", launches("k", 5, registers=64))
    [row] = rows("x.json", "y.json", "--metric", metric)
    assert (row["ref"]["center"], row["cmp"]["center"]) == centers


def test_whole_microseconds_are_a_coarse_timer():
    write_trace("x.json", [kernel("k", 2), *[kernel("big", 5000)] * 20])
    write_trace("y.json", [kernel("k", 3), *[kernel("big", 5000)] * 20])
    run("x.json", "y.json", "--fail-on", "regression")


def test_a_ratio_that_is_not_finite_may_be_bare():
    Path("x.json").write_text(
        trace_text(events()).replace('"stream": 7', '"blocks per SM": inf, "warps per SM": -nan'))
    assert rows("x.json", "x.json") == rows(write_trace("x.json", events()), "x.json")


WHOLE = trace_text(events())
ODD = {"cat": "python_function", "name": 'a"'}
BAD = {
    "truncated": WHOLE[: len(WHOLE) // 2],
    'a GPU event has no "dur" of zero or more': trace_text([kernel("k", -1)]),
    "a GPU event has no name": trace_text([kernel("", 1)]),
    "a device's id is not from 0 to 1023": trace_text([kernel("k", 1, device=5000)]),
    "a trace with no kernels, copies or memsets": trace_text([]),
    "a quote that is not escaped": json.dumps(
        {"traceEvents": [{"ph": "X", **event} for event in (ODD, *launches("k", 5), ODD)]}
    ).replace('\\"', '"'),
    "more text after the end": WHOLE + WHOLE,
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_trace_is_refused_with_its_cause(cause):
    write_trace("x.json", events())
    Path("y.json").write_text(BAD[cause])
    said = run("x.json", "y.json", status=2).stderr
    assert "y.json: " in said and cause in said


def test_a_gzipped_trace_that_was_cut_off_is_refused():
    data = gzip.compress(trace_text(launches(GEMM, 100, 30000)).encode())
    Path("x.json.gz").write_bytes(data[: len(data) // 2])
    assert "x.json.gz: " in run("x.json.gz", status=2).stderr
