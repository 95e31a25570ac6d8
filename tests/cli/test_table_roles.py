"""The roles of a table's columns, and the layouts of known tools. All tables are synthetic."""

import json
import random
from pathlib import Path

import pytest
from program import report, rows, run

GATE = ("--fail-on", "regression")


def pair(ref, cmp, suffix=".csv"):
    for name, text in (("x", ref), ("y", cmp)):
        Path(name + suffix).write_text(text)
    return "x" + suffix, "y" + suffix


def statuses(*arguments):
    return {
        " ".join(map(str, row["axes"].values())): row["status"] for row in rows(*arguments)
    }


def roles(*arguments):
    return report(*arguments)["tables"][0]["roles"]


def log(day, time):
    head = "timestamp,commit,op,n,calls,total_ns,time_ms,std_ms,status\n"
    return head + "".join(
        f"2025-03-{day} 10:00:0{i},ab12cd{day},{op},{n},{day * 97 + i},{day * 1234567 + i},"
        f"{time if n == 64 else 1:.4f},0.0010,ok\n"
        for i, (op, n) in enumerate([("add", 64), ("add", 128), ("mul", 128)])
    )


def test_what_differs_from_run_to_run_is_no_key():
    arguments = (*pair(log(11, 1), log(12, 1.5)), "--value", "time_ms")
    assert statuses(*arguments) == {"add 64": "SLOW", "add 128": "AMBG", "mul 128": "AMBG"}
    assert roles(*arguments) == {
        "timestamp": "note", "commit": "note", "op": "key", "n": "key", "calls": "measurement",
        "total_ns": "measurement", "time_ms": "measurement", "std_ms": "spread",
        "status": "outcome",
    }
    assert "Keys: op, n." in run(*arguments, "--brief").stdout


@pytest.mark.parametrize(
    "column, values",
    [
        ("qps", ("0.5", "10", "30")),
        ("hostname", ("n1", "n2", "n3")),
        ("tile", ("2:16:16", "4:16:16", "8:16:16")),
        ("noise", ("0.1", "0.2", "0.5")),
        ("early_exit", ("0", "1", "2")),
        ("bounds_check", ("none", "error", "warn")),
        ("name", ("lookup", "insert", "fail")),
        ("bias_correct", ("True", "False")),
        ("", ("0", "1", "2")),
    ],
)
def test_a_column_that_tells_rows_apart_on_both_sides_is_a_key_whatever_its_name(column, values):
    def table(first):
        lines = (f"{value},{time}\n" for value, time in zip(values, (first, 20.125, 400.125)))
        return f"{column},time_ms\n" + "".join(lines)

    assert statuses(*pair(table(1.125), table(3.125)), "--value", "time_ms")[values[0]] == "SLOW"


def sweep(values, first=1.0, prefix=""):
    times = [first, *(1 + i / 20 for i in range(1, len(values)))]
    return "".join(f"{prefix}{value},{time:.4f}\n" for value, time in zip(values, times))


@pytest.mark.parametrize("column", ["sigma", "sm_clock_ghz", "sim_time"])
def test_a_fine_sweep_is_a_key_although_one_side_has_more_or_the_table_is_alone(column):
    values, head = ["1.2", "1.4", "1.6", "1.8"], f"{column},time_ms\n"
    paths = pair(head + sweep(values[:3]), head + sweep(values, 1.4))
    assert statuses(*paths, "--value", "time_ms")["1.2"] == "SLOW"
    Path("z.csv").write_text("impl," + head + sweep(values, 1, "a,") + sweep(values, 1.4, "b,"))
    assert statuses("z.csv", "--value", "time_ms", "--versus", "impl")["1.2"] == "SLOW"


def repeated(*groups):
    """Each group is the first cells of its lines, a time, and how often that was measured."""
    return " ".join(f"{cells},{time * (1 + i / 1e3):.4f}" for cells, time, n in groups
                    for i in range(n))


