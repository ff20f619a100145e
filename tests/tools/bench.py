"""Measures what the HUD adds to a game, beside MangoHud in the same run, and prints a Markdown table."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench_collector import collector_pct, threads_sample_us, tree_sample_us
from rig import FRAMEGLASS, HOSTS, RECENT, RECENT_DRIVER, SHARED, SHIM, started, virtual_screen

YARDSTICK = SHARED / "yardstick"
NO_RASTERISER = {"GALLIUM_NOOP": "1"}
OURS = f"{shlex.quote(str(FRAMEGLASS))} run"

Table = dict[str, dict[str, float]]


def overhead(rounds: int, options: list[str], environment: dict[str, str], **launchers: str) -> Table:
    """What each launcher adds to the bare host: medians over rounds in random order."""
    print("measuring", *options, *environment, "for", *launchers, file=sys.stderr)
    command = [sys.executable, str(YARDSTICK / "overhead"), "--json", "--rounds", str(rounds), *options]
    command += [f"{name}={words}" for name, words in launchers.items()]
    table: Table = json.loads(subprocess.check_output(command, env=os.environ | environment))
    for row in table.values():
        row["start_ms"] = row["first_frame_ms"] + row["warmup_worst_us"] / 1000
    return table


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def print_ratio(setting: str, figure: str, table: Table, key: str, target: tuple[int, int]) -> None:
    ours, theirs = table["ours"][key], table["mangohud"][key]
    floor = f"{table['floor'][key]:.1f}" if "floor" in table else "-"
    goal = f"{target[0]}/{target[1]}, {verdict(ours <= theirs * target[0] / target[1])}"
    print(f"| {setting} | {figure} | {ours:.1f} | {theirs:.1f} | {floor} | {ours / theirs:.2f} | {goal} |")


def print_limit(figure: str, value: float, unit: str, limit: float, at_least: bool = False) -> None:
    met = value >= limit if at_least else value <= limit
    print(f"| {figure} | {value:.4g} {unit} | {'at least' if at_least else 'at most'} {limit:g}, {verdict(met)} |")


def shim_start_ms() -> float:
    """The median time to run /bin/true with the shim, less the same without it, taken in turns."""
    times: list[list[float]] = [[], []]
    for turn in range(4000):
        begin = time.perf_counter()
        os.waitpid(os.posix_spawn("/bin/true", ["true"], {"LD_PRELOAD": str(SHIM) if turn % 2 else ""}), 0)
        times[turn % 2].append(time.perf_counter() - begin)
    return (statistics.median(times[1]) - statistics.median(times[0])) * 1000


def submit_us(rounds: int, display: str) -> float:
    """What the layer adds to a submit, beyond what two command buffers with a timestamp each add."""
    host = str(HOSTS / "vulkan/submits")
    commands = [[str(FRAMEGLASS), "run", host], [host, "timestamps"]]
    environment = os.environ | RECENT_DRIVER | {"DISPLAY": display}
    times = [[int(subprocess.check_output(command, env=environment)) for command in commands] for _ in range(rounds)]
    return statistics.median(ours - own for ours, own in times) / 1000


def measure_vulkan(rounds: int) -> Table:
    """On a headless surface, since the copy to an X window would drown the figure."""
    return overhead(rounds, ["--api", "vk"], RECENT_DRIVER, ours=f"{OURS} --", mangohud="mangohud")


def memory_growth_kib(folder: str) -> int:
    """How much a logging game's resident memory grows from its 10th second to its 70th."""
    print("watching memory for 70 s", file=sys.stderr)
    sizes = []
    with started([FRAMEGLASS, "run", "--log", f"{folder}/soak.csv", HOSTS / "game", "0", "4"]) as game:
        for seconds in (10, 60):
            time.sleep(seconds)
            sizes.append(int(Path(f"/proc/{game.pid}/smaps_rollup").read_text().split("Rss:")[1].split()[0]))
    return sizes[1] - sizes[0]


