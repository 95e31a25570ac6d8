"""The recipes of nvtui-against(1), on real benchmarks with a planted slowdown."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import SOURCE
from repository import Repository, isolate

# The slowdown is a hundredfold or more, so that no load on the machine can hide it.
PROGRAM = """\
#include <benchmark/benchmark.h>
extern int steps;
static void count(benchmark::State &state) {
    for (auto _ : state)
        for (int i = 0; i < steps; i++)
            benchmark::DoNotOptimize(i);
}
BENCHMARK(count)->MinTime(0.02);
BENCHMARK_MAIN();
"""
CMAKE = """\
cmake_minimum_required(VERSION 3.16)
project(bench CXX)
add_executable(bench bench.cpp steps.cpp)
target_link_libraries(bench benchmark pthread)
"""
SUITE = """\
import pytest, pytest_benchmark.plugin, work
pytest_benchmark.plugin.get_cpu_info = dict  # which takes seconds
@pytest.mark.benchmark(max_time=0.02)
def test_count(benchmark):
    benchmark(lambda: sum(range(work.STEPS)))
"""


@pytest.fixture
def repo(workspace, monkeypatch):
    isolate(monkeypatch)
    return Repository("repo")


def recipe(title):
    page = (SOURCE / "man/nvtui-against.1").read_text()
    text = re.search(rf"^\.SS {title}\n.*?^\.EX\n(.*?)^\.EE", page, re.DOTALL | re.MULTILINE)[1]
    return text.replace("\\(aq", "'").replace("\\-", "-").replace("\\e", "\\")


def test_google_benchmark_is_bisected(repo):
    probe = ["g++", "-E", "-include", "benchmark/benchmark.h", "-x", "c++", os.devnull]
    if not shutil.which("g++") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("Google Benchmark is not installed")
    repo.write({"bench.cpp": PROGRAM, "CMakeLists.txt": CMAKE})
    repo.write({".nvtui.toml": recipe("Google Benchmark")})
    base = repo.commit("Start", {"steps.cpp": "int steps = 1000;"})
    repo.commit("Break the build", {"steps.cpp": "int steps = ;"})
    repo.commit("Mend it", {"steps.cpp": "int steps = 1000;"})
    planted = repo.commit("Count further", {"steps.cpp": "int steps = 100000;"})
    repo.commit("Add notes", {"NOTES": ""})
    before = repo.state()
    done = repo.against(base, "--bisect", "--format", "json")
    assert f"The first bad commit is {planted[:7]} Count further" in done.stderr
    assert [row["status"] for row in json.loads(done.stdout)["rows"]] == ["SLOW"]
    assert repo.state() == before


def test_pytest_benchmark_sees_uncommitted_work(repo, monkeypatch):
    pytest.importorskip("pytest_benchmark")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    repo.write({"test_work.py": SUITE, ".nvtui.toml": recipe("pytest-benchmark")})
    repo.commit("Start", {"work.py": "STEPS = 100\n"})
    repo.write({"work.py": "STEPS = 30000\n"})
    before = repo.state()
    assert list(repo.statuses("HEAD").values()) == ["SLOW"]
    assert repo.state() == before