# The columns before the time, the lines of each side, and the rows that result.
KEY_OR_NOT = {
    "a sweep with other numbers of repetitions": (
        "cuda_version", repeated((11.8, 1.3, 3), (12.4, 1, 2)),
        repeated((11.8, 1.3, 2), (12.4, 1.25, 3)), {"11.8": "SAME", "12.4": "SLOW"}),
    "a version that vanished, although it was as fast": (
        "cuda_version", repeated((11.8, 1, 3), (12.4, 1, 3)), repeated((12.4, 1, 5)),
        {"11.8": "REMOVED", "12.4": "SAME"}),
    "a host that was added": (
        "hostname", "n1,1.001 n2,1.401", "n1,1.401 n2,1.401 n3,1.001",
        {"n1": "SLOW", "n2": "SAME", "n3": "ADDED"}),
    "a host that was replaced": (
        "hostname", "n1,1.001 n2,1.401", "n1,1.401 n3,1.001",
        {"n1": "SLOW", "n2": "REMOVED", "n3": "ADDED"}),
    "repetitions on whichever host was free": (
        "op,hostname", "a,n1,1.001 a,n2,1.002 a,n3,1.003", "a,n3,1.002 a,n4,1.001 a,n5,1.003",
        {"a": "SAME"}),
    "an option that is named like an outcome": (
        "bias_correct", repeated((True, 1, 3), (False, 1, 3)),
        repeated((True, 1, 5), (False, 1, 5)), {"True": "SAME", "False": "SAME"}),
    "temperatures that recur by chance": (
        "op,gpu_temp", " ".join(f"a,{t},1.0{t - 50}" for t in range(60, 65)),
        "a,61,1.011 a,62,1.013 a,63,1.012", {"a": "SAME"}),
    "fewer seeds": (
        "op,seed", " ".join(f"a,{n},1.00{n}" for n in range(6)), "a,0,1.001 a,1,1.003 a,2,1.002",
        {"a": "SAME"}),
    "the rate of a cold run": (
        "op,tflops", "a,32.26,3.100 a,99.01,1.010", "a,32.20,3.106 a,98.81,1.012", {"a": "SAME"}),
    "sizes that were all replaced": (
        "size_mb", "0.5,1.001 1.5,3.001", "0.25,0.501 2.5,5.001",
        {"0.5": "REMOVED", "1.5": "REMOVED", "0.25": "ADDED", "2.5": "ADDED"}),
    "a parameter that is named like a spread": (
        "op,sigma", "blur,1.5,1.000", "blur,1.5,1.500", {"blur 1.5": "SLOW"}),
    "a count of elements": (
        "count", "1048576,4.000", "1024,3.000", {"1048576": "REMOVED", "1024": "ADDED"}),
    "a limit of registers that was replaced": (
        "max_regs", "32,1.393 64,0.993 128,1.201", "32,1.401 64,1.253 255,0.995",
        {"32": "AMBG", "64": "SLOW", "128": "REMOVED", "255": "ADDED"}),
    "a sweep beside a key that became a float": (
        "n,cuda_version", "8,11.8,1.301 8,12.4,1.001 9,11.8,1.301",
        "8.0,11.8,1.301 8.0,12.4,1.301 9.0,11.8,1.301",
        {"8 11.8": "SAME", "8 12.4": "SLOW", "9 11.8": "SAME"}),
    "a sweep that was mostly replaced, with one more repetition": (
        "power_w", repeated((200, 1.3, 4), (250, 1.15, 3), (300, 1, 3)),
        repeated((300, 1.3, 3), (350, 0.95, 3), (400, 0.9, 3)),
        {"200": "REMOVED", "250": "REMOVED", "300": "SLOW", "350": "ADDED", "400": "ADDED"}),
    "the time and the load of each run": (
        "op,ts,gpu_util", "a,1700000001,96,3.100 a,1700000002,99,3.099 a,1700000003,97,3.101",
        "a,1700000011,98,3.100 a,1700000012,95,3.101 a,1700000013,94,3.099", {"a": "SAME"}),
    "the seed of a cold run": (
        "op,seed", "a,1,3.100 a,2,1.010", "a,3,3.106 a,4,1.012", {"a": "SAME"}),
    "a clock that vanished, although it made little difference": (
        "clock_mhz", repeated((1200, 1.02, 3), (1300, 1, 3)), repeated((1300, 1, 3)),
        {"1200": "REMOVED", "1300": "SAME"}),
    "half as many trials": (
        "num_trials", "1000000,4.000", "500000,4.000", {"1000000": "REMOVED", "500000": "ADDED"}),
    "counts of calls and rounds": (
        "op,call_count,rounds", "a,200,479,1.000", "a,173,692,1.500", {"a": "SLOW"}),
    "samples that are a parameter": (
        "samples", "64,10.01 80,12.51 96,15.01", "48,10.02 56,11.01 64,12.51",
        {"64": "SLOW", "80": "REMOVED", "96": "REMOVED", "48": "ADDED", "56": "ADDED"}),
    "the size of a message": (
        "message", "1KB,1.001 1MB,10.02 16MB,160.3", "1KB,2.001 64KB,3.021 4MB,80.31",
        {"1KB": "SLOW", "1MB": "REMOVED", "16MB": "REMOVED", "64KB": "ADDED", "4MB": "ADDED"}),
    "notes that tell the lines apart": (
        "note", "cold,10.01 warm,2.002", "flushed,10.01 cached,4.004",
        {"cold": "REMOVED", "warm": "REMOVED", "flushed": "ADDED", "cached": "ADDED"}),
    "a note on each repetition": (
        "op,note", "a,x1,1.001 a,x2,1.002 a,x3,1.003", "a,x4,1.002 a,x5,1.001 a,x6,1.003",
        {"a": "SAME"}),
    **{f"a rate that some rows give as '{none}'": (
        "op,tflops",
        *(" ".join(f"a,{100 / time:.2f},{time:.4f}" for time in times)
          + f" {repeated((f'b,{none}', 1, 5))}" for times in (
              (1.301, 1.004, 1.001, 1.005, 1.007), (1.302, 1.003, 1.002, 1.006, 1.008))),
        {"a": "SAME", "b": "SAME"}) for none in ("", "nan")},
    "a sweep whose default is an empty cell": (
        "op,sm_clock_mhz", repeated(("a,", 1, 3), ("a,1200", 1.25, 3)), repeated(("a,", 1.25, 3)),
        {"a": "SLOW", "a 1200": "REMOVED"}),
    "a default beside one value, which was replaced": (
        "op,max_regs", "a,,1.001 a,64,1.401", "a,,1.401 a,96,1.001",
        {"a": "SLOW", "a 64": "REMOVED", "a 96": "ADDED"}),
    "a time that only the first run has": (
        "op,compile_ms", "a,812.4,1.103 a,,1.101", "a,799.1,1.102 a,,1.101", {"a": "SAME"}),
    "a parameter that few rows have": (
        "op,sparsity", "a,,1.001 b,,1.001 c,0.90,1.001", "a,,1.001 b,,1.001 c,0.95,1.001",
        {"a": "SAME", "b": "SAME", "c 0.90": "REMOVED", "c 0.95": "ADDED"}),
    "a time for each sample, with one more size": (
        "num_samples", "1,8.001 2,4.001 4,2.001", "1,10.41 2,5.201 4,2.601 8,1.301",
        {"1": "SLOW", "2": "SLOW", "4": "SLOW", "8": "ADDED"}),
    "the samples of a cold run": (
        "op,samples", "a,448,1.131 a,496,1.001 a,512,1.002 a,528,1.003",
        "a,432,1.132 a,496,1.002 a,512,1.001 a,544,1.004", {"a": "AMBG"}),
    "the checksum of a cold run": (
        "op,checksum", "a,9f3a11c2,3.100 a,77b0e4d1,1.010", "a,1c2d9e0f,3.106 a,ab34ef12,1.012",
        {"a": "SAME"}),
    "a count of runs": ("op,count", "a,200,1.000", "a,173,1.500", {"a": "SLOW"}),
}


@pytest.mark.parametrize("case", KEY_OR_NOT)
def test_the_line_between_a_key_and_a_measurement(case):
    head, *sides, expected = KEY_OR_NOT[case]
    paths = pair(*("\n".join([f"{head},time_ms", *side.split()]) for side in sides))
    assert statuses(*paths, "--value", "time_ms", "--tolerance", 10) == expected


@pytest.mark.parametrize("column", ["seed", "hostname", "gpu_temp"])
def test_noise_does_not_make_a_key_of_what_recurs_by_chance(column):
    draw = random.Random(1)

    def table(count):
        return f"op,{column},time_ms\n" + "".join(
            f"op{op},{n if column == 'seed' else draw.randrange(60, 68)},{draw.gauss(1, .02):.4f}\n"
            for op in range(20) for n in range(count)
        )

    assert len(rows(*pair(table(10), table(5)), "--value", "time_ms")) == 20


def test_a_sweep_stays_one_although_an_alias_is_what_pairs_its_rows():
    paths = pair(*(
        "op,cuda_version,time_ms\n" + "".join(
            f"{op}{tag},11.8,1.301\n{op}{tag},12.4,{time}\n" for op in ("add", "mul"))
        for tag, time in (("1", 1.001), ("", 1.301))
    ))
    run(*paths, "--value", "time_ms", "--alias", "add1=add", "--alias", "mul1=mul", *GATE, status=1)


def test_names_that_differ_in_few_bits_stay_apart():
    names = [f"matmul_{letter}_bs{m}_hd{n}" for letter in "abcdefghijklmnopqrstuvwxyz"
             for m in range(10) for n in range(10)]
    paths = pair(*["op,time_ms\n" + "".join(f"{name},1.125\n" for name in names)] * 2)
    assert list(statuses(*paths, "--value", "time_ms", "--sort", "input")) == names


def test_counts_that_recur_by_chance_leave_repetitions_together():
    tables = (
        "op,iterations,time_ms\n" + "".join(f"add,{n},1.{i:03}\n" for i, n in enumerate(counts))
        for counts in ((998, 1000, 1000, 1002, 999), (1000, 999, 1001, 999, 1002))
    )
    assert list(statuses(*pair(*tables), "--value", "time_ms")) == ["add"]


@pytest.mark.parametrize(
    "column, ref, cmp",
    [("n", ("10007", "20011"), ("12007", "24011")), ("version", ("a", "b"), ("c", "d"))],
)
def test_different_rows_are_neither_paired_nor_pooled(column, ref, cmp):
    tables = (f"{column},time_ms\n{one},1.125\n{other},9.125\n" for one, other in (ref, cmp))
    found = statuses(*pair(*tables), "--value", "time_ms")
    assert sorted(found.values()) == ["ADDED", "ADDED", "REMOVED", "REMOVED"]


def test_key_names_the_axes_outright():
    arguments = (*pair(log(11, 1), log(11, 1)), "--value", "time_ms")
    found = rows(*arguments, "--key", "commit", "--key", "op")
    assert {(tuple(row["axes"]), row["cmp"]["samples"]) for row in found} == {
        (("commit", "op"), 2), (("commit", "op"), None)
    }
    assert "'opp'" in run(*arguments, "--key", "opp", status=2).stderr


def test_ignoring_the_repetitions_makes_no_key_of_a_measurement():
    paths = pair(*("n,run,ratio,time_ms\n" + "".join(
        f"{64 << i // 2},{i % 2},{ratio:.2f},{1 + i // 2}.00{i}\n" for i, ratio in enumerate(side))
        for side in ((1.51, 1.48, 1.52, 1.49), (1.48, 1.51, 1.53, 1.50))))
    assert list(statuses(*paths, "--value", "time_ms", "--ignore-axis", "run")) == ["64", "128"]


