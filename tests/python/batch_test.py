"""A batch as a learning environment or a genetic search."""

import copy
import dataclasses
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import future, soup

import tilelife


def stack(*axes):
    return soup(np.prod(axes, dtype=int) * 6, 9).reshape(*axes, 6, 9).astype(np.uint8)


@pytest.mark.parametrize(
    "index",
    [4, -1, np.int8(2), (3, 1), np.s_[60:5:-7], np.s_[:, 1], [7, 8, 9, 2], np.arange(70) % 3 == 0],
)
def test_boards_are_indexed_as_in_an_array(index):
    boards = stack(70, 2)
    batch = tilelife.Batch(boards)
    assert len(batch) == 70
    assert batch[index].tolist() == boards[index].tolist()
    for new in 1 - boards[index], np.eye(6, 9):
        batch[index] = boards[index] = new
        assert_array_equal(list(batch), boards)
    batch.step(2)
    assert_array_equal(batch[:, 1], [future(board, 2) for board in boards[:, 1]])


def test_no_boards_and_a_single_one():
    none, one = tilelife.Batch(stack(3, 2)[:0]), tilelife.Batch(stack())
    assert (len(none), len(one), one[1:].shape) == (0, 1, (0, 6, 9))
    none.flip([], [], [])
    assert none.distance(stack()).shape == (0, 2)
    assert_array_equal(one[0], stack())
    for batch in none, one:
        assert_array_equal(pickle.loads(pickle.dumps(batch)), batch)


def test_a_turn_of_flips_a_step_and_distances():
    boards, random = stack(130), np.random.default_rng(1)
    batch = tilelife.Batch(boards, boundary="torus")
    numbers, ys, xs = random.integers(boards.shape, size=(2000, 3)).T
    batch.flip(numbers, xs.astype(np.uint8), ys.tolist())
    np.bitwise_xor.at(boards, (numbers, ys, xs), 1)
    batch.flip(np.arange(130), 8, 5)
    batch.flip(3, 0, 1)
    boards[:, 5, 8] ^= 1
    boards[3, 1, 0] ^= 1
    batch.step()
    boards = np.array([future(board, 1, "torus") for board in boards])
    assert_array_equal(batch.populations, boards.sum((1, 2)))
    for target in np.eye(6, 9), boards[::-1], tilelife.Pattern(boards[7]):
        assert_array_equal(batch.distance(target), (boards != np.asarray(target)).sum((1, 2)))


def test_mistakes_are_named_and_change_nothing():
    batch = tilelife.Batch(stack(3))
    for error, cause, mistake in [
        (IndexError, "index 3", lambda: batch[3]),
        (IndexError, "index -4", lambda: batch.__setitem__([0, -4], np.eye(6, 9))),
        (IndexError, "board 3", lambda: batch.flip([0, 3], 0, 0)),
        (IndexError, r"\(9, 0\)", lambda: batch.flip(0, [0, 9], 0)),
        (IndexError, r"\(0, -1\)", lambda: batch.flip(0, 0, [0, -1])),
        (TypeError, "xs must be integers", lambda: batch.flip(0, [0.5], 0)),
        (TypeError, "boards must be integers", lambda: batch.flip([True, False, True], 0, 0)),
        (ValueError, "shape mismatch", lambda: batch.flip([0, 1], [0, 1, 2], 0)),
        (ValueError, r"shape \(6, 9\), not", lambda: batch.__setitem__(0, np.eye(9, 6))),
        (ValueError, r"or \(3, 6, 9\)", lambda: batch.distance(stack(2))),
        (ValueError, "has the shape", lambda: setattr(batch, "perturbation", [None] * 2)),
        (TypeError, "a Perturbation", lambda: setattr(batch, "perturbation", [0.1] * 3)),
    ]:
        with pytest.raises(error, match=cause):
            mistake()
    assert_array_equal(batch, stack(3))


