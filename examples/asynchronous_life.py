"""Finds the phase transition of asynchronous Life, and draws it.

If each cell is updated only with some probability, Life either freezes into sparse ash, or stays a
dense, restless labyrinth. Blok and Bergersen (Physical Review E 59, 3876, 1999) found a continuous
transition between the two, near an update probability of 0.91.

Usage: python asynchronous_life.py [PICTURE.svg]
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import tilelife

SIDE = 128
BOARDS = 64
SETTLING = 4000
MEASURING = 2000
PROBABILITIES = np.array([0.84, 0.86, 0.87, 0.88, 0.89, 0.9, 0.905, 0.91, 0.915, 0.92, 0.94, 0.96])

#: Below the transition the density grows as this power of the distance from it. The exponent is
#: that of directed percolation in two dimensions.
BETA = 0.583


def densities(index: int) -> np.ndarray:
    """Each board's mean density at one of the probabilities, once it has settled."""
    soups = np.random.default_rng(index).random((BOARDS, SIDE, SIDE)) < 0.4
    seed = index * BOARDS  # Board i adds i, so no two boards share their noise.
    batch = tilelife.Batch(soups, boundary="torus")
    # Every board starts as a labyrinth, which near the transition a soup is slow to become.
    batch.perturbation = tilelife.Perturbation(update_probability=0.5, noise_seed=seed)
    batch.step(100)
    batch.perturbation = tilelife.Perturbation(
        update_probability=PROBABILITIES[index], noise_seed=seed
    )
    batch.step(SETTLING)
    return np.asarray(batch.record(MEASURING, every=50).mean(axis=0) / SIDE**2)


def transition(means: np.ndarray) -> float:
    """Where the power law through the labyrinth's densities meets the density of the ash."""
    near = (PROBABILITIES >= 0.87) & (PROBABILITIES <= 0.9)
    slope, offset = np.polyfit(PROBABILITIES[near], (means[near] - means[-1]) ** (1 / BETA), 1)
    return float(-offset / slope)


def picture(means: np.ndarray, errors: np.ndarray, critical: float) -> str:
    def x(probability: float) -> float:
        return round(70 + (probability - 0.83) / 0.14 * 540, 1)

    def y(density: float) -> float:
        return round(350 - density / 0.3 * 310, 1)

    def label(left: float, top: float, text: str, more: str = "") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="middle" {more}>{text}</text>'

    parts = [
        '<rect width="640" height="400" fill="white"/>',
        '<path d="M70 40V350H610" fill="none" stroke="black"/>',
        f'<path d="M{x(critical)} 40V350" stroke="grey" stroke-dasharray="4"/>',
        label(x(critical) + 24, 54, f"{critical:.3f}"),
        label(340, 22, f"Asynchronous Life: mean of {BOARDS} boards, with two standard errors"),
        label(340, 390, "Update probability"),
        label(-195, 20, "Density", 'transform="rotate(-90)"'),
        *(label(x(tick), 368, f"{tick:.2f}") for tick in np.linspace(0.84, 0.96, 7)),
        *(label(48, y(tick) + 4, f"{tick:.2f}") for tick in np.linspace(0, 0.3, 7)),
    ]
    for probability, mean, error in zip(PROBABILITIES, means, 2 * errors, strict=True):
        left, top, bottom = x(probability), y(mean + error), y(mean - error)
        bar = f"M{left} {top}V{bottom}m-5 0h10M{left} {top}m-5 0h10"
        parts.append(f'<circle cx="{left}" cy="{y(mean)}" r="2" fill="navy"/>')
        parts.append(f'<path d="{bar}" stroke="navy"/>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="400" font-family="sans-serif" '
        'font-size="13">\n' + "\n".join(parts) + "\n</svg>\n"
    )


def main() -> None:
    path = Path(sys.argv[1] if len(sys.argv) > 1 else "asynchronous_life.svg")
    with ThreadPoolExecutor() as pool:
        table = np.array(list(pool.map(densities, range(len(PROBABILITIES)))))
    means, errors = table.mean(axis=1), table.std(axis=1, ddof=1) / np.sqrt(BOARDS)
    for probability, mean, error in zip(PROBABILITIES, means, errors, strict=True):
        print(f"update probability {probability:.3f}: density {mean:.4f} +- {error:.4f}")
    critical = transition(means)
    path.write_text(picture(means, errors, critical))
    print(f"The transition is near {critical:.3f}. The picture is {path}.")


if __name__ == "__main__":
    main()
