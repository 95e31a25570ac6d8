"""The tree, the table, and the keys that edit the view."""

import os
from pathlib import Path

from program import SOURCE, state, write
from terminal import Terminal

WORST = "sort/keys: radix · T=F64 Elements=2^28 · [0]"


def test_rows_show_their_interval_and_a_failure():
    with Terminal("a", "b", size=(140, 30)) as terminal:
        terminal.wait("95% Interval", "+12.0% ±0.", "FAILED", "1 failed", gone=["????"])
        terminal.type("jjjjj")
        terminal.wait("FAILED: ", "! CMP ")


def test_the_first_screen_is_the_one_in_the_readme(h200):
    shown = (SOURCE / "README.md").read_text("utf-8").split("```text\n")[1].split("```")[0]
    with Terminal(h200 / "before/round-1", h200 / "after/round-1", size=(80, 24)) as terminal:
        terminal.wait(shown)


def test_the_worst_row_leads_at_80_columns():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        lines = terminal.wait(WORST, "SLOW: +12.0%", "▲ 4 slow").splitlines()
        first = lines[lines.index(terminal.line("Status")) + 1]
        assert first.split() == "sort/keys: radix 0 F64 2^28 1.348 ms 1.510 ms +11.97% SLOW".split()


def test_moving():
    with Terminal("a", "b") as terminal:
        for keys, position in [
            ("j Down", 3),
            ("k", 2),
            ("G", 41),
            ("g", 1),
            ("NPage PPage j j j n", 7),
            ("N", 4),
            ("g N", 12),
        ]:
            terminal.press(*keys.split())
            terminal.wait(f" {position}/41")


def test_the_tree_chooses_a_benchmark_then_a_device_pair():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.press("Tab", "j")
        terminal.wait("Benchmarks", "1/24")
        terminal.press("j", "j", "Enter")
        terminal.wait("[1] Synthetic B2", "1/12", "+8.05%", gone=["Benchmarks"])
        terminal.press("Escape")
        terminal.wait("All", "3/41")


def test_a_regex_applies_as_typed_and_a_broken_one_keeps_the_last_result():
    with Terminal("a", "b") as terminal:
        terminal.type("/cop")
        terminal.wait(" 8 rows", gone=["radix"])
        terminal.type("[")
        terminal.wait("missing terminating ]", " 8 rows")
        terminal.press("Enter", "BSpace", "Enter")
        terminal.wait("/cop\n", "? help")
        terminal.type("/nothing")
        terminal.wait("the regex 'nothing' hides all 41 rows", "nearest:")
        terminal.press("Escape")
        terminal.wait("/cop\n", " 8 rows")


def test_the_cursor_stays_on_its_row():
    row = "copy: memcpy · Elements=2^28 · [1]"
    with Terminal("a", "b") as terminal:
        terminal.type("jjjjjjjj")
        terminal.wait(row)
        for keys, sign in [
            ("s", "sort: diff"),
            ("S", "reversed"),
            ("++", ">= 1%"),
            ("r", "Reloaded"),
            ("/zz\x15\n", "? help"),
            ("aElements>=2^24\n", "25 rows"),
            ("tkllq", "rule gap"),
        ]:
            terminal.type(keys)
            terminal.wait(sign, row)


def test_axis_values_can_be_ticked_or_typed():
    with Terminal("a", "b", "-b", "radix") as terminal:
        terminal.type("ajj ")
        terminal.wait("[x] T", "T{ct}=F64", " 8 rows")
        terminal.type("k ")
        terminal.wait("T{ct}=[F32,F64]", " 16 rows")
        terminal.type("Elements>=")
        terminal.wait("the value is missing")
        terminal.type("2^24")
        terminal.wait(" 8 rows", "Elements>=2^24")
        terminal.press("Escape")
        terminal.wait(" 16 rows", "? help")
        terminal.type("aT=I32\n")
        terminal.wait(" 8 rows", "T=I32", gone=["F64"])


def test_an_empty_view_names_the_filter_that_emptied_it():
    with Terminal("a", "b") as terminal:
        terminal.type("foq")
        terminal.wait("status slow", "1/4")
        terminal.type("++++++")
        terminal.wait("|%Diff| >= 20% hides all 4 rows", "41 rows")
        terminal.type("-")
        terminal.wait("1/2")
        terminal.type("c")
        terminal.wait("1/41")


def test_device_pairs():
    with Terminal("a", "b") as terminal:
        terminal.type("djj ")
        terminal.wait("devices 0 → 1", " 20 rows", "failure, 1 warning")
        terminal.type("qw")
        terminal.wait("number_of_sms")


def test_reload_shows_new_files_and_survives_broken_ones():
    write("x.json", [state()])
    write("y.json", [state()])
    with Terminal("x.json", "y.json") as terminal:
        write("y.json", [state(2e-4)])
        terminal.type("r")
        terminal.wait("▲ 1 slow")
        Path("y.json").write_text("{")
        terminal.type("r")
        terminal.wait("Not reloaded: y.json: line 1", "▲ 1 slow")


