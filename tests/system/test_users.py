"""Two unprivileged users and root share a folder like /tmp, and /dev/shm. Nobody but root can set that up."""

import contextlib
import fcntl
import json
import os
import secrets
import shutil
import stat
import tempfile
from pathlib import Path

import pytest
from helpers import feeds, run, wait_for
from rig import BUILD, HOSTS, read_log, started

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two other users")

ROOT, OWNER, OTHER = 0, 60001, 60002
PLANTED = "another user has put it"
ROWS = "frame,time_s,frame_ms\n0,0,\n1,0.01,10\n"
SIDE = "[log]\nlost_rows = 0\nformat = 1\n[game]\nprogram = forged\n"
KINDS = ["empty", "lookalike", "link", "dangling link", "hard link", "fifo", "folder"]


def by(uid):
    return {"user": uid, "group": uid, "extra_groups": [], "timeout": 20}


@pytest.fixture(scope="module")
def install():
    """The checkout may be closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "staged")
        prefix = next(folder.glob("staged/**/bin")).parent.rename(folder / "prefix")
        shutil.copy(HOSTS / "game", prefix / "bin")
        run("chmod", "-R", "a+rX", folder)
        yield prefix


@pytest.fixture(autouse=True)
def shared(install, clean_start, monkeypatch):
    """Each test runs in a folder that all can write to, beside `private`, which is the owner's."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o1777)
        monkeypatch.chdir(name)
        monkeypatch.setenv("PATH", f"{install}/bin:{os.environ['PATH']}")
        monkeypatch.setenv("HOME", f"{name}/private")
        monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
        os.mkdir("private", 0o700)
        os.chown("private", OWNER, OWNER)
        yield Path(name)


def write(path, content, uid, mode=0o666):
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    os.chown(path, uid, uid)
    os.chmod(path, mode)


def plant(path, kind, lookalike=""):
    """Leaves what the other user could, with the kernel's fs.protected_* off."""
    precious = Path("private", f"precious-{secrets.token_hex(4)}").absolute()
    if kind in ("link", "hard link"):
        write(precious, lookalike, OWNER, 0o600)
    if kind == "hard link":
        return os.link(precious, path)
    if kind in ("empty", "lookalike"):
        write(path, "" if kind == "empty" else lookalike, OTHER)
    elif kind in ("link", "dangling link"):
        os.symlink(precious, path)
    elif kind == "link to a folder":
        os.symlink(precious.parent, path)
    else:
        (os.mkfifo if kind == "fifo" else os.mkdir)(path)
        os.chmod(path, 0o777)
    os.lchown(path, OTHER, OTHER)


def state():
    """Of everything in the shared folder."""
    return {
        str(path): (status.st_ino, status.st_uid, status.st_mode, stat.S_ISREG(status.st_mode) and path.read_bytes())
        for path in Path().rglob("*")
        for status in [path.lstat()]
    }


def games(uid):
    return [game["pid"] for game in json.loads(run("frameglass", "snapshot", "--json", **by(uid)).stdout)["games"]]


@contextlib.contextmanager
def owners_game(*options):
    command = ["frameglass", "run", *options, "--", "game", "0", "50"]
    with started(command, user=OWNER, group=OWNER, extra_groups=[], umask=0) as game:
        wait_for(lambda: game.pid in games(OWNER))
        yield game
    games(OWNER)  # which removes its feed


@pytest.mark.quiet
def test_a_feed_is_for_its_own_user_alone():
    before = feeds()
    with owners_game() as game, contextlib.ExitStack() as stack:
        (feed,) = feeds() - before
        for command in [["cat", feed], ["truncate", "-s0", feed], ["rm", "-f", feed]]:
            run(*command, status=1, **by(OTHER))
        for uid in OTHER, ROOT:
            seen = json.loads(run("frameglass", "snapshot", "--json", "--pid", game.pid, **by(uid)).stdout)
            assert seen["metrics"]["fps"] is None and seen["missing"]["fps"] == "the process belongs to another user"
            run("frameglass", "ctl", "--pid", game.pid, "hud", "hide", status=1, **by(uid))
        assert "hidden = no" in run("frameglass", "ctl", "--pid", game.pid, "status", **by(OWNER)).stdout

        def name():
            path = feed.with_name(f"frameglass-{secrets.token_hex(8)}")
            stack.callback(run, "rm", "-rf", path)
            return path

        # Each is locked as a live game's is. The last is any file of the owner's that others can write to.
        real = feed.read_bytes()
        damaged = real[:16] + b"\xff" * len(real)
        for content, uid, mode in [(real, OTHER, 0o666), (damaged, OTHER, 0o600), (real, OWNER, 0o666)]:
            write(path := name(), content, uid, mode)
            fcntl.lockf(stack.enter_context(path.open("r+b")), fcntl.LOCK_EX, 1)
        for kind in "empty", "fifo", "folder", "dangling link":
            plant(name(), kind)
        os.symlink(feed, link := name())
        os.lchown(link, OTHER, OTHER)
        planted = feeds()
        assert games(OWNER) == [game.pid] and not {game.pid, os.getpid()} & set(games(ROOT))
        assert planted - before <= feeds()


