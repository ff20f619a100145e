import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, VULKAN_HOSTS, play, run, running_game, snapshot, wait_for
from PIL import Image
from rig import BUILD, FRAMEGLASS, HOSTS, SOURCE, read_log

FILE = Path(".config/frameglass/frameglass.ini")
SHIM = BUILD / "overlay/libframeglass.so"
GAME = [HOSTS / "game", 100, 4]


def write(text):
    FILE.parent.mkdir(parents=True, exist_ok=True)
    FILE.write_text(text)


def config(*options, **details):
    return run(FRAMEGLASS, "config", *options, **details)


def values(text):
    return {key: (value, origin) for key, value, origin in re.findall(r"^(\w+) = ?(.*?) +# (.*)$", text, re.M)}


def test_each_value_comes_with_its_origin():
    write("margin=1\noffset_x=1\n[Game.exe]\noffset_x=2\noffset_y=2\n")
    done = config("--game", "game", "--set", "corners=4", env={"FRAMEGLASS_CONFIG": "offset_y=3,corners=3"})
    assert [values(done.stdout)[key] for key in ("scale", "margin", "offset_x", "offset_y", "corners")] == [
        ("auto", "default"),
        ("1", "file, line 1"),
        ("2", "game's section, line 4"),
        ("3", "FRAMEGLASS_CONFIG"),
        ("4", "--set"),
    ]
    assert not config("--check", "-", input=done.stdout).stderr


def test_check_names_every_problem_of_every_section():
    write(
        "scael=2\n[a]\ntrigger=cs_per_s>1\nevents=cs\noops!  x\n\n[b]\n# fine\nmargin=x\n[c]\ntrigger=cs_per_s>1\nfps\n"
    )
    said = config("--check", status=1).stderr
    assert sorted(map(int, re.findall(r"frameglass.ini:(\d+): ", said))) == [1, 5, 9, 11, 12]
    assert "did you mean scale?" in said and "--import-mangohud" in said
    assert "No such file" in config("--check", "none.ini", status=1).stderr
    Path("big.ini").write_text("#\n" * 200_000)
    assert "256 KiB" in config("--check", "big.ini", status=1).stderr


def test_the_starter_changes_nothing_and_is_never_written_over():
    defaults = values(config().stdout)
    assert Path(config("--init").stdout.strip()).samefile(FILE)
    assert values(config().stdout) == defaults
    write(text := re.sub("^# ", "", FILE.read_text(), flags=re.M))
    assert not config("--check").stderr
    assert all(origin != "default" for _, origin in values(config().stdout).values())
    assert "exists already" in config("--init", status=1).stderr and FILE.read_text() == text


@pytest.mark.parametrize("options", ["--set scale=9", "--init --check", "--size 1x1", "--check --game a", "extra"])
def test_wrong_usage(options):
    assert config(*options.split(), status=2).stderr.count("\n") == 1


def test_a_preview_has_its_size_and_is_written_over_nothing_but_a_preview():
    write("scale=2")
    config("--preview", "hud.png", "--size", "64x48")
    config("--preview", "hud.png", "--size", "640x480")
    assert Image.open("hud.png").size == (640, 480)
    Image.new("RGB", (3, 2)).save("mine.png")
    assert "left as it is" in config("--preview", "mine.png", status=1).stderr and Image.open("mine.png").size == (3, 2)
    os.symlink("/dev/full", "full.png")
    assert "No space" in config("--preview", "full.png", status=1).stderr
    assert "WxH" in config("--preview", "hud.png", "--size", "640", status=2).stderr
    assert ".png" in config("--preview", FILE, status=2).stderr and FILE.read_text() == "scale=2"


def test_the_manual_has_the_table():
    assert config("--markdown").stdout in (SOURCE / "docs/settings.md").read_text()


