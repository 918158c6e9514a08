"""Greedy insertion of edges by their drop in residual variance."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from .. import _core
from .._arguments import Seed, as_flag, as_integer, as_seed
from .._data import as_moments
from .._graph import Graph, wrap
from .._run import Progress, Run
from .options import Flag, RunOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class GreedySearchOptions(RunOptions, total=False):
    score: Annotated[str, Flag(str, "mse (default) or relative_mse")]
    max_edges: Annotated[int | None, Flag(int)]
    seed: Annotated[Seed, Flag(int, "breaks ties")]


@overload
def greedy_search(
    X: Any, *, full_output: Literal[False] = False, **options: Unpack[GreedySearchOptions]
) -> Graph: ...
@overload
def greedy_search(
    X: Any, *, full_output: Literal[True], **options: Unpack[GreedySearchOptions]
) -> tuple[Graph, dict[str, Any]]: ...
@overload
def greedy_search(
    X: Any, *, full_output: bool, **options: Unpack[GreedySearchOptions]
) -> Graph | tuple[Graph, dict[str, Any]]: ...
def greedy_search(
    X: Any,
    *,
    score: str = "mse",
    max_edges: int | None = None,
    seed: Seed = None,
    full_output: bool = False,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Graph | tuple[Graph, dict[str, Any]]:
    """From the empty graph, insert the best edge that keeps it acyclic, while one improves BIC.

    Parameters
    ----------
    X : (n, d) data or Covariance
    score : {"mse", "relative_mse"}
        The drop in the target's residual variance, or that drop over the target's variance.
    max_edges : int, optional
    seed : int, optional
        Breaks ties, which are certain for the first "relative_mse" edge.
    full_output : bool
        Also return a dict with ``insertions``, the (source, target, score) of each edge in turn,
        and ``used_qr``.

    Returns
    -------
    Graph
        A DAG with least-squares weights.
    """
    full_output = as_flag("full_output", full_output)
    most = None if max_edges is None else as_integer("max_edges", max_edges)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        result = _core.greedy_search(
            moments, run.core(names), score=score, max_edges=most, seed=as_seed(seed)
        )
    graph = wrap(result.graph, names)
    if not full_output:
        return graph
    return graph, {"insertions": graph._label_edges(result.insertions), "used_qr": result.used_qr}
