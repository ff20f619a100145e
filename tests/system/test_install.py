"""Each way to install, on a private copy of /usr, and then used by an unprivileged user with the sources gone."""
# flake8: noqa: F811

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import run, wait_for
from rig import BUILD, SOURCE, read_log, screenshot, shows_hud, started
from terminals import tmux  # noqa: F401

NOBODY = 65534
PACKAGES = BUILD / "package"
HOSTS_32 = BUILD / "i386/tests/hosts"

# Run in a new mount namespace, in an empty folder. It holds the namespace until its input ends.
PRIVATE_SYSTEM = """
    mount -t tmpfs tmpfs "$0"
    for folder in usr etc var; do
        mkdir "$0/$folder" "$0/$folder.work"
        mount -t overlay overlay -o "lowerdir=/$folder,upperdir=$0/$folder,workdir=$0/$folder.work" "/$folder"
    done
    mount -t tmpfs tmpfs /dev/shm
    echo ready
    read -r _"""

pytestmark = [
    pytest.mark.full,
    pytest.mark.quiet,
    pytest.mark.skipif(os.geteuid() != 0, reason="a private copy of /usr needs root"),
]


class Machine:
    """`as_root` and `as_user` go before a command. Only the user's home is the same outside."""

    def __init__(self, holder, home):
        self.home = home
        self.as_root = ["nsenter", "--mount", f"--target={holder}"]
        kept = [f"{name}={os.environ[name]}" for name in ["DISPLAY", "LIBGL_ALWAYS_SOFTWARE", "VK_ICD_FILENAMES"]]
        self.as_user = [*self.as_root, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        self.as_user += ["env", "-i", "-C", home, f"HOME={home}", f"XDG_RUNTIME_DIR={home}", "PATH=/usr/bin", *kept]

    def delete(self, *folders):
        for folder in folders:
            run(*self.as_root, "mount", "-t", "tmpfs", "tmpfs", folder)


@pytest.fixture
def machine(display):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as layers:
        os.chown(home, NOBODY, NOBODY)
        command = ["unshare", "--mount", "sh", "-ec", PRIVATE_SYSTEM, layers]
        with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
            if holder.stdout.readline() != "ready\n":
                pytest.skip("this machine allows no overlay mounts")
            yield Machine(holder.pid, Path(home))


@pytest.fixture(scope="module", params=["archive", "clone"])
def checkout(request, tmp_path_factory):
    """The last commit, built: from `meson dist` with the default compiler, or from git with Clang."""
    if not (SOURCE / ".git").exists():
        pytest.skip("the sources are not in git")
    folder = tmp_path_factory.mktemp(request.param)
    source = folder / "my sources"
    run("git", "clone", SOURCE.as_uri(), source)
    if request.param == "archive":
        run("meson", "setup", "build", "-Di386=disabled", cwd=source)
        run("meson", "dist", "-C", "build", "--no-tests", cwd=source)
        shutil.unpack_archive(next(source.glob("build/meson-dist/*.tar.xz")), folder)
        shutil.rmtree(source)
        (source,) = folder.iterdir()
    run("meson", "setup", "build", "--werror", cwd=source, env={"CC": "clang-22"} if request.param == "clone" else {})
    run("meson", "compile", "-C", "build", cwd=source, timeout=None)
    return source


def wait_for_hud(is_shown=True):
    wait_for(lambda: shows_hud(screenshot(os.environ["DISPLAY"])) == is_shown)


def assert_works(machine, frameglass, tmux):
    for game in ["glxgears", "vkcube"]:
        log = machine.home / f"{game}.csv"
        command = [*machine.as_user, frameglass, "run", "--log", log, game]
        with started(command, stderr=subprocess.PIPE, text=True) as player:
            wait_for_hud()
            wait_for(lambda: log.exists() and len(read_log(log)) > 50)
            tmux.start(*machine.as_user, "TERM=xterm", frameglass, "--page", "game")
            tmux.screen_with(rf"(?s){game}.*\d FPS")
            tmux.press("q")
            player.terminate()
            assert "frameglass" not in player.stderr.read()
        wait_for_hud(False)
        (report,) = json.loads(run(*machine.as_user, frameglass, "report", "--json", log).stdout)
        assert report["frames"] >= 50 and log.stat().st_uid == NOBODY
    path = f"PATH={Path(frameglass).parent}:/usr/bin"
    assert "--profile" in run(*machine.as_user, path, "man", "frameglass-run").stdout


def assert_the_layer_is_found_by_itself(machine):
    with started([*machine.as_user, "FRAMEGLASS=1", "vkcube"]):
        wait_for_hud()


@pytest.mark.parametrize("place", ["/usr", ".local", "my programs", "moved"])
def test_meson_install(checkout, place, machine, tmux):
    prefix = machine.home / place
    run("meson", "configure", checkout / "build", "--prefix", prefix)
    run(*machine.as_root, "meson", "install", "-C", checkout / "build", timeout=None)
    machine.delete(checkout, SOURCE)
    if place == "moved":
        prefix = prefix.rename(machine.home / "elsewhere")
    assert_works(machine, prefix / "bin/frameglass", tmux)
    if place in ("/usr", ".local"):
        assert_the_layer_is_found_by_itself(machine)


@pytest.fixture(scope="module")
def packages():
    """The command fails if lintian has an error or a warning."""
    if not shutil.which("dpkg"):
        pytest.skip("this is not Debian")
    run(SOURCE / "dev", "package", timeout=None)
    return sorted(PACKAGES.glob("*.deb"))


def test_the_debian_packages(packages, machine, tmux):
    run(*machine.as_root, "dpkg", "--install", *packages)
    machine.delete(SOURCE)
    assert_works(machine, "/usr/bin/frameglass", tmux)
    assert_the_layer_is_found_by_itself(machine)
    run(*machine.as_root, "dpkg", "--purge", "frameglass-i386", "frameglass")
    assert not run(*machine.as_root, "find", "/usr", "-name", "*frameglass*").stdout


@pytest.mark.skipif(not (HOSTS_32 / "vulkan/scenes").exists(), reason="the 32-bit hosts are not built")
@pytest.mark.parametrize("host, arguments", [("game", [150, 4]), ("vulkan/scenes", ["brief"])], ids=["gl", "vulkan"])
def test_32_bit_games_have_the_hud_with_their_package_and_no_error_without(host, arguments, packages, machine):
    game = [*machine.as_user, "frameglass", "run", shutil.copy(HOSTS_32 / host, machine.home), *arguments]
    run(*machine.as_root, "dpkg", "--install", *packages)
    run(*machine.as_root, "dpkg", "--install", *packages)  # as an upgrade does
    machine.delete(SOURCE)
    assert run(*game).stdout.split()[-1] == "204"
    run(*machine.as_root, "dpkg", "--remove", "frameglass-i386")
    done = run(*game)
    assert done.stdout.split()[-1] == "0" and not done.stderr
