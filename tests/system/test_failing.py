"""Any allocation or system call of ours may fail, and the game plays on. tests/hosts/reliability/failing.c does it."""

import collections
import contextlib
import os
import queue
import random
import re
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import captures, run
from rig import BUILD, FRAMEGLASS, HOSTS, SHARED, SOURCE, read_log, started, virtual_screen

FAILING = HOSTS / "reliability/libfailing.so"
WORKERS = 6
MOST_NOTICES = 12

SETTINGS = """
profile = yes
gpu_counters = yes
gpu_events = WAVES
cpu_counters = yes
events = page-faults
nvidia_per_process = yes
fps_limit = 100
trigger = frame_ms > 80
log_folder = logs
key_preset = p
"""
FIRST = """
preset = developer
"""
EDITED = """
font_file = /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
row = fps | clock | wine | file="/proc/version"
row = cpu_load_pct graph | fan_rpm | battery_pct
row = cores
"""

# What our libraries import that takes no memory and makes no system call that can fail.
SURE = r"""_.*|epoxy_.*|frameglass_.*|program_invocation_.*|mem.*|str.*|stpcpy|abort|basename|dirfd|dl_iterate_phdr
|dladdr1?|dlclose|dlerror|dlv?sym|explicit_bzero|ferror|floor|fm(ax|in)f|fprintf|free|frexp
|get(auxval|euid|pagesize|pid|tid)|(secure_)?getenv|gmtime|modf|pow|pthread_(attr_(destroy|[gs]etstack.*)
|detach|join|mutex_.*|once|self|setcancelstate|sigmask|timedjoin_np)|qsort(_r)?|rand_r
|sigfillset|stderr|time|uselocale|vsnprintf"""


def attempt(*command, env=None):
    """The game may have lost what the command needs."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        return not subprocess.run(command, env=env, capture_output=True, timeout=1).returncode


def disturb(game, folder, env):
    """What a player may do in a second or so."""
    ctl = [FRAMEGLASS, "ctl", "--pid", str(game.pid)]
    for _ in range(5):
        time.sleep(0.1)
        if attempt(*ctl, "mark", "here"):
            break
    (folder / "new.ini").write_text(SETTINGS + EDITED)
    (folder / "new.ini").rename(folder / "settings.ini")
    attempt(FRAMEGLASS, "record", "--pid", str(game.pid), "--duration", "200ms")
    attempt("xdotool", "mousemove", "50", "50", "sleep", "0.6", "key", "p", env=env)
    for action in ["save", "log stop", "log start"]:
        attempt(*ctl, *action.split())
    time.sleep(0.1)


def play(api, folder, display, failure):
    """Returns what went wrong, if anything. Stand-ins give the machine a PMU, NVML and a GL driver with counters."""
    (folder / "settings.ini").write_text(SETTINGS + FIRST)
    (folder / "libnvidia-ml.so.1").symlink_to(HOSTS / "gpu/libnvml_new.so")
    env = os.environ | {"DISPLAY": display}
    preloads = [FAILING, HOSTS / "perf/libmock_pmu.so"] + [HOSTS / "work/libmock_monitor.so"] * (api == "pbuffer")
    inside = {
        "FAILING_FILE": "libframeglass",
        "FRAMEGLASS_CONFIG": str(folder / "settings.ini"),
        "LD_LIBRARY_PATH": str(folder),
        "LD_PRELOAD": ":".join(map(str, preloads)),
        "MALLOC_PERTURB_": "165",
        "MESA_EXTENSION_OVERRIDE": "+GL_AMD_performance_monitor" * (api == "pbuffer"),
        "force_gl_vendor": "NVIDIA Corporation",
        "force_gl_renderer": "NVIDIA Stand-in One/PCIe/SSE2",
    }
    command = [FRAMEGLASS, "run", "--log", "run.csv", HOSTS / "reliability/ordeal", api]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with started(command, cwd=folder, env=env | inside | failure, text=True, errors="replace", **pipes) as game:
        time.sleep(0.2)
        disturb(game, folder, env)
        try:
            output, said = game.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            return "it hangs"
    if game.returncode or output != "playing\n" or said.count("frameglass: ") > MOST_NOTICES:
        return f"status {game.returncode}\n{output}{said[-2000:]}"
    frames = [row["frame"] for row in read_log(folder / "run.csv")] if (folder / "run.csv").exists() else []
    is_whole = frames and frames == [str(frame) for frame in range(len(frames))]
    if not is_whole and "frameglass: " not in said and failure.get("FAILING_THEN") != "all":
        return "rows are missing, and nothing says so"


def failures_of(calls):
    """For each site: its first call alone, all of ours from that one on, and all of its own from its middle one on."""
    for site, count in sorted(collections.Counter(calls.read_text().splitlines()).items()):
        for turn, then in [(1, "none"), (1, "all")] + [((count + 1) // 2, "site")] * (count > 1):
            yield {"FAILING_SITE": site, "FAILING_TURN": str(turn), "FAILING_THEN": then}


def in_words(failures):
    """Each site, with its callers' names and lines."""
    sites = [failure["FAILING_SITE"].split() for failure in failures]
    places = {place for site in sites for place in site[1:]}
    names = {}
    for file in {place.split("+")[0] for place in places}:
        own = [place for place in places if place.startswith(f"{file}+")]
        binary = FRAMEGLASS if file == FRAMEGLASS.name else BUILD / "overlay" / file
        lines = run("addr2line", "-fpe", binary, *(f"{int(place.split('+')[1], 16) - 1:x}" for place in own)).stdout
        names |= zip(own, lines.splitlines())
    return [" < ".join([site[0], *(names[place] for place in site[1:])]) for site in sites]


