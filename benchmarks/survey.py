"""Every function on inputs that nothing was tuned to, beside the NumPy call that bounds it.

    python -m benchmarks.survey

Each cell is varsort's time over that bound's, on one thread.
"""

import warnings
from functools import partial

import numpy as np
import pandas as pd

import varsort

from . import compare
from .workloads import data

INPUTS = {
    "ER-2, d=1000": lambda: data(1000, 3000),
    "scale-free": lambda: data(1000, 3000, kind="sf"),
    "scale-free, hubs as parents": lambda: data(1000, 3000, kind="sf-out"),
    "ER-4": lambda: data(1000, 3000, edges_per_node=4),
    "ER-10, d=300 (QR)": lambda: data(300, 3000, edges_per_node=10),
    "ER-50, iSCM": lambda: data(1000, 3000, edges_per_node=50, scaling="iscm"),
    "chain, iSCM": lambda: data(1000, 3000, kind="chain", scaling="iscm"),
    "standardized": lambda: changed(varsort.standardize),
    "Fortran order": lambda: changed(np.asfortranarray),
    "float32": lambda: changed(np.float32),
    "pandas frame": lambda: changed(lambda X: pd.DataFrame(X).add_prefix("x")),
    "wide, n=300": lambda: data(1000, 300),
    "tall, d=20, n=1e6": lambda: data(20, 10**6),
    "d=5, n=100": lambda: data(5, 100),
}


def changed(change):
    X, graph = data(1000, 3000)
    return change(X), graph


def calls(X, graph):
    """Each function's call, and its bound: a draw, a variance or a Gram matrix of X's size."""
    values, rng = np.asarray(X), np.random.default_rng(0)
    draw, variance, gram = (
        partial(rng.standard_normal, X.shape),
        partial(values.var, 0),
        partial(np.matmul, values.T, values),
    )
    return {
        "sample / normal draw": (partial(varsort.linear_model(graph).sample, len(X)), draw),
        "standardize / var": (partial(varsort.standardize, X), variance),
        "varsortability / var": (partial(varsort.varsortability, X, graph), variance),
        "R² / Gram": (partial(varsort.r2_sortability, X, graph), gram),
        "CEV / Gram": (partial(varsort.cev_sortability, X, graph), gram),
        "relatives / Gram": (partial(varsort.relatives_sortability, X, graph), gram),
        "sortnregress / Gram": (partial(varsort.sortnregress, X, seed=0), gram),
        "greedy / Gram": (partial(varsort.greedy_search, X, seed=0), gram),
        "compare / Gram": (
            partial(varsort.compare, graph, varsort.random_dag(len(graph), seed=2)),
            gram,
        ),
    }


def ratio(call, bound):
    try:
        (ours, limit), _ = compare.best_times([partial(call, n_threads=1), bound], budget=0.3)
    except ValueError:
        return "undefined"
    return f"{float(f'{ours / limit:.2g}'):g}"


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    compare.print_header("Input", *calls(*data(5, 9)))
    with threadpool_limits(1):
        for name, make in INPUTS.items():
            compare.print_row([name, *(ratio(*pair) for pair in calls(*make()).values())])
