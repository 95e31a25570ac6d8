"""The only ways in which the new program may differ from the release.

Each names the entry of CHANGELOG.md that tells users of it. An upgrade step is better than a
correction: the new program gets the edited command, and must then give the release's answer.
"""

from __future__ import annotations

import re
from typing import NamedTuple


class Step(NamedTuple):
    entry: str  # the bold words that start an entry of the changelog
    case: str  # a regular expression, searched for in the release's command
    old: str  # a regular expression, whose matches in the command are replaced
    new: str


class Correction(NamedTuple):
    entry: str
    case: str  # a regular expression, searched for in the name of a case
    difference: str  # a regular expression, searched for in a difference as check.py prints it


RULE = "The default rule is `interval`"
ESTIMATES = "Estimates and intervals differ a little"
SHORT_KERNELS = "A short kernel can be SLOW from 0.25 us"
MEMORY = "Peak memory and allocations are gated"
METRICS = "Every `--metric` and `--value` is gated"
INCONCLUSIVE = "Exit status 3 means inconclusive"
SENTENCES = "Sentences and warnings are reworded"
UNCOVERED = "A gate that does not cover what you asked for exits with 2"
FINDINGS = "Findings have truer regions"
UNMATCHED = "Warnings list unmatched rows, and suggest an alias only for another spelling"
APPLICATIONS = "An application's kernels may come, go or change their launches"

START = "^nvtui( against)?"
STEPS = [
    Step(
        RULE,
        r"^nvtui(?! profile)(?!.* --(rule|compat|tolerance|preset|set|config)\b)",
        START,
        r"\g<0> --rule robust",
    ),
    Step(
        SHORT_KERNELS,
        "^(?!.* --config ).* --(rule interval|fail-on (regression|undecided))",
        START,
        r"\g<0> --set tolerance.gpu_time=1e-6",
    ),
    Step(MEMORY, "small/memory-", "$", " --metric gpu"),
    Step(METRICS, "--fail-on regression", "--value (peak_bytes|score)", r"--ignore-axis \1"),
    Step("Different devices exit with 2", "small/cpu-", "$", " --ignore-devices"),
    Step(UNCOVERED, r"-f \w+ -f ", r"-f \w+ (-f )", r"\1"),
]

# With one run a side, the noise of a CPU time or of a GPU's clock is unknown.
RUN_ONCE = "corpus/(gbench|pytest|nvbench/lz4)/|--metric cpu"

CORRECTIONS = [
    Correction(RULE, "", r"^json\.command: (gained --rule robust|lost --rule interval)$"),
    Correction(RULE, "--compat", r"^json\.command: lost --rule (gap|noise)$"),
    Correction(
        SHORT_KERNELS,
        "--rule interval",
        r"^json\.command: gained --(tolerance 2|set tolerance\.gpu_time=1e-06)$",
    ),
    Correction(SHORT_KERNELS, "--dump-config", r"^json\.tolerance\.gpu_time: (?!missing)"),
    Correction(
        ESTIMATES,
        "",
        r"^json\.(conclusion\.(slower|faster|within|undecided)|rows\[\d+\]\.change\.(low|high)): "
        r"-?\d",
    ),
    Correction(
        ESTIMATES,
        "--rule interval",
        r"^json\.rows: in another order"
        r"|^json\.rows\[\d+\]\.((diff|(ref|cmp)\.(center|low|high)): -?\d|reason: '|status: .*AMBG)"
        r"|^json\.(groups\[\d+\]\.)?summary\.(slow|fast|same|ambg|geomean): \d"
        r"|^json\.rows\[\d+\]\.warnings: lost 'the median moved by one timer tick",
    ),
    Correction(ESTIMATES, "corpus/(gbench|pytest)/gh-action|test1_run1", r"^json\.findings: lost"),
    Correction(FINDINGS, "", r"^json\.findings: other regions or figures"),
    Correction(
        INCONCLUSIVE,
        RUN_ONCE,
        r"^exit status: 0 became 3|^json\.conclusion\.verdict: 'pass' became 'inconclusive'",
    ),
    Correction(
        "A failed or vanished row has the verdict `regression`",
        "",
        r"^json\.conclusion\.verdict: 'incomplete' became 'regression'",
    ),
    Correction(
        METRICS, "--value peak_bytes", r"^json\.conclusion\.verdict: 'pass' became 'regression'"
    ),
    Correction(MEMORY, "--metric gpu", r"^json\.command: gained --metric gpu$"),
    Correction(UNCOVERED, "--rule gap --fail-on same", "^exit status: 0 became 2"),
    Correction(
        SENTENCES,
        "",
        r"^json\.conclusion\.text: ['\"]|^json\.warnings: lost '(these are CPU times from one "
        "process|a single repetition has no spread|.* is launched more often)"
        r"|^json\.rows\[\d+\]\.warnings: lost \"paired by its bare name",
    ),
    Correction(
        APPLICATIONS,
        "corpus/nsys/",
        r"^json\.(rows\[\d+\]\.failure: type str became|findings: lost SLOW"
        r"|conclusion\.failed: \d+ became 0)",
    ),
    Correction(UNMATCHED, "", r"^json\.warnings: lost ['\"]\d+ of \d+ rows pair: "),
]


def upgraded(command: str) -> str:
    """What a user who follows the changelog runs in place of the release's command."""
    for step in [step for step in STEPS if re.search(step.case, command)]:
        command = re.sub(step.old, step.new, command)
    return command
