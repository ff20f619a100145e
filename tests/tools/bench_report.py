"""Times `report` on long logs of four shapes, beside pandas in the same run, and prints Markdown."""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from bench import verdict
from rig import BUILD, FRAMEGLASS

BLOCK = 100_000  # rows that are made once, and repeated with later numbers and times
ROWS_PER_SAMPLE = 72  # half a second
FRAME, TIME = "#" * 8, "@" * 11  # where those numbers go; the time is in microseconds
SECONDS = f"{TIME[:5]}.{TIME[5:]}"
OWN = "frame,time_s,frame_ms,stream,cpu_ms,present_ms,limiter_ms,gpu_ms,gpu_span_ms,bound,cause,culprit,running_ms"


@dataclass
class Shape:
    header: str
    column: str
    row: Callable[[float, random.Random], str]  # from the frame's time, and what its sample is drawn from


def own_shape() -> Shape:
    """With a real log's columns. A third are empty and a third change, as on a desktop."""
    sampled = subprocess.check_output([FRAMEGLASS, "record", "--interval=10ms", "--duration=10ms"], text=True)
    names = sampled.split()[0].split(",")[1:]
    names += [f"event{number}_per_s" for number in range(90 - len(names))]
    cells: dict[float, str] = {}

    def row(ms: float, sample: random.Random) -> str:
        if (key := sample.random()) not in cells:
            cells[key] = ",".join(["", "16", f"{sample.uniform(0, 200):.1f}"][i % 3] for i in range(len(names)))
        blame = f"cpu,main,{ms:.3f},0.000,0.000" if ms > 30 else ",,,,"
        split = f"{ms * 0.9:.6f},{ms * 0.1:.6f},,{ms * 0.7:.6f},"
        return f"{FRAME},{SECONDS},{ms:.6f},0,{split},gpu,{blame},,0.00,{cells[key]}"

    return Shape(f"{OWN},waiting_ms,blocked_ms,marker,builds_per_frame,{','.join(names)}", "frame_ms", row)


def mangohud_row(ms: float, sample: random.Random) -> str:
    sensors = f"{sample.uniform(5, 90):g},{sample.uniform(20, 90):g},{sample.randrange(100)},61,70,2450,1000"
    return f"{1000 / ms:g},{ms:g},{sensors},5.12109,212,{sample.uniform(8, 9):g},0,0,4650,{TIME}000"


def presentmon_row(ms: float, _: random.Random) -> str:
    times = ",".join(f"{ms * share:.4f}" for share in (1, 0.9, 0.1, 0.2, 0.8, 0.7, 0.1, 0, 2, 1))
    return f"game.exe,2656,0x19D7EF5E390,DXGI,0,0,1,Hardware: Independent Flip,Application,{TIME}0,{times},NA,NA,NA"


def make_shape(name: str) -> Shape:
    if name == "Three columns":
        return Shape("frame,time_s,frame_ms", "frame_ms", lambda ms, _: f"{FRAME},{SECONDS},{ms:.6f}")
    if name == "MangoHud":
        header = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,CPU,GPU,16777216,6.1,Mesa,performance\n"
        header += "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,"
        header += "gpu_vram_used,gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed"
        return Shape(header, "frametime", mangohud_row)
    if name == "PresentMon":
        header = "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,AllowsTearing,"
        header += "PresentMode,FrameType,CPUStartQPC,FrameTime,CPUBusy,CPUWait,GPULatency,GPUTime,GPUBusy,GPUWait,"
        header += "VideoBusy,DisplayLatency,DisplayedTime,AnimationError,AllInputToPhotonLatency,ClickToPhotonLatency"
        return Shape(header, "FrameTime", presentmon_row)
    return own_shape()


