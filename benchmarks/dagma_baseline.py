"""DAGMA beside its authors' package, on one thread.

pip install --no-deps dagma
python -m benchmarks.dagma_baseline store    # remakes dagma_baseline.csv
python -m benchmarks.dagma_baseline speed    # side by side
"""

import argparse
import contextlib
import io
import warnings
from itertools import product
from pathlib import Path

import numpy as np

import varsort

from .compare import duration, print_header, print_row
from .compare_notears import timed
from .notears_baseline import data_set, penalised_loss
from .reference.continuous import prune

STORED = Path(__file__).with_suffix(".csv")
CASES = [*product([20], range(15), [0, 1]), *product([50], range(3), [0, 1])]
# d, seeds, and options. A whole run of the package takes a quarter of an hour at d = 500.
SPEED_CASES = [(20, 3, {}), (100, 1, {}), (500, 1, {"warm_iter": 300, "max_iter": 300})]


def run_package(X, loss_type="l2", **options):
    """Its weights before the threshold. It would change both X and its own default for s."""
    from dagma.linear import DagmaLinear

    with contextlib.redirect_stderr(io.StringIO()):
        options = {"s": [1.0, 0.9, 0.8, 0.7, 0.6], "w_threshold": 0} | options
        return DagmaLinear(loss_type).fit(X.copy(), **options)


def quality(W, X, truth):
    """The penalised loss, and the SHD once the weights are pruned as varsort prunes them."""
    return penalised_loss(W, X, 0.03), varsort.shd(truth, prune(W * (1 - np.eye(len(W)))))


def store():
    lines = [
        "# python -m benchmarks.dagma_baseline store, with dagma 1.1.1",
        "d,seed,standardized,loss,shd",
    ]
    for case in CASES:
        X, truth = data_set(*case)
        lines.append("{},{},{},{:.6f},{}".format(*case, *quality(run_package(X), X, truth)))
    STORED.write_text("\n".join(lines) + "\n")


def speed():
    print_header("d", "Steps", "varsort", "dagma", "Ratio", "Loss ratio", "SHD", "Its SHD")
    for d, n_seeds, options in SPEED_CASES:
        runs = []
        for seed in range(20, 20 + n_seeds):
            X, truth = data_set(d, seed, False)
            theirs, W = timed(run_package, X, **options)
            ours, (_, info) = timed(varsort.dagma, X, full_output=True, n_threads=1, **options)
            figures = *quality(info["weights"], X, truth), *quality(W, X, truth)
            runs.append((info["n_steps"], ours, theirs, *figures))
        steps, ours, theirs, loss, shd, their_loss, their_shd = np.mean(runs, axis=0)
        cells = [f"{steps:,.0f}", duration(ours), duration(theirs), f"{theirs / ours:.1f}"]
        print_row([str(d), *cells, f"{loss / their_loss:.4f}", f"{shd:.1f}", f"{their_shd:.1f}"])


if __name__ == "__main__":
    import dagma.linear  # noqa: F401 (its BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["store", "speed"])
    warnings.simplefilter("ignore")
    varsort.dagma(np.eye(3, 2))  # Loads the module before anything is timed.
    with threadpool_limits(1):
        {"store": store, "speed": speed}[parser.parse_args().part]()
