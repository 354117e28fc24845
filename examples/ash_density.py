"""Measures how much is left of random soups. Over a wide range of densities it is about 2.9%."""

import numpy as np

import tilelife


def main() -> None:
    random = np.random.default_rng(0)
    for density in (0.05, 0.2, 0.35, 0.5, 0.75):
        cells = random.random((1024, 1024)) < density
        tilelife.step(cells, 10_000, boundary="torus", out=cells)
        print(f"{density:4.0%} settles to {cells.mean():.1%}")


if __name__ == "__main__":
    main()
