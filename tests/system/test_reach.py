"""Wayland, GL on Vulkan, 32 bits, a container and the blocklist. Screenshots are left in build/screenshots."""

import contextlib
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, VULKAN_HOSTS, about, assert_logged, graphics, keep_hud, play, run, sample_with, wait_for
from PIL import Image
from rig import BUILD, FRAMEGLASS, HOSTS, read_log, screenshot, started

HOSTS_32 = BUILD / "i386/tests/hosts"
ZINK = {"GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}
GAMES = {"gl": ["game", 150, 4], "vulkan": ["vulkan/scenes", "brief"]}

needs_32_bits = pytest.mark.skipif(
    not (HOSTS_32 / "vulkan/scenes").exists() or not Path("/usr/lib/i386-linux-gnu/libvulkan_lvp.so").exists(),
    reason="the :i386 packages are not installed; ./dev test --full installs them",
)


def frames_and_width(done):
    words = done.stdout.split()
    return int(words[0]), int(words[-1])


@contextlib.contextmanager
def logged(*command, **details):
    with started([FRAMEGLASS, "run", "--log", LOG, *command], **details) as game:
        wait_for(lambda: LOG.exists() and len(read_log(LOG)) > 100)
        yield game


def test_vkcube_on_x11(display):
    with logged("vkcube"):
        keep_hud("x11-vulkan", lambda: screenshot(display))


def weston_screenshot():
    run("weston-screenshooter")
    file = max(Path().glob("wayland-screenshot*.png"))
    picture = Image.open(file).convert("RGB")
    file.unlink()
    return picture


@pytest.mark.parametrize("program, api", [("vkcube-wayland", "Vulkan"), ("weston-simple-egl", "OpenGL")])
def test_headless_wayland(program, api, monkeypatch):
    weston = "weston --backend=headless-backend.so --use-pixman --debug --socket=w --log=w.log"
    with started(weston.split()):
        wait_for(Path("w").exists)
        monkeypatch.setenv("WAYLAND_DISPLAY", "w")
        with logged(program):
            keep_hud(f"wayland-{api.lower()}", weston_screenshot)
    assert graphics()["api"].startswith(api) and graphics()["present_mode"] == "fifo"


@pytest.mark.parametrize("system", ["glx", "egl"])
def test_on_zink_gl_owns_the_frame(system, display):
    with logged(HOSTS / "sdl", system, env=os.environ | ZINK, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        picture = keep_hud(f"zink-{system}", lambda: screenshot(display)).convert("RGB")
        assert_logged(game.communicate()[0])
    assert graphics()["api"].startswith("OpenGL") and graphics()["device"].startswith("zink")
    # A tenth of the scene shows through one panel, and a hundredth would through two.
    left, top, _, _ = picture.getbbox()
    scene, panel = picture.getpixel((left + 1, top + 1)), picture.getpixel((left + 11, top + 100))
    assert panel[2] == pytest.approx(0.9 * 0x18 + 0.1 * scene[2], abs=2) and scene[2] > 100


def test_on_zink_with_no_shim_the_layer_does(display):
    only_layer = ZINK | {
        "FRAMEGLASS": "1",
        "XDG_CONFIG_DIRS": str(BUILD / "libs"),
        "FRAMEGLASS_LOG": str(LOG.absolute()),
    }
    with started([HOSTS / "sdl", "glx"], env=os.environ | only_layer, stdin=subprocess.PIPE):
        keep_hud("zink-layer", lambda: screenshot(display))
        wait_for(lambda: about().has_section("graphics"))
    assert graphics()["engine"] == "mesa zink"


def test_where_a_games_own_egl_presents_with_vulkan_the_layer_owns_the_frame(display):
    assert_logged(play("vulkan/translated").stdout)
    assert graphics()["engine"] == "ANGLE"


def test_a_32_bit_process_prints_no_loader_error_with_or_without_its_overlay():
    assert (BUILD / "libs/i686/libframeglass.so").read_bytes()[:5] == b"\x7fELF\1"
    for loader in Path("/lib").glob("ld-linux.so.2"):
        done = run(FRAMEGLASS, "run", loader, "--list", loader.resolve().with_name("libm.so.6"))
        assert "i686/libframeglass.so" in done.stdout and not done.stderr


@pytest.mark.parametrize("platform", ["haswell", "xeon_phi"])
def test_every_name_that_glibc_has_for_x86_64_leads_to_the_shim(platform, prefix):
    (shim,) = prefix.glob(f"lib*/**/frameglass/{platform}/libframeglass.so")
    assert struct.unpack_from("B", shim.read_bytes(), 4) == (2,)


@needs_32_bits
@pytest.mark.parametrize("api", GAMES)
def test_one_launcher_serves_both_word_sizes(api, prefix, display):
    host, *arguments = GAMES[api]
    script = f'"{HOSTS_32 / host}" "$@"; "{HOSTS / host}" "$@" >64.out 2>&1'
    done = run(prefix / "bin/frameglass", "run", "--log", LOG, "sh", "-c", script, "sh", *arguments)
    frames, width = frames_and_width(done)
    assert width == 204 and not done.stderr and Path("64.out").read_text().split()[-1] == "204"
    assert_logged(frames)
    assert (about()["game"]["bits"], about(next(Path().glob("run.*.1.csv")))["game"]["bits"]) == ("32", "64")
    assert any(row["gpu_ms"] or row["gpu_span_ms"] for row in read_log(LOG))


@needs_32_bits
def test_the_monitor_reads_a_32_bit_games_feed(display):
    with logged(HOSTS_32 / "vulkan/scenes", "until-killed") as game:
        keep_hud("32-bit", lambda: screenshot(display))
        seen = sample_with(game.pid, "gpu_ms")["games"][0]
    assert (seen["program"], seen["width"], seen["graphics"]["api"]) == ("scenes", 400, "Vulkan 1.3")


@needs_32_bits
def test_32_bit_lookups_are_the_same_as_without_us(display):
    assert run(FRAMEGLASS, "run", HOSTS_32 / "lookups").stdout == run(HOSTS_32 / "lookups").stdout
    assert_logged(run(FRAMEGLASS, "run", "--log", LOG, HOSTS_32 / "routes", "glx-get-address").stdout)


@pytest.fixture
def container(tmp_path, display):
    """Like Steam's: its /usr links to the drivers under /run/host, and has none of the libraries that we use."""
    if subprocess.run(["bwrap", "--unshare-pid", "--dev-bind", "/", "/", "true"]).returncode:
        pytest.skip("this machine allows no containers")
    libraries = tmp_path / "usr/lib/x86_64-linux-gnu"
    libraries.mkdir(parents=True)
    for file in Path("/usr/lib/x86_64-linux-gnu").iterdir():
        if not file.name.startswith(("libepoxy", "libfreetype", "libinih", "libpfm")):
            (libraries / file.name).symlink_to(f"/run/host{file.resolve()}")
    (tmp_path / "usr/share").symlink_to("/run/host/usr/share")
    return f"""bwrap --die-with-parent --unshare-pid --proc /proc --dev /dev --bind /dev/shm /dev/shm
        --ro-bind /sys /sys --ro-bind {tmp_path}/usr /usr --symlink usr/lib /lib
        --symlink usr/lib/x86_64-linux-gnu /lib64 --tmpfs /run --ro-bind /usr /run/host/usr
        --bind {tmp_path} {tmp_path} --ro-bind {HOSTS} {HOSTS} --ro-bind /tmp/.X11-unix /tmp/.X11-unix""".split()


@pytest.mark.parametrize("api", GAMES)
def test_in_a_container_the_hud_shows_and_the_monitor_outside_finds_the_game(api, container, prefix, display):
    game = [HOSTS / "window", "until-killed"] if api == "gl" else [VULKAN_HOSTS / "scenes", "until-killed"]
    with started([prefix / "bin/frameglass", "run", "--log", LOG, *container, *game]) as launcher:
        (seen,) = sample_with(launcher.pid, "gpu_ms" if api == "vulkan" else "gpu_span_ms")["games"]
        keep_hud(f"container-{api}", lambda: screenshot(display))
        assert Path(f"/proc/{seen['pid']}/comm").read_text() == f"{game[0].name}\n"
        assert ("bundled/libepoxy" in Path(f"/proc/{seen['pid']}/maps").read_text()) == (api == "gl")


def test_in_a_container_with_no_libepoxy_at_all_the_log_and_the_feed_work(container, prefix):
    shutil.rmtree(next(prefix.glob("**/x86_64/bundled")))
    command = [prefix / "bin/frameglass", "run", "--log", LOG, *container, HOSTS / "game", "0", "5"]
    with started(command, stderr=subprocess.PIPE, text=True) as launcher:
        assert "renderer" in sample_with(launcher.pid, "avg_fps")["missing"]["gpu_span_ms"]
        assert "no HUD: libepoxy.so.0" in launcher.stderr.readline()
        wait_for(lambda: about().has_section("graphics"))
    assert read_log(LOG) and graphics()["device"].startswith("llvmpipe")


def test_a_shim_that_is_reached_through_a_link_finds_the_rest():
    Path("libframeglass.so").symlink_to(BUILD / "overlay/libframeglass.so")
    assert frames_and_width(run(HOSTS / "game", 150, 4, env={"LD_PRELOAD": Path("libframeglass.so").absolute()}))[1]


@pytest.mark.parametrize("api", GAMES)
@pytest.mark.parametrize(
    "name, options, admitted",
    [
        ("steamwebhelper", [], False),
        ("steamwebhelper", ["--set", "blocklist=none"], True),
        ("C:\\windows\\Explorer.exe", [], False),
        ("C:\\Games\\A Game.exe", [], True),
        ("my launcher", ["--set", "blocklist=default, My L*"], False),
    ],
)
@pytest.mark.sweep(3)
def test_a_blocked_program_gets_no_hud_and_leaves_the_log_to_the_game(api, name, options, admitted, display):
    host, *arguments = GAMES[api]
    done = run(
        FRAMEGLASS, "run", "--log", LOG, *options, "bash", "-c", 'exec -a "$0" "$@"', name, HOSTS / host, *arguments
    )
    assert bool(frames_and_width(done)[1]) == LOG.exists() == admitted and not done.stderr
    assert not admitted or about()["game"]["program"] == name.split("\\")[-1]


@pytest.mark.parametrize("api", GAMES)
def test_a_desktop_program_is_told_how_to_get_the_hud(api, display):
    toolkit = {"LD_PRELOAD": Path(shutil.copy(HOSTS / "libfaults.so", "libgtk-4.so.1")).absolute()}
    done = play(*GAMES[api], env=toolkit, notices=1)
    assert not frames_and_width(done)[1] and not LOG.exists()
    advice = done.stderr.split("; ")[1].split()[:2]
    assert frames_and_width(play(*GAMES[api], env=toolkit, options=advice))[1]


def test_run_says_if_its_own_command_is_blocked():
    assert "true is on the blocklist" in run(FRAMEGLASS, "run", "--set", "blocklist=t*", "/bin/true").stderr


def test_a_librarys_name_may_hold_wildcards():
    assert not frames_and_width(play(*GAMES["gl"], options=["--set", "blocklist=libEGL.so*"], notices=1))[1]
