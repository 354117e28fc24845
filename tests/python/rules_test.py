"""Making a rule from a function, and the rule as a value."""

import collections
import copy
import enum
import fractions
import json
import operator
import pickle
import random
import signal
import subprocess
import sys
import threading
import types
from pathlib import Path

import numpy as np
import pytest
from by_function import brain, forest, future, grazing, states
from numpy.testing import assert_array_equal

import tilelife
from tilelife import Rule


def blocks(cell):
    """Turns the 2x2 blocks of Margolus clockwise."""
    right, below = cell.x_odd ^ cell.generation_odd, cell.y_odd ^ cell.generation_odd
    return cell.at(*[[(0, 1), (-1, 0)], [(1, 0), (0, -1)]][below][right])


def cyclic(cell):
    after = (cell.state + 1) % 200
    return after if cell.count(after, (after + 7) % 200) else cell.state


def vote(cell):
    return cell.count(1, 2) % 3 if cell.at(2, 0) else cell.state


@pytest.mark.parametrize(
    "function, count, neighbourhood, radius",
    [
        (forest, 3, "von_neumann", 1),
        (brain, 3, "moore", 1),
        (brain, 3, "hexagonal", 1),
        (blocks, 5, "moore", 1),
        (cyclic, 200, "moore", 1),
        (vote, 3, "circular", 2),
    ],
)
def test_a_rule_does_what_its_function_does(function, count, neighbourhood, radius):
    rule = Rule(function, states=count, neighbourhood=neighbourhood, radius=radius)
    cells, seed = states(10, 70, count), tilelife.Perturbation(noise_seed=5)
    life = tilelife.Universe(cells, rule=rule, boundary="torus", perturbation=seed)
    life.step(3)
    expected = future(function, cells, 3, neighbourhood, radius, seed=5)
    assert_array_equal(life, expected)
    assert life.state_counts == np.bincount(expected.flat, minlength=count).tolist()
    assert (rule.states, rule.radius, rule.has_chance) == (count, radius, function is forest)


def test_a_function_that_equals_a_known_rule_is_that_rule():
    rule = Rule(lambda cell: cell.count(1) == 3 or cell.state == 1 and cell.count(1) == 2)
    assert rule == Rule("Life") == "B3/S23" and repr(rule) == "tilelife.Rule('B3/S23')"
    assert type(tilelife.Universe(rule=rule).rule) is str


def test_a_rule_is_a_value_and_its_own_text():
    rule = Rule(lambda cell: grazing(cell), states=3)  # Such a function cannot be pickled.
    life = tilelife.Universe(size=8, rule=rule)
    alike = [life.rule, Rule(grazing, 3), Rule(json.loads(json.dumps(rule))), copy.deepcopy(rule)]
    alike += [pickle.loads(pickle.dumps(rule, protocol)) for protocol in (0, 5)]
    assert set(alike) == {rule} and all(each.fields == ["food"] for each in alike)
    assert rule != Rule(grazing, states=4) and rule != Rule(forest, states=3)
    assert repr(rule) == "<tilelife.Rule: user rule with 3 states, chance, field food>"
    assert "user rule with 3 states:P8,8" in repr(life)
    on_torus = tilelife.Pattern(rule=rule + ":T6,4")
    assert (on_torus.rule, on_torus.size) == (rule, (6, 4))


def test_a_rule_file_is_saved_loaded_and_found_by_name(tmp_path):
    rule, path = Rule(forest, states=3), tmp_path / "forest.rule"
    tilelife.save_rule(rule, path)
    assert tilelife.load_rule(path) == rule
    with pytest.raises(ValueError, match="load_rule"):
        Rule(str(path))
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/Woods.rule").write_text(path.read_text().replace("@RULE", "@RULE Woods"))
    (tmp_path / "woods.rle").write_text("x = 2, y = 1, rule = Woods\nBA!\n")
    with pytest.raises(ValueError, match="Woods"):
        tilelife.load(tmp_path / "woods.rle")
    woods = tilelife.load(tmp_path / "woods.rle", rule_path=tmp_path / "rules")
    assert (woods.rule.name, woods.read().tolist()) == ("Woods", [[2, 1]])
    assert pickle.loads(pickle.dumps(woods.rule)).name == "Woods"
    tilelife.save_rule("HighLife", path)
    assert tilelife.load_rule(path) == "B36/S23"
    with pytest.raises(FileNotFoundError):
        tilelife.load_rule(tmp_path / "none.rule")


