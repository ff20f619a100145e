"""System tests run the built product against host programs, each in a folder of its own."""

import os

import pytest
from rig import virtual_screen


@pytest.fixture(autouse=True)
def clean_start(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("FRAMEGLASS_", "XDG_")) or name in (
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "LD_PRELOAD",
            "TMUX",
            "NO_COLOR",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shaders"))


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as name:
        yield name


@pytest.fixture
def display(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen)
    return screen
