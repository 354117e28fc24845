"""Many boards of one size, stepped together."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import array_of, count, readable, require_memory, rule_from, text
from ._cells import Perturbation, native_perturbation
from ._options import Options, options_from
from ._stacks import (
    Stack,
    boards_of,
    rule_and_boundary,
    shaped,
    shared,
    shared_boundary,
    shared_perturbation,
    stacked,
    write_back,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

Rules = str | Sequence[Any] | NDArray[Any]

#: The cell updates of one call into the library, which Ctrl-C has to wait for.
_UPDATES_IN_CALL = 2**33


class Batch(Stack):
    """Boards that stay in the library between steps, from an array of shape (..., H, W).

    Each evolves exactly as a Universe would. `boundary` is "dead" or "torus". `rule` may be an
    array of B/S rules, and `noise_seeds` one of seeds, which are broadcast over the leading axes.
    By default each board's seed is a hash of the perturbation's seed and its place in C order.

    Patterns and universes bring their own rules, boundary, generation and perturbation, unless a
    keyword replaces that. They must agree in all but their rules and their noise seeds.

    Boards are stepped in groups of 64, so a few large ones are better off in universes.
    """

    __module__ = "tilelife"
    __slots__ = (
        "__weakref__",
        "_boundary",
        "_native",
        "_perturbation",
        "_rules",
        "_seeds",
        "_shape",
    )

    def __init__(
        self,
        boards: ArrayLike,
        *,
        rule: Rules | None = None,
        boundary: str | None = None,
        perturbation: Perturbation | None = None,
        noise_seeds: ArrayLike | None = None,
        generation: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        native_options = options_from(options, Batch)
        array, patterns = boards_of(boards)
        if array.ndim < 2:
            raise ValueError(f"the boards must have the shape (..., H, W), but have {array.shape}")
        self._shape = array.shape
        self._seeds: list[int] = []
        if isinstance(rule, str):
            rule, boundary = rule_and_boundary(rule, boundary, array.shape[-2:])
        if patterns:
            if rule is None:
                rule = np.reshape([pattern.rule for pattern in patterns], array.shape[:-2])
            if boundary is None:
                boundary = shared_boundary(patterns)
            if generation is None:
                generation = shared("generation", [pattern.generation for pattern in patterns])
            if perturbation is None:
                perturbation, self._seeds = shared_perturbation(patterns)
        self._boundary = _core.boundary_name(
            "dead" if boundary is None else text("boundary", boundary)
        )
        size = array.shape[-1], array.shape[-2]
        self._native = _core.Batch(
            math.prod(array.shape[:-2]), size, self._boundary, native_options
        )
        self.rule = "B3/S23" if rule is None else rule
        self.generation = 0 if generation is None else generation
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
    def boundary(self) -> str:
        return self._boundary

    @property
    def rule(self) -> Rules:
        """The rule of all boards, or else one for each. It may be replaced between steps."""
        names = [rule.text() for rule in self._rules]
        if len(set(names)) == 1:
            return names[0]
        rules = np.array(names, object).reshape(self._shape[:-2])
        rules.flags.writeable = False  # A change to it would not reach the boards.
        return rules

    @rule.setter
    def rule(self, rule: Rules) -> None:
        given = [rule] if isinstance(rule, str) else self._for_each_board("rule", rule)
        board = self._boundary, self._shape[-2:]
        rules = [rule_from(rule_and_boundary(name, *board)[0]) for name in given]
        self._native.set_rules(rules)
        self._rules = rules

    @property
    def generation(self) -> int:
        """Noise depends on it. It may be replaced between steps."""
        return self._native.generation()

    @generation.setter
    def generation(self, generation: int) -> None:
        self._native.set_generation(count("generation", generation))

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
        require_memory(8 * math.prod(shape), "{} rows; record less often", shape[0])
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


def is_brief(shape: tuple[int, ...], generations: int, options: _core.Options) -> bool:
    """Whether one call, which nothing can interrupt, is soon over."""
    if not options.packs():
        return math.prod(shape) * generations <= _UPDATES_IN_CALL // 128
    return generations <= 16 or _padded_cells(shape) * generations <= _UPDATES_IN_CALL