NOISES = [
    None,
    tilelife.Perturbation(update_probability=0.5),
    tilelife.Perturbation(birth_probability=0.9, flip_probability=0.25, keep_dead=np.eye(6, 9)),
]
MODEL = {
    "rule": [["B3/S23"], ["B36/S23"]],
    "perturbation": NOISES,
    "noise_seeds": [[5], [2**64 - 1]],
    "boundary": "torus",
    "generation": 4,
}


def universes_of_the_model(generations):
    def universe(i, j):
        noise = NOISES[j] and dataclasses.replace(NOISES[j], noise_seed=MODEL["noise_seeds"][i][0])
        how = {"rule": MODEL["rule"][i][0], "boundary": "torus", "generation": 4}
        life = tilelife.Universe(stack(2, 3)[i, j], perturbation=noise, engine="reference", **how)
        life.step(generations)
        return life

    return [[universe(i, j) for j in range(3)] for i in range(2)]


def test_each_board_has_its_own_noise():
    expected = [[life.read() for life in row] for row in universes_of_the_model(5)]
    assert_array_equal(tilelife.step(stack(2, 3), 5, **MODEL), expected)
    assert_array_equal(tilelife.step(universes_of_the_model(0), 5), expected)
    assert tilelife.Batch(stack(2, 3), **MODEL).perturbation.tolist() == NOISES
    with pytest.raises(ValueError, match="generation"):
        tilelife.step(stack(3), perturbation=NOISES)


def test_probabilities_are_broadcast_over_the_boards():
    updates, flips = np.array([[0.5], [1]]), [0, 0.25, 0.5]
    grid = tilelife.Perturbation(
        update_probability=updates, flip_probability=flips, keep_alive=np.eye(6, 9)
    )
    updates[0] = 0  # They were copied.
    assert (grid.update_probability, grid.flip_probability) == (((0.5,), (1,)), (0, 0.25, 0.5))
    batch = pickle.loads(
        pickle.dumps(tilelife.Batch(stack(2, 3), perturbation=grid, noise_seeds=7))
    )
    assert batch.perturbation == grid
    batch.step(4)
    for i, j in np.ndindex(2, 3):
        own = dataclasses.replace(
            grid, update_probability=(0.5, 1)[i], flip_probability=flips[j], noise_seed=7
        )
        life = tilelife.Universe(stack(2, 3)[i, j], perturbation=own, engine="reference")
        life.step(4)
        assert_array_equal(batch[i, j], life)
    for cause, mistake in {
        "for many boards": lambda: tilelife.Universe(stack(), perturbation=grid),
        "has the shape": lambda: tilelife.Batch(stack(2), perturbation=grid),
        "generation": lambda: tilelife.step(stack(2, 3), perturbation=grid),
        "from 0 to 1": lambda: tilelife.Perturbation(flip_probability=[0.5, 2]),
    }.items():
        with pytest.raises(ValueError, match=cause):
            mistake()


def test_copies_and_pickles_go_on_alike_and_on_their_own():
    batch = tilelife.Batch(stack(2, 3), threads=1, **MODEL)
    batch.step(2)
    written = (Path(__file__).parents[1] / "data/written/batch.pickle").read_bytes()
    others = [
        batch.copy(),
        copy.deepcopy(batch),
        *map(pickle.loads, [pickle.dumps(batch), written]),
    ]
    for other in *others, batch:
        other.step(3)
        assert_array_equal(
            other, [[life.read() for life in row] for row in universes_of_the_model(5)]
        )
        assert (other.generation, other._native.options().texts()) == (9, {"threads": "1"})


def test_a_pickle_keeps_the_default_seeds():
    batch = tilelife.Batch([stack()] * 3, perturbation=NOISES[1])
    other = pickle.loads(pickle.dumps(batch))
    assert_array_equal(other.record(9), batch.record(9))
    assert batch.distance(batch[0])[1:].all()
