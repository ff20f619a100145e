import configparser
import os
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, play, run, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started


def about(log=LOG):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(f"{log}.frameglass.ini")
    return parser


def test_the_log_agrees_with_the_games_own_clock():
    frames, seconds, _ = play("game", 401, "1,4").stdout.split()
    rows = read_log(LOG)
    assert list(rows[0])[:3] == ["frame", "time_s", "frame_ms"]
    assert (rows[0]["time_s"], rows[0]["frame_ms"], rows[0]["cpu_load_pct"]) == ("0.000000", "", "")
    assert_logged(frames)
    assert float(rows[-1]["time_s"]) == pytest.approx(float(seconds), rel=0.02)
    assert sum(float(row["frame_ms"]) for row in rows[1:]) / 1000 == pytest.approx(float(rows[-1]["time_s"]), abs=1e-6)
    known = {name for name, value in snapshot("--pid", os.getpid())["metrics"].items() if value is not None}
    assert {"cpu_load_pct", "game_ram_mib", "busiest_thread_pct"} <= known
    assert all(cell for name, cell in rows[-1].items() if name in known and "gpu" not in name and "vram" not in name)


def test_the_file_beside_it_says_what_ran():
    play("game", 2, 0)
    notes = about()
    assert (notes["log"]["format"], notes["log"]["lost_rows"], notes["game"]["program"]) == ("1", "0", "game")
    assert f"Build ID: {notes['game']['build_id']}\n" in run("readelf", "-n", HOSTS / "game").stdout
    assert notes["machine"]["kernel"] == os.uname().release


def test_that_file_replaces_an_earlier_logs_but_not_the_users():
    play("game", 2, 0)
    LOG.unlink()
    play("epoxy")
    assert about()["game"]["program"] == "epoxy"
    LOG.unlink()
    Path(f"{LOG}.frameglass.ini").write_text("mine")
    assert "File exists" in play("game", 2, 0, notices=1).stderr
    assert Path(f"{LOG}.frameglass.ini").read_text() == "mine"


@pytest.mark.parametrize("frames", [1, 3, 70000, 300000])
@pytest.mark.sweep(2)
def test_a_normal_exit_loses_nothing_however_short_or_fast(frames):
    play("game", frames, 0, env={"GALLIUM_NOOP": 1})
    assert_logged(frames)


@pytest.mark.parametrize("ending, status", [("_exit", 0), ("abort", -signal.SIGABRT), ("kill", -signal.SIGKILL)])
def test_a_sudden_end_loses_at_most_a_quarter_of_a_second(ending, status):
    play("game", 200, 5, ending, status=status)
    rows = read_log(LOG)
    assert len(rows) >= 150 and LOG.read_text().endswith("\n")
    assert_logged(len(rows))


def test_rows_reach_the_disk_when_the_game_hangs():
    with started([FRAMEGLASS, "run", "--log", LOG, HOSTS / "game", "30", "1", "hang"]):
        wait_for(lambda: LOG.exists() and len(read_log(LOG)) == 30)


def test_a_slow_disk_loses_nothing():
    play("game", 200, 2, env={"LD_PRELOAD": HOSTS / "libfaults.so", "FAULT": "slow-write"})
    assert_logged(200)


def test_the_locale_does_not_reach_the_log(tmp_path):
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    done = play(
        "process", "foreign-locale", options=["--set", "scale=0.75"], env={"LOCPATH": tmp_path, "LC_ALL": "de_DE"}
    )
    assert_logged(done.stdout)
    assert all(None not in row and float(row["ram_total_mib"]) > 0 for row in read_log(LOG))


def test_a_file_size_limit_is_reported_once_and_the_game_goes_on():
    done = run(
        "prlimit", "--fsize=200000", FRAMEGLASS, "run", "--log", LOG, HOSTS / "game", 20000, 0, env={"GALLIUM_NOOP": 1}
    )
    assert len(done.stderr.splitlines()) == 1 and "File too large" in done.stderr
    assert len(read_log(LOG)) + int(about()["log"]["lost_rows"]) == 20000 and LOG.read_text().endswith("\n")


def test_a_full_disk_is_reported_once_and_the_game_goes_on():
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces are not permitted")
    script = 'mkdir small && mount -t tmpfs -o size=16k none small && "$@" && cp small/* .'
    done = run(
        "unshare", "-rm", "sh", "-c", script, "sh", FRAMEGLASS, "run", "--log", f"small/{LOG}", HOSTS / "game", 800, 1
    )
    assert len(done.stderr.splitlines()) == 1 and "No space left" in done.stderr
    assert len(read_log(LOG)) + int(about()["log"]["lost_rows"]) == 800


@pytest.mark.parametrize(
    "path, cause",
    [
        ("old.csv", "exists already"),
        ("link.csv", "exists already"),
        ("none/run.csv", "No such file"),
        ("/proc/run.csv", "cannot write"),
        ("x" * 5000, "too long"),
        (".", "is a folder"),
    ],
    ids=["existing", "dangling link", "no folder", "unwritable", "long", "folder"],
)
def test_a_bad_path_is_refused_before_the_game_starts(path, cause):
    Path("old.csv").write_text("precious")
    Path("link.csv").symlink_to("elsewhere")
    assert cause in run(FRAMEGLASS, "run", "--log", path, "touch", "started", status=1).stderr
    assert sorted(os.listdir()) == ["link.csv", "old.csv"] and Path("old.csv").read_text() == "precious"


def test_each_process_that_presents_gets_its_own_file():
    script = 'ls; "$0" 5 1; cd /; "$0" 6 1 & "$0" 6 1; wait'
    done = run(FRAMEGLASS, "run", f"--log=~/{LOG}", "sh", "-c", script, HOSTS / "game")
    assert sorted(map(str, Path().glob("*.csv"))) == ["run.csv", "run.game.1.csv", "run.game.2.csv"]
    assert_logged(5)
    for number in (1, 2):
        assert_logged(6, Path(f"run.game.{number}.csv"))
        assert f"run.game.{number}.csv\n" in done.stderr
