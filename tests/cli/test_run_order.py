"""--history: which entries of the folder are runs, and in what order."""

import os
import shutil
from pathlib import Path

import pytest
from program import edit, report, run, state, write

GATE = ("--fail-on", "regression")
BROKEN = "broken"
FUTURE = "2137-01-01"
UNSET = "1970-01-01T00:05:00Z"


def write_run(path, date=None, factor=1):
    """The date is text, a day of January 2026, None, or BROKEN for an unreadable run."""
    write(path, [state(1e-3 * factor)])
    if date == BROKEN:
        Path(path).write_text("{")
    elif date:
        text = date if isinstance(date, str) else f"2026-01-{date:02}"
        edit(path, lambda root: root["meta"].update(date=text))


def names(*arguments, status=0):
    runs = report("--history", "h", *arguments, *GATE, status=status)["runs"]
    return " ".join(each["name"].removesuffix(".json") for each in runs)


def test_dates_order_commits_across_zones():
    dates = ["2025-01-02T00:30:00+02:00", "2025-01-01T23:00:00Z", "2025/01/03-10:00:00"]
    for name, date in zip(["9f00aa1", "2f00aa1", "5f00aa1"], dates):
        write_run(f"h/{name}.json", date)
    runs = report("--history", "h")["runs"]
    assert [each["commit"] for each in runs] == ["9f00aa1", "2f00aa1", "5f00aa1"]
    assert runs[0]["date"] == "2025-01-01T22:30:00Z"


@pytest.mark.parametrize(
    "runs, dates, order, status",
    [
        ("1 2 3", [3, 2, 1], "3 2 1", 0),
        ("1 2 3 4", [1, 2, 4, 3], "1 2 4 3", 0),
        ("1 2 3 4", [1, 9, 3, 4], "1 3 4 2", 0),
        ("1 2 3 4", [2, 3, 4, 1], "4 1 2 3", 0),
        ("1 2 3 4", [3, 4, 1, 2], "3 4 1 2", 0),
        ("1 2 3", [5, 5, 5], "1 2 3", 0),
        ("1 2 3 4", [None, 1, None, 2], "1 2 3 4", 0),
        ("1 2 3 4", [BROKEN, 1, 2, None], "1 2 3 4", 0),
        # A run without a date keeps its place only where the dates agree with the numbers.
        ("1 2 3 4", [1, BROKEN, 4, 3], "1 2 4 3", 0),
        ("1 2 3 4", [1, None, 4, 3], "1 2 4 3", 0),
        ("1 2 3 4", [BROKEN, 3, 2, 1], "4 3 2 1", 2),
        ("1 2 3 4", [None, 3, 2, 1], "1 4 3 2", 2),
        ("1 2 8 9", [7, BROKEN, 5, 6], "8 9 1 2", 2),
        ("1 2 3 4", [3, 2, 1, None], "3 2 1 4", 2),
        ("a b c", [2, BROKEN, 1], "c a b", 2),
        ("a b c", [2, None, 1], "c b a", 2),
        # A shared date matters only if it decides which run is the latest.
        ("1 2 3 4", [1, 2, 3, 1], "1 4 2 3", 2),
        ("1 2 3 4", [9, 9, 3, 4], "3 4 1 2", 2),
        ("1 2 3 4", [1, 2, 1, 4], "1 3 2 4", 0),
        ("a b c", [2, 1, 1], "b c a", 0),
        ("a b c", [2, 2, 1], "c a b", 2),
        ("a-1 a-2 b", [2, 2, 1], "b a-1 a-2", 0),
        # So does a wrong clock.
        ("1 2 3 4", [1, 2, FUTURE, 4], "1 2 4 3", 2),
        ("1 2 3 4", [1, 2, 3, FUTURE], "1 2 3 4", 0),
        ("1 2 3 4", [1, 2, UNSET, 4], "3 1 2 4", 0),
        ("1 2 3 4", [2, 1, 3, UNSET], "4 2 1 3", 2),
        ("a b c", [FUTURE, 1, 2], "b c a", 2),
        ("a b c", [1, 2, UNSET], "c a b", 2),
    ],
)
def test_dates_outrank_names(runs, dates, order, status):
    for name, date in zip(runs.split(), dates):
        write_run(f"h/{name}.json", date)
    assert names(status=status) == order
    write_run("new.json")
    assert names("new.json") == order


@pytest.mark.parametrize("form", ["{}-{}-2026", "bench_{}.{}.2026", "{}{}2026"])
@pytest.mark.parametrize("newest, status", [("2026-02-01", 1), (None, 2), (BROKEN, 2)])
def test_day_first_names_do_not_hide_the_newest_run(form, newest, status):
    for day in range(27, 32):
        factor = 2 if (day, status) == (31, 1) else 1
        write_run(f"h/{form.format(day, '01')}.json", day, factor)
    name = form.format("01", "02")
    write_run(f"h/{name}.json", newest, factor=2)
    assert name in run("--history", "h", *GATE, status=status).stderr


