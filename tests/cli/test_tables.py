"""Plain tables, read with --value. All are synthetic, in the layouts of real tools."""

import gzip
import re
import shlex
from pathlib import Path

import pytest
from program import report, rows, run
from terminal import Terminal

BOTH = ("--value", "Triton", "--value", "Torch")
TIME = ("--value", "time_ms")


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def triton(factor=1.0, unit=" (GB/s)", torch=1.0):
    lines = [f"{n:.6f},{n / 7 * factor:.6f},{n / 9 * torch:.6f}\n" for n in (1024, 2048)]
    return f"N,Triton{unit},Torch{unit}\n" + "".join(lines)


def cutlass(runtime):
    head = "Problem,Provider,OperationKind,Operation,Disposition,Status,m,alpha,Bytes,Flops,Runtime"
    lines = [
        f"{i},CUTLASS,gemm,sgemm_nn,passed,success,{m},0.5,{m * m * 12},{2 * m ** 3},"
        f"{runtime * i:.6g},{11.9742 / runtime:.6g},{17556.5 / runtime:.6g}\n"
        for i, m in ((1, 512), (2, 1024))
    ]
    return head + ",GB/s,GFLOPs\n" + "".join(lines)


def samples(center=2.0):
    times = [center * (1 + i / 1000) for i in range(11)]
    lines = [f"fill,1024,{t:.4f}\nsum,1024,{t * 1000:.4f}\n" for t in times]
    return "kernel,size,time_ms\n" + "".join(lines)


def by_axes(found):
    return {tuple(map(str, row["axes"].values())): row for row in found}


def statuses(*arguments):
    return {axes: row["status"] for axes, row in by_axes(rows(*arguments)).items()}


def test_columns_of_one_unit_are_variants_and_a_lower_rate_is_slow():
    assert statuses(put("x.csv", triton()), put("y.csv", triton(0.5)), *BOTH) == {
        ("Triton", "1024"): "SLOW",
        ("Triton", "2048"): "SLOW",
        ("Torch", "1024"): "AMBG",
        ("Torch", "2048"): "AMBG",
    }


def test_a_report_on_tables_names_no_device():
    text = run(put("x.csv", triton()), put("y.csv", triton(0.5)), *BOTH).stdout
    assert "<summary>" in text and "device" not in text.lower()


def test_variants_compare_inside_one_table():
    found = rows(put("x.csv", triton(2)), *BOTH, "--versus", "Variant=Torch,Triton")
    assert [row["status"] for row in found] == ["FAST", "FAST"]
    assert found[0]["cmp"]["center"] / found[0]["ref"]["center"] == pytest.approx(18 / 7)


def test_a_variant_that_one_side_lost_is_removed():
    lost = "".join(line.rsplit(",", 1)[0] + "\n" for line in triton().splitlines())
    found = statuses(put("x.csv", triton()), put("y.csv", lost), *BOTH)
    assert (found["Torch", "1024"], found["Triton", "1024"]) == ("REMOVED", "AMBG")


def test_naming_a_column_as_the_metric_makes_them_metrics():
    paths = put("x.csv", "n,cpu,gpu\n1,10,1\n"), put("y.csv", "n,cpu,gpu\n1,10,3\n")
    found = statuses(*paths, "--value", "cpu", "--value", "gpu", "--metric", "gpu")
    assert found == {("1",): "SLOW"}


def test_a_measurement_that_is_not_named_does_not_keep_rows_apart():
    paths = put("x.csv", triton(unit="")), put("y.csv", triton(2, "", torch=1.01))
    found = report(*paths, "--value", "Triton")
    assert set(by_axes(found["rows"])) == {("1024",), ("2048",)}
    assert found["tables"][0]["roles"]["Torch"] == "measurement"


def test_a_parameter_with_many_digits_stays_an_axis():
    path = put("x.csv", "density,time_ms\n0.003162,1\n0.031623,2\n")
    assert len(rows(path, *TIME)) == 2


@pytest.mark.parametrize("options, center", [((), 1.5e-3), (("--metric", "GFLOPs"), 11704.3e9)])
def test_columns_of_different_units_are_metrics(options, center):
    paths = put("x.csv", cutlass(1)), put("y.csv", cutlass(1.5))
    found = rows(*paths, "--value", "Runtime", "--value", "GFLOPs", "--sort", "input", *options)
    assert [(row["status"], str(row["axes"]["alpha"])) for row in found] == [("SLOW", "0.5")] * 2
    assert found[0]["cmp"]["center"] == pytest.approx(center)


