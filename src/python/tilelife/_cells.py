"""Cells in the library's own memory."""

import copy
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import (
    LimitError,
    Size,
    choice,
    count,
    destination,
    options_from,
    point,
    rule_from,
    sides,
    source,
    split_rule,
    text,
    topology_from,
)
from ._bits import Bits
from ._perturbation import Perturbation, native_perturbation
from ._picture import picture_of

_PICKLE_VERSION = 2  # It adds a perturbation. Cells that have none still write version 1.
_OPERATIONS = ("and", "or", "xor", "and_not")
_MEASURES = ("population", "births", "deaths", "bounds")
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
        self,
        box: tuple[int, int, int, int] | None = None,
        *,
        dtype: DTypeLike = np.uint8,
        out: NDArray[Any] | Bits | None = None,
    ) -> NDArray[Any]:
        """A copy of (x, y, width, height): by default the board, or if unbounded its live cells.

        With `out`, which has the box's shape, the cells go there. For Bits, it returns their array.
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
        if box is None:
            box = (0, 0, *self.size) if all(self.size) else self._native.bounds()
        x, y, width, height = box
        width, height = (-(-length // side) for length in sides("the box's size", (width, height)))
        if out is not None:
            out = destination(out)
            if out.shape != (height, width):
                raise ValueError(f"out must have the shape {(height, width)}, but has {out.shape}")
        elif width * height * np.dtype(dtype).itemsize > _core.default_max_memory():
            raise LimitError(f"memory cannot hold a {width}x{height} array; read a smaller box")
        return *point(x, y), np.empty((height, width), dtype) if out is None else out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the cells are packed, so an array of them is always a copy")
        return self.read().astype(np.uint8 if dtype is None else dtype, copy=False)

    def _start_from(
        self, pattern: _core.Pattern, options: tuple[str, int, int, int] | None
    ) -> None:
        self._native = (
            pattern if options is None else _core.Universe(pattern, options_from(*options))
        )

    def _parts(self) -> tuple[_core.Pattern, tuple[str, int, int, int] | None]:
        """The present cells, and the options of a Universe."""
        if isinstance(self._native, _core.Pattern):
            return self._native, None
        return self._native.snapshot(), self._native.options()

    def _perturb(self, perturbation: Perturbation | None) -> None:
        """Only a Universe has one."""

    def __copy__(self: _Self) -> _Self:  # noqa: PYI019 - Self needs Python 3.11.
        other = object.__new__(type(self))
        other._start_from(*self._parts())
        other._perturb(getattr(self, "_perturbation", None))
        getattr(other, "__dict__", {}).update(getattr(self, "__dict__", {}))  # Of a subclass.
        return other

    def __deepcopy__(self: _Self, memo: dict[int, Any]) -> _Self:  # noqa: PYI019
        other = memo[id(self)] = self.__copy__()
        getattr(other, "__dict__", {}).update(copy.deepcopy(getattr(self, "__dict__", {}), memo))
        return other

    def __getstate__(self) -> tuple[Any, ...]:
        """A stored format, which later releases must read."""
        pattern, options = self._parts()
        state = pattern.serialize(), options, getattr(self, "__dict__", {})
        perturbation = getattr(self, "_perturbation", None)
        return (1, *state) if perturbation is None else (_PICKLE_VERSION, *state, perturbation)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] not in (1, _PICKLE_VERSION):
            raise ValueError(f"a later tilelife made this pickle, of version {state[0]}; upgrade")
        _, data, options, attributes = state[:4]
        self._start_from(_core.Pattern.deserialize(data), options)
        self._perturb(state[4] if state[0] > 1 else None)
        getattr(self, "__dict__", {}).update(attributes)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        return picture_of(self._parts()[0])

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
        cells: ArrayLike | Bits | None = None,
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
    library. `device` is where the engine "gpu" runs, as an index of `available_devices()`.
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
        engine: str = "auto",
        threads: int = 0,
        max_memory: int = 0,
        device: int = 0,
        perturbation: Perturbation | None = None,
    ) -> None:
        start = Pattern(cells, rule=rule, boundary=boundary, size=size, topology=topology)
        self._native = _core.Universe(
            start._native, options_from(engine, threads, max_memory, device)
        )
        self._perturb(perturbation)

    def _perturb(self, perturbation: Perturbation | None) -> None:
        if perturbation is not None:
            self.perturbation = perturbation

    @property
    def perturbation(self) -> Perturbation | None:
        """The noise and fixed cells. It may be replaced between steps."""
        return getattr(self, "_perturbation", None)

    @perturbation.setter
    def perturbation(self, perturbation: Perturbation | None) -> None:
        self._native.set_perturbation(native_perturbation(perturbation))
        self._perturbation = perturbation

    def step(self, generations: int = 1) -> None:
        """After Ctrl-C or an error the cells hold a whole generation; `generation` says which."""
        self._native.step(count("generations", generations))

    def record(
        self, generations: int, every: int = 1, columns: Iterable[str] = ("population",)
    ) -> dict[str, NDArray[np.int64]]:
        """Steps, and returns measures of the present generation and of every `every`-th after it.

        The columns are "generation", "population", "births", "deaths" and "bounds", whose rows are
        (x, y, width, height). Births and deaths belong to the one step that made the row's
        generation, and are 0 in the first row.
        """
        names = columns.split(",") if isinstance(columns, str) else list(columns)
        for name in names:
            choice("column", name, ("generation", *_MEASURES))
        generations, every = count("generations", generations, 62), count("every", every, 62)
        if every == 0:
            raise ValueError("every must be at least 1")
        rows = generations // every + 1
        if rows * 8 * len(names) > _core.default_max_memory():
            raise LimitError(f"memory cannot hold {rows} rows; record less often")
        first = self.generation
        tables = {name: np.empty((rows, 4 if name == "bounds" else 1), np.int64) for name in names}
        self._native.record(every, rows, [tables.get(name) for name in _MEASURES])
        self._native.step(generations % every)
        if "generation" in tables:
            tables["generation"][:, 0] = first + every * np.arange(rows)
        return {name: table if name == "bounds" else table[:, 0] for name, table in tables.items()}

    def get(self, x: int, y: int) -> bool:
        """Cells off the board are dead."""
        return self._native.get(*point(x, y))

    def set(self, x: int, y: int, alive: bool = True) -> None:
        self._native.set(*point(x, y), bool(alive))

    def write(self, x: int, y: int, array: ArrayLike | Bits) -> None:
        """Replaces the rectangle whose top-left cell is (x, y)."""
        self._native.write(*point(x, y), source(array))

    def place(self, x: int, y: int, cells: ArrayLike | Bits) -> None:
        """Brings the live cells of a pattern, a universe or an array, moved by (x, y), to life."""
        self._native.place(*point(x, y), native_pattern(cells))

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
        return int(self._native.distance(native_pattern(cells)))

    def count_blocks(
        self,
        side: int,
        box: tuple[int, int, int, int] | None = None,
        *,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """The live cells in each of the squares of `side` cells that cover the box, as in `read`."""
        if count("side", side) == 0:
            raise ValueError("side must be at least 1")
        x, y, counts = self._array_for(box, out, np.int64, side)
        self._native.count_blocks(x, y, side, counts)
        return np.asarray(counts)

    def count_neighbours(
        self, box: tuple[int, int, int, int] | None = None, *, out: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """Like `read`, but gives the number of each cell's eight neighbours that are alive."""
        x, y, counts = self._array_for(box, out, np.uint8)
        self._native.count_neighbours(x, y, counts)
        return np.asarray(counts)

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


def wrap(native: _core.Pattern) -> Pattern:
    pattern = Pattern()
    pattern._native = native
    return pattern


def native_pattern(cells: ArrayLike | Bits | None) -> _core.Pattern:
    if cells is None:
        return _core.Pattern()
    if isinstance(cells, Pattern):
        return cells._native
    if isinstance(cells, Universe):
        return cells._native.snapshot()
    return _core.Pattern(source(cells))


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
