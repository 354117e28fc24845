"""Periods, and surveys of soups."""

import pytest

import tilelife
from tilelife import Cycle, Pattern, Universe

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def test_cycles_of_a_glider():
    life = Universe(GLIDER, boundary="infinite")
    assert tilelife.find_cycle(life) == Cycle(0, 4, (1, 1))
    assert tilelife.find_cycle(life, 3) is None
    assert life.generation == 0
    torus = Pattern(GLIDER, boundary="torus", size=(8, 6))
    assert tilelife.find_cycle(torus) == Cycle(0, 96, (0, 0))


@pytest.mark.parametrize("boundary", ["torus", "infinite"])
def test_soups_end_as_on_the_reference(boundary):
    settings = {"rule": "B36/S23", "boundary": boundary}
    ends = tilelife.soups(range(3, 15), (7, 6), density=0.4, max_generations=150, **settings)
    assert [end.seed for end in ends] == list(range(3, 15))
    for end in ends:
        life = Universe(Pattern.soup(7, 6, 0.4, end.seed), engine="reference", **settings)
        assert end.cycle == tilelife.find_cycle(life, 150, engine="reference")
        life.step(end.cycle.periodic_from if end.cycle else 150)
        assert (end.population, end.census) == (life.population, {})


def test_a_full_square_of_three_becomes_a_traffic_light():
    [end] = tilelife.soups(range(1), (3, 3), density=1, boundary="infinite", census=True)
    assert end.census == {"xp2_7": 4}
    assert end.settled_from == end.cycle.periodic_from


def test_bad_surveys_are_refused():
    assert tilelife.soups(range(0), (8, 8)) == []
    with pytest.raises(TypeError, match="range"):
        tilelife.soups(10, (8, 8))
    with pytest.raises(ValueError, match="by 1"):
        tilelife.soups(range(0, 9, 2), (8, 8))
    with pytest.raises(ValueError, match="seed"):
        tilelife.soups(range(-1, 2), (8, 8))
    with pytest.raises(ValueError, match="infinite plane"):
        tilelife.soups(range(2), (8, 8), census=True)
