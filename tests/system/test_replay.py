"""`monitor --replay`, driven in tmux."""

# flake8: noqa: F811

import re
from pathlib import Path

import pytest
from helpers import run
from rig import FRAMEGLASS
from terminals import tmux  # noqa: F401
from test_convert import OTHERS

REPLAY = [FRAMEGLASS, "monitor", "--replay"]
HITCHES = {1000: (60, "shader", ""), 3000: (210, "preempted", "cc1")}


def write_log(frames=4000):
    """Frames of 10 ms, but for the hitches. From frame 2000, which has a marker, the CPU is at 70 degrees."""
    lines, time_ms = ["frame,time_s,frame_ms,cpu_ms,cause,culprit,running_ms,marker,cpu_temp_c", "0,0,,,,,,,50"], 0
    for frame in range(1, frames + 1):
        length, cause, culprit = HITCHES.get(frame, (10, "", ""))
        time_ms += length
        rest = f"{cause},{culprit},{'7.5' * bool(cause)},{'boss' * (frame == 2000)},{50 + 20 * (frame >= 2000)}"
        lines.append(f"{frame},{time_ms / 1000},{length},{length - 1},{rest}")
    Path("run.csv").write_text("\n".join(lines) + "\n")
    Path("run.csv.frameglass.ini").write_text("[log]\nformat=1\n[machine]\ncpu=Zilog Z80\n")


def test_the_cursor_goes_to_hitches_markers_frames_and_times(tmux):
    write_log()
    tmux.start(*REPLAY, "run.csv")
    screen = tmux.screen_with(r"(?s)waited for a CPU.*shader compile.*▼boss.*Average +99.4 FPS.*Frames +4000 ")
    assert len(re.findall("▲+", screen.split("cpu_ms")[0])) == 2
    for keys, wanted in [
        (["n"], r"(?s)Frame 1000 .*Frame time +60.00 ms.*shader compile"),
        (["n"], r"(?s)Frame 3000 .*CPU taken by cc1.*ran +7.5 ms.*CPU time +209.00 ms"),
        (["n"], "There is no later hitch"),
        (["M"], r"(?s)Frame 2000 .*CPU temperature +70°C.*Marker: boss"),
        ([","], r"(?s)Frame 1999 .*CPU temperature +50°C"),
        (["w", "Right", "Left"], "Frame 3000 "),
        (["t", "0:05.005", "Enter"], r"(?s)REPLAY 0:05.005.*Frame 501 "),
        (["+"] * 12, r"(?s)In view \S+ 0:00.040.*Average +100.0 FPS.*Frames +5 "),
        (["Right"], "Frame 502 "),
        (["0", "End"], r"(?s)Frame 4000 .*Frames +4000 "),
    ]:
        tmux.press(*keys)
        tmux.screen_with(wanted)
    tmux.click("▲")
    tmux.screen_with("Frame 1000 ")
    tmux.click("▲", button=64)
    tmux.screen_with(r"In view \S+ 0:20.125")


def test_it_plays_to_the_end(tmux):
    write_log()
    tmux.start(*REPLAY, "run.csv")
    tmux.screen_with("REPLAY 0:00.000")
    tmux.press("Space")
    tmux.screen_with(r"PLAYING 0:\d\d.\d?\d?[1-9]")
    tmux.press("t", "40.2", "Enter")
    tmux.screen_with(r"(?s)REPLAY 0:40.250.*Frame 4000 ")


def test_hitches_metrics_and_the_machine_have_pages(tmux):
    write_log()
    with open("run.csv", "a") as log:
        log.write("4001,40.26,1")
    tmux.start(*REPLAY, "run.csv", "--page", "hitches")
    for keys, wanted in [
        ([], r"60.0 ms +■ shader compile.*\n.*210.0 ms +■ waited for a CPU +cc1"),
        (["o"], r"(?s)Frame 3000 .*210.0 ms +■.* 60.0 ms +■"),
        (["/", "shad", "Enter", "Enter"], r"(?s)Frame 1000 .*Hitches +1 "),
        (["/", "temp", "Enter", "Enter"], r"\* cpu_temp_c +50°C"),
        (["0", "1"], r"cpu_temp_c 50°C.*min 50°C  max 70°C"),
        (["4"], r"(?s)Notes.*cut.*Zilog Z80"),
        (["?"], "Go to the next or the previous hitch"),
    ]:
        tmux.press(*keys)
        assert "Processes" not in tmux.screen_with(wanted)


def test_any_size_works_in_ascii(tmux):
    write_log()
    tmux.start("NO_COLOR=1", *REPLAY, "run.csv", locale="C")
    assert tmux.screen_with(r"Frames +4000 ").isascii()
    assert not re.search(r"\x1b\[[0-9;]*[34]8;", tmux("capture-pane", "-p", "-e"))
    for size in [(1, 1), (2, 40), (15, 4), (200, 2), (700, 13)]:
        tmux.resize(*size)
        tmux.press(*"2n+l3h-4?x1")
    tmux.resize(80, 24)
    tmux.press("0", "Home", "n")
    assert tmux.screen_with(r"(?s)Frame 1000 .*Frames +4000 ").isascii()


def test_the_statistics_of_many_frames_follow(tmux):
    write_log(250_000)
    tmux.start(*REPLAY, "run.csv")
    tmux.screen_with(r"(?s)waited for a CPU.*▲.*Slowest frame +210.00 ms.*Frames +250000 ")
    tmux.press("End", "+")
    tmux.screen_with(r"(?s)Hitches +0 .*Frames +12501\d ")


def test_a_log_of_samples_has_graphs(tmux):
    Path("samples.csv").write_text("time_s,cpu_load_pct\n" + "".join(f"{time},{time}\n" for time in range(1, 61)))
    tmux.start(*REPLAY, "samples.csv")
    tmux.screen_with(r"cpu_load_pct.*max 60.0%")
    tmux.press("n", "m", "w", ".", "+", "End")
    tmux.screen_with(r"CPU load +60.0%")
    tmux.press("2")
    tmux.screen_with("The log has no frames")


@pytest.mark.full
@pytest.mark.parametrize("log", OTHERS, ids=lambda log: log.name)
def test_other_tools_logs_are_shown(tmux, log):
    tmux.start(*REPLAY, log)
    tmux.screen_with(r"Average +\d+\.\d FPS")


def test_a_pipe_gets_the_report():
    write_log()
    report = run(FRAMEGLASS, "report", "--from", "boss", "run.csv").stdout
    assert "100" in report and run(*REPLAY, "run.csv", "--from", "boss").stdout == report


@pytest.mark.parametrize(
    "words, text",
    [
        (["--replay", "run.csv", "--pid", "1"], "do not go with --replay"),
        (["--replay", "run.csv", "--page", "processes"], "graphs, hitches, metrics or log"),
        (["--from", "1s"], "need --replay"),
    ],
)
def test_wrong_usage_is_named(words, text):
    assert text in run(FRAMEGLASS, "monitor", *words, status=2).stderr
