"""Draws docs/sites.png: the best 150 ha of valley.tif under several limits on its shape. Run `scripts/venv` first."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import rasterio
from PIL import Image

import omino

EXAMPLES = Path(__file__).parent
# 150 ha in cells of 30 m.
SIZE = 1667
PANELS: dict[str, dict[str, Any]] = {
    "no limit": {},
    "--shape-index 1": {"shape_index": 1},
    "--shape-index 1.2": {"shape_index": 1.2},
    "--shape-index 2": {"shape_index": 2},
    "--shape-index 2 --block 150m": {"shape_index": 2, "block": 5},
    "--shape-index 1.2 --block 150m": {"shape_index": 1.2, "block": 5},
}
WINDOW = np.s_[:100, 115:]
# An outline is traced on a mask that is this much finer, so that it follows the cells' sides.
FINER = 8
PALETTE_SIZE = 128


def main() -> None:
    with rasterio.open(EXAMPLES / "valley.tif") as file:
        cells = file.read(1, masked=True)
    figure, axes = plt.subplots(2, 3, figsize=(11, 5.6), layout="constrained")
    for axis, (flags, options) in zip(axes.flat, PANELS.items(), strict=True):
        site = omino.best(cells, SIZE, **options)
        mask = np.pad(site.mask()[WINDOW], 1).repeat(FINER, 0).repeat(FINER, 1)
        rows, cols = cells[WINDOW].shape
        axis.imshow(cells[WINDOW], extent=(0, cols, rows, 0), interpolation="nearest")
        for colour, width in [("white", 2.4), ("crimson", 1.2)]:
            axis.contour(
                mask, [0.5], colors=colour, linewidths=width, origin="lower", extent=(-1, cols + 1, -1, rows + 1)
            )
        axis.set_ylim(rows, -1)
        verdict = "proven" if site.proven else "not proven"
        axis.set_title(f"{flags}\nmean {site.mean:.1f}, shape index {site.shape_index:.2f}, {verdict}", fontsize=11)
        axis.set_axis_off()
    path = EXAMPLES.parent / "docs" / "sites.png"
    figure.savefig(path)
    Image.open(path).convert("RGB").quantize(PALETTE_SIZE).save(path, optimize=True)


if __name__ == "__main__":
    main()
