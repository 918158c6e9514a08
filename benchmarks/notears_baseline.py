"""Run the authors' NOTEARS on fixed data sets, and store what it reaches.

    OMP_NUM_THREADS=1 python -m benchmarks.notears_baseline

takes about 20 minutes on two cores and rewrites notears_baseline.csv, which the tests read.
"""

import csv
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np

from .reference import continuous, metrics, simulate

RESULTS = Path(__file__).with_suffix(".csv")
SEEDS_BY_SIZE = {20: 60, 50: 5}


def data_set(d, seed, standardized, mechanism="linear"):
    """Return X and the true weights. RandomState's stream is frozen across NumPy versions."""
    rng = np.random.RandomState([d, seed])
    W = simulate.random_dag(d, 2, rng) * simulate.random_weights((d, d), rng)
    if mechanism == "poisson":
        W = -np.abs(W)
    X = simulate.sample(W, 1000, rng, mechanism)
    return np.ascontiguousarray(simulate.standardize(X) if standardized else X), W


def penalised_loss(W, X, lambda1, loss_type="l2"):
    X = X - X.mean(0) if loss_type == "l2" else X
    return continuous.loss(W, X, loss_type)[0] + lambda1 * np.abs(W).sum()


def run(case):
    d, seed, standardized, lambda1 = case
    X, truth = data_set(d, seed, standardized)
    start = time.perf_counter()
    W, evaluations = continuous.notears(X, lambda1)
    return {
        "d": d,
        "seed": seed,
        "standardized": standardized,
        "lambda1": lambda1,
        "seconds": round(time.perf_counter() - start, 2),
        "evaluations": evaluations,
        "objective": penalised_loss(W, X, lambda1),
        "h": continuous.acyclicity(W)[0],
        "shd": metrics.shd(truth, continuous.prune(W)),
        "data_checksum": np.abs(X).sum(),
    }


def main():
    cases = [
        case
        for d, seeds in SEEDS_BY_SIZE.items()
        for case in product([d], range(seeds), [0, 1], [0.1, 0.0])
    ]
    with ProcessPoolExecutor() as pool, RESULTS.open("w", newline="", buffering=1) as file:
        writer = csv.writer(file, lineterminator="\n")
        for index, row in enumerate(pool.map(run, cases)):
            if index == 0:
                writer.writerow(row)
            writer.writerow(row.values())


if __name__ == "__main__":
    main()
