"""Time varsort side by side with its peers, and print a Markdown table.

    python -m benchmarks.compare [PATTERN]

BLAS and gadjid are held to one thread. Each time is the best of repeated calls, taken in turns.
"""

import argparse
import os
import re
import time
import warnings

import numpy as np

import varsort

from .workloads import WORKLOADS

ROUNDS = 5
ROUND_SECONDS = 0.2
BUDGET_SECONDS = 6


def best_times(calls, budget=BUDGET_SECONDS):
    """Return each call's best time and its answer. Slow calls drop out of later rounds."""
    best, spent, answers = [np.inf] * len(calls), [0.0] * len(calls), [None] * len(calls)
    for _ in range(ROUNDS):
        for i, call in enumerate(calls):
            until = min(spent[i] + min(ROUND_SECONDS, budget / ROUNDS), budget)
            while spent[i] < until:
                answers[i] = None
                start = time.perf_counter()
                answers[i] = call()
                seconds = time.perf_counter() - start
                best[i], spent[i] = min(best[i], seconds), spent[i] + seconds
    return best, answers


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def speed_up(ratio):
    if ratio < 1:
        return f"{1 / ratio:.3g}× its time"
    return f"{ratio:,.0f}× faster" if ratio >= 100 else f"{ratio:.3g}× faster"


def verdict(ratio, target):
    return "" if target is None else f"{speed_up(target)}: {'met' if ratio >= target else 'MISSED'}"


def rows(name):
    workload = WORKLOADS[name]()
    calls = [workload.call, *(rival.call for rival in workload.rivals.values())]
    (ours, *theirs), (answer, *answers) = best_times(calls)
    for (label, rival), seconds, other in zip(
        workload.rivals.items(), theirs, answers, strict=True
    ):
        if rival.same_answer:
            np.testing.assert_allclose(np.asarray(answer), np.asarray(other), atol=1e-6)
        ratio = seconds / ours
        yield (
            name,
            duration(ours),
            label,
            duration(seconds),
            speed_up(ratio),
            verdict(ratio, rival.target),
        )


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*titles):
    from threadpoolctl import threadpool_info

    kernels = {pool.get("architecture") for pool in threadpool_info() if pool["user_api"] == "blas"}
    print(
        f"varsort on {varsort.instruction_set()}; NumPy {np.__version__}, BLAS kernels {kernels}\n"
    )
    print_row(titles)
    print_row(["---"] * len(titles))


def main():
    import scipy.linalg  # noqa: F401 (its BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="", help="run the workloads that match")
    pattern = parser.parse_args().pattern
    os.environ["RAYON_NUM_THREADS"] = "1"  # gadjid's pool
    warnings.simplefilter("ignore")
    print_header("Work", "varsort", "Rival", "Its time", "varsort is", "Target")
    with threadpool_limits(1):
        for name in WORKLOADS:
            if re.search(pattern, name):
                for row in rows(name):
                    print_row(row)


if __name__ == "__main__":
    main()
