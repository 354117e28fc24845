"""Calling a user's Life function, for verify and bench."""

import inspect
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import array_of, readable

Kernel = Callable[..., ArrayLike | None]


class Adapter:
    """Gives a function the signature that the compiled module calls."""

    def __init__(self, function: Kernel) -> None:
        if not callable(function):
            raise TypeError(f"the function must be callable, not {type(function).__name__}")
        self._function = function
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
    ) -> NDArray[Any] | str:
        """The board's future, or what went wrong."""
        board: NDArray[Any] = np.frombuffer(cells, np.uint8).reshape(height, width)
        known = {"generations": generations, "threads": threads}
        keywords = {name: known[name] for name in self._keywords}
        count = [generations] if self._count_is_second else []
        for call in range(1 if self.takes_generations else generations):
            if call != 0:
                board = _as_input(board)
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
        return np.ascontiguousarray(readable(board))


def _as_input(result: NDArray[Any]) -> NDArray[np.uint8]:
    """A new array of 0 and 1, since the function may write its next result where this one is."""
    return result.astype(bool, order="C").view(np.uint8)
