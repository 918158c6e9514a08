"""What an audit samples on a large graph, and the errors that come of it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_integer
from .._evaluate.metrics import Metric
from .records import AUDITED

#: Up to this size, every order regresses every node.
MOST_WHOLE_NODES = 500
#: Up to this size, so does the best game, if there is a method to set against it.
MOST_NODES_FOR_EXACT_BAR = 10_000
# Screened regressions all cost about the same. The others go on from a few targets while they are
# quick, as they are in a good order.
_SCREENED_TARGETS, _FIRST_TARGETS = 2000, 32
_MOST_NODES_FOR_ALL_ITEMS, _N_ITEMS = 5000, 10_000
_MOST_NODES_FOR_PAIRS = 10_000
_MOST_NODES_FOR_SID = 100_000
# Student's quantile for 95% and 31 degrees of freedom.
_REACH = 2.04


def as_n_targets(n_targets: Any) -> int | None:
    if n_targets is None:
        return None
    if (count := as_integer("n_targets", n_targets)) < _core.N_REPLICATES:
        raise ValueError(f"n_targets must be at least {_core.N_REPLICATES}, got {count}")
    return count


def target_options(moments: _core.Moments, n_targets: int | None) -> dict[str, Any]:
    """For `play_orders`."""
    if n_targets is not None or moments.n_nodes <= MOST_WHOLE_NODES:
        return {"n_targets": n_targets, "extends_sample": False}
    count = _SCREENED_TARGETS if _core.is_screened(moments) else _FIRST_TARGETS
    return {"n_targets": count, "extends_sample": count == _FIRST_TARGETS}


def sample_of_items(
    graph: _core.Graph, measure: str, seed: int, run: Any
) -> _core.ItemSample | None:
    """None where all items can be counted."""
    if graph.n_nodes <= _MOST_NODES_FOR_ALL_ITEMS:
        return None
    return _core.sample_items(graph, measure, _N_ITEMS, seed, run)


def is_too_wide_for_pairs(moments: _core.Moments) -> bool:
    """Whether a d × d matrix would be both large and larger than the data."""
    most = max(_MOST_NODES_FOR_PAIRS, moments.n_samples or 0)
    return moments.n_nodes > most and _core.has_data(moments)


def affordable_metrics(n_nodes: int) -> list[Metric]:
    return [one for one in AUDITED if one.name != "sid" or n_nodes <= _MOST_NODES_FOR_SID]


def interval_of(
    value: float, replicates: NDArray[np.float64], least_reach: float, limits: tuple[float, float]
) -> list[float]:
    """The jackknife's 95% interval."""
    reach = _REACH * float(np.sqrt((len(replicates) - 1) * np.nanvar(replicates)))
    reach = float(np.hypot(reach, least_reach))
    # A count has no upper limit, and much of it can sit in a few targets that the sample lacks.
    rise = 2 * reach if limits[1] == np.inf else reach
    return [max(value - reach, limits[0]), min(value + rise, limits[1])]


def unseen_share(n_targets: int, n_nodes: int) -> float:
    """The share of the nodes that could be unlike every target, and still go unnoticed."""
    return 2 * (1 / n_targets - 1 / n_nodes)
