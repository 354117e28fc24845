"""Times tilelife.step beside Life written with scipy.ndimage.convolve."""

import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import tilelife

Cells = NDArray[np.uint8]
NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def scipy_step(cells: Cells, generations: int) -> Cells:
    for _ in range(generations):
        count = ndimage.convolve(cells, NEIGHBOURS, mode="constant")
        cells = ((count | cells) == 3).view(np.uint8)
    return cells


def best_seconds(action: Callable[[], object], calls: int, repeats: int) -> float:
    return min(timeit.repeat(action, number=calls, repeat=repeats)) / calls


def compare(side: int, generations: int, calls: int) -> None:
    cells = tilelife.Pattern.soup(side, side, 0.37).read()
    start = timeit.default_timer()
    expected = scipy_step(cells, generations)
    peer = timeit.default_timer() - start
    if peer < 1:
        peer = best_seconds(lambda: scipy_step(cells, generations), calls, 3)

    def report(threads: int) -> None:
        def step() -> Cells:
            return tilelife.step(cells, generations, threads=threads)

        if not np.array_equal(step(), expected):
            raise SystemExit("the results differ")
        own = best_seconds(step, calls, 20)
        print(
            f"{side:5} {generations:11} {threads or 'all':>7} "
            f"{own * 1e6:12.1f} {peer * 1e6:12.1f} {peer / own:6.0f}"
        )

    report(threads=1)
    report(threads=0)


def main() -> None:
    print(" side generations threads  tilelife µs     scipy µs  ratio")
    compare(16, 1, calls=2000)
    compare(4096, 1, calls=1)
    compare(4096, 100, calls=1)


if __name__ == "__main__":
    main()
