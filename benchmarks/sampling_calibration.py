"""How often the intervals of a large audit hold the exact figures.

python -m benchmarks.sampling_calibration [--runs 40]
"""

import argparse
from collections import defaultdict

import numpy as np

import varsort

from .compare import print_header, print_row

TARGET_CASES = {
    "ER-2, 32 targets": ({}, 1000, 32),
    "ER-2, 200 targets": ({}, 1000, 200),
    "Scale-free, iSCM, 100 targets": ({"kind": "sf", "scaling": "iscm"}, 1000, 100),
    "ER-2, 100 rows, 100 targets": ({}, 100, 100),
}
ITEM_CASES = {
    "ER-2": {},
    "ER-4, iSCM": {"edges_per_node": 4, "scaling": "iscm"},
    "Scale-free, hubs as parents": {"kind": "sf-out"},
}


def holds(interval, exact):
    return interval[0] - 1e-12 <= exact <= interval[1] + 1e-12


def target_errors(options, n_samples, n_targets, n_runs, n_nodes=400):
    """By figure: each estimate's error, and whether its interval holds the exact value."""
    found = defaultdict(list)
    for seed in range(n_runs):
        pair = varsort.simulate(n_nodes, n_samples, seed=seed, **options)
        exact, sampled = (
            varsort.audit(*pair, notears=False, n_targets=count, seed=seed)
            for count in (n_nodes, n_targets)
        )
        for one, whole in zip(sampled.results, exact.results, strict=True):
            if one.intervals:
                found["F1"].append((one.f1 - whole.f1, holds(one.intervals["f1"], whole.f1)))
                error = (one.shd - whole.shd) / exact.n_edges
                found["SHD"].append((error, holds(one.intervals["shd"], whole.shd)))
        # Gains are comparable only under the same pruning.
        if exact.best_method.endswith("pruned") == sampled.best_method.endswith("pruned"):
            for name, one in sampled.findings.items():
                if one.gain_interval and (gain := exact.findings[name].gain) is not None:
                    found["Gain"].append((one.gain - gain, holds(one.gain_interval, gain)))
    return {name: np.transpose(pairs) for name, pairs in found.items()}


def item_errors(options, n_runs, n_nodes=6000):
    pairs = []
    for seed in range(n_runs):
        X, graph = varsort.simulate(n_nodes, 20, seed=seed, **options)
        findings = varsort.audit(X, graph, n_targets=32, seed=seed).findings
        scores = {name: varsort.node_scores(X, name) for name in ("kurtosis", "skewness")}
        for name, values in (scores | {"scale": X.var(0), "column_order": range(n_nodes)}).items():
            exact, one = varsort.sortability(values, graph), findings[name]
            pairs.append((one.sortability - exact, holds(one.interval, exact)))
    return np.transpose(pairs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=40)
    n_runs = parser.parse_args().runs
    print_header("Data", "Figure", "Mean error", "Its deviation", "The interval holds")

    def show(case, name, errors, covers):
        print_row(
            [case, name, f"{errors.mean():+.3f}", f"{errors.std():.3f}", f"{covers.mean():.1%}"]
        )

    for case, settings in TARGET_CASES.items():
        for name, found in target_errors(*settings, n_runs).items():
            show(case, name, *found)
    for case, options in ITEM_CASES.items():
        show(case, "Sortability", *item_errors(options, n_runs))


if __name__ == "__main__":
    main()
