"""Cells in the library's own memory."""

import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import (
    LimitError,
    Size,
    array_of,
    count,
    options_from,
    point,
    readable,
    rule_from,
    sides,
    split_rule,
    text,
    topology_from,
)

_PICKLE_VERSION = 1
_Self = TypeVar("_Self", bound="Cells")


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
        """Exact, however large."""
        return int(self._native.population())

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the live cells, if there are any."""
        box = Box(*self._native.bounds())
        return box if box.width else None

    @property
    def digest(self) -> int:
        """A hash of the live cells' coordinates, the same in every release."""
        return self._native.digest()

    @property
    def rule(self) -> str:
        return self._native.rule()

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

    def live_cells(self) -> NDArray[np.int64]:
        """One row (x, y) for each, in reading order."""
        return np.frombuffer(self._native.live_cells(), np.int64).reshape(-1, 2)

    def read(
        self, box: tuple[int, int, int, int] | None = None, *, dtype: DTypeLike = np.uint8
    ) -> NDArray[Any]:
        """A copy of (x, y, width, height): by default the board, or if unbounded its live cells."""
        if box is None:
            box = (0, 0, *self.size) if all(self.size) else self._native.bounds()
        x, y, width, height = box
        width, height = sides("the box's size", (width, height))
        if width * height * np.dtype(dtype).itemsize > _core.default_max_memory():
            raise LimitError(f"memory cannot hold a {width}x{height} array; read a smaller box")
        array = np.empty((height, width), dtype)
        self._native.read(*point(x, y), array)
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the cells are packed, so an array of them is always a copy")
        return self.read().astype(np.uint8 if dtype is None else dtype, copy=False)

    def _start_from(self, pattern: _core.Pattern, options: tuple[str, int, int] | None) -> None:
        self._native = (
            pattern if options is None else _core.Universe(pattern, options_from(*options))
        )

    def _parts(self) -> tuple[_core.Pattern, tuple[str, int, int] | None]:
        """The present cells, and the options of a Universe."""
        if isinstance(self._native, _core.Pattern):
            return self._native, None
        return self._native.snapshot(), self._native.options()

    def __copy__(self: _Self) -> _Self:  # noqa: PYI019 - Self needs Python 3.11.
        other = object.__new__(type(self))
        other._start_from(*self._parts())
        getattr(other, "__dict__", {}).update(getattr(self, "__dict__", {}))  # Of a subclass.
        return other

    def __deepcopy__(self: _Self, memo: dict[int, Any]) -> _Self:  # noqa: PYI019
        other = memo[id(self)] = self.__copy__()
        getattr(other, "__dict__", {}).update(copy.deepcopy(getattr(self, "__dict__", {}), memo))
        return other

    def __getstate__(self) -> tuple[Any, ...]:
        """A stored format, which later releases must read."""
        pattern, options = self._parts()
        return _PICKLE_VERSION, pattern.serialize(), options, getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise ValueError(f"a later tilelife made this pickle, of version {state[0]}; upgrade")
        _, data, options, attributes = state
        self._start_from(_core.Pattern.deserialize(data), options)
        getattr(self, "__dict__", {}).update(attributes)

    def __repr__(self) -> str:
        return (
            f"<tilelife.{type(self).__name__} {self.rule}{self.topology}, "
            f"generation {self.generation}, population {self.population}>"
        )


class Pattern(Cells):
    """Cells that never change, with a rule, a topology and a generation.

    An array becomes a board of its size with dead edges, and None the empty plane. The keywords
    replace what `cells` say, and the cells are centred on a board of another size. `size` is
    (width, height) or a square's side. `topology` is a grid suffix, instead of size and boundary,
    and `rule` may end in one. Patterns are equal if their cells, rule, topology and generation are.
    """

    __module__ = "tilelife"  # Pickles hold this name.
    __slots__ = ()
    _native: _core.Pattern

    def __init__(
        self,
        cells: ArrayLike | None = None,
        *,
        rule: str | None = None,
        boundary: str | None = None,
        size: Size | None = None,
        topology: str | None = None,
    ) -> None:
        native = native_pattern(cells)
        grid = None
        if rule is not None:
            rule, grid = split_rule(rule, boundary, size, topology)
            native = native.with_rule(rule_from(rule))
        if grid is not None:
            native = native.centred_on(grid)
        elif topology is not None:
            if size is not None or boundary is not None:
                raise ValueError("a topology has its own size and boundary")
            native = native.centred_on(topology_from(topology))
        elif size is not None or boundary is not None:
            native = native.centred_on(_amended_topology(native, boundary, size))
        self._native = native

    def __eq__(self, other: object) -> bool:
        return self._native.equals(other._native) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.digest, self.rule, self.topology, self.generation))

    @staticmethod
    def soup(width: int, height: int, density: float, seed: int = 0) -> "Pattern":
        """A board with dead edges, whose cells depend on (seed, density, x, y) alone."""
        size = sides("the size", (width, height))
        return wrap(_core.Pattern.soup(*size, float(density), count("seed", seed)))


class Universe(Cells):
    """Cells that evolve. It starts from `Pattern(cells, ...)`.

    `engine`, `threads` and `max_memory`, in bytes, never change a result; 0 leaves a number to the
    library. Threads that share a universe take turns. A copy evolves on its own.
    """

    __module__ = "tilelife"
    __slots__ = ()
    _native: _core.Universe

    def __init__(
        self,
        cells: ArrayLike | None = None,
        *,
        rule: str | None = None,
        boundary: str | None = None,
        size: Size | None = None,
        topology: str | None = None,
        engine: str = "auto",
        threads: int = 0,
        max_memory: int = 0,
    ) -> None:
        start = Pattern(cells, rule=rule, boundary=boundary, size=size, topology=topology)
        self._native = _core.Universe(start._native, options_from(engine, threads, max_memory))

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C or an error the cells hold a whole generation; `generation` says which."""
        self._native.step(count("generations", generations))

    def get(self, x: int, y: int) -> bool:
        """Cells off the board are dead."""
        return self._native.get(*point(x, y))

    def set(self, x: int, y: int, alive: bool = True) -> None:
        self._native.set(*point(x, y), bool(alive))

    def write(self, x: int, y: int, array: ArrayLike) -> None:
        """Replaces the rectangle whose top-left cell is (x, y)."""
        self._native.write(*point(x, y), readable(array_of(array)))

    def place(self, x: int, y: int, cells: ArrayLike) -> None:
        """Brings the live cells of a pattern, a universe or an array, moved by (x, y), to life."""
        self._native.place(*point(x, y), native_pattern(cells))

    def snapshot(self) -> Pattern:
        """The present state, which later changes leave alone."""
        return Pattern(self)

    @property
    def engine(self) -> str:
        """What really ran in the last step."""
        return self._native.engine()

    @property
    def threads(self) -> int:
        """How many really ran in the last step."""
        return self._native.threads()


def wrap(native: _core.Pattern) -> Pattern:
    pattern = Pattern()
    pattern._native = native
    return pattern


def native_pattern(cells: ArrayLike | None) -> _core.Pattern:
    if cells is None:
        return _core.Pattern()
    if isinstance(cells, Pattern):
        return cells._native
    if isinstance(cells, Universe):
        return cells._native.snapshot()
    return _core.Pattern(readable(array_of(cells)))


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
        raise ValueError(f"the boundary {boundary} needs a size")
    return _core.Topology(boundary, wanted)