def test_run_passes_on_only_its_options(tmp_path):
    write("margin=1\nprofile=yes")
    done = run(FRAMEGLASS, "run", "--set", "log_folder=a #b", "--set", "Hidden", "printenv", "FRAMEGLASS_SET")
    assert done.stdout.strip().splitlines() == ["hidden = yes", f'log_folder = "{tmp_path}/a #b"']


def test_a_bad_line_is_told_once_and_the_good_ones_count():
    write("scale=2\nmargn=1\n[570]\nscale=1,25\n")
    done = play("game", 100, 4, env={"SteamAppId": 570}, notices=1)
    assert "frameglass.ini:2: " in done.stderr and done.stdout.split()[2] == "340"


def test_a_plain_preload_reads_the_file_and_tells_of_problems():
    write("margn=1\nscael=2\n[game]\nscale=1.25\n")
    done = run(*GAME, env={"LD_PRELOAD": SHIM})
    assert done.stdout.split()[2] == "340" and done.stderr.count("\n") == 1 and "frameglass.ini:1: " in done.stderr


def test_the_variable_works_with_no_home():
    done = run("env", "-u", "HOME", *GAME, env={"LD_PRELOAD": SHIM, "FRAMEGLASS_CONFIG": "margin=1,scale=1.25"})
    assert done.stdout.split()[2] == "340" and not done.stderr


def test_the_layer_alone_reads_the_file(display):
    write("[scenes]\nscale=1\n")
    done = run(VULKAN_HOSTS / "scenes", "brief", env={"FRAMEGLASS": 1, "XDG_DATA_DIRS": BUILD / "libs"})
    assert done.stdout.split()[-1] == "272"


def test_a_pipe_in_the_files_place_holds_nothing_up():
    FILE.parent.mkdir(parents=True)
    os.mkfifo(FILE)
    assert "a pipe" in run(*GAME, env={"LD_PRELOAD": SHIM}, timeout=20).stderr


def test_the_file_is_read_on_a_small_stack():
    write("scael=2\nfont_file=none\ntrigger=fps<0\npreset=default\nrow=fps | cs_per_s\n[game]\nrow=fsp\n")
    assert "2 more" in run("prlimit", f"--stack={128 << 10}", "env", f"LD_PRELOAD={SHIM}", HOSTS / "game", 5, 4).stderr


def test_a_process_without_graphics_leaves_the_file_alone():
    write("scale=2")
    run("strace", "-o", "calls", "-E", f"LD_PRELOAD={SHIM}", "true")
    assert SHIM.name in Path("calls").read_text() and FILE.name not in Path("calls").read_text()


def test_edits_reach_a_running_game_and_its_log_goes_on():
    with open("said", "w") as said, running_game(options=["--log", LOG], stderr=said, stdout=subprocess.DEVNULL):
        write("scale=2\ngpu_timing=no\n")
        wait_for(lambda: "gpu_timing: the change takes effect" in Path("said").read_text(), 10)
        write("scale=2\ngpu_timing=no\nposition=top-le")
        wait_for(lambda: "frameglass.ini:3: position takes" in Path("said").read_text(), 10)
        size = LOG.stat().st_size
        wait_for(lambda: LOG.stat().st_size > size)
    frames = [int(row["frame"]) for row in read_log(LOG)]
    assert frames == list(range(len(frames))) and Path("said").read_text().count("\n") == 2


def test_an_edit_resizes_the_hud():
    write("scale=2")
    with running_game(frames=300, stdout=subprocess.PIPE, text=True) as game:
        write("scale=1.25")
        assert game.communicate(timeout=60)[0].split()[2] == "340"


def test_an_event_in_a_row_is_counted():
    write("row = page-faults_per_s | gl_draw-calls_per_frame")
    with running_game(options=["--log", LOG], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as game:
        run(FRAMEGLASS, "ctl", "--pid", game.pid, "set", "row=context-switches_per_s")
        wait_for(lambda: list(snapshot("--pid", game.pid)["events"]) == ["page-faults", "context-switches"], 10)
    assert {"page-faults_per_s", "gl_draw-calls_per_frame"} <= read_log(LOG)[0].keys()
