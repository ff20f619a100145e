"""What frames give the GPU: builds, submits, pipeline statistics and the driver's own counters."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import LOG, play, run, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, SHIM, read_log, started

WORK = HOSTS / "work"

# The hosts know the HUD by its usual shape, and at this scale their windows have no room for the counters' rows.
USUAL_HUD = ["--set", "scale=0.9"]
ON = [*USUAL_HUD, "--set", "gpu_counters=yes"]
UNIT = {"vertices_per_frame": 3, "primitives_per_frame": 1, "fragments_per_frame": 2048, "compute_per_frame": 8}
MOCK = ["env", f"LD_PRELOAD={WORK}/libmock_monitor.so", "MESA_EXTENSION_OVERRIDE=+GL_AMD_performance_monitor"]
ZINK = {"GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}

# The last frames' counts would have been fetched at swaps that never come.
TAIL = 3


@contextlib.contextmanager
def game(*command, options=(), launcher=()):
    """Gives a function that waits for a snapshot which meets a condition."""
    words = ["env", "STEADY=1", *launcher, FRAMEGLASS, "run", *USUAL_HUD, *options, "--", *command]
    with open("stderr", "w") as errors, started(words, stdout=subprocess.DEVNULL, stderr=errors) as process:

        def probe(condition):
            assert process.poll() is None, Path("stderr").read_text()
            sample = snapshot("--pid", process.pid)
            return sample["metrics"]["avg_fps"] and condition(sample) and sample

        yield lambda condition: wait_for(lambda: probe(condition))
        assert process.poll() is None, Path("stderr").read_text()


def draws(scenario, options=(), **details):
    """The rows of the first window from where the scenario starts. No row of it has a wrong count."""
    first = int(play("work/draws", scenario, options=[*ON, *options], **details).stdout)
    rows = [row for row in read_log(LOG) if row["stream"] == "0"]
    for row in rows:
        units = 1 + int(row["frame"]) % 5
        for column, each in UNIT.items():
            assert row[column] in ("", str(units * each)), (column, row)
        assert row["overdraw_ratio"] == (row["fragments_per_frame"] and f"{units * 2048 / (400 * 300):.2f}")
    return rows[first:-TAIL]


def counted(rows, column):
    return [bool(row[column]) for row in rows]


def all_counted(rows):
    return len(rows) > 5 and all(row[column] for row in rows for column in UNIT)


@pytest.mark.parametrize(
    "host, env", [("lazy", {}), ("sealed", {}), ("fixed", {}), ("lazy", {"ES": 1}), ("lazy", ZINK)], ids=str
)
def test_each_build_is_counted_once_in_its_own_frame(host, env, display):
    built = dict(line.split() for line in play(f"work/builds_{host}", options=ON, env=env).stdout.splitlines())
    rows = read_log(LOG)[1:]
    assert [float(row["builds_per_frame"]) for row in rows] == [float(built.get(row["frame"], 0)) for row in rows]


def test_a_library_keeps_its_variable_named_like_a_gl_function_and_sees_none_that_is_not_there():
    script = f"""
import ctypes
engine = ctypes.CDLL("{WORK}/libnamesake.so")
engine.compile_with(ctypes.CDLL(None).abs, 0)
print(engine.can_link(), hasattr(ctypes.CDLL(None), "glCompileShader"))"""
    assert run(sys.executable, "-c", script, env={"LD_PRELOAD": SHIM}).stdout == "0 False\n"


@pytest.mark.parametrize(
    "scenario, callers",
    [
        ("constructors", [SHIM.name] * 3),
        ("interposer", [SHIM.name]),
        ("own-gl", ["libengine.so"]),
        ("unsealed", [SHIM.name]),
        ("fork", []),
    ],
)
def test_changing_imports_leaves_the_dynamic_loader_as_it_was(scenario, callers):
    assert run(WORK / "loading", scenario, env={"LD_PRELOAD": SHIM}, cwd=WORK).stdout.split() == callers


@pytest.mark.parametrize(
    "settings, hooked",
    [
        ("", "glLinkProgram"),
        ("gpu_counters=yes", "glLinkProgram glFlush glBeginQuery"),
        ("gpu_events=x", "glLinkProgram glGetError"),
    ],
)
def test_only_what_the_settings_need_is_hooked(settings, hooked):
    script = f"""
