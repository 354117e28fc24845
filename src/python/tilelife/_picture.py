"""The picture that a notebook shows for a pattern."""

import struct
import zlib

import numpy as np

from . import _core

_MOST_PIXELS = 512
_LARGEST_CELL = 16


def picture_of(pattern: _core.Pattern) -> bytes:
    """A PNG of the board, or of the live cells on an unbounded one. Live cells are dark."""
    x, y, width, height = (0, 0, *pattern.size()) if all(pattern.size()) else pattern.bounds()
    side = max(width, height, 1)
    zoom_out = ((side - 1) // _MOST_PIXELS).bit_length()
    shape = [max(1, -(-length >> zoom_out)) for length in (height, width)]
    shares = np.empty(shape, np.float32)
    pattern.densities(x, y, zoom_out, shares)
    # However little life a pixel stands for, it must show.
    grey = np.where(shares > 0, 176 * (1 - shares), 240).astype(np.uint8)
    cell = min(_LARGEST_CELL, max(1, _MOST_PIXELS // side))
    grey = grey.repeat(cell, 0).repeat(cell, 1)

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    unfiltered_rows = np.pad(grey, ((0, 0), (1, 0))).tobytes()
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">IIBBBBB", *grey.shape[::-1], 8, 0, 0, 0, 0))
        + chunk(b"IDAT" + zlib.compress(unfiltered_rows))
        + chunk(b"IEND")
    )
