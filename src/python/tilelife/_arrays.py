"""Stepping the caller's own arrays."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    READABLE,
    Size,
    choice,
    count,
    destination,
    point,
    readable,
    sides,
    text,
)
from ._batch import Batch, Perturbations, Rules, is_brief
from ._bits import Bits
from ._cells import (
    NO_PERTURBATION,
    Cells,
    Pattern,
    Perturbation,
    native_perturbation,
    native_perturbations,
)
from ._options import DEFAULTS, Options, options_from
from ._rules import LIFE, rule_from, rule_text
from ._stacks import boards_of, require_board, rule_and_boundary, shaped, stacked, write_back
from ._universe import Universe

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SIDES = ("left", "right", "top", "bottom")
_REGIONS = ("all", "interior", "rim")


@overload
def step(
    array: Bits,
    generations: int = ...,
    *,
    rule: str | None = ...,
    boundary: str | None = ...,
    out: Bits | None = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
    perturbation: Perturbation | None = ...,
    generation: int | None = ...,
    position: tuple[int, int] | None = ...,
    board_size: Size | None = ...,
    **options: Unpack[Options],
) -> Bits: ...
@overload
def step(
    array: ArrayLike,
    generations: int = ...,
    *,
    rule: Rules | None = ...,
    boundary: str | None = ...,
    out: NDArray[Any] | None = ...,
    ghosts: int | None = ...,
    walls: Iterable[str] = ...,
    region: str = ...,
    perturbation: Perturbations | None = ...,
    generation: int | None = ...,
    position: tuple[int, int] | None = ...,
    board_size: Size | None = ...,
    noise_seeds: ArrayLike | None = ...,
    **options: Unpack[Options],
) -> NDArray[Any]: ...
def step(
    array: ArrayLike | Bits,
    generations: int = 1,
    *,
    rule: Rules | None = None,
    boundary: str | None = None,
    out: NDArray[Any] | Bits | None = None,
    ghosts: int | None = None,
    walls: Iterable[str] = (),
    region: str = "all",
    perturbation: Perturbations | None = None,
    generation: int | None = None,
    position: tuple[int, int] | None = None,
    board_size: Size | None = None,
    noise_seeds: ArrayLike | None = None,
    **options: Unpack[Options],
) -> NDArray[Any] | Bits:
    """Returns what an array, nested lists or Bits become, in the same shape and type.

    The default rule is B3/S23. `boundary` is "dead", the default, or "torus"; a grid in the rule
    may say that instead. With `out`, the result goes there, and `out=array` steps in place.

    A bounded Pattern or Universe gives an array too. It is stepped under its own rule, grid,
    generation and perturbation, unless a keyword replaces that.

    An array of shape (..., H, W) is many boards, which may differ in `rule`, `perturbation` and
    `noise_seeds` as those of a Batch do. Noise needs the array's `generation`, and so does a
    rule with chance, or one that asks `generation_odd` if `generations` is odd.

    With `ghosts`, the array is one block of a larger board, inside a frame of that many cells which
    are not written. `walls` names the sides beyond which all is dead: "left", "right", "top" or
    "bottom". The `region` "interior" needs no ghost cell, and "rim" completes the step. Under a
    perturbation, the block's first own cell is the cell `position` of a board of `board_size`.

    A refused array is untouched. After Ctrl-C, `out` holds the start or else the whole result.
    """
    native_options = options_from(options, step) if options else DEFAULTS
    generations = count("generations", generations)
    if ghosts is None and (walls or region != "all" or position or board_size):
        raise ValueError("walls, a region and a position need ghosts")

    cells: NDArray[Any] | Bits
    other_type = None  # That of the result, if the library cannot write it.
    has_patterns = False
    if type(array) is np.ndarray and array.dtype in READABLE or isinstance(array, Bits):
        cells = array
    elif isinstance(array, Cells):
        if ghosts is not None or noise_seeds is not None:
            raise ValueError("a pattern is one whole board, so it takes no ghosts or noise_seeds")
        name = None if rule is None else rule_text(rule)
        one = cast("Perturbation | None", perturbation)  # Pattern refuses several.
        start = Pattern(
            array, rule=name, boundary=boundary, generation=generation, perturbation=one
        )
        return _step_pattern(start, out, generations, options)
    else:
        given, patterns = boards_of(array)
        cells, has_patterns = readable(given), bool(patterns)
        if out is None and cells is not given:
            other_type = given.dtype

    native, first = NO_PERTURBATION, 0
    if (perturbation is not None or generation is not None) and not has_patterns:
        first = _first_generation(generation, perturbation)
        if cells.ndim <= 2:
            native = native_perturbation(cast("Perturbation | None", perturbation))
    if out is not None:
        result = destination(out)
    elif ghosts is None and type(cells) is np.ndarray:
        result = np.empty_like(cells)
    else:
        result = cells.copy()

    if cells.ndim > 2:
        assert not isinstance(cells, Bits)
        if ghosts is not None:
            raise ValueError(f"a block with ghosts must be 2-D, but is {cells.ndim}-D")
        is_one_rule = isinstance(rule, str | None)
        each = [rule] if is_one_rule else set(np.asarray(rule, object).flat)
        laws = [_rule_and_edges(name, boundary, cells) for name in each]
        has_chance = any(law[0].has_chance() for law in laws)
        if not has_patterns:
            if noise_seeds is not None and perturbation is None and not has_chance:
                raise ValueError("noise_seeds need a perturbation")
            for law in laws if generation is None else ():
                _require_no_generation(law[0], generations)
        boards = shaped(result, cells.shape)
        is_plain = is_one_rule and not (has_patterns or has_chance) and perturbation is None
        if (
            is_plain
            and not ((first | generations) % 2 and laws[0][0].asks_if_generation_is_odd())
            and (
                not native_options.packs()
                or is_brief(cells.shape, generations, laws[0][0], native_options)
            )
        ):
            _step_boards(cells, boards, generations, *laws[0], native_options)
        elif cells.size:
            batch = Batch(
                cast(ArrayLike, array) if has_patterns else cells,
                rule=rule,
                boundary=boundary,
                perturbation=perturbation,
                noise_seeds=noise_seeds,
                generation=generation,
                **options,
            )
            batch.step(generations)
            batch.read(out=boards)
    elif noise_seeds is not None:
        raise ValueError("noise_seeds are for many boards; one takes the perturbation's seed")
    else:
        native_rule, edges = _rule_and_edges(rule, boundary, cells)
        if generation is None and native_rule is not LIFE:
            _require_no_generation(native_rule, generations)
        if ghosts is None:
            edges = "dead" if edges is None else edges
            _core.step(
                cells, result, generations, native_rule, edges, native_options, native, first
            )
        elif edges is not None:
            raise ValueError(
                "a block's edges are set by its ghost cells and walls, not by a boundary"
            )
        else:
            job = cells, result, generations, native_rule, native_options
            frame = count("ghosts", ghosts), _walls_from(walls), choice("region", region, _REGIONS)
            _core.step_block(*job, *frame, native, first, _place(position, board_size))
    return result if other_type is None else np.asarray(result, other_type)


def _step_pattern(
    start: Pattern, out: NDArray[Any] | Bits | None, generations: int, options: Options
) -> NDArray[Any] | Bits:
    require_board(start)
    if isinstance(out, Bits) and (states := start._native.rule().states()) > 2:
        raise ValueError(f"an array of bits cannot hold the rule's {states} states")
    result = start._array_for(None, out, np.uint8)[2]
    life = Universe(start, **options)
    life.step(generations)
    life.read(out=result)
    return result


def _rule_and_edges(
    rule: Rules | None, boundary: str | None, cells: NDArray[Any] | Bits
) -> tuple[_core.Rule, str | None]:
    """The library checks the boundary's name."""
    if boundary is not None and type(boundary) is not str:
        text("boundary", boundary)
    if rule is None:
        return LIFE, boundary
    name = rule_text(rule)
    if ":" in name:
        name, boundary = _grid_taken_off(name, boundary, cells.shape[-2:])
    return rule_from(name), boundary


