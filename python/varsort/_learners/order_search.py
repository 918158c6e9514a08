"""A search over orders by BIC, which needs no game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from .. import _core
from .._ambient import warn
from .._arguments import Seed, as_flag, as_integer, as_real, as_seed
from .._data import as_moments
from .._graph import Graph, wrap
from .._run import Progress, Run
from .continuous import ConvergenceWarning
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class OrderSearchOptions(RunOptions, total=False):
    penalty: Annotated[float, Flag(float, "what an edge costs, in units of log n (default: 2)")]
    restarts: Annotated[int, Flag(int, "how often to shake the best order and search again")]
    time_limit: Annotated[float | None, Flag(float, "in seconds")]
    seed: Annotated[Seed, Flag(int, "for the restarts")]


@overload
def order_search(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[OrderSearchOptions]
) -> Graph: ...
@overload
def order_search(
    X: Any, *, full_output: Literal[True], **options: Unpack[OrderSearchOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def order_search(
    X: Any, *, full_output: bool, **options: Unpack[OrderSearchOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
def order_search(
    X: Any,
    *,
    penalty: float = 2.0,
    restarts: int = 0,
    time_limit: float | None = None,
    seed: Seed = None,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Graph | tuple[Graph, dict[str, Any]]:
    """Search over orders for the DAG with the least BIC.

    That is Σ n log σ²(node | parents) + `penalty` log(n) edges.
    Its edges are the same on any scale. The data may not show the direction of each; `cpdag` of the
    result says which they do.

    Parameters
    ----------
    X : (n, d) data or Covariance
    penalty : float
    restarts : int
        Each shakes the best order so far, and searches again. They run on threads.
    time_limit : float, optional
        In seconds. The best graph so far is then returned, with a `ConvergenceWarning` if even the
        first search had not ended.
    seed : int, optional
        For the restarts.
    full_output : bool
        Also return a dict with ``order``, ``bic`` (of the standardized data), ``n_restarts`` and
        ``converged``.

    Returns
    -------
    Graph
        A DAG with least-squares weights and the data's names.
    """
    full_output = as_flag("full_output", full_output)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        result = _core.order_search(
            moments,
            run.core(names),
            penalty=as_real("penalty", penalty),
            restarts=as_integer("restarts", restarts),
            time_limit=None if time_limit is None else as_real("time_limit", time_limit),
            seed=as_seed(seed),
        )
    if not result.converged:
        warn(
            ConvergenceWarning(
                "order_search reached its time_limit before its first search had ended"
            ),
            2,
        )
    graph = wrap(result.graph, names)
    if not full_output:
        return graph
    facts = {"bic": result.bic, "n_restarts": result.n_restarts, "converged": result.converged}
    return graph, {"order": graph._label(result.order), **facts}
