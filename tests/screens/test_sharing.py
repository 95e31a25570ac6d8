"""Export and the clipboard."""

import base64
import re
import shlex
from pathlib import Path

import pytest
from program import edit, needs_cairo, run, state, write
from terminal import Terminal, eventually


def test_export_is_byte_for_byte_the_report_of_the_same_view():
    with Terminal("a", "b") as terminal:
        terminal.type("/sort\naElements>=2^20\n+s\tjj\ntkljjjl\ne\n")
        terminal.wait("Wrote")
    wanted = run(
        "a",
        "b",
        "-f",
        "sort",
        "-a",
        "Elements>=2^20",
        "--threshold-diff",
        "0.5",
        "--sort",
        "diff",
        "--preset",
        "strict",
        "--focus",
        "sort/keys.json:radix",
        "--focus-devices",
        "0,0",
        "--format",
        "md",
    ).stdout
    assert "SLOW" in wanted and Path("nvtui-report.md").read_bytes() == wanted.encode()


def test_it_asks_before_replacing_and_survives_a_failure():
    Path("old.md").write_text("old")
    with Terminal("a", "b") as terminal:
        terminal.type("eold.md\n")
        terminal.wait("Overwrite")
        terminal.type("nold.md/folder.md\n")
        terminal.wait("cannot write old.md/folder.md")
        terminal.type("ea/copy.json\ny")
        terminal.wait("one of the inputs")
        assert Path("old.md").read_text() == "old"
        terminal.type("eold.md\ny")
        terminal.wait("Wrote 41 rows to old.md")
    assert Path("old.md").read_text("utf-8") == run("a", "b").stdout


def test_copying_under_tmux():
    edit(
        "b/sort/keys.json",
        lambda root: root["meta"].update(
            argv=shlex.split(
                "./sort --timeout 9 -d 1 --jsonbin b/keys.json -b other --min-samples 1 "
                "-b 0 -a T=I8 --no-batch"
            )
        ),
    )
    with Terminal("a", "b") as terminal:
        terminal.type("y")
        terminal.wait("Copied 41 rows")
        assert terminal.tmux("show-buffer") == run("a", "b").stdout
        terminal.type("Y")
        terminal.wait("Copied to tmux")
        assert terminal.tmux("show-buffer") == (
            "./sort --jsonbin nvtui-rerun.json --timeout 9 -b radix --no-batch -d 0 "
            "-a 'T{ct}=F64' -a 'Elements{io}[pow2]=28'"
        )


def test_copying_by_osc_52():
    with Terminal("a", "b", environment="env -u TMUX -u TERM_PROGRAM") as terminal:
        raw = Path("raw").resolve()
        raw.touch()
        terminal.tmux("pipe-pane", f"cat >{raw}")
        terminal.type("y")
        terminal.wait("OSC 52")
        sent = eventually(lambda: re.search(b"\x1b]52;c;(.*)\a", raw.read_bytes()))
        assert base64.b64decode(sent[1], validate=True).decode() == run("a", "b").stdout


def test_the_extension_picks_the_format():
    with Terminal("a", "b") as terminal:
        terminal.type("vvvev.md\nev.csv\nev.json\n")
        terminal.wait("Wrote 41 rows to v.json", "Reason", "beyond-tol")
    for kind in ("md", "csv", "json"):
        run("a", "b", "--display", "explain", "-o", f"wanted.{kind}")
        assert Path(f"v.{kind}").read_bytes() == Path(f"wanted.{kind}").read_bytes()


@needs_cairo
def test_the_chart_on_screen_can_be_exported():
    with Terminal("a", "b") as terminal:
        terminal.type("ebars.png\n\nesamples.png\n")
        terminal.wait("Wrote the histograms")
    run("a", "b", "--plot")
    assert Path("bars.png").read_bytes() == Path("nvbench_compare.png").read_bytes()
    assert Path("samples.png").read_bytes()[:4] == b"\x89PNG"


@pytest.mark.parametrize(
    "keys, options",
    [("7", "--tolerance 7"), ("kljjjlj7", "--preset strict --set clear_gap.relative=0.07")],
)
def test_thresholds_are_saved_as_a_config_file(keys, options):
    with Terminal("a", "b") as terminal:
        terminal.type(f"t{keys}\ns\n")
        terminal.wait("Wrote the thresholds")
    assert Path("nvtui.toml").read_text() == run("--dump-config", *options.split()).stdout


def test_a_report_too_long_for_a_comment_says_so():
    write("r.json", [state(N=n) for n in range(1200)], sidecars=False)
    with Terminal("r.json", "r.json", size=(80, 24)) as terminal:
        terminal.type("e")
        terminal.wait("md html csv json png svg pdf")
        terminal.type("x.md\n")
        terminal.wait("Wrote 1200 rows", "Too long for a GitHub comment")
        terminal.type("ex.csv\n")
        terminal.wait("Wrote 1200 rows to x.csv", gone=["Too long"])
        terminal.type("e\t")
        terminal.wait("Tab fit a GitHub comment")
        terminal.type("\t")
        terminal.wait("Export what fits a GitHub comment to: nvtui-report.md")
        terminal.type("\n")
        terminal.wait("to nvtui-report.md", gone=["Too long"])
    wanted = run("r.json", "r.json", "--max-bytes", 65000).stdout
    assert Path("nvtui-report.md").read_text("utf-8") == wanted


def test_the_prompt_offers_the_short_form():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.type("/sort\ne")
        terminal.wait("Tab shorter forms")
        terminal.type("\tshort.csv\n")
        terminal.wait("A short form is Markdown or HTML")
        terminal.type("eshort.md\t\n")
        terminal.wait("Wrote the short form of 24 rows to short.md")
        terminal.type("e\t\t\twhole.md\n")
        terminal.wait("Wrote 24 rows to whole.md")
    assert Path("short.md").read_text("utf-8") == run("a", "b", "-f", "sort", "--brief").stdout
    assert Path("whole.md").read_text("utf-8") == run("a", "b", "-f", "sort").stdout
    assert not Path("short.csv").exists()


def test_what_only_the_robust_rule_has_read_is_in_no_other_rules_export():
    clocks = Path("b/sort/keys.json-freqs-bin/11.bin")
    clocks.write_bytes(bytes(clocks.stat().st_size))
    with Terminal("a", "b") as terminal:
        for keys, rule in ("l", "robust"), ("l", "gap"), ("hh", "interval"):
            terminal.type(f"tk{keys}\ne{rule}.json\n")
            terminal.wait(f"Wrote 41 rows to {rule}.json")
    for rule in ("robust", "gap", "interval"):
        wanted = run("a", "b", "--rule", rule, "--format", "json").stdout
        assert Path(f"{rule}.json").read_text("utf-8") == wanted
        assert ("11.bin is unusable" in wanted) == (rule == "robust")
