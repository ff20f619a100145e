"""`frameglass record`, of the system, a process and a game."""

import csv
import fcntl
import os
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import LOG, about, run, running_game, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started

OUT = Path("out.csv")
FAST = ["--interval", "10ms"]


def record(*options, **details):
    return run(FRAMEGLASS, "record", *options, **details)


def recording(*options, **details):
    return started([FRAMEGLASS, "record", *map(str, options)], **{"stderr": subprocess.PIPE, "text": True} | details)


def rows_of(text):
    return list(csv.DictReader(text.splitlines(), strict=True))


def await_rows(path, count=1):
    wait_for(lambda: path.exists() and path.read_text().count("\n") > count)


def ticks_of(rows, seconds):
    """No two rows may share a tick."""
    ticks = [round(float(row["time_s"]) / seconds) for row in rows]
    assert ticks == sorted(set(ticks))
    return ticks


def lost_rows(path=OUT):
    return int(about(path)["log"]["lost_rows"])


def test_the_system_is_recorded_for_a_duration_in_any_locale():
    record("--interval", "100ms", "--duration", "500ms", "--output", OUT, env={"LC_ALL": "de_DE.UTF-8"})
    rows = read_log(OUT)
    assert len(rows) + lost_rows() == 5 and ticks_of(rows, 0.1)[-1] <= 5
    assert "game_cpu_pct" not in rows[0] and not about(OUT).has_section("game")
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**20
    assert max(float(row["ram_total_mib"] or 0) for row in rows) == pytest.approx(total, abs=1)


def test_at_10_ms_a_cell_is_a_new_reading_or_empty():
    with started([sys.executable, "-c", "while True: pass"]) as spinner:
        names = "ram_used_mib,game_cpu_pct,cpu_load_pct"
        rows = rows_of(record("--pid", spinner.pid, *FAST, "--duration", "1s", "--metrics", names).stdout)
    assert ",".join(rows[0]) == f"time_s,{names}" and ticks_of(rows, 0.01)[-1] <= 100
    read = {name: [float(row[name]) for row in rows if row[name]] for name in names.split(",")}
    assert len(read["ram_used_mib"]) > len(read["cpu_load_pct"]) and 1 <= len(read["cpu_load_pct"]) <= 12
    assert 2 < statistics.mean(read["game_cpu_pct"]) < 115


def test_only_the_chosen_sources_are_read():
    run(
        "strace",
        "-f",
        "-o",
        "calls",
        "-e",
        "openat",
        FRAMEGLASS,
        "record",
        *FAST,
        "--duration=50ms",
        "--metrics=ram_used_mib",
    )
    calls = Path("calls").read_text()
    assert "/proc/meminfo" in calls and "/proc/stat" not in calls and "/sys/class" not in calls


def test_missed_ticks_are_skipped_and_told():
    with recording(*FAST, "--duration", "1s", "--metrics", "ram_used_mib", "--output", OUT) as recorder:
        await_rows(OUT)
        recorder.send_signal(signal.SIGSTOP)
        time.sleep(0.3)
        recorder.send_signal(signal.SIGCONT)
        told = recorder.communicate(timeout=30)[1]
    assert recorder.returncode == 0 and f"in all: {lost_rows()}\n" in told
    assert len(ticks_of(read_log(OUT), 0.01)) + lost_rows() == 100 and lost_rows() > 0


def test_a_slow_reader_shifts_no_sample():
    with recording(*FAST, "--metrics", "ram_total_mib", stdout=subprocess.PIPE) as recorder:
        fcntl.fcntl(recorder.stdout, fcntl.F_SETPIPE_SZ, 4096)
        with open(f"/proc/{recorder.pid}/fd/1", "wb", buffering=0) as pipe:
            recorder.stdout.readline()
            pipe.write(b"\n" * 4096)
        time.sleep(1)
        recorder.terminate()
        lines = [line for line in recorder.stdout if line.strip()]
    assert recorder.wait() == 0 and sum(0.4 < float(line.split(",")[0]) < 0.9 for line in lines) >= 5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_signal_ends_it_well(number):
    with recording(*FAST, "--output", OUT) as recorder:
        await_rows(OUT)
        recorder.send_signal(number)
        assert recorder.wait(30) == 0 and OUT.read_text().endswith("\n")


def test_it_ends_with_the_process():
    with started(["sleep", "600"]) as sleeper, recording("--pid", sleeper.pid, *FAST, "--output", OUT) as recorder:
        await_rows(OUT, 3)
        sleeper.kill()
        assert recorder.wait(30) == 0 and about(OUT)["game"]["command"] == "sleep 600"


