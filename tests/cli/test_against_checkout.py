"""nvtui against: what each side's worktree holds, and that the user's checkout is left alone."""

import os
import shutil
from pathlib import Path

import pytest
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
