"""Stacks of boards: their shapes, and what the patterns among them state."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arguments import array_of, boundary_of_array, destination, split_rule, topology_from
from ._cells import Cells, Pattern, native_perturbation

_Value = TypeVar("_Value")


class Stack:
    """Boards with rules and edges of their own, which an array of their cells leaves behind."""

    __slots__ = ()


def boards_of(boards: Any) -> tuple[NDArray[Any], list[Pattern]]:
    """The cells, and if any board is a pattern or a universe, each as a pattern in C order."""
    if isinstance(boards, np.ndarray) or not _holds_cells(boards):
        return array_of(boards), []
    array = array_of(_as_arrays(boards))
    return array, list(_each_board(boards, array.ndim - 2))


def require_board(cells: Cells) -> None:
    if not all(cells.size):
        raise ValueError("an unbounded pattern is no board; give it a size, or use a Universe")


def _is_nested(boards: Any) -> bool:
    """Whether it is a sequence of rows or of boards."""
    if not isinstance(boards, Sequence) or isinstance(boards, memoryview):
        return False
    return len(boards) > 0 and not np.isscalar(boards[0])


def _holds_cells(boards: Any) -> bool:
    if isinstance(boards, Stack):
        raise TypeError("an array of a Batch would lose its rules and noise; pass its read()")
    return any(map(_holds_cells, boards)) if _is_nested(boards) else isinstance(boards, Cells)


def _as_arrays(boards: Any) -> Any:
    if isinstance(boards, Cells):
        require_board(boards)
        return boards.read()
    return [_as_arrays(part) for part in boards] if _is_nested(boards) else boards


def _each_board(boards: Any, leading_axes: int) -> Iterator[Pattern]:
    if leading_axes == 0:
        yield Pattern(boards)
        return
    for part in boards:
        yield from _each_board(part, leading_axes - 1)


def shared(name: str, values: Sequence[_Value]) -> _Value:
    if any(value != values[0] for value in values):
        raise ValueError(f"the boards differ in their {name}; pass {name}= for all of them")
    return values[0]


def shared_boundary(patterns: list[Pattern]) -> str:
    grids = [topology_from(pattern.topology) for pattern in patterns]
    return shared("boundary", [boundary_of_array(grid) for grid in grids])


def own_perturbations(patterns: list[Pattern], axes: tuple[int, ...]) -> tuple[Any, list[int]]:
    """One perturbation if only the seeds of the noise differ, or else an array; and those seeds."""
    own = [pattern.perturbation for pattern in patterns]
    seeds = [each.noise_seed if each else 0 for each in own]
    if not any(
        native_perturbation(each).has_noise() or pattern._native.rule().has_chance()
        for each, pattern in zip(own, patterns)
    ):
        seeds = []
    unseeded = [each and dataclasses.replace(each, noise_seed=0) for each in own]
    if all(each == unseeded[0] for each in unseeded):
        return own[0], seeds
    return np.array(own, object).reshape(axes), seeds


def rule_and_boundary(
    rule: str, boundary: str | None, shape: tuple[int, ...]
) -> tuple[str, str | None]:
    """Takes the grid off a rule, for boards of this shape."""
    rule, grid = split_rule(rule, boundary, None)
    if grid is None:
        return rule, boundary
    if grid.size() != shape[::-1]:
        raise ValueError(f"an array of shape {shape} is not the grid {grid.suffix()}")
    return rule, boundary_of_array(grid)


def shaped(out: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    result = destination(out)
    if not isinstance(result, np.ndarray) or result.shape != shape:
        raise ValueError(f"out must be an array of shape {shape}, but has {result.shape}")
    if not result.flags.writeable:
        raise ValueError("out is read-only")
    return result


def stacked(boards: NDArray[Any]) -> NDArray[Any]:
    """With one leading axis. It is a copy where the strides do not allow a view."""
    return boards.reshape(-1, *boards.shape[-2:])


def write_back(stack: NDArray[Any], boards: NDArray[Any]) -> None:
    if not np.may_share_memory(stack, boards):
        boards[...] = stack.reshape(boards.shape)
