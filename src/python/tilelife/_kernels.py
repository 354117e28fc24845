"""Calling a user's kernel, for verify and bench."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import array_of, readable

Kernel = Callable[..., ArrayLike | None]


class Adapter:
    """Gives a function the signature that the compiled module calls."""

    def __init__(self, function: Kernel, rule: _core.Rule) -> None:
        if not callable(function):
            raise TypeError(f"the function must be callable, not {type(function).__name__}")
        self._function = function
        self._has_states = not rule.is_table()
        try:
            others = list(inspect.signature(function).parameters.values())[1:]
        except ValueError:  # Some compiled functions have no signature.
            others = []
        by_name = {p.name for p in others if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
        self._keywords = by_name & {"generations", "threads"}
        self._count_is_second = any(
            p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
            and p.default is p.empty
            and p.name not in self._keywords
            for p in others[:1]
        )
        self.takes_generations = self._count_is_second or "generations" in self._keywords
        self.tracebacks: dict[tuple[int, int], str] = {}
        """The latest for each size of board."""

    def __call__(
        self, cells: bytearray, width: int, height: int, generations: int, threads: int
    ) -> NDArray[Any] | bytes | str:
        """The board's future, or what went wrong."""
        board: NDArray[Any] = np.frombuffer(cells, np.uint8).reshape(height, width)
        known = {"generations": generations, "threads": threads}
        keywords = {name: known[name] for name in self._keywords}
        count = [generations] if self._count_is_second else []
        for call in range(1 if self.takes_generations else generations):
            if call != 0:  # A new array, since the function may write its next result to this one.
                board = board.astype(np.uint8 if self._has_states else bool, order="C")
                board = board.view(np.uint8)
            try:
                returned = self._function(board, *count, **keywords)
                board = board if returned is None else array_of(returned)
            except Exception as error:  # noqa: BLE001 - whatever it is, it is the function's fault.
                frames = error.__traceback__ and error.__traceback__.tb_next  # Without this one.
                self.tracebacks[width, height] = "".join(
                    traceback.format_exception(type(error), error, frames)
                )
                return "".join(traceback.format_exception_only(error)).strip()
            if board.shape != (height, width):
                return f"it returned the shape {board.shape} for the shape {(height, width)}"
            if self._has_states and (misfit := _find_misfit(board)):
                return misfit
        if self._has_states:
            return board.astype(np.uint8).tobytes()
        return np.ascontiguousarray(readable(board))


def _find_misfit(board: NDArray[Any]) -> str | None:
    """The library checks the states in bytes, so only what a byte cannot hold is sought here."""
    if board.dtype == np.uint8:
        return None
    with np.errstate(invalid="ignore"):
        fits = readable(board).astype(np.uint8) == board
    if fits.all():
        return None
    y, x = np.argwhere(~fits)[0]
    return f"it returned {board[y, x]} for the cell ({x}, {y}), which is no state"
