"""What is timed. Each workload gives varsort's call, and its rivals' calls on the same input.

Peers are imported inside their calls, so that asv needs only the NumPy reference.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

import varsort

from .notears_baseline import data_set
from .reference import continuous, metrics, regression, scores, series, simulate, sortability


@dataclass
class Rival:
    call: Callable
    # The least speed-up over this rival that we aim for. 1/3 means "at most 3 times its time".
    target: float | None = None
    # Whether its answer must equal varsort's. A floor such as X.T @ X has no answer to compare.
    same_answer: bool = False


@dataclass
class Workload:
    call: Callable
    rivals: dict[str, Rival] = field(default_factory=dict)


def data(d, n, seed=1, **options):
    """Simulated data in C order, as NumPy makes them."""
    X, graph = varsort.simulate(d, n, seed=seed, **options)
    return np.ascontiguousarray(X), graph


def causaldisco_sortnregress(X):
    from CausalDisco.baselines import var_sort_regress

    return var_sort_regress(X)


def causaldisco_sortability(name, X, W):
    from CausalDisco import analytics

    return getattr(analytics, name)(X, W)


def andrey_varsortability(X, W):
    from andrey.data.sortability import varsortability

    return varsortability(X, W)


def sortnregress_small(d):
    X, _ = data(d, 1000)
    return Workload(
        lambda: varsort.sortnregress(X, n_threads=1),
        {
            "CausalDisco": Rival(lambda: causaldisco_sortnregress(X), 1000, True),
            "reference": Rival(lambda: regression.sortnregress(X), None, True),
        },
    )


def sortnregress_large(d, n):
    X, _ = data(d, n)
    return Workload(
        lambda: varsort.sortnregress(X, n_threads=1), {"X.T @ X": Rival(lambda: X.T @ X, 1 / 3)}
    )


def sortnregress_two_threads():
    X, _ = data(2000, 5000)
    one_thread = Rival(lambda: varsort.sortnregress(X, n_threads=1), 1.8, True)
    return Workload(lambda: varsort.sortnregress(X, n_threads=2), {"one thread": one_thread})


def varsortability(d):
    X, graph = data(d, 1000)
    W = graph.to_numpy()
    rivals = {
        "X.var(0)": Rival(lambda: X.var(0), 1 if d == 1000 else None),
        "andrey-core": Rival(lambda: andrey_varsortability(X, W), None, True),
        "reference": Rival(lambda: sortability.varsortability(X, W), None, True),
    }
    if d <= 200:  # It takes minutes at d = 1000.
        rivals["CausalDisco"] = Rival(
            lambda: causaldisco_sortability("var_sortability", X, W), None, True
        )
    return Workload(lambda: varsort.varsortability(X, graph, n_threads=1), rivals)


def linear_sampling():
    model = varsort.random_model(varsort.random_dag(1000, seed=1), seed=1)
    W, rng = model.graph.to_numpy(), np.random.default_rng(1)
    return Workload(
        lambda: model.sample(10_000, n_threads=1),
        {
            "standard_normal": Rival(lambda: rng.standard_normal((10_000, 1000)), 2),
            "reference": Rival(lambda: simulate.sample(W, 10_000, rng)),
        },
    )


def million_nodes():
    rng = np.random.default_rng(1)
    return Workload(
        lambda: varsort.varsortability(
            *varsort.simulate(10**6, 100, seed=1, n_threads=1), n_threads=1
        ),
        {"standard_normal": Rival(lambda: rng.standard_normal((100, 10**6)), 1 / 5)},
    )


def notears():
    """One run, for asv. benchmarks.compare_notears measures the targets, over seeds."""
    X, _ = data_set(20, 0, False)
    return Workload(
        lambda: varsort.notears(X, n_threads=1), {"reference": Rival(lambda: continuous.notears(X))}
    )


def notears_generalized(loss_type):
    X, _ = data_set(20, 0, False, loss_type)
    reference = Rival(lambda: continuous.notears(X, loss_type=loss_type))
    return Workload(
        lambda: varsort.notears(X, loss_type=loss_type, n_threads=1), {"reference": reference}
    )


def golem(d, target):
    X, _ = data(d, 1000)
    reference = Rival(lambda: continuous.golem(X, n_steps=10_000), target)
    return Workload(lambda: varsort.golem(X, n_steps=10_000, n_threads=1), {"reference": reference})


def dagma():
    """For asv. benchmarks.dagma_baseline sets it beside its authors' package."""
    X, _ = data_set(20, 0, False)
    return Workload(
        lambda: varsort.dagma(X, n_threads=1), {"reference": Rival(lambda: continuous.dagma(X))}
    )


