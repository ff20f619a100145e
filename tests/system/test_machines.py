"""The CPUs of captured machines against their tables, and this machine's against other tools."""

import contextlib
import csv
import json
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import captures, child_cgroup, run, snapshot, wait_for
from rig import FRAMEGLASS, SHARED, started

MACHINES = SHARED / "data/machines"
UNREAD = "cpuidle power hotplug thermal_throttle cache/index*/[!lst]* cache/index*/size"
SPIN = ["sh", "-c", "while :; do :; done"]
CPUS = os.sched_getaffinity(0)
LAST_CPU = max(CPUS)


def ids(cpu_list):
    ranges = [part.split("-") for part in cpu_list.strip().split(",") if part]
    return {number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)}


def groups(cpu, key):
    """The sets of CPUs that have the same `key`."""
    known = {each[key] for each in cpu["each"]} - {None}
    return {frozenset(each["id"] for each in cpu["each"] if each[key] == value) for value in known}


@pytest.fixture(scope="module")
def replays(tmp_path_factory):
    """Each capture's root and CPUs to come. A snapshot mostly waits, so two are taken at a time."""
    folder = tmp_path_factory.mktemp("machines")
    # Many files, which would take longer to write and remove than the tests take.
    unread = [f"--exclude=*/cpu[0-9]*/{name}" for name in UNREAD.split()]

    def replay(name):
        run("tar", "-xf", MACHINES / f"{name}.tar.xz", *unread, cwd=folder)
        return folder / name, snapshot("--root", folder / name)["cpu"]

    names = [param.id for param in captures("machines")]
    with ThreadPoolExecutor(2) as pool:
        yield {name: pool.submit(replay, name) for name in names}
    shutil.rmtree(folder)


@pytest.mark.parametrize("machine", captures("machines"))
@pytest.mark.sweep(2)
def test_captured_machines(machine, replays):
    root, cpu = replays[machine["name"]].result()
    columns = {"online": "online_list", "allowed": "allowed_list", "threads": "online_count", "kinds": "cpu_kinds"}
    for key in [*columns, "cores", "packages", "numa_nodes"]:
        assert str(cpu[key]) == machine[columns.get(key, key)], key
    assert [each["id"] for each in cpu["each"]] == sorted(ids(cpu["online"]))
    assert (len(groups(cpu, "core")), len(groups(cpu, "package"))) == (cpu["cores"], cpu["packages"])

    table = csv.DictReader((MACHINES / "details.tsv").read_text().splitlines(), delimiter="\t")
    (details,) = (row for row in table if row["name"] == machine["name"])
    assert (cpu["possible"] or "", cpu["present"] or "") == (details["possible"], details["present"])
    assert (cpu["l3_groups"] or 0) == len(groups(cpu, "l3")) == int(details["l3_domains"])
    nodes = {each["node"] for each in cpu["each"]} - {None}
    assert nodes <= ids(details["node_ids"]) and bool(nodes) == bool(details["node_ids"])
    for each in cpu["each"]:
        listed = root / f"sys/devices/system/node/node{each['node']}/cpulist"
        assert not listed.exists() or each["id"] in ids(listed.read_text().splitlines()[0])
    names = ["LP-E", "E", "P", "little", "mid", "big"]
    kinds = [{each["id"] for each in cpu["each"] if each["kind"] == name} for name in names]
    expected = [ids(kind) for kind in details["kind_lists_slowest_first"].split(";") if kind]
    assert [kind for kind in kinds if kind] == expected


def hwloc(*words):
    return run("hwloc-calc", *words).stdout.strip()


def hwloc_cpus(*place):
    return frozenset(ids(hwloc(*place, "--physical-output", "--intersect", "pu")))


def assert_agrees_with_hwloc(cpu):
    assert ids(cpu["online"]) == hwloc_cpus("--disallowed", "all")
    for key, kind in [("core", "core"), ("package", "package"), ("l3", "l3cache")]:
        count = hwloc("--disallowed", "--number-of", kind, "all")
        indexes = range(int(count) if count.isdigit() else 0)
        assert groups(cpu, key) == {hwloc_cpus("--disallowed", f"{kind}:{index}") for index in indexes}, key
    assert cpu["numa_nodes"] == int(hwloc("--disallowed", "--number-of", "numanode", "all"))


def test_the_topology_agrees_with_hwloc():
    cpu = snapshot()["cpu"]
    assert_agrees_with_hwloc(cpu)
    assert ids(cpu["allowed"]) == ids(cpu["affinity"]) == CPUS
    assert cpu["cpuset"] is None or ids(cpu["cpuset"]) == hwloc_cpus("all")