import ctypes
gl = ctypes.CDLL("libGL.so.1")
ours = [line.split()[0].split("-") for line in open("/proc/self/maps") if "{SHIM.name}" in line]
for name in "glLinkProgram glFlush glBeginQuery glGetError".split():
    if any(int(low, 16) <= ctypes.cast(gl[name], ctypes.c_void_p).value < int(high, 16) for low, high in ours):
        print(name)"""
    done = run(sys.executable, "-c", script, env={"LD_PRELOAD": SHIM, "FRAMEGLASS_SET": settings})
    assert done.stdout.split() == hooked.split()


def test_a_snapshot_has_the_known_work():
    with game(WORK / "draws", "steady", options=ON) as sample_where:
        metrics = sample_where(lambda sample: sample["metrics"]["vertices_per_frame"])["metrics"]
    assert {name: metrics[name] for name in UNIT} == {name: 3 * each for name, each in UNIT.items()}
    assert metrics["overdraw_ratio"] == pytest.approx(3 * 2048 / (400 * 300), abs=0.005)
    assert (metrics["submits_per_frame"], metrics["builds_per_frame"], metrics["build_count"]) == (4, 0, 5)


@pytest.mark.parametrize(
    "options, launcher, host, reason",
    [
        ([], [], ["work/draws", "steady"], "the setting gpu_counters is off"),
        (
            ON,
            ["env", "MESA_GL_VERSION_OVERRIDE=3.3", "MESA_EXTENSION_OVERRIDE=-GL_ARB_pipeline_statistics_query"],
            ["game", "0", "4"],
            "the driver has no pipeline statistics for this context",
        ),
    ],
)
def test_what_is_not_counted_says_why(options, launcher, host, reason):
    with game(HOSTS / host[0], *host[1:], options=options, launcher=launcher) as sample_where:
        metrics = sample_where(lambda sample: sample["missing"]["vertices_per_frame"] == reason)["metrics"]
    assert metrics["vertices_per_frame"] is None and (metrics["submits_per_frame"] is None) == (not options)
    assert metrics["build_count"] == (0 if options else 5)


@pytest.mark.parametrize(
    "scenario, env", [("plain", {}), ("plain", {"PROFILE": "core"}), ("query-buffer", {})], ids=str
)
def test_each_row_has_its_own_frames_work_without_the_hud(scenario, env):
    rows = draws(scenario, env=env)
    assert all_counted(rows[2:])
    assert all(float(row["submits_per_frame"]) == 2 + int(row["frame"]) % 5 for row in rows)


@pytest.mark.parametrize(
    "scenario, env",
    [
        ("own-queries", {}),
        ("own-queries", {"PROFILE": "core"}),
        ("moved-to-a-thread", {}),
    ],
    ids=str,
)
def test_a_games_own_query_takes_its_target_for_that_frame(scenario, env):
    run(WORK / "draws", scenario, env=env | {"BARE": 1})
    rows = draws(scenario, env=env)[2:]
    assert counted(rows, "fragments_per_frame") == [int(row["frame"]) % 2 == 1 for row in rows]
    assert all(counted(rows, "vertices_per_frame"))


def test_a_query_may_run_over_many_swaps():
    rows = draws("long-query")
    assert counted(rows, "vertices_per_frame") == [False] * 12 + [True] * (len(rows) - 12)


@pytest.mark.parametrize(
    "scenario, env, options",
    [
        ("picked-names", {}, ["--set", "gpu_timing=no"]),
        ("name-sweep", {}, []),
        ("name-sweep", {"PROFILE": "core"}, []),
        ("swap-in-list", {}, []),
        ("two-contexts", {}, []),
        ("new-contexts", {}, []),
    ],
    ids=str,
)
def test_counting_goes_on_after(scenario, env, options):
    assert all_counted(draws(scenario, options, env=env)[-15:])


def test_a_context_that_is_destroyed_while_current_keeps_its_queries():
    assert all_counted(draws("destroyed-while-current", notices=1)[-15:])


def test_it_ends_for_a_game_that_has_queries_in_display_lists():
    assert not any(counted(draws("query-in-list"), "vertices_per_frame"))


def test_two_windows_of_one_context_each_have_their_own_work():
    assert all_counted(draws("two-windows")[2:])
    second = [row for row in read_log(LOG) if row["stream"] == "1"][1:-TAIL]
    assert {(row["vertices_per_frame"], row["overdraw_ratio"]) for row in second} == {("3", "0.05")}


@pytest.mark.parametrize("host", [["state", "compatibility"], ["state", "core"], ["queries", "running-timer"]], ids=str)
def test_the_games_state_and_errors_are_as_they_were(host):
    play(*host, options=ON)
    assert any(counted(read_log(LOG), "vertices_per_frame"))


def test_vulkans_submits_and_pipelines_under_validation(display):
    assert not play("work/pipelines", 30, options=ON, env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}).stdout
    rows = read_log(LOG)[1:]
    assert [float(row["builds_per_frame"]) for row in rows] == [2 * (frame % 5 == 4) for frame in range(1, 30)]
    assert {(float(row["submits_per_frame"]), row["vertices_per_frame"]) for row in rows} == {(3, "")}


def test_a_vulkan_games_snapshot(display):
    with game(WORK / "pipelines", options=[*ON, "--set", "gpu_events=WAVES"]) as sample_where:
        sample_where(lambda sample: sample["metrics"]["build_count"] == 20)
        sample = sample_where(lambda sample: sample["metrics"]["builds_per_frame"] == 0)
    assert (sample["metrics"]["submits_per_frame"], sample["metrics"]["build_count"]) == (3, 20)
    assert sample["missing"]["vertices_per_frame"] == "it is counted only in OpenGL games"


def events(sample):
    return sample["games"][0]["gpu_events"]


def means(sample):
    return {name: event["per_frame"] for name, event in events(sample).items() if event["status"] == "ok"}


def reasons(sample):
    return {name: event["reason"] for name, event in events(sample).items() if event["status"] == "unsupported"}


def test_the_drivers_counters_take_turns_and_those_that_cannot_say_why():
    values = {"WAVES": 15e9, "INSTS": 3e9, "BUSY": 37.5, "BIAS": -1.5, "TA/BUSY": 75, "WRITES": 21}
    missing = {
        "WAVE": "the driver has no counter of that name",
        "NEVER": "the hardware has no register free to count it",
        "REFUSED": "the driver refuses to count it",
        "STRANGE": "its type is not one that the extension has",
        "SILENT": "the driver gave no result",
    }
    options = ["--set", "gpu_events=" + ",".join(values | missing)]
    with game(WORK / "draws", "steady", options=options, launcher=MOCK) as sample_where:
        sample = sample_where(lambda sample: means(sample) == values and reasons(sample) == missing)
    assert [events(sample)[name]["frames_pct"] for name in values] == [pytest.approx(50, abs=40)] * len(values)
    said = Path("stderr").read_text()
    assert "no counter 'WAVE'; did you mean WAVES" in said and said.count("frameglass: ") == 4


def test_a_begin_that_fails_later_leaves_the_games_errors_alone():
    with game(WORK / "draws", "steady", options=["--set", "gpu_events=TIRING"], launcher=MOCK) as sample_where:
        sample_where(lambda sample: reasons(sample) == {"TIRING": "the driver refuses to begin counting it"})


def test_a_game_that_uses_the_extension_has_it_to_itself():
    with game(WORK / "draws", "own-monitor", options=["--set", "gpu_events=WAVES"], launcher=MOCK) as sample_where:
        sample_where(lambda sample: reasons(sample) == {"WAVES": "the game uses the driver's counters itself"})


def test_a_driver_without_the_extension_says_so():
    said = play("work/draws", "plain", options=[*USUAL_HUD, "--set", "gpu_events=WAVES"], notices=1).stderr
    assert "the driver lacks GL_AMD_performance_monitor" in said


def test_the_drivers_counters_can_be_listed():
    said = run(*MOCK, FRAMEGLASS, "run", *USUAL_HUD, "--set", "gpu_events=list", WORK / "draws", "plain").stderr
    listing = Path(re.search(r"listed in (\S+)", said)[1])
    lines = [line.split() for line in listing.read_text().splitlines()]
    listing.unlink()
    assert len(lines) == 12 and ["WAVES", "SQ", "2", "count"] in lines and ["BUSY", "TA", "8", "percentage"] in lines
