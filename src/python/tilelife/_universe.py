"""Cells that evolve in the library's own memory."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import (
    Size,
    choice,
    count,
    counters,
    point,
    require_memory,
    source,
    split_rule,
    text,
)
from ._bits import Bits
from ._cells import Box, Cells, Pattern, Perturbation, keeping_seed, native_pattern
from ._columns import chosen_columns, columns_from, state_columns
from ._fields import field_array
from ._options import Options, options_from
from ._rules import LIFE, rule_for_user, rule_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

_OPERATIONS = ("and", "or", "xor", "and_not")
_MEASURES = ("population", "births", "deaths", "bounds", "state_counts")
_Self = TypeVar("_Self", bound="Universe")


class Universe(Cells):
    """Cells that evolve. It starts from `Pattern(cells, ...)`.

    The rule, the generation and the perturbation may be replaced between steps.
    Threads that share a universe take turns. A copy evolves on its own.
    """

    __module__ = "tilelife"
    __slots__ = ("_perturbation",)
    _native: _core.Universe

    def __init__(
        self,
        cells: ArrayLike | Bits | None = None,
        *,
        rule: str | None = None,
        boundary: str | None = None,
        size: Size | None = None,
        topology: str | None = None,
        generation: int | None = None,
        perturbation: Perturbation | None = None,
        **options: Unpack[Options],
    ) -> None:
        native_options = options_from(options, Universe)
        start = Pattern(
            cells,
            rule=rule,
            boundary=boundary,
            size=size,
            topology=topology,
            generation=generation,
            perturbation=perturbation,
        )
        self._native = _core.Universe(start._native, native_options)
        self._perturbation = perturbation

    @property
    def rule(self) -> str:
        """Its text, which is a `Rule` unless the rule is of Life's kind."""
        return rule_for_user(self._native.rule())

    @rule.setter
    def rule(self, rule: str) -> None:
        self._native.set_rule(rule_from(split_rule(rule, None, None, self.topology)[0]))

    @property
    def generation(self) -> int:
        return self._native.generation()

    @generation.setter
    def generation(self, generation: int) -> None:
        self._native.set_generation(count("generation", generation))

    @property
    def perturbation(self) -> Perturbation | None:
        """A rule with chance keeps its seed and fields, unless the new one states others."""
        given: Perturbation | None = getattr(self, "_perturbation", None)
        own = self._native.perturbation()
        if given is None or given.fields or own.fields() or own.noise()[4] != given.noise_seed:
            return super().perturbation
        return given

    @perturbation.setter
    def perturbation(self, perturbation: Perturbation | None) -> None:
        life = self._native
        life.set_perturbation(keeping_seed(perturbation, life.perturbation(), life.rule()))
        self._perturbation = perturbation

    def set_field(self, name: str, probabilities: ArrayLike) -> None:
        """Supplies `cell.field(name)` for the steps to come, as an array of the board's shape.

        Its numbers are from 0 to 1. They are copied, and rounded to multiples of 2^-16.
        """
        self._native.set_field(text("a field's name", name), field_array(name, probabilities))

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C or an error the cells hold a whole generation; `generation` says which."""
        self._native.step(generations)

    def record(
        self, generations: int, every: int = 1, columns: Iterable[str] = ("population",)
    ) -> dict[str, NDArray[np.int64]]:
        """Steps, and returns measures of the present generation and of every `every`-th after it.

        The columns are "generation", "population", "births", "deaths", and the "x", "y", "width"
        and "height" of the live cells, which are 0 if there are none. "bounds" has those four in
        each row, and "state_counts" has those of "state_0", "state_1" and so on, which count the
        cells in each state.

        Births and deaths belong to the one step that made the row's generation, and are 0
        in the first row.
        """
        states = self._native.rule().states()
        parts = {"bounds": Box._fields, "state_counts": state_columns(states)}
        names, measures = columns_from(columns, ("generation", *_MEASURES), parts)
        generations, every = count("generations", generations, 62), count("every", every, 62)
        if every == 0:
            raise ValueError("every must be at least 1")
        rows = generations // every + 1
        widths = {name: len(parts[name]) if name in parts else 1 for name in measures}
        require_memory(rows * 8 * sum(widths.values()), "{} rows; record less often", rows)
        first = self.generation
        tables = {name: np.empty((rows, width), np.int64) for name, width in widths.items()}
        self._native.record(every, rows, states, [tables.get(name) for name in _MEASURES])
        self._native.step(generations % every)
        if "generation" in tables:
            tables["generation"][:, 0] = first + every * np.arange(rows)
        found = {name: table if name in parts else table[:, 0] for name, table in tables.items()}
        return chosen_columns(names, found, parts)

    def accumulate(
        self,
        generations: int,
        occupancy: NDArray[Any] | None = None,
        flips: NDArray[Any] | None = None,
    ) -> None:
        """Steps, and adds to each cell's element of two arrays of the board's shape.

        `occupancy` gains the number of new generations in which the cell was alive, and `flips` the
        number in which it changed. Either may be left out. An array is refused if an element, taken
        as signed, might not hold its sum exactly. After Ctrl-C they count the generations done.
        """
        self._native.accumulate(
            generations,
            None if occupancy is None else counters("occupancy", occupancy),
            None if flips is None else counters("flips", flips),
        )

    def get(self, x: int, y: int) -> int:
        """The cell's state, which is a bool under a rule of two states. Off the board it is 0."""
        return self._native.get(x, y)

    def set(self, x: int, y: int, alive: int = True) -> None:
        """The third argument is the cell's new state."""
        try:
            state = float(alive)
        except (TypeError, ValueError, OverflowError):
            state = math.nan if alive else 0.0  # That is alive, but no state.
        self._native.set(x, y, state)

    def write(self, x: int, y: int, array: ArrayLike | Bits) -> None:
        """Replaces the rectangle whose top-left cell is (x, y)."""
        self._native.write(x, y, source(array, self._native.rule()))

    def place(self, x: int, y: int, cells: ArrayLike | Bits) -> None:
        """Copies the live cells of a pattern, a universe or an array, moved by (x, y)."""
        self.combine("or", cells, (x, y))

    def combine(
        self, operation: str, cells: ArrayLike | Bits, offset: tuple[int, int] | None = None
    ) -> None:
        """Combines every cell with that of a pattern, a universe or an array, moved by `offset`.

        The operation is "and", "or", "xor" or "and_not". Outside `cells`, theirs are dead. With no
        offset, two boards must have the same size.
        """
        by = None if offset is None else point(*offset)
        number = choice("operation", operation, _OPERATIONS)
        # To "and" and "and_not", the cells are only a mask.
        rule = self._native.rule() if operation in ("or", "xor") else LIFE
        self._native.combine(number, native_pattern(cells, rule), by)

    def distance(self, cells: ArrayLike | Bits) -> int:
        """The number of cells whose states differ."""
        if isinstance(cells, Universe):
            return self._native.distance_to_universe(cells._native)
        return self._native.distance(native_pattern(cells, self._native.rule()))

    def count_blocks(
        self,
        side: int,
        box: tuple[int, int, int, int] | None = None,
        *,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """The live cells in each of the squares of `side` cells that cover the box, as in `read`."""
        side = count("side", side)
        if side == 0:
            raise ValueError("side must be at least 1")
        x, y, counts = self._array_for(box, out, np.int64, side)
        counts = counters("out", counts)
        self._native.count_blocks(x, y, side, counts)
        return counts

    def count_neighbours(
        self, box: tuple[int, int, int, int] | None = None, *, out: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """Like `read`, but gives the number of each cell's eight neighbours that are alive."""
        x, y, counts = self._array_for(box, out, np.uint8)
        counts = counters("out", counts)
        self._native.count_neighbours(x, y, counts)
        return counts

    def copy(self: _Self) -> _Self:  # noqa: PYI019
        """A universe with the same state and options, which evolves on its own."""
        return copy.copy(self)

    def snapshot(self) -> Pattern:
        """The present state, which later changes leave alone."""
        return Pattern(self)

    @property
    def engine(self) -> str:
        """What really ran in the last step."""
        return self._native.engine()

    @property
    def device(self) -> str | None:
        """The entry of `available_devices()` that holds the cells, if the engine is "gpu"."""
        return self._native.device() or None

    @property
    def threads(self) -> int:
        """How many really ran in the last step."""
        return self._native.threads()


def available_devices() -> list[str]:
    """The OpenCL devices that the engine "gpu" can run on, GPUs first."""
    return _core.available_devices()
