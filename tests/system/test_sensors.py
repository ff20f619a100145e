"""Sensors, a game's threads, and sources that block."""

import csv
import os
import resource
import tarfile
from pathlib import Path

import pytest
from helpers import LOG, assert_logged, play, run, running_game, sample_with, snapshot, wait_for
from rig import FRAMEGLASS, HOSTS, SHARED, read_log, started

CROWD = HOSTS / "system" / "crowd"
STUCK = {"LD_PRELOAD": str(HOSTS / "system" / "libstuck_file.so")}
SLOW = "its source is slow to answer"
LAST_CPU = max(os.sched_getaffinity(0))


def sensor_captures():
    """Each capture with all of its rows."""
    table = SHARED / "data/sensors/expected.tsv"
    if not table.exists():
        return [pytest.param(None, None, marks=pytest.mark.skip(reason=f"no captures in {table.parent}"))]
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    names = sorted({row["name"] for row in rows})
    return [pytest.param(name, [row for row in rows if row["name"] == name], id=name) for name in names]


@pytest.mark.parametrize("name, rows", sensor_captures())
def test_captured_sensors(name, rows):
    with tarfile.open(SHARED / "data/sensors" / f"{name}.tar.xz") as archive:
        archive.extractall()
    sample = snapshot("--root", name)
    sensors = {sensor["path"]: sensor for sensor in sample["sensors"]}
    for row in rows:
        texts = {"chip": row["chip"] or None, "label": row["label"] or None}
        assert sensors[row["path"]] == texts | {"path": row["path"], "value": float(row["value"]), "unit": row["unit"]}
    values = {Path(row["path"]).name: float(row["value"]) for row in rows}
    for metric, file in {"pct": "capacity", "power_w": "power_now", "energy_wh": "energy_now"}.items():
        assert sample["metrics"][f"battery_{metric}"] == values.get(file)
    fans = [float(row["value"]) for row in rows if row["unit"] == "rpm"]
    assert sample["metrics"]["fan_rpm"] == max(fans, default=None)


def names_of_threads(pid):
    names = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        try:
            names[int(task.name)] = (task / "comm").read_bytes()[:-1]
        except OSError:  # it has ended
            continue
    return names


def schedstat(pid, thread):
    return [int(word) / 1e9 for word in Path(f"/proc/{pid}/task/{thread}/schedstat").read_text().split()[:2]]


@pytest.mark.parametrize("overlay", [True, False], ids=["from inside", "from outside"])
def test_the_threads_of_a_large_game(overlay):
    name = b"a) R (\n\x1b[2J\xff"
    few_descriptors = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))}
    command = [FRAMEGLASS, "run"] * overlay + [CROWD, "500", str(LAST_CPU), name]
    with started(command, **few_descriptors) as game:
        spinner = wait_for(lambda: {text: id for id, text in names_of_threads(game.pid).items()}.get(name))
        if overlay:
            sample_with(game.pid, "fps")
        before = schedstat(game.pid, spinner)

        def later_sample():
            sample = snapshot("--pid", game.pid, **few_descriptors)
            metrics, threads = sample["metrics"], sample["threads"]
            on_tmpfs = "\nwrite_bytes: 0\n" in Path(f"/proc/{game.pid}/io").read_text()
            active = (metrics["game_minor_faults_per_s"] or 0) >= 64 and (metrics["game_write_mib_per_s"] or on_tmpfs)
            return active and threads and threads[0]["id"] == spinner and threads[0]["cpu_s"] > before[0] and sample

        sample = wait_for(later_sample)
        text = run(FRAMEGLASS, "snapshot", "--pid", game.pid, errors="replace").stdout
        after = schedstat(game.pid, spinner)
        names = names_of_threads(game.pid)
    metrics, threads, busiest = sample["metrics"], sample["threads"], sample["threads"][0]
    assert (busiest["name"], busiest["last_cpu"], busiest["affinity"]) == ("a) R (??[2J?", LAST_CPU, str(LAST_CPU))
    assert "a) R (??[2J" in text and "\x1b" not in text
    assert busiest["cpu_s"] <= after[0] + 0.02 and before[1] - 0.001 <= busiest["wait_s"] <= after[1] + 0.001
    assert (metrics["busiest_thread_pct"], metrics["busiest_thread_wait_pct"]) == (
        busiest["cpu_pct"],
        busiest["wait_pct"],
    )
    assert busiest["cpu_pct"] + busiest["wait_pct"] == pytest.approx(100, abs=30)
    sleepers = [thread for thread in threads if thread["name"] == "sleeper"]
    assert len(sleepers) >= min(500, len(threads) - len(names) + 499) and all(one["affinity"] for one in sleepers)
    ours = {id for id, text in names.items() if text.startswith(b"fg-")}
    assert bool(ours) == overlay and not ours & {thread["id"] for thread in threads}
    assert metrics["game_thread_count"] == pytest.approx(len(names) - len(ours), abs=1)
    assert metrics["ram_used_mib"] > 0  # other sources still get descriptors


