import ctypes.util
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
from helpers import run, snapshot
from rig import FRAMEGLASS, SHARED, started

RAPL = "sys/class/powercap/intel-rapl:0/"
AMD = {"proc/cpuinfo": "vendor_id\t: AuthenticAMD\nflags\t\t: fpu sse2\n"}
NVIDIA = {"sys/class/drm/card0/device/uevent": "DRIVER=nvidia\nPCI_ID=10DE:2704\nPCI_SLOT_NAME=0000:01:00.0\n"}
SECRETS = ["alice", "mybox", "SN12345", "a1:b2:c3", "a1b2c3", "7f3e9c1d", "secretgame"]


def write_tree(files, root=Path("root")):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def findings(text):
    """By metric, for the first section that has it: its verdict, why, and the fix."""
    found = {}
    pattern = r"^  (missing|unused) +((?:.|\n(?! +why:))*)\n +why: (.*)\n(?: +fix: (.*)\n)?"
    for verdict, names, why, fix in reversed(re.findall(pattern, text, re.MULTILINE)):
        found |= dict.fromkeys(names.split(), (verdict, why, fix))
    return found


def doctor(*options, **details):
    return findings(run(FRAMEGLASS, "doctor", *options, **details).stdout)


def lasting(sample):
    """What a replay must keep: all but our own cost, and the names of threads and devices."""
    sample["metrics"] = {name: value for name, value in sample["metrics"].items() if not name.startswith("own_")}
    sample["sensors"] = [(sensor["label"], sensor["value"], sensor["unit"]) for sensor in sample["sensors"]]
    sample["sensors"].sort(key=str)
    sample["threads"] = [thread | {"name": None} for thread in sample["threads"]]
    return sample | {"missing": None}


def replay(*options, pid=()):
    """Packs, unpacks, and does as the message says."""
    hint = run(FRAMEGLASS, "doctor", "--pack", "report.tar.gz", *options, *pid).stdout.splitlines()[-1].split()
    with tarfile.open("report.tar.gz") as archive:
        assert {(entry.uid, entry.gid, entry.uname, entry.gname) for entry in archive} == {(0, 0, "", "")}
        archive.extractall()
    assert hint[:2] == ["frameglass", "snapshot"]
    return snapshot(*hint[2:])


def test_all_that_is_missing_here_has_its_reason_and_every_fix_is_shell():
    text = run(FRAMEGLASS, "doctor", "--pid", os.getpid()).stdout
    missing = snapshot("--pid", os.getpid())["missing"]
    told = findings(text)
    for name, why in missing.items():
        assert name.startswith("own_") or name in told, why
    assert told["fps"] == ("missing", missing["fps"], "frameglass run GAME")
    assert "  ok       its libraries\n" in text and " 0 metrics" not in text and "ram_total_mib" not in told
    run("sh", "-n", input="\n".join(re.findall("fix: (.*)", text)))


def test_an_unprivileged_user_is_told_what_is_denied():
    nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        program = shutil.copy(FRAMEGLASS, folder)
        root = write_tree({RAPL + "name": "package-0\n", RAPL + "energy_uj": "5\n"}, Path(folder))
        (root / RAPL / "energy_uj").chmod(0)
        told = findings(run(program, "doctor", "--root", root, **nobody).stdout)
        live = run(program, "doctor", "--pid", 1, **nobody).stdout
    fix = "sudo chmod o+r /sys/class/powercap/intel-rapl:*/energy_uj"
    assert told["cpu_power_w"] == ("missing", "RAPL's energy_uj: Permission denied", fix)
    assert "missing  its libraries" in live
    if os.stat("/proc/1").st_uid != nobody.get("user", os.geteuid()):
        assert findings(live)["game_read_mib_per_s"][2] == "sudo frameglass snapshot --pid 1"


