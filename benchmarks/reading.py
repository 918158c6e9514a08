"""Reading large CSV files, beside pandas.read_csv.

    python -m benchmarks.reading

Each reader runs in a process of its own, on one processor. Memory is the peak beyond its imports.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import varsort

from .compare import duration, print_header, print_row

MEASURE = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
import sys, time, pandas, pyarrow.csv, varsort
def peak():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))
read = eval(sys.argv[1])
before, start = peak(), time.perf_counter()
read(sys.argv[2])
print(time.perf_counter() - start, peak() - before)
"""


def edges(n_nodes, prefix=None, weighted=True):
    graph = varsort.random_model(varsort.random_dag(n_nodes, 10**6 / n_nodes, seed=0), seed=0).graph
    frame = pd.DataFrame(graph.edges(), columns=["source", "target", "weight"])
    if prefix:
        frame[["source", "target"]] = prefix + frame[["source", "target"]].astype(str)
    return frame if weighted else frame[["source", "target"]]


def data(n_rows, n_columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(n_rows, n_columns))).add_prefix("x")


CASES = {
    "1,000,000 edges, 500,000 names": ("read_graph", lambda: edges(500_000, "gene")),
    "1,000,000 edges, 20,000 names": ("read_graph", lambda: edges(20_000, "gene")),
    "1,000,000 edges, numbered": ("read_graph", lambda: edges(500_000)),
    "1,000,000 edges, numbered, no weights": ("read_graph", lambda: edges(500_000, None, False)),
    "30 rows, 100,000 columns": ("read_data", lambda: data(30, 100_000)),
    "20,000 rows, 300 columns": ("read_data", lambda: data(20_000, 300)),
}


def measure(reader, path):
    command = [sys.executable, "-c", MEASURE, reader, path]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    runs = [subprocess.check_output(command, env=environment).split() for _ in range(3)]
    return np.array(runs, float).min(0)


if __name__ == "__main__":
    print_header("File", "varsort", "pandas", "Time ratio", "varsort", "pandas", "Memory ratio")
    with tempfile.TemporaryDirectory() as folder:
        for name, (reader, make) in CASES.items():
            make().to_csv(path := Path(folder, "file.csv"), index=False)
            ours, theirs = measure(f"varsort.{reader}", path), measure("pandas.read_csv", path)
            times = duration(ours[0]), duration(theirs[0]), f"{ours[0] / theirs[0]:.2f}"
            sizes = f"{ours[1] / 1e6:.0f} MB", f"{theirs[1] / 1e6:.0f} MB"
            print_row([name, *times, *sizes, f"{ours[1] / theirs[1]:.2f}"])
