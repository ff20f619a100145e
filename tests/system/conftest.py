"""System tests run the built product against host programs, each in a folder of its own."""

import collections
import glob
import os
import signal

import pytest
from cards import Machine
from helpers import run
from rig import BUILD, virtual_screen


def pytest_configure():
    """A script's background job, or one under nohup, ignores these, and so would every program that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of the cases of a test that is marked sweep(N), all but every Nth count as `full`."""
    seen = collections.Counter()
    for item in items:
        if sweep := item.get_closest_marker("sweep"):
            if seen[item.function] % sweep.args[0]:
                item.add_marker("full")
            seen[item.function] += 1


@pytest.fixture(autouse=True)
def clean_start(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("FRAMEGLASS", "XDG_", "VK_")) or name in (
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "LD_PRELOAD",
            "TMUX",
            "NO_COLOR",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    monkeypatch.setenv("VK_ICD_FILENAMES", ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd.*json")))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shaders"))


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as name:
        yield name


@pytest.fixture
def display(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen)
    return screen


@pytest.fixture
def machine():
    return Machine()


@pytest.fixture
def prefix(tmp_path):
    """An install that has been moved from where it was made."""
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "staged")
    return next(tmp_path.glob("staged/**/bin")).parent.rename(tmp_path / "moved")
