"""The README's commands run, and the samples in it and in the manual are what nvtui shows."""

import re
import shlex
import shutil
from pathlib import Path

import nightly
import pytest
import variants
from kineto_json import launches, write_trace
from ncu_csv import COMPUTE, FULL, MEMORY, Launch, raw, work
from program import SOURCE, needs_cairo, run, state, write
from terminal import Terminal

README = (SOURCE / "README.md").read_text("utf-8")
TILES = [f"tile-{size}" for size in (32, 64, 128, 256)]


@pytest.fixture(scope="module")
def results(tmp_path_factory, h200):
    """A folder with every path that the README's commands name."""
    folder = tmp_path_factory.mktemp("examples")
    for name, side in dict(before="before", after="after", base="before", head="after").items():
        shutil.copytree(h200 / side / "round-1", folder / name)
    variants.main(folder)
    nightly.main(folder / "nightly")
    shutil.copytree(min((folder / "nightly").glob("*30*")), folder / "new")
    algorithms = enumerate(["radix", "merge", "bitonic"], 1)
    write(folder / "sort.json", [state(n * 1e-4, Algorithm=name) for n, name in algorithms])
    usual = {**work(10**6, 10**6), **FULL}
    registers = {"launch__registers_per_thread": ("register/thread", 36)}
    tuned = {**usual, **registers, COMPUTE: ("%", 20), MEMORY: ("%", 90)}
    for side, time, counters in ("a", 250000, usual), ("b", 150000, tuned):
        profile = Launch(nanoseconds=time, counters=counters), Launch("fill(int *)", 100000)
        (folder / "profiles" / side).mkdir(parents=True)
        (folder / "profiles" / side / "bench.csv").write_text(raw(*profile))
    for side, time in ("before", 1.25), ("after", 1.5):
        write_trace(folder / f"{side}.json.gz", launches("gemm", time))
        (folder / f"{side}.csv").write_text(f"op,time_ms\nadd,{time}\n")
    return folder


def commands():
    """Those that compare results. The subcommands need programs, and have tests of their own."""
    scripts = "".join(re.findall(r"```sh\n(.*?)```", README, re.DOTALL))
    for line in re.findall(r"^nvtui (?!against|profile )(.*?)(?: +#.*)?$", scripts, re.MULTILINE):
        yield pytest.param(line, marks=[needs_cairo] * ("--plot" in line or ".png" in line))


@pytest.mark.parametrize("line", list(commands()))
def test_a_command_of_the_readme_runs(results, monkeypatch, line):
    monkeypatch.chdir(results)
    Path(".nvtui.toml").unlink(missing_ok=True)
    if line.endswith(",open"):  # which follows the command that accepts the old slowdowns
        run(*shlex.split(re.search(r"^nvtui (--history .* --accept '.*')", README, re.M)[1]))
    done = run(*shlex.split(line), status=int(line.startswith("base head --fail-on")))
    written = re.search(r"\S+\.(md|html|png)$", line)
    assert Path(written[0]).stat().st_size if written else done.stdout or "wrote" in done.stderr


def readme_sample(heading):
    return re.search(rf"### {heading}\n.*?```text\n(.*?)```", README, re.DOTALL)[1]


def manual_sample(page, heading):
    text = (SOURCE / "man" / page).read_text()
    sample = re.search(rf"^\.S[HS] {heading}\n.*?^\.EX\n(.*?)^\.EE", text, re.S | re.M)[1]
    return sample.replace("\\(->", "→").replace("\\-", "-")


def words(text):
    """Columns move with the width of the screen, and the manual has no arrows."""
    return " ".join(text.replace("▲", "").split())


def assert_shown(screen, *samples):
    for line in "".join(samples).splitlines():
        assert words(line) in words(screen)


def test_the_samples_of_variants(results):
    page, headings = "nvtui-variants.7", ("READING A ROW", "THE RANKING", "THE DISPATCH RULE")
    with Terminal(*(results / tile for tile in TILES), size=(80, 24)) as terminal:
        assert_shown(
            terminal.wait("else tile-256"),
            readme_sample("Choose a variant"),
            *(manual_sample(page, heading) for heading in headings),
        )


def test_the_samples_of_a_history(results):
    with Terminal("--history", results / "nightly") as terminal:
        assert_shown(
            terminal.wait("change points,"),
            readme_sample("Follow a history"),
            manual_sample("nvtui-history.7", "CHANGE POINTS"),
        )


def test_the_samples_of_a_profile(results):
    page = "nvtui-profile.1"
    with Terminal(results / "profiles/a", results / "profiles/b") as terminal:
        assert_shown(terminal.wait("Total GPU time"), manual_sample(page, "WHAT CHANGED"))
        terminal.type("\n")
        assert_shown(
            terminal.wait("Overview"),
            readme_sample("Explain a kernel"),
            manual_sample(page, "The kernel page"),
        )
