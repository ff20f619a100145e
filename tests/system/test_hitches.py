"""Hitches that a host plants get their causes."""

import collections
import contextlib
import json
import subprocess
import time

import pytest
from helpers import LOG, child_cgroup, play, run, running_game, snapshot, wait_for
from rig import FRAMEGLASS, read_log

CAUSES = ["cpu", "worker", "preempted", "throttled", "faults", "io", "shader", "gpu", "blocked"]
GPU_LAG = 3  # frames until the CPU feels one that is heavy on the GPU


def has_storage():
    return subprocess.run(["stat", "-f", "-c%T", "."], capture_output=True, text=True).stdout.strip() != "tmpfs"


@pytest.fixture
def quota():
    """Details for `play` that put the game into a cgroup whose quota it can set, and whose weight keeps others off."""
    v1 = {"cpu.cfs_quota_us": "10000000", "cpu.shares": "262144"}
    v2 = {"cpu.max": "10000000 100000", "cpu.weight": "10000"}
    with contextlib.ExitStack() as stack:
        try:
            group = stack.enter_context(child_cgroup("cpu", v1, v2))
        except pytest.skip.Exception:
            yield {}
            return
        yield {"env": {"CGROUP": group.parent}, "preexec_fn": lambda: (group / "cgroup.procs").write_text("0")}


def plant(api, shape, times, quota):
    """For each planted hitch its cause, who is to blame and the rows that it made; and the log's other hitches."""
    causes = [cause for cause in CAUSES if (cause != "throttled" or quota) and (cause != "io" or has_storage())]
    lines = play("vulkan/hitches", api, shape, times, *causes, **quota).stdout.splitlines()
    hitches = {int(row["frame"]): row for row in read_log(LOG) if row["cause"]}
    planted = []
    for frame, cause, culprit in map(str.split, lines):
        frames = range(int(frame), int(frame) + 1 + GPU_LAG * (cause == "gpu"))
        planted.append((cause, culprit.strip("-"), [hitches.pop(at) for at in frames if at in hitches]))
    assert len(planted) == times * len(causes)
    return planted, list(hitches.values())


def check(planted, others, share):
    right = [(cause, culprit, row) for cause, culprit, rows in planted for row in rows if row["cause"] == cause]
    wrong = [
        (cause, [row["cause"] for row in rows])
        for cause, _, rows in planted
        if cause not in [row["cause"] for row in rows]
    ]
    print(f"{len(planted) - len(wrong)} of {len(planted)} are right; {wrong}; {len(others)} more hitches")
    assert len(wrong) <= (1 - share) * len(planted), wrong
    # On a loaded machine, a planted hitch may really go to waiting for a CPU.
    mistaken = {cause for cause, found in wrong if "preempted" not in found}
    assert mistaken <= {cause for cause, _, _ in right}, wrong

    named = collections.Counter(row["culprit"] == culprit for _, culprit, row in right if culprit)
    assert named[True] >= 0.6 * named.total()
    parts = {"cpu": "running_ms", "worker": "running_ms", "preempted": "waiting_ms", "blocked": "blocked_ms"}
    for cause, _, row in right:
        split = {part: float(row[part]) for part in parts.values()}
        assert sum(split.values()) == pytest.approx(float(row["frame_ms"]), abs=0.1)
        assert cause not in parts or split[parts[cause]] >= float(row["frame_ms"]) / 5
    # Whatever else is reported is a frame that noise really made long.
    assert all(float(row["frame_ms"]) >= 20 for row in others) and len(others) <= len(planted)


@pytest.mark.quiet
@pytest.mark.parametrize("api, shape", [("pbuffer", "single"), ("vulkan", "pool")])
def test_each_cause_is_told(api, shape, quota, display):
    check(*plant(api, shape, 3, quota), share=0.7)


@pytest.mark.full
@pytest.mark.quiet
@pytest.mark.parametrize("shape", ["single", "pool"])
@pytest.mark.parametrize("api", ["pbuffer", "vulkan"])
def test_nineteen_in_twenty_are_right(api, shape, quota, display):
    check(*plant(api, shape, 20, quota), share=0.95)


def test_an_uneven_or_slow_game_has_no_hitches():
    play("game", 40, "1,60")
    assert not [row for row in read_log(LOG) if row["cause"] and float(row["frame_ms"]) < 100]


def test_the_feed_lists_hitches_with_their_evidence_even_with_no_hud():
    with running_game(",".join(["5"] * 30 + ["90"]), options=["--set", "hidden=yes"]) as game:

        def sleeps():
            (seen,) = snapshot("--pid", game.pid)["games"]
            assert seen["metrics"]["hitch_count"] >= len(seen["hitches"])
            return [hitch for hitch in seen["hitches"] if hitch["cause"] == "blocked" and hitch["frame"] % 31 == 30]

        hitch = wait_for(sleeps)[0]
    assert hitch["frame_ms"] >= 90 and hitch["blocked_ms"] > 45 and "more than usual" in hitch["evidence"]


def test_setting_up_the_hud_is_not_blamed_on_the_game():
    with running_game("5", options=["--set", "hidden=yes"], env={"MESA_SHADER_CACHE_DISABLE": "true"}) as game:
        before = max([hitch["frame"] for hitch in snapshot("--pid", game.pid)["games"][0]["hitches"]], default=0)
        run(FRAMEGLASS, "ctl", "--pid", game.pid, "hud", "show")
        time.sleep(1)
        hitches = [hitch for hitch in snapshot("--pid", game.pid)["games"][0]["hitches"] if hitch["frame"] > before]
    print(hitches)
    assert not [hitch for hitch in hitches if hitch["cause"] == "cpu"]
    assert all(hitch["culprit"] == "Frameglass" for hitch in hitches if hitch["cause"] == "shader")


def test_the_planted_function_tops_a_games_profile(display):
    if "cannot profile" in (
        refused := subprocess.run(
            [FRAMEGLASS, "run", "--log", LOG, "--profile", "true"], capture_output=True, text=True
        ).stderr
    ):
        pytest.skip(refused)
    play("vulkan/hitches", "pbuffer", "pool", 3, "cpu", "worker", options=["--profile"])
    (profile,) = [log["profile"] for log in json.loads(run(FRAMEGLASS, "report", "--json", LOG).stdout)]
    assert profile["all"]["functions"][0]["name"] == "plant_work"
    assert "needs --log" in run(FRAMEGLASS, "run", "--profile", "true", status=2).stderr
