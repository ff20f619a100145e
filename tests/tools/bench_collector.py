"""The collector's part of the benchmark: its cost in a game, and how a sample's cost grows."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from rig import FRAMEGLASS, HOSTS, started

SLEEPERS = """import sys, threading, time
for _ in range(int(sys.argv[1]) - 1):
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()
print(flush=True)
time.sleep(600)"""


def own_threads_ns(pid: int) -> int:
    tasks = [task for task in Path(f"/proc/{pid}/task").iterdir() if (task / "comm").read_text().startswith("fg-")]
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks)


def collector_pct() -> float:
    """The kernel's account of all our threads in a 250 FPS game with the default HUD, as a share of one CPU."""
    print("watching the collector for 22 s", file=sys.stderr)
    with started([FRAMEGLASS, "run", HOSTS / "game", "0", "4"]) as game:
        time.sleep(2)
        before = own_threads_ns(game.pid)
        time.sleep(20)
        return (own_threads_ns(game.pid) - before) / 20e9 * 100


def write_tree(root: Path, cpus: int) -> None:
    """Two packages of cores with two threads each, 16 threads to an L3, and a clock for each CPU."""
    system = "sys/devices/system"
    files = {f"{system}/cpu/{name}": f"0-{cpus - 1}" for name in ("possible", "present", "online")}
    files["proc/stat"] = "".join(f"cpu{cpu} 905123 1204 310456 88123456 10234 0 5123 0 0 0\n" for cpu in range(cpus))
    files["proc/meminfo"] = Path("/proc/meminfo").read_text()
    for cpu in range(cpus):
        folder = f"{system}/cpu/cpu{cpu}"
        for name, size in [("thread_siblings_list", 2), ("core_siblings_list", cpus // 2)]:
            files[f"{folder}/topology/{name}"] = f"{cpu - cpu % size}-{cpu - cpu % size + size - 1}"
        files[f"{folder}/topology/physical_package_id"] = str(2 * cpu // cpus)
        files[f"{folder}/cache/index3/level"] = "3"
        files[f"{folder}/cache/index3/shared_cpu_list"] = f"{cpu & ~15}-{cpu | 15}"
        files[f"{folder}/cpufreq/scaling_cur_freq"] = "3400000"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text.strip() + "\n")


def sample_us(rounds: int, *options: str) -> float:
    """The CPU time of a snapshot's second reading, over all sources."""
    costs = []
    for _ in range(rounds):
        metrics = json.loads(subprocess.check_output([str(FRAMEGLASS), "snapshot", "--json", *options]))["metrics"]
        costs.append(
            sum(value or 0 for name, value in metrics.items() if name.startswith("own_") and name.endswith("_us"))
        )
    return float(statistics.median(costs))


def tree_sample_us(rounds: int, folder: str, cpus: int) -> float:
    write_tree(Path(folder, str(cpus)), cpus)
    return sample_us(rounds, "--root", f"{folder}/{cpus}")


def threads_sample_us(rounds: int, threads: int) -> float:
    with started([sys.executable, "-c", SLEEPERS, str(threads)], stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()
        return sample_us(rounds, "--pid", str(process.pid))
