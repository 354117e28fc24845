"""Checks the claims that docs/architecture.md makes about what each folder may depend on."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"

FOUNDATION = {"base", "platform", "rule", "topology", "cells"}
STEPPING = FOUNDATION | {"kernel", "parallel", "engine"}

#: The folders of src/ whose headers each folder may include, besides its own.
MAY_USE = {
    "base": set(),
    "platform": {"base"},
    "rule": {"base"},
    "topology": {"base"},
    "cells": {"base", "platform"},
    "kernel": FOUNDATION,
    "parallel": {"base", "platform"},
    "engine": STEPPING,
    "arrays": STEPPING,
    "io": FOUNDATION,
    "render": {"platform", "cells"},
    "diff": FOUNDATION,
    "periods": STEPPING | {"diff"},
    "verify": STEPPING,
    "bench": STEPPING | {"io", "verify"},
    "mpi": STEPPING | {"io", "bench"},
    "capi": FOUNDATION | {"io"},
    "cli": {"base", "platform", "render"},
    "fortran": set(),
    "python": {"base", "platform", "cells", "engine", "io"},
}

#: The only folders that may include each library. All other headers with a suffix, and <csignal>,
#: count as the operating system's.
LIBRARY_USERS = {
    "oneapi": {"parallel", "cli", "render"},
    "sanitizer": {"parallel"},
    "hwy": {"kernel"},
    "CL": {"engine"},
    "xbyak": {"kernel"},
    "fmt": MAY_USE.keys(),
    "nlohmann": {"bench", "cli"},
    "CLI": {"cli"},
    "nanobind": {"python"},
    "fortran_binding.h": {"fortran"},
    "zlib.h": {"platform", "rule", "io", "cli"},
    "png.h": {"render"},
    "gif_lib.h": {"render"},
    "mpi.h": {"mpi"},
}

#: Besides the table and the engine's own folder, the files that may name each engine.
MAY_NAME = {
    "reference": {"verify/trial.cpp"},
    "packed": {"bench/settings.cpp", "mpi/split_board.cpp"},
}


def includes(path):
    """Each include by its full name, whether or not it is written relative to the file."""
    for name in re.findall(r'^\s*#\s*include ["<]([^">]+)', path.read_text(), re.MULTILINE):
        beside = (path.parent / name).resolve()
        yield (
            str(beside.relative_to(SOURCE))
            if beside.is_file() and SOURCE in beside.parents
            else name
        )


def is_standard(name):
    return "." not in name and name != "csignal"


def may_include(layer, name):
    first = name.partition("/")[0]
    if is_standard(name) or first in (layer, "tilelife"):
        return True
    if first in MAY_USE:
        return first in MAY_USE[layer]
    return layer in LIBRARY_USERS.get(first, {"platform"})


def layer_faults(path):
    layer = path.relative_to(SOURCE).parts[0]
    for name in includes(path):
        if not may_include(layer, name):
            yield f"{path}: {layer} may not include {name}"


def engine_name_faults(path):
    name = str(path.relative_to(SOURCE))
    for engine in set(re.findall(r"\bEngine::(\w+)", path.read_text())) - {"automatic"}:
        allowed = {"engine/engine_table.cpp", *MAY_NAME.get(engine, ())}
        if name not in allowed and not name.startswith(f"engine/{engine}/"):
            yield f"{path}: ask the engine table, and do not name {engine}"


def outside_faults(path, allowed):
    for name in includes(path):
        if not (is_standard(name) or re.fullmatch(allowed, name)):
            yield f"{path} may not include {name}"


def faults():
    sources = sorted(SOURCE.glob("*/**/*.[ch]pp"))
    assert {path.relative_to(SOURCE).parts[0] for path in sources} == MAY_USE.keys()
    for path in sources:
        yield from layer_faults(path)
        yield from engine_name_faults(path)
    for name in ("reference.cpp", "reference.hpp", "noise.cpp", "noise.hpp"):
        allowed = r"engine/reference/(reference|noise)\.hpp|tilelife/(geometry|rule|topology)\.hpp"
        yield from outside_faults(SOURCE / "engine/reference" / name, allowed)
    for path in (ROOT / "include/tilelife").iterdir():
        also = "|mpi.h" if path.name == "mpi.hpp" else ""
        yield from outside_faults(path, r"tilelife/.*|std(def|int|bool)\.h" + also)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
