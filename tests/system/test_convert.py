"""`convert`: what MangoHud's readers and Perfetto need of its output."""

import csv
import json
import os
import random
from pathlib import Path

import pytest
from helpers import run
from rig import FRAMEGLASS, SHARED

COLUMNS = (
    "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,"
    "gpu_vram_used,gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed"
)
MARKER = 'boss "é" \\ <b>'
OTHERS = [log for log in sorted(SHARED.glob("data/logs/*.csv")) if "summary" not in log.name]
FIGURES = ["frames", "duration_s", "avg_fps", "low_1pct_fps", "p50_frame_ms", "p99_frame_ms", "max_frame_ms"]


def write_log(frames=100, lost=()):
    """Frame 40 is a hitch and 60 has a marker. The CPU's load is known from 10 to 29, and from 50."""
    chance = random.Random(frames)
    lengths, time_s = [], 0.0
    with open("run.csv", "w", encoding="utf-8", errors="surrogateescape") as file:
        rows = csv.writer(file, lineterminator="\n")
        names = "frame time_s frame_ms stream cpu_ms present_ms gpu_ms cause culprit running_ms waiting_ms blocked_ms"
        rows.writerow([*names.split(), "marker", "cpu_load_pct", "ram_used_mib", "ram_total_mib"])
        rows.writerow([0, 0, "", 0, "", 1] + [""] * 8 + [1536, 16384])
        for frame in range(1, frames + 1):
            length = 80 if frame == 40 else round(chance.uniform(9, 11), 6)
            time_s += length / 1000
            blame = ["preempted", "c\udcff1", 9, 70.5, 0.5] if frame == 40 else [""] * 5
            load = 12.5 if 10 <= frame < 30 else 50 if frame >= 50 else ""
            times = [frame, f"{time_s:.6f}", length, 0, f"{length - 1:.6f}", 1, 4 if frame % 2 else ""]
            if frame not in lost:
                lengths.append(length)
                rows.writerow([*times, *blame, MARKER if frame == 60 else "", load, 1536, 16384])
    about = '[log]\nformat=1\n[game]\nprogram=ga"me\n[machine]\nkernel=6.1\ncpu=="A", B\n[graphics]\ndevice=fps\n'
    Path("run.csv.frameglass.ini").write_text(about + "driver=Mesa (LLVM 15,256 bits)\n")
    return lengths


def convert(*words, **details):
    return run(FRAMEGLASS, "convert", *words, **details)


def assert_same_figures(log, converted):
    before, after = (json.loads(run(FRAMEGLASS, "report", "--json", path).stdout)[0] for path in (log, converted))
    for name in FIGURES:
        assert after[name] == pytest.approx(before[name], rel=1e-6), name


