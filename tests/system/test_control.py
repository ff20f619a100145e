"""`frameglass ctl`, timed logs and markers, and settings that change while a game runs."""

import contextlib
import math
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, about, run, running_game, sample_with, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, screenshot, started, virtual_screen

FOLDER = Path(".local/share/frameglass")


def ctl(game, *words, **details):
    return run(FRAMEGLASS, "ctl", "--pid", game.pid, *words, **details)


def path_of(done):
    return Path(done.stdout.removesuffix("\n"))


def status(game):
    return dict(line.split(" = ") for line in ctl(game, "status").stdout.splitlines())


def sets(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def times(rows):
    return [float(row["time_s"]) for row in rows]


def markers(path):
    return [name for row in read_log(path) if row["marker"] for name in row["marker"].split("|")]


def assert_summary_fits(path):
    rows = read_log(path)
    lengths = sorted((float(row["frame_ms"]) for row in rows if row["frame_ms"]), reverse=True)

    def low(share):
        count = math.ceil(len(lengths) / share)
        return 1000 * count / sum(lengths[:count])

    summary = {key: float(value) for key, value in about(path)["summary"].items()}
    assert summary == {
        "stream": 0,
        "frames": len(lengths),
        "duration_s": pytest.approx(sum(lengths) / 1000, abs=2e-6),
        "avg_fps": pytest.approx(low(1), rel=1e-5),
        "low_1pct_fps": pytest.approx(low(100), rel=5e-4),
        "low_0_1pct_fps": pytest.approx(low(1000), rel=5e-4),
        "p99_frame_ms": pytest.approx(lengths[len(lengths) - math.ceil(len(lengths) * 99 / 100)], rel=5e-4),
        "hitches": sum(bool(row["cause"]) for row in rows),
    }
    return summary


def test_a_timed_log_has_just_its_span_and_a_summary_even_with_a_hidden_hud():
    options = sets("hidden", "log_autostart", "log_delay=200ms", "log_duration=600ms")
    with running_game("1," * 90 + "40", options) as game:
        done = ctl(game, "log", "wait")
        everything = read_log(path_of(ctl(game, "save")))
        assert status(game)["log_path"] == str(path_of(done)) and status(game)["log"] == "none"
        begun = ctl(game, "log", "start", "--delay", "0", "--duration", "0.2")
        assert path_of(ctl(game, "log", "wait")) == path_of(begun) != path_of(done)
    logged = {row["frame"] for row in read_log(path_of(done))}
    for row in everything:  # but for the microsecond that times are rounded to
        assert (row["frame"] in logged) == (0.2 <= float(row["time_s"]) < 0.8) or float(row["time_s"]) in (0.2, 0.8)
    summary = assert_summary_fits(path_of(done))
    assert f"{summary['frames']:.0f} frames in" in done.stderr and "0.1% low" in done.stderr
    later = times(read_log(path_of(begun)))
    assert "for 0.2 s" in begun.stderr and later[-1] - later[0] <= 0.2


def test_a_log_that_waits_is_cancelled_by_a_toggle_or_the_exit_and_leaves_nothing():
    with running_game(options=sets("log_delay=1h")) as game:
        assert "begins in" in ctl(game, "log", "toggle").stderr and status(game)["log"] == "waiting"
        assert "no log is running" in ctl(game, "mark", "early").stderr
        assert "keeps its own" in ctl(game, "log", "start", "--delay", "1", status=1).stderr
        done = ctl(game, "log", "toggle")
        assert "cancelled" in done.stderr and not done.stdout
        assert "not logging" in ctl(game, "log", "wait", status=1).stderr
    run(FRAMEGLASS, "run", *sets("log_autostart", "log_delay=1h"), HOSTS / "game", 20, 1)
    assert not list(FOLDER.iterdir())


def test_an_interval_thins_the_rows_but_not_the_summary_which_the_exit_writes():
    pattern = "2," * 50 + "200"
    done = run(FRAMEGLASS, "run", *sets("log_autostart", "log_interval=50ms"), HOSTS / "game", 80, pattern)
    (path,) = FOLDER.glob("*.csv")
    rows = read_log(path)
    slots = [round(time * 1e6 - 0.5) // 50000 for time in times(row for row in rows[1:] if not row["cause"])]
    assert len(slots) - len(set(slots)) <= 1 and rows[0]["frame"] == "0"  # a time may be rounded into the next
    assert about(path)["log"]["interval_s"] == "0.05" and about(path)["summary"]["frames"] == "79"
    assert int(about(path)["summary"]["hitches"]) == sum(bool(row["cause"]) for row in rows)
    assert done.stderr.count(f"s to {path.absolute()}\n") == 1


def test_markers_reach_the_log_a_save_and_record():
    names = [f"part {number}" for number in range(12)]
    with running_game("150", ["--log", LOG]) as game, contextlib.ExitStack() as stack:
        stack.enter_context(started([FRAMEGLASS, "record", "--pid", str(game.pid), "--output", "outside.csv"]))
        wait_for(Path("outside.csv").exists)
        command = [FRAMEGLASS, "ctl", "--pid", str(game.pid), "mark"]
        senders = [stack.enter_context(started([*command, name], stderr=subprocess.DEVNULL)) for name in names]
        assert not any(sender.wait(60) for sender in senders)
        wait_for(lambda: len(markers(LOG)) == len(names))
        assert ctl(game, "mark", "--", '-2+3, "größer"').stderr == 'frameglass: marker: -2+3, "größer"\n'
        ctl(game, "log", "stop")
        wait_for(lambda: len(markers(Path("outside.csv"))) > len(names))
        saved = path_of(ctl(game, "save"))
    assert sorted(markers(LOG)) == sorted([*names, '\'-2+3, "größer"'])
    assert markers(LOG) == markers(saved) == markers(Path("outside.csv"))
    assert_summary_fits(LOG)


def test_a_game_that_has_stopped_presenting_ends_its_log_and_refuses_too_many_markers():
    with running_game(frames=20, ending="hang", options=["--log", LOG], stdout=subprocess.PIPE) as game:
        game.stdout.readline()
        assert "19 frames" in ctl(game, "log", "stop").stderr
        for _ in range(10):
            ctl(game, "mark", "x" * 100)
        assert "too many markers" in ctl(game, "mark", "x" * 100, status=1).stderr


@pytest.mark.parametrize(
    "program",
    [
        pytest.param(["glxgears", "-geometry", "640x480"], marks=pytest.mark.full),
        ["vkcube", "--width", "640", "--height", "480"],
    ],
)
def test_ctl_and_keys_show_move_and_hide_the_hud(program, monkeypatch):
    def box():
        """Of the panel, which alone is pure magenta."""
        picture = screenshot(screen).convert("RGB")
        return (
            picture.point([255 * (value == wanted) for wanted in (255, 0, 255) for value in range(256)])
            .convert("L")
            .point(lambda grey: grey == 255)
            .getbbox()
        )

    def press(shift, key):  # by their codes, since xdotool would add Shift_L to the name Shift_R
        run("xdotool", "keydown", shift, "key", key, "keyup", shift)

    options = sets("hidden", "background_colour=ff00ff", "opacity=1", "fps_limit=60,30")
    with virtual_screen("640x480") as screen:
        monkeypatch.setenv("DISPLAY", screen)
        with started([FRAMEGLASS, "run", *options, "--", *program], stdout=subprocess.DEVNULL) as game:
            sample_with(game.pid, "fps")
            assert not box()
            ctl(game, "hud", "show")
            assert wait_for(box)[0] < 200
            ctl(game, "position", "middle-right")
            wait_for(lambda: (seen := box()) and seen[2] > 600)
            for shift, key in [(62, "F11"), (62, "F10"), (50, "F1"), (50, "F2"), (50, "F3"), (62, "F12")]:
                press(shift, key)
            wait_for(lambda: not box() and list(FOLDER.glob("*_saved.csv")))
            *now, path = status(game).values()
            assert now == ["yes", "detailed", "bottom-right", "30", "running"]
            wait_for(lambda: read_log(Path(path)))


def test_presets_positions_and_limits_go_round():
    def steps(action, key, count):
        return [ctl(game, action, "next") and status(game)[key] for _ in range(count)]

    with running_game() as game:
        assert steps("preset", "preset", 6) == ["detailed", "developer", "fps", "bar", "default", "detailed"]
        ctl(game, "set", "row=fps | frame_ms")
        assert steps("preset", "preset", 3) == ["developer", "auto", "fps"]
        ctl(game, "position", "Bottom-Center")
        assert steps("position", "position", 3) == ["bottom-left", "middle-left", "top-left"]
        assert "no rates" in ctl(game, "limit", "next", status=1).stderr
        ctl(game, "set", "fps_limit=200")
        assert steps("limit", "limit_fps", 2) == ["0", "200"]
        ctl(game, "set", "fps_limit=200,0,300")
        assert steps("limit", "limit_fps", 3) == ["0", "300", "200"]
        assert "limit: 59.94 FPS" in ctl(game, "limit", "59.94").stderr
        assert steps("limit", "limit_fps", 1) == ["200"]
        assert "no limit" in ctl(game, "limit", "off").stderr
        assert "fsp" in ctl(game, "set", "row=fsp", status=1).stderr


def test_a_reset_forgets_a_hitch():
    def long_hitches():
        (seen,) = snapshot("--pid", game.pid)["games"]
        return [hitch for hitch in seen["hitches"] if hitch["frame_ms"] > 690]

    with running_game("5," * 20 + "700," + "5," * 20000) as game:
        wait_for(long_hitches)
        ctl(game, "reset")
        wait_for(lambda: sample_with(game.pid, "max_frame_ms")["metrics"]["max_frame_ms"] < 690, seconds=15)
        assert not long_hitches()


def test_the_file_is_rewritten_and_replaced_while_a_log_runs(tmp_path):
    settings = Path(".config/frameglass/frameglass.ini")
    settings.parent.mkdir(parents=True)
    settings.write_text("preset = bar\nlog_folder = ~/first\nlog_autostart\nfps_limit = 500, 400\nevents = faults\n")
    with running_game(stderr=subprocess.PIPE, text=True) as game:
        for words in (["preset", "fps"], ["position", "top-right"], ["limit", "next"]):
            ctl(game, *words)
        rest = "log_folder = ~/second\nlog_autostart\nlog_interval = 1h\ntrigger = ram_total_mib > 1\n"
        rest += "events = cs\n"
        settings.write_text(f"preset = detailed\nfps_limit = 500, 400\n{rest}")
        wait_for(lambda: status(game)["preset"] == "detailed")
        assert status(game)["position"] == "top-right" and status(game)["limit_fps"] == "400"
        settings.write_text("preset = detaled\n")
        assert "detaled" in game.stderr.readline() and status(game)["preset"] == "detailed"
        Path("new.ini").write_text(f"preset = detailed\nposition = bottom-left\nhidden\nfps_limit = 300, 400\n{rest}")
        Path("new.ini").replace(settings)
        wait_for(lambda: status(game)["position"] == "bottom-left")
        assert status(game)["hidden"] == "yes" and status(game)["limit_fps"] == "300"
        path = path_of(ctl(game, "log", "stop"))
        second = path_of(ctl(game, "log", "start"))
        assert second.parent == tmp_path / "second" and "cs_count" in wait_for(lambda: read_log(second))[0]
        assert f"to {tmp_path}/second/" in next(line for line in game.stderr if "a trigger saved" in line)
    rows = read_log(path)
    faults = [float(row["faults_count"]) for row in rows if row["faults_count"]]
    assert "cs_count" not in rows[0] and faults == sorted(faults)
    assert path.parent == tmp_path / "first" and [int(row["frame"]) for row in rows] == list(range(len(rows)))
    assert_summary_fits(path)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["hud"], "hud show, hide or toggle"),
        (["preset"], "preset needs next or a name"),
        (["preset", "detaled"], "detailed"),
        (["limit", "30,60"], "one rate"),
        (["mark", "x" * 101], "100 bytes at most"),
        (["mark", "a\nb"], "one line"),
        (["set", "opacty=1"], "opacity"),
        (["set", "blocklist=game"], "only when a game starts"),
        (["log", "start", "--delay", "soon"], "--delay takes a time"),
        (["save", "--duration", "5"], "are for log start"),
    ],
)
def test_wrong_usage_names_the_cause(words, cause):
    assert cause in run(FRAMEGLASS, "ctl", *words, status=2).stderr
