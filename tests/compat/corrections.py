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
        "--format json",
        r"^json\.(findings|shift)\b(?!.*: missing$)",
        "findings assumed less noise than real reruns have, and left out a lone slow row",
    ),
    Correction(
        r"h200/profile/",
        r"^(json|csv)\b",
        "kernels with a new template argument did not pair, and launches for different inputs "
        "were pooled because they had one grid",
    ),
]
