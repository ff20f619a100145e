"""`frameglass report`, with NumPy as the judge of its statistics."""

import csv
import json
import os
import pty
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import LOG, about, captures, play, run
from rig import FRAMEGLASS, SHARED, read_log

REAL_LOGS = SHARED / "data" / "logs"
UTF8 = {"LC_ALL": "C.UTF-8"}
PER_FRAME = ["low_1pct_fps", "low_0_1pct_fps", "p50_frame_ms", "p99_frame_ms", "max_frame_ms", "frame_to_frame_ms"]


def write_log(frame_ms, path=LOG, side=None, keep=lambda frame: True, **columns):
    """A column is a list or a dict, by the place in `frame_ms`."""
    columns = {name: cells if isinstance(cells, dict) else dict(enumerate(cells)) for name, cells in columns.items()}
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["frame", "time_s", "frame_ms", "stream", *columns])
        writer.writerow([0, "0.000000", "", 0, *(cells.get(-1, "") for cells in columns.values())])
        for i, (ms, end_ms) in enumerate(zip(frame_ms, np.cumsum(frame_ms))):
            if keep(i + 1):
                own = [i + 1, f"{end_ms / 1000:.6f}", f"{ms:.6f}", 0]
                writer.writerow(own + [cells.get(i, "") for cells in columns.values()])
    if side:
        Path(f"{path}.frameglass.ini").write_text("[log]\nformat = 1\n" + side)
    return path


def text(*arguments, env=UTF8, **details):
    return run(FRAMEGLASS, "report", *arguments, env=env, **details).stdout


def report(*arguments):
    (only,) = json.loads(text(*arguments, "--json"))
    assert {name for name, value in only.items() if value is None} >= set(only["missing"])
    return only


