"""The build for aarch64, under qemu-user. It is kept in build/aarch64."""

import re
import shutil
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, run, snapshot
from rig import BUILD, SOURCE

ARM = BUILD / "aarch64"
HOSTS = ARM / "tests/hosts"
SHIM = ARM / "overlay/libframeglass.so"

pytestmark = [
    pytest.mark.full,
    pytest.mark.quiet,
    pytest.mark.skipif(
        not (shutil.which("qemu-aarch64") and Path("/usr/lib/aarch64-linux-gnu/pkgconfig/cmocka.pc").exists()),
        reason="the :arm64 packages are not installed; ./dev test --full installs them",
    ),
]


@pytest.fixture(scope="module", autouse=True)
def built():
    if not (ARM / "build.ninja").exists():
        run("meson", "setup", ARM, SOURCE, "--cross-file", SOURCE / "tests/aarch64.ini", "-Dtests=true", "--werror")
    run("ninja", "-C", ARM, timeout=None)


def emulate(*command, **variables):
    """The variables are the program's alone, and not the emulator's."""
    options = [word for name, value in variables.items() for word in ("-E", f"{name}={value}")]
    return run("qemu-aarch64", *options, *command, timeout=600)


def test_the_unit_tests_pass():
    summary = run("meson", "test", "-C", ARM, "--print-errorlogs", "--timeout-multiplier", 5, timeout=None).stdout
    assert re.search(r"^Ok: +[1-9]", summary, re.M)


def test_lookups_are_the_same_as_without_us():
    bare = emulate(HOSTS / "lookups").stdout
    assert "plugin default eglSwapBuffers: found 1" in bare
    assert emulate(HOSTS / "lookups", LD_PRELOAD=SHIM).stdout == bare


@pytest.mark.parametrize("route", ["egl-dlsym", "egl-get-address", "egl-default-scope", "glx-dlsym", "glx-get-address"])
def test_each_route_gives_one_panel_and_one_row_a_frame(route, display):
    done = emulate(HOSTS / "routes", route, LD_PRELOAD=SHIM, FRAMEGLASS_LOG=LOG.absolute())
    assert_logged(done.stdout)


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.parametrize("other", ["next", "handle", "dlsym"])
def test_another_overlay_and_ours_each_see_every_frame_once(other, ours_first):
    preloads = [str(SHIM), str(HOSTS / f"libother_{other}.so")][:: 1 if ours_first else -1]
    done = emulate(HOSTS / "game", 50, 1, LD_PRELOAD=":".join(preloads), FRAMEGLASS_LOG=LOG.absolute())
    assert "other overlay: 50\n" in done.stdout
    assert_logged(50)


def test_the_layer_draws_and_logs(display):
    layer = {"FRAMEGLASS": 1, "XDG_CONFIG_DIRS": ARM / "libs", "FRAMEGLASS_LOG": LOG.absolute()}
    frames, *_, width = emulate(HOSTS / "vulkan/scenes", "brief", **layer).stdout.split()
    assert width == "204"
    assert_logged(frames)


def test_the_command_starts_programs_with_the_shim_and_reads_the_machine():
    assert emulate(ARM / "frameglass", "run", "printenv", "LD_PRELOAD").stdout == f"{ARM}/libs/aarch64/{SHIM.name}\n"
    assert f'"threads": {snapshot()["cpu"]["threads"]},' in emulate(ARM / "frameglass", "snapshot", "--json").stdout


def test_a_profile_is_refused_with_the_reason():
    done = run("qemu-aarch64", ARM / "frameglass", "run", "--log", LOG, "--profile", "true", status=1)
    assert "x86 programs only" in done.stderr


def test_libpfm_encodes_for_arm():
    # The codes are the architecture's common event numbers.
    names = ["arm_n1::INST_RETIRED", "arm_ac53::L1D_CACHE_REFILL:u", "arm_n1::BR_MIS_PRED:k", "cycles"]
    encoded = emulate(HOSTS / "perf/encode", *names, LIBPFM_ENCODE_INACTIVE=1).stdout
    assert encoded.splitlines() == ["4 0x8 0", "4 0x3 1", "4 0x10 2", "0 0 0"]
