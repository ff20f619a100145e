"""Which code ran in hitches. The host plants them, and has the collector profile it."""

import json
import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from helpers import LOG, run
from rig import FRAMEGLASS, HOSTS

HERE = HOSTS / "profile"
HITCHES = HERE / "hitches"
REPORT = [FRAMEGLASS, "report"]
PROFILE = Path(f"{LOG}.frameglass.profile")
LEVEL = Path("liblevel.so")
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(autouse=True)
def log():
    """The host leaves only a profile."""
    LOG.write_text("frame,time_s,frame_ms\n0,0,\n1,0.01,10\n")


def plant(*arguments, host=HITCHES, **details):
    if (verdict := run(host, "check", **details | {"status": 0}).stdout.strip()) != "ok":
        pytest.skip(verdict)
    done = run(host, *arguments, **details)
    assert not done.stderr
    return done.stdout


def report(log=LOG):
    (only,) = json.loads(run(*REPORT, "--json", log).stdout)
    return only["profile"]


def folded():
    return run(*REPORT, "--folded", "-", LOG).stdout


def refusal(*arguments, status=1):
    done = run(*REPORT, *arguments, status=status)
    assert not done.stdout and done.stderr.count("\n") == 1
    return done.stderr


def complaint():
    """A bad profile leaves the rest of the report."""
    done = run(*REPORT, LOG, status=1)
    assert "100.0 FPS" in done.stdout and done.stderr == refusal("--folded", "-", LOG)
    return done.stderr


def top(ranking, level="functions"):
    return ranking[level][0]


def row(ranking, name, level="functions"):
    return next(row for row in ranking[level] if row["name"] == name)


def test_the_planted_function_tops_each_ranking():
    plant("presenter")
    profile = report()
    assert top(profile["all"])["name"] == top(profile["causes"]["cpu"])["name"] == "planted"
    assert top(profile["causes"]["worker"])["name"] == "engine::build_mesh(int)"
    assert top(profile["causes"]["worker"], "threads")["name"] == "loader"
    assert top(profile["causes"]["cpu"], "threads")["presents"]
    assert 40 <= row(profile["all"], "planted")["total"] <= row(profile["all"], "planted_caller")["total"] <= 160
    assert "usual_work" not in [row["name"] for row in profile["all"]["functions"]]
    times = [hitch["time_ms"] for hitch in profile["worst"]]
    assert len(times) == 3 and times == sorted(times, reverse=True)

    text = run(*REPORT, "--folded", "stacks", LOG).stdout
    assert "planted  in hitches" in text and "Cause worker" in text and "Frame 1 " in text
    stacks = Path("stacks").read_text()
    assert stacks == folded() and ";main;" in stacks and ";hitch;planted_caller;planted " in stacks
    assert sum(int(line.rsplit(" ", 1)[1]) for line in stacks.splitlines()) == profile["all"]["samples"]
    assert "File exists" in run(*REPORT, "--folded", "stacks", LOG, status=1).stderr
    assert Path("stacks").read_text() == stacks


def test_busy_decoys_do_not_hide_it():
    plant("decoys")
    ranking = report()["all"]
    assert top(ranking)["name"] == "planted"
    assert row(ranking, "decoy")["self"] > 0


def test_names_stay_text():
    plant("worker", os.fsdecode(b"a;\x1b[2J\n\xff"))
    assert top(report()["all"], "threads")["name"] == "a;?[2J??"
    for options in ([], ["--folded", "-"]):
        out = subprocess.run([*REPORT, *options, LOG], capture_output=True, check=True).stdout
        assert b"\x1b" not in out and (b"worker;a:?[2J?" if options else b"a;?[2J?") in out


def test_libraries_that_share_an_address_keep_their_names():
    plant("libraries", HERE / LEVEL, HERE / "librebuilt.so", HERE / "libanonymous.so")
    tops = [top(hitch) for hitch in sorted(report()["worst"], key=lambda hitch: hitch["frame"])]
    assert [(row["name"], row["module"]) for row in tops] == [
        ("level_work", "liblevel.so"),
        ("rebuilt_work", "librebuilt.so"),
        (None, "libanonymous.so"),
    ]
    assert re.search(r"no build id.*\n +libanonymous.so\n", run(*REPORT, LOG).stdout)


def test_only_the_binary_that_ran_gives_names():
    def assert_unnamed(note):
        ranking = report()["all"]
        first = top(ranking)
        assert first["name"] is None and first["module"] == LEVEL.name
        assert 0 <= int(first["offset"], 16) - int(start, 16) < 200
        assert note in row(ranking, LEVEL.name, "modules")["note"]
        text = run(*REPORT, LOG).stdout
        assert f"{LEVEL}+{first['offset']}" in text and note in text
        assert "_work" not in text and "innocent" not in text
        return first

    shutil.copy(HERE / LEVEL, LEVEL)
    plant("libraries", LEVEL.resolve())
    start = top(report()["all"])["offset"]

    run("objcopy", "--only-keep-debug", LEVEL, "level.debug")
    run("objcopy", "--strip-all", "--add-gnu-debuglink=level.debug", LEVEL)
    assert top(report()["all"])["name"] == "level_work"
    run("objcopy", "--only-keep-debug", HERE / "librebuilt.so", "level.debug")
    assert assert_unnamed("stripped")["offset"] == start
    assert f";load_level;{LEVEL}+{start} " in folded()

    shutil.copy(HERE / "librebuilt.so", LEVEL)
    assert_unnamed("rebuilt")
    LEVEL.write_bytes((HERE / LEVEL).read_bytes()[:300])
    assert_unnamed("rebuilt")
    LEVEL.unlink()
    assert_unnamed("missing")
    os.mkfifo(LEVEL)
    assert_unnamed("replaced")


