"""Logs of every format, whole, saved again and damaged, as `report` reads them."""

import csv
import gzip
import io
import json
import os
import pty
import random
import re
import select
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, about, captures, play, run
from rig import FRAMEGLASS, SHARED, started

REAL = SHARED / "data" / "logs"
SIDE = Path(f"{LOG}.frameglass.ini")
DRAW = random.Random(9)
LENGTHS = [1250.5 if i == 40 else round(DRAW.uniform(8, 12), 3) for i in range(120)]
ENDS = [sum(LENGTHS[: i + 1]) / 1000 for i in range(len(LENGTHS))]


def ours():
    rows = [["frame", "time_s", "frame_ms", "stream", "cause", "marker", "gpu_temp_c"], ["0", "0.000000", "", "0"]]
    rows[1] += [""] * 3
    for i, (ms, end) in enumerate(zip(LENGTHS, ENDS)):
        rows.append([f"{i + 1}", f"{end:.6f}", f"{ms:.6f}", "0", "io" * (i == 40), "'=a; b" * (i == 60), "61.5"])
    return rows


def mangohud(scale=1, step=1):
    rows = [["os", "cpu", "gpu", "ram", "kernel", "driver", "cpuscheduler"], ["Linux", "Zen", "Arc", "16777216"]]
    rows.append(["fps", "frametime", "gpu_temp", "elapsed"])
    rows += [[f"{1000 / ms:g}", f"{ms * scale:.10g}", "61", f"{end * 1e9:.0f}"] for ms, end in zip(LENGTHS, ENDS)][
        ::step
    ]
    return rows


def presentmon():
    rows = [["Application", "ProcessID", "SwapChainAddress", "TimeInSeconds", "MsBetweenPresents", "MsGPUActive"]]
    for i, (ms, end) in enumerate(zip(LENGTHS, ENDS)):
        rows.append(["Game.exe", "7", "0x00A0", f"{end:.6f}", f"{ms:.3f}", "NA" if i % 2 else "3.000"])
        rows += [["dwm.exe", "8", "0x00B0", f"{end:.6f}", "20.000", "1.000"]] * (i % 4 == 0)
    return rows


def text_of(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def save(content):
    content = text_of(content) if isinstance(content, list) else content
    LOG.write_bytes(content.encode() if isinstance(content, str) else content)
    return LOG


def report(path, *options, **details):
    return json.loads(run(FRAMEGLASS, "report", "--json", *options, path, **details).stdout)[0]


def refusal(path, *options, status=1):
    return run(FRAMEGLASS, "report", *options, path, status=status).stderr


def notes(result):
    return " ".join(result["notes"])


def respell(rows, spell):
    return [[spell(cell) if re.fullmatch(r"\d+(\.\d+)?", cell) else cell for cell in row] for row in rows]


def with_commas(cell):
    return cell.translate(str.maketrans(".,", ",."))


def grouped(cell):
    return f"{float(cell):,.{len(cell.partition('.')[2])}f}"


def from_header(rows, change):
    first = 2 * (rows[0][0] == "os")
    return rows[:first] + [change(row) for row in rows[first:]]


@pytest.mark.parametrize("row", captures("logs", "{file}-{application}"))
def test_real_logs_have_their_known_figures(row):
    result = report(REAL / row["file"], *["--app", row["application"]] * bool(row["application"]))
    frames, mean_ms = int(row["rows"]), float(row["mean_ms"])
    assert result["format"].lower() == row["file"].split("-")[0]
    assert result["sampled"] == ("sampled" in row["note"])
    if "bogus" in row["note"]:
        assert "first frame is left out" in notes(result)
        frames, mean_ms = frames - 1, (mean_ms * frames - float(row["max_ms"])) / (frames - 1)
    else:
        for figure in "p50", "p99", "max":
            assert result[f"{figure}_frame_ms"] == pytest.approx(float(row[f"{figure}_ms"]), abs=1e-4)
    assert result["mean_frame_ms"] == pytest.approx(mean_ms, abs=1e-4)
    assert result["sampled"] or result["frames"] == frames


SPELLINGS = {
    "german": lambda rows: "\ufeff" + text_of(respell(rows, with_commas), delimiter=";", lineterminator="\r\n"),
    "quoted commas": lambda rows: text_of(respell(rows, with_commas)),
    "tabs and CR": lambda rows: text_of(rows, delimiter="\t", lineterminator="\r"),
    "all quoted": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL),
    "titles": lambda rows: 'sep=;\nOn a 27" screen;;\n\n' + text_of(rows, delimiter=";"),
    "empty rows": lambda rows: text_of(rows[:9] + [[], [""] * 7] + rows[9:] + [[""] * 12, []]),
    "trailing separators": lambda rows: text_of([row + ["", ""] for row in rows]),
    "moved columns": lambda rows: text_of(from_header(rows, lambda row: row[::-1])),
    "a column of remarks": lambda rows: text_of(from_header(rows, lambda row: ["two\nlines"] + row)),
    "scientific": lambda rows: text_of(respell(rows, lambda cell: f"{float(cell):.11E}")),
    "thousands": lambda rows: text_of(respell(rows, grouped)),
    "german thousands": lambda rows: text_of(respell(rows, lambda cell: with_commas(grouped(cell))), delimiter=";"),
    "no last line end": lambda rows: text_of(rows)[:-1],
}