def by_numpy(frame_ms):
    ms = np.asarray(frame_ms, dtype=float)
    ordered = np.sort(ms)
    expected = {
        "frames": len(ms),
        "duration_s": ms.sum() / 1000,
        "avg_fps": 1000 / ms.mean(),
        "mean_frame_ms": ms.mean(),
        "max_frame_ms": ms.max(),
        "stddev_frame_ms": ms.std(),
        "frame_to_frame_ms": np.abs(np.diff(ms)).mean() if len(ms) > 1 else None,
        "low_1pct_fps": 1000 / ordered[len(ms) // -100 :].mean(),
        "low_0_1pct_fps": 1000 / ordered[len(ms) // -1000 :].mean(),
    }
    for name, thousandths in {"p50": 500, "p95": 950, "p99": 990, "p99_9": 999}.items():
        # Just under the share, which as a float may lie above it.
        expected[f"{name}_frame_ms"] = np.quantile(ms, thousandths / 1000 - 1e-12, method="inverted_cdf")
    return expected


def assert_has(figures, expected, rel=2e-6):
    assert {name: figures[name] for name in expected} == pytest.approx(expected, rel=rel, abs=2e-6)


def graph_of(output):
    return [line[12:].ljust(68) for line in output.splitlines() if line[11:12] in ("┤", "│", "+", "|")][:6]


def test_statistics_are_numpys():
    random = np.random.default_rng(9)
    runs = [random.lognormal(2, 0.7, count).round(6) for count in (1, 2, 99, 100, 101, 1000, 1001, 12345)]
    runs += [[1, 4] * 500, [16.5] * 300, random.choice([5, 5, 5, 7, 40], 2050), [8] * 297 + [30] * 4, [0, 0, 3]]
    paths = [write_log(frame_ms, f"{i}.csv") for i, frame_ms in enumerate(runs)]
    reports = json.loads(text("--json", *paths))
    assert [one["log"] for one in reports] == paths
    for one, frame_ms in zip(reports, runs):
        assert_has(one, by_numpy(frame_ms))
    assert reports[8]["avg_fps"] == 400 and reports[8]["frame_to_frame_ms"] == 3
    assert reports[0]["missing"]["frame_to_frame_ms"] == "there is only one frame"


def test_a_games_log_agrees_with_numpy_and_with_the_games_own_summary():
    play("game", 150, "1,2,3", "exit")
    rows = [row for row in read_log(LOG) if row["frame_ms"]]
    figures = report(LOG)
    assert_has(figures, by_numpy([row["frame_ms"] for row in rows]))
    assert_has(figures, {"mean_cpu_ms": np.mean([float(row["cpu_ms"]) for row in rows if row["cpu_ms"]])})
    assert figures["hitches"] == sum(bool(row["cause"]) for row in rows)
    assert_has(figures, {name: float(value) for name, value in about()["summary"].items() if name != "stream"}, 6e-4)
    assert figures["setup"]["kernel"] == os.uname().release and figures["program"] == "game"


@pytest.mark.parametrize("row", captures("logs", "{file}-{application}"))
def test_other_tools_logs(row):
    arguments = [REAL_LOGS / row["file"], *(["--app", row["application"]] if row["application"] else [])]
    figures = report(*arguments)
    output = text(*arguments)
    assert max(map(len, output.splitlines())) <= 80
    if "bogus" not in row["note"]:
        columns = {"frames": "rows", "mean_frame_ms": "mean_ms", "avg_fps": "fps_from_mean"}
        columns |= {f"{name}_frame_ms": f"{name}_ms" for name in ("p50", "p99", "max")}
        assert_has(figures, {name: float(row[column]) for name, column in columns.items()}, 2e-5)
        return
    rest = int(row["rows"]) - 1
    mean_ms = (float(row["mean_ms"]) * (rest + 1) - float(row["max_ms"])) / rest
    assert_has(figures, {"frames": rest, "avg_fps": 1000 / mean_ms}, 2e-5)
    assert figures["notes"] and "\nNotes\n" in output
    assert figures["sampled"] == ("sampled" in row["note"]) == ("is sampled" in output)
    assert all((figures[name] is None) == figures["sampled"] for name in [*PER_FRAME, "hitches"])


def test_hitches_by_cause():
    spikes = {100: (50, "shader"), 200: (110, "preempted"), 300: (40, "shader"), 400: (25, "io")}
    frame_ms = [spikes.get(i, (10,))[0] for i in range(600)]
    write_log(frame_ms, cause={i: cause for i, (_, cause) in spikes.items()}, culprit={200: "cc1"})
    figures = report(LOG)
    assert_has(figures, {"hitches": 4, "hitches_per_min": 4 * 60000 / sum(frame_ms), "hitch_lost_ms": 185})
    assert figures["hitches_by_cause"] == {
        "preempted": {"hitches": 1, "lost_ms": 100},
        "io": {"hitches": 1, "lost_ms": 15},
        "shader": {"hitches": 2, "lost_ms": 70},
    }
    assert [hitch["frame_ms"] for hitch in figures["longest_hitches"]] == [110, 50, 40, 25]
    assert re.search(r"(?s)preempted .*shader .*io .*110.0 ms at +2.15 s +CPU taken by cc1", text(LOG))


def test_bounds_times_sensors_and_energy():
    frame_ms = np.array([5] * 200 + [20] * 150)  # 1 s, and 3 s
    watts = [40] * 200 + [100] * 150
    gpu_ms = {i: 3 + i % 2 for i in range(100)}
    bound = [""] * 35 + ["cpu"] * 140 + ["gpu"] * 105 + ["limit"] * 70
    side = "[graphics]\ndevice = NVIDIA GeForce RTX 4070\n"
    write_log(
        frame_ms, side=side, cpu_ms=frame_ms / 2, gpu_ms=gpu_ms, bound=bound, cpu_power_w=[30] * 350, gpu_power_w=watts
    )
    figures = report(LOG)
    shares = {"cpu": 40, "gpu": 30, "limit": 20, "display": 0, "unknown": 10}
    assert_has(figures, {f"bound_{name}_pct": share for name, share in shares.items()})
    assert_has(figures, {"mean_cpu_ms": frame_ms.mean() / 2, "mean_gpu_ms": 3.5, "mean_gpu_span_ms": None})
    power = {"mean": np.average(watts, weights=frame_ms), "least": 40, "peak": 100, "covered_pct": 100}
    assert_has(figures["sensors"]["gpu_power_w"], power, 0.01)
    energy = {"cpu_": 30 * frame_ms.mean(), "gpu_": np.mean(watts * frame_ms)}
    energy[""] = sum(energy.values())
    assert_has(figures, {f"{part}energy_mj_per_frame": mj for part, mj in energy.items()}, 0.01)
    assert "CPU 40.0%, GPU 30.0%, vsync or limiter 20.0%, unknown 10.0%" in text(LOG)

    write_log(frame_ms, side=side, cpu_power_w=[30] * 350, gpu_power_w=watts[:200])
    figures = report(LOG)
    assert figures["gpu_energy_mj_per_frame"] is None and "too little" in figures["missing"]["energy_mj_per_frame"]
    assert figures["bound_unknown_pct"] is None
    assert re.search(r"(?s)GPU power +40.0 W +40.0 W +in 2\d% of the time.*too little", text(LOG))


def test_sections_and_trimming():
    frame_ms = np.random.default_rng(3).uniform(2, 15, 900).round(3)
    write_log(frame_ms, marker={200: "forest", 650: "boss"})
    sections = report(LOG)["sections"]
    assert [section["name"] for section in sections] == [None, "forest", "boss"]
    for section, part in zip(sections, np.split(frame_ms, [200, 650])):
        assert_has(section, by_numpy(part))
    trimmed = report(LOG, "--from", "forest", "--to", "boss")
    assert trimmed["trimmed"]
    assert_has(trimmed, by_numpy(frame_ms[200:650]))
    assert re.search(rf"\n  forest .* {sections[1]['avg_fps']:.1f} ", text(LOG))

    write_log([10] * 500)
    assert report("--from", "1s", LOG, "--to", "3s")["frames"] == pytest.approx(200, abs=1)
    assert "Trimmed" in text("--from", "1s", LOG)


def test_thousands_of_sections_stay_short():
    write_log([19 if i == 1234 else 5 for i in range(2000)], marker=[f"wave {i}" for i in range(2000)])
    output = text(LOG)
    assert output.count("\n") < 50 and "slowest of 2000" in output
    assert re.search(r"Sections.*\n  wave 1234 ", output)
    assert len(report(LOG)["sections"]) == 2000


def test_a_thinned_log_has_only_the_games_own_lows():
    frame_ms = [50 if i == 504 else 10 for i in range(1000)]
    whole = by_numpy(frame_ms) | {"hitches": 1}
    summary = {name: whole[name] for name in "frames duration_s avg_fps low_1pct_fps low_0_1pct_fps".split()}
    summary |= {"p99_frame_ms": 10, "hitches": 1}

    def thin(side):
        side = "interval_s = 0.1\n[graphics]\napi = OpenGL\n" + side
        write_log(frame_ms, side=side, keep=lambda frame: frame % 10 == 0 or frame in (1, 505), cause={504: "io"})

    thin("[summary]\nstream = 0\n" + "".join(f"{name} = {value}\n" for name, value in summary.items()))
    figures = report(LOG)
    assert figures["sampled"] and figures["from_summary"] and figures["p50_frame_ms"] is None
    assert_has(figures, summary)
    assert "is sampled" in text(LOG)
    trimmed = report(LOG, "--from", "6s")
    assert all(trimmed[name] is None for name in PER_FRAME) and trimmed["avg_fps"] == pytest.approx(100, rel=0.02)
    thin("")
    figures = report(LOG)
    assert all(figures[name] is None for name in PER_FRAME)
    assert_has(figures, {name: whole[name] for name in ("frames", "avg_fps", "hitches")})


def test_a_log_of_the_system_has_sensors():
    LOG.write_text("time_s,cpu_load_pct,ram_used_mib\n" + "".join(f"{i},{10 * i},512\n" for i in range(1, 6)))
    figures = report(LOG)
    assert figures["frames"] is None and figures["missing"]["avg_fps"] == "the log has no frames"
    assert figures["sensors"]["ram_used_mib"]["mean"] == 512 and figures["sensors"]["cpu_load_pct"]["peak"] == 50
    output = text(LOG)
    assert re.search(r"cpu_load_pct .* 50.0%", output) and "low" not in output


@pytest.mark.parametrize("at, ms, column", [(0, 5, 0), (10_100, 19, 34), (19_999, 5, 67)])
def test_the_graph_loses_no_spike(at, ms, column):
    write_log([ms if i == at else 1 for i in range(20_000)])
    for locale, full in (("C.UTF-8", "█▲"), ("C", "#^")):
        output = text(LOG, env={"LC_ALL": locale})
        rows = graph_of(output)
        assert rows[0] == (" " * column + full[ms > 6]).ljust(68) and " " not in rows[-1]
        assert output.isascii() == (locale == "C") and "slowest 1 % of frames" in output


def on_terminal(**env):
    master, slave = pty.openpty()
    with subprocess.Popen([FRAMEGLASS, "report", LOG], stdout=slave, env=UTF8 | env), open(master, "rb", 0) as screen:
        os.close(slave)
        output = b""
        try:
            while part := screen.read(65536):
                output += part
        except OSError:  # how a terminal ends
            pass
    return output.decode().replace("\r", "")


def test_names_stay_text_and_colour_needs_a_terminal():
    hostile = "\x1b[2J\u202e漢字" + "x" * 70
    side = f"[game]\nprogram = {hostile}\n"
    write_log([10] * 50 + [90] * 2, side=side, marker={9: hostile}, cause={50: "worker"}, culprit={50: "\x1b[2Jjob"})
    plain = text(LOG)
    assert "漢字" in plain and "\x1b" not in plain and "\u202e" not in plain
    assert max(len(line.replace("漢字", "wide")) for line in plain.splitlines()) <= 80
    assert on_terminal(TERM="xterm", NO_COLOR="1") == on_terminal(TERM="dumb") == plain
    coloured = on_terminal(TERM="xterm")
    assert coloured != plain == re.sub(r"\x1b\[[\d;]+m", "", coloured)


def test_several_logs_and_a_bad_one():
    paths = [write_log([ms] * 20, f"{ms}.csv") for ms in (1, 2, 4, 5, 8, 10)]
    Path("bad.csv").write_text("not a log\n")
    done = run(FRAMEGLASS, "report", paths[0], "bad.csv", *paths[1:], status=1)
    assert "bad.csv" in done.stderr and done.stderr.count("\n") == 1
    assert re.findall(r"Average, FPS +(.*)", re.sub(" +", " ", done.stdout)) == [
        "1000.0 500.0 250.0 200.0 125.0",
        "100.0",
    ]
    assert [one["avg_fps"] for one in json.loads(text("bad.csv", *paths[:2], "--json", status=1))] == [1000, 500]
    assert not text("--json", "bad.csv", status=1)


def test_a_page_is_written_beside_the_text_and_over_no_log():
    log = write_log([10] * 20).read_text()
    assert text(LOG, "--html", "run.html") == text(LOG) and "<html" in Path("run.html").read_text()
    assert not text(LOG, "--html", LOG, status=1) and LOG.read_text() == log


def test_the_command_line():
    write_log([10] * 20, "--json")
    assert "20 frames" in text("--", "--json") and "20 frames" in text("-", input=Path("--json").read_text())
    assert "example:" in text("--help")
    for wrong in ([], ["a", "--jsno"], ["a", "--from"], ["--folded", "x", "a", "b"], ["--json", "--folded", "-", "a"]):
        assert not text(*wrong, status=2)


def test_the_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "report.md").read_text()
    assert [name for name in report(write_log([10])) if f"`{name}`" not in manual] == []
