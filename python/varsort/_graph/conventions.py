"""Other tools' ways to write a graph."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Graph


def partly_directed(directed: NDArray[Any], undirected: NDArray[Any]) -> Graph:
    return Graph.from_edges(
        np.argwhere(directed), len(directed), undirected=np.argwhere(undirected)
    )


def from_causal_learn(marks: NDArray[Any]) -> Graph:
    """marks[i, j] is the edge's end at i: -1 for a tail, and 1 for an arrowhead."""
    if (abs(marks) > 1).any():
        raise ValueError("the graph has circle marks, so it is a PAG, which varsort cannot score")
    return partly_directed((marks == -1) & (marks.T == 1), (marks != 0) & (marks == marks.T))