@pytest.mark.parametrize("make", [ours, mangohud, presentmon])
def test_a_log_saved_again_gives_the_same_report(make):
    expected = report(save(make()))
    assert (expected["frames"], expected["hitches"], expected["max_frame_ms"]) == (120, 1, 1250.5)
    for name, spell in SPELLINGS.items():
        assert report(save(spell(make()))) == expected, name


def test_points_taken_for_thousands_are_refused():
    sensors = [["time_s", "cpu_load_pct", "cpu_temp_c"], ["0.500000", "12.0", "61.500"]]
    for rows in sensors, mangohud(), presentmon():
        misread = respell(rows, lambda cell: re.sub(r"^(\d{1,3})\.(\d{3})$", r"\1\2", cell))
        assert "a spreadsheet" in refusal(save(text_of(misread, delimiter=";")))


def test_mangohuds_unit_and_sampling_are_told_from_the_data():
    expected = report(save(mangohud()))["avg_fps"]
    old = mangohud(scale=1000)
    for rows in old, from_header(old, lambda row: row[1:]), from_header(old, lambda row: [row[0], row[3]]):
        assert report(save(rows))["avg_fps"] == pytest.approx(expected, rel=1e-5)
    assert "cannot be told" in refusal(save(from_header(old, lambda row: row[1:3])))
    sampled = report(save(mangohud(step=7)))
    assert sampled["sampled"] and sampled["low_1pct_fps"] is None and sampled["hitches"] is None


def test_the_program_and_the_stream_are_chosen_and_named():
    result = report(save(presentmon()))
    assert result["program"] == "Game.exe" and "dwm.exe (30 frames)" in notes(result)
    assert report(LOG, "--app", "DWM")["frames"] == report(LOG, "--stream", "0xb0")["frames"] == 30
    assert "it has Game.exe (120 frames), dwm.exe (30 frames)" in refusal(LOG, "--app", "gam")
    save(ours() + [[i, 3 + i / 50, 20, 1] for i in range(5)])
    assert "stream 0" in notes(report(LOG)) and report(LOG, "--stream", "1")["frames"] == 5
    assert "it has 0 (120 frames), 1 (5 frames)" in refusal(LOG, "--stream", "2")


def test_trimming():
    save(ours())
    assert report(LOG, "--from", "=a; b")["frames"] == report(LOG, "--from", "0", "--to", "=a; b")["frames"] == 60
    assert report(LOG, "--to", "1s")["frames"] == 40
    assert "its markers are =a; b" in refusal(LOG, "--from", "boss")
    assert "nothing between" in refusal(LOG, "--from", "1m")
    assert "not after" in refusal(LOG, "--from", "2s", "--to", "1s", status=2)


