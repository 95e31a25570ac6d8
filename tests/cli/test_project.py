"""What is installed and packaged, and the fixtures' generator."""

import filecmp
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import BUILD, SOURCE, run


def output(*words):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    return subprocess.run(
        [str(word) for word in words], check=True, capture_output=True, text=True
    ).stdout


def test_the_generator_makes_the_fixtures():
    output(sys.executable, "-B", SOURCE / "fixtures/generate.py", "made")
    for made, kept in (("made/before", "a"), ("made/after", "b")):
        names = [
            {p.relative_to(top) for p in Path(top).rglob("*") if p.is_file()}
            for top in (made, kept)
        ]
        assert names[0] == names[1]
        assert filecmp.cmpfiles(made, kept, names[0], shallow=False)[1:] == ([], [])


def test_the_package_holds_a_working_program_its_manual_and_completions():
    output("dpkg-shlibdeps", "--version")
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    [package] = Path().glob("nvtui_*.deb")
    output("dpkg-deb", "--extract", package, "root")
    names = {path.name for path in Path("root").rglob("*") if path.is_file()}
    pages = {path.name for path in (SOURCE / "man").iterdir()}
    launchers = {"nvbench_compare.py", "nvbench_compare_robust.py"}
    assert "nvtui.1" in pages and names == {"nvtui", "_nvtui", "nvtui.fish", *pages, *launchers}
    assert (
        output(sys.executable, "root/usr/share/nvtui/nvbench_compare_robust.py", "a/sort", "b/sort")
        == run("--compat", "robust", "a/sort", "b/sort").stdout
    )
    assert "libcjson" in output("dpkg-deb", "--field", package, "Depends")
    assert output("root/usr/bin/nvtui", "a", "b") == run("a", "b").stdout


@pytest.mark.parametrize(
    "words, offered",
    [("--thr", "--threshold-diff"), ("--rule g", "gap"), ("--sort = ab", "absdiff"), ("a", "")],
)
def test_bash_completes(words, offered):
    script = (
        f"source {BUILD}/completions/nvtui; COMP_WORDS=(nvtui {words}); "
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _nvtui; echo ${COMPREPLY[*]}"
    )
    assert output("bash", "-c", script).strip() == offered


def test_fish_completes():
    script = f"source {BUILD}/completions/nvtui.fish; complete -C 'nvtui --rule g'"
    assert output("fish", "--no-config", "-c", script).startswith("gap")


def test_zsh_is_given_every_option():
    script = f"_arguments() {{ print -rl -- $@ }}; source {BUILD}/completions/_nvtui"
    specs = output("zsh", "-f", "-c", script)
    options = re.findall(r"^  .{3} (--\S+)", run("--help").stdout, re.MULTILINE)
    assert len(options) > 20 and all(f"*{option}" in specs for option in options)
