"""`omino judge` on the largest inputs of two problems, against programs written for those problems alone."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from contestants import Process, baseline
from harness import Bench, Case, Peer, omino_binary

Cells = NDArray[np.int64]
PAPER_SIDE = 3**7
PAPER_VALUES = (-1, 0, 1)


def cases(bench: Bench) -> Iterator[Case]:
    rng = np.random.default_rng(0)

    board = rng.integers(1, 1001, (500, 500))
    path = save(bench.scratch / "board.txt", "500 500", board)
    yield Case(
        "boj-14500, 500x500",
        f"{best_tetromino(board)}\n",
        Process([omino_binary(), "judge", "boj-14500"], path),
        [Peer("tetromino_tuned", baseline("tetromino_tuned", stdin=path), 0.8)],
    )

    for kind, paper in [("random", rng.integers(-1, 2, (PAPER_SIDE, PAPER_SIDE))), ("blocky", blocky(rng))]:
        path = save(bench.scratch / f"{kind}.txt", str(PAPER_SIDE), paper)
        yield Case(
            f"boj-1780, {PAPER_SIDE}x{PAPER_SIDE} {kind}",
            "".join(f"{uniform_blocks(paper == value)}\n" for value in PAPER_VALUES),
            Process([omino_binary(), "judge", "boj-1780"], path),
            [
                Peer("split_plain", baseline("split_plain", stdin=path), 15),
                Peer("split_tuned", baseline("split_tuned", stdin=path), 0.5),
            ],
            target_bytes=64_000_000,
        )


def blocky(rng: np.random.Generator) -> Cells:
    """Uniform blocks of every size: each level draws new values in half of the blocks that the last one cut."""
    paper = np.zeros((1, 1), np.int64)
    cut = np.ones((1, 1), bool)
    while len(paper) < PAPER_SIDE:
        paper, cut = (level.repeat(3, 0).repeat(3, 1) for level in (paper, cut))
        paper = np.where(cut, rng.integers(-1, 2, paper.shape), paper)
        cut = cut & (rng.random(cut.shape) < 0.5)
    return paper


def save(path: Path, header: str, cells: Cells) -> Path:
    path.write_text("\n".join([header, *(" ".join(map(str, row)) for row in cells.tolist())]) + "\n")
    return path


def best_tetromino(board: Cells) -> int:
    """Tries the five tetrominoes on the eight turns and mirror images of the board."""
    views = [np.rot90(side, turns) for side in (board, board.T) for turns in range(4)]
    sums = []
    for shape in ["XXXX", "XX/XX", "XXX/.X.", ".XX/XX.", "XXX/X.."]:
        mask = np.array([[cell == "X" for cell in row] for row in shape.split("/")])
        for view in views:
            windows = np.lib.stride_tricks.sliding_window_view(view, mask.shape)
            sums.append(int(windows[..., mask].sum(axis=-1).max()))
    return max(sums)


def uniform_blocks(full: NDArray[np.bool_]) -> int:
    """Counts the largest all-true blocks in base 3: each full block replaces its nine children."""
    blocks = int(full.sum())
    while (side := len(full) // 3) > 0:
        full = np.asarray(full.reshape(side, 3, side, 3).all(axis=(1, 3)))
        blocks -= 8 * int(full.sum())
    return blocks