@pytest.mark.parametrize("name", ["gpu", "GPU"])
def test_an_axis_is_ignored_by_either_sides_spelling(name):
    paths = pair("op,gpu,time_ms\nadd,A100,1.125\n", "op,GPU,time_ms\nadd,H100,2.125\n")
    assert statuses(*paths, "--value", "time_ms", "--ignore-axis", name) == {"add": "SLOW"}


def test_other_combinations_of_the_same_values_are_listed():
    paths = pair(*(f"op,n,time_ms\nadd,{n},1.125\nmul,{3 - n},1.125\n" for n in (1, 2)))
    found = run(*paths, "--value", "time_ms").stderr
    assert "REF has op=add n=1, op=mul n=2, and CMP has op=add n=2, op=mul n=1" in found


def test_an_empty_log_in_a_folder_is_no_table():
    for side in "xy":
        Path(side).mkdir()
        Path(side, "t.csv").write_text("op,time_ms\nadd,1.125\n")
        Path(side, "log.jsonl").touch()
    run("x", "y", "--value", "time_ms", *GATE)
    Path("x/log.jsonl").write_text('{"op": "add", "time_ms": 1.125}\n')
    run("x", "y", "--value", "time_ms", *GATE, status=1)


def test_ignoring_an_axis_creates_no_other():
    arguments = (*pair(log(11, 1), log(12, 1)), "--value", "time_ms", "--ignore-axis", "n")
    assert set(statuses(*arguments)) == {"add", "mul"}


def test_a_key_stays_as_typed():
    ref, cmp = "python,time_s\n3.1,1.000\n3.10,5.000\n", "python,time_s\n3.10,1.000\n3.1,5.000\n"
    arguments = (*pair(ref, cmp), "--value", "time_s")
    assert statuses(*arguments) == {"3.1": "SLOW", "3.10": "FAST"}
    assert statuses(*arguments, "-a", "python=3.10") == {"3.10": "FAST"}


def test_a_long_sweep_keeps_repetitions_together():
    lines = "".join(f"{n},{1 + n / 7 + i / 1e3:.5f}\n" for i in range(2) for n in range(5000))
    found = rows(*pair("n,time_ms\n" + lines, "n,time_ms\n" + lines), "--value", "time_ms")
    assert len(found) == 5000 and {row["cmp"]["samples"] for row in found} == {2}


@pytest.mark.parametrize(
    "ref, cmp",
    [
        ("op,time,unit\nadd,1.250,ms\n", "op,time,unit\nadd,2500,us\n"),
        ("op,time,time_unit\nadd,1250000,ns\n", "op,time,time_unit\nadd,2.500,ms\n"),
        ("op,time\nadd,1.250 ms\n", "op,time\nadd,2500 µs\n"),
        ("op,time\nadd,1250.0 (us)\n", "op,time\nadd,2.500 (ms)\n"),
        ("op,time (ms)\nadd,1.250 (best)\n", "op,time (ms)\nadd,2500 (us)\n"),
        ("op,time (ms)\nadd,1.250\n", "OP,Time (US)\nadd,2500\n"),
        ("op,time\nadd,1.250 ± 0.01 ms\n", "op,time (s)\nadd,0.002500\n"),
    ],
)
def test_a_unit_converts_its_row(ref, cmp):
    [row] = rows(*pair(ref, cmp), "--value", "time")
    assert (row["ref"]["center"], row["cmp"]["center"]) == pytest.approx((1.25e-3, 2.5e-3))


@pytest.mark.parametrize(
    "head, cells, value",
    [
        ("latency,time_unit,throughput", "1.5,ms,{}", "throughput"),
        ("size,unit,time", "4,KB,{}", "time"),
    ],
)
def test_a_unit_column_is_not_of_whatever_is_compared(head, cells, value):
    paths = pair(*(f"{head}\n{cells.format(number)}\n" for number in (100.5, 50.5)))
    [row] = rows(*paths, "--value", value)
    assert (row["ref"]["center"], row["cmp"]["center"]) == (100.5, 50.5)


@pytest.mark.parametrize(
    "head, units, value, status",
    [
        ("read_bandwidth,write_bandwidth", ("MB/s", "GB/s"), "read_bandwidth", "FAST"),
        ("latency,p99", ("us", "ms"), "p99", "SLOW"),
        ("ratio,time", ("us", "ms"), "ratio", "????"),
        ("gpu_time,overhead", ("us", "ms"), "overhead", "????"),
        ("gpu_time,overhead", ("ms", "ms"), "overhead", "FAST"),
    ],
)
def test_a_unit_column_converts_what_is_surely_its_own(head, units, value, status):
    paths = pair(*(f"op,{head},unit\nadd,{cell},{cell},{unit}\n"
                   for cell, unit in zip(("900.5", "9.005"), units)))
    assert statuses(*paths, "--value", value) == {"add": status}


def test_a_milli_is_no_mega():
    paths = pair("op,energy (mJ)\nadd,900.0\n", "op,energy (MJ)\nadd,9.000\n")
    assert "'MJ' in another" in run(*paths, "--value", "energy", *GATE, status=2).stderr


@pytest.mark.parametrize("heading", ["rate", "rate (furlongs)", "rate (ms)"])
def test_a_unit_is_never_assumed(heading):
    paths = pair("op,rate (GB/s)\nadd,100.0\n", f"op,{heading}\nadd,70.0\n")
    found = report(*paths, "--value", "rate", *GATE, status=2)
    assert [row["status"] for row in found["rows"]] == ["????"]


@pytest.mark.parametrize(
    "ref, cmp, status", [("0.002", "0.003", "AMBG"), ("0.002000", "0.003000", "SLOW")]
)
def test_few_digits_are_uncertain(ref, cmp, status):
    paths = pair(f"op,time_ms\nadd,{ref}\n", f"op,time_ms\nadd,{cmp}\n")
    assert statuses(*paths, "--value", "time_ms") == {"add": status}


@pytest.mark.parametrize("spread, status", [("0.001", "SLOW"), ("0.900", "AMBG")])
def test_a_spread_is_the_rows_noise(spread, status):
    paths = pair(*(f"op,mean_ms,std_ms\nadd,{mean},{spread}\n" for mean in ("1.000", "1.500")))
    assert statuses(*paths, "--value", "mean_ms") == {"add": status}
    assert run(*paths, status=2).stderr.endswith("--value mean_ms\n")


@pytest.mark.parametrize(
    "ref, cmp, status",
    [
        ("1.000,0.300", "1.200,0.300", 0),
        ("1.000,0.300", "1.300,0.400", 3),
        ("1.000,1.500", "1.900,2.500", 3),
        ("1.000,0.010", "1.150,0.400", 3),
        ("1.000,0.010", "1.050,0.400", 0),
        ("1.900,0.300", "1.000,0.300", 0),
    ],
)
def test_a_wide_spread_does_not_earn_a_pass(ref, cmp, status):
    paths = pair(*(f"op,mean_ms,std_ms\nadd,{cells}\n" for cells in (ref, cmp)))
    run(*paths, "--value", "mean_ms", *GATE, status=status)


@pytest.mark.parametrize("median, status", [(1400000, 3), (500000, 0)])
def test_a_cold_first_call_does_not_hide_that_all_are_slower(median, status):
    head = "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),StdDev (ns),Range\n"
    paths = pair(*(f"{head}100.0,{mean}00,100,{mean},{middle},5000000.0,step\n"
                   for mean, middle in ((1000000, 500000), (1900000, median))))
    run(*paths, *GATE, status=status)


