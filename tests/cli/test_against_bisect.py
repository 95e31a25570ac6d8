"""nvtui against --bisect, on synthetic times."""

import json
import re

import pytest
from ncu_csv import Launch, raw
from program import report
from repository import BENCH, RUN, Repository, calls, isolate
from terminal import Terminal

GOOD, BAD = "copy 100\nsort 200\n", "copy 100\nsort 300\n"
BROKEN = "broken\n"
SEARCH = ("--bisect", "--rounds", 2, "--build", "! grep broken times", *RUN)


@pytest.fixture
def repo(workspace, monkeypatch):
    isolate(monkeypatch)
    repo = Repository("repo")
    repo.write({"bench.sh": BENCH})
    return repo


def history(repo, *times):
    return [repo.commit(f"c{i}", {"times": text}) for i, text in enumerate(times)][0]


def search(repo, base, *options, **keywords):
    """The subject of the commit that it names, those of the last comparison, and all it said."""
    before = repo.state()
    said = repo.against(base, *SEARCH, *options, **keywords).stderr
    assert repo.state() == before
    named = re.search(r"The first bad commit is \w+ (.*)", said)
    titles = [(repo.out / side / "nvtui-title.txt").read_text() for side in ("ref", "cmp")]
    return named and named[1], [title.split()[1] for title in titles], said


@pytest.mark.parametrize("first", [1, 4, 7])
def test_it_names_the_commit_and_compares_it_with_its_parent(repo, first):
    base = history(repo, *[GOOD] * first, *[BAD] * (8 - first))
    for is_resumed in False, True:
        named, sides, said = search(repo, base, "--fail-on", "slow", status=1)
        assert named == f"c{first}" and sides == [f"c{first - 1}", named]
        assert "warning" not in said.replace("warning: a single repetition", "")
        assert (calls() == []) == is_resumed


def test_the_commit_leads_the_conclusion_until_another_job_uses_the_folder(repo):
    base = history(repo, GOOD, GOOD, BAD, BAD)
    lead = f"First bad commit: {repo.git('rev-parse', '--short', 'HEAD~')} c2. Slower"
    assert lead in repo.against(base, *SEARCH).stdout.replace("`", "").split("\n\n")[1]
    sides = repo.out / "ref", repo.out / "cmp"
    assert report(*sides)["conclusion"]["text"].startswith(lead)
    with Terminal(*sides) as terminal:
        terminal.wait(lead)
    assert "First bad" not in repo.against("HEAD~2", "HEAD~", *SEARCH[1:]).stdout


@pytest.mark.parametrize("gate", ["slow --threshold-diff 20", "regression --tolerance 20"])
def test_the_gate_fails_on_a_regression_that_came_in_small_steps(repo, gate):
    base = history(repo, *(f"sort {200 + 20 * step}\n" for step in range(6)))
    done = repo.against(base, *SEARCH, "--fail-on", *gate.split(), "--format", "json", status=1)
    found = json.loads(done.stdout)
    assert found["gate"]["text"] == f"--fail-on {gate.split()[0]} failed between BASE and NEW"
    assert found["conclusion"]["text"].startswith("First bad commit (not reproduced): ")


@pytest.mark.parametrize("subject, shown", [("Slow.", "Slow. "), ("é" * 99, "é" * 24 + "… ")])
def test_the_subject_is_fitted_to_the_conclusion(repo, subject, shown):
    base = history(repo, GOOD)
    repo.commit(subject, {"times": BAD})
    assert f" {shown}Slower" in repo.against(base, *SEARCH).stdout


def test_the_regression_gate_follows_rows_that_are_hidden(repo):
    base = history(repo, GOOD, GOOD, BAD, BAD)
    hidden = "--fail-on", "regression", "--threshold-diff", "90"
    named, _, said = search(repo, base, *hidden, status=1)
    assert named == "c2" and "unconfirmed" not in said
    refused = repo.against(base, *SEARCH, "--fail-on", "undecided", status=2)
    assert "--fail-on undecided" in refused.stderr