def sweep(try_with, choose):
    """`try_with` takes a folder and a failure. It is first called with none, which finds the sites."""
    folder = Path.cwd() / "whole"
    folder.mkdir()
    assert not try_with(folder, {})
    failures = choose(list(failures_of(folder / "calls")))
    random.Random(1).shuffle(failures)

    def outcome(number):
        (own := Path.cwd() / str(number)).mkdir()
        fault = try_with(own, failures[number])
        was_reached = (own / "calls").exists()
        if fault:
            print(f"{own}: {in_words([failures[number]])[0]}\n{failures[number]}\n{fault}\n", flush=True)
        else:
            shutil.rmtree(own)
        return was_reached, bool(fault)

    with ThreadPoolExecutor(WORKERS) as pool:
        reached, faults = map(sum, zip(*pool.map(outcome, range(len(failures)))))
    sites = len({failure["FAILING_SITE"] for failure in failures})
    print(f"{len(failures)} runs for {sites} sites; {reached} came to their failure")
    assert not faults and reached > len(failures) / 2


def a_few(failures):
    """The layer's first allocations, the core's sampler, the read of the feed's bell, and one by chance."""
    chosen = random.Random(1).sample(failures, 1)
    for function, then, caller in [
        ("calloc libframeglass-vulkan", "all", "fg_vkCreateInstance"),
        ("calloc libframeglass-vulkan", "all", "fg_vkCreateDevice"),
        ("calloc libframeglass-core", "none", "fg_sampler_create"),
        ("pread64 libframeglass-core", "site", "fg_inbox_take"),
    ]:
        alike = [one for one in failures if one["FAILING_SITE"].startswith(function) and one["FAILING_THEN"] == then]
        chosen += [one for one, words in zip(alike, in_words(alike)) if caller in words][:1]
    return chosen


def outside_the_core(failures):
    return [failure for failure in failures if "-core" not in failure["FAILING_SITE"].split()[1]]


def in_the_core(failures):
    others = outside_the_core(failures)
    return [failure for failure in failures if failure not in others]


@pytest.mark.parametrize(
    "api, choose",
    [("glx", a_few), ("vulkan", a_few)]
    + [pytest.param(api, outside_the_core, marks=pytest.mark.full) for api in ["glx", "pbuffer", "vulkan"]]
    + [pytest.param(api, in_the_core, marks=pytest.mark.full) for api in ["glx", "vulkan"]],
)
def test_a_game_plays_on(api, choose):
    displays = queue.SimpleQueue()  # a server for each game, since keys are the whole server's

    def try_with(folder, failure):
        display = displays.get()
        try:
            return play(api, folder, display, failure)
        finally:
            displays.put(display)

    with contextlib.ExitStack() as stack:
        for _ in range(WORKERS):
            displays.put(stack.enter_context(virtual_screen("640x480")))
        sweep(try_with, choose)


@pytest.mark.full
@pytest.mark.parametrize("card", captures("gpus"))
def test_the_readers_of_a_gpu_go_on(card):
    """A game cannot be given a captured tree, so the command reads it with the same code."""
    run("tar", "-xf", SHARED / f"data/gpus/{card['name']}.tar.xz")
    command = [FRAMEGLASS, "snapshot", "--root", Path(card["name"]).resolve()]

    def try_with(folder, failure):
        env = os.environ | failure | {"FAILING_FILE": FRAMEGLASS.name, "LD_PRELOAD": str(FAILING)}
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=30)
        return done.returncode not in (0, 1) and str(done)

    sweep(try_with, lambda failures: [one for one, words in zip(failures, in_words(failures)) if "/gpu/" in words])


@pytest.mark.full
def test_each_import_that_can_fail_is_made_to():
    listed = re.findall(r"(?m)^[A-Z]+\((\w+)", (SOURCE / "tests/hosts/reliability/failing.def").read_text())
    imports = re.findall(r" U (\w+)", run("nm", "-Du", *BUILD.glob("overlay/libframeglass*.so")).stdout)
    assert imports and not {name for name in imports if name not in listed and not re.fullmatch(SURE, name, re.X)}
