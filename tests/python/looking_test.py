"""Differences, and the picture for notebooks."""

import struct
import zlib

import numpy as np
from numpy.testing import assert_array_equal
from plain import GLIDER

import tilelife


def test_diff_counts_lists_and_explains():
    life = tilelife.Universe(GLIDER, boundary="infinite")
    start = life.snapshot()
    assert tilelife.diff(start, life).equal
    life.step(4)
    found = tilelife.diff(start, life, max_listed=1)
    assert (found.relation, found.shift, found.count) == ("shift", (1, 1), 8)
    assert found.first_cells == [(1, 0, True)] and "8" in str(found)
    assert tilelife.diff([[1, 1]], [[1, 0]]).only_in_a == 1
    found = tilelife.diff(tilelife.Pattern([[1, 2, 0]], rule="B2/S/C3"), [[2, 2, 1]])
    assert (found.count, found.only_in_b, found.first_states) == (2, 1, [(1, 2), (0, 1)])


def pixels_of(cells):
    png = cells._repr_png_()
    assert png.startswith(b"\x89PNG\r\n\x1a\n")
    width, height = struct.unpack(">II", png[16:24])
    rows = zlib.decompress(png[png.index(b"IDAT") + 4 :])
    return (
        np.frombuffer(rows, np.uint8)
        .reshape(height, -1)[:, 1:]
        .reshape(height, width, -1)
        .squeeze()
    )


def test_a_notebook_shows_small_huge_and_empty_patterns():
    assert_array_equal(pixels_of(tilelife.Pattern(GLIDER))[::16, ::16] == 0, GLIDER)
    life = tilelife.Universe()
    assert (pixels_of(life) > 200).all()
    life.set(-(2**40), 0)
    life.set(2**40, 2**39)
    pixels = pixels_of(life)
    assert max(pixels.shape) <= 512
    assert (pixels < 200).sum() == 2 and pixels[0, 0] == pixels[-1, -1] < 200


def test_states_have_the_colours_of_their_rule_file(tmp_path):
    path = tmp_path / "flag.rule"
    path.write_text("@RULE flag\n@TILELIFE\nB2/S/C3\n@COLORS\n0 0 0 0\n1 200 0 0\n2 0 0 100\n")
    life = tilelife.Universe([[0, 1], [2, 2]], rule=tilelife.load_rule(path), boundary="infinite")
    expected = [[(0, 0, 0), (200, 0, 0)], [(0, 0, 100), (0, 0, 100)]]
    assert_array_equal(pixels_of(life)[::16, ::16], expected)
    life.set(-(2**40) - 5, -(2**39) - 3, 1)
    pixels = pixels_of(life)
    assert pixels.any(2).sum() == 2
    assert (pixels[0, 0].tolist(), pixels[-1, -1].tolist()) == ([60, 0, 0], [0, 0, 30])


def test_states_without_colours_are_told_apart():
    pixels = pixels_of(tilelife.Pattern([range(20)] * 2, rule="B2/S/C20"))
    assert len(np.unique(pixels[0], axis=0)) == 20
