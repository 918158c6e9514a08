"""Distances from a true graph to an estimate."""

from __future__ import annotations

from typing import Any

from . import _core
from ._arguments import as_integer
from ._graph_input import arrange_pair


def shd(truth: Any, estimate: Any, *, reversal_cost: int = 1) -> int:
    """Structural Hamming distance: the number of pairs of nodes whose connection differs.

    Parameters
    ----------
    truth, estimate : Graph or any graph input
        They may be cyclic or partly directed. In a matrix, entries both ways are a 2-cycle.
    reversal_cost : {0, 1, 2}
        What an edge in the wrong direction counts.
    """
    first, second, _ = arrange_pair(truth, estimate)
    return _core.shd(first, second, as_integer("reversal_cost", reversal_cost))
