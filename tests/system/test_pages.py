"""The monitor's pages and keys, in tmux."""

# flake8: noqa: F811

import os
import re
import time
from pathlib import Path

import pytest
from cards import Machine
from helpers import run, running_game, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, SHARED, read_log, started
from terminals import tmux  # noqa: F401

MONITOR = [FRAMEGLASS, "--interval", "100ms"]


def write(name, text):
    path = Path("root", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    Path("draft").write_text(f"{text}\n")
    Path("draft").rename(path)


def set_ram_used(gib):
    write("proc/meminfo", f"MemTotal: {16 << 20} kB\nMemAvailable: {16 - gib << 20} kB")


def make_cpus(count, per_package, core_ids=None):
    write("proc/stat", "\n".join(f"cpu{cpu} 1 0 1 1 0 0 0 0 0 0" for cpu in ["", *range(count)]))
    for name in ("online", "present", "possible"):
        write(f"sys/devices/system/cpu/{name}", f"0-{count - 1}")
    for cpu in range(count):
        first = cpu - cpu % per_package
        files = {"physical_package_id": cpu // per_package, "core_id": core_ids[cpu] if core_ids else cpu}
        files |= {"thread_siblings_list": cpu, "core_siblings_list": f"{first}-{first + per_package - 1}"}
        for name, text in files.items():
            write(f"sys/devices/system/cpu/cpu{cpu}/topology/{name}", text)


def unpack(kind, name):
    archive = SHARED / "data" / kind / f"{name}.tar.xz"
    if not archive.exists():
        pytest.skip(f"no captures in {archive.parent}")
    run("tar", "-xf", archive, "--exclude=*/cpuidle", "--exclude=*/cpu[0-9]*/power")
    return name


def test_keys_and_the_mouse_lead_to_every_page(tmux):
    tmux.start(FRAMEGLASS, "--interval", "1h", "--pid", os.getpid(), size=(80, 24))
    tmux.screen_with(rf"(?s)Process {os.getpid()}.*RAM +\d.*CPU%")
    for key, text in [("Tab", "╭ Map"), ("5", "No game is running"), ("BTab", "in all"), ("6", "cpu_load_pct")]:
        tmux.press(key)
        tmux.screen_with(text)
    tmux.click("cpu_steal_pct")
    tmux.screen_with("╭ cpu_steal_pct")
    tmux.click("cpu_steal_pct", button=64)
    tmux.screen_with("╭ cpu_load_pct")
    tmux.press("j", "Down", "k")
    tmux.screen_with("╭ cpu_allowed_load_pct")
    tmux.click("help")
    tmux.screen_with(r"(?s)Keys.*Find by name.*Everywhere")
    tmux.press("q")
    tmux.click("Overview")
    assert "Everywhere" not in tmux.screen_with("╭ CPU")
    tmux.press("/", "字x", "BSpace", "!")
    tmux.screen_with("Filter: 字!")


def test_graphs_have_three_styles(tmux):
    tmux.start(*MONITOR, "--graphs", "blocks")
    assert not re.search("[⠀-⣿]", tmux.screen_with("[▁-█]"))
    tmux.press("B")
    assert tmux.screen_with(r"\+ CPU").isascii()
    tmux.press("B")
    tmux.screen_with("[⣀-⣿]")
    assert "braille, blocks or ascii" in run(FRAMEGLASS, "--graphs", "dots", status=2).stderr


def test_history_is_paused_and_scrolled(tmux):
    set_ram_used(1)
    tmux.start(*MONITOR, "--root", "root")
    screen = tmux.screen_with(r"(?s)RAM +1.00 GiB.*⣀⣀")
    assert not re.search("Disk|Network|Pressure|Power", screen), "what the machine lacks takes no room"
    set_ram_used(2)
    tmux.screen_with(r"RAM +2.00 GiB")
    tmux.press("Space")
    tmux.screen_with(r"PAUSED \d\d:\d\d:\d\d")
    set_ram_used(3)
    assert re.search(r"RAM +2.00 GiB", tmux.screen_with(r"PAUSED \S+ -0:0[2-9]"))
    tmux.press(*"{" * 20)
    tmux.screen_with(r"RAM +1.00 GiB")
    tmux.press("Space")
    assert "PAUSED" not in tmux.screen_with(r"RAM +3.00 GiB")


def test_keys_do_not_wait_for_a_sample(tmux):
    Path("gate").touch()
    stuck = [f"LD_PRELOAD={HOSTS}/system/libstuck_file.so", "STUCK_FILE=/proc/*"]
    tmux.start(*stuck, "sh", "-c", f"{FRAMEGLASS}; echo ended $?; exec sleep 60")
    tmux.screen_with("╭ CPU -")
    tmux.press("5")
    tmux.screen_with("No game is running")
    tmux.press("q")
    tmux.screen_with("ended 0")


def test_metrics_are_found_pinned_and_explained(tmux):
    set_ram_used(4)
    tmux.start(*MONITOR, "--root", "root", size=(160, 40))
    tmux.screen_with("q quit")
    tmux.press("6", "/", "ram_used", "Enter", "Enter", "/", "Fan", "Enter")
    reason = snapshot("--root", "root")["missing"]["fan_rpm"]
    tmux.screen_with(rf"(?s)╭ fan_rpm -.*││ {re.escape(reason)}.*╭ ram_used_mib 4.00 GiB.*max 4.00 GiB")
    tmux.press("c", "/", "no such", "Enter")
    assert "ram_used" not in tmux.screen_with("No metric matches")


def test_a_source_is_read_for_its_graph(tmux):
    tmux.start(*MONITOR, "--page", "metrics", "--pid", os.getpid())
    tmux.screen_with("q quit")
    tmux.press("/", "own_activity", "Enter")
    tmux.screen_with(r"╭ own_activity_us \d")


def test_named_events_are_graphed(tmux):
    assert "no-such" in run(FRAMEGLASS, "--events", "no-such", status=2).stderr
    with started(["sh", "-c", "while :; do sleep 0.01; done"]) as process:
        options = ["--pid", process.pid, "--events", "page-faults"]
        counts = snapshot(*options)["events"]["page-faults"]["status"] == "ok"
        tmux.start(*MONITOR, *options)
        tmux.screen_with("q quit")
        tmux.press("6")
        tmux.screen_with("╭ page-faults_per_s " + (r"[\d.]+k?/s" if counts else "-"))


def test_a_games_hitches_log_and_recorder(tmux):
    with running_game("5," * 60 + "120") as game:
        tmux.start(*MONITOR, "--pid", game.pid, size=(200, 50))
        tmux.screen_with("L log")
        tmux.press("5")
        tmux.screen_with(r"(?s)■ slept or waited.*Hitches.*\d ms +■ slept or waited +it slept.*runs waits")
        tmux.press("L")
        path = re.search(r"Logging to (\S+)", tmux.screen_with("Logging to /"))[1]
        tmux.screen_with(" logging ")
        wait_for(lambda: read_log(Path(path)))
        tmux.press("L")
        tmux.screen_with(f"Wrote {re.escape(path)}")
        tmux.press("S")
        assert read_log(Path(re.search(r"Saved the last \d+ s to (\S+)", tmux.screen_with("Saved the"))[1]))
        tmux.press("6", "/", "own_threads", "Enter")
        tmux.screen_with(r"╭ own_threads_us \d")


def test_games_are_stepped_through(tmux):
    script = '"$0" run -- "$1" 0 20 & "$0" run -- "$1" 0 20 & "$0" run -- "$1" 0 20; wait'
    with started(["sh", "-c", script, FRAMEGLASS, HOSTS / "game"]) as shell:
        tmux.start(*MONITOR, "--pid", shell.pid)
        pids = []
        for number in 1, 2, 3, 1:
            pids.append(int(re.search(r"pid (\d+)", tmux.screen_with(f"game {number} of 3"))[1]))
            tmux.press("n")
        lefts = [f"pid {pids[1]} +game 1 of 2", f"╭ game pid {pids[2]} ─", "╭ CPU"]  # the chosen one stays chosen
        for left, pid in zip(lefts, pids):
            os.kill(pid, 9)
            tmux.screen_with(left)
    assert len(set(pids)) == 3


def test_each_core_gets_its_own_temperature(tmux):
    make_cpus(4, 2, core_ids=[4, 0, 4, 0])
    for package in 0, 1:
        chip = f"sys/class/hwmon/hwmon{package}"
        write(f"{chip}/name", "coretemp")
        for number, label in (1, f"Package id {package}"), (2, "Core 0"), (6, "Core 4"):
            write(f"{chip}/temp{number}_label", label)
            write(f"{chip}/temp{number}_input", 1000 * (50 + 10 * package + number))
    tmux.start(*MONITOR, "--root", "root")
    tmux.screen_with("q quit")
    tmux.press("2")
    tmux.screen_with(r"(?s)Package 0 +51°C.*c0 +0 [^°]*56°C +c1 +1 [^°]*52°C.*Package 1 +61°C.*66°C.*62°C")


def test_a_core_with_no_sensor_keeps_its_columns(tmux):
    make_cpus(2, 2)
    for name, text in ("name", "coretemp"), ("temp2_label", "Core 0"), ("temp2_input", 50000):
        write(f"sys/class/hwmon/hwmon0/{name}", text)
    tmux.start(*MONITOR, "--root", "root", "--page", "cpu")
    tmux.screen_with(r"c0 +0 +·+ +- +50°C +c1 +1 +·+ +- {5}- │")
    tmux.press("4")
    tmux.screen_with("The capture has no processes")


def test_512_cpus_fit_a_small_terminal(tmux):
    make_cpus(512, 256)
    tmux.start(*MONITOR, "--root", "root", size=(80, 24))
    tmux.screen_with("q quit")
    tmux.press("2")
    map_text = tmux.screen_with(r"(?s)2 packages, 512 cores.*Pkg 0.*Pkg 1").split("Pkg 0")[1].split("╰")[0]
    assert len(re.findall("[-▁-█]", map_text)) == 512
    tmux.resize(80, 10)
    assert "Online CPUs" not in tmux.screen_with("j k scroll")
    tmux.press("G")
    tmux.screen_with("(?s)^ 1 Overview.*Online CPUs +512")


@pytest.mark.skipif(os.cpu_count() < 2, reason="an affinity of all CPUs is not marked")
def test_the_affinity_of_the_chosen_process_is_marked(tmux):
    cpu = max(os.sched_getaffinity(0))
    with started(["sleep", "60"]) as process:
        os.sched_setaffinity(process.pid, {cpu})
        tmux.start(*MONITOR, "--pid", process.pid, size=(200, 100))
        tmux.screen_with("q quit")
        tmux.press("2")
        assert re.findall(r"(\d+)\*", tmux.screen_with(rf"\* affinity of \S+ {process.pid}")) == [str(cpu)]


@pytest.mark.parametrize(
    "name, text",
    [
        ("power7-256t", "256 online"),
        ("intel-i7-1370p-hybrid", "(?s)P cores.*E cores"),
        ("offline-cpu0-node0", "offline 0"),
        ("cg2-opteron-slurm", r"(?s)\dx.*x outside the cpuset"),
        ("sparc64-sparse-ids", "Map"),
    ],
)
def test_captured_machines(tmux, name, text):
    root = unpack("machines", name)
    cpu = snapshot("--root", root)["cpu"]
    tmux.start(*MONITOR, "--root", root, size=(200, 90))
    tmux.screen_with("q quit")
    tmux.press("2")
    tmux.screen_with(text)

    def shown():
        screen = tmux.screen_with(rf"(?s)╭ Map.*Online CPUs +{cpu['threads']} ").split("╭ Map")[1].split("╰")[0]
        return sorted(map(int, re.findall(r" (\d+)[ x] *[-·■▁-█]", screen)))

    wait_for(lambda: shown() == [each["id"] for each in cpu["each"]])  # a screen can be caught half drawn


def test_a_captured_gpu(tmux):
    root = unpack("gpus", "amd-rx6900xt")
    gpu = snapshot("--root", root)["gpus"][0]
    tmux.start(*MONITOR, "--root", root)
    tmux.screen_with(rf"Load +{gpu['metrics']['gpu_load_pct']:.0f}%")
    tmux.press("3")
    screen = tmux.screen_with(rf"GPU temperature {gpu['metrics']['gpu_temp_c']:.0f}°C")
    assert f"│ {gpu['metrics']['gpu_power_limit_w']:.0f} W " in screen, "power is graphed against its limit"
    assert gpu["name"] in screen and f"VRAM used {gpu['metrics']['vram_used_mib']:.0f} MiB" in screen


def test_gpu_counters_are_read_only_while_they_are_shown(tmux):
    machine = Machine()
    tmux.start("NVML_GPM=1", *machine.prefix(), *MONITOR, size=(160, 48))
    tmux.screen_with(r"(?s)Stand-in One.*Load +\d+%")
    time.sleep(0.3)
    assert not re.search("GpmSampleGet|Process", machine.calls())
    tmux.press("3")
    tmux.screen_with(r"SMs active +\S+ +[\d.]+%")