@pytest.mark.parametrize("name", ["cells.npy", "cells.csv", "cells.rle", "cells.mc"])
@pytest.mark.filterwarnings("ignore:.*does not keep")
def test_files_hold_states(tmp_path, name):
    pattern = tilelife.Pattern(states(5, 9), rule=Rule(brain, states=3))
    tilelife.save(pattern, tmp_path / name)
    assert tilelife.load(tmp_path / name, rule=pattern.rule) == pattern


def test_pickles_of_rules_and_states_still_open():
    written = Path(__file__).parents[1] / "data/written/states.pickle"
    rule, fed, life, batch = pickle.loads(written.read_bytes())
    food = states(4, 9, 7) / 8
    assert rule == life.rule == batch.rule == Rule(grazing, states=3)
    assert fed == life.perturbation == tilelife.Perturbation(noise_seed=7, fields={"food": food})
    expected = future(grazing, states(4, 9), 2, seed=7, food=food)
    for each in life, batch:
        each.step(2)
        assert_array_equal(each.read().squeeze(), expected)


class Wood(enum.IntEnum):
    EMPTY = 0
    TREE = 1
    FIRE = 2


@pytest.mark.parametrize("state", [Wood, np.uint8, np.int64, np.array])
def test_states_may_be_any_integers(state):
    def function(cell):
        return state(cell.count(state(1)) % 3)

    assert Rule(function, states=np.int8(3)) == Rule(lambda cell: cell.count(1) % 3, states=3)


@pytest.mark.parametrize("number", [np.float32, np.float64, fractions.Fraction, np.array])
@pytest.mark.parametrize("mapping", [collections.Counter, types.MappingProxyType])
def test_probabilities_may_be_any_numbers(number, mapping):
    rule = Rule(lambda cell: mapping({Wood.FIRE: number(0.5), np.True_: number(0.25)}), states=3)
    assert rule == Rule(lambda cell: {1: 0.25, 2: 0.5}, states=3)


def test_certain_chances_are_no_chances():
    keep = Rule(operator.attrgetter("state"), states=3)
    assert Rule(lambda cell: {}, states=3) == Rule(lambda cell: {1: 0}, states=3) == keep
    assert Rule(lambda cell: {1: True}) == Rule(lambda cell: np.True_) == Rule(lambda cell: 1)


@pytest.mark.parametrize(
    "result, message",
    [
        (lambda cell: None, "return a state or a dict .*, not None"),
        (lambda cell: 0.5, "not 0.5"),
        (lambda cell: "1", "not '1'"),
        (lambda cell: 2**70, "not 1180591620717411303424"),
        (lambda cell: 3, "the state 3"),
        (lambda cell: -1, "the state -1"),
        (lambda cell: {0: 0.6, 1: 0.6}, "add up to 1.2"),
        (lambda cell: {0: float("nan")}, "probability nan"),
        (lambda cell: {0: "0.5"}, "a number or a field, not '0.5'"),
        (lambda cell: {0.5: 1}, "keys of its dict must be states"),
        (lambda cell: cell.count([1, 2]), "each argument of count must be a state"),
        (lambda cell: cell.count(7), "counts the state 7"),
        (lambda cell: cell.at(2, 0), r"\(2, 0\), which is not in"),
        (lambda cell: {1: 0.5 * cell.field("food")}, "compute with its array"),
        (lambda cell: 1 if cell.field("food") else 0, "compute with its array"),
        (lambda cell: {1: cell.field("no good")}, "field's name"),
        (lambda cell: cell.count(), "name the states to count"),
        (lambda cell: int(cell == 1), "use cell.state"),
        (lambda cell: random.randrange(2), "does not always do the same"),
    ],
)
def test_a_bad_function_is_refused_with_the_neighbourhood(result, message):
    def function(cell):
        return result(cell) if cell.state == 2 and cell.count(1) == 8 else 0

    with pytest.raises(ValueError, match=message) as caught:
        Rule(function, states=3)
    assert str(caught.value).split()[-9:] == list("111121111")


