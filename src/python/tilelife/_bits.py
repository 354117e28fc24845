"""The caller's own arrays of bits."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Bits:
    """Marks a 2-D array of unsigned integers as rows of `width` bits. It makes no copy.

    It can stand wherever cells are read from or written to an array. By default every bit of a row
    is a cell. An array of uint8 is in the order of `numpy.packbits`, whose default is "big". In
    wider integers the leftmost cell is bit 0, which is the order "little".
    """

    __module__ = "tilelife"
    __slots__ = ("array", "bitorder", "width")
    ndim = 2

    def __init__(
        self, array: NDArray[Any], width: int | None = None, bitorder: str | None = None
    ) -> None:
        if not isinstance(array, np.ndarray) or array.dtype.kind != "u":
            raise TypeError("bits must be held in a NumPy array of unsigned integers")
        if array.ndim != 2:
            raise ValueError(f"an array of bits must be 2-D, but is {array.ndim}-D")
        orders = ("big", "little") if array.itemsize == 1 else ("little",)
        if bitorder is not None and bitorder not in orders:
            raise ValueError(f"the order of bits in {array.dtype} is {' or '.join(orders)}")
        most = 8 * array.itemsize * array.shape[1]
        self.array = array
        self.width = most if width is None else operator.index(width)
        self.bitorder = bitorder or orders[0]
        if not 0 <= self.width <= most:
            raise ValueError(f"the array's rows hold up to {most} bits, not {width}")

    @property
    def shape(self) -> tuple[int, int]:
        """In cells: (height, width)."""
        return self.array.shape[0], self.width

    def copy(self) -> Bits:
        return Bits(self.array.copy(), self.width, self.bitorder)

    def __repr__(self) -> str:
        return f"tilelife.Bits({self.array!r}, {self.width}, {self.bitorder!r})"
