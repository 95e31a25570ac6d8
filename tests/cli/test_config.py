"""Config files."""

import re
from pathlib import Path

import pytest
from program import report, run, state, write

# As the first release wrote it. Every later one must read it.
VERSION_1 = """version = 1

[preset]
name = "strict"

[clear_gap]
relative = 0.2
without_clock = inf

[same]
center_relative = 0.0025
overlap_fraction = 1.0
relative_dispersion_ceiling = 1e-05

[bulk]
sample_coverage = 0.995
support_coverage = 0.9

[bulk.rare_support]
sample_fraction = 0.0
max_removed_sample_fraction = 0.005
"""


def dump(text, *options, encoding="utf-8", status=0):
    Path("c.toml").write_bytes(text.encode(encoding))
    done = run("--dump-config", "--config", "c.toml", *options, status=status)
    return done.stderr if status else done.stdout


def values(text):
    return dict(re.findall(r"(\w+) = (.*)", text))


def test_a_dump_reads_back_as_itself_and_judges():
    whole = VERSION_1.replace("\n", '\nrule = "robust"\n', 1)
    whole += "\n[findings]\nmin_change = 0.01\n"
    whole += "\n[tolerance]\ndefault = 0.02\n# gpu_time = 2.5e-07\n"
    assert dump(VERSION_1) == dump(whole) == whole
    assert report("a", "b", "--config", "c.toml")["summary"]["slow"] == 0


@pytest.mark.parametrize(
    "options, rule",
    [
        ((), "interval"),
        (("--rule", "robust"), "robust"),
        (("--rule", "gap"), "gap"),
        (("--rule", "noise", "--tolerance", "5"), "noise"),
        (("--preset", "default"), "robust"),
        (("--set", "clear_gap.relative=2%"), "robust"),
        (("--set", "findings.min_change=5%"), "interval"),
        (("--preset", "strict", "--tolerance", "2"), "interval"),
        (("--preset", "strict", "--rule", "interval"), "interval"),
    ],
)
def test_a_dump_selects_the_rule_that_was_in_force(options, rule):
    Path("c.toml").write_text(run("--dump-config", *options).stdout)
    given, read = report("a", "b", *options), report("a", "b", "--config", "c.toml")
    assert given["rule"] == rule
    assert {**read, "command": given["command"]} == given


@pytest.mark.parametrize(
    "text, options, rule",
    [
        ("", (), "interval"),
        ("clear_gap.relative = 0.02", (), "robust"),
        ("clear_gap.relative = 0.02\ntolerance.default = 0.03", (), "interval"),
        ('rule = "gap"\ntolerance.default = 0.03', (), "gap"),
        ('rule = "gap"', ("--rule", "noise"), "noise"),
    ],
)
def test_a_file_selects_a_rule_as_the_command_line_does(text, options, rule):
    assert values(dump(text, *options))["rule"] == f'"{rule}"'


def test_only_compat_needs_the_version():
    assert dump("") == run("--dump-config").stdout
    assert "version = 1" in dump("", "--compat", "robust", status=1)


def test_set_beats_the_file_which_beats_the_preset():
    text = 'version = 1\npreset.name = "permissive"\n'
    text += "clear_gap.relative = 0.3\nbulk.sample_coverage = 0.5"
    found = values(dump(text, "--set", "bulk.sample_coverage=0.6", "--preset", "strict"))
    assert [found[key] for key in ("name", "relative", "sample_coverage", "overlap_fraction")] == [
        '"strict"',
        "0.3",
        "0.6",
        "0.75",
    ]
    assert values(dump(text))["overlap_fraction"] == "0.25"


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("version=1\n[ clear_gap ] # wide\n\trelative=2e-2#x", "utf-8"),
        ('"version" = +1\r\n\'clear_gap\' . "rel\\u0061tive" = 0.0_2\r\n', "utf-8-sig"),
        (
            "# größe\r\nversion = 1\r\npreset.name = 'default'\r\nclear_gap.relative = 0.02\r\n",
            "utf-16",
        ),
    ],
)
def test_ways_of_writing_one_value(text, encoding):
    assert values(dump(text, encoding=encoding))["relative"] == "0.02"


