"""Random graphs, models and samples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Seed, as_integer, as_range, as_real, as_seed
from .._graph import Graph, wrap
from .._graph.arrays import per_node, split_labels
from .._graph.inputs import read_parts
from .._graph.names import unless_positions
from .._graph.parts import arrange
from .._run import Progress, Run
from .model import Model as Model
from .model import as_balanced

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ModelOptions(TypedDict, total=False):
    mechanism: str
    weights: float | tuple[float, float]
    noise: str
    noise_std: float | tuple[float, float]
    scaling: str
    signs: str | None


def random_dag(
    n_nodes: int, edges_per_node: float = 2, *, kind: str = "er", seed: Seed = None
) -> Graph:
    """Draw a DAG with unit weights and shuffled labels.

    Parameters
    ----------
    n_nodes : int
    edges_per_node : float
        The k of ER-k, which has exactly ``round(k * n_nodes)`` edges. In a scale-free graph, the
        number of old nodes that each new one is joined to.
    kind : {"er", "sf", "sf-out", "chain", "unrolled"}
        In "sf" the hubs have many parents, and in "sf-out" many children. "unrolled" is 2 to 5
        steps of a random time series, with about that many edges.
    seed : int, optional
        Gives the same graph on every platform.
    """
    count, density = as_integer("n_nodes", n_nodes), as_real("edges_per_node", edges_per_node)
    return wrap(
        _core.random_dag(count, Run().core(), edges_per_node=density, kind=kind, seed=as_seed(seed))
    )


def random_model(
    graph: Any,
    *,
    mechanism: str = "linear",
    weights: float | tuple[float, float] = (0.5, 2.0),
    noise: str = "gauss",
    noise_std: float | tuple[float, float] = 1.0,
    scaling: str = "raw",
    signs: str | None = None,
    seed: Seed = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Model:
    """Draw a model on a DAG. The graph's own weights are not used.

    An option that the mechanism or the scaling would ignore must keep its default.

    Parameters
    ----------
    graph : Graph or any graph input
    mechanism : {"linear", "mlp", "mim", "gp", "gp-add", "logistic", "poisson"}
    weights : (low, high)
        A weight's magnitude is uniform in this range.
    noise : {"gauss", "exponential", "gumbel", "uniform", "laplace"}
        Each has mean 0 and the standard deviation `noise_std`.
    noise_std : float or (low, high)
        With a range, each node draws its own.
    scaling : {"raw", "harmonized", "iscm", "squires", "uumc", "dao", "balanced"}
        From "iscm" on, every node has variance 1. Only "iscm" takes a non-linear mechanism.
        "balanced" hides what weights can of the order, and `Model.imbalances` says what is left.
    signs : {"fair", "positive", "negative"}, optional
        By default fair, but negative for "poisson", where fair signs nearly always overflow.
    seed : int, optional
    """
    core, names, _ = read_parts("graph", graph)
    names = names and unless_positions(names)
    seed = as_seed(seed)
    weights, noise_std = as_range("weights", weights), as_range("noise_std", noise_std)
    with Run(n_threads, progress) as run:
        model = _core.random_model(
            core,
            run.core(names),
            mechanism=mechanism,
            weights=weights,
            signs=signs,
            noise=noise,
            noise_std=noise_std,
            scaling=scaling,
            seed=seed,
        )
    if scaling == "balanced":
        return as_balanced(model, names, noise)
    remake = partial(
        random_model,
        wrap(core, names),
        mechanism=mechanism,
        weights=weights,
        noise=noise,
        noise_std=noise_std,
        scaling=scaling,
        signs=signs,
        seed=seed,
    )
    return Model(model, names, remake)


def linear_model(weights: Any, *, noise: str = "gauss", noise_std: Any = 1.0) -> Model:
    """Make the linear model X = X @ weights + N.

    Parameters
    ----------
    weights : Graph or any graph input
        A DAG.
    noise : {"gauss", "exponential", "gumbel", "uniform", "laplace"}
    noise_std : float, or one for each node
        A mapping or a pandas Series is matched by name.
    """
    parts = read_parts("weights", weights, convention="weights")
    core, names = parts.core, parts.names and unless_positions(parts.names)
    if not isinstance(noise_std, Iterable):
        levels = np.full(core.n_nodes, as_real("noise_std", noise_std))
    else:
        if not parts.is_ordered and split_labels("noise_std", noise_std)[1] is None:
            arrange(parts, "weights", None, core.n_nodes, "noise_std")  # Refuses text names.
        levels = per_node("noise_std", noise_std, names, core.n_nodes)
    model = _core.linear_model(core, noise, levels, Run().core(names))
    return Model(
        model, names, partial(linear_model, wrap(core, names), noise=noise, noise_std=levels)
    )


def balanced_settings(
    edges_per_node: float, n_samples: int, seed: int, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The core's options for a balanced model. It refuses those in `given` that it would ignore."""
    defaults = {
        name: (random_model.__kwdefaults__ or {})[name] for name in ModelOptions.__annotations__
    }
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"simulate() got an unexpected keyword argument {min(unknown)!r}")
    settings = defaults | dict(given)
    return settings | {
        "weights": as_range("weights", settings["weights"]),
        "noise_std": as_range("noise_std", settings["noise_std"]),
        "edges_per_node": as_real("edges_per_node", edges_per_node),
        "n_samples": as_integer("n_samples", n_samples),
        "seed": seed,
    }


