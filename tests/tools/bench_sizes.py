"""Times the overlay and each command on small and on large inputs, and prints Markdown tables."""

import argparse
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from bench import NO_RASTERISER
from bench_collector import SLEEPERS, write_tree
from bench_presets import NEAREST
from bench_report import BLOCK, write_logs
from rig import BUILD, FRAMEGLASS, HOSTS, started

DAY_FRAMES = 24 * 3600 * 144
GAMES = {"1080p": (1920, 1080, 0), "4K": (3840, 2160, 0), "1080p, 500 threads": (1920, 1080, 500)}


def play(launcher: list[Any], game: tuple[int, int, int]) -> list[float]:
    command = [*launcher, HOSTS / "large", *map(str, game), "3"]
    said = subprocess.check_output(command, env=os.environ | NO_RASTERISER, stderr=subprocess.DEVNULL, text=True)
    return [float(word) for word in said.splitlines()[-1].split()]


def print_games(rounds: int) -> None:
    print("| Game | Preset | Mean µs in the swap | Longest | CPU µs a frame, all threads | MiB |\n" + "|---" * 6 + "|")
    for name, game in GAMES.items():
        print("measuring", name, file=sys.stderr)
        launchers: dict[str, list[Any]] = {"bare": []}
        for preset in ("default", "detailed", "developer"):
            launchers[preset] = [FRAMEGLASS, "run", f"--set=preset={preset}"]
            launchers["peer " + NEAREST[preset]] = ["env", f"MANGOHUD_CONFIG={NEAREST[preset]}", "mangohud", "--dlsym"]
        runs = [{key: play(launcher, game) for key, launcher in launchers.items()} for _ in range(rounds)]
        medians = {key: [statistics.median(each) for each in zip(*(run[key] for run in runs))] for key in launchers}
        for preset in (key for key in launchers if key in NEAREST):
            columns = zip(medians["bare"], medians[preset], medians["peer " + NEAREST[preset]], (1, 1, 1, 1024))
            cells = (
                f"{(ours - bare) / unit:.0f} / {(theirs - bare) / unit:.0f}" for bare, ours, theirs, unit in columns
            )
            print(f"| {name} | `{preset}` |", " | ".join(cells), "|", flush=True)


def cost(words: list[Any]) -> tuple[float, float]:
    """Seconds, and CPU seconds. A replay is left as soon as it shows."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (48, 160))
    is_replay = "--replay" in words
    options: dict[str, Any] = {"stdin": slave, "stdout": slave} if is_replay else {"stdout": subprocess.DEVNULL}
    env = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    begun, seen = time.perf_counter(), b""
    with subprocess.Popen([FRAMEGLASS, *words], stderr=subprocess.DEVNULL, env=env, **options) as process:
        os.close(slave)
        while is_replay and b"FPS" not in seen:
            seen += os.read(master, 1 << 16)
        if is_replay:
            os.write(master, b"q")
        _, status, usage = os.wait4(process.pid, 0)
    os.close(master)
    if status:
        sys.exit(f"frameglass {' '.join(map(str, words))} failed")
    return time.perf_counter() - begun, usage.ru_utime + usage.ru_stime


def print_command(rounds: int, label: str, words: list[Any], large: str = "", large_words: list[Any] = []) -> None:
    cells = []
    for each, times in [(words, 3 * rounds), (large_words, 1)] if large else [(words, 3 * rounds)]:
        runs = []
        for _ in range(times):
            runs.append(cost(each))
            for made in Path().glob("out.*"):
                made.unlink()
        cells.append("{:,.0f} ({:,.0f})".format(*(1e3 * statistics.median(column) for column in zip(*runs))))
    print(f"| `{label}` | {cells[0]} | {large} | {cells[1] if large else ''} |", flush=True)


def print_commands(rounds: int) -> None:
    write_tree(Path("tree"), 512)
    with ProcessPoolExecutor(1) as worker:
        worker.submit(write_logs, "Frameglass", {Path("short.csv"): 1, Path("day.csv"): DAY_FRAMES // BLOCK}).result()
    os.sync()
    print("\n| Command | ms (of CPU) | Large input | ms (of CPU) |\n|---|---|---|---|")
    for line in ("--version", "run true", "config", "metrics", "metrics --events"):
        print_command(rounds, line, line.split())
    for line in ("snapshot", "snapshot --json", "snapshot --format openmetrics", "doctor"):
        print_command(rounds, line, line.split(), "512 CPUs", [*line.split(), "--root", "tree"])
    with started([sys.executable, "-c", SLEEPERS, "500"], stdout=subprocess.PIPE) as crowd:
        assert crowd.stdout
        crowd.stdout.readline()
        for line in ("snapshot --pid", "record --duration 1s --interval 10ms --pid"):
            print_command(1, line, [*line.split(), str(os.getpid())], "500 threads", [*line.split(), str(crowd.pid)])
    preview = ["config", "--preview", "out.png"]
    print_command(rounds, "config --preview", preview, "4K", [*preview, "--size=3840x2160"])
    for line in (
        "report",
        "report --html out.html",
        "compare short.csv --vs",
        "convert --output out.csv",
        "convert --format perfetto --output out.json",
        "monitor --replay",
    ):
        label = " ".join(word for word in line.split() if "." not in word and word not in ("--output", "--vs"))
        small = line.replace("short.csv --vs", "").split()
        print_command(1, label, [*small, "short.csv"], "a day's log", [*line.split(), "day.csv"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["games", "commands"])
    options = parser.parse_args()
    os.environ.pop("DISPLAY", None)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.chdir(folder)
        if options.only != "commands":
            print_games(options.rounds)
        if options.only != "games":
            print_commands(options.rounds)


if __name__ == "__main__":
    main()