def test_a_blocked_source_holds_up_nothing_else_in_a_snapshot():
    free = snapshot("--pid", os.getpid())
    Path("gate").touch()
    files = "/proc/@(meminfo|*/schedstat)"
    stuck = snapshot("--pid", os.getpid(), env=STUCK | {"STUCK_FILE": files}, timeout=30)
    lost = {name: why for name, why in stuck["missing"].items() if name not in free["missing"]}
    assert {name: why for name, why in lost.items() if not name.startswith("own_")} == dict.fromkeys(
        "ram_used_mib ram_total_mib swap_used_mib swap_total_mib "
        "game_thread_count busiest_thread_pct busiest_thread_wait_pct".split(),
        SLOW,
    )
    assert stuck["threads"] == []


def test_blocked_sensors_are_not_taken_for_none():
    zone = Path("sys/class/thermal/thermal_zone0")
    zone.mkdir(parents=True)
    (zone / "temp").write_text("40000\n")
    Path("gate").touch()
    text = run(FRAMEGLASS, "snapshot", "--root", ".", env=STUCK | {"STUCK_FILE": "*/temp"}, timeout=30).stdout
    assert "Sensors: they are slow to answer" in text


def test_a_blocked_list_of_gpus_is_not_taken_for_none():
    card = Path("sys/class/drm/card0/device")
    card.mkdir(parents=True)
    (card / "uevent").write_text("DRIVER=amdgpu\n")
    Path("gate").touch()
    assert snapshot("--root", ".", env=STUCK | {"STUCK_FILE": "*/uevent"})["missing"]["gpu_load_pct"] == SLOW


def test_a_source_that_blocks_in_a_game_goes_stale_and_the_log_goes_on():
    def rows():
        return list(csv.DictReader(LOG.read_text().splitlines()[:-1])) if LOG.exists() else []

    def stale_rows():
        return [row for row in rows()[first:] if not row["ram_used_mib"]]

    with running_game(options=["--log", LOG], env=os.environ | STUCK | {"STUCK_FILE": "/proc/meminfo"}) as game:
        first = len(wait_for(lambda: (found := rows()) and found[-1]["ram_used_mib"] and found))
        Path("gate").touch()
        wait_for(lambda: len({row["own_cpu_pct"] for row in stale_rows()}) > 1)
        sample = snapshot("--pid", game.pid)
    assert sample["missing"]["ram_used_mib"] == SLOW and sample["metrics"]["fps"] > 0
    assert all(row["cpu_load_pct"] and row["game_cpu_pct"] and row["busiest_thread_pct"] for row in stale_rows())
    assert "0.000" in {row["game_write_mib_per_s"] for row in stale_rows()}  # the log is not the game's writing
    assert_logged(len(read_log(LOG)))


def test_a_game_exits_with_a_whole_log_while_every_source_is_blocked():
    Path("gate").touch()
    files = "@(/proc/@(stat|meminfo|pressure/*|*/schedstat|*/io|*/statm)|/sys/*/@(stat|?x_bytes))"
    assert play("game", 60, 10, env=STUCK | {"STUCK_FILE": files}, timeout=30).stdout.startswith("60 ")
    assert_logged(60)
    assert {row["ram_used_mib"] + row["cpu_load_pct"] + row["game_ram_mib"] for row in read_log(LOG)} == {""}
