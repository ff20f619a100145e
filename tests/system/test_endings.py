"""A game ends at any moment and in any way as it would without us, and leaves nothing behind for long."""

import random
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import assert_logged, feeds, run, snapshot
from rig import FRAMEGLASS, HOSTS

STATUSES = {
    "closes": 42,
    "exits": 42,
    "forks": 42,
    "last-thread-ends": 0,
    "leaves-a-child": 42,
    "abort": -signal.SIGABRT,
    "exec": 42,
    "exit": 42,
    "_exit": 42,
    "sigkill": -signal.SIGKILL,
    "sigterm": -signal.SIGTERM,
}
APIS = ["vulkan", "glx", "pbuffer"]
BUSY = "preset=developer,profile,gpu_counters,events=page-faults,trigger=frame_ms > 20,log_folder=."


def cases(count):
    """Each ending in each API in turn. Most moments are early, while the overlay loads and draws for the first time."""
    moments = random.Random(count)
    for number in range(count):
        ending, api = list(STATUSES)[number % len(STATUSES)], APIS[number % len(APIS)]
        if (ending, api) == ("last-thread-ends", "glx"):  # that driver's own threads stay
            api = "pbuffer"
        yield number, api, ending, round(700 * moments.random() ** 3, 2), moments.choice(["", BUSY])


def end(case):
    number, api, ending, moment_ms, settings = case
    log = Path(f"{number}.csv")
    command = [FRAMEGLASS, "run", "--log", log, HOSTS / "reliability/endings", api, ending, moment_ms]
    try:
        done = run(*command, env={"FRAMEGLASS_CONFIG": settings}, status=STATUSES[ending], timeout=30)
        assert "missing" not in done.stderr, done.stderr
        if int(done.stdout or 0):
            assert_logged(done.stdout, log)
    except Exception as error:
        return f"{case}: {error}"


@pytest.mark.quiet
@pytest.mark.parametrize("count", [len(STATUSES), pytest.param(500, marks=pytest.mark.full)])
def test_no_ending_hangs_changes_its_status_or_leaves_a_feed(count, display):
    before = feeds()
    with ThreadPoolExecutor(3) as pool:
        faults = [fault for fault in pool.map(end, cases(count)) if fault]
    assert not faults, "\n".join(faults)
    snapshot()
    assert feeds() <= before


def test_an_exit_waits_for_another_threads_draw_of_the_hud():
    run(FRAMEGLASS, "run", "--set", "gpu_counters=yes", HOSTS / "reliability/exit_in_draw", status=42)
