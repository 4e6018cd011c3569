"""One module for each suite. Each has `cases(bench: Bench) -> Iterator[Case]`.

A suite that is more than a race also has `report(bench: Bench) -> Iterator[str]`: the lines of its own tables. Its
cases then serve only `--against`, and need no peers.
"""