def test_a_bare_machine_is_told_which_drivers_to_load():
    text = run(FRAMEGLASS, "doctor", "--root", write_tree(AMD)).stdout
    told = findings(text)
    assert told["cpu_temp_c"] == ("missing", "no CPU temperature sensor", "sudo modprobe k10temp")
    assert told["cpu_power_w"][2] == "sudo modprobe intel_rapl_msr" and "sensors-detect" in told["fan_rpm"][2]
    assert told["battery_pct"] == ("unused", "no battery", "") and told["cpu_quota_pct"][0] == "unused"
    assert "lspci" in told["gpu_load_pct"][2] and "  ok " not in text
    assert told["cpu_pressure_pct"] == told["io_pressure_pct"] and text.count("psi=1") == 1

    Path("grub").write_text('GRUB_CMDLINE_LINUX_DEFAULT="quiet"\nGRUB_CMDLINE_LINUX=""\n')
    edit = re.fullmatch("sudo (sed .*) /etc/default/grub && sudo update-grub", told["cpu_pressure_pct"][2])
    run("sh", "-c", f"{edit[1]} grub")
    assert Path("grub").read_text() == 'GRUB_CMDLINE_LINUX_DEFAULT="quiet"\nGRUB_CMDLINE_LINUX="psi=1 "\n'


@pytest.mark.parametrize("flags, fix", [("fpu", "sudo modprobe coretemp"), ("fpu hypervisor lm", "none")])
def test_the_advice_depends_on_the_machine_and_survives_a_pack(flags, fix):
    root = write_tree({"proc/cpuinfo": f"vendor_id\t: GenuineIntel\nflags\t\t: {flags}\n"})
    run(FRAMEGLASS, "doctor", "--root", root, "--pack", "pack.target")
    assert doctor("--root", "pack.target")["cpu_temp_c"][2] == fix


def test_nvidia_in_a_captured_tree_needs_the_machine_itself():
    _, why, fix = doctor("--root", write_tree(NVIDIA))["gpu_load_pct"]
    assert "NVML" in why and fix == "frameglass doctor"


def test_nvidia_without_nvml_is_told_the_package():
    mount = f'mount --bind {write_tree(NVIDIA)}/sys/class /sys/class && exec "$@"'
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    if ctypes.util.find_library("nvidia-ml") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("NVML is installed, or mount namespaces are not permitted")
    told = findings(run(*private, FRAMEGLASS, "doctor").stdout)["gpu_load_pct"]
    assert told == ("missing", "libnvidia-ml.so.1 cannot be loaded", "sudo apt install libnvidia-ml1")


def test_a_pack_of_this_machine_replays():
    with started(["sleep", "60"]) as process:
        replayed = replay(pid=["--pid", process.pid])
        live = snapshot("--pid", process.pid)
    for key in live["cpu"].keys() - {"each", "each_package"}:
        assert replayed["cpu"][key] == live["cpu"][key], key
    for name in "ram_total_mib swap_total_mib ram_limit_mib cpu_quota_pct game_thread_count game_ram_mib".split():
        assert replayed["metrics"][name] == live["metrics"][name], name
    assert [(one["id"], one["affinity"]) for one in replayed["threads"]] == [(process.pid, live["cpu"]["affinity"])]


@pytest.mark.parametrize(
    "name",
    "machines/amd-ryzen-1600-2ccx machines/derived-cg2-hybrid-parent-cpuset machines/cg1-noprefix-with-cg2 "
    "gpus/amd-rx6900xt sensors/hwmon-coretemp-nct6779-applesmc sensors/laptop-battery-rapl-thermal".split(),
)
@pytest.mark.sweep(3)
def test_a_pack_of_a_capture_replays(name):
    capture = SHARED / "data" / f"{name}.tar.xz"
    if not capture.exists():
        pytest.skip(f"no captures in {capture.parent}")
    run("tar", "-xf", capture)
    assert lasting(replay("--root", Path(name).name)) == lasting(snapshot("--root", Path(name).name))


