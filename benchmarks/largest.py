"""The largest ER-2 graph that each function handles in a minute, on one thread.

    python -m benchmarks.largest [PATTERN]

It climbs 1, 2, 5, 10, ... until the next size is predicted to pass a minute or 16 GB. The last two
columns show how time grows: the run at a tenth of the size, and the exponent between the two.
"""

import math
import os
import re
import sys
import warnings
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

import varsort

from . import workloads
from .compare import duration, print_header, print_row
from .compare_notears import timed
from .reference import continuous

SECONDS = 60
SIZES = [step * 10**power for power in range(1, 8) for step in (1, 2, 5)]


def on_data(function, rows, with_graph=False):
    def prepare(d):
        X, graph = varsort.simulate(d, rows(d), seed=1)
        return partial(function, X, *[graph] * with_graph)

    return prepare


def on_graphs(function):
    def prepare(d):
        graphs = (varsort.random_dag(d, seed=seed).to_scipy() for seed in (1, 2))
        return partial(function, *(sparse.csr_matrix(graph, dtype=np.int8) for graph in graphs))

    return prepare


def dense(function):
    return lambda X, graph: function(X, graph.to_numpy())


def few(d):
    return 100


def usual(d):
    return 1000


def twice(d):
    return 2 * d


# name: (makes the call for a size, the largest size that fits in memory)
CASES = {
    "simulate, n=100": (lambda d: partial(varsort.simulate, d, 100, seed=1), 10**7),
    "varsortability, n=100": (on_data(varsort.varsortability, few, True), 10**7),
    "varsortability by andrey-core": (
        on_data(dense(workloads.andrey_varsortability), few, True),
        10**4,
    ),
    "varsortability by CausalDisco": (
        on_data(dense(partial(workloads.causaldisco_sortability, "var_sortability")), few, True),
        10**4,
    ),
    "cev_sortability, n=100": (on_data(varsort.cev_sortability, few, True), 10**7),
    "r2_sortability, n=2d": (on_data(varsort.r2_sortability, twice, True), 10**4),
    "relatives_sortability, n=2d": (on_data(varsort.relatives_sortability, twice, True), 10**4),
    "sortnregress, n=2d": (on_data(varsort.sortnregress, twice), 10**4),
    "sortnregress by CausalDisco": (on_data(workloads.causaldisco_sortnregress, twice), 10**4),
    "greedy_search, n=2d": (on_data(varsort.greedy_search, twice), 10**4),
    "notears, n=1000": (on_data(varsort.notears, usual), 5000),
    "notears by the authors' method": (on_data(continuous.notears, usual), 5000),
    "golem, n=1000, 10,000 steps": (on_data(partial(varsort.golem, n_steps=10_000), usual), 5000),
    "audit, n=2d, NOTEARS aside": (
        on_data(partial(varsort.audit, notears=False), twice, True),
        10**4,
    ),
    "shd": (on_graphs(varsort.shd), 2 * 10**7),
    "sid": (on_graphs(varsort.sid), 10**7),
    "sid by gadjid": (on_graphs(workloads.gadjid_sid), 10**7),
}


def climb(prepare, most):
    times = {}
    for d, following in pairwise(SIZES):
        seconds = timed(prepare(d))[0]
        if seconds > SECONDS:
            return times, "time"
        times[d] = seconds
        if following > most:
            return times, "memory"
        before = list(times.items())[-2:][0]
        power = (
            max(1, math.log(seconds / before[1]) / math.log(d / before[0])) if d > before[0] else 1
        )
        if seconds > 1 and seconds * (following / d) ** power > 1.2 * SECONDS:
            break
    return times, "time"


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    os.environ["OMP_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"
    warnings.simplefilter("ignore")
    print_header(
        "Function", "Nodes", "Time", "Next size ruled out by", "Time at a tenth", "Exponent"
    )
    for name, case in CASES.items():
        if re.search("".join(sys.argv[1:]), name):
            with threadpool_limits(1):
                times, limit = climb(*case)
            d = max(times)
            tenth = times.get(d // 10)
            growth = [duration(tenth), f"{math.log10(times[d] / tenth):.1f}"] if tenth else ["", ""]
            print_row([name, f"{d:,}", duration(times[d]), limit, *growth])
