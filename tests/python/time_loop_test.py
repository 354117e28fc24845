"""What a simulation does between steps, against Life in NumPy."""

import numpy as np
import pytest
from plain import future, soup

import tilelife


@pytest.mark.parametrize("order", ["big", "little"])
def test_packed_bytes_are_stepped_read_and_written(order):
    cells = soup(20, 75)
    packed = tilelife.Bits(np.packbits(cells, axis=1, bitorder=order), 75, order)
    expected = np.packbits(future(cells, 3, "torus"), axis=1, bitorder=order)
    assert np.array_equal(tilelife.step(packed, 3, boundary="torus").array, expected)

    life = tilelife.Universe(packed, boundary="torus")
    life.step(9)
    life.write(0, 0, packed)
    life.step(3)
    assert life.read(out=packed) is packed.array
    assert np.array_equal(packed.array, expected)


def test_words_have_the_leftmost_cell_in_bit_zero():
    words = tilelife.Bits(np.array([[0, 0], [2**63, 3], [0, 0]], np.uint64))
    tilelife.step(words, out=words)
    assert words.array.tolist() == [[0, 1]] * 3


def test_a_block_with_ghosts_and_a_wall():
    cells = soup(30, 48)
    walled = cells.copy()
    walled[2:] = future(cells[2:], 2)
    expected = cells.copy()
    expected[2:-2, 2:-2] = walled[2:-2, 2:-2]
    assert np.array_equal(tilelife.step(cells, 2, ghosts=2, walls=["top"]), expected)

    bits = tilelife.Bits(np.packbits(cells, axis=1))
    out = tilelife.step(bits, 2, ghosts=2, walls="top", region="interior")
    tilelife.step(bits, 2, ghosts=2, walls="top", region="rim", out=out)
    assert np.array_equal(np.unpackbits(out.array, axis=1), expected)


def test_recording():
    cells = soup(20, 30)
    life = tilelife.Universe(cells)
    series = life.record(7, 3, ["generation", "population", "births", "deaths", "bounds"])
    assert life.generation == 7
    assert series["generation"].tolist() == [0, 3, 6]
    for row, generation in enumerate([0, 3, 6]):
        before, now = future(cells, max(generation - 1, 0)), future(cells, generation)
        ys, xs = np.nonzero(now)
        assert series["population"][row] == now.sum()
        assert series["births"][row] == (now > before).sum()
        assert series["deaths"][row] == (now < before).sum()
        assert series["bounds"][row].tolist() == [
            xs.min(),
            ys.min(),
            np.ptp(xs) + 1,
            np.ptp(ys) + 1,
        ]


def test_the_bounds_are_columns_too():
    glider = tilelife.Universe([[0, 1, 0], [0, 0, 1], [1, 1, 1]], boundary="infinite")
    glider.set(9, 50)  # It dies at once.
    series = glider.record(8, every=4, columns="y,generation,x,width,height")
    assert [(name, column.tolist()) for name, column in series.items()] == [
        ("y", [0, 1, 2]),
        ("generation", [0, 4, 8]),
        ("x", [0, 1, 2]),
        ("width", [10, 3, 3]),
        ("height", [51, 3, 3]),
    ]


@pytest.mark.parametrize("generations", [0, 5, 9000])
def test_occupancy_and_flips_are_added_to_the_arrays(generations):
    history = [soup(20, 30)]
    for _ in range(min(generations, 600)):
        history.append(future(history[-1]))
    while len(history) <= generations:
        assert np.array_equal(history[-1], history[-3])
        history.append(history[-2])
    history = np.array(history, int)
    occupancy, flips = np.full((20, 30), 7, np.uint16), np.zeros((20, 60), order="F")[:, ::2]
    life = tilelife.Universe(history[0])
    life.copy().accumulate(generations, flips=flips)
    life.accumulate(generations, occupancy=occupancy, flips=flips)
    assert np.array_equal(occupancy, 7 + history[1:].sum(0))
    assert np.array_equal(flips, 2 * abs(np.diff(history, axis=0)).sum(0))
    assert np.array_equal(life, history[-1]) and life.generation == generations