def test_long_names_give_way_and_the_axes_scroll():
    names = {f"Axis{i}": f"cub::detail::policy_hub<{'long, ' * 12}{i}" for i in range(6)}
    for file, center in (("x.json", 1e-4), ("y.json", 2e-4)):
        write(
            file, [state(center, **{k: v + end for k, v in names.items()}) for end in ("a>", "b>")]
        )
    with Terminal("x.json", "y.json", size=(80, 24)) as terminal:
        terminal.wait("Axis0", "axes ▸", " 0a>", " 0b>", gone=[" 5a>"])
        assert terminal.line(" 0a>").split()[-6:] == "100.095 us 200.190 us +100.00% SLOW".split()
        terminal.type("llllll")
        terminal.wait("◂ axes", " 5a>", gone=["axes ▸"])


def test_help_fits_a_small_screen():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.type("?")
        assert "…" not in terminal.wait("Keys", "down, up", "quit; suspend; repaint")
        assert "Views" in terminal.line("Move (or"), "a heading stays with its keys"
        terminal.press("NPage")
        assert "…" not in terminal.wait("AMBG", "SLOW !", "Inconclusive a row looks slower")
        terminal.type("G")
        assert "…" not in terminal.wait("each rule's status", "triage", gone=["more ↓"])
        terminal.type("qq")
        assert terminal.exit_status() == 0


def test_clearing_a_filter_keeps_the_worst_rows_in_sight():
    with Terminal("a", "b", size=(80, 24)) as terminal:
        terminal.type("/copy\nc")
        terminal.wait("7/41", "+11.97% SLOW")


def test_an_axis_whose_name_starts_with_a_command_key_can_be_typed():
    write("x.json", [state(query=1), state(query=2)])
    with Terminal("x.json", "x.json") as terminal:
        terminal.type("aquery=2\n")
        terminal.wait(" 1 row ", "\n query=2\n")


def test_instances_of_one_template_stay_apart():
    names = [
        f"cub::DeviceRadixSort::Policy<cuda::std::tuple<{t}, unsigned long>, 256, true>"
        for t in ("float", "double")
    ]
    write("x.json", [state(T=name, Elements=n) for name in [*names, "I32"] for n in (1024, 2048)])
    with Terminal("x.json", "x.json", size=(80, 24)) as terminal:
        terminal.wait("…float,", "…double,")
        terminal.press("Enter")
        terminal.wait("[histogram]", "true> Elements=2^10")


def test_a_wide_display_keeps_both_sides():
    with Terminal("a", "b", "--display", "intervals", size=(80, 24)) as terminal:
        terminal.wait("1.348 ms [-3, +1] us", "1.510 ms [-3, +1] us")
        terminal.tmux("resize-window", "-x", 110, "-y", 24)
        terminal.type("v")
        terminal.wait("Ref [Lo / Ce / Hi]", "Cmp [Lo / Ce / Hi]", "beyond-tol")


def test_the_totals_are_those_of_the_chosen_node():
    with Terminal("a", "b") as terminal:
        terminal.type("\tj")
        terminal.wait(" 24 rows  ▲ 4 slow  ▼ 0 fast", "geomean +1.4%")


def test_a_very_long_bad_axis_filter_gets_its_error():
    with Terminal("a", "b") as terminal:
        terminal.type("a\x1b[200~N>" + "x" * 1100 + "\x1b[201~")
        terminal.wait("only numbers have an order")


def test_the_axes_that_differ_stay_on_a_narrow_screen():
    shared = {f"Shared{i}": f"some_policy_with_a_long_name_{i}" for i in range(5)}
    for file, center in (("x.json", 1e-4), ("y.json", 2e-4)):
        states = [state(center, **shared, T=t, N=n) for t in ("I8", "F64") for n in (3, 7)]
        write(file, states)
    with Terminal("x.json", "y.json", size=(80, 24)) as terminal:
        lines = terminal.wait("axes ▸", "SLOW:").splitlines()
        shown = [line.split()[-8:-6] for line in lines if line.endswith("+100.00% SLOW")]
        assert sorted(shown) == [["F64", "3"], ["F64", "7"], ["I8", "3"], ["I8", "7"]]


def test_the_header_has_what_tells_long_paths_apart_and_defaults_have_no_line():
    for side in "ab":
        os.renames(side, f"nightly/results/{side}-build/linux/x86_64")
    paths = [f"nightly/results/{side}-build/linux/x86_64" for side in "ab"]
    with Terminal(*paths, size=(80, 24)) as terminal:
        terminal.wait("nvtui  a-build → b-build  ", "41 rows", "1 added")
        terminal.wait(gone=["rule ", "tolerance="])
        terminal.type("+")
        shown = terminal.wait(" of 41 rows").split(" of 41 rows")[0].split()[-1]
        terminal.wait(f" 1/{shown} ")


def test_the_title_of_the_findings_is_cut_before_their_key(h200):
    with Terminal(h200 / "before/round-1", h200 / "after/round-1", size=(13, 24)) as terminal:
        terminal.wait("─ Findin… F ─")
