"""What is timed. Each workload gives varsort's call, and its rivals' calls on the same input.

Peers are imported inside their calls, so that asv needs only the NumPy reference.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

import varsort

from .reference import regression, simulate, sortability


@dataclass
class Rival:
    call: Callable
    # The least speed-up over this rival that we aim for. 1/3 means "at most 3 times its time".
    target: float | None = None
    # Whether its answer must equal varsort's. A floor such as X.T @ X has no answer to compare.
    same_answer: bool = False


@dataclass
class Workload:
    call: Callable
    rivals: dict[str, Rival] = field(default_factory=dict)


def data(d, n, seed=1, **options):
    """Simulated data in C order, as NumPy makes them."""
    X, graph = varsort.simulate(d, n, seed=seed, **options)
    return np.ascontiguousarray(X), graph


def causaldisco_sortnregress(X):
    from CausalDisco.baselines import var_sort_regress

    return var_sort_regress(X)


def causaldisco_sortability(name, X, W):
    from CausalDisco import analytics

    return getattr(analytics, name)(X, W)


def andrey_varsortability(X, W):
    from andrey.data.sortability import varsortability

    return varsortability(X, W)


def sortnregress_small(d):
    X, _ = data(d, 1000)
    return Workload(
        lambda: varsort.sortnregress(X, n_threads=1),
        {
            "CausalDisco": Rival(lambda: causaldisco_sortnregress(X), 1000, True),
            "reference": Rival(lambda: regression.sortnregress(X), None, True),
        },
    )


def sortnregress_large(d, n):
    X, _ = data(d, n)
    return Workload(
        lambda: varsort.sortnregress(X, n_threads=1), {"X.T @ X": Rival(lambda: X.T @ X, 1 / 3)}
    )


def sortnregress_two_threads():
    X, _ = data(2000, 5000)
    one_thread = Rival(lambda: varsort.sortnregress(X, n_threads=1), 1.7, True)
    return Workload(lambda: varsort.sortnregress(X, n_threads=2), {"one thread": one_thread})


def varsortability(d):
    X, graph = data(d, 1000)
    W = graph.to_numpy()
    rivals = {
        "X.var(0)": Rival(lambda: X.var(0), 1 if d == 1000 else None),
        "andrey-core": Rival(lambda: andrey_varsortability(X, W), None, True),
        "reference": Rival(lambda: sortability.varsortability(X, W), None, True),
    }
    if d <= 200:  # It takes minutes at d = 1000.
        rivals["CausalDisco"] = Rival(
            lambda: causaldisco_sortability("var_sortability", X, W), None, True
        )
    return Workload(lambda: varsort.varsortability(X, graph, n_threads=1), rivals)


def linear_sampling():
    model = varsort.random_model(varsort.random_dag(1000, seed=1), seed=1)
    W, rng = model.graph.to_numpy(), np.random.default_rng(1)
    return Workload(
        lambda: model.sample(10_000, n_threads=1),
        {
            "standard_normal": Rival(lambda: rng.standard_normal((10_000, 1000)), 2),
            "reference": Rival(lambda: simulate.sample(W, 10_000, rng)),
        },
    )


def million_nodes():
    rng = np.random.default_rng(1)
    return Workload(
        lambda: varsort.varsortability(
            *varsort.simulate(10**6, 100, seed=1, n_threads=1), n_threads=1
        ),
        {"standard_normal": Rival(lambda: rng.standard_normal((100, 10**6)), 1 / 5)},
    )


def importing():
    def start(module):
        subprocess.run([sys.executable, "-c", f"import {module}"], check=True)

    return Workload(
        lambda: start("numpy, varsort"), {"import numpy": Rival(lambda: start("numpy"), 1 / 1.2)}
    )


WORKLOADS = {
    **{f"sortnregress d={d} n=1000": lambda d=d: sortnregress_small(d) for d in (50, 100, 200)},
    "sortnregress d=2000 n=5000": lambda: sortnregress_large(2000, 5000),
    "sortnregress d=2000 n=5000, two threads": sortnregress_two_threads,
    **{f"varsortability d={d} n=1000": lambda d=d: varsortability(d) for d in (100, 1000)},
    "sample linear d=1000 n=10000": linear_sampling,
    "simulate and varsortability d=1000000 n=100": million_nodes,
    "import": importing,
}
