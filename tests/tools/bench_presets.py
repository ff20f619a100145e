"""Measures each preset beside MangoHud's nearest in the same run, and prints a Markdown table."""

import argparse
import os

from bench import NO_RASTERISER, OURS, overhead, verdict

# MangoHud 0.6.8 has no presets and no bar, so the bar's readings stand in a column.
NEAREST = {
    "fps": "fps_only",
    "bar": "cpu_stats,gpu_stats,ram,fps,frame_timing",
    "default": "",
    "detailed": "full",
    "developer": "full",
}
SETTINGS: list[tuple[str, str, str, dict[str, str], str]] = [
    ("no rasteriser, uncapped", "mean µs in the swap", "0", NO_RASTERISER, "present_mean_us"),
    ("no rasteriser, 240 FPS", "mean µs in the swap", "240", NO_RASTERISER, "present_mean_us"),
    ("no rasteriser, 240 FPS", "CPU µs a frame, all threads", "240", NO_RASTERISER, "cpu_us_per_frame"),
    ("llvmpipe, 240 FPS", "mean µs in the swap", "240", {}, "present_mean_us"),
    ("llvmpipe, 240 FPS", "CPU µs a frame, all threads", "240", {}, "cpu_us_per_frame"),
    ("llvmpipe, 240 FPS", "pixels drawn", "240", {}, "hud_pixels"),
]


def peer_of(preset: str) -> str:
    return "mangohud-" + NEAREST[preset].split(",")[0]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench presets", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    os.environ.pop("DISPLAY", None)
    launchers = {preset: f"{OURS} --set preset={preset} --" for preset in NEAREST}
    for preset, options in NEAREST.items():
        launchers[peer_of(preset)] = f"env MANGOHUD_CONFIG={options} mangohud --dlsym"

    print("| Setting | Added |", " | ".join(f"`{preset}`" for preset in NEAREST), "| `detailed` under half |")
    print("|---" * (len(NEAREST) + 3) + "|")
    tables = {}
    for setting, figure, fps, environment, key in SETTINGS:
        if setting not in tables:
            tables[setting] = overhead(rounds, ["--fps", fps], environment, **launchers)
        pairs = {preset: (tables[setting][preset][key], tables[setting][peer_of(preset)][key]) for preset in NEAREST}
        cells = (f"{ours:.{int(ours < 1000)}f} / {theirs:.0f}" for ours, theirs in pairs.values())
        ratio = pairs["detailed"][0] / pairs["detailed"][1]
        goal = "" if key == "hud_pixels" else f"{ratio:.2f}, {verdict(ratio < 0.5)}"
        print(f"| {setting} | {figure} |", " | ".join(cells), f"| {goal} |", flush=True)


if __name__ == "__main__":
    main()
