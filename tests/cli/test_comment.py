"""The Markdown as a comment on a pull request: --brief, filtered views, and what stays text."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from gfm import render
from ncu_csv import Launch, raw
from nvbench_json import State
from program import SOURCE, run, state, write


def suite(folder, factor, benchmarks=40):
    for index in range(benchmarks):
        states = [state(1e-4 * factor(index), N=n) for n in range(6)]
        write(f"{folder}/{index}.json", states, sidecars=False)


def regressed_pair():
    suite("x", lambda index: 1)
    suite("y", lambda index: 1.1 + index / 50)


def brief(*arguments, most=27, status=0):
    text = run(*arguments, "--brief", status=status).stdout
    assert text.count("\n") <= most and "<details" not in text
    assert render(text).endswith("</code></pre>\n")
    return text


def test_a_large_suite_has_its_conclusion_findings_worst_rows_and_command():
    regressed_pair()
    text = brief("x", "y")
    conclusion = run("x", "y").stdout.splitlines()[2]
    parts = [conclusion, "240 slow", "Findings", " more (", "39.json: bench, N=", "nvtui x y\n"]
    positions = [text.index(part) for part in parts]
    assert positions == sorted(positions) and text.count("\n") >= 20


def test_the_findings_that_are_not_listed_are_counted_by_direction():
    suite("x", lambda index: 1)
    suite("y", lambda index: 1 if index > 24 else 0.7 if index < 5 else 1.1 + index / 50)
    findings = brief("x", "y").split("Findings\n")[1].split("\n\n")[0].splitlines()
    slower, faster = (sum(mark in line for line in findings) for mark in "🔴🟢")
    assert slower > faster > 0
    assert findings[-1].endswith(f" more ({20 - slower} slower, {5 - faster} faster)")


def test_a_finding_in_a_benchmark_of_one_row_names_no_region():
    write("x.json", [state(1e-4)])
    write("y.json", [state(1.5e-4)])
    assert "## Findings\n\n- 🔴 **+50.0%** bench\n" in run("x.json", "y.json").stdout


def test_rows_with_the_same_note_share_a_line():
    write("x.json", [state(N=n) for n in range(7)])
    skipped = [State({"N": n}, skip_reason="full" if n < 5 else "other") for n in range(6)]
    write("y.json", [*skipped, state(N=6)])
    notes = run("x.json", "y.json").stdout.split("</details>")[0].split("|\n\n")[-1]
    assert [line.split(": ")[0] for line in notes.splitlines() if line] == [
        "- N=0, N=1, N=2 and 2 more",
        "- N=5",
    ]


def test_the_largest_gain_stands_beside_many_losses():
    suite("x", lambda index: 1)
    suite("y", lambda index: 0.4 if index == 7 else 1.7 + index / 50)
    gains = brief("x", "y").split("Largest improvements\n")[1]
    assert gains.startswith("- **-60.0%** 7.json: bench")


def test_improvements_are_listed_where_nothing_is_slower():
    regressed_pair()
    assert "Largest improvements" in brief("y", "x")


@pytest.mark.parametrize("gate, status", [((), 0), (("--fail-on", "regression"), 2)])
def test_many_regressions_push_out_no_failure_or_unreadable_file(gate, status):
    regressed_pair()
    for index in range(10):
        Path(f"y/{index}.json").write_text("{")
    for index in range(10, 15):
        write(f"y/{index}.json", [state(N=0)], sidecars=False)
    lines = brief("x", "y", *gate, status=status, most=30).splitlines()
    for label, count in ("unreadable", 10), ("failed", 5):
        own = [line for line in lines if line.startswith(f"- {label}: ")]
        assert own and own[-1].endswith(f"(and {count - len(own)} more)")
    assert bool(gate) == any(line.startswith("- slower: ") for line in lines)


def test_every_kind_of_reason_why_a_gate_failed_is_named():
    text = brief("a", "b", "--fail-on", "regression,added,fast", status=1, most=30)
    assert "--fail-on fast,added,regression failed:" in text
    assert all(f"\n- {label}: " in text for label in ("slower", "failed", "fast", "added"))
    assert text.count("Out of device memory") == 1


def test_sixteen_variants_have_the_top_of_the_ranking_and_their_problems():
    names = [f"v{variant}" for variant in range(16)]
    for variant, name in enumerate(names):
        suite(name, lambda index: 1 + variant / 10, benchmarks=20)
    text = brief(*names)
    assert f"|\n\nand {16 - text.count('| v') + text.count('| vs ')} more\n" in text
    Path("v9/3.json").write_text("{")
    text = brief(*names, "--fail-on", "regression", status=2, most=30)
    assert "|    1 | v0 " in text and "Dispatch rules" in text
    assert "- unreadable: v9 against v0: v9/3.json" in text and "- slower: v1 against v0" in text


def test_a_variant_that_failed_is_named():
    for name in "xyz":
        for number in 1, 2:
            states = [state(N=n) for n in range(1 if (name, number) == ("z", 2) else 3)]
            write(f"{name}/round-{number}/r.json", states)
    assert "- failed: z reported an error, or lacks some of its runs" in brief("x", "y", "z")


def test_a_history_has_its_change_points_and_the_latest_run():
    subprocess.run([sys.executable, "-B", SOURCE / "fixtures/nightly.py", "h"], check=True)
    text = brief("--history", "h")
    assert "Change points\n- run " in text and "Latest: run 30" in text


def test_kernels_have_the_gpu_time():
    for side, factor in ("x", 1), ("y", 2):
        launches = [Launch(f"kernel{n}(int)", 1000 * (n + 10) * factor) for n in range(60)]
        Path(f"{side}.csv").write_text(raw(*launches))
    text = brief("x.csv", "y.csv")
    assert "Total GPU time" in text and "kernel59" in text and "other kernels" in text


@pytest.mark.parametrize("limit", [64, 200, 400, 700, 1000])
def test_it_also_keeps_to_max_bytes(limit):
    Path("b/copy.json").write_text("{")
    text = run("a", "b", "--brief", "--max-bytes", limit).stdout
    assert len(text.encode()) <= limit and "incomplete" in text.lower()


@pytest.mark.parametrize("other", [("-o", "x.csv"), ("--format", "json")])
def test_it_is_only_for_markdown(other):
    assert "--brief is for Markdown" in run("a", "b", "--brief", *other, status=2).stderr


@pytest.mark.parametrize(
    "filters, said",
    [
        (("-f", "copy"), "33 of the 41 rows are left out: 33 by the regex 'copy'. "
         "Of those, 4 are slow and 1 failed."),
        (("-f", "sort", "--status", "slow"), "37 of the 41 rows are left out: 17 by the regex "
         "'sort', 20 by the status filter (slow). Of those, none is slow and 1 failed."),
    ],
)
@pytest.mark.parametrize("form", [(), ("--brief",), ("--group-by", "Elements")])
def test_a_filtered_view_says_under_its_title_what_is_left_out(filters, said, form):
    assert run("a", "b", *filters, *form).stdout.splitlines()[2] == f"**Filtered view.** {said}"


def test_so_do_variants_and_a_lone_result_but_no_whole_view():
    shutil.copytree("b", "c")
    for paths in ("a",), ("a", "b", "c"):
        assert "by the regex 'copy'" in run(*paths, "-f", "copy").stdout.splitlines()[2]
        assert "Filtered" not in run(*paths, "-f", ".").stdout


def test_only_changed_thresholds_are_listed():
    assert "clear_gap" not in run("a", "b").stdout
    text = run("a", "b", "--preset", "strict", "--set", "clear_gap.relative=7%").stdout
    assert "- Rule: robust, strict preset, `clear_gap.relative=0.07`\n" in text


@pytest.mark.parametrize(
    "name, is_code",
    [
        ("GH-12", True),
        ("after-gh-7", True),
        ("3fa9c21", True),
        ("main.3FA9C21", True),
        ("b87b9aae14ff14a7887a6bbaa9731b9a8760555d", True),
        ("high-12", False),
        ("GH-x", False),
        ("facade", False),
        ("16777216", False),
        ("x3fa9c21", False),
    ],
)
def test_what_github_would_link_is_set_as_code(name, is_code):
    write("x.json", [state(Name=name)], name)
    text = run("x.json", "x.json", "--label", name).stdout
    for in_code in f"# `{name}` ", f"<summary><code>{name}</code>", f"| `{name}` ":
        assert (in_code in text) == is_code
