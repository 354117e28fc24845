"""Patterns, and the perturbations that they carry, whose masks are patterns in turn."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import (
    READABLE,
    LimitError,
    Size,
    array_of,
    count,
    destination,
    point,
    readable,
    require_memory,
    sides,
    source,
    split_rule,
    text,
    topology_from,
)
from ._bits import Bits
from ._fields import Fields, fields_of
from ._picture import picture_of
from ._rules import LIFE, rule_for_user, rule_from

_PICKLE_VERSION = 3
NO_PERTURBATION = _core.Perturbation()
_NO_CELLS = _core.Pattern()
_Self = TypeVar("_Self", bound="Cells")


class _Unstated(int):
    """The default seed, which is 0 but does not replace the seed of a rule's chance."""


_NO_SEED = _Unstated()


class Box(NamedTuple):
    """A rectangle of cells whose top-left cell is (x, y)."""

    x: int
    y: int
    width: int
    height: int


class Cells:
    """What can be asked of both a Pattern and a Universe."""

    __slots__ = ("_native",)
    _native: _core.Pattern | _core.Universe

    @property
    def generation(self) -> int:
        return self._native.generation()

    @property
    def population(self) -> int:
        """The cells that are not in state 0. It is exact, however large."""
        return self._native.population()

    @property
    def state_counts(self) -> list[int]:
        """The cells in each of the rule's states. Only a bounded board counts those in state 0."""
        return self._native.state_counts()

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the live cells, if there are any."""
        box = Box(*self._native.bounds())
        return box if box.width else None

    @property
    def digest(self) -> int:
        """A hash of the cells, the same in every release."""
        return self._native.digest()

    @property
    def rule(self) -> str:
        """Its text, which is a `Rule` unless the rule is of Life's kind."""
        return rule_for_user(self._native.rule())

    @property
    def boundary(self) -> str:
        return self._native.boundary()

    @property
    def size(self) -> tuple[int, int]:
        """The board's width and height; 0 where it is unbounded."""
        return self._native.size()

    @property
    def topology(self) -> str:
        """Golly's grid suffix, such as ":T64,48"; empty for the infinite plane."""
        return self._native.topology()

    @property
    def perturbation(self) -> Perturbation | None:
        """The noise, seed, fixed cells and fields under which the cells go on."""
        native = self._native.perturbation()
        birth, survival, update, flip, seed = native.noise()
        if native.empty() and not seed and not self._native.rule().has_chance():
            return None
        masks: list[Any] = [
            _LackingMask(wrap(self._snapshot())) if is_lacking else mask and wrap(mask)
            for mask, is_lacking in native.masks()
        ]
        return Perturbation(
            birth_probability=birth,
            survival_probability=survival,
            update_probability=update,
            flip_probability=flip,
            noise_seed=seed,
            keep_dead=masks[0],
            keep_alive=masks[1],
            fields=fields_of(native) or None,
        )

    def live_cells(self) -> NDArray[np.int64]:
        """One row (x, y) for each, in reading order."""
        return np.frombuffer(self._native.live_cells(), np.int64).reshape(-1, 2)

    def read(
        self,
        box: tuple[int, int, int, int] | None = None,
        *,
        dtype: DTypeLike = np.uint8,
        out: NDArray[Any] | Bits | None = None,
    ) -> NDArray[Any]:
        """A copy of (x, y, width, height): by default the board, or if unbounded its live cells.

        With `out`, which has the box's shape, the cells go there. Bits get the live cells, and
        their array is returned.
        """
        x, y, array = self._array_for(box, out, dtype)
        self._native.read(x, y, array)
        return array.array if isinstance(array, Bits) else array

    def _array_for(
        self,
        box: tuple[int, int, int, int] | None,
        out: NDArray[Any] | Bits | None,
        dtype: DTypeLike,
        side: int = 1,
    ) -> tuple[int, int, NDArray[Any] | Bits]:
        """A box's corner, and an array with an element for each square of `side` cells in it."""
        if box is not None:
            x, y, width, height = box
            x, y = point(x, y)
            width, height = count("the box's size", width), count("the box's size", height)
        else:
            x = y = 0
            width, height = self._native.size()
            if not (width and height):
                x, y, width, height = self._native.bounds()
        shape = (height, width) if side == 1 else (-(-height // side), -(-width // side))
        if out is None:
            size = shape[0] * shape[1] * np.dtype(dtype).itemsize
            require_memory(size, "an array of shape {}; read a smaller box", shape)
            return x, y, np.empty(shape, dtype)
        out = destination(out)
        if out.shape != shape:
            raise ValueError(f"out must have the shape {shape}, but has {out.shape}")
        return x, y, out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the cells are packed, so an array of them is always a copy")
        return self.read().astype(np.uint8 if dtype is None else dtype, copy=False)

    def _snapshot(self) -> _core.Pattern:
        return self._native if isinstance(self._native, _core.Pattern) else self._native.snapshot()

    def _option_texts(self) -> dict[str, str] | None:
        """Only a Universe has options."""
        return None if isinstance(self._native, _core.Pattern) else self._native.options().texts()

    def _start_from(self, pattern: _core.Pattern, options: dict[str, str] | None) -> None:
        self._native = (
            pattern if options is None else _core.Universe(pattern, _core.Options(options))
        )

    def __copy__(self: _Self) -> _Self:  # noqa: PYI019 - Self needs Python 3.11.
        other = object.__new__(type(self))
        other._start_from(self._snapshot(), self._option_texts())
        getattr(other, "__dict__", {}).update(getattr(self, "__dict__", {}))  # Of a subclass.
        return other

    def __deepcopy__(self: _Self, memo: dict[int, Any]) -> _Self:  # noqa: PYI019
        other = memo[id(self)] = self.__copy__()
        getattr(other, "__dict__", {}).update(copy.deepcopy(getattr(self, "__dict__", {}), memo))
        return other

    def __getstate__(self) -> tuple[Any, ...]:
        """A stored format, which later releases must read."""
        attributes = getattr(self, "__dict__", {})
        return _PICKLE_VERSION, self._snapshot().serialize(), self._option_texts(), attributes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        version = state[0]
        if version > _PICKLE_VERSION:
            raise ValueError(f"a later tilelife made this pickle, of version {version}; upgrade")
        _, data, options, attributes = state[:4]
        pattern = _core.Pattern.deserialize(data)
        if version == 2:  # The perturbation was stored beside the cells.
            pattern = pattern.with_perturbation(native_perturbation(state[4]))
        if version < 3 and options is not None:
            options = dict(zip(("engine", "threads", "max_memory", "device"), map(str, options)))
        self._start_from(pattern, options)
        getattr(self, "__dict__", {}).update(attributes)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        return picture_of(self._snapshot())

    def __repr__(self) -> str:
        rule = self._native.rule().name() + self.topology
        text = f"tilelife.{type(self).__name__} {rule}, generation {self.generation}"
        with contextlib.suppress(LimitError):  # A soup may be too large to count.
            text += f", population {self.population}"
        return f"<{text}>"


class Pattern(Cells):
    """Cells that never change, with a rule, a topology, a generation and a perturbation.

    An array becomes a board of its size with dead edges, and None the empty plane. The keywords
    replace what `cells` say, and the cells are centred on a board of another size. `size` is
    (width, height) or a square's side. `topology` is a grid suffix, instead of size and boundary,
    and `rule` may end in one. A boundary alone makes a drawing a board of its size.
    `Perturbation()` takes the noise and the fixed cells away, but not the seed or the fields that
    the rule needs. An array holds states only if `rule` is given here. Patterns are equal if all
    their parts are.
    """

    __module__ = "tilelife"  # Pickles hold this name.
    __slots__ = ()
    _native: _core.Pattern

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
    ) -> None:
        grid = None
        if rule is None:
            native = pattern_of_unknown_rule(cells)
        else:
            rule, grid = split_rule(rule, boundary, size, topology)
            native_rule = rule_from(rule)
            native = native_pattern(cells, native_rule).with_rule(native_rule)
        own = native.perturbation()
        if rule is not None and own.fields():
            native = native.with_perturbation(own.for_rule(native.rule()))
        if generation is not None:
            native = native.with_generation(count("generation", generation))
        if perturbation is not None:  # The old masks must not keep the cells off a smaller board.
            native = native.with_perturbation(NO_PERTURBATION)
        if grid is not None:
            native = native.centred_on(grid)
        elif topology is not None:
            if size is not None or boundary is not None:
                raise ValueError("a topology has its own size and boundary")
            native = native.centred_on(topology_from(topology))
        elif size is not None or boundary is not None:
            native = native.centred_on(_amended_topology(native, boundary, size))
        if perturbation is not None:
            given = keeping_seed(perturbation, own, native.rule())
            native = native.with_perturbation(given.keeping_fields(own, native.rule()))
        self._native = native

    def __eq__(self, other: object) -> bool:
        return self._native.equals(other._native) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.digest, self.topology, self.generation))

    @staticmethod
    def soup(width: int, height: int, density: float, seed: int = 0) -> Pattern:
        """A board with dead edges, whose cells depend on (seed, density, x, y) alone."""
        size = sides("the size", (width, height))
        return wrap(_core.Pattern.soup(*size, float(density), count("seed", seed)))


