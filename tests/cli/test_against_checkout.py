"""nvtui against: what each side's worktree holds, and that the user's checkout is left alone."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from program import NVTUI
from repository import BENCH, RUN, Repository, calls, isolate


@pytest.fixture
def repo(workspace, monkeypatch):
    isolate(monkeypatch)
    repo = Repository("repo")
    repo.commit("Start", {"bench.sh": BENCH, "times": "sort 200\n", ".gitignore": "*.o.t\n"})
    return repo


def contents(repo, *arguments, **options):
    """The files *.t that each side's build sees, and what is in them."""
    build = 'find . -name "*.t" | while read -r f; do echo "$NVTUI_SIDE:${f#./}:$(cat "$f")"; done'
    commands = ("--build", f'{build} >>"$CALLS"', "--run", "CALLS=/dev/null sh bench.sh")
    before = repo.state()
    repo.against(*arguments, *commands, "--rounds", 1, "--force", **options)
    assert "--keep" in arguments or repo.state() == before
    found = [line.split(":") for line in calls()]
    return [{name: text for s, name, text in found if s == side} for side in ("ref", "cmp")]


def test_the_working_tree_is_taken_as_it_stands(repo):
    edited = ["edited.t", "staged.t", "assumed.t", "skipped.t", "forced.o.t"]
    old = dict.fromkeys([*edited, "gone.t"], "old")
    repo.write(old)
    repo.git("add", "--force", ".")
    repo.commit("Add files")
    repo.write({"edited.t": "stashed"})
    repo.git("stash")
    repo.git("update-index", "--assume-unchanged", "assumed.t")
    repo.git("update-index", "--skip-worktree", "skipped.t")
    repo.git("config", "core.splitIndex", "true")
    repo.write({"staged.t": "staged"})
    repo.git("add", "staged.t")
    new = dict.fromkeys([*edited, "a b/new.t"], "new!")
    repo.write({**new, "ignored.o.t": "x"})
    (repo.path / "gone.t").unlink()
    assert contents(repo, "HEAD") == [old, new]
    assert contents(repo, "HEAD", "HEAD") == [old, old]


def test_an_unchanged_working_tree_reuses_its_rounds(repo):
    command = ("HEAD", *RUN, "--rounds", 2, "--out", "out", "--keep")
    assert repo.statuses(*command) == {"sort": "SAME"}
    assert (repo.path / "out/cmp/nvtui-title.txt").read_text().endswith(" Start\n")
    calls()
    repo.write({"times": "sort 300\n"})
    for expected in ["cmp 1", "cmp 2"], []:
        assert repo.statuses(*command) == {"sort": "SLOW"} and calls() == expected
    assert "Working tree on " in (repo.path / "out/cmp/nvtui-title.txt").read_text()
    assert repo.git("status", "--porcelain") == "M times"


def test_an_unborn_branch_with_no_index_and_no_identity(repo):
    repo.git("checkout", "--orphan", "new")
    (repo.path / ".git/index").unlink()
    Path("gitconfig").write_text("[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")
    repo.write({"new.t": "new"})
    assert contents(repo, "main") == [{}, {"new.t": "new"}]


def test_a_sparse_checkout_stays_sparse(repo):
    repo.commit("Add folders", {"in/x.t": "old", "beyond/x.t": "old"})
    repo.git("sparse-checkout", "set", "in")
    repo.write({"in/x.t": "new"})
    assert contents(repo, "HEAD") == [{"in/x.t": "old"}, {"in/x.t": "new"}]
    taken = (repo.out / "cmp.txt").read_text().split()[1]
    assert repo.git("diff", "--name-only", "HEAD", taken) == "in/x.t"


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_files_outside_a_sparse_checkouts_patterns_are_built_if_they_are_there(repo, index):
    repo.commit("Add folders", {"in/x.t": "old", "beyond/x.t": "old", "beyond/absent.t": "old"})
    repo.git("sparse-checkout", "set", index, "in")
    new = {"beyond/x.t": "new", "notes/new.t": "new"}
    repo.write(new)
    old = {"in/x.t": "old", "beyond/x.t": "old"}
    assert contents(repo, "HEAD") == [old, {**old, **new}]
    taken = (repo.out / "cmp.txt").read_text().split()[1]
    assert repo.git("diff", "--name-only", "HEAD", taken).split() == list(new)


