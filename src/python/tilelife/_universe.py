"""Cells that evolve in the library's own memory."""

from __future__ import annotations

import copy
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
    rule_from,
    source,
    split_rule,
)
from ._bits import Bits
from ._cells import Box, Cells, Pattern, Perturbation, native_pattern, native_perturbation
from ._options import Options, options_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

_OPERATIONS = ("and", "or", "xor", "and_not")
_MEASURES = ("population", "births", "deaths", "bounds")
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
        return self._native.rule()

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
        """The noise and fixed cells. Setting it to None takes them away."""
        return getattr(self, "_perturbation", None) or super().perturbation

    @perturbation.setter
    def perturbation(self, perturbation: Perturbation | None) -> None:
        self._native.set_perturbation(native_perturbation(perturbation))
        self._perturbation = perturbation

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C or an error the cells hold a whole generation; `generation` says which."""
        self._native.step(generations)

    def record(
        self, generations: int, every: int = 1, columns: Iterable[str] = ("population",)
    ) -> dict[str, NDArray[np.int64]]:
        """Steps, and returns measures of the present generation and of every `every`-th after it.

        The columns are "generation", "population", "births", "deaths", and the "x", "y", "width"
        and "height" of the live cells, which are 0 if there are none. "bounds" has those four in
        each row. Births and deaths belong to the one step that made the row's generation, and are 0
        in the first row.
        """
        names = columns.split(",") if isinstance(columns, str) else list(columns)
        for name in names:
            choice("column", name, ("generation", *_MEASURES, *Box._fields))
        generations, every = count("generations", generations, 62), count("every", every, 62)
        if every == 0:
            raise ValueError("every must be at least 1")
        rows = generations // every + 1
        measures = {"bounds" if name in Box._fields else name for name in names}
        widths = {name: 4 if name == "bounds" else 1 for name in measures}
        require_memory(rows * 8 * sum(widths.values()), "{} rows; record less often", rows)
        first = self.generation
        tables = {name: np.empty((rows, width), np.int64) for name, width in widths.items()}
        self._native.record(every, rows, [tables.get(name) for name in _MEASURES])
        self._native.step(generations % every)
        if "generation" in tables:
            tables["generation"][:, 0] = first + every * np.arange(rows)
        found = {name: table if name == "bounds" else table[:, 0] for name, table in tables.items()}
        if "bounds" in tables:
            found.update(zip(Box._fields, tables["bounds"].T))
        return {name: found[name] for name in names}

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

    def get(self, x: int, y: int) -> bool:
        """Cells off the board are dead."""
        return self._native.get(x, y)

    def set(self, x: int, y: int, alive: bool = True) -> None:
        self._native.set(x, y, bool(alive))

    def write(self, x: int, y: int, array: ArrayLike | Bits) -> None:
        """Replaces the rectangle whose top-left cell is (x, y)."""
        self._native.write(x, y, source(array))

    def place(self, x: int, y: int, cells: ArrayLike | Bits) -> None:
        """Brings the live cells of a pattern, a universe or an array, moved by (x, y), to life."""
        self.combine("or", cells, (x, y))

    def combine(
        self, operation: str, cells: ArrayLike | Bits, offset: tuple[int, int] | None = None
    ) -> None:
        """Combines every cell with that of a pattern, a universe or an array, moved by `offset`.

        The operation is "and", "or", "xor" or "and_not". Outside `cells`, theirs are dead. With no
        offset, two boards must have the same size.
        """
        by = None if offset is None else point(*offset)
        self._native.combine(choice("operation", operation, _OPERATIONS), native_pattern(cells), by)

    def distance(self, cells: ArrayLike | Bits) -> int:
        """The number of cells that are alive in only one of the two."""
        if isinstance(cells, Universe):
            return self._native.distance_to_universe(cells._native)
        return self._native.distance(native_pattern(cells))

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