@dataclasses.dataclass(frozen=True)
class _LackingMask:
    """Stands for a mask that the file of `origin` records, but does not hold."""

    origin: Pattern

    def __repr__(self) -> str:
        return "<a mask that the file does not hold>"


@dataclasses.dataclass(frozen=True, kw_only=True, init=False)
class Perturbation:
    """What becomes of a bounded board's cells once the rule has had its say.

    A birth or a survival that the rule calls for happens with its probability. A cell then takes
    its new state with `update_probability`, and otherwise keeps the old one. It is then inverted
    with `flip_probability`. Its random number depends on (noise_seed, generation, x, y) alone.
    For many boards, a probability may be an array, which is broadcast over their leading axes.

    The live cells of `keep_dead` and `keep_alive`, each an array or a Pattern of the board's size,
    are held dead, or in the states that they have in the mask. They are copied, and
    `dataclasses.replace` makes a changed perturbation. A file records that its run had a mask, but
    not the cells. The perturbation of such a file holds a placeholder, and nothing steps until that
    is replaced by the mask or by None.

    A `Rule` with chance draws its numbers from `noise_seed` too, and takes none of the four
    probabilities. `fields` maps the names of its fields to arrays of the board's shape. Under such
    a rule, the cells keep their seed and fields unless a new perturbation states others.
    """

    __module__ = "tilelife"  # Pickles hold this name.

    birth_probability: ArrayLike = 1.0
    survival_probability: ArrayLike = 1.0
    update_probability: ArrayLike = 1.0
    flip_probability: ArrayLike = 0.0
    noise_seed: int = 0
    keep_dead: ArrayLike | Bits | None = None
    keep_alive: ArrayLike | Bits | None = None
    fields: Mapping[str, ArrayLike] | None = None

    def __init__(
        self,
        *,
        birth_probability: ArrayLike = 1.0,
        survival_probability: ArrayLike = 1.0,
        update_probability: ArrayLike = 1.0,
        flip_probability: ArrayLike = 0.0,
        noise_seed: int = _NO_SEED,
        keep_dead: ArrayLike | Bits | None = None,
        keep_alive: ArrayLike | Bits | None = None,
        fields: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        # The dataclass's own, with a call for each field, would outlast a small step.
        base = NO_PERTURBATION
        kept: list[Any] = [keep_dead, keep_alive]
        masks: list[_core.Pattern | None] = [None, None]  # These stay as they are in `base`.
        for i in 0, 1:
            if kept[i] is None:
                continue
            if isinstance(kept[i], _LackingMask):
                base = kept[i].origin._native.perturbation()
                if kept[1 - i] is None:
                    masks[1 - i] = _NO_CELLS
            else:
                masks[i] = mask = native_pattern(kept[i], None if i else LIFE)
                kept[i] = wrap(mask)
        if fields is not None:
            stored = Fields(fields)
            for name in stored:
                base = base.sharing_field(name, stored.native, name)
            fields = stored or None
        seed = count("noise_seed", noise_seed)
        noise: Any = birth_probability, survival_probability, update_probability, flip_probability
        birth, survival, update, flip = noise
        members = self.__dict__
        if type(birth) is type(survival) is type(update) is type(flip) is float:
            members["_native"] = base.amended(
                birth, survival, update, flip, seed, masks[0], masks[1]
            )
        else:
            arrays = [np.asarray(probability, float) for probability in noise]
            birth, survival, update, flip = (_frozen(array.tolist()) for array in arrays)
            amend: Any = np.frompyfunc(base.amended, 7, 1)
            members["_native"] = amend(*arrays, np.array(seed, object), *masks)
        members["birth_probability"] = birth
        members["survival_probability"] = survival
        members["update_probability"] = update
        members["flip_probability"] = flip
        members["noise_seed"] = noise_seed
        members["keep_dead"], members["keep_alive"] = kept
        members["fields"] = fields

    def __getstate__(self) -> dict[str, Any]:
        state = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        if not states_seed(self):
            del state["noise_seed"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        Perturbation.__init__(self, **state)

    if TYPE_CHECKING:

        @property
        def _native(self) -> _core.Perturbation | NDArray[Any]: ...


def native_perturbation(perturbation: Perturbation | None) -> _core.Perturbation:
    if perturbation is None:
        return NO_PERTURBATION
    if not isinstance(perturbation, Perturbation):
        raise TypeError(f"perturbation must be a Perturbation, not {type(perturbation).__name__}")
    native = perturbation._native
    if type(native) is not _core.Perturbation:
        raise ValueError("arrays of probabilities are for many boards; one board takes numbers")
    return native


def states_seed(perturbation: Perturbation | None) -> bool:
    return perturbation is not None and not isinstance(perturbation.noise_seed, _Unstated)


def without_seed(perturbation: Perturbation | None) -> Perturbation | None:
    if perturbation is None or not states_seed(perturbation):
        return perturbation
    return dataclasses.replace(perturbation, noise_seed=_NO_SEED)


def keeping_seed(
    given: Perturbation | None, own: _core.Perturbation, rule: _core.Rule
) -> _core.Perturbation:
    """So that a new field or mask does not make runs with different seeds alike."""
    native = native_perturbation(given)
    if states_seed(given) or not rule.has_chance():
        return native
    return native.amended(*native.noise()[:4], own.noise()[4], None, None)


def native_perturbations(perturbations: object) -> NDArray[Any]:
    """An array, to be broadcast over the boards."""
    if isinstance(perturbations, Perturbation):
        return np.asarray(perturbations._native, object)
    return np.asarray(np.frompyfunc(native_perturbation, 1, 1)(np.asarray(perturbations, object)))


def _frozen(values: Any) -> Any:
    return tuple(map(_frozen, values)) if isinstance(values, list) else values


def wrap(native: _core.Pattern) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._native = native
    return pattern


def native_pattern(cells: ArrayLike | Bits | None, rule: _core.Rule | None = LIFE) -> _core.Pattern:
    """An array is read under `rule`, and with None it may have any states."""
    if type(cells) is np.ndarray and cells.dtype in READABLE and rule is LIFE:
        return _core.pattern_of(cells, rule)
    if cells is None:
        return _NO_CELLS
    if isinstance(cells, Cells):
        return cells._snapshot()
    return _core.pattern_of(source(cells, rule), rule)


def pattern_of_unknown_rule(cells: ArrayLike | Bits | None) -> _core.Pattern:
    """Reads an array under Life, with a warning if it seems to hold states."""
    if isinstance(cells, Cells | Bits | None):
        return native_pattern(cells)
    array = readable(array_of(cells))
    last = array.max(initial=0)
    if 1 < last < 256 and ((array != 0) & (array != last)).any() and not (array % 1).any():
        warnings.warn(
            "every nonzero element is taken as alive; to keep the states, pass "
            "tilelife.Pattern(array, rule=...), or else pass array != 0",
            stacklevel=3,
        )
    return _core.pattern_without_rule(array)


def _amended_topology(
    own: _core.Pattern, boundary: str | None, size: Size | None
) -> _core.Topology:
    if boundary is None:
        boundary = own.boundary() if own.topology() else "dead"
    boundary = _core.boundary_name(text("boundary", boundary))
    wanted = own.size() if size is None else sides("size", size)
    if (boundary, wanted) == (own.boundary(), own.size()):
        return _core.Topology(own.topology())  # With its shifts and twists.
    if size is None and boundary == "infinite":
        return _core.Topology("")
    if size is None and not all(wanted):
        wanted = own.drawn_size()
        if own.topology() or not all(wanted):
            raise ValueError(f"the boundary {boundary} needs a size")
    return _core.Topology(boundary, wanted)