def test_the_jobs_own_outputs_are_no_change_to_the_working_tree(repo):
    repo.commit("Add a report", {"tracked.md": "old"})
    repo.write({"times": "sort/1 300\nsort/2 400\n", "in/put.png": "old"})
    pictures = ("--plot-along", "arg0", "--plot-along-output", "[p]/{benchmark}.png")
    repo.write({"[p]/sort.png": "", "p.png": "", "tracked.md": "", "new/pr.md": ""})
    for report in "tracked.md", "new/pr.md":
        for runs in 2, 0:
            with open(repo.path / "log", "a") as log:
                print("more", file=log, flush=True)
                repo.write({"[p]/sort.png": str(runs), "p.png": str(runs), report: str(runs)})
                words = ("HEAD", *RUN, "--rounds", 1, "-o", report, "--plot-output", "p.png")
                start = [NVTUI, "against", *map(str, words + pictures)]
                subprocess.run(start, cwd=repo.path, stdout=log, stderr=subprocess.DEVNULL)
            assert bool(calls()) == bool(runs)
        taken = (repo.out / "cmp.txt").read_text().split()[1]
        changed = {"times", "in/put.png", "tracked.md", "new/pr.md"} - {report}
        assert set(repo.git("diff", "--name-only", "HEAD", taken).split()) == changed


def test_a_shallow_clone_is_named_as_the_cause(repo):
    first = repo.git("rev-parse", "HEAD")
    repo.git("branch", "old")
    for subject in "Two", "Three":
        repo.commit(subject)
    repo.git("clone", "--depth=1", "--no-single-branch", repo.path.as_uri(), "../clone")
    clone = Repository("clone", init=False)
    for words in ["HEAD~"], ["origin/old...HEAD"], [first, "HEAD", "--bisect"]:
        assert "git fetch --unshallow" in clone.against(*words, *RUN, status=2).stderr
    assert "shallow" not in repo.against("HEAD~9", *RUN, status=2).stderr


def test_a_merge_with_conflicts(repo):
    repo.commit("One", {"x.t": "one"})
    repo.git("checkout", "-b", "other", "HEAD~")
    repo.commit("Two", {"x.t": "two"})
    with pytest.raises(AssertionError):
        repo.git("merge", "main")
    repo.write({"x.t": "both"})
    assert contents(repo, "HEAD")[1] == {"x.t": "both"}


def test_no_hook_runs_and_a_hooks_environment_does_no_harm(repo):
    repo.commit("Add a folder", {"sub/x.t": "old", "sub/bench.sh": BENCH, "sub/times": "a 1\n"})
    for name in "post-checkout", "post-index-change", "reference-transaction":
        repo.write({f".git/hooks/{name}": '#!/bin/sh\nexec touch "$CALLS.hook"\n'})
        (repo.path / ".git/hooks" / name).chmod(0o755)
    repo.write({"sub/x.t": "new"})
    git_dir = repo.path / ".git"
    hook = {**os.environ, "GIT_DIR": str(git_dir), "GIT_INDEX_FILE": str(git_dir / "index")}
    assert contents(repo, "HEAD", env=hook, folder="sub") == [{"x.t": "old"}, {"x.t": "new"}]
    assert not Path("calls.hook").exists()
    before = repo.state()
    repo.against("HEAD", *RUN, "--rounds", 1, "--build", "git rm -rq sub", env=hook)
    assert repo.state() == before


def library(name, text):
    library = Repository(name)
    library.commit("Start", {"x.t": text})
    return library


@pytest.fixture
def nested(repo):
    """HEAD~ has lib at "one", and HEAD at "two", with lib/deep inside it."""
    lib, deep = library("lib", "one"), library("deep", "deep")
    lib.git("tag", "v1")
    repo.git("submodule", "add", "--name", "the.lib", "../lib", "my lib")
    repo.commit("Add lib")
    lib.git("submodule", "add", "../deep", deep.path.name)
    lib.commit("Two", {"x.t": "two"})
    repo.git("submodule", "update", "--remote")
    repo.commit("Update lib")
    repo.git("submodule", "update", "--init", "--recursive")
    return repo


ONE, TWO = {"my lib/x.t": "one"}, {"my lib/x.t": "two", "my lib/deep/x.t": "deep"}


