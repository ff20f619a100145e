"""The monitor, in tmux and on a bare pseudo-terminal."""
# flake8: noqa: F811

import os
import pty
import re
import signal
import subprocess
import termios
from pathlib import Path

import pytest
from helpers import run, running_game, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, started
from terminals import tmux  # noqa: F401


@pytest.mark.quiet  # the monitor could show the game of another test
def test_it_shows_the_games_own_numbers_and_graph(tmux):
    with running_game("4,9", frames=150, ending="hang") as game:
        tmux.start(FRAMEGLASS, "--interval", "200ms")
        screen = tmux.screen_with("not presenting frames")
        metrics = snapshot("--pid", game.pid)["metrics"]
        assert re.search(rf"game pid {game.pid} .*400x300", screen) and "⣿" in screen.split("╭ CPU")[0]
        assert re.search(rf"1% low +{metrics['low_1pct_fps']:.1f} FPS", screen)
        assert re.search(r"Frame time +- ", screen)
        tmux.resize(120, 60)
        tmux.press("5")
        screen = tmux.screen_with("Threads")
        assert re.search(rf"Slowest frame +{metrics['max_frame_ms']:.2f} ms", screen)
        assert re.search(rf"Average +{metrics['avg_fps']:.1f} FPS", screen)
        assert re.search(rf"0.1% low +{metrics['low_0_1pct_fps']:.1f} FPS", screen) and "Present time" in screen
        assert re.search(r"(?s)Machine.*RAM used", screen)
        assert re.search(r"(?s)Frame times.*█.*\d ms +\d", screen)
    tmux.screen_with("No game is running")


@pytest.mark.quiet  # the monitor could show the game of another test
def test_a_log_that_failed_is_shown(tmux):
    Path("gone").mkdir()
    with started(
        [FRAMEGLASS, "run", "--log", "gone/run.csv", "sh", "-c", 'rmdir gone; exec "$0" 0 10', HOSTS / "game"]
    ):
        tmux.start(FRAMEGLASS)
        assert "logging" not in tmux.screen_with("THE LOG HAS LOST ROWS")


@pytest.mark.quiet  # the monitor could show the game of another test
def test_names_stay_text_and_the_c_locale_gets_ascii(tmux):
    name = Path("\033[2J\033]0;é\a)")
    name.symlink_to(HOSTS / "game")
    with started([FRAMEGLASS, "run", f"./{name}", "0", "10"]):
        tmux.start(FRAMEGLASS, locale="C")
        screen = tmux.screen_with(r"Frame rate +\d")
    assert "?[2J?]0;???)" in screen and screen.isascii() and " CPU%v" in screen


def test_any_size(tmux):
    with running_game():
        tmux.start(FRAMEGLASS, "--interval", "100ms")
        tmux.screen_with("q quit")
        for width, height in [(1, 1), (2, 40), (200, 2), (19, 6), (21, 3), (300, 90), (7, 19), (80, 24)] * 2:
            tmux.resize(width, height)
            tmux.press(*"23456?x1")
        screen = tmux.screen_with(r"(?s)^ 1 Overview[^\n]*\n╭.{78}╮\n.*Frame rate +\d.*RAM.*CPU%.*q quit")
    assert len(screen.splitlines()) == 24


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("COLORTERM", raising=False)
    master, slave = pty.openpty()
    with open(master, "r+b", buffering=0) as master, open(slave, "r+b", buffering=0) as slave:
        yield master, slave


def read_until(master, text):
    seen = b""
    while text not in seen:
        seen += master.read(4096)
    return seen


@pytest.mark.parametrize("ending", ["q", signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1, signal.SIGRTMIN])
def test_the_terminal_is_restored(terminal, ending):
    master, slave = terminal
    modes = termios.tcgetattr(slave)
    with started([FRAMEGLASS], stdin=slave, stdout=slave) as monitor:
        read_until(master, b"quit")
        assert termios.tcgetattr(slave) != modes
        master.write(b"q") if ending == "q" else monitor.send_signal(ending)
        assert monitor.wait(10) == (0 if ending == "q" else -ending)
    last = read_until(master, b"\033[?1049l")
    assert re.search(rb"\033\[\?[\d;]*1000l", last), "the mouse is let go"
    assert b"\033[?2004l" in last, "pasted text is no longer marked"
    assert termios.tcgetattr(slave) == modes


def test_it_survives_being_suspended(tmux):
    tmux.start("bash", "--norc")
    tmux("send-keys", str(FRAMEGLASS), "Enter")
    tmux.screen_with("q quit")
    tmux("send-keys", "C-z")
    assert "q quit" not in tmux.screen_with("Stopped")
    tmux("send-keys", "fg", "Enter")
    tmux.screen_with("q quit")
    tmux("send-keys", "C-z")
    tmux.screen_with(r"(?s)Stopped.*Stopped")
    tmux("send-keys", "kill %1; sleep 0.5; jobs", "Enter")
    tmux.screen_with("Terminated")


