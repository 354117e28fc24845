"""The fields of a perturbation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import READABLE, array_of, text


class StoredField:
    """A field as the library holds it. It never changes, and `numpy.asarray` makes a copy."""

    __slots__ = ("_name", "_owner")

    def __init__(self, owner: _core.Perturbation, name: str) -> None:
        self._owner, self._name = _core.Perturbation().sharing_field(name, owner, name), name

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a field is packed, so an array of it is always a copy")
        array = np.empty(self._owner.field_size(self._name)[::-1], np.float32)
        self._owner.read_field(self._name, array)
        return array.astype(float if dtype is None else dtype, copy=False)

    def __repr__(self) -> str:
        return "<a field of {}x{} cells>".format(*self._owner.field_size(self._name))


class Fields(Mapping[str, ArrayLike]):
    """Fields by name, as a value."""

    __slots__ = ("native",)

    def __init__(self, given: Mapping[str, ArrayLike]) -> None:
        if not isinstance(given, Mapping):
            raise TypeError(f"fields must map names to arrays, not be {type(given).__name__}")
        native = _core.Perturbation()
        for name, field in given.items():
            text("a field's name", name)
            if isinstance(field, StoredField):
                native = native.sharing_field(name, field._owner, field._name)
            else:
                native = native.with_field(name, field_array(name, field))
        self.native = native

    def __getitem__(self, name: str) -> StoredField:
        if name not in self.native.fields():
            raise KeyError(name)
        return StoredField(self.native, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.native.fields())

    def __len__(self) -> int:
        return len(self.native.fields())

    def __eq__(self, other: object) -> bool:
        return self.native.equals(other.native) if isinstance(other, Fields) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """A stored format, which holds none of NumPy's objects. float32 is exact for a field."""
        arrays = {name: np.asarray(field, "<f4") for name, field in self.items()}
        return _unpickled, ({name: (a.shape, a.tobytes()) for name, a in arrays.items()},)

    def __repr__(self) -> str:
        return repr(dict(self))


def _unpickled(stored: dict[str, tuple[tuple[int, int], bytes]]) -> Fields:
    """Pickles hold this name."""
    return Fields(
        {name: np.frombuffer(data, "<f4").reshape(shape) for name, (shape, data) in stored.items()}
    )


def fields_of(native: _core.Perturbation) -> Fields:
    return Fields({name: StoredField(native, name) for name in native.fields()})


def field_array(name: str, field: ArrayLike) -> NDArray[Any]:
    array = field if type(field) is np.ndarray and field.dtype in READABLE else array_of(field)
    if array.ndim != 2 or not array.size:
        raise ValueError(f"the field {name!r} must have the board's shape, but has {array.shape}")
    return array if array.dtype in READABLE else array.astype(float)
