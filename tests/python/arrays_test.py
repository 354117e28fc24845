"""tilelife.step."""

import base64
import tracemalloc

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from numpy.testing import assert_array_equal
from plain import GLIDER, future, soup

import tilelife

NATIVE = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "q", "f4", "f8"]
WINDOWS = [np.s_[2:13, 3:73], np.s_[22:0:-2, 140:0:-2]]


@pytest.mark.parametrize("dtype", [*NATIVE, ">i4", ">f8", "f2", "g", "O"])
@pytest.mark.parametrize("order", "CF")
def test_the_result_has_the_same_shape_and_type(dtype, order):
    given = (soup(11, 70) * 6).astype(dtype, order=order)
    given.flags.writeable = False
    result = tilelife.step(given, 3, rule="B36/S23", boundary="torus")
    assert result.dtype == given.dtype
    assert_array_equal(result, future(given, 3, "torus", births=(3, 6)))


def test_nested_lists_are_stepped():
    result = tilelife.step([*GLIDER, [0, 0, 0]])
    assert result.tolist() == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    assert tilelife.step([[True] * 2] * 2).dtype == bool
    assert tilelife.step([[]], 10**15).shape == (1, 0)


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("order", "CF")
def test_in_place_nothing_outside_a_window_is_touched(window, order):
    field = np.full((24, 150), 7.0, order=order)
    field[window] = soup(11, 70)
    expected = field.copy()
    expected[window] = future(soup(11, 70), 5)
    cells = field[window]
    assert tilelife.step(cells, 5, out=cells) is cells
    assert_array_equal(field, expected)


def test_in_place_makes_no_copy():
    cells = soup(500, 1000)
    tracemalloc.start()
    tilelife.step(cells, out=cells)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < cells.nbytes / 10


def test_an_unaligned_field_of_a_record_is_stepped():
    sites = np.zeros((11, 70), [("flag", "u1"), ("alive", "i8")])
    sites["flag"] = 9
    tilelife.step(soup(11, 70), out=sites["alive"])
    assert_array_equal(sites["alive"], future(soup(11, 70)))
    assert_array_equal(sites["flag"], 9)


@pytest.mark.parametrize("order", "CF")
def test_x_is_the_second_index(order):
    copy_west = np.packbits([index >> 5 & 1 for index in range(512)])
    rule = "MAP" + base64.b64encode(copy_west).decode()
    cells = np.asarray(soup(11, 70), order=order)
    for generations in (1, 2, 1_000_003):  # The last is long enough to be made interruptible.
        result = tilelife.step(cells, generations, rule=rule, boundary="torus")
        assert_array_equal(result, np.roll(cells, generations, axis=1))


def test_bad_arguments_are_refused_with_the_array_untouched():
    cells = np.full((6, 8), 3, np.int32)
    locked = cells.view()
    locked.flags.writeable = False
    for error, cause, given, keywords in [
        (ValueError, "3-D", cells.reshape(2, 3, 8), {"ghosts": 1}),
        (ValueError, "1-D", cells[0], {}),
        (ValueError, "0-D", 5, {}),
        (ValueError, "read-only", cells, {"out": locked}),
        (ValueError, "overlap", cells[1:], {"out": cells[:-1]}),
        (ValueError, "overlap", cells[1:], {"out": cells[:-1], "generations": 10**15}),
        (ValueError, "overlap", cells, {"out": as_strided(cells, strides=(0, 4))}),
        (ValueError, "overflow", cells, {"out": as_strided(cells, strides=(2**62, 4))}),
        (ValueError, "8x6", cells, {"out": np.empty((8, 6))}),
        (ValueError, "negative", cells, {"out": cells, "generations": -1}),
        (ValueError, "B9", cells, {"out": cells, "rule": "B9"}),
        (ValueError, "torus", cells, {"out": cells, "boundary": "wrap"}),
        (ValueError, "infinite", cells, {"out": cells, "boundary": "infinite"}),
        (ValueError, "packed", cells, {"out": cells, "engine": "fast"}),
        (OverflowError, "2\\^62", cells, {"out": cells, "generations": 2**63}),
        (OverflowError, "too large", cells, {"out": cells, "generations": 2**64}),
        (TypeError, "integer", cells, {"out": cells, "generations": 1.5}),
        (TypeError, "string", cells, {"out": cells, "rule": 23}),
        (TypeError, "real numbers", [["0", "1"]], {}),
        (TypeError, "real numbers", [[0, None]], {}),
        (TypeError, "real numbers", cells * 1j, {}),
        (TypeError, "NumPy array", GLIDER, {"out": GLIDER}),
        (TypeError, "native", cells, {"out": cells.view(">i4")}),
    ]:
        with pytest.raises(error, match=cause):
            tilelife.step(given, **keywords)
        assert_array_equal(cells, 3)
    with pytest.raises(ValueError, match="inhomogeneous"):
        tilelife.step([[0, 1], [1]])


