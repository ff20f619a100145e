"""GPUs: captured trees, made-up ones under a game, and NVML through a stand-in library."""

import contextlib
import csv
import ctypes
import os
import re
import shutil
import struct
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from cards import GAME, ON_NVIDIA, ONE, STAND_IN, TWO, add_card, gpu_figures, known, write
from helpers import assert_logged, captures, run, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, SHARED, started

DATA = SHARED / "data/gpus"
ITS_USER = {"game_gpu_load_pct": 80, "game_vram_mib": 4200}
ON_AMD = {"force_gl_vendor": "AMD", "force_gl_renderer": "AMD Radeon Graphics"}


needs_data = pytest.mark.skipif(not DATA.exists(), reason=f"no captures in {DATA}")


def has_figures(rows):
    return gpu_figures(rows[-1])


def unpack(name):
    with tarfile.open(DATA / f"{name}.tar.xz") as archive:
        archive.extractall()
    return Path(name)


@pytest.mark.parametrize("card", captures("gpus"))
def test_captured_gpus(card):
    sample = snapshot("--root", unpack(card["name"]))
    (gpu,) = sample["gpus"]
    assert (gpu["driver"], gpu["pci_id"]) == (card["driver"], card["pci_id"])
    for column, metric, per_unit, step in [
        ("busy_pct", "gpu_load_pct", 1, 1),
        ("core_mhz", "gpu_clock_mhz", 1, 1),
        ("mem_mhz", "gpu_mem_clock_mhz", 1, 1),
        ("temp_c", "gpu_temp_c", 1, 0.1),
        ("power_w", "gpu_power_w", 1, 0.001),
        ("vram_used", "vram_used_mib", 2**20, 0.1),
        ("vram_total", "vram_total_mib", 2**20, 0.1),
    ]:
        expected = pytest.approx(float(card[column]) / per_unit, abs=step / 2) if card[column] else None
        assert known(gpu).get(metric) == sample["metrics"][metric] == expected, metric


@needs_data
def test_captured_gpu_metrics_tables_stand_in_for_hwmon():
    rows = list(csv.DictReader((DATA / "gpu_metrics.tsv").read_text().splitlines(), delimiter="\t"))
    for number, row in enumerate(rows):
        name = row["name"]
        table = DATA / name if name.endswith(".bin") else next(unpack(name).glob("sys/class/drm/*/device/gpu_metrics"))
        add_card(number, "amdgpu", files={"gpu_metrics": table.read_bytes()})
    gpus = snapshot("--root", ".")["gpus"]
    assert len(gpus) == len(rows) > 0
    for row, gpu in zip(rows, gpus):
        raw = {key: int(text) for key, text in row.items() if text.isdigit() and text != "65535"}
        discrete, recent = row["version"] < "2", row["version"] >= "3"
        expected = {
            "gpu_temp_c": pytest.approx(raw["temp_edge_or_gfx"] / (1 if discrete else 100), abs=0.051),
            "gpu_clock_mhz": raw.get("average_gfxclk" if recent else "current_gfxclk"),
            "gpu_mem_clock_mhz": None if recent else raw.get("uclk"),
            "gpu_load_pct": raw["gfx_activity"] if discrete else None,  # an APU's units depend on its firmware
            "gpu_power_w": raw["socket_power"] if discrete else None,
        }
        assert {name: gpu["metrics"][name] for name in expected} == expected, row["name"]


@needs_data
def test_captured_fdinfo_gives_a_process_its_memory():
    kib = {"amdgpu": 2068, "i915": 125 * 1024, "panfrost": 36496, "panthor": 16480, "xe": 23992}
    Path("proc/50/fd").mkdir(parents=True)
    for number, driver in enumerate(kib):
        text = (DATA / f"fdinfo/{driver}.txt").read_text()
        add_card(number, driver, *re.findall(r"drm-pdev:\s*(\S+)", text))
        write(f"proc/50/fdinfo/{number}", text)
        Path(f"proc/50/fd/{number}").symlink_to(f"/dev/dri/renderD{128 + number}")
    gpus = snapshot("--root", ".", "--pid", 50)["gpus"]
    assert {gpu["driver"]: known(gpu) for gpu in gpus} == {
        driver: {"game_vram_mib": round(size / 1024, 1)} for driver, size in kib.items()
    }


