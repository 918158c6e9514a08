"""The baseline that exposes a sortable benchmark."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

import numpy as np

from .. import _core
from .._arguments import Seed, as_flag, as_integer, as_real, as_seed
from .._data import as_moments
from .._data.series import series_moments
from .._graph import Graph, wrap
from .._graph.arrays import per_node
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.names import as_names, locate_nodes
from .._run import Progress, Run
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class SortnregressOptions(RunOptions, total=False):
    order: Annotated[
        str | Iterable[Hashable],
        Flag(str, "a score, such as variance (default) or r2, or random; --order=-r2 reverses"),
    ]
    scores: Any
    selection: Annotated[str, Flag(str, "adaptive-bic (default), bic-2021 or ols")]
    threshold: Annotated[float, Flag(float, "drop smaller weights")]
    refit: Annotated[bool, Flag(bool, "replace the weights by least squares")]
    seed: Annotated[Seed, Flag(int, "breaks ties")]
    full_path: bool


class AllSortnregressOptions(SortnregressOptions, total=False):
    max_lag: Annotated[int, Flag(int, "for a time series: also regress on this many earlier steps")]


@overload
def sortnregress(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[SortnregressOptions]
) -> Graph: ...
@overload
def sortnregress(
    X: Any, *, full_output: Literal[True], **options: Unpack[SortnregressOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def sortnregress(
    X: Any, *, full_output: bool, **options: Unpack[SortnregressOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
@overload
def sortnregress(
    X: Any,
    *,
    max_lag: int,
    full_output: Literal[False] = False,
    **options: Unpack[SortnregressOptions],
) -> LaggedGraph: ...
@overload
def sortnregress(
    X: Any, *, max_lag: int, full_output: Literal[True], **options: Unpack[SortnregressOptions]
) -> tuple[LaggedGraph, dict[str, Any]]: ...
def sortnregress(
    X: Any,
    *,
    order: str | Iterable[Hashable] = "variance",
    scores: Any = None,
    max_lag: int = 0,
    selection: str = "adaptive-bic",
    threshold: float = 0.0,
    refit: bool = False,
    seed: Seed = None,
    full_path: bool = False,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Any:
    """Sort the nodes by a score, and regress each on those before it.

    Parameters
    ----------
    X : (n, d) data or Covariance
        If n < 1.2 d, each node first keeps its n / log n most correlated predecessors.
    order : str or sequence of nodes
        "random", or a score of `node_scores` other than "cev". A leading "-" reverses it.
    scores : (d,) array, mapping or pandas Series, optional
        Sort by these, lowest first, in place of `order`.
    max_lag : int
        Above 0, X is a time series or a list of them, and each node is also regressed on all nodes
        at the lags up to this one.
    selection : {"adaptive-bic", "bic-2021", "ols"}
        The adaptive lasso's knot with the least RSS / σ² + log(n) df, as in CausalDisco; the plain
        lasso's with the least RSS / Var(y) + log(n) df, as in the 2021 study; or no selection.
    threshold : float
        Drop weights of smaller magnitude.
    refit : bool
        Replace the remaining edges' weights by least squares.
    seed : int, optional
        Breaks ties, and draws the random order.
    full_path : bool
        Follow each lasso path to its end, which checks the early stop and is far slower.
    full_output : bool
        Also return a dict with ``order``, ``screened`` and ``used_qr``.

    Returns
    -------
    Graph
        A weighted DAG with the data's names. With `max_lag`, it is a `LaggedGraph`.
    """
    is_named = isinstance(order, str)
    if scores is not None and not (is_named and order == "variance"):
        raise ValueError(f"give order or scores, not both; got order={order!r}")
    rule = order if isinstance(order, str) else "variance"
    with Run(n_threads, progress) as run:
        is_series = as_integer("max_lag", max_lag) != 0
        moments, names = series_moments(X, max_lag, run) if is_series else as_moments(X, run)
        regress: Any = _core.lagged_sortnregress if is_series else _core.sortnregress
        if scores is not None:
            scores = per_node("scores", scores, names, moments.n_nodes)
        elif not is_named:
            scores = np.argsort(
                locate_nodes(
                    "order", as_names("order", order, moments.n_nodes), names, moments.n_nodes
                )
            )
        result = regress(
            moments,
            run.core(names),
            order=rule.removeprefix("-"),
            scores=scores,
            reverse=rule.startswith("-"),
            selection=selection,
            threshold=as_real("threshold", threshold),
            refit=as_flag("refit", refit),
            full_path=as_flag("full_path", full_path),
            seed=as_seed(seed),
        )
    graph = (wrap_lagged if is_series else wrap)(result.graph, names)
    if not as_flag("full_output", full_output):
        return graph
    return graph, {
        "order": [names[node] for node in result.order] if names else result.order,
        "screened": result.screened,
        "used_qr": result.used_qr,
    }


def empty_graph(X: Any) -> Graph:
    moments, names = as_moments(X, Run(1))
    return Graph.from_edges([], names or moments.n_nodes)
