"""The result of comparing two graphs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._arguments import as_real
from ._graph.conventions import opposite


def is_ranking(estimate: _core.Graph) -> bool:
    """Whether it scores pairs in both directions, where a graph would choose among them."""
    count = estimate.n_nodes
    if estimate.is_dag() or count < 3:
        return False
    sources, targets, weights, _ = estimate.edge_arrays()
    n_opposed = np.count_nonzero(opposite((sources, targets, weights), count))
    are_shares = weights.min() > 0 and weights.max() <= 1
    is_dense = len(weights) >= 0.75 * count * (count - 1)
    return bool(2 * n_opposed > len(weights) and np.ptp(weights) > 0 and (are_shares or is_dense))


def as_threshold(threshold: Any) -> float:
    if not (least := as_real("threshold", threshold)) >= 0:
        raise ValueError(f"threshold must be at least 0, got {threshold}")
    return least


@dataclass(frozen=True)
class Comparison:
    """How an estimate differs from the truth. A figure that is undefined for them is None.

    Attributes
    ----------
    shd, n_extra, n_missing, n_misoriented : int or None
        The SHD, and its three parts.
    shd_cpdag : int or None
        Undefined if either graph has a cycle that is not a pair of equal opposite edges.
    sid : int or None
        Undefined unless both graphs are DAGs.
    precision, recall, f1 : float or None
        Of directed edges. Undefined if either graph has undirected ones, or for 0 / 0.
    skeleton_precision, skeleton_recall, skeleton_f1 : float or None
        Of connected pairs, whatever their direction. Undefined for 0 / 0.
    precision_cpdag, recall_cpdag, f1_cpdag : float or None
        Of the two equivalence classes, where an edge is right if both have it with the same marks.
    auroc, auprc : float or None
        Of the ordered pairs, ranked by absolute weight before any threshold.
    parent_aid, ancestor_aid : int or None
        Undefined if either graph has a cycle that is not a pair of equal opposite edges.
    n_right_by_chance, p_skeleton : float or None
        The negative control (Petersen 2025). A guess with as many connected pairs as the estimate
        gets that many right on average, and at least as many as the estimate with that probability.
    """

    shd: int | None
    shd_cpdag: int | None
    sid: int | None
    precision: float | None
    recall: float | None
    f1: float | None
    skeleton_precision: float | None
    skeleton_recall: float | None
    skeleton_f1: float | None
    n_true_edges: int
    n_estimated_edges: int | None
    n_extra: int | None
    n_missing: int | None
    n_misoriented: int | None
    auroc: float | None = None
    auprc: float | None = None
    precision_cpdag: float | None = None
    recall_cpdag: float | None = None
    f1_cpdag: float | None = None
    parent_aid: int | None = None
    ancestor_aid: int | None = None
    n_right_by_chance: float | None = None
    p_skeleton: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        return listing(vars(self))


def listing(figures: Mapping[str, float | None]) -> str:
    def show(value: float | None) -> str:
        if value is None:
            return "undefined"
        return f"{value:.2g}" if 0 < value < 0.01 else str(round(value, 3))

    return "\n".join(f"{name:19} {show(value)}" for name, value in figures.items())
