"""Conway's Game of Life and its relatives, exact and as fast as the processor allows.

Arrays are indexed `[y, x]`, and any nonzero element is alive. Elsewhere x comes first.
"""

from . import _core
from ._arguments import LimitError
from ._arrays import step
from ._batch import Batch
from ._bench import BenchReport, bench
from ._bits import Bits
from ._cells import Box, Pattern, Universe, available_devices
from ._diff import Difference, diff
from ._files import load, save
from ._perturbation import Perturbation
from ._studies import Cycle, SoupEnd, find_cycle, soups
from ._verify import Verdict, verify

__all__ = [
    "Batch",
    "BenchReport",
    "Bits",
    "Box",
    "Cycle",
    "Difference",
    "LimitError",
    "Pattern",
    "Perturbation",
    "SoupEnd",
    "Universe",
    "Verdict",
    "available_devices",
    "bench",
    "diff",
    "find_cycle",
    "load",
    "save",
    "soups",
    "step",
    "verify",
]
__version__: str = _core.version()
