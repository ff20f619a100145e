"""The HUD is drawn in every kind of context, and the game's state stays as it was."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, play, run
from rig import HOSTS, SHIM, read_log

WEAK = {"LD_PRELOAD": HOSTS / "libweak_driver.so"}

# What a context has only by extension, as a driver that stops at that version would lack it.
LATER_EXTENSIONS = """ARB_framebuffer_object EXT_draw_buffers2 ARB_draw_buffers_blend ARB_viewport_array
ARB_clip_control ARB_texture_multisample EXT_transform_feedback ARB_transform_feedback2 ARB_occlusion_query2
ARB_ES3_compatibility ARB_pipeline_statistics_query ARB_tessellation_shader ARB_compute_shader
EXT_sRGB_write_control OES_viewport_array""".split()


def versioned(version, bare=False):
    variable = "MESA_GLES_VERSION_OVERRIDE" if version.startswith("ES") else "MESA_GL_VERSION_OVERRIDE"
    hidden = " ".join(f"-GL_{name}" for name in LATER_EXTENSIONS if bare)
    return {variable: version.removeprefix("ES"), "MESA_EXTENSION_OVERRIDE": hidden}


def outcomes(*arguments, **details):
    return dict(line.split(": ") for line in play("state", *arguments, **details).stdout.splitlines())


@pytest.mark.parametrize(
    "profile, version",
    [("compatibility", version) for version in ["2.1", "3.0", "3.1COMPAT", "3.3COMPAT", "4.6COMPAT"]]
    + [("core", version) for version in ["3.2", "3.3", "4.1", "4.6"]]
    + [("es", version) for version in ["ES3.0", "ES3.1", "ES3.2"]],
)
def test_unusual_state_is_kept_and_does_not_spoil_the_hud(profile, version):
    result = outcomes(profile, env=versioned(version))
    counts = Counter(result.values())
    assert version.strip("ESCOMPAT") in result["version"]
    assert counts["drawn"] >= 14 and counts["copied"] >= 3 and not counts["skipped"], result


@pytest.mark.parametrize(
    "driver",
    [{"mesa_glthread": "true"}, WEAK | {"NO_PROFILE": 1}],
    ids=["threaded, as on AMD", "naming no profile, as on NVIDIA"],
)
def test_every_state_case_is_possible_and_kept_with_a_driver(driver):
    assert not {"impossible", "skipped"} & set(outcomes("compatibility", env=driver).values())


@pytest.mark.parametrize(
    "arguments, env",
    [
        (["compatibility"], versioned("2.1", bare=True)),
        (["es"], versioned("ES2.0")),
        (["es"], versioned("ES2.0", bare=True)),
        (["es", "multisample"], {}),
    ],
)
def test_where_no_copy_is_possible_the_hud_gives_way_and_says_so(arguments, env):
    result = outcomes(*arguments, env=env, notices=1)
    assert result["default"] == result["every switch"] == "drawn" and result["deleted program"] == "skipped"


def test_a_multisampled_window():
    assert outcomes("core", "multisample")["samples query"] == "copied"


@pytest.mark.parametrize("profile", ["core", "es"])
def test_an_srgb_window_gets_the_same_colours(profile):
    assert play("surfaces", "srgb", env={"PROFILE": profile}).stdout == "3ee6b0\n"


def test_an_srgb_window_whose_encoding_cannot_be_turned_off():
    shown = bytes.fromhex(play("surfaces", "srgb", env={"PROFILE": "es"} | versioned("ES3.0", bare=True)).stdout)
    assert list(shown) == pytest.approx([0x3E, 0xE6, 0xB0], abs=2)


@pytest.mark.parametrize(
    "scenario",
    """other-surface-current ungenerated-names display-list context-churn display-churn every-frame
    copy-equals-draw released-thread buffer-deleted-elsewhere""".split(),
)
def test_contexts_and_surfaces(scenario):
    play("surfaces", scenario)


@pytest.mark.parametrize(
    "scenario", "glx-resize egl-resize glx-no-context glx-reconnect glx-draw-buffer-none glx-locked-display".split()
)
def test_windows(scenario, display):
    play("window", scenario)


@pytest.mark.parametrize("env", [{}, {"force_gl_names_reuse": "true"}, {"SWEEP_ARRAYS": 1}])
def test_a_game_may_delete_names_that_are_not_its_own(env):
    play("surfaces", "name-sweep", env=env)


def test_too_many_contexts_on_one_window_get_one_line_and_leak_nothing():
    assert "too many contexts" in play("surfaces", "many-contexts", notices=1).stderr


def test_hardware_that_cannot_run_the_graphs_shader_still_gets_a_moving_graph():
    weak = versioned("ES2.0") | WEAK | {"REJECT": "PLAIN 0"}
    play("surfaces", "every-frame", env=weak)


def test_a_driver_that_refuses_every_shader_gets_one_line_and_a_log():
    weak = WEAK | {"REJECT": "PLAIN"}
    assert "refused its shader" in play("surfaces", "es2", env=weak, notices=1).stderr
    assert_logged(100)


@pytest.mark.parametrize(
    "version, weakness",
    [(version, {}) for version in ["2.1", "3.0", "3.1COMPAT", "4.6COMPAT", "ES2.0", "ES3.0"]]
    + [("ES2.0", WEAK | {"REJECT": "PLAIN 0"})],
)
def test_the_shaders_pass_the_reference_compiler(version, weakness):
    """Mesa accepts some of what the language forbids."""
    host = ["surfaces", "es2"] if "ES" in version else ["game", 30, 1]
    play(*host, env=versioned(version) | weakness | {"MESA_SHADER_DUMP_PATH": Path.cwd()})
    for prefix, stage in {"VS": "vert", "FS": "frag"}.items():
        (ours,) = [path for path in Path().glob(f"{prefix}_*.glsl") if path.read_text().startswith("#version")]
        run("glslangValidator", "-S", stage, ours)


def test_a_failed_swap_is_no_frame():
    assert_logged(sum(map(int, play("surfaces", "no-context").stdout.split())))


def test_threads_swap_at_once_each_with_its_own_stream():
    frames = sorted(map(int, play("surfaces", "three-threads").stdout.split()))
    assert sorted(Counter(row["stream"] for row in read_log(LOG)).values()) == frames


def test_each_new_surface_is_a_new_stream():
    play("surfaces", "surface-churn")
    rows = [(int(row["stream"]), int(row["frame"])) for row in read_log(LOG)]
    assert rows == [(stream, frame) for stream in range(200) for frame in range(2)]


def test_the_hud_is_sized_to_the_window():
    assert play("surfaces", "sizes").stdout.split() == ["204", "238", "272", "544"]


@pytest.mark.parametrize("setting, width", [("scale=1.25", "340"), ("hidden=yes", "0")])
def test_settings(setting, width):
    assert play("game", 200, 4, options=["--set", setting]).stdout.split()[2] == width
    assert_logged(200)


def test_a_context_that_is_too_old_gets_one_line_and_a_log():
    assert "older than" in play("surfaces", "es1", notices=1).stderr
    assert_logged(100)


def test_a_corrupt_font_gets_one_line_and_the_built_in_font():
    Path("font.ttf").write_bytes(b"\0\1\0\0" + bytes(range(256)) * 8)
    done = play("game", 50, 4, options=["--set", "font_file=font.ttf"], notices=1)
    assert "font.ttf: it is damaged" in done.stderr and not done.stdout.endswith(" 0\n")
    assert_logged(50)


def test_without_a_usable_libepoxy_there_is_one_line_and_a_log():
    shutil.copy(HOSTS / "libmock_egl.so", "libepoxy.so.0")
    assert "no HUD" in play("game", 50, 4, env={"LD_LIBRARY_PATH": Path.cwd()}, notices=1).stderr
    assert_logged(50)


def test_without_its_core_the_shim_says_so_and_the_game_goes_on():
    done = run(HOSTS / "game", 50, 1, env={"LD_PRELOAD": Path(shutil.copy(SHIM, ".")).absolute()})
    assert done.stdout.startswith("50 ") and len(done.stderr.splitlines()) == 1
