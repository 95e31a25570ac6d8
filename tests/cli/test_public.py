"""Reports are public: they name no host, no absolute path that the user did not type, and nothing
from a file that a link among nvtui's own records points to."""

import os
import re
import shutil
from pathlib import Path

import flat_json
import ncu_stand_in
import pytest
from gating import conclusion, skipped
from gbench_stand_in import PROGRAMS, QUIET, write_program
from ncu_csv import Launch, raw
from nvbench_json import State
from program import edit, needs_cairo, report, run, state, write
from repository import BENCH, Repository, isolate

PRIVATE = "hush"  # in the host's name, in the name of a folder, and in a linked file
FORMS = [("--format", name) for name in ("md", "json", "csv")] + [("--brief",)]
MODES = {
    "pair": ("runs/1", "runs/4"),
    "variants": ("runs/1", "runs/2", "runs/4"),
    "history": ("--history", "runs"),
}
RECORDS = ["nvtui-title.txt", "nvtui-warnings.txt", "nvtui-bisection.txt"]


def assert_public(text):
    assert PRIVATE not in text and str(Path.cwd()) not in text
    assert not re.search(r"(?<![\w.…<)*/-])/[\w.]+/", text)


def public_reports(command, *words, **options):
    """The Markdown report, once every form of it has been checked."""
    texts = [command(*words, *form, **options).stdout for form in FORMS]
    for text in texts:
        assert text
        assert_public(text)
    return texts[0]


def picture(mode, axis="N"):
    """Variants have no chart of changes, so theirs is along an axis."""
    along = "--plot-along", axis, "--plot-along-output"
    run(*MODES[mode], *(along if mode == "variants" else ["--plot-output"]), "p.png")
    return Path("p.png").read_bytes()


def private_file():
    path = Path("private.txt").absolute()
    path.write_text(f"{PRIVATE} token\n")
    return path


# Each writes a run on the machine `host`, whose files are under `home`. The latest run is worse in
# as many ways as the format allows, so that reports quote what they can.


def nvbench(path, host, home, is_latest):
    slowed = state(1.2e-4 if is_latest else 1e-4, N=1)
    slowed.clocks = [1e9 / 1.2 if is_latest else 1e9] * len(slowed.times)
    failed = State({"N": 2}, skip_reason=f"{home}/src/sort.cu:12: out of memory")
    write(path, [slowed, failed if is_latest else state(N=2), state(N=3)])
    words = [f"{home}/bin/sort", "--jsonbin", f"{home}/x.json", "--md", f"{home}/x.md"]
    edit(path, lambda root: root["meta"].update(argv=words, hostname=host))
    path.write_text(path.read_text().replace('"x.json-', f'"{home}/x.json-'))
    os.remove(f"{path}-bin/2.bin")


def gbench(path, host, home, is_latest):
    slowed = flat_json.repetitions("BM/1", 100, count=200)
    for each in slowed[:18] if is_latest else []:
        each["real_time"] *= 9
    failed = {"name": "BM/2", "error_occurred": True, "error_message": f"no {home}/sort.cu"}
    others = [failed] if is_latest else flat_json.repetitions("BM/2", 100)
    context = {"host_name": host, "executable": f"{home}/bin/sort"}
    flat_json.save(path, {"context": context, "benchmarks": slowed + others})


def pytest_benchmark(path, host, home, is_latest):
    tests = [flat_json.pytest_row("t.py::test_sort", 3 if is_latest else 1, folder=home)]
    machine = {"node": host, "python_version": "3.12" if is_latest else "3.11"}
    flat_json.save(path, {"machine_info": machine, "benchmarks": tests})


def ncu(path, host, home, is_latest):
    text = raw(Launch(nanoseconds=400000 if is_latest else 250000))
    text = text.replace('"Process Name"', '"Host Name","Process Name"')
    text = text.replace('"synthetic"', f'"{host}","{home}/bin/sort"')
    lines = text.splitlines(True)
    lines[1] = '"",' + lines[1]
    lines.insert(0, f"==PROF== Connected to process 4242 ({home}/bin/sort)\n")
    lines += [f"==ERROR== Failed to open {home}/sort.cu\n"] if is_latest else []
    path.parent.mkdir(parents=True)
    path.with_suffix(".csv").write_text("".join(lines))


# With what the report still says, in place of what it leaves out.
TOOLS = {
    nvbench: ["…/sort.cu:12", "2.bin is missing"],
    gbench: ["no …/sort.cu"],
    pytest_benchmark: ["python_version"],
    ncu: ["Failed to open …/sort.cu"],
}


