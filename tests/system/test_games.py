"""Real programs, with `./dev test --full`: the HUD is in their frames, and the log agrees with their own counters.

Screenshots are left in build/screenshots.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, about, assert_logged, keep_hud, run, snapshot, wait_for
from rig import FRAMEGLASS, SOURCE, read_log, screenshot, started

OUTPUT = Path("output")


@pytest.fixture
def play(display, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/games")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def play(command, until):
        """Plays until the output matches a pattern, and returns the match."""
        words = [FRAMEGLASS, "run", "--log", LOG, "stdbuf", "-oL", *command.split()]
        with OUTPUT.open("w") as output, started(words, stdout=output, stderr=subprocess.STDOUT):
            wait_for(lambda: LOG.exists() and len(read_log(LOG)) > 40, 120)
            keep_hud(command.split()[0], lambda: screenshot(display))
            match = wait_for(lambda: re.search(until, OUTPUT.read_text(errors="replace")), 300)
        assert "frameglass:" not in OUTPUT.read_text(errors="replace")
        return match

    return play


def logged_fps(first=0, last=None):
    times = [float(row["time_s"]) for row in read_log(LOG)][first:last]
    return (len(times) - 1) / (times[-1] - times[0])


def agree(name, own, logged, **tolerance):
    print(f"{name}: its own {own:.1f} FPS, the log's {logged:.1f}")
    assert logged == pytest.approx(own, **tolerance)


def test_glxgears(play):
    # Its first period includes the time before its first frame.
    match = play("glxgears", r"(\d+) frames in .*\n(\d+) frames in .* = ([\d.]+) FPS\n.*FPS")
    first, frames = int(match[1]), int(match[2])
    agree("glxgears", float(match[3]), logged_fps(first, first + frames), rel=0.005)


@pytest.mark.parametrize("program", ["glmark2", "glmark2-es2"])
def test_glmark2(play, program):
    match = play(f"{program} --benchmark build:duration=6", r"FPS: (\d+)")
    agree(program, float(match[1]), logged_fps(), rel=0.02)


def test_neverball(play):
    Path(".neverball").mkdir()
    Path(".neverball/neverballrc").write_text("player a\nstats 1\nvsync 0\n")
    # Each line has the mean frame time of about a second. The first includes loading.
    lines = play("neverball", r"(?m)(?:^ *\d+ +[\d.]+\n){12}")[0].splitlines()[1:-2]
    own_ms = [float(line.split()[1]) for line in lines]
    times = [float(row["time_s"]) for row in read_log(LOG)]
    first = next(frame for frame, time in enumerate(times) if time > 1)
    last = next(frame for frame, time in enumerate(times) if time > 1 + len(lines))
    agree("neverball", sum(1000 / ms for ms in own_ms) / len(own_ms), logged_fps(first, last), rel=0.05)


def test_openarena(play):
    settings = "+set r_fullscreen 0 +set r_mode 3 +set s_initsound 0 +set net_enabled 0 +set com_hunkMegs 512"
    match = play(
        f"openarena {settings} +set timedemo 1 +set nextdemo quit +demo demo088-test1",
        r"(\d+) frames [\d.]+ seconds ([\d.]+) fps",
    )
    agree("openarena", float(match[2]), logged_fps(first=-int(match[1])), rel=0.02)


def test_supertuxkart(play):
    """It reports physics steps as frames, so there is no counter to compare with."""
    options = (
        "--windowed --screensize=800x600 --no-sound --disable-addon-karts --disable-polling --disable-dynamic-lights"
    )
    play(f"supertuxkart {options} --track=sandtrack --numkarts=2 --profile-time=1", "Average FPS")
    assert logged_fps() > 0


@pytest.fixture(scope="module")
def wine_prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    yield folder
    subprocess.run(["wineserver", "--kill"], env=os.environ | {"WINEPREFIX": str(folder)})
    shutil.rmtree(folder)


@pytest.mark.parametrize("api", ["OpenGL", "Vulkan"])
@pytest.mark.parametrize("compiler, bits", [("x86_64", "64"), ("i686", "32")])
def test_a_windows_program_is_named_after_its_exe(api, compiler, bits, wine_prefix, display, monkeypatch):
    monkeypatch.setenv("WINEPREFIX", str(wine_prefix))
    monkeypatch.setenv("WINEDLLOVERRIDES", "mscoree,mshtml=")  # or it offers to download them
    source = SOURCE / f"tests/hosts/windows/{api.lower()}.c"
    run(
        f"{compiler}-w64-mingw32-gcc",
        "-idirafter",
        "/usr/include",
        "-o",
        "My Game.exe",
        source,
        "-lopengl32",
        "-lgdi32",
    )
    command = [FRAMEGLASS, "run", "--log", LOG, "wine", "My Game.exe", "400"]
    with OUTPUT.open("w") as output, started(command, stdout=output, stderr=subprocess.STDOUT) as game:
        wait_for(LOG.exists, 180)
        wait_for(lambda: "My Game.exe" in [seen["program"] for seen in snapshot()["games"]])
        keep_hud(f"wine-{api.lower()}-{bits}", lambda: screenshot(display))
        assert game.wait(60) == 0
    assert (about()["game"]["program"], about()["game"]["bits"]) == ("My Game.exe", bits)
    assert about()["graphics"]["api"].startswith(api)
    assert_logged(400)
    assert "ld.so" not in OUTPUT.read_text() and "frameglass:" not in OUTPUT.read_text()