def report(rounds: int, folder: str, display: str) -> None:
    subprocess.check_call(
        ["cc", "-O2", "-shared", "-fPIC", "-o", f"{folder}/floor.so", YARDSTICK / "floor_gl.c", "-lOpenGL"]
    )
    peers = {"ours": f"{OURS} --", "mangohud": "mangohud --dlsym"}
    floor = f"env LD_PRELOAD={folder}/floor.so"
    logging = shlex.join(["sh", "-c", f'rm -f {folder}/log.csv; exec {OURS} --log {folder}/log.csv -- "$@"', "sh"])

    uncapped = overhead(rounds, ["--fps", "0"], NO_RASTERISER, **peers, floor=floor, logging=logging)
    capped = overhead(rounds, ["--fps", "240"], NO_RASTERISER, **peers, floor=floor)
    window = overhead(rounds, ["--fps", "0", "--api", "glx"], NO_RASTERISER | {"DISPLAY": display}, **peers)
    drawn = overhead(rounds, ["--fps", "240"], {}, **peers, floor=floor)
    vulkan = measure_vulkan(rounds) if RECENT.exists() else None
    growth, start = memory_growth_kib(folder), shim_start_ms()

    print("| Setting | Added | Frameglass | MangoHud | Floor | Ratio | Target |\n|---|---|---|---|---|---|---|")
    print_ratio("no rasteriser, uncapped", "mean µs in the swap", uncapped, "present_mean_us", (1, 5))
    print_ratio("no rasteriser, 240 FPS", "mean µs in the swap", capped, "present_mean_us", (1, 2))
    print_ratio("no rasteriser, 240 FPS", "p99 µs in the swap", capped, "present_p99_us", (1, 2))
    print_ratio("no rasteriser, uncapped, GLX window", "mean µs in the swap", window, "present_mean_us", (1, 3))
    print_ratio("no rasteriser, 240 FPS", "CPU µs a frame, all threads", capped, "cpu_us_per_frame", (2, 3))
    print_ratio("llvmpipe, 240 FPS", "mean µs in the swap", drawn, "present_mean_us", (1, 2))
    print_ratio("llvmpipe, 240 FPS", "ms of first frame and worst later stall", drawn, "start_ms", (1, 2))
    if vulkan:
        print_ratio("Vulkan, 240 FPS", "median CPU µs in the present", vulkan, "present_cpu_p50_us", (1, 2))
        print_ratio("Vulkan, 240 FPS", "ms of first frame", vulkan, "first_frame_ms", (1, 2))
        print_ratio("Vulkan, 240 FPS", "ms of first frame and worst later stall", vulkan, "start_ms", (1, 2))

    ours = drawn["ours"]
    print("\n| Figure | Frameglass | Target |\n|---|---|---|")
    print_limit(
        "HUD's share of its full size at 250 ms", 100 * ours["hud_pixels_at_250ms"] / ours["hud_pixels"], "%", 99, True
    )
    print_limit("Frames on which its graph moves", ours["hud_moving_pct"], "%", 100, True)
    print_limit("Resident memory over the floor's", (ours["rss_kb"] - drawn["floor"]["rss_kb"]) / 1024, "MiB", 3)
    print_limit("Growth of resident memory in a minute, logging", growth, "KiB", 256)
    print_limit("Added to starting a program that never draws", start, "ms", 0.5)
    logged = uncapped["logging"]["present_mean_us"] - uncapped["ours"]["present_mean_us"]
    print_limit("Added to the swap by logging, uncapped", logged, "µs", 1)
    if vulkan:
        print_limit("Frames on which its graph moves in Vulkan", vulkan["ours"]["hud_moving_pct"], "%", 100, True)
        print_limit("Added to a Vulkan submit, beyond its timestamps", submit_us(rounds, display), "µs", 1)
    print_limit("The collector's threads with the default HUD, of one CPU", collector_pct(), "%", 0.2)
    trees = {cpus: tree_sample_us(rounds, folder, cpus) for cpus in (64, 256, 1024, 4096)}
    print_limit("A sample of a tree with 256 CPUs", trees[256], "µs", 1000)
    print("\nµs for a sample, by CPUs:" + ",".join(f" {cpus}: {cost:.0f}" for cpus, cost in trees.items()))
    print("By threads:" + ",".join(f" {count}: {threads_sample_us(rounds, count):.0f}" for count in (8, 64, 512)))
    print("\nWith llvmpipe, CPU µs a frame in all threads, which is mostly filling the HUD's pixels:", end="")
    print(",".join(f" {name} {drawn[name]['cpu_us_per_frame']:.0f}" for name in ("ours", "mangohud", "floor")))
    if vulkan:
        print("With lavapipe:" + ",".join(f" {name} {vulkan[name]['cpu_us_per_frame']:.0f}" for name in peers))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="7 for figures to publish")
    rounds = parser.parse_args().rounds
    if not (YARDSTICK / "overhead").exists():
        sys.exit(f"The yardstick is not in {YARDSTICK}; set FRAMEGLASS_SHARED to the folder that holds it.")
    os.environ.pop("DISPLAY", None)
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as display:
        report(rounds, folder, display)


if __name__ == "__main__":
    main()
