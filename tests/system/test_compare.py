"""`frameglass compare` on made-up logs, and `frameglass bench` on a host."""

import json
import os
import pty
import random
import shutil
import signal
import subprocess
from pathlib import Path

import numpy
import pytest
from helpers import about, run, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started

GAME = HOSTS / "game"


def write_log(path, frame_ms, frames=200, columns=None, **facts):
    """Returns its frame rate."""
    noise, columns = random.Random(str(path)), columns or {}
    facts = {"program": "game", "build_id": "ab12", "cpu": "Zen", "resolution": "800x600", "driver": "Mesa"} | facts
    lengths = [round(frame_ms * noise.uniform(0.95, 1.05), 6) for _ in range(frames)]
    rows = [["frame", "time_s", "frame_ms", *columns], [0, 0, "", *columns.values()]]
    rows += [[i + 1, f"{end / 1000:.6f}", lengths[i], *columns.values()] for i, end in enumerate(numpy.cumsum(lengths))]
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    Path(f"{path}.frameglass.ini").write_text(
        "[log]\nlost_rows = 0\nformat = 1\n[game]\nprogram = {program}\nbuild_id = {build_id}\n[machine]\ncpu = {cpu}\n"
        "[graphics]\nstream = 0\nresolution = {resolution}\ndriver = {driver}\n".format(**facts)
    )
    return 1000 * frames / sum(lengths)


def write_side(folder, *frame_ms, **details):
    return [write_log(f"{folder}/{i}.csv", length, **details) for i, length in enumerate(frame_ms)]


def compare(*arguments, status=0):
    return run(FRAMEGLASS, "compare", *arguments, status=status)


def findings(*arguments, status=0):
    return json.loads(compare(*arguments, "--json", status=status).stdout)


def test_a_difference_has_an_interval_over_runs():
    a, b = write_side("a", 10, 10.1, 9.9, 10, 10), write_side("b", 11, 11.1, 10.9, 11, 11, build_id="cd34")
    found = findings("a", "--vs", *sorted(Path("b").glob("*.csv")))
    average, change = found["figures"][0], numpy.log(b).mean() - numpy.log(a).mean()
    error = numpy.sqrt((numpy.log(a).var(ddof=1) + numpy.log(b).var(ddof=1)) / 5)
    assert (average["name"], average["verdict"], average["confidence"]) == ("avg_fps", "worse", 0.975)
    assert [average[key] for key in ["a", "b", "change"]] == pytest.approx(
        [numpy.mean(a), numpy.mean(b), 100 * numpy.expm1(change)], rel=1e-5
    )
    assert 2.75 < (numpy.log1p(average["high"] / 100) - change) / error < 3.5  # t with 8 to 4 degrees of freedom
    assert sum(1 - figure["confidence"] for figure in found["figures"]) == pytest.approx(0.05)
    assert found["warnings"] == []
    assert "B's avg_fps is better than A's" in compare("b", "--vs", "a").stdout
    assert "Cannot tell: one run" in compare("a/0.csv", "--vs", "b").stdout


def test_gates_give_the_exit_status():
    write_side("a", 10, 10.1, 9.9)
    write_side("b", 11, 11.1, 10.9)
    write_side("noisy", 9, 10, 11)
    failed = compare("a", "--vs", "b", "--fail-if", "avg_fps < -3%, avg_fps < 60", status=3)
    assert "failed (fail if avg_fps < -3%)" in failed.stderr and "passed (fail if avg_fps < 60)" in failed.stdout
    compare("b", "--vs", "a", "--fail-if", "avg_fps < -3%", "--fail-if", "p99_frame_ms > +5%")
    compare("a/0.csv", "--fail-if", "p99_frame_ms > 10", status=3)
    assert "runs a side" in compare("a", "--vs", "noisy", "--fail-if", "avg_fps < -3%", status=1).stderr
    assert "unsure" in compare("a", "--vs", "noisy", "--fail-if", "avg_fps < -3%", "--pass-unsure").stderr
    assert "has no mean_gpu_ms" in compare("a", "--fail-if", "mean_gpu_ms > 5", "--pass-unsure", status=1).stderr
    compare("a/0.csv", "--vs", "b", "--fail-if", "avg_fps < -3%", "--pass-unsure", status=1)
    assert "needs --vs" in compare("a", "--fail-if", "avg_fps < -3%", status=2).stderr


def test_a_run_counts_once_and_on_one_side():
    write_side("a", 10, 10)
    write_side("b", 10, 10)
    assert len(findings("a", "a/0.csv")["a"]) == 2
    shutil.copy("a/0.csv", "b/copy.csv")
    assert "on both sides" in compare("a", "--vs", "b", status=1).stderr
    os.mkdir("empty")
    assert "has no logs" in compare("empty", status=1).stderr
    for wrong in [[], ["a", "--vs"], ["--vs", "a"], ["a", "--vs", "b", "--vs", "a"], ["a", "--json", "--markdown"]]:
        compare(*wrong, status=2)


LOADS = {"cpu_load_pct": 90, "cpu_online_count": 4}


@pytest.mark.parametrize(
    "kinds, details",
    [
        ({"other_load"}, {"columns": LOADS | {"game_load_pct": 40}}),
        (set(), {"columns": LOADS | {"game_load_pct": 88}}),
        ({"steal"}, {"columns": LOADS | {"game_load_pct": 60, "cpu_steal_pct": 30}}),
        ({"cpu_quota", "battery"}, {"columns": {"cpu_throttled_ms_per_s": 200, "battery_power_w": 20}}),
        ({"gpu_heat"}, {"columns": {"gpu_thermal_throttled": 1, "gpu_power_throttled": 1}}),
        ({"limit", "capped"}, {"columns": {"limit_fps": 100, "bound": "limit"}}),
        ({"machine", "resolution", "driver"}, {"cpu": "Core", "resolution": "1x1", "driver": "NVIDIA"}),
        ({"length"}, {"frames": 900}),
    ],
)
def test_unfit_runs_are_flagged(kinds, details):
    write_side("a", 10, 10)
    write_side("b", 10, 10, **details)
    assert {warning["kind"] for warning in findings("a", "--vs", "b")["warnings"]} == kinds