@pytest.mark.parametrize(
    "column, unit", [("gpu time (cycles)", "unit"), ("score", "time_unit")]
)
def test_a_unit_of_time_is_not_that_of_every_column(column, unit):
    paths = pair(*(f"op,time,{unit},{column}\nadd,{cells}\n"
                   for cells in ("1.100,ms,10.125", "900.0,us,20.125")))
    assert statuses(*paths, "--value", column, "--less-is-better", column) == {"add": "SLOW"}


@pytest.mark.parametrize("cell", ['"f("a", "b")"', '"f(""a"", ""b"")"'])
def test_nsys_does_not_double_the_quotes_in_a_range(cell):
    table = f"Time (%),Total Time (ns),Instances,Avg (ns),Range\n100.0,5000,5,1000.0,{cell}\n"
    assert list(statuses(*pair(table, table))) == ['f("a", "b")']


@pytest.mark.parametrize("keys", [(), ("--key", "op")])
@pytest.mark.parametrize("column, item", [("score", "/op"), ("time (mean)", "")])
def test_a_unit_column_is_not_lost_to_the_name_of_its_value(column, item, keys):
    paths = pair(*(f"op,{column},unit\nadd,{cells}{item}\n" for cells in ("950.0,us", "1.900,ms")))
    assert statuses(*paths, "--value", column, *keys) == {"add": "SLOW"}


def test_a_limit_is_no_spread():
    paths = pair("max_tokens,tokens_s\n128,100.5\n", "max_tokens,tokens_s\n512,100.5\n")
    assert statuses(*paths, "--value", "tokens_s") == {"128": "REMOVED", "512": "ADDED"}


@pytest.mark.parametrize(
    "head, cells",
    [("std_ms", "0.1000"), ("variance", "0.0100"), ("cv%", "1.0000"), ("iqr_ms", "0.1349"),
     ("p20_ms,p80_ms", "9.9158,10.0842"), ("p45_ms,p55_ms", "9.98743,10.01257")],
)
def test_each_kind_of_spread_gives_the_standard_deviation(head, cells):
    [row] = rows(*pair(*[f"op,mean_ms,{head}\nadd,10.000,{cells}\n"] * 2), "--value", "mean_ms")
    assert row["cmp"]["noise"] == pytest.approx(0.01, rel=0.01)


@pytest.mark.parametrize("column", ["cv_pct", "cv%", "cv"])
def test_a_small_percentage_is_no_large_fraction(column):
    paths = pair(*(f"op,mean_ms,{column}\nadd,{mean},0.8\n" for mean in ("1.000", "1.500")))
    assert statuses(*paths, "--value", "mean_ms") == {"add": "SLOW"}


@pytest.mark.parametrize(
    "head, cells, value",
    [("n,min_ms", "8,1.5", "min_ms"), ("size_mb,time_ns,accuracy", "0.5,1234,0.98", "time_ns")],
)
def test_the_suggested_value_is_a_measurement(head, cells, value):
    paths = pair(*[f"{head}\n{cells}\n"] * 2)
    assert run(*paths, status=2).stderr.endswith(f"y.csv --value {value}\n")


@pytest.mark.parametrize(
    "column, good, bad",
    [
        ("verify", "PASS", "FAIL"),
        ("failed", "0", "1"),
        ("correct", "1.0", "0.0"),
        ("errors", "0", "1423"),
        ("status", "0", "1"),
        ("status", "True", "False"),
        ("status", "PASS (tol 1e-3)", "137"),
        ("status", "PASS (max error 1e-5)", "passed with errors"),
        ("status", "all tests passed", "NaN in the forward pass"),
        ("status", "Test PASS", "Error: max diff 0.5 in the backward pass"),
        ("status", "5/5 passed", "0/5 passed"),
        ("status", "completed OK", "partial success"),
        ("status", "PASS", "BYPASSED"),
        ("status", "PASS (99.9% match)", "forward OK (backward NaN)"),
        ("status", "0 (cudaSuccess)", "2 (out of memory)"),
        ("status", "PASS (err 0.002 / 0.01)", "SEGFAULT"),
        ("status", "PASS (err 0.000 / 0.01)", "0 successful"),
        ("status", "0 (successful)", "139 - Segfault"),
        ("status", "5.0/5.0 passed", "3.0/5.0 passed"),
        ("status", "5/5 passed", "0/0 passed"),
        ("status", "OK rc=0", "2 passed 1 error tol 1e-3"),
        ("status", "PASS (causal=False)", "none passed"),
        ("status", "Result=PASS", "3 out of 5 passed"),
        ("status", "Test PASS (tol 1e-3)", "60% passed"),
        ("status", "result: pass", "0 passed"),
        ("status", "100% passed", "pass 1 max error exceeded"),
        ("status", "test 0 passed", "success=0"),
        ("status", "PASS (rel 0.5%)", "passed=false"),
        ("status", "5 of 5 passed", "gpu0: 3/5 passed (max error 0)"),
        ("error", "cudaSuccess", "an illegal address"),
        ("error", "-", "out of memory"),
        ("error", "null", "out of memory"),
        ("error", "NULL", "700"),
        ("error", "nan", "illegal address"),
        ("error", "0", "700"),
        ("cuda_error", "0", "700"),
        ("error_code", "0", "2"),
        ("failed", "0", "37"),
        ("tests_failed", "0", "37"),
        ("failed_requests", "0", "1423"),
        ("num_errors", "0", "37"),
        ("error_count", "", "37"),
        ("oom", "0.00", "3.00"),
        ("result", "PASS", "nan"),
        ("passed", "12", "0"),
        ("correct", "NA", "FALSE"),
        ("max_error", "0.001", "nan"),
        ("max_abs_diff", "0", "inf"),
        ("rel_err", "1e-07", "FAILED"),
        ("error", "0", "nan"),
        ("error", "0.000000", "inf"),
        ("mean_abs_error", "0.001", "-nan(ind)"),
        ("max_ulp_error", "1", "+inf"),
        ("max_error", "tensor(0.0012)", "tensor(nan)"),
        ("max_error", "<1e-6", "NaN"),
        ("rel_error", "0.00%", "nan%"),
        ("error", "0.00%", "timed out"),
        ("max_error", "0", "timed out"),
        ("max_abs_diff", "baseline", "shape differs"),
        ("has_error", "0", "1"),
        ("#wrong", "0", "128"),
        ("pass", "True", "False"),
        ("allclose", "True", "False"),
        ("match", "True", "False"),
        ("result", "True", "False"),
        ("verify", "OK", "MISMATCH"),
        ("correct", "None", "False"),
        ("errors", "[]", "[illegal address]"),
        ("message", "ok", "CUDA error: no kernel image is available"),
        ("notes", "", "OOM"),
        ("notes", "max error 1e-5 PASSED", "max error 0.53 FAILED"),
        ("notes", "", "mismatch: 0.35"),
        ("notes", "", "FAILED: 0/5 passed"),
        ("notes", "", "GPU page fault"),
        ("notes", "errors=0 warnings=0", "errors=37 warnings=0"),
        ("notes", "12 passed; 0 failed", "9 passed; 3 failed"),
        ("notes", "0 errors", "3 mismatches"),
        ("notes", "", "rank 0 failed"),
        ("notes", "found 0 mismatches", "OOM: 0 bytes free"),
        ("notes", "mismatches: 0/1024", "mismatches: 7/1024"),
        ("status", "PASS (0 errors)", "PASS (3 errors)"),
        ("status", "OK (no errors)", "OK (no errors; no run; crashed)"),
        ("status", '"12 passed, 0 failed"', "9 passed; 3 failed"),
        ("verified", "ok", "incorrect"),
        ("status", "PASS (mismatches=0)", "MISMATCH"),
        ("max_error", "0.001 (rel error)", "0.000 (rel nan)"),
        ("notes", "", "rank 0 mismatches=37"),
        ("status", "Done (0 errors)", "success=False errors=0"),
        ("status", "PASS", "PASS (max mismatch 0.5)"),
        ("max_error", "1.2e-06 (L-inf)", "0.53 (7 errors)"),
        ("error", "0 (no error)", "700 (illegal address)"),
        ("max_error", "0.001 (PASS)", "0.53 (FAILED)"),
        ("rmse", "0.001 (PASS)", "0.53 (FAILED)"),
        ("notes", "", "failed: 0 of 8 match"),
        ("notes", "", "the output has NaN"),
        ("notes", "tuned", "CUDA out of memory"),
        ("comment", "max error 1e-5", "incorrect"),
        ("max_error", "0.001", "SEGFAULT"),
        ("max_error", "0.001", "exit 139"),
        ("max_error", "0.001", "1.#QNAN"),
        ("rmse", "0.001234", "nan"),
        ("fwd_error", "0.001234", "inf"),
        ("loss", "2.3154", "NaN"),
        ("check", "True", "False"),
    ],
)
def test_the_ways_to_write_an_outcome(column, good, bad):
    paths = pair(*(f"op,time_ms,{column}\nadd,1.125,{cell}\n" for cell in (good, bad)))
    options = ("--value", "time_ms", "--key", "op", *GATE)
    run(paths[0], paths[0], *options)
    assert f"{column}: {bad}" in run(*paths, *options, status=1).stderr
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("keys", [(), ("--key", "op")])
@pytest.mark.parametrize(
    "column, cells",
    [("passed", (1, 12)), ("max_error", (0, 2)), ("max_error", (0.001, "")),
     ("max_error", (0.001, "skipped (inference)")), ("std_error", (0.001, "nan")),
     ("error", (12, 14)), ("max_error", (0.001, "<NA>")), ("residual", (True, False)),
     ("error_norm", ("l2", "linf")),
     ("max_errors", (5, 5)), ("max_failed", (5, 5)), ("ignore_errors", (1, 1)),
     ("retry_on_oom", (True, True)), ("two_pass", (False, False)), ("pass", (0, 1)),
     ("max_error", ("nan", "nan")), ("Score Error (99.9%)", (0.125, "NaN"))],
)
def test_what_only_looks_like_a_failure(column, cells, keys):
    table = f"op,time_ms,{column}\nadd,1.125,{cells[0]}\nmul,2.125,{cells[1]}\n"
    found = report(*pair(table, table), "--value", "time_ms", *keys, *GATE)
    assert [row["status"] for row in found["rows"]] == ["AMBG", "AMBG"]


