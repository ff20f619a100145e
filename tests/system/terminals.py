"""Drives a program in tmux. A test file imports the fixture `tmux`."""

import re
import subprocess

import pytest
from helpers import run, wait_for


class Tmux:
    def __call__(self, *words):
        return run("tmux", "-u", "-S", "socket", "-f", "/dev/null", *words).stdout

    def start(self, *command, locale="C.UTF-8", size=(120, 32)):
        self("new-session", "-d", "-x", size[0], "-y", size[1], "env", f"LC_ALL={locale}", *command)

    def resize(self, width, height):
        self("resize-window", "-x", width, "-y", height)

    def press(self, *keys):
        self("send-keys", *keys)

    def screen(self):
        return self("capture-pane", "-p")

    def screen_with(self, pattern):
        try:
            return wait_for(lambda: re.search(pattern, screen := self.screen()) and screen)
        except AssertionError:
            pytest.fail(f"{pattern} is not on the screen:\n{self.screen()}")

    def click(self, text, button=0):
        """On the first place with that text. The wheel is the buttons 64 and 65."""
        lines = self.screen_with(re.escape(text)).splitlines()
        y = next(place for place, line in enumerate(lines) if text in line)
        place = [33 + lines[y].index(text), 33 + y]
        events = [27, 91, 77, 32 + button, *place] + [27, 91, 77, 35, *place] * (button < 64)
        self.press("-H", *(f"{byte:x}" for byte in events))


@pytest.fixture
def tmux():
    yield Tmux()
    subprocess.run(["tmux", "-S", "socket", "kill-server"], capture_output=True)
