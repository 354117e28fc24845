"""Stepping the caller's own arrays."""

from collections.abc import Iterable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    array_of,
    boundary_of_array,
    choice,
    count,
    destination,
    options_from,
    rule_from,
    source,
    split_rule,
    text,
)
from ._bits import Bits

_SIDES = ("left", "right", "top", "bottom")
_REGIONS = ("all", "interior", "rim")


@overload
def step(
    array: Bits,
    generations: int = ...,
    *,
    rule: str = ...,
    boundary: str | None = ...,
    out: Bits | None = ...,
    engine: str = ...,
    threads: int = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
) -> Bits: ...
@overload
def step(
    array: ArrayLike,
    generations: int = ...,
    *,
    rule: str = ...,
    boundary: str | None = ...,
    out: NDArray[Any] | None = ...,
    engine: str = ...,
    threads: int = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
) -> NDArray[Any]: ...
def step(
    array: ArrayLike | Bits,
    generations: int = 1,
    *,
    rule: str = "B3/S23",
    boundary: str | None = None,
    out: NDArray[Any] | Bits | None = None,
    engine: str = "auto",
    threads: int = 0,
    ghosts: int | None = None,
    walls: Iterable[str] = (),
    region: str = "all",
) -> NDArray[Any] | Bits:
    """Returns what a 2-D array, nested lists or Bits become, in the same shape and type.

    `boundary` is "dead", the default, or "torus"; a grid in the rule may say that instead. With
    `out`, the result goes there, and `out=array` steps in place.
    `threads` is the most to use; 0 leaves that to the library.

    With `ghosts`, the array is one block of a larger board, inside a frame of that many cells which
    are not written. `walls` names the sides beyond which all is dead: "left", "right", "top" or
    "bottom". The `region` "interior" needs no ghost cell, and "rim" completes the step.

    A refused array is untouched. After Ctrl-C, `out` holds the start or else the whole result.
    """
    given = array if isinstance(array, Bits) else array_of(array)
    cells = source(given)
    rule, grid = split_rule(rule, boundary, None)
    if grid is not None:
        if grid.size() != cells.shape[::-1]:
            raise ValueError(f"an array of shape {cells.shape} is not the grid {grid.suffix()}")
        boundary = boundary_of_array(grid)
    if out is not None:
        result = destination(out)
    else:
        result = (
            np.empty_like(cells) if ghosts is None and not isinstance(cells, Bits) else cells.copy()
        )
    job = cells, result, count("generations", generations), rule_from(rule)
    options = options_from(engine, threads, 0)
    if ghosts is None:
        if walls or region != "all":
            raise ValueError("walls and a region need ghosts")
        _core.step(*job, "dead" if boundary is None else text("boundary", boundary), options)
    elif boundary is not None:
        raise ValueError("a block's edges are set by its ghost cells and walls, not by a boundary")
    else:
        sides = {
            choice("side", side, _SIDES) for side in ([walls] if isinstance(walls, str) else walls)
        }
        is_wall = [side in sides for side in range(len(_SIDES))]
        _core.step_block(
            *job, options, count("ghosts", ghosts), is_wall, choice("region", region, _REGIONS)
        )
    if out is None and cells is not given and not isinstance(given, Bits):
        return np.asarray(result, given.dtype)
    return result
