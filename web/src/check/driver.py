"""Runs a solution again and again in one Pyodide, each time as if it were a new process."""

import atexit
import contextlib
import gc
import io
import os
import sys
import threading
import traceback
from pathlib import Path
from types import ModuleType

SOLUTION = "Main.py"
RECURSION_LIMIT = 1000
# Formatting all the frames of an endless recursion would take seconds.
LAST_FRAMES = 30
STREAMS = {number: os.dup(number) for number in (1, 2)}
# So that collecting after a run looks only at what it made.
gc.freeze()


class Thread(threading.Thread):
    """A browser's Python has no threads. Solutions start one only to get a larger stack, so it runs at once."""

    def start(self) -> None:
        self.run()

    def join(self, timeout: float | None = None) -> None:
        pass


# Likewise, solutions import `resource` only to ask for a larger stack, which a browser cannot give.
resource = sys.modules["resource"] = ModuleType("resource")
vars(resource).update(RLIMIT_STACK=3, RLIM_INFINITY=-1, getrlimit=lambda _: (-1, -1), setrlimit=lambda *_: None)


def reset(input_file: str) -> None:
    """A solution may have closed any of the three streams, or replaced them."""
    for number, saved in STREAMS.items():
        os.dup2(saved, number)
    source = os.open(input_file, os.O_RDONLY)
    if source != 0:
        os.dup2(source, 0)
        os.close(source)
    streams = {
        "stdin": io.TextIOWrapper(io.BufferedReader(io.FileIO(0, "r", closefd=False)), "utf-8"),
        "stdout": io.TextIOWrapper(io.BufferedWriter(io.FileIO(1, "w", closefd=False)), "utf-8"),
        "stderr": io.TextIOWrapper(io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", write_through=True),
    }
    for name, stream in streams.items():
        vars(sys).update({name: stream, f"__{name}__": stream})
    vars(threading).update(Thread=Thread, stack_size=lambda *_: 0)
    sys.setrecursionlimit(RECURSION_LIMIT)


def report(error: BaseException) -> None:
    """From the solution's first frame on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != SOLUTION:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, limit=-LAST_FRAMES, file=sys.__stderr__)


def execute(script: str) -> int:
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__file__"] = script
    try:
        exec(compile(Path(script).read_bytes(), script, "exec"), vars(module))
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return (ending.code or 0) % 256
        print(ending.code, file=sys.__stderr__)
        return 1
    except BaseException as error:
        report(error)
        return 1
    finally:
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.__stdout__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        # A file that the solution opened on a stream is flushed and closed now, and not in the next run.
        vars(module).clear()
        vars(sys).update(stdin=sys.__stdin__, stdout=sys.__stdout__, stderr=sys.__stderr__)
        gc.collect()
    return 0


def run(input_file: str, *argv: str) -> int:
    """Gives the exit status of a script with its arguments."""
    reset(input_file)
    sys.argv = list(argv)
    return execute(argv[0])
