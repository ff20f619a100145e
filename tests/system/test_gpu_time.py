"""Time on the GPU, and what a game is said to be bound by."""

import statistics

import pytest
from helpers import LOG, VULKAN_HOSTS, graphics, play
from rig import read_log

GAMES = [["vulkan"], ["glx"], ["pbuffer", "before"], ["pbuffer", "after"], ["pbuffer", "never"]]


def phases(api, step, *wait, **details):
    """The rows of the light frames, and those from a second after the step, when two samples have seen it."""
    first = int(play("vulkan/loads", api, step, *wait, **details).stdout)
    rows = read_log(LOG)
    return rows[:first], [row for row in rows if float(row["time_s"]) > float(rows[first]["time_s"]) + 1.1]


def median(rows, column):
    return statistics.median(float(row[column]) for row in rows if row[column])


def bounds(rows):
    return [row["bound"] for row in rows]


@pytest.mark.parametrize("game", GAMES[:-1], ids="-".join)
@pytest.mark.sweep(3)
def test_a_game_whose_shader_load_steps_up_becomes_gpu_bound(game, display):
    light, heavy = phases(game[0], "shader", *game[1:])
    own, other = ("gpu_ms", "gpu_span_ms") if game == ["vulkan"] else ("gpu_span_ms", "gpu_ms")
    assert "gpu" not in bounds(light) and set(bounds(heavy)) == {"gpu"}
    assert median(heavy, own) == pytest.approx(median(heavy, "frame_ms"), rel=0.25)
    assert all(row[own] for row in heavy[:-3]) and not any(row[other] for row in light + heavy)


@pytest.mark.parametrize("game", GAMES, ids="-".join)
@pytest.mark.sweep(3)
def test_a_game_whose_cpu_work_steps_up_in_mid_frame_never_does(game, display):
    light, heavy = phases(game[0], "work", *game[1:])
    assert "gpu" not in bounds(read_log(LOG)) and statistics.mode(bounds(heavy)) == "cpu"
    assert median(heavy, "cpu_ms") >= 30
    if game == ["vulkan"]:
        assert median(heavy, "gpu_ms") < 15
    else:
        assert median(heavy, "gpu_span_ms") > 25


@pytest.mark.parametrize("game", [["vulkan"], ["pbuffer", "never"]], ids="-".join)
@pytest.mark.sweep(2)
def test_a_game_that_sleeps_is_held_by_its_limiter(game, display):
    phases(game[0], "sleep", *game[1:])
    assert "limit" in bounds(read_log(LOG)) and not {"cpu", "gpu"} & set(bounds(read_log(LOG)))


def test_a_game_that_waits_for_images_is_held_by_vsync(display):
    mock = {"VK_INSTANCE_LAYERS": "VK_LAYER_FRAMEGLASS_mock", "VK_ADD_LAYER_PATH": VULKAN_HOSTS, "MOCK_REFRESH_MS": 20}
    assert statistics.mode(bounds(phases("vulkan", "unlimited", env=mock)[1])) == "limit"


@pytest.mark.parametrize("host", [["game", 50, 4], ["vulkan/scenes", "brief"]])
def test_a_frame_is_the_previous_present_and_its_own_cpu_time(host, display):
    play(*host)
    rows = read_log(LOG)
    for earlier, row in zip(rows, rows[1:]):
        assert float(earlier["present_ms"]) + float(row["cpu_ms"]) == pytest.approx(float(row["frame_ms"]), abs=1e-6)


@pytest.mark.parametrize(
    "scenario, env",
    [(name, {}) for name in ["ungenerated-names", "name-sweep", "running-timer", "query-buffer"]]
    + [("plain", {"PROFILE": profile}) for profile in ["core", "es"]],
)
@pytest.mark.parametrize("driver", ["llvmpipe", "softpipe"])
@pytest.mark.sweep(2)
def test_the_games_queries_and_ours_leave_each_other_alone(scenario, env, driver):
    """Of these two, only softpipe takes a timestamp at the start of a frame, as desktop GPUs do."""
    if (scenario, driver) == ("query-buffer", "softpipe"):
        env = {"MESA_EXTENSION_OVERRIDE": "+GL_ARB_query_buffer_object"}
    play("queries", scenario, env=env | {"GALLIUM_DRIVER": driver})
    assert all(row["gpu_span_ms"] for row in read_log(LOG)[-20:-2])


@pytest.mark.parametrize("host", [["game", 150, 4], ["vulkan/scenes", "brief"]])
def test_gpu_timing_can_be_turned_off(host, display):
    assert play(*host, options=["--set", "gpu_timing=off"]).stdout.split()[-1] == "204"
    assert {row["gpu_ms"] + row["gpu_span_ms"] for row in read_log(LOG)} == {""}


def test_a_context_without_timestamps_has_no_gpu_time():
    play("game", 100, 2, env={"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_timer_query"})
    assert {row["gpu_span_ms"] for row in read_log(LOG)} == {""}


def test_the_shortest_gl_run_names_what_it_was_drawn_with():
    play("game", 1, 1)
    said = graphics()
    assert (said["api"], said["resolution"], said["present_mode"]) == ("OpenGL 4.5", "400x300", "offscreen")
    assert said["device"].startswith("llvmpipe") and said["driver"].startswith("Mesa ")


def test_the_present_mode_follows_the_swap_interval(display):
    """On Zink, since the software driver's own windows have no vsync."""
    play("window", "egl-vsync-off-later", env={"GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink"})
    assert (graphics()["api"], graphics()["present_mode"], graphics()["changes"]) == ("OpenGL ES 3.2", "immediate", "1")
