"""Other tools' ways to write a graph as a matrix."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_choice
from .names import Names
from .parts import build

Entries = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


class Marks(NamedTuple):
    """The entries (i, j) and (j, i) that stand for i → j, and for i — j. The first is written."""

    directed: tuple[int, int]
    undirected: tuple[tuple[int, int], ...]


_MARKS = {
    "causal-learn": Marks((-1, 1), ((-1, -1),)),
    "pcalg": Marks((0, 1), ((1, 1),)),
    "gadjid": Marks((1, 0), ((2, 2), (2, 0))),
    "notears": Marks((1, 0), ((-1, 0), (-1, -1))),
}
# These three hold weights. "weights" is varsort's own, with no search for marks.
CONVENTIONS = ("cpdag", *_MARKS, "lingam", "weights")
_PAG = "it is a PAG or a MAG, whose circles and bidirected edges varsort cannot score"


def opposite(entries: Entries, count: int) -> NDArray[Any]:
    """For each entry (i, j), the value at (j, i)."""
    rows, columns, values = entries
    keys, wanted = rows.astype(np.int64) * count + columns, columns.astype(np.int64) * count + rows
    order = np.argsort(keys)
    found = order[np.searchsorted(keys, wanted, sorter=order).clip(max=max(len(keys) - 1, 0))]
    return np.where(keys[found] == wanted, values[found], 0)


def _could_be_cpdag(entries: Entries, is_line: NDArray[Any]) -> bool:
    """In a CPDAG, some arrows meet, and the ends of an undirected edge have the same parents."""
    pairs = list(zip(entries[0].tolist(), entries[1].tolist(), strict=True))
    parents: dict[int, set[int]] = {}
    for (parent, child), is_undirected in zip(pairs, is_line, strict=True):
        if not is_undirected:
            parents.setdefault(child, set()).add(parent)
    lines = (pair for pair, is_undirected in zip(pairs, is_line, strict=True) if is_undirected)
    has_collider = any(len(found) > 1 for found in parents.values())
    return has_collider and all(parents.get(one) == parents.get(other) for one, other in lines)


def _shown_convention(argument: str, entries: Entries, count: int) -> str:
    values = entries[2]
    kinds = set(np.unique(values).tolist())
    if kinds <= {1} or not kinds <= {-1, 1, 2, 3}:
        return "weights"
    back = opposite(entries, count)
    if (back != 0).all():
        if kinds <= {-1, 1} and not ((values == 1) & (back == 1)).any():
            return "causal-learn"
        if kinds != {2}:
            raise ValueError(
                f"{argument} has marks at both ends of each edge, so {_PAG}. If they are weights, "
                'say convention="weights"'
            )
    for name, mark in ("gadjid", 2), ("notears", -1):
        is_line = values == mark
        if kinds <= {1, mark} and np.isin(back[is_line], (0, mark)).all():
            if (back[is_line] == mark).all() and not back[~is_line].any():
                return name
            if back[is_line].any() or _could_be_cpdag(entries, is_line):
                raise ValueError(
                    f"{argument} has entries of {mark}, which could be weights or undirected "
                    "edges; "
                    f'say which with convention="weights" or convention="{name}" (--convention)'
                )
    return "weights"


def may_have_marks(values: NDArray[Any]) -> bool:
    return len(values) > 0 and values[0] in (-1, 1, 2, 3) and bool((values != 1).any())


def shows_marks(graph: _core.Graph) -> bool:
    """Whether its matrix would be taken for another tool's, or be refused."""
    entries = graph.edge_arrays()[:3]
    try:
        return _shown_convention("it", entries, graph.n_nodes) != "weights"
    except ValueError:
        return True


def decode(
    argument: str, entries: Entries, count: int, names: Names | None, convention: str | None
) -> _core.Graph:
    """From a matrix's entries that are not 0. Without a convention, the entries must show it."""
    if convention is None:
        is_plain = not may_have_marks(entries[2]) or (entries[0] == entries[1]).any()
        convention = "weights" if is_plain else _shown_convention(argument, entries, count)
    rows, columns, values = entries
    if convention == "notears" and not np.isin(values, (-1, 1)).all():
        convention = "weights"  # Only its scoring takes marks. Its learner gives weights.
    if as_choice("convention", convention, CONVENTIONS) in ("weights", "lingam"):
        ends = (columns, rows) if convention == "lingam" else (rows, columns)
        return build(count, *ends, values, names)
    back = opposite(entries, count)
    if convention == "cpdag":
        is_kept = (back == 0) | (rows <= columns)
        kept = rows[is_kept], columns[is_kept], values[is_kept]
        return build(count, *kept, names, back[is_kept] != 0)

    def has(pair: tuple[int, int]) -> NDArray[Any]:
        return (values == pair[0]) & (back == pair[1])  # type: ignore[no-any-return]

    marks = _MARKS[convention]
    is_line = np.any([has(pair) for pair in marks.undirected], axis=0)
    is_backward = has(marks.directed[::-1])
    if not (is_known := is_line | is_backward | has(marks.directed)).all():
        i, labels = np.argmin(is_known), names or range(count)
        is_pag = convention in ("causal-learn", "pcalg") and back[i] != 0
        raise ValueError(
            f"{argument} has {values[i]:g} and {back[i]:g} between {labels[rows[i]]!r} and "
            f"{labels[columns[i]]!r}, which is no edge that varsort knows in {convention}'s "
            "matrices" + (f": {_PAG}" if is_pag else "")
        )
    sources, targets = np.where(is_backward, [columns, rows], [rows, columns])
    return build(count, sources, targets, np.ones(len(rows)), names, is_line)


def encode(graph: _core.Graph, convention: str | None) -> NDArray[Any]:
    if convention is None or as_choice("convention", convention, CONVENTIONS) == "weights":
        return graph.to_matrix()
    if convention == "lingam":
        if graph.n_undirected:
            raise ValueError("lingam's matrices have no undirected edges")
        return graph.to_matrix().T
    sources, targets, _, is_line = graph.edge_arrays()
    if opposite((sources, targets, np.ones(len(sources))), graph.n_nodes).any():
        raise ValueError(
            f"the graph has a 2-cycle, which the convention {convention!r} cannot hold"
        )
    if convention == "cpdag":
        return graph.to_matrix()
    marks = _MARKS[convention]
    matrix = np.zeros((graph.n_nodes, graph.n_nodes), np.int8)
    for chosen, (forward, backward) in (~is_line, marks.directed), (is_line, marks.undirected[0]):
        matrix[sources[chosen], targets[chosen]] = forward
        matrix[targets[chosen], sources[chosen]] = backward
    return matrix