@pytest.mark.parametrize(
    "column, ref, cmp, status",
    [
        ("correct", ("True", "True"), ("None", "True"), 1),
        ("correct", ("None", "True"), ("None", "True"), 0),
        ("correct", ("True", "True"), ("skipped", "True"), 1),
        ("check", ("PASS", "PASS"), ("disabled", "PASS"), 1),
        ("check", ("skipped", "PASS"), ("skipped (segfault)", "PASS"), 1),
        ("check", ("unchecked", "PASS"), ("SKIP", "PASS"), 0),
        ("check_status", ("PASS", "PASS"), ("SKIPPED", "SKIPPED"), 1),
        ("accuracy", ("PASS", "PASS"), ("unsupported", "PASS"), 1),
        ("correct", ("True", "True"), ("", ""), 0),
        ("rmse", ("0.0012", "0.0023"), ("", "0.0023"), 1),
        ("rmse", ("0.0012", "0.0023"), ("N/A", "N/A"), 0),
        ("rmse", ("0.0012", "0.0023", "0.0034"), ("skipped", "<1e-6", "0.0034"), 0),
        ("rmse", ("nan", "0.0023"), ("0.0012", "0.0023"), 0),
        ("max_error", ("<NA>", "0.0023"), ("SEGFAULT", "0.0023"), 1),
        ("max_error", ("tensor(0.0012)", "0.2", "0.3"), ("tensor(1.3e-03)", "0.2", "0.3"), 0),
        ("notes", ("", "OOM"), ("OOM", "OOM"), 1),
        ("notes", ("falls back after 2 OOMs", ""), ("falls back after 3 OOMs", ""), 0),
        ("notes", ("", ""), ("no errors", "fixed the crash"), 0),
        ("notes", ("", "out of memory: 1.02 GiB"), ("nan", "OOM at 980 MiB"), 0),
        ("notes", ("", ""), ("rerun with no errors", "tiled to avoid OOM"), 0),
        ("notes", ("", ""), ("CUDA error: too many threads (max 1024)", ""), 1),
        ("correct", ("", ""), ("True", ""), 0),
        ("rmse", ("N/A", "0.0023", "0.0034"), ("", "0.0023", "0.0034"), 0),
        ("notes", ("", ""), ("errors: 0", "no NaN or errors"), 0),
        ("notes", ("timeout=60s", ""), ("timeout=60s; kernel crashed", ""), 1),
        ("commit_message", ("Tune", "Tune"), ("Handle OOM", "Handle OOM"), 0),
    ],
)
@pytest.mark.parametrize("keys", [(), ("--key", "op")])
def test_a_doubtful_cell_fails_its_row_unless_ref_has_it_too(column, ref, cmp, status, keys):
    tables = (
        f"op,time_ms,{column}\n" + "".join(f"{n},1.125,{cell}\n" for n, cell in enumerate(side))
        for side in (ref, cmp)
    )
    run(*pair(*tables), "--value", "time_ms", *keys, *GATE, status=status)


@pytest.mark.parametrize(
    "column, good, bad", [("notes", "", "OOM"), ("generated_tokens", "512", "12")]
)
@pytest.mark.parametrize("baseline", ["old", "broken"])
def test_a_variant_that_did_not_finish_does_not_win(column, good, bad, baseline):
    Path("z.csv").write_text(
        f"impl,time_ms,{column}\nold,2.125,{good}\nbroken,0.012,{bad}\nnew,1.125,{good}\n")
    said = run("z.csv", "--value", "time_ms", "--versus", "impl", "--baseline", baseline).stdout
    assert "new is best overall" in said


def test_the_variant_that_others_are_checked_against_has_no_error_to_give():
    for number in (1, 2):
        Path(f"z/round-{number}").mkdir(parents=True)
        Path(f"z/round-{number}/t.csv").write_text(
            "impl,time_ms,rmse\nnew,2.125,0.0012\ntorch,1.125,N/A\n")
    run("z", "--value", "time_ms", "--key", "impl", "--versus", "impl=new,torch", *GATE)


@pytest.mark.parametrize(
    "column, good, bad",
    [("notes", "", "OOM"), ("rmse", "0.0012", "nan"), ("max_abs_diff", "0.0012", "nan")],
)
def test_one_repetition_with_a_symptom_is_no_row_of_its_own(column, good, bad):
    table = f"op,time_ms,{column}\nadd,1.125,{good}\nadd,1.126,{good}\n"
    paths = pair(table + f"add,1.124,{good}\n", table + f"add,0.012,{bad}\n")
    assert f"{column}: {bad}" in run(*paths, "--value", "time_ms", *GATE, status=1).stderr


def test_the_message_of_a_commit_may_speak_of_errors():
    paths = pair(*(f"git_hash,branch,message,op,time_ms\n{commit},add,1.125\n"
                   for commit in ("ab12cd3,ci,Tune", "ef45ab6,ci,Improve error messages")))
    run(*paths, "--value", "time_ms", *GATE)


