"""The command lines that both programs run. Paths start with the name of a set in inputs.py.

OUT stands for an empty folder, whose files count as output."""

from __future__ import annotations

import re
import shlex
from itertools import product
from pathlib import Path
from typing import Iterable, Iterator

from inputs import SHARED

FORMATS = ("--format md", "--format csv", "--format json")
RULES = ("--rule robust", "--rule gap", "--rule noise")
BY_INTERVAL = ("--rule interval --format json", "--fail-on regression")
LISTS = ("--list-metrics", "--list-metrics --format json")
SCRIPTS = ("--compat robust", "--compat gap", "--compat noise")
LINKS = ("nvbench-compare-robust", "nvbench_compare.py", "nvbench-compare-legacy")
GATES = (
    "slow fast same ambg unknown added removed skip all finding slow,fast regression undecided"
).split()
SORTS = "triage diff absdiff time noise name input".split()
METRICS = "gpu cpu batch bandwidth throughput nv/cold/sample_size absent".split()

FIXTURES = "fixtures/before fixtures/after"
ROUNDS_WITH_GAPS = "rounds/a-gaps rounds/b-gaps"
SYNTHETIC_PAIRS = (
    FIXTURES,
    "fixtures/after fixtures/before",
    "fixtures/before/reduce.json fixtures/after/reduce.json",
    "fixtures/before/copy.json fixtures/after/reduce.json",
    "suite/a suite/b",
    "suite/bare/a suite/bare/b",
    "suite/a suite/damaged",
    "rounds/a rounds/b",
    ROUNDS_WITH_GAPS,
    "rounds/b-gaps rounds/a-two",
    "rounds/a rounds/b-one",
    "rounds/a/round-1 rounds/b-gaps",
    "rounds/a rounds/b-broken",
    "ncu/a.raw.csv ncu/b.raw.csv",
    "ncu/a.details.csv ncu/b.raw.csv",
)
HISTORY = "--history generated/nightly"
VARIANTS = " ".join(f"generated/variants/tile-{size}" for size in (32, 64, 128))
TABLES = "small/a.csv small/b.csv"
OTHER_MODES = (
    HISTORY,
    f"{HISTORY} --runs 1-16,17-30",
    VARIANTS,
    f"{VARIANTS} --group-by T",
    f"{TABLES} --value time_ms --ignore-axis peak_bytes --ignore-axis score",
    f"{TABLES} --value time_ms --value peak_bytes --value score",
    f"{TABLES} --value time_ms --value peak_bytes --value score --metric time_ms",
)
# These pass the release's gates, and need an upgrade step to go on doing so.
GATED = (
    "small/memory-a.json small/memory-b.json",
    "small/cpu-a.json small/cpu-b.json",
    f"{FIXTURES} -f radix -f memcpy",
)
H200_PAIRS = (
    "h200/before h200/after",
    "h200/before/round-1 h200/after/round-1",
    "h200/block-64 h200/block-256",
    "h200/features/before h200/features/after",
    "h200/profile/before h200/profile/after",
)
# Options for results with the axes T{ct} and Elements{io}, on devices 0 and 1.
VIEWS = (
    *(f"--sort {key}" for key in SORTS),
    "--sort diff --reverse",
    "--group-by T",
    "--group-by T,Elements",
    "--heat-map T,Elements",
    "--status all",
    "--status slow,added,removed",
    "--threshold-diff 5",
    "-f 'radix|base' -a T=F64",
    "-f !radix",
    "-b base -a 'Elements>=2^24'",
    "-a 'Elements[pow2]=[16:24:8]'",
    "--focus-devices 1,1",
    "--reference-devices 0 --compare-devices 1",
    "--reference-devices 1,0 --compare-devices 0,1 --ignore-devices",
    "--reference-devices 0 --compare-devices 7",
    "--preset strict",
    "--preset permissive --set clear_gap.relative=0.1",
    "--set bulk.sample_coverage=0.5 --set bulk.rare_support.sample_fraction=0.02",
)
LONE_VIEWS = (
    "",
    "--versus T=F32,F64",
    "--versus T=F32,F64 --group-by Elements",
    "--versus Elements=2^16,2^20",
    "--versus device=0,1",
    "--versus Absent=1,2",
    "--reference-devices 0 --compare-devices 1",
)
MARKDOWN_ONLY = (
    *(f"--display {name}" for name in ("classic", "simple", "intervals", "explain")),
    "--color always",
    "--no-color",
    "--max-bytes 3000",
    "-o OUT/report.md",
    "-o OUT/report.csv",
    "--plot-output OUT/bars.svg",
    "--dark --plot-along Elements --plot-along-output OUT/{benchmark}-{device}.svg",
)
SCRIPT_OPTIONS = (
    "",
    "--no-color --threshold-diff 0.05",
    "-b radix -a T{ct}=F64 -b base",
    "--display explain --reference-devices 0 --compare-devices 1",
    "--format json",
    "--fail-on slow",
    "--fail-on removed",
    "--metric cpu",
    "--sort absent",
    "--absent",
)
BAD_USAGE = (
    "",
    "--absent",
    "--sort",
    "--reverse=1",
    "absent absent",
    "- -",
    "fixtures/before --fail-on slow",
    "fixtures/before --compat robust",
    "fixtures/before --group-by T",
    "fixtures/before fixtures/after/copy.json",
    "against",
    "against --rounds 0 HEAD",
    "profile",
    "profile --kind absent x",
    *(
        f"{FIXTURES} {options}"
        for options in (
            "-f '('", "-a T", "--format absent", "--rule absent", "--set absent=1", "-j 0",
            "--config absent", "--versus T=F32,F64", "--watch", "--max-bytes 1", "-o OUT/x.png",
            "--fail-on absent", "--fail-on slow -b absent", "--bulk-debug-python x",
        )
    ),
)
# A valid value for each option whose help lists no choices. Any word will do for the others.
VALUES = {
    "--versus": "T=A,B", "--axis": "T=A", "--focus-devices": "0,0", "--threshold-diff": "1",
    "--heat-map": "A,B", "--reference-devices": "0", "--compare-devices": "0", "--jobs": "1",
    "--set": "clear_gap.relative=0.1", "--max-bytes": "9000",
    "--plot-output": "x.svg", "--roofline": "x.svg", "--timeout": "9", "--rounds": "2",
    "--plot-along-output": "x.svg --plot-along N", "--marked": "deadbeef0000",
}


