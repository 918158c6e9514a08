"""The same jobs through C++, Python and the command line. It needs an installed wheel.

OMP_NUM_THREADS=1 python -m benchmarks.interfaces
"""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import varsort

from .compare import best_times, duration, print_header, print_row
from .native import compile_program


def jobs(d, n):
    """Each job's Python call, and its command for a data file and a graph file."""
    X, truth = varsort.simulate(d, n, seed=0)
    estimate, series = varsort.sortnregress(X), varsort.simulate_series(d, n, seed=0)[0]
    few = min(d, 100)
    return {
        "simulate": (
            partial(varsort.simulate, d, n, seed=0),
            f"simulate x.{{0}} g.{{1}} --nodes {d} --samples {n} --seed 0",
        ),
        "sortnregress": (partial(varsort.sortnregress, X), "learn sortnregress x.{0} -o e.{1}"),
        "compare": (partial(varsort.compare, truth, estimate), "score g.{1} e.{1}"),
        "greedy_search": (partial(varsort.greedy_search, X), "learn greedy_search x.{0}"),
        "notears": (partial(varsort.notears, X, max_iter=1), "learn notears x.{0} --max-iter 1"),
        "golem": (partial(varsort.golem, X, n_steps=100), "learn golem x.{0} --n-steps 100"),
        "dagma": (
            partial(varsort.dagma, X, warm_iter=20, max_iter=20),
            "learn dagma x.{0} --warm-iter 20 --max-iter 20",
        ),
        "order_search": (
            partial(varsort.order_search, X, seed=0),
            "learn order_search x.{0} --seed 0",
        ),
        "learned_score": (
            partial(varsort.node_scores, X, "learned"),
            "sortability x.{0} g.{1} --score learned",
        ),
        "simulate_balanced": (
            partial(varsort.simulate, few, n, kind="balanced", seed=0),
            f"simulate b.{{0}} c.{{1}} --nodes {few} --samples {n} --kind balanced --seed 0",
        ),
        "simulate_series": (
            partial(varsort.simulate_series, d, n, seed=0),
            f"simulate s.{{0}} t.{{1}} --nodes {d} --samples {n} --max-lag 1 --seed 0",
        ),
        "lagged_sortnregress": (
            partial(varsort.sortnregress, series, max_lag=1),
            "learn sortnregress s.{0} --max-lag 1",
        ),
        "dynotears": (
            partial(varsort.dynotears, series, max_iter=1),
            "learn dynotears s.{0} --max-iter 1",
        ),
        "audit": (
            partial(varsort.audit, X, truth, notears=False),
            "audit x.{0} g.{1} --no-notears",
        ),
    }


def report(folder):
    timer = compile_program("timing", folder)
    print_header("Job", "d × n", "C++", "Python", "Command, .npy", "Command, .csv")
    for d, n in (10, 100), (300, 20_000):
        printed = subprocess.check_output([timer, str(d), str(n)], text=True)
        native = {
            name: duration(float(value)) for name, value in map(str.split, printed.splitlines())
        }
        for name, (call, command) in jobs(d, n).items():
            commands = [
                [sys.executable, "-m", "varsort", *command.format(suffix, suffix).split()]
                for suffix in ("npy", "csv")
            ]
            runs = [
                partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)
                for words in commands
            ]
            times, _ = best_times([call, *runs], budget=0.5)
            print_row([name, f"{d} × {n}", native.get(name, ""), *map(duration, times)])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        report(Path(name))
