"""Comparing two sets of cells."""

from __future__ import annotations

import dataclasses

from numpy.typing import ArrayLike

from . import _core
from ._arguments import count
from ._bits import Bits
from ._cells import native_pattern


@dataclasses.dataclass(frozen=True)
class Difference:
    """How two sets of cells differ. As a string, it is a report for people."""

    __module__ = "tilelife"

    only_in_a: int
    only_in_b: int
    #: The first cells that differ, in reading order, as (x, y, alive in a).
    first_cells: list[tuple[int, int, bool]]
    #: What turns a into b, such as "equal", "shift", "transpose" or "inversion"; or "none".
    relation: str
    #: For the relation "shift", how far a has to move.
    shift: tuple[int, int]
    report: str = dataclasses.field(repr=False)

    @property
    def equal(self) -> bool:
        return self.relation == "equal"

    @property
    def count(self) -> int:
        """The cells that are alive in only one of the two."""
        return self.only_in_a + self.only_in_b

    def __str__(self) -> str:
        return self.report


def diff(a: ArrayLike | Bits, b: ArrayLike | Bits, max_listed: int = 10) -> Difference:
    """Compares the live cells of two patterns, universes or arrays."""
    in_a, in_b, cells, relation, shift, report = _core.diff(
        native_pattern(a), native_pattern(b), count("max_listed", max_listed)
    )
    return Difference(in_a, in_b, cells, relation, shift, report)