def test_a_side_is_checked_against_itself():
    write_side("a", 10, 10, 10, 10)
    write_log("a/odd.csv", 14, build_id="ef56")
    rows = Path("a/0.csv").read_text().splitlines(keepends=True)
    Path("a/0.csv").write_text("".join(rows[:50] + rows[60:]))
    warnings = {warning["kind"]: warning["log"] for warning in findings("a")["warnings"] if warning["kind"] != "note"}
    assert warnings == {"build": None, "outlier": "a/odd.csv", "spread": None, "lost_rows": "a/0.csv"}


def test_names_stay_text():
    write_side("a", 10, 10, program="<b>|[x](y) @all")
    write_log("a/\033[2J|*.csv", 10)
    text = compare("a", "--markdown").stdout
    assert r"\<b\>\|\[x\](y) @&#8203;all" in text and r"| ?\[2J\|\*.csv |" in text
    assert "\033" not in compare("a").stdout


def bench(*arguments, status=0, **details):
    return run(FRAMEGLASS, "bench", "--output", "out", *arguments, status=status, **details)


def counted():
    return sorted(path.name for path in Path("out").glob("*.csv"))


ONCE = ["--runs", 1, "--warmup", 0]


def test_bench_repeats_a_game_without_the_users_settings():
    Path(".config/frameglass").mkdir(parents=True)
    Path(".config/frameglass/frameglass.ini").write_text("[game]\nfps_limit = 20\n")
    done = bench("--runs", 2, "--", GAME, 20, 1, env={"FRAMEGLASS_CONFIG": "fps_limit=30"})
    assert counted() == ["run-1.csv", "run-2.csv"] and Path("out/uncounted/warmup-1.csv").exists()
    assert "run 2 of 2" in done.stderr and "leaves your settings out" in done.stderr and "\r" not in done.stderr
    assert "std. deviation" in done.stdout
    rows = read_log(Path("out/run-2.csv"))
    assert len(rows) == 20 and not any(row["limiter_ms"] for row in rows)
    assert [found["frames"] for found in findings("out")["a"]] == [19, 19]
    assert "new or an empty folder" in bench("--", GAME, 20, 1, status=1).stderr


def test_bench_ends_a_game_with_its_log_whole():
    bench(*ONCE, "--duration", "0.3s", "--set", "fps_limit=200", "--", "sh", "-c", f"setsid {GAME} 0 1 & echo $! >pid")
    rows = read_log(Path("out/run-1.csv"))
    assert int(about("out/run-1.csv")["summary"]["frames"]) == len(rows) - 1 and rows[-1]["limiter_ms"]
    assert not Path("/proc", Path("pid").read_text().strip()).exists()


@pytest.mark.parametrize(
    "command, message",
    [
        (["no-such-game"], "cannot run no-such-game"),
        (["sh", "-c", "echo no display >&2; exit 7"], "no display"),
        (["true"], "presented no frames"),
        (["--wait", "0.1s", "sleep", 600], "no frames in 0.1 s"),
    ],
)
def test_bench_gives_up_on_a_game_that_never_works(command, message):
    done = bench(*command, status=1)
    assert message in done.stderr and "run 1" not in done.stderr and not counted()


def test_bench_refuses_wrong_usage_and_leaves_nothing():
    for wrong in [["--runs", 0, "true"], ["--duration", "x", "true"], ["--set", "fps_limt=1", "true"], []]:
        bench(*wrong, status=2)
    assert not os.listdir()


def test_bench_keeps_the_finished_runs():
    script = f"echo >>count; case $(wc -l <count) in 1) {GAME} 5 1; {GAME} 9 1;; 2) exec {GAME} 5 1 kill;; "
    script += "*) echo $$ >pid; mv pid last; exec sleep 600;; esac"
    command = [FRAMEGLASS, "bench", "--warmup", "0", "--output", "out", "sh", "-c", script]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        wait_for(Path("last").exists)
        process.terminate()
        table, messages = process.communicate()
    assert process.returncode == 1 and counted() == ["run-1.csv"] and "run-1.csv" in table
    assert len(read_log(Path("out/run-1.csv"))) == 9
    for words in ["made 2 logs", "run 2 of 5 was ended by signal 9", "run 3 of 5 was interrupted", "only 1 of 5"]:
        assert words in messages
    assert not Path("/proc", Path("last").read_text().strip()).exists()


@pytest.mark.full
def test_bench_forces_a_game_that_will_not_end():
    done = bench(*ONCE, "--duration", "0.5s", "--", "sh", "-c", f"trap '' TERM; {GAME} 20 1 hang")
    assert "was killed" in done.stderr and len(read_log(Path("out/run-1.csv"))) == 20


@pytest.mark.full
def test_bench_shows_the_frame_rate_on_a_terminal_until_ctrl_c():
    ours, theirs = pty.openpty()
    shown = b""
    command = [FRAMEGLASS, "bench", "--duration", "1m", GAME, "0", "5"]
    with started(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        while not any(b"FPS" in line and b"- FPS" not in line for line in shown.split(b"\r")):
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 1
    os.close(ours)
    assert b"\rwarm-up 1 of 1  [" in shown and b"left in all" in shown and b"\n" not in shown
