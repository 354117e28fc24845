"""Comparing, copying and pickling."""

import copy
import dataclasses
import multiprocessing
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import future, soup

import tilelife

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
WRITTEN = Path(__file__).parents[1] / "data/written"
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


class Labelled(tilelife.Universe):
    pass


def test_patterns_are_equal_by_value():
    pattern = tilelife.Pattern(GLIDER)
    assert pattern == tilelife.Universe(GLIDER).snapshot()
    assert len({pattern, tilelife.Pattern(GLIDER)}) == 1
    assert pattern != tilelife.Pattern(GLIDER[::-1])
    assert pattern != tilelife.Pattern(GLIDER, rule="HighLife")
    assert pattern != tilelife.Pattern(GLIDER, boundary="torus")
    assert pattern != "a glider"


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_universe_evolves_on_its_own(copier):
    life = Labelled(soup(20, 70), boundary="torus", engine="bytes")
    life.label = ["first"]
    life.step(2)
    other = copier(life)
    other.step(3)
    assert (life.generation, other.generation, other.engine) == (2, 5, "bytes")
    assert type(other) is Labelled and other.label == ["first"]
    assert_array_equal(life, future(soup(20, 70), 2, "torus"))
    assert_array_equal(other, future(soup(20, 70), 5, "torus"))


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("rule", ["Life", "B0/S8", "B03/S23", "B2-a/S12"])
@pytest.mark.parametrize("topology", ["", ":T9,8", ":K8*,8", ":T0,9", ":P1000000,1000000"])
def test_a_copy_of_a_pattern_keeps_everything(copier, rule, topology):
    if rule.startswith("B0") and topology in (":T0,9", ":P1000000,1000000"):
        rule = "HighLife"
    margins = tilelife.Pattern([[0] * 7] * 3 + [[0, 0, 0, 0, *row] for row in GLIDER])
    life = tilelife.Universe(margins, rule=rule, topology=topology)
    life.step(3)
    for pattern in (
        life.snapshot(),
        tilelife.Pattern(margins, topology=topology),
        tilelife.Pattern(),
    ):
        assert copier(pattern) == pattern
        assert tilelife.Pattern(copier(pattern), size=2**21) == tilelife.Pattern(
            pattern, size=2**21
        )


def test_a_quadtree_is_pickled_without_being_expanded(tmp_path):
    levels = "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 41))
    (tmp_path / "blocks.mc").write_text(f"[M2]\n$.**$.**$\n{levels}")
    pattern = tilelife.load(tmp_path / "blocks.mc")
    back = pickle.loads(pickle.dumps(pattern))
    assert back.population == 4**41 and back == pattern


def in_worker(generations):
    life = tilelife.Universe(soup(20, 70), threads=1)
    life.step(generations)
    return life, life.snapshot(), tilelife.verify(lambda board: board, max_size=8)


def test_a_worker_process_can_return_them():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        life, pattern, verdict = pool.apply(in_worker, [4])
    assert_array_equal(life, future(soup(20, 70), 4))
    assert pattern == life.snapshot()
    assert verdict.fault == "wrong_cell" and verdict == copy.deepcopy(verdict)


def test_pickles_that_a_release_wrote_still_open():
    pattern, life, verdict = pickle.loads((WRITTEN / "objects.pickle").read_bytes())
    assert pattern == tilelife.load(WRITTEN / "board.rle")
    assert life.snapshot() == pattern and life.engine == "bytes"
    assert (verdict.fault, verdict.board.population, verdict.cell) == ("wrong_cell", 1, (0, 0))


def test_pickles_with_all_options_and_the_perturbation_in_the_cells_still_open():
    life, lacking = pickle.loads((WRITTEN / "options.pickle").read_bytes())
    held = tilelife.Perturbation(flip_probability=0.25, noise_seed=3, keep_dead=np.eye(9, 70))
    cells = soup(9, 70) & ~np.eye(9, 70, dtype=bool)
    model = {"rule": "B36/S23:T70,9", "generation": 5, "perturbation": held}
    assert life.snapshot() == tilelife.Pattern(cells, **model)
    assert life._option_texts() == {"engine": "packed", "tile_size": "64x8", "pass_depth": "3"}
    assert dataclasses.replace(lacking, keep_dead=np.eye(9, 70)) == held
    with pytest.raises(ValueError, match="keep.dead"):
        tilelife.step(life, perturbation=lacking)


def test_a_damaged_pickle_is_refused():
    data = pickle.dumps(tilelife.Pattern(GLIDER))
    assert b"@ \xe0" in data  # The rows of the glider.
    with pytest.raises(ValueError, match="digest|damaged"):
        pickle.loads(data.replace(b"@ \xe0", b"@@\xe0"))