def greedy_search(d, score):
    X, _ = data(d, 2000)
    rivals = {"X.T @ X": Rival(lambda: X.T @ X, 1 / 10)}
    if d <= 200:
        rivals = {"reference": Rival(lambda: regression.greedy_search(X, score)[1], None, True)}
    return Workload(lambda: varsort.greedy_search(X, score=score, seed=1, n_threads=1), rivals)


def gadjid_sid(truth, estimate):
    import gadjid

    return gadjid.sid(truth, estimate, edge_direction="from row to column")[1]


def sid(d, is_good):
    truth, estimate = varsort.random_dag(d, seed=1), varsort.random_dag(d, seed=2)
    if is_good:  # One edge in ten is missing.
        estimate = varsort.Graph.from_edges(
            [edge for i, edge in enumerate(truth.edges()) if i % 10], d
        )
    # Both sides get sparse int8 matrices, which is gadjid's fastest input.
    first, second = (
        sparse.csr_matrix(graph.to_scipy(), dtype=np.int8) for graph in (truth, estimate)
    )
    rivals = {"gadjid": Rival(lambda: gadjid_sid(first, second), 2, True)}
    if d <= 1000:
        rivals["reference"] = Rival(
            lambda: metrics.sid(first.toarray(), second.toarray()), None, True
        )
    return Workload(lambda: varsort.sid(first, second, n_threads=1), rivals)


def aid(name):
    """For asv. benchmarks.compare_aid sets the AIDs beside gadjid's."""
    truth, estimate = varsort.random_dag(1000, 4, seed=1), varsort.random_dag(1000, 4, seed=2)
    estimate = varsort.cpdag(estimate)
    return Workload(lambda: getattr(varsort, name)(truth, estimate, n_threads=1))


def cpdag():
    dag = varsort.random_dag(300, seed=1)
    W = dag.to_numpy()
    return Workload(
        lambda: varsort.cpdag(dag), {"reference": Rival(lambda: metrics.cpdag(W), None, True)}
    )


def nonlinear_sampling(mechanism, n, target=None):
    graph, rng = varsort.random_dag(50, seed=1), np.random.default_rng(1)
    W = graph.to_numpy()
    return Workload(
        lambda: varsort.random_model(graph, mechanism=mechanism, seed=1).sample(n, n_threads=1),
        {"reference": Rival(lambda: simulate.sample_nonlinear(W, n, rng, mechanism), target)},
    )


def gp_growth():
    model = varsort.random_model(varsort.random_dag(50, seed=1), mechanism="gp", seed=1)
    in_parts = Rival(lambda: [model.sample(1000, n_threads=1) for _ in range(1000)], 1 / 1.2)
    return Workload(lambda: model.sample(10**6, n_threads=1), {"1000 draws of n=1000": in_parts})


def scaling(name):
    graph, rng = varsort.random_dag(500, seed=1), np.random.default_rng(1)
    W = varsort.random_model(graph, seed=1).graph.to_numpy()
    reference = Rival(lambda: simulate.rescale(W, name, rng)[0], None, name not in ("uumc", "dao"))
    return Workload(
        lambda: varsort.random_model(graph, scaling=name, seed=1).graph, {"reference": reference}
    )


