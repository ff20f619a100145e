"""What the settings of the HUD's look do to a game's pixels, in GL and Vulkan."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest
from helpers import VULKAN_HOSTS, wait_for
from PIL import Image, ImageChops
from rig import FRAMEGLASS, started

SIZE = WIDTH, HEIGHT = 400, 300
SURFACES = {"gl": ["gl"], "vulkan": ["37", "0"]}  # RGBA8 in sRGB
SCENE = (102, 102, 102)
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)

pytestmark = pytest.mark.usefixtures("display")
both_apis = pytest.mark.parametrize("api", SURFACES)


@contextlib.contextmanager
def playing(api, *settings, env=None):
    """Gives a function that waits for a frame with a HUD of which a check is true."""
    options = [word for setting in settings for word in ("--set", setting)]
    layer = {"VK_INSTANCE_LAYERS": "VK_LAYER_FRAMEGLASS_mock", "VK_ADD_LAYER_PATH": str(VULKAN_HOSTS)}
    variables = os.environ | layer | {"COLOUR_SPACES": "1", "LIVE": "1", "SCENE": "0.4"} | (env or {})
    command = [FRAMEGLASS, "run", *options, VULKAN_HOSTS / "picture", *SURFACES[api]]

    with started(command, env=variables, stdout=subprocess.PIPE) as game:

        def probe(check):
            frame = Image.frombytes("RGBA", SIZE, game.stdout.read(4 * WIDTH * HEIGHT)).convert("RGB")
            return panel(frame) and check(frame) and frame

        yield lambda check=bool: wait_for(lambda: probe(check), 20)


def panel(frame):
    return ImageChops.difference(frame, Image.new("RGB", SIZE, SCENE)).getbbox()


def count(frame, colour):
    return sum(times for times, have in frame.getcolors(1 << 24) if max(abs(a - b) for a, b in zip(have, colour)) < 4)


@both_apis
def test_a_panel_with_no_graph_has_its_place_shape_opacity_and_colours(api):
    look = ["position=bottom-right", "margin=4", "offset_x=16", "scale=1", "corners=0", "opacity=0.75"]
    with playing(api, "preset=fps", *look, "background_colour=0000ff", "text_colour=ffff00") as frame_with:
        frame = frame_with(lambda frame: count(frame, YELLOW) > 20)
    left, top, right, bottom = panel(frame)
    assert (right, bottom, bottom - top) == (WIDTH - 20, HEIGHT - 4, 34)
    assert frame.getpixel((left + 1, top + 1)) == pytest.approx((25, 25, 217), abs=2)


@both_apis
def test_warnings_and_the_frame_graph_have_the_users_colours(api):
    rows = [
        "row=fps warn=2e6,1e6",
        "row=ram_used_mib bar max=1 warn=1e8,1e9 colours=0000ff,ffffff,ffffff",
        "row=frames",
    ]
    colours = ["critical_colour=ff0000", "frame_colour=00ff00", "warning_colour=ffff00"]
    with playing(api, *rows, *colours, "scale=1.5", "position=top-centre") as frame_with:
        frame = frame_with(lambda frame: all(count(frame, colour) > 30 for colour in (RED, GREEN, BLUE)))
    left, top, right, _ = panel(frame)
    assert top == 15 and abs(left - (WIDTH - right)) <= 1


@both_apis
def test_text_opacity_fades_the_text_and_the_graph(api):
    red = [f"{role}_colour=ff0000" for role in ("text", "label", "frame", "warning")]
    look = ["opacity=1", "background_colour=000000", "text_opacity=50%", "scale=1.5", "corners=0"]
    with playing(api, "row=frames", *red, *look) as frame_with:
        frame = frame_with(lambda frame: count(frame.crop((150, 0, WIDTH, HEIGHT)), (131, 0, 0)) > 20)
    left, top, right, bottom = panel(frame)
    assert frame.crop((150, top + 2, right - 2, bottom - 2)).getextrema()[0][1] < 150


def test_each_preset_has_a_shape_of_its_own():
    shapes = {}
    for api, preset in [
        ("gl", "fps"),
        ("vulkan", "bar"),
        ("gl", "default"),
        ("vulkan", "detailed"),
        ("gl", "developer"),
    ]:
        with playing(api, f"preset={preset}", "scale=0.5") as frame_with:
            left, top, right, bottom = panel(
                frame_with(lambda frame: panel(frame)[3] > 100 or preset in ("fps", "bar"))
            )
        shapes[preset] = right - left, bottom - top
    assert shapes["fps"][1] == shapes["bar"][1] == 17 and shapes["bar"][0] > 3 * shapes["fps"][0]
    assert shapes["default"][0] == 136 and shapes["default"][1] < shapes["detailed"][1]
    assert shapes["developer"] not in (shapes["default"], shapes["detailed"])


def test_a_files_line_is_followed_beside_a_fifo():
    os.mkfifo("fifo")
    Path("note").write_text("Ж\n")
    with playing("gl", "row=file=~/note", "row=file=~/fifo") as frame_with:
        frame_with(lambda frame: panel(frame)[2] < 60)
        Path("note").write_text("Частота кадров, καρέ ανά δευτερόλεπτο\n")
        frame_with(lambda frame: panel(frame)[2] > 150)


def test_the_clock_follows_the_games_time_zone():
    frames = []
    for row, zone in [("clock format=%z%Z label=", "<ABC>-5:45"), ("text=+0545ABC", "")]:
        with playing("gl", f"row={row}", env={"TZ": zone}) as frame_with:
            frames.append(frame_with(lambda frame: panel(frame)[2] > 60).tobytes())
    assert frames[0] == frames[1]


def test_the_users_font_replaces_the_built_in_one():
    font = Path("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf")
    if not font.exists():
        pytest.skip(f"{font} is not installed")
    with playing("gl", f"font_file={font}", "row=text=" + "i" * 20, "scale=1") as frame_with:
        frame_with(lambda frame: panel(frame)[2] == 10 + 24 + 20 * 8)
