"""Plays Neverball for long, doing all that a player can, and checks that nothing grows and no row is lost."""

import argparse
import contextlib
import os
import pty
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from PIL import Image
from rig import BUILD, FRAMEGLASS, read_log, screenshot, shows_hud, started, virtual_screen

FOLDER = BUILD / "soak"
SETTINGS = FOLDER / "frameglass.ini"
LOG, RECORD, OUTPUT = FOLDER / "run.csv", FOLDER / "record.csv", FOLDER / "output"
PICTURE = FOLDER / "end.png"
LEVEL = "/usr/share/games/neverball/map-easy/easy.sol"
GAME_SETTINGS = "player a\nwidth 320\nheight 240\nvsync 0\nreflection 0\nshadow 0\nbackground 0\n"

KEYS = {"hud": "h", "position": "j", "preset": "k", "reset": "l", "limit": "u", "log": "i", "save": "o"}
ALWAYS = "".join(f"key_{action} = {key}\n" for action, key in KEYS.items()) + "fps_limit = 20, 15\nlog_folder = logs\n"
ALWAYS += "profile = yes\ngpu_counters = yes\nevents = page-faults\ntrigger = frame_ms > 150\n"
EDITS = [
    "preset = developer",
    "preset = bar\nscale = 2",
    "font_file = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    'row = fps | clock | file="/proc/loadavg"\nrow = cpu_load_pct graph\nrow = threads',
    "preset = no-such-preset",
    "\n".join(f"key_{action} = none" for action in KEYS),
]
SIZES = [(320, 240), (400, 300), (480, 270), (200, 150)]

# How far the last third may be above the middle one. The first is for warming up.
ALLOWED = {
    "resident KiB": 512,
    "mappings": 4,
    "game's descriptors": 0,
    "our descriptors": 0,
    "threads": 0,
    "feed KiB": 0,
}

Figures = dict[str, float]


def call(*command: Any) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=60)
    if done.returncode:
        sys.exit(f"{done.args} failed: {done.stderr}")
    return done.stdout


class Player:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.window = call("xdotool", "search", "--sync", "--onlyvisible", "--pid", pid).split()[0]
        self.chance = random.Random(1)
        self.marks = 0
        self.starts_logs = False
        call("xdotool", "windowfocus", self.window)

    def ctl(self, *words: str) -> str:
        return call(FRAMEGLASS, "ctl", "--pid", self.pid, *words)

    def edit(self, lines: str) -> None:
        SETTINGS.write_text(ALWAYS + lines + "\n")
        time.sleep(1.2)

    def press(self, action: str) -> None:
        """Checks that the key was heard, where the status shows that."""
        before = self.ctl("status")
        call("xdotool", "key", KEYS[action])
        deadline = time.monotonic() + 10
        while action not in ("reset", "save") and self.ctl("status") == before:
            if time.monotonic() > deadline:
                sys.exit(f"key_{action} was not heard")
            time.sleep(0.1)

    def resize(self, size: tuple[int, int]) -> None:
        call("xdotool", "windowsize", self.window, *size)
        time.sleep(0.5)

    def watch(self, command: str, ending: signal.Signals) -> None:
        master, slave = pty.openpty()
        words = [FRAMEGLASS, command, "--pid", str(self.pid)]
        with started(words, stdin=slave, stdout=slave, stderr=slave, env=os.environ | {"TERM": "xterm"}) as monitor:
            time.sleep(self.chance.uniform(0, 1.5))
            monitor.send_signal(ending)
            os.set_blocking(master, False)
            while monitor.poll() is None:
                with contextlib.suppress(BlockingIOError):
                    os.read(master, 1 << 16)
                time.sleep(0.01)
        os.close(master)
        os.close(slave)

    def play_round(self) -> None:
        """Ends in the same state each time."""
        self.marks += 1
        self.ctl("mark", f"round {self.marks}")
        for lines in self.chance.sample(EDITS, 3) + [""]:
            self.edit(lines)
            self.resize(self.chance.choice(SIZES))
        for action in self.chance.sample(list(KEYS), len(KEYS)):
            if action != "log" or self.starts_logs:
                self.press(action)
        for command in ["monitor", "record"]:
            self.watch(command, self.chance.choice([signal.SIGTERM, signal.SIGKILL]))
        call(FRAMEGLASS, "snapshot", "--pid", self.pid)
        for action in ["hud show", "preset default", "position top-left", "limit 20", "save", "set scale=1"]:
            self.ctl(*action.split())
        if self.starts_logs:
            self.ctl("log", "start")
        self.resize(SIZES[0])
        time.sleep(2)


