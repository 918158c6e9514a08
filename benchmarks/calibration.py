"""How often an audit errs, how much it finds, and how often its intervals cover.

    python -m benchmarks.calibration [PART ...] [--runs 1000]

Unless a row says otherwise, the data are ER-2 with d = 50 and n = 1000.
"""

import argparse
from collections import Counter

import numpy as np

import varsort
from varsort import audit, audit_suite, simulate, standardize

from .compare import print_header, print_row


def quick(X, graph, seed=0):
    return audit(X, graph, notears=False, seed=seed, n_threads=1)


def suite(pairs, seed=0):
    return audit_suite(pairs, notears=False, seed=seed)


def standardized(seed, d=50, **options):
    X, graph = simulate(d, 1000, seed=seed, **options)
    return standardize(X), graph


def random_units(seed, d=50):
    X, graph = standardized(seed, d)
    return X * np.random.default_rng(seed).lognormal(size=d), graph


def symmetric(seed, d=50):
    """Separate Gaussian pairs in random units: nothing in the data tells cause from effect."""
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(d).reshape(-1, 2).tolist()
    graph = varsort.Graph.from_edges(pairs, d)
    X = varsort.random_model(graph, seed=seed).sample(1000, seed=seed)
    return standardize(X) * rng.lognormal(size=d), graph


def unrelated(seed, d=50):
    """The graph's labels are shuffled, so every score is independent of it."""
    X, graph = simulate(d, 1000, seed=seed)
    order = np.random.default_rng(seed).permutation(d)
    return X, graph[np.ix_(order, order)]


def percent(flags):
    return f"{100 * np.mean(flags):.1f}%"


def nulls(runs):
    print_header("Null", "Test", "d = 10", "d = 50", "Suites of 4, d = 10")
    cases = {
        "Shuffled columns": (lambda seed, d: simulate(d, 1000, seed=seed), "column_order"),
        "Random units": (random_units, "scale"),
        "Symmetric pairs": (symmetric, "learned"),
        "Gaussian noise": (lambda seed, d: simulate(d, 1000, seed=seed), "kurtosis"),
        "A relabelled graph": (unrelated, None),
    }
    for null, (make, name) in cases.items():
        columns = [[quick(*make(seed, d), seed) for seed in range(runs)] for d in (10, 50)]
        columns.append(
            [slim(suite([make(4 * seed + i, 10) for i in range(4)], seed)) for seed in range(runs)]
        )
        tests = {
            f"{name}: p ≤ 0.05": lambda one, name=name: one.findings[name].p_value <= 0.05,
            f"{name}: beats a random order": lambda one, name=name: one.findings[name].beats_random,
        }
        if name == "kurtosis":  # Its order may beat others by luck, so the evidence is what counts.
            del tests["kurtosis: beats a random order"]
            tests["a finding on the noise is gameable"] = lambda one: any(
                f.gameable for f in one.findings.values() if f.cause == "noise"
            )
        tests = tests if name else {}
        if make in (symmetric, unrelated):
            tests["any finding is significant"] = lambda one: any(
                f.significant for f in one.findings.values()
            )
            tests["any finding follows the edges"] = lambda one: any(
                (f.p_edges or 1) <= 0.05 for f in one.findings.values()
            )
            tests["the verdict is gameable"] = lambda one: one.gameable is True
        for test, is_alarm in tests.items():
            print_row([null, test, *(percent(list(map(is_alarm, column))) for column in columns)])


def slim(report):
    report.audits = report.results = None
    return report