def is_script(command: str) -> bool:
    """Whether nvtui stands in for one of NVBench's scripts, whose output is fixed to the byte."""
    if "--version" in command or "--format json" in command:
        return False
    return command.startswith(LINKS) or "--compat " in command


def combine(*choices: Iterable[str]) -> Iterator[str]:
    for words in product(*choices):
        yield " ".join(filter(None, ("nvtui", *words)))


def pair_cases(pairs: Iterable[str]) -> Iterator[str]:
    reports = (*FORMATS[:2], *(f"{rule} --format json" for rule in RULES), "--display explain")
    others = (*SCRIPTS, *BY_INTERVAL, "--fail-on slow", "--list-metrics")
    yield from combine(pairs, (*reports, *others))


def synthetic_cases() -> Iterator[str]:
    yield from pair_cases(SYNTHETIC_PAIRS)
    yield from combine(OTHER_MODES, (*FORMATS, *BY_INTERVAL))
    yield from combine(GATED, ("--fail-on slow", "--fail-on regression"))
    both = (FIXTURES, ROUNDS_WITH_GAPS)
    yield from combine(both, VIEWS, FORMATS)
    yield from combine(both, MARKDOWN_ONLY)
    yield from combine(both, (f"--fail-on {gate}" for gate in GATES))
    yield from combine(both, RULES[1:], ("--display explain", "--fail-on same"))
    metrics = (f"--metric {name}" for name in METRICS)
    yield from combine(("suite/a suite/b", ROUNDS_WITH_GAPS), metrics, FORMATS[::2])
    yield from combine(("fixtures/after", "rounds/b-gaps"), LONE_VIEWS, FORMATS)
    yield from combine(("fixtures/after", "rounds/b-gaps", "ncu/a.raw.csv"), LISTS)
    paired = "fixtures/before/sort fixtures/after/sort"  # two scripts refuse unpaired states
    yield from combine([paired], SCRIPTS, SCRIPT_OPTIONS)
    for link, paths in product(LINKS, (FIXTURES, "suite/a suite/b", "absent absent", "--absent")):
        yield f"{link} {paths}"
    kernels = ("--roofline OUT/roofs.svg", "--metric dram__bytes.sum --format json")
    yield from combine(["ncu/a.raw.csv ncu/b.raw.csv"], kernels)
    yield from combine(BAD_USAGE)
    yield from combine(["--dump-config"], ("", "--preset strict", *SCRIPTS))
    yield from combine(["--dump-config"], ("", "--tolerance 3"), ["--format json"])


def corpus_cases() -> Iterator[str]:
    """Every file alone, and against the next one in its folder."""
    corpus = SHARED / "corpus"
    paths = [p for p in sorted(corpus.rglob("*")) if p.suffix in (".json", ".csv") and p.is_file()]
    names = [Path("corpus", path.relative_to(corpus)) for path in paths]
    names = [name for name in names if name.parts[1] != "history" or name.name < "0004"]
    for name, following in zip(names, names[1:] + names[:1]):
        yield from combine([shlex.quote(str(name))], FORMATS[::2])
        if name.parent == following.parent:
            pair = shlex.join([str(name), str(following)])
            if name.parts[1] == "nvbench":
                yield from pair_cases([pair])
            else:
                yield from combine([pair], (*FORMATS[:2], "--fail-on regression"))
                yield from combine([pair], RULES, FORMATS[2:])


def h200_cases() -> Iterator[str]:
    yield from pair_cases(H200_PAIRS)
    yield from combine(H200_PAIRS[1:2], (f"--metric {name}" for name in METRICS), FORMATS[2:])
    yield from combine(H200_PAIRS[4:], ["--roofline OUT/roofs.svg"])


def option_cases(command: str, help_text: str) -> Iterator[str]:
    """Each option in a command's help, by both its names and with each choice that it lists."""
    pattern = r"^  (?:(-\w), |    )(--[\w-]+)( \S+)?  .*(?:\n +\((.*)\))?"
    options = re.findall(pattern, help_text, re.MULTILINE)
    if not options:
        raise ValueError(f"no options in the help of 'nvtui {command}'")
    for letter, name, argument, choices in options:
        values = choices.split() or [VALUES.get(name, "x") if argument else ""]
        yield from combine([command], filter(None, (letter, name)), values, ["--version"])
