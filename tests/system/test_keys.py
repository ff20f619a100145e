"""Real keys in real windows: xdotool on Xvfb, and wtype on headless sway."""

import contextlib
import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import run, wait_for
from PIL import Image
from rig import BUILD, FRAMEGLASS, HOSTS, screenshot, shows_hud, started, virtual_screen

TYPIST = HOSTS / "keys" / "typist"
KEYS = ["hud", "position", "preset", "reset", "limit", "log", "save"]
NO_KEYS = [word for key in KEYS for word in ("--set", f"key_{key}=none")]
OVERLAY = [FRAMEGLASS, "run", "--set", "preset=default", "--"]
PROBE, END = "F9", "F8"  # the ear's reset and save


class X:
    """A step is "+KEY", "-KEY", a pause in seconds, or keys to tap together."""

    plugged_in = contextlib.nullcontext

    @staticmethod
    def type(*steps):
        words = []
        for step in steps:
            if isinstance(step, float):
                words += ["sleep", step]
                continue
            for edge in edges(step):
                # By name, xdotool would add Shift_L to Shift_R.
                words += ["keydown" if edge[0] == "+" else "keyup", "--delay", 0, KEYCODES.get(edge[1:], edge[1:])]
        run("xdotool", *words)

    @staticmethod
    def picture():
        return screenshot(os.environ["DISPLAY"])


class Wayland:
    @staticmethod
    def words(*steps):
        words = [
            "wtype",
            "-k",
            "F20",
        ]  # sway swallows this one: the first key has the code of Escape, which ends vkcube
        for step in steps:
            if isinstance(step, float):
                words += ["-s", str(round(step * 1000))]
            else:
                words += [word for edge in edges(step) for word in ("-P" if edge[0] == "+" else "-p", edge[1:])]
        return words

    @staticmethod
    def type(*steps):
        run(*Wayland.words(*steps))

    @staticmethod
    def picture():
        return Image.open(io.BytesIO(run("grim", "-t", "ppm", "-", text=False).stdout))

    @staticmethod
    @contextlib.contextmanager
    def plugged_in():
        """A keyboard that stays. Each wtype takes the seat's keymap away as it ends, and SDL cannot start so."""
        sign = Path(os.environ["XDG_RUNTIME_DIR"], "plugged")
        with started(Wayland.words("F21", 600.0)):
            wait_for(sign.exists)
            sign.unlink()
            yield


KEYCODES = {"Shift_R": 62, "Shift_L": 50, "Control_R": 105, "Alt_R": 108, "p": 33, "F2": 68, "F11": 95, "F12": 96}


def edges(step):
    keys = step.split("+")
    return [step] if step[0] in "+-" else [f"+{key}" for key in keys] + [f"-{key}" for key in reversed(keys)]


class Game:
    def __init__(self, process, name, keyboard):
        self.process, self.keyboard = process, keyboard
        self.actions, self.output = Path(f"{name}.actions"), Path(f"{name}.out")

    def window(self, count=1):
        def windows():
            return [line.split()[1] for line in self.output.read_text().splitlines() if line.startswith("window")]

        return wait_for(lambda: windows()[count - 1 :])[0]

    def focus(self):
        if self.keyboard is X:
            run("xdotool", "windowfocus", "--sync", self.window())
        else:
            command = ["swaymsg", f"[pid={self.process.pid}] focus"]
            wait_for(lambda: subprocess.run(command, capture_output=True).returncode == 0)

    def await_keys(self):
        if self.keyboard is Wayland:  # SDL 2.26 crashes if its first focus comes with a key of wtype's down
            self.focus()
        self.actions.write_text("")
        wait_for(lambda: self.keyboard.type(PROBE) or self.actions.read_text(), 15)
        self.hears()

    def hears(self, *steps):
        """The actions since the last call."""
        self.keyboard.type(*steps, END)
        wait_for(lambda: self.actions.read_text().endswith("save\n"), 10)
        actions = self.actions.read_text().split()[:-1]
        self.actions.write_text("")
        return actions

    def own_keys(self, *steps):
        """What the game itself gets of them."""
        self.keyboard.type("Home", *steps, "End")
        text = wait_for(lambda: (text := self.output.read_text()).endswith("-End\n") and text, 10)
        return text.rpartition("+Home\n")[2].splitlines()

    def threads(self):
        return run("ps", "-L", "-o", "comm=", "-p", self.process.pid).stdout.split()

    def ends_well(self):
        assert "frameglass: " not in self.process.communicate(timeout=20)[1] and self.process.returncode == 0


