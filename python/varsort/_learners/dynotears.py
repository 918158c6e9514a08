"""NOTEARS for time series."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._ambient import warn
from .._arguments import as_flag, as_integer, as_real
from .._data.series import series_moments
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.lagged_inputs import arrange_lagged
from .._graph.names import Names
from .._run import Progress, Run
from .continuous import ConvergenceWarning, why_stopped_short
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class DynotearsOptions(RunOptions, total=False):
    max_lag: Annotated[int, Flag(int, "default: 1")]
    lambda_w: Annotated[float, Flag(float, "the penalty at lag 0 (default: 0.1)")]
    lambda_a: Annotated[float, Flag(float, "the penalty at the other lags (default: 0.1)")]
    w_threshold: Annotated[float, Flag(float, "drop smaller weights (default: 0)")]
    max_iter: Annotated[int, Flag(int)]
    h_tol: Annotated[float, Flag(float)]
    rho_max: Annotated[float, Flag(float)]
    forbidden: Annotated[Any, Flag(None, "a lagged graph of the edges to rule out")]
    time_limit: Annotated[float | None, Flag(float, "in seconds")]


def _forbidden_edges(forbidden: Any, names: Names | None, count: int) -> NDArray[Any]:
    if forbidden is None:
        return np.empty((0, 3), int)
    if isinstance(forbidden, (list, tuple)):
        forbidden = LaggedGraph.from_edges(forbidden, names or count)
    parts = LaggedGraph(forbidden)._lagged
    if parts.core.max_lag is None:
        raise ValueError("forbidden must give each edge's lag")
    *edges, _, lines = arrange_lagged(parts, "forbidden", names, count, "X").edge_arrays()
    rows = np.transpose(edges)
    return np.vstack([rows, rows[lines][:, [1, 0, 2]]])


@overload
def dynotears(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[DynotearsOptions]
) -> LaggedGraph: ...
@overload
def dynotears(
    X: Any, *, full_output: Literal[True], **options: Unpack[DynotearsOptions]
) -> tuple[LaggedGraph, dict[str, Any]]: ...
@overload
def dynotears(
    X: Any, *, full_output: bool, **options: Unpack[DynotearsOptions]
) -> LaggedGraph | tuple[LaggedGraph, dict[str, Any]]: ...
def dynotears(
    X: Any,
    *,
    max_lag: int = 1,
    lambda_w: float = 0.1,
    lambda_a: float = 0.1,
    w_threshold: float = 0.0,
    max_iter: int = 100,
    h_tol: float = 1e-8,
    rho_max: float = 1e20,
    forbidden: Any = None,
    time_limit: float | None = None,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> LaggedGraph | tuple[LaggedGraph, dict[str, Any]]:
    """Minimise ‖X − XW − YA‖² / 2n + lambda_w |W|₁ + lambda_a |A|₁ with W acyclic.

    This is DYNOTEARS (Pamfil et al. 2020), where Y holds the lagged columns. It uses the solver of
    `notears`, and centres the data but never rescales them.

    Parameters
    ----------
    X : (n_steps, d) series, or a list of them
    max_lag : int
    w_threshold : float
        Drop smaller weights at any lag, and then the weakest edge on any cycle at lag 0.
    max_iter, h_tol, rho_max, time_limit
        As for `notears`.
    forbidden : (source, target, lag) tuples or LaggedGraph, optional
    full_output : bool
        Also return a dict with ``weights`` (before the threshold), ``h``, ``objective``,
        ``n_rounds``, ``n_evaluations``, ``rho`` and ``stop_reason``.

    Returns
    -------
    LaggedGraph
        Its edges at lag 0 always form a DAG.
    """
    full_output = as_flag("full_output", full_output)
    with Run(n_threads, progress) as run:
        moments, names = series_moments(X, max_lag, run)
        core, result = _core.dynotears(
            moments,
            run.core(names),
            lambda_w=as_real("lambda_w", lambda_w),
            lambda_a=as_real("lambda_a", lambda_a),
            max_iter=as_integer("max_iter", max_iter),
            h_tol=as_real("h_tol", h_tol),
            rho_max=as_real("rho_max", rho_max),
            w_threshold=as_real("w_threshold", w_threshold),
            forbidden=_forbidden_edges(forbidden, names, moments.n_nodes),
            time_limit=None if time_limit is None else as_real("time_limit", time_limit),
        )
    if reason := why_stopped_short(result):
        message = f"DYNOTEARS stopped short: {reason}. Its weights have h = {result.h:.3g}"
        warn(ConvergenceWarning(message), stacklevel=2)
    graph, count = wrap_lagged(core, names), moments.n_nodes
    if not full_output:
        return graph
    fields = "h", "objective", "n_rounds", "n_evaluations", "rho", "stop_reason"
    weights = result.take_weights().reshape(-1, count, count).transpose(1, 2, 0)
    return graph, {"weights": weights, **{name: getattr(result, name) for name in fields}}