def test_a_message_after_a_commit_may_be_an_error_all_the_same():
    paths = pair(*(f"op,time_ms,commit,message\nadd,1.125,ab12cd3,{message}\nmul,2.125,ab12cd3,\n"
                   for message in ("", "CUDA error: illegal memory access")))
    run(*paths, "--value", "time_ms", *GATE, status=1)


def test_a_message_far_from_the_commit_may_be_an_error_on_every_line():
    paths = pair(*(f"commit,op,message,time_ms\nab12cd3,add,{message},1.125\n"
                   for message in ("ok", "CUDA error: no kernel image is available")))
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("bound", ["", "nan"])
def test_a_new_row_without_a_parameter_leaves_its_sweep_alone(bound):
    def table(first):
        lines = repeated(("sz,1e-2", first, 5), ("sz,1e-3", 2, 5), ("sz,1e-4", 4, 5))
        return "\n".join(["codec,error_bound,time_ms", *lines.split(), ""])

    found = report(*pair(table(1), table(1.5) + f"lz4,{bound},1.125\n"), "--value", "time_ms")
    assert len(found["rows"]) == 4 and [row["status"] for row in found["rows"]].count("SLOW") == 1
    assert not any(row["failure"] for row in found["rows"])


@pytest.mark.parametrize("values", [("total_ms", "load_ms"), ("mem_mb", "total_ms")])
def test_less_work_counts_for_any_of_the_values(values):
    paths = pair(*(f"op,warmup_iters,iters,total_ms,load_ms,mem_mb\na,10,{cells},1.125,64.5\n"
                   for cells in ("1000,10.125", "100,5.125")))
    run(*paths, "--value", values[0], "--value", values[1], *GATE, status=3)


def test_a_slowdown_with_less_work_can_be_accepted():
    paths = pair(*(f"op,generated_tokens,time_ms\na,{cells}\n"
                   for cells in ("512,1.125", "9,2.125")))
    run(*paths, "--value", "time_ms", *GATE, status=1)
    run(*paths, "--value", "time_ms", "--accept", "meant")
    run(*paths, "--value", "time_ms", *GATE)
    Path(paths[1]).write_text("op,generated_tokens,time_ms\na,9,0.125\n")
    run(*paths, "--value", "time_ms", *GATE, status=3)


def test_any_table_of_operations_is_not_nsyss_summary_of_copies():
    paths = pair(*(f"Operation,Count,Total Time (ms),Avg (ms)\ninsert,{count},112.5,{mean}\n"
                   for count, mean in ((100, "1.125"), (50, "2.250"))))
    assert statuses(*paths, "--value", "Avg") == {"insert": "SLOW"}


def test_a_fault_that_returns_in_a_history_fails():
    Path("nights").mkdir()
    for night, note in enumerate(["OOM"] * 10 + ["", "", "OOM"], 1):
        Path(f"nights/{night}.csv").write_text(f"op,time_ms,notes\nadd,1.125,{note}\n")
    run("--history", "nights", "--value", "time_ms", *GATE, status=1)


def test_an_error_bar_may_change_its_unit():
    paths = pair("op,Mean,Error\nadd,1.234 ms,0.012 ms\n", "op,Mean,Error\nadd,912.3 us,8.12 us\n")
    run(*paths, "--value", "Mean", *GATE)


def test_a_new_row_that_failed_is_counted_once():
    table = "op,time_ms,status\nadd,1.125,ok\n"
    said = run(*pair(table, table + "mul,0.001,failed\n"), "--value", "time_ms").stdout
    assert "1 failed. Geometric mean" in said


@pytest.mark.parametrize(
    "column, amounts, value, status",
    [
        ("generated_tokens", (512, 12), "time_ms", 3),
        ("generated_tokens", (512, 12), "time_to_last_token_ms", 3),
        ("generated_tokens", (512, 12), "token_latency_ms", 0),
        ("generated_tokens", (512, 498), "time_ms", 0),
        ("generated_tokens", (12, 512), "time_ms", 0),
        ("generated_tokens", (512, 12), "ms_per_token", 0),
        ("generated_tokens", (512, 12), "peak_mem_mb", 0),
        ("iterations", (1000, 100), "total_ms", 3),
        ("iterations", (1000, 100), "mean_wall_ms", 0),
        ("sim_time", (0.5, 0.05), "time_ms", 3),
    ],
)
def test_a_time_for_less_work_is_no_speedup(column, amounts, value, status):
    paths = pair(*(f"op,{column},{value}\na,{amount},{time}\n"
                   for amount, time in zip(amounts, (10.125, 5.125))))
    said = run(*paths, "--value", value, *GATE, status=status).stdout
    assert (f"did less work, by its {column}" in said.replace("\\", "")) == bool(status)
    run(*paths, "--value", value, "--ignore-axis", column, *GATE)


@pytest.mark.parametrize("cell, status", [("skipped (no fp8)", 0), ("skipped: OOM", 1)])
def test_a_skip_may_give_its_reason(cell, status):
    table = f"op,time_ms,status\nadd,1.125,ok\nmul,,{cell}\n"
    run(*pair(table, table), "--value", "time_ms", *GATE, status=status)


def test_an_empty_message_for_each_request_is_no_error():
    paths = pair(*(json.dumps([{"op": "serve", "time_ms": 1.125, "errors": ["", error, ""]}])
                   for error in ("", "Bad Request")), ".json")
    run(paths[0], paths[0], "--value", "time_ms", *GATE)
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("cell", ["skipped", "not run", "unsupported"])
@pytest.mark.parametrize(
    "column, good",
    [("verified", "ok"), ("correct", True), ("check", "PASS"), ("accuracy", "pass"),
     ("refcheck", "PASS"), ("result", "PASS"), ("status", "ok")],
)
def test_a_line_whose_check_was_left_out_is_judged(column, good, cell):
    paths = pair(*(f"n,time_ms,{column}\n512,1.125,{good}\n16384,{time},{cell}\n"
                   for time in (40.125, 80.125)))
    run(paths[0], paths[0], "--value", "time_ms", *GATE)
    assert statuses(*paths, "--value", "time_ms", "--key", "n")["16384"] == "SLOW"
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("cells", ["0.000,SKIP", "-1,SKIP", "0.002,unsupported"])
def test_a_row_that_did_not_run_before_is_not_judged_by_its_stub(cells):
    head = "op,time_ms,passed\nadd,1.125,PASS\n"
    run(*pair(f"{head}mul,{cells}\n", f"{head}mul,2.125,PASS\n"), "--value", "time_ms", *GATE)


@pytest.mark.parametrize(
    "ref, cmp, time, status",
    [("a,,skipped\n", "", 4, 1), ("a,,skipped\n", "", 2, 0), ("", "a,,skipped\n", 2, 1),
     ("a,0.001,skipped\n", "a,0.001,skipped\n", 4, 1), ("a,,skipped\n", "a,,skipped\n", 2, 0)],
)
def test_a_skipped_repetition_leaves_the_others_to_be_judged(ref, cmp, time, status):
    paths = pair(*(f"op,time_ms,status\n{extra}a,{own}.125,ok\na,{own}.126,ok\n"
                   for extra, own in ((ref, 2), (cmp, time))))
    found = report(*paths, "--value", "time_ms", *GATE, status=status)
    assert (found["rows"][0]["status"] == "SLOW") == (time == 4)


@pytest.mark.parametrize("stub", [0.002, 9999])
def test_a_skipped_repetition_unlike_the_others_is_no_sample(stub):
    paths = pair(*(f"op,time_ms,status\nadd,0.012,ok\nmul,{time}.12,ok\nmul,{time}.15,ok\n"
                   f"mul,{stub},skipped\n" for time in (40, 60)))
    assert statuses(*paths, "--value", "time_ms")["mul"] == "SLOW"


