"""One writer for each format: `write(path, rows, unit)` saves one run."""

import json
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Callable

import kineto_json
import ncu_csv
from flat_json import save
from nvbench_json import GPU, State, summarise, write_result

PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}

# What takes the place of each of a row's times.
MISSING = object()
BAD_VALUES = {
    "nan": math.nan,
    "infinite": math.inf,
    "null": None,
    "missing": MISSING,
    "text": "OOM",
    "zero": 0.0,
    "negative": -1.0,
}


@dataclass(frozen=True)
class Format:
    name: str
    write: Callable
    suffix: str = ".json"
    units: tuple = ("s",)
    states: tuple = ()  # the faults that it has besides BAD_VALUES
    options: Callable = lambda unit: []
    versus: str = "Build"  # what nvtui calls the axis Build
    is_application: bool = False

    @property
    def faults(self):
        return (*BAD_VALUES, *self.states)


def spoiled(row, figures):
    """The row's figures by name, as its fault leaves them."""
    if row.fault not in BAD_VALUES:
        return figures
    value = BAD_VALUES[row.fault]
    return {} if value is MISSING else dict.fromkeys(figures, value)


def grouped(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def statistics_of(row, unit="s"):
    times = sorted(time * PER_SECOND[unit] for time in row.times)
    q1, median, q3 = statistics.quantiles(times, method="inclusive") if times[1:] else times * 3
    mean = statistics.fmean(times)
    stddev = math.sqrt(sum((time - mean) ** 2 for time in times) / max(len(times) - 1, 1))
    figures = dict(min=times[0], max=times[-1], mean=mean, stddev=stddev, median=median)
    return {**figures, "q1": q1, "q3": q3, "iqr": q3 - q1}


# NVBench.


def nvbench_state(row, sidecars=False, tag="nv/cold/", clock="gpu", skip_time=0):
    state = State(dict(row.axes), times=row.times, clocks=[1.5e9] * len(row.times))
    if row.fault in ("skipped", "error"):
        reason = "Unexpected error: out of memory" if row.fault == "error" else "Too large"
        return State(state.axes, skip_reason=reason)
    warm_up = min(row.times)  # so that a row is no faster once it is measured
    if warm_up < skip_time and not row.fault:
        limit = f"{warm_up * 1e6:.3f}us < {skip_time * 1e6:.3f}us."
        return State(state.axes, skip_reason=f"Warmup time did not meet skip_time limit: {limit}")
    if sidecars and not row.fault:
        return state
    times = {
        name.replace(GPU, f"{tag}time/{clock}/"): value
        for name, value in summarise(state).items()
        if name.startswith(GPU)
    }
    return State(state.axes, summaries={tag + "sample_size": len(row.times), **spoiled(row, times)})


def nvbench(path, rows, unit, **options):
    benchmarks = grouped(rows, lambda row: row.benchmark).items()
    states = {name: [nvbench_state(row, **options) for row in own] for name, own in benchmarks}
    write_result(path, states, sidecars=options.get("sidecars", False))


def old_nvbench(path, rows, unit):
    def state(row):
        figures = statistics_of(row)
        times = {
            "Average GPU Time (Cold)": figures["mean"],
            "GPU Relative Standard Deviation (Cold)": figures["stddev"] / figures["mean"],
        }
        summaries = {"Number of Samples (Cold)": len(row.times), **spoiled(row, times)}
        return {
            "device": 0,
            "axis_values": {axis: {"type": "int64", "value": value} for axis, value in row.axes},
            "summaries": None if row.fault == "skipped" else {
                name: {"value": {"type": "float64", "value": value}}
                for name, value in summaries.items()
            },
            "is_skipped": row.fault == "skipped",
        }

    benchmarks = [
        {"name": name, "states": {row.name: state(row) for row in own}}
        for name, own in grouped(rows, lambda row: row.benchmark).items()
    ]
    save(path, {"devices": [{"id": 0, "name": "Old"}], "benchmarks": benchmarks})


# Google Benchmark and pytest-benchmark.


def gbench(path, rows, unit, only_aggregates=False):
    def entries(row):
        name = "/".join([row.benchmark, *(f"{axis}:{value}" for axis, value in row.axes)])
        common = {"run_name": name, "repetitions": len(row.times), "time_unit": unit}
        if row.fault in ("error", "skipped"):
            common["error_occurred" if row.fault == "error" else "skipped"] = True
        if not only_aggregates or len(row.times) == 1:
            for time in row.times:
                times = dict.fromkeys(("real_time", "cpu_time"), time * PER_SECOND[unit])
                yield {"name": name, "run_type": "iteration", **common, **spoiled(row, times)}
        figures = statistics_of(row, unit)
        for kind in ("mean", "median", "stddev") if len(row.times) > 1 else ():
            times = dict.fromkeys(("real_time", "cpu_time"), figures[kind])
            role = {"name": f"{name}_{kind}", "run_type": "aggregate", "aggregate_name": kind}
            yield {**role, **common, **spoiled(row, times)}

    save(path, {"context": {}, "benchmarks": [entry for row in rows for entry in entries(row)]})


def pytest_benchmark(path, rows, unit, with_data=False):
    def test(row):
        figures = statistics_of(row)
        stats = {**spoiled(row, {**figures, "ops": 1 / figures["mean"]}), "rounds": len(row.times)}
        if with_data:
            stats["data"] = list(spoiled(row, dict(enumerate(row.times))).values())
        name = f"test_x.py::{row.benchmark}[{'-'.join(str(value) for _, value in row.axes)}]"
        return {"fullname": name, "params": dict(row.axes), "stats": stats}

    save(path, {"machine_info": {}, "benchmarks": [test(row) for row in rows]})


# Tables.


def cell(row, value):
    value = spoiled(row, {"cell": value}).get("cell", "")
    return f"{value:.13g}" if isinstance(value, float) else json.dumps(value).strip('"')


def save_table(path, lines):
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))


