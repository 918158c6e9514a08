"""Distances from a true graph to an estimate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from . import _core
from ._arguments import as_flag, as_integer
from ._graph import Graph, wrap
from ._graph.inputs import arrange_pair, read_parts
from ._run import Progress, Run


def shd(truth: Any, estimate: Any, *, reversal_cost: int = 1, cpdag: bool = False) -> int:
    """Structural Hamming distance: the number of pairs of nodes whose connection differs.

    Parameters
    ----------
    truth, estimate : Graph or any graph input
        They may be cyclic or partly directed. In a matrix, entries both ways are a 2-cycle.
    reversal_cost : {0, 1, 2}
        What an edge in the wrong direction counts.
    cpdag : bool
        Compare equivalence classes. A DAG is replaced by its CPDAG, and a graph with undirected
        edges is taken as it stands.
    """
    first, second, names = arrange_pair(truth, estimate)
    cost = as_integer("reversal_cost", reversal_cost)
    return _core.shd(
        first, second, Run().core(names), reversal_cost=cost, cpdag=as_flag("cpdag", cpdag)
    )


def sid(
    truth: Any, estimate: Any, *, n_threads: int | None = None, progress: Progress = False
) -> int:
    """Structural intervention distance between two DAGs (Peters and Bühlmann 2015).

    It counts the ordered pairs (i, j) for which adjusting for i's parents in `estimate` gives the
    wrong p(x_j | do(x_i)).
    """
    first, second, names = arrange_pair(truth, estimate)
    with Run(n_threads, progress) as run:
        return _core.sid(first, second, run.core(names))


def cpdag(dag: Any) -> Graph:
    """A DAG's equivalence class, with unit weights. Edges that can be reversed are undirected."""
    core, names, is_ordered = read_parts("dag", dag)
    return wrap(_core.cpdag(core, Run().core(names)), names, is_ordered)


@dataclass(frozen=True)
class Comparison:
    """How an estimate differs from the truth. A figure that is undefined for them is None.

    Attributes
    ----------
    shd, n_extra, n_missing, n_misoriented : int
        The SHD, and its three parts.
    shd_cpdag : int or None
        Undefined if either graph is fully directed and cyclic.
    sid : int or None
        Undefined unless both graphs are DAGs.
    precision, recall, f1 : float or None
        Of directed edges. Undefined if either graph has undirected ones, or for 0 / 0.
    skeleton_precision, skeleton_recall, skeleton_f1 : float or None
        Of connected pairs, whatever their direction. Undefined for 0 / 0.
    """

    shd: int
    shd_cpdag: int | None
    sid: int | None
    precision: float | None
    recall: float | None
    f1: float | None
    skeleton_precision: float | None
    skeleton_recall: float | None
    skeleton_f1: float | None
    n_true_edges: int
    n_estimated_edges: int
    n_extra: int
    n_missing: int
    n_misoriented: int

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        def show(value: float | None) -> str:
            return "undefined" if value is None else str(round(value, 3))

        return "\n".join(f"{name:19} {show(value)}" for name, value in vars(self).items())


def compare(
    truth: Any, estimate: Any, *, n_threads: int | None = None, progress: Progress = False
) -> Comparison:
    """Every metric at once, for any two graphs: DAGs, cyclic or partly directed."""
    first, second, names = arrange_pair(truth, estimate)
    with Run(n_threads, progress) as run:
        return Comparison(**_core.compare(first, second, run.core(names)))