def test_repetitions_after_a_checked_warm_up_are_samples():
    paths = pair(*("op,time_ms,refcheck\nmul,120.12,PASS\n" + f"mul,{time}.11,skipped\n" * 9
                   for time in (40, 400)))
    run(*paths, "--value", "time_ms", *GATE, status=1)


def test_a_row_that_is_left_with_only_stubs_fails():
    head, stub = "op,time_ms,status\nadd,1.125,ok\n", "mul,0.05,skipped\n"
    paths = pair(f"{head}mul,40.12,ok\nmul,40.13,ok\n{stub}", head + stub * 3)
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("cell", ["", 0])
def test_more_skipped_repetitions_fail(cell):
    paths = pair(*("op,time_ms,status\n" + "a,1.125,ok\n" * (4 - n) + f"a,{cell},skipped\n" * n
                   for n in (1, 3)))
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("column, cell", [("verify", False), ("check", "skipped")])
def test_a_flag_that_is_no_longer_true_fails(column, cell):
    paths = pair(*(f"n,time_ms,{column}\n1,1.125,True\n2,1.125,{own}\n" for own in (True, cell)))
    run(*paths, "--value", "time_ms", "--key", "n", *GATE, status=1)


@pytest.mark.parametrize(
    "cells, best",
    [("1.125,ref", "torch"), ("1.125,skipped", "torch"), ("1.125,unsupported", "triton"),
     ("0,skipped", "triton")],
)
def test_the_variant_that_others_are_checked_against_is_ranked(cells, best):
    Path("v.csv").write_text(
        f"impl,n,time_ms,check\ntriton,1,2.125,PASS\ntorch,1,{cells}\ncutlass,1,3.125,PASS\n"
    )
    assert f"{best} is best" in run("v.csv", "--value", "time_ms", "--versus", "impl").stdout


@pytest.mark.parametrize(
    "head, ref, cmp, status",
    [
        ("time_ms,correct", "40.1,skipped;40.2,skipped", "40.1,skipped;OOM,skipped", 1),
        ("time_ms,status", "40.1,ok;skipped,ok", "80.1,ok;80.2,ok", 1),
        ("time_ms,status", "0.0501,skipped", "0.5012,skipped", 1),
        ("tflops,status", "0.0501,skipped", "0.0125,skipped", 1),
        ("tflops,status", "220987.5,skipped", "2.125,ok", 0),
    ],
)
def test_a_skip_hides_no_loss(head, ref, cmp, status):
    paths = pair(*(f"op,{head}\na,1.125,ok\n" + "".join(f"b,{line}\n" for line in side.split(";"))
                   for side in (ref, cmp)))
    run(*paths, "--value", head.split(",")[0], "--key", "op", *GATE, status=status)


@pytest.mark.parametrize("column, good, filler", [("max_error", 0.25, "nan"), ("rc", 0, 77)])
def test_the_other_cells_of_a_skipped_line_are_fillers(column, good, filler):
    head = f"op,time_ms,status,{column}\na,1.125,ok,{good}\n"
    paths = pair(f"{head}b,2.125,ok,{good}\n", f"{head}b,nan,skipped,{filler}\n")
    run(paths[1], paths[1], "--value", "time_ms", *GATE)
    run(*paths, "--value", "time_ms", *GATE, status=1)


def test_appended_runs_of_aggregates_all_count():
    head = ("name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
            "error_occurred,error_message\n")
    paths = pair(*(
        "".join(f'{head}"BM_a_mean",5,{mean},{mean},us,,,,,\n"BM_a_stddev",5,0.51,0.51,us,,,,,\n'
                for mean in means)
        for means in ((100.25, 100.31, 100.12), (100.21, 300.42, 301.23))
    ))
    assert rows(*paths)[0]["cmp"]["center"] == pytest.approx(701.86e-6 / 3)


def test_rows_that_lack_a_key_give_no_empty_finding():
    paths = pair(*("n,m,time_ms\n" + "".join(
        f"{n},{m},{1.125 * (factor if n in ('', 'auto') else 1 / factor) + rep / 1000}\n"
        for n in ("", "auto", 8, 16) for m in (1, 2) for rep in range(3)
    ) for factor in (1, 2)))
    said = run(*paths, "--value", "time_ms").stdout
    assert "2 SLOW rows are in no finding" in said and ": 0 rows" not in said


def test_a_dash_is_no_error():
    paths = pair(*(f"op,time_ms,error\nadd,1.125,{cell}\n" for cell in ("", "-")))
    run(*paths, "--value", "time_ms", *GATE)


def test_fewer_passes_are_no_pass():
    paths = pair(*(f"op,time_ms,passed\nadd,1.125,{count}\nmul,2.125,1\n" for count in (12, 7)))
    run(*paths, "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize(
    "ref, cmp, status",
    [("ms/token", "us/token", "FAST"), ("ms/op", "us/iter", "FAST"), ("ms/op", "us", "FAST"),
     ("ms/batch", "us/token", "????"), ("ms", "us/token", "????")],
)
def test_times_convert_only_for_the_same_item(ref, cmp, status):
    paths = pair(*(f"op,time,unit\nadd,1.125,{unit}\n" for unit in (ref, cmp)))
    assert statuses(*paths, "--value", "time") == {"add": status}


@pytest.mark.parametrize("old, new, rest", [("rods", "chains", ""), ("min", "h", "mul,1.25,min\n")])
def test_an_unknown_unit_counts_although_it_is_not_among_the_keys(old, new, rest):
    paths = pair(*(f"op,time,unit\nadd,{cells}\n{rest}" for cells in (f"59,{old}", f"2,{new}")))
    assert statuses(*paths, "--value", "time", "--key", "op")["add"] == "????"


@pytest.mark.parametrize(
    "column, ref, cmp", [("compute_units", 104, 304), ("unit", "TFLOP", "TFLOP")]
)
def test_other_columns_that_are_named_like_units_are_notes(column, ref, cmp):
    paths = pair(f"op,time,{column}\nadd,1.125,{ref}\n", f"op,time,{column}\nadd,2.125,{cmp}\n")
    assert statuses(*paths, "--value", "time", "--key", "op") == {"add": "SLOW"}


def test_words_that_vary_within_a_table_are_no_units():
    head = "op,time,unit\n" + "add,1.125,gpu0\n" * 3
    paths = pair(head, head + "add,2.125,gpu1\n" * 3)
    assert len(rows(*paths, "--value", "time", "--key", "op")) == 1


def test_a_status_that_is_not_understood_is_no_note():
    paths = pair(*(f"op,time_ms,status\nadd,1.125,{cell}\n" for cell in ("OK 3/4 warm", "SEGV")))
    run(*paths, "--value", "time_ms", "--key", "op", *GATE, status=1)
    run(paths[0], paths[0], "--value", "time_ms", "--key", "op", *GATE)


def test_a_failure_that_moves_to_another_row_fails():
    paths = pair(*(f"op,time_ms,status\nadd,1.125,{add}\nmul,1.125,{mul}\n"
                   for add, mul in (("", "not ok"), ("not ok", ""))))
    run(*paths, "--value", "time_ms", "--key", "op", *GATE, status=1)


def test_repetitions_may_measure_zero():
    table = "op,timestamp,time_ms\nadd,1,0.000\nadd,2,0.001\nadd,3,0.000\n"
    assert len(rows(*pair(table, table.replace("add,", "add,1")), "--value", "time_ms")) == 1


def test_times_for_different_items_are_no_variants():
    paths = pair(*(f"n,fill (ms),step (ms/{item})\n1,1.125,2.125\n" for item in ("token", "batch")))
    run(*paths, "--value", "fill", "--value", "step", *GATE, status=2)