@pytest.mark.parametrize("make, column", [(ours, 2), (mangohud, 1), (presentmon, 4)])
def test_damaged_rows_are_never_taken_silently(make, column):
    rows = make()
    head, body = rows[:3], rows[3:]
    assert "sorted" in refusal(save(head + sorted(body, key=lambda row: float(row[column]))))
    assert "sorted" in refusal(save(head + body[::-1]))
    assert "joined" in refusal(save(rows + body))
    assert f"line {len(rows) + 1}: another log starts" in refusal(save(rows + rows))
    assert "line 10 is not a whole row" in refusal(save(rows[:9] + [rows[9][:1]] + rows[10:]))
    assert "line 10: it has" in refusal(save(rows[:9] + [rows[9] + rows[10]] + rows[11:]))
    cut = report(save(text_of(rows[:-1]) + ",".join(rows[-1][: column + 1])[:-2]))
    assert cut["frames"] == 119 and "cut off" in notes(cut)
    for value, why in ("-5", "negative"), ("inf", "infinite"), ("1.Mai", "not a number"), ("9,5", "decimal point"):
        rows[9][column] = value
        assert re.search(f"line 10: .* is '{value}', .*{why}", refusal(save(rows)))
    rows[9][column] = "NaN"
    result = report(save(rows))
    assert result["frames"] == 119 and "1 row, from line 10" in notes(result)


def test_missing_rows_are_noted_or_make_a_sampled_log():
    rows = ours()
    assert "lack 3 frames" in notes(report(save(rows[:20] + rows[23:])))
    assert report(save(rows[:1] + rows[1::5]))["sampled"]
    assert "No frame accounts for 1.3 s" in notes(report(save(mangohud()[:43] + mangohud()[44:])))


def test_a_hitch_counts_though_its_cause_was_cleared():
    rows = ours()
    rows[42][4] = ""
    assert list(report(save(rows))["hitches_by_cause"]) == ["unknown"]
    run(FRAMEGLASS, "compare", LOG, "--fail-if", "hitches > 0", status=3)
    assert report(save([rows[0] + ["limiter_ms"]] + [row + ["1"] for row in rows[1:]]))["hitches"] == 0


def test_a_sampled_log_without_frame_numbers_has_an_estimate():
    rows = [["time_s", "frame_ms"]] + [[i / 10, 10] for i in range(1, 50)]
    result = report(save(rows))
    assert result["avg_fps"] == 100 and result["estimated"]
    assert "is an estimate" in " ".join(run(FRAMEGLASS, "report", LOG).stdout.split())


@pytest.mark.parametrize(
    "rows, frames, avg_fps",
    [
        ("1,0.01,10", 1, 100),
        ("0,5,\n1,5.01,10", 1, 100),
        ("1,0.010125,10.125\n2,0.02,9.875\n3,0.05,30", 3, 60),
        ("0,0,0\n1,0.01,10\n2,0.02,10\n", 2, 100),
        ("0,0,10\n1,0.01,10\n2,0.02,1980\n", 3, 1.5),
        ("0,0,1980\n1,1.98,10\n2,1.99,10\n", 3, 1.5),
    ],
)
def test_a_few_rows_from_a_script_are_a_log(rows, frames, avg_fps):
    result = report(save("frame,time_s,frame_ms\n" + rows))
    assert (result["frames"], result["avg_fps"], result["notes"]) == (frames, pytest.approx(avg_fps), [])


def test_capframexs_json_is_read():
    data = {"TimeInSeconds": [end - ENDS[0] for end in ENDS], "MsBetweenPresents": LENGTHS, "GpuActive": [3] * 120}
    capture = {"Info": {"ProcessName": "Game.exe", "GPU": 'A, "B\n', "Comment": None}, "Runs": [{"CaptureData": data}]}
    result, wanted = report("-", input="\ufeff" + json.dumps(capture)), report(save(presentmon()))
    for name in "program frames avg_fps low_1pct_fps hitches mean_gpu_ms mean_cpu_ms end_s".split():
        assert result[name] == wanted[name]
    assert (result["format"], result["setup"]["gpu"][:5], result["notes"]) == ("CapFrameX", 'A, "B', [])
    capture["Runs"] *= 200  # more than one buffer
    result = report(save(json.dumps(capture)))
    assert (result["frames"], result["end_s"]) == (24000, pytest.approx(200 * ENDS[-1])) and "200 runs" in notes(result)
    assert report(LOG, "--stream", "2")["frames"] == 120
    assert "cut off" in refusal(save(json.dumps(capture)[:900]))
    os.truncate(LOG, 65 << 20)
    assert "limit of 64 MiB" in refusal(LOG)
    data["MsBetweenPresents"] = LENGTHS[:-1] + ["9"]
    assert "run 1, frame 120: MsBetweenPresents" in refusal(save(json.dumps(capture)))
    data["GpuActive"] = [3]
    assert "run 1 lacks GpuActive" in refusal(save(json.dumps(capture)))