@pytest.mark.parametrize(
    "heading, center, status",
    [
        ("time (us)", 2e-6, "SLOW"),
        ("Latency [µs]", 2e-6, "SLOW"),
        ("wall_s", 2, "SLOW"),
        ("ns/op", 2e-9, "SLOW"),
        ("peak_MiB", 2 << 20, "SLOW"),
        ("GiB/s", 2 << 30, "FAST"),
        ("TFLOPS", 2e12, "FAST"),
    ],
)
def test_a_heading_gives_the_unit_and_the_direction(heading, center, status):
    paths = put("x.csv", f"n,{heading}\n1,2\n"), put("y.csv", f"n,{heading}\n1,4\n")
    [row] = rows(*paths, "--value", heading)
    assert (row["ref"]["center"], row["status"]) == (pytest.approx(center), status)


def doubled(*headings):
    """In CMP, every column is twice what it is in REF."""
    head, count = "n," + ",".join(headings) + "\n1", len(headings)
    return put("x.csv", head + ",2" * count), put("y.csv", head + ",4" * count)


NAME, NOTHING = "a guess from its name", "a guess with nothing to go by"


@pytest.mark.parametrize(
    "heading, name, status, guess",
    [
        ("tokens/s", None, "FAST", NAME),
        ("tokens / ms", None, "FAST", NAME),
        ("Triton (tokens/s)", "Triton", "FAST", NAME),
        ("no_spill (img/sec)", "no_spill", "FAST", NAME),
        ("max_speed (latency)", "max_speed", "SLOW", NAME),
        ("Triton (Gbps)", "Triton", "FAST", NAME),
        ("utilization (%)", None, "FAST", NAME),
        ("miss rate (%)", None, "SLOW", NAME),
        ("share (%)", None, "SLOW", NOTHING),
        ("bandwidth_GB", None, "FAST", NAME),
        ("peak (GB)", None, "SLOW", None),
        ("no_spill (GB/s)", "no_spill", "FAST", None),
        ("high_speed (ms)", "high_speed", "SLOW", None),
        ("Triton", None, "SLOW", NOTHING),
    ],
)
def test_a_direction_is_known_or_said_to_be_a_guess(heading, name, status, guess):
    name = name or heading
    command = *doubled(heading), "--value", name
    found = report(*command)
    assert (found["rows"][0]["status"], found["better_guess"]) == (status, guess)
    assert any("states no unit" in text for text in found["warnings"]) == (guess == NOTHING)
    assert "The metric is time" not in run(*command).stdout
    for called in heading, name:
        for option, wanted in ("--more-is-better", "FAST"), ("--less-is-better", "SLOW"):
            found = report(*command, option, called)
            assert (found["rows"][0]["status"], found["better_guess"]) == (wanted, None)
            assert not [text for text in found["warnings"] if "is-better" in text]


def test_the_gate_does_not_pass_on_a_direction_that_nothing_supports():
    before, after = doubled("Triton")
    gate = "--value", "Triton", "--fail-on", "regression"
    assert "--more-is-better" in run(after, before, *gate, status=2).stderr
    run(after, before, *gate, "--less-is-better", "Triton")
    run(after, before, *gate, "--more-is-better", "Triton", status=1)
    run(before, before, *gate)


def test_the_first_screen_says_that_a_direction_is_a_guess():
    with Terminal(*doubled("tokens/s"), "--value", "tokens/s", size=(80, 24)) as terminal:
        terminal.wait("metric tokens/s, more is better (a guess)")


@pytest.mark.parametrize("called", ["Triton", "Torch", "value"])
def test_a_direction_for_one_variant_serves_all(called):
    command = *doubled("Triton", "Torch"), *BOTH
    wanted = {("Triton", "1"): "FAST", ("Torch", "1"): "FAST"}
    assert statuses(*command, "--more-is-better", called) == wanted
    put("c.toml", f'version = 1\n[metrics]\n{called} = "more"\n')
    assert statuses(*command, "--config", "c.toml") == wanted


