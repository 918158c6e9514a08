import time
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import varsort
from benchmarks.compare_order_search import bic, flop
from benchmarks.reference import regression
from varsort import ConvergenceWarning, Covariance, order_search, simulate


def least_bic(X):
    """Over every order, and every set of parents."""
    (n, d), C = X.shape, np.corrcoef(X.T)

    def score(node, parents):
        explained = C[node, parents] @ np.linalg.solve(
            C[np.ix_(parents, parents)], C[parents, node]
        )
        return n * np.log(1 - explained) + 2 * np.log(n) * len(parents)

    def best(node, before):
        return min(
            score(node, list(one))
            for k in range(len(before) + 1)
            for one in combinations(before, k)
        )

    return min(
        sum(best(node, order[:i]) for i, node in enumerate(order))
        for order in permutations(range(d))
    )


@pytest.mark.parametrize("seed", range(8))
def test_restarts_reach_the_least_bic_of_all(seed):
    X = simulate(5, 300, edges_per_node=1.2, scaling="iscm", seed=seed)[0]
    graph, info = order_search(X, restarts=100, seed=0, full_output=True)
    assert info["bic"] == pytest.approx(least_bic(X)) == bic(X, graph)
    assert (info["n_restarts"], info["converged"]) == (100, True)


def test_its_bic_is_as_good_as_flopsearchs_and_the_references():
    sets = [np.ascontiguousarray(simulate(40, 1000, scaling="iscm", seed=i)[0]) for i in range(20)]
    theirs = [bic(X, varsort.Graph(flop(X), convention="gadjid")) for X in sets]
    # flopsearch has no seed, and its mean moves by about 10 from run to run.
    assert np.mean([bic(X, order_search(X)) for X in sets]) <= np.mean(theirs) + 30
    small = [simulate(10, 500, scaling="iscm", seed=seed)[0] for seed in range(10)]
    assert np.mean([bic(X, order_search(X)) - regression.order_search(X)[0] for X in small]) < 10


def test_weights_are_least_squares_and_edges_are_the_same_on_any_scale():
    X, truth = simulate(70, 2000, seed=0)
    graph, info = order_search(X, full_output=True)
    assert varsort.shd(truth, graph, cpdag=True) <= 5
    assert varsort.sortability(np.argsort(info["order"]), graph) == 1
    centred, weights = X - X.mean(0), graph.to_numpy()
    for node, parents in enumerate(weights.T != 0):
        assert_allclose(
            weights[parents, node],
            np.linalg.lstsq(centred[:, parents], centred[:, node], rcond=None)[0],
        )
    units = 10.0 ** np.random.default_rng(0).uniform(-20, 20, 70)
    for same in X * units, varsort.standardize(X), Covariance(np.cov(X.T), 2000):
        assert_array_equal(order_search(same) != 0, weights != 0)
    frame = pd.DataFrame(X).add_prefix("v")
    assert varsort.shd(order_search(frame), order_search(frame[sorted(frame)])) == 0


def test_a_seed_gives_one_result_on_any_number_of_threads():
    X = simulate(60, 300, edges_per_node=4, scaling="iscm", seed=0)[0]
    runs = [order_search(X, restarts=9, seed=1, n_threads=n, full_output=True) for n in (1, 2, 5)]
    assert runs[0] == runs[1] == runs[2]
    assert runs[0][1]["bic"] <= order_search(X, full_output=True)[1]["bic"]


def test_the_time_limit_is_kept():
    X = simulate(300, 1000, edges_per_node=4, seed=0)[0]
    with pytest.warns(ConvergenceWarning, match="time_limit"):
        assert order_search(X, time_limit=1e-6).is_dag()
    start = time.monotonic()
    graph, info = order_search(X[:, :20], restarts=10**12, time_limit=0.5, full_output=True)
    assert graph.is_dag()
    assert 0 < info["n_restarts"] < 10**12
    assert time.monotonic() - start >= 0.5


def test_odd_input():
    X, _ = simulate(30, 200, seed=0)
    assert order_search(X[:, :1]).n_edges == 0
    assert order_search(X[:12]).is_dag()
    assert order_search(X, penalty=20).n_edges < order_search(X).n_edges
    for data, options, words in [
        (np.c_[X, X[:, 0] - X[:, 1]], {}, "linear function"),
        (np.c_[X, X[:, 3]], {}, "linear function"),
        (np.c_[X, np.ones(200)], {}, "constant"),
        (Covariance(np.cov(X.T), None), {}, "sample size"),
        (X, {"penalty": 0}, "penalty"),
        (X, {"restarts": -1}, "restarts"),
        (X, {"time_limit": 0}, "time_limit"),
    ]:
        with pytest.raises(ValueError, match=words):
            order_search(data, **options)
