"""The Vulkan layer, with the validation layer below it."""

import json
import shutil
import statistics
from collections import Counter
from pathlib import Path

import pytest
from helpers import LOG, MOCK, VALIDATION, VULKAN_HOSTS, assert_logged, below, graphics, play, run, sample_with
from rig import BUILD, FRAMEGLASS, RECENT, RECENT_DRIVER, read_log, started

OURS = "VK_LAYER_FRAMEGLASS_overlay_x86_64"

SCENARIOS = """plain no-attachment-usage two-in-one-present twelve-in-one-present no-semaphores-and-many retired sizes
submits instances-and-devices""".split()

pytestmark = pytest.mark.usefixtures("display")


def numbers(scenario, *layers, env=None, **details):
    """What a scene prints. The validation layer prints there too, so any message of its fails the test."""
    done = play("vulkan/scenes", scenario, env=below(*layers) | (env or {}), **details)
    assert all(word.isdigit() for word in done.stdout.split()), done.stdout
    return [int(word) for word in done.stdout.split()]


def assert_streams(frames):
    assert sorted(Counter(row["stream"] for row in read_log(LOG)).values()) == sorted(frames)


def test_the_layers_are_in_the_order_that_these_tests_rely_on():
    said = play("vulkan/scenes", "brief", env=below(VALIDATION, MOCK) | {"VK_LOADER_DEBUG": "layer"}).stderr
    chain = said.split("vkCreateDevice layer callstack")[1]
    assert 0 < chain.index(OURS) < chain.index(VALIDATION) < chain.index(MOCK)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_surface_gets_a_hud_and_a_row_a_frame(scenario):
    assert_streams(numbers(scenario, VALIDATION))


@pytest.mark.skipif(not RECENT.exists(), reason="./dev test --full installs a recent driver")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_so_with_a_recent_driver_and_validation_layer(scenario):
    recent = {"VK_LAYER_PATH": RECENT / "share/vulkan/explicit_layer.d", "LD_LIBRARY_PATH": RECENT / "lib"}
    # With several swapchains it reports hazards with no overlay too (Vulkan-ValidationLayers #8576 and #13117).
    synchronisation = "false" if "in-one-present" in scenario else "true"
    settings = {"VK_LAYER_ENABLES": "", "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": synchronisation}
    assert_streams(numbers(scenario, VALIDATION, env=RECENT_DRIVER | recent | settings))


@pytest.mark.parametrize("scenario", ["out-of-date", "finished-on-compute", "three-queues"])
def test_what_only_a_real_driver_does(scenario):
    assert_streams(numbers(scenario, VALIDATION, MOCK))


def test_a_present_from_a_queue_without_graphics_is_logged_and_not_drawn_on():
    assert_streams(numbers("present-from-compute", VALIDATION, MOCK, notices=1))


def test_a_gpu_that_is_far_behind_still_gets_a_hud_on_every_frame():
    assert_streams(numbers("plain", VALIDATION, MOCK, env={"MOCK_SLOW_FENCES": 1}))


@pytest.mark.parametrize("scenario", ["plain", "three-queues"])
def test_on_intel_the_timestamps_commands_rest_before_they_are_used_again(scenario):
    assert_streams(numbers(scenario, VALIDATION, MOCK, env={"MOCK_VENDOR": "8086"}))
    assert all(row["gpu_ms"] for row in read_log(LOG)[2:-3])


def test_a_present_that_ran_out_of_memory_can_be_tried_again():
    assert_streams(numbers("present-again", MOCK, notices=1))


def test_damage_regions_give_way_to_the_hud():
    assert play("vulkan/scenes", "damage", env=below(MOCK)).stdout == "unknown structures: 1\n"


@pytest.mark.quiet
def test_transfers_count_as_gpu_time():
    numbers("transfers")
    assert statistics.median(float(row["gpu_ms"]) / float(row["frame_ms"]) for row in read_log(LOG)[-30:-5]) > 0.3


def test_unknown_structures_reach_the_driver():
    frames, seen = play("vulkan/scenes", "unknown-structures", env=below(MOCK)).stdout.splitlines()
    assert seen == f"unknown structures: {1 + 2 * int(frames)}"


@pytest.mark.parametrize(
    "function",
    """AllocateCommandBuffers AllocateDescriptorSets AllocateMemory BindBufferMemory CreateBuffer CreateCommandPool
    CreateDescriptorPool CreateDescriptorSetLayout CreateFence CreateFramebuffer CreateGraphicsPipelines CreateImageView
    CreatePipelineLayout CreateRenderPass CreateSemaphore CreateShaderModule MapMemory""".split(),
)
@pytest.mark.sweep(3)
def test_a_driver_that_runs_out_of_memory_gets_one_line_and_nothing_leaks(function):
    frames, width = numbers("brief", VALIDATION, MOCK, env={"MOCK_REFUSE": f"vk{function}"}, notices=1)
    assert not width
    assert_logged(frames)


