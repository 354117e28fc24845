"""Scaling studies, with Life functions beside tilelife's engines."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Size, count, sides, text
from ._cells import native_pattern
from ._kernels import Adapter, Kernel
from ._options import Tuning, options_from
from ._rules import LIFE, rule_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

_FORMATS = {
    ".csv": _core.BenchFormat.csv,
    ".json": _core.BenchFormat.json,
    ".svg": _core.BenchFormat.svg,
}


class BenchReport:
    """The outcome of a study. It is true if no row failed, and prints as its table."""

    __module__ = "tilelife"

    def __init__(self, report: _core.BenchReport) -> None:
        self._report = report
        study = json.loads(report.text(_core.BenchFormat.json))
        self.ok: bool = study["ok"]
        self.warnings: list[str] = study["warnings"]
        self.rows: list[dict[str, Any]] = study["rows"]
        """With the keys of `tilelife bench --json`."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the rows to a .csv or .json file, or the chart to an .svg file."""
        name = os.fsdecode(path)
        suffix = Path(name.lower().removesuffix(".gz")).suffix
        if suffix not in _FORMATS:
            raise ValueError(f"a study is saved as .csv, .json or .svg, unlike {name!r}")
        self._report.save(os.fsencode(path), _FORMATS[suffix])

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        warnings = "".join(f"Warning: {warning}\n" for warning in self.warnings)
        return self._report.text(_core.BenchFormat.table) + warnings


def bench(
    kernels: Kernel | Iterable[Kernel] | Mapping[str, Kernel] = (),
    *,
    sizes: Iterable[Size] = (),
    threads: Iterable[int] = (),
    engines: str | Iterable[str] = (),
    rule: str | Iterable[str] = (),
    boundary: str | None = None,
    density: float | None = None,
    seed: int = 0,
    board: ArrayLike | None = None,
    weak: bool = False,
    generations: int = 0,
    step: int = 0,
    repeats: int = 0,
    baseline: str | os.PathLike[str] | None = None,
    fail_below: float | None = None,
    isolated: bool = False,
    timeout: float = 10,
    **options: Unpack[Tuning],
) -> BenchReport:
    """Checks and times functions like those of `verify`, beside tilelife's engines.

    A function's rows have its name, or its key in a mapping. The options and their defaults are
    those of `tilelife bench`. An Exception fails only that row. With `isolated` the functions run
    in a forked process, so that the same holds for a crash or a hang. The timings include
    copying the board for each call, as `verify` does.
    """
    if "engine" in options:
        raise TypeError("bench() takes engines=, which may name several")
    if isinstance(kernels, Mapping):
        named = list(kernels.items())
    else:
        functions = [kernels] if callable(kernels) else kernels
        named = [(getattr(f, "__name__", type(f).__name__), f) for f in functions]
    rules = [rule_from(name) for name in _one_or_many(rule)]
    with_states = [each for each in rules if not each.is_table()]
    widest = max(with_states, key=_core.Rule.states, default=LIFE)
    start = None if board is None else native_pattern(board, widest)
    if start is not None and not rules:
        widest = start.rule()
    study = {
        "sizes": [sides("sizes", size) for size in sizes],
        "threads": [count("threads", number, 12) for number in threads],
        "engines": [text("engines", name) for name in _one_or_many(engines)],
        "rules": rules,
        "boundary": None if boundary is None else text("boundary", boundary),
        "density": None if density is None else float(density),
        "seed": count("seed", seed),
        "board": start,
        "weak": bool(weak),
        "generations": count("generations", generations),
        "step": count("step", step),
        "repeats": count("repeats", repeats, 20),
        "baseline": None if baseline is None else os.fsencode(baseline),
        "fail_below": None if fail_below is None else float(fail_below),
        "isolated": bool(isolated),
        "timeout": float(timeout),
        "options": options_from(options, bench),
    }
    adapters = [(text("a kernel's name", name), Adapter(f, widest)) for name, f in named]
    return BenchReport(_core.bench(adapters, study))


def _one_or_many(names: str | Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names
