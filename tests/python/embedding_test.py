"""Threads and signals. The runs here would never end, were they not interrupted."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from plain import future, soup

import tilelife
from tilelife import _core

FOR_EVER = 2**61


@contextlib.contextmanager
def signalled(number, error):
    """The signal comes from a Python thread, which can only run if the GIL is released."""
    is_working = threading.Event()

    def send():
        is_working.wait()  # On a busy machine, starting a thread may outlast the delay.
        time.sleep(0.1)
        os.kill(os.getpid(), number)

    timer = threading.Thread(target=send)
    timer.start()
    with pytest.raises(error):
        is_working.set()
        yield
    timer.join()


@pytest.mark.parametrize("engine", ["packed", "reference"])
def test_ctrl_c_leaves_an_array_as_it_was(engine):
    cells = soup(100, 100)
    with signalled(signal.SIGINT, KeyboardInterrupt):
        tilelife.step(cells, FOR_EVER, out=cells, engine=engine)
    assert_array_equal(cells, soup(100, 100))


@pytest.mark.parametrize("engine", ["packed", "bytes", "reference"])
@pytest.mark.parametrize(("boards", "generations"), [(2, FOR_EVER), (20_000, 5_000)])
def test_ctrl_c_leaves_a_stack_as_it_was(engine, boards, generations):
    stack = np.tile(soup(50, 50), (boards, 1, 1))
    with signalled(signal.SIGINT, KeyboardInterrupt):
        tilelife.step(stack, generations, out=stack, engine=engine, threads=1)
    assert (stack == soup(50, 50)).all()


@pytest.mark.parametrize(
    ("work", "more"),
    [
        (_core.Universe, [_core.Options({"engine": "packed", "in_place": "1", "threads": "2"})]),
        (_core.Pattern.digest, []),
        (_core.Pattern.population, []),
        (_core.Pattern.serialize, []),
    ],
)
def test_ctrl_c_ends_work_on_a_large_soup(work, more):
    """No Python code runs between the work and the list, so work that ends leaves its result."""
    arguments = [(tilelife.Pattern.soup(100_000, 100_000, 0.37)._native, *more)]
    results = []
    with signalled(signal.SIGINT, KeyboardInterrupt):
        results.extend(itertools.starmap(work, arguments))
    assert not results


@pytest.mark.parametrize(
    "work",
    [
        lambda life, other: life.distance(other),
        lambda life, other: life.place(0, 0, other),
        lambda life, other: life.combine("xor", other),
    ],
)
def test_ctrl_c_leaves_a_universe_as_it_was_before_a_large_soup(work):
    life = tilelife.Universe(size=40_000, engine="packed", in_place=True, threads=1)
    life.set(5, 7)
    with signalled(signal.SIGINT, KeyboardInterrupt):
        work(life, tilelife.Pattern.soup(40_000, 40_000, 0.37))
    assert life.live_cells().tolist() == [[5, 7]]


def test_ctrl_c_leaves_a_universe_at_a_whole_generation():
    life = tilelife.Universe(soup(200, 200), boundary="torus", engine="reference")
    with signalled(signal.SIGINT, KeyboardInterrupt):
        life.step(FOR_EVER)
    life.step(1)
    assert_array_equal(life, future(soup(200, 200), life.generation, "torus"))


def test_ctrl_c_leaves_the_counts_of_the_generations_done():
    life, flips = tilelife.Universe([[0] * 3, [1] * 3, [0] * 3]), np.zeros((3, 3), np.int64)
    with signalled(signal.SIGINT, KeyboardInterrupt):
        life.accumulate(FOR_EVER, flips=flips)
    assert flips[1].tolist() == [life.generation, 0, life.generation] != [0] * 3


def test_ctrl_c_ends_a_leap_of_hashlife():
    life = tilelife.Universe(soup(4000, 4000), boundary="infinite", engine="hashlife")
    with signalled(signal.SIGINT, KeyboardInterrupt):
        life.step(FOR_EVER)
    assert life.generation < FOR_EVER


def test_ctrl_c_ends_a_survey():
    with signalled(signal.SIGINT, KeyboardInterrupt):
        tilelife.soups(range(2**60), (16, 16), boundary="infinite", threads=2)


def test_any_handler_runs_during_a_step_and_may_use_the_universe():
    life = tilelife.Universe(soup(100, 100), engine="packed")

    def give_up(*_):
        raise TimeoutError(life.generation)

    before = signal.signal(signal.SIGUSR1, give_up)
    with signalled(signal.SIGUSR1, TimeoutError):
        life.step(FOR_EVER)
    signal.signal(signal.SIGUSR1, before)


def test_threads_take_turns_at_one_universe_and_step_their_own_arrays():
    life = tilelife.Universe(soup(60, 600))

    def work(generations):
        life.step(2)
        return tilelife.step(soup(60, 600), generations)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(12)))
    assert_array_equal(life, future(soup(60, 600), 24))
    assert_array_equal(results, np.array([future(soup(60, 600), n) for n in range(12)]))


@pytest.mark.parametrize("side", [20, 600])
def test_threads_compare_two_universes_in_either_order(side):
    cells = soup(side, side)
    pair = tilelife.Universe(cells), tilelife.Universe(cells.T)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda i: pair[i % 2].distance(pair[i // 2 % 2]), range(400))
    assert list(found) == [0, (cells != cells.T).sum(), (cells != cells.T).sum(), 0] * 100


def test_ctrl_c_ends_a_save_and_leaves_the_old_file(tmp_path):
    path = tmp_path / "soup.txt.gz"
    path.write_text("old")
    with signalled(signal.SIGINT, KeyboardInterrupt):
        tilelife.save(tilelife.Pattern.soup(40_000, 40_000, 0.5), path)
    assert path.read_text() == "old"


def test_ctrl_c_ends_a_load_that_waits_for_its_input(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(tmp_path / "pipe", "r+b", buffering=0), signalled(signal.SIGINT, KeyboardInterrupt):
        tilelife.load(tmp_path / "pipe")


@pytest.mark.parametrize(
    "work",
    [
        "life.step(1)",
        "life.step(2**61)",
        "tilelife.step(cells)",
        "tilelife.verify(lambda board: time.sleep(0.001))",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_works(work):
    script = f"""
import sys, threading, time, tilelife
cells = tilelife.Pattern.soup(2000, 2000, 0.4).read()
life = tilelife.Universe(cells, engine="packed")
def work():
    while True:
        {work}
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.modules["slow"] = SlowExit()  # So that the thread returns while the interpreter finalises.
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