def covariance():
    model = varsort.random_model(varsort.random_dag(1000, seed=1), seed=1)
    W = model.graph.to_numpy()
    return Workload(
        model.covariance, {"reference": Rival(lambda: simulate.covariance(W, 1), None, True)}
    )


def score_sortability(score):
    X, graph = data(1000, 2000)
    W, ours = graph.to_numpy(), getattr(varsort, f"{score}_sortability")
    theirs, inputs = getattr(sortability, f"{score}_scores"), (X, W) if score == "cev" else (X,)
    rivals = {
        "X.T @ X": Rival(lambda: X.T @ X, 1 / 2 if score == "r2" else None),
        "reference": Rival(lambda: sortability.sortability(theirs(*inputs), W), None, True),
    }
    return Workload(lambda: ours(X, graph, n_threads=1), rivals)


def game_score(name, d):
    X = data(d, 2000, noise="gumbel")[0]
    X = X.round() if name == "entropy" else X
    rivals = {"X.T @ X": Rival(lambda: X.T @ X)}
    if name != "precision" or d <= 200:  # Its reference takes d inverses.
        rivals["reference"] = Rival(lambda: getattr(scores, name)(X), None, True)
    return Workload(lambda: varsort.node_scores(X, name, n_threads=1), rivals)


def chains():
    rng = np.random.default_rng(1)
    reference = Rival(lambda: sortability.chain_varsortability(100, 10_000, rng))
    return Workload(
        lambda: varsort.chains.expected_varsortability(100, n_threads=1), {"reference": reference}
    )


def balanced(d):
    X, _ = data(50, 1000)
    rivals = (
        {"one CausalDisco sortnregress": Rival(lambda: causaldisco_sortnregress(X), 1)}
        if d == 50
        else {}
    )
    return Workload(lambda: varsort.balanced_model(d, seed=1), rivals)


def order_search():
    """One run, for asv. benchmarks.compare_order_search sets it beside flopsearch, over seeds."""
    X, _ = data(30, 1000, scaling="iscm")
    reference = Rival(lambda: regression.order_search(X))
    return Workload(lambda: varsort.order_search(X, n_threads=1), {"reference": reference})


def lagged_sortnregress():
    X, _ = varsort.simulate_series(200, 5000, max_lag=3, seed=1)
    X = np.ascontiguousarray(X)
    design = np.hstack(series.design([X], 3))
    return Workload(
        lambda: varsort.sortnregress(X, max_lag=3, n_threads=1),
        {"Gram of the lagged design": Rival(lambda: design.T @ design, 1 / 3)},
    )


def simulate_series():
    rng = np.random.default_rng(1)
    return Workload(
        lambda: varsort.simulate_series(1000, 10_000, seed=1, n_threads=1),
        {"standard_normal": Rival(lambda: rng.standard_normal((10_000, 1000)), 1)},
    )


def dynotears():
    """For asv. benchmarks.dynotears_baseline sets it beside causalnex."""
    X, _ = varsort.simulate_series(20, 500, max_lag=3, seed=1)
    return Workload(lambda: varsort.dynotears(X, max_lag=3, n_threads=1))


def audit_small():
    X, graph = data(50, 1000)
    rival = Rival(lambda: causaldisco_sortnregress(X), 1)
    return Workload(
        lambda: varsort.audit(X, graph, notears=False, n_threads=1),
        {"one CausalDisco sortnregress": rival},
    )


def suite(n_threads):
    pairs = [data(50, 1000, seed) for seed in range(40)]

    def run(n_threads):
        return varsort.audit_suite(pairs, notears=False, n_threads=n_threads)

    rivals = {"one thread": Rival(lambda: run(1), 1.8)}
    if n_threads == 1:
        each = Rival(
            lambda: [varsort.audit(*pair, notears=False, n_threads=1) for pair in pairs], 1 / 1.2
        )
        rivals = {"its audits": each}
    return Workload(lambda: run(n_threads), rivals)


