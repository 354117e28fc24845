"""Noise, fixed cells and batches."""

import copy
import dataclasses
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import future, soup

import tilelife

NOISE = tilelife.Perturbation(update_probability=0.8, flip_probability=0.01, noise_seed=3)


def by_reference(cells, generations, perturbation, rule="B3/S23"):
    life = tilelife.Universe(
        cells, rule=rule, boundary="torus", engine="reference", perturbation=perturbation
    )
    life.step(generations)
    return life.read()


def test_fixed_cells_hold_in_every_generation():
    cells, dead, alive = soup(20, 30), np.eye(20, 30, dtype=bool), np.eye(20, 30, 5, dtype=bool)
    fixed = tilelife.Perturbation(keep_dead=dead, keep_alive=alive)
    expected = cells & ~dead | alive
    life = tilelife.Universe(cells, perturbation=fixed)
    assert_array_equal(life, expected)
    for _ in range(4):
        expected = future(expected) & ~dead | alive
    life.step(4)
    assert_array_equal(life, expected)
    assert_array_equal(tilelife.step(cells, 4, perturbation=fixed), expected)
    assert_array_equal(tilelife.step([cells] * 2, 4, perturbation=fixed), [expected] * 2)


def test_arrays_and_blocks_draw_the_noise_of_a_universe():
    cells = soup(20, 40)
    earlier, expected = by_reference(cells, 3, NOISE), by_reference(cells, 5, NOISE)
    noisy = {"perturbation": NOISE, "generation": 3}
    assert_array_equal(tilelife.step(earlier, 2, boundary="torus", **noisy), expected)
    block = np.pad(earlier, 2, "wrap")[:, 7:]
    block = tilelife.step(block, 2, ghosts=2, position=(7, 0), board_size=(40, 20), **noisy)
    assert_array_equal(block[2:-2, 2:-2], expected[:, 7:])
    with pytest.raises(ValueError, match="generation"):
        tilelife.step(cells, perturbation=NOISE)


def test_copies_and_pickles_keep_the_perturbation():
    held = dataclasses.replace(NOISE, keep_dead=np.eye(9, 70))
    life = tilelife.Universe(soup(9, 70), boundary="torus", perturbation=held)
    written = (Path(__file__).parents[1] / "data/written/perturbed.pickle").read_bytes()
    for other in life.copy(), copy.deepcopy(life), pickle.loads(pickle.dumps(life)):
        other.step(3)
        assert_array_equal(other, by_reference(soup(9, 70), 3, held))
    assert pickle.loads(written).perturbation == held


def test_step_takes_any_number_of_leading_axes():
    boards = soup(3 * 25 * 6, 7).reshape(3, 25, 6, 7)
    expected = np.array([[future(board, 2, "torus") for board in row] for row in boards])
    assert_array_equal(tilelife.step(boards, 2, boundary="torus"), expected)
    assert tilelife.step(boards.astype(np.float16)).dtype == np.float16
    assert tilelife.step(boards[:0]).shape == (0, 25, 6, 7)
    # No stride joins the leading axes of this view.
    crossed = boards.swapaxes(0, 1)
    assert tilelife.step(crossed, 2, boundary="torus", out=crossed) is crossed
    assert_array_equal(boards, expected)
    with pytest.raises(ValueError, match="shape"):
        tilelife.step(boards, out=np.empty((25, 3, 6, 7)))


def test_a_long_run_of_a_stack_on_bytes_goes_board_by_board():
    boards = soup(2 * 100, 120).reshape(2, 1, 100, 120)
    expected = [[future(row[0], 2800, "torus")] for row in boards]
    tilelife.step(boards, 2800, boundary="torus", engine="bytes", out=boards)
    assert_array_equal(boards, expected)


def test_a_batch_scans_rules_and_seeds():
    rules, seeds = ["B3/S23", "B36/S23", "B2/S"], [2**64 - 1, 5]
    boards = soup(6 * 8, 9).reshape(3, 2, 8, 9)
    how = {"rule": np.reshape(rules, (3, 1)), "noise_seeds": seeds, "boundary": "torus"}
    batch = tilelife.Batch(boards, perturbation=NOISE, **how)
    table = batch.record(5, every=2)
    assert table.shape == (3, 3, 2) and batch.generation == 5
    for i, j in np.ndindex(3, 2):
        noise = dataclasses.replace(NOISE, noise_seed=seeds[j])
        assert table[2, i, j] == by_reference(boards[i, j], 4, noise, rules[i]).sum()
        assert_array_equal(batch.read()[i, j], by_reference(boards[i, j], 5, noise, rules[i]))
    assert_array_equal(tilelife.step(boards, 5, perturbation=NOISE, generation=0, **how), batch)


def test_bad_perturbations_are_refused():
    with pytest.raises(ValueError, match="birth probability"):
        tilelife.Perturbation(birth_probability=2)
    life = tilelife.Universe(soup(4, 4))
    with pytest.raises(ValueError, match="mask is 5x5"):
        life.perturbation = tilelife.Perturbation(keep_dead=np.eye(5))
    assert life.perturbation is None
    with pytest.raises(ValueError, match="rule has the shape"):
        tilelife.Batch(np.zeros((3, 4, 4)), rule=["B3/S23"] * 2)
