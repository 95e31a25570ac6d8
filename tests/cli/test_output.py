"""Reports, where they are written, and the exit status."""

import json
import os
import re
import resource
from pathlib import Path

import pytest
from gfm import render, tables, text_of
from nvbench_json import State
from program import report, run, state, write

HOSTILE = [
    "cub::Sum<int>",
    "a|b",
    "a\\|b",
    "`x`",
    "**bold**",
    "_x_",
    "@octocat",
    "#12",
    "GH-12",
    "fix-3fa9c21",
    ":tada:",
    "<script>",
    "&amp;",
    "[a](b)",
    "![a](b)",
    "www.example.com",
    "$x$",
    "~~x~~",
    "end\\",
    " padded ",
    "日本語",
    "snake_case",
]


def test_markdown_has_totals_then_tables_then_warnings_then_the_command():
    os.remove("b/copy.json-bin/0.bin")
    text = run("a", "b").stdout
    parts = [
        "40 rows compared",
        "4 slow",
        "Geometric mean",
        "Largest regressions",
        "**+12.0%** sort/keys.json: radix, T=F64",
        "Largest improvements",
        "<summary>sort/keys.json: radix, [0] Synthetic A1",
        "Ref Time | Ref Noise |",
        "🔴 SLOW",
        "- added: 1 state",
        "Warnings",
        "- copy.json: memcpy Elements=2^16: sidecar",
        "Devices: [0]",
        "Rule: interval, tolerance 2%\n",
        "\nnvtui a b\n",
    ]
    positions = [text.index(part) for part in parts]
    assert positions == sorted(positions)
    assert text.count("| Status") == 6 and "\x1b" not in text
    assert "\x1b[31mSLOW" in run("a", "b", "--color", "always").stdout


def test_names_read_as_written_and_do_nothing():
    write("x.json", [state(**{"K|<v>": value}) for value in HOSTILE], "<b>@team</b> *x*")
    page = render(run("x.json", "x.json").stdout)
    [table] = tables(page)
    assert [row[0] for row in table] == ["K|<v>", *HOSTILE]
    assert {len(row) for row in table} == {9} and "<b>@team</b> *x*" in text_of(page)
    outside_code = re.sub(r"<code.*?</code>", "", page, flags=re.S)
    assert not re.search(r"@|#\d|GH-|3fa9c21|:tada:|\$|<(a|img|em|b|del|script)\b", outside_code)


@pytest.mark.parametrize("kind", ["md", "json", "csv"])
def test_no_escape_sequence_gets_out(kind):
    write("\x1b[2J.json", [state(**{"\x1b]0;": "\x9b1m\n"})], "\x07")
    done = run("\x1b[2J.json", "\x1b[2J.json", "--format", kind, "-b", "\x07", "-b", "\\x07")
    assert "SAME" in done.stdout
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", done.stdout + done.stderr)


def test_json_keeps_every_bit():
    write("x.json", [state(0.1 + 0.2, N=2**53 + 1)])
    summaries = json.loads(Path("x.json").read_text())["benchmarks"][0]["states"][0]["summaries"]
    [median] = [s["data"][0]["value"] for s in summaries if s["tag"].endswith("median")]
    [row] = report("x.json", "x.json", "--rule", "robust")["rows"]
    assert (row["ref"]["center"], row["axes"]["N"], row["ref"]["samples"]) == (
        float(median),
        2**53 + 1,
        40,
    )


def test_output_takes_its_format_from_the_extension_and_keeps_mode_and_links():
    Path("real.json").touch(0o600)
    os.symlink("real.json", "out.json")
    assert run("a", "b", "-o", "out.json").stdout == ""
    assert json.loads(Path("real.json").read_text()) == report("a", "b")
    assert os.path.islink("out.json") and os.stat("real.json").st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["r.xlsx", "r.DOCX", "r.json.gz"])
