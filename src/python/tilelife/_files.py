"""Reading and writing patterns."""

from __future__ import annotations

import os
import warnings

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Size, require_agreement, rule_from, sides, split_rule, text, topology_from
from ._cells import Pattern, native_pattern, wrap
from ._options import options_from

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def load(
    path: Path,
    *,
    format: str = "auto",
    rule: str | None = None,
    boundary: str | None = None,
    size: Size | None = None,
    topology: str | None = None,
    inverted: bool = False,
    max_memory: int | str = 0,
    alive: str = "",
) -> Pattern:
    """Reads a file of any format, gzipped or not, with the noise that it records.

    `rule`, `boundary`, `size` and `topology` replace what it says, as for a Pattern. `inverted`
    swaps alive and dead in an image. `alive` holds the characters that are live cells in a drawing.
    """
    name = _encoded(path)
    if os.path.isdir(name) or not os.access(name, os.R_OK):
        open(path, "rb").close()  # Raises the OSError that Python programs expect.
    grid = None if topology is None else topology_from(topology)
    if grid is not None:
        require_agreement(grid, boundary, size)
    if rule is not None:
        rule, own_grid = split_rule(rule, boundary, size, topology)
        grid = own_grid or grid
    notes: list[str] = []
    native = _core.load(
        name,
        text("format", format),
        bool(inverted),
        notes,
        None if rule is None else rule_from(rule),
        grid,
        None if size is None else sides("size", size),
        None if boundary is None else text("boundary", boundary),
        options_from({"max_memory": max_memory}, load),
        text("alive", alive),
    )
    _warn(notes)
    return wrap(native)


def save(cells: ArrayLike, path: Path, *, format: str = "auto", inverted: bool = False) -> None:
    """Writes a pattern, a universe or an array, whole or not at all.

    By default the format follows the extension, `.gz` included. It warns of what the format loses.
    """
    notes: list[str] = []
    _core.save(_encoded(path), text("format", format), bool(inverted), notes, native_pattern(cells))
    _warn(notes)


def _encoded(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path holds a null byte")
    return name


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
