"""nvtui against: its commands, its folder, and what it leaves after each kind of end."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from program import is_alive, needs_cairo, report, run
from repository import BENCH, RUN, Repository, calls, isolate
from terminal import Terminal, eventually

PLANTED = {"copy": "SAME", "sort": "SLOW"}
TWO = ("HEAD~", "HEAD")


@pytest.fixture
def repo(workspace, monkeypatch):
    isolate(monkeypatch)
    repo = Repository("my 'repo'")
    repo.commit("Start", {"bench.sh": BENCH, "times": "copy 100\nsort 200\n"})
    repo.commit("Sort slowly", {"times": "copy 100\nsort 300\n"})
    return repo


def test_rounds_alternate_and_reopen(repo):
    before = repo.state()
    assert repo.statuses(*TWO, *RUN) == PLANTED
    assert calls() == ["ref 1", "cmp 1", "cmp 2", "ref 2", "ref 3", "cmp 3", "cmp 4", "ref 4"]
    assert repo.state() == before
    text = run(repo.out / "ref", repo.out / "cmp", "--fail-on", "slow", status=1).stdout
    assert repo.git("log", "-1", "--format=%h Sort slowly") in text and "Start" in text


def test_the_short_form_names_the_revisions_as_text(repo):
    text = repo.against(*TWO, *RUN, "--brief", "--fail-on", "regression", status=1).stdout
    assert text.count("\n") <= 27 and "- slower: +50" in text
    outside_code = re.sub("`.*?`", "", text, flags=re.S)
    commit = repo.git("log", "-1", "--format=%h")
    assert commit in text and (commit.isdigit() or commit not in outside_code)


def test_the_folder_is_of_version_1(repo):
    repo.against(*TWO, *RUN, "--rounds", 1, "--build", "true", "--env", "a b")
    files = {str(p.relative_to(repo.out)) for p in repo.out.rglob("*") if p.is_file()}
    each = ["{}.txt", "{}/nvtui-title.txt", "{}/round-1/result.json"]
    each += ["logs/{}-build.log", "logs/{}-round-1.log"]
    sides = {name.format(side) for name in each for side in ("ref", "cmp")}
    assert files == {"nvtui-against.txt", ".gitignore", *sides}
    marker = repo.out / "nvtui-against.txt"
    assert marker.read_text() == "nvtui against folder, version 1\n"
    assert (repo.out / "cmp.txt").read_text() == (
        f"commit {repo.git('rev-parse', 'HEAD')}\nfolder ''\nbuild true\nrun 'sh bench.sh'\n"
        "launcher ''\nenv 'a b'\nworktree clean\n"
    )
    marker.write_text("nvtui against folder, version 3\n")
    assert "version" in repo.against(*TWO, *RUN, status=2).stderr


def test_what_the_commands_are_given(repo, monkeypatch):
    first = repo.commit("Add a folder", {"sub dir/file": ""})
    second = repo.commit("Nothing")
    monkeypatch.setenv("NVTUI_ENV", "inherited")
    note = 'echo "$NVTUI_SIDE,$NVTUI_ROUND,$NVTUI_COMMIT,${NVTUI_ENV-none},${PWD##*/work/},'
    note += '$(ls -A "$NVTUI_OUT" || echo missing)" >>"$CALLS"'
    commands = ("--build", note, "--run", f"{note}; cd ..; CALLS=/dev/null sh bench.sh")
    for options, env in ((), "none"), (("--env", "cu 12"), "cu 12"):
        said = repo.against(*TWO, *commands, "--rounds", 1, *options, folder="sub dir").stderr
        assert calls() == [
            f"{side},{round},{commit},{env},{side}/sub dir,"
            for round in (0, 1)
            for side, commit in (("ref", first), ("cmp", second))
        ]
        assert said.index(note) < said.index("ref build") < said.index("cmp round 1 of 1")


def test_the_current_folder_must_be_on_both_sides_or_neither(repo):
    repo.commit("Add a folder", {"new/file": "", ".gitignore": "build\n"})
    assert "has no folder new/" in repo.against(*TWO, *RUN, folder="new", status=2).stderr
    (repo.path / "build").mkdir()
    assert repo.statuses("HEAD~2", "--run", "cd .. && sh bench.sh", folder="build") == PLANTED


def test_the_launcher_covers_the_whole_run_and_not_the_build(repo):
    note = 'echo "it\'s ${MARK-bare}" >>"$CALLS"'
    commands = ("--build", note, "--run", f"true && {note}; CALLS=/dev/null sh bench.sh")
    repo.against(*TWO, *commands, "--rounds", 1, "--launcher", "env 'MARK=x y'")
    assert calls() == ["it's bare"] * 2 + ["it's x y"] * 2


def test_a_launcher_may_be_an_indented_multi_line_string(repo):
    repo.write({".nvtui.toml": "[against]\n  launcher = '''\n    env -i MARK=x\n\n  '''\n"})
    said = repo.against(*TWO, "--run", 'echo "mark ${MARK-bare}"', status=2).stderr
    assert "  | mark x\n" in said


def test_a_launcher_keeps_an_escaped_blank_at_its_end(repo):
    options = ("--launcher", "env MARK=x\\ ", "--run", 'echo "[$MARK]"')
    assert "  | [x ]\n" in repo.against(*TWO, *options, status=2).stderr


def test_only_missing_rounds_are_run(repo):
    def again(*options, revisions=TWO):
        return repo.against(*revisions, *RUN, "--rounds", 2, *options).stderr, calls()

    again()
    assert again()[1] == []
    assert again("--rounds", 3)[1] == ["ref 3", "cmp 3"]
    said, made = again()
    assert made == [] and "Reusing 3 rounds of ref, which is more" in said
    (repo.out / "ref/notes.txt").write_text("mine")
    for change in ["--force"], ["--env", "x"], ["--build", ":"], ["--launcher", "env"], []:
        assert len(again(*change)[1]) == 4 and not (repo.out / "ref/round-3").exists()
    repo.commit("More")
    said, made = again(revisions=("HEAD~2", "HEAD"))
    assert made == ["cmp 1", "cmp 2"] and "will not take turns" in said
    assert (repo.out / "cmp/nvtui-title.txt").read_text().endswith(" More\n")
    assert (repo.out / "ref/notes.txt").read_text() == "mine"


def test_a_mistyped_command_costs_no_stored_round(repo):
    repo.against(*TWO, *RUN)
    calls()
    repo.against(*TWO, "--run", "sh bnech.sh", status=2)
    assert repo.statuses(*TWO, *RUN) == PLANTED and calls() == []


@pytest.mark.parametrize(
    "options, parts",
    [
        (
            ("--build", "seq 100; printf '\\033[2J'; exit 3", *RUN),
            ["  | 100\n  | \\x1b[2J\n", "the build of ref", "status 3", "logs/ref-build.log"],
        ),
        (("--run", r"printf 'a\000b'"), ["  | a b\n"]),
        (("--run", "true"), ["round 1 of ref", "wrote no results"]),
        (("--run", "echo oops; exit 4"), ["  | oops", "status 4 and wrote no results"]),
        (("--run", 'echo \'{"benchmarks": [\' >"$NVTUI_OUT/cut.json"'), ["$NVTUI_OUT/cut.json"]),
        (("--run", ": >times; sh bench.sh"), ["wrote no results"]),
        (("--run", "sleep 999", "--timeout", "0.1"), ["timed out after 0.1 s"]),
        (("--build", "sleep 999", "--timeout", "0.1", *RUN), ["the build", "timed out"]),
        (("--run", "mkdir -p x/y; chmod 500 x; rm .git; exit 1"), ["status 1"]),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing(repo, options, parts):
    repo.write({"untracked": "", "times": "copy 1\n"})
    before = repo.state()
    said = repo.against("HEAD~", *options, status=2).stderr
    assert all(part in said for part in parts) and "  | 50\n" not in said, said
    assert repo.state() == before
    assert sorted(os.listdir(repo.out)) == [".gitignore", "logs", "nvtui-against.txt"]


def test_a_run_that_fails_after_its_results_counts_with_a_warning(repo):
    for _ in "measured", "reused":
        done = repo.against(*TWO, "--run", "sh bench.sh; exit 5", "--fail-on", "slow", status=1)
        assert "warning: round 2 of cmp exited with status 5, but wrote results" in done.stderr


def stored(repo):
    found = report(repo.out / "ref", repo.out / "cmp")
    return {row["benchmark"]: row["status"] for row in found["rows"]}, found["warnings"]


def test_warnings_last_as_long_as_their_rounds(repo):
    flaky = (*TWO, "--run", 'sh bench.sh; [ "$NVTUI_SIDE$NVTUI_ROUND" != "$FAIL" ]')
    for options in ["--rounds", 2], ["--rounds", 3]:
        said = repo.against(*flaky, *options, env={"FAIL": "cmp2"}).stderr
        (warning,) = stored(repo)[1]
        assert warning.startswith("round 2 of cmp exited") and said.count(warning) == 1
    shutil.rmtree(repo.out / "cmp/round-2")
    repo.against(*flaky)
    assert stored(repo) == (PLANTED, [])
    repo.commit("More")
    for _ in "measured", "reused":
        assert repo.against("HEAD~2", *flaky[1:]).stderr.count("did not take turns") == 1
        assert "did not take turns" in stored(repo)[1][0]
    repo.against("HEAD~2", *flaky[1:], "--force")
    assert stored(repo) == (PLANTED, [])


@pytest.mark.parametrize("change", [["--force"], ["--env", "x"], ["--bisect", "--env", "x"]])
def test_a_failed_job_leaves_the_old_rounds_and_resumes(repo, change):
    def rounds():
        sides = [p for side in ("ref", "cmp") for p in (repo.out / side).rglob("*")]
        return {path: path.stat().st_ino for path in sides}

    flaky = (*TWO, "--run", '[ "$NVTUI_SIDE$NVTUI_ROUND" != "$FAIL" ] && sh bench.sh')
    repo.against(*flaky)
    before = rounds()
    repo.against(*flaky, *change, env={"FAIL": "cmp3"}, status=2)
    assert rounds() == before and stored(repo) == (PLANTED, [])
    calls()
    repo.against(*flaky, *[word for word in change if word != "--force"])
    assert calls() == ["cmp 3", "cmp 4", "ref 4"] and stored(repo) == (PLANTED, [])
    assert not (repo.out / "next").exists()


@pytest.mark.parametrize("link", ["ln -s $PWD/o/result.json", "ln o/result.json", "ln -s $PWD/o"])
def test_a_linked_result_is_stored_as_a_copy(repo, link):
    link = link.replace("$PWD", '"$PWD"')
    command = f'mkdir -p o; ln -sfn . o/loop; NVTUI_OUT=o sh bench.sh; {link} "$NVTUI_OUT"'
    assert repo.statuses(*TWO, "--run", command, "--rounds", 2) == PLANTED
    first, second = sorted(repo.out.glob("cmp/**/result.json"))
    assert first.read_text() != second.read_text()


# Two files, of which the second comes too late in the run that $LATE names.
LATE = (
    '[ -z "$BROKEN" ] || exit; sh bench.sh; [ "$NVTUI_SIDE$NVTUI_ROUND" = "$LATE" ] && sleep 600; '
    'sed s/sort/late/ "$NVTUI_OUT/result.json" >"$NVTUI_OUT/late.json"'
)


@pytest.mark.parametrize("raised", [60, 0])
def test_rounds_that_a_timeout_cut_short_are_run_again_once_it_is_raised(repo, raised):
    job = (*TWO, "--run", LATE, "--rounds", 3)
    repo.against(*job, "--timeout", 2, env={**os.environ, "LATE": "cmp2"})
    assert len(calls()) == 6
    assert "timed out after 2 s" in repo.against(*job, "--timeout", 2).stderr and calls() == []
    raised = (*job, "--timeout", raised)
    said = repo.against(*raised, env={**os.environ, "BROKEN": "1"}, status=2).stderr
    assert "again from round 2" in said and "timed out" in " ".join(stored(repo)[1])
    assert "timed out" not in repo.against(*raised).stderr
    assert calls() == ["cmp 2", "ref 2", "ref 3", "cmp 3"] and stored(repo)[1] == []
    repo.against(*raised)
    assert calls() == []


def test_a_report_that_cannot_be_written_is_refused_before_measuring(repo):
    for path in "times/new/r.md", "times/r.md", ".":
        assert f"cannot write {path}" in repo.against(*TWO, *RUN, "-o", path, status=2).stderr
    assert calls() == []


@pytest.mark.parametrize(
    "options, cause",
    [
        (("--plot-output", "times/new/p.png"), "Not a directory"),
        (("--plot-output", "taken.png"), "Is a directory"),
        (("--roofline", "times/p.svg"), "Not a directory"),
        (("--plot-along", "N", "--plot-along-output", "times/{axis}/p.pdf"), "Not a directory"),
    ],
)
def test_a_picture_that_cannot_be_written_is_refused_before_measuring(repo, options, cause):
    (repo.path / "taken.png").mkdir()
    said = repo.against(*TWO, *RUN, *options, status=2).stderr
    assert said == f"nvtui: cannot write {options[-1]}: {cause}\n" and calls() == []


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write in any folder")
def test_a_read_only_folder_is_refused_before_measuring(repo):
    repo.write({"shut/old.md": ""})
    (repo.path / "shut").chmod(0o555)
    for option, path in ("-o", "shut/old.md"), ("--plot-output", "shut/new/p.png"):
        said = repo.against(*TWO, *RUN, option, path, status=2).stderr
        assert said == f"nvtui: cannot write {path}: Permission denied\n" and calls() == []


def test_a_picture_without_cairo_is_refused_before_measuring(repo):
    subprocess.run(["cc", "-shared", "-xc", os.devnull, "-o", "libcairo.so.2"], check=True)
    hollow = {"LD_LIBRARY_PATH": os.getcwd()}
    assert "cairo" in repo.against(*TWO, *RUN, "--plot", env=hollow, status=2).stderr
    assert calls() == []


@needs_cairo
def test_the_folders_of_a_picture_are_made_only_at_the_end(repo):
    picture = ("--plot-output", "new/deep/p.png", "--rounds", 1)
    repo.against(*TWO, "--run", "false", *picture, status=2)
    assert not (repo.path / "new").exists()
    repo.against(*TWO, *RUN, *picture)
    assert (repo.path / "new/deep/p.png").read_bytes().startswith(b"\x89PNG")


def test_output_goes_to_the_log_and_with_verbose_to_the_screen(repo):
    command = (*TWO, "--rounds", 1, "--force", "--run", "echo $((6 * 7000)); sh bench.sh")
    assert "42000\n" not in repo.against(*command).stderr
    assert (repo.out / "logs/cmp-round-1.log").read_text() == "42000\n"
    done = repo.against(*command, "--verbose")
    assert "42000\n" in done.stderr and "42000" not in done.stdout


def test_verbose_output_that_lacks_a_newline_gets_one(repo):
    command = ("--run", "printf $NVTUI_SIDE-done; sh bench.sh", "--rounds", 1, "--verbose")
    assert {"ref-done", "cmp-done"} <= set(repo.against(*TWO, *command).stderr.splitlines())
    assert (repo.out / "logs/ref-round-1.log").read_text() == "ref-done"


# It stalls once, in cmp's second round, in a child that has a process group of its own.
STALL = """sh bench.sh
if [ $NVTUI_SIDE$NVTUI_ROUND = cmp2 ] && [ ! -e "$CALLS.pid" ]; then
    timeout 999 sh -c 'echo $$ >"$CALLS.new"; mv "$CALLS.new" "$CALLS.pid"; exec sleep 999'; :
