"""A model, as users get it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Seed, as_integer, as_real, as_seed
from .._data import Covariance
from .._graph import Graph, wrap
from .._graph.named import with_names
from .._graph.names import Names, as_names, locate_nodes
from .._run import Progress, Run


class Model:
    """X_j = f_j(parents) + N_j, from `random_model`, `linear_model` or `balanced_model`."""

    def __init__(self, core: _core.Model, names: Names | None, remake: Callable[[], Model]) -> None:
        self._core = core
        self._graph = wrap(core.graph, names)
        self._remake = remake
        self._imbalances = core.imbalances

    @property
    def graph(self) -> Graph:
        """The DAG, with the coefficients as weights if the mechanism has any, and else 1."""
        return self._graph

    @property
    def noise_std(self) -> NDArray[np.float64]:
        """Each node's noise standard deviation, after any scaling. Empty if there is no noise."""
        return self._named(self._core.noise_std)

    @property
    def noise_shares(self) -> NDArray[np.float64]:
        """The share of each noise's variance that has its shape. The rest is Gaussian.

        It is below 1 only in a balanced model.
        """
        return self._named(np.array(self._core.noise_shares or np.ones(len(self._core.noise_std))))

    @property
    def imbalances(self) -> dict[str, float]:
        """What a balanced model still gives away, from the worst feature down. Else it is empty.

        For each feature of the population, the share of edges along which it rises, less the share
        along which it falls. Differences that sampling would blur count only in part.
        """
        return dict(sorted(self._imbalances.items(), key=lambda item: -abs(item[1])))

    @property
    def imbalance(self) -> float | None:
        """The largest magnitude among the `imbalances`, from 0 to 1, if there are any."""
        return max(map(abs, self._imbalances.values()), default=None)

    def sample(
        self,
        n_samples: int,
        *,
        do: Mapping[Any, float] | None = None,
        seed: Seed = None,
        n_threads: int | None = None,
        progress: Progress = False,
    ) -> NDArray[np.float64]:
        """Draw an (n_samples, d) array, in Fortran order, with the graph's names.

        For one seed, a longer sample starts with the rows of a shorter one, and the noise is the
        same whatever `do` is. ``do={node: value}`` replaces that node's equation.
        """
        count, names = as_integer("n_samples", n_samples), self.graph.names
        forced = []
        if do is not None:
            if not isinstance(do, Mapping):
                raise TypeError(f"do must map nodes to values, got {do!r}")
            nodes = locate_nodes("do", as_names("do", list(do)), names, self.graph.n_nodes)
            forced = [
                (node, as_real("do", value)) for node, value in zip(nodes, do.values(), strict=True)
            ]
        with Run(n_threads, progress) as run:
            return self._named(self._core.sample(count, forced, as_seed(seed), run.core(names)))

    def variances(self, *, progress: Progress = False) -> NDArray[np.float64]:
        """The exact (d,) variances of a linear model. No d × d matrix is formed."""
        with Run(None, progress) as run:
            return self._named(self._core.variances(run.core(self.graph.names)))

    def covariance(self, n_samples: int | None = None, *, progress: Progress = False) -> Covariance:
        """The exact covariance of a linear model. Methods that need `n_samples` ask for it."""
        with Run(None, progress) as run:
            matrix = self._core.covariance(run.core(self.graph.names))
        return Covariance(matrix, n_samples, self.graph.names)

    def _named(self, array: NDArray[np.float64]) -> NDArray[np.float64]:
        return with_names(array, (None, self.graph.names)[-array.ndim :])  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def __repr__(self) -> str:
        size = f"{self.graph.n_nodes} nodes and {self.graph.n_edges} edges"
        return f"<Model with {size}{f'; {describe_imbalance(self)}' if self._imbalances else ''}>"


def describe_imbalance(model: Model) -> str:
    worst = ", ".join(f"{name} {value:+.2f}" for name, value in list(model.imbalances.items())[:3])
    return f"imbalance {model.imbalance:.2f} ({worst})"


def as_balanced(core: _core.Model, names: Names | None, noise: str) -> Model:
    """Annealing takes long, so a pickle holds its result and not its seed."""
    parts = wrap(core.graph, names), noise, core.noise_std, core.noise_shares, core.imbalances
    return Model(core, names, partial(_restore_balanced, *parts))


def _restore_balanced(
    graph: Graph, noise: str, noise_std: Any, shares: list[float], imbalances: dict[str, float]
) -> Model:
    core = _core.linear_model(graph._parts.core, noise, noise_std, Run().core())
    core.noise_shares = shares
    model = Model(
        core, graph.names, partial(_restore_balanced, graph, noise, noise_std, shares, imbalances)
    )
    model._imbalances = imbalances
    return model
