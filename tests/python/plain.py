"""Life by the book, in NumPy."""

import numpy as np

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def soup(height, width):
    return (np.random.default_rng(1).random((height, width)) < 0.37).astype(np.uint8)


def future(cells, generations=1, boundary="dead", births=(3,)):
    cells = np.asarray(cells) != 0
    height, width = cells.shape
    for _ in range(generations):
        padded = np.pad(cells.astype(np.uint8), 1, "wrap" if boundary == "torus" else "constant")
        around = sum(padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)) - cells
        cells = np.where(cells, (around == 2) | (around == 3), np.isin(around, births))
    return cells.astype(np.uint8)
