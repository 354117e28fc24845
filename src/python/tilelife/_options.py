"""The engine options, which the library's own table checks and describes."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import TypedDict

from . import _core
from ._arguments import Size

_HELPS = dict(_core.option_helps())
DEFAULTS = _core.Options({})


class Tuning(TypedDict, total=False):
    """The options of which even `bench` takes one value."""

    isa: str
    tile_size: Size | str
    device: int
    in_place: bool
    max_memory: int | str
    pass_depth: int
    pinned: bool
    placement: str


class Options(Tuning, total=False):
    """The keywords that `**options` stands for."""

    engine: str
    threads: int


def describe_options() -> str:
    return "".join(f"    {key:<12}{meaning}\n" for key, meaning in _HELPS.items())


def options_from(given: Mapping[str, object], taker: Callable[..., object]) -> _core.Options:
    """`taker` is the function whose `**options` these are."""
    if not given:
        return DEFAULTS
    try:
        return _remembered(taker, **given)
    except TypeError:  # A list cannot be hashed. Any other cause comes up again.
        pass
    return _parsed(taker, **given)


def _text_of(value: object) -> str:
    return "x".join(map(str, value)) if isinstance(value, (tuple, list)) else str(value)


def _parsed(taker: Callable[..., object], /, **given: object) -> _core.Options:
    for key in given:
        if key not in _HELPS:  # Because of `**options`, Python itself refuses no keyword.
            hint = _core.suggestion(key, [*_HELPS, *inspect.signature(taker).parameters])
            raise TypeError(f"{taker.__name__}() got an unexpected keyword argument {key!r}{hint}")
    return _core.Options({key: _text_of(value) for key, value in given.items()})


_remembered: Callable[..., _core.Options] = functools.lru_cache(maxsize=64, typed=True)(_parsed)
