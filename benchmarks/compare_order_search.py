"""order_search beside flopsearch, on one thread and without restarts.

python -m benchmarks.compare_order_search [SEEDS]
"""

import os
import sys
import time
from itertools import product

import numpy as np

import varsort

from .compare import duration, print_header, print_row


def bic(X, graph):
    """Of the standardized data. A class is scored by one of its members."""
    from varsort import _core

    n, correlations = len(X), np.corrcoef(X.T)
    places = np.argsort(_core.random_causal_order(graph._parts.core, 0))
    edges = (graph.to_numpy() != 0) & (places[:, None] < places)
    total = 2 * np.log(n) * edges.sum()
    for node, parents in enumerate(edges.T):
        overlaps = correlations[parents, node]
        explained = overlaps @ np.linalg.solve(correlations[np.ix_(parents, parents)], overlaps)
        total += n * np.log(1 - explained)
    return total


def flop(X):
    import flopsearch

    return flopsearch.flop(X, 2.0, restarts=0)


def timed(call, X):
    start = time.process_time()
    return call(X), time.process_time() - start


def main(n_seeds=5):
    os.environ["RAYON_NUM_THREADS"] = "1"
    print_header(
        "Data", "d", "varsort", "flopsearch", "Times as fast", "Mean BIC, less flopsearch's"
    )
    speedups = []
    for scaling, density, d in product(("iscm", "raw"), (2, 4), (50, 100, 200, 500)):
        rows = []
        for seed in range(int(n_seeds)):
            X = varsort.simulate(d, 1000, edges_per_node=density, scaling=scaling, seed=seed)[0]
            X = np.ascontiguousarray(varsort.standardize(X))
            ours, our_time = timed(lambda X: varsort.order_search(X, n_threads=1), X)
            theirs, their_time = timed(flop, X)
            lead = bic(X, ours) - bic(X, varsort.Graph(theirs, convention="gadjid"))
            rows.append([our_time, their_time, lead])
        ours, theirs, lead = np.mean(rows, 0)
        speedups.append(theirs / ours)
        print_row(
            [
                f"{scaling} ER-{density}",
                str(d),
                duration(ours),
                duration(theirs),
                f"{theirs / ours:.1f}",
                f"{lead:+.0f}",
            ]
        )
    print(f"\nGeometric mean: {np.exp(np.mean(np.log(speedups))):.1f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:])
