"""check.py can fail: it compares the program with itself behind a wrapper that breaks a promise."""

import shlex
import subprocess
import sys
from pathlib import Path

import check as checker
import pytest
from corrections import CORRECTIONS, STEPS, Correction, upgraded
from differences import json_differences
from ncu_stand_in import write_program
from program import NVTUI, SOURCE

PAIR = "nvtui fixtures/before fixtures/after"
JSON = f"{PAIR} --rule gap --format json"
FORCED = '[ "$1" != against ] || set -- "$@" --force; exec "$nvtui" "$@"'


def check(wrapper, case, *options):
    new = write_program("wrapper", f"#!/bin/sh\nnvtui={shlex.quote(NVTUI)}\n{wrapper}\n")
    words = [NVTUI, new, "--source", SOURCE, "--work", "work", f"-k={case}", *options]
    return subprocess.run(
        [sys.executable, "-B", checker.__file__, *words], capture_output=True, text=True
    )


def edited(script):
    return f'"$nvtui" "$@" | sed {shlex.quote(script)}'


@pytest.mark.parametrize(
    "wrapper, case, complaint",
    [
        (edited('s/"reason": "[a-z_]*", //'), JSON, "].reason: missing"),
        (edited('s/"total": 40/"total": 39/'), JSON, "json.summary.total: 40 became 39"),
        (edited('s/"schema": 1/"schema": "1"/'), JSON, "json.schema: type number became str"),
        (edited("1s/^/new,/"), f"{PAIR} --format csv", "csv columns"),
        ('"$nvtui" "$@"; exit 0', f"{PAIR} --fail-on finding", "exit status: 1 became 0"),
        ('exec "$nvtui" "$@"', "nvbench-compare-legacy fixtures/", "exit status"),
        ('exec "$nvtui" --absent', "--keep-aslr", "an option is no longer known"),
        (FORCED, "stored bisection of", "measured again"),
        ("exit 2", "stored rounds of", "exited with 2"),
        ('exec "$nvtui" "$@" --no-color', f"{PAIR} --compat noise", "stdout, line"),
    ],
)
def test_a_broken_promise_fails(wrapper, case, complaint):
    done = check(wrapper, case)
    assert done.returncode == 1 and complaint in done.stdout, done.stdout + done.stderr


def test_an_added_key_passes_unless_the_bytes_must_be_the_same():
    wrapper = edited('s/"schema": 1/&, "added": 2/')
    assert check(wrapper, JSON).returncode == 0
    assert "stdout, line 1" in check(wrapper, JSON, "--exact").stdout


def test_a_word_that_matches_no_case_fails():
    done = check("", "no such case")
    assert done.returncode == 1 and "No case has" in done.stderr


def test_repeated_runs_may_change_values_but_not_keys_types_or_rows():
    def differences(*rows):
        return list(json_differences({"rows": [row]}, {"rows": list(rows)}, False))

    row = {"benchmark": "sum", "diff": 0.5, "ref": {"runs": 3}, "cmp": None}
    assert differences({**row, "diff": 1}) == []
    assert differences({**row, "diff": "1"}) == ["json.rows[].diff: type number became str"]
    assert differences({**row, "ref": {}}) == ["json.rows[].ref.runs: missing"]
    assert "lost" in differences()[0]


def test_an_added_row_is_a_difference_and_hides_no_other():
    row = {"benchmark": "sum", "diff": 0.5, "ref": {"runs": 1}, "cmp": None}
    added = {**row, "benchmark": "sort", "status": "SKIP"}
    assert list(
        json_differences({"rows": [row]}, {"rows": [added, {**row, "diff": 1}]}, False)
    ) == [
        "json.rows: added SKIP row, failure: None",
        "json.rows[0].diff: 0.5 became 1",
    ]


def test_a_correction_excuses_only_the_difference_that_it_names(monkeypatch):
    monkeypatch.setattr(checker, "CORRECTIONS", [Correction("An entry", "gap", r"\.noise:")])
    found = ["json.noise: 1 became 2", "json.diff: 1 became 2"]
    assert list(checker.uncorrected("--rule gap", found, set())) == found[1:]
    assert list(checker.uncorrected("--rule robust", found, set())) == found


def test_a_lost_finding_is_told_apart_from_another_region():
    def differences(*findings):
        old, new = ({"rows": [], "findings": list(each)} for each in ([finding], findings))
        return list(json_differences(old, new, False))

    finding = {"file": "a.json", "benchmark": "sum", "status": "SLOW", "confirmed": 2, "rows": 2}
    assert differences(finding) == []
    assert differences({**finding, "rows": 3}) == ["json.findings: other regions or figures"]
    assert differences({**finding, "rows": "2"}) == ["json.findings[].rows: type number became str"]
    assert "json.findings: lost SLOW in a.json: sum" in differences()


@pytest.mark.parametrize(
    "command, expected",
    [
        ("nvtui a b", "nvtui --rule robust a b"),
        ("nvtui against main", "nvtui against --rule robust main"),
        ("nvtui a b --preset strict", "nvtui a b --preset strict"),
        ("nvtui a b --compat gap", "nvtui a b --compat gap"),
        ("nvbench_compare.py a b", "nvbench_compare.py a b"),
    ],
)
def test_only_a_command_that_chose_no_rule_is_given_one(command, expected):
    assert upgraded(command) == expected


def test_the_changelog_has_an_entry_for_every_step_and_correction():
    changelog = (Path(SOURCE) / "CHANGELOG.md").read_text()
    entries = {each.entry for each in (*STEPS, *CORRECTIONS)}
    assert {entry for entry in entries if f"**{entry}.**" not in changelog} == set()
