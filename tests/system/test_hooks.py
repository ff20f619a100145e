"""Every way to reach a swap, other preloads, and the game's own libraries."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, play, run, wait_for
from rig import FRAMEGLASS, HOSTS, SHIM, SOURCE, read_log, screenshot, shows_hud, started

UNOPTIMISED = HOSTS / "libframeglass-unoptimised.so"


@pytest.fixture(params=["release", "debug"])
def shim(request, tmp_path):
    if request.param == "release":
        return SHIM
    for library in SHIM.parent.glob("libframeglass-*.so"):
        (tmp_path / library.name).symlink_to(library)
    (tmp_path / SHIM.name).write_bytes(UNOPTIMISED.read_bytes())
    return tmp_path / SHIM.name


@pytest.mark.parametrize(
    "route",
    "egl-dlsym egl-get-address egl-default-scope egl-damage glx-dlsym glx-get-address glx-get-address-twice".split(),
)
def test_each_route_gives_one_panel_and_one_row_a_frame(route, display):
    assert_logged(play("routes", route).stdout)


@pytest.mark.parametrize("scenario", ["reload", "linked-plugins", "timed-swap"])
def test_a_library_that_is_opened_locally_or_again_is_followed(scenario):
    assert int(play("routes", scenario, options=["--set", "hidden=yes"]).stdout) == len(read_log(LOG))


def test_the_panel_is_added_to_a_swaps_damage():
    done = run(HOSTS / "routes", "egl-damage", env={"LD_PRELOAD": f"{SHIM} {HOSTS}/libspy_egl.so"})
    assert "1 2 3 4\n8 174 204 218\n" in done.stdout


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize(
    "other, host",
    [
        ("next", ["game", 50, 1]),
        ("handle", ["game", 50, 1]),
        ("dlsym", ["game", 50, 1]),
        ("dlsym", ["routes", "egl-dlsym"]),
    ],
)
def test_another_overlay_and_ours_each_see_every_frame_once(shim, other, host, ours_first):
    preloads = [str(shim), str(HOSTS / f"libother_{other}.so")][:: 1 if ours_first else -1]
    done = run(HOSTS / host[0], *host[1:], env={"LD_PRELOAD": ":".join(preloads), "FRAMEGLASS_LOG": LOG.absolute()})
    frames = re.search(r"^\d+", done.stdout, re.M)[0]
    assert f"other overlay: {frames}\n" in done.stdout
    assert_logged(frames)


def test_lookups_are_the_same_as_without_us(shim):
    bare = run(HOSTS / "lookups").stdout
    assert "plugin default eglSwapBuffers: found 1" in bare and "default eglSwapBuffers: found 0" in bare
    assert run(HOSTS / "lookups", env={"LD_PRELOAD": shim}).stdout == bare


def needed(library):
    return set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", library).stdout))


def exported(library):
    return {line.split()[-1] for line in run("nm", "-D", "--defined-only", library).stdout.splitlines()}


def test_the_libraries_need_and_export_only_what_they_must():
    hooks = re.findall(r"^HOOK\((\w+), EXPORTED", (SOURCE / "overlay/shim/hooks.def").read_text(), re.M)
    assert needed(SHIM) == {"libc.so.6"} and {"dlsym", *hooks} < exported(SHIM)
    assert [symbol.startswith("frameglass_shim_") for symbol in exported(SHIM) - {"dlsym", *hooks}] == [True]
    layer = SHIM.with_name("libframeglass-vulkan.so")
    assert needed(layer) - {"libm.so.6"} == {"libc.so.6", SHIM.name}
    assert exported(layer) == {"vkNegotiateLoaderLayerInterfaceVersion"}
    for name, allowed in [("core", set()), ("gl", {"libepoxy.so.0"})]:
        library = SHIM.with_name(f"libframeglass-{name}.so")
        assert needed(library) <= {"libc.so.6", "libm.so.6"} | allowed
        assert [symbol.startswith(f"frameglass_{name}_") for symbol in exported(library)] == [True]
    for library in SHIM.parent.glob("*.so"):
        assert "NODELETE" in run("readelf", "-d", library).stdout
        assert re.search(r"GNU_STACK.* RW ", run("readelf", "-lW", library).stdout)


@pytest.mark.parametrize("host", ["own_freetype", "own_freetype_linked"])
def test_a_game_keeps_its_own_freetype(host):
    assert ("libfreetype.so.6" in needed(HOSTS / host)) == host.endswith("linked")
    play(host, env={"LD_LIBRARY_PATH": HOSTS})


def test_a_game_that_uses_libepoxy_itself():
    assert_logged(play("epoxy").stdout)


def play_until_shown(command, take_picture):
    with started([FRAMEGLASS, "run", "--log", LOG, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        wait_for(lambda: shows_hud(take_picture()))
        assert_logged(game.communicate()[0])


@pytest.mark.parametrize("toolkit", ["sdl", "glfw"])
@pytest.mark.parametrize("system", ["glx", "egl"])
def test_toolkits_on_x11(toolkit, system, display):
    play_until_shown([HOSTS / toolkit, system], lambda: screenshot(display))


def test_sdl_on_wayland(display, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    # In an X window, since SDL needs a seat and the headless compositor has none.
    weston = "weston --backend=x11-backend.so --use-pixman --socket=w --shell=kiosk-shell.so --log=weston.log"
    with started(weston.split()):
        wait_for(Path("w").exists)
        only_wayland = ["env", "-u", "DISPLAY", "WAYLAND_DISPLAY=w", "SDL_VIDEODRIVER=wayland"]
        play_until_shown([*only_wayland, HOSTS / "sdl"], lambda: screenshot(display))