def write_logs(name: str, blocks: dict[Path, int]) -> tuple[str, int]:
    """Gives the column of frame times, and the lines before the header."""
    numpy: Any = import_module("numpy")  # here, since a child's peak memory starts from its parent's
    shape, draw = make_shape(name), random.Random(1)
    lengths = [draw.uniform(35, 80) if draw.random() < 0.001 else draw.uniform(5, 9) for _ in range(BLOCK)]
    rows = []
    for first in range(0, BLOCK, ROWS_PER_SAMPLE):
        sample = random.Random(first)
        state = sample.getstate()
        for ms in lengths[first : first + ROWS_PER_SAMPLE]:
            sample.setstate(state)
            rows.append(shape.row(ms, sample) + "\n")
    text = numpy.frombuffer(bytearray("".join(rows).encode()), numpy.uint8)
    places = [numpy.flatnonzero(text == ord(field[0])).reshape(-1, len(field)) for field in (FRAME, TIME)]
    ends_us = numpy.cumsum(lengths) * 1000
    for path, count in blocks.items():
        with path.open("wb") as file:
            file.write(f"{shape.header}\n".encode())
            for block in range(count):
                numbers = [10**7 + block * BLOCK + numpy.arange(BLOCK), 10**10 + block * ends_us[-1] + ends_us]
                for where, values in zip(places, numbers):
                    values = values.astype(numpy.int64)[: len(where)]
                    for digit in reversed(range(where.shape[1])):
                        values, text[where[:, digit]] = values // 10, values % 10 + ord("0")
                file.write(text.data)
    return shape.column, shape.header.count("\n")


def time_pandas(path: Path, column: str, skipped: int) -> tuple[float, dict[str, float]]:
    """It reads the one column, and its imports are not timed."""
    numpy: Any = import_module("numpy")
    pandas: Any = import_module("pandas")
    begun = time.perf_counter()
    ms = pandas.read_csv(path, usecols=[column], skiprows=skipped, engine="c", dtype="float64")[column].to_numpy()
    count = len(ms)
    median, p99, low, lowest = count - count // 2 - 1, count - count // 100 - 1, -count // 100, -count // 1000
    ranked = numpy.partition(ms, [median, p99, low, lowest])
    figures = {
        "frames": count,
        "avg_fps": 1000 / ms.mean(),
        "p50_frame_ms": ranked[median],
        "p99_frame_ms": ranked[p99],
        "max_frame_ms": ms.max(),
        "low_1pct_fps": 1000 / ranked[low:].mean(),
        "low_0_1pct_fps": 1000 / ranked[lowest:].mean(),
    }
    return time.perf_counter() - begun, {name: float(value) for name, value in figures.items()}


def time_report(path: Path) -> tuple[float, float, dict[str, Any]]:
    """Seconds, peak resident MiB, and the report."""
    begun = time.perf_counter()
    with subprocess.Popen([FRAMEGLASS, "report", "--json", path], stdout=subprocess.PIPE) as report:
        text = report.stdout.read() if report.stdout else b""
        usage = os.wait4(report.pid, 0)[2]
    return time.perf_counter() - begun, usage.ru_maxrss / 1024, json.loads(text)[0]


def print_row(name: str, folder: Path, frames: int) -> None:
    print("measuring", name, file=sys.stderr)
    short, long = folder / "short.csv", folder / "long.csv"
    with ProcessPoolExecutor(1) as worker:
        layout = worker.submit(write_logs, name, {short: frames // 10 // BLOCK, long: frames // BLOCK}).result()
        os.sync()  # or the writing would go on beside what is timed
        short_s = min(time_report(short)[0] for _ in range(3))
        long_s, peak_mib, report = min((time_report(long) for _ in range(3)), key=lambda result: result[0])
        pandas_s, expected = worker.submit(time_pandas, long, *layout).result()
    for figure, value in expected.items():
        if not math.isclose(report[figure], value, rel_tol=1e-5):
            sys.exit(f"{name}: {figure} is {report[figure]}, and pandas has {value}")
    ratio, growth = pandas_s / long_s, long_s / short_s
    print(
        f"| {name} | {long.stat().st_size / 2**20:,.0f} MiB | {long_s:.2f} s | {pandas_s:.2f} s "
        f"| {ratio:.1f}x, {verdict(ratio >= 2)} | {peak_mib:.0f} MiB, {verdict(peak_mib < 200)} "
        f"| {growth:.1f}x, {verdict(growth < 12)} |",
        flush=True,
    )


def main() -> None:
    names = ["Three columns", "MangoHud", "PresentMon", "Frameglass"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, choices=range(1, 11), default=10, help="of frames")
    parser.add_argument("--only", choices=names)
    options = parser.parse_args()
    print(
        f"| Log of {options.millions} million frames | Size | `report` | pandas | Faster (2x or more) "
        "| Peak memory (under 200 MiB) | Time over that of a tenth (under 12x) |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in [options.only] if options.only else names:
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            print_row(name, Path(folder), options.millions * 10**6)


if __name__ == "__main__":
    main()