def measure(pid: int) -> Figures:
    process = Path(f"/proc/{pid}")
    threads = {}
    for task in (process / "task").iterdir():
        with contextlib.suppress(FileNotFoundError):
            threads[task] = (task / "comm").read_text().strip()
    (ours,) = (task / "fd" for task, name in threads.items() if name == "fg-collector")
    feed = re.findall(r"/dev/shm/frameglass-\w+", maps := (process / "maps").read_text())[0]
    return {
        "resident KiB": int(re.findall(r"Anonymous: +(\d+)", (process / "smaps_rollup").read_text())[0]),
        "mappings": maps.count("\n"),
        "game's descriptors": len(os.listdir(process / "fd")),
        "our descriptors": len(os.listdir(ours)),
        "threads": len(threads),
        "feed KiB": os.stat(feed).st_blocks // 2,
    }


def play(seconds: float, display: str) -> list[Figures]:
    """The log of `run` has the first quarter, logs that come and go have the rest, and `record` has all of it."""
    command = [FRAMEGLASS, "run", "--log", LOG, "/usr/games/neverball", "--level", LEVEL]
    rounds = []
    with OUTPUT.open("w") as output, started(command, stdout=output, stderr=output) as game:
        with started([FRAMEGLASS, "record", "--pid", str(game.pid), "--output", RECORD], stderr=output) as record:
            while game.poll() is None and not (RECORD.exists() and read_log(RECORD)):
                time.sleep(0.5)
            begun = time.monotonic()
            player = Player(game.pid)
            while (passed := time.monotonic() - begun) < seconds:
                player.starts_logs = passed > seconds / 4
                player.play_round()
                rounds.append(measure(game.pid))
                print(f"{passed:6.0f} s", *(f"{name} {value}," for name, value in rounds[-1].items()), file=sys.stderr)
            player.resize((640, 480))  # the whole HUD needs the room
            time.sleep(2)
            screenshot(display).save(PICTURE)
            game.terminate()
            if game.wait(30) or record.wait(30):
                sys.exit(f"the game ended with {game.returncode}, and record with {record.returncode}")
    return rounds


def growth(rounds: list[Figures]) -> list[str]:
    third = len(rounds) // 3
    faults = []
    print("| Median of | First third | Second | Last |\n|---|---|---|---|")
    for name, allowed in ALLOWED.items():
        parts = rounds[:third], rounds[third:-third], rounds[-third:]
        medians = [statistics.median_low(figures[name] for figures in part) for part in parts]
        print(f"| {name} |", " | ".join(map(str, medians)), "|")
        if medians[2] > medians[1] + allowed:
            faults.append(f"{name} grew")
    return faults


def losses(marks: int) -> list[str]:
    logs = {path: read_log(path) for path in [LOG, RECORD, *FOLDER.glob("logs/*.csv")]}
    frames = {path: [int(row["frame"]) for row in rows] for path, rows in logs.items()}
    faults = [
        f"{path} has a gap"
        for path, numbers in frames.items()
        if any(after != before + 1 for before, after in zip(numbers, numbers[1:]))
        or "lost_rows = 0" not in Path(f"{path}.frameglass.ini").read_text()
    ]
    last = max(numbers[-1] for numbers in frames.values() if numbers)
    if frames[LOG][0] or frames[RECORD][0] > frames[LOG][-1] or frames[RECORD][-1] != last:
        faults.append("the first or the last rows are missing")
    if [row["marker"] for row in logs[RECORD] if row["marker"]] != [f"round {n + 1}" for n in range(marks)]:
        faults.append("a marker is missing")
    print(f"\n{last + 1} frames, {marks} rounds, {len(logs)} logs")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    if minutes < 1:
        parser.error("it takes a minute at least")
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / ".neverball").mkdir(parents=True)
    (FOLDER / ".neverball/neverballrc").write_text(GAME_SETTINGS)
    SETTINGS.write_text(ALWAYS)
    with virtual_screen("1024x768") as display:
        os.environ.update(DISPLAY=display, HOME=str(FOLDER), FRAMEGLASS_CONFIG=str(SETTINGS))
        os.environ.update(SDL_AUDIODRIVER="dummy", SDL_VIDEODRIVER="x11")
        rounds = play(minutes * 60, display)
    faults = growth(rounds) + losses(len(rounds)) + [f"{PICTURE} has no HUD"] * (not shows_hud(Image.open(PICTURE)))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
