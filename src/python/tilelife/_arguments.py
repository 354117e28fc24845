"""Checks arguments, and turns them into what the compiled module takes."""

import numbers
import types
from typing import Any, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._bits import Bits
from ._rules import rule_text

Size = SupportsIndex | tuple[SupportsIndex, SupportsIndex]

count = _core.count
point = _core.point

#: The element types that the library reads as they are.
READABLE = frozenset(map(np.dtype, "?bBhHiIlLqQfd"))


class LimitError(OverflowError, MemoryError):
    """The work would pass the coordinate, generation or memory limit."""

    __module__ = "tilelife"


def require_memory(size: int, what: str, extent: object) -> None:
    """Asking for the limit takes a system call, which small arrays are spared."""
    if size > 2**20 and size > _core.default_max_memory():
        raise LimitError("memory cannot hold " + what.format(extent))


def sides(name: str, size: Size) -> tuple[int, int]:
    width, height = size if isinstance(size, (tuple, list)) else (size, size)
    return count(name, width), count(name, height)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def array_of(cells: ArrayLike) -> NDArray[Any]:
    """The caller's own memory if it is an array, whatever its type."""
    array = np.asarray(cells)
    if array.ndim == 0 and array.dtype.kind == "O" and hasattr(cells, "__dlpack__"):
        array = np.from_dlpack(cast(Any, cells))
    kind = array.dtype.kind
    if kind not in "biuf" and not (
        kind == "O" and all(isinstance(cell, numbers.Real) for cell in array.flat)
    ):
        raise TypeError(f"cells must be booleans or real numbers, not {array.dtype}")
    return array


def readable(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, unless the library cannot read its type. The values stay the same."""
    if array.dtype in READABLE:
        return array
    if array.dtype.kind != "O" and array.itemsize <= 8:
        return array.astype(np.promote_types(array.dtype, "f" if array.dtype.kind == "f" else "?"))
    with np.errstate(invalid="ignore"):
        floats = array.clip(-(2**53), 2**53).astype(float)
    return np.where(floats == array, floats, np.nan)  # That is alive, but no state.


def signed(array: NDArray[Any], rule: _core.Rule | None) -> NDArray[Any]:
    """The library takes bytes as unsigned, so it could take a negative one for a high state."""
    is_ambiguous = array.dtype.char == "b" and (rule is None or rule.states() > 128)
    return array.astype(np.int16) if is_ambiguous else array


def source(cells: ArrayLike | Bits, rule: _core.Rule | None) -> NDArray[Any] | Bits:
    if type(cells) is np.ndarray and cells.dtype in READABLE:
        return signed(cells, rule)
    return cells if isinstance(cells, Bits) else signed(readable(array_of(cells)), rule)


def destination(out: NDArray[Any] | Bits, name: str = "out") -> NDArray[Any] | Bits:
    if isinstance(out, (np.ndarray, Bits)):
        return out
    if not hasattr(out, "__dlpack__"):
        raise TypeError(f"{name} must be a NumPy array or offer DLPack, not {type(out).__name__}")
    return _writable_view(out)


def counters(name: str, out: NDArray[Any] | Bits) -> NDArray[Any]:
    """An array for counts. The library would take booleans for bytes."""
    array = destination(out, name)
    if isinstance(array, Bits) or array.dtype.kind == "b":
        raise ValueError(f"{name} holds one bit a cell, which is too narrow for counts")
    return array


def indices(name: str, values: ArrayLike) -> NDArray[np.int64]:
    """As int64 without gaps. The same array, if it is that."""
    array = np.asarray(values)
    if array.dtype == np.int64 and array.flags.carray:
        return array
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers of up to 64 bits, not {array.dtype}")
    return array.astype(np.int64, order="C")


def _writable_view(tensor: Any) -> NDArray[Any]:
    """NumPy makes its view read-only unless both it and the producer are recent, so ask DLPack."""
    try:
        try:
            capsule = tensor.__dlpack__(max_version=(1, 0))
        except TypeError:  # A producer from before DLPack 1.0.
            capsule = tensor.__dlpack__()
    except BufferError as error:
        raise ValueError(f"out is read-only, or cannot be shared: {error}") from error
    if not _core.is_writable_dlpack(capsule):
        raise ValueError("out is read-only")
    view = np.from_dlpack(tensor)
    interface = view.__array_interface__ | {"data": (view.ctypes.data, False)}
    return np.asarray(types.SimpleNamespace(__array_interface__=interface, owner=view))


def choice(name: str, value: str, choices: tuple[str, ...]) -> int:
    if value not in choices:
        hint = _core.suggestion(str(value), choices)
        raise ValueError(f"unknown {name} {value!r}{hint}; choose from {', '.join(choices)}")
    return choices.index(value)


def split_rule(
    rule: str, boundary: str | None, size: Size | None, topology: str | None = None
) -> tuple[str, _core.Topology | None]:
    """Takes a grid such as ":T64,48" off a rule. The other arguments must agree with that grid."""
    name, colon, suffix = rule_text(rule).partition(":")
    if not colon:
        return rule, None
    grid = _core.Topology(colon + suffix)
    require_agreement(grid, boundary, size)
    if topology is not None and topology_from(topology).suffix() != grid.suffix():
        raise ValueError(f"the topology {topology} contradicts the grid in the rule {rule}")
    return name, grid


def require_agreement(grid: _core.Topology, boundary: str | None, size: Size | None) -> None:
    if boundary is not None and _core.boundary_name(text("boundary", boundary)) != grid.boundary():
        raise ValueError(f"the boundary {boundary} contradicts the grid {grid.suffix()!r}")
    if size is not None and sides("size", size) != grid.size():
        raise ValueError(f"the size {size} contradicts the grid {grid.suffix()!r}")


def boundary_of_array(grid: _core.Topology) -> str:
    """Arrays take their edges by name, which says nothing of a shift."""
    if grid.suffix() != _core.Topology(grid.boundary(), grid.size()).suffix():
        raise ValueError(f"an array cannot lie on the grid {grid.suffix()}; use a Universe")
    return grid.boundary()


def topology_from(topology: str) -> _core.Topology:
    return _core.Topology(text("topology", topology))