def test_only_verbose_leaves_a_line_for_each_run(repo):
    base = history(repo, GOOD, GOOD, BAD)
    said = search(repo, base)[2]
    assert re.search(r"trying \w+ c1\n\w+ is good\n", said) and "round 1" not in said
    assert "cmp round 1 of 2" in search(repo, base, "--force", "--verbose")[2]


def test_the_ends_are_reused_unless_forced(repo):
    base = history(repo, GOOD, BAD)
    repo.against(base, *SEARCH[1:])
    calls()
    assert search(repo, base)[0] == "c1" and calls() == []
    assert search(repo, base, "--force")[0] == "c1" and len(calls()) == 4


def test_the_working_tree_can_be_the_culprit(repo):
    base = history(repo, GOOD, GOOD)
    repo.write({"times": BAD})
    assert search(repo, base)[1] == ["c1", "Working"]


def test_commits_that_cannot_be_measured_are_skipped(repo):
    base = history(repo, GOOD, GOOD, BAD, "", BROKEN, "copy 100\n", BROKEN, BAD, BAD)
    named, _, said = search(repo, base)
    assert named == "c2" and "is skipped" in said


@pytest.mark.parametrize(
    "times, cause",
    [
        (BROKEN, "the build of cmp"),
        ("", "wrote no results"),
        ("copy 100\n", "lack rows"),
        ("copy 100\nsort 300 0.7\n", "still inconclusive after 8 rounds"),
        ("copy 100\nsort 200 0.7\n", "still inconclusive after 8 rounds"),
    ],
)
def test_a_skip_beside_the_change_leaves_a_range(repo, times, cause):
    named, sides, said = search(repo, history(repo, GOOD, GOOD, times, BAD, BAD))
    assert named is None and sides == ["c1", "c3"] and cause in said
    assert sorted(re.findall(r"^  \w+ (c\d)$", said, re.MULTILINE)) == ["c2", "c3"]
    skipped, candidates = report(repo.out / "ref", repo.out / "cmp")["warnings"][:2]
    assert skipped == f"the search skipped 1 commit: {repo.git('rev-parse', 'HEAD~2')[:7]}"
    assert "could be any of 2 commits" in candidates and said.count(candidates) == 1
    assert "could be any" not in repo.against("HEAD~3", "HEAD~", *SEARCH[1:]).stderr


def test_a_build_never_finds_another_commits_products(repo):
    base = history(repo, GOOD, GOOD, GOOD, GOOD, GOOD, BAD, BAD)
    cached = ("--run", "cd build && sh ../bench.sh", "--build")
    assert search(repo, base, *cached, "mkdir build && cp times build")[0] == "c5"
    cached += ("mkdir -p build; [ -e build/times ] || cp times build",)
    said = repo.against(base, *SEARCH, *cached, "--keep").stderr
    assert "clean builds do not confirm" in said and "The first bad commit is" not in said
    said = repo.against(base, *SEARCH, *cached).stderr
    assert re.search(r"The first bad commit is \w+ c5", said)


def test_a_noisy_step_gets_more_rounds(repo):
    named, _, said = search(repo, history(repo, GOOD, "copy 100\nsort 300 0.17\n", BAD))
    assert named == "c1" and "Not clear after 2 rounds" in said


def test_a_faint_regression_gets_more_rounds_and_gains_rows(repo):
    faint = "copy 150 0.12\nsort 300 0.05\n"
    named, _, said = search(repo, history(repo, GOOD, GOOD, faint))
    assert (
        named == "c2" and "Not clear after 2 rounds\n" in said.split("The regression has 2 rows")[0]
    )
    assert "The regression has 2 rows" in said