@pytest.mark.parametrize(
    "runs, status",
    [
        ("30-01-2026 31-01-2026", 0),
        ("01-31-2026 02-01-2026", 0),
        ("2025-12-31 2026-01-01", 0),
        ("20251231 20260101", 0),
        ("01-02-2026 31-01-2026", 2),
        ("01-01-2026 12-31-2025", 2),
        ("01-01-2026 01-12-2025", 2),
        ("7-31-12-2025 8-01-01-2026", 0),
        ("17-31-12-2025 18-01-01-2026", 0),
        ("30-01-26 31-01-26", 0),
        ("01-02-26 31-01-26", 2),
        ("01-01-26 31-12-25", 2),
        ("25-12-31 26-01-01 26-01-31 26-02-01", 0),
        ("2026-01-31_03-10-15 2026-01-31_09-05-10", 0),
        ("100234 100301", 0),
        ("30-Jan-2026 31-Jan-2026", 0),
        ("01-Feb-2026 31-Jan-2026", 2),
        ("1february26 31january26", 2),
    ],
)
def test_dates_in_names_order_undated_runs_only_if_they_sort(runs, status):
    for name in runs.split():
        write_run(f"h/{name}.json")
    assert names(status=status) == runs


def test_a_run_is_dated_by_its_earliest_dated_round():
    for name, dates in {"1": (None, 5), "2": (4, 2), "3": (3, 4)}.items():
        for number, date in enumerate(dates, 1):
            write_run(f"h/{name}/round-{number}/x.json", date)
    assert names() == "2 3 1"
    assert "contradict their names" in run("--history", "h").stderr


def test_a_stale_or_a_late_round_does_not_move_its_run():
    for name, dates in {"1": (2, 4), "2": (3, 3), "3": (1, 5)}.items():
        for number, date in enumerate(dates, 1):
            write_run(f"h/{name}/round-{number}/x.json", date)
    assert names() == "1 2 3"


@pytest.mark.parametrize("runs", ["abcd", "2134", "4321"])
def test_a_stale_file_does_not_make_an_older_run_the_latest(runs):
    for day, name in enumerate(runs, 1):
        write_run(f"h/{name}/x.json", day)
        write_run(f"h/{name}/y.json", "2026-01-02T12:00" if day == 4 else day)
    assert "is not known" in run("--history", "h", *GATE, status=2).stderr


def write_folders(folder="h"):
    for number in (1, 2, 3):
        for name in "xy":
            write_run(f"{folder}/run-{number}/{name}.json")


def link_files(target, name, link):
    shutil.copytree(target, name, copy_function=lambda old, new: link(Path(old).resolve(), new))


@pytest.mark.parametrize(
    "link",
    [
        lambda: os.symlink("run-3", "h/latest"),
        lambda: os.symlink("run-2/", "h/v1.2"),
        lambda: os.symlink(Path("h/run-1").resolve(), "h/0"),
        lambda: os.symlink("run-3/x.json", "h/latest.json"),
        lambda: os.symlink(".", "h/all"),
        lambda: link_files("h/run-3", "h/latest", os.link),
        lambda: link_files("h/run-3", "h/latest", os.symlink),
    ],
)
def test_a_link_to_a_folder_or_into_it_is_no_run(link):
    write_folders()
    link()
    assert names() == "run-1 run-2 run-3"


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("real, other", [("run-3", "latest"), ("latest", "run-3")])
def test_the_numbered_name_of_a_file_survives(link, real, other):
    for name in ("run-1", "run-2", real):
        write_run(f"h/{name}.json")
    link(Path(f"h/{real}.json").resolve(), f"h/{other}.json")
    assert names() == "run-1 run-2 run-3"


def test_the_later_of_two_hard_links_survives():
    write_run("h/1.json")
    write_run("h/2.json")
    os.link("h/1.json", "h/3.json")
    assert names() == "2 3"


@pytest.mark.parametrize("new", ["h/latest", "newest", "copy"])
def test_new_through_a_link_is_not_its_own_baseline(new):
    write_folders()
    os.symlink("run-3", "h/latest")
    os.symlink("h/run-3", "newest")
    link_files("h/run-3", "copy", os.link)
    assert names(new) == "run-1 run-2"


def test_a_link_to_something_outside_is_a_run():
    write_folders("store")
    os.mkdir("h")
    for number, target in enumerate((1, 2, 1, 3), 1):
        os.symlink(f"../store/run-{target}", f"h/run-{number}")
    os.symlink("../store/run-3", "h/latest")
    os.symlink("run-2", "h/v1.2")
    assert names() == "run-1 run-2 run-3 run-4"


def test_a_failed_run_that_has_only_a_shared_file_is_still_a_run():
    write_folders()
    Path("h/run-1/setup.json").write_text("{}")
    os.mkdir("h/run-0")
    os.link("h/run-1/setup.json", "h/run-0/setup.json")
    assert names() == "run-0 run-1 run-2 run-3"
