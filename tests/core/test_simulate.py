import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from varsort import Graph, linear_model, random_dag, random_model, simulate

# Seeded tests of fit pass or fail for good, so the level only has to be far from a wrong law's.
LEVEL = 1e-4
LAWS = {
    "gauss": stats.norm(),
    "exponential": stats.expon(-1),
    "gumbel": stats.gumbel_r(-np.euler_gamma * 6**0.5 / np.pi, 6**0.5 / np.pi),
    "uniform": stats.uniform(-(3**0.5), 12**0.5),
    "laplace": stats.laplace(0, 0.5**0.5),
}


@pytest.mark.parametrize(("d", "k"), [(1, 0), (5, 2), (50, 0.5), (50, 2), (50, 20), (5000, 3)])
def test_er_has_exactly_k_d_edges(d, k):
    graph = random_dag(d, k, seed=0)
    assert graph.is_dag()
    assert (graph.n_nodes, graph.n_edges) == (d, k * d)


@pytest.mark.parametrize("k", [0.5, 3])
def test_er_is_uniform_over_ordered_pairs(k):
    counts = sum(random_dag(12, k, seed=seed).to_numpy() for seed in range(4000))
    assert stats.chisquare(counts[~np.eye(12, dtype=bool)]).pvalue > LEVEL


def test_scale_free_and_chain_shapes():
    W = random_dag(1000, 3, kind="sf", seed=0).to_numpy()
    assert sorted(W.sum(1)) == [0, 1, 2] + [3] * 997
    assert W.sum(0).max() > 100
    assert_array_equal(random_dag(1000, 3, kind="sf-out", seed=0).to_numpy(), W.T)
    chain = random_dag(30, kind="chain", seed=0)
    order = chain.causal_order()
    assert_array_equal(chain[np.ix_(order, order)], np.eye(30, k=1))
    assert order != sorted(order)


@pytest.mark.parametrize("noise", LAWS)
@pytest.mark.slow
def test_noise_follows_its_law_independently(noise):
    X = linear_model(np.zeros((40, 40)), noise=noise, noise_std=3).sample(20_000, seed=0) / 3
    assert stats.kstest(X.ravel(), LAWS[noise].cdf).pvalue > LEVEL
    assert abs(np.corrcoef(X.T) - np.eye(40)).max() < 5 / 20_000**0.5
    for lag in 1, 8, 16, 256, 1024:
        for values in X, X**2:
            assert (
                abs(stats.pearsonr(values[lag:].ravel(), values[:-lag].ravel())[0])
                < 5 / X.size**0.5
            )


def test_weights_and_noise_levels_follow_their_ranges():
    model = random_model(random_dag(3000, seed=0), noise_std=(0.4, 0.8), seed=0)
    weights = model.graph.to_scipy().data
    assert stats.kstest(abs(weights), stats.uniform(0.5, 1.5).cdf).pvalue > LEVEL
    assert stats.binomtest(int((weights > 0).sum()), len(weights)).pvalue > LEVEL
    assert stats.kstest(model.noise_std, stats.uniform(0.4, 0.4).cdf).pvalue > LEVEL
    # The same seed must not tie one stream to another.
    assert stats.pearsonr(abs(weights[:1500]), model.noise_std[::2]).pvalue > LEVEL


def test_a_sample_solves_the_equations():
    model = random_model(random_dag(30, seed=1), noise_std=(0.5, 2), seed=1)
    X = model.sample(2500, seed=2)
    noise = linear_model(np.zeros((30, 30)), noise_std=model.noise_std).sample(2500, seed=2)
    assert_allclose(X - X @ model.graph, noise, atol=1e-11)


def test_seeds():
    X, graph = simulate(20, 1500, seed=0)
    model = random_model(random_dag(20, seed=0), seed=0)
    assert model.graph == graph
    assert_array_equal(pickle.loads(pickle.dumps(model)).sample(1100, seed=0), X[:1100])
    assert simulate(20, 5, seed=1)[1] != graph
    assert simulate(20, 5)[1] != simulate(20, 5)[1]


def test_a_seed_gives_the_same_draws_on_every_platform():
    """These are varsort's own outputs. A change here changes every user's simulations."""
    X, graph = simulate(4, 1030, edges_per_node=0.5, seed=2027)
    assert graph.edges() == [(0, 3, 0.5701965946133298), (1, 3, -1.2161210413458525)]
    assert_allclose(
        X[[0, 13, 1029], 0],
        [-0.2827554786148735, -0.5173702219020477, -0.2824984738111055],
        rtol=1e-13,
    )


def test_noise_levels_are_matched_by_name():
    graph = Graph.from_edges([], ["a", "b"])
    assert_array_equal(linear_model(graph, noise_std={"b": 2, "a": 1}).noise_std, [1, 2])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: random_dag(4, 2), ValueError, "at most 6"),
        (lambda: random_dag(4.0), TypeError, "n_nodes"),
        (lambda: random_dag(9, kind="ba"), ValueError, "'sf-out'"),
        (lambda: random_dag(9, 3, kind="chain"), ValueError, "ignore"),
        (lambda: random_dag(9, 1.5, kind="sf"), ValueError, "whole number"),
        (lambda: random_dag(9, np.nan), ValueError, "edges_per_node"),
        (lambda: simulate(9, 0), ValueError, "n_samples"),
        (lambda: simulate(9, 9, weights=(2, 1)), ValueError, "weights"),
        (lambda: simulate(9, 9, noise="normal"), ValueError, "'gauss'"),
        (lambda: simulate(9, 9, noise_sd=1), TypeError, "noise_sd"),
        (lambda: simulate(10**8, 10**8), MemoryError, "80000000.00 GB"),
        (lambda: random_dag(10**8, 10**6), MemoryError, "GB"),
        (lambda: simulate(9000, 9, kind="chain", seed=0), ValueError, r"node \d+ overflow"),
        (lambda: linear_model([[0, 1], [1, 0]]), ValueError, "0 -> 1 -> 0"),
        (lambda: linear_model([[0, 1], [0, 0]], noise_std=[1, -1]), ValueError, "-1 for node 1"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()
