"""A second reading of a Dask array: copies of the tasks that make it, which wait for another task.

Were the array's own tasks used twice, the scheduler would hold every chunk from the first use to the second.
`dask.graph_manipulation.bind` is meant for this, but it loses the links between `Task` objects.

Not every task is copied. Both readings share these, and so all that leads up to them:

- The outputs of a peer-to-peer rechunk or shuffle. The scheduler finds such a transfer by the key of its barrier task,
  so a copy under another key does not work, and a worker gives out each output only once.
- The merges of earlier operations. They are small, and with copies each link of a chain would double the work.
"""

from typing import Any

import dask.array as da
from dask._task_spec import convert_legacy_graph
from dask.core import flatten
from dask.task_spec import DataNode, Task, TaskRef

MERGE_PREFIX = "omino-merge-"
# As `distributed.shuffle` names it.
BARRIER_PREFIX = "shuffle-barrier-"


def second_reading(grid: da.Array, awaited: str) -> tuple[list[Any], list[Any]]:
    """The tasks to add to the grid's graph, and the key of each chunk among them or in that graph."""
    keys = list(flatten(grid.__dask_keys__()))
    nodes = convert_legacy_graph(dict(grid.__dask_optimize__(grid.dask, keys)))
    if any(map(_is_barrier, nodes)):
        # Optimising fuses a transfer's outputs into tasks that the first reading does not have.
        nodes = convert_legacy_graph(dict(grid.dask))
    unshared = _unshared(grid, nodes, keys)
    tasks = [node for node in unshared.values() if isinstance(node, DataNode)]
    copies = {key: _renamed(key, awaited) for key, node in unshared.items() if not isinstance(node, DataNode)}
    for key, copy in copies.items():
        links = {link: copies[link] for link in nodes[key].dependencies if link in copies}
        if links:
            tasks.append(nodes[key].substitute({**links, key: copy}, key=copy))
        else:
            tasks.append(Task(copy, _after, nodes[key], TaskRef(awaited)))
    return tasks, [copies.get(key, key) for key in keys]


def _unshared(grid: da.Array, nodes: dict[Any, Any], keys: list[Any]) -> dict[Any, Any]:
    """The nodes that lead to `keys` other than through a shared one."""
    merges = {name for name in grid.dask.layers if str(name).startswith(MERGE_PREFIX)}
    found = {}
    seen = set(keys)
    unvisited = list(keys)
    while unvisited:
        key = unvisited.pop()
        # A chunk that is persisted on a cluster has no node.
        node = nodes.get(key)
        if node is None or key in merges or any(map(_is_barrier, node.dependencies)):
            continue
        found[key] = node
        links = node.dependencies - seen
        seen |= links
        unvisited.extend(links)
    return found


def _is_barrier(key: object) -> bool:
    return isinstance(key, str) and key.startswith(BARRIER_PREFIX)


def _renamed(key: Any, awaited: str) -> Any:
    if isinstance(key, tuple):
        return (_renamed(key[0], awaited), *key[1:])
    return f"again-{key}-{awaited.removeprefix(MERGE_PREFIX)}"


def _after(result: object, _awaited: object) -> object:
    """Makes the first task of a copy wait for another."""
    return result
