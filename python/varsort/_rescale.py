"""Other units for the same data."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Seed, as_real, as_seed
from ._data import Covariance, as_data, in_form_of, without_text
from ._graph import wrap
from ._graph.frames import as_frame
from ._graph.inputs import read_parts
from ._graph.lagged_inputs import find_lagged
from ._run import Progress, Run
from ._sortability import measure_of_series, ordered_part, pair_up


def multiplied(X: Any, factors: NDArray[np.float64]) -> Any:
    if isinstance(X, Covariance):
        return Covariance(X._matrix * np.outer(factors, factors), X.n_samples, X.names)
    values, names = as_data(X := as_frame(X))
    with np.errstate(over="ignore", invalid="ignore"):
        result = values * factors
    if not (factors.all() and np.isfinite(result).all()):
        raise ValueError("the columns' scales are too far apart to trade; standardize X first")
    return in_form_of(X, result, names)


def rescale(
    X: Any,
    graph: Any,
    varsortability: float,
    *,
    seed: Seed = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Any:
    """Change only the units of the columns, so that the data have this varsortability.

    A method that finds causes gives the same graph in any units. The columns trade their standard
    deviations; where those tie or lie close together, they are spread over a factor of 4 instead.

    Parameters
    ----------
    X : (n, d) data or Covariance
    graph : Graph or any graph input
        The truth. Undirected edges do not count, and in a cyclic graph only ancestors do.
    varsortability : float
        0 and 1 are met exactly, and other values to within the swap of two columns.
    seed : int, optional
        Chooses among the orders of the variances that do so.

    Returns
    -------
    A float64 copy of ``X``, of the same type and with the same labels.
    """
    lagged = find_lagged("graph", graph)
    graph = wrap(*(read_parts("graph", graph) if lagged is None else lagged.summary()))
    X = without_text(X, graph.names)
    with Run(n_threads, progress) as run:
        moments, truth, names = pair_up(X, graph, run)
        directed, measure = ordered_part(truth)
        measure = measure if lagged is None else measure_of_series(measure)
        wanted = as_real("varsortability", varsortability)
        factors = _core.rescaling_factors(
            moments, directed, wanted, run.core(names), measure=measure, seed=as_seed(seed)
        )
        return multiplied(X, factors)
