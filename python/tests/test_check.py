"""`omino check` on source files, with real compilers. These are here so that they run once, not at each SIMD level."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOLUTIONS = ROOT / "crates/omino-judge/tests/solutions"
TOOLS = {".py": "python3", ".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node", ".rs": "rustc"}


def check(problem, file, *flags, **options):
    if not shutil.which(TOOLS[file.suffix]):
        pytest.skip(f"{TOOLS[file.suffix]} is not installed")
    argv = [sys.executable, "-m", "omino", "check", problem, file.name, "--random=1", *flags]
    return subprocess.run(argv, cwd=file.parent, capture_output=True, encoding="utf-8", **options)


def result(run, status):
    assert run.returncode == status, run.stdout + run.stderr
    return json.loads(run.stdout)


def assert_refused(run, message):
    assert (run.returncode, run.stdout) == (2, "") and message in run.stderr, run.stderr


@pytest.fixture
def save(tmp_path):
    """Saves a file under a name and in a folder that have spaces and Hangul."""

    def saved(suffix, text, encoding="utf-8"):
        file = tmp_path / "내 문서" / f"백준 풀이{suffix}"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode(encoding))
        return file

    return saved


def edited(name, old="", new=""):
    text = (SOLUTIONS / name).read_text()
    assert old in text
    return text.replace(old, new)


def test_each_problem_has_solutions_in_three_languages():
    listed = subprocess.check_output([sys.executable, "-m", "omino", "judge", "--list"], text=True)
    assert all(len(list(SOLUTIONS.glob(f"{line.split()[0]}.*"))) >= 3 for line in listed.splitlines()[1:])


def right_solutions():
    """All of them take minutes. Every other one of each language still covers each way to build and call one."""
    step = 1 if os.environ.get("OMINO_ALL_SOLUTIONS") else 2
    return [file.name for suffix in TOOLS for file in sorted(SOLUTIONS.glob(f"*-*{suffix}"))[::step]]


@pytest.mark.parametrize("name", right_solutions())
def test_a_right_solution_passes(name):
    passed = result(check(Path(name).stem, SOLUTIONS / name, "--json"), 0)
    assert passed["slowest_seconds"] > 0 and passed["peak_bytes"] > 0


@pytest.mark.parametrize(
    ("name", "old", "new", "most_cells"),
    [
        ("boj-2667.java", "sizes.sort(null);", "", 36),
        ("boj-1926.js", "let largest = 0", "let largest = 1", 1),
        ("boj-1992.c", "at / 2 * half, left + at % 2", "at % 2 * half, left + at / 2", 4),
        ("boj-2468.rs", "(0..100)", "(1..100)", 4),
        ("leetcode-1254.py", " & ", " and ", 16),
        ("leetcode-130.cpp", ", keep(height - 1, col)", "", 6),
    ],
)
def test_a_slip_is_caught_and_shrunk(save, name, old, new, most_cells):
    file = save(Path(name).suffix, edited(name, old, new))
    fault = result(check(Path(name).stem, file, "--json", "--shrink-time=none"), 1)
    cells = fault["input"] if name.startswith("leetcode") else fault["input"].split("\n", 1)[1]
    assert fault["fault"] == "wrong_answer" and sum(map(str.isalnum, cells)) <= most_cells, fault


def test_a_search_that_does_not_skip_repeats_times_out(save):
    search = """
def solve(board):
    height, width = len(board), len(board[0])
    is_open = lambda r, c: 0 <= r < height and 0 <= c < width and board[r][c] == "O"
    cells = product(range(height), range(width))
    queue = deque((r, c) for r, c in cells if (r in (0, height - 1) or c in (0, width - 1)) and is_open(r, c))
    while queue:
        r, c = queue.popleft()
        board[r][c] = "kept"
        queue += [cell for cell in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)) if is_open(*cell)]
    board[:] = [["O" if cell == "kept" else "X" for cell in row] for row in board]
