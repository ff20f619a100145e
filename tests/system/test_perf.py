"""CPU counters on the real kernel: software events, a made-up PMU over them, and hardware where there is some."""

import contextlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, run, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started
from terminals import tmux  # noqa: F401

WORK = HOSTS / "perf" / "known_work"
MOCK = {"LD_PRELOAD": str(HOSTS / "perf" / "libmock_pmu.so")}
PIECE_FAULTS, PIECE_NS, PIECES = 2000, 20e6, 8
FEW_FILES = ["prlimit", "--nofile=1024:1024"]
PARANOIA = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())


def perf_counts(event):
    done = shutil.which("perf") and subprocess.run(["perf", "stat", "-x,", "-e", event, "true"], capture_output=True)
    return done and not done.returncode and any(line[:1].isdigit() for line in done.stderr.splitlines())


needs_perf = pytest.mark.skipif(not perf_counts("page-faults"), reason="perf stat cannot count here")


@contextlib.contextmanager
def working(*command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with started([str(word) for word in command], **pipes, **options) as host:
        assert host.stdout.readline() == "ready\n"
        yield host


def order(host, letter):
    host.stdin.write(letter)
    host.stdin.flush()
    assert letter != "w" or host.stdout.readline() == "done\n"


def perf_descriptors(pid):
    """The most that any of its threads has."""

    def count(thread):
        with contextlib.suppress(OSError):
            return sum("perf_event" in os.readlink(link) for link in (thread / "fd").iterdir())
        return 0

    threads = Path(f"/proc/{pid}/task").iterdir()
    return max(count(thread) for thread in threads if (thread / "comm").read_text() != "known_work\n")


def counted(sample, event):
    assert sample["events"][event]["status"] == "ok", sample["events"]
    return sample["events"][event]


def snapshot_around(host, events, launcher=()):
    """Holds the snapshot between its two samples while the host works."""
    command = [*launcher, FRAMEGLASS, "snapshot", "--json", "--pid", str(host.pid), "--events", events]
    environment = os.environ | {"LD_PRELOAD": str(HOSTS / "perf" / "libheld_sleep.so")}
    with working(*command, env=environment) as watcher:
        held = perf_descriptors(watcher.pid)
        order(host, "w")
        return json.loads(watcher.communicate(timeout=60)[0]), held


def assert_known_work(faults, ns):
    """Starting threads and forking take a few faults more. A hypervisor's time is in the task clock too."""
    assert PIECES * PIECE_FAULTS <= faults < PIECES * PIECE_FAULTS + 400
    assert ns > 0.9 * PIECES * PIECE_NS


@needs_perf
def test_early_late_and_short_lived_threads_are_counted_once_and_a_child_is_not():
    with working(WORK, 3) as host:
        sample, _ = snapshot_around(host, "page-faults,task-clock")
    assert_known_work(counted(sample, "page-faults")["count"], counted(sample, "task-clock")["count"])
    assert counted(sample, "page-faults")["counted_pct"] == 100
    early = next(thread for thread in sample["counted_threads"] if thread["name"] == "early")
    share = early["events_per_s"]["page-faults"] / counted(sample, "page-faults")["per_s"]
    assert share == pytest.approx(1 / PIECES, rel=0.3)


@needs_perf
@pytest.mark.parametrize("event, tolerance", [("page-faults", 0.001), ("task-clock", 0.03), ("instructions", 0.05)])
def test_counts_agree_with_perf_stat_on_the_same_run(event, tolerance):
    if not perf_counts(event):
        pytest.skip(f"perf stat cannot count {event} here")
    with working(WORK, 0) as host:
        order(host, "n")
        # perf starts its command once it counts, and prints when that ends.
        stat = ["perf", "stat", "-x,", "--no-scale", "-o", "perf.csv", "-e", event, "-p", host.pid]
        with working(*stat, "--", "sh", "-c", "echo ready; cat") as perf:
            sample, _ = snapshot_around(host, event)
            perf.communicate(timeout=60)
    rows = [line.split(",") for line in Path("perf.csv").read_text().splitlines() if line[:1].isdigit()]
    theirs = sum(float(row[0]) * (1e6 if row[1] == "msec" else 1) for row in rows)
    if sum(float(row[4]) for row in rows) < 99:
        theirs *= 100 / sum(float(row[4]) for row in rows)
    assert counted(sample, event)["count"] == pytest.approx(theirs, rel=tolerance)


@needs_perf
def test_500_threads_within_1024_files():
    with working(WORK, 500) as host:
        order(host, "w")
        sample, held = snapshot_around(host, "page-faults,task-clock", FEW_FILES)
    assert 200 < held <= 256
    assert_known_work(counted(sample, "page-faults")["count"], counted(sample, "task-clock")["count"])
    assert sample["metrics"]["game_thread_count"] > 500


@needs_perf
@pytest.mark.parametrize("sleepers", [2, 500])
def test_a_games_log_has_the_known_counts(sleepers):
    def totals():
        rows = [row for row in read_log(LOG)[-3:] if row["task-clock_count"] and row["page-faults_count"]]
        return rows and (int(rows[-1]["page-faults_count"]), int(rows[-1]["task-clock_count"]))

    def settled():
        before = wait_for(totals)
        later = wait_for(lambda: (now := totals()) and now[1] != before[1] and now)
        return later[0] - before[0] < 50 and later

    command = [*FEW_FILES, FRAMEGLASS, "run", "--log", LOG, "--events", "page-faults,task-clock", "--"]
    with working(*command, WORK, sleepers, "game", env=os.environ | {"GALLIUM_NOOP": "1"}) as game:
        order(game, "n")
        wait_for(LOG.exists)
        before = wait_for(settled)
        order(game, "w")
        wait_for(lambda: (now := totals()) and now[0] > before[0] + PIECES * PIECE_FAULTS - 1)
        after = wait_for(settled)
        assert 0 < perf_descriptors(game.pid) <= 256
        assert not any("perf" in os.readlink(link) for link in Path(f"/proc/{game.pid}/fd").iterdir())
    assert_known_work(after[0] - before[0], after[1] - before[1])


def paced_game(*options, env=None, **details):
    command = [FRAMEGLASS, "run", "--set", "gpu_counters=yes", "--events", "page-faults,task-clock", *options]
    environment = os.environ | {"STEADY": "1", "BARE": "1"} | (env or {})
    return started([*command, HOSTS / "work" / "draws", "paced"], env=environment, **details)


@needs_perf
@pytest.mark.quiet
def test_the_monitor_shows_the_known_counts(tmux):  # noqa: F811
    with paced_game() as game:
        tmux.start(FRAMEGLASS, "--interval", "200ms", size=(130, 60))
        tmux.screen_with(f"pid {game.pid} ")
        tmux.press("5")
        for row in ["Vertices +9/", "Fragments +6144/", r"page-faults +(9\d{3}|10\.\dk)/s", r"task-clock +2[2-7]\dM/s"]:
            tmux.screen_with(row)


@needs_perf
def test_the_hud_shows_the_known_counts():
    """Each row has a colour that it takes only between two bounds."""
    rows = {
        "ff0000": "vertices_per_frame warn=8.99,9.01",
        "00ff00": "fragments_per_frame warn=6143.9,6144.1",
        "0000ff": "page-faults_per_s warn=9000,11000",
        "ffff00": "task-clock_per_s warn=2.2e8,2.8e8",
    }
    options = [f"--set=row={row} colours=ffffff,{colour},ffffff" for colour, row in rows.items()]
    with paced_game(*options, "--set=scale=1.5", env={"PIXELS": "1"}, stdout=subprocess.PIPE) as game:
        game.stdout.readline()
        for colour in rows:
            wait_for(lambda: game.stdout.read(4 * 400 * 300).count(bytes.fromhex(colour + "ff")) > 5)


@needs_perf
def test_a_game_shows_ipc_of_a_late_thread_and_none_of_ours():
    def probe():
        sample = snapshot("--pid", game.pid)
        threads = sample["counted_threads"]
        assert not any(thread["name"].startswith("fg-") for thread in threads)
        return threads and threads[0]["name"] == "late" and sample["metrics"]["busiest_thread_ipc"] and sample

    environment = os.environ | MOCK | {"MOCK_PMU": "branches", "GALLIUM_NOOP": "1"}
    with working(FRAMEGLASS, "run", "--", WORK, 0, "game", env=environment) as game:
        wait_for(lambda: perf_descriptors(game.pid))
        order(game, "l")
        metrics = wait_for(probe)["metrics"]
        assert "libpfm" not in Path(f"/proc/{game.pid}/maps").read_text()
    assert metrics["game_ipc"] == metrics["busiest_thread_ipc"] == 1.2
    assert (metrics["game_branch_mpki"], metrics["game_counted_pct"]) == (18, 100)
    assert metrics["game_backend_stall_pct"] is None


@needs_perf
def test_threads_that_come_and_go_do_not_stop_the_counting():
    def probe():
        event = snapshot("--pid", host.pid, "--events", "page-faults,minor-faults")["events"]["page-faults"]
        return event["per_s"]

    with working(WORK, 0) as host:
        order(host, "c")
        assert wait_for(probe) <= 1.2 * PIECE_FAULTS * 1e9 / PIECE_NS


@needs_perf
@pytest.mark.skipif(PARANOIA != 2, reason="perf_event_paranoid is not 2")
def test_an_unprivileged_user_counts_user_mode_and_is_denied_the_rest():
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    with working(*drop, WORK, 0) as host:
        sample, _ = snapshot_around(host, "page-faults,task-clock,context-switches", drop)
    assert_known_work(counted(sample, "page-faults")["count"], counted(sample, "task-clock")["count"])
    switches = sample["events"]["context-switches"]
    assert (switches["status"], switches["per_s"], switches["count"]) == ("denied", None, None)
    machine = json.loads(run(*drop, FRAMEGLASS, "snapshot", "--json", "--events", "page-faults").stdout)
    assert "counting the machine needs 0 or less" in machine["events"]["page-faults"]["reason"]


@pytest.mark.skipif(not perf_counts("page-faults") or (os.geteuid() and PARANOIA > 0), reason="not permitted")
def test_the_machine_is_counted_where_that_is_permitted():
    sample = snapshot("--events", "cpu-clock,context-switches")
    if sample["events"]["cpu-clock"]["status"] == "denied":
        pytest.skip("this root lacks CAP_PERFMON")
    assert counted(sample, "cpu-clock")["per_s"] == pytest.approx(1e9 * sample["cpu"]["threads"], rel=0.3)
    assert counted(sample, "context-switches")["count"] > 0


@pytest.mark.parametrize(
    "launcher, environment, words",
    [
        (
            [],
            {"MOCK_PMU_PARANOID": 3},
            "is 3, and counting a process needs 2 or less\n +fix: sudo sysctl \\S+paranoid=2",
        ),
        ([], {"MOCK_PMU_PARANOID": 2}, "is 2, and counting the machine needs 0 or less\n +fix: sudo sysctl \\S+=0"),
        ([HOSTS / "perf" / "no_perf"], {}, "a seccomp filter refuses perf_event_open\n +fix: none\n +A sandbox"),
    ],
)
def test_doctor_gives_the_fix(launcher, environment, words):
    assert re.search(words, run(*launcher, FRAMEGLASS, "doctor", "--pid", os.getpid(), env=MOCK | environment).stdout)


@needs_perf
def test_events_are_listed_and_searched():
    assert re.match(
        r"Counted here\n  page-faults +Page faults\n", run(FRAMEGLASS, "metrics", "--events", "PAGE-F").stdout
    )
    listed = run(FRAMEGLASS, "metrics", "--events", env=MOCK).stdout
    assert re.match(r"Counted here\n  cycles ", listed)
    assert "Not counted here: the CPU or its driver does not have this event\n  bus-cycles" in listed
    assert "no event has 'qqq'" in run(FRAMEGLASS, "metrics", "--events", "qqq", status=1).stderr
    run(FRAMEGLASS, "metrics", "--events", "a", "b", status=2)


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="libpfm4 has only its own architecture's tables")
def test_a_cpus_own_events_are_listed_with_their_unit_masks():
    listed = run(FRAMEGLASS, "metrics", "--events=l3_miss", env={"LIBPFM_FORCE_PMU": "skl"}).stdout
    assert re.search(r"\n  (skl::)?MEM_LOAD_RETIRED:L3_MISS +\w", listed)