@contextlib.contextmanager
def noting_opens(paths):
    """Gives a set that, after the block, has those of the files that were opened."""
    libc, in_open, opened = ctypes.CDLL(None), 0x20, set()
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb") as events:
        files = {
            libc.inotify_add_watch(events.fileno(), bytes(path), in_open): path for path in paths if path.is_file()
        }
        yield opened
        opened.update(files[watch] for watch, *_ in struct.iter_unpack("4i", events.read() or b""))


def test_nvml_finds_gpus_that_sys_does_not_show(machine):
    sample = machine.snapshot("--pid", os.getpid(), NVML_PID=os.getpid())
    one, two = sample["gpus"]
    assert (one["name"], one["pci_id"], one["pci_address"]) == ("NVIDIA Stand-in One", "10de:2704", ONE)
    assert (two["name"], two["pci_id"], two["pci_address"]) == ("NVIDIA Stand-in Two", "10de:2206", TWO)
    assert known(one) == STAND_IN | ITS_USER and known(one).items() <= sample["metrics"].items()
    assert known(two) == STAND_IN | {"gpu_load_pct": 0, "gpu_temp_c": 41}


def test_an_old_nvml_gives_what_it_has(machine):
    machine.use("old")
    gpu = machine.snapshot("--pid", os.getpid())["gpus"][0]
    assert known(gpu) == STAND_IN | {"vram_used_mib": 5300, "gpu_power_throttled": 0, "gpu_thermal_throttled": 1}
    assert "too old" in gpu["missing"]["game_vram_mib"] and "too old" in gpu["missing"]["game_gpu_load_pct"]


def test_a_call_that_fails_loses_only_its_own_figure(machine):
    failures = {
        "gpu_fan_pct": ("FanSpeed=3", "does not have it"),
        "gpu_load_pct": ("UtilizationRates=4", "denies"),
        "gpu_dram_pct": ("UtilizationRates=4", "denies"),
        "gpu_temp_c": ("TemperatureV=15", "lost the GPU"),
        "gpu_power_limit_w": ("EnforcedPowerLimit=26", "no longer"),
        "gpu_power_w": ("PowerUsage=999", "error 999"),
    }
    calls = [call for call, _ in failures.values()] + ["MemoryInfo_v2=25"]
    gpu = machine.snapshot(NVML_FAIL=" ".join(f"nvmlDeviceGet{call}" for call in calls))["gpus"][0]
    assert all(words in gpu["missing"][name] for name, (_, words) in failures.items())
    assert known(gpu) == {name: STAND_IN[name] for name in STAND_IN.keys() - failures.keys()} | {"vram_used_mib": 5300}
    assert machine.calls().count(f"UtilizationRates {ONE}") == 1


@pytest.mark.parametrize(
    "failure, words",
    [("nvmlInit_v2=18", "different versions"), ("nvmlDeviceGetHandleByPciBusId_v2=4", "denies"), (None, "be loaded")],
)
def test_an_nvml_that_does_not_start_is_the_reason(machine, failure, words):
    add_card(0, "nvidia", ONE)
    if not failure:
        Path("libnvidia-ml.so.1").unlink()
        write("libnvidia-ml.so.1", "no library")
    (gpu,) = machine.snapshot(NVML_FAIL=failure or "")["gpus"]
    assert not known(gpu) and words in gpu["missing"]["gpu_load_pct"]
    assert machine.calls().count("nvmlShutdown") == (words == "denies")


def test_a_game_has_its_gpu_from_nvml_and_its_own_share_only_on_request(machine):
    assert gpu_figures(machine.play_until(has_figures, **ON_NVIDIA)[-1]) == STAND_IN
    assert "Process" not in machine.calls()
    rows = machine.play_until(
        lambda rows: rows[-1]["game_gpu_load_pct"] == "0", options=["--set", "nvidia_per_process=yes"], **ON_NVIDIA
    )
    figures = [gpu_figures(row) for row in rows if row["game_vram_mib"]]
    assert figures[0] == STAND_IN | ITS_USER
    assert machine.calls().count("ProcessUtilization") > 2  # one early answer of no new samples does not mean idle