"""
    run = check("130", save(".py", search), "--time-limit=3", "--shrink-time=0")
    assert run.returncode == 1
    assert all(phrase in run.stdout for phrase in ["Time-out", "an open lake with one leak", "does not skip repeats"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the size of a running program")
def test_memory_is_the_programs_own_and_is_stopped_before_it_fills_the_machine(save):
    small = result(check("1780", SOLUTIONS / "boj-1780.c", "--json"), 0)
    assert 4 * 2187**2 < small["peak_bytes"] < 25e6 and small["limit_bytes"] == 256e6
    greedy = save(".py", "kept = []\nwhile True:\n    kept.append(b'x' * 10**7)\n")
    assert result(check("1992", greedy, "--json", "--threads=1", "--shrink-time=0"), 1)["fault"] == "memory"


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".py", "x = (", "SyntaxError"),
        (".py", "import no_such_module", "No module named 'no_such_module'"),
        (".py", "\n", "is empty"),
        (".c", "int main() {\n return x; }", "백준 풀이.c:2:9: error"),
        (".cpp", "int main() {\n return x; }", "백준 풀이.cpp:2:9: error"),
        (".java", "package a;\nclass Main { int x = y; }", "백준 풀이.java:2: error"),
        (".java", "class Main {}", "no class has a method `main`"),
        (".java", "class Main { static void main(int x) {} }", "Main method not found"),
        (".js", "let x = (", "SyntaxError"),
        (".js", "require('no-such-module')", "Cannot find module"),
        (".rs", "fn main() {\n x }", "백준 풀이.rs:2:2"),
    ],
)
def test_what_cannot_be_built_or_started_is_an_error(save, suffix, text, message):
    assert_refused(check("1992", save(suffix, text)), message)


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".py", "class Solution:\n    def num_islands(self, grid): ...", "calls `numIslands`"),
        (".py", "class Other:\n    def numIslands(self, grid): ...", "no function `numIslands`"),
        (".js", "class Other { numIslands(grid) {} }", "no function `numIslands`"),
        (".java", "class Solution { int numIslands(int[][] grid) { return 0; } }", "numIslands(char[][])"),
        (".js", "var numIslands = (grid) => _.sum(grid);", "_ is not defined"),
        (".rs", "impl Solution { fn num_islands() {} }", "a whole program"),
    ],
)
def test_a_leetcode_solution_needs_its_method(save, suffix, text, message):
    assert_refused(check("200", save(suffix, text)), message)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("leetcode-463.py", "    return sum(", "    seen.append(1)\n    return len(seen) * sum("),
        ("leetcode-695.cpp", "int largest", "static int largest = -1; if (largest >= 0) return 99; largest"),
        (
            "leetcode-200.java",
            "    public int numIslands(char[][] grid) {",
            "static int count; int numIslands(char[][] grid) {",
        ),
        ("leetcode-200.js", "let count = 0", "globalThis.count ??= 0"),
    ],
)
def test_what_one_call_leaves_for_the_next_is_caught(save, name, old, new):
    text = edited(name, old, new).replace("int count = 0;", "").replace("(grid):", "(grid, seen=[]):")
    fault = result(check(Path(name).stem, save(Path(name).suffix, text), "--json", "--shrink-time=0"), 1)
    assert fault["got"].startswith(fault["expected"]) and "a second call" in fault["stderr"]


def test_a_function_is_called_though_a_main_of_its_own_reads_input(save):
    result(check("463", save(".cpp", edited("leetcode-463.cpp") + "int main() { int n; cin >> n; }"), "--json"), 0)


def test_habits_that_no_input_explains_are_named(save):
    redirects = save(".py", "import sys\nsys.stdin = open('input.txt')")
    assert "open a file for its input" in check("1992", redirects, "--shrink-time=0").stderr
    returns = save(".py", "def solve(board):\n    return []")
    assert "ignores what is returned" in check("130", returns, "--shrink-time=0").stdout


def test_a_missing_compiler_is_named(save):
    run = check("1992", save(".cpp", "int main() {}"), env={**os.environ, "PATH": "/nowhere"})
    assert run.returncode == 2 and "needs `g++`" in run.stderr


@pytest.mark.parametrize(
    ("suffix", "text", "name"),
    [
        (".py", "def f(): g()\ndef g(): f()\nf()", "RecursionError"),
        (".js", "function f() { f(); }\nf();", "RangeError"),
        (".java", "class Main { public static void main(String[] a) { main(a); } }", "StackOverflowError"),
    ],
)
def test_a_crash_keeps_the_name_of_its_error(save, suffix, text, name):
    run = check("1992", save(suffix, text), "--shrink-time=0", "--threads=1")
    assert run.returncode == 1 and name in run.stdout and f"백준 풀이{suffix}" in run.stdout
    assert len(run.stdout.splitlines()) < 60


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_as_korean_editors_save_it(save, encoding):
    text = "# coding: cp949\n# 쿼드트리를 출력한다\n" + edited("boj-1992.py").replace("tree", "나무")
    result(check("1992", save(".py", text.replace("\n", "\r\n"), encoding), "--json"), 0)


def test_a_java_class_may_have_any_name_and_a_package(save, tmp_path):
    temporary = tmp_path / "임시 폴더"
    temporary.mkdir()
    text = "package 백준; // 단지번호붙이기\n" + edited("boj-2667.java", "Main", "단지")
    run = check("2667", save(".java", text, "cp949"), env={**os.environ, "LC_ALL": "C", "TMPDIR": str(temporary)})
    assert run.returncode == 0 and "3 s and 272 MB in Java" in run.stdout and "named Main" in run.stderr, run
    assert list(temporary.iterdir()) == []
