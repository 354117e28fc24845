"""Stepping the caller's own arrays."""

from collections.abc import Iterable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Size,
    array_of,
    choice,
    count,
    destination,
    options_from,
    point,
    readable,
    rule_from,
    sides,
    text,
)
from ._batch import Batch, Rules, is_brief, rule_and_boundary, shaped, stacked, write_back
from ._bits import Bits
from ._perturbation import Perturbation, native_perturbation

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
    device: int = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
    perturbation: Perturbation | None = ...,
    generation: int | None = ...,
    position: tuple[int, int] | None = ...,
    board_size: Size | None = ...,
) -> Bits: ...
@overload
def step(
    array: ArrayLike,
    generations: int = ...,
    *,
    rule: Rules = ...,
    boundary: str | None = ...,
    out: NDArray[Any] | None = ...,
    engine: str = ...,
    threads: int = ...,
    device: int = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
    perturbation: Perturbation | None = ...,
    generation: int | None = ...,
    position: tuple[int, int] | None = ...,
    board_size: Size | None = ...,
    noise_seeds: ArrayLike | None = ...,
) -> NDArray[Any]: ...
def step(
    array: ArrayLike | Bits,
    generations: int = 1,
    *,
    rule: Rules = "B3/S23",
    boundary: str | None = None,
    out: NDArray[Any] | Bits | None = None,
    engine: str = "auto",
    threads: int = 0,
    device: int = 0,
    ghosts: int | None = None,
    walls: Iterable[str] = (),
    region: str = "all",
    perturbation: Perturbation | None = None,
    generation: int | None = None,
    position: tuple[int, int] | None = None,
    board_size: Size | None = None,
    noise_seeds: ArrayLike | None = None,
) -> NDArray[Any] | Bits:
    """Returns what an array, nested lists or Bits become, in the same shape and type.

    `boundary` is "dead", the default, or "torus"; a grid in the rule may say that instead. With
    `out`, the result goes there, and `out=array` steps in place.
    `threads` is the most to use; 0 leaves that to the library. `device` is for the engine "gpu".

    An array of shape (..., H, W) is many boards, which may differ in `rule` and `noise_seeds` as
    those of a Batch do. Noise in a `perturbation` needs the array's `generation`.

    With `ghosts`, the array is one block of a larger board, inside a frame of that many cells which
    are not written. `walls` names the sides beyond which all is dead: "left", "right", "top" or
    "bottom". The `region` "interior" needs no ghost cell, and "rim" completes the step. Under a
    perturbation, the block's first own cell is the cell `position` of a board of `board_size`.

    A refused array is untouched. After Ctrl-C, `out` holds the start or else the whole result.
    """
    given = array if isinstance(array, Bits) else array_of(array)
    cells = given if isinstance(given, Bits) else readable(given)
    native, generation = _perturbed_from(perturbation, generation)
    generations = count("generations", generations)
    if ghosts is None and (walls or region != "all" or position or board_size):
        raise ValueError("walls, a region and a position need ghosts")
    if out is not None:
        result = destination(out)
    else:
        result = (
            np.empty_like(cells) if ghosts is None and not isinstance(cells, Bits) else cells.copy()
        )
    options = options_from(engine, threads, 0, device)
    if not isinstance(cells, Bits) and cells.ndim > 2:
        if ghosts is not None:
            raise ValueError(f"a block with ghosts must be 2-D, but is {cells.ndim}-D")
        boards = shaped(result, cells.shape)
        is_plain = isinstance(rule, str) and perturbation is None
        if is_plain and (engine not in ("auto", "packed") or is_brief(cells.shape, generations)):
            _step_boards(cells, boards, generations, text("rule", rule), boundary, options)
        elif cells.size:
            batch = Batch(
                cells,
                rule=rule,
                boundary=boundary,
                perturbation=perturbation,
                noise_seeds=noise_seeds,
                generation=generation,
                engine=engine,
                threads=threads,
            )
            batch.step(generations)
            batch.read(out=boards)
    elif noise_seeds is not None:
        raise ValueError("noise_seeds are for many boards; one takes the perturbation's seed")
    else:
        name, boundary = rule_and_boundary(text("rule", rule), boundary, cells.shape)
        job = cells, result, generations, rule_from(name)
        if ghosts is None:
            edges = "dead" if boundary is None else text("boundary", boundary)
            _core.step(*job, edges, options, native, generation)
        elif boundary is not None:
            raise ValueError(
                "a block's edges are set by its ghost cells and walls, not by a boundary"
            )
        else:
            frame = count("ghosts", ghosts), _walls_from(walls), choice("region", region, _REGIONS)
            _core.step_block(
                *job, options, *frame, native, generation, _place(position, board_size)
            )
    if out is None and cells is not given and not isinstance(given, Bits):
        return np.asarray(result, given.dtype)
    return result


def _perturbed_from(
    perturbation: Perturbation | None, generation: int | None
) -> tuple[_core.Perturbation | None, int]:
    native = None if perturbation is None else native_perturbation(perturbation)
    if generation is not None:
        return native, count("generation", generation)
    if native is not None and native.has_noise():
        raise ValueError(
            "noise needs the array's generation, or every call would get the same noise"
        )
    return native, 0


def _walls_from(walls: Iterable[str]) -> list[bool]:
    named = {
        choice("side", side, _SIDES) for side in ([walls] if isinstance(walls, str) else walls)
    }
    return [side in named for side in range(len(_SIDES))]


def _place(
    position: tuple[int, int] | None, board_size: Size | None
) -> tuple[tuple[int, int], tuple[int, int]] | None:
    if position is None and board_size is None:
        return None
    if position is None or board_size is None:
        raise ValueError("position and board_size need each other")
    return point(*position), sides("board_size", board_size)


def _step_boards(
    boards: NDArray[Any],
    out: NDArray[Any],
    generations: int,
    rule: str,
    boundary: str | None,
    options: _core.Options,
) -> None:
    rule, boundary = rule_and_boundary(rule, boundary, boards.shape[-2:])
    if boards.size:
        result = stacked(out)
        edges = "dead" if boundary is None else text("boundary", boundary)
        _core.step_batch(stacked(boards), result, generations, rule_from(rule), edges, options)
        write_back(result, out)