def test_the_functions_exception_is_the_cause():
    with pytest.raises(ValueError, match="ZeroDivisionError") as caught:
        Rule(lambda cell: 1 // (8 - cell.count(1)))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert str(caught.value).split()[-9:] == list("111101111")


def test_bad_arguments_are_named():
    for keywords, message in [
        ({"states": 1}, "256"),
        ({"states": 257}, "256"),
        ({"states": -3}, "states must not be negative"),
        ({"neighbourhood": "neumann"}, "von_neumann"),
        ({"radius": 0}, "radius"),
    ]:
        with pytest.raises(ValueError, match=message):
            Rule(brain, **keywords)
    with pytest.raises(ValueError, match="its own states"):
        Rule("B3/S23", states=3)
    with pytest.raises(TypeError, match="tilelife.Rule, not function"):
        tilelife.Universe(rule=forest)
    with pytest.raises(tilelife.LimitError, match="64 different questions"):
        Rule(lambda cell: any(cell.at(x, 0) for x in range(70)), radius=70)


def test_ctrl_c_ends_the_making_of_a_rule():
    def function(cell):
        if cell.state:
            signal.raise_signal(signal.SIGINT)
        return 0

    with pytest.raises(KeyboardInterrupt):
        Rule(function)


def test_a_cell_answers_only_during_its_own_call():
    kept, errors = [], []

    def ask(cell):
        try:
            cell.count(1)
        except ValueError as error:
            errors.append(str(error))

    def function(cell):
        if len(kept) == 1:
            ask(kept[0])
            thread = threading.Thread(target=ask, args=[cell])
            thread.start()
            thread.join()
        kept.append(cell)
        return cell.state

    assert Rule(function) == "B/S012345678"
    ask(kept[-1])
    assert len(errors) == 3 and all("only during the call" in error for error in errors)


def test_the_ising_example_follows_onsager():
    example = Path(__file__).parents[2] / "examples/ising.py"
    command = [sys.executable, example, "64", "4000"]
    *lines, last = subprocess.check_output(command, text=True).splitlines()
    rows = [line.replace(":", "").replace(",", "").split() for line in lines]
    temperature, found = np.array([(row[2], row[4]) for row in rows], float).T
    cold = temperature <= 2.18
    exact = (1 - np.sinh(2 / temperature[cold]) ** -4) ** (1 / 8)
    assert cold.sum() == 5 and np.abs(found[cold] - exact).max() < 0.01
    assert found[-1] < 0.15
    assert abs(float(last.split()[6].rstrip(".")) - 2.269) < 0.04


@pytest.mark.parametrize("draw", [random.random, np.random.random])
def test_a_rare_chance_that_the_function_draws_itself_is_refused(draw):
    with pytest.raises(ValueError, match="return a dict"):
        tilelife.Rule(lambda cell: 2 if draw() < 1e-12 else cell.state, states=3)


def test_a_function_may_fill_a_random_table_as_it_goes():
    table = collections.defaultdict(lambda: random.randrange(3))
    life = tilelife.Universe([[0, 1, 2]], rule=tilelife.Rule(lambda cell: table[cell.state], 3))
    life.step()
    assert np.asarray(life).tolist() == [[table[0], table[1], table[2]]]


def test_states_that_come_without_their_rule_are_not_lost_silently():
    with pytest.warns(UserWarning, match="to keep the states"):
        tilelife.Universe([[0, 1, 2]])
