"""tilelife.verify."""

import pytest
from plain import future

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
