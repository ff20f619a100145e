"""Made-up GPUs: cards in a folder that stands for /sys, and NVML's stand-in."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, run, wait_for
from rig import FRAMEGLASS, HOSTS, read_log, started

GAME = HOSTS / "gpu/nvml_game"
ONE, TWO = "0000:01:00.0", "0000:c2:00.0"
STAND_IN = {
    "gpu_load_pct": 87,
    "gpu_dram_pct": 13,
    "gpu_clock_mhz": 2505,
    "gpu_mem_clock_mhz": 11201,
    "gpu_temp_c": 66,
    "gpu_power_w": 251.5,
    "gpu_power_limit_w": 320,
    "gpu_fan_pct": 45,
    "vram_used_mib": 5000,
    "vram_total_mib": 16376,
    "gpu_power_throttled": 1,
    "gpu_thermal_throttled": 0,
    "gpu_other_throttled": 0,
}
ON_NVIDIA = {"force_gl_vendor": "NVIDIA Corporation", "force_gl_renderer": "NVIDIA Stand-in One/PCIe/SSE2"}


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else f"{content}\n".encode())


def add_card(number, driver, address=None, status="active", files=None):
    device = Path(f"sys/class/drm/card{number}/device")
    vendor = {"amdgpu": "1002", "nvidia": "10DE", "nouveau": "10DE"}.get(driver, "8086")
    write(
        device / "uevent", f"DRIVER={driver}" + (f"\nPCI_ID={vendor}:0001\nPCI_SLOT_NAME={address}" if address else "")
    )
    write(device / f"drm/renderD{128 + number}/dev", f"226:{128 + number}")
    write(device / "power/runtime_status", status)
    for name, content in (files or {}).items():
        write(device / name, content)


def known(gpu):
    assert {name for name, value in gpu["metrics"].items() if value is None} == set(gpu["missing"])
    return {name: value for name, value in gpu["metrics"].items() if value is not None}


def gpu_figures(row):
    figures = {name: value for name, value in row.items() if re.match("(game_)?(gpu|vram)_", name) and value}
    return {name: float(value) for name, value in figures.items() if not name.endswith("_ms")}


class Machine:
    """Runs commands with the stand-in NVML, and with the GPUs of the folder `sys` in place of this machine's."""

    def __init__(self):
        self.use("new")

    def use(self, library):
        Path("libnvidia-ml.so.1").unlink(missing_ok=True)
        Path("libnvidia-ml.so.1").symlink_to(HOSTS / f"gpu/libnvml_{library}.so")

    def prefix(self):
        prefix = ["env", f"LD_LIBRARY_PATH={Path.cwd()}"]
        if not any(Path(name).exists() for name in ("sys", "/sys/class/drm", "/proc/driver/nvidia")):
            return prefix
        if subprocess.run(["bwrap", "--dev-bind", "/", "/", "true"], capture_output=True).returncode:
            pytest.skip("this machine allows no containers")
        prefix += "bwrap --die-with-parent --bind / / --dev /dev --bind /dev/shm /dev/shm".split()
        for name in ("sys/class", "sys/bus", "dev/dri"):
            Path(name).mkdir(parents=True, exist_ok=True)
            prefix += ["--bind", Path(name).resolve(), f"/{name}"]
        return prefix

    def snapshot(self, *options, **env):
        return json.loads(run(*self.prefix(), FRAMEGLASS, "snapshot", "--json", *options, env=env).stdout)

    def play(self, *command, options=(), status=0, **env):
        done = run(*self.prefix(), FRAMEGLASS, "run", "--log", LOG, *options, "--", *command, env=env, status=status)
        assert "frameglass: " not in done.stderr
        return read_log(LOG)

    def play_until(self, has_happened, launcher=(), options=(), **env):
        """Returns the log's rows once they satisfy `has_happened`."""
        command = [*self.prefix(), FRAMEGLASS, "run", "--log", LOG, *options, "--", *launcher, GAME, "until-told"]
        with started(command, env=os.environ | env) as game:
            wait_for(lambda: LOG.exists() and (rows := read_log(LOG)) and has_happened(rows))
            Path("enough").touch()
            assert game.wait(30) == 0
        Path("enough").unlink()
        rows = read_log(LOG)
        assert_logged(len(rows))
        LOG.unlink()
        return rows

    def calls(self):
        return Path("nvml.calls").read_text() if Path("nvml.calls").exists() else ""