def _anneal(n_nodes: int, settings: dict[str, Any], progress: Progress) -> Model:
    with Run(None, progress) as run:
        core = _core.balanced_model(as_integer("n_nodes", n_nodes), run.core(), **settings)
    return as_balanced(core, None, settings["noise"])


def balanced_model(
    n_nodes: int,
    edges_per_node: float = 2,
    *,
    noise: str = "gauss",
    n_samples: int = 1000,
    seed: Seed = None,
    progress: Progress = False,
) -> Model:
    """Draw a linear model in which no cheap feature of the data follows the edges.

    The graph and its weights are annealed together, on one thread. Every variance is 1, and every
    weight is at least 0.2 in magnitude. `Model.imbalance` says what is left.

    Parameters
    ----------
    n_nodes : int
        From 6 to 1,000.
    edges_per_node : float
        The graph has exactly ``round(edges_per_node * n_nodes)`` edges: at most 5 for each node,
        and 60% of the pairs.
    noise : {"gauss", "exponential", "gumbel", "uniform", "laplace"}
        A non-Gaussian one is mixed with a Gaussian, in a share that varies from node to node.
    n_samples : int
        Some features count significant correlations, so they are balanced for samples of this size.
    seed : int, optional
        Gives the same model on every platform.
    """
    settings = balanced_settings(edges_per_node, n_samples, as_seed(seed), {"noise": noise})
    return _anneal(n_nodes, settings, progress)


def simulated_model(
    n_nodes: int,
    n_samples: int,
    edges_per_node: float,
    kind: str,
    seed: int,
    options: Mapping[str, Any],
    run: Mapping[str, Any],
) -> Model:
    _core.require_sample_fits(as_integer("n_samples", n_samples), as_integer("n_nodes", n_nodes))
    if isinstance(kind, str) and kind == "balanced":
        return _anneal(
            n_nodes, balanced_settings(edges_per_node, n_samples, seed, options), run["progress"]
        )
    graph = random_dag(n_nodes, edges_per_node, kind=kind, seed=seed)
    return random_model(graph, seed=seed, **run, **options)


def simulate(
    n_nodes: int,
    n_samples: int,
    *,
    edges_per_node: float = 2,
    kind: str = "er",
    seed: Seed = None,
    n_threads: int | None = None,
    progress: Progress = False,
    **model_options: Unpack[ModelOptions],
) -> tuple[NDArray[np.float64], Graph]:
    """Call `random_dag`, `random_model` and `Model.sample` with one seed.

    With ``kind="balanced"``, `balanced_model` takes the place of the first two.

    Returns
    -------
    X : (n_samples, n_nodes) array
    graph : Graph
        The model's graph.
    """
    seed = as_seed(seed)
    # Annealing takes nearly all of the time, and any other model nearly none.
    is_annealed = "balanced" in (str(kind), str(model_options.get("scaling")))
    run = {"n_threads": n_threads, "progress": is_annealed and progress}
    model = simulated_model(n_nodes, n_samples, edges_per_node, kind, seed, model_options, run)
    progress = not is_annealed and progress
    return model.sample(n_samples, seed=seed, n_threads=n_threads, progress=progress), model.graph
