"""DAGMA."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from .. import _core
from .._arguments import as_flag, as_integer, as_real
from .._data import as_moments
from .._graph import Graph
from .._run import Progress, Run
from .continuous import deliver, why_empty
from .known_edges import known_pairs
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


# With a larger h, cycles or a node's weight on itself explain much of the data.
_HARMLESS_H = 0.1


class DagmaOptions(RunOptions, total=False):
    lambda1: Annotated[float, Flag(float, "default: 0.03")]
    w_threshold: Annotated[float, Flag(float, "drop smaller weights (default: 0.3)")]
    loss_type: Annotated[str, Flag(str, "l2 (default) or logistic")]
    T: int
    mu_init: float
    mu_factor: float
    s: float | Sequence[float]
    warm_iter: Annotated[float, Flag(float, "the most steps of each early stage (default: 30000)")]
    max_iter: Annotated[float, Flag(float, "the most steps of the last stage (default: 60000)")]
    lr: Annotated[float, Flag(float, "Adam's rate (default: 0.0003)")]
    checkpoint: int
    beta_1: float
    beta_2: float
    exclude_edges: Annotated[Any, Flag(None, "a graph of the edges to rule out")]
    include_edges: Annotated[Any, Flag(None, "a graph of the edges to favour")]


def _as_steps(argument: str, value: Any) -> int:
    """The authors write these counts as 3e4."""
    is_whole = isinstance(value, float) and value.is_integer()
    return as_integer(argument, int(value) if is_whole else value)


@overload
def dagma(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[DagmaOptions]
) -> Graph: ...
@overload
def dagma(
    X: Any, *, full_output: Literal[True], **options: Unpack[DagmaOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def dagma(
    X: Any, *, full_output: bool, **options: Unpack[DagmaOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
def dagma(
    X: Any,
    *,
    lambda1: float = 0.03,
    w_threshold: float = 0.3,
    loss_type: str = "l2",
    T: int = 5,
    mu_init: float = 1.0,
    mu_factor: float = 0.1,
    s: float | Sequence[float] = (1.0, 0.9, 0.8, 0.7, 0.6),
    warm_iter: float = 30_000,
    max_iter: float = 60_000,
    lr: float = 3e-4,
    checkpoint: int = 1000,
    beta_1: float = 0.99,
    beta_2: float = 0.999,
    exclude_edges: Any = None,
    include_edges: Any = None,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Graph | tuple[Graph, dict[str, Any]]:
    """Minimise mu (loss(W) + lambda1 |W|₁) − log det(sI − W∘W) as mu falls (Bello et al. 2022).

    The options and their defaults are those of the authors' package. The data are never rescaled.

    Parameters
    ----------
    X : (n, d) data, or a Covariance for the l2 loss
    w_threshold : float
        Drop smaller weights, and then the weakest edge on any cycle that is left.
    loss_type : {"l2", "logistic"}
    T, mu_init, mu_factor
        There are T stages. mu starts at `mu_init`, and each stage multiplies it by `mu_factor`.
    s : float or sequence
        For each stage. The last value also serves any further stages.
    warm_iter, max_iter, checkpoint
        The most steps of each early stage, and of the last. A stage also ends when `checkpoint`
        steps change its objective by a relative 1e-6 or less.
    lr, beta_1, beta_2
        Adam's rate and decays.
    exclude_edges, include_edges : (source, target) pairs, (d, d) mask or Graph, optional
        The weights of the first stay zero. For the second the l1 term is a reward, which favours
        them but does not force them.
    full_output : bool
        Also return a dict with ``weights`` (before the threshold, and with each node's weight on
        itself), ``h``, ``objective`` (loss + lambda1 |W|₁), ``dropped_edges`` and ``n_steps``.

    Returns
    -------
    Graph
        Always a DAG. A `ConvergenceWarning` says if the weights ended far from one.
    """
    full_output = as_flag("full_output", full_output)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        result = _core.dagma(
            moments,
            run.core(names),
            lambda1=as_real("lambda1", lambda1),
            w_threshold=as_real("w_threshold", w_threshold),
            loss_type=loss_type,
            T=_as_steps("T", T),
            mu_init=as_real("mu_init", mu_init),
            mu_factor=as_real("mu_factor", mu_factor),
            s=[as_real("s", one) for one in (s if isinstance(s, Iterable) else [s])],
            warm_iter=_as_steps("warm_iter", warm_iter),
            max_iter=_as_steps("max_iter", max_iter),
            lr=as_real("lr", lr),
            checkpoint=_as_steps("checkpoint", checkpoint),
            beta_1=as_real("beta_1", beta_1),
            beta_2=as_real("beta_2", beta_2),
            exclude_edges=known_pairs("exclude_edges", exclude_edges, names, moments.n_nodes),
            include_edges=known_pairs("include_edges", include_edges, names, moments.n_nodes),
        )
    problem = None
    if result.overflowed:
        problem = f"DAGMA could not go on after {result.n_steps} steps; lower lr, or raise s"
    elif result.h > _HARMLESS_H:
        problem = "DAGMA ended far from a DAG; raise T, or divide all the data by one number"
    elif exclude_edges is None:
        problem = why_empty("DAGMA", result, moments, names, "lambda1 or w_threshold")
    return deliver(result, names, problem, full_output, n_steps=result.n_steps)
