"""Time and peak memory on large and on dense graphs, each case in a new process (Linux only).

python -m benchmarks.large [PATTERN]

Each time stands beside that of one NumPy call on one thread. The peak includes the data.
"""

import re
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import varsort

from .compare import best_times, duration, print_header, print_row
from .compare_notears import timed


def best_time(call):
    return best_times([call], budget=2)[0][0]


def gram(X):
    """X.T @ X, scaled up from the first columns where it would not fit."""
    part = np.ascontiguousarray(X[:, :5000])
    return best_time(lambda: part.T @ part) * (X.shape[1] / part.shape[1]) ** 2


def draw(X):
    """Into memory that is already mapped, which is NumPy at its quickest."""
    rng, part = np.random.default_rng(0), np.zeros((len(X), 10_000))
    return best_time(lambda: rng.standard_normal(out=part)) * X.shape[1] / 10_000


def product(X):
    square = np.random.default_rng(0).random((X.shape[1],) * 2)
    return best_time(lambda: square @ square)


def learning(learn, **options):
    return lambda X, graph, n_threads: learn(X, n_threads=n_threads, **options)


audit, notears = varsort.audit, learning(varsort.notears)
sortnregress = learning(varsort.sortnregress, seed=0)
at_random = learning(varsort.sortnregress, order="random", seed=0)
STANDARDIZED = {"is_standardized": True}
# name: (work, d, n, threads, NumPy's call, options of the data)
CASES = {
    "Audit, d = 10,000, n = 1000": (audit, 10**4, 1000, 2, draw, {}),
    "Audit, d = 100,000, n = 1000": (audit, 10**5, 1000, 2, draw, {}),
    "Audit, d = 100,000, n = 200": (audit, 10**5, 200, 2, draw, {}),
    "Audit, d = 1,000,000, n = 200": (audit, 10**6, 200, 2, draw, {}),
    "Audit, d = 2000, n = 5000": (audit, 2000, 5000, 1, gram, {}),
    "Audit, ER-8, d = 1000, n = 2000": (audit, 1000, 2000, 1, gram, {"edges_per_node": 8}),
    "sortnregress, d = 40,000, n = 500": (sortnregress, 40_000, 500, 1, gram, {}),
    "sortnregress in random order, ER-4, d = 1000, n = 2000": (
        at_random, 1000, 2000, 1, gram, {"edges_per_node": 4},
    ),
    "sortnregress, iSCM ER-8, d = 1000, n = 2000": (
        sortnregress, 1000, 2000, 1, gram, {"edges_per_node": 8, "scaling": "iscm"},
    ),
    "NOTEARS, d = 400, n = 1000": (notears, 400, 1000, 1, product, {}),
    "NOTEARS, standardized, d = 400, n = 1000": (notears, 400, 1000, 1, product, STANDARDIZED),
}  # fmt: skip


def measure(name):
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    work, d, n, n_threads, bound, options = CASES[name]
    X, graph = varsort.simulate(d, n, seed=1, **({} if options is STANDARDIZED else options))
    X = np.ascontiguousarray(varsort.standardize(X) if options is STANDARDIZED else X)
    with threadpool_limits(1):
        unit = bound(X)
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    seconds = timed(partial(work, X, graph, n_threads=n_threads))[0]
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    ratio = f"{seconds / unit:,.{int(seconds < 10 * unit)}f} {bound.__name__}s"
    return [name, str(n_threads), duration(seconds), ratio, f"{peak / 1e9:.2f} GB"]


if __name__ == "__main__":
    print_header("Work", "Threads", "Time", "In NumPy's", "Peak")
    for case in CASES:
        if re.search("".join(sys.argv[1:]), case):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                print_row(process.submit(measure, case).result())