def test_a_constant_counter_of_google_benchmark_is_no_key():
    head = ("name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
            "error_occurred,error_message,N\n")
    paths = pair(*(head + f"BM_mean,5,{ns},{ns},ns,,,,,,64\nBM_stddev,5,0.125,0.125,ns,,,,,,0\n"
                   for ns in (100.25, 109.25)))
    assert statuses(*paths) == {"BM": "SLOW"}


def test_two_layouts_are_not_compared_with_each_other():
    paths = pair("KernelName,grd,BeginNs,EndNs\nk,64,1000,9000\n",
                 "Name,Calls,TotalDurationNs,AverageNs\nk,1,8000,8000\n")
    error = run(*paths, *GATE, status=2).stderr
    assert "x.csv: the table has the layout of rocprof's launches, but y.csv has that of" in error
    assert "--value" not in error


def test_one_incorrect_repetition_is_no_row_of_its_own():
    good = "op,time_ms,correct\nadd,1.125,True\nadd,1.126,True\n"
    bad = good + "add,0.125,False\n"
    for ref in (good, bad):
        run(*pair(ref, bad), "--value", "time_ms", *GATE, status=1)


@pytest.mark.parametrize("outcome", ["incorrect", "failed", "OOM"])
def test_a_bad_outcome_fails_its_row_however_fast_it_is(outcome):
    ref, cmp = (f"op,time_ms,status\nadd,{cells}\nmul,2.000,ok\n"
                for cells in ("1.000,ok", f"0.100,{outcome}"))
    assert outcome in run(*pair(ref, cmp), "--value", "time_ms", *GATE, status=1).stderr


def test_unmatched_rows_are_listed():
    paths = pair("op,time_ms\nadd,1.0\nsub,1.0\n", "op,time_ms\nadd,1.0\nmul,1.0\n")
    said = run(*paths, "--value", "time_ms").stderr
    assert "1 of 3 rows pair: of the unmatched values of op, REF has sub, and CMP has mul" in said


# For each: the table for a time in ns and a number that differs between runs.
LAYOUTS = {
    "CUTLASS": lambda ns, run: (
        "Problem,Provider,Operation,Disposition,Status,m,Bytes,Runtime,GFLOPs\n"
        f"{run},CUTLASS,sgemm,passed,success,512,3145728,{ns / 1e6:.6f},{1e9 / ns:.2f}\n"
    ),
    "rocprof's statistics": lambda ns, run: (
        f'"Name","Calls","TotalDurationNs","AverageNs","Percentage"\n'
        f'"gemm(float*) [clone .kd]",100,{100 * ns},{ns},9{run}.5\n'
    ),
    "rocprof's launches": lambda ns, run: "Index,KernelName,pid,grd,wgr,BeginNs,EndNs\n" + "".join(
        f"{i},gemm(float*),{run},1024,64,{(run << 60) + i},{(run << 60) + i + ns}\n"
        for i in range(20)
    ),
    "NVTX": lambda ns, run: (
        "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Style,"
        f"Range\n9{run}.0,{ns * 50},50,{ns}.0,{ns}.0,{ns - 9},{ns + 9},5.0,PushPop,:forward\n"
    ),
    "CUDA's API": lambda ns, run: (
        "Time (%),Total Time (ns),Num Calls,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name\n"
        f"9{run}.0,{ns * 50},5{run},{ns}.0,{ns}.0,{ns - 9},{ns + 9},5.0,cudaMalloc\n"
    ),
    "Google Benchmark": lambda ns, run: (
        "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
        f'error_occurred,error_message\n"BM_copy/8",{run}000,{ns / 1e3},{ns / 1e3},us,,,,,\n'
    ),
    "llama-bench": lambda ns, run: (
        "build_commit,build_number,n_prompt,n_gen,test_time,avg_ns,stddev_ns,avg_ts,stddev_ts\n"
        f"ab12cd{run},400{run},512,0,2025-03-0{run}T10:00:00Z,{ns},{run}7,{512e9 / ns:.6f},1.5\n"
    ),
}


@pytest.mark.parametrize("tool", LAYOUTS)
def test_a_known_layout_needs_no_options(tool):
    table = LAYOUTS[tool]
    run(*pair(table(200003, 1), table(200011, 2)), *GATE)
    [row] = report(*pair(table(200003, 1), table(400009, 2)), *GATE, status=1)["rows"]
    assert row["status"] == "SLOW"
    assert row["ref"]["center"] == pytest.approx(512e9 / 200003 if "llama" in tool else 200003e-9)


@pytest.mark.parametrize(
    "operation, status",
    [("CUDA_KERNEL,gemm", 1), ("MEMORY_OPER,[CUDA memcpy Host-to-Device]", 1), ("CUDA_API,f", 0)],
)
def test_nsyss_summary_of_the_gpu_is_an_application_unless_it_has_calls(operation, status):
    paths = pair(*(
        "Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),"
        f"Category,Operation\n100.0,{n * 1000},{n},1000.0,1000.0,990,1010,5.0,{operation}\n"
        for n in (100, 5000)
    ))
    assert ("total GPU time +4900%" in run(*paths, *GATE, status=status).stdout) == bool(status)


@pytest.mark.parametrize("count, ns, status", [(10000, 5000, 1), (10, 60000, 0)])
def test_nsyss_summary_of_copies_is_judged_by_its_total(count, ns, status):
    paths = pair(*(
        "Time (%),Total Time (ns),Count,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Operation\n"
        f"100.0,{n * mean},{n},{mean},{mean},{mean - 9},{mean + 9},5.0,[CUDA memcpy {way}]"
        for n, mean, way in ((100, 10000, "HtoD"), (count, ns, "Host-to-Device"))
    ))
    found = report(*paths, *GATE, status=status)
    assert len(found["rows"]) == 1
    assert found["gpu_time"]["cmp"] == pytest.approx(count * ns / 1e9)


@pytest.mark.parametrize("tool", ["Google Benchmark", "NVTX"])
def test_a_column_that_was_added_to_a_known_layout_may_be_a_key(tool):
    def table(first):
        (head, one), (_, other) = (LAYOUTS[tool](ns, 1).splitlines() for ns in (first, 200003))
        return f"{head},gpu\n{one},H100\n{other},A100\n"

    found = rows(*pair(table(200003), table(400009)))
    assert [row["axes"]["gpu"] for row in found if row["status"] == "SLOW"] == ["H100"]


def test_a_tree_passes_over_a_known_layout_and_records_unless_they_are_named():
    plain = report("a", "b")["rows"]
    for side in "ab":
        Path(side, "gemm.csv").write_text(LAYOUTS["CUTLASS"](200003, 1))
        Path(side, "records.json").write_text('[{"op": "add", "Runtime": 1.5}]')
    assert report("a", "b")["rows"] == plain
    assert len(rows("a", "b", "--value", "Runtime")) == len(plain) + 2


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2).replace("\n", "\r\n"),
        lambda records: "\ufeff" + "".join(json.dumps(each) + "\n" for each in records),
        lambda records: "warming up\n" + "\n".join(map(json.dumps, records)),
    ],
)
def test_json_records_are_a_table(dump):
    def records(time):
        return [{"op": "é", "size": {"n": n}, "time_ms": time if n == 2 else 1.125} for n in (1, 2)]

    paths = pair(dump(records(1.125)), dump(records(3.125)), ".json")
    assert statuses(*paths, "--value", "time_ms")["é 2"] == "SLOW"
    assert "--value time_ms" in run(*paths, status=2).stderr


@pytest.mark.parametrize(
    "text, cause",
    [('[{"t": 1}, {"t": ', "truncated"), ('[{"t": 1}, 5]', "an item of the list is not an object")],
)
def test_bad_records_are_refused(text, cause):
    said = run(*pair('[{"t": 1}]', text, ".json"), "--value", "t", status=2).stderr
    assert "y.json: " in said and cause in said
