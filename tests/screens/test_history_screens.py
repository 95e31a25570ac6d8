"""A history in the explorer, at 80x24."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from program import SOURCE, run
from terminal import Terminal, eventually


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    subprocess.run([sys.executable, "-B", SOURCE / "fixtures/nightly.py", folder], check=True)
    return folder


def test_from_a_change_point_to_its_samples_and_back(demo):
    with Terminal("--history", demo, size=(80, 24)) as terminal:
        terminal.wait("5 change points, ", " spike", "driver changed", "creep", "return")
        terminal.wait("▁▁▂▂▂▃▃▄▅▅▅▆")
        terminal.press("F", "j", "j", "Enter")
        terminal.wait("4 rows, latest run")
        terminal.press("Enter")
        terminal.wait("run 17,", "from the previous level", "--bisect -b scan", "<=2^22'", "░")
        terminal.press("h")
        terminal.wait("run 16,", "from its level", gone=["--bisect"])
        terminal.press("g", "Enter")
        terminal.wait("no earlier run")
        terminal.press("NPage", "Enter")
        terminal.wait("runs 1-16 → runs 17-30", "4 slow")
        terminal.press("q")
        terminal.wait("run 17,", "Enter compare here")
        terminal.press("q", "?")
        terminal.wait("History", "creep")


def test_a_creep_opens_as_its_first_level_against_its_last(demo):
    with Terminal("--history", demo, size=(80, 24)) as terminal:
        terminal.wait("5 change points")
        terminal.press("F", *"jjjjj")
        terminal.wait(" 6/", "o compare before and after")
        terminal.press("o")
        terminal.wait("runs 1-4 → runs 20-30", "8 rows", "4 slow")
        terminal.press("q")
        terminal.wait(" 6/", "o compare before and after")


def test_an_export_is_the_report(demo):
    with Terminal("--history", demo, size=(80, 24)) as terminal:
        terminal.press("V")
        terminal.wait("not available in a history")
        terminal.press("e")
        terminal.type(f"{Path.cwd()}/view.md\n")
        eventually(Path("view.md").exists, terminal.text)
    assert Path("view.md").read_text() == run("--history", demo).stdout


def test_watching_takes_in_a_new_run(demo):
    runs = sorted(demo.iterdir())
    Path("h").mkdir()
    for folder in runs[:17]:
        Path("h", folder.name).symlink_to(folder)
    with Terminal("--history", Path("h").resolve(), "--watch", size=(80, 24)) as terminal:
        terminal.wait("17 runs", "latest", "Slower")
        Path("h", runs[17].name).symlink_to(runs[17])
        terminal.wait("18 runs", "+11")


def test_watching_does_not_reload_for_a_link_to_a_run(demo):
    Path("h").mkdir()
    for folder in sorted(demo.iterdir())[:3]:
        Path("h", folder.name).symlink_to(folder)
    Path("h/latest").symlink_to(folder.name)
    with Terminal("--history", Path("h").resolve(), "--watch") as terminal:
        terminal.wait("3 runs")
        time.sleep(2.5)  # several polls
        terminal.wait("3 runs", gone=["Reloaded"])


def test_labels_name_the_history_and_not_the_runs_opened_from_it(demo):
    labels = ("--label", "past", "--label", "new")
    with Terminal("--history", demo, *labels, size=(80, 24)) as terminal:
        terminal.wait("past → new", "5 change points")
        terminal.press("F", *"jjjjj")
        terminal.wait(" 6/", "o compare before and after")
        terminal.press("o")
        terminal.wait("runs 1-4 → runs 20-30", gone=["past → new"])


def test_a_sparkline_leaves_a_gap_above_it_and_colours_what_changed(demo):
    with Terminal("--history", demo, "-b", "scan", size=(80, 24)) as terminal:
        text = terminal.wait("▁▁▁▁▁▁▁▁▁▆▆▆▆▆▆▆")
        assert not set("▇█") & set(text)
        terminal.press("G")  # the cursor's row has no colours
        coloured = "▁" * 9 + "\033[38;5;167m" + "▆" * 7
        eventually(lambda: coloured in terminal.text(colors=True), terminal.text)


def test_columns_too_wide_for_the_screen_leave_their_room_to_the_interval(h200):
    with Terminal("--history", h200 / "before", "-b", "transpose", size=(80, 24)) as terminal:
        terminal.type("vvv")
        terminal.wait("Columns: explain", "Reason", "95% Interval", gone=["Lo / Ce / Hi"])


def test_a_suite_that_lags_shows_its_own_latest_run():
    def entry(day, value):
        benches = [{"name": "x", "value": value, "unit": "ns"}]
        return {"commit": f"abc{day:04}", "date": 1.7e9 + day, "tool": "cargo", "benches": benches}

    suites = {
        "gpu": [entry(day, 100 if day < 6 else 200) for day in range(0, 10, 2)],
        "cpu": [entry(day, 100) for day in range(12)],
    }
    Path("data.js").write_text(json.dumps({"entries": suites}))
    with Terminal("--history", Path("data.js").resolve(), size=(120, 50)) as terminal:
        terminal.wait("run 9, abc0008", "Latest entry, run 9: SLOW")
        terminal.press("Enter", "G")
        terminal.wait("run 9, abc0008", "200.000 ns", "Enter compare here")
        terminal.press("Enter")
        terminal.wait("→ run 9, abc0008")