def test_a_format_that_reports_lack_is_an_error_unless_another_is_named(name):
    assert f"{name}: a report cannot be " in run("a", "b", "-o", name, status=2).stderr
    assert not Path(name).exists()
    run("a", "b", "-o", name, "--format", "md")
    assert Path(name).read_text().startswith("# a → b")


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    Path("out.md").write_text("old")
    done = run(
        "a",
        "b",
        "-o",
        "out.md",
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert "cannot write out.md" in done.stderr
    assert Path("out.md").read_text() == "old" and sorted(os.listdir()) == ["a", "b", "out.md"]


@pytest.mark.parametrize("path", ["a/copy.json", "b/../b/copy.json-freqs-bin/3.bin"])
def test_an_input_is_never_written_to(path):
    before = Path(path).read_bytes()
    assert "one of the inputs" in run("a", "b", "-o", path, status=2).stderr
    assert Path(path).read_bytes() == before


@pytest.mark.parametrize("words", [("a", "b"), ("a", "--list-metrics"), ("--dump-config",)])
class TestEveryOutput:
    def test_makes_its_folder(self, words):
        assert run(*words, "-o", "new/deep/out.txt").stdout == ""
        assert Path("new/deep/out.txt").read_text() == run(*words).stdout

    def test_can_be_json(self, words):
        run(*words, "-o", "out.json")
        assert json.loads(Path("out.json").read_text()) == report(*words)

    @pytest.mark.parametrize("path", ["my.toml", "link", ".nvtui.toml", "a/.nvtui.toml"])
    def test_spares_the_config(self, words, path):
        os.symlink("my.toml", "link")
        for name in "my.toml", ".nvtui.toml", "a/.nvtui.toml":
            Path(name).write_text("version = 1\n")
        done = run(*words, "--config", "my.toml", "-o", path, status=2)
        assert "is a config file" in done.stderr and Path(path).read_text() == "version = 1\n"

    def test_spares_an_input(self, words):
        paths = ["a/copy.json", "b/copy.json"] if "a" not in words else []
        assert "one of the inputs" in run(*words, *paths, "-o", "a/copy.json", status=2).stderr

    @pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/{}", "/proc/self/fd/{}"])
    def test_is_added_to_an_open_file(self, words, path):
        with open("log", "wb", buffering=0) as log:
            log.write(b"before\n")
            options = {"stdout": log} if "stdout" in path else {"pass_fds": [log.fileno()]}
            run(*words, "-o", path.format(log.fileno()), **options)
            log.write(b"after\n")
        assert Path("log").read_text() == f"before\n{run(*words).stdout}after\n"


def test_the_listings_in_json():
    settings = report("--dump-config", "--set", "clear_gap.relative=0.25", "--alias", 'x.y=a"b')
    assert settings["version"] == 1 and settings["clear_gap.relative"] == 0.25
    assert 'a"b' in settings.values()
    metrics = report("a", "b", "--list-metrics")["metrics"]
    lines = run("a", "b", "--list-metrics").stdout.split("\n\n")[0].splitlines()[1:]
    assert [line.split()[0] for line in lines] == [metric["name"] for metric in metrics]
    first = [str(metrics[0][key]) for key in ("unit", "better", "ref_states", "cmp_states")]
    assert first == lines[0].split()[1:5] and first[:2] == ["s", "less"]


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not():
    reader, writer = os.pipe()
    os.close(reader)
    assert run("a", "b", stdout=writer).stderr == ""
    os.close(writer)
    with open("/dev/full", "w") as full:
        assert "No space left" in run("a", "b", stdout=full, status=2).stderr


@pytest.mark.parametrize(
    "options, status",
    [
        ("slow", 1),
        ("removed", 0),
        ("fast,added -b base", 1),
        ("slow -b memcpy", 0),
        ("slow -b radix --threshold-diff 20", 0),
        ("slow -b typo", 2),
    ],
)
def test_fail_on_looks_at_the_view(options, status):
    assert "nvtui a b" in run("a", "b", "--fail-on", *options.split(), status=status).stdout


def test_a_gate_does_not_pass_when_every_state_has_begun_to_fail():
    write("x.json", [state(N=1)])
    write("y.json", [State({"N": 1}, skip_reason="illegal address")])
    text = run("x.json", "y.json", "--fail-on", "slow", status=2).stdout
    assert "No row could be judged" in text and "began to be skipped: illegal address" in text
