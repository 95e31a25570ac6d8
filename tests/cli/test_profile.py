"""`nvtui profile`, with a scripted stand-in for ncu, and with the real one where it is present."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
import zlib
from pathlib import Path
from unittest.mock import ANY

import ncu_stand_in
import pytest
from ncu_csv import DURATION, FULL, TENSOR_HFMA2, Launch, operation, raw
from ncu_stand_in import MAGIC, REAL_NCU, calls, needs_ncu, write_program, write_report
from program import NVTUI, is_alive, report, run
from terminal import eventually

WRITE_JSON = """
for word; do case $word in --benchmark_out=*)
    echo '{"context": {"paradigm": "cuda"}, "benchmarks": []}' > "${word#*=}"
esac; done
"""
# A grandchild that ignores SIGTERM, and a report that is half written.
HANG = """
echo half > "$REPORT"
sh -c 'trap "" TERM; echo $$ > pid.new; mv pid.new pid; exec sleep 600' &
wait
"""


@pytest.fixture(autouse=True)
def ncu(workspace, monkeypatch):
    stand_in = ncu_stand_in.install()
    monkeypatch.delenv("NVTUI_NCU", raising=False)
    monkeypatch.setenv("PATH", f"{stand_in.parent}:{os.environ['PATH']}")
    return stand_in


def script(path, body):
    write_program(path, f"#!/bin/sh\n{body}\n")
    return path


def target(path, nanoseconds=1000, then=""):
    data = Path(f"{path}.data").absolute()
    write_report(data, raw(Launch(nanoseconds=nanoseconds)))
    return script(path, f'cp {shlex.quote(str(data))} "$REPORT"\n{then}')


def files(folder="profiles"):
    return {path.name: path.is_file() and path.read_bytes() for path in Path(folder).iterdir()}


def results(folder="profiles"):
    return {name: data for name, data in files(folder).items() if not name.endswith(".log")}


def outcomes(done):
    table = done.stdout.split("\n\n")[0].splitlines()[1:]
    return [tuple(re.split(r"  +", line)[:2]) for line in table]


def compile_c(path, source, *flags):
    done = subprocess.run(["cc", "-xc", "-", "-o", path, *flags], input=source, text=True)
    if done.returncode:
        pytest.skip(f"cc {' '.join(flags)} does not work here")
    return path


def test_a_batch_leaves_a_folder_of_this_layout(ncu):
    done = run("profile", target("bin/cub.bench.sum", then="echo hello"), target("two"), "--", "-x")
    assert done.stderr.splitlines()[0] == "[1/2] cub.bench.sum" and "[2/2] two" in done.stderr
    assert outcomes(done) == [("cub.bench.sum", "profiled"), ("two", "profiled")]
    made = files()
    kinds = ("ncu-rep", "csv", "log", "origin")
    assert set(made) == {f"{name}.{kind}" for name in ("cub.bench.sum", "two") for kind in kinds}
    assert made["cub.bench.sum.log"] == b"hello\n" and "hello" not in done.stdout + done.stderr
    assert made["two.ncu-rep"] == MAGIC + made["two.csv"]
    marks = [f"{len(made[n])} {zlib.crc32(made[n]):08x}" for n in ("two.ncu-rep", "two.csv")]
    program = Path("two").read_bytes()
    assert re.fullmatch(
        f"nvtui-profile 2\nreport {marks[0]}\ncsv {marks[1]}\ncommand [0-9a-f]{{8}}\n"
        f"contents {len(program)} {zlib.crc32(program):08x}\n"
        f"executable {re.escape(os.path.realpath('two'))}\n",
        made["two.origin"].decode(),
    )
    words = calls(ncu)[0]
    assert words[:4] == ["--target-processes", "all", "--nvtx", "--metrics"]
    assert words[-2:] == ["bin/cub.bench.sum", "-x"]


def test_the_default_counters_are_the_rooflines_and_a_list_keeps_the_duration(ncu):
    run("profile", target("x"))
    wanted = [DURATION, "sm__cycles_elapsed.avg", "sm__inst_executed_pipe_tensor.sum"]
    wanted += [operation(p + kind) for p in "fdh" for kind in ("add", "mul", "fma")]
    wanted += [operation(p + "fma") + ".peak_sustained" for p in "fdh"]
    for level in ("dram__bytes", "lts__t_bytes", "l1tex__t_bytes"):
        wanted += [f"{level}.sum", f"{level}.sum.peak_sustained"]
    wanted += [f"{u}__cycles_elapsed.avg.per_second" for u in ("sm", "dram", "lts", "l1tex")]
    wanted += [f"launch__{n}" for n in ("grid_size", "block_size", "waves_per_multiprocessor")]
    wanted += [f"{n}throughput.avg.pct_of_peak_sustained_elapsed" for n in ("sm__", "gpu__dram_")]
    given = calls(ncu)[0][4].split(",")
    assert sorted(given[: len(wanted)]) == sorted(wanted)
    run("profile", "x", "--force", "--metrics", "a__b.sum", "--ncu-arg", "--set", "--ncu-arg=full")
    assert calls(ncu)[2][4] == f"a__b.sum,{DURATION}"
    assert calls(ncu)[2][-3:] == ["--set", "full", "./x"]


def test_the_default_counters_fill_a_kernels_page_and_ask_no_gpu_for_one_that_it_lacks(ncu):
    run("profile", target("x"))
    given = calls(ncu)[0][4].split(",")
    patterns = [name.removeprefix("regex:") for name in given if name.startswith("regex:")]
    everywhere = [*FULL, operation("ffma"), "sm__inst_executed_pipe_tensor.sum"]
    optional = [operation(name) for name in ("fadd2", "fmul2", "ffma2")] + [TENSOR_HFMA2]
    for name in everywhere + optional:
        is_implied = name.startswith(("launch__", "sm__maximum_warps"))
        assert is_implied or name in given or any(re.search(p, name) for p in patterns), name
    assert not set(optional) & set(given)
    assert all(any(re.search(p, name) for name in everywhere) for p in patterns)


def test_two_folders_compare_without_ncu_whatever_their_times(monkeypatch):
    for side, nanoseconds, order in (("old", 100000, "xy"), ("new", 200000, "yx")):
        programs = [target(f"{side}/{part}/bench", nanoseconds, WRITE_JSON) for part in order]
        done = run("profile", "--out", f"p/{side}", "--kind", "gbench", *programs)
        assert f"{side}/x/bench is stored as x-bench" in done.stderr
    assert json.loads(files("p/new")["x-bench.json"])["context"] == {"paradigm": "cuda"}
    monkeypatch.setenv("NVTUI_NCU", "/nonexistent/ncu")
    os.utime("p/new/x-bench.csv", (0, 0))
    found = report("p/old", "p/new")
    assert not found["warnings"]
    assert sorted((row["file"], row["status"]) for row in found["rows"]) == [
        ("x-bench.ncu-rep", "SLOW"),
        ("y-bench.ncu-rep", "SLOW"),
    ]


def test_an_export_never_stands_in_for_another_report(monkeypatch):
    run("profile", target("x"))
    write_report("profiles/x.ncu-rep", raw(Launch(nanoseconds=7000)))
    os.utime("profiles/x.ncu-rep", (0, 0))
    assert report("profiles", "profiles")["rows"][0]["cmp"]["center"] == 7e-6
    assert "is stale" in report("profiles/x.csv", "profiles/x.csv")["warnings"][0]
    with monkeypatch.context() as patch:
        patch.setenv("NVTUI_NCU", "/nonexistent/ncu")
        assert "the export of another report" in run("profiles", "profiles", status=2).stderr
    assert outcomes(run("profile", "x")) == [("x", "reused")] and b"7000" in files()["x.csv"]


def test_a_name_stays_with_its_executable_across_batches():
    run("profile", target("x/bench", 1111))
    done = run("profile", target("y/bench", 2222), "y/../y/bench")
    assert outcomes(done) == [("y-bench", "profiled")]
    assert "belongs to another executable" in done.stderr and "listed twice" in done.stderr
    assert b"1111" in files()["bench.csv"] and b"2222" in files()["y-bench.csv"]
    done = run("profile", "y/bench", target("y-bench"), "x/bench")
    assert outcomes(done)[::2] == [("y-bench", "reused"), ("bench", "reused")]
    assert outcomes(done)[1][0].endswith("-y-bench")


def test_odd_names_reach_no_shell_and_no_macro():
    name = "a %p $(touch hit) \x1b[2J'é"
    done = run("profile", "--out", "100%d out/deep/", "--launcher", "env", target(name))
    assert f"{name}.ncu-rep" in files("100%d out/deep") and not Path("hit").exists()
    assert "\x1b" not in done.stdout + done.stderr


def test_a_report_is_reused_with_a_warning_if_it_may_be_out_of_date(ncu):
    run("profile", target("x"))
    os.utime("x", (0, 0))
    done = run("profile", "x")
    assert outcomes(done) == [("x", "reused")] and "warning" not in done.stderr
    assert "other metrics or arguments" in run("profile", "x", "--", "-n", "2").stderr
    target("x", 5000)  # only its data changes
    os.utime("x", (time.time() + 60,) * 2)
    assert "warning" not in run("profile", "x").stderr
    assert len(calls(ncu)) == 2
    Path("profiles/x.csv").unlink()
    run("profile", "x")
    assert b'"1000"' in files()["x.csv"]
    run("profile", "x", "--force")
    assert b'"5000"' in files()["x.csv"]


def test_a_changed_executable_is_profiled_again_however_old_it_looks():
    run("profile", target("x", then="# one"))
    os.utime(target("x", 5000, then="# two"), (0, 0))
    assert "reused" not in run("profile", "--dry-run", "x").stdout
    assert outcomes(run("profile", "x")) == [("x", "profiled")] and b'"5000"' in files()["x.csv"]
    assert outcomes(run("profile", "x")) == [("x", "reused")]


def test_a_folder_of_version_1_opens_and_is_reused(monkeypatch):
    run("profile", target("x"))
    origin = Path("profiles/x.origin")
    text = re.sub("contents .*\n", "", origin.read_text())
    origin.write_text(text.replace("nvtui-profile 2", "nvtui-profile 1"))
    os.utime("profiles/x.ncu-rep", (time.time() + 60,) * 2)
    with monkeypatch.context() as patch:
        patch.setenv("NVTUI_NCU", "/nonexistent/ncu")
        assert report("profiles", "profiles")["warnings"] == []
    done = run("profile", "x")
    assert outcomes(done) == [("x", "reused")] and "warning" not in done.stderr
    os.utime("profiles/x.ncu-rep", (60, 60))
    os.utime(target("x", then="# changed"), (0, 0))
    assert "the executable is newer" in run("profile", "x").stderr
    run("profile", "--force", "x")
    assert origin.read_text().startswith("nvtui-profile 2\n")


def test_a_reused_nvbench_report_of_version_1_is_said_to_have_the_set_up_kernels():
    run("profile", "--kind=nvbench", target("x"))
    assert "set-up" not in run("profile", "--kind=nvbench", "x").stderr
    origin = Path("profiles/x.origin")
    text = re.sub("contents .*\n", "", origin.read_text())
    origin.write_text(text.replace("nvtui-profile 2", "nvtui-profile 1"))
    assert "includes set-up kernels" in run("profile", "--kind=nvbench", "x").stderr


def test_a_compressed_report_is_kept_reused_compared_and_replaced(monkeypatch):
    run("profile", "--out", "old", target("x"))
    shutil.copytree("old", "profiles")
    monkeypatch.setenv("SUFFIX", ".ncu-repz")
    assert "profiles/x.ncu-repz" in run("profile", "--force", target("x", 3000)).stdout
    assert set(results()) == {"x.ncu-repz", "x.csv", "x.origin"}
    assert outcomes(run("profile", "x")) == [("x", "reused")]
    assert [row["status"] for row in report("old", "profiles")["rows"]] == ["SLOW"]
    monkeypatch.delenv("SUFFIX")
    run("profile", "--force", "x")
    assert set(results()) == {"x.ncu-rep", "x.csv", "x.origin"}


def test_a_report_with_an_unknown_suffix_is_not_deleted(monkeypatch):
    monkeypatch.setenv("SUFFIX", ".ncu-next")
    assert "unknown kind" in run("profile", target("x"), status=2).stdout
    (kept,) = Path("profiles").glob("*/report.ncu-next")
    assert kept.read_bytes() == Path("x.data").read_bytes()


@pytest.mark.parametrize("starts_profiler", [True, False])
def test_nvbenchs_set_up_kernel_is_left_out_if_it_starts_the_profiler(ncu, starts_profiler):
    write_report("all", raw(Launch("fill"), Launch("sort")))
    write_report("measured", raw(Launch("sort")))
    when_off = 'cp measured "$REPORT"' if starts_profiler else ":"
    script("x", f'if [ "$PROFILER" = off ]; then {when_off}; else cp all "$REPORT"; fi')
    assert outcomes(run("profile", "--kind", "nvbench", "x")) == [("x", "profiled")]
    assert b"sort" in files()["x.csv"] and (b"fill" in files()["x.csv"]) != starts_profiler


@pytest.mark.parametrize("own", ["--profile-from-start=on", "--replay-mode app-range"])
def test_ncu_is_not_given_an_option_that_it_would_refuse_beside_the_users(own):
    words = [f"--ncu-arg={word}" for word in own.split()]
    assert "=off" not in run("profile", "--dry-run", "--kind=nvbench", *words, target("x")).stdout


def test_failures_do_not_stop_the_batch_and_known_ones_get_their_remedy():
    denied = "echo '==ERROR== ERR_NVGPUCTRPERM - no permission'"
    programs = [
        target("crash", then="kill -SEGV $$"),
        script("denied", f"{denied}; exit 1"),
        script("quietly", denied),
        "absent",
        "crash.data",
        script("host", ":"),
        target("fine"),
    ]
    done = run("profile", *programs, status=2)
    assert [word for _, word in outcomes(done)] == ["failed"] * 5 + ["no kernels", "profiled"]
    assert "denied, quietly:\nReading" in done.stdout and "see profiles/crash.log" in done.stdout
    assert done.stdout.count("NVreg_RestrictProfilingToAdminUsers=0") == 1
    assert "crash.data: not executable" in done.stdout
    assert set(results()) == {"fine.ncu-rep", "fine.csv", "fine.origin"}
    run("profile", "host", "fine")


# The messages are those of ncu 2025.3.
@pytest.mark.parametrize(
    "output, status, remedy",
    [
        ("==WARNING== No kernels were profiled.\nAvailable Kernels:\n1. sum", 0, "left out every"),
        ("==WARNING== No kernels were profiled.", 0, "only CUDA kernels"),
        ("==ERROR== Failed to access the temporary directory.", 2, "Set TMPDIR"),
    ],
)
def test_the_remedy_fits_the_cause(output, status, remedy):
    done = run("profile", script("x", f"echo '{output}'; exit {status}"), status=status)
    assert remedy in done.stdout and ".;" not in done.stdout


def test_counters_that_ncu_leaves_out_silently_are_named():
    write_report("made", raw(Launch(counters={"dram__bytes.sum": ("byte", 1)})))
    script("x", 'cp made "$REPORT"')
    present = "dram__bytes,dram__bytes.sum,regex:^l1tex__t{1,2},group:memory__chart"
    assert "collect" not in run("profile", "--metrics", present, "x").stdout
    done = run("profile", "--force", "--metrics", f"no__such.sum,{present},dram__byte", "x")
    assert "ncu did not collect no__such.sum, dram__byte\n" in done.stdout
    assert "--query-metrics" in done.stdout and outcomes(done) == [("x", "profiled")]


@pytest.mark.parametrize(
    "body, status", [('echo half > "$REPORT"; exit 3', 2), (":", 0), ("exec sleep 600", 2)]
)
def test_a_bad_run_leaves_the_old_files_as_they_were(body, status):
    run("profile", "--kind=gbench", target("x", then=WRITE_JSON))
    before = results()
    script("x", WRITE_JSON.replace("cuda", "new") + body)
    timeout = 0.2 if "sleep" in body else 0
    done = run("profile", "--kind=gbench", "--force", "--timeout", timeout, "x", status=status)
    assert results() == {**before, "x.stale": ANY} and "the old report is kept" in done.stdout


@pytest.mark.parametrize("harm", [lambda: script("x", "exit 139"), lambda: os.remove("x")])
def test_a_report_from_before_a_failed_run_passes_no_gate_until_it_is_replaced(harm):
    run("profile", "--out", "good", target("x"))
    shutil.copytree("good", "bad")
    harm()
    run("profile", "--out", "bad", "x", status=2)
    for sides in ("good", "bad"), ("bad", "good"), ("good/x.csv", "bad/x.csv"):
        found = report(*sides)
        assert len(found["rows"]) == 1 and found["conclusion"]["verdict"] == "incomplete"
        assert "stale report of an earlier run" in run(*sides, "--fail-on=slow", status=2).stderr
    assert outcomes(run("profile", "--out", "bad", target("x"))) == [("x", "profiled")]
    run("good", "bad", "--fail-on", "regression")


def test_a_report_that_cannot_be_exported_is_set_aside():
    run("profile", target("x"))
    before = results()
    done = run("profile", "--force", script("x", 'echo DAMAGED > "$REPORT"'), status=2)
    assert "Failed to load report" in done.stdout and "the new report is left in" in done.stdout
    assert results() == {**before, ".nvtui-unfinished-x": False, "x.stale": ANY}
    assert len(report("profiles", "profiles")["rows"]) == 1
    assert "the new report is left in" in run("profile", "x", status=2).stdout
    said = run("profile", "--force", target("x")).stderr
    (kept,) = Path("profiles").glob(".nvtui-unfinished-x.kept-*")
    assert kept.name in said and (kept / "report.ncu-rep").read_text() == "DAMAGED\n"
    assert results() == {**before, kept.name: False}
    assert len(report("profiles", "profiles")["rows"]) == 1


def test_the_export_is_tried_again_before_anything_is_profiled(ncu):
    broken = script("broken", f'[ "$3" != --import ] && exec "{ncu}" "$@"')
    run("profile", "--ncu", f"./{broken}", target("x", 4321), status=2)
    assert outcomes(run("profile", target("x", 1))) == [("x", "reused")]
    assert b"4321" in files()["x.csv"] and set(results()) == {"x.ncu-rep", "x.csv", "x.origin"}


def test_a_report_of_another_path_is_reused_with_a_warning():
    run("profile", target("old/x"))
    os.rename("old", "new")
    for _ in range(2):
        Path("profiles/x.csv").unlink()
        assert f"another executable, {os.path.realpath('old/x')}" in run("profile", "new/x").stderr


def test_the_timeout_ends_a_silent_process_group():
    done = run("profile", "--timeout", 2, script("hang", HANG), "absent", status=2)
    assert outcomes(done) == [("hang", "timed out"), ("absent", "failed")] and results() == {}
    eventually(lambda: not is_alive(Path("pid").read_text()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_ends_the_process_group_and_keeps_the_old_report(number):
    run("profile", target("x"))
    before = results()
    words = [NVTUI, "profile", "--force", script("x", HANG), target("next")]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as batch:
        try:
            eventually(Path("pid").exists)
            assert "another nvtui is profiling" in run("profile", "--force", "x", status=2).stdout
        finally:
            batch.send_signal(number)
        said = batch.communicate(timeout=60)[0]
    assert batch.returncode == -number
    eventually(lambda: not is_alive(Path("pid").read_text()))
    before["x.stale"] = b"the executable has changed, and its run did not finish\n"
    assert {name: data for name, data in results().items() if data} == before
    assert len(report("profiles", "profiles")["rows"]) == 1
    if number == signal.SIGINT:
        assert "1 interrupted, 1 not run" in said and results() == before


def test_verbose_streams_the_output_and_the_launcher_comes_first():
    program = target("x", then='echo "mode is $MODE"')
    done = run("profile", "--verbose", "--launcher", "env 'MODE=a b'\n", program)
    assert "mode is a b" in done.stderr and files()["x.log"] == b"mode is a b\n"


def test_aslr_is_off_unless_kept():
    program = script("x", "cat /proc/self/personality")
    if "would not turn ASLR off" in run("profile", program).stderr:
        pytest.skip("this system does not let ASLR be turned off")
    assert int(files()["x.log"][:8], 16) & 0x40000
    run("profile", "--keep-aslr", program)
    assert files()["x.log"].startswith(Path("/proc/self/personality").read_bytes())


def test_a_dry_run_prints_the_commands_and_does_nothing(ncu):
    words = ["profile", "--dry-run", "--metrics", DURATION, "--launcher", "srun -G1", target("x")]
    assert shlex.split(run(*words, "--", "a b").stdout) == [
        *f"srun -G1 setarch -R {ncu} --target-processes all --nvtx --metrics {DURATION}".split(),
        *["--export", "profiles/x", "./x", "a b"],
    ]
    assert not calls(ncu) and not Path("profiles").exists()
    assert "/nonexistent/ncu --target" in run(*words, "--ncu", "/nonexistent/ncu").stdout


def arguments_for(program, *options):
    words = shlex.split(run("profile", "--dry-run", program, *options).stdout)
    first = words.index(f"./{program}") + 1
    return words[first:]


GBENCH_ARGUMENTS = ["--benchmark_out=profiles/x.json", "--benchmark_out_format=json"]


@pytest.mark.parametrize(
    "symbol, text, wanted",
    [
        ("_ZN9benchmark22RunSpecifiedBenchmarksEv", "", GBENCH_ARGUMENTS),
        ("_ZN7nvbench17benchmark_manager3getEv", "", ["--profile"]),
        ("plain", "[--benchmark_out_format=<json|console|csv>]", GBENCH_ARGUMENTS),
        ("plain", "nv/cold/time/gpu/mean", ["--profile"]),
        ("plain", "my nvbench-like benchmark", []),
    ],
)
def test_the_framework_is_told_from_a_stripped_binary(symbol, text, wanted):
    compile_c("libshared.so", f"void {symbol}(const char *s) {{}}", "-shared", "-fPIC")
    source = f'void {symbol}(const char *); int main() {{ {symbol}("{text}"); }}'
    compile_c("x", source, "-s", "-L.", "-lshared")
    assert arguments_for("x") == wanted
    assert arguments_for("x", "--kind", "other") == []
    assert arguments_for("x", "--kind", "nvbench", "--", "-a") == ["--profile", "-a"]


def test_ncu_is_found_by_option_variable_path_or_cuda_folder(monkeypatch, ncu):
    def found(*options):
        return shlex.split(run("profile", "--dry-run", "--keep-aslr", "x", *options).stdout)[0]

    target("x")
    in_cuda, named = ncu_stand_in.install("cuda/bin"), ncu_stand_in.install("named")
    monkeypatch.setenv("CUDA_HOME", str(in_cuda.parents[1]))
    assert found() == str(ncu)
    monkeypatch.setenv("PATH", str(ncu_stand_in.install("node_modules/.bin").parent))
    assert found() == str(in_cuda)
    monkeypatch.setenv("NVTUI_NCU", str(named))
    assert found() == str(named) and found("--ncu", ncu) == str(ncu)
    said = run("profile", "x", "--ncu", "no/ncu", status=2).stderr
    assert "no/ncu: No such file" in said and "CUDA Toolkit" in said


@pytest.mark.parametrize(
    "words, said",
    [
        ("-- x", "expected an executable before --"),
        ("x --timeout soon", "expected a number of seconds"),
        ("x --timeout -1", "expected a number of seconds"),
        ("x --kind cuda", "unknown kind"),
        ("x --ncu-arg -o", "--out chooses"),
        ("x --out=", "the value is empty"),
        ("x --out x", "cannot make the folder x"),
    ],
)
def test_a_bad_command_line_runs_nothing(words, said, ncu):
    target("x")
    assert said in run("profile", *words.split(), status=2).stderr and not calls(ncu)


@needs_ncu
def test_the_real_ncu_on_static_executables():
    start = "#include <stdio.h>\n#include <unistd.h>\nint main(int n, char **words) {"
    compile_c("quiet", start + "puts(words[n - 1]); }", "-static")
    compile_c("fails", start + "return 3; }", "-static")
    done = run("profile", "--ncu", REAL_NCU, "quiet", "fails", "--", "echoed", status=2)
    assert outcomes(done) == [("quiet", "no kernels"), ("fails", "failed")]
    assert "exited with status 3" in done.stdout and b"echoed" in files()["quiet.log"]
    hang = 'FILE *f = fopen("pid", "w"); fprintf(f, "%d", getpid()); fclose(f); pause(); }'
    compile_c("hangs", start + hang, "-static")
    done = run("profile", "--ncu", REAL_NCU, "--timeout", 5, "hangs", status=2)
    assert outcomes(done) == [("hangs", "timed out")] and results() == {}
    eventually(lambda: not is_alive(Path("pid").read_text()))


@needs_ncu
@pytest.mark.skipif(bool(shutil.which("nvidia-smi")), reason="this machine has a driver")
def test_the_real_ncus_errors_get_their_remedies():
    done = run("profile", "--ncu", REAL_NCU, compile_c("x", "int main() {}"), status=2)
    assert "ncu found no NVIDIA driver" in done.stdout
    done = run("profile", "--ncu", REAL_NCU, "--ncu-arg=--no-such-option", "x", status=2)
    assert "ncu refused an option" in done.stdout
