"""Standing in for NVBench's scripts."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from nvbench_json import State, write_result
from program import NVTUI, edit, run, state, write


@pytest.fixture(autouse=True)
def pair(workspace):
    skipped = State({"N": 3}, skip_reason="no")
    for side, factor in (("x", 1), ("y", 1.1)):
        write_result(
            Path(side, "r.json"),
            {
                "one": [state(N=1), state(1e-4 * factor, N=2), skipped],
                "two": [state(N=1), state(1e-4 / factor, N=2)],
                side: [state()],
            },
        )
        write(f"{side}/deep/r.json", [state()], "deep")
        Path(side, "empty.json").touch()
        Path(side, f"only-{side}.json").write_text("not even JSON")


def compat(script, *arguments, **options):
    return run("--compat", script, "--no-color", *arguments, **options)


def totals(text):
    found = re.findall(r"^ *- (\w[\w ]*?) *(?:\(.*\))?: (\d+)", text.split("# Summary")[1], re.M)
    return [(label, int(count)) for label, count in found]


def marks(text):
    return re.findall(r"\| (\S+ \S+) +\|$", text, re.M)


def test_robust():
    text = compat("robust", "x", "y").stdout
    assert re.findall("^#.*", text, re.M) == [
        "# one",
        "## [0] Synthetic A1",
        "# two",
        "## [0] Synthetic A1",
        "# Summary",
    ]
    assert marks(text) == ["🔵 SAME", "🔴 SLOW", "🟡 ????", "🔵 SAME", "🟢 FAST"]
    assert totals(text) == [
        ("Total Matches", 5),
        ("Unchanged", 2),
        ("Improvement", 1),
        ("Regression", 1),
        ("Ambiguous", 0),
        ("Unknown", 1),
    ]
    assert marks(compat("robust", "x", "y", "--threshold-diff", 9.5).stdout) == ["🔴 SLOW", "🟡 ????"]


def test_gap_leaves_out_skipped_rows_and_takes_a_fraction():
    text = compat("gap", "x", "y").stdout
    assert marks(text) == ["🟡 UNDECIDED", "🔴 SLOW", "🟡 UNDECIDED", "🟢 FAST"]
    assert totals(text)[0] == ("Total Matches", 4) and ("Undecided", 2) in totals(text)
    text = compat("gap", "x", "y", "--threshold-diff", 0.095).stdout
    assert marks(text) == ["🔴 SLOW"] and "# two\n" in text


def test_noise_exits_with_its_failures_and_its_axes_are_for_all():
    assert totals(compat("noise", "x", "y", status=2).stdout) == [
        ("Total Matches", 4),
        ("Pass", 2),
        ("Unknown", 0),
        ("Failure", 2),
    ]
    filters = ("x", "y", "-b", "one", "-b", "two", "-a", "N=1")
    assert totals(compat("noise", *filters).stdout)[0] == ("Total Matches", 2)
    assert totals(compat("gap", *filters).stdout)[0] == ("Total Matches", 3)
    write("m.json", [state(N=n) for n in range(256)], sidecars=False)
    write("n.json", [state(2e-4, N=n) for n in range(257)], sidecars=False)
    compat("noise", "m.json", "n.json", status=255)


def test_no_gap_is_trusted_without_a_clock_unless_set():
    for name, time in (("m.json", 1e-4), ("n.json", 2e-4)):
        write(name, [State({}, times=[time] * 9)])
    text = compat("robust", "m.json", "n.json", "--display", "explain").stdout
    assert "    - missing_clock_rate: 1 (" in text and "`clk-miss` = missing_clock_rate" in text
    trusting = compat("robust", "m.json", "n.json", "--set", "clear_gap.without_clock=0.05")
    assert marks(trusting.stdout) == ["🔴 SLOW"]
    assert "without_clock" not in compat("robust", "--dump-config").stdout


@pytest.mark.parametrize(
    "states", [[state(N=1, M=1), state(N=2, M=1)], [state(N=1, M=1, Extra=0)], [state(M=1, N=1)]]
)
def test_states_must_match_to_the_letter(states):
    write("m.json", [state(N=1, M=1)])
    write("n.json", states)
    done = compat("robust", "m.json", "n.json", status=1)
    assert "the states do not match" in done.stderr and not done.stdout


def test_a_field_that_one_device_lacks_is_a_difference_only_to_the_scripts():
    edit("y/r.json", lambda root: root["devices"][0].pop("number_of_sms"))
    for sides in ("xy", "yx"):
        assert "number_of_sms (" in compat("gap", *sides, status=1).stderr
        assert "differ" not in run(*sides).stderr


def test_any_difference_in_the_devices_is_refused_unless_allowed():
    edit("y/r.json", lambda root: root["devices"][1].update(name="Unused"))
    assert "the devices differ" in compat("gap", "x", "y", status=1).stderr
    edit("y/r.json", lambda root: root["devices"][0].update(number_of_sms=1))
    for allowance in (["--ignore-devices"], ["--reference-devices", 0, "--compare-devices", 0]):
        assert (
            "## [0] Synthetic A1 vs. [0] Synthetic A1" in compat("gap", "x", "y", *allowance).stdout
        )


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ("x y --compare-devices 7", 1, "device 7"),
        ("x y --config none.toml", 1, "none.toml"),
        ("x nowhere", 1, "nowhere"),
        ("x y -a N", 1, "bad axis"),
        ("x y --nonsense", 2, "unknown option"),
        ("x y --bulk-debug-python f.py", 1, "--format json"),
    ],
)
def test_other_refusals(arguments, status, message):
    assert message in run(*arguments.split(), "--compat", "robust", status=status).stderr


@pytest.mark.parametrize(
    "link, script",
    [
        ("nvbench-compare-robust", "robust"),
        ("nvbench-compare-legacy", "noise"),
        ("nvbench_compare.py", "gap"),
    ],
)
def test_a_link_implies_its_script_in_colour(link, script):
    os.symlink(NVTUI, link)
    done = subprocess.run([f"./{link}", "x", "y"], capture_output=True, text=True)
    assert "\x1b[31mSLOW" in done.stdout
    assert done.stdout == run("--compat", script, "x", "y", status=done.returncode).stdout


def test_folders_in_which_nothing_pairs():
    os.remove("y/r.json")
    assert totals(compat("gap", "x", "y").stdout)[0] == ("Total Matches", 0)
    assert "of the same name" in compat("robust", "x", "y", status=1).stderr


def test_a_repeated_benchmark_is_compared_each_time():
    edit("y/r.json", lambda root: root["benchmarks"].append(root["benchmarks"][0]))
    assert marks(compat("gap", "x", "y").stdout).count("🔴 SLOW") == 2
