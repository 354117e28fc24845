"""Seeds and fields are never lost or ignored when something else changes."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from by_function import forest, future, grazing, states
from numpy.testing import assert_array_equal

import tilelife
from tilelife import Batch, Pattern, Perturbation, Rule, Universe

FOREST, GRAZING = Rule(forest, states=3), Rule(grazing, states=3)
CELLS = states(8, 34)
ALIVE = (CELLS != 0).astype(np.uint8)
FOODS = np.random.default_rng(2).random((2, *CELLS.shape)) * 0.75
FED = Perturbation(fields={"food": FOODS[0]})
TORUS = {"boundary": "torus"}


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def stepped(cells):
    cells = cells.copy()
    cells.step(2)
    return cells.read()


def grazed(seed, food=FOODS[0]):
    return future(grazing, CELLS, 2, seed=seed, food=food)


def grazing_batch(**keywords):
    return Batch([CELLS] * 2, rule=GRAZING, **keywords, **TORUS)


@pytest.mark.parametrize("copier", [copy.copy, pickled])
@pytest.mark.parametrize("mask", [None, np.zeros_like(CELLS), np.pad([[1]], ((0, 7), (0, 33)))])
def test_a_seed_that_the_rule_does_not_use_is_kept_for_a_later_rule(copier, mask):
    start = Pattern(ALIVE, perturbation=Perturbation(noise_seed=5, keep_dead=mask), **TORUS)
    assert copier(start).perturbation.noise_seed == 5
    for life in Universe(copier(start)), copier(Universe(start)), copier(Batch([start])):
        life.rule = FOREST
        life.perturbation = None
        cells = ALIVE if mask is None else ALIVE & ~mask
        assert_array_equal(stepped(life).squeeze(), future(forest, cells, 2, seed=5))


def test_a_pickle_has_the_fields_that_a_copy_has():
    assert pickled(Pattern(ALIVE, perturbation=FED)).perturbation == FED
    batch = grazing_batch(perturbation=FED, noise_seeds=[4, 9])
    batch.rule = FOREST
    expected = [future(forest, CELLS, 2, seed=seed) for seed in (4, 9)]
    for other in batch, pickled(batch):
        assert other.perturbation.fields is None
        assert_array_equal(stepped(other), expected)


def test_a_stated_seed_replaces_those_of_the_boards():
    noise = Perturbation(flip_probability=0.5)
    for seed in 0, 3:
        batch = Batch([ALIVE] * 2, perturbation=Perturbation(noise_seed=3), noise_seeds=[1, 2])
        batch.perturbation = dataclasses.replace(batch.perturbation, flip_probability=0.5)
        alone = Universe(ALIVE, perturbation=dataclasses.replace(noise, noise_seed=2))
        assert_array_equal(stepped(batch)[1], stepped(alone))
        batch.perturbation = seeded = dataclasses.replace(noise, noise_seed=seed)
        for other in batch, pickled(batch):
            assert_array_equal(stepped(other), stepped(Batch([ALIVE] * 2, perturbation=seeded)))
    with pytest.raises(ValueError, match="a seed for every board"):
        Batch([ALIVE] * 2, noise_seeds=[1, 2]).perturbation = [seeded, noise]


@pytest.mark.parametrize("given", [FED, pickled(FED), dataclasses.replace(FED, keep_dead=None)])
def test_a_new_field_keeps_the_seed_of_a_universe(given):
    life = Universe(CELLS, rule=GRAZING, perturbation=Perturbation(noise_seed=7), **TORUS)
    assert_array_equal(tilelife.step(life, 2, perturbation=given), grazed(7))
    life.perturbation = given
    assert life.perturbation.noise_seed == 7
    assert_array_equal(stepped(life), grazed(7))
    life.perturbation = Perturbation(noise_seed=0)
    assert_array_equal(stepped(life), grazed(0))


def test_noise_without_a_seed_has_the_seed_0():
    life = Universe(ALIVE, perturbation=Perturbation(flip_probability=0.5, noise_seed=7))
    life.perturbation = Perturbation(flip_probability=0.25)
    assert life.snapshot().perturbation == Perturbation(flip_probability=0.25, noise_seed=0)


def test_the_fields_and_seeds_of_a_batch_change_apart():
    batch = grazing_batch(noise_seeds=[4, 9])
    batch.set_field("food", probabilities=np.broadcast_to(0.5, CELLS.shape))
    assert_array_equal(stepped(batch), [grazed(seed, np.full(CELLS.shape, 0.5)) for seed in (4, 9)])
    batch.set_field("food", FOODS)
    assert_array_equal(stepped(pickled(batch)), [grazed(4), grazed(9, FOODS[1])])
    batch.perturbation = Perturbation(noise_seed=9)
    each = [Perturbation(noise_seed=9, fields={"food": food}) for food in FOODS]
    assert_array_equal(stepped(batch), stepped(grazing_batch(perturbation=each)))
    batch.perturbation = FED
    assert batch.perturbation == each[0]
    assert_array_equal(stepped(batch), stepped(grazing_batch(perturbation=each[0])))


def test_the_patterns_of_a_batch_keep_what_no_keyword_replaces():
    seeded = [dataclasses.replace(FED, noise_seed=seed) for seed in (4, 9)]
    patterns = [Pattern(CELLS, rule=GRAZING, perturbation=each, **TORUS) for each in seeded]
    other = Perturbation(fields={"food": FOODS[1]})
    expected = [grazed(seed, FOODS[1]) for seed in (4, 9)]
    assert_array_equal(tilelife.step(patterns, 2, perturbation=other), expected)
    assert_array_equal(tilelife.step(patterns, 2, noise_seeds=[1, 2]), [grazed(1), grazed(2)])
    expected = stepped(grazing_batch(perturbation=seeded[0]))
    assert_array_equal(
        tilelife.step(patterns, 2, perturbation=Perturbation(noise_seed=4)), expected
    )
    expected = [future(forest, CELLS, 2, seed=seed) for seed in (4, 9)]
    assert_array_equal(tilelife.step(patterns, 2, rule=FOREST), expected)


@pytest.mark.parametrize(
    "name, field, message",
    [
        ("food", FOODS[0].T, "34x8"),
        ("food", 0.5, r"shape \(8, 34\) or \(2, 8, 34\)"),
        ("food", FOODS[[0, 1, 1]], r"not \(3, 8, 34\)"),
        ("food", [FOODS[1], FOODS[1] + 1], "from 0 to 1"),
        ("fod", FOODS, "fod"),
    ],
)
def test_a_bad_field_leaves_a_batch_as_it_was(name, field, message):
    batch = grazing_batch(perturbation=FED, noise_seeds=[4, 9])
    with pytest.raises(ValueError, match=message):
        batch.set_field(name, field)
    assert batch.perturbation == FED
    assert_array_equal(stepped(batch), [grazed(4), grazed(9)])
