"""NOTEARS beside the authors' method.

python -m benchmarks.compare_notears results   # against the stored baseline; seconds
python -m benchmarks.compare_notears speed     # side by side; about 15 minutes
python -m benchmarks.compare_notears large     # d = 1000 on two threads
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd
from scipy.stats import gmean

import varsort

from .compare import duration, print_header, print_row, speed_up, verdict
from .notears_baseline import RESULTS, data_set, penalised_loss
from .reference import continuous

# loss, d, seeds, target speed-up. The l2 loss runs on raw and on standardized data.
SPEED_CASES = [
    ("l2", 20, 5, 500),
    ("logistic", 20, 5, 20),
    ("poisson", 20, 5, 20),
    ("l2", 50, 2, 200),
    ("l2", 100, 1, 200),
]


def beside_stored_baseline():
    """The stored baseline's table, with varsort's results on the same data in further columns."""
    table, ours = pd.read_csv(RESULTS), []
    for case in table.itertuples():
        X, truth = data_set(case.d, case.seed, case.standardized)
        np.testing.assert_allclose(np.abs(X).sum(), case.data_checksum, rtol=1e-10)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", varsort.ConvergenceWarning)
            graph, info = varsort.notears(X, lambda1=case.lambda1, full_output=True)
        ours.append(
            {
                "objective": penalised_loss(info["weights"], X, case.lambda1),
                "h": continuous.acyclicity(info["weights"])[0],
                "shd": varsort.shd(truth, graph),
                "evaluations": info["n_evaluations"],
            }
        )
    return table.join(pd.DataFrame(ours).add_prefix("our_"))


def results():
    table = beside_stored_baseline()
    print_header(
        "d", "λ₁", "Data", "Runs", "Loss ratio", "SHD", "Baseline SHD", "Evaluations", "Baseline's"
    )
    groups = [*table.groupby(["d", "lambda1", "standardized"])]
    groups += [(("all", "both", kind), runs) for kind, runs in table.groupby("standardized")]
    for (d, lambda1, kind), runs in [*groups, (("all", "both", 2), table)]:
        figures = (
            f"{gmean(runs.our_objective / runs.objective):.3f}",
            *(f"{runs[name].mean():.1f}" for name in ("our_shd", "shd")),
            *(f"{gmean(runs[name]):,.0f}" for name in ("our_evaluations", "evaluations")),
        )
        print_row(
            [str(d), str(lambda1), ["raw", "standardized", "both"][kind], str(len(runs)), *figures]
        )


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def speed():
    print_header("Loss", "d", "Runs", "varsort", "Baseline", "varsort is", "Loss ratio", "Target")
    for loss, d, n_seeds, target in SPEED_CASES:
        runs = []
        for seed in range(n_seeds):
            for standardized in (False, True) if loss == "l2" else (False,):
                X, _ = data_set(d, seed, standardized, loss)
                theirs, (W, _) = timed(continuous.notears, X, loss_type=loss)
                ours, (_, info) = timed(
                    varsort.notears, X, loss_type=loss, full_output=True, n_threads=1
                )
                runs.append((ours, theirs, info["objective"] / penalised_loss(W, X, 0.1, loss)))
        ours, theirs, quality = gmean(runs)
        ratio = theirs / ours
        figures = duration(ours), duration(theirs), speed_up(ratio), f"{quality:.3f}"
        print_row([loss, str(d), str(len(runs)), *figures, verdict(ratio, target)])


def large():
    print_header("d", "Data", "Time", "Evaluations", "h", "Stopped by", "SHD")
    for standardized in (True, False):
        X, truth = data_set(1000, 0, standardized)
        seconds, (graph, info) = timed(varsort.notears, X, full_output=True, n_threads=2)
        figures = info["n_evaluations"], f"{info['h']:.1e}", info["stop_reason"]
        kind = "standardized" if standardized else "raw"
        print_row(
            list(map(str, [1000, kind, duration(seconds), *figures, varsort.shd(truth, graph)]))
        )


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    parts = {part.__name__: part for part in (results, speed, large)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    warnings.simplefilter("ignore")
    varsort.notears(np.eye(3, 2))  # Loads the module before anything is timed.
    with threadpool_limits(1):
        parts[parser.parse_args().part]()