def test_submodules_come_from_the_disk_with_their_changes(nested):
    shutil.rmtree("lib")
    shutil.rmtree("deep")
    assert contents(nested, "HEAD~", "HEAD") == [ONE, TWO]
    changes = {"my lib/new.t": "new", "my lib/deep/x.t": "edited"}
    nested.write(changes)
    assert contents(nested, "HEAD") == [TWO, {**TWO, **changes}]
    nested.against("HEAD~", *RUN, "--rounds", 1, "--build", "git -C 'my lib' describe --tags")


def test_submodules_that_are_not_on_the_disk_are_fetched(nested):
    nested.git("clone", nested.path, "../clone")
    clone = Repository("clone", init=False)
    assert contents(clone, "HEAD~") == [ONE, TWO]
    shutil.rmtree("lib")
    assert "submodule my lib is left empty" in clone.against("HEAD", *RUN, "--rounds", 1).stderr


def clone_of_two_versions(repo, lib, *options):
    """The clone has checked out only the second version of its submodule."""
    repo.git("submodule", "add", lib.path.as_uri(), "lib")
    repo.commit("Add lib")
    lib.commit("Two", {"x.t": "two"})
    repo.git("submodule", "update", "--remote")
    repo.commit("Update lib")
    repo.git("clone", repo.path, "../clone")
    clone = Repository("clone", init=False)
    if options:
        clone.git("clone", *options, lib.path.as_uri(), "lib")
    return clone


def test_a_submodule_that_is_a_partial_clone_fetches_what_it_lacks(repo):
    lib = library("lib", "one")
    lib.git("config", "uploadpack.allowFilter", "true")
    clone = clone_of_two_versions(repo, lib, "--filter=blob:none", "--origin=upstream")
    clone.git("submodule", "absorbgitdirs")
    assert contents(clone, "HEAD~", "HEAD") == [{"lib/x.t": "one"}, {"lib/x.t": "two"}]
    own_tree = 'test "$(git -C lib rev-parse --show-toplevel)" = "$(pwd -P)/lib"'
    clone.against("HEAD~", *RUN, "--rounds", 1, "--build", own_tree)


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not installed")
@pytest.mark.parametrize("options", [["--quiet"], []])
def test_a_submodule_that_uses_lfs_fetches_its_files(repo, options):
    repo.git("lfs", "install", "--skip-repo")
    lib = Repository("lib")
    lib.git("lfs", "track", "*.t")
    lib.commit("One", {"x.t": "one"})
    clone = clone_of_two_versions(repo, lib, *options)
    assert contents(clone, "HEAD~", "HEAD") == [{"lib/x.t": "one"}, {"lib/x.t": "two"}]


def test_a_commit_that_a_submodule_in_use_lacks_is_an_error(nested):
    nested.git("update-index", "--cacheinfo", "160000", "1" * 40, "my lib")
    nested.git("commit", "-m", "Point at nothing")
    assert "my lib: cannot fetch 1111" in nested.against("HEAD", *RUN, status=2).stderr
    assert nested.worktrees() == 1


def test_kept_worktrees_follow_their_submodules(nested):
    assert contents(nested, "HEAD", "HEAD~", "--keep") == [TWO, ONE]
    assert contents(nested, "HEAD~", "HEAD", "--keep") == [ONE, TWO]
    assert contents(nested, "HEAD~2", "HEAD", "--keep") == [{}, TWO]


def test_from_a_linked_worktree_and_from_a_submodule(nested):
    nested.git("worktree", "add", "../linked")
    shutil.rmtree("lib")
    before = nested.state()
    linked = Repository("linked", init=False)
    linked.write({"new.t": "new"})
    assert contents(linked, "HEAD~") == [ONE, {**TWO, "new.t": "new"}]
    assert nested.state() == before
    inner = Repository(nested.path / "my lib", init=False)
    inner.commit("Add a benchmark", {"bench.sh": BENCH, "times": "a 1\n"})
    inner.write({"x.t": "three"})
    assert [side["x.t"] for side in contents(inner, "HEAD")] == ["two", "three"]


def test_a_nested_repository_with_no_commit_is_left_out(repo):
    Repository(repo.path / "new/[a] b").write({"inner.t": "x"})
    repo.write({"new/outer.t": "y"})
    assert contents(repo, "HEAD")[1] == {"new/outer.t": "y"}
    assert "new/[a] b/ is left out" in (repo.out / "cmp/nvtui-warnings.txt").read_text()
