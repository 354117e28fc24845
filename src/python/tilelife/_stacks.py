"""Stacks of boards: their shapes, their perturbations, and what their patterns state."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import array_of, boundary_of_array, destination, split_rule, topology_from
from ._cells import Cells, Pattern, Perturbation, native_perturbation, states_seed, without_seed
from ._fields import Fields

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
    """One perturbation if only the seeds differ, or else an array; and those seeds."""
    own = [pattern.perturbation for pattern in patterns]
    seeds = [each.noise_seed if each else 0 for each in own]
    if not any(seeds) and not any(
        native_perturbation(each).has_noise() or pattern._native.rule().has_chance()
        for each, pattern in zip(own, patterns)
    ):
        seeds = []
    return one_if_alike(on_each(without_seed, np.array(own, object).reshape(axes))), seeds


def on_each(function: Callable[..., Any], *arguments: Any) -> Any:
    """The arguments are broadcast together. The result is an array only if one of them is."""
    return np.frompyfunc(function, len(arguments), 1)(*(np.asarray(a, object) for a in arguments))


def one_if_alike(values: Any) -> Any:
    if not isinstance(values, np.ndarray) or not values.size:
        return values
    first = values.flat[0]
    return first if all(value == first for value in values.flat) else values


def for_rule(own: Perturbation | None, rule: _core.Rule) -> Perturbation | None:
    """Without the fields that the rule does not use."""
    if own is None or not own.fields:
        return own
    used = {name: field for name, field in own.fields.items() if name in rule.fields()}
    return dataclasses.replace(own, fields=used)


def succeeding(given: Perturbation | None, own: Perturbation | None) -> Perturbation | None:
    """`given`, with the seed and the fields of `own` unless it states others."""
    if own is None or not (own.fields or states_seed(own)):
        return given
    given = given or Perturbation()
    seed = (given if states_seed(given) else own).noise_seed
    fields = {**(own.fields or {}), **(given.fields or {})}
    return dataclasses.replace(given, noise_seed=seed, fields=fields)


def fields_for(shape: tuple[int, ...], name: str, array: NDArray[Any]) -> NDArray[Any]:
    """An array of `Fields`, to be broadcast over the boards."""
    fields = np.empty(array.shape[:-2], object)
    if array.ndim < 2 or fields.shape not in ((), shape[:-2]):
        shapes = f"{shape[-2:]} or {shape}" if shape[:-2] else shape
        raise ValueError(f"the field {name!r} must have the shape {shapes}, not {array.shape}")
    for board in np.ndindex(fields.shape):
        fields[board] = Fields({name: array[board]})
    return fields


def with_fields(own: Perturbation | None, fields: Mapping[str, Any]) -> Perturbation:
    own = own or Perturbation()
    return dataclasses.replace(own, fields={**(own.fields or {}), **fields})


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


def split_index(index: Any, leading_axes: int) -> tuple[Any, tuple[Any, ...]]:
    """The part of an index that chooses boards, and any that chooses a cell of each."""
    if not isinstance(index, tuple):
        return index, ()
    extra = sum(part is not None and part is not ... for part in index) - leading_axes
    if extra <= 0:
        return index, ()
    if extra != 2 or not all(isinstance(part, int | np.integer) for part in index[-2:]):
        raise IndexError(
            "a batch's index chooses whole boards, or one cell as in batch[i, y, x]; for other "
            "parts, change a copy from batch[i] and assign it back"
        )
    return index[:-2], (..., *index[-2:])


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
