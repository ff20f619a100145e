import configparser
import contextlib
import csv
import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from rig import BUILD, FRAMEGLASS, HOSTS, SHARED, read_log, shows_hud, started

LOG = Path("run.csv")
VULKAN_HOSTS = HOSTS / "vulkan"
VALIDATION = "VK_LAYER_KHRONOS_validation"
MOCK = "VK_LAYER_FRAMEGLASS_mock"


def run(*command, env=None, status=0, **options):
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        **{"capture_output": True, "text": True, "timeout": 120} | options,
    )
    assert done.returncode == status, f"status {done.returncode}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done


def play(host, *arguments, options=(), notices=0, **details):
    """Runs a host under the overlay with a log, and checks how many lines the overlay printed."""
    done = run(FRAMEGLASS, "run", "--log", LOG, *options, "--", HOSTS / host, *arguments, **details)
    assert done.stderr.count("frameglass: ") == notices, done.stderr
    return done


def below(*layers):
    """The variables that put these Vulkan layers below ours."""
    return {
        "VK_INSTANCE_LAYERS": ":".join(layers),
        "VK_LAYER_PATH": f"/usr/share/vulkan/explicit_layer.d:{VULKAN_HOSTS}",  # some loaders go by this order
        "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    }


def assert_logged(frames, path=LOG):
    """The log has exactly these frames of one stream, in order."""
    assert [int(row["frame"]) for row in read_log(path)] == list(range(int(frames)))


def about(path=LOG):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(f"{path}.frameglass.ini")
    return parser


def graphics():
    return about()["graphics"]


def wait_for(probe, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def keep_hud(name, take_picture):
    """Waits for a picture with the HUD on it, and leaves it in build/screenshots."""
    picture = wait_for(lambda: shows_hud(picture := take_picture()) and picture)
    (BUILD / "screenshots").mkdir(exist_ok=True)
    picture.save(BUILD / "screenshots" / f"{name}.png")
    return picture


def snapshot(*options, **details):
    return json.loads(run(FRAMEGLASS, "snapshot", "--json", *options, **details).stdout)


def sample_with(pid, metric):
    def probe():
        sample = snapshot("--pid", pid)
        return sample["metrics"][metric] is not None and sample

    return wait_for(probe)


@contextlib.contextmanager
def running_game(pattern="10", options=(), launcher=(), frames=0, ending="exit", **details):
    """A game that has published its frame rate."""
    command = [*launcher, FRAMEGLASS, "run", *options, "--", HOSTS / "game", str(frames), pattern, ending]
    with started(command, **details) as game:
        sample_with(game.pid, "avg_fps")
        yield game


def captures(kind, name="{name}"):
    table = SHARED / "data" / kind / "expected.tsv"
    if not table.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"no captures in {table.parent}"))]
    rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    return [pytest.param(row, id=name.format(**row)) for row in rows]


def feeds():
    return set(Path("/dev/shm").glob("frameglass-*"))


def own_cgroup(controller):
    """Our group's folder, and whether it is of v2."""
    paths = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    names = next((names for names in paths if controller in names.split(",")), "")
    for line in Path("/proc/self/mountinfo").read_text().splitlines():
        (root, folder), (kind, _, options) = line.split()[3:5], line.split()[-3:]
        if (kind == "cgroup" and controller in options.split(",")) if names else kind == "cgroup2":
            if Path(paths[names]).is_relative_to(root):
                return Path(folder, Path(paths[names]).relative_to(root)), not names
    pytest.skip(f"our {controller} cgroup is not mounted")


@contextlib.contextmanager
def child_cgroup(controller, v1, v2):
    """The folder of a new grandchild of our cgroup. The child between them has the limits."""
    parent, is_v2 = own_cgroup(controller)
    outer = parent / f"frameglass-test-{os.getpid()}"
    with contextlib.ExitStack() as stack:
        try:
            for folder in [outer, outer / "game"]:
                folder.mkdir()
                stack.callback(folder.rmdir)
                if controller == "cpuset" and not is_v2:  # such a group starts with no CPUs and no memory
                    (folder / "cpuset.mems").write_text((parent / "cpuset.mems").read_text())
                    (folder / "cpuset.cpus").write_text(v1["cpuset.cpus"])
            for name, value in (v2 if is_v2 else v1).items():
                (outer / name).write_text(value)
            with started(["sleep", "9"]) as probe:
                (outer / "game/cgroup.procs").write_text(str(probe.pid))
        except OSError as error:
            pytest.skip(f"no child {controller} cgroup can be made: {error}")
        yield outer / "game"
