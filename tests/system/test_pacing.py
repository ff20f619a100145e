"""The frame limiter and the vsync override. How exact the limiter is, bench_limiter.py measures."""

import contextlib
import os
import statistics
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, MOCK, VALIDATION, below, graphics, play, running_game, sample_with, wait_for
from rig import FRAMEGLASS, HOSTS, RECENT, RECENT_DRIVER, read_log, started

ZINK = {"GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}
MESA = {"MOCK_EXTENSIONS": "GLX_EXT_swap_control GLX_MESA_swap_control"}
NVIDIA = {"MOCK_EXTENSIONS": "GLX_EXT_swap_control GLX_EXT_swap_control_tear"}
IMMEDIATE, MAILBOX, FIFO, RELAXED = "0123"


def settings(text):
    return [f"--set={setting}" for setting in text.split()]


def column(rows, name):
    return [float(row[name]) for row in rows if row[name]]


def assert_held_to(period_ms, rows):
    """A busy machine makes frames longer, but neither all of them nor the whole run shorter."""
    times = column(rows, "frame_ms")
    assert sum(times) > (len(times) - 1) * period_ms and statistics.quantiles(times)[0] < 1.5 * period_ms
    for earlier, row in zip(rows, rows[1:]):
        parts = float(earlier["present_ms"]) + float(row["limiter_ms"]) + float(row["cpu_ms"])
        assert parts == pytest.approx(float(row["frame_ms"]), abs=1e-5)


@pytest.mark.parametrize("method", ["late", "early"])
@pytest.mark.parametrize("game", ["gl", "gl windows", "gl threads", "vulkan windows", "vulkan together"])
def test_every_window_keeps_the_limit_and_the_wait_is_not_the_games(game, method, display):
    api, *arrangement = game.split()
    play("pacing/paced", api, 12, 1, *arrangement, options=settings(f"fps_limit=25 fps_limit_method={method}"))
    for stream in range(1 + len(arrangement)):
        rows = [row for row in read_log(LOG) if row["stream"] == str(stream)]
        assert len(rows) == 12
        assert_held_to(40, rows)
        assert min(column(rows, "cpu_ms")) < 20 and min(column(rows, "present_ms")) < 20
        gpu_times = column(rows, "gpu_ms" if api == "vulkan" else "gpu_span_ms")
        assert len(gpu_times) < 4 or min(gpu_times) < 20


def test_gl_that_presents_with_vulkan_waits_once(display):
    play("vulkan/translated", options=settings("fps_limit=25 fps_limit_method=early"))
    assert_held_to(40, read_log(LOG))


def test_so_does_zink(display):
    play("window", "egl-vsync-off-later", options=settings("fps_limit=100 vsync=on"), env=ZINK)
    assert statistics.median(column(read_log(LOG), "frame_ms")) > 9
    assert {row["stream"] for row in read_log(LOG)} == {"0"} and graphics()["present_mode"] == "fifo"


@pytest.mark.parametrize("method", ["late", "early"])
def test_a_hitch_keeps_its_cause_and_is_not_caught_up_on(method):
    options = settings(f"fps_limit=50 fps_limit_method={method} hidden=yes")
    play("pacing/paced", "gl", 30, "1," * 20 + "-200", options=options)
    rows = read_log(LOG)
    assert rows[20]["cause"] == "blocked"
    assert sum(column(rows[21:], "frame_ms")) > 8 * 20


def test_with_no_limit_the_metrics_say_so():
    with running_game(options=["--log", LOG]) as game:
        missing = sample_with(game.pid, "fps")["missing"]
        assert {row["limiter_ms"] for row in wait_for(lambda: read_log(LOG)[:-1])} == {""}
    assert "fps_limit" in missing["limit_fps"] and "fps_limit" in missing["limiter_ms"]


def test_a_limited_game_is_bound_by_the_limit():
    with running_game("0", settings("fps_limit=29.97,60")) as game:
        sample = wait_for(lambda: (seen := sample_with(game.pid, "fps"))["games"][0]["bound"] == "limit" and seen)
    assert sample["metrics"]["limit_fps"] == pytest.approx(29.97, abs=0.05) and sample["metrics"]["limiter_ms"] > 0


@pytest.mark.parametrize(
    "wish, env, steps, swaps, mode, notices",
    [
        ("vsync=game", MESA, "glx mesa=0 swap ext=2 swap", "0 2", "fifo", 0),
        ("vsync=off", MESA, "glx swap swap ext=1 swap sgi=2 swap mesa=1 swap", "1 0 0 0 0", "immediate", 0),
        ("vsync=off gl_vsync=2", NVIDIA, "glx ext=0 swap swap ext=-1 swap", "0 2 2", "fifo", 0),
        ("vsync=adaptive", NVIDIA, "glx swap swap sgi=1 swap", "1 -1 -1", "fifo_relaxed", 0),
        ("vsync=adaptive", MESA, "glx mesa=0 swap swap mesa=2 swap", "0 1 1", "fifo", 1),
        ("vsync=off", NVIDIA | {"MOCK_PBUFFER": 1}, "glx swap swap", "1 1", "fifo", 1),
        ("vsync=off", {}, "glx swap swap", "1 1", "driver default", 1),
        ("vsync=off", {}, "egl swap swap egl=1 swap", "1 0 0", "immediate", 0),
        ("vsync=mailbox", {}, "egl egl=0 swap swap", "0 1", "fifo", 1),
        ("gl_vsync=8", {}, "egl swap swap", "1 4", "fifo", 1),
    ],
)
def test_the_swap_interval_is_overridden(wish, env, steps, swaps, mode, notices):
    done = play(
        "pacing/mock/intervals", *steps.split(), options=settings(f"{wish} hidden=yes"), env=env, notices=notices
    )
    assert (done.stdout.split(), graphics()["present_mode"]) == (swaps.split(), mode)


@pytest.mark.parametrize(
    "wish, offered, steps, presents, mode, notices",
    [
        ("game", "0123", "create=20 present name=0 present", "2 0", "immediate", 0),
        ("on", "0123", "create=0 present create=1 present", "2 2", "fifo", 0),
        ("off", "12", "create=2 present create=2 present", "1 1", "mailbox", 1),
        ("adaptive", "02", "create=0 present", "2", "fifo", 1),
        ("off", "0123", "create=20 present name=2 present", "0 0", "immediate", 0),
        ("mailbox", "0123", "create=20 present name=0 present", "1 1", "mailbox", 0),
    ],
)
def test_the_present_mode_is_overridden(wish, offered, steps, presents, mode, notices, display):
    env = below(MOCK) | {"MOCK_MODES": offered}
    done = play("pacing/modes", *steps.split(), options=settings(f"vsync={wish}"), env=env, notices=notices)
    assert (done.stdout.split(), graphics()["present_mode"]) == (presents.split(), mode)


def test_the_validation_layer_accepts_it(display):
    done = play("pacing/modes", "create=2", "present", options=settings("vsync=mailbox"), env=below(VALIDATION))
    assert (done.stdout, graphics()["present_mode"]) == ("", "mailbox")


@pytest.mark.skipif(not RECENT.exists(), reason="./dev test --full installs a recent driver")
@pytest.mark.parametrize("wish, mode", [("off", "immediate"), ("mailbox", "mailbox"), ("on", "fifo")])
def test_also_with_lists_of_modes(wish, mode, display):
    recent = {"VK_LAYER_PATH": RECENT / "share/vulkan/explicit_layer.d", "LD_LIBRARY_PATH": RECENT / "lib"}
    env = below(VALIDATION) | RECENT_DRIVER | recent | {"VK_LAYER_ENABLES": "", "MAINTENANCE": 1}
    steps = "create=23 present name=3 present present".split()
    done = play("pacing/modes", *steps, options=settings(f"vsync={wish}"), env=env)
    assert (done.stdout, graphics()["present_mode"]) == ("", mode)


def write_settings(text):
    path = Path(".config/frameglass/frameglass.ini")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace(" ", "\n") + "\n")