def test_taskset_narrows_only_the_allowed_cpus():
    free = snapshot()["cpu"]
    cpu = json.loads(run("taskset", "-c", LAST_CPU, FRAMEGLASS, "snapshot", "--json").stdout)["cpu"]
    assert cpu["allowed"] == cpu["affinity"] == str(LAST_CPU)
    for key in "possible present online cpuset threads cores packages numa_nodes l3_groups kinds".split():
        assert cpu[key] == free[key], key


def assert_agrees_with_free(take_sample):
    def agrees():
        metrics = take_sample()["metrics"]
        ram, swap = ([int(kib) / 1024 for kib in row.split()[1:]] for row in run("free", "-k").stdout.splitlines()[1:])
        assert (metrics["ram_total_mib"], metrics["swap_total_mib"]) == pytest.approx((ram[0], swap[0]), abs=0.1)
        return (metrics["ram_used_mib"], metrics["swap_used_mib"]) == pytest.approx((ram[0] - ram[5], swap[1]), abs=32)

    wait_for(agrees)


def test_memory_agrees_with_free():
    assert_agrees_with_free(snapshot)


def test_load_agrees_with_mpstat():
    """The two windows differ, so other work can set them apart for a while."""

    def agrees():
        with subprocess.Popen(["mpstat", "-o", "JSON", "-P", "ALL", "1", "1"], stdout=subprocess.PIPE) as mpstat:
            sample = snapshot("--pid", busy.pid)
            rows = json.load(mpstat.stdout)["sysstat"]["hosts"][0]["statistics"][0]["cpu-load"]
        theirs = {row["cpu"]: 100 - row["idle"] - row["iowait"] for row in rows}
        ours = {str(each["id"]): each["load_pct"] for each in sample["cpu"]["each"]}
        assert sample["metrics"]["cpu_allowed_load_pct"] == ours[str(LAST_CPU)]
        ours["all"] = sample["metrics"]["cpu_load_pct"]
        assert ours.keys() == theirs.keys()
        return all(ours[key] == pytest.approx(theirs[key], abs=10) for key in ["all", str(LAST_CPU)])

    with started(["taskset", "-c", str(LAST_CPU), *SPIN]) as busy:
        wait_for(lambda: os.sched_getaffinity(busy.pid) == {LAST_CPU})
        wait_for(agrees)


def test_an_unprivileged_user_sees_the_same():
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
    if subprocess.run([*nobody, "true"], capture_output=True).returncode:
        pytest.skip("there is no other user to become")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        copy = shutil.copy(FRAMEGLASS, folder)

        def take_sample():
            return json.loads(run(*nobody, copy, "snapshot", "--json", cwd=folder).stdout)

        sample = take_sample()
        assert_agrees_with_free(take_sample)
    assert_agrees_with_hwloc(sample["cpu"])
    assert ids(sample["cpu"]["allowed"]) == CPUS and 0 <= sample["metrics"]["cpu_load_pct"] <= 100


@contextlib.contextmanager
def spinning_under(controller, v1, v2):
    with child_cgroup(controller, v1, v2) as group, started(SPIN) as busy:
        (group / "cgroup.procs").write_text(str(busy.pid))
        yield busy.pid


def test_a_cpuset():
    limits = {"cpuset.cpus": str(LAST_CPU)}
    with spinning_under("cpuset", limits, limits) as pid:
        sample = snapshot("--pid", pid)
    assert sample["cpu"]["cpuset"] == sample["cpu"]["allowed"] == str(LAST_CPU)
    assert sample["metrics"]["cpu_allowed_count"] == 1
    assert_agrees_with_hwloc(sample["cpu"])


def test_a_quota_throttles():
    def is_throttled():
        metrics = snapshot("--pid", pid)["metrics"]
        assert metrics["cpu_quota_pct"] == 10
        assert metrics["game_allowed_load_pct"] == pytest.approx(min(10 * metrics["game_cpu_pct"], 100), abs=1)
        return 5 < metrics["game_cpu_pct"] < 15 and 200 < metrics["cpu_throttled_ms_per_s"] < 1100 * len(CPUS)

    v1 = {"cpu.cfs_period_us": "50000", "cpu.cfs_quota_us": "5000"}
    with spinning_under("cpu", v1, {"cpu.max": "5000 50000"}) as pid:
        wait_for(is_throttled)


def test_a_memory_limit():
    with spinning_under("memory", {"memory.limit_in_bytes": "64M"}, {"memory.max": "64M"}) as pid:
        metrics = snapshot("--pid", pid)["metrics"]
    assert metrics["ram_limit_mib"] == 64 and 0 <= metrics["ram_limit_used_mib"] < 8
