"""Finds the phase transition of the Ising model, and compares it with the exact solution.

On the square lattice, the magnetisation vanishes at T = 2 / ln(1 + sqrt(2)), or about 2.269.
Below that temperature, Onsager's formula gives its exact value.

Usage: python ising.py [SIDE [SWEEPS]]
"""

import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import tilelife

DOWN, UP = 0, 1
TEMPERATURES = np.array([1.8, 2.0, 2.1, 2.14, 2.18, 2.2, 2.22, 2.24, 2.32, 2.4, 2.6])


def heat_bath(temperature: float) -> tilelife.Rule:
    """Each generation updates one colour of a checkerboard, so a sweep takes two."""

    def spin(cell: tilelife.Cell) -> int | dict[int, float]:
        if cell.x_odd ^ cell.y_odd ^ cell.generation_odd:
            return cell.state
        field = 2 * cell.count(UP) - 4
        up = 1 / (1 + math.exp(-2 * field / temperature))
        return {UP: up, DOWN: 1 - up}

    return tilelife.Rule(spin, states=2, neighbourhood="von_neumann")


def magnetisation(index: int, side: int, sweeps: int) -> float:
    """The mean absolute value at one of the temperatures, once the spins have settled."""
    spins = tilelife.Universe(
        np.full((side, side), UP, np.uint8),
        rule=heat_bath(TEMPERATURES[index]),
        boundary="torus",
        perturbation=tilelife.Perturbation(noise_seed=index),
        threads=1,
    )
    spins.step(2 * (sweeps // 4))
    up = spins.record(2 * sweeps, every=20)["population"]
    return float(np.abs(2 * up / side**2 - 1).mean())


def onsager(temperature: float) -> float:
    return math.pow(max(0, 1 - math.sinh(2 / temperature) ** -4), 1 / 8)


def transition(means: np.ndarray) -> float:
    """The critical exponent is 1/8, so the eighth power falls smoothly to 0 at the transition."""
    below = TEMPERATURES <= 2.22
    return float(np.polyfit(means[below] ** 8, TEMPERATURES[below], 3)[-1])


def main() -> None:
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 256
    sweeps = int(sys.argv[2]) if len(sys.argv) > 2 else 40_000
    if side % 2:
        sys.exit("The side must be even, or the checkerboard would not fit the torus.")
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda i: magnetisation(i, side, sweeps), range(len(TEMPERATURES)))
        means = np.array(list(runs))
    for temperature, mean in zip(TEMPERATURES, means, strict=True):
        print(f"T = {temperature:.2f}: magnetisation {mean:.4f}, exact {onsager(temperature):.4f}")
    print(f"The transition is near T = {transition(means):.3f}. The exact value is 2.269.")


if __name__ == "__main__":
    main()
