"""frameglass config --import-mangohud: which files it takes, and that real ones come out as they were."""

import random
import re
from pathlib import Path

import pytest
from helpers import run
from rig import FRAMEGLASS, SHARED

FOLDER = Path(".config/MangoHud")
REAL = SHARED / "data" / "configs"

searches = pytest.mark.skipif(Path("/etc/MangoHud.conf").exists(), reason="/etc/MangoHud.conf would be taken")


@pytest.fixture(autouse=True)
def no_mangohud(monkeypatch):
    for name in "CONFIG", "CONFIGFILE", "PRESETSFILE", "FPS_LIMIT":
        monkeypatch.delenv(f"MANGOHUD_{name}", raising=False)
    FOLDER.mkdir(parents=True)


def imported(*file, **details):
    """The settings by section, each checked, with the rows as a list; and the notes."""
    before = set(Path().rglob("*"))
    done = run(FRAMEGLASS, "config", "--import-mangohud", *file, **details)
    assert set(Path().rglob("*")) == before
    assert not re.search(r"[\0-\t\v-\x1f\x7f-\x9f]", done.stdout + done.stderr)
    Path("out.conf").write_text(done.stdout)
    run(FRAMEGLASS, "config", "--check", "out.conf")
    sections = {"": (section := {})}
    for line in done.stdout.splitlines():
        key, _, value = (part.strip() for part in line.split(" # ")[0].partition("="))
        if line.startswith("["):
            sections[line[1:-1]] = section = {}
        elif key == "row":
            section.setdefault(key, []).append(value)
        elif key and not key.startswith("#"):
            section[key] = value
    return sections, done.stderr


def readings(section):
    return " ".join(re.match(r"\w+", cell)[0] for row in section["row"] for cell in row.split(" | "))


GPU, CPU, MEMORY = "gpu_load_pct gpu_temp_c", "cpu_load_pct cpu_temp_c", "vram_used_mib ram_used_mib"
FPS, IO = "fps frame_ms", "game_read_mib_per_s game_write_mib_per_s"

# The readings in order, some settings, and the options that the notes name.
WERE = {
    "duplicate-keys-bad-vsync": (
        f"{GPU} {CPU} ram_used_mib swap_used_mib {FPS} resolution clock",
        {"gpu": "0000:01:00.0", "fps_limit": "120", "vsync": "on", "gl_vsync": "0", "opacity": "0.6"},
        "gamemode vkbasalt gl_vsync",
    ),
    "goverlay-old": (
        f"{GPU} gpu_clock_mhz gpu_power_w {CPU} cores {IO} vram_used_mib gpu_mem_clock_mhz ram_used_mib {FPS} "
        "device driver arch wine frames",
        {"fps_limit": "60", "key_log": "Shift_L+F3", "key_save": "none", "log_folder": "/home/user"},
        "media_player_name",
    ),
    "horizontal-bar": (
        f"{CPU} cpu_clock_mhz ram_used_mib {GPU} gpu_clock_mhz vram_used_mib {FPS} frames {IO} game_ram_mib",
        {"horizontal": "yes", "hidden": "yes", "margin": "0"},
        "width",
    ),
    "load-colours": (
        f"{GPU} {CPU} {MEMORY} {FPS} frames",
        {"frame_colour": "ffaa00", "vsync": "off", "gl_vsync": "0", "background_colour": "020202"},
        "media_player_color media_player_name",
    ),
    "plain-minimal": (f"{GPU} gpu_power_w {CPU} cpu_power_w {MEMORY} {FPS} frames", {"opacity": "0.4"}, ""),
    "repeated-exec-inline-comment": (
        f"{GPU} {CPU} cpu_clock_mhz {MEMORY} {FPS} api driver frames battery_pct text text clock",
        {"fps_limit": "60,30", "key_limit": "F1", "corners": "0"},
        "gamemode media_player media_player_color upload_log media_player_name",
    ),
    "short-hidden-at-start": (
        f"{GPU} gpu_power_w {CPU} {MEMORY} {FPS} arch frames limit_fps",
        {"hidden": "yes", "fps_limit": "100", "key_hud": "Shift_L+F9", "key_limit": "Shift_L+F10"},
        "gamemode",
    ),
    "stock-template-2020": (
        f"gpu_load_pct cpu_load_pct {MEMORY} {FPS} frames resolution",
        {"gpu_colour": "2e9762", "opacity": "0.5"},
        "gamemode",
    ),
    "template-leading-spaces": (
        f"{GPU} gpu_hotspot_temp_c gpu_fan_pct gpu_clock_mhz gpu_power_w {CPU} cpu_clock_mhz cpu_power_w cores "
        "vram_used_mib gpu_mem_temp_c gpu_mem_clock_mhz ram_used_mib swap_used_mib throttling "
        f"{FPS} avg_fps low_1pct_fps low_0_1pct_fps driver wine frames",
        {"hidden": "yes", "text_opacity": "0.9", "opacity": "0.2", "margin": "0"},
        "winesync gamemode fsr text_outline",
    ),
}


