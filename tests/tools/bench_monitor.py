"""Measures the monitor with its process list showing, beside btop and htop in the same run, and prints Markdown."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys

from bench import YARDSTICK, Table, verdict
from rig import FRAMEGLASS

PEERS = {"btop": "btop", "htop": "htop -d 10"}


def monitor_cost(rounds: int, seconds: int, processes: int, churn: bool, **monitors: str) -> Table:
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


def print_row(setting: str, figure: str, table: Table, key: str, ratio: str, target: str, met: bool) -> None:
    figures = " | ".join(f"{table[name][key]:.{0 if key == 'peak_rss_kb' else 1}f}" for name in ("ours", *PEERS))
    print(f"| {setting} | {figure} | {figures} | {ratio} | {target}, {verdict(met)} |")


def print_setting(processes: int, churn: bool, table: Table) -> None:
    setting = f"{processes:,} {'churning' if churn else 'asleep'}"
    ours, parts = table["ours"], 2 if churn else 4
    cpu = ours["cpu_ms_per_s"] / min(table[name]["cpu_ms_per_s"] for name in PEERS)
    memory = ours["peak_rss_kb"] / table["htop"]["peak_rss_kb"]
    print_row(setting, "CPU ms a second", table, "cpu_ms_per_s", f"{cpu:.2f}", f"1/{parts}", cpu <= 1 / parts)
    print_row(setting, "peak KiB", table, "peak_rss_kb", f"{memory:.2f}", "htop's", memory <= 1)
    print_row(setting, "s until a busy one shows", table, "busy_seen_s", "-", "2", 0 < ours["busy_seen_s"] <= 2)


def report(ours: str, rounds: int, seconds: int, sizes: list[int], largest: int) -> None:
    tables = {
        (size, churn): monitor_cost(rounds, seconds, size, churn, ours=ours, **PEERS)
        for size in sizes
        for churn in (False, True)
    }
    # One at a time, since three that start at once wait for each other.
    alone = {
        name: monitor_cost(rounds, 1, 500, False, it=line)["it"] for name, line in ({"ours": ours} | PEERS).items()
    }
    growth = {size: tables[size, False]["ours"] for size in sizes}
    if largest:
        growth[largest] = monitor_cost(1, seconds, largest, False, ours=ours)["ours"]

    print("| Extra processes | Figure | Frameglass | btop | htop | Ratio | Target |\n|---|---|---|---|---|---|---|")
    for (size, churn), table in tables.items():
        print_setting(size, churn, table)
    met = 0 < alone["ours"]["first_screen_ms"] <= 30
    print_row("500 asleep", "ms to the first screen", alone, "first_screen_ms", "-", "30", met)
    costs = (f"{size:,}: {row['cpu_ms_per_s']:.1f} and {row['peak_rss_kb']:.0f}" for size, row in growth.items())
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
