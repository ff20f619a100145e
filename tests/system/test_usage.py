"""What derives from the subcommands' tables: --help, the man pages, and completion in the real shells."""
# flake8: noqa: F811

import re
import shlex
from pathlib import Path

import pytest
from helpers import run
from rig import BUILD, FRAMEGLASS, SOURCE
from terminals import tmux  # noqa: F401


def offers(*words):
    kind, start, *lines = run(FRAMEGLASS, "complete", *words).stdout.splitlines() or ["words", ""]
    return [start + line.split("\t")[0] for line in lines] if kind == "words" else kind


def test_each_command_has_the_same_options_in_its_help_its_man_page_and_its_completion():
    overview = run(FRAMEGLASS, "--help").stdout
    commands = re.findall(r"^  (\w+)  ", overview.split("commands:")[1].split("example:")[0], re.M)
    assert offers("") == commands and len(commands) >= 12 and "example:\n  frameglass" in overview
    for command in commands:
        text = run(FRAMEGLASS, command, "--help").stdout
        usage, examples = text.split("example:\n")
        page = (BUILD / f"man1/frameglass-{command}.1").read_text().replace("\\-", "-")
        options = re.findall(r"^  (--[\w-]+)", usage, re.M)
        assert re.findall(r"^\.TP\n\\fB(--[\w-]+)", page, re.M) == options == offers(command, "--")[:-1]
        assert max(map(len, usage.splitlines())) < 80 and text == run(FRAMEGLASS, "help", command).stdout
        assert ("frameglass" if command == "monitor" else f"frameglass {command}") in examples


def test_the_man_pages_are_well_formed_and_have_every_setting():
    findings = run("sh", "-c", "mandoc -T lint -W warning man?/* || true", cwd=BUILD)
    assert not findings.stderr and not [line for line in findings.stdout.splitlines() if "missing date" not in line]
    keys = re.findall(r"^\| `(\w+)`", run(FRAMEGLASS, "config", "--markdown").stdout, re.M)
    assert re.findall(r"^\.TP\n\\fB(\w+)", (BUILD / "man5/frameglass.ini.5").read_text(), re.M) == keys


def test_the_changelogs_start_with_this_version():
    version = re.fullmatch(r"frameglass (\d+\.\d+\.\d+)\n", run(FRAMEGLASS, "--version").stdout)[1]
    assert (SOURCE / "debian/changelog").read_text().startswith(f"frameglass ({version}) ")
    assert re.search(r"^## (.*)", (SOURCE / "CHANGELOG.md").read_text(), re.M)[1] == version


@pytest.mark.parametrize(
    "line, wanted",
    [
        ("--ver", ["--version"]),
        ("--page pro", ["processes"]),
        ("help do", ["doctor"]),
        ("dance ''", []),
        ("ctl ''", "hud preset position limit reset log mark save set status".split()),
        ("ctl --pid 7 log st", ["start", "stop"]),
        ("ctl limit ''", ["next", "off"]),
        ("ctl preset de", ["default", "detailed", "developer"]),
        ("ctl set hidden=", ["hidden=yes", "hidden=no"]),
        ("ctl save ''", []),
        ("snapshot --form=j", ["--form=json"]),
        ("record --events cycles,page-f", ["cycles,page-faults"]),
        ("record --duration ''", []),
        ("config --check --in", ["--init"]),
        ("config --check ''", "files"),
        ("config --set log_folder=", "folders"),
        ("doctor --pid ''", "processes"),
        ("report a.csv --js", ["--json"]),
        ("report -- --js", "files"),
        ("run game --lo", "program"),
    ],
)
def test_what_is_offered(line, wanted):
    assert offers(*shlex.split(line)) == wanted


def test_each_value_that_is_offered_for_a_setting_is_valid():
    values = [offers("config", "--set", key) for key in offers("config", "--set", "") if key != "events="]
    lines = [line for each in values if isinstance(each, list) for line in each]
    assert {"hidden=no", "vsync=mailbox", "scale=auto", "key_hud=none"} < set(lines)
    run(FRAMEGLASS, "config", "--check", "-", input="".join(f"[{i}]\n{line}\n" for i, line in enumerate(lines)))


# Each shell is started with the installed files, found as it would find them under /usr.
SHELLS = {
    "bash": ("bash --norc", "source /usr/share/bash-completion/bash_completion"),
    "zsh": ("zsh -f", "fpath+=($XDG_DATA_DIRS/zsh/site-functions); autoload compinit; compinit -u -D"),
    "fish": ("fish --private", "set -g fish_autosuggestion_enabled 0"),
}

# What is typed before Tab, and what the line then is.
COMPLETIONS = [
    ("snap", "snapshot "),
    ("run --pro", "run --profile "),
    ("run --set fps_limit_m", "run --set fps_limit_method="),
    ("run --set position=top-l", "run --set position=top-left "),
    ("run --set=vsync=mai", "run --set=vsync=mailbox "),
    ("record --metrics fps,cpu_temp_", "record --metrics fps,cpu_temp_c "),
    ("report my", r"report my\ run.csv "),
    ("report --html=my", r"report --html=my\ run.csv "),
    ("doctor --root cap", "doctor --root capture/"),
    ("run --set scale=2 -- vulkaninf", "run --set scale=2 -- vulkaninfo "),
    ("run --log=a.csv frameglass ctl hud tog", "run --log=a.csv frameglass ctl hud toggle "),
]


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_in_a_real_shell(shell, prefix, tmux):
    command, preparation = SHELLS[shell]
    for name in ["my run.csv", "capital.csv"]:
        Path(name).touch()
    Path("capture").mkdir()
    Path(".local/share/fish/generated_completions").mkdir(parents=True)  # or fish would read every man page
    tmux.start(f"PATH={prefix}/bin:/usr/bin", f"XDG_DATA_DIRS={prefix}/share", *command.split())
    tmux.press(f"{preparation}; printf 'rea%s\\n' dy", "Enter")
    tmux.screen_with("ready")
    for typed, wanted in COMPLETIONS:
        tmux.press("C-u", f"frameglass {typed}", "Tab", "X")
        tmux.screen_with(re.escape(f"frameglass {wanted}X"))
