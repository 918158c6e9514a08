"""How often an audit of time series errs, and how often its bounds cover.

python -m benchmarks.series_calibration [--runs 1000]
"""

import argparse

import numpy as np
from scipy.linalg import solve_discrete_lyapunov

import varsort

from .compare import print_header, print_row
from .reference.series import companion


def symmetric(seed, memory, d=20):
    """Separate pairs at lag 0 that share a memory, in random units: nothing shows a direction."""
    rng = np.random.default_rng(seed)
    causes, effects = rng.permutation(d).reshape(2, -1)
    weights = np.zeros((d, d, 2))
    weights[causes, effects, 0] = rng.uniform(0.5, 1.5, d // 2)
    # With these lagged edges, each pair is a filtered copy of a Gaussian pair.
    weights[:, :, 1] = memory * (np.eye(d) - weights[:, :, 0])
    X = varsort.sample_series(weights, 500, seed=seed)
    return varsort.standardize(X) * rng.lognormal(size=d), weights


def relabelled(seed, memory, d=20):
    X, graph = varsort.simulate_series(
        d, 500, weights=(0.1, 0.3), lagged_edges_per_node=0, self_weights=memory * 0.6, seed=seed
    )
    order = np.random.default_rng(seed).permutation(d)
    return X, graph.to_numpy()[np.ix_(order, order)]


def close_variances(seed, memory, d=10):
    """Separate pairs whose variances differ about as much as sampling moves them."""
    rng = np.random.default_rng(seed)
    weights = np.zeros((d, d, 2))
    weights[range(0, d, 2), range(1, d, 2), 0] = 0.01
    weights[:, :, 1] = memory * np.eye(d)
    levels = np.tile([1, 1.05], d // 2) * rng.uniform(0.99, 1.01, d)
    mixing = np.linalg.inv(np.eye(d) - weights[:, :, 0])
    shocks = mixing.T @ np.diag(levels**2) @ mixing
    variances = np.diag(solve_discrete_lyapunov(companion(weights).T, shocks))
    X = varsort.sample_series(weights, 500, noise_std=levels, seed=seed)
    return X, weights, varsort.sortability(variances, weights)


def equal_variances(seed, memory, d=10):
    """The hardest case: every pair rises, but by too little to show."""
    weights = np.zeros((d, d, 2))
    weights[:, :, 1] = memory * np.eye(d)
    X = varsort.sample_series(weights, 500, noise_std=np.tile([1, 1.0001], d // 2), seed=seed)
    weights[range(0, d, 2), range(1, d, 2), 0] = 1
    return X, weights, 1


def audited(X, graph, seed):
    return varsort.audit(X, graph, notears=False, seed=seed, n_threads=1)


def rates(memory, n_runs):
    """By what is counted, the share of runs."""
    found = {}
    for seed in range(n_runs):
        even, unrelated = (audited(*null(seed, memory), seed) for null in (symmetric, relabelled))
        X, weights, population = close_variances(seed, memory)
        close = audited(X, weights, seed)
        low, high = close.varsortability_bounds
        flags = {
            "Symmetric pairs: variance has p ≤ 0.05": even.findings["scale"].p_value <= 0.05,
            "Symmetric pairs: kurtosis has p ≤ 0.05": even.findings["kurtosis"].p_value <= 0.05,
            "Symmetric pairs: variance beats a random order": even.findings["scale"].beats_random,
            "Symmetric pairs: the verdict is gameable": bool(even.gameable),
            "A relabelled graph: any finding follows the edges": any(
                (one.p_edges or 1) <= 0.05 for one in unrelated.findings.values()
            ),
            "A relabelled graph: the verdict is gameable": bool(unrelated.gameable),
            "The bounds miss the population's varsortability": not low <= population <= high,
            "The same, with an ordinary graph": not covers(X, weights[:, :, 0], population),
            "The same, where all variances nearly tie": not covers(*equal_variances(seed, memory)),
        }
        for name, flag in flags.items():
            found[name] = found.get(name, 0) + flag / n_runs
    return found


def covers(X, graph, population):
    low, high = audited(X, graph, 0).varsortability_bounds
    return low <= population <= high


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=1000)
    memories = 0.3, 0.7, 0.95
    columns = [rates(memory, parser.parse_args().runs) for memory in memories]
    print_header("Counted", *(f"Memory {memory}" for memory in memories))
    for name in columns[0]:
        print_row([name, *(f"{column[name]:.1%}" for column in columns)])


if __name__ == "__main__":
    main()
