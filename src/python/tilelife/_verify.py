"""Comparing a Life function with the reference engine."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Size,
    array_of,
    boundary_of_array,
    count,
    readable,
    rule_from,
    sides,
    split_rule,
    text,
)
from ._cells import Pattern, wrap

Kernel = Callable[[NDArray[np.uint8]], ArrayLike | None]


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the function passed. It prints as its report."""

    __module__ = "tilelife"  # Pickles hold this name and those of the fields.

    report: str
    fault: str
    """Such as "wrong_cell" or "crash", or "none"."""
    mistake: str
    """A well-known one that explains the fault, such as "torus_edges", or "none"."""
    board: Pattern
    """The smallest failing board found."""
    generations: int
    """The fewest from `board` that show the fault."""
    cell: tuple[int, int] | None
    """The first wrong cell, as (x, y)."""
    expected: bool | None
    actual: bool | None

    @property
    def ok(self) -> bool:
        return self.fault == "none"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.report


def verify(
    function: Kernel,
    *,
    rule: str = "B3/S23",
    boundary: str | None = None,
    seed: int = 0,
    min_size: Size = 1,
    max_size: Size | None = None,
    size_multiple: Size = 1,
    square: bool = False,
    max_generations: int = 0,
) -> Verdict:
    """Checks a function that advances a board by one generation.

    It gets a uint8 array of its own, and returns the next board, or changes the array and returns
    None. The sizes, each (width, height) or a square's side, confine the boards to those that it
    accepts. A grid in the rule sets the boundary and the size. An Exception from the function is
    reported as a crash, with its traceback.
    """
    if not callable(function):
        raise TypeError(f"the function must be callable, not {type(function).__name__}")
    rule, grid = split_rule(rule, boundary, max_size)
    if grid is not None:
        boundary = boundary_of_array(grid)
        min_size = max_size = grid.size()
    tracebacks: dict[tuple[int, int], str] = {}  # The latest for each size of board.

    def call(cells: bytearray, width: int, height: int) -> NDArray[Any] | str:
        board = np.frombuffer(cells, np.uint8).reshape(height, width)
        try:
            returned = function(board)
            result = board if returned is None else array_of(returned)
        except Exception as error:  # noqa: BLE001 - whatever it is, it is the function's fault.
            frames = error.__traceback__ and error.__traceback__.tb_next  # Without this function's.
            tracebacks[width, height] = "".join(
                traceback.format_exception(type(error), error, frames)
            )
            return "".join(traceback.format_exception_only(error)).strip()
        if result.shape != (height, width):
            return f"it returned the shape {result.shape} for the shape {(height, width)}"
        return np.ascontiguousarray(readable(result))

    report, fault, mistake, board, generations, cell, expected, actual = _core.verify(
        call,
        rule_from(rule),
        "dead" if boundary is None else text("boundary", boundary),
        count("seed", seed),
        sides("min_size", min_size),
        None if max_size is None else sides("max_size", max_size),
        sides("size_multiple", size_multiple),
        bool(square),
        count("max_generations", max_generations),
    )
    if fault == "crash" and board.size() in tracebacks:
        report += "\n" + tracebacks[board.size()]
    return Verdict(report, fault, mistake, wrap(board), generations, cell, expected, actual)