@contextlib.contextmanager
def game(keyboard, *command, name="game", launcher=None):
    """By default under the overlay, with the ear in the collector's place."""
    ear = ["env", f"EAR_FILE={name}.actions", f"LD_PRELOAD={HOSTS / 'keys' / 'libear.so'}"]
    launcher = [*ear, FRAMEGLASS, "run", *NO_KEYS, "--"] if launcher is None else launcher
    Path(f"{name}.actions").touch()
    with open(f"{name}.out", "w") as output, keyboard.plugged_in():
        pipes = {"stdin": subprocess.PIPE, "stdout": output, "stderr": subprocess.PIPE, "text": True}
        with started([*launcher, *command], **pipes) as process:
            yield Game(process, name, keyboard)


@pytest.fixture
def x(monkeypatch):
    """A server of the test's own, since keys and layouts are the whole server's."""
    with virtual_screen("640x480") as name:
        monkeypatch.setenv("DISPLAY", name)
        run("xdotool", "mousemove", 200, 200)
        yield X


@pytest.fixture
def wayland(monkeypatch):
    folder = Path(tempfile.mkdtemp())
    lines = ["xwayland disable", "swaybg_command -", "default_border none", "output * mode 640x480"]
    lines += ["bindsym F20 nop", "bindsym F21 exec touch plugged"]
    (folder / "config").write_text("\n".join(lines))
    user = {}
    if os.geteuid() == 0:  # which sway refuses
        user = {"user": 65534, "group": 65534, "extra_groups": []}
        os.chown(folder, 65534, 65534)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    environment = os.environ | {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, folder)
        stack.enter_context(started(["sway", "-c", folder / "config"], env=environment, cwd=folder, **user))
        monkeypatch.setenv("WAYLAND_DISPLAY", wait_for(lambda: list(folder.glob("wayland-?")))[0].name)
        monkeypatch.setenv("SWAYSOCK", str(wait_for(lambda: list(folder.glob("sway-ipc*")))[0]))
        monkeypatch.setenv("SDL_VIDEODRIVER", "wayland")
        yield Wayland


@pytest.fixture(params=["x", "wayland"])
def keyboard(request):
    return request.getfixturevalue(request.param)


def works_the_hud(keyboard):
    def at_left():
        return shows_hud(keyboard.picture().crop((0, 0, 100, 480)))

    wait_for(at_left)
    wait_for(lambda: not at_left() or keyboard.type("Shift_R+F11", 0.1))
    for shown in [False, True]:
        keyboard.type("Shift_R+F12")
        wait_for(lambda: shows_hud(keyboard.picture()) == shown)


def test_the_default_keys_move_and_hide_the_hud(keyboard):
    with game(keyboard, TYPIST, launcher=OVERLAY) as player:
        player.focus()
        works_the_hud(keyboard)
        player.ends_well()


@pytest.mark.full
def test_a_32_bit_game(x):
    host = BUILD / "i386/tests/hosts/vulkan/scenes"
    if not host.exists():
        pytest.skip("the :i386 packages are not installed; ./dev test --full installs them")
    with game(X, host, "until-killed", launcher=OVERLAY):
        works_the_hud(X)


def test_our_thread_does_not_keep_a_finished_game_alive(x, monkeypatch):
    monkeypatch.setenv("LP_NUM_THREADS", "0")
    with game(X, TYPIST, "leave", launcher=OVERLAY) as player:
        wait_for(lambda: "fg-keys" in player.threads())
        player.ends_well()


def test_a_game_outlives_its_x_server(monkeypatch):
    with contextlib.ExitStack() as server:
        monkeypatch.setenv("DISPLAY", server.enter_context(virtual_screen("640x480")))
        with game(X, TYPIST, launcher=OVERLAY) as player:
            wait_for(lambda: "fg-keys" in player.threads())
            print("wait", file=player.process.stdin, flush=True)
            wait_for(lambda: "waiting" in player.output.read_text())
            server.close()
            wait_for(lambda: "fg-keys" not in player.threads())
            player.ends_well()


def test_with_no_keys_nothing_listens(x):
    with game(X, TYPIST, launcher=[*OVERLAY[:-1], *NO_KEYS, "--"]) as player:
        wait_for(lambda: shows_hud(X.picture()))
        assert "fg-keys" not in player.threads()