def audit_large():
    X, graph = data(2000, 5000)
    return Workload(
        lambda: varsort.audit(X, graph, n_threads=1), {"X.T @ X": Rival(lambda: X.T @ X, 1 / 35)}
    )


def importing():
    def start(module):
        subprocess.run([sys.executable, "-c", f"import {module}"], check=True)

    return Workload(
        lambda: start("numpy, varsort"), {"import numpy": Rival(lambda: start("numpy"), 1 / 1.2)}
    )


WORKLOADS = {
    **{f"sortnregress d={d} n=1000": lambda d=d: sortnregress_small(d) for d in (50, 100, 200)},
    "sortnregress d=2000 n=5000": lambda: sortnregress_large(2000, 5000),
    "sortnregress d=2000 n=5000, two threads": sortnregress_two_threads,
    **{f"varsortability d={d} n=1000": lambda d=d: varsortability(d) for d in (100, 1000)},
    "sample linear d=1000 n=10000": linear_sampling,
    "simulate and varsortability d=1000000 n=100": million_nodes,
    "import": importing,
    "sortnregress d=10000 n=20000": lambda: sortnregress_large(10_000, 20_000),
    "audit d=50 n=1000, NOTEARS aside": audit_small,
    "audit d=2000 n=5000": audit_large,
    "audit_suite of 40, d=50, NOTEARS aside": lambda: suite(1),
    "audit_suite of 40, d=50, NOTEARS aside, two threads": lambda: suite(2),
    **{
        f"node_scores {name} d={d} n=2000": lambda name=name, d=d: game_score(name, d)
        for name in scores.GAMES
        for d in (50, 1000)
    },
    "notears l2 d=20": notears,
    **{
        f"notears {loss} d=20": lambda loss=loss: notears_generalized(loss)
        for loss in ("logistic", "poisson")
    },
    "dagma d=20": dagma,
    "golem d=20, 10000 steps": lambda: golem(20, 10),
    "golem d=100, 10000 steps": lambda: golem(100, 2),
    "greedy_search mse d=200 n=2000": lambda: greedy_search(200, "mse"),
    "greedy_search mse d=1000 n=2000": lambda: greedy_search(1000, "mse"),
    "greedy_search relative_mse d=1000 n=2000": lambda: greedy_search(1000, "relative_mse"),
    **{f"sid d={d}, good estimate": lambda d=d: sid(d, True) for d in (1000, 5000)},
    **{f"sid d={d}, random estimate": lambda d=d: sid(d, False) for d in (1000, 5000)},
    **{
        f"{name} ER-4 d=1000": lambda name=name: aid(name)
        for name in ("parent_aid", "ancestor_aid", "oset_aid")
    },
    "order_search d=30 n=1000": order_search,
    **{f"balanced_model d={d}": lambda d=d: balanced(d) for d in (50, 200)},
    "series: sortnregress d=200, 3 lags, 5000 steps": lagged_sortnregress,
    "series: simulate_series d=1000, 10000 steps": simulate_series,
    "series: dynotears d=20, 3 lags": dynotears,
    "cpdag d=300": cpdag,
    "sample gp d=50 n=1000": lambda: nonlinear_sampling("gp", 1000, 20),
    "sample gp d=50 n=1000000": gp_growth,
    "sample gp-add d=50 n=1000": lambda: nonlinear_sampling("gp-add", 1000),
    "sample mlp d=50 n=10000": lambda: nonlinear_sampling("mlp", 10_000, 2),
    "sample mim d=50 n=10000": lambda: nonlinear_sampling("mim", 10_000),
    **{
        f"scaling {name} d=500": lambda name=name: scaling(name)
        for name in ("harmonized", "iscm", "squires", "uumc", "dao")
    },
    "model.covariance d=1000": covariance,
    **{
        f"{score}_sortability d=1000 n=2000": lambda score=score: score_sortability(score)
        for score in ("r2", "cev", "relatives")
    },
    "chains.expected_varsortability d=100": chains,
}
