"""Folders depend one way, as docs/developing.md describes them."""

import graphlib
import re
from collections import defaultdict
from pathlib import PurePath

from rig import SOURCE

# What each may include besides itself and the collector. A folder's rule holds for those in it that have none.
ALLOWED = {
    "collector": "",
    "fonts": "",
    "overlay/hud": "fonts",
    "overlay/core": "overlay/hud overlay/input",
    "overlay/input": "overlay/core",
    "overlay/gl": "overlay/core overlay/hud",
    "overlay/vulkan": "overlay/core overlay/hud",
    "overlay/shim": "overlay/core overlay/gl/window.h",
    "monitor": "",
    "monitor/config": "monitor fonts",
    "monitor/preview": "monitor overlay/hud",
}
GRAPHICS_HEADERS = {"epoxy": "overlay/gl", "vulkan": "overlay/vulkan", "GL": None, "EGL": None}
PARTS = {rule.split("/")[0] for rule in ALLOWED}


def includes():
    """Each file of the product with each header that it names."""
    for part in PARTS:
        for path in (SOURCE / part).rglob("*.[ch]"):
            for header in re.findall(r'^#include ["<](.+/.+)[">]', path.read_text(), re.MULTILINE):
                yield path.relative_to(SOURCE), PurePath(header)


def may_include(path, header):
    top = header.parts[0]
    if top in GRAPHICS_HEADERS:
        return str(path.parent) == GRAPHICS_HEADERS[top]
    own = next(str(folder) for folder in path.parents if str(folder) in ALLOWED)
    return top not in PARTS | {"tests"} or any(map(header.is_relative_to, [own, "collector", *ALLOWED[own].split()]))


def test_each_folder_includes_only_what_it_may():
    pairs = list(includes())
    assert len(pairs) > 1000
    assert [f"{path}: {header}" for path, header in pairs if not may_include(path, header)] == []


def test_the_monitors_folders_have_no_circle():
    """The list of processes is a page of the terminal monitor, and so is one with `tui`."""
    needs = defaultdict(set)
    for pair in includes():
        if all(path.parts[0] == "monitor" and len(path.parts) > 2 for path in pair):
            user, used = (path.parts[1].replace("processes", "tui") for path in pair)
            needs[user] |= {used} - {user}
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index("logs") < order.index("statistics") < order.index("report")