def table(path, rows, unit):
    """A line for each sample, of a time or of a rate."""
    def value(time):
        return time * PER_SECOND[unit] if unit in PER_SECOND else RATES[unit] / time

    lines = [
        [row.benchmark, *dict(row.axes).values(), cell(row, value(time))]
        for row in rows
        for time in row.times
    ]
    save_table(path, [["kernel", *dict(rows[0].axes), *table_options(unit)[1:]], *lines])


def table_options(unit):
    return ["--value", f"{'time' if unit in PER_SECOND else 'bandwidth'} ({unit})"]


def unit_column(path, rows, unit):
    """With a note that differs on every line."""
    lines = [
        [row.benchmark, *dict(row.axes).values(), cell(row, time * PER_SECOND[unit]), unit,
         f"{abs(hash(time)):x}"]
        for row in rows
        for time in row.times
    ]
    save_table(path, [["kernel", *dict(rows[0].axes), "time", "unit", "build_id"], *lines])


def records(path, rows, unit, as_lines=False):
    every = [
        {"kernel": row.benchmark, **dict(row.axes), **spoiled(row, {"time_s": time})}
        for row in rows
        for time in row.times
    ]
    path.write_text("\n".join(map(json.dumps, every)) if as_lines else json.dumps(every, indent=1))


def gbench_csv(path, rows, unit):
    lines = [
        "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
        "error_occurred,error_message".split(",")
    ]
    for row in rows:
        for time in row.times:
            value = cell(row, time * PER_SECOND[unit])
            error = "true" if row.fault == "error" else ""
            name = "/".join([row.benchmark, *(str(value) for _, value in row.axes)])
            lines.append([name, round(1 / time), value, value, unit, "", "", "", error, ""])
    save_table(path, lines)


def wide_table(path, rows, unit):
    """As Triton writes it: a column for each benchmark, and one number for each row."""
    lines = [[*dict(rows[0].axes), *wide_options(unit)[1::2]]]
    for axes, own in grouped(rows, lambda row: row.axes).items():
        cells = {row.benchmark: cell(row, statistics_of(row, unit)["median"]) for row in own}
        lines.append([*dict(axes).values(), cells.get("scan", ""), cells.get("sort", "")])
    save_table(path, lines)


def wide_options(unit):
    return ["--value", f"scan ({unit})", "--value", f"sort ({unit})"]


# Profilers. Width is a template argument, N is the grid, and Build is the block.


def kernel(row):
    axes = dict(row.axes)
    return f"void {row.benchmark}<{axes['Width']}>(float *)", axes["N"], axes.get("Build", 128)