def test_it_takes_the_terminal_again_after_a_stop_that_it_could_not_catch(terminal):
    master, slave = terminal
    shells = termios.tcgetattr(slave)
    with started([FRAMEGLASS], stdin=slave, stdout=slave) as monitor:
        read_until(master, b"quit")
        monitor.send_signal(signal.SIGSTOP)
        os.waitpid(monitor.pid, os.WUNTRACED)
        termios.tcsetattr(slave, termios.TCSANOW, shells)
        monitor.send_signal(signal.SIGCONT)
        wait_for(lambda: not termios.tcgetattr(slave)[3] & (termios.ICANON | termios.ECHO))
        master.write(b"q")
        assert monitor.wait(10) == 0
    assert termios.tcgetattr(slave) == shells


def test_pasted_text_fills_a_prompt_and_is_never_a_command(tmux):
    tmux.start(FRAMEGLASS, "--page", "metrics")
    tmux.screen_with("╭ Metrics")
    tmux("set-buffer", "ram\nq2")
    tmux("paste-buffer", "-p")
    tmux.press("/")
    tmux("paste-buffer", "-p")
    tmux.screen_with("Find: ramq2")


def test_it_starts_on_the_page_that_is_named(tmux):
    tmux.start(FRAMEGLASS, "--page", "Processes", size=(200, 30))
    screen = tmux.screen_with(r"in all.*CPU .*RAM ")
    assert re.search(rf"up \d\S+  load [\d. ]+{re.escape(os.uname().nodename)}", screen)
    assert "not 'disks'" in run(FRAMEGLASS, "--page", "disks", status=2).stderr


def test_the_monitor_loads_no_library_of_another_command():
    """Each costs up to 500 KiB of resident memory, which is all that the monitor has over htop."""
    needed = re.findall(r"NEEDED.*\[lib([a-z]+)", run("readelf", "-d", FRAMEGLASS).stdout)
    assert "c" in needed and set(needed) <= {"c", "m", "jansson", "ncursesw", "tinfo", "tinfow", "asan", "ubsan"}


def test_what_only_loading_touched_is_not_kept(terminal):
    master, slave = terminal
    with started([FRAMEGLASS], stdin=slave, stdout=slave) as monitor:
        read_until(master, b"quit")
        maps = Path(f"/proc/{monitor.pid}/smaps").read_text()
    assert re.findall(r"(?s)r-xp[^\n]*/libjansson.*?Rss: +(\d+)", maps) in (["0"], ["4"])


def test_a_lost_terminal_ends_it_even_if_hangups_are_ignored(terminal):
    master, slave = terminal
    with started(["sh", "-c", 'trap "" HUP; exec "$0"', FRAMEGLASS], stdin=slave, stdout=slave) as monitor:
        read_until(master, b"quit")
        master.close()
        assert monitor.wait(10) == 0


@pytest.mark.parametrize(
    "variables, wanted, unwanted",
    [
        ({"NO_COLOR": "1", "COLORTERM": "truecolor"}, rb"\[7m", rb"\[[349][0-8][m;]"),
        ({"TERM": "xterm"}, rb"\[36m", rb"\[38;"),
        ({"TERM": "linux"}, "┌".encode(), "╭|⡀".encode()),
        ({}, rb"\[38;5;", rb"\[38;2;"),
        ({"COLORTERM": "truecolor"}, rb"\[38;2;", rb"\[38;5;"),
    ],
)
def test_it_uses_what_the_terminal_has(terminal, variables, wanted, unwanted):
    master, slave = terminal
    with started([FRAMEGLASS], stdin=slave, stdout=slave, env=os.environ | variables):
        seen = read_until(master, b"quit")
    assert re.search(wanted, seen) and not re.search(unwanted, seen)


def test_colours_follow_the_background_that_the_terminal_tells(terminal):
    master, slave = terminal
    with started([FRAMEGLASS], stdin=slave, stdout=slave, env=os.environ | {"COLORTERM": "truecolor"}):
        assert b"\033]11;?" in read_until(master, b"quit")
        brightness = []
        for answer in b"1111/1111/1111\033\\", b"ffff/ffff/eeee\a":
            master.write(b"\033]11;rgb:" + answer)
            colours = re.findall(rb"38;2;(\d+);(\d+);(\d+)mq ?", read_until(master, b"quit"))
            brightness.append(sum(map(int, colours[-1])))
    assert brightness[0] > 3 * 128 > brightness[1]


@pytest.mark.parametrize("kind", ["dumb", "no-such-terminal"])
def test_an_unusable_terminal_is_an_error(terminal, kind):
    done = run(
        FRAMEGLASS,
        env={"TERM": kind},
        status=1,
        capture_output=False,
        stdin=terminal[1],
        stdout=terminal[1],
        stderr=subprocess.PIPE,
    )
    assert f"'{kind}'" in done.stderr
