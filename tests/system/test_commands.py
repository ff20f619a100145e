"""The command line, `run`, installing, and the pages that are derived from the tables."""

import shutil
from pathlib import Path

import pytest
from helpers import LOG, VULKAN_HOSTS, assert_logged, run
from rig import BUILD, FRAMEGLASS, HOSTS, SOURCE

SHIM = BUILD / "libs/$PLATFORM/libframeglass.so"


@pytest.mark.parametrize(
    "words, cause",
    [
        ("dance", "unknown command 'dance'"),
        ("--fast", "unknown option --fast"),
        ("run", "needs a command"),
        ("run --log", "--log needs a value"),
        ("run --log -- true", "--log needs a value"),
        ("run --set scale=9 true", "from 0.5 to 4"),
        ("snapshot --pid 0", "takes a process id"),
        ("snapshot now", "unexpected argument 'now'"),
        ("monitor --interval 1ms", "100ms or more"),
    ],
)
def test_wrong_usage_names_the_cause(words, cause):
    done = run(FRAMEGLASS, *words.split(), status=2)
    assert cause in done.stderr and done.stdout == ""


def test_output_that_cannot_be_written_is_a_failure():
    assert "No space left" in run("sh", "-c", '"$0" metrics >/dev/full', FRAMEGLASS, status=1).stderr


def test_run_has_the_status_that_a_shell_would():
    Path("plain").touch()
    run(FRAMEGLASS, "run", "sh", "-c", "exit 57", status=57)
    run(FRAMEGLASS, "run", "./plain", status=126)
    assert "no-such-?game" in run(FRAMEGLASS, "run", "--log", LOG, "no-such-\033game", status=127).stderr
    assert not LOG.exists()


def test_run_passes_the_games_own_options_on():
    assert run(FRAMEGLASS, "run", "echo", "--log", "a b").stdout == "--log a b\n"


def test_run_keeps_other_preloads_and_adds_itself_once():
    done = run(
        FRAMEGLASS, "run", FRAMEGLASS, "run", "printenv", "LD_PRELOAD", env={"LD_PRELOAD": ":libm.so.6 libc.so.6"}
    )
    assert done.stdout == f"{SHIM}:libm.so.6:libc.so.6\n"


def test_run_leaves_the_first_place_to_addresssanitizer():
    runtime = shutil.copy(HOSTS / "libmock_egl.so", Path("libasan.so.8").absolute())
    done = run(FRAMEGLASS, "run", "printenv", "LD_PRELOAD", env={"LD_PRELOAD": f"{runtime}:libm.so.6"})
    assert done.stdout == f"{runtime}:{SHIM}:libm.so.6\n"


@pytest.mark.parametrize("existing, kept", [("", "/etc/xdg"), ("/a:/b", "/a:/b")])
def test_run_keeps_the_games_configuration_folders(existing, kept):
    done = run(FRAMEGLASS, "run", "printenv", "XDG_CONFIG_DIRS", env={"XDG_CONFIG_DIRS": existing})
    assert done.stdout == f"{BUILD}/libs:{kept}\n"


@pytest.mark.parametrize("name", ["elsewhere", "my games: $LIB"])
@pytest.mark.parametrize("game", [[HOSTS / "game", 150, 4], [VULKAN_HOSTS / "scenes", "brief"]], ids=["gl", "vulkan"])
@pytest.mark.sweep(3)
def test_an_installed_prefix_works_wherever_it_is_moved(name, game, prefix, display):
    moved = prefix.rename(prefix.with_name(name))
    done = run(moved / "bin/frameglass", "run", "--log", LOG, "sh", "-c", 'printenv LD_PRELOAD; "$@"', "sh", *game)
    preload, frames, *_, width = done.stdout.split()
    folder = Path(preload).parents[1]
    assert folder.resolve().is_relative_to(moved) and width == "204" and not done.stderr
    assert_logged(frames)
    if folder.is_symlink():
        shutil.rmtree(folder.parent)


def test_the_manual_lists_every_metric():
    assert run(FRAMEGLASS, "metrics", "--markdown").stdout in (SOURCE / "docs/metrics.md").read_text()
