"""Learners that optimise a whole weight matrix: NOTEARS and GOLEM."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from .. import _core
from .._ambient import warn
from .._arguments import as_flag, as_integer, as_real
from .._data import as_moments
from .._graph import Graph, wrap
from .._graph.named import with_names
from .._graph.names import Names
from .._run import Progress, Run
from .known_edges import known_pairs
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

INNER_SOLVER = "orthant-wise L-BFGS, preconditioned"

_STOPPED_SHORT = {
    "max_iter": "max_iter rounds were not enough",
    "rho_max": "the penalty reached rho_max; raise that, or divide all the data by one number",
    "time_limit": "time_limit ran out",
    "stalled": "the inner solver stalled, as it does when the columns' scales differ widely",
}
# h sums over all cycles, so on a large graph it often ends a little above h_tol, and harmlessly.
_HARMLESS_H = 1e-6


class ConvergenceWarning(UserWarning):
    """A solver stopped short. The result is still a DAG."""


def why_stopped_short(result: _core.NotearsResult) -> str | None:
    """None unless the user has something to do about it."""
    is_harmless = result.stop_reason == "rho_max" and result.h <= _HARMLESS_H
    return None if is_harmless else _STOPPED_SHORT.get(result.stop_reason)


def why_empty(
    method: str,
    result: _core.ContinuousResult,
    moments: _core.Moments,
    names: Names | None,
    options: str,
) -> str | None:
    """An empty graph from clearly dependent data is about scale or settings, not about causes."""
    if result.graph.n_edges > 0:
        return None
    try:
        strongest = _core.greedy_search(
            moments, Run().core(names), score="relative_mse", max_edges=1, seed=0
        ).insertions
    except ValueError:
        return None
    for source, target, share in strongest:
        if share > 0.25 and share * (moments.n_samples or 0) > 30:
            one, other = (names[node] if names else node for node in (source, target))
            return (
                f"{method} found no edge, though {one!r} and {other!r} have a correlation of size "
                f"{share**0.5:.2f}: the data's scale does not suit {options}"
            )
    return None


def deliver(
    result: _core.ContinuousResult,
    names: Names | None,
    problem: str | None,
    full_output: bool,
    **details: Any,
) -> Graph | tuple[Graph, dict[str, Any]]:
    graph = wrap(result.graph, names)
    info = {
        "weights": with_names(result.take_weights(), (names, names)),
        "h": result.h,
        "objective": result.objective,
        "dropped_edges": graph._label_edges(result.dropped_edges),
        **details,
    }
    if problem is not None:
        problem += (
            f". The result is a DAG with {graph.n_edges} edges, made from weights with "
            f"h = {result.h:.3g} by dropping {len(info['dropped_edges'])} edges to break cycles"
        )
        warn(ConvergenceWarning(problem), stacklevel=3)
    return (graph, info) if full_output else graph


class NotearsOptions(RunOptions, total=False):
    lambda1: Annotated[float, Flag(float, "default: 0.1")]
    loss_type: Annotated[str, Flag(str, "l2 (default), logistic or poisson")]
    max_iter: Annotated[int, Flag(int)]
    h_tol: Annotated[float, Flag(float)]
    rho_max: Annotated[float, Flag(float)]
    w_threshold: Annotated[float, Flag(float, "drop smaller weights (default: 0.3)")]
    forbidden: Annotated[Any, Flag(None, "a graph of the edges to rule out")]
    required: Annotated[Any, Flag(None, "a graph of the edges that the result must have")]
    time_limit: Annotated[float | None, Flag(float, "in seconds")]


@overload
def notears(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[NotearsOptions]
) -> Graph: ...
@overload
def notears(
    X: Any, *, full_output: Literal[True], **options: Unpack[NotearsOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def notears(
    X: Any, *, full_output: bool, **options: Unpack[NotearsOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
def notears(
    X: Any,
    *,
    lambda1: float = 0.1,
    loss_type: str = "l2",
    max_iter: int = 100,
    h_tol: float = 1e-8,
    rho_max: float = 1e16,
    w_threshold: float = 0.3,
    forbidden: Any = None,
    required: Any = None,
    time_limit: float | None = None,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Graph | tuple[Graph, dict[str, Any]]:
    """Minimise loss(W) + lambda1 |W|₁ subject to h(W) = tr exp(W∘W) − d = 0 (Zheng et al. 2018).

    The outer loop is the authors'. The inner solver is an orthant-wise L-BFGS in place of their
    L-BFGS-B, and can reach other local minima. The data are never rescaled.

    Parameters
    ----------
    X : (n, d) data, or a Covariance for the l2 loss
    lambda1 : float
    loss_type : {"l2", "logistic", "poisson"}
        The logistic loss needs data of 0s and 1s, and the Poisson loss needs counts.
    max_iter, h_tol, rho_max
        Stop after this many rounds, at h ≤ h_tol, or when the penalty reaches rho_max.
    w_threshold : float
        Drop smaller weights, and then the weakest edge on any cycle that is left.
    forbidden : (source, target) pairs, (d, d) mask or Graph, optional
        Edges whose weights stay zero.
    required : the same forms, optional
        Edges that the result must have, whatever their weights. They bear no l1 penalty.
    time_limit : float, optional
        In seconds.
    full_output : bool
        Also return a dict with ``weights`` (before the threshold), ``h``, ``objective``,
        ``dropped_edges``, ``n_rounds``, ``n_evaluations``, ``rho``, ``stop_reason`` and
        ``inner_solver``.

    Returns
    -------
    Graph
        Always a DAG. A `ConvergenceWarning` says if it stopped short in a way that you can mend.
    """
    full_output = as_flag("full_output", full_output)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        result = _core.notears(
            moments,
            run.core(names),
            lambda1=as_real("lambda1", lambda1),
            loss_type=loss_type,
            max_iter=as_integer("max_iter", max_iter),
            h_tol=as_real("h_tol", h_tol),
            rho_max=as_real("rho_max", rho_max),
            w_threshold=as_real("w_threshold", w_threshold),
            forbidden=known_pairs("forbidden", forbidden, names, moments.n_nodes),
            required=known_pairs("required", required, names, moments.n_nodes),
            time_limit=None if time_limit is None else as_real("time_limit", time_limit),
        )
    reason = why_stopped_short(result)
    problem = reason and f"NOTEARS stopped short: {reason}"
    if problem is None and forbidden is None:
        problem = why_empty("NOTEARS", result, moments, names, "lambda1 or w_threshold")
    return deliver(
        result,
        names,
        problem,
        full_output,
        n_rounds=result.n_rounds,
        n_evaluations=result.n_evaluations,
        rho=result.rho,
        stop_reason=result.stop_reason,
        inner_solver=INNER_SOLVER,
    )


class GolemOptions(RunOptions, total=False):
    equal_variances: Annotated[bool, Flag(bool, "default: yes")]
    lambda1: Annotated[float | None, Flag(float)]
    lambda2: Annotated[float, Flag(float)]
    learning_rate: Annotated[float, Flag(float)]
    n_steps: Annotated[int, Flag(int, "default: 100000")]
    w_threshold: Annotated[float, Flag(float, "drop smaller weights (default: 0.3)")]


@overload
def golem(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[GolemOptions]
) -> Graph: ...
@overload
def golem(
    X: Any, *, full_output: Literal[True], **options: Unpack[GolemOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def golem(
    X: Any, *, full_output: bool, **options: Unpack[GolemOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
def golem(
    X: Any,
    *,
    equal_variances: bool = True,
    lambda1: float | None = None,
    lambda2: float = 5.0,
    learning_rate: float = 1e-3,
    n_steps: int = 100_000,
    w_threshold: float = 0.3,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Graph | tuple[Graph, dict[str, Any]]:
    """Minimise L(W) − log|det(I − W)| + lambda1 |W|₁ + lambda2 h(W) by Adam (Ng et al. 2020).

    Parameters
    ----------
    X : (n, d) data or Covariance
    equal_variances : bool
        If True, L = (d/2) log |X − XW|². If False, L = ½ Σ_j log |X_j − XW_j|², started from the
        equal-variance solution, which takes `n_steps` more.
    lambda1 : float, optional
        By default 0.02 for equal variances, and 0.002 otherwise.
    w_threshold : float
        Drop smaller weights, and then the weakest of all that remain until no cycle is left.
    full_output : bool
        Also return a dict with ``weights`` (before the threshold), ``h``, ``objective`` (with
        squared norms divided by n), ``dropped_edges``, ``n_steps`` and ``stop_reason``.

    Returns
    -------
    Graph
        Always a DAG. After an overflow it comes from the last sound weights, with a
        `ConvergenceWarning`.
    """
    full_output = as_flag("full_output", full_output)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        result = _core.golem(
            moments,
            run.core(names),
            equal_variances=as_flag("equal_variances", equal_variances),
            lambda1=None if lambda1 is None else as_real("lambda1", lambda1),
            lambda2=as_real("lambda2", lambda2),
            learning_rate=as_real("learning_rate", learning_rate),
            n_steps=as_integer("n_steps", n_steps),
            w_threshold=as_real("w_threshold", w_threshold),
        )
    problem = f"GOLEM's objective overflowed after {result.n_steps} steps; lower learning_rate"
    return deliver(
        result,
        names,
        problem
        if result.overflowed
        else why_empty("GOLEM", result, moments, names, "n_steps, lambda1 or w_threshold"),
        full_output,
        n_steps=result.n_steps,
        stop_reason="overflow" if result.overflowed else "n_steps",
    )