def test_what_is_no_log_is_named(tmp_path):
    whole = text_of(ours())
    for content, words in [
        ("", "is empty"),
        (whole.encode("utf-16"), "UTF-16"),
        (whole.encode("utf-16-le"), "UTF-16"),
        (gzip.compress(whole.encode()), "gzip"),
        (b"PK\3\4\x14\0", "xlsx"),
        ('{"Hash": "", "Runs": []}', "has no frames"),
        ('{"traceEvents": []}', "not CapFrameX's"),
        ("name,age\nAda,36\n", "is not a log"),
        ("0.1% Min FPS,1% Min FPS,Average FPS\n1,2,3", "MangoHud's summary"),
        (ours()[:1], "has no frames"),
        ([row[:2] + row[3:] for row in ours()], "but not frame_ms"),
        ([row + row[2:3] for row in ours()], "two columns are named frame_ms"),
        (whole + '121,9,"9\n122,9,9\n123,9,9\n', "line 123: a quote is never closed"),
        (whole.replace(",io,", ",moon,"), "line 43: cause is 'moon'"),
        (whole.replace("0.000000", ""), "line 2 is not a whole row: it has no time_s"),
        ("frame,time_s,frame_ms\n0,,\n1,1,9\n", "line 2 is not a whole row: it has no time_s"),
        (whole + "9" * 200_000, "limit of 128 KiB"),
        ("frame_ms" + "," * 2000 + "\n1\n", "limit of 1024"),
        ("Application,FrameTime\n" + "".join(f"a{i},1\n" for i in range(1001)), "limit of 1000"),
        ("frame_ms,marker\n" + "1,a\n" * 10_001, "limit of 10000"),
    ]:
        assert words in refusal(save(content))
    assert "is a folder" in refusal(tmp_path)


def test_the_file_beside_a_log_must_be_of_its_run():
    play("game", 60, 1, "exit")
    text, side, program = LOG.read_text(), SIDE.read_text(), about()["game"]["program"]
    rows = list(csv.reader(text.splitlines()))
    for content in text, SPELLINGS["german"](rows):
        result = report(save(content))
        assert (result["program"], result["notes"]) == (program, [])
        assert result["avg_fps"] == pytest.approx(float(about()["summary"]["avg_fps"]), rel=1e-4)
    assert report(save(text_of(rows[:40])[:-30]))["program"] == program
    other = report(save(ours()))
    assert other["program"] is None and "of another run" in notes(other)
    SIDE.write_text(side.partition("[summary]")[0])
    assert report(LOG)["program"] == program
    os.utime(LOG, (1e9, 1e9))
    assert "began after" in notes(report(LOG))
    SIDE.write_text("[log]\nformat = 1\ninterval_s = 1\n")
    assert "more rows than" in notes(report(LOG))
    SIDE.write_text(side.replace("format = 1", "format = 2"))
    assert "format 2" in refusal(LOG)


def test_a_slow_pipe_is_read_with_progress_on_a_terminal():
    assert report("-", input=text_of(ours()))["frames"] == 120
    screen, terminal = pty.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal}
    with started([FRAMEGLASS, "report", "--json", "-"], **pipes) as reader:
        reader.stdin.write(b"frame_ms\n")
        blocks = 0
        while not select.select([screen], [], [], 0.1)[0] and blocks < 300:
            blocks += bool(reader.stdin.write(b"16.66667\n" * 30_000))
        assert json.loads(reader.communicate()[0])[0]["frames"] == blocks * 30_000
    assert re.fullmatch(rb"(\rReading: \d+ MiB\x1b\[K)+\r\x1b\[K", os.read(screen, 1 << 16))
    os.close(screen)
    os.close(terminal)