def test_a_library_that_was_replaced_while_loaded():
    shutil.copy(HERE / LEVEL, LEVEL)
    plant("deleted", LEVEL.resolve(), shutil.copy(HERE / "librebuilt.so", "new.so"))
    assert top(report()["all"])["name"] is None
    shutil.copy(HERE / LEVEL, LEVEL)
    assert top(report()["all"])["name"] == "level_work"


def test_stacks_cross_the_vdso_and_signal_frames():
    plant("kernel")
    causes = report()["causes"]
    assert row(causes["cpu"], "watch_clock")["total_pct"] > 80
    assert row(causes["blocked"], "take_signal")["total_pct"] > 80


def test_made_code_and_windows_modules_get_offsets_and_no_callers():
    header = b"MZ".ljust(60, b"\0") + struct.pack("<I", 64) + b"PE\0\0".ljust(80, b"\0") + struct.pack("<I", 0x4000)
    Path("game.exe").write_bytes(header)
    plant("made", "game.exe")
    causes = report()["causes"]
    assert top(causes["cpu"])["module"] == "game.exe" and 0x2000 <= int(top(causes["cpu"])["offset"], 16) < 0x2010
    assert top(causes["worker"])["module"] == "[anonymous]"
    assert "(presents);game.exe+0x200" in folded()


def test_an_unprivileged_user_sees_who_faulted():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        plant("faults", host=shutil.copy(HITCHES, folder), cwd=folder, **NOBODY)
        os.chown(copy := shutil.copy(LOG, folder), NOBODY.get("user", -1), -1)  # as a game's own log would be
        profile = report(copy)
    first = top(profile["all"])
    assert first["name"] == "touch_pages" and 12000 < first["faults"] < 18000
    assert (first["kernel"] is None) == any("perf_event_paranoid=1" in note for note in profile["notes"])


@pytest.mark.parametrize("descriptors", [560, 1024])
def test_five_hundred_threads_fit_the_limits(descriptors):
    locked_kib = plant("crowd", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors,) * 2))
    profile = report()
    assert 0 < int(locked_kib) <= 24 << 10
    if profile["missed_threads"]:
        assert any("locked memory" in note for note in profile["notes"])
        pytest.skip("too little memory may be locked")
    assert top(profile["causes"]["cpu"])["name"] == "planted"
    assert row(profile["all"], "planted")["total"] <= 70
    assert 0 < row(profile["all"], "engine::build_mesh(int)")["total"] <= 200


def test_children_and_our_threads_are_left_out_and_exec_inherits_nothing():
    after_exec = plant("others")
    assert "[stack]" in after_exec and "perf_event" not in after_exec and PROFILE.name not in after_exec
    assert ";planted" in folded() and "build_mesh" not in folded()


def test_a_killed_game_leaves_its_hitches():
    plant("churn", HERE / LEVEL, status=-signal.SIGKILL)
    profile = report()
    assert row(profile["all"], "planted")["self"] > 0
    assert not any("cut off" in note for note in profile["notes"])


def test_the_game_runs_on_where_perf_is_denied():
    denied = [HOSTS / "perf" / "no_perf", HITCHES]
    fix = "allow perf_event_open"
    assert fix in run(*denied, "check").stdout
    notices = run(*denied, "worker").stderr
    assert notices.count("\n") == 1 and fix in notices
    assert fix in complaint()


def test_files_are_not_overwritten_and_a_full_disk_is_told_of():
    plant("faults")
    notices = run(HITCHES, "faults", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))).stderr
    assert notices.count("\n") == 1 and "File too large" in notices
    PROFILE.write_text("mine")
    assert "no profile" in run(HITCHES, "check").stdout
    assert "File exists" in run(HITCHES, "faults").stderr
    assert PROFILE.read_text() == "mine"


def test_bad_profiles_get_clear_messages():
    assert "needs a log" in refusal(status=2)
    assert "No such file" in refusal("--folded", "-", "other.csv")
    assert "run --profile" in refusal("--folded", "-", LOG)
    assert report() is None
    plant("presenter")
    whole = PROFILE.read_bytes()

    PROFILE.write_bytes(whole[:-11])
    profile = report()
    assert top(profile["all"])["name"] == "planted" and "cut off" in profile["notes"][0]
    for content, message in [
        (b"", "cut off"),
        (whole[:40], "cut off"),
        (b"PERFILE2" + whole, "not a profile"),
        (whole[:16] + b"\x63" + whole[17:], "newer"),
    ]:
        PROFILE.write_bytes(content)
        assert message in complaint()
    PROFILE.write_bytes(whole)
    Path(f"{LOG}.frameglass.ini").write_text(f"[log]\nformat = 1\nstarted_unix_s = {int(time.time()) + 5}\n")
    assert "earlier run" in complaint()


def test_other_commands_do_not_load_libdw():
    for program in (FRAMEGLASS, REPORT[0]):
        needed = run("readelf", "--dynamic", program).stdout
        assert "libc.so" in needed and "libdw" not in needed and "libelf" not in needed
