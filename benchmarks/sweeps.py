"""What the benchmark runner costs.

python -m benchmarks.sweeps
"""

import tempfile
import tracemalloc
from contextlib import redirect_stdout
from pathlib import Path

import varsort
from varsort._cli import main

from .compare import duration, print_header, print_row
from .compare_notears import timed

QUICK = {
    "n_nodes": 60,
    "n_samples": 1000,
    "repetitions": 10_000,
    "learners": ["sortnregress", "random"],
}
LONG = {"n_nodes": 50, "repetitions": 200, "learners": ["notears"]}


def plain_loop():
    rows = []
    for seed in range(QUICK["repetitions"]):
        raw, truth = varsort.simulate(QUICK["n_nodes"], 1000, seed=seed, n_threads=1)
        scores = (
            varsort.varsortability,
            varsort.r2_sortability,
            varsort.cev_sortability,
            varsort.relatives_sortability,
        )
        rows.append([score(raw, truth, n_threads=1) for score in scores])
        for X in raw, varsort.standardize(raw, n_threads=1):
            for order in "variance", "random":
                estimate = varsort.sortnregress(X, order=order, seed=seed, n_threads=1)
                rows.append(varsort.compare(truth, estimate, n_threads=1))


def peak_while_running(repetitions):
    """The parent's peak of Python memory while the sweep runs, before it loads the rows."""
    peaks = {}
    tracemalloc.start()
    grid = {"n_nodes": 5, "n_samples": 20, "repetitions": repetitions, "learners": "empty"}

    def note(done):
        if done < 1:
            peaks["last"] = tracemalloc.get_traced_memory()[1]

    varsort.benchmark(grid, progress=note)
    tracemalloc.stop()
    return peaks["last"]


def report():
    print_header("Work", "Measured", "Against", "Ratio", "Target")
    plain, swept = timed(plain_loop)[0], timed(varsort.benchmark, QUICK, n_jobs=1)[0]
    print_row(
        [
            "10,000 cells on one worker",
            duration(swept),
            f"a plain loop, {duration(plain)}",
            f"{swept / plain:.2f}",
            "at most 1.25",
        ]
    )
    one, two = (timed(varsort.benchmark, LONG, n_jobs=count)[0] for count in (1, 2))
    print_row(
        [
            "400 NOTEARS runs on two workers",
            duration(two),
            f"one worker, {duration(one)}",
            f"{one / two:.2f}",
            "at least 1.8",
        ]
    )
    few, many = peak_while_running(2000), peak_while_running(20_000)
    print_row(
        [
            "Memory while 40,000 rows run",
            f"{many / 1e6:.1f} MB",
            f"4,000 rows, {few / 1e6:.1f} MB",
            f"{many / few:.2f}",
            "no growth",
        ]
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        open(Path(folder, "log"), "w") as log,
        redirect_stdout(log),
    ):
        seconds = timed(main, ["reproduce", "tables", "learners", "-o", folder, "--jobs", "1"])[0]
    print_row(
        [
            "reproduce tables learners, one worker",
            duration(seconds),
            "",
            "",
            "under ten baseline NOTEARS runs at d = 50",
        ]
    )


if __name__ == "__main__":
    report()
