"""What a user states, by a keyword or in a pattern, is followed or refused."""

import copy
import dataclasses
import pickle
import pydoc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import GLIDER, future, soup

import tilelife

NOISE = tilelife.Perturbation(update_probability=0.8, flip_probability=0.01, noise_seed=3)
HIGH_LIFE = {"boundary": "torus", "births": (3, 6)}


def by_reference(cells, generations, **keywords):
    """`cells` is an array, so that it brings nothing else along."""
    life = tilelife.Universe(np.asarray(cells), engine="reference", **keywords)
    life.step(generations)
    return life.read()


def test_a_glider_goes_round_its_own_torus():
    glider = tilelife.Pattern(GLIDER, topology=":T8,8")
    assert_array_equal(tilelife.step(glider, 32), glider)
    assert_array_equal(tilelife.step([glider], 32), [glider.read()])
    batch = tilelife.Batch([glider])
    batch.step(32)
    assert_array_equal(batch, [glider.read()])
    assert_array_equal(tilelife.step(glider, 32, boundary="dead"), future(glider, 32))


@pytest.mark.parametrize("kind", [tilelife.Pattern, tilelife.Universe])
def test_step_follows_a_patterns_rule_grid_generation_and_noise(kind):
    cells = soup(12, 20)
    given = kind(cells, rule="B36/S23:T20,12")
    out = np.empty((12, 20), np.float32)
    assert tilelife.step(given, 5, out=out) is out
    assert_array_equal(out, future(cells, 5, **HIGH_LIFE))
    assert_array_equal(tilelife.step(given, 5, rule="B3/S23"), future(cells, 5, "torus"))
    assert_array_equal(given, cells)

    model = {"topology": ":K20*,12", "generation": 7, "perturbation": NOISE}
    assert_array_equal(tilelife.step(kind(cells, **model), 5), by_reference(cells, 5, **model))


def test_patterns_in_a_batch_keep_their_rules_and_seeds():
    cells = soup(12, 20)
    models = [
        {"rule": rule, "perturbation": dataclasses.replace(NOISE, noise_seed=seed)}
        for rule, seed in [("B36/S23", 5), ("B3/S23", 2)]
    ]
    boards = [[tilelife.Pattern(cells, generation=4, **model)] for model in models]
    expected = [[by_reference(cells, 6, generation=4, **model)] for model in models]
    assert_array_equal(tilelife.step(boards, 6), expected)
    batch = tilelife.Batch(boards)
    assert (batch.rule.tolist(), batch.generation) == ([["B36/S23"], ["B3/S23"]], 4)
    batch.step(6)
    assert_array_equal(batch, expected)


@pytest.mark.parametrize("take", [tilelife.step, tilelife.Batch])
def test_boards_that_cannot_go_together_are_refused(take):
    plain = soup(8, 8)
    for cause, keywords in [
        ("differ in their boundary", {"boundary": "torus"}),
        ("differ in their generation", {"generation": 1}),
        ("use a Universe", {"topology": ":T8+1,8"}),
    ]:
        with pytest.raises(ValueError, match=cause):
            take([plain, tilelife.Pattern(plain, **keywords)])
    on_the_plane = tilelife.Pattern(GLIDER, boundary="infinite")
    for boards in on_the_plane, [on_the_plane]:
        with pytest.raises(ValueError, match="unbounded"):
            take(boards)
    with pytest.raises(TypeError, match="lose its rules"):
        take(tilelife.Batch([plain], rule="B36/S23"))


def test_keywords_that_would_have_no_effect_are_refused(tmp_path):
    with pytest.raises(ValueError, match="need a perturbation"):
        tilelife.step([GLIDER] * 2, noise_seeds=[1, 2])
    with pytest.raises(ValueError, match="no ghosts"):
        tilelife.step(tilelife.Pattern(soup(8, 8)), ghosts=1)
    tilelife.save(GLIDER, tmp_path / "glider.rle")
    with pytest.raises(ValueError, match="contradicts"):
        tilelife.load(tmp_path / "glider.rle", topology=":T8,8", boundary="dead")


@pytest.mark.parametrize("kind", [tilelife.Universe, tilelife.Batch])
def test_the_rule_and_the_generation_are_replaced_between_steps(kind):
    life = kind(soup(12, 20), boundary="torus")
    life.step(3)
    life.rule = "23/36"
    life.step(4)
    expected = future(future(soup(12, 20), 3, "torus"), 4, **HIGH_LIFE)
    assert_array_equal(life, expected)
    assert (life.rule, life.generation) == ("B36/S23", 7)

    life.generation = 100
    life.rule = "B3/S23:T20,12"
    for rule, cause in ("B9", "B9"), ("B2/S:P20,12", "contradicts"):
        with pytest.raises(ValueError, match=cause):
            life.rule = rule
    for name in "boundary", "rules":
        with pytest.raises(AttributeError):
            setattr(life, name, "dead")
    life.step(2)
    assert_array_equal(life, future(expected, 2, "torus"))
    assert life.generation == 102