@pytest.mark.parametrize("uid", [OWNER, ROOT], ids=["owner", "root"])
@pytest.mark.parametrize(
    "name, command",
    [
        ("out.csv", "run --log out.csv true"),
        ("out.csv", "record --duration 10ms --metrics ram_used_mib --output out.csv"),
        ("out.csv", "convert private/run.csv --output out.csv"),
        ("out.html", "report private/run.csv --html out.html"),
        ("out.png", "config --size 320x240 --preview out.png"),
        ("out.tar", "doctor --root private --pack out.tar"),
        ("out", "doctor --root private --pack out"),
        ("out", "bench --runs 1 --output out true"),
        ("out", "bench --runs 1 --output out/below true"),
    ],
)
def test_an_output_that_another_user_has_taken_is_refused(name, command, uid):
    write("private/run.csv", ROWS, OWNER)
    lookalike = ""
    if name in ("out.html", "out.png"):  # the user's own is replaced
        for _ in range(2):
            run("frameglass", *command.split(), **by(uid))
        lookalike = Path(name).read_bytes()
        os.unlink(name)
    for kind in KINDS + ["link to a folder"]:
        plant(name, kind, lookalike)
        before = state()
        told = run("frameglass", *command.split(), status=1, **by(uid)).stderr
        assert state() == before and name in told, kind
        assert PLANTED in told or not (lookalike or command.startswith("bench")), kind
        run("rm", "-r", name)


@pytest.mark.parametrize("uid", [OWNER, ROOT], ids=["owner", "root"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_file_beside_a_log_is_not_written(kind, uid):
    plant("run.csv.frameglass.ini", kind, SIDE)
    before = state()
    command = "record --interval 10ms --duration 20ms --metrics ram_used_mib --output run.csv"
    assert PLANTED in run("frameglass", *command.split(), **by(uid)).stderr
    assert before.items() <= state().items() and state().keys() - before.keys() == {"run.csv"}


def test_a_file_beside_a_log_is_believed_only_from_the_logs_owner():
    def report(status=0):
        done = run("frameglass", "report", "--json", "run.csv", status=status, **by(OWNER))
        return json.loads(done.stdout)[0]["program"], done.stdout + done.stderr

    write("run.csv", ROWS, OWNER)
    plant("run.csv.frameglass.ini", "lookalike", SIDE)
    program, told = report()
    assert program is None and PLANTED in told
    os.chown("run.csv", OTHER, OTHER)
    assert report()[0] == "forged"
    os.chown("run.csv", OWNER, OWNER)
    os.rename("run.csv.frameglass.ini", "run.csv.frameglass.profile")
    assert f"run.csv.frameglass.profile: {PLANTED}" in report(status=1)[1]


def test_a_game_writes_past_planted_files(shared):
    """They come after `run` has looked, as they may while a game starts."""
    plant("run.csv", "dangling link")
    plant("run.game.1.csv.frameglass.ini", "empty")
    plant("run.game.1.csv.frameglass.profile", "link", "frameglass prof\n")
    plant("run.csv.frameglass.profile", "link", "frameglass prof\n")
    before = state()
    command = f"frameglass run env FRAMEGLASS_SET=profile FRAMEGLASS_LOG={shared}/run.csv game 5 10".split()
    told = run(*command, **by(OWNER)).stderr
    assert "run.csv is taken" in told and PLANTED in told
    assert len(read_log(Path("run.game.1.csv"))) == 5
    assert before.items() <= state().items() and state().keys() - before.keys() == {"run.game.1.csv"}


@pytest.mark.quiet
def test_a_planted_log_folder_gets_no_log_and_no_save(shared):
    with owners_game("--set", f"log_folder={shared}/logs/game") as game:
        control = ["frameglass", "ctl", "--pid", game.pid]
        for kind in "folder", "link to a folder":
            plant("logs", kind)
            before = state()
            for action in ["save"], ["log", "start"]:
                assert PLANTED in run(*control, *action, status=1, **by(OWNER)).stderr
            assert state() == before
            run("rm", "-r", "logs")
        assert read_log(Path(run(*control, "save", **by(OWNER)).stdout.strip()))
        assert stat.S_IMODE(os.stat("logs").st_mode) == 0o700


def test_planted_settings_are_not_taken(shared):
    def margin(**variables):
        done = run("frameglass", "config", env=variables, **by(OWNER))
        return "margin = 77" in done.stdout, PLANTED in done.stderr

    plant("game.ini", "lookalike", "margin = 77\n")
    run("ln", "-s", shared / "game.ini", "private/link.ini", **by(OWNER))
    assert margin(FRAMEGLASS_CONFIG="game.ini") == margin(FRAMEGLASS_CONFIG="private/link.ini") == (False, True)
    for uid in OWNER, ROOT:
        os.chown("game.ini", uid, uid)
        assert margin(FRAMEGLASS_CONFIG="private/link.ini") == (True, False)

    plant("frameglass", "folder")
    config = {"XDG_CONFIG_HOME": shared}
    assert PLANTED in run("frameglass", "config", "--init", env=config, status=1, **by(OWNER)).stderr
    plant("frameglass/frameglass.ini", "lookalike", "margin = 77\n")
    assert margin(**config) == (False, True)


def test_a_planted_way_to_the_overlay_is_not_preloaded(install, shared):
    """A prefix with a space is reached through a link in /tmp, whose name can be foreseen."""

    def link():
        command = [shared / "my prefix/bin/frameglass", "run", "printenv", "LD_PRELOAD"]
        return Path(*Path(run(*command, **by(OWNER)).stdout).parts[:4])

    shutil.copytree(install, "my prefix", symlinks=True)
    usual = link()
    overlay = usual.resolve()
    for path in usual.parent, usual:
        os.lchown(path, OTHER, OTHER)
    usual.parent.chmod(0o777)
    try:
        other = link()
        assert other.resolve() == overlay and other.parent.stat().st_uid == OWNER
        assert stat.S_IMODE(other.parent.stat().st_mode) == 0o700
    finally:
        run("rm", "-r", *usual.parent.parent.glob(f"{usual.parent.name}*"))