def trace_of(*words):
    """The events by track, once its slices are seen to nest."""
    events = json.loads(convert("--format", "perfetto", *words).stdout)["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks = {name: [] for name in names.values()}
    for event in events:
        if event["ph"] == "C":
            for name, value in event["args"].items():
                tracks.setdefault(name, []).append((event["ts"], value))
        elif event["ph"] != "M":
            tracks[names[event["tid"]]].append(event)
    for name in names.values():
        ends = []
        for event in sorted(tracks[name], key=lambda event: (event["ts"], -event.get("dur", 0))):
            start, length = event["ts"], event.get("dur", 0)
            assert isinstance(start + length, int) and min(start, length) >= 0
            ends = [end for end in ends if end > start]
            assert all(start + length <= end for end in ends), event
            ends.append(start + length)
    return tracks


def test_mangohud_csv_has_its_header_its_units_and_empty_cells_for_missing_values():
    lengths = write_log()
    lines = convert("run.csv", "--format", "mangohud").stdout.splitlines()
    assert lines[:3] == [
        "os,cpu,gpu,ram,kernel,driver,cpuscheduler",
        "Linux,'='A' B,'fps,16777216,6.1,Mesa (LLVM 15 256 bits),",
        COLUMNS,
    ]
    rows = list(csv.DictReader(lines[2:]))
    assert [float(row["frametime"]) for row in rows] == pytest.approx(lengths, abs=1.5e-6)
    assert [float(row["fps"]) for row in rows] == pytest.approx([1000 / length for length in lengths], abs=1e-4)
    assert [row["cpu_load"] for row in rows] == [""] * 9 + ["12.5"] * 20 + [""] * 20 + ["50"] * 51
    assert {(row["ram_used"], row["gpu_power"]) for row in rows} == {("1.5", "")}
    assert int(rows[-1]["elapsed"]) == pytest.approx(sum(lengths) * 1e6, abs=1000)


def test_a_round_trip_keeps_the_figures():
    write_log(2000)
    convert("run.csv", "--output", "out.csv")
    assert_same_figures("run.csv", "out.csv")
    assert convert("out.csv", "--format", "mangohud").stdout == Path("out.csv").read_text()


@pytest.mark.parametrize("log", OTHERS, ids=lambda log: log.name)
def test_other_tools_logs_are_converted(log):
    convert(log, "--output", "out.csv")
    assert_same_figures(log, "out.csv")
    assert len(trace_of(log)["Frames"]) == len(Path("out.csv").read_text().splitlines()) - 3


@pytest.mark.parametrize(
    "rows, tools",
    [
        (17, ["CapFrameX", "mangoplot"]),
        (18, ["mangoplot"]),
        (9_999, ["mangoplot"]),
        (10_000, []),
        pytest.param(500_000, [], marks=pytest.mark.full),
        pytest.param(500_001, ["FlightlessSomething"], marks=pytest.mark.full),
    ],
)
def test_it_says_which_tools_will_not_take_the_result(rows, tools):
    log = "frame,time_s,frame_ms\n" + "".join(f"{frame},{frame / 100},10\n" for frame in range(1, rows + 1))
    told = convert("--format", "mangohud", "-", input=log).stderr
    assert [line.split()[1] for line in told.splitlines() if " will " in line] == tools


def test_a_frame_of_no_length_is_left_out_with_a_word():
    done = convert("--format", "mangohud", "-", input="frame,time_s,frame_ms\n1,0.01,10\n2,0.01,0\n3,0.03,20\n")
    assert [line.split(",")[0] for line in done.stdout.splitlines()[3:]] == ["100", "50"]
    assert "left out: 1 of 3" in done.stderr


def test_a_trace_has_frames_hitches_markers_and_counters():
    lengths = write_log(lost=[80, 81])
    tracks = trace_of("run.csv")
    frames = [event for event in tracks["Frames"] if event["name"] == "frame"]
    assert [frame["dur"] / 1000 for frame in frames] == pytest.approx(lengths, abs=0.002)
    assert [frame["args"].get("gpu_ms") for frame in frames[:4]] == [4, None, 4, None]
    assert [part["dur"] for part in tracks["Frames"] if part["name"] == "previous present"] == [1000] * 96
    (hitch,) = tracks["Hitches"]
    assert (hitch["name"], hitch["ts"], hitch["dur"]) == ("waited for a CPU", frames[39]["ts"], frames[39]["dur"])
    assert [hitch["args"][name] for name in ("running_ms", "waiting_ms", "blocked_ms")] == [9, 70.5, 0.5]
    assert hitch["args"]["culprit"][::2] == "c1"
    assert [(marker["name"], marker["ts"]) for marker in tracks["Markers"]] == [(MARKER, frames[59]["ts"])]
    assert [section["name"] for section in tracks["Sections"]] == ["run.csv", MARKER]
    assert tracks["cpu_load_pct"] == [(frames[9]["ts"], 12.5), (frames[49]["ts"], 50)]
    assert [(gap["name"], gap["ts"]) for gap in tracks["Missing values"]] == [("cpu_load_pct", frames[29]["ts"])]
    assert (tracks["present_ms"], tracks["ram_used_mib"]) == ([(0, 1)], [(0, 1536)])


def test_to_is_both_a_format_and_an_end():
    write_log()
    assert len(convert("run.csv", "--to", MARKER, "--format", "mangohud").stdout.splitlines()) == 3 + 59
    assert not trace_of("run.csv", "--from", MARKER)["Hitches"]


def test_samples_make_a_trace_and_no_csv():
    Path("samples.csv").write_text("time_s,cpu_temp_c\n0,-0.25\n1,-0.25\n2,40\n3,40\n")
    assert [value for _, value in trace_of("samples.csv")["cpu_temp_c"]] == [-0.25, 40]
    assert "no frames" in convert("samples.csv", "--output", "out.csv", status=1).stderr
    assert not Path("out.csv").exists()


def test_nothing_is_overwritten_or_left_half_written():
    write_log()
    before = Path("run.csv").read_bytes()
    assert "File exists" in convert("run.csv", "--output", "run.csv", status=1).stderr
    assert Path("run.csv").read_bytes() == before
    convert("missing.csv", "--output", "out.json", status=1)
    limited = ["prlimit", "--fsize=1000", FRAMEGLASS, "convert", "run.csv", "--output", "out.json"]
    assert "cannot write out.json" in run(*limited, status=1).stderr
    assert sorted(os.listdir()) == ["run.csv", "run.csv.frameglass.ini"]


@pytest.mark.parametrize(
    "words, text",
    [
        ([], "needs a log"),
        (["a.csv"], "--format mangohud or perfetto"),
        (["a.csv", "--format", "perfeto"], "mangohud or perfetto, not 'perfeto'"),
        (["a.csv", "--output", "--format", "perfetto"], "--output needs a value"),
        (["a.csv", "--output", "b.txt"], ".csv or .json"),
        (["a.csv", "--format", "perfetto", "--", "b.csv"], "unexpected argument 'b.csv'"),
    ],
)
def test_wrong_usage_is_named(words, text):
    assert text in convert(*words, status=2).stderr
