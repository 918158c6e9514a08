"""The edges that a user rules out or in."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph import Graph
from .._graph.arrays import as_square
from .._graph.frames import comes_from, is_frame
from .._graph.inputs import is_edge_list, locate_ends, read_parts, split_edges
from .._graph.names import Names
from .._graph.parts import arrange

#: The learners' options that list such edges.
EDGE_OPTIONS = ("forbidden", "required", "exclude_edges", "include_edges")


def known_pairs(argument: str, edges: Any, names: Names | None, count: int) -> NDArray[Any]:
    if edges is None:
        return np.empty((0, 2), int)
    is_graph = isinstance(edges, Graph) or comes_from(edges, "networkx")
    if not is_graph and not comes_from(edges, "scipy.sparse"):
        if not _is_mask(argument, edges, count):
            ends = split_edges(argument, edges)[0]
            by_position = all(isinstance(end, (int, np.integer)) for pair in ends for end in pair)
            is_named = names is not None and (not by_position or isinstance(names[0], int))
            return locate_ends(argument, ends, names if is_named else None, count)
        mask, labels = as_square(argument, edges)
        edges = Graph(
            np.where(np.eye(len(mask), dtype=bool), 0, mask), labels, convention="weights"
        )
    core = arrange(read_parts(argument, edges), argument, names, count, "X")
    return np.argwhere(core.to_matrix())


def _is_mask(argument: str, value: Any, count: int) -> bool:
    are_pairs = isinstance(value, (list, tuple)) and len(value) == 2 and isinstance(value[0], tuple)
    if (are_pairs and not isinstance(value[0][0], bool) and count != 2) or is_edge_list(value):
        return False
    if is_frame(value):
        return True
    if not isinstance(value, (np.ndarray, list, tuple)) or len(value) == 0:
        return False
    first = value[0]
    if not isinstance(first, (np.ndarray, list, tuple)) or len(first) != len(value):
        return False
    # Two pairs look like a 2 × 2 mask, and only the type tells them apart.
    if len(value) != 2 or np.asarray(value).dtype.kind in "bf":
        return True
    if count == 2 and np.asarray(value).dtype.kind in "iu":
        raise ValueError(f"{argument} could be two pairs or a mask; give it as a boolean mask")
    return False
