"""Runs Piglit's quick GLX and EGL tests with and without the overlay, and lists those whose results differ."""

import argparse
import collections
import json
import os
import subprocess
import sys
from typing import Any

from rig import BUILD, FRAMEGLASS, virtual_screen

FOLDER = BUILD / "piglit"
TESTS = ["--include-tests=^glx@", "--include-tests=^spec@!?egl"]
TESTS += ["--exclude-tests=egl_khr_fence_sync"]  # with Mesa 22 alone it passes, hangs or crashes by chance

# Most tests end before the overlay has loaded, so slow swaps give it the time to draw. A clear HUD takes the same calls
# and changes no pixel, which tells the tests that read the HUD from those that it disturbs.
SLOW = [FRAMEGLASS, "run", "--set", "fps_limit=5"]
LAUNCHERS: dict[str, list[Any]] = {
    "bare": [],
    "overlay": [FRAMEGLASS, "run", "--"],
    "slow": [*SLOW, "--"],
    "clear": [*SLOW, "--set", "opacity=0", "--set", "text_opacity=0", "--"],
}


def results(name: str) -> dict[str, str]:
    print(f"running {name}", file=sys.stderr)
    command = [*LAUNCHERS[name], "piglit", "run", "--overwrite", "--no-concurrency", "--timeout=60", *TESTS]
    subprocess.run([*command, "--log-level=dummy", "quick", FOLDER / name], check=True, stdout=sys.stderr)
    found: dict[str, str] = {}
    for test, outcome in json.loads((FOLDER / name / "results.json").read_text())["tests"].items():
        parts = {f"{test}@{part}": result for part, result in outcome["subtests"].items() if part != "__type__"}
        found |= {test: outcome["result"]} | parts
    return found


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    FOLDER.mkdir(exist_ok=True)
    with virtual_screen() as display:
        os.environ.update(DISPLAY=display, HOME=str(FOLDER), PIGLIT_COMPRESSION="none")
        runs = {name: results(name) for name in LAUNCHERS}
    print("Without the overlay:", dict(collections.Counter(runs["bare"].values())), end="\n\n")
    print("| Test |", " | ".join(runs), "|\n" + "|---" * (len(runs) + 1) + "|")
    for test in sorted(set().union(*runs.values())):
        row = [run.get(test, "none") for run in runs.values()]
        if len(set(row)) > 1:
            print(f"| `{test}` |", " | ".join(row), "|")
    if runs["clear"] != runs["bare"]:
        sys.exit("The HUD's pixels do not explain all of that.")


if __name__ == "__main__":
    main()