def test_every_option_of_the_table_is_a_keyword():
    options = {
        "engine": "packed",
        "threads": 2,
        "isa": "scalar",
        "tile_size": (64, 8),
        "device": 0,
        "in_place": True,
        "max_memory": "8G",
        "pass_depth": 3,
        "pinned": True,
        "placement": "spread",
    }
    assert options.keys() == tilelife.Options.__annotations__.keys()
    assert list(options) == [key for key, _ in tilelife._core.option_helps()]
    life = pickle.loads(pickle.dumps(tilelife.Universe(soup(20, 70), **options)))
    life.step(9)
    assert_array_equal(life, future(soup(20, 70), 9))
    assert_array_equal(tilelife.step(soup(20, 70), 9, **options), life)
    with pytest.raises(ValueError, match="in place"):
        tilelife.Universe(soup(20, 70), **{**options, "engine": "reference"})


@pytest.mark.parametrize(
    "take", [tilelife.step, tilelife.Universe, tilelife.Batch, tilelife.find_cycle]
)
def test_a_bad_option_is_named(take):
    with pytest.raises(TypeError, match="'thread' .did you mean 'threads'"):
        take(GLIDER, thread=1)
    with pytest.raises(ValueError, match="did you mean 'packed'"):
        take(GLIDER, engine="pakced")
    with pytest.raises(ValueError, match="max_memory: 'lots'"):
        take(GLIDER, max_memory="lots")
    with pytest.raises(ValueError, match="mmx"):
        take(GLIDER, isa="mmx")


def test_other_slips_get_a_suggestion_and_sizes_have_units():
    with pytest.raises(TypeError, match="did you mean 'boundary'"):
        tilelife.step(GLIDER, boundry="torus")
    with pytest.raises(ValueError, match="did you mean 'births'"):
        tilelife.Universe().record(1, columns=["birth"])
    with pytest.raises(tilelife.LimitError, match="cap of 1.5 MiB"):
        tilelife.Universe(size=100_000, engine="packed", max_memory="1.5M")


def test_the_help_spells_types_by_their_names():
    lines = pydoc.render_doc(tilelife, renderer=pydoc.plaintext).splitlines()
    assert max(map(len, lines)) < 700
    assert any("pass_depth  The most generations" in line for line in lines)


@pytest.mark.parametrize("suffix", ["rle", "mc", "pbm"])
def test_noise_travels_with_the_cells(tmp_path, suffix):
    model = {"boundary": "torus", "perturbation": NOISE}
    life = tilelife.Universe(soup(12, 20), **model)
    life.step(3)
    tilelife.save(life, tmp_path / f"noisy.{suffix}")
    loaded = tilelife.load(tmp_path / f"noisy.{suffix}")
    for start in life, life.snapshot(), loaded, pickle.loads(pickle.dumps(loaded)):
        assert start.perturbation == NOISE
        resumed = tilelife.Universe(start)
        resumed.step(4)
        assert_array_equal(resumed, by_reference(soup(12, 20), 7, **model))
    with pytest.raises(ValueError, match="noise"):
        tilelife.find_cycle(loaded)
    quiet = tilelife.Pattern(loaded, perturbation=tilelife.Perturbation())
    assert quiet.perturbation is None and quiet != loaded
    assert_array_equal(tilelife.step(quiet, 4), future(life, 4, "torus"))


def test_a_file_of_a_run_with_fixed_cells_is_not_stepped_without_them(tmp_path):
    dead, alive = np.eye(12, 20), np.eye(12, 20, 5)
    held = dataclasses.replace(NOISE, keep_dead=dead, keep_alive=alive)
    life = tilelife.Universe(soup(12, 20), perturbation=held)
    assert life.snapshot().perturbation == held
    tilelife.save(life, tmp_path / "held.rle")
    loaded = tilelife.load(tmp_path / "held.rle")
    half = dataclasses.replace(loaded.perturbation, keep_dead=dead)
    for keywords in {}, {"perturbation": half}, {"perturbation": copy.deepcopy(half)}:
        for start in loaded, [loaded], pickle.loads(pickle.dumps(loaded)):
            with pytest.raises(ValueError, match="keep.(dead|alive)"):
                tilelife.step(start, **keywords)
    for mask in alive, None:
        whole = dataclasses.replace(half, keep_alive=mask)
        expected = by_reference(life, 3, perturbation=dataclasses.replace(held, keep_alive=mask))
        assert_array_equal(tilelife.step(loaded, 3, perturbation=whole), expected)


def test_a_drawn_mask_is_centred(tmp_path):
    (tmp_path / "mask.cells").write_text("O..\n...\n...\n")
    held = tilelife.Perturbation(keep_alive=tilelife.load(tmp_path / "mask.cells"))
    assert tilelife.Universe(size=9, perturbation=held).live_cells().tolist() == [[3, 3]]
    for boards in np.zeros((9, 9)), np.zeros((1, 9, 9)):
        assert np.flatnonzero(tilelife.step(boards, perturbation=held)).tolist() == [3 * 9 + 3]


def test_a_boundary_alone_makes_a_drawing_a_board(tmp_path):
    (tmp_path / "drawn.cells").write_text("O...\n....\n.O..\n")
    board = tilelife.Pattern(tilelife.load(tmp_path / "drawn.cells"), boundary="torus")
    assert (board.topology, board.live_cells().tolist()) == (":T4,3", [[0, 0], [1, 2]])
    (tmp_path / "plain.rle").write_text("x = 3, y = 1\n3o!\n")
    with pytest.raises(ValueError, match="needs a size"):
        tilelife.Pattern(tilelife.load(tmp_path / "plain.rle"), boundary="torus")
