"""Comparing a kernel with the reference engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Size, boundary_of_array, count, sides, split_rule, text
from ._cells import Pattern, native_pattern, wrap
from ._kernels import Adapter, Kernel
from ._rules import LIFE, rule_from


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the function passed. It prints as its report."""

    __module__ = "tilelife"  # Pickles hold this name and those of the fields.

    report: str
    fault: str
    """Such as "wrong_cell" or "crash", or "none"."""
    mistake: str
    """A well-known one that explains the fault, such as "torus_edges", or "none"."""
    board: Pattern
    """The smallest failing board found."""
    generations: int
    """The fewest from `board` that show the fault."""
    cell: tuple[int, int] | None
    """The first wrong cell, as (x, y)."""
    expected: int | None
    """Its state, which is a bool under a rule of two states."""
    actual: int | None
    threads: int = 0
    """The thread count that the function was given when it failed."""

    @property
    def ok(self) -> bool:
        return self.fault == "none"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.report


def verify(
    function: Kernel,
    *,
    rule: str | None = None,
    boundary: str | None = None,
    seed: int = 0,
    sizes: Iterable[Size] = (),
    min_size: Size = 1,
    max_size: Size | None = None,
    size_multiple: Size = 1,
    square: bool = False,
    boards: Iterable[ArrayLike] = (),
    max_generations: int = 0,
    repeats: int = 1,
    threads: Iterable[int] = (),
    shrinking: bool = True,
    isolated: bool = False,
    timeout: float = 10,
    progress: Callable[[int, int], object] | None = None,
) -> Verdict:
    """Checks a function that advances a board.

    It gets a uint8 array of its own, and returns the result, or changes the array and returns None.
    It advances one generation, unless it has a parameter named `generations` or needs a second
    argument, which is then the count. A parameter named `threads` gets the thread count to use.
    An Exception from the function is reported as a crash, with its traceback.

    The rule and the boundary default to those of `boards`, which replace the suite, and else to
    B3/S23 and dead edges. A grid in the rule sets the boundary and the size. The sizes, each
    (width, height) or a square's side, confine the boards to those that the function accepts.
    With `isolated` it runs in a forked process, so that a crash or a hang of `timeout` seconds is
    reported too. `progress` is told the runs done, and the total.
    """
    if rule is not None:
        rule, grid = split_rule(rule, boundary, max_size)
        if grid is not None:
            boundary = boundary_of_array(grid)
            min_size = max_size = grid.size()
    stated = None if rule is None else rule_from(rule)
    patterns = [native_pattern(board, stated or LIFE) for board in boards]
    kernel = Adapter(function, stated or (patterns[0].rule() if patterns else LIFE))
    options = {
        "rule": stated,
        "boundary": None if boundary is None else text("boundary", boundary),
        "seed": count("seed", seed),
        "sizes": [sides("sizes", size) for size in sizes],
        "min_size": sides("min_size", min_size),
        "max_size": None if max_size is None else sides("max_size", max_size),
        "size_multiple": sides("size_multiple", size_multiple),
        "square": bool(square),
        "boards": patterns,
        "max_generations": count("max_generations", max_generations),
        "repeats": count("repeats", repeats),
        "threads": [count("threads", number, 32) for number in threads],
        "shrinking": bool(shrinking),
        "isolated": bool(isolated),
        "timeout": float(timeout),
    }
    report, fault, mistake, board, generations, cell, expected, actual, given = _core.verify(
        kernel, kernel.takes_generations, options, progress or (lambda done, total: None)
    )
    if fault == "crash" and board.size() in kernel.tracebacks:
        report += "\n" + kernel.tracebacks[board.size()]
    if board.rule().states() == 2:
        expected, actual = (None if each is None else bool(each) for each in (expected, actual))
    return Verdict(report, fault, mistake, wrap(board), generations, cell, expected, actual, given)
