"""Each command as a whole process, on a usual job and on ten times that job: how its time and its memory grow."""

import json
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import tifffile
from numpy.random import default_rng
from scipy import ndimage

import grids
from contestants import Process
from grids import Grid, Mask
from harness import THREADS, Bench, Case, omino_binary, require
from table import duration, heading, line, megabytes, verdict

SIDE = 600
MOST_GROWTH = 15
ROUNDS = 3
# A process, and the answer that it must give.
Job = tuple[Process, object]


@dataclass(frozen=True)
class Jobs:
    """Inputs and jobs of `scale` times the usual size."""

    folder: Path
    scale: int

    @property
    def side(self) -> int:
        return 2 * round(SIDE * self.scale**0.5 / 2)

    @cached_property
    def mask(self) -> Mask:
        return grids.noise((self.side, self.side), 59)

    @cached_property
    def heights(self) -> Grid:
        return default_rng(0).integers(1, 1001, (self.side, self.side), np.int16)

    def saved(self, grid: Grid, name: str = "in.npy", header: str = "") -> Path:
        path = self.folder / name
        if path.suffix == ".npy":
            np.save(path, grid)
        else:
            path.write_text(header + "".join(" ".join(map(str, row)) + "\n" for row in grid.tolist()))
        return path

    def run(self, words: str, *paths: Path, read: Callable[[str], object]) -> Process:
        return Process([omino_binary(), *words.split(), *paths, "--quiet", f"--threads={THREADS}"], read=read)

    def convert(self, name: str, load: Callable[[Path], Grid]) -> Job:
        out = self.folder / name
        return self.run("show -o", out, self.saved(self.heights, "in.txt"), read=lambda _: load(out)), self.heights

    def best(self, region: str, size: int) -> Job:
        """The best region is a planted square."""
        heights = self.heights.copy()
        heights[100 : 100 + size, 200 : 200 + size] = 5000

        def read(out: str) -> object:
            return [(region["sum"], region["proven"]) for region in json.loads(out)["regions"]]

        return self.run(f"best {region} --json", self.saved(heights), read=read), [(5000 * size**2, True)]

    def reserve(self) -> Job:
        """The budget buys just the planted square."""
        costs = self.saved(np.ones_like(self.heights), "costs.npy")
        return self.best(f"--cost {costs} --budget 100", 10)

    def corridor_between(self) -> Job:
        """One row costs next to nothing."""
        costs = self.heights + 1
        costs[100] = 1
        words = f"best --minimize --require 100,0 --require 100,{self.side - 1} --json"
        return self.run(words, self.saved(costs), read=lambda out: json.loads(out)["regions"][0]["sum"]), self.side

    def sites(self) -> Job:
        heights = self.heights.copy()
        heights[100:103, 200:206] = 5000
        words = "best --size 9 --sites 2 --json"
        return self.run(words, self.saved(heights), read=lambda out: json.loads(out)["score"]), 18 * 5000

    def top(self) -> Job:
        heights = self.heights[:SIDE, :SIDE]
        count = 50 * self.scale
        process = self.run(
            f"best --size 1 --top {count} --json",
            self.saved(heights),
            read=lambda out: [region["sum"] for region in json.loads(out)["regions"]],
        )
        return process, np.sort(heights, None)[::-1][:count].tolist()

    def dominoes(self) -> Job:
        process = self.run(
            f"count --blank {self.side}x{self.side} --size 2 --inclusion --json",
            read=lambda out: sum(sum(map(int, row)) for row in json.loads(out)["inclusion"]),
        )
        return process, 4 * self.side * (self.side - 1)

    def corridor(self) -> Job:
        length = 100_000 * self.scale
        return self.run(f"count --blank 1x{length}", read=int), length * (length + 1) // 2

    def sets(self, flag: str) -> Job:
        count = 20_000 * self.scale
        return self.run(f"count --blank 30x30 --size 8 {flag} {count}", read=lambda out: out.count("(")), 8 * count

    def fill(self) -> Job:
        process = self.run("fill", self.saved(self.mask.view(np.uint8), "in.txt"), read=lambda out: out.count("1"))
        return process, np.count_nonzero(ndimage.binary_fill_holes(self.mask))

    def why(self) -> Job:
        """Walls across every other row leave one winding way out of the first room."""
        walls = np.ones((self.side + 1, self.side), np.uint8)
        walls[1::2, 1:-1] = walls[2::4, -2] = walls[4::4, 1] = 0
        process = self.run("fill --why 1,1 --json", self.saved(walls), read=lambda out: len(json.loads(out)["path"]))
        return process, np.count_nonzero(walls == 0)

    def label(self, flag: str, name: str, regions_in: Callable[[Path], object]) -> Job:
        out = self.folder / name
        process = self.run(f"label {flag}", out, self.saved(self.mask), read=lambda _: regions_in(out))
        return process, ndimage.label(self.mask)[1]

    def measure(self) -> Job:
        out = self.folder / "out.csv"
        layer = self.saved(self.heights, "layer.npy")
        words = "measure --properties perimeter,solidity,eccentricity --intensity"
        process = self.run(words, layer, Path("--table"), out, self.saved(self.mask), read=lambda _: rows_in(out))
        return process, ndimage.label(self.mask)[1]

    def sieve(self) -> Job:
        out = self.folder / "out.npy"
        labels, _ = ndimage.label(self.mask)
        process = self.run("sieve --min-size 9 -o", out, self.saved(self.mask), read=lambda _: np.load(out))
        return process, self.mask & (np.bincount(labels.ravel()) >= 9)[labels]

    @cached_property
    def bricks(self) -> Grid:
        """Each pair of rows and of columns has a value of its own."""
        return np.arange(1, self.side**2 // 4 + 1, dtype=np.int32).reshape(self.side // 2, -1).repeat(2, 0).repeat(2, 1)

    def contacts(self) -> Job:
        out = self.folder / "out.csv"
        process = self.run("measure --by value --contacts", out, self.saved(self.bricks), read=lambda _: rows_in(out))
        return process, self.side * (self.side // 2 - 1)

    def merge(self) -> Job:
        """Specks lie apart in one field."""
        out = self.folder / "out.npy"
        specks = np.ones_like(self.heights)
        specks[::2, ::2] = self.heights[::2, ::2]
        process = self.run("sieve --min-size 2 --merge -o", out, self.saved(specks), read=lambda _: np.load(out))
        return process, np.ones_like(specks)

    def split(self, flags: str, *paths: Path, read: Callable[[str], object]) -> Job:
        """No two cells are equal, so each is a block."""
        cells = default_rng(0).permutation(self.side**2 // 4).reshape(self.side // 2, -1)
        return self.run(f"split {flags}", *paths, self.saved(cells), read=read), cells.size

    def judge(self) -> Job:
        heights = self.heights.copy()
        heights[-1, -4:] = 1000
        source = self.saved(heights, "in.txt", f"{self.side} {self.side}\n")
        return Process([omino_binary(), "judge", "boj-14500", "--quiet"], source, int), 4000

    def check(self) -> Job:
        count = 50 * self.scale
        omino = omino_binary()
        argv = [omino, "check", "boj-2630", "--json", f"--random={count}", "--", omino, "judge", "boj-2630"]
        return Process([str(word) for word in argv], read=lambda out: json.loads(out)["random"]), count

    def shapes(self) -> Job:
        """No two lists are ten times apart; these have 8.3 times the cells."""
        words, count = {1: ("10 --symmetry one-sided", 9189), 10: ("12", 63600)}[self.scale]
        return self.run(f"shapes {words} --json", read=lambda out: out.count("\n")), count


def rows_in(table: Path) -> int:
    return table.read_bytes().count(b"\n") - 1


COMMANDS: dict[str, Callable[[Jobs], Job]] = {
    "show -o .tif": lambda jobs: jobs.convert("out.tif", tifffile.imread),
    "show -o .csv": lambda jobs: jobs.convert("out.csv", lambda path: np.loadtxt(path, delimiter=",")),
    "best --size 4": lambda jobs: jobs.best("--size 4", 2),
    "best --size 100": lambda jobs: jobs.best("--size 100", 10),
    "best --shape 50x50": lambda jobs: jobs.best("--shape 50x50", 50),
    "best --shape-index": lambda jobs: jobs.best("--size 100 --shape-index 1.2", 10),
    "best --budget": Jobs.reserve,
    "best --require": Jobs.corridor_between,
    "best --sites": Jobs.sites,
    "best --top": Jobs.top,
    "count, a corridor": Jobs.corridor,
    "count --inclusion --json": Jobs.dominoes,
    "count --list": lambda jobs: jobs.sets("--list --limit"),
    "count --sample": lambda jobs: jobs.sets("--seed 1 --sample"),
    "fill, text": Jobs.fill,
    "fill --why": Jobs.why,
    "label -o .tif": lambda jobs: jobs.label("-o", "out.tif", lambda path: tifffile.imread(path).max()),
    "label -o .geojson": lambda jobs: jobs.label(
        "-o", "out.geojson", lambda path: len(json.loads(path.read_bytes())["features"])
    ),
    "label --table": lambda jobs: jobs.label("--table", "out.csv", rows_in),
    "measure --table": Jobs.measure,
    "measure --contacts": Jobs.contacts,
    "sieve -o .npy": Jobs.sieve,
    "sieve --merge": Jobs.merge,
    "split --json": lambda jobs: jobs.split("--json", read=lambda out: len(json.loads(out)["counts"])),
    "split --picture": lambda jobs: jobs.split(
        "--picture", jobs.folder / "out.png", read=lambda out: int(out.split()[0])
    ),
    "shapes": Jobs.shapes,
    "judge": Jobs.judge,
    "check": Jobs.check,
}


def cases(bench: Bench) -> Iterator[Case]:
    jobs = Jobs(bench.scratch, 10)
    for name in filter(bench.wants, COMMANDS):
        process, expected = COMMANDS[name](jobs)
        yield Case(name, expected, process)


def report(bench: Bench) -> Iterator[str]:
    sizes = [Jobs(bench.scratch / str(scale), scale) for scale in (1, 10)]
    for jobs in sizes:
        jobs.folder.mkdir()
    yield from heading("Command", "Usual", "Ten times", "Time grows", "Memory grows", "Target")
    for name, job in COMMANDS.items():
        if bench.wants(name):
            yield growth(name, [job(jobs) for jobs in sizes])


def growth(name: str, jobs: list[Job]) -> str:
    peaks = []
    for process, expected in jobs:
        trial = process.trial()
        require(name, trial.answer, expected)
        peaks.append(trial.peak_bytes)
    rounds = [[process.seconds() for process, _ in jobs] for _ in range(ROUNDS)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    costs = [duration(time) + (f", {megabytes(peak)}" if peak else "") for time, peak in zip(times, peaks, strict=True)]
    ratios = [large / small if small and large else None for small, large in (times, peaks)]
    aim = f"at most {MOST_GROWTH}x{verdict(max(filter(None, ratios)) <= MOST_GROWTH)}"
    return line(name, *costs, *(f"{ratio:.1f}x" if ratio else "" for ratio in ratios), aim)
