"""NVIDIA's GPM counters, and the processes that use GPUs."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from cards import ON_NVIDIA, ONE, STAND_IN, TWO, add_card, gpu_figures, known, write
from helpers import wait_for
from rig import HOSTS, started

GPM = {
    "gpu_sm_active_pct": 100,  # a little more, as NVML gives it
    "gpu_sm_occupancy_pct": 41.5,
    "gpu_dram_pct": 78.2,
    "gpu_pcie_send_mib_per_s": 120.5,
    "gpu_pcie_receive_mib_per_s": 9000,
}


def test_a_snapshot_has_gpm_where_the_gpu_does(machine):
    one, two = machine.snapshot(NVML_GPM=1)["gpus"]
    assert known(one) == STAND_IN | GPM
    assert "no GPM" in two["missing"]["gpu_sm_active_pct"] and known(two)["gpu_dram_pct"] == 13
    calls = machine.calls()
    assert calls.count(f"DeviceSupport {TWO}") == 1 and f"SampleGet {TWO}" not in calls
    assert calls.count("SampleAlloc") == calls.count("SampleFree") == 2


def test_a_snapshot_waits_for_the_second_sample_of_a_gpu_that_is_slow_to_start_and_would_rest(machine):
    add_card(0, "nvidia", ONE, files={"power/control": "auto"})
    idle = "nvmlDeviceGetUtilizationRates=3"
    (gpu,) = machine.snapshot(NVML_GPM=1, NVML_BLOCK="nvmlInit_v2=900", NVML_FAIL=idle)["gpus"]
    assert GPM.items() <= known(gpu).items()


@pytest.mark.parametrize(
    "failure, words, lost",
    [
        ("metric3=3", "does not have it", ["gpu_sm_occupancy_pct"]),
        ("metric10=999", "error 999", ["gpu_dram_pct"]),
        ("nan20=1", "impossible", ["gpu_pcie_send_mib_per_s"]),
        ("nvmlGpmQueryDeviceSupport=3", "no GPM", GPM),
        ("nvmlGpmSampleAlloc=20", "no memory", GPM),
        ("nvmlGpmSampleGet=4", "denies", GPM),
        ("nvmlGpmMetricsGet=15", "lost the GPU", GPM),
        ("old", "too old", GPM),
    ],
)
def test_gpm_says_why_each_figure_is_missing(machine, failure, words, lost):
    machine.use("old" if failure == "old" else "new")
    gpu = machine.snapshot(NVML_GPM=1, NVML_FAIL=failure)["gpus"][0]
    expected = {name: None if name in lost else value for name, value in GPM.items()}
    expected |= {"gpu_dram_pct": 13} if lost is GPM else {}
    assert {name: gpu["metrics"][name] for name in GPM} == expected
    assert all(words in gpu["missing"][name] for name, value in expected.items() if value is None)


def test_a_game_reads_gpm_only_on_request_and_never_from_samples_that_are_too_close(machine):
    rows = machine.play_until(lambda rows: rows[-1]["gpu_load_pct"], NVML_GPM="1", **ON_NVIDIA)
    assert gpu_figures(rows[-1]) == STAND_IN and "Gpm" not in machine.calls()
    rows = machine.play_until(
        lambda rows: rows[-1]["gpu_sm_active_pct"], options=["--set", "gpu_counters=yes"], NVML_GPM="1", **ON_NVIDIA
    )
    assert gpu_figures(rows[-1]) == STAND_IN | GPM and "too-close" not in machine.calls()
    assert {row["gpu_dram_pct"] for row in rows} <= {"", "78.2"}


class Watcher:
    """Asks for processes' use of GPUs as the monitor does."""

    def __init__(self, process):
        self.process, self.links = process, 0

    def __call__(self, *pids):
        print(*pids, file=self.process.stdin, flush=True)
        links, _, *answers = self.process.stdout.readline().split()
        self.links += int(links)
        return answers


@contextlib.contextmanager
def watching(machine, launcher=(), **env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with started([*machine.prefix(), *launcher, HOSTS / "gpu/gpu_users"], env=os.environ | env, **pipes) as process:
        yield Watcher(process)


def test_nvml_lists_every_process(machine):
    sees_machine = Path("/proc/2/comm").exists() and Path("/proc/2/comm").read_text() == "kthreadd\n"
    with watching(machine, NVML_PID="500") as ask:
        assert ask(500, 501, 502) == ["some,80,4200", "some,7,1400", f"{'none' if sees_machine else 'unknown'},nan,nan"]
        wait_for(lambda: ask(500) == ["some,0,4200"])
    with watching(machine, NVML_PID="500", NVML_FAIL="nvmlDeviceGetProcessUtilization=3") as ask:
        assert ask(500) == ["some,nan,4200"]
    with watching(machine, NVML_PID="500", NVML_FAIL="nvmlDeviceGetGraphicsRunningProcesses_v3=4") as ask:
        assert ask(500, 502) == ["some,80,nan", "unknown,nan,nan"]


def test_an_old_process_that_opens_a_gpu_is_found_and_one_that_sleeps_is_searched_once(machine):
    add_card(0, "amdgpu", "0000:10:00.0")
    Path("libnvidia-ml.so.1").unlink()
    write("libnvidia-ml.so.1", "no library")
    write("dev/dri/renderD128", "")
    write("user", "echo $$ >user.pid; read -r _; exec 7</dev/dri/renderD128; read -r _; exec 7<&-; read -r _")
    write("sleeper", "for _ in {1..900}; do exec {fd}<user; done; echo $$ >sleeper.pid; read -r _")
    # All in one container, or they could not look at each other.
    launcher = ["sh", "-c", 'bash user <steps & bash sleeper <end & export WATCHED=/proc/$!/; exec "$0"']
    for name in ("steps", "end"):
        os.mkfifo(name)
    with open("steps", "r+b", 0) as steps, open("end", "r+b", 0), watching(machine, launcher) as ask:
        user, sleeper = (
            int(wait_for(lambda: path.exists() and path.read_text())) for path in map(Path, ["user.pid", "sleeper.pid"])
        )
        assert ask(user, sleeper) == ["none,nan,nan"] * 2
        for usage in ("some", "none"):
            steps.write(b"\n")
            wait_for(lambda: ask(user) == [f"{usage},nan,nan"])
        assert 900 < ask.links < 2000  # twice, if it was still on its way to sleep