def test_a_call_that_blocks_holds_up_no_frame_row_or_other_metric(machine):
    add_card(0, "nvidia", ONE)
    block = {"NVML_BLOCK": "nvmlDeviceGetUtilizationRates=2000", "NVML_SPARE": "1"}

    def stale_spell(rows):
        return re.search(r"\+(-+)\+", "".join("+" if row["gpu_temp_c"] else "-" for row in rows))

    rows = machine.play_until(stale_spell, **ON_NVIDIA, **block)
    stale = stale_spell(rows)
    assert all(row["cpu_load_pct"] and row["ram_used_mib"] for row in rows[slice(*stale.span(1))])
    assert max(float(row["frame_ms"] or 0) for row in rows[1:]) < 1500


@pytest.mark.parametrize("scenario", ["opens-first", "closes-twice"])
def test_a_game_that_uses_nvml_itself(machine, scenario):
    assert gpu_figures(machine.play(GAME, scenario, **ON_NVIDIA)[-1]) == STAND_IN


@pytest.mark.parametrize("block", ["nvmlInit_v2=200", "nvmlDeviceGetFanSpeed=200", "nvmlDeviceGetFanSpeed=900000"])
def test_an_exit_waits_a_moment_for_a_call_and_no_longer(machine, block):
    assert machine.play(GAME, "exits-in-a-call", status=7, NVML_BLOCK=block, **ON_NVIDIA)
    assert ("torn-down-in-a-call" in machine.calls()) == block.endswith("900000")


def test_a_hidden_hud_with_no_log_starts_no_nvml(machine):
    command = [FRAMEGLASS, "run", "--set", "hidden=yes", "--", HOSTS / "game", 80, 10]
    assert run(*machine.prefix(), *command, env=ON_NVIDIA).stdout.startswith("80 ")
    assert machine.calls() == ""


def test_a_thread_of_nvmls_does_not_keep_a_finished_game_alive(machine):
    assert machine.play(GAME, "last-thread", **ON_NVIDIA)
    assert machine.calls().count("nvmlShutdown") == machine.calls().count("nvmlInit_v2") > 0


@pytest.mark.parametrize("games", [0, 1])
def test_a_game_reports_the_gpu_that_it_has_open_and_starts_no_nvml_for_another(machine, games):
    for number in (0, 1):
        add_card(number, "amdgpu", f"0000:1{number}:00.0", files={"gpu_busy_percent": 40 + number})
    add_card(2, "nvidia", ONE)
    write(f"dev/dri/renderD{128 + games}", "")
    script = f'exec "$0" "$1" 7</dev/dri/renderD{128 + games}'
    figures = [gpu_figures(row) for row in machine.play_until(has_figures, ["sh", "-c", script], **ON_AMD)]
    assert figures[-1] == {"gpu_load_pct": 40 + games} and all(each in ({}, figures[-1]) for each in figures)
    assert not machine.calls()


def test_a_sleeping_gpu_is_not_touched(machine):
    sensors = {"gpu_busy_percent": 5, "gpu_metrics": b"", "hwmon/hwmon3/temp1_input": 40000}
    add_card(0, "amdgpu", "0000:10:00.0", "suspended", sensors)
    add_card(1, "amdgpu", "0000:11:00.0", "active", sensors)
    add_card(2, "nvidia", TWO, "suspended")
    write("dev/dri/renderD128", "")
    with noting_opens([*Path("sys").rglob("*"), Path("dev/dri/renderD128")]) as opened:
        gpus = machine.snapshot()["gpus"]
    assert [known(gpu) for gpu in gpus] == [{}, {"gpu_load_pct": 5, "gpu_temp_c": 40}, {}]
    assert gpus[0]["missing"]["gpu_temp_c"] == gpus[2]["missing"]["gpu_temp_c"] == "the GPU is asleep"
    assert {path.name for path in opened if "card1" not in path.parts} == {"uevent", "runtime_status"}
    assert Path("sys/class/drm/card1/device/gpu_busy_percent") in opened and not machine.calls()


