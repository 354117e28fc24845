"""Times every public operation of the Python module beside a copy of the bytes that it must touch.

Each operation runs on one thread, on a small and a large torus whose sides are drawn from a seed.
One that takes an array runs with each element type and layout. A board in the library counts as one
bit a cell. The copy is NumPy's, so it includes the cost of a call, as the operation does.
Files wait for the disk, so they are left out of the list of the worst.
"""

import argparse
import dataclasses
import functools
import itertools
import pickle
import re
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import tilelife

TYPES = ("bool", "uint8", "int16", "int32", "int64", "float32", "float64")
LAYOUTS = ("rows", "columns", "strided", "reversed")
TORUS: dict[str, Any] = {"boundary": "torus", "threads": 1}
NOISE = tilelife.Perturbation(update_probability=0.9)

#: An operation's name, the bytes that it must read or write, and a call of it.
Case = tuple[str, float, Callable[[], object]]


@dataclasses.dataclass
class Run:
    """A call that advances many generations. It is listed with the time of one."""

    generations: int
    call: Callable[[], object]

    def __call__(self) -> object:
        return self.call()


class Row(NamedTuple):
    ratio: float
    seconds: float
    copy_seconds: float
    name: str

    def __str__(self) -> str:
        times = f"{self.seconds * 1e6:12.2f} {self.copy_seconds * 1e6:10.2f}"
        return f"{times} {self.ratio:8.1f}  {self.name}"


def laid_out(cells: NDArray[Any], dtype: str, layout: str) -> NDArray[Any]:
    if layout == "strided":
        return np.repeat(cells, 2, axis=-1).astype(dtype)[..., ::2]
    if layout == "reversed":
        return cells[..., ::-1].astype(dtype, order="C")[..., ::-1]
    return cells.astype(dtype, order="F" if layout == "columns" else "C")


def array_cases(cells: NDArray[Any], array: Any, out: Any, size: int) -> Iterator[Case]:
    """`array` and `out` are arrays or Bits of `size` bytes."""
    life, both = tilelife.Universe(cells, **TORUS), size + cells.size / 8
    yield "step(array)", 2 * size, lambda: tilelife.step(array, **TORUS)
    yield "step(array, out=)", 2 * size, lambda: tilelife.step(array, out=out, **TORUS)
    yield "step in place", 2 * size, lambda: tilelife.step(out, out=out, **TORUS)
    yield "step with ghosts", 2 * size, lambda: tilelife.step(array, out=out, ghosts=1, threads=1)
    noisy = {"perturbation": NOISE, "generation": 0, **TORUS}
    yield "step with noise", 2 * size, lambda: tilelife.step(array, out=out, **noisy)
    yield "Pattern(array)", both, lambda: tilelife.Pattern(array)
    yield "Universe(array)", both, lambda: tilelife.Universe(array, **TORUS)
    yield "Universe.read(out=)", both, lambda: life.read(out=out)
    yield "Universe.write", both, lambda: life.write(0, 0, array)
    yield "Universe.distance(array)", both, lambda: life.distance(array)
    yield "Universe.combine(array)", both, lambda: life.combine("xor", array)
    yield "Universe.place(array)", both, lambda: life.place(0, 0, array)

    def hold() -> None:
        life.perturbation = tilelife.Perturbation(keep_dead=array)

    yield "new fixed cells", both, hold


def counting_cases(cells: NDArray[Any], dtype: str, layout: str) -> Iterator[Case]:
    life, board = tilelife.Universe(cells, **TORUS), cells.size / 8
    out = laid_out(cells, dtype, layout)
    yield "count_neighbours", board + out.nbytes, functools.partial(life.count_neighbours, out=out)
    for side in 2, 5, 8:
        blocks = laid_out(cells[::side, ::side], dtype, layout)
        call = functools.partial(life.count_blocks, side, out=blocks)
        yield f"count_blocks({side})", board + blocks.nbytes, call

    def accumulate() -> None:
        out.fill(0)
        life.accumulate(100, occupancy=out)

    yield "accumulate", 2 * board + 3 * out.nbytes / 100, Run(100, accumulate)