def power(runs):
    print_header(
        "Data", "Gameable", "Cannot tell", "Not gameable", "Best game's mean F1", "Mean gameability"
    )
    cases = {
        "Raw": lambda seed: quick(*simulate(50, 1000, seed=seed)),
        "Standardized": lambda seed: quick(*standardized(seed)),
        "Raw ER-1, d = 10": lambda seed: quick(*simulate(10, 1000, edges_per_node=1, seed=seed)),
        "Raw ER-1, d = 5": lambda seed: quick(*simulate(5, 1000, edges_per_node=1, seed=seed)),
        "Symmetric pairs": lambda seed: quick(*symmetric(seed)),
        "Symmetric pairs, d = 500": lambda seed: quick(*symmetric(seed, 500)),
        "Suites of 20, standardized": lambda seed: suite(
            [standardized(20 * seed + i) for i in range(20)]
        ),
        "Suites of 30, raw ER-1, d = 5": lambda seed: suite(
            [simulate(5, 1000, edges_per_node=1, seed=30 * seed + i) for i in range(30)]
        ),
        "Suites of 20, symmetric pairs": lambda seed: suite(
            [symmetric(20 * seed + i) for i in range(20)]
        ),
    }
    for name, make in cases.items():
        count = runs // 50 if "Suites" in name or "500" in name else runs
        found = [
            (one.gameable, one.best_game.f1, one.gameability) for one in map(make, range(count))
        ]
        verdicts, f1s, gains = zip(*found, strict=True)
        counts = Counter(verdicts)
        means = [f"{np.mean([x for x in column if x is not None]):.3f}" for column in (f1s, gains)]
        print_row([name, *(str(counts[verdict]) for verdict in (True, None, False)), *means])


def intervals(runs):
    """The value to cover is the mean over all the suites, which is nearly the population's."""
    print_header("95% interval of", "Covers")
    learners = {"mine": "greedy_search"}
    found = {}
    for seed in range(runs // 2):
        pairs = [simulate(20, 1000, noise_std=(0.5, 2), seed=20 * seed + i) for i in range(20)]
        one = audit_suite(pairs, learners=learners, notears=False, seed=seed)
        for name in "scale", "r2", "column_order", "learned":
            finding = one.findings[name]
            found.setdefault(f"{name}: sortability", []).append(
                (finding.sortability, finding.interval)
            )
            if name != "column_order":
                found.setdefault(f"{name}: gain", []).append((finding.gain, finding.gain_interval))
        contrast = one.comparisons[0]
        found.setdefault("greedy search less the best game", []).append(
            (contrast.difference, contrast.interval)
        )
    for name, pairs in found.items():
        target = np.mean([value for value, _ in pairs])
        print_row(
            [
                f"Suites of 20, d = 20, {name}",
                percent([low <= target <= high for _, (low, high) in pairs]),
            ]
        )
    for label, weights in ("strong", (0.5, 2)), ("weak", (0.1, 0.4)), ("faint", (0.01, 0.05)):
        covers = []
        for seed in range(runs // 2):
            model = varsort.random_model(
                varsort.random_dag(50, seed=seed), weights=weights, seed=seed
            )
            target = varsort.varsortability(model.covariance(), model.graph)
            low, high = quick(model.sample(1000, seed=seed), model.graph).varsortability_bounds
            covers.append(low <= target <= high)
        print_row([f"One data set's varsortability, {label} weights", percent(covers)])


def fit(runs):
    print_header("Data", "True graph refused", "Transpose noticed", "Relabelled graph noticed")
    cases = {
        "Raw": {},
        "d = 10": {"d": 10},
        "ER-4": {"edges_per_node": 4},
        "iscm": {"scaling": "iscm"},
        "dao": {"scaling": "dao"},
        "sf": {"kind": "sf"},
        "mlp": {"mechanism": "mlp"},
        "gp, d = 10": {"mechanism": "gp", "d": 10},
    }
    for name, options in cases.items():
        rows = []
        for seed in range(runs // 10):
            X, graph = standardized(seed, **options)
            order = np.random.default_rng(seed).permutation(len(graph))
            true, turned, mixed = (
                quick(X, one) for one in (graph, graph.T, graph[np.ix_(order, order)])
            )
            is_turned = turned.truth_fits is False and bool(turned.transpose_fits)
            rows.append([true.truth_fits is False, is_turned, mixed.truth_fits is False])
        print_row([name, *map(percent, np.transpose(rows))])


PARTS = {part.__name__: part for part in (power, nulls, intervals, fit)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options.runs)
