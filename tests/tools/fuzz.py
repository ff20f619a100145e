"""Fuzzes the parsers with libFuzzer under ASan and UBSan, one target after another, on one core.

Corpora and findings stay in build/fuzz, so each run goes on from the one before. The status is 1 if there is a finding.
"""

import argparse
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from rig import BUILD, SOURCE

FOLDER = BUILD / "fuzz"
PROGRAM = FOLDER / "tests/fuzz/guided"
TARGETS = re.findall(r"^(?:TEXT|BINARY)\((\w+)\)", (SOURCE / "tests/fuzz/targets.def").read_text(), re.MULTILINE)

# The second is not a part of `undefined`, though C leaves it undefined too.
FLAGS = "-fsanitize=fuzzer-no-link -fsanitize=float-cast-overflow -fno-sanitize-recover=all"


@dataclass
class Result:
    executions: int
    edges: int
    covered: int  # of the edges in the product's functions that were entered
    functions: int
    finding: str


def build() -> None:
    if not (FOLDER / "build.ninja").exists():
        options = ["-Dtests=true", "-Di386=disabled", "-Doptimization=1", "-Db_sanitize=address,undefined"]
        command = ["meson", "setup", str(FOLDER), str(SOURCE), *options, "-Db_lundef=false", f"-Dc_args={FLAGS}"]
        subprocess.run(command, env=os.environ | {"CC": "clang-22"}, stdout=subprocess.DEVNULL, check=True)
    subprocess.run(
        ["ninja", "-C", FOLDER, "-j1", "--quiet", PROGRAM.relative_to(FOLDER)], stdout=sys.stderr, check=True
    )


def write_dictionary() -> Path:
    """The words that the parsers know, which are the short strings in the product's source."""
    sources = [path for folder in ("collector", "monitor") for path in (SOURCE / folder).rglob("*.[cd]*")]
    words = {word for path in sources for word in re.findall(r'"[\w%./:=\[\]-]{2,32} ?"', path.read_text(), re.ASCII)}
    words |= {f'"{number}"' for number in ["1e308", "1e-320", "nan", "inf", 2**31, 2**32, 2**63 - 1, 2**64 - 1]}
    path = FOLDER / "words.dict"
    path.write_text("\n".join(sorted(words)) + "\n")
    return path


def launch(target: str, arguments: list[str], log: int | None) -> int:
    corpus = FOLDER / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    variables = {
        "FUZZ_TARGET": target,
        "FUZZ_CORPUS": str(corpus),
        "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=32:external_symbolizer_path=/usr/bin/llvm-symbolizer-22",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    command = ["setarch", "-R", str(PROGRAM), "-timeout=10", *arguments]
    return subprocess.run(command, env=os.environ | variables, stdout=log, stderr=log).returncode


def fuzz(target: str, seconds: int, dictionary: Path) -> Result:
    findings = FOLDER / "findings"
    findings.mkdir(exist_ok=True)
    path = findings / f"{target}.log"
    arguments = [f"-max_total_time={seconds}", f"-dict={dictionary}", f"-artifact_prefix={findings}/{target}-"]
    arguments += ["-print_final_stats=1", "-print_coverage=1", "-print_funcs=0", str(FOLDER / "corpus" / target)]
    with path.open("w") as log:
        status = launch(target, arguments, log.fileno())
    text = path.read_text(errors="replace")
    entered = re.findall(
        r"^COVERED_FUNC: .* edges: (\d+)/(\d+) \S+ \S*/(?:collector|monitor|overlay)/", text, re.MULTILINE
    )
    executions = re.search(r"number_of_executed_units: (\d+)", text)
    return Result(
        executions=int(executions[1]) if executions else 0,
        edges=sum(int(edges) for _, edges in entered),
        covered=sum(int(covered) for covered, _ in entered),
        functions=len(entered),
        finding=str(path) if status else "",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default all: {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=60, help="for each target (default: 60)")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one target on this input alone")
    arguments = parser.parse_args()
    if not set(arguments.targets) <= set(TARGETS) or (arguments.replay and len(arguments.targets) != 1):
        parser.error("name targets that exist, and with --replay just one")

    os.nice(10)
    build()
    if arguments.replay:
        return int(launch(arguments.targets[0], [str(arguments.replay.resolve())], None) != 0)
    dictionary = write_dictionary()
    print("| Target | Executions | Functions entered | Their edges covered | Finding |\n|---|---|---|---|---|")
    status = 0
    for target in arguments.targets or TARGETS:
        result = fuzz(target, arguments.seconds, dictionary)
        cells = [target, f"{result.executions:,}", result.functions, f"{result.covered:,} of {result.edges:,}"]
        print("|", " | ".join(map(str, [*cells, result.finding])), "|", flush=True)
        status |= bool(result.finding)
    return status


if __name__ == "__main__":
    sys.exit(main())
