"""The wrong results of the release that have been corrected since: the only changes allowed."""

from __future__ import annotations

from typing import NamedTuple


class Correction(NamedTuple):
    case: str  # a regular expression, searched for in the name of a case
    difference: str  # a regular expression, searched for in a difference as check.py prints it
    reason: str  # why the release's result was wrong


CORRECTIONS: list[Correction] = [
    Correction(
        r"rounds/b-gaps rounds/a-two --fail-on slow",
        r"exit status: 0 became 1",
        "two rounds could not show a slowdown of 6% that the release reports from all rounds",
    ),
    Correction(
        "--format json|^stored (config|profile)",
        r"^json\.(findings|shift)\b(?!.*: missing$)|^json\.findings\[\d+\]\.region\.",
        "findings assumed less noise than real reruns have, and left out a lone slow row",
    ),
    Correction(
        r"h200/profile/",
        r"^(json|csv)\b",
        "kernels with a new template argument did not pair, and launches for different inputs "
        "were pooled because they had one grid",
    ),
    Correction(
        "--format json",
        r"^json\.rows: added SKIP row, failure: reported an error",
        "a state that reported an error on both sides was hidden like one skipped on purpose",
    ),
    Correction(
        r"h200/features/",
        r"^exit status: [12] became",
        "a CPU-only state made the whole file unreadable",
    ),
    Correction(
        r"corpus/nsys/",
        r"^exit status: 2 became 0",
        "the reports of Nsight Systems were refused",
    ),
]
