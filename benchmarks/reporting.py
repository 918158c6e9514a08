"""`varsort report` on 100,000 rows, beside pandas.read_csv.

python -m benchmarks.reporting

Both sides have one processor.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import varsort

from .compare import best_times, duration, print_header, print_row

LEARNERS = [
    {"name": "sortnregress", "order": ["variance", "r2"]},
    "random",
    "greedy_search",
    "order_search",
]
SETTINGS = {
    "n_nodes": [8, 12, 16],
    "kind": ["er", "sf"],
    "scaling": ["raw", "iscm"],
    "noise": ["gauss", "gumbel"],
    "n_samples": [50, 200],
}
GRIDS = {
    "48 settings, 209 repetitions": SETTINGS | {"repetitions": 209},
    "The same, without games": SETTINGS | {"repetitions": 209, "games": False},
    "1,008 settings, 10 repetitions": SETTINGS | {"n_samples": range(30, 450, 10)},
}


def main():
    processors = os.sched_getaffinity(0)
    print_header("Rows", "read_csv", "report", "Ratio", "The command", "Ratio")
    for name, grid in GRIDS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.csv")
            os.sched_setaffinity(0, processors)
            varsort.benchmark(grid | {"learners": LEARNERS}, output=path)
            os.sched_setaffinity(0, [min(processors)])
            command = [sys.executable, "-m", "varsort", "report", path, "--output", folder]
            calls = [
                lambda path=path: pd.read_csv(path),
                lambda path=path, folder=folder: varsort.report(path, folder),
                lambda command=command: subprocess.run(command, check=True, capture_output=True),
            ]
            floor, *ours = best_times(calls, budget=12)[0]
        cells = [text for one in ours for text in (duration(one), f"{one / floor:.1f}")]
        print_row([name, duration(floor), *cells])


if __name__ == "__main__":
    main()
