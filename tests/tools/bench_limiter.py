"""Measures the frame limiter beside MangoHud's, and what a hidden HUD costs, and prints Markdown tables."""

import argparse
import os
import random
import statistics
import subprocess
import sys
from itertools import pairwise

from bench import NO_RASTERISER, OURS, overhead, print_limit, verdict
from rig import FRAMEGLASS, HOSTS, RECENT, RECENT_DRIVER

RATES = [30, 60, 144, 240, 1000]
WARM_UP_S = 1
HITCH_MS = 100

Figures = dict[str, float]


def launcher(limiter: str, fps: int) -> list[str]:
    """With no HUD, so that the CPU time in the swap is the limiter's. MangoHud has had two methods since 0.6.9."""
    name, method = limiter.split()
    settings = [f"fps_limit={fps}", f"fps_limit_method={method}"]
    if name == "MangoHud":
        return ["env", f"MANGOHUD_CONFIG=no_display,{','.join(settings)}", "mangohud", "--dlsym"]
    return [
        str(FRAMEGLASS),
        "run",
        *(f"--set={setting}" for setting in [*settings, "hidden=yes", "gpu_timing=no"]),
        "--",
    ]


def mangohud_methods() -> list[str]:
    version = subprocess.check_output(["dpkg-query", "-W", "-f=${Version}", "mangohud"], text=True)
    return ["late"] if version.startswith("0.6.8") else ["late", "early"]


def play(limiter: str, fps: int, frames: int, work_ms: list[float]) -> tuple[list[float], list[float]]:
    """By the game's own clock, in µs: each frame's time from one swap's return to the next, and its CPU time in it."""
    host = [str(HOSTS / "pacing/paced"), "gl", str(frames), ",".join(f"{ms:.4f}" for ms in work_ms)]
    said = subprocess.check_output(
        launcher(limiter, fps) + host, env=os.environ | NO_RASTERISER, stderr=subprocess.DEVNULL, text=True
    )
    rows = [[float(word) for word in line.split()] for line in said.splitlines()[-frames:]]
    return [later[0] - earlier[0] for earlier, later in pairwise(rows)], [row[1] for row in rows[1:]]


def measure(limiter: str, fps: int, is_uneven: bool, seconds: float) -> Figures:
    period_us = 1e6 / fps
    chance = random.Random(1)
    work_ms = [period_us / 1000 * (chance.uniform(0.05, 0.7) if is_uneven else 0.2) for _ in range(97)]
    times, cpu = (values[WARM_UP_S * fps :] for values in play(limiter, fps, int((WARM_UP_S + seconds) * fps), work_ms))
    return {
        "rate_pct": abs(period_us / statistics.mean(times) - 1) * 100,
        "median_us": abs(statistics.median(times) - period_us),
        "p95_us": statistics.quantiles([abs(time - period_us) for time in times], n=20)[-1],
        "cpu_pct": 100 * sum(cpu) / sum(times),
    }


def shortest_after_hitch_pct(limiter: str) -> float:
    """Of the period, among the ten frames that follow one."""
    times, _ = play(limiter, 60, 72, [3.0] * 60 + [HITCH_MS])
    return min(times[60:70]) * 60 / 1e4


def print_rates(limiters: list[str], rounds: int, seconds: float) -> None:
    print("| FPS | Work | Limiter | Mean rate's error, % | Median's, µs | 95th percentile's, µs | CPU, % | Targets |")
    print("|---|---|---|---|---|---|---|---|")
    for fps, is_uneven in [(fps, False) for fps in RATES] + [(60, True), (240, True)]:
        print("measuring the limiters at", fps, "FPS", file=sys.stderr)
        runs = [{limiter: measure(limiter, fps, is_uneven, seconds) for limiter in limiters} for _ in range(rounds)]
        table = {
            name: {key: statistics.median(run[name][key] for run in runs) for key in row}
            for name, row in runs[0].items()
        }
        theirs = min(row["p95_us"] for name, row in table.items() if name.startswith("MangoHud"))
        targets = {
            "rate_pct": 0.1,
            "median_us": 20,
            "p95_us": theirs / 2,
            "cpu_pct": 3 + table["MangoHud late"]["cpu_pct"],
        }
        for name, row in table.items():
            missed = [key.split("_")[0] for key, most in targets.items() if row[key] > most]
            goal = "" if name.startswith("MangoHud") else f"{verdict(not missed)} {', '.join(missed)}".strip()
            figures = f"{row['rate_pct']:.3f} | {row['median_us']:.1f} | {row['p95_us']:.1f} | {row['cpu_pct']:.1f}"
            print(f"| {fps} | {'uneven' if is_uneven else 'even'} | {name} | {figures} | {goal} |", flush=True)
    print("\nThe targets are 0.1 %, 20 µs, half of MangoHud's, and 3 % of a CPU over its own, as it only sleeps.")


def report(rounds: int, seconds: float) -> None:
    ours = ["Frameglass late", "Frameglass early"]
    print_rates(ours + [f"MangoHud {method}" for method in mangohud_methods()], rounds, seconds)

    print("\n| Figure | Frameglass | Target |\n|---|---|---|")
    for limiter in ours:
        shortest = statistics.median(shortest_after_hitch_pct(limiter) for _ in range(rounds))
        print_limit(f"Shortest frame after a hitch, of the period, {limiter.split()[1]}", shortest, "%", 99, True)
    hidden = f"{OURS} --set hidden=yes --"
    in_gl = overhead(rounds, ["--fps", "0"], NO_RASTERISER, ours=hidden)
    print_limit("Added to the swap by a hidden HUD, uncapped", in_gl["ours"]["present_mean_us"], "µs", 1)
    if RECENT.exists():
        in_vulkan = overhead(rounds, ["--fps", "0", "--api", "vk"], RECENT_DRIVER, ours=hidden)
        print_limit("The same for a Vulkan present, median", in_vulkan["ours"]["present_p50_us"], "µs", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=4, help="of each run")
    options = parser.parse_args()
    os.environ.pop("DISPLAY", None)
    report(options.rounds, options.seconds)


if __name__ == "__main__":
    main()