def ncu(path, rows, unit, page=ncu_csv.raw):
    def launch(row, time):
        name, grid, block = kernel(row)
        duration = {ncu_csv.DURATION: (unit, cell(row, time * PER_SECOND[unit]))}
        return ncu_csv.Launch(name, None, f"({grid}, 1, 1)", f"({block}, 1, 1)", counters=duration)

    path.write_text(page(*(launch(row, time) for row in rows for time in row.times)))


def nsys_trace(path, rows, unit):
    lines = [f"Start (ns),Duration ({unit}),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Device,Name".split(",")]
    for row in rows:
        name, grid, block = kernel(row)
        for time in row.times:
            duration = cell(row, time * PER_SECOND[unit])
            lines.append([len(lines), duration, grid, 1, 1, block, 1, 1, "Synthetic (0)", name])
    save_table(path, lines)


def nsys_summary(path, rows, unit):
    columns = {"Avg": "mean", "Med": "median", "Min": "min", "Max": "max", "StdDev": "stddev"}
    times = [f"{column} ({unit})" for column in ("Total Time", *columns)]
    lines = [["Instances", *times, "GridXYZ", "BlockXYZ", "Name"]]
    for row in rows:
        name, grid, block = kernel(row)
        figures = statistics_of(row, unit)
        values = [figures["mean"] * len(row.times), *map(figures.get, columns.values())]
        cells = (cell(row, value) for value in values)
        lines.append([len(row.times), *cells, f"{grid} 1 1", f"{block} 1 1", name])
    save_table(path, lines)


def kineto(path, rows, unit, old=False):
    def event(row, time):
        name, grid, block = kernel(row)
        own = kineto_json.kernel(name, 0, grid=grid, block=block, old=old)
        del own["dur"]
        return {**own, **spoiled(row, {"dur": time * 1e6})}

    kineto_json.write_trace(path, [event(row, time) for row in rows for time in row.times])


def rocprof_launches(path, rows, unit):
    lines = [["Index", "KernelName", "grd", "wgr", "BeginNs", "EndNs", "DurationNs"]]
    for row in rows:
        for time in row.times:
            start, nanoseconds = 10 ** 9 * len(lines), time * 1e9
            end = start + round(nanoseconds)
            lines.append([len(lines), *kernel(row), start, end, cell(row, nanoseconds)])
    save_table(path, lines)


def value_option(name):
    return lambda unit: ["--value", name]


RATES = {"GB/s": 1, "MB/s": 1e3}
TIMES = ("us", "ns", "ms", "s")
STATES = ("skipped", "error")
Application = partial(Format, versus="Block", is_application=True)

FORMATS = [
    Format("nvbench", nvbench, states=STATES),
    Format("nvbench-sidecars", partial(nvbench, sidecars=True), states=STATES),
    Format("nvbench-cpu", partial(nvbench, tag="nv/cpu_only/", clock="cpu"), states=STATES),
    Format("nvbench-skip-time", partial(nvbench, skip_time=1e-3), states=STATES),
    Format("nvbench-old", old_nvbench, states=("skipped",)),
    Format("gbench", gbench, units=TIMES, states=STATES),
    Format("gbench-aggregates", partial(gbench, only_aggregates=True), units=TIMES, states=STATES),
    Format("pytest", pytest_benchmark),
    Format("pytest-data", partial(pytest_benchmark, with_data=True)),
    Format("table", table, ".csv", TIMES, options=table_options),
    Format("table-rates", table, ".csv", tuple(RATES), options=table_options),
    Format("table-wide", wide_table, ".csv", TIMES, options=wide_options),
    Format("table-units", unit_column, ".csv", TIMES, options=value_option("time")),
    Format("records", records, options=value_option("time_s")),
    Format("json-lines", partial(records, as_lines=True), ".jsonl", options=value_option("time_s")),
    Format("gbench-csv", gbench_csv, ".csv", TIMES, ("error",), value_option("real_time")),
    Format("ncu-raw", ncu, ".csv", TIMES, versus="Block"),
    Format("ncu-details", partial(ncu, page=ncu_csv.details), ".csv", TIMES, versus="Block"),
    Application("nsys-trace", nsys_trace, ".csv", TIMES),
    Application("nsys-summary", nsys_summary, ".csv", TIMES),
    Application("kineto", kineto),
    Application("kineto-old", partial(kineto, old=True), ".json.gz"),
    Application(
        "rocprof-launches", rocprof_launches, ".csv", options=value_option("DurationNs"),
        versus="wgr"
    ),
]
