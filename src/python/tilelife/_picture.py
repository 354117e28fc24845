"""The picture that a notebook shows for a pattern."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from . import _core

_MOST_PIXELS = 512
_LARGEST_CELL = 16
_Box = tuple[int, int, int, int]


def _shares(pattern: _core.Pattern, box: _Box, zoom_out: int) -> NDArray[np.float32]:
    x, y, width, height = box
    shares = np.empty([max(1, -(-length >> zoom_out)) for length in (height, width)], np.float32)
    pattern.densities(x, y, zoom_out, shares)
    return shares


def _greys(pattern: _core.Pattern, box: _Box, zoom_out: int) -> NDArray[np.uint8]:
    """Live cells are dark. However little life a pixel stands for, it must show."""
    shares = _shares(pattern, box, zoom_out)
    return np.where(shares > 0, 176 * (1 - shares), 240).astype(np.uint8)


def _colours(pattern: _core.Pattern, box: _Box, zoom_out: int) -> NDArray[np.uint8]:
    """Each pixel has the colour of its commonest live state, which fades with its share of life."""
    x, y, width, height = box
    left, top = x % (1 << zoom_out), y % (1 << zoom_out)  # The library's blocks are aligned.
    shares = _shares(pattern, (x - left, y - top, width + left, height + top), zoom_out)
    rows, columns = shares.shape
    found = pattern.commonest_states(x >> zoom_out, y >> zoom_out, zoom_out, (columns, rows))
    palette = np.array(pattern.rule().colours())[:, None] >> np.array([16, 8, 0]) & 0xFF
    full = palette[np.frombuffer(found, np.uint8).reshape(rows, columns)]
    fading = 0.7 * (1 - shares[..., None])
    return np.asarray(np.rint(full + (palette[0] - full) * fading), np.uint8)


def picture_of(pattern: _core.Pattern) -> bytes:
    """A PNG of the board, or of the live cells on an unbounded one."""
    x, y, width, height = (0, 0, *pattern.size()) if all(pattern.size()) else pattern.bounds()
    side = max(width, height, 1)
    zoom_out = ((side - 1) // _MOST_PIXELS).bit_length()
    is_grey = pattern.rule().states() == 2
    pixels = (_greys if is_grey else _colours)(pattern, (x, y, width, height), zoom_out)
    cell = min(_LARGEST_CELL, max(1, _MOST_PIXELS // side))
    pixels = pixels.repeat(cell, 0).repeat(cell, 1)

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    unfiltered_rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (1, 0))).tobytes()
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(
            b"IHDR" + struct.pack(">IIBBBBB", *pixels.shape[1::-1], 8, 0 if is_grey else 2, 0, 0, 0)
        )
        + chunk(b"IDAT" + zlib.compress(unfiltered_rows))
        + chunk(b"IEND")
    )
