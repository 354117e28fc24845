"""The gpu engine, on device 0."""

import copy

import numpy as np
import pytest

import tilelife

pytestmark = pytest.mark.skipif(not tilelife.available_devices(), reason="there is no device")


def test_a_universe_and_an_array_step_on_the_device():
    soup = np.asarray(tilelife.Pattern.soup(90, 50, 0.4))
    expected = tilelife.step(soup, 20, engine="reference")
    life = copy.copy(tilelife.Universe(soup, engine="gpu", device=0))
    life.step(20)
    assert np.array_equal(life, expected)
    assert np.array_equal(tilelife.step(soup, 20, engine="gpu"), expected)
    assert life.device == tilelife.available_devices()[0]
    assert tilelife.Universe(soup).device is None


def test_a_missing_device_is_refused():
    with pytest.raises(ValueError, match="no device 99"):
        tilelife.Universe([[1]], engine="gpu", device=99)
    with pytest.raises(ValueError, match="no device 99"):
        tilelife.step([[1]], engine="gpu", device=99)
