"""One picture, as GL and each kind of swapchain show it. The expected values come from the standards' formulas."""

import struct

import pytest
from helpers import VULKAN_HOSTS, run
from rig import FRAMEGLASS

WIDTH, HEIGHT = 400, 300
SWATCHES = [0x000000, 0xFFFFFF, 0x808080, 0xFF0000, 0x00FF00, 0x0000FF, 0x3EE6B0, 0x0C1018]
WHITE_NITS = 203

RGBA8, RGBA8_SRGB, BGRA8, BGRA8_SRGB, RGB10, BGR10, RGBA16F = 37, 43, 44, 50, 58, 64, 97
SRGB, DISPLAY_P3, SCRGB, HDR10, HLG = 0, 1000104001, 1000104002, 1000104008, 1000104010

TO_BT2020 = [(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)]
TO_P3 = [(0.8225, 0.1775, 0), (0.0332, 0.9668, 0), (0.0171, 0.0724, 0.9105)]

pytestmark = pytest.mark.usefixtures("display")


def frame(*surface, scene=0.0):
    env = {"VK_INSTANCE_LAYERS": "VK_LAYER_FRAMEGLASS_mock", "VK_ADD_LAYER_PATH": VULKAN_HOSTS, "COLOUR_SPACES": 1}
    command = [FRAMEGLASS, "run", "--set", "hidden=yes", VULKAN_HOSTS / "picture", *surface]
    return run(*command, env=env | {"SCENE": scene}, text=False).stdout


def pixel(data, kind, x, y):
    """Red, green and blue as stored, from 0 to 1."""
    if kind == RGBA16F:
        return struct.unpack_from("3e", data, 8 * (y * WIDTH + x))
    (word,) = struct.unpack_from("I", data, 4 * (y * WIDTH + x))
    bits = 10 if kind in (RGB10, BGR10) else 8
    low_first = [(word >> bits * i & (1 << bits) - 1) / ((1 << bits) - 1) for i in range(3)]
    return low_first[::-1] if kind in (BGRA8, BGRA8_SRGB, RGB10) else low_first


def light(colour, matrix=((1, 0, 0), (0, 1, 0), (0, 0, 1))):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour]
    return [sum(weight * c for weight, c in zip(row, linear)) for row in matrix]


def in_srgb(colour):
    return colour


def in_p3(colour):
    return [c * 12.92 if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in light(colour, TO_P3)]


def in_scrgb(colour):
    return [c * WHITE_NITS / 80 for c in light(colour)]


def in_hdr10(colour):
    powers = [(c * WHITE_NITS / 10000) ** 0.1593017578125 for c in light(colour, TO_BT2020)]
    return [((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375 for y in powers]


@pytest.mark.parametrize("scene", [0, 0.4, 1])
def test_gl_and_vulkan_give_the_same_pixels(scene):
    in_gl, in_vulkan = frame("gl", scene=scene), frame(RGBA8, SRGB, scene=scene)
    assert len(in_gl) == len(in_vulkan) == 4 * WIDTH * HEIGHT and len(set(in_gl)) > 200
    assert max(abs(a - b) for a, b in zip(in_gl, in_vulkan)) <= 1


@pytest.mark.parametrize(
    "kind, space, encode, step",
    [
        (BGRA8, SRGB, in_srgb, 0),
        (BGRA8_SRGB, SRGB, in_srgb, 1 / 255),
        (RGBA8_SRGB, SRGB, in_srgb, 1 / 255),
        (RGB10, SRGB, in_srgb, 1 / 1023),
        (BGR10, SRGB, in_srgb, 1 / 1023),
        (RGBA16F, SRGB, in_srgb, 1 / 1023),
        (BGRA8, DISPLAY_P3, in_p3, 1 / 255),
        (BGR10, HDR10, in_hdr10, 1 / 1023),
        (RGBA16F, HDR10, in_hdr10, 1 / 1023),
        (RGBA16F, SCRGB, in_scrgb, 1 / 400),
    ],
)
def test_swatches_and_the_translucent_panel(kind, space, encode, step):
    white = encode([1, 1, 1])[1]
    shown = frame(kind, space, scene=white)
    for i, swatch in enumerate(SWATCHES):
        expected = encode([(swatch >> shift & 255) / 255 for shift in (16, 8, 0)])
        assert pixel(shown, kind, 25 + 10 * i, 295) == pytest.approx(expected, abs=step + 1e-6)
    background = encode([(0.9 * channel / 255 + 0.1) for channel in (0x0C, 0x10, 0x18)])
    assert pixel(shown, kind, 14, 100) == pytest.approx(background, abs=0.02)
    assert pixel(shown, kind, 10, 10) == pixel(shown, kind, 300, 290) == pytest.approx([white] * 3, abs=step + 1e-6)


def test_hlg_puts_white_at_three_quarters():
    assert pixel(frame(BGR10, HLG), BGR10, 35, 295) == pytest.approx([0.75] * 3, abs=2 / 1023)
