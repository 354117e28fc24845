"""Checks that includes point one way, as docs/architecture.md draws them."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

#: The folders of src/ whose headers each folder may include, besides its own.
MAY_USE = {
    "core": set(),
    "kernel": {"core"},
    "parallel": {"core"},
    "engine": {"core", "kernel", "parallel"},
    "io": {"core"},
    "render": {"core", "io"},
    "analysis": {"core", "kernel", "parallel", "engine", "io"},
    "mpi": {"core", "kernel", "parallel", "engine", "io", "analysis"},
    "capi": {"core", "io"},
    "cli": {"render"},
    "fortran": set(),
    "python": {"io"},
}

#: The only folders that may include these libraries.
LIBRARY_USERS = {
    "oneapi": {"parallel", "cli", "render"},
    "hwy": {"kernel"},
    "zlib.h": {"io", "cli"},
    "png.h": {"render"},
    "gif_lib.h": {"render"},
    "mpi.h": {"mpi"},
}


def first_parts(path):
    """The first folder, or else the file, of each include."""
    return set(re.findall(r'^#include ["<]([^/">]+)', path.read_text(), re.MULTILINE))


def faults():
    sources = sorted((ROOT / "src").glob("*/**/*.[ch]pp"))
    assert sources
    for path in sources:
        layer = path.relative_to(ROOT / "src").parts[0]
        for part in first_parts(path):
            if part in MAY_USE and part != layer and part not in MAY_USE[layer]:
                yield f"{path}: {layer} may not include {part}"
            if layer not in LIBRARY_USERS.get(part, {layer}):
                yield f"{path}: {layer} may not include {part}"
    for path in (ROOT / "include/tilelife").iterdir():
        private = MAY_USE.keys() | LIBRARY_USERS.keys() | {"fmt", "nlohmann"}
        allowed = {"mpi.h"} if path.name == "mpi.hpp" else set()
        for part in first_parts(path) & private - allowed:
            yield f"{path}: a public header may not include {part}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
