"""Rules as values, and making one from a function."""

from __future__ import annotations

import functools
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np

from . import _core
from ._paths import Path, encoded_path, readable_path

_Next = SupportsIndex | np.bool_ | Mapping[Any, SupportsFloat | _core.Field]


class Rule(str):
    """The next state of a cell, as a function of its neighbourhood and perhaps of chance.

    The function takes a `Cell`. It returns the next state, or a dict of states and their
    probabilities. With the probability that is left, the cell keeps its state. The function is
    called now, with every possible answer to its questions, and never again.

    There are from 2, the default, to 256 `states`. The `neighbourhood` is "moore", the default,
    "von_neumann", "hexagonal" or "circular", and its `radius` is by default 1.

    Instead of a function, it takes a notation or the name of one of Golly's rules. `load_rule`
    reads a rule file.

    A rule is a string: the one line that defines it. It compares, hashes and pickles as that text.
    """

    __module__ = "tilelife"  # Pickles hold this name.
    _native: _core.Rule

    def __new__(  # noqa: PYI034 - Self needs Python 3.11.
        cls,
        function: str | Callable[[_core.Cell], _Next],
        states: int | None = None,
        neighbourhood: str | None = None,
        radius: int | None = None,
    ) -> Rule:
        if callable(function):
            # A function that draws only while it fills a table of its own has stopped the second time.
            for _ in range(2):
                before = _shared_generators()
                native = _traced(function, states, neighbourhood, radius)
                if _shared_generators() == before:
                    return _wrap(cls, native)
            raise ValueError(
                "the rule's function draws random numbers, but it is never called while stepping; "
                "return a dict of states and their probabilities instead"
            )
        if not isinstance(function, str):
            raise TypeError(f"a rule is a function or a string, not {type(function).__name__}")
        if (states, neighbourhood, radius) != (None, None, None):
            raise ValueError("a rule's text has its own states, neighbourhood and radius")
        return _wrap(cls, rule_from(function))

    @property
    def name(self) -> str:
        """A short text for people."""
        return self._native.name()

    @property
    def states(self) -> int:
        return self._native.states()

    @property
    def radius(self) -> int:
        return self._native.radius()

    @property
    def has_chance(self) -> bool:
        """Whether it draws random numbers, which depend on `Perturbation.noise_seed`."""
        return self._native.has_chance()

    @property
    def fields(self) -> list[str]:
        """The names of the fields that it needs, in alphabetical order."""
        return self._native.fields()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self),)

    def __repr__(self) -> str:
        if self.name == self:
            return f"tilelife.Rule({self.name!r})"
        traits = [self.name]
        traits += [f"{self.states} states"] * (f"{self.states} states" not in self.name)
        traits += [f"radius {self.radius}"] * (self.radius > 1)
        traits += ["chance"] * self.has_chance
        traits += [f"field {name}" for name in self.fields]
        return f"<tilelife.Rule: {', '.join(traits)}>"


def _wrap(kind: type[Rule], native: _core.Rule) -> Rule:
    rule = str.__new__(kind, native.text())
    rule._native = native
    return rule


def _shared_generators() -> tuple[object, ...]:
    """Their states. A rare chance that is drawn from them would never show in the results."""
    return random.getstate(), pickle.dumps("numpy.random" in sys.modules and np.random.get_state())


def _traced(
    function: Callable[[_core.Cell], _Next],
    states: int | None,
    neighbourhood: str | None,
    radius: int | None,
) -> _core.Rule:
    if not isinstance(neighbourhood, str | None):
        raise TypeError(f"neighbourhood must be a string, not {type(neighbourhood).__name__}")
    causes: list[Exception] = []

    def noting_failure(cell: _core.Cell) -> _Next:
        try:
            return function(cell)
        except Exception as cause:
            causes.append(cause)
            raise

    try:
        return _core.trace(
            noting_failure,
            2 if states is None else _core.count("states", states, 31),
            "moore" if neighbourhood is None else neighbourhood,
            1 if radius is None else _core.count("radius", radius, 31),
        )
    except (ValueError, OverflowError) as error:
        if not causes:
            raise
        if error.args == causes[0].args:  # The cell refused, and this traceback shows the line.
            raise causes[0] from None
        raise error from causes[0]


def load_rule(path: Path) -> Rule:
    """Reads one of Golly's rule files, or one that `save_rule` wrote."""
    return _wrap(Rule, _core.load_rule(readable_path(path)))


def save_rule(rule: str, path: Path) -> None:
    """Writes a rule file, whole or not at all."""
    _core.save_rule(rule_from(rule), encoded_path(path))


def rule_text(rule: object) -> str:
    if not isinstance(rule, str):
        raise TypeError(f"rule must be a string or a tilelife.Rule, not {type(rule).__name__}")
    return rule


def rule_from(rule: str, rule_path: Iterable[bytes] = ()) -> _core.Rule:
    if isinstance(rule, Rule):
        return rule._native
    if rule_text(rule)[-5:].lower() == ".rule":
        raise ValueError(f"{rule!r} is a file, not a rule; read it with tilelife.load_rule")
    return _core.find_rule(rule, list(rule_path)) if rule_path else _found(rule)


@functools.lru_cache(maxsize=64)
def _found(rule: str) -> _core.Rule:
    return _core.find_rule(rule, [])


LIFE = rule_from("B3/S23")


def rule_for_user(native: _core.Rule) -> str:
    """The rules of Life's kind are plain strings, as libraries that store text demand."""
    return native.text() if native.is_table() else _wrap(Rule, native)