@pytest.mark.skipif(not REAL.exists(), reason=f"no files of MangoHud's in {REAL}")
@pytest.mark.parametrize("name", sorted({*WERE, *(path.stem for path in REAL.glob("*.conf"))}))
def test_a_real_file_comes_out_as_it_was(name):
    path = REAL / f"{name}.conf"
    sections, notes = imported(path)
    lines = path.read_text().splitlines()
    noted = re.findall(r"\.conf:(\d+): (\w+)", notes)
    assert all(lines[int(number) - 1].strip().startswith(key) for number, key in noted)
    if name in WERE:
        shown, settings, lacking = WERE[name]
        assert readings(sections[""]) == shown
        assert {key: sections[""].get(key) for key in settings} == settings
        assert [key for _, key in noted] == lacking.split()


@searches
def test_a_games_file_becomes_a_section_that_undoes_the_top():
    (FOLDER / "MangoHud.conf").write_text("fps_limit=60\nram\nposition=top-right\noutput_folder=/logs\n")
    (FOLDER / "wine-My Game.conf").write_text("fps_only\nposition=top-right\n")
    (FOLDER / "my game.conf").write_text("fps_limit=30\n")
    (FOLDER / "native.conf").write_text("ram\nfps_limit=60\nposition=top-right\noutput_folder=/logs\nno_display\n")
    sections, notes = imported()
    assert f"taking {FOLDER.absolute()}/MangoHud.conf\n" in notes and "my game.conf is left out" in notes
    assert sections.pop("")["fps_limit"] == "60"
    assert sections == {
        "My Game.exe": {"row": ['fps label=""'], "fps_limit": "0", "log_folder": ""},
        "native": {"hidden": "yes"},
    }


@searches
def test_a_file_name_cannot_add_a_setting_or_reach_every_game():
    for name in "a]\nprofile=yes\n[b", "default", "*", "\x1b[2J", "x" * 60, "a ;b", "good":
        (FOLDER / f"{name}.conf").write_text("no_display\n")
    sections, notes = imported()
    assert list(sections) == ["", "good"] and not {"hidden", "profile"} & set(sections[""])
    assert notes.count("is left out") == 6


@searches
def test_sections_stop_where_a_settings_file_would_be_too_large():
    for number in range(40):
        (FOLDER / f"game{number}.conf").write_text("legacy_layout=0\n" + f"custom_text={'x' * 240}\n" * 30)
    sections, notes = imported(status=1)
    assert 25 < len(sections) < 40 and "no room" in notes


@searches
def test_the_variables_choose_and_override_files():
    (FOLDER / "MangoHud.conf").write_text("fps_limit=60\nposition=top-right\n")
    (FOLDER / "game.conf").write_text("fps_limit=30\n")
    Path("other.conf").write_text("fps_limit=90\n")

    alone, _ = imported(env={"MANGOHUD_CONFIG": r"fps_limit=10\,20+40;cpu_text=a\:b,ram"})
    assert list(alone) == [""] and alone[""]["fps_limit"] == "10,20,40" and "position" not in alone[""]
    assert 'cpu_load_pct label="a:b"' in alone[""]["row"]
    over, notes = imported(env={"MANGOHUD_CONFIG": "read_cfg,fps_limit=10,gamemode"})
    assert (over[""]["fps_limit"], over[""]["position"], over["game"]) == ("10", "top-right", {"position": "top-left"})
    assert notes.count("MANGOHUD_CONFIG:3: gamemode") == 1
    named, _ = imported(env={"MANGOHUD_CONFIGFILE": "other.conf", "MANGOHUD_FPS_LIMIT": "45"})
    assert list(named) == [""] and named[""]["fps_limit"] == "45,90"
    assert imported("other.conf", env={"MANGOHUD_CONFIG": "fps_limit=10"})[0][""]["fps_limit"] == "90"
    assert "found no file" in imported(env={"XDG_CONFIG_HOME": Path("empty").absolute()}, status=1)[1]


def test_exec_is_not_run():
    Path("in.conf").write_text(
        "legacy_layout=0\nfps\nexec=touch ran\nexec=echo $(touch ran)\noutput_folder=~/$(touch ran)"
    )
    sections, notes = imported("in.conf")
    assert readings(sections[""]) == FPS and notes.count("no setting runs a command") == 2


@pytest.mark.parametrize(
    "content, words",
    [
        ("fps\n".encode("utf-16"), "not text"),
        (b"#\n" * 600000, "larger than 1 MiB"),
        (b"fps\n" * 3000, "more than 2048 options"),
        (None, "No such file"),
    ],
    ids=["utf-16", "huge", "many", "absent"],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(content, words):
    if content:
        Path("in.conf").write_bytes(content)
    sections, notes = imported("in.conf", status=1)
    assert sections == {"": {}} and words in notes


def test_junk_leaves_mangohuds_defaults():
    Path("in.conf").write_bytes(random.Random(1).randbytes(200000).replace(b"\0", b"?"))
    sections, notes = imported("in.conf")
    assert readings(sections[""]) == f"gpu_load_pct cpu_load_pct {FPS} frames" and "no such option" in notes