def test_a_closed_pipe_ends_it_at_once_and_quietly():
    with recording("--interval", "1h", stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout.readline().startswith("time_s,")
        recorder.stdout.close()
        assert recorder.wait(30) == -signal.SIGPIPE and not recorder.stderr.read()


def test_a_full_disk_is_a_failure():
    assert "No space left" in run("sh", "-c", '"$0" record >/dev/full', FRAMEGLASS, status=1).stderr
    assert "too large" in run("prlimit", "--fsize=2000", FRAMEGLASS, "record", *FAST, "--output", OUT, status=1).stderr
    assert OUT.read_text().endswith("\n") and lost_rows()


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("--interval 9ms", 2, "10ms or more"),
        ("--duration soon", 2, "such as 30s"),
        ("--duration 100ms", 2, "shorter than the interval"),
        ("--metrics cpu_lod_pct", 2, "did you mean cpu_load_pct"),
        ("--metrics gpu_tmep", 2, "gpu_temp_c"),
        ("--metrics ,", 2, "needs names"),
        ("--metrics game_cpu_pct", 2, "needs a --pid"),
        ("--metrics fps --pid {pid}", 2, "of a game"),
        ("--events page-fautls", 2, "page-faults"),
        ("--output old.csv", 1, "exists already"),
        ("--pid 2147483647", 1, "No such process"),
    ],
)
def test_wrong_input_names_the_cause_and_leaves_no_file(words, status, cause):
    Path("old.csv").write_text("precious")
    assert cause in record("--output", OUT, *words.format(pid=os.getpid()).split(), status=status, timeout=20).stderr
    assert os.listdir() == ["old.csv"] and Path("old.csv").read_text() == "precious"


def test_two_readers_get_a_fast_games_own_rows_though_a_third_is_killed():
    """Through a launcher, and from before the first frame. A frame takes tens of us."""
    launcher = ["sh", "-c", 'read go; "$0" 0 0 & echo $!; wait', HOSTS / "game"]
    command = [FRAMEGLASS, "run", "--log", LOG, "--events", "page-faults", *launcher]
    paths = [Path(f"{name}.csv") for name in "abc"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with started(command, env=os.environ | {"GALLIUM_NOOP": "1"}, **pipes) as shell:
        with (
            recording("--pid", shell.pid, "--output", paths[0]) as first,
            recording("--pid", shell.pid, "--output", paths[1], "--duration", "0.5") as second,
            recording("--pid", shell.pid, "--output", paths[2]) as third,
        ):
            print(file=shell.stdin, flush=True)
            game = int(shell.stdout.readline())
            try:
                await_rows(paths[2])
                third.kill()
                assert second.wait(30) == 0
                wait_for(lambda: paths[1].read_bytes()[-300:] in LOG.read_bytes())
                first.terminate()
                assert first.wait(30) == 0
                wait_for(lambda: paths[0].read_bytes()[-1000:] in LOG.read_bytes())
            finally:
                os.kill(game, signal.SIGKILL)
    own = LOG.read_text()
    for path in paths[:2]:
        header, rows = path.read_text().split("\n", 1)
        assert own.startswith(header + "\n") and "page-faults_per_s" in header
        assert rows.count("\n") > 100 and f"\n{rows}" in own and not lost_rows(path)
    lines = paths[1].read_text().splitlines()
    assert 0.2 < float(lines[-1].split(",")[1]) - float(lines[1].split(",")[1]) <= 0.5


def test_a_game_reads_what_a_reader_asks_for_and_is_recorded_to_its_last_frame():
    with started([FRAMEGLASS, "run", HOSTS / "game", "200", "10"], stdout=subprocess.DEVNULL) as game:
        record("--pid", game.pid, "--metrics", "fps,net_send_mib_per_s", "--output", OUT)
    rows = read_log(OUT)
    assert [int(row["frame"]) for row in rows] == list(range(200 - len(rows), 200))
    assert list(rows[-1])[-2:] == ["fps", "net_send_mib_per_s"] and rows[-1]["net_send_mib_per_s"]
    assert 1 < float(rows[-1]["fps"]) < 120 and about(OUT)["graphics"]["resolution"]


@pytest.mark.full
def test_frames_that_a_stopped_reader_missed_are_counted():
    with running_game() as game, recording("--pid", game.pid, "--output", OUT) as recorder:
        await_rows(OUT)
        recorder.send_signal(signal.SIGSTOP)
        time.sleep(7)
        recorder.send_signal(signal.SIGCONT)
        await_rows(OUT, len(read_log(OUT)) + 50)
        recorder.terminate()
        assert "rows are missing" in recorder.communicate(timeout=30)[1]
    numbers = [int(row["frame"]) for row in read_log(OUT)]
    assert numbers[-1] - numbers[0] + 1 - len(numbers) == lost_rows() > 0
