"""What the system tests, the demo and the benchmark share: paths, a virtual screen, and reading the results."""

import contextlib
import csv
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageGrab

SOURCE = Path(__file__).resolve().parents[2]
BUILD = SOURCE / "build"
FRAMEGLASS = BUILD / "frameglass"
SHIM = BUILD / "overlay" / "libframeglass.so"
HOSTS = BUILD / "tests" / "hosts"

# What ./dev installs for --full and the benchmark.
RECENT = BUILD / "recent"
RECENT_DRIVER = {"VK_ICD_FILENAMES": ":".join(map(str, RECENT.glob("share/vulkan/icd.d/lvp_icd*.json")))}

# Captures and the yardstick are other people's work, and are read where they lie.
SHARED = Path(os.environ.get("FRAMEGLASS_SHARED", SOURCE.parent / "shared"))


@contextlib.contextmanager
def started(command: list[Any], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """Runs a command for the length of a block."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


@contextlib.contextmanager
def virtual_screen(size: str = "1280x720") -> Iterator[str]:
    """Starts Xvfb, and gives the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset", "-nolisten", "tcp"]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        number = server.stdout.readline().strip() if server.stdout else ""
        if not number:
            raise RuntimeError("Xvfb did not start")
        yield f":{number}"


def screenshot(display: str) -> Image.Image:
    return ImageGrab.grab(xdisplay=display)


def shows_hud(image: Image.Image) -> bool:
    """Whether the colours of the HUD's FPS, CPU and RAM parts all occur."""
    colours = {colour for _, colour in image.convert("RGB").getcolors(1 << 24) or []}
    return all(
        any(max(abs(have - want) for have, want in zip(colour, wanted)) < 14 for colour in colours)
        for wanted in [(0x3E, 0xE6, 0xB0), (0x57, 0xB6, 0xFF), (0xB1, 0x7C, 0xD2)]
    )


def read_log(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, strict=True))
