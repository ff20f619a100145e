"""The flight recorder, its triggers, and `frameglass ctl`."""

import contextlib
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, about, assert_logged, play, run, running_game, sample_with, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started

FOLDER = Path(".local/share/frameglass")


def ctl(game, *words, **details):
    return run(FRAMEGLASS, "ctl", *words, "--pid", game.pid, **details)


def path_from(game, *words):
    return Path(ctl(game, *words).stdout.removesuffix("\n"))


def feed_of(game):
    maps = Path(f"/proc/{game.pid}/maps").read_text()
    return Path(re.search(r"/dev/shm/frameglass-\w+", maps)[0])


def test_a_save_has_what_the_log_has():
    with running_game(options=["--log", LOG]) as game:
        done = ctl(game, "save")
        saved = read_log(path := Path(done.stdout.strip()))
        wait_for(lambda: len(read_log(LOG)) >= len(saved))
    assert path.parent == FOLDER.absolute() and re.fullmatch(r"game_[-\d]{10}_[-\d]{8}Z_saved\.csv", path.name)
    assert float(re.search(r"the last (\S+) s", done.stderr)[1]) == pytest.approx(float(saved[-1]["time_s"]), abs=0.06)
    assert about(path)["graphics"]["resolution"] and len(saved) > 1
    for ours, theirs in zip(saved, read_log(LOG)):
        for name in ("frame_ms", "cpu_ms", "present_ms", "gpu_ms", "gpu_span_ms"):
            assert float(ours.pop(name) or -1) == pytest.approx(float(theirs.pop(name) or -1), abs=0.00101)
        assert ours == theirs


def test_a_log_is_started_and_stopped_and_the_last_is_flushed_at_exit(tmp_path):
    with running_game(options=["--set", "log_folder=my logs/new"], frames=250, stdout=subprocess.DEVNULL) as game:
        assert "not logging" in ctl(game, "log", "stop", status=1).stderr
        first = path_from(game, "log", "start")
        assert first.parent == tmp_path / "my logs/new" and path_from(game, "log", "start") == first
        wait_for(lambda: read_log(first))
        assert path_from(game, "log", "toggle") == first
        kept = first.read_text()
        second = path_from(game, "log", "toggle")
        assert game.wait(60) == 0
    numbers = [int(row["frame"]) for row in read_log(second)]
    assert second != first and first.read_text() == kept and numbers == list(range(numbers[0], 250))


def test_many_senders_at_once_share_one_log_and_a_cut_feed_harms_nothing():
    with running_game(env=os.environ | {"XDG_DATA_HOME": str(Path("data").absolute())}) as game:
        os.truncate(feed_of(game), 0)
        sample_with(game.pid, "fps")
        with contextlib.ExitStack() as stack:
            command = [FRAMEGLASS, "ctl", "--pid", str(game.pid), "log", "start"]
            senders = [stack.enter_context(started(command, stdout=subprocess.PIPE, text=True)) for _ in range(20)]
            paths = {sender.communicate(timeout=60)[0] for sender in senders}
    assert paths == {f"{path.absolute()}\n" for path in Path("data/frameglass").glob("*.csv")} and len(paths) == 1


def test_with_no_home_or_a_bad_folder_the_answer_says_so_and_several_games_are_named():
    homeless = {name: value for name, value in os.environ.items() if name != "HOME"}
    with running_game(env=homeless) as first, running_game(options=["--set", "log_folder=/proc/logs"]) as second:
        for words in (["save"], ["log", "start"], ["log", "toggle"]):
            assert "log_folder is not set" in ctl(first, *words, status=1).stderr
            assert "cannot create the log /proc/logs/game_" in ctl(second, *words, status=1).stderr
        choice = run(FRAMEGLASS, "ctl", "save", status=1).stderr
        assert all(re.search(rf"--pid {game.pid} +game\n", choice) for game in (first, second))


def test_a_stopped_game_is_told_of_and_does_not_obey_later():
    with running_game() as game:
        game.send_signal(signal.SIGSTOP)
        try:
            assert "may be stopped" in ctl(game, "log", "start", status=1).stderr
        finally:
            game.send_signal(signal.SIGCONT)
        assert "not logging" in ctl(game, "log", "stop", status=1).stderr


def test_a_burst_of_hitches_gives_one_file_with_what_followed():
    pattern = ",".join(["5"] * 20 + ["300", "5"] * 3 + ["5"] * 5000)
    with running_game(pattern, options=["--set", "trigger=frame_ms > 250"], stderr=subprocess.PIPE, text=True) as game:
        path = Path(next(line for line in game.stderr if "a trigger saved" in line).split(" to ")[1].strip())
    rows = read_log(path)
    hitches = [float(row["time_s"]) for row in rows[1:] if float(row["frame_ms"]) > 250]
    assert len(hitches) >= 3 and float(rows[-1]["time_s"]) > hitches[0] + 2
    assert about(path)["log"]["trigger"] == "frame_ms > 250" and len(list(FOLDER.glob("*.csv"))) == 1


def test_a_trigger_has_its_source_read_and_is_saved_at_exit_in_any_locale(tmp_path):
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    command = [FRAMEGLASS, "run", "--set", "trigger=ram_total_mib > 0.5, net_send_mib_per_s < -0.5"]
    done = run(*command, HOSTS / "process", "foreign-locale", env={"LOCPATH": tmp_path, "LC_ALL": "de_DE"})
    (path,) = FOLDER.glob("*.csv")
    assert re.search(rf"saved the last \d+\.\d s to {path.absolute()}\n", done.stderr)
    assert_logged(done.stdout, path)
    assert "net_send_mib_per_s" in read_log(path)[0] and "fan_rpm" not in read_log(path)[0]


def test_a_trigger_that_is_never_met_leaves_nothing():
    play("game", 20, 1, options=["--set", "trigger=frame_ms > 100000"])
    assert not FOLDER.exists()


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("ctl", 2, "needs an action"),
        ("ctl log dance", 2, "unknown action 'log dance'"),
        ("ctl save --pid x", 2, "takes a process id"),
        ("ctl save --pid {pid}", 1, "is no game"),
        ("run --set trigger=frame_sm>5 true", 2, "did you mean frame_ms"),
    ],
)
def test_wrong_input_names_the_cause(words, status, cause):
    assert cause in run(FRAMEGLASS, *words.format(pid=os.getpid()).split(), status=status).stderr
