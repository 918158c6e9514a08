"""DYNOTEARS beside causalnex, on one thread.

pip install --no-deps --ignore-requires-python causalnex==0.12.1
python -m benchmarks.dynotears_baseline store    # remakes dynotears_baseline.csv
python -m benchmarks.dynotears_baseline speed    # side by side
"""

import argparse
import sys
import time
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from types import ModuleType

import varsort

from .compare import best_times, duration, print_header, print_row
from .reference.series import design, penalised_loss

STORED = Path(__file__).with_suffix(".csv")
SIZES = list(product((20, 50), (1, 3)))


def data_set(d, max_lag, seed):
    return varsort.simulate_series(d, 500, max_lag=max_lag, seed=seed)


def load_causalnex():
    """Its packages' __init__ files import PyTorch, which DYNOTEARS does not need."""
    (folder,) = find_spec("causalnex").submodule_search_locations
    for name, path in ("causalnex", folder), ("causalnex.structure", f"{folder}/structure"):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [path]
    model = import_module("causalnex.structure.structuremodel").StructureModel
    sys.modules["causalnex.structure"].StructureModel = model
    return import_module("causalnex.structure.dynotears").from_numpy_dynamic


def run_causalnex(learn, X, max_lag):
    """Its seconds and its penalised loss. It gets centred data, since it fits no intercept."""
    now, past = design([X], max_lag)
    start = time.perf_counter()
    model = learn(now, past)
    return time.perf_counter() - start, penalised_loss([X], varsort.LaggedGraph(model).to_numpy())


def store(learn):
    lines = ["# python -m benchmarks.dynotears_baseline store, with causalnex 0.12.1"]
    lines.append("d,max_lag,seed,loss")
    for (d, max_lag), seed in product(SIZES, range(5)):
        loss = run_causalnex(learn, data_set(d, max_lag, seed)[0], max_lag)[1]
        lines.append(f"{d},{max_lag},{seed},{loss:.6f}")
    STORED.write_text("\n".join(lines) + "\n")


def speed(learn):
    print_header("d", "Lags", "varsort", "causalnex", "Ratio", "Loss, as a share of causalnex's")
    for d, max_lag in SIZES:
        ours = theirs = our_loss = their_loss = 0
        for seed in range(10, 13):
            X = data_set(d, max_lag, seed)[0]
            call = partial(varsort.dynotears, X, max_lag=max_lag, n_threads=1)
            (seconds,), (estimate,) = best_times([call], 0.3)
            ours, our_loss = ours + seconds / 3, our_loss + penalised_loss([X], estimate.to_numpy())
            seconds, loss = run_causalnex(learn, X, max_lag)
            theirs, their_loss = theirs + seconds / 3, their_loss + loss
        cells = [duration(ours), duration(theirs), f"{theirs / ours:.0f}"]
        print_row([str(d), str(max_lag), *cells, f"{our_loss / their_loss:.4f}"])


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["store", "speed"])
    part, learn = {"store": store, "speed": speed}[parser.parse_args().part], load_causalnex()
    with threadpool_limits(1):
        part(learn)