@pytest.mark.parametrize(
    "view",
    [
        np.broadcast_to(1, (6, 8)),
        np.broadcast_to(soup(1, 8), (6, 8)),
        np.broadcast_to(soup(6, 1), (6, 8))[::-1],
        sliding_window_view(soup(1, 13)[0], 8),
    ],
)
def test_an_array_whose_cells_share_memory_can_be_read(view):
    cells, both = view.copy(), np.broadcast_to(view, (2, 6, 8))
    assert_array_equal(tilelife.step(view), future(cells, 1))
    assert_array_equal(tilelife.step(both), [future(cells, 1)] * 2)
    assert_array_equal(tilelife.step(view, ghosts=1)[1:-1, 1:-1], future(cells, 1)[1:-1, 1:-1])
    life, batch = tilelife.Universe(size=(8, 6)), tilelife.Batch(np.zeros((2, 6, 8)))
    life.write(0, 0, view)
    batch[1] = view
    held = tilelife.Perturbation(keep_dead=view, fields={"food": view})
    for read in life, batch[1], tilelife.Universe(view), held.keep_dead, held.fields["food"]:
        assert_array_equal(read, cells)
    assert_array_equal(tilelife.Batch(both), both)
    assert batch.distance(view).tolist() == [cells.sum(), 0]


def test_broadcast_bits_are_read_and_a_vast_broadcast_is_refused():
    bits = tilelife.Bits(np.broadcast_to(np.uint8(0xC0), (3, 2)))
    assert_array_equal(tilelife.Pattern(bits), [[1, 1, 0, 0, 0, 0, 0, 0] * 2] * 3)
    with pytest.raises(tilelife.LimitError, match="broadcast"):
        tilelife.step(np.broadcast_to(0, (2**24, 2**24)), out=np.empty((1, 1)))


def test_a_grid_in_the_rule_must_be_the_arrays():
    cells = soup(6, 8)
    assert_array_equal(tilelife.step(cells, 3, rule="B3/S23:T8,6"), future(cells, 3, "torus"))
    for cause, keywords in [
        ("not the grid", {"rule": "B3/S23:T6,8"}),
        ("contradicts", {"rule": "B3/S23:T8,6", "boundary": "dead"}),
        ("use a Universe", {"rule": "B3/S23:T8+1,6"}),
    ]:
        with pytest.raises(ValueError, match=cause):
            tilelife.step(cells, **keywords)


class Foreign:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_an_array_may_offer_only_dlpack():
    cells = soup(6, 8).astype(np.int32)
    assert_array_equal(tilelife.step(Foreign(cells)), future(cells))
    assert tilelife.Pattern(Foreign(cells)) == tilelife.Pattern(cells)
    tilelife.step(cells, out=Foreign(cells))
    assert_array_equal(cells, future(soup(6, 8)))


class OldProducer(Foreign):
    """It knows nothing of DLPack's versions, so NumPy takes its memory for read-only."""

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


def test_out_may_come_from_an_old_producer_of_dlpack():
    cells, field = soup(6, 8), np.full((2, 6, 16), 7, np.float32)
    tilelife.step(cells, out=OldProducer(field[0, :, ::2]))
    tilelife.Universe(cells).read(out=OldProducer(field[1, :, ::2]))
    assert_array_equal(field[:, :, ::2], [future(cells), cells])
    tilelife.step([cells] * 2, 2, out=OldProducer(field[:, :, 1::2]))
    assert_array_equal(field[:, :, 1::2], [future(cells, 2)] * 2)


@pytest.mark.parametrize("producer", [Foreign, OldProducer])
def test_read_only_memory_is_not_written_through_dlpack(producer):
    locked = np.full((6, 8), 7)
    locked.flags.writeable = False
    with pytest.raises((ValueError, TypeError), match="read-only|writeable"):  # NumPy 1.23's own.
        tilelife.step(soup(6, 8), out=producer(locked))
    assert_array_equal(locked, 7)