def test_every_tap_counts_once(keyboard):
    with game(keyboard, TYPIST) as player:
        player.await_keys()
        assert player.hears("+Shift_R", "+F12", 0.001, "-F12", "-Shift_R") == ["hud"]
        assert player.hears(*["Shift_R+F12", "Shift_L+F2"] * 25) == ["hud", "log"] * 25
        assert player.hears("+w", "+Shift_R", "F11", "F11", "-Shift_R", "-w") == ["position"] * 2
        assert player.hears("F12", "Shift_L+F12", "F12+Shift_R", "Shift_R", "F12") == []
        assert player.hears("Caps_Lock", "Num_Lock", "Shift_R+F12", "Control_R+Alt_R+p") == ["hud", "preset"]
        assert player.hears("+Shift_R", "+F12", 0.8, "-F12", "-Shift_R") == ["hud"]  # it repeats from 0.66 s on
        player.ends_well()


def test_the_game_gets_the_keys_that_it_would_without_us(keyboard):
    steps = ["Shift_R+F12", "w", "Shift_L+F2"]
    with game(keyboard, TYPIST, "grab", name="bare", launcher=[]) as bare:
        bare.focus()
        wait_for(lambda: keyboard.type(PROBE) or PROBE in bare.output.read_text())
        expected = bare.own_keys(*steps)
    with game(keyboard, TYPIST, "grab") as player:
        player.focus()
        player.await_keys()
        assert player.own_keys(*steps) == expected and {"+F12", "-W", "+F2"} < set(expected)
        assert player.hears() == ["hud", "log"]


def test_of_two_games_only_the_focused_one_acts(keyboard):
    with game(keyboard, TYPIST, name="first") as first, game(keyboard, TYPIST, "egl", name="second") as second:
        second.focus()
        first.focus()
        first.await_keys()
        second.focus()
        second.await_keys()
        assert second.hears("Shift_R+F12") == ["hud"]
        first.focus()
        assert first.hears("Shift_L+F2") == ["log"]

        if keyboard is X:
            X.type("+Shift_R")
            second.focus()
            assert second.hears("F11", "-Shift_R") == ["position"]
        else:
            # sway moves the focus in the middle of one keyboard's keys.
            run("swaymsg", f"bindsym F5 [pid={second.process.pid}] focus")
            assert second.hears("+Shift_R", "F5", "F11", "-Shift_R") == ["position"]
        first.focus()
        assert first.hears("F12") == []


def test_vulkan(keyboard):
    with game(keyboard, "vkcube" if keyboard is X else "vkcube-wayland") as player:
        player.await_keys()
        assert player.hears("Shift_R+F12", "Shift_L+F2") == ["hud", "log"]


@pytest.mark.full
def test_a_game_that_disconnects_and_starts_again(keyboard):
    with game(keyboard, TYPIST, "egl") as player:
        descriptors = []
        for count in range(1, 4):
            player.await_keys()
            assert player.hears("Shift_R+F12") == ["hud"]
            descriptors.append(len(os.listdir(f"/proc/{player.process.pid}/fd")))
            with keyboard.plugged_in():
                print(file=player.process.stdin, flush=True)
                player.window(count + 1)
        assert descriptors[-1] <= max(descriptors[:-1]) + 1  # a keymap may be on its way
        player.ends_well()


@pytest.mark.full
def test_with_no_window_manager_keys_follow_the_pointer(x):
    with game(X, "vkcube") as player:
        player.await_keys()
        run("xdotool", "mousemove", 630, 10)
        X.type("Shift_R+F12", 0.5)
        run("xdotool", "mousemove", 200, 200)
        assert player.hears() == []


def test_a_chord_holds_when_the_layout_changes(x):
    with game(X, TYPIST) as player:
        player.await_keys()
        for layout, expected in [("ru", ["preset"]), ("de", ["preset"]), ("ru,us", ["preset"]), ("us(dvorak)", [])]:
            run("setxkbmap", layout)
            assert player.hears("Control_R+Alt_R+p", "Shift_R+F12") == [*expected, "hud"], layout
        assert player.hears("Control_R+Alt_R+27") == ["preset"]  # Dvorak's p


def test_a_server_that_asks_for_a_cookie(monkeypatch):
    cookie = os.urandom(16).hex()
    run("xauth", "-f", "server", "add", ":0", ".", cookie)
    command = ["Xvfb", "-displayfd", "1", "-auth", "server", "-screen", "0", "320x320x24", "-noreset"]
    with started(command, stdout=subprocess.PIPE, text=True) as server:
        name = f":{server.stdout.readline().strip()}"
        monkeypatch.setenv("DISPLAY", name)
        run("xdotool", "key", "F1", status=1)
        run("xauth", "add", ":9999", ".", "00" * 16)
        run("xauth", "add", name, ".", cookie)
        with game(X, TYPIST) as player:
            player.await_keys()
            assert player.hears("Shift_R+F12") == ["hud"]
