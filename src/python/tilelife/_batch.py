"""Many boards of one size, stepped together."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import array_of, count, indices, readable, require_memory, signed, text
from ._cells import Perturbation, native_perturbations, states_seed, without_seed
from ._columns import Columns, chosen_columns, columns_from, state_columns
from ._options import Options, options_from
from ._rules import LIFE, rule_for_user, rule_from
from ._stacks import (
    Stack,
    boards_of,
    fields_for,
    for_rule,
    on_each,
    one_if_alike,
    own_perturbations,
    rule_and_boundary,
    shaped,
    shared,
    shared_boundary,
    split_index,
    stacked,
    succeeding,
    with_fields,
    write_back,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

Rules = str | Sequence[Any] | NDArray[Any]
Perturbations = Perturbation | Sequence[Any] | NDArray[Any]

_PICKLE_VERSION = 1
_Self = TypeVar("_Self", bound="Batch")

#: The cell updates of one call into the library, which Ctrl-C has to wait for.
_UPDATES_IN_CALL = 2**33


class Batch(Stack):
    """Boards that stay in the library between steps, from an array of shape (..., H, W).

    Each evolves exactly as a Universe would. `boundary` is "dead" or "torus". `rule`, `noise_seeds`
    and `perturbation` or its probabilities may be arrays, which are broadcast over the leading
    axes. Rules that differ must be two-state B/S rules. By default each board's seed is a hash of
    its perturbation's seed and its number. `noise_seeds` take the place of those, until a later
    perturbation states a seed. The boards are numbered in C order.

    `batch[i]` is a copy of a board, and `batch[i] = board` replaces it. The index may be anything
    that NumPy takes for the leading axes, such as a slice or an array of booleans.
    `batch[i, y, x]` is a cell, which costs as much to read or set as its board.

    Patterns and universes bring their own rules, boundary, generation and perturbations, unless a
    keyword replaces that. They must agree in their boundary and their generation.
    """

    __module__ = "tilelife"
    __slots__ = (
        "__weakref__",
        "_boundary",
        "_generations_in_call",
        "_native",
        "_numbers",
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
        perturbation: Perturbations | None = None,
        noise_seeds: ArrayLike | None = None,
        generation: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        native_options = options_from(options, Batch)
        array, patterns = boards_of(boards)
        if array.ndim < 2:
            raise ValueError(f"the boards must have the shape (..., H, W), but have {array.shape}")
        self._shape = array.shape
        self._numbers = np.arange(math.prod(array.shape[:-2])).reshape(array.shape[:-2] or 1)
        own, own_seeds = own_perturbations(patterns, array.shape[:-2]) if patterns else (None, [])
        if isinstance(rule, str):
            rule, boundary = rule_and_boundary(rule, boundary, array.shape[-2:])
        if patterns:
            if rule is None:
                rule = np.array([each.rule for each in patterns], object).reshape(array.shape[:-2])
            if boundary is None:
                boundary = shared_boundary(patterns)
            if generation is None:
                generation = shared("generation", [pattern.generation for pattern in patterns])
        self._boundary = _core.boundary_name(
            "dead" if boundary is None else text("boundary", boundary)
        )
        size = array.shape[-1], array.shape[-2]
        self._rules = self._native_rules("B3/S23" if rule is None else rule)
        self._native = _core.Batch(
            self._numbers.size, size, self._first_rule, self._boundary, native_options
        )
        self._native.set_rules(self._rules)
        self.generation = 0 if generation is None else generation
        self.write(array)
        self._perturbation: Perturbations | None = on_each(for_rule, own, self._first_rule)
        self._seeds = own_seeds if perturbation is None or self._first_rule.has_chance() else []
        if noise_seeds is not None:
            seeds = self._for_each_board("noise_seeds", noise_seeds)
            self._seeds = [count("a noise seed", seed) for seed in seeds]
            self._natives(perturbation)  # It checks the type.
            perturbation = on_each(without_seed, perturbation)
        self.perturbation = self._perturbation if perturbation is None else perturbation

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
        names = [rule_for_user(rule) for rule in self._rules]
        if len(set(names)) == 1:
            return names[0]
        rules = np.array(names, object).reshape(self._shape[:-2])
        rules.flags.writeable = False  # A change to it would not reach the boards.
        return rules

    @rule.setter
    def rule(self, rule: Rules) -> None:
        rules = self._native_rules(rule)
        self._native.set_rules(rules)
        self._rules = rules
        self._remember(on_each(for_rule, self._perturbation, self._first_rule))

    def _native_rules(self, rule: Rules) -> list[_core.Rule]:
        given = [rule] if isinstance(rule, str) else self._for_each_board("rule", rule)
        board = self._boundary, self._shape[-2:]
        return [rule_from(rule_and_boundary(name, *board)[0]) for name in given]

    @property
    def _first_rule(self) -> _core.Rule:
        """Rules that differ are alike in their states, and in their cost."""
        return self._rules[0] if self._rules else LIFE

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
        return np.ndarray(self._shape[:-2], np.int64, self._native.populations())

    @property
    def state_counts(self) -> NDArray[np.int64]:
        """The same for the cells in each state, which is the last axis."""
        shape = (*self._shape[:-2], self._first_rule.states())
        return np.frombuffer(self._native.state_counts(), np.int64).reshape(shape)

    @property
    def perturbation(self) -> Perturbations | None:
        """That of all boards, or of each. It may be replaced between steps.

        A rule with chance keeps its seeds and fields, unless the new one states others.
        """
        return self._perturbation

    @perturbation.setter
    def perturbation(self, perturbation: Perturbations | None) -> None:
        each, seeds = self._natives(perturbation), self._seeds
        if seeds and np.any(stated := on_each(states_seed, perturbation)):
            if not np.all(stated):
                raise ValueError("to replace the boards' own seeds, state a seed for every board")
            seeds = []
        if self._first_rule.has_chance():
            kept = on_each(succeeding, perturbation, self._perturbation)
            perturbation = kept if np.ndim(np.asarray(perturbation, object)) else one_if_alike(kept)
            each = self._natives(perturbation)
        if perturbation is not None or self._perturbation is not None or seeds:
            self._native.set_perturbations(each, seeds)  # It moves every board.
        self._seeds = seeds
        self._remember(perturbation)

    def set_field(self, name: str, probabilities: ArrayLike) -> None:
        """As for a Universe. The array is for all boards, or has the leading axes too."""
        fields = fields_for(self._shape, name, array_of(probabilities))
        self.perturbation = one_if_alike(on_each(with_fields, self._perturbation, fields))

    def _natives(self, perturbation: Perturbations | None) -> list[_core.Perturbation]:
        """One for all boards, or one for each."""
        natives = native_perturbations(perturbation)
        return self._for_each_board("perturbation", natives) if natives.ndim else [natives.item()]

    def _remember(self, perturbation: Perturbations | None) -> None:
        if not isinstance(perturbation, Perturbation | None):
            perturbation = np.array(perturbation, object)
            perturbation.flags.writeable = False  # A change to it would not reach the boards.
        self._perturbation = perturbation
        most = max(16, _UPDATES_IN_CALL // _padded_cells(self._shape))
        is_plain = self._perturbation is None and self._first_rule.is_table()
        self._generations_in_call = most if is_plain else most // 16

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C all boards hold the same generation; `generation` says which."""
        left = count("generations", generations, 62)
        while left > self._generations_in_call:
            self._native.step(self._generations_in_call)
            left -= self._generations_in_call
        self._native.step(left)

    def flip(self, boards: ArrayLike, xs: ArrayLike, ys: ArrayLike) -> None:
        """Inverts cell (xs[i], ys[i]) of board number boards[i], for each i in turn.

        The three are broadcast together. An index that is negative or too large is an IndexError,
        and then no cell changes.
        """
        board, x, y = indices("boards", boards), indices("xs", xs), indices("ys", ys)
        if not board.shape == x.shape == y.shape:
            board, x, y = (each.flatten() for each in np.broadcast_arrays(board, x, y))
        self._native.flip(board, x, y)

    def distance(self, target: ArrayLike) -> NDArray[np.int64]:
        """For each board, the number of cells in which it differs from the one target or its own."""
        targets = self._boards_for(self._shape[:-2], "the target", target)
        if not targets.size:
            return self.populations
        return np.ndarray(self._shape[:-2], np.int64, self._native.distance(targets))

    def _boards_for(self, axes: tuple[int, ...], name: str, boards: ArrayLike) -> NDArray[Any]:
        """A stack of one board, or of one for each place in these axes."""
        array, board = signed(readable(array_of(boards)), self._first_rule), self._shape[-2:]
        if array.shape not in (board, axes + board):
            shapes = f"{board} or {axes + board}" if axes else board
            raise ValueError(f"{name} must have the shape {shapes}, not {array.shape}")
        return stacked(array)

    def __len__(self) -> int:
        """The length of the first axis, as for an array."""
        return len(self._numbers)

    def __getitem__(self, index: Any) -> NDArray[np.uint8]:
        index, cell = split_index(index, self._numbers.ndim)
        numbers = np.array(self._numbers[index], order="C")
        boards = np.empty(numbers.shape + self._shape[-2:], np.uint8)
        if numbers.size:
            self._native.read(numbers, stacked(boards))
        return boards[cell][()] if cell else boards

    def __setitem__(self, index: Any, boards: ArrayLike) -> None:
        index, cell = split_index(index, self._numbers.ndim)
        if cell:
            states = readable(array_of(boards))
            boards = self[index].astype(np.promote_types(np.uint8, states.dtype))
            boards[cell] = states
        numbers = np.array(self._numbers[index], order="C")
        stack = self._boards_for(numbers.shape, "the boards", boards)
        if len(stack) != numbers.size:
            stack = np.broadcast_to(stack, (numbers.size, *self._shape[-2:]))
        if numbers.size:
            self._native.write(numbers, stack)

    def __iter__(self) -> Iterator[NDArray[np.uint8]]:
        return (self[i] for i in range(len(self)))

    @overload
    def record(self, generations: int, every: int = ...) -> NDArray[np.int64]: ...
    @overload
    def record(self, generations: int, every: int = ..., *, columns: Iterable[str]) -> Columns: ...
    def record(
        self, generations: int, every: int = 1, *, columns: Iterable[str] | None = None
    ) -> NDArray[np.int64] | Columns:
        """Steps, and returns a row of populations for now and after each `every` generations.

        With `columns` it returns a dict, as a Universe does. They are "generation", "population",
        "state_counts", and "state_0", "state_1" and so on.
        """
        states, axes = self._first_rule.states(), self._shape[:-2]
        parts = {"state_counts": state_columns(states)}
        shapes = {"generation": (), "population": axes, "state_counts": (*axes, states)}
        wanted = "population" if columns is None else columns
        names, measures = columns_from(wanted, tuple(shapes), parts)
        generations, every = count("generations", generations, 62), count("every", every, 62)
        if every == 0:
            raise ValueError("every must be at least 1")
        rows = generations // every + 1
        in_row = sum(math.prod(shapes[name]) for name in measures)
        require_memory(8 * rows * in_row, "{} rows; record less often", rows)
        tables = {name: np.empty((rows, *shapes[name]), np.int64) for name in measures}
        for row in range(rows):
            self.step(every if row else 0)
            for name, table in tables.items():
                table[row] = getattr(self, "populations" if name == "population" else name)
        self.step(generations % every)
        return tables["population"] if columns is None else chosen_columns(names, tables, parts)

    def read(self, *, dtype: DTypeLike = np.uint8, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """A copy of the boards, which goes to `out` if that is given."""
        result = np.empty(self._shape, dtype) if out is None else shaped(out, self._shape)
        if result.size:
            boards = stacked(result)
            self._native.read(self._numbers, boards)
            write_back(boards, result)
        return result

    def write(self, boards: ArrayLike) -> None:
        """Replaces all the boards."""
        array = signed(readable(array_of(boards)), self._first_rule)
        if array.shape != self._shape:
            raise ValueError(f"the boards must have the shape {self._shape}, not {array.shape}")
        if array.size:
            self._native.write(self._numbers, stacked(array))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the cells are packed, so an array of them is always a copy")
        return self.read().astype(np.uint8 if dtype is None else dtype, copy=False)

    def copy(self: _Self) -> _Self:  # noqa: PYI019 - Self needs Python 3.11.
        """A batch with the same state and options, which evolves on its own."""
        return copy.copy(self)

    def __copy__(self: _Self) -> _Self:  # noqa: PYI019
        other = object.__new__(type(self))
        for name in Batch.__slots__[1:]:  # None of their values is ever changed in place.
            setattr(other, name, getattr(self, name))
        other._native = self._native.copy()
        getattr(other, "__dict__", {}).update(getattr(self, "__dict__", {}))  # Of a subclass.
        return other

    def __getstate__(self) -> tuple[Any, ...]:
        """A stored format, which later releases must read. It holds none of NumPy's objects."""
        now = Batch.__copy__(self)  # Another thread may be stepping.
        keywords: dict[str, Any] = {
            "rule": np.asarray(now.rule, object).tolist(),
            "boundary": now.boundary,
            "perturbation": np.asarray(now.perturbation, object).tolist(),
            "noise_seeds": np.array(now._seeds, object).reshape(now.shape[:-2]).tolist()
            if now._seeds
            else None,
            "generation": now.generation,
            **now._native.options().texts(),
        }
        if not now._numbers.size:  # Empty lists would lose their shapes.
            keywords.update(rule=None, perturbation=None)
        cells, last = Batch.read(now), now._first_rule.states() - 1
        bits = b"".join(np.packbits(cells & 1 << i).tobytes() for i in range(last.bit_length()))
        return _PICKLE_VERSION, now.shape, bits, keywords, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] > _PICKLE_VERSION:
            raise ValueError(f"a later tilelife made this pickle, of version {state[0]}; upgrade")
        _, shape, bits, keywords, attributes = state
        cells = np.zeros(math.prod(shape), np.uint8)
        if cells.size:  # Each bit of the states has a plane, and the lowest comes first.
            planes = np.frombuffer(bits, np.uint8).reshape(-1, -(-cells.size // 8))
            for i, plane in enumerate(planes):
                cells |= np.unpackbits(plane, count=cells.size) << i
        getattr(self, "__dict__", {}).update(attributes)
        Batch.__init__(self, cells.reshape(shape), **keywords)

    def __repr__(self) -> str:
        return f"<tilelife.Batch of shape {self._shape}, generation {self.generation}>"


def _padded_cells(shape: tuple[int, ...]) -> int:
    return max(64, math.prod(shape[:-2])) * (shape[-2] + 2) * (shape[-1] + 2)


def is_brief(
    shape: tuple[int, ...], generations: int, rule: _core.Rule, options: _core.Options
) -> bool:
    """Whether one call, which nothing can interrupt, is soon over."""
    generations *= 1 if rule.is_table() else 16
    if not options.packs():
        return math.prod(shape) * generations <= _UPDATES_IN_CALL // 128
    return generations <= 16 or _padded_cells(shape) * generations <= _UPDATES_IN_CALL
