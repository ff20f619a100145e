"""The monitor's list of processes, in tmux."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cards import Machine
from helpers import run, running_game, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, started
from terminals import tmux  # noqa: F401

MARK = f"fg{os.getpid()}"  # in the command line of each process of ours, and of no other


class Page:
    def __init__(self, terminal):
        self.terminal = terminal
        self.screen_with, self.press, self.click = terminal.screen_with, terminal.press, terminal.click

    def start(self, *options, launcher=(), interval="200ms"):
        self.terminal.start(*launcher, FRAMEGLASS, "--interval", interval, *options, size=(170, 32))
        self.screen_with("Processes")
        self.press("4")
        self.screen_with(r"PID.*Nice.*\n. +\d")

    def filter(self, text):
        self.press("/", "C-u", str(text), "Enter")
        self.screen_with(rf"/{text} +[1-9]\d* of")

    def rows(self):
        """Each as its cells by heading. Text starts under its heading, and a number ends under it."""
        lines = re.sub("[↑↓]", " ", self.screen_with("PID")).splitlines()
        top = next(place for place, line in enumerate(lines) if "PID" in line)
        headings = {match[0]: match for match in re.finditer(r"[\w%/]+", lines[top])}

        def cell(line, name):
            if name in ("Name", "Command"):
                return line[headings[name].start() : headings["S"].start() if name == "Name" else -1].rstrip()
            return line[headings[name].start() :].split(" ")[0] if name == "User" else ending_at(line, name)

        def ending_at(line, name):
            return line[: headings[name].end()].rsplit(" ", 1)[-1]

        rows = [{name: cell(line, name) for name in headings} for line in lines[top + 1 :]]
        return [row for row in rows if row["PID"].isdigit()]

    def expect(self, column, *cells):
        wait_for(lambda: [row.get(column) for row in self.rows()] == [str(cell) for cell in cells])

    def row_with(self, holds):
        return wait_for(lambda: next(filter(holds, self.rows()), None))


@pytest.fixture
def page(tmux):  # noqa: F811
    return Page(tmux)


@pytest.fixture
def subject():
    with contextlib.ExitStack() as stack:

        def start(name, mib=0, *threads, launcher=()):
            command = [*launcher, f"./{MARK}", name, str(mib), *threads]
            process = stack.enter_context(started(command, stdout=subprocess.PIPE))
            assert process.stdout.readline()
            return process

        Path(MARK).symlink_to(HOSTS / "processes/subject")
        yield start


def number(cell):
    units = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
    return float("nan") if cell in ("", "-") else float(cell.rstrip("KMG")) * units.get(cell[-1], 1)


def write_process(pid, name, parent=0, pages=1, threads=1):
    fields = f"S {parent} 1 1 0 -1 0 0 0 0 0 1 1 0 0 20 0 {threads} 0 7 1 {pages}" + " 0" * 28
    Path(f"root/proc/{pid}").mkdir(parents=True)
    Path(f"root/proc/{pid}/stat").write_bytes(b"%d (%s) %s\n" % (pid, name, fields.encode()))


def test_keys_sort_filter_and_fold_with_no_sample_between(page):
    for pid, name, parent, pages in [
        (1, b"init", 0, 20),
        (7, b"zsh", 1, 30),
        (8, b"cron", 1, 10),
        (90, b"make", 7, 40),
    ]:
        write_process(pid, name, parent, pages)
    page.start("--root", "root", interval="3600s")
    for keys, order in [("m", "make zsh init cron"), ("r", "cron init zsh make"), ("n", "cron init make zsh")]:
        page.press(keys)
        page.expect("Name", *order.split())
    assert not {"GPU%", "VRAM", "FPS"} & page.rows()[0].keys()
    page.click("PID")
    page.expect("PID", 1, 7, 8, 90)
    page.press("t")
    page.expect("Name", "init", "├─ zsh", "│  └─ make", "└─ cron")
    page.press("j", "j", "h")
    page.expect("Name", "init", "├─ zsh +1", "└─ cron")
    page.press("/", "M", "a")
    page.expect("PID", 1, 7, 90)
    page.press("x")
    page.screen_with("No process matches")


def test_names_stay_text_and_a_capture_is_not_acted_on(page, subject):
    bystander = subject("bystander")
    write_process(bystander.pid, b"\033[2J) R (\n\xff", threads=3)
    write_process(1, "漢字のゲーム".encode(), threads=4)
    page.start("--root", "root")
    screen = page.screen_with(r"\?\[2J\) R \(\?\?")
    wide, hostile = (next(line for line in screen.splitlines() if part in line) for part in ("漢字のゲーム", "[2J"))
    assert wide.index(" S ") + len("漢字のゲーム") == hostile.index(" S ")
    row = page.row_with(lambda row: row["PID"] == str(bystander.pid))
    assert (row["S"], row["Thr"], row["Read/s"], row["User"]) == ("S", "3", "-", "-")
    for key in "xa":
        page.press("G", key)
        page.screen_with(rf"pid {bystander.pid}\): this is a capture")
    assert bystander.poll() is None


def test_numbers_agree_with_ps(page, subject):
    process = subject("sleeper", 48, "one", "two", launcher=["nice", "-n", "7"])
    page.start()
    page.filter(MARK)
    row = page.row_with(lambda row: row["Command"] and row["CPU%"] == row["Wait%"] == "0.0" and row["Read/s"] == "0")
    fields = run("ps", "-o", "user:32=,comm=,s=,nlwp=,ni=,rss=,args=", "-p", process.pid).stdout.strip().split(None, 6)
    assert fields[0].startswith(row["User"].rstrip("…")) and row["Command"] == fields[6]
    assert [row["Name"], row["S"], row["Thr"], row["Nice"]] == fields[1:5]
    assert number(row["Memory"]) == pytest.approx(int(fields[5]) * 1024, rel=0.01)
    os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    page.expect("Nice", 19)


@pytest.mark.skipif(not shutil.which("pidstat"), reason="sysstat is not installed")
def test_cpu_and_wait_agree_with_pidstat(page, subject):
    launcher = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    rivals = [subject(name, launcher=launcher) for name in ("measured", "rival")]
    page.start(interval="500ms")
    page.filter(f"{MARK} measured")
    for rival in rivals:
        rival.send_signal(signal.SIGUSR1)

    def agrees():
        lines = run("pidstat", "-h", "-p", rivals[0].pid, 1, 1, env={"LC_ALL": "C"}).stdout.splitlines()
        theirs, (ours,) = dict(zip(lines[-2].split()[1:], lines[-1].split())), page.rows()
        return all(abs(number(ours[f"{name}%"]) - float(theirs[key])) < 6 for name, key in pairs)

    pairs = [("CPU", "%CPU"), ("Wait", "%wait")]
    wait_for(agrees)


def test_an_idle_process_turns_busy_and_the_selection_follows_its_own(page, subject):
    late, chosen = subject("late", 0, "worker"), subject("chosen", 64)
    page.start()
    page.filter(MARK)
    page.expect("Name", "chosen", "late")
    page.press("Down")
    late.send_signal(signal.SIGUSR1)
    page.expect("Name", "late", "chosen")
    page.press("H")
    page.expect("Name", "late", "├─ worker", "└─ late", "chosen")
    page.row_with(lambda row: "worker" in row["Name"] and number(row["CPU%"]) > 1)
    page.press("x", "Enter")
    page.screen_with(rf"Send SIGTERM to chosen \(pid {chosen.pid}\)\?")
    page.press("n", "x", "j", "j", "Enter", "y")
    assert chosen.wait(30) == -signal.SIGINT and late.poll() is None


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two CPUs")
def test_affinity_is_set_for_every_thread_or_for_one(page, subject):
    process = subject("pinned", 0, "one", "two")
    threads = sorted(int(name) for name in os.listdir(f"/proc/{process.pid}/task"))
    first, second = sorted(os.sched_getaffinity(0))[:2]
    page.start()
    page.filter(MARK)
    page.press("a", "3-1", "Enter")
    page.screen_with("no list of CPUs")
    page.press("C-u", "8191", "Enter", "y")
    page.screen_with("was not set: none of those CPUs is online")
    page.press("a", str(first), "Enter", "y")
    page.screen_with(f"now runs on CPU {first}")
    assert [os.sched_getaffinity(thread) for thread in threads] == [{first}] * 3
    page.press("p", "H")
    page.expect("PID", process.pid, *threads)
    page.press("G", "a", str(second), "Enter", "y")
    page.screen_with(rf"\(thread {threads[2]}\) now runs on CPU {second}")
    assert [os.sched_getaffinity(thread) for thread in threads] == [{first}, {first}, {second}]


@pytest.mark.parametrize("before, after", [("x Enter", "y"), ("a 0 Enter", "y"), ("", "x")])
def test_a_reused_pid_is_left_alone(page, before, after):
    launcher = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
    launcher.append(HOSTS / "processes/reuse")
    if subprocess.run(launcher, capture_output=True).returncode:
        pytest.skip("this machine allows no pid namespaces")
    page.start(launcher=launcher)
    page.filter(500)
    page.expect("Name", "first")
    page.press("Down", *before.split())
    page.screen_with("y/n" if before else "first")
    Path("replace").touch()
    page.expect("Name", "second")
    page.press(after)
    page.screen_with("has ended")
    page.expect("S", "S")


def test_a_command_line_that_blocks_holds_up_nothing(page, subject):
    stuck, free = subject(f"{MARK}a"), subject(f"{MARK}b")
    Path("gate").touch()
    page.start(launcher=["env", f"LD_PRELOAD={HOSTS}/system/libstuck_file.so", f"STUCK_FILE=/proc/{stuck.pid}/cmdline"])
    page.press("n")
    page.filter(MARK)
    page.expect("Command", "", f"./{MARK} {MARK}b 0")
    free.send_signal(signal.SIGUSR1)
    page.expect("S", "S", "R")
    Path("gate").unlink()
    page.expect("Command", f"./{MARK} {MARK}a 0", f"./{MARK} {MARK}b 0")


def test_an_opened_process_has_threads_and_counters_until_it_is_closed(page, subject):
    process = subject("opened", 32, "worker")
    process.send_signal(signal.SIGUSR1)
    page.start()
    page.filter(MARK)
    monitor = page.terminal("display-message", "-p", "#{pane_pid}").strip()

    def counters():
        return run("find", f"/proc/{monitor}/fd", "-ignore_readdir_race", "-lname", "*perf_event*").stdout

    page.press("Enter")
    screen = page.screen_with(r"worker.* [1-9]\d*\.\d ")
    assert f"./{MARK} opened 32 worker" in screen and re.search(r"Memory +3\d\.\d MiB", screen)
    if snapshot("--pid", process.pid, "--events", "task-clock")["events"]["task-clock"]["status"] == "ok":
        page.screen_with(r"task-clock +[1-9][\d.]* ms/s")
        assert counters()
    page.press("Escape")
    page.expect("Name", "opened")
    wait_for(lambda: not counters())
    page.press("Enter")
    page.screen_with("Counters")
    process.kill()
    page.screen_with("has ended")


def test_a_game_has_its_feeds_frame_rate(page):
    with running_game("50") as game:
        page.start()
        page.filter(game.pid)

        def agrees(row):
            return (
                row["PID"] == str(game.pid) and row.get("FPS") == f"{snapshot('--pid', game.pid)['metrics']['fps']:.0f}"
            )

        page.row_with(agrees)
    wait_for(lambda: not any(row["PID"] == str(game.pid) for row in page.rows()))


def test_a_process_has_its_share_of_the_gpus(page, subject):
    process = subject("renders")
    page.start(launcher=[*Machine().prefix(), "env", f"NVML_PID={process.pid}"])
    page.filter(MARK)
    page.row_with(lambda row: row.get("VRAM") == "4.10G" and number(row["GPU%"]) in (0, 80))


def test_any_size(page, subject):
    subject("sized", 0, "worker")
    page.start()
    page.filter(MARK)
    for keys in (["t", "H"], ["Enter"], ["x"]):
        page.press(*keys)
        for width, height in [(1, 1), (2, 40), (200, 2), (19, 6), (21, 3), (300, 90), (7, 19), (45, 13), (80, 24)]:
            page.terminal.resize(width, height)
            page.press("Down")
    page.screen_with(r"(?s)Signal sized.*SIGTERM")
