"""Conway's Game of Life and its relatives, exact and as fast as the processor allows.

Arrays are indexed `[y, x]`. Elsewhere x comes first. Under Life and the rules of its kind, any
nonzero element is alive. Under any other `Rule`, each element must be one of the rule's states.

`**options` stands for the keywords below, which never change a result. A value may be text as on
the command line, such as "8G", and 0 leaves a number to the library.

"""

from . import _core
from ._arguments import LimitError
from ._arrays import step
from ._batch import Batch
from ._bench import BenchReport, bench
from ._bits import Bits
from ._cells import Box, Pattern, Perturbation
from ._core import Cell
from ._diff import Difference, diff
from ._files import load, save
from ._options import Options as Options  # For annotations.
from ._options import describe_options as _describe_options
from ._rules import Rule, load_rule, save_rule
from ._studies import Cycle, SoupEnd, find_cycle, soups
from ._universe import Universe, available_devices
from ._verify import Verdict, verify

__all__ = [
    "Batch",
    "BenchReport",
    "Bits",
    "Box",
    "Cell",
    "Cycle",
    "Difference",
    "LimitError",
    "Pattern",
    "Perturbation",
    "Rule",
    "SoupEnd",
    "Universe",
    "Verdict",
    "available_devices",
    "bench",
    "diff",
    "find_cycle",
    "load",
    "load_rule",
    "save",
    "save_rule",
    "soups",
    "step",
    "verify",
]
__doc__ = (__doc__ or "") + _describe_options()
__version__: str = _core.version()