@pytest.mark.parametrize(
    "more, less, options",
    [
        ("tokens/s", "latency", ()),
        ("accuracy", "perplexity", ()),
        ("score", "loss", ("--more-is-better", "score")),
        ("p", "q", ("--more-is-better", "p", "--less-is-better", "q")),
    ],
)
def test_columns_of_opposite_directions_are_metrics(more, less, options):
    command = *doubled(more, less), "--value", more, "--value", less, *options
    assert statuses(*command) == {("1",): "FAST"}
    assert statuses(*command, "--metric", less) == {("1",): "SLOW"}


def test_three_columns_are_ranked():
    path = put("x.csv", "n,a (tok/s),b (tok/s),c (tok/s)\n1,10,30,20\n2,10,30,20\n")
    text = run(path, "--value=a", "--value=b", "--value=c", "--versus=Variant").stdout
    assert re.findall(r"^\| +\d \| ([abc]) ", text, re.MULTILINE) == ["b", "c", "a"]


def test_a_row_is_described_by_the_columns_that_vary():
    text = run(put("x.csv", cutlass(1)), put("y.csv", cutlass(1.5)), "--value", "Runtime").stdout
    assert "m=1024" in text and "Problem=" not in text and "CPU" not in text


def test_sides_in_different_units_compare():
    paths = put("x.csv", "n,time (ms)\n1,2\n"), put("y.csv", "n,time (us)\n1,2000\n")
    [row] = rows(*paths, "--value", "time")
    assert row["ref"]["center"] == row["cmp"]["center"]


def test_rows_that_repeat_are_samples():
    found = by_axes(rows(put("x.csv", samples()), put("y.csv", samples(3)), *TIME))
    assert set(found) == {("fill", "1024"), ("sum", "1024")}
    row = found["fill", "1024"]
    assert (row["status"], row["ref"]["samples"]) == ("SLOW", 11)
    assert row["ref"]["center"] == pytest.approx(2.01e-3)


def test_rows_that_differ_in_an_ignored_axis_are_samples():
    path = put("x.csv", "n,run,time_ms\n1,1,2\n1,2,3\n1,3,4\n")
    found = report(path, *TIME, "--ignore-axis", "run")
    assert [(list(row["axes"]), row["cmp"]["samples"]) for row in found["rows"]] == [(["n"], 3)]
    assert not found["warnings"]


def with_index(text):
    lines = text.splitlines(True)
    return "," + lines[0] + "".join(f"{i},{line}" for i, line in enumerate(lines[1:]))


def split_in_two(text):
    lines = text.splitlines(True)
    return "".join(lines[:9] + ["\n", lines[0]] + lines[9:])


