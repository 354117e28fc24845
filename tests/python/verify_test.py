"""tilelife.verify."""

import os
import threading
import time

import pytest
from plain import future, soup

import tilelife

QUICK = {"max_size": 12, "max_generations": 4}


def test_a_right_function_passes_whether_it_returns_the_board_or_changes_it():
    def in_place(board):
        board[:] = future(board)

    assert tilelife.verify(in_place, **QUICK)
    assert tilelife.verify(lambda board: future(board).tolist(), **QUICK).ok


def test_a_wrong_function_gets_a_small_board_and_its_mistake_named():
    verdict = tilelife.verify(lambda board: future(board, boundary="torus"), **QUICK)
    assert not verdict
    assert (verdict.fault, verdict.mistake) == ("wrong_cell", "torus_edges")
    x, y = verdict.cell
    assert verdict.expected == future(verdict.board, verdict.generations)[y, x] != verdict.actual
    assert "Wrong cell" in str(verdict)


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda board: board[99], "IndexError"), (lambda board: board.ravel(), "shape")],
)
def test_an_exception_or_a_wrong_shape_is_a_fault(function, cause):
    verdict = tilelife.verify(function, **QUICK)
    assert verdict.fault == "crash" and cause in verdict.report


def test_ctrl_c_is_no_fault():
    def interrupted(board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tilelife.verify(interrupted)


def test_the_report_has_the_whole_exception_and_its_traceback():
    def my_kernel(board):
        raise ValueError("a long story " * 20 + "and its end")

    report = tilelife.verify(my_kernel, **QUICK).report
    assert report.count("and its end") >= 2 and "in my_kernel" in report


def test_a_grid_in_the_rule_gives_the_boundary_and_the_size():
    def only_its_size(board):
        assert board.shape == (6, 8)
        return future(board, boundary="torus")

    assert tilelife.verify(only_its_size, rule="B3/S23:T8,6", max_generations=4)


def test_a_function_may_take_the_generations_by_place_or_by_name():
    def stops_at_two(board, count):
        return future(board, min(count, 2))

    def named(board, *, generations=1):
        return stops_at_two(board, generations)

    for function in (stops_at_two, named):
        assert tilelife.verify(function, **QUICK).generations == 3
    assert tilelife.verify(lambda board, edges="dead": future(board, boundary=edges), **QUICK)


def test_a_function_may_take_the_threads():
    def drops_remainder(board, threads):
        rows = len(board) // threads * threads
        board[:rows] = future(board)[:rows]

    assert tilelife.verify(drops_remainder, **QUICK).threads > 1
    assert tilelife.verify(drops_remainder, sizes=[(5, 6)], threads=[1, 2, 3], max_generations=1)


def test_your_own_boards_bring_their_rule_and_are_repeated_but_not_shrunk():
    board = tilelife.Pattern(soup(9, 11), rule="B36/S23")
    verdict = tilelife.verify(future, boards=[board], shrinking=False, max_generations=5)
    assert not verdict and verdict.board == board

    calls, told = [], []

    def spy(cells):
        calls.append(cells.shape)
        return future(cells)

    assert tilelife.verify(spy, boards=[soup(9, 11)], repeats=7, progress=lambda *n: told.append(n))
    assert calls.count((9, 11)) >= 7 and told == [(1, 1)]


def test_isolation_reports_a_crash_and_a_hang_while_another_thread_runs():
    options = {"sizes": [4], "max_generations": 1, "isolated": True, "threads": [1]}
    done = threading.Event()

    def hold_the_gil():
        while not done.is_set():
            pass

    other = threading.Thread(target=hold_the_gil)
    other.start()
    try:
        assert tilelife.verify(future, boards=[soup(4, 4)], **options)
    finally:
        done.set()
        other.join()
    assert "status 3" in tilelife.verify(lambda board: os._exit(3), **options).report
    assert tilelife.verify(lambda board: time.sleep(99), timeout=0.2, **options).fault == "timeout"
