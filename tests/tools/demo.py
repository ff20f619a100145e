"""Runs glxgears with the HUD: on the desktop if there is one, or else on a virtual screen, with a screenshot."""

import os
import subprocess
import sys
import time

from rig import BUILD, FRAMEGLASS, read_log, screenshot, shows_hud, started, virtual_screen

FOLDER = BUILD / "demo"
LOG = FOLDER / "glxgears.csv"
PICTURE = FOLDER / "glxgears.png"


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    LOG.unlink(missing_ok=True)
    command = [str(word) for word in (FRAMEGLASS, "run", "--log", LOG, "--", "glxgears", "-geometry", "960x540")]
    if os.environ.get("DISPLAY"):
        print(f"Press Escape in the window to end. Meanwhile, try {FRAMEGLASS} in another terminal.", flush=True)
        subprocess.run(command, check=True)
    else:
        with virtual_screen("960x540") as display, started(command, env=os.environ | {"DISPLAY": display}):
            time.sleep(6)
            picture = screenshot(display)
            subprocess.run([FRAMEGLASS, "snapshot"], check=True)
        picture.save(PICTURE)
        print(f"Screenshot: {PICTURE}")
        if not shows_hud(picture):
            sys.exit("The HUD is not in it.")
    print(f"Log: {LOG} ({len(read_log(LOG))} frames)")


if __name__ == "__main__":
    main()
