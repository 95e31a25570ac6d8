"""The static binary of the tarball that $NVTUI_TARBALL names, in a root with nothing else in it."""

import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from program import NVTUI, run, state, write
from terminal import Terminal

CHROOT = ["chroot", "."] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--root", "."]


@pytest.fixture(autouse=True)
def root(workspace):
    """The test's folder becomes the root, with the static binary at the usual one's path."""
    if "NVTUI_TARBALL" not in os.environ:
        pytest.skip("NVTUI_TARBALL does not name the tarball of ./dev package")
    binary = Path(NVTUI.lstrip("/"))
    binary.parent.mkdir(parents=True)
    with tarfile.open(os.environ["NVTUI_TARBALL"]) as archive:
        [name] = [name for name in archive.getnames() if name.endswith("/bin/nvtui")]
        binary.write_bytes(archive.extractfile(name).read())
    binary.chmod(0o755)
    Path("tmp").mkdir(exist_ok=True)


def run_static(*arguments):
    return subprocess.run([*CHROOT, NVTUI, *arguments], capture_output=True, encoding="utf-8")


def explorer(*arguments, environment="", **options):
    return Terminal(*arguments, environment=f"{environment} {' '.join(CHROOT)}", **options)


@pytest.mark.parametrize("kind", ["md", "json", "csv"])
def test_reports_are_those_of_the_usual_build(kind):
    write("a/wide.json", [state(Name="日本語"), state(Name="e\u0301"), state(Name="abcdefgh")])
    shutil.copy("a/wide.json", "b/wide.json")
    arguments = ("a", "b", "--format", kind)
    assert run_static(*arguments).stdout == run(*arguments).stdout


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_read_as_by_the_usual_build(encoding):
    Path("x.csv").write_text("name,time_ms\ncafé €,1.5\n", encoding)
    arguments = ("x.csv", "x.csv", "--value", "time_ms")
    text = run_static(*arguments).stdout
    assert text == run(*arguments).stdout and ("café €" in text or encoding == "cp1252")


def test_cjson_has_the_fix_for_long_numbers():
    """Without the patch for CVE-2023-26819, cJSON stops after 63 characters of a number."""
    row = {"name": "sort", "iterations": 1, "real_time": 7, "cpu_time": 7, "time_unit": "ms"}
    text = json.dumps({"context": {}, "benchmarks": [row]})
    Path("x.json").write_text(text.replace("7", "0." + "0" * 70 + "25e71"))
    done = run_static("x.json", "x.json")
    assert done.returncode == 0 and "2.500 ms" in done.stdout, done


def test_wide_characters_are_drawn_and_typed_with_no_locale_or_terminfo():
    write("x.json", [state(Name="日本語"), state(Name="abcdef")], "Ăbench")
    with explorer("x.json", "x.json", environment="LANG=en_US.UTF-8", size=(80, 24)) as terminal:
        terminal.wait("abcdef", "─")
        assert terminal.line(" 日本語").replace("日本語", "abcdef") == terminal.line("abcdef")
        terminal.type("/Ă")
        terminal.wait("/Ă ", "abcdef")
        assert not list(Path("tmp").glob("nvtui-*"))


def test_an_ascii_locale_still_gets_ascii():
    with explorer("a", "b", environment="LC_ALL=C") as terminal:
        assert terminal.wait("SLOW").isascii()


@pytest.mark.parametrize("folder", ["usr/share", "lib", "usr/lib", "usr/local/share"])
def test_the_hosts_description_is_preferred_wherever_it_is(folder):
    """This one has no colours, unlike the built-in one."""
    source = subprocess.run(["infocmp", "vt100"], capture_output=True, check=True).stdout
    Path(folder, "terminfo").mkdir(parents=True)
    subprocess.run(["tic", "-o", f"{folder}/terminfo", "-"], input=source, check=True)
    for name, has_color in ("vt100", False), ("xterm-newer", True):
        with explorer("a", "b", environment=f"TERM={name}") as terminal:
            terminal.wait("SLOW")
            assert ("38;5;" in terminal.text(colors=True)) == has_color


def test_a_dumb_terminal_gets_the_report():
    with explorer("a", "b", environment="TERM=dumb", ready="nvtui a b") as terminal:
        assert terminal.exit_status() == 0


def test_it_says_that_pictures_need_the_other_build():
    done = run_static("a", "b", "--plot")
    assert done.returncode == 2 and "pictures need the build with cairo" in done.stderr


def test_its_page_says_once_that_it_has_no_pictures():
    done = run_static("a", "b", "--format", "html")
    assert done.returncode == 0 and "<svg" not in done.stdout and "<table" in done.stdout
    assert done.stdout.count("no pictures") == 1