@pytest.mark.parametrize("fault", [{"MOCK_NO_TIMESTAMPS": "1"}, {"MOCK_REFUSE": "vkCreateQueryPool"}])
def test_without_timestamps_the_gpu_time_is_missing_and_the_hud_stays(fault):
    assert numbers("brief", VALIDATION, MOCK, env=fault)[1] == 204
    assert {row["gpu_ms"] for row in read_log(LOG)} == {""}


def test_the_monitor_says_why_a_gpu_time_is_missing(monkeypatch):
    for name, value in (below(MOCK) | {"MOCK_NO_TIMESTAMPS": 1}).items():
        monkeypatch.setenv(name, str(value))
    with started([FRAMEGLASS, "run", VULKAN_HOSTS / "scenes", "until-killed"]) as game:
        seen = sample_with(game.pid, "cpu_ms")["games"][0]
    assert "no timestamps" in seen["missing"]["gpu_ms"] and "gpu_ms" in seen["missing"]["gpu_span_ms"]
    assert (seen["width"], seen["graphics"]["api"], seen["graphics"]["present_mode"]) == (
        400,
        "Vulkan 1.3",
        "immediate",
    )


def test_every_frame_has_a_gpu_time_but_the_first_and_one_with_work_that_cannot_be_timed():
    numbers("submits")
    assert [int(row["frame"]) for row in read_log(LOG) if not row["gpu_ms"]] == [0, 20]


@pytest.mark.parametrize(
    "scenario, rounds", [("swapchain-churn", 200), ("swapchain-churn", 1000), ("device-churn", 100)]
)
@pytest.mark.sweep(3)
def test_nothing_grows(scenario, rounds):
    *_, heap, descriptors, threads, last_heap, last_descriptors, last_threads = numbers(
        scenario, env={"ROUNDS": rounds}
    )
    assert last_descriptors == descriptors and last_threads - threads <= 2  # a slow read gets another worker
    assert last_heap - heap < 700_000  # three pictures, which come and go


@pytest.mark.parametrize("scenario", ["swapchain-churn", "device-churn"])
def test_churn_leaves_no_object_behind(scenario):
    assert numbers(scenario, VALIDATION, env={"ROUNDS": 4})


def test_exit_while_another_thread_presents():
    for _ in range(5):
        run(FRAMEGLASS, "run", VULKAN_HOSTS / "scenes", "exit-while-presenting", status=7)


def test_the_log_names_what_it_was_drawn_with():
    numbers("sizes", env={"ENGINE": "DXVK"})
    said = graphics()
    assert (said["api"], said["engine"], said["resolution"]) == ("Vulkan 1.3", "DXVK", "800x700")
    assert "llvmpipe" in said["device"] and "Mesa" in said["driver"] and said["present_mode"] == "immediate"


def test_a_hidden_hud_draws_nothing_and_still_times_the_gpu():
    assert numbers("brief", VALIDATION, options=["--set", "hidden=yes"])[1] == 0
    assert read_log(LOG)[5]["gpu_ms"]


def test_a_vulkan_game_needs_no_libepoxy():
    Path("libepoxy.so.0").write_text("not a library")
    assert numbers("brief", env={"LD_LIBRARY_PATH": Path.cwd()})[1] == 204


def test_the_variable_alone_turns_an_installed_layer_on(prefix):
    found = {"XDG_DATA_DIRS": f"{prefix}/share:/usr/share", "FRAMEGLASS_LOG": LOG.absolute()}
    for switches in ({}, {"FRAMEGLASS": 1, "DISABLE_FRAMEGLASS": 1}):
        assert run(VULKAN_HOSTS / "scenes", "brief", env=found | switches).stdout.split()[1] == "0"
    done = run(VULKAN_HOSTS / "scenes", "brief", env=found | {"FRAMEGLASS": 1})
    assert done.stdout.split()[1] == "204" and not done.stderr
    assert_logged(done.stdout.split()[0])


@pytest.mark.parametrize("same_name", [True, False])
@pytest.mark.parametrize("same_library", [True, False])
@pytest.mark.parametrize("order", ["{own}:/usr/share", "/usr/share:{own}"], ids=["side by side", "apart"])
@pytest.mark.sweep(3)
def test_two_manifests_give_one_hud_and_one_row_a_frame(same_name, same_library, order):
    manifest = json.loads((BUILD / "libs/vulkan/implicit_layer.d/frameglass.x86_64.json").read_text())
    library = BUILD / "overlay/libframeglass-vulkan.so"
    manifest["layer"]["library_path"] = str(library if same_library else Path(shutil.copy(library, ".")).absolute())
    manifest["layer"]["name"] += "" if same_name else "_again"
    folder = Path("vulkan/implicit_layer.d")
    folder.mkdir(parents=True)
    (folder / "again.json").write_text(json.dumps(manifest))
    frames, width = numbers("brief", VALIDATION, env={"XDG_DATA_DIRS": order.format(own=Path.cwd())})
    assert width == 204
    assert_logged(frames)