_grid_taken_off = functools.lru_cache(maxsize=64)(rule_and_boundary)


def _first_generation(generation: int | None, perturbation: Perturbations | None) -> int:
    if generation is not None:
        return count("generation", generation)
    if any(each.has_noise() for each in native_perturbations(perturbation).flat):
        raise ValueError(
            "noise needs the array's generation, or every call would get the same noise"
        )
    return 0


def _require_no_generation(rule: _core.Rule, generations: int) -> None:
    """An array does not know its generation, and in a loop, 0 would be wrong."""
    if rule.has_chance() or generations % 2 and rule.asks_if_generation_is_odd():
        raise ValueError(
            "the rule depends on the array's generation; pass generation=, which is the number of "
            "steps so far, or use a Universe"
        )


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
    rule: _core.Rule,
    boundary: str | None,
    options: _core.Options,
) -> None:
    job = generations, rule, _core.boundary_name("dead" if boundary is None else boundary), options
    if not boards.size:
        return
    if is_brief(boards.shape, generations, rule, options):
        result = stacked(out)
        _core.step_batch(stacked(boards), result, *job)
        write_back(result, out)
        return
    # Ctrl-C is heard within each board's step, and must not leave `out` with some of them done.
    result = np.empty_like(stacked(out))
    for board, future in zip(stacked(boards), result):
        _core.step(board, future, *job, NO_PERTURBATION, 0)
    out[...] = result.reshape(out.shape)
