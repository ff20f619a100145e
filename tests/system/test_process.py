"""The game's process behaves as it does without us: its exit, children, descriptors, signals and threads."""

import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import LOG, assert_logged, feeds, play, run, running_game, sample_with
from rig import FRAMEGLASS, HOSTS, read_log

FAULTS = {"LD_PRELOAD": HOSTS / "libfaults.so"}


@pytest.mark.parametrize(
    "scenario",
    """forks reuse-descriptors pipes-close small-stack main-thread-exits pinned-real-time changes-nothing
    leaves-folder-and-environment frames-in-exit-handler""".split(),
)
def test_the_game_is_unharmed_and_each_frame_is_logged_once(scenario):
    assert_logged(play("process", scenario, env={"MESA_SHADER_CACHE_DISABLE": "true"}).stdout)


def test_a_game_that_has_no_descriptor_left():
    assert_logged(play("process", "no-descriptors-left").stdout)


@pytest.mark.quiet
@pytest.mark.parametrize("hidden", ["no", "yes"])
def test_exit_during_a_swap_and_a_slow_read_keeps_its_status(hidden):
    def status(delay_ms):
        command = [FRAMEGLASS, "run", "--set", f"hidden={hidden}", HOSTS / "exits_mock", delay_ms]
        return run(*command, env=FAULTS | {"FAULT": "slow-read"}, status=42).returncode

    before = feeds()
    delays = random.Random(1)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(status, [delays.uniform(0, 6) ** 2 for _ in range(250)])) == [42] * 250
    assert feeds() <= before


def test_exit_while_another_thread_draws_keeps_its_status():
    for delay_ms in range(0, 60, 3):
        assert run(FRAMEGLASS, "run", HOSTS / "exits", delay_ms, env={"GALLIUM_NOOP": 1}, status=42).stderr == ""


def test_a_script_gives_the_same_output_and_gains_no_thread_or_descriptor():
    script = "seq 5 | sort -r | tr 1 x; grep Threads /proc/self/status; ls /proc/self/fd; echo err >&2; exit 3"
    bare, ours = run("sh", "-c", script, status=3), run(FRAMEGLASS, "run", "--log", LOG, "sh", "-c", script, status=3)
    assert (ours.stdout, ours.stderr) == (bare.stdout, bare.stderr)
    assert not LOG.exists()


def test_a_slow_read_makes_only_its_own_values_stale():
    slow = os.environ | {"LD_PRELOAD": str(FAULTS["LD_PRELOAD"]), "FAULT": "slow-read"}
    with running_game(options=["--log", LOG], env=slow) as game:
        sample = sample_with(game.pid, "game_cpu_pct")
    assert sample["metrics"]["cpu_load_pct"] is None and "cpu_load_pct" in sample["missing"]
    assert sample["metrics"]["ram_used_mib"] > 0
    assert_logged(len(read_log(LOG)))


def test_when_no_thread_can_start_there_is_one_line():
    assert play("game", 20, 1, env=FAULTS | {"FAULT": "no-threads"}, notices=1).stdout.startswith("20 ")


def test_a_notice_goes_neither_into_a_closed_pipe_nor_into_the_games_file():
    bad_font = ["--set", f"font_file={__file__}"]
    reader, writer = os.pipe()
    os.close(reader)
    run(
        FRAMEGLASS, "run", *bad_font, HOSTS / "game", 50, 2, capture_output=False, stdout=subprocess.PIPE, stderr=writer
    )
    os.close(writer)
    play("process", "stderr-reused", options=bad_font)


def test_without_home_or_sys():
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not permitted")
    hide = 'mount -t tmpfs none /sys && exec env -i "$@"'
    done = run("unshare", "-rm", "sh", "-c", hide, "sh", FRAMEGLASS, "run", "--log", LOG, HOSTS / "game", 200, 5)
    assert done.stdout.split()[2] == "204" and "frameglass" not in done.stderr
    assert int(read_log(LOG)[-1]["cpu_online_count"]) == os.cpu_count()
