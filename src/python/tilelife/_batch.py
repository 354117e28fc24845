"""Many boards of one size, stepped together."""

import math
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import (
    LimitError,
    array_of,
    boundary_of_array,
    count,
    destination,
    options_from,
    readable,
    rule_from,
    split_rule,
    text,
)
from ._perturbation import Perturbation, native_perturbation

Rules = str | Sequence[Any] | NDArray[Any]

#: The cell updates of one call into the library, which Ctrl-C has to wait for.
_UPDATES_IN_CALL = 2**33


class Batch:
    """Boards that stay in the library between steps, from an array of shape (..., H, W).

    Each evolves exactly as a Universe would. `boundary` is "dead" or "torus". `rule` may be an
    array of B/S rules, and `noise_seeds` one of seeds, which are broadcast over the leading axes.
    By default board i, counted in C order, has the perturbation's seed plus i.

    Boards are stepped in groups of 64, so a few large ones are better off in universes.
    """

    __module__ = "tilelife"

    def __init__(
        self,
        boards: ArrayLike,
        *,
        rule: Rules = "B3/S23",
        boundary: str | None = None,
        perturbation: Perturbation | None = None,
        noise_seeds: ArrayLike | None = None,
        generation: int = 0,
        engine: str = "auto",
        threads: int = 0,
        max_memory: int = 0,
    ) -> None:
        array = array_of(boards)
        if array.ndim < 2:
            raise ValueError(f"the boards must have the shape (..., H, W), but have {array.shape}")
        self._shape = array.shape
        if isinstance(rule, str):
            rule, boundary = rule_and_boundary(rule, boundary, array.shape[-2:])
            rules = [rule_from(rule)]
        else:
            rules = [rule_from(name) for name in self._for_each_board("rule", rule)]
        self._native = _core.Batch(
            math.prod(array.shape[:-2]),
            (array.shape[-1], array.shape[-2]),
            "dead" if boundary is None else text("boundary", boundary),
            options_from(engine, threads, max_memory),
        )
        self._native.set_rules(rules)
        self._native.set_generation(count("generation", generation))
        self._seeds = []
        if noise_seeds is not None:
            seeds = self._for_each_board("noise_seeds", noise_seeds)
            self._seeds = [count("a noise seed", seed) for seed in seeds]
        self.write(array)
        self.perturbation = perturbation

    def _for_each_board(self, name: str, values: Any) -> list[Any]:
        given, boards = np.asarray(values, object), self._shape[:-2]
        try:
            return list(np.broadcast_to(given, boards).flat)
        except ValueError:
            message = f"{name} has the shape {given.shape}, which does not fit boards of {boards}"
            raise ValueError(message) from None

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the array of boards."""
        return self._shape

    @property
    def generation(self) -> int:
        return self._native.generation()

    @property
    def populations(self) -> NDArray[np.int64]:
        """The population of each board, in the shape of the leading axes."""
        return np.frombuffer(self._native.populations(), np.int64).reshape(self._shape[:-2])

    @property
    def perturbation(self) -> Perturbation | None:
        """The noise and fixed cells of every board. It may be replaced between steps."""
        return self._perturbation

    @perturbation.setter
    def perturbation(self, perturbation: Perturbation | None) -> None:
        self._native.set_perturbation(native_perturbation(perturbation), self._seeds)
        self._perturbation = perturbation

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C all boards hold the same generation; `generation` says which."""
        left = count("generations", generations, 62)
        most = max(16, _UPDATES_IN_CALL // _padded_cells(self._shape))
        if self._perturbation is not None:
            most //= 16
        while left:
            self._native.step(min(left, most))
            left -= min(left, most)

    def record(self, generations: int, every: int = 1) -> NDArray[np.int64]:
        """Steps, and returns the populations now and after each `every` generations, as rows."""
        generations, every = count("generations", generations, 62), count("every", every, 62)
        if every == 0:
            raise ValueError("every must be at least 1")
        shape = (generations // every + 1, *self._shape[:-2])
        if 8 * math.prod(shape) > _core.default_max_memory():
            raise LimitError(f"memory cannot hold {shape[0]} rows; record less often")
        table = np.empty(shape, np.int64)
        for row in range(len(table)):
            self.step(every if row else 0)
            table[row] = self.populations
        self.step(generations % every)
        return table

    def read(self, *, dtype: DTypeLike = np.uint8, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """A copy of the boards, which goes to `out` if that is given."""
        result = np.empty(self._shape, dtype) if out is None else shaped(out, self._shape)
        if result.size:
            boards = stacked(result)
            self._native.read(boards)
            write_back(boards, result)
        return result

    def write(self, boards: ArrayLike) -> None:
        """Replaces all the boards."""
        array = readable(array_of(boards))
        if array.shape != self._shape:
            raise ValueError(f"the boards must have the shape {self._shape}, not {array.shape}")
        if array.size:
            self._native.write(stacked(array))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the cells are packed, so an array of them is always a copy")
        return self.read().astype(np.uint8 if dtype is None else dtype, copy=False)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Batch cannot be copied or pickled; make another from its read()")

    def __repr__(self) -> str:
        return f"<tilelife.Batch of shape {self._shape}, generation {self.generation}>"


def _padded_cells(shape: tuple[int, ...]) -> int:
    return max(64, math.prod(shape[:-2])) * (shape[-2] + 2) * (shape[-1] + 2)


def is_brief(shape: tuple[int, ...], generations: int) -> bool:
    """Whether one call, which nothing can interrupt, is soon over."""
    return generations <= 16 or _padded_cells(shape) * generations <= _UPDATES_IN_CALL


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
