"""Fit the weights of the score "learned" on simulations.

    python scripts/fit_learned.py > cpp/src/sortability/learned_weights.inc

Its seeds start at a million, so that no test or example scores a data set that it was fitted on.
"""

from itertools import count, product

import numpy as np

import varsort
from varsort import _core
from varsort._run import Run

# ER graphs are by far the commonest benchmark, and raw weights the commonest scaling.
GRAPHS = [("er", 1), ("er", 2), ("er", 2), ("er", 2), ("er", 4), ("sf", 2), ("sf-out", 2)]
SCALINGS = ["raw", "raw", "raw", "harmonized", "iscm", "iscm", "squires", "uumc", "dao"]
SIZES = [(10, 1000), (20, 300), (20, 1000), (50, 1000), (50, 5000), (100, 1000), (200, 2000)]
REPETITIONS = 4
# Each data set gives as many edges, so that the large ones do not decide alone.
N_EDGES = 100


def fitted_weights():
    seeds, rows, run = count(10**6), [], Run().core()
    for (kind, density), scaling, size, _ in product(GRAPHS, SCALINGS, SIZES, range(REPETITIONS)):
        seed = next(seeds)
        X, graph = varsort.simulate(
            *size, kind=kind, edges_per_node=density, scaling=scaling, seed=seed
        )
        # Standardizing ties the variances, which so get no weight.
        ranks = _core.feature_ranks(_core.moments_of_data(X, run).standardized(run), run)
        differences = _core.rank_differences(ranks, graph._parts.core)
        rows.append(np.random.default_rng(seed).choice(differences, N_EDGES))
    return _core.fit_weights(np.vstack(rows), [0] * len(_core.feature_names()), 1, run)


if __name__ == "__main__":
    print("// Written by scripts/fit_learned.py.")
    for weight, name in zip(fitted_weights(), _core.feature_names(), strict=True):
        print(f"{weight:.3f},  // {name}")
