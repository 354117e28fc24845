"""A Life kernel to try the verifier on.

    tilelife verify --exec 'python3 life.py {generations}'

It passes. With `--in-place` after the count it makes a classic mistake, and fails.
"""

import sys

Board = list[list[int]]


def live_neighbours(board: Board, x: int, y: int) -> int:
    rows = board[max(y - 1, 0) : y + 2]
    return sum(sum(row[max(x - 1, 0) : x + 2]) for row in rows) - board[y][x]


def step(board: Board, *, in_place: bool) -> Board:
    result = board if in_place else [row.copy() for row in board]
    for y, row in enumerate(board):
        for x, alive in enumerate(row):
            count = live_neighbours(board, x, y)
            result[y][x] = int(count == 3 or (count == 2 and alive))
    return result


def main() -> None:
    board = [[int(cell) for cell in line] for line in sys.stdin.read().split()]
    for _ in range(int(sys.argv[1])):
        board = step(board, in_place="--in-place" in sys.argv)
    print("\n".join("".join(map(str, row)) for row in board))


if __name__ == "__main__":
    main()
