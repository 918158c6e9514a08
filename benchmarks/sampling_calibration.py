"""How often the intervals of a large audit hold the exact figures, and its false alarms.

python -m benchmarks.sampling_calibration [--runs 40] [--null]
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import varsort

from .compare import print_header, print_row


def cliques(seed, d=1000, size=200, n=1500):
    """Complete graphs, whose covariances and units are drawn without regard to their order.

    The regressions are so dense that a sample stops growing before it has every node.
    """
    rng = np.random.default_rng(seed)
    X, graph = np.empty((n, d)), np.zeros((d, d), bool)
    for members in rng.permutation(d).reshape(-1, size):
        X[:, members] = rng.normal(size=(n, size + 30)) @ rng.normal(size=(size + 30, size))
        graph[np.ix_(members, members)] = np.tri(size, k=-1, dtype=bool)
    return X * rng.lognormal(size=d), graph


def simulated(n_samples, n_nodes=400, **options):
    return lambda seed: varsort.simulate(n_nodes, n_samples, seed=seed, **options)


TARGET_CASES = {
    "ER-2, 32 targets": (simulated(1000), 32),
    "ER-2, 200 targets": (simulated(1000), 200),
    "Scale-free, iSCM, 100 targets": (simulated(1000, kind="sf", scaling="iscm"), 100),
    "ER-2, 100 rows, 100 targets": (simulated(100), 100),
    "ER-8, iSCM, 100 targets": (simulated(1000, edges_per_node=8, scaling="iscm"), 100),
    "Cliques, a growing sample": (cliques, None),
}
ITEM_CASES = {
    "ER-2": {},
    "ER-4, iSCM": {"edges_per_node": 4, "scaling": "iscm"},
    "Scale-free, hubs as parents": {"kind": "sf-out"},
}


def holds(interval, exact):
    return interval[0] - 1e-12 <= exact <= interval[1] + 1e-12


def target_errors(make, n_targets, n_runs):
    """By figure: each estimate's error, and whether its interval holds the exact value."""
    found = defaultdict(list)
    for seed in range(n_runs):
        pair = make(seed)
        exact, sampled = (
            varsort.audit(*pair, notears=False, n_targets=count, seed=seed)
            for count in (pair[0].shape[1], n_targets)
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


def null_rates(seed):
    report = varsort.audit(*cliques(seed), seed=seed, n_threads=1)
    games = [one for one in report.findings.values() if one.gain_interval]
    sampled = [one.n_targets for one in report.results if one.n_targets]
    return {
        "A result comes from a sample": len(sampled) / len(report.results),
        "A game beats a random order": np.mean([bool(one.beats_random) for one in games]),
        "The verdict is gameable": report.gameable is True,
    }


def show_null(n_runs):
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(null_rates, range(n_runs)))
    print_header("Under the null", "Rate")
    for name in runs[0]:
        print_row([name, f"{np.mean([run[name] for run in runs]):.1%}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--null", action="store_true", help="count false alarms instead")
    options = parser.parse_args()
    n_runs = options.runs
    if options.null:
        show_null(n_runs)
        return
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