def test_combining_and_copying():
    a = soup(20, 30)
    b = a[::-1]
    life = tilelife.Universe(a)
    assert life.distance(b) == (a != b).sum()
    for operation, expected in {"and": a & b, "or": a | b, "xor": a ^ b, "and_not": a > b}.items():
        other = life.copy()
        other.combine(operation, tilelife.Universe(b))
        assert np.array_equal(other, expected)
    life.combine("and", [[1, 1]], (3, 4))
    assert life.population == a[4, 3:5].sum()


def test_a_soup_so_large_that_ctrl_c_is_listened_for_is_combined_whole():
    large = tilelife.Pattern.soup(17_000, 16_000, 0.5)
    life = tilelife.Universe(size=large.size, generation=3, engine="packed")
    life.place(0, 0, large)
    life.set(5, 7, not life.get(5, 7))
    assert life.distance(large) == 1
    life.combine("xor", large)
    assert (life.live_cells().tolist(), life.generation) == ([[5, 7]], 3)


def test_counts_of_blocks_and_neighbours():
    cells = soup(20, 30)
    life = tilelife.Universe(cells, boundary="torus")
    blocks = np.pad(cells, ((0, 0), (0, 2))).reshape(5, 4, 8, 4).sum((1, 3))
    assert np.array_equal(life.count_blocks(4), blocks)
    around = sum(np.roll(cells, (y - 1, x - 1), (0, 1)) for y, x in np.ndindex(3, 3)) - cells
    assert np.array_equal(life.count_neighbours(), around)
    out = np.empty((2, 5), order="F")
    life.count_neighbours((25, 0, 5, 2), out=out)
    assert np.array_equal(out, around[:2, 25:])


def test_mistakes_are_named_and_change_nothing():
    cells = soup(20, 32)
    life = tilelife.Universe(cells)
    packed = np.packbits(cells, axis=1)
    for cause, mistake in {
        "unknown column 'birth'": lambda: life.record(5, columns=["birth"]),
        "at least 1": lambda: life.record(5, 0),
        "32x20, but the other is 20x32": lambda: life.distance(cells.T),
        "give an offset": lambda: life.combine("xor", cells[1:]),
        "unknown operation 'nand'": lambda: life.combine("nand", cells),
        "must be adjacent": lambda: life.write(0, 0, tilelife.Bits(packed[:, ::2])),
        "up to 32 bits": lambda: tilelife.Bits(packed, 33),
        "uint64 is little": lambda: tilelife.Bits(np.zeros((1, 1), np.uint64), bitorder="big"),
        "must have the shape": lambda: life.read(out=np.empty((20, 31))),
        "occupancy holds one bit": lambda: life.accumulate(1, np.zeros((20, 32), bool)),
        "out holds one bit": lambda: life.count_neighbours(out=np.zeros((20, 32), bool)),
        "wider type": lambda: life.accumulate(300, flips=np.zeros((20, 32), np.uint8)),
        "flips is 20x32": lambda: life.accumulate(1, flips=np.zeros((32, 20))),
        "need ghosts": lambda: tilelife.step(cells, walls=["top"]),
    }.items():
        with pytest.raises(ValueError, match=cause):
            mistake()
    assert life.snapshot() == tilelife.Pattern(cells)


def test_masks_at_the_extremes():
    cells = np.asfortranarray(soup(20, 30))
    nothing = tilelife.Perturbation(keep_dead=np.zeros((20, 30)))
    assert np.array_equal(
        tilelife.step(cells, 2, engine="bytes", perturbation=nothing), future(cells, 2)
    )
    with pytest.raises(tilelife.LimitError):
        tilelife.Perturbation(keep_dead=tilelife.Pattern.soup(10**8, 10**8, 0.5))