def personal_tree():
    group = "/..alice/..alice/..alice/..alice/app-secretgame-7f3e9c1d.scope"
    stat = "70 (secretgame) alice) S 1" + " 2" * 48 + "\n"
    status = "Name:\tsecretgame\nUid:\t1000\nCpus_allowed_list:\t0-1\n"
    pad, card = "sys/class/power_supply/ps-controller-battery-a1:b2:c3/", "sys/class/drm/card0/device/"
    files = {
        "proc/cpuinfo": AMD["proc/cpuinfo"] + "Serial\t\t: SN12345\n",
        "proc/self/mountinfo": "1 0 8:1 / /home/alice rw - nfs mybox:/7f3e9c1d rw\n"
        "2 0 0:2 /mybox /run/alice/other rw - cgroup2 alice rw\n"
        "3 0 0:2 / /run/alice/groups rw - cgroup2 alice rw\n"
        "4 0 0:3 / /run/mybox rw - cgroup cgroup rw,name=alice,release_agent=/home/alice/agent\n",
        "proc/70/cgroup": f"1:name=alice:/alice\n0::{group}\n",
        "proc/70/statm": "900 256 1 1 0 1 0\n",
        "proc/70/fdinfo/5": "drm-driver:\tamdgpu\ndrm-client-id:\t4\ndrm-client-name:\tsecretgame\n"
        "drm-pdev:\t0000:03:00.0\ndrm-memory-vram:\t2048 KiB\n",
        f"run/alice/groups{group}/cpu.max": "50000 100000\n",
        "run/alice/groups/..alice/memory.max": f"{1 << 30}\n",
        "sys/devices/system/cpu/online": "0-3\n",
        "sys/class/net/enxa1b2c3/device/uevent": "INTERFACE=enxa1b2c3\n",
        "sys/class/net/enxa1b2c3/statistics/rx_bytes": "5\n",
        "sys/block/md_mybox/hidden": "0\n",
        "sys/class/hwmon/hwmon0/name": "ps_controller_battery_a1:b2:c3\n",
        "sys/class/hwmon/hwmon0/device/uevent": "POWER_SUPPLY_SERIAL_NUMBER=SN12345\nHID_UNIQ=a1:b2:c3\n",
        "sys/class/hwmon/hwmon1/name": "enxa1b2c3\n",
        "sys/class/hwmon/hwmon1/temp1_input": "41000\n",
        "sys/class/thermal/thermal_zone0/type": "hid-a1:b2:c3-battery\n",
        pad + "type": "Battery\n",
        pad + "scope": "Device\n",
        pad + "capacity": "40\n",
        pad + "serial_number": "SN12345\n",
        card + "uevent": "DRIVER=amdgpu\nPCI_ID=1002:73BF\nPCI_SLOT_NAME=0000:03:00.0\nSERIAL=SN12345\n",
        card + "unique_id": "7f3e9c1d\n",
        card + "drm/renderD128/dev": "226:128\n",
    }
    for folder in ["proc/70/", "proc/70/task/70/"]:
        files |= {folder + "stat": stat, folder + "status": status, folder + "comm": "secretgame\n"}
    root = write_tree(files)
    (root / "proc/70/fd").mkdir()
    (root / "proc/70/fd/4").symlink_to("/home/alice/secretgame.sav")
    (root / "proc/70/fd/5").symlink_to("/dev/dri/renderD128")
    return root


def test_a_pack_keeps_the_values_and_none_of_the_names(monkeypatch):
    root, scratch = personal_tree(), Path("scratch/of/ours")
    scratch.mkdir(parents=True)
    monkeypatch.setenv("TMPDIR", str(scratch))
    original = lasting(snapshot("--root", root, "--pid", 70))
    names = ["cpu_quota_pct", "ram_limit_mib", "game_vram_mib", "game_thread_count"]
    assert [original["metrics"][name] for name in names] == [50, 1024, 2, 1]
    assert lasting(replay("--root", root, pid=["--pid", 70])) == original
    packed = subprocess.check_output(["gzip", "-dc", "report.tar.gz"])
    assert [secret for secret in SECRETS if secret.encode() in packed] == []
    assert list(Path("scratch").rglob("*")) == [scratch.parent, scratch]


@pytest.mark.parametrize("name", ["pack", "pack.tar.gz"])
def test_a_pack_that_fails_loses_nothing_and_leaves_nothing(name):
    def refusal(path, *options, **details):
        return run(FRAMEGLASS, "doctor", "--pack", path, *options, status=1, **details).stderr

    kept = write_tree({f"file/{name}": "mine", f"folder/{name}/notes": "mine"}, Path("."))
    Path("link").mkdir()
    Path("link", name).symlink_to("../elsewhere")
    before = sorted(kept.rglob("*"))
    for folder in ["file", "folder", "link"]:
        assert "File exists" in refusal(f"{folder}/{name}")
    assert "No such file" in refusal(f"nowhere/{name}") and "No such file" in refusal(name, "--root", "nowhere")
    assert "No such process" in refusal(name, "--pid", 2**31 - 1)
    if name != "pack":
        assert "cannot run tar" in refusal(name, "--root", ".", env={"PATH": "nowhere"})
        assert "cannot create a folder in nowhere" in refusal(name, env={"TMPDIR": "nowhere"})
    assert sorted(kept.rglob("*")) == before
    assert Path("file", name).read_text() == Path("folder", name, "notes").read_text() == "mine"
