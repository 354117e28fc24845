"""Stepping the caller's own arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    array_of,
    boundary_of_array,
    count,
    options_from,
    readable,
    rule_from,
    split_rule,
    text,
)


def step(
    array: ArrayLike,
    generations: int = 1,
    *,
    rule: str = "B3/S23",
    boundary: str | None = None,
    out: NDArray[Any] | None = None,
    engine: str = "auto",
    threads: int = 0,
) -> NDArray[Any]:
    """Returns what a 2-D array or nested lists become, as an array of the same shape and type.

    `boundary` is "dead", the default, or "torus"; a grid in the rule may say that instead. With
    `out`, the result goes there, and `out=array` steps in place.
    `threads` is the most to use; 0 leaves that to the library.

    A refused array is untouched. After Ctrl-C, `out` holds the start or else the whole result.
    """
    given = array_of(array)
    cells = readable(given)
    rule, grid = split_rule(rule, boundary, None)
    if grid is not None:
        if grid.size() != cells.shape[::-1]:
            raise ValueError(f"an array of shape {cells.shape} is not the grid {grid.suffix()}")
        boundary = boundary_of_array(grid)
    if out is not None and not isinstance(out, np.ndarray):
        if not hasattr(out, "__dlpack__"):
            raise TypeError(f"out must be a NumPy array or offer DLPack, not {type(out).__name__}")
        out = np.from_dlpack(out)
    result = np.empty_like(cells) if out is None else out
    _core.step(
        cells,
        result,
        count("generations", generations),
        rule_from(rule),
        "dead" if boundary is None else text("boundary", boundary),
        options_from(engine, threads, 0),
    )
    if out is None and cells is not given:
        return result.astype(given.dtype)
    return result
