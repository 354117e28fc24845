"""Runs clang-tidy on sources, a folder at a time.

Usage: tidy.py BUILD_FOLDER SOURCE...

Nearly all of clang-tidy's time goes into the headers that every source includes, so sources that
share a folder, a target and their flags are checked as one file. They are joined end to end, not
included, because several checks and warnings look at the main file alone.

A batch that has passed is not checked again until its flags, the settings, clang-tidy's version or
the content of a file that it reads has changed.
"""

import hashlib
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
from functools import cache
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


@cache
def content_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(recipe: Recipe, sources: list[Path], version: str) -> str | None:
    """None if the compiler cannot list the headers."""
    command = [*recipe.arguments, "-M", *map(str, sources)]
    rules = subprocess.run(
        command, cwd=recipe.directory, capture_output=True, text=True, check=False
    )
    if rules.returncode != 0:
        return None
    words = shlex.split(rules.stdout.replace("\\\n", " "))
    files = {Path(recipe.directory, word) for word in words if not word.endswith(":")}
    contents = [
        (str(path), content_hash(path)) for path in sorted({*files, SETTINGS, Path(__file__)})
    ]
    return hashlib.sha256(json.dumps([version, recipe.arguments, contents]).encode()).hexdigest()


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

    passes = build.parent / "tidy-passes"
    passes.mkdir(exist_ok=True)
    version = subprocess.check_output(["clang-tidy", "--version"], text=True)

    def check(recipe: Recipe | None, batch: list[Path]) -> tuple[bool, str]:
        key = recipe and fingerprint(recipe, batch, version)
        if key and (passes / key).exists():
            return True, ""
        if recipe and can_be_joined(batch[0]):
            passed, report = check_joined(recipe, batch)
        else:
            passed, report = clang_tidy(build, batch[0])
        if key and passed:
            (passes / key).touch()
        return passed, report

    largest_first = sorted(batches.items(), key=lambda item: -len(item[1]))
    all_passed = True
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(check, *batch) for batch in largest_first]
        jobs += [pool.submit(check, recipes.get(source), [source]) for source in alone]
        for job in jobs:
            passed, report = job.result()
            print(report, end="", flush=True)
            all_passed &= passed
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