def board_cases(cells: NDArray[Any], folder: Path) -> Iterator[Case]:
    # On `auto`, the repeated steps would soon jump over cycles.
    life = tilelife.Universe(cells, engine="packed", **TORUS)
    twin, start, board = life.copy(), life.snapshot(), cells.size / 8
    (height, width), data = cells.shape, pickle.dumps(start)
    same = tilelife.Pattern(cells, boundary="torus")
    for kind in start, life:
        name = type(kind).__name__
        for measure in "population", "bounds", "digest":
            yield f"{name}.{measure}", board, functools.partial(getattr, kind, measure)
        yield f"{name}.live_cells", board + 16 * kind.population, kind.live_cells
        yield f"{name}.read", board + cells.size, kind.read
    yield "Pattern.soup", board, lambda: tilelife.Pattern.soup(width, height, 0.5).population
    yield "Pattern ==", 2 * board, lambda: start == same
    yield "diff", 2 * board, lambda: tilelife.diff(start, same)
    yield "pickle.dumps", 2 * board, lambda: pickle.dumps(start)
    yield "pickle.loads", 2 * board, lambda: pickle.loads(data)
    for path in folder / "board.rle", folder / "board.pbm", folder / "board.npy":
        tilelife.save(cells, path)
        size = board + path.stat().st_size
        yield f"save {path.suffix}", size, functools.partial(tilelife.save, cells, path)
        yield f"load {path.suffix}", size, functools.partial(tilelife.load, path)
    yield "Universe(pattern)", 2 * board, lambda: tilelife.Universe(start, threads=1)
    yield "Universe.copy", 2 * board, life.copy
    yield "Universe.snapshot", 2 * board, life.snapshot
    yield "Universe.get", 1, lambda: life.get(3, 5)
    yield "Universe.set", 1, lambda: life.set(3, 5)
    yield "Universe.place(small)", 2, functools.partial(life.place, 3, 5, tilelife.Pattern([[1]]))
    yield "Universe.step", 2 * board, life.step
    yield "Universe.record", 2 * board, Run(100, lambda: life.record(100))
    every_column = "generation,population,births,deaths,bounds"
    yield "Universe.record(all)", 2 * board, Run(100, lambda: life.record(100, 1, every_column))
    for other in twin, start:
        name = type(other).__name__
        yield f"Universe.distance({name})", 2 * board, functools.partial(life.distance, other)
        yield f"Universe.combine({name})", 3 * board, functools.partial(life.combine, "xor", other)
    yield "Universe.generation =", 8, lambda: setattr(life, "generation", 0)
    yield "Universe.rule =", 64, lambda: setattr(life, "rule", "B3/S23")
    life.perturbation = dataclasses.replace(NOISE, noise_seed=1)
    yield "Universe.step with noise", 2 * board, life.step


def forest(cell: tilelife.Cell) -> int | dict[int, Any]:
    if cell.state == 1:
        return 2 if cell.count(2) else {2: 1e-5}
    return 0 if cell.state else {1: cell.field("rain")}


def state_cases(states: NDArray[Any], rain: NDArray[Any]) -> Iterator[Case]:
    """A board of three states counts as two bits a cell."""
    rule, board = tilelife.Rule(forest, states=3), states.size / 4
    life, out = tilelife.Universe(states, rule=rule, **TORUS), np.empty_like(states)
    life.set_field("rain", rain)
    both, field = board + states.nbytes, 2 * states.size
    model: dict[str, Any] = {"rule": rule, "perturbation": life.perturbation, **TORUS}
    yield "Universe(states)", both, lambda: tilelife.Universe(states, **model)
    yield "Universe.read(out=states)", both, lambda: life.read(out=out)
    yield "Universe.write(states)", both, lambda: life.write(0, 0, states)
    yield "Universe.distance(states)", both, lambda: life.distance(states)
    yield "Universe.state_counts", board, lambda: life.state_counts
    yield "Universe.set_field", rain.nbytes + field, lambda: life.set_field("rain", rain)
    yield "Universe.step with a field", 2 * board + field, life.step
    call = functools.partial(tilelife.step, states, out=out, generation=0, **model)
    yield "step(states, out=)", 2 * states.nbytes + field, call


def stack_cases(stack: NDArray[Any], out: NDArray[Any]) -> Iterator[Case]:
    batch, both = tilelife.Batch(stack, **TORUS), stack.nbytes + stack.size / 8
    yield "step(stack, out=)", 2 * stack.nbytes, lambda: tilelife.step(stack, out=out, **TORUS)
    yield "Batch(stack)", both, lambda: tilelife.Batch(stack, **TORUS)
    yield "Batch.read(out=)", both, lambda: batch.read(out=out)
    yield "Batch.write", both, lambda: batch.write(stack)
    yield "Batch.distance(stack)", both, lambda: batch.distance(stack)


