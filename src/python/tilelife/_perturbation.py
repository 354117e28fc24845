"""Noise and fixed cells."""

import dataclasses
import functools
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import count
from ._bits import Bits


@dataclasses.dataclass(frozen=True, kw_only=True)
class Perturbation:
    """What becomes of a bounded board's cells once the rule has had its say.

    A birth or a survival that the rule calls for happens with its probability. A cell then takes
    its new state with `update_probability`, and otherwise keeps the old one. It is then inverted
    with `flip_probability`. Its random number depends on (noise_seed, generation, x, y) alone.

    The live cells of `keep_dead` and `keep_alive`, each an array or a Pattern of the board's size,
    are held in that state. They are copied, and `dataclasses.replace` makes a changed perturbation.
    """

    __module__ = "tilelife"  # Pickles hold this name.

    birth_probability: float = 1.0
    survival_probability: float = 1.0
    update_probability: float = 1.0
    flip_probability: float = 0.0
    noise_seed: int = 0
    keep_dead: ArrayLike | Bits | None = None
    keep_alive: ArrayLike | Bits | None = None

    def __post_init__(self) -> None:
        from ._cells import Pattern  # That module imports this one.

        for name in ("keep_dead", "keep_alive"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, Pattern(getattr(self, name)))
        _ = self._native  # It checks the numbers.

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @functools.cached_property
    def _native(self) -> _core.Perturbation:
        masks: tuple[Any, Any] = self.keep_dead, self.keep_alive
        dead, alive = (_core.Pattern() if mask is None else mask._native for mask in masks)
        return _core.Perturbation(
            float(self.birth_probability),
            float(self.survival_probability),
            float(self.update_probability),
            float(self.flip_probability),
            count("noise_seed", self.noise_seed),
            dead,
            alive,
        )


def native_perturbation(perturbation: Perturbation | None) -> _core.Perturbation:
    if perturbation is None:
        return Perturbation()._native
    if not isinstance(perturbation, Perturbation):
        raise TypeError(f"perturbation must be a Perturbation, not {type(perturbation).__name__}")
    return perturbation._native
