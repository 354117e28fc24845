"""Stepping the caller's own arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import array_of, count, options_from, readable, rule_from, text


def step(
    array: ArrayLike,
    generations: int = 1,
    *,
    rule: str = "B3/S23",
    boundary: str = "dead",
    out: NDArray[Any] | None = None,
    engine: str = "auto",
    threads: int = 0,
) -> NDArray[Any]:
    """Returns what a 2-D array or nested lists become, as an array of the same shape and type.

    `boundary` is "dead" or "torus". With `out`, the result goes there, and `out=array` steps in
    place. `threads` is the most to use; 0 leaves that to the library.

    A refused array is untouched. After Ctrl-C, `out` holds the start or else the whole result.
    """
    given = array_of(array)
    cells = readable(given)
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    result = np.empty_like(cells) if out is None else out
    _core.step(
        cells,
        result,
        count("generations", generations),
        rule_from(rule),
        text("boundary", boundary),
        options_from(engine, threads, 0),
    )
    if out is None and cells is not given:
        return result.astype(given.dtype)
    return result
