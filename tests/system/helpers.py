import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

from rig import FRAMEGLASS, HOSTS, read_log, started

LOG = Path("run.csv")


def run(*command, env=None, status=0, **options):
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        **{"capture_output": True, "text": True, "timeout": 120} | options,
    )
    assert done.returncode == status, f"{done.stdout}\n{done.stderr}"
    return done


def play(host, *arguments, options=(), notices=0, **details):
    """Runs a host under the overlay with a log, and checks how many lines the overlay printed."""
    done = run(FRAMEGLASS, "run", "--log", LOG, *options, "--", HOSTS / host, *arguments, **details)
    assert done.stderr.count("frameglass: ") == notices, done.stderr
    return done


def assert_logged(frames, path=LOG):
    """The log has exactly these frames of one stream, in order."""
    assert [int(row["frame"]) for row in read_log(path)] == list(range(int(frames)))


def wait_for(probe, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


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


def feeds():
    return set(Path("/dev/shm").glob("frameglass-*"))
