"""Arrays of states, fields and seeds, through everything that takes cells."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from by_function import brain, forest, future, grazing, states
from numpy.testing import assert_array_equal

import tilelife
from tilelife import Batch, Pattern, Perturbation, Rule, Universe

BRAIN, FOREST, GRAZING = (Rule(function, states=3) for function in (brain, forest, grazing))
CELLS = states(8, 34)
FOOD = np.random.default_rng(2).random(CELLS.shape) * 0.75
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
TORUS = {"boundary": "torus"}


@pytest.mark.parametrize("dtype", ["i1", "u2", "i8", ">i4", "f2", "f4", ">f8", "g", object])
def test_arrays_of_any_type_keep_their_states(dtype):
    cells, expected = CELLS.astype(dtype), future(brain, CELLS, 2)
    assert_array_equal(Pattern(cells, rule=BRAIN), CELLS)
    result = tilelife.step(cells, 2, rule=BRAIN, **TORUS)
    assert result.dtype == cells.dtype
    assert_array_equal(result, expected)
    assert_array_equal(tilelife.step([cells] * 2, 2, rule=BRAIN, **TORUS), [expected] * 2)


@pytest.mark.parametrize("value", [3, -1, 258, 0.5, np.nan, 10**400])
def test_a_value_that_is_no_state_is_refused_but_under_life_is_alive(value):
    cells = [[0, 2, value]]
    life = Universe([[0, 0, 0]], rule=BRAIN)
    for call in (
        lambda: Pattern(cells, rule=BRAIN),
        lambda: tilelife.step(cells, rule=BRAIN),
        lambda: Batch([cells], rule=BRAIN),
        lambda: life.write(0, 0, cells),
        lambda: life.place(0, 0, cells),
        lambda: life.distance(cells),
        lambda: life.set(2, 0, value),
        lambda: setattr(life, "perturbation", Perturbation(keep_alive=cells)),
    ):
        with pytest.raises(ValueError, match="state"):
            call()
    assert life.population == 0
    assert_array_equal(Pattern(cells, rule="B3/S23"), [[0, 1, 1]])
    held = Universe([[0, 0, 0]], perturbation=Perturbation(keep_alive=cells))
    held.set(0, 0, value)
    assert_array_equal(held, [[1, 1, 1]])
    held.step()
    assert_array_equal(held, [[0, 1, 1]])


def test_an_array_too_narrow_for_the_states_is_refused():
    alive = CELLS != 0
    for call in (
        lambda: Pattern(CELLS, rule=BRAIN).read(dtype=bool),
        lambda: Universe(CELLS, rule=BRAIN).read(out=alive),
        lambda: Batch([CELLS], rule=BRAIN).read(dtype=bool),
        lambda: tilelife.step(alive, rule=BRAIN),
        lambda: tilelife.step(alive, rule=BRAIN, ghosts=1),
        lambda: tilelife.step([alive] * 2, rule=BRAIN),
        lambda: tilelife.step(tilelife.Bits(np.packbits(alive, 1)), rule=BRAIN),
        lambda: tilelife.step(
            Pattern(CELLS, rule=BRAIN), out=tilelife.Bits(np.packbits(alive, 1), 34)
        ),
        lambda: Pattern(CELLS, rule=Rule(lambda cell: 0, states=129)).read(dtype=np.int8),
    ):
        with pytest.raises(ValueError, match="cannot hold the rule's"):
            call()
    assert_array_equal(alive, CELLS != 0)


def test_a_negative_byte_is_not_a_high_state():
    cells, rule = np.array([[1, -1]], np.int8), Rule(lambda cell: 0, states=256)
    for call in (
        lambda: Pattern(cells, rule=rule),
        lambda: Batch([cells], rule=rule),
        lambda: Universe(size=2, rule=rule).write(0, 0, cells),
    ):
        with pytest.raises(ValueError, match="value -1"):
            call()


def test_edits_and_measures_see_states():
    life = Universe(size=(4, 2), rule=BRAIN)
    life.set(0, 0, 2)
    life.set(1, 0)
    life.write(2, 0, [[1, 2]])
    life.place(0, 1, [[0, 2]])
    assert_array_equal(life, [[2, 1, 1, 2], [0, 2, 0, 0]])
    assert (life.get(0, 0), life.population, life.state_counts) == (2, 5, [3, 2, 3])
    other = [[1, 1, 1, 2], [0, 2, 0, 1]]
    assert life.distance(other) == tilelife.diff(life, other).count == 2
    assert tilelife.diff(other, life).count == 2
    life.combine("and", [[255, 0, 0, 1], [0, 0, 0, 0]])
    assert_array_equal(life, [[2, 0, 0, 2], [0, 0, 0, 0]])
    assert Universe([[1]]).get(0, 0) is True


def test_states_without_a_rule_are_not_dropped_silently(tmp_path):
    with pytest.warns(UserWarning, match="to keep the states"):
        tilelife.save(CELLS, tmp_path / "cells.npy")
    with pytest.warns(UserWarning, match="to keep the states"):
        tilelife.diff(CELLS, CELLS != 0)
    assert tilelife.diff(255 * (CELLS != 0), CELLS != 0).equal
    with pytest.raises(ValueError, match="give the rule when you make"):
        Universe(tilelife.Pattern([[0, 2, 2]]), rule="B2/S/C3")
    assert Universe(tilelife.Pattern([[0, 1, 1]]), rule="B2/S/C3").state_counts == [1, 2, 0]


def test_saving_a_picture_points_to_render(tmp_path):
    with pytest.raises(ValueError, match="tilelife render"):
        tilelife.save(Universe(size=8), tmp_path / "cells.png")
    assert not list(tmp_path.iterdir())


def test_record_counts_each_state():
    life = Universe(CELLS, rule=FOREST, **TORUS)
    table = life.record(4, every=2, columns=["state_counts", "population", "state_2"])
    expected = [np.bincount(future(forest, CELLS, n).flat, minlength=3) for n in (0, 2, 4)]
    assert_array_equal(table["state_counts"], expected)
    assert_array_equal(table["population"], table["state_counts"][:, 1:].sum(1))
    assert table["state_2"].tolist() == [row[2] for row in expected]
    assert life.record(0, columns="state_0")["state_0"].tolist() == [expected[-1][0]]
    with pytest.raises(ValueError, match="unknown column 'state_3'"):
        life.record(1, columns="state_3")


def test_a_mask_holds_cells_in_its_own_states():
    mask = np.zeros_like(CELLS)
    mask[2, :6] = 1, 2, 2, 0, 1, 2
    held = dataclasses.replace(Perturbation(keep_alive=mask), noise_seed=1)
    expected = np.where(mask, mask, CELLS)
    for generation in range(3):
        expected = np.where(mask, mask, future(forest, expected, 1, seed=1, first=generation))
    life = pickle.loads(pickle.dumps(Universe(CELLS, rule=FOREST, perturbation=held, **TORUS)))
    life.step(3)
    assert_array_equal(life, expected)


def test_a_field_may_be_replaced_and_outlasts_a_new_seed():
    life = Universe(CELLS, rule=GRAZING, **TORUS)
    with pytest.raises(ValueError, match="field .food. is missing"):
        life.step()
    life.set_field("food", FOOD)
    life.perturbation = Perturbation(noise_seed=3)
    life.step(2)
    expected = future(grazing, CELLS, 2, seed=3, food=FOOD)
    assert_array_equal(life, expected)
    assert_array_equal(life.perturbation.fields["food"], np.round(FOOD * 2**16) / 2**16)
    twin = Universe(life, perturbation=Perturbation(noise_seed=4))
    twin.step()
    assert_array_equal(twin, future(grazing, expected, 1, seed=4, first=2, food=FOOD))
    assert Universe(life, rule=FOREST).perturbation == Perturbation(noise_seed=3)
    life.set_field("food", FOOD[::-1].tolist())
    life.perturbation = dataclasses.replace(life.perturbation, noise_seed=5)
    life.step()
    assert_array_equal(life, future(grazing, expected, 1, seed=5, first=2, food=FOOD[::-1]))


@pytest.mark.parametrize(
    "name, field, message",
    [
        ("food", FOOD.T, "34x8"),
        ("food", 0.5, "board's shape"),
        ("food", np.empty((0, 3)), "board's shape"),
        ("food", np.where(FOOD > 0.5, np.nan, FOOD), "nan"),
        ("food", FOOD + 1, "from 0 to 1"),
        ("food", FOOD + 0.2, "more than 1|add up"),
        ("fod", FOOD, "fod"),
    ],
)
def test_a_bad_field_is_refused(name, field, message):
    life = Universe(CELLS, rule=GRAZING)
    with pytest.raises(ValueError, match=message):
        life.set_field(name, field)
    assert life.perturbation == Perturbation()


@pytest.mark.parametrize("copier", COPIERS)
def test_copies_keep_the_rule_states_seed_and_fields(copier):
    fed = Perturbation(noise_seed=7, fields={"food": FOOD})
    assert copier(fed) == fed != Perturbation(noise_seed=7, fields={"food": FOOD / 2})
    assert hash(copier(fed)) == hash(fed)
    expected = future(grazing, CELLS, 2, seed=7, food=FOOD)
    start = Pattern(CELLS, rule=GRAZING, perturbation=fed, **TORUS)
    assert copier(start) == start
    batch = Batch([CELLS], rule=GRAZING, perturbation=fed, noise_seeds=[7], **TORUS)
    for life in copier(Universe(start)), copier(batch):
        life.step(2)
        assert_array_equal(life.read().squeeze(), expected)
        assert life.rule == GRAZING


def test_an_array_needs_its_generation_if_the_rule_depends_on_it():
    def blinking(cell):
        return cell.at(1, 0) if cell.generation_odd else cell.at(0, 1)

    fed = Perturbation(noise_seed=7, fields={"food": FOOD})
    result = tilelife.step(CELLS, 2, rule=GRAZING, perturbation=fed, generation=3, **TORUS)
    expected = future(grazing, CELLS, 2, seed=7, first=3, food=FOOD)
    assert_array_equal(result, expected)
    seeded = {"rule": FOREST, "perturbation": Perturbation(noise_seed=7), "generation": 3}
    place = {"ghosts": 2, "position": (5, 0), "board_size": (34, 8)}
    block = tilelife.step(np.pad(CELLS, 2, "wrap")[:, 5:], 2, **seeded, **place)
    assert_array_equal(block[2:-2, 2:-2], future(forest, CELLS, 2, seed=7, first=3)[:, 5:])
    rule = Rule(blinking, states=3)
    assert_array_equal(tilelife.step(CELLS, 2, rule=rule, **TORUS), future(blinking, CELLS, 2))
    for cells in CELLS, np.array([CELLS]):
        result = tilelife.step(cells, rule=rule, generation=1, **TORUS)
        assert_array_equal(result.squeeze(), future(blinking, CELLS, 1, first=1))
        for unsure in rule, FOREST:
            with pytest.raises(ValueError, match="pass generation="):
                tilelife.step(cells, rule=unsure)


def test_a_long_run_on_arrays_keeps_the_states():
    rule, cells = Rule(lambda cell: cell.at(1, 0), states=3), states(64, 64)
    options = {"rule": rule, "engine": "bytes", "boundary": "torus"}
    assert_array_equal(tilelife.step(cells, 2**14 + 1, **options), np.roll(cells, -1, 1))
    assert_array_equal(tilelife.step([cells], 2**10 + 1, **options), [np.roll(cells, -1, 1)])


def test_a_batch_has_states_and_a_seed_for_each_board():
    expected = np.array([future(forest, CELLS, 2, seed=seed) for seed in (4, 9)])
    counts = [np.bincount(board.flat, minlength=3) for board in expected]
    batch = Batch([CELLS] * 2, rule=FOREST, noise_seeds=[4, 9], **TORUS)
    assert_array_equal(batch.copy().record(2, columns="state_counts")["state_counts"][-1], counts)
    table = batch.record(2, 2, columns=["generation", "state_2", "population"])
    assert table["generation"].tolist() == [0, 2]
    assert_array_equal(table["state_2"][-1], (expected == 2).sum((1, 2)))
    assert_array_equal(table["population"][-1], (expected != 0).sum((1, 2)))
    assert_array_equal(batch.state_counts, counts)
    assert_array_equal(batch[1], expected[1])
    batch[1] = CELLS
    assert_array_equal(batch.distance(CELLS), [(expected[0] != CELLS).sum(), 0])
    seeded = [Perturbation(noise_seed=seed) for seed in (4, 9)]
    patterns = [Pattern(CELLS, rule=FOREST, perturbation=each, **TORUS) for each in seeded]
    assert_array_equal(tilelife.step(patterns, 2), expected)
    keywords = {"rule": FOREST, "generation": 0, **TORUS}
    assert_array_equal(tilelife.step([CELLS] * 2, 2, noise_seeds=[4, 9], **keywords), expected)
    first, second = tilelife.step([CELLS] * 2, 2, **keywords)
    assert (first != second).any()


def test_one_cell_of_a_batch_is_read_and_set():
    boards = np.array([[CELLS] * 3] * 2)
    batch = Batch(boards, rule=BRAIN)
    for index, value in [((0, 1, 2, 30), 2), ((1, -1, -1, 0), 0), (np.s_[:, 0, 3, 3], [1, 2])]:
        batch[index] = boards[index] = value
        assert batch[index].tolist() == value
    for error, cause, index, value in [
        (ValueError, "value 258", (0, 0, 1, 1), 258),
        (ValueError, "value 0.5", (0, 0, 1, 1), 0.5),
        (ValueError, "value -1", (0, 0, 1, 1), np.int8(-1)),
        (IndexError, "index 8", (0, 0, 8, 1), 1),
        (IndexError, "whole boards, or one cell", (0, 0, 1), 1),
        (IndexError, "whole boards, or one cell", np.s_[0, 0, 1:3, 1], 1),
    ]:
        with pytest.raises(error, match=cause):
            batch[index] = value
    assert_array_equal(batch, boards)


def numpy_brain(board):
    firing = sum(np.roll(board == 1, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
    return np.where(board == 0, firing == 2, (board + 1.0) % 3)


def test_a_kernel_is_verified_and_timed_on_states():
    keywords = {"rule": BRAIN, "max_size": 12, **TORUS}
    assert tilelife.verify(numpy_brain, **keywords)
    assert tilelife.verify(numpy_brain, boards=[Pattern(CELLS, rule=BRAIN, **TORUS)])
    verdict = tilelife.verify(lambda board: numpy_brain(board) != 0, **keywords)
    assert (verdict.fault, verdict.expected, verdict.actual) == ("wrong_cell", 2, 1)
    assert "no state" in tilelife.verify(lambda board: numpy_brain(board) + 256, **keywords).report
    kernels = {"right": numpy_brain, "wrong": lambda board: numpy_brain(board) != 0}
    for name, kernel in kernels.items():
        study = {"board": CELLS, "threads": [1], "repeats": 1, "generations": 2, **TORUS}
        assert tilelife.bench(kernel, rule=BRAIN, **study).ok == (name == "right")
