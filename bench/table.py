"""The Markdown table of results."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from contestants import Absent
from harness import Case, Group, Outcome, Result

COLUMNS = ["Case", "omino", "Fastest peer", "Ratio", "Target", "Other peers"]


def table(races: Iterable[tuple[Case, Outcome | Absent]], whole: bool) -> Iterator[str]:
    """A line at a time, as the races end. Means are held to their targets only if the suite ran `whole`."""
    yield row(*COLUMNS)
    yield "|---|---|---|--:|---|---|"
    ratios: defaultdict[Group, list[float | None]] = defaultdict(list)
    for case, outcome in races:
        if isinstance(outcome, Absent):
            yield row(case.name, f"not run: {outcome.reason}")
            ratio = None
        else:
            yield case_row(case, outcome)
            ratio = outcome.ratio(rival) if (rival := outcome.rival()) else None
        for group in case.groups:
            ratios[group].append(ratio)
    for group, members in ratios.items():
        if known := [ratio for ratio in members if ratio is not None]:
            mean = statistics.geometric_mean(known)
            aim = "" if group.target is None else goal(group.target, mean if whole and known == members else None)
            yield row(f"**Geometric mean, {group.name}** ({len(known)})", "", "", times(mean), aim)


def case_row(case: Case, outcome: Outcome) -> str:
    rival = outcome.rival()
    ratio = outcome.ratio(rival) if rival else None
    aims = [] if case.target is None else [goal(case.target, ratio)]
    others = [f"{name} {figures(result)}" for name, result in outcome.peers.items() if name != rival]
    for peer in case.peers:
        if isinstance(peer.contestant, Absent):
            others.append(f"{peer.name} not run: {peer.contestant.reason}")
        if peer.floor:
            multiple = outcome.omino.seconds / outcome.peers[peer.name].seconds
            aim = "" if peer.target is None else f", at most {1 / peer.target:g}{verdict(multiple <= 1 / peer.target)}"
            aims.append(f"{multiple:.2f} times {peer.name}{aim}")
        elif peer.target is not None:
            right = peer.name in outcome.peers and outcome.peers[peer.name].fault is None
            aims.append(f"{peer.name} {goal(peer.target, outcome.ratio(peer.name) if right else None)}")
    if case.target_bytes is not None:
        peak = outcome.omino.peak_bytes
        aims.append(
            f"under {megabytes(case.target_bytes)}{verdict(None if peak is None else peak < case.target_bytes)}"
        )
    fastest = f"{rival} {figures(outcome.peers[rival])}" if rival else ""
    shown = "" if ratio is None else times(ratio)
    return row(case.name, figures(outcome.omino), fastest, shown, "; ".join(aims), "; ".join(others))


def row(*cells: str) -> str:
    return line(*cells, *[""] * (len(COLUMNS) - len(cells)))


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(*columns: str) -> list[str]:
    return [line(*columns), "|" + "---|" * len(columns)]


def has_rows(lines: list[str]) -> bool:
    """Whether any table has a row under its heading."""
    return any(above.startswith("|---") and below for above, below in pairwise(lines))


def figures(result: Result) -> str:
    memory = "" if result.peak_bytes is None else f", {megabytes(result.peak_bytes)}"
    return duration(result.seconds) + memory + (f" (**wrong**: {result.fault})" if result.fault else "")


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{three_digits(seconds * 1e6)} µs"
    if seconds < 1:
        return f"{three_digits(seconds * 1e3)} ms"
    return f"{three_digits(seconds)} s"


def three_digits(number: float) -> str:
    decimals = 2 if number < 10 else 1 if number < 100 else 0
    return f"{number:.{decimals}f}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.{1 if size < 1e7 else 0}f} MB"


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio >= 1 else f"**{ratio:.2f}x, slower**"


def goal(target: float, ratio: float | None) -> str:
    return f"{target:g}x{verdict(None if ratio is None else ratio >= target)}"


def verdict(met: bool | None) -> str:
    return {True: " met", False: " **missed**", None: " not judged"}[met]
