"""Simulated time series."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .. import _core
from .._arguments import Seed, as_integer, as_range, as_real, as_seed
from .._graph.arrays import per_node, split_labels
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.lagged_inputs import arrange_lagged, read_lagged
from .._graph.named import with_names
from .._run import Progress, Run


def sample_series(
    graph: Any,
    n_steps: int,
    *,
    noise: str = "gauss",
    noise_std: Any = 1.0,
    n_series: int | None = None,
    burn_in: int | None = None,
    seed: Seed = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Any:
    """Draw from X(t) = Σ X(t − lag) @ weights[:, :, lag] + noise. It must be stationary.

    Parameters
    ----------
    graph : LaggedGraph or any input for one
        Its edges at lag 0 form a DAG.
    noise, noise_std
        As for `linear_model`.
    n_series : int, optional
        Gives a list of that many independent series.
    burn_in : int, optional
        The steps to throw away first. By default, as many as shrink the start to a billionth.

    Returns
    -------
    (n_steps, d) array
        With the graph's names. For one seed, a longer series starts with a shorter one.
    """
    parts = read_lagged("graph", graph)
    names, count = wrap_lagged(*parts).names, parts.core.n_nodes
    if not isinstance(noise_std, Iterable):
        levels: Any = [as_real("noise_std", noise_std)]
    else:
        if not parts.is_ordered and split_labels("noise_std", noise_std)[1] is None:
            arrange_lagged(parts, "graph", None, count, "noise_std")  # Refuses text names.
        levels = per_node("noise_std", noise_std, names, count)
    if n_series is not None and as_integer("n_series", n_series) < 1:
        raise ValueError(f"n_series must be at least 1, got {n_series}")
    n_steps, total = as_integer("n_steps", n_steps), n_series or 1
    _core.require_sample_fits(max(n_steps, 1) * total, count)
    options = {
        "noise": noise,
        "noise_std": levels,
        "seed": as_seed(seed),
        "burn_in": None if burn_in is None else as_integer("burn_in", burn_in),
    }
    with Run(n_threads, progress) as run:
        stages = (run.core(names, i / total, (i + 1) / total) for i in range(total))
        drawn = [
            with_names(
                _core.sample_series(parts.core, n_steps, stage, series=i, **options), (None, names)
            )
            for i, stage in enumerate(stages)
        ]
    return drawn[0] if n_series is None else drawn


def simulate_series(
    n_nodes: int,
    n_steps: int,
    *,
    max_lag: int = 1,
    edges_per_node: float = 2,
    kind: str = "er",
    lagged_edges_per_node: float = 1,
    weights: float | tuple[float, float] = (0.3, 0.5),
    decay: float = 1.5,
    self_weights: float | tuple[float, float] | None = None,
    noise: str = "gauss",
    noise_std: float | tuple[float, float] = 1.0,
    n_series: int | None = None,
    burn_in: int | None = None,
    seed: Seed = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> tuple[Any, LaggedGraph]:
    """Draw a stationary vector autoregression with edges at lag 0, and sample it.

    The weights are drawn again until the model is stationary. If 100 draws are not, it is an error.

    Parameters
    ----------
    edges_per_node, kind
        Of the DAG at lag 0, as for `random_dag`.
    lagged_edges_per_node : float
        These edges are uniform among the lags and the ordered pairs, self-lags included.
    weights : (low, high)
        A weight has a fair sign, and a magnitude from this range divided by ``decay ** (lag − 1)``.
    self_weights : (low, high), optional
        Every node then also causes itself at lag 1, with a positive weight from this range.
    noise, noise_std
        As for `random_model`.
    n_series, burn_in
        As for `sample_series`.

    Returns
    -------
    X : (n_steps, n_nodes) array, or a list of them
    graph : LaggedGraph
    """
    count, seed = as_integer("n_nodes", n_nodes), as_seed(seed)
    _core.require_sample_fits(max(as_integer("n_steps", n_steps), 1), count)
    core, levels = _core.random_series_model(
        count,
        Run(n_threads).core(),
        max_lag=as_integer("max_lag", max_lag),
        edges_per_node=as_real("edges_per_node", edges_per_node),
        kind=kind,
        lagged_edges_per_node=as_real("lagged_edges_per_node", lagged_edges_per_node),
        weights=as_range("weights", weights),
        decay=as_real("decay", decay),
        self_weights=None if self_weights is None else as_range("self_weights", self_weights),
        noise_std=as_range("noise_std", noise_std),
        seed=seed,
    )
    graph = wrap_lagged(core)
    X = sample_series(
        graph,
        n_steps,
        noise=noise,
        noise_std=levels,
        n_series=n_series,
        burn_in=burn_in,
        seed=seed,
        n_threads=n_threads,
        progress=progress,
    )
    return X, graph
