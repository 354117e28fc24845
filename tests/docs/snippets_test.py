"""Runs the code in the README and the manual against an installed build.

docs/contributing.md says how each kind of block is run.
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

#: Another checkout's manual shows that its programs still work. What they print may have grown.
OTHER_ROOT = os.environ.get("TILELIFE_MANUAL")
ROOT = Path(OTHER_ROOT or Path(__file__).resolve().parents[2])
FENCE = re.compile(
    r"(?:^<!-- test: (?P<note>[^\n]*) -->\n)?^```(?P<language>\w*)\n(?P<code>.*?)^```$"
    r"(?:\n\n```text\n(?P<output>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
COMPILED = {
    "c": ("example.c", "$CC -std=c99", "tilelife"),
    "cpp": ("example.cpp", "$CXX -std=c++17", "tilelife"),
    "fortran": ("example.f90", "$FC -std=f2018", "tilelife-fortran"),
}


@dataclass
class Snippet:
    page: Path
    line: int
    note: str | None
    language: str
    code: str
    output: str | None


def snippets():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        for match in FENCE.finditer(text):
            if match["language"] not in ("", "json", "text"):
                line = text.count("\n", 0, match.start("code"))
                yield pytest.param(
                    Snippet(page, line, **match.groupdict()), id=f"{page.name}:{line}"
                )


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    build, prefix = os.environ["TILELIFE_BUILD"], tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    packages = next(prefix.rglob("pkgconfig"))
    return os.environ | {
        "CMAKE_PREFIX_PATH": str(prefix),
        "HOME": str(tmp_path_factory.mktemp("home")),
        "LD_LIBRARY_PATH": str(packages.parent),
        "PATH": f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(packages),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONPATH": f"{build}/python",
    }


class Folder:
    """Where a page's snippets run, one after another."""

    def __init__(self, path, environment):
        self.path, self.environment = path, environment
        if not path.exists():
            shutil.copytree(ROOT / "examples", path)
            (path / "examples").symlink_to(".")
            (path / "glider.rle").write_text("x = 3, y = 3\nbo$2bo$3o!\n")
            (path / "board.csv").write_text("0,1,0\n0,0,1\n1,1,1\n")

    def run(self, script, output=None, statuses=(0,)):
        result = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.path,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
            check=False,
        )
        assert result.returncode in statuses, f"{script}\n{result.stdout}"
        if output:
            pattern = ".*".join(map(re.escape, output.strip().split("...")))
            assert re.fullmatch(pattern, result.stdout.strip(), re.DOTALL), result.stdout


def as_program(snippet):
    """A C++ fragment goes inside main(), after what its page takes for granted."""
    if snippet.language != "cpp" or "int main(" in snippet.code:
        return snippet.code
    context = ROOT / f"tests/docs/context/{snippet.page.stem}.hpp"
    head = ["#include <iostream>", "#include <tilelife/tilelife.hpp>"]
    head += [f'#include "{context}"'] if context.exists() else []
    return "\n".join([*head, "int main() {", snippet.code, "}"])


def run_compiled(snippet, folder):
    source, compiler, package = COMPILED[snippet.language]
    program = as_program(snippet)
    launcher = ""
    if "tilelife/mpi.hpp" in program:
        compiler, package = "mpicxx -std=c++17 -DOMPI_SKIP_MPICXX", "tilelife-mpi"
        launcher = "mpirun -n 2"
    (folder.path / source).write_text(program)
    build = f"{compiler} -Wall -Werror -Wno-unused {source} $(pkg-config --cflags {package})"
    if snippet.language == "c" and "int main(" not in program:
        folder.run(f"{build} -c -include stddef.h -include stdint.h")
    else:
        libraries = f"$(pkg-config --libs {package})"
        folder.run(f"{build} {libraries} && {launcher} ./a.out", snippet.output)


def run_cmake(snippet, folder):
    """The target my_simulation is the page's latest program, or else a small one in C."""
    source = next(folder.path.glob("example.*"), ROOT / "tests/package/consumer/main.c")
    language = {".c": "C", ".cpp": "CXX", ".f90": "Fortran"}[source.suffix]
    (folder.path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.22)\nproject(mine {language})\n"
        f'add_executable(my_simulation "{source}")\n{snippet.code}'
    )
    folder.run("cmake -B build -G Ninja && cmake --build build && build/my_simulation")


def installed(command):
    """./dev builds the program and passes its commands on."""
    return re.sub(r"(?<!\S)\./dev ", "tilelife ", command)


def run_console(snippet, folder):
    parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", snippet.code, flags=re.MULTILINE)
    assert not parts[0], "a console block starts with a command"
    for command, output in itertools.islice(itertools.pairwise(parts), 1, None, 2):
        if command != "./dev test":  # Which is what runs this.
            # A difference that verify or diff is shown to find has the status 1.
            folder.run(installed(command), output, (0, 1) if output else (0,))


@pytest.mark.parametrize("snippet", list(snippets()))
def test_snippet(snippet, environment, tmp_path_factory):
    folder = Folder(tmp_path_factory.getbasetemp() / f"page-{snippet.page.stem}", environment)
    if snippet.note is not None and snippet.note.startswith("save as "):
        name = snippet.note.removeprefix("save as ")
        assert snippet.page.read_text().count(name) > 2, "no later block uses the file"
        (folder.path / name).write_text(snippet.code)
        return

    if snippet.note == "slow":
        if not os.environ.get("TILELIFE_SLOW_TESTS"):
            pytest.skip("slow; ./dev test --all runs it")
    elif snippet.note is not None:
        assert snippet.note.startswith("skip, "), "a note is `slow`, `skip, REASON` or `save as F`"
        pytest.skip(f"{snippet.page.name}:{snippet.line}: {snippet.note.removeprefix('skip, ')}")

    if snippet.page.stem == "mpi" and not shutil.which("tilelife-mpi", path=environment["PATH"]):
        pytest.skip("this build has no MPI")

    match snippet.language:
        case "c" | "cpp" | "fortran":
            run_compiled(snippet, folder)
        case "cmake":
            run_cmake(snippet, folder)
        case "console":
            run_console(snippet, folder)
        case "python":
            (folder.path / "snippet.py").write_text(snippet.code)
            folder.run("python3 -W error snippet.py", snippet.output)
        case "sh":
            folder.run(installed(snippet.code), snippet.output)
        case _:
            pytest.fail(f"nothing runs a block of {snippet.language}")