def write_runs(tool, name=PRIVATE):
    shutil.rmtree("runs", ignore_errors=True)
    for number in range(1, 5):
        tool(Path(f"runs/{number}/x.json"), f"{name}-{number}", f"/home/{name}/work", number == 4)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tool", TOOLS)
def test_what_a_result_records_of_its_machine_is_left_out(tool, mode):
    write_runs(tool)
    text = public_reports(run, *MODES[mode])
    if mode == "pair":
        assert [words for words in TOOLS[tool] if words not in text] == []
    may_be_spike = mode == "history" and tool is pytest_benchmark  # the others have a failure
    public_reports(run, *MODES[mode], "--fail-on", "regression", status=3 if may_be_spike else 1)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tool, row", [(nvbench, "N=1"), (gbench, "arg0=1")])
def test_the_command_that_measures_again_names_the_program_without_its_folder(tool, row, mode):
    write_runs(tool)
    words = *MODES[mode], "-a", row, "--fail-on", "regression"
    assert "./sort --" in public_reports(run, *words, status=3)


@needs_cairo
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tool, axis", [(nvbench, "N"), (gbench, "arg0")])
def test_a_chart_is_the_same_from_any_machine(tool, axis, mode):
    write_runs(tool)
    private = picture(mode, axis)
    write_runs(tool, "other")
    assert picture(mode, axis) == private


def test_a_sidecar_found_by_its_absolute_path_is_given_from_the_current_folder():
    write("x.json", [state()])
    os.renames("x.json-bin", "elsewhere/samples")
    text = Path("x.json").read_text()
    Path("x.json").write_text(text.replace("x.json-bin", str(Path("elsewhere/samples").absolute())))
    assert report("x.json", "x.json")["rows"][0]["cmp"]["times_file"] == "elsewhere/samples/0.bin"
    os.truncate("elsewhere/samples/0.bin", 8)
    assert "elsewhere/samples/0.bin is" in public_reports(run, "x.json", "x.json")


def test_a_path_that_was_typed_stays_whole():
    Path("b/copy.json").write_text("{")
    folder = Path("b").absolute()
    view = report("a", folder)
    assert view["command"] == f"nvtui a {folder}"
    assert view["warnings"][0].startswith(f"{folder}/copy.json: ")


def test_a_linked_input_is_named_as_it_was_typed():
    os.rename("b", PRIVATE)
    os.symlink(Path(PRIVATE).absolute(), "latest")
    assert "# a → latest\n" in public_reports(run, "a", "latest")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("record", RECORDS)
def test_a_linked_record_is_named_but_not_read(record, mode):
    for number in range(1, 5):
        write(f"runs/{number}/x.json", [state()])
    Path("runs/4", record).symlink_to(private_file())
    assert f"{record}: it is a symbolic link" in public_reports(run, *MODES[mode])
    run(*MODES[mode], "--fail-on", "regression", status=2 if "warnings" in record else 0)


@needs_cairo
def test_a_chart_has_a_folders_title_unless_that_is_a_link():
    write_runs(nvbench)
    untitled = picture("pair")
    title = Path("runs/4/nvtui-title.txt")
    title.symlink_to(private_file())
    assert picture("pair") == untitled
    title.unlink()
    shutil.copy(private_file(), title)
    assert picture("pair") != untitled


