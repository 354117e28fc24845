"""Runs clang-tidy on sources, a folder at a time.

Usage: tidy.py BUILD_FOLDER SOURCE...

Nearly all of clang-tidy's time goes into the headers that every source includes, so sources that
share a folder, a target and their flags are checked as one file. They are joined end to end, not
included, because several checks and warnings look at the main file alone.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SETTINGS = Path(__file__).resolve().parent.parent / ".clang-tidy"


@dataclass(frozen=True)
class Recipe:
    """What the sources of one batch have in common."""

    folder: Path
    target: str
    directory: str
    arguments: tuple[str, ...]


def read_recipes(build: Path) -> dict[Path, Recipe]:
    recipes = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        *arguments, _, output, _, _ = shlex.split(entry["command"])  # ... -o OUTPUT -c SOURCE
        target = output.partition(".dir/")[0]
        recipes[source] = Recipe(source.parent, target, entry["directory"], tuple(arguments))
    return recipes


def can_be_joined(source: Path) -> bool:
    """Highway includes a kernel's source again for each instruction set."""
    return source.suffix == ".cpp" and "#define HWY_TARGET_INCLUDE" not in source.read_text()


def clang_tidy(database: Path, source: Path) -> tuple[bool, str]:
    command = ["clang-tidy", f"-p={database}", "--quiet", str(source)]
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    return result.returncode == 0, re.sub(r"(?m)^\d+ warnings?.* generated\.\n", "", result.stdout)


def check_joined(recipe: Recipe, sources: list[Path]) -> tuple[bool, str]:
    lines, places = [], []
    for source in sources:
        for number, line in enumerate(source.read_text().split("\n"), 1):
            lines.append(line)
            places.append(f"{source}:{number}")

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        batch = scratch / "batch.cpp"
        batch.write_text("\n".join(lines))
        (scratch / SETTINGS.name).symlink_to(SETTINGS)
        arguments = [*recipe.arguments, "-iquote", str(recipe.folder), "-c", str(batch)]
        entry = {"directory": recipe.directory, "arguments": arguments, "file": str(batch)}
        (scratch / "compile_commands.json").write_text(json.dumps([entry]))
        passed, report = clang_tidy(scratch, batch)
    place_in_batch = re.escape(str(batch)) + r":(\d+)"
    return passed, re.sub(place_in_batch, lambda match: places[int(match[1]) - 1], report)


def main() -> int:
    build = Path(sys.argv[1])
    sources = sorted({Path(name).resolve() for name in sys.argv[2:]})
    if not sources:
        sys.exit("tidy: there is no C or C++ source to check")

    recipes = read_recipes(build)
    batches = defaultdict(list)
    alone = []
    for source in sources:
        if source in recipes and can_be_joined(source):
            batches[recipes[source]].append(source)
        else:
            alone.append(source)  # If the build lacks it, clang-tidy borrows a neighbour's flags.

    largest_first = sorted(batches.items(), key=lambda item: -len(item[1]))
    all_passed = True
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(check_joined, *batch) for batch in largest_first]
        jobs += [pool.submit(clang_tidy, build, source) for source in alone]
        for job in jobs:
            passed, report = job.result()
            print(report, end="", flush=True)
            all_passed &= passed
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
