"""`nvtui against --programs`, and `--rounds auto`."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from gbench_stand_in import PROGRAMS, QUIET, hold, write_program
from program import NVTUI, is_alive, report, run
from replay import make_programs
from repository import RUN, BENCH, Repository, calls, isolate
from terminal import eventually

ALL = " ".join(QUIET)
OUT = Path("nvtui-against")
GATE = ("--fail-on", "regression")
# Two rounds leave the last undecided at a tolerance of 2%, and a few more settle it.
SHAKY = {**QUIET, "shaky<a, b>/1": (1000, 0.012)}


@pytest.fixture(autouse=True)
def environment(workspace, monkeypatch):
    isolate(monkeypatch)


def job(*arguments, **options):
    return run("against", *PROGRAMS, "old", "new", "--format", "json", *arguments, **options)


def statuses(done):
    return {row["benchmark"]: row["status"] for row in json.loads(done.stdout)["rows"]}


def both(states, name=""):
    for side in "old", "new":
        write_program(Path(side, name), states)


def reopened(*arguments, **options):
    return run(OUT / "ref", OUT / "cmp", *arguments, **options)


def test_a_quiet_suite_takes_two_rounds_in_abba_order():
    write_program("old", {**QUIET, "f": (1000, 0.0002)})
    write_program("new", {**QUIET, "f": (1300, 0.0002)})
    done = job(*GATE, status=1)
    assert statuses(done) == {"quiet": "SAME", "f": "SLOW"}
    assert calls() == [f"{turn} {ALL} f" for turn in ("ref 1", "cmp 1", "cmp 2", "ref 2")]
    assert "No row is undecided after 2 rounds" in done.stderr


def test_later_rounds_run_only_the_undecided_states_and_pass_the_gate():
    both(SHAKY, "one")
    both(QUIET, "two")
    done = job(*GATE)
    assert set(statuses(done).values()) == {"SAME"}
    later = calls()[8:]
    turns = [(side, n) for n in range(3, 21) for side in ("ref", "cmp")[:: 1 if n % 2 else -1]]
    assert later and later == [f"{side} {n} shaky<a, b>/1" for side, n in turns[: len(later)]]
    assert len(later) % 2 == 0 and not (OUT / "cmp/round-3/two.json").exists()
    assert "runs measured it" not in reopened(*GATE).stdout
    assert job(*GATE).stdout == done.stdout and not calls()


@pytest.mark.parametrize("dropped", ["cmp 3 shaky/2", "cmp 3 one", "cmp 2 quiet/1"])
def test_what_was_selected_and_is_missing_fails_the_gate(monkeypatch, dropped):
    both({**SHAKY, "shaky/2": (1000, 0.012)}, "one")
    both(SHAKY, "two")
    monkeypatch.setenv("DROP", dropped)
    assert "no result" in job(*GATE, status=1).stderr
    assert "no result" in reopened(*GATE, status=1).stderr


@pytest.mark.parametrize("damage", ["", "sequential, partial\n", "\0\xff junk"])
def test_a_damaged_record_excuses_no_missing_state(damage):
    both(SHAKY)
    job(*GATE)
    (OUT / "cmp/round-3/nvtui-round.txt").write_text(damage)
    reopened(*GATE, status=1)


def test_the_sequential_margin_holds_when_the_folder_is_opened_later():
    """Some of these changes are beyond the noise only if the number of rounds was fixed."""
    write_program("old", {f"f{n}": (1000, 0.01) for n in range(40)})
    write_program("new", {f"f{n}": (1030 + 3 * n, 0.01) for n in range(40)})

    def slow():
        rows = report(OUT / "ref", OUT / "cmp", "--tolerance", 2)["rows"]
        return {row["benchmark"] for row in rows if row["status"] == "SLOW"}

    job("--rounds", 3)
    fixed = slow()
    calls()
    in_job = {name for name, word in statuses(job("--max-rounds", 3)).items() if word == "SLOW"}
    assert not calls()
    assert in_job and in_job == slow() and in_job < fixed


@pytest.mark.parametrize(
    "names, renames",
    [(("f/1", "f/2"), ("--ignore-axis", "arg0")), (("f", "g"), ("--alias", "g=f"))],
)
def test_states_that_renames_make_alike_keep_their_places_in_later_rounds(names, renames):
    both({**QUIET, names[0]: (5000, 0.0002), names[1]: (1000, 0.012)})
    done = job(*GATE, *renames)
    assert len(calls()) > 4
    assert {row["status"] for row in json.loads(done.stdout)["rows"]} == {"SAME"}


def test_a_hopeless_row_is_given_up_early():
    both({**QUIET, "wild": (1000, 0.2)})
    done = job("--fail-on", "undecided", status=1)
    assert calls()[-1] == "ref 4 wild"
    for said in done.stderr, reopened().stderr:
        assert "given up early, since 16 more rounds are unlikely to decide it: wild" in said


@pytest.mark.parametrize("limit, rounds", [("--max-rounds 3", 3), ("--budget 1e-06", 2)])
def test_a_limit_ends_the_job_and_is_named(limit, rounds):
    both({**QUIET, "wild": (1000, 0.2)})
    assert f"after {rounds} rounds, and {limit} is spent: wild" in job(*limit.split()).stderr
    assert len(calls()) == 2 * rounds


def test_an_interrupted_partial_round_is_run_again_on_both_sides():
    both(SHAKY)
    held = hold("cmp", 3)
    process = subprocess.Popen([NVTUI, "against", *PROGRAMS, "old", "new"], stderr=subprocess.PIPE)
    eventually(lambda: Path("calls").exists() and "cmp 3" in Path("calls").read_text())
    assert "in use" in job(status=2).stderr
    children = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()
    process.send_signal(signal.SIGTERM)
    process.communicate()
    assert process.returncode == -signal.SIGTERM and not any(map(is_alive, children))
    held.unlink()
    calls()
    job(*GATE)
    assert [call[:5] for call in calls()[:2]] == ["ref 3", "cmp 3"]


def test_a_changed_program_has_both_sides_measured_anew():
    both(SHAKY)
    job()
    calls()
    before = os.stat("new")
    write_program("new", {**SHAKY, "quiet/0": (2000, 0.0002)})
    os.utime("new", ns=(before.st_atime_ns, before.st_mtime_ns))
    job(*GATE, status=1)
    assert [call[:5] for call in calls()[:2]] == ["ref 1", "cmp 1"]


def test_a_fixed_number_counts_only_full_rounds():
    both(SHAKY)
    job("--max-rounds", 3)
    calls()
    job("--rounds", 3, *GATE)
    assert calls() == [f"{side} 4 {ALL} shaky<a, b>/1" for side in ("cmp", "ref")]


def test_folders_pair_by_name_and_a_program_that_vanished_fails_the_gate():
    both(QUIET, "kept")
    write_program("old/gone", {"gone": (1000, 0)})
    write_program("new/fresh", {"fresh": (1000, 0)})
    write_program("new/libbench.so.1", {"library": (1000, 0)})
    assert statuses(job(*GATE, status=1)) == {"quiet": "SAME", "gone": "REMOVED", "fresh": "ADDED"}


def test_filters_choose_what_google_benchmark_runs():
    both({**QUIET, "other/1": (1000, 0)}, "one")
    both({"third/3": (1000, 0)}, "two")
    job("-f", "qui", "-a", "arg0>=6", "--rounds", 1)
    assert calls() == ["ref 1 quiet/6 quiet/7", "cmp 1 quiet/6 quiet/7"]
    assert "leave nothing of old to run" in job("-b", "absent", status=2).stderr


def test_automatic_rounds_that_a_timeout_cut_short_are_run_again():
    both(QUIET, "a")
    both(QUIET, "b")
    stuck = 'sh -c \'[ "$1 $NVTUI_ROUND" = "$STUCK" ] && exec sleep 600; exec "$@"\' -'
    options = ("--launcher", stuck, *GATE)
    job(*options, "--timeout", 3, env={**os.environ, "STUCK": "new/b 2"}, status=1)
    calls()
    assert set(statuses(job(*options)).values()) == {"SAME"}
    assert [call[:5] for call in calls()] == ["cmp 2", "cmp 2", "ref 2", "ref 2"]


def test_the_launcher_the_arguments_and_the_timeout_apply():
    both(QUIET)
    launcher = 'sh -c \'printf "%s\\n" "$@" >words; exec "$@"\' -'
    job("--launcher", launcher, "--", "--benchmark_filter=t/1", "a b")
    assert Path("words").read_text().splitlines()[:3] == ["./old", "--benchmark_filter=t/1", "a b"]
    assert calls()[0] == "ref 1 quiet/1"
    hold("ref", 1)
    assert "round 1 of ref timed out after 0.5 s in ./old" in job("--timeout", 0.5, status=2).stderr


@pytest.mark.parametrize(
    "words, message",
    [
        ("--programs old", "expects OLD and NEW"),
        ("--programs old new x", "go after --"),
        ("--programs old new", "./old is not recognised"),
        ("--programs absent new", "absent: No such file"),
        ("--programs --kind gbench old folder", "not one of each"),
        ("--programs --kind gbench a b", "a holds no program"),
        ("--programs old new --run x", "takes no --build, --run"),
        ("--programs old new --rounds 3 --budget 5", "are for --rounds auto"),
        ("--programs old new --max-rounds 1", "from 2 to 1000"),
        ("main --rounds auto --bisect", "takes a number of --rounds"),
        ("main --kind gbench", "is for --programs"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(words, message):
    both(QUIET)
    write_program("folder/old", QUIET)
    assert message in run("against", *words.split(), status=2).stderr
    assert not calls() and not OUT.exists()


@pytest.mark.parametrize("passes_it_on", [True, False])
def test_a_run_command_gets_the_selection_and_may_ignore_it(passes_it_on):
    repo = Repository("repo")
    write_program("repo/one", SHAKY)
    write_program("repo/two", {"first": (1000, 0), "second": (1000, 0)})
    command = 'for p in one two; do ./$p --benchmark_out="$NVTUI_OUT/$p.json" %s; done'
    command %= "$NVTUI_ARGS" if passes_it_on else ""
    repo.commit("Start", {".nvtui.toml": f"[against]\nrounds = 'auto'\nrun = '{command}'\n"})
    assert set(repo.statuses("HEAD", *GATE).values()) == {"SAME"}
    wanted = ["shaky<a, b>/1", "first"] if passes_it_on else [" ".join(SHAKY), "first second"]
    assert calls()[8:10] == [f"ref 3 {names}" for names in wanted]


def test_a_folder_of_version_1_resumes_and_becomes_version_2():
    repo = Repository("repo")
    repo.commit("Start", {"bench.sh": BENCH, "times": "f 1000 0.2\n"})
    repo.against("HEAD", *RUN, "--rounds", 2)
    marker = repo.out / "nvtui-against.txt"
    assert marker.read_text() == "nvtui against folder, version 1\n"
    assert not list(repo.out.rglob("nvtui-round.txt"))
    calls()
    repo.against("HEAD", *RUN, "--max-rounds", 3)
    assert calls() == ["ref 3", "cmp 3"]
    assert marker.read_text() == "nvtui against folder, version 2\n"
    repo.against("HEAD", *RUN, "--rounds", 2)
    assert not calls()


def test_recorded_gpu_rounds_are_decided_with_few_states_run_again(h200, monkeypatch):
    programs = make_programs(h200, Path("replay"))
    monkeypatch.setenv("REPLAY_LOG", os.environ["CALLS"])
    monkeypatch.setenv("REPLAY_REF", " ".join(f"before-{n}" for n in range(1, 5)))
    monkeypatch.setenv("REPLAY_CMP", " ".join(f"after-{n}" for n in range(1, 5)))
    words = ("against", "--programs", programs, programs, "--kind", "nvbench", "--max-rounds", 4)
    rows = report(*words, *GATE, status=1)["rows"]
    assert {row["benchmark"] for row in rows if row["status"] == "SLOW"} == {
        "transpose",
        "exclusive_sum",
    }
    ran = calls()
    third = [[call[6:] for call in ran if call[:5] == f"{side} 3"] for side in ("ref", "cmp")]
    assert third[0] == third[1] and 0 < len(third[0]) < len(rows) / 2

    rows = report(*words, "-b", "transpose", "-a", "T=F32", "-a", "Width>=2^12")["rows"]
    assert rows and {call[6:] for call in calls()} == {
        f"transpose F32 {row['axes']['Width']}" for row in rows
    }


# The slowdown is a hundredfold, so that no load on the machine can hide it.
REAL_PROGRAM = """\
#include <benchmark/benchmark.h>
#include <string>
extern int factor;
static void count(benchmark::State &state, int steps) {
    for (auto _ : state)
        for (int i = 0; i < steps; i++)
            benchmark::DoNotOptimize(i);
}
int main(int argc, char **argv) {
    for (int n = 0; n < 20; n++)
        benchmark::RegisterBenchmark(("count<int*, " + std::to_string(n) + ">").c_str(), count,
                                     n == 13 ? 1000 * factor : 1000);
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
"""


def test_two_real_programs_lead_to_a_conclusion_that_names_the_slower_benchmark():
    Path("main.cpp").write_text(REAL_PROGRAM)
    probe = ["g++", "-E", "-include", "benchmark/benchmark.h", "-x", "c++", os.devnull]
    if not shutil.which("g++") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("Google Benchmark is not installed")
    subprocess.run(["g++", "-c", "main.cpp"], check=True)
    for name, factor in ("old", 1), ("new", 100):
        Path("factor.cpp").write_text(f"int factor = {factor};")
        build = f"g++ main.o factor.cpp -o {name} -lbenchmark -lpthread"
        subprocess.run(build.split(), check=True)
    words = ("against", "--programs", "old", "new", "--metric", "cpu", "--tolerance", 100, *GATE)
    arguments = ("--", "--benchmark_min_time=0.005")
    found = report(*words, *arguments, status=1)
    conclusion = found["conclusion"]
    assert (conclusion["verdict"], conclusion["slower"], conclusion["failed"]) == (
        "regression",
        1,
        0,
    )
    assert "count<int*, 13>" in conclusion["text"] and len(found["rows"]) == 20

    run(*words, "-f", ", 1[23]>", *arguments, status=1)
    ran = json.loads((OUT / "cmp/round-1/new.json").read_text())["benchmarks"]
    assert [row["name"] for row in ran] == ["count<int*, 12>", "count<int*, 13>"]
