"""The columns of a record. Some measures have parts, which lie along their last axis."""

import functools
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ._arguments import choice

Parts = Mapping[str, tuple[str, ...]]
Columns = dict[str, NDArray[np.int64]]


@functools.cache
def state_columns(states: int) -> tuple[str, ...]:
    return tuple(f"state_{state}" for state in range(states))


def columns_from(
    columns: Iterable[str], measures: tuple[str, ...], parts: Parts
) -> tuple[list[str], set[str]]:
    """Their names, and the measures that they need."""
    names = columns.split(",") if isinstance(columns, str) else list(columns)
    wholes = {part: whole for whole, own in parts.items() for part in own}
    for name in names:
        choice("column", name, (*measures, *wholes))
    return names, {wholes.get(name, name) for name in names}


def chosen_columns(names: list[str], measured: Columns, parts: Parts) -> Columns:
    found = dict(measured)
    for whole in parts.keys() & measured.keys():
        found.update((part, measured[whole][..., i]) for i, part in enumerate(parts[whole]))
    return {name: found[name] for name in names}