def batch_cases(stack: NDArray[Any], random: np.random.Generator) -> Iterator[Case]:
    batch, boards, one = tilelife.Batch(stack, **TORUS), stack.size / 8, stack[0]
    numbers, data = np.arange(len(stack)), pickle.dumps(batch)
    ys, xs = (random.integers(side, size=len(stack)) for side in one.shape)

    def turn() -> object:
        batch.flip(numbers, xs, ys)
        batch.step()
        return batch.populations

    yield "Batch.step", 2 * boards, batch.step
    yield "Batch.populations", boards + numbers.nbytes, lambda: batch.populations
    yield "Batch.flip", 4 * numbers.nbytes, lambda: batch.flip(numbers, xs, ys)
    yield "Batch flip, step, populations", 3 * boards + 5 * numbers.nbytes, turn
    yield "Batch.record", 2 * boards, Run(10, lambda: batch.record(10))
    yield "Batch.distance(board)", boards + numbers.nbytes, lambda: batch.distance(one)
    yield "batch[i]", one.nbytes, lambda: batch[3]
    yield "batch[i] =", one.nbytes, lambda: batch.__setitem__(3, one)
    yield "Batch.copy", 2 * boards, batch.copy
    yield "Batch pickle.dumps", 2 * boards, lambda: pickle.dumps(batch)
    yield "Batch pickle.loads", 2 * boards, lambda: pickle.loads(data)


def all_cases(random: np.random.Generator, folder: Path) -> Iterator[tuple[str, Iterator[Case]]]:
    for least_side, least_boards in (64, 32), (800, 3000):
        height, width = random.integers(least_side, 2 * least_side, 2)
        cells, size = random.random((height, width)) < 0.37, f"{width}x{height}"
        stack = random.random((random.integers(least_boards, 2 * least_boards), 25, 25)) < 0.37
        stack_size = f"{len(stack)} of 25x25"
        yield size, board_cases(cells, folder)
        yield stack_size, batch_cases(stack, random)
        states, rain = random.integers(3, size=cells.shape), random.random(cells.shape) / 50
        for whole, real in ("uint8", "float32"), ("int64", "float64"):
            yield f"{size} {whole} {real}", state_cases(states.astype(whole), rain.astype(real))
        for order in "big", "little":
            bits = tilelife.Bits(np.packbits(cells, axis=1, bitorder=order), width, order)
            yield f"{size} bits {order}", array_cases(cells, bits, bits.copy(), bits.array.nbytes)
        for dtype, layout in itertools.product(TYPES, LAYOUTS):
            array, out = (laid_out(cells, dtype, layout) for _ in range(2))
            yield f"{size} {dtype} {layout}", array_cases(cells, array, out, array.nbytes)
            if dtype != "bool":
                yield f"{size} {dtype} {layout}", counting_cases(cells, dtype, layout)
            stacks = (laid_out(stack, dtype, layout) for _ in range(2))
            yield f"{stack_size} {dtype} {layout}", stack_cases(*stacks)


def best_seconds(call: Callable[[], object]) -> float:
    """Of five timings of at least a millisecond each."""
    calls = 1 + int(1e-3 / min(timeit.repeat(call, number=1, repeat=2)))
    return min(timeit.repeat(call, number=calls, repeat=5)) / calls


@functools.cache
def copy_seconds(touched: int) -> float:
    """A copy reads half of the bytes, and writes the other half."""
    source, target = np.ones((2, touched // 2), np.uint8)
    return best_seconds(functools.partial(np.copyto, target, source))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the sizes and the cells")
    parser.add_argument("--filter", default="", help="a regular expression for the rows' names")
    arguments = parser.parse_args()

    heading = f"{'µs':>12} {'copy µs':>10} {'ratio':>8}  operation"
    worst: dict[str, Row] = {}
    print(heading)
    with tempfile.TemporaryDirectory() as folder:
        for variant, cases in all_cases(np.random.default_rng(arguments.seed), Path(folder)):
            for operation, touched, call in cases:
                if re.search(arguments.filter, name := f"{operation}, {variant}"):
                    own, copy = best_seconds(call), copy_seconds(int(touched))
                    own /= call.generations if isinstance(call, Run) else 1
                    print(row := Row(own / copy, own, copy, name), flush=True)
                    if not operation.startswith(("save", "load")):
                        worst[operation] = max(row, worst.get(operation, row))
    print(f"\nThe ten worst operations, each at its worst\n{heading}")
    print(*sorted(worst.values(), reverse=True)[:10], sep="\n")


if __name__ == "__main__":
    main()
