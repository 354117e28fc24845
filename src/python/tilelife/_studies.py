"""When patterns repeat, and how soups end."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Size, count, sides
from ._cells import Pattern, pattern_of_unknown_rule
from ._options import Options, options_from

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Cycle:
    """From generation `periodic_from` on, the cells repeat, moved by `displacement` each period."""

    periodic_from: int
    period: int
    displacement: tuple[int, int]


@dataclass(frozen=True)
class SoupEnd:
    """How the soup of a seed ended."""

    seed: int
    #: None if the whole pattern has not repeated by the generation limit.
    cycle: Cycle | None
    #: Where the cycle closes, or else at the limit.
    population: int
    #: From this generation on, there are only objects that never affect each other.
    settled_from: int | None
    #: How many of those have each apgcode, if a census was asked for.
    census: dict[str, int]


def _cycle_from(fields: tuple[int, int, int, int] | None) -> Cycle | None:
    return None if fields is None else Cycle(fields[0], fields[1], fields[2:])


def find_cycle(
    cells: ArrayLike,
    max_generations: int = 1_000_000,
    **options: Unpack[Options],
) -> Cycle | None:
    """The cycle of a pattern, a universe or an array, if it closes within `max_generations`.

    The cells are left as they are.
    """
    most = count("max_generations", max_generations)
    native_options = options_from(options, find_cycle)
    return _cycle_from(_core.find_cycle(pattern_of_unknown_rule(cells), most, native_options))


def soups(
    seeds: range,
    size: Size,
    *,
    density: float = 0.5,
    rule: str | None = None,
    boundary: str | None = None,
    max_generations: int = 1_000_000,
    census: bool = False,
    **options: Unpack[Options],
) -> list[SoupEnd]:
    """Runs `Pattern.soup` of each seed until it repeats or settles, one soup to a thread.

    The edges are dead by default. A census needs `boundary="infinite"`.
    """
    if not isinstance(seeds, range):
        raise TypeError(f"seeds must be a range, such as range(1000), not {type(seeds).__name__}")
    if seeds.step != 1:
        raise ValueError(f"seeds must go up by 1, not by {seeds.step}")
    size = sides("size", size)
    model = Pattern(Pattern.soup(*size, density), rule=rule, boundary=boundary)
    most = count("max_generations", max_generations)
    native_options = options_from(options, soups)
    if not seeds:
        return []
    first, last = count("a seed", seeds[0]), count("a seed", seeds[-1])
    ends = _core.soups(
        model._native, size, density, first, last, most, bool(census), native_options
    )
    return [
        SoupEnd(seed, _cycle_from(cycle), population, settled_from, objects)
        for seed, cycle, population, settled_from, objects in ends
    ]
