"""Threads, signals, processes and memory."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import omino

LARGE = np.random.default_rng(0).random((1500, 1500)) < 0.6


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60, **options)


def answers(_=None):
    blocks = omino.split(LARGE, threads=2)
    region = omino.best(LARGE, shape="T", threads=2)
    return int(omino.fill(LARGE, threads=2).sum()), len(blocks), region.sum, omino.count(LARGE[:9, :9], 5, threads=2)


def test_several_threads_share_a_grid():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(answers, range(3))) == [answers()] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_work_after_fork():
    expected = answers()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(answers).get(60) == expected


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "best(grid, 5000, **options)",
        "count(grid, 14, **options)",
        "sample_regions(grid, 1, 14, **options)",
        "inclusion_counts(grid, 11, **options)",
        "count_shapes(24, threads=options['threads'])",
    ],
)
def test_the_gil_is_released_and_ctrl_c_interrupts(call, threads):
    traceback = interrupted(f"options = dict(connectivity=8, threads={threads}, time_limit=None)\n{call}")
    assert "_native." in traceback
    assert traceback.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("items", ["list_regions(grid, 30)", "shapes(24)"])
def test_ctrl_c_interrupts_a_loop_that_runs_no_python(items):
    assert interrupted(f"collections.deque({items}, 0)").endswith("KeyboardInterrupt\n")


def test_a_list_goes_on_after_ctrl_c():
    # No set of 30 cells joins the first row to the last, and the search cannot know that.
    code = """
regions = list_regions(numpy.indices((40, 40))[0], 30, at_least={0: 1, 39: 1}, time_limit=1)
with contextlib.suppress(KeyboardInterrupt):
    next(regions)
next(regions)
"""
    traceback = interrupted(code)
    assert traceback.count("Traceback") == 1
    assert "LimitError" in traceback


def interrupted(code):
    # The timer needs the GIL to send its signal, and without the signal the call would outlast the test.
    script = f"""
import collections, contextlib, numpy, signal, threading
from omino import *
grid = numpy.random.default_rng(0).uniform(1, 1.01, (1000, 1000))
grid[::9, ::9] = 99
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
{code}
"""
    return python("-c", script).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("call", ["fill(grid, out=grid)", "best(grid, shape='O')", "split(grid)"])
def test_contiguous_input_is_not_copied(call):
    script = f"""
import re, numpy, omino
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
grid = numpy.ones((2000, 2000))
before = peak()
omino.{call[:-1]}, threads=1)
print((peak() - before) / grid.nbytes)
"""
    assert float(python("-c", script, check=True).stdout) < 0.95


def test_the_command_starts_without_numpy():
    done = python("-X", "importtime", "-m", "omino", "best", "-", "--size", "2", input="0 2\n3 4\n1 1\n")
    assert (done.returncode, done.stdout[:18]) == (0, "sum 7 over 2 cells")
    assert "omino._native" in done.stderr
    assert "numpy" not in done.stderr


def test_the_command_passes_on_its_status():
    assert python("-m", "omino", "best").returncode == 2