@pytest.mark.parametrize(
    "line, message",
    [
        ("centre = 0.1", "unknown threshold 'same.centre'"),
        ("overlap_fraction = 1.5", "same.overlap_fraction must be between 0 and 1"),
        ("center_relative = nan", "same.center_relative must be finite"),
        ('center_relative = "0.1"', "same.center_relative must be a number"),
        *(
            (f"center_relative = {value}", "same.center_relative: expected a number")
            for value in ("True", "{a=1}", "0,5", ".5", "5.", "01", "1__0", "1%", "0x1", "")
        ),
        ("center_relative = 1 2", "unexpected text"),
        ("center_relative", "expected '='"),
        ('center_relative = "open', "closing quote"),
        ('center_relative = """x\ny"""', "same.center_relative must be a number"),
        ("center_relative = true", "same.center_relative must be a number"),
        ('center_relative = """x\ny', "three closing quotes"),
        ("[same]", "same is defined twice"),
        ("[other]", "unknown table [other]"),
        ("[[same]]", "unknown array of tables"),
        ("[bulk", "expected ']'"),
        ("\0", "a NUL byte"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_key(line, message):
    error = dump(f"version = 1\n[same]\n{line}\n", status=2)
    assert "c.toml: line 3: " in error and message in error


@pytest.mark.parametrize(
    "text, message",
    [
        ('rule = "strict"', "rule"),
        ("version = 2", "the integer 1"),
        ("version = 1.0", "the integer 1"),
        ('version = 1\n"clear_gap.relative" = 1', "unknown threshold"),
        ("version = 1\npreset = 'strict'", "preset must be a table"),
        ("version = 1\npreset.name = 'loose'", "preset.name: unknown preset 'loose'"),
    ],
)
def test_other_errors(text, message):
    assert message in dump(text, status=2)


NAMES = """version = 1
[metrics]
foo = "more"
"drops/s" = "less"
[aliases]
dtype = "T"
"0.5" = "wrong"
"old.json" = "new.json"
[ignore_axes]
Seed = true
N = false
"""


def test_directions_and_renames_come_from_the_file_and_the_command_line_beats_it():
    before, after = state(dtype=0.5, Seed=1, N=1), state(T="half", Seed=2, N=1)
    before.summaries, after.summaries = {"foo": 8}, {"foo": 4}
    write("x.json", [before])
    write("y.json", [after])
    Path("names.toml").write_text(NAMES)
    options = ["--config", "names.toml", "--alias", "0.5=half"]
    Path("dump.toml").write_text(run(*options, "--dump-config").stdout)
    for given in (options, ["--config", "dump.toml"]):
        view = report("x.json", "y.json", "--metric", "foo", *given)
        [row] = view["rows"]
        assert (row["axes"], row["status"], view["warnings"]) == ({"T": "half", "N": 1}, "SLOW", [])
    assert run("--config", "dump.toml", "--dump-config").stdout == Path("dump.toml").read_text()
    overridden = report("x.json", "y.json", "--metric=foo", "--less-is-better=foo", *options)
    assert overridden["better"] == "less"
    assert "[aliases]" not in run("--compat", "robust", *options, "--dump-config").stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ('[metrics]\nfoo = "up"', 'line 3: metrics.foo must be "more" or "less"'),
        ("[aliases]\na = 1", "aliases.a must be the new name"),
        ('[aliases]\n"" = "b"', "a name in [aliases] is empty"),
        ('[ignore_axes]\nN = "yes"', "must be true or false"),
        ('ignore_axes = "N"', "ignore_axes must be a table"),
        ("[aliases.files]", "unknown table [aliases.files]"),
    ],
)
def test_a_bad_name_table(text, message):
    Path("names.toml").write_text("version = 1\n" + text)
    assert message in run("a", "b", "--config", "names.toml", status=2).stderr