def test_other_rows_and_small_changes_do_not_mislead(repo):
    detour = "copy 900\nsort 206\n"
    assert search(repo, history(repo, GOOD, detour, detour, detour, BAD, BAD))[0] == "c4"


def test_the_view_chooses_the_regression(repo):
    both = "copy 110\nsort 300\n"
    base = history(repo, GOOD, "copy 110\nsort 200\n", "copy 110\nsort 200\n", both, both + "new 1")
    named, _, said = search(repo, base)
    assert named == "c1" and "accounts for about 19% of the regression" in said
    assert search(repo, base, "-f", "sort")[0] == "c3"
    assert search(repo, base, "--threshold-diff", 20)[0] == "c3"
    assert search(repo, base, "--fail-on", "added", status=1)[0] == "c4"


def test_a_finding_can_be_the_regression(repo):
    steady = "".join(f"steady/{n} 50\n" for n in range(16))
    small, both = "copy 102\nsort 200\n", "copy 102\nsort 220\n"
    base = history(repo, *(times + steady for times in (GOOD, small, both, both)))
    options = ("--fail-on=finding", "--set=findings.min_change=0.05")
    assert search(repo, base, *options, status=1)[0] == "c2"


def test_it_enters_a_merged_branch(repo):
    base = history(repo, GOOD, GOOD)
    repo.git("checkout", "-b", "topic", base)
    for subject, times in ("t1", GOOD), ("t2", BAD), ("t3", BAD):
        repo.commit(subject, {"times": times})
    repo.git("checkout", "main")
    repo.git("merge", "topic")
    assert search(repo, "main~")[:2] == ("t2", ["t1", "t2"])


def test_a_branch_is_not_blamed_for_lacking_a_later_gain(repo):
    history(repo, BAD)
    repo.git("branch", "topic")
    base = repo.commit("gain", {"times": GOOD})
    repo.git("checkout", "topic")
    for i in range(6):
        repo.commit(f"t{i}")
    repo.git("checkout", "main")
    repo.git("merge", "topic")
    repo.commit("loss", {"times": BAD})
    named, _, said = search(repo, base)
    assert named == "loss" and "bad from the start" in said


def test_nothing_to_bisect(repo):
    base = history(repo, GOOD, BAD, GOOD)
    named, sides, said = search(repo, base)
    assert named is None and sides == ["c0", "c2"] and "no regression" in said
    said = search(repo, base, "-f", "zzz")[2]
    assert "no row is in the view" in said and "more --rounds" not in said
    assert "an ancestor" in repo.against("HEAD", base, *SEARCH, status=2).stderr
    assert "same commit" in repo.against("HEAD", *SEARCH, status=2).stderr


def test_a_regression_without_a_slow_row_is_found(repo):
    def commit(subject, launches):
        trace = raw(*[Launch("step", 100_000)] * launches)
        return repo.commit(subject, {"profile.csv": trace, "subject": subject})

    base = [commit(f"c{i}", launches) for i, launches in enumerate((5, 5, 15, 15))][0]
    job = "--bisect", "--rounds", 2, "--run", 'cp profile.csv "$NVTUI_OUT"'
    said = repo.against(base, *job, "--fail-on", "regression", status=1).stderr
    assert re.search(r"The first bad commit is \w+ c2", said)


@pytest.mark.parametrize("condition", ["slow", "finding", "regression"])
def test_a_regression_in_a_second_value_is_found(repo, condition):
    tables = [f"k,time_ms,bytes\na,1.5,{size}\n" for size in (100, 100, 200, 200)]
    base = [repo.commit(f"c{i}", {"t.csv": text, "n": str(i)}) for i, text in enumerate(tables)][0]
    job = "--bisect", "--rounds", 2, "--run", 'cp t.csv "$NVTUI_OUT"', "--fail-on", condition
    said = repo.against(base, *job, "--value", "time_ms", "--value", "bytes", status=1).stderr
    assert re.search(r"The first bad commit is \w+ c2", said)
