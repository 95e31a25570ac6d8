"""A pass is earned: what must hold for any suite, in every format and layout.

To add a format, add its writer to FORMATS in writers.py. A failure names its seed and leaves its
files behind. NVTUI_SEEDS=0-99 runs more seeds, and NVTUI_SEEDS=7 runs one.
"""

from dataclasses import replace
from fnmatch import fnmatch

import pytest
from layouts import LAYOUTS, Case, seeds
from suites import retuned, shuffled, with_row
from writers import FORMATS

# Two exceptions hold for every format, so no suite has them:
# - A GPU time must change by 0.25 us, which one under 125 ns does not when it is tripled.
# - An input in which no row has a value is incomplete, even against itself.
# These are the others, as patterns for the format, the layout and the check.
EXCEPTIONS = [
    # The unit is part of the column's name, which --value gives for both sides.
    ("table", "*", "mixed units"),
    ("table-rates", "*", "mixed units"),
    ("table-wide", "*", "mixed units"),
    # Tests pair by their full names, which hold every parameter, so none can tell the sides apart.
    ("pytest*", "versus", "*"),
    ("gbench-csv", "versus", "*"),
    # A kernel's launches pair by position, so their order is data. The order of kernels is not.
    ("ncu-*", "*", "order of states"),
    ("nsys-trace", "*", "order of states"),
    ("kineto*", "*", "order of states"),
    # A traced kernel can be shorter than the timer's tick, so zero is an ordinary duration.
    ("nsys-*", "*", "zero"),
    ("kineto*", "*", "zero"),
    ("rocprof-launches", "*", "zero"),
]

DISPLAY_FILTERS = [
    ("--status", "fast"),
    ("--status", "same,ambg"),
    ("--threshold-diff", "1000"),
    ("--sort", "name", "--reverse"),
    ("--group-by", "N"),
]

every_format = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)


def is_excepted(case, check):
    names = (case.form.name, case.layout.name, check)
    return any(all(map(fnmatch, names, patterns)) for patterns in EXCEPTIONS)


def cases(form, check, count):
    for seed in seeds(count):
        for layout in LAYOUTS:
            case = Case(form, layout, seed)
            if not is_excepted(case, check):
                yield case


def changed_sides(case):
    suites = [retuned(case.rng, case.suite) for _ in range(1, case.layout.sides)]
    return [case.ref, *map(case.measure, suites)]


@every_format
def test_an_input_passes_against_itself(form):
    for case in cases(form, "itself", 3):
        outcome = case.against_ref(case.ref)
        assert outcome.status == 0, case.describe("it does not pass against itself")
        assert not outcome.having("SLOW") | outcome.having("FAST"), case.describe("a row changed")


@every_format
def test_a_tripled_row_never_passes(form):
    for case in cases(form, "tripled", 2):
        for index, row in enumerate(case.ref[0]):
            outcome = case.against_ref(with_row(case.ref, index, lambda row: row.scaled(3)))
            assert outcome.status in (1, 3), case.describe(f"{row.name} is tripled")


@every_format
def test_a_spoiled_row_never_passes(form):
    for fault in form.faults:
        for case in cases(form, fault, 1):
            index = case.rng.randrange(len(case.suite))
            for only_run in (None, case.rng.randrange(case.runs))[: case.runs]:
                cmp = with_row(case.ref, index, lambda row: replace(row, fault=fault), only_run)
                what = f"{case.ref[0][index].name} is spoiled ({fault})"
                assert case.against_ref(cmp).status in (1, 2), case.describe(what)


@every_format
def test_a_removed_row_never_passes(form):
    """An application may do without a kernel, so there it takes an option."""
    options = ("--fail-on", "removed") if form.is_application else ()
    for case in cases(form, "removed", 2):
        index = case.rng.randrange(len(case.suite))
        for only_run in (None, case.rng.randrange(case.runs))[: 1 if options else case.runs]:
            cmp = with_row(case.ref, index, lambda row: None, only_run)
            what = f"{case.ref[0][index].name} is removed"
            assert case.against_ref(cmp, *options).status in (1, 2), case.describe(what)


@every_format
def test_swapping_the_sides_swaps_slow_and_fast(form):
    changes = 0
    for case in cases(form, "swapped", 3):
        ref, cmp, *others = changed_sides(case)
        there, back = case.gate([ref, cmp, *others]), case.gate([cmp, ref, *others])
        for one, other in (("SLOW", "FAST"), ("FAST", "SLOW")):
            rows = there.having(one, side=1)
            assert rows == back.having(other, side=1), case.describe(f"{one} is not {other} back")
            changes += len(rows)
    assert changes, "no row changed, so nothing was checked"


@pytest.mark.parametrize("form", [f for f in FORMATS if f.units[1:]], ids=lambda form: form.name)
def test_the_unit_changes_no_verdict(form):
    for case in cases(form, "unit", 2):
        sides = changed_sides(case)
        wanted = case.gate(sides)
        choices = [[unit] * len(sides) for unit in form.units[1:]]
        if not is_excepted(case, "mixed units"):
            choices.append(case.rng.sample(form.units, len(sides)))
        for units in choices:
            assert case.gate(sides, units=units) == wanted, case.describe(f"the units are {units}")


@every_format
def test_the_order_of_rows_changes_no_verdict(form):
    for case in cases(form, "order", 2):
        sides = changed_sides(case)
        wanted = case.gate(sides)
        keeps_states = is_excepted(case, "order of states")
        found = case.gate([shuffled(case.rng, side, keeps_states) for side in sides])
        assert found == wanted, case.describe("the rows are shuffled")


@every_format
def test_a_display_filter_changes_no_verdict(form):
    for case in cases(form, "filter", 1):
        sides = changed_sides(case)
        wanted = case.gate(sides)
        for options in DISPLAY_FILTERS:
            found = case.gate(sides, *options)
            shown = {key: wanted.rows.get(key) for key in found.rows}
            assert found == replace(wanted, rows=shown), case.describe(" ".join(options))
