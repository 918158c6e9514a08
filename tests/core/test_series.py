"""Simulating time series, and learning from them."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import solve_discrete_lyapunov

import varsort
from benchmarks import dynotears_baseline
from benchmarks.reference import series as reference
from varsort import LaggedGraph, dynotears, sample_series, simulate_series, sortnregress


def radius(weights):
    return abs(np.linalg.eigvals(reference.companion(weights))).max()


@pytest.mark.parametrize("max_lag", [1, 3, 40])
def test_a_series_obeys_its_equations(max_lag):
    X, graph = simulate_series(15, 1100, max_lag=max_lag, self_weights=0.2, burn_in=0, seed=1)
    noise = sample_series(np.zeros((15, 15, 2)), 1100, burn_in=0, seed=1)
    assert_allclose(X, reference.recurse(graph.to_numpy(), noise), atol=1e-12)
    assert (graph.n_edges, graph.summary("instant").n_edges) == (60, 30)


def test_the_first_step_has_the_stationary_covariance():
    weights = np.zeros((2, 2, 3))
    weights[0, 0, 1], weights[0, 1, 0], weights[1, 0, 2] = 0.95, 2, -0.01
    mixing = np.linalg.inv(np.eye(2) - weights[:, :, 0])
    shocks = np.zeros((4, 4))
    shocks[:2, :2] = mixing.T @ np.diag([1, 9]) @ mixing
    expected = solve_discrete_lyapunov(reference.companion(weights).T, shocks)[:2, :2]
    series = sample_series(weights, 1, noise="gumbel", noise_std=[1, 3], n_series=3000, seed=0)
    # Four standard errors of a variance.
    assert_allclose(np.cov(np.vstack(series).T), expected, rtol=0.12)


def test_a_seed_gives_one_series_whatever_its_length_and_the_threads():
    long, graph = simulate_series(40, 3000, max_lag=2, seed=5, n_threads=3)
    short, same = simulate_series(40, 70, max_lag=2, seed=5, n_threads=1)
    assert graph == same
    assert_array_equal(long[:70], short)


def test_exactly_the_stationary_models_are_sampled():
    rng, outcomes = np.random.default_rng(0), set()
    for seed in range(150):
        weights = simulate_series(6, 1, max_lag=2, lagged_edges_per_node=2, seed=seed)[1].to_numpy()
        weights[:, :, 1:] *= rng.uniform(1, 4)
        if abs((size := radius(weights)) - 1) < 1e-3:
            continue
        outcomes.add(size < 1)
        if size < 1:
            sample_series(weights, 5)
        else:
            with pytest.raises(ValueError, match="not stationary"):
                sample_series(weights, 5)
    assert outcomes == {True, False}
    for weight in 1, -1, 1.0001:
        with pytest.raises(ValueError, match="radius is about 1"):
            sample_series(LaggedGraph.from_edges([(0, 0, 1, weight)]), 5)
    for seed in range(20):
        assert radius(simulate_series(6, 1, weights=(0.5, 1.2), seed=seed)[1].to_numpy()) < 1
    with pytest.raises(ValueError, match="no model was stationary"):
        simulate_series(6, 9, self_weights=1.5)


def test_unrolled_graphs_serve_the_other_simulators():
    for n_nodes in 4, 11, 50, 203:
        X, graph = varsort.simulate(n_nodes, 9, edges_per_node=1, kind="unrolled", seed=0)
        assert graph.is_dag()
        assert X.shape == (9, n_nodes)
    assert abs(varsort.random_dag(500, 3, kind="unrolled", seed=0).n_edges - 1500) < 3


@pytest.mark.parametrize(
    ("n_nodes", "published"), [(10, 0.73), (20, 0.72), (50, 0.72), (100, 0.72)]
)
@pytest.mark.slow
def test_the_published_varsortability_at_lag_0(n_nodes, published):
    values = []
    for seed in range(5000 // n_nodes):
        weights = reference.lohse_and_wahl(n_nodes, np.random.default_rng(seed))
        if radius(weights) < 0.99:
            X = sample_series(weights, 500, noise_std=1 + 0.2 * np.arange(n_nodes), seed=seed)
            values.append(
                varsort.varsortability(X, weights, lags="instant", measure="path_lengths")
            )
    assert np.mean(values) == pytest.approx(published, abs=0.03)


@pytest.mark.parametrize("lengths", [[300], [150, 4, 200, 77]])
@pytest.mark.parametrize("n_nodes", [1, 7, 18])
def test_lagged_sortnregress_equals_the_reference(n_nodes, lengths):
    graph = simulate_series(n_nodes, 1, max_lag=3, edges_per_node=n_nodes // 7, seed=0)[1]
    series = [sample_series(graph, length, seed=length) + 50 for length in lengths]
    for arrange in np.asfortranarray, np.ascontiguousarray:
        given = list(map(arrange, series))
        estimate = sortnregress(given if len(given) > 1 else given[0], max_lag=3)
        assert_allclose(estimate.to_numpy(), reference.sortnregress(series, 3), atol=1e-8)


@pytest.mark.slow
def test_a_series_too_wide_for_its_correlations_is_regressed_as_its_design():
    d, max_lag = 1400, 2
    series = simulate_series(d, 40, max_lag=max_lag, n_series=2, seed=0)[0]
    estimate, info = sortnregress(series, max_lag=max_lag, full_output=True)
    design = np.hstack(reference.design(series, max_lag))
    plain = sortnregress(design, order=[*range(d, 3 * d), *info["order"]])
    expected = plain.to_scipy().tocsc()[:, :d].toarray().reshape(-1, d, d).transpose(1, 2, 0)
    assert np.count_nonzero(expected[:, :, 1:]) > d
    assert_allclose(estimate.to_numpy(), expected, atol=1e-8)


@pytest.mark.parametrize("score", ["conditional_variance", "precision", "kurtosis", "curvature"])
def test_our_scores_describe_the_innovations(score):
    series, _ = simulate_series(9, 400, max_lag=2, noise="exponential", n_series=2, seed=0)
    for given in series, varsort.standardize(series):
        now, past = reference.design(given, 2)
        residuals = now - past @ np.linalg.lstsq(past, now)[0]
        expected = varsort.node_scores(residuals, score)
        assert_allclose(varsort.node_scores(given, score, max_lag=2), expected, atol=1e-8)
        order = sortnregress(given, max_lag=2, order=f"-{score}", full_output=True)[1]["order"]
        assert order == list(np.argsort(-expected))


def test_cev_counts_the_lagged_parents():
    X, graph = simulate_series(12, 500, max_lag=2, seed=0)
    columns, weights = np.hstack(reference.design([X], 2)), graph.to_numpy()
    shares = []
    for node in range(12):
        parents, target = columns[:, weights[:, node].T.ravel() != 0], columns[:, node]
        shares.append((parents @ np.linalg.lstsq(parents, target)[0]).var() / target.var())
    for lags in "instant", "lagged", "all":
        expected = varsort.sortability(shares, graph, lags=lags)
        assert varsort.cev_sortability(X, graph, lags=lags) == expected


def test_a_series_shorter_than_its_lags_adds_no_row_to_the_regression():
    X, _ = simulate_series(5, 300, max_lag=2, edges_per_node=1, seed=0)
    options = {"max_lag": 2, "order": list(range(5))}
    expected = sortnregress([X[:100], X[103:]], **options).to_numpy()
    found = sortnregress([X[:1], X[:100], X[100:102], X[102:103], X[103:], X[:2]], **options)
    np.testing.assert_allclose(found.to_numpy(), expected, rtol=1e-8)


def test_few_steps_are_screened_and_too_few_refused():
    X, _ = simulate_series(30, 60, max_lag=2, seed=0)
    assert sortnregress(X, max_lag=2, full_output=True)[1]["screened"]
    for given, words in (
        (X[:2], "too few steps for max_lag=2"),
        (X[:4], "too few steps"),
        ([X, X[:, :5]], "series 1 has 5 columns, but series 0 has 30"),
        (
            np.c_[X[1:, :3], X[:-1, 0]],
            "3 at lag 1 .* linear function of column 0 at lag 2|0 at lag 2",
        ),
    ):
        for learner in sortnregress, dynotears:
            if learner is sortnregress or "linear" not in words:
                with pytest.raises(ValueError, match=words):
                    learner(given, max_lag=2)


def test_dynotears_reaches_the_loss_of_causalnex():
    with dynotears_baseline.STORED.open() as file:
        stored = list(csv.DictReader(line for line in file if line[0] != "#"))
    assert len(stored) == 20
    for row in stored:
        X, _ = dynotears_baseline.data_set(*(int(row[key]) for key in ("d", "max_lag", "seed")))
        estimate, info = dynotears(X, max_lag=int(row["max_lag"]), full_output=True)
        assert estimate.summary("instant").is_dag()
        loss = reference.penalised_loss([X], estimate.to_numpy())
        assert loss == pytest.approx(info["objective"], rel=1e-3)
        assert loss <= 1.01 * float(row["loss"])


def test_dynotears_takes_several_series_and_its_options():
    series, graph = simulate_series(6, 300, max_lag=2, n_series=3, seed=0)
    options = {"max_lag": 2, "lambda_w": 0.02, "lambda_a": 0.02, "w_threshold": 0.1}
    assert varsort.compare(graph, dynotears(series, **options)).f1 > 0.9
    banned = [edge[:3] for edge in graph.edges()]
    assert varsort.compare(graph, dynotears(series, forbidden=banned, **options)).recall == 0
    assert {edge[2] for edge in dynotears(series, lambda_a=9).edges()} == {0}
    assert {edge[2] for edge in dynotears(series, lambda_w=9).edges()} == {1}
    with pytest.warns(varsort.ConvergenceWarning, match="max_iter"):
        dynotears(series, max_iter=1)
