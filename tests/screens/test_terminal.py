"""Living in a terminal: loading, signals, sizes, locales, colour and the mouse."""

import os
import re
import signal
import time
from pathlib import Path

import pytest
from program import run, state, write
from terminal import Terminal, eventually


def assert_restored(terminal):
    terminal.type("stty -a | grep -ow -e -icanon -e -echo; echo checked $((1 + 1))\n")
    screen = terminal.wait("checked 2")
    assert not re.search(r"^-(icanon|echo)$", screen, re.M)
    assert [terminal.flag(name) for name in ("alternate_on", "cursor_flag", "mouse_any_flag")] == [
        "0",
        "1",
        "0",
    ]


def test_keys_work_while_loading_and_export_waits():
    os.mkfifo("slow.json")
    with Terminal("a/copy.json", "slow.json", "--rule", "gap", ready="loading") as terminal:
        terminal.wait("loading", "1/2", "(partial)")
        terminal.type("+e\nesecond.csv\n")
        terminal.wait(">= 0.5%", "Waiting")
        terminal.type("q")
        terminal.wait("An export still waits")
        assert not Path("nvtui-report.md").exists()
        Path("slow.json").write_text(Path("b/copy.json").read_text())
        terminal.wait("Wrote", "▼ 6 fast", gone=["loading", "partial"])
        assert "FAST" in Path("nvtui-report.md").read_text() and Path("second.csv").exists()


def test_quitting_does_not_wait_for_a_silent_pipe():
    os.mkfifo("silent.json")
    with Terminal("a/copy.json", "silent.json", ready="loading") as terminal:
        terminal.type("q")
        assert terminal.exit_status() == 0


def test_input_that_turns_out_bad_ends_in_its_message():
    os.mkfifo("late.json")
    with Terminal("a/copy.json", "late.json", ready="loading") as terminal:
        Path("late.json").write_text("{")
        assert terminal.exit_status() == 2
        terminal.wait("late.json: line 1")


def test_resizing_down_to_nothing_and_back():
    with Terminal("a", "b") as terminal:
        for width, height, sign in [(160, 48, "Benchmarks"), (30, 6, "+11.97% SLOW"), (2, 2, "")]:
            terminal.tmux("resize-window", "-x", width, "-y", height)
            terminal.wait(sign)
        terminal.type("j\ntq?q")
        terminal.tmux("resize-window", "-x", 80, "-y", 24)
        terminal.wait("[histogram]", "2/41", "? help")


@pytest.mark.parametrize("by_key", [True, False])
def test_suspending_and_continuing(by_key):
    with Terminal("a", "b", "--mouse") as terminal:
        terminal.press("C-z") if by_key else os.kill(terminal.pid, signal.SIGTSTP)
        terminal.wait("Stopped")
        assert_restored(terminal)
        terminal.type("fg\n")
        terminal.wait("1/41")
        terminal.press("Down")
        terminal.wait("2/41")
        assert terminal.flag("mouse_any_flag") == "1"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGABRT, signal.SIGSEGV])
def test_a_fatal_signal_leaves_the_terminal_usable(number):
    with Terminal("a", "b", "--mouse", environment="ASAN_OPTIONS=handle_segv=0") as terminal:
        os.kill(terminal.pid, number)
        assert terminal.exit_status() == 128 + number
        assert_restored(terminal)


def test_a_hang_up_ends_it_even_if_the_signal_is_ignored():
    with Terminal("a", "b", environment='sh -c \'trap "" HUP; exec "$@"\' sh') as terminal:
        terminal.tmux("kill-server")
        eventually(lambda: not terminal.is_running())


def test_idle_it_never_wakes():
    def switches():
        return [
            re.findall(r"ctxt_switches:\s+(\d+)", status.read_text())
            for status in sorted(Path(f"/proc/{terminal.pid}/task").glob("*/status"))
        ]

    def sleeps_a_second():
        before = switches()
        time.sleep(1)
        return switches() == before and terminal.process_state()[0] == "S"

    with Terminal("a", "b") as terminal:
        eventually(sleeps_a_second)


def test_a_dumb_terminal_gets_the_report():
    with Terminal("a", "b", environment="TERM=dumb", ready="nvtui a b") as terminal:
        assert terminal.exit_status() == 0


def test_colour_never_sets_a_background_and_can_be_turned_off():
    with Terminal("a", "b") as terminal:
        terminal.wait("SLOW")
        codes = terminal.text(colors=True)
        assert "38;5;" in codes and not re.search(r"\x1b\[4[0-8][;m]", codes)
    with Terminal("a", "b", environment="NO_COLOR=1") as terminal:
        terminal.wait("SLOW")
        codes = terminal.text(colors=True)
        assert not re.search(r"\x1b\[3[0-8]", codes) and re.search(r"[\[;]7m", codes)


def test_an_ascii_locale_gets_ascii_and_exports_the_same_bytes():
    with Terminal("a", "b", environment="LC_ALL=C") as terminal:
        for keys, sign in [
            ("", "^ 4 slow"),
            ("\n", "[histogram]"),
            ("t", "Tolerance"),
            ("qe\n", "Wrote"),
        ]:
            terminal.type(keys)
            screen = terminal.wait(sign)
            assert screen.isascii() and "?" not in screen.replace("????", "").replace("? help", "")
    assert Path("nvtui-report.md").read_text("utf-8") == run("a", "b").stdout


def test_wide_characters_keep_the_columns_straight():
    write("x.json", [state(Name="日本語"), state(Name="abcdef"), state(Name="\x1b[2J")], "Ăbench")
    with Terminal("x.json", "x.json", size=(80, 24)) as terminal:
        terminal.wait("\\x1b[2J")
        assert terminal.line(" 日本語").replace("日本語", "abcdef") == terminal.line("abcdef")
        terminal.type("/Ă")  # the same number as curses' KEY_DOWN
        terminal.wait("/Ă\n", "3 rows")


def test_a_paste_is_text_and_never_commands():
    with Terminal("a", "b") as terminal:
        terminal.tmux("set-buffer", "qcopy\n")
        terminal.tmux("paste-buffer", "-p")
        terminal.wait("Pasted text is ignored")
        terminal.type("/")
        terminal.tmux("paste-buffer", "-p")
        terminal.wait("'qcopy' hides all", "Esc undo")


def test_the_mouse():
    with Terminal("a", "b", "--mouse") as terminal:

        def mouse(button, x, y):
            terminal.type(f"\x1b[<{button};{x};{y}M" + (f"\x1b[<0;{x};{y}m" if button == 0 else ""))

        def line_of(part):
            return terminal.wait(part).splitlines().index(terminal.line(part)) + 1

        mouse(65, 60, 12)
        terminal.wait("4/41")
        mouse(0, 60, line_of("+11.90%"))
        terminal.wait("2/41")
        mouse(0, 60, line_of("to -14.0%"))
        terminal.wait("1/6 ", "Elements{io}>=")
        terminal.type("c")
        terminal.wait("/41")
        mouse(0, 8, line_of("▾ sort"))
        terminal.wait("1/24")
        mouse(0, 60, line_of("+11.97%"))
        terminal.wait("[histogram]")
    with Terminal("a", "b") as terminal:
        assert terminal.flag("mouse_any_flag") == "0"