fi"""


def stalled(repo, under=()):
    job = repo.start(*TWO, "--run", STALL, under=under)
    eventually(Path("calls.pid").exists)
    calls()
    return job, int(Path("calls.pid").read_text())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_child_and_the_job_resumes(repo, number):
    repo.git("worktree", "add", "--detach", "../unmounted")
    shutil.rmtree("unmounted")
    before = repo.state()
    job, child = stalled(repo)
    job.send_signal(number)
    job.communicate(timeout=60)
    assert job.returncode == -number
    eventually(lambda: not is_alive(child))
    assert repo.worktrees() == 4 if number == signal.SIGKILL else repo.state() == before
    assert repo.statuses(*TWO, "--run", STALL) == PLANTED
    assert calls()[:2] == ["cmp 2", "ref 2"] and repo.state() == before


def test_under_nohup_a_job_outlasts_a_hangup(repo):
    job, child = stalled(repo, under=("nohup",))
    job.send_signal(signal.SIGHUP)
    os.kill(child, signal.SIGTERM)
    said = job.communicate(timeout=60)[1]
    assert job.returncode == 0 and "interrupted" not in said


def test_two_jobs_share_a_repository_but_not_a_folder(repo):
    job, child = stalled(repo)
    try:
        assert "in use by another" in repo.against(*TWO, *RUN, status=2).stderr
        assert repo.statuses(*TWO, *RUN, "--out", "../other") == PLANTED
        assert repo.worktrees() == 3 and is_alive(child)
    finally:
        job.terminate()
        job.communicate()


def test_a_folder_of_the_users_is_refused(repo):
    repo.write({"mine/ref/round-1/precious": "x"})
    before = repo.state()
    for out, cause in ("mine", "not nvtui"), (".", "not nvtui"), ("times", "cannot make"):
        assert cause in repo.against(*TWO, *RUN, "--out", out, status=2).stderr
    assert repo.state() == before


def test_kept_worktrees_build_incrementally(repo):
    before = repo.state()
    build = ("--build", 'echo >>built; wc -l <built >>"$CALLS"', "--rounds", 2, *RUN)
    repo.against("HEAD", "HEAD~", *build, "--keep")
    assert calls()[:2] == ["1", "1"] and repo.worktrees() == 3
    assert repo.statuses(*TWO, *build, "--keep") == PLANTED
    assert calls()[:2] == ["2", "2"]
    assert repo.statuses(*TWO, *build) == PLANTED
    assert calls()[:2] == ["1", "1"] and repo.state() == before


@pytest.mark.parametrize("harm", ["rm -r .git/nvtui-against", "rm .git/nvtui-against/work/*/.git"])
def test_a_damaged_kept_worktree_is_replaced(repo, harm):
    before = repo.state()
    repo.against(*TWO, *RUN, "--keep", "--rounds", 1)
    assert os.system(f'cd "{repo.path}" && {harm}') == 0
    assert repo.statuses(*TWO, *RUN) == PLANTED and repo.state() == before


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("nope",), "unknown revision 'nope'"),
        (("HEAD", "nope"), "unknown revision 'nope'"),
        (("HEAD...nope",), "unknown revision 'nope'"),
        (("^HEAD",), "unknown revision"),
        (("HEAD:times",), "is not a commit"),
        (("--", "--all"), "unknown revision '--all'"),
        (("--", "HEAD...--output=x"), "unknown revision '--output=x'"),
        (("HEAD~...HEAD", "HEAD"), "must stand alone"),
        (("a", "b", "c"), "third revision"),
        ((), "expected a revision"),
        (("HEAD", "--rounds", "0"), "--rounds: expected a number"),
        (("HEAD", "--timeout", "soon"), "--timeout: expected a number"),
        (("HEAD", "--watch"), "--watch has nothing"),
        (("HEAD", "--run", ""), "nothing to run"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_done(repo, arguments, message):
    assert message in repo.against(*RUN, *arguments, status=2).stderr
    assert not repo.out.exists()


def test_the_scripts_cannot_judge_rounds(repo):
    assert "--compat cannot" in repo.against("HEAD", *RUN, "--compat", "gap", status=1).stderr


def test_outside_a_repository(repo):
    assert "not in a git repository" in run("against", "HEAD", *RUN, "--out", "x", status=2).stderr
    assert not Path("x").exists()
    assert "git program is needed" in repo.against(*TWO, env={"PATH": "/none"}, status=2).stderr


def test_ways_of_naming_the_sides(repo):
    repo.git("update-ref", "refs/heads/-x", "HEAD~")
    repo.git("tag", "-a", "-m", "Tag", "v1", "HEAD~")
    repo.git("checkout", "-b", "other", "HEAD~")
    repo.commit("Copy slowly", {"times": "copy 900\nsort 200\n"})
    for names in ["other...main"], ["...main"], ["v1..main"], [":/Start", "main"], ["-x", "main"]:
        assert repo.statuses(*RUN, "--", *names) == PLANTED


FILE = """\
version = 1
[against]
build = '''
echo "$NVTUI_ENV" \\
  built >>"$CALLS"
'''
run = \"\"\"\\
    sh \\
    "bench.sh\\"\"\"\"
