"""A rule's function called for every cell, with the random numbers that the manual defines."""

import numpy as np

EMPTY, TREE, FIRE = range(3)


def forest(cell):
    if cell.state == FIRE:
        return EMPTY
    if cell.state == TREE:
        return FIRE if cell.count(FIRE) else {FIRE: 0.02}
    return {TREE: 0.3}


def brain(cell):
    return (cell.state + 1) % 3 if cell.state else cell.count(1) == 2


def grazing(cell):
    """Its dict is not in the order of the states."""
    return {2: cell.field("food"), 1: 0.25} if cell.state == 0 else {0: 0.5}


def states(height, width, count=3, seed=1):
    return np.random.default_rng(seed).integers(count, size=(height, width), dtype=np.uint8)


def draw(key, i):
    z = (key + (i + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def random_numbers(seed, generation, shape):
    def mix(z):
        z = (z ^ z >> 16) * np.uint32(0x7FEB352D)
        z = (z ^ z >> 15) * np.uint32(0x846CA68B)
        return z ^ z >> 16

    def rotl(z, bits):
        return z << bits | z >> 32 - bits

    k = [np.uint32(draw(draw(draw(seed, 1), generation), i) % 2**32) for i in range(3)]
    y, x = np.indices(shape, np.uint32)
    b = mix(x // 32 + k[0])
    c = mix(y + k[1] + b)
    a = mix((b ^ k[2]) + c)
    c ^= a
    numbers = np.zeros(shape, np.int64)
    for _ in range(60):
        numbers = 2 * numbers + (a >> x % 32 & 1)
        a, b, c = c * np.uint32(0xC61D672B), rotl(b - a, 8), rotl(c - b, 19)
    return numbers


def offsets(neighbourhood, r):
    sees = {
        "moore": lambda x, y: True,
        "von_neumann": lambda x, y: abs(x) + abs(y) <= r,
        "hexagonal": lambda x, y: abs(x - y) <= r,
        "circular": lambda x, y: x * x + y * y <= r * r + r,
    }[neighbourhood]
    return [(x, y) for x in range(-r, r + 1) for y in range(-r, r + 1) if (x or y) and sees(x, y)]


class TorusCell:
    def __init__(self, rows, x, y, generation, neighbours, fields):
        self.rows, self.x, self.y, self.neighbours, self.fields = rows, x, y, neighbours, fields
        self.state = rows[y][x]
        self.x_odd, self.y_odd, self.generation_odd = x % 2 == 1, y % 2 == 1, generation % 2 == 1

    def at(self, dx, dy):
        row = self.rows[(self.y + dy) % len(self.rows)]
        return row[(self.x + dx) % len(row)]

    def count(self, *wanted):
        return sum(self.at(*offset) in wanted for offset in self.neighbours)

    def field(self, name):
        return round(self.fields[name][self.y, self.x] * 2**16) / 2**16


def future(
    function, cells, generations, neighbourhood="moore", radius=1, seed=0, first=0, **fields
):
    """On a torus."""
    cells = np.array(cells, np.uint8)
    neighbours = offsets(neighbourhood, radius)
    for generation in range(first, first + generations):
        rows, numbers = cells.tolist(), random_numbers(seed, generation, cells.shape)
        for y, x in np.ndindex(cells.shape):
            result = function(TorusCell(rows, x, y, generation, neighbours, fields))
            end = 0
            for state, share in sorted(result.items()) if type(result) is dict else [(result, 1)]:
                end += int(share * 2**60)
                if numbers[y, x] < end:
                    cells[y, x] = state
                    break
    return cells
