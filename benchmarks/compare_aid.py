"""The adjustment identification distances beside gadjid's, on one thread.

python -m benchmarks.compare_aid

gadjid is stopped after a time limit, so a ratio marked "over" is a lower bound.
"""

import multiprocessing
import os
from itertools import product

import numpy as np
from scipy import sparse

import varsort

from .compare import best_times, duration, print_header, print_row

LIMIT_SECONDS = 20
NAMES = ("parent_aid", "ancestor_aid", "oset_aid")


def matrices(d, edges_per_node, is_class):
    truth, estimate = (varsort.random_dag(d, edges_per_node, seed=seed) for seed in (1, 2))
    estimate = varsort.cpdag(estimate) if is_class else estimate
    # Both sides get sparse int8 matrices, which is gadjid's fastest input.
    return [sparse.csr_matrix(one.to_numpy("gadjid"), dtype=np.int8) for one in (truth, estimate)]


def time_gadjid(name, truth, estimate):
    import gadjid

    distance = getattr(gadjid, name)
    (seconds,), (answer,) = best_times(
        [lambda: distance(truth, estimate, edge_direction="from row to column")[1]], 0.5
    )
    return seconds, answer


def row(name, truth, estimate):
    def call():
        marked = varsort.Graph(estimate, convention="gadjid")
        return getattr(varsort, name)(truth, marked, n_threads=1)

    (ours,), (answer,) = best_times([call], 0.5)
    with multiprocessing.Pool(1) as pool:
        try:
            theirs, expected = pool.apply_async(time_gadjid, (name, truth, estimate)).get(
                max(LIMIT_SECONDS, 5 * ours)
            )
        except multiprocessing.TimeoutError:
            return f"{duration(ours)}, over {max(LIMIT_SECONDS / ours, 5):,.0f}×"
    assert answer == expected
    return f"{duration(ours)}, {theirs / ours:,.0f}×"


def main():
    os.environ["RAYON_NUM_THREADS"] = "1"  # gadjid's pool
    print_header("Graphs", "Estimate", *NAMES)
    for d, is_dense, is_class in product((400, 2000), (False, True), (False, True)):
        # gadjid's own dense graphs have 30% of the pairs.
        pair = matrices(d, 0.15 * (d - 1) if is_dense else 2, is_class)
        kind = "30% of pairs" if is_dense else "ER-2"
        cells = [row(name, *pair) for name in NAMES]
        print_row([f"d = {d}, {kind}", "CPDAG" if is_class else "DAG", *cells])


if __name__ == "__main__":
    main()
