import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import feeds, run, running_game, sample_with, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, started


def test_the_system_agrees_with_other_tools():
    sample = snapshot()
    total, available = (int(run("free", "-k").stdout.splitlines()[1].split()[column]) / 1024 for column in (1, 6))
    assert sample["cpu"]["online"] == Path("/sys/devices/system/cpu/online").read_text().strip()
    assert sample["cpu"]["threads"] == len(sample["cpu"]["each"]) == os.cpu_count()
    assert sample["metrics"]["ram_total_mib"] == pytest.approx(total, abs=0.1)
    assert sample["metrics"]["ram_used_mib"] == pytest.approx(total - available, abs=total / 50)
    assert {name for name, value in sample["metrics"].items() if value is None} == set(sample["missing"])


def test_a_busy_process_on_one_cpu():
    cpu = str(max(os.sched_getaffinity(0)))
    with started(["taskset", "-c", cpu, "sh", "-c", "while :; do :; done"]) as busy:
        wait_for(lambda: os.sched_getaffinity(busy.pid) == {int(cpu)})
        sample = snapshot("--pid", busy.pid)
    metrics = sample["metrics"]
    (load,) = (each["load_pct"] for each in sample["cpu"]["each"] if each["id"] == int(cpu))
    assert sample["cpu"]["allowed"] == cpu and metrics["cpu_allowed_load_pct"] == load > 90
    assert 0 < metrics["game_cpu_pct"] < 105
    assert metrics["game_load_pct"] == pytest.approx(metrics["game_cpu_pct"] / os.cpu_count(), abs=0.1)
    assert metrics["fps"] is None and "presents no frames" in sample["missing"]["fps"]


def test_a_game_reports_its_own_figures():
    cpu = str(max(os.sched_getaffinity(0)))
    with running_game("10,40", launcher=["taskset", "-c", cpu]) as game:
        sample = wait_for(lambda: (sample := snapshot("--pid", game.pid))["metrics"]["max_frame_ms"] >= 40 and sample)
        resident = int(Path(f"/proc/{game.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
        assert f"Game game (pid {game.pid})" in run(FRAMEGLASS).stdout
    (listed,) = sample["games"]
    assert (listed["program"], listed["pid"], listed["metrics"]) == ("game", game.pid, sample["metrics"])
    assert sample["cpu"]["allowed"] == cpu
    assert sample["metrics"]["low_1pct_fps"] <= 25 and sample["metrics"]["avg_fps"] < 60
    assert sample["metrics"]["game_ram_mib"] == pytest.approx(resident, rel=0.3)


def test_a_pinned_main_thread_does_not_narrow_what_the_game_may_use():
    cpus = os.sched_getaffinity(0)
    with running_game() as game:
        for threads, expected in [([game.pid], len(cpus)), (os.listdir(f"/proc/{game.pid}/task"), 1)]:
            for thread in threads:
                if not Path(f"/proc/{thread}/comm").read_text().startswith("fg-"):
                    os.sched_setaffinity(int(thread), {min(cpus)})
            time.sleep(1.2)
            assert snapshot("--pid", game.pid)["metrics"]["cpu_allowed_count"] == expected


def test_a_launcher_scripts_pid_leads_to_its_game():
    with started([FRAMEGLASS, "run", "sh", "-c", '"$0" 400 5; exit', HOSTS / "game"]) as script:
        assert sample_with(script.pid, "fps")["games"][0]["program"] == "game"
        script.wait()


def test_a_game_that_hangs_or_is_stopped_has_no_frame_rate():
    with running_game(frames=30, ending="hang") as game:
        wait_for(lambda: snapshot("--pid", game.pid)["missing"].get("fps") == "the game is not presenting frames")
        game.send_signal(signal.SIGSTOP)
        wait_for(lambda: snapshot("--pid", game.pid)["missing"].get("avg_fps") == "the game is stopped")
        assert snapshot("--pid", game.pid)["metrics"]["game_cpu_pct"] == 0
        game.kill()


@pytest.mark.quiet
def test_the_feed_is_private_and_a_killed_games_is_removed():
    before = feeds()
    with running_game() as game:
        (feed,) = feeds() - before
        assert feed.stat().st_mode & 0o777 == 0o600
        game.kill()
        game.wait()
    assert game.pid not in [listed["pid"] for listed in snapshot()["games"]] and not feed.exists()


def test_a_game_in_another_pid_namespace_is_found_under_our_pid():
    contain = ["unshare", "--map-current-user", "--keep-caps", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if subprocess.run([*contain, "true"], capture_output=True).returncode:
        pytest.skip("pid namespaces are not permitted")
    with started([*contain, FRAMEGLASS, "run", HOSTS / "game", "0", "10"]) as container:
        pid = int(wait_for(lambda: subprocess.run(["pgrep", "-P", str(container.pid)], capture_output=True).stdout))
        assert sample_with(pid, "fps")["games"][0]["pid"] == pid
        container.kill()


def test_an_empty_root_has_no_numbers():
    sample = snapshot("--root", ".")
    measured = {name: value for name, value in sample["metrics"].items() if not name.startswith("own_")}
    assert set(measured.values()) == {None} and set(sample["missing"]) >= set(measured)
    assert not any(sample["cpu"].values()) and sample["gpus"] == sample["sensors"] == []
    assert "- (unsupported: /proc/stat: No such file" in run(FRAMEGLASS, "snapshot", "--root", ".").stdout


@pytest.mark.parametrize("words, cause", [("--root nowhere", "No such file"), ("--pid 2147483647", "No such process")])
def test_what_does_not_exist_is_a_failure(words, cause):
    assert cause in run(FRAMEGLASS, "snapshot", *words.split(), status=1).stderr