def test_nvml_is_asked_only_for_the_gpu_that_is_awake_and_is_shut_while_that_idles(machine):
    add_card(0, "nvidia", ONE, "suspended")
    add_card(1, "nvidia", TWO, files={"power/control": "auto"})
    assert known(machine.snapshot()["gpus"][1])["gpu_temp_c"] == 41
    assert ONE not in machine.calls() and machine.calls().endswith("nvmlShutdown -\n")


@pytest.mark.parametrize("driver, status", [("DRIVER=vfio-pci\n", "active"), ("", "suspended")])
def test_nvml_is_not_started_for_a_card_that_its_driver_does_not_have(machine, driver, status):
    for name, text in {
        "uevent": f"{driver}PCI_ID=10DE:2704",
        "class": "0x030000",
        "power/runtime_status": status,
    }.items():
        write(f"sys/bus/pci/devices/{ONE}/{name}", text)
    assert machine.snapshot()["gpus"] == [] and not machine.calls()


def test_a_game_on_nouveau_starts_no_nvml(machine):
    add_card(0, "nouveau", ONE, files={"hwmon/hwmon0/pwm1": 35})
    rows = machine.play_until(has_figures, force_gl_vendor="nouveau", force_gl_renderer="NV137")
    assert gpu_figures(rows[-1]) == {"gpu_fan_pct": 35} and not machine.calls()


def test_a_game_plays_on_with_no_drm_in_sys(machine):
    assert not any(gpu_figures(row) for row in machine.play(HOSTS / "game", 70, 10, **ON_AMD))
    assert_logged(70)


# Keeps the first GPU busy and holds 1 GiB of it, with nothing but the driver.
CUDA_LOAD = """
import ctypes as c
cuda, context, memory = c.CDLL("libcuda.so.1"), c.c_void_p(), c.c_uint64()
assert not cuda.cuInit(0) and not cuda.cuCtxCreate_v2(c.byref(context), 0, 0)
assert not cuda.cuMemAlloc_v2(c.byref(memory), c.c_size_t(1 << 30))
print(flush=True)
while not cuda.cuMemsetD32_v2(memory, 1, c.c_size_t(1 << 28)):
    pass
"""


def test_a_real_nvidia_gpu_under_load_agrees_with_nvidia_smi():
    if not shutil.which("nvidia-smi") or subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode:
        pytest.skip("there is no NVIDIA GPU")
    fields = {
        "gpu_load_pct": ("utilization.gpu", 15),
        "gpu_clock_mhz": ("clocks.gr", 150),
        "gpu_mem_clock_mhz": ("clocks.mem", 50),
        "gpu_temp_c": ("temperature.gpu", 3),
        "gpu_power_w": ("power.draw", 30),
        "gpu_power_limit_w": ("enforced.power.limit", 1),
        "gpu_fan_pct": ("fan.speed", 10),
        "vram_used_mib": ("memory.used", 64),
        "vram_total_mib": ("memory.total", 1),
    }
    query = "--query-gpu=pci.bus_id," + ",".join(field for field, _ in fields.values())

    def agrees():
        address, *texts = run("nvidia-smi", "-i", 0, query, "--format=csv,noheader,nounits").stdout.strip().split(", ")
        (gpu,) = (gpu for gpu in snapshot()["gpus"] if address.lower().endswith(str(gpu["pci_address"])))
        ours = {name: gpu["metrics"][name] for name in fields}
        theirs = {
            name: None if "[" in text else pytest.approx(float(text), abs=slack)
            for (name, (_, slack)), text in zip(fields.items(), texts)
        }
        print(ours, theirs, known(gpu), gpu["missing"])
        counts_work = all(gpu["metrics"][name] != 0 for name in ("gpu_sm_active_pct", "gpu_dram_pct"))
        return ours == theirs and counts_work and ours["gpu_load_pct"] != 0 and ours["vram_used_mib"] > 1024

    environment = os.environ | {"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}
    with started([sys.executable, "-c", CUDA_LOAD], stdout=subprocess.PIPE, env=environment) as load:
        assert load.stdout.readline()
        wait_for(agrees)