class TestAgainst:
    RUN = ("HEAD~", "HEAD", "--rounds", 2, "--run")

    @pytest.fixture
    def repo(self, workspace, monkeypatch):
        isolate(monkeypatch)
        repo = Repository(f"my {PRIVATE}")
        repo.commit("Start", {"bench.sh": BENCH, "times": "sort 200\n", "inner/keep": ""})
        repo.commit("Sort slowly", {"times": "sort 300\n"})
        return repo

    @pytest.mark.parametrize(
        "folder, config, out",
        [
            ("", "", ".git/nvtui-against"),
            ("inner", "", "../.git/nvtui-against"),
            ("inner", '[against]\nout = "out"\n', "../out"),
        ],
    )
    def test_the_folder_and_a_failed_rounds_log_are_relative(self, repo, folder, config, out):
        repo.write({".nvtui.toml": config})
        command = 'cd "$(git rev-parse --show-toplevel)"; sh bench.sh; echo "$PWD"; exit 3'
        text = public_reports(repo.against, *self.RUN, command, folder=folder)
        assert f"nvtui {out}/ref {out}/cmp" in text and f"its log is {out}/" in text

    def test_the_projects_config_file_is_named_without_its_folder(self, repo):
        repo.write({".nvtui.toml": '[tolerance.benchmarks]\nsort = "90%"\n'})
        assert "that .nvtui.toml gives" in public_reports(repo.against, *self.RUN, "sh bench.sh")

    def test_a_bisection(self, repo):
        text = public_reports(repo.against, *self.RUN, "sh bench.sh", "--bisect")
        assert "First bad commit" in text

    def test_programs_are_named_without_their_folders(self, repo):
        write_program(repo.path / "old/sort", {**QUIET, "f": (1000, 0.0002)})
        write_program(repo.path / "new/sort", {**QUIET, "f": (1300, 0.0002)})
        write_program(repo.path / "new/added", QUIET)
        assert "Slower" in public_reports(repo.against, *PROGRAMS, "old", "new", "--rounds", 2)

    @pytest.mark.parametrize("record", RECORDS)
    def test_a_link_that_the_command_leaves_as_a_record_is_not_copied(self, repo, record):
        link = f'ln -s "{private_file()}" "$NVTUI_OUT/{record}"'
        repo.commit("Link", {"bench.sh": BENCH + link, "times": "sort 450\n"})
        assert "Slower" in public_reports(repo.against, *self.RUN, "sh bench.sh")

    def test_a_link_that_the_command_leaves_as_a_stale_mark_is_not_copied(self, repo):
        mark = f'ln -s "{private_file()}" "$NVTUI_OUT/x.stale"'
        repo.commit("Link", {"bench.sh": f'cp x.csv "$NVTUI_OUT"; {mark}', "x.csv": raw(Launch())})
        repo.commit("Again")
        assert "it is marked as stale" in public_reports(repo.against, *self.RUN, "sh bench.sh")

    @pytest.mark.parametrize("place", ["cmp", "cmp/round-1"])
    @pytest.mark.parametrize("record", RECORDS)
    def test_a_stored_record_that_became_a_link_is_not_read(self, repo, record, place):
        repo.against(*self.RUN, "sh bench.sh")
        (repo.out / place / record).unlink(missing_ok=True)
        (repo.out / place / record).symlink_to(private_file())
        assert "Slower" in public_reports(repo.against, *self.RUN, "sh bench.sh")

    @needs_cairo
    def test_a_chart_is_the_same_from_any_folder(self, repo):
        words = *self.RUN, "sh bench.sh", "--plot-output", "../p.png"
        repo.against(*words)
        private = Path("p.png").read_bytes()
        os.rename(repo.path, "other")
        Repository("other", init=False).against(*words)
        assert Path("p.png").read_bytes() == private


class TestProfile:
    @pytest.fixture(autouse=True)
    def profiles(self, workspace, monkeypatch):
        monkeypatch.setenv("NVTUI_NCU", str(ncu_stand_in.install(f"{PRIVATE}/tools")))
        ncu_stand_in.write_report("data", raw(Launch()))
        for side in "old", "new":
            self.profile(side, 'cp data "$REPORT"')

    def profile(self, out, body, *options, status=0):
        program = ncu_stand_in.write_program(f"{PRIVATE}/sort", f"#!/bin/sh\n{body}\n")
        run("profile", "--out", out, program, *options, status=status)

    def test_a_profile(self):
        assert "1 same" in public_reports(run, "old", "new")

    def test_why_a_report_is_stale(self):
        self.profile("new", 'echo "==ERROR== cannot open $0"; exit 1', "--force", status=2)
        assert "the stale report" in public_reports(run, "old", "new")

    def test_a_stale_mark_that_is_a_link_counts_but_is_not_read(self):
        Path("new/sort.stale").symlink_to(private_file())
        assert "it is marked as stale" in public_reports(run, "old", "new")
        run("old", "new", "--fail-on", "regression", status=2)

    @pytest.mark.parametrize("ncu", ["tools/ncu", "missing/ncu"])
    def test_why_a_report_cannot_be_imported(self, monkeypatch, ncu):
        monkeypatch.setenv("NVTUI_NCU", str(Path(PRIVATE, ncu).absolute()))
        for side in "old", "new":
            ncu_stand_in.write_report(f"{side}/more.ncu-rep", "DAMAGED")
        assert "new/more.ncu-rep: " in public_reports(run, "old", "new")


@pytest.mark.parametrize(
    "path, shown", [("-I/home/al/inc", "-I…/inc"), ("file:///home/al/a.cu", "file://…/a.cu")]
)
def test_a_path_inside_a_word_is_hidden(path, shown):
    write("r.json", [state(1e-3)])
    write("c.json", [skipped(f"nvcc failed: {path}")])
    assert f"nvcc failed: {shown}" in conclusion("r.json", "c.json")["text"]
