"""The audits of gCastle's simulator, and of any folders of data sets.

pip install gcastle && python -m benchmarks.other_suites [FOLDER ...]
"""

import logging
import sys
from functools import partial
from pathlib import Path

import varsort
from varsort._reproduce.simulators import HEADERS, as_row

from .compare import print_header, print_row


def gcastle(seed, method="linear", sem_type="gauss", is_standardized=False):
    from castle.datasets import DAG, IIDSimulation

    logging.disable(logging.INFO)
    weights = DAG.erdos_renyi(50, 100, weight_range=(0.5, 2.0), seed=seed)
    drawn = IIDSimulation(weights, n=1000, method=method, sem_type=sem_type)
    return varsort.standardize(drawn.X) if is_standardized else drawn.X, drawn.B


SUITES = {
    "gCastle, linear": gcastle,
    "gCastle, linear, standardized": partial(gcastle, is_standardized=True),
    "gCastle, exponential noise, standardized": partial(
        gcastle, sem_type="exp", is_standardized=True
    ),
    "gCastle, mlp": partial(gcastle, method="nonlinear", sem_type="mlp"),
    "gCastle, mim": partial(gcastle, method="nonlinear", sem_type="mim"),
}

if __name__ == "__main__":
    print_header(*HEADERS)
    for name, source in (SUITES | {Path(folder).name: folder for folder in sys.argv[1:]}).items():
        print_row(as_row(name, varsort.audit_suite(source)))
