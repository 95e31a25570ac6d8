"""What counts as a difference between the release's output and the new program's."""

from __future__ import annotations

import csv
import io
import json
import math
import re
from itertools import zip_longest
from typing import Any, Iterator, NamedTuple

ROW_IDENTITY = ("file", "benchmark", "ref_device", "cmp_device", "axes", "occurrence")
ROUNDING = 1e-12


class Output(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes
    files: dict[str, bytes]


def exact_differences(old: Output, new: Output) -> Iterator[str]:
    if old.status != new.status:
        yield f"exit status: {old.status} became {new.status}"
    texts = [("stdout", old.stdout, new.stdout), ("stderr", old.stderr, new.stderr)]
    for name in sorted({*old.files, *new.files}):
        texts.append((name, old.files.get(name, b"no file"), new.files.get(name, b"no file")))
    for name, before, after in texts:
        lines = zip_longest(before.splitlines(True), after.splitlines(True), fillvalue=b"")
        for number, (a, b) in enumerate(lines, 1):
            if a != b:
                column = next(i for i, (x, y) in enumerate(zip_longest(a, b)) if x != y)
                part = slice(max(0, column - 60), column + 60)
                yield f"{name}, line {number}:\n      - {a[part]!r}\n      + {b[part]!r}"
                break


def json_type(value: Any) -> str:
    return "number" if type(value) in (int, float) else type(value).__name__


def value_differences(old: Any, new: Any, path: str) -> Iterator[str]:
    """The new report may have more keys and more warnings, and nothing else may differ."""
    if json_type(old) != json_type(new):
        yield f"{path}: type {json_type(old)} became {json_type(new)}"
    elif isinstance(old, dict):
        for key in old:
            if key in new:
                yield from value_differences(old[key], new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: missing"
    elif isinstance(old, list) and path.endswith(".warnings"):
        yield from (f"{path}: lost {warning!r}" for warning in old if warning not in new)
    elif isinstance(old, list):
        if len(old) != len(new):
            yield f"{path}: {len(old)} items became {len(new)}"
        for index, (a, b) in enumerate(zip(old, new)):
            yield from value_differences(a, b, f"{path}[{index}]")
    elif old != new and not (type(old) is float and math.isclose(old, new, rel_tol=ROUNDING)):
        yield f"{path}: {old!r} became {new!r}"


def type_differences(old: list[Any], new: list[Any], path: str) -> Iterator[str]:
    """Compares keys and types alone, over all the values that each report has at one path.

    A null or an empty list is a value that may change, so it says nothing about the type."""
    old, new = ([value for value in values if value is not None] for values in (old, new))
    before, after = ({json_type(value) for value in values} for values in (old, new))
    if not before or not after or path.endswith((".axes", ".region")):  # keyed by the data
        return
    if before != after:
        yield f"{path}: type {'/'.join(sorted(before))} became {'/'.join(sorted(after))}"
    elif before == {"list"}:
        yield from type_differences(sum(old, []), sum(new, []), f"{path}[]")
    elif before == {"dict"}:
        for key in sorted({key for value in old for key in value}):
            a, b = ([value[key] for value in values if key in value] for values in (old, new))
            yield from type_differences(a, b, f"{path}.{key}") if b else [f"{path}.{key}: missing"]


def row_identity(row: Any) -> str:
    return json.dumps([row.get(key) for key in ROW_IDENTITY])


def row_identities(report: Any) -> set[str]:
    return {row_identity(row) for row in report.get("rows", [])}


def row_differences(old: list[Any], new: list[Any]) -> Iterator[str]:
    """A row that moved, or that only one report has, does not shift the others."""
    before, after = ({row_identity(row): row for row in rows} for rows in (old, new))
    for identity, row in after.items():
        if identity not in before:
            yield f"json.rows: added {row.get('status')} row, failure: {row.get('failure')}"
    if [each for each in before if each in after] != [each for each in after if each in before]:
        yield "json.rows: in another order"
    for index, (identity, row) in enumerate(before.items()):
        if identity in after:
            yield from value_differences(row, after[identity], f"json.rows[{index}]")
        else:
            yield f"json.rows: lost {identity}"


def finding_differences(old: list[Any], new: list[Any]) -> Iterator[str]:
    """Other regions are one difference. A change that no finding reports any more is another."""
    def changes(findings: list[Any]) -> set[str]:
        return {f"{each['status']} in {each['file']}: {each['benchmark']}" for each in findings}

    for lost in sorted(changes([each for each in old if each["confirmed"]]) - changes(new)):
        yield f"json.findings: lost {lost}"
    if any(value_differences(old, new, "")):
        yield "json.findings: other regions or figures"


def command_differences(old: str, new: str) -> Iterator[str]:
    before, after = (set(re.split(" (?=--)", command)) for command in (old, new))
    yield from (f"json.command: lost {option}" for option in sorted(before - after))
    yield from (f"json.command: gained {option}" for option in sorted(after - before))


def single_run_differences(old: Any, new: Any) -> Iterator[str]:
    yield from row_differences(old["rows"], new.get("rows", []))
    findings = [report.get("findings", []) for report in (old, new)]
    wrong_types = list(type_differences(findings[:1], findings[1:], "json.findings"))
    yield from wrong_types or finding_differences(*findings)
    yield from command_differences(old.get("command", ""), new.get("command", ""))
    compared = {key: None for key in ("rows", "findings", "command") if key in new}
    yield from value_differences({**old, **compared}, {**new, **compared}, "json")


def json_differences(old: Any, new: Any, is_filtered: bool) -> Iterator[str]:
    """Values are fixed for single runs. With repeated runs, only keys, types and the rows are."""
    if "rows" not in old:  # a list of metrics, or the settings
        yield from value_differences(old, new, "json")
        return
    sides = [row[side] for row in old["rows"] for side in ("ref", "cmp") if row[side]]
    if all(side["runs"] <= 1 for side in sides):
        yield from single_run_differences(old, new)
        return
    yield from type_differences([old], [new], "json")
    if not is_filtered:
        for lost in sorted(row_identities(old) - row_identities(new)):
            yield f"json.rows: lost {lost}"


def csv_columns(text: bytes) -> list[str]:
    return next(csv.reader(io.StringIO(text.decode(errors="replace"))), [])


def promise_differences(case: str, old: Output, new: Output) -> Iterator[str]:
    """The differences that break what every later release must keep."""
    if old.status != new.status:
        yield f"exit status: {old.status} became {new.status}"
    if b"unknown option" in new.stderr and b"unknown option" not in old.stderr:
        yield "an option is no longer known"
    yield from (f"{name}: not written" for name in old.files if name not in new.files)
    if "--version" in case or not old.stdout:
        return
    if "--format csv" in case:
        before, after = csv_columns(old.stdout), csv_columns(new.stdout)
        if after[: len(before)] != before:
            yield f"csv columns: {before} became {after}"
    if "--format json" in case:
        try:
            report = json.loads(new.stdout)
        except ValueError as error:
            yield f"json: {error}"
            return
        is_filtered = "--status" in case or "--threshold-diff" in case
        yield from json_differences(json.loads(old.stdout), report, is_filtered)
