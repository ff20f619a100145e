"""`snapshot --format openmetrics`, by promtool and by its figures."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest
from helpers import run, running_game, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, SHARED

LABEL = r'(\w+)="((?:[^"\\\n]|\\["\\])*)"'
CAPTURES = sorted((SHARED / "data").glob("*/*.tar.xz"))
QUICK = ("amd-rx6900xt", "hwmon-coretemp", "laptop-battery")

pytestmark = pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")


class Page:
    """Text that promtool passes, with each family in one piece and each series once."""

    def __init__(self, *command):
        text = run(*command, text=False).stdout
        run("promtool", "check", "metrics", input=text, text=False)
        *lines, last = text.decode().removesuffix("\n").split("\n")
        assert last == "# EOF"
        self.families, self.helps = {}, {}
        for line in lines:
            if match := re.fullmatch(r"# HELP frameglass_(\w+) (.+)", line):
                family = match[1]
                assert family not in self.families
                self.families[family], self.helps[family] = [], match[2]
            elif line != f"# TYPE frameglass_{family} gauge":
                text, number = re.fullmatch(rf"frameglass_{family}(\{{.+\}})? (-?[\d.e+-]+)", line).groups("")
                labels = {name: re.sub(r"\\(.)", r"\1", value) for name, value in re.findall(LABEL, text)}
                assert all(labels != other for other, _ in self.families[family])
                self.families[family].append((labels, float(number)))

    def numbers(self, family, **labels):
        wanted = {name: str(value) for name, value in labels.items()}
        return [number for its, number in self.families.get(family, []) if wanted.items() <= its.items()]

    def family_of(self, metric):
        return next((family for family, text in self.helps.items() if f" ({metric}). " in text), None)


def export(*options):
    return Page(FRAMEGLASS, "snapshot", "--format", "openmetrics", *options)


def full_page(name):
    return Page(HOSTS / "gpu/full_sample", os.fsdecode(name))


def test_every_metric_has_a_family_in_base_units():
    page = full_page(b"name")
    families = [page.family_of(metric) for metric in snapshot()["metrics"]]
    assert None not in families and len(set(families)) == len(families)
    for family, expected in {
        "cpu_load_ratio": [0.02],
        "cpu_throttled_ratio": [0.002],
        "cpu_clock_hertz": [2e6],
        "cpu_temp_celsius": [2],
        "cpu_online_number": [2],
        "ram_used_bytes": [2 << 20],
        "disk_read_bytes_per_second": [2 << 20],
        "battery_energy_joules": [7200],
        "battery_left_seconds": [120],
        "own_cpu_seconds": [2e-6] * 4,
        "frame_seconds": [0.002] * 4,
        "game_minor_faults_per_second": [2] * 4,
        "gpu_power_watts": [2] * 2,
        "gpu_engine_ratio": [0.02] * 2,
        "per_cpu_load_ratio": [0.02],
        "package_temp_celsius": [2],
        "sensor_joules": [2, 7200],
        "sensor_coulombs": [7200],
        "sensor_value": [2],
        "event_counted_ratio": [0.02] * 4,
        "gl_event_per_frame": [2] * 4,
    }.items():
        assert page.numbers(family) == expected, family
    assert page.numbers("game_gpu_engine_ratio", gpu=1, engine="gfx", pid=5) == [0.02]
    assert page.numbers("event_per_second", event="L1:MISS u=1", pid=7) == [2]
    assert page.numbers("game_bound", pid=7, bound="gpu") == [1] and sum(page.numbers("game_bound")) == 3


@pytest.mark.parametrize(
    "name, shown",
    [
        (b'a"} 1\nb\\', 'a"} 1?b\\'),
        ("Ведьмак 🎮".encode() + b"\xd0", "Ведьмак 🎮?"),
        (b"\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82\x1b[m", "?" * 12 + "[m"),
    ],
)
def test_a_name_stays_a_label(name, shown):
    page = full_page(name)
    assert page.numbers("fps", program=shown) == [2] * 3
    assert page.numbers("sensor_celsius", label=shown) == [2] and page.numbers("gpu_info", name=shown) == [1, 1]


def test_any_bytes_stay_a_label():
    source = random.Random(1)
    for _ in range(5):
        name = bytes(source.choices(b'"\\\n\r,={}a\x80\x9f\xbf\xc2\xe0\xed\xf0\xff', k=200))
        assert len(full_page(name).numbers("game_info")) == 3


def test_this_machine_and_a_process():
    page = export("--pid", os.getpid(), "--events", "task-clock")
    total_kib = int(Path("/proc/meminfo").read_text().split()[1])
    assert page.families["ram_total_bytes"] == [({}, total_kib * 1024)]
    assert len(page.numbers("per_cpu_load_ratio")) == len(page.numbers("cpu_info")) == os.cpu_count()
    assert page.numbers("game_ram_bytes", pid=os.getpid())[0] > 1e6 and "fps" not in page.families
    events = snapshot("--pid", os.getpid(), "--events", "task-clock")["events"]
    counted = [{"pid": str(os.getpid()), "event": name} for name, event in events.items() if event["status"] == "ok"]
    assert [labels for labels, _ in page.families.get("event_per_second", [])] == counted


def test_a_game():
    with running_game() as game:
        for options in ([], ["--pid", game.pid]):
            (fps,) = wait_for(lambda: export(*options).numbers("avg_fps", pid=game.pid, program="game"))
            assert 0 < fps < 200


def test_a_format_is_chosen_by_name():
    assert run(FRAMEGLASS, "snapshot", "--format", "json", "--root", ".").stdout.startswith("{")
    assert "openmetrics" in run(FRAMEGLASS, "snapshot", "--format", "xml", status=2).stderr
    assert all(family.startswith("own_") for family in export("--root", ".").families)


@pytest.mark.parametrize(
    "archive",
    [
        pytest.param(path, id=path.name, marks=() if path.name.startswith(QUICK) else pytest.mark.full)
        for path in CAPTURES
    ],
)
def test_a_capture_has_just_the_figures_that_json_has(archive):
    run("tar", "-xf", archive)
    root = archive.name.removesuffix(".tar.xz")
    page, sample = export("--root", root), snapshot("--root", root)
    for metric, number in sample["metrics"].items():
        if not metric.startswith("own_"):
            assert len(page.numbers(page.family_of(metric))) == (number is not None), metric
    for index, gpu in enumerate(sample["gpus"]):
        mib = gpu["metrics"]["vram_used_mib"]
        expected = [] if mib is None else [pytest.approx(mib * 2**20, abs=2**20 / 19)]
        assert page.numbers("vram_used_bytes", gpu=index) == expected
        assert page.numbers("gpu_info", gpu=index, driver=gpu["driver"], pci_id=gpu["pci_id"]) == [1]
    assert len(page.numbers("cpu_info")) == len(sample["cpu"]["each"])
    sensors = [
        labels["path"] for name, each in page.families.items() if name.startswith("sensor_") for labels, _ in each
    ]
    assert sorted(sensors) == sorted(each["path"] for each in sample["sensors"] if each["value"] is not None)
    shutil.rmtree(root)