@contextlib.contextmanager
def scripted(host, steps, env):
    """Gives a function that reads the game's output up to a line, and one that ends its step "ask"."""
    pipes = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
        "env": os.environ | env,
    }
    with started(["timeout", "30", FRAMEGLASS, "run", "--", HOSTS / host, *steps.split()], **pipes) as game:

        def reach(start):
            assert any(line.startswith(str(start)) for line in game.stdout)

        yield reach, lambda: print(file=game.stdin, flush=True)


@pytest.mark.parametrize("steps", ["glx swap mesa=3 ask", "egl swap egl=3 ask"])
def test_an_edit_changes_the_interval_and_game_brings_back_the_latest_of_its_own(steps):
    write_settings("vsync=off")
    with scripted("pacing/mock/intervals", steps, MESA) as (reach, _):
        reach(0)
        for text, interval in [("gl_vsync=2", 2), ("vsync=game", 3)]:
            write_settings(text)
            reach(interval)


def test_an_edit_changes_a_listed_mode_at_once_and_another_with_the_next_swapchain(display):
    write_settings("vsync=mailbox")
    with scripted("pacing/modes", "create=20 ask create=20 ask", below(MOCK) | {"MOCK_MODES": "0123"}) as (
        reach,
        go_on,
    ):
        reach(MAILBOX)
        write_settings("vsync=off")
        reach("frameglass: vsync will change")
        go_on()
        reach(IMMEDIATE)
        write_settings("vsync=game")
        reach(FIFO)


def test_a_limit_is_lowered_with_no_hitch_and_lifted():
    def wait_for_limit(fps):
        wait_for(lambda: sample_with(game.pid, "avg_fps")["metrics"]["limit_fps"] == fps)

    write_settings("fps_limit=200")
    with running_game("0", ["--log", LOG]) as game:
        write_settings("fps_limit=4")
        wait_for(lambda: LOG.exists() and sum(ms > 200 for ms in column(read_log(LOG)[:-1], "limiter_ms")) > 1)
        write_settings("fps_limit=0")
        wait_for_limit(None)
    assert {row["cause"] for row in read_log(LOG)[:-1] if float(row["limiter_ms"] or 0) > 200} == {""}


def test_a_fast_vulkan_game_with_a_hidden_hud_still_has_some_gpu_times(display):
    play("pacing/paced", "vulkan", 300, 0, options=settings("hidden=yes"), env=below(VALIDATION, MOCK))
    assert len(read_log(LOG)) == 300 and column(read_log(LOG)[2:], "gpu_ms")
