"""Reading and writing patterns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Size, require_agreement, sides, split_rule, text, topology_from
from ._cells import Pattern, pattern_of_unknown_rule, wrap
from ._options import options_from
from ._paths import Path, encoded_path, readable_path
from ._rules import rule_from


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
    rule_path: Path | Iterable[Path] = (),
) -> Pattern:
    """Reads a file of any format, gzipped or not, with the noise that it records.

    `rule`, `boundary`, `size` and `topology` replace what it says, as for a Pattern. `inverted`
    swaps alive and dead in an image. `alive` holds the characters that are live cells in a drawing.

    A matrix holds states only if `rule` has more than two. A rule that the file names is sought
    beside it, then in the folders of `rule_path`, and then in an installed Golly.
    """
    name = readable_path(path)
    folders = [rule_path] if isinstance(rule_path, str | bytes | os.PathLike) else rule_path
    searched = [encoded_path(folder) for folder in folders]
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
        None if rule is None else rule_from(rule, searched),
        grid,
        None if size is None else sides("size", size),
        None if boundary is None else text("boundary", boundary),
        options_from({"max_memory": max_memory}, load),
        text("alive", alive),
        searched,
    )
    _warn(notes)
    return wrap(native)


def save(cells: ArrayLike, path: Path, *, format: str = "auto", inverted: bool = False) -> None:
    """Writes a pattern, a universe or an array, whole or not at all.

    By default the format follows the extension, `.gz` included. It warns of what the format loses.
    """
    notes: list[str] = []
    pattern = pattern_of_unknown_rule(cells)
    _core.save(encoded_path(path), text("format", format), bool(inverted), notes, pattern)
    _warn(notes)


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
