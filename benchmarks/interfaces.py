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
    estimate = varsort.sortnregress(X)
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
        "audit": (
            partial(varsort.audit, X, truth, notears=False),
            "audit x.{0} g.{1} --no-notears",
        ),
    }


def report(folder):
    timer = compile_program("timing", folder)
    print_header("Job", "d × n", "C++", "Python", "Command, .npy", "Command, .csv")
    for d, n in (5, 100), (300, 20_000):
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
