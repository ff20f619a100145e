"""Measures the monitor on both pages that list processes, beside btop and htop in the same run, and prints Markdown."""

import argparse
import contextlib
import json
import os
import pty
import re
import shlex
import statistics
import subprocess
import sys
import termios
import time
from pathlib import Path

from bench import YARDSTICK, Table, verdict
from rig import FRAMEGLASS, started

PAGES = ("overview", "processes")
# Whichever order a monitor starts in.
ROWS = re.compile(rb"sleep|python|" + re.escape(Path("/proc/1/comm").read_bytes().strip()))
PEERS = {"btop": "btop", "htop": "htop -d 10"}


def monitor_cost(rounds: int, seconds: int, processes: int, churn: bool, monitors: dict[str, str]) -> Table:
    """Medians over rounds. The yardstick starts them one after another, so each goes first in turn."""
    print(f"measuring {processes} processes{' that churn' * churn} for", *monitors, file=sys.stderr)
    command = [sys.executable, str(YARDSTICK / "monitor-cost"), "--json", f"--processes={processes}"]
    command += [f"--seconds={seconds}"] + ["--churn"] * churn
    words = [f"{name}={line}" for name, line in monitors.items()]
    turns = [turn % len(words) for turn in range(rounds)]
    runs: list[Table] = [json.loads(subprocess.check_output(command + words[turn:] + words[:turn])) for turn in turns]
    return {
        name: {key: statistics.median(run[name][key] for run in runs) for key in runs[0][name]} for name in monitors
    }


def first_rows_ms(line: str) -> float:
    """Until a process is listed. The yardstick counts bytes, which an empty frame has too."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (48, 160))
    env = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    seen, begun = b"", time.monotonic()
    with open(master, "rb", buffering=0) as screen, started(shlex.split(line), stdin=slave, stdout=slave, env=env):
        os.close(slave)
        while not ROWS.search(seen):
            seen += screen.read(1 << 16)
        return (time.monotonic() - begun) * 1e3


def first_screens(rounds: int, monitors: dict[str, str]) -> Table:
    """One at a time, since several that start at once wait for each other."""
    with contextlib.ExitStack() as stack:
        for _ in range(500):
            stack.enter_context(started(["sleep", "600"]))
        table = {
            name: {"ms": statistics.median(first_rows_ms(line) for _ in range(3 * rounds))}
            for name, line in monitors.items()
        }
    return table


def worst(table: Table, key: str) -> float:
    return max(table[page][key] for page in PAGES)


def print_row(setting: str, figure: str, table: Table, key: str, ratio: str, target: str, met: bool) -> None:
    figures = " | ".join(f"{table[name][key]:.{0 if key == 'peak_rss_kb' else 1}f}" for name in (*PAGES, *PEERS))
    print(f"| {setting} | {figure} | {figures} | {ratio} | {target}, {verdict(met)} |")


def print_setting(processes: int, churn: bool, table: Table) -> None:
    setting = f"{processes:,} {'churning' if churn else 'asleep'}"
    parts = 2 if churn else 4
    cpu = worst(table, "cpu_ms_per_s") / min(table[name]["cpu_ms_per_s"] for name in PEERS)
    memory = worst(table, "peak_rss_kb") / table["htop"]["peak_rss_kb"]
    is_seen = all(0 < table[page]["busy_seen_s"] <= 2 for page in PAGES)
    print_row(setting, "CPU ms a second", table, "cpu_ms_per_s", f"{cpu:.2f}", f"1/{parts}", cpu <= 1 / parts)
    print_row(setting, "peak KiB", table, "peak_rss_kb", f"{memory:.2f}", "htop's", memory <= 1)
    print_row(setting, "s until a busy one shows", table, "busy_seen_s", "-", "2", is_seen)


def report(line: str, rounds: int, seconds: int, sizes: list[int], largest: int) -> None:
    ours = {page: f"{line} --page {page}" for page in PAGES}
    tables = {
        (size, churn): monitor_cost(rounds, seconds, size, churn, ours | PEERS)
        for size in sizes
        for churn in (False, True)
    }
    alone = first_screens(rounds, ours | PEERS)
    growth = {size: tables[size, False] for size in sizes}
    if largest:
        growth[largest] = monitor_cost(1, seconds, largest, False, ours)

    print("| Extra processes | Figure | Overview | Processes | btop | htop | Worse page's ratio | Target |")
    print("|---" * 8 + "|")
    for (size, churn), table in tables.items():
        print_setting(size, churn, table)
    print_row("500 asleep", "ms to the first rows", alone, "ms", "-", "30", worst(alone, "ms") <= 30)
    costs = (
        f"{size:,}: {worst(table, 'cpu_ms_per_s'):.1f} and {worst(table, 'peak_rss_kb'):.0f}"
        for size, table in growth.items()
    )
    print("\nCPU ms a second and peak KiB, by processes asleep:", ", ".join(costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=10, help="of each round")
    parser.add_argument("--processes", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--largest", type=int, default=20000, help="processes for the growth, or 0 to leave that out")
    parser.add_argument("words", nargs="*", help="more options for the monitor, after --")
    options = parser.parse_args()
    if not (YARDSTICK / "monitor-cost").exists():
        sys.exit(f"The yardstick is not in {YARDSTICK}; set FRAMEGLASS_SHARED to the folder that holds it.")
    ours = shlex.join([str(FRAMEGLASS), "monitor", "--interval", "1s", *options.words])
    report(ours, options.rounds, options.seconds, options.processes, options.largest)


if __name__ == "__main__":
    main()
