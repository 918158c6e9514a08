"""A core graph with its names, and how its nodes are put in another input's order."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._run import Run
from .names import (
    Names,
    as_numbers,
    numbers_meet_text,
    positions_among_unnamed,
    positions_of,
)


class Parts(NamedTuple):
    core: _core.Graph
    names: Names | None
    # False for an edge list or a networkx graph, whose names come in no meaningful order and may
    # leave out isolated nodes.
    is_ordered: bool = True


def build(
    count: int,
    sources: Any,
    targets: Any,
    weights: Any,
    names: Names | None,
    undirected: Any = False,
) -> _core.Graph:
    """Weights of None are all 1."""
    marks = None if undirected is False else np.broadcast_to(undirected, len(sources))
    return _core.graph_from_edges(count, sources, targets, weights, marks, Run().core(names))


def places_among(
    n_own: int,
    own: Names | None,
    is_ordered: bool,
    who: str,
    names: Names | None,
    count: int,
    where: str,
) -> list[int]:
    """Where each of a graph's nodes stands among those of another input, which has `count`."""
    if own == names and n_own == count:
        return list(range(count))
    if not is_ordered and numbers_meet_text(own, names):
        names = None
    if own is not None and names is not None:
        positions = positions_of(own, names, who, where)
        if is_ordered and len(own) < count:
            positions_of(names, own, where, who)
        return positions
    if n_own > count or (is_ordered and n_own != count):
        raise ValueError(f"{who} has {n_own} nodes, but {where} has {count}")
    if own is not None:
        return positions_among_unnamed(own, count, is_ordered, who, where)
    if names is not None:
        return positions_among_unnamed(names, count, True, where, who)
    return list(range(n_own))


def arrange(parts: Parts, who: str, names: Names | None, count: int, where: str) -> _core.Graph:
    """Put a graph's nodes in the order of another input, which has `count` nodes."""
    core, own, is_ordered = parts
    if own == names and core.n_nodes == count:
        return core
    positions = places_among(core.n_nodes, own, is_ordered, who, names, count, where)
    if core.n_nodes == count:
        return core if positions == list(range(count)) else core.relabelled(positions)
    sources, targets, weights, undirected = core.edge_arrays()
    moved = np.array(positions, dtype=np.int64)
    return build(count, moved[sources], moved[targets], weights, names, undirected)


def names_by_position(parts: Parts) -> Names | None:
    """The names that a graph lends to unnamed input. Numbered nodes move, so they lend none."""
    return parts.names if parts.is_ordered and as_numbers(parts.names or ()) is None else None