launcher = '''
env
'''
env = "cu12"
rounds = 2
timeout = 600
out = "results/out"
keep = true
verbose = false
"""


@pytest.mark.parametrize("text", [FILE, FILE.replace("\n", "\r\n"), FILE.split("\n", 1)[1]])
def test_defaults_come_from_a_file_of_version_1(repo, text):
    repo.write({".nvtui.toml": text})
    assert repo.statuses(*TWO) == PLANTED
    assert calls() == ["cu12 built"] * 2 + ["ref 1", "cmp 1", "cmp 2", "ref 2"]
    assert (repo.path / "results/out/work/ref").is_dir()
    repo.against(*TWO, "--rounds", 1, "--build", "", "--no-keep")
    assert calls() == ["ref 1", "cmp 1"] and repo.worktrees() == 1


@pytest.mark.parametrize(
    "text, message",
    [
        ("version = 2", "line 1: version must be the integer 1"),
        ("[agianst]", "line 1: unknown table"),
        ("[against]\nrun = '''\n\n'''\nround = 2", "line 5: unknown key against.round; nearest: "),
        ("against.rounds = 1.5", "line 1: against.rounds: expected a number from 1"),
        ("against.rounds = '2'", "line 1: against.rounds must be a number"),
        ("against.keep = 1", "line 1: against.keep must be true or false"),
        ("against.run = true", "line 1: against.run must be a string"),
    ],
)
def test_an_error_in_the_file(repo, text, message):
    repo.write({".nvtui.toml": text})
    assert f".nvtui.toml: {message}" in repo.against(*TWO, *RUN, status=2).stderr


def test_a_subject_cannot_reach_the_terminal(repo):
    repo.commit("Red \x1b[31m\x07")
    done = repo.against(*TWO, *RUN, "--rounds", 1)
    assert "Red \\x1b[31m" in done.stderr and not re.search("[\x1b\x07]", done.stderr + done.stdout)


def test_it_ends_in_the_explorer(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    with Terminal("against", *TWO, *RUN, "-f", "sort") as terminal:
        screen = terminal.wait(*repo.git("log", "--format=%h %s").splitlines(), "SLOW")
        assert "copy" not in screen and repo.worktrees() == 1


def test_a_bad_round_is_not_reused_when_measuring_again(repo):
    spoil = 'test "$NVTUI_SIDE $NVTUI_ROUND" = "cmp 3" && time=800 || time=200'
    job = ("HEAD", "--run", f'{spoil}; echo "sort $time" >times; sh bench.sh')
    said = repo.against(*job, "--fail-on", "regression", status=3).stderr
    assert "4.0 times as bad" in said and "--rounds 8 --force" in said
