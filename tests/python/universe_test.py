"""Patterns, universes and files."""

import os
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import GLIDER, future, soup

import tilelife


def test_a_glider_crosses_the_plane():
    life = tilelife.Universe(GLIDER, boundary="Infinite")
    before = life.snapshot()
    life.step(40)
    assert (life.generation, life.population, life.bounds) == (40, 5, (10, 10, 3, 3))
    assert life.read().tolist() == GLIDER
    assert life.live_cells().tolist() == [[11, 10], [12, 11], [10, 12], [11, 12], [12, 12]]
    assert before.digest == 0x2131BB3951CBA264  # Published in the manual.
    assert repr(life) == "<tilelife.Universe B3/S23, generation 40, population 5>"


@pytest.mark.parametrize("engine", ["reference", "bytes", "packed", "sparse"])
def test_engines_are_chosen_by_name(engine):
    life = tilelife.Universe(soup(20, 70), rule="23/36", boundary="torus", engine=engine, threads=1)
    life.step(9)
    assert (life.engine, life.threads, life.rule, life.size) == (engine, 1, "B36/S23", (70, 20))
    assert_array_equal(np.asarray(life), future(soup(20, 70), 9, "torus", births=(3, 6)))


def test_cells_are_edited():
    life = tilelife.Universe()
    assert (life.bounds, life.read().shape, life.live_cells().shape) == (None, (0, 0), (0, 2))
    life.write(-5, -9, GLIDER)
    life.place(100, 0, life)
    life.set(-4, -9, False)
    life.set(2**40, 1)
    assert life.get(96, -9) and life.get(2**40, 1) and life.population == 10
    assert life.read((-5, -9, 3, 2), dtype=bool).tolist() == [[0, 0, 0], [0, 0, 1]]
    with pytest.raises(MemoryError, match="smaller box"):
        life.read()
    with pytest.raises(OverflowError):
        life.set(2**70, 0)


def test_keywords_choose_the_board():
    assert tilelife.Pattern(GLIDER, size=(10, 20)).bounds == (4, 9, 3, 3)
    shifted = tilelife.Pattern(GLIDER, topology=":T10+2,20")
    assert tilelife.Pattern(shifted, boundary="torus").topology == ":T10+2,20"
    assert tilelife.Pattern(shifted, size=30).topology == ":T30,30"
    assert tilelife.Pattern.soup(64, 64, 0.5).digest == 0x3FD61A309FA1C194  # Published too.
    for cause, keywords in [
        ("needs a size", {"boundary": "torus"}),
        ("its own size", {"size": 5, "topology": ":T5"}),
    ]:
        with pytest.raises(ValueError, match=cause):
            tilelife.Universe(**keywords)
    with pytest.raises(tilelife.LimitError, match="memory"):
        tilelife.Universe(size=100_000, engine="packed", max_memory=10**6)


def test_files_keep_a_universe_and_an_array(tmp_path):
    life = tilelife.Universe(soup(20, 70), rule="B36/S23", boundary="torus")
    life.step(3)
    path = os.fsencode(tmp_path) + b"/caf\xe9.rle.gz"
    tilelife.save(life, path)
    back = tilelife.load(path)
    assert (back.generation, back.rule, back.topology) == (3, "B36/S23", ":T70,20")
    assert_array_equal(back, life)
    other = tilelife.load(path, rule="Life", size=(80, 30), boundary="dead")
    assert (other.rule, other.topology) == ("B3/S23", ":P80,30")

    tilelife.save(GLIDER, tmp_path / "glider", format="npy")
    assert np.load(tmp_path / "glider").tolist() == GLIDER
    with pytest.warns(UserWarning, match="life.cells"):
        tilelife.save(life, tmp_path / "life.cells")


def test_a_population_past_64_bits_is_exact(tmp_path):
    """A block in an 8x8 leaf, and 40 levels that each hold four of the level below."""
    levels = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 41))
    (tmp_path / "blocks.mc").write_text(f"[M2]\n$.**$.**$\n{levels}")
    life = tilelife.Universe(tilelife.load(tmp_path / "blocks.mc"), engine="hashlife")
    life.step(2**50)
    assert (life.generation, life.population) == (2**50, 4**41)


def test_file_errors_are_ordinary_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError):
        tilelife.load(tmp_path / "missing.rle")
    with pytest.raises(IsADirectoryError):
        tilelife.load(tmp_path)
    with pytest.raises(OSError, match="missing"):
        tilelife.save(GLIDER, tmp_path / "missing" / "glider.rle")
    with pytest.raises(ValueError, match="null byte"):
        tilelife.save(GLIDER, f"{tmp_path}/glider\0.rle")
    bad = tmp_path / os.fsdecode(b"b\xe4d.rle")
    bad.write_text("x = 3, y = 1\n2o?!\n")
    with pytest.raises(ValueError, match="d.rle"):
        tilelife.load(bad)


def test_a_file_that_was_cut_off_is_refused(tmp_path):
    (tmp_path / "cut.rle").write_text("x = 3, y = 3\nbo$2bo$")
    with pytest.raises(ValueError, match="cut off|cut short"):
        tilelife.load(tmp_path / "cut.rle")


def test_a_soup_that_no_memory_could_hold_is_not_measured_or_saved(tmp_path):
    huge = tilelife.Pattern.soup(2**30, 2**30, 0.4)
    for work in (
        lambda: huge.population,
        lambda: huge.digest,
        lambda: huge.bounds,
        lambda: huge == huge,  # noqa: PLR0124
        lambda: tilelife.diff(huge, GLIDER),
        lambda: tilelife.step(huge),
        lambda: tilelife.save(huge, tmp_path / "huge.rle"),
        lambda: tilelife.save(huge, tmp_path / "huge.mc"),
        lambda: pickle.dumps(huge),
        huge.live_cells,
        huge._repr_png_,
    ):
        with pytest.raises(tilelife.LimitError):
            work()
    assert repr(huge) == "<tilelife.Pattern B3/S23:P1073741824,1073741824, generation 0>"
    assert_array_equal(huge.read((0, 0, 70, 9)), tilelife.Pattern.soup(70, 9, 0.4))


def test_a_rule_may_carry_its_grid(tmp_path):
    (tmp_path / "glider.txt").write_text("qzq\nqqz\nzzz\n")
    expected = tilelife.Pattern(GLIDER, rule="B36/S23", size=8, boundary="torus")
    assert tilelife.Universe(GLIDER, rule="B36/S23:T8,8", size=8).snapshot() == expected
    assert tilelife.load(tmp_path / "glider.txt", rule="HighLife:T8,8", alive="z") == expected
    for keywords in ({"size": 9}, {"boundary": "dead"}, {"topology": ":P8,8"}):
        with pytest.raises(ValueError, match="contradicts"):
            tilelife.Pattern(GLIDER, rule="B36/S23:T8,8", **keywords)