FORMS = {
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "tabs": lambda text: text.replace(",", "\t"),
    "German": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted": lambda text: "".join('"%s"\n' % line.replace(",", '","') for line in text.split()),
    "padded": lambda text: text.replace(",", " , ").replace("\n", ",,\n"),
    "logs": lambda text: 'starting, with a "quote\n\n' + text + "done\n",
    "NumPy": lambda text: "# " + text,
    "pandas": with_index,
    "appended": split_in_two,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_file(form):
    put("x.csv", samples())
    put("y/x.csv", FORMS[form](samples()))
    assert rows("x.csv", "y", *TIME) == rows("x.csv", "x.csv", *TIME)


def test_a_table_comes_from_a_pipe():
    found = report(put("x.csv", samples()), "-", *TIME, input=samples(3))
    assert [row["status"] for row in found["rows"]] == ["SLOW", "SLOW"]


def test_cells_with_no_number_keep_their_rows_and_are_counted():
    put("x.csv", "n,time_ms\n1,2\n2,2\n3,.5\n")
    put("y.csv", "n,time_ms\n1,OOM\n2,nan\n3,.5\nKilled\n")
    found = report("x.csv", "y.csv", *TIME, "--sort", "input")
    assert [row["status"] for row in found["rows"]] == ["????", "????", "AMBG"]
    assert "y.csv: measurements that have no number: 2, the first on line 2" in found["warnings"]
    assert any("not rows of the table: 1, the first is line 5" in w for w in found["warnings"])


def test_a_number_that_reads_two_ways_is_a_warning():
    found = report(put("x.csv", 'n,time_ms\n1,"1,250"\n2,900\n'), *TIME, "--sort", "input")
    assert found["rows"][0]["cmp"]["center"] == 1.25
    assert any("1,250 can be read in two ways" in text for text in found["warnings"])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("n,m,time_ms\n1,1,2\n2,1", "line 3: the row ends after 2 of 3 cells"),
        ("n,time_ms\n1,2\n20", "line 3: the row ends after 1 of 2 cells"),
        ("n,time_ms\nf<1,2>,3\n", "line 2: the row has more cells than the header's 2"),
        ('n,time_ms\n1,2\n"2,3\n', "line 3: the file ends inside quotes"),
        ("n,time_ms\n1,2\n2,3x\n", "line 3: '3x' in the column 'time_ms' is not a number"),
        ("n,time_ms\n1,2\nm,time_ms\n1,2\n", "line 3: a second table"),
        ("n,time_ms\n", "the table has no rows"),
        ("n,time_ms\n1,slow\n", "the columns that --value names hold no numbers"),
        ("n,time_ms (a),time_ms (b)\n1,2,3\n", "--value 'time_ms' could be the column"),
        ("time_ms" + ",n" * 255 + "\n", "line 1: the table has more columns than the limit of 255"),
        ("n,time\n1,2\n", "it has no column that --value names; its columns are n, time"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(text, cause):
    paths = put("x.csv", samples()), put("y.csv", text)
    assert f"y.csv: {cause}" in run(*paths, *TIME, status=2).stderr


def test_a_misspelled_column_is_an_error_although_another_is_right():
    done = run(put("x.csv", triton()), "--value", "Triton", "--value", "Troch", status=2)
    assert "--value: no table has the column 'Troch'" in done.stderr


@pytest.mark.parametrize("paths", [("x/t.csv", "y/t.csv"), ("x", "y")])
@pytest.mark.parametrize("table, count", [(triton(), 4), (samples(), 2)])
def test_without_value_the_message_has_the_columns_and_a_command_that_works(paths, table, count):
    put("x/t.csv", table), put("y/t.csv", table)
    said = run(*paths, status=2).stderr
    assert table.split("\n")[0].replace(",", ", ") in said
    command = shlex.split(said.split("try: ")[1])
    assert command[:3] == ["nvtui", *paths] and len(rows(*command[1:])) == count


def test_other_tables_in_a_tree_are_passed_over():
    plain = report("a", "b")
    for side in "ab":
        put(f"{side}/prices.csv", "item,price\ntea,2.5\n")
        put(f"{side}/times.csv", samples())
    assert report("a", "b") == plain
    found = report("a", "b", *TIME)
    assert len(found["rows"]) == len(plain["rows"]) + 2
    assert sum("prices.csv" in w and "passed over" in w for w in found["warnings"]) == 2


@pytest.mark.parametrize("text", ["", "Traceback (most recent call last):\n"])
def test_a_table_that_a_crash_replaced_does_not_pass_a_gate(text):
    put("a/times.csv", samples())
    put("b/times.csv", text)
    assert "b/times.csv" in run("a", "b", *TIME, "--fail-on", "slow", status=2).stderr


def test_tables_of_different_names_do_not_pair_by_their_contents():
    put("a/add.csv", samples())
    put("b/softmax.csv", samples(3))
    found = [row["status"] for row in rows("a", "b", *TIME) if row["benchmark"] == "table"]
    assert sorted(found) == ["ADDED", "ADDED", "REMOVED", "REMOVED"]


def test_the_command_of_a_report_names_the_columns():
    assert "--value Triton --value Torch" in run(put("x.csv", triton()), "x.csv", *BOTH).stdout


@pytest.mark.parametrize(
    "column, before, after, status, gate",
    [
        ("spills", 0, 8, "SLOW", 1),
        ("spills", 8, 0, "FAST", 2),  # better only by a guess
        ("allocations", 8, 0, "FAST", 0),
        ("registers", 64, 66, "SLOW", 1),
        ("widgets", 0, 8, "SLOW", 1),
        ("latency", 8, 0, "????", 1),
        ("tflops", 8, 0, "????", 1),
        ("GB/s", 8, 0, "????", 1),
        ("time_ms", 8, 0, "????", 1),
    ],
)
def test_a_column_of_counts_is_exact_but_a_time_of_zero_fails(column, before, after, status, gate):
    put("x.csv", f"N,{column}\n1,{before}\n2,4\n")
    put("y.csv", f"N,{column}\n1,{after}\n2,4\n")
    words = "x.csv", "y.csv", "--value", column
    assert rows(*words, "-a", "N=1")[0]["status"] == status
    run(*words, "--fail-on", "regression", status=gate)
