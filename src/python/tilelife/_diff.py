"""Comparing two sets of cells."""

from __future__ import annotations

import dataclasses

from numpy.typing import ArrayLike

from . import _core
from ._arguments import count
from ._bits import Bits
from ._cells import Cells, native_pattern, pattern_of_unknown_rule


@dataclasses.dataclass(frozen=True)
class Difference:
    """How two sets of cells differ. As a string, it is a report for people."""

    __module__ = "tilelife"

    #: The cells that are alive in only one of the two.
    only_in_a: int
    only_in_b: int
    #: The first cells that differ, in reading order, as (x, y, alive in a).
    first_cells: list[tuple[int, int, bool]]
    #: What turns a into b, such as "equal", "shift", "transpose" or "inversion"; or "none".
    relation: str
    #: For the relation "shift", how far a has to move.
    shift: tuple[int, int]
    report: str = dataclasses.field(repr=False)
    _in_other_states: int = dataclasses.field(default=0, repr=False)
    #: For each of `first_cells`, its states in a and in b.
    first_states: list[tuple[int, int]] = dataclasses.field(default_factory=list, repr=False)

    @property
    def equal(self) -> bool:
        return self.relation == "equal"

    @property
    def count(self) -> int:
        """The cells whose states differ."""
        return self.only_in_a + self.only_in_b + self._in_other_states

    def __str__(self) -> str:
        return self.report


def diff(a: ArrayLike | Bits, b: ArrayLike | Bits, max_listed: int = 10) -> Difference:
    """Compares two patterns, universes or arrays. An array is read under the other's rule."""
    if isinstance(a, Cells):
        both = a._snapshot(), native_pattern(b, a._native.rule())
    elif isinstance(b, Cells):
        both = native_pattern(a, b._native.rule()), b._snapshot()
    else:
        both = pattern_of_unknown_rule(a), pattern_of_unknown_rule(b)
    total, in_a, in_b, cells, relation, shift, report = _core.diff(
        *both, count("max_listed", max_listed)
    )
    first, states = [(x, y, own != 0) for x, y, own, _ in cells], [cell[2:] for cell in cells]
    return Difference(in_a, in_b, first, relation, shift, report, total - in_a - in_b, states)
