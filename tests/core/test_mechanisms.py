import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from benchmarks.reference import simulate as reference
from varsort import Graph, linear_model, random_dag, random_model, simulate, varsortability

LEVEL = 1e-4
NONLINEAR = ["gp-add", "gp", "mlp", "mim"]
COLLIDER = Graph.from_edges([("a", "y"), ("b", "y")], ["a", "b", "y"])

# Mean varsortability in Reisach, Seiler and Weichwald (2021), for ER-1, ER-2 and ER-4.
PUBLISHED = {
    "gauss": (0.97, 0.99, 0.99),
    "exponential": (0.97, 0.99, 0.99),
    "gumbel": (0.97, 0.99, 0.99),
    "gp-add": (0.91, 0.91, 0.95),
    "gp": (0.86, 0.89, 0.88),
    "mlp": (0.79, 0.71, 0.72),
    "mim": (0.82, 0.79, 0.73),
}


@pytest.mark.parametrize("column", PUBLISHED)
@pytest.mark.slow
def test_the_published_table(column):
    if column in NONLINEAR:
        d, margin, options = 20, 0.08, {"mechanism": column}
    else:
        d, margin = 50, 0.02
        options = {"noise": column, "noise_std": 1 if column == "gauss" else (0.5, 2)}
    for density, published in zip((1, 2, 4), PUBLISHED[column], strict=True):
        values = [
            varsortability(*simulate(d, 1000, edges_per_node=density, seed=seed, **options))
            for seed in range(100)
        ]
        assert stats.sem(values) < margin / 4
        assert abs(np.mean(values) - published) < margin


def draws_of_f(mechanism, points, n_models, **options):
    """f at each point, for many models. The same sample seed lets the noise be taken out."""
    noise = linear_model(np.zeros((3, 3))).sample(1, seed=0)[0, 2]
    models = (
        random_model(COLLIDER, mechanism=mechanism, seed=seed, **options)
        for seed in range(n_models)
    )
    return (
        np.array(
            [[m.sample(1, do={"a": a, "b": b}, seed=0)[0, 2] for a, b in points] for m in models]
        )
        - noise
    )


POINTS = np.array([[0, 0], [0.5, 0], [1, -1], [3, 0.5]])


@pytest.mark.parametrize("mechanism", ["gp", "gp-add"])
def test_a_process_has_its_kernel(mechanism):
    f = draws_of_f(mechanism, POINTS, 3000)
    by_parent = np.exp(-((POINTS[:, None] - POINTS) ** 2) / 2)
    kernel = by_parent.prod(2) if mechanism == "gp" else by_parent.sum(2)
    whitened = np.linalg.solve(np.linalg.cholesky(kernel), f.T)
    assert_allclose(whitened @ whitened.T / 3000, np.eye(4), atol=4 * (2 / 3000) ** 0.5)
    assert stats.kstest(whitened.ravel(), "norm").pvalue > LEVEL


@pytest.mark.parametrize("mechanism", ["mlp", "mim"])
def test_networks_follow_their_definitions(mechanism):
    z = 0.7 * POINTS.sum(1)
    exact = 70 * special.expit(z) if mechanism == "mlp" else np.tanh(z) + np.cos(z) + np.sin(z)
    assert_allclose(draws_of_f(mechanism, POINTS, 1, weights=0.7, signs="positive")[0], exact)
    rng = np.random.default_rng(0)
    theirs = np.array([reference.nonlinear_signal(POINTS, mechanism, rng) for _ in range(2000)])
    ours = draws_of_f(mechanism, POINTS, 2000)
    assert stats.ks_2samp(ours[:, 2] - ours[:, 3], theirs[:, 2] - theirs[:, 3]).pvalue > LEVEL


@pytest.mark.parametrize("mechanism", [*NONLINEAR, "logistic", "poisson"])
def test_a_model_is_a_fixed_function(mechanism):
    model = random_model(random_dag(12, seed=0), mechanism=mechanism, seed=0)
    X = model.sample(1500, seed=1, n_threads=1)
    assert_array_equal(
        pickle.loads(pickle.dumps(model)).sample(1300, seed=1, n_threads=2), X[:1300]
    )
    last = model.graph.causal_order()[-1]
    for row in 0, 300, 1499:
        forced = {node: X[row, node] for node in range(12) if node != last}
        assert model.sample(1500, do=forced, seed=1)[row, last] == X[row, last]


def test_do_changes_only_descendants():
    model = linear_model([[0, 2, 0], [0, 0, 3], [0, 0, 0]])
    before, after = model.sample(50, seed=0), model.sample(50, do={1: 7}, seed=0)
    assert_allclose(
        after, np.c_[before[:, 0], np.full(50, 7), before[:, 2] + 3 * (7 - before[:, 1])]
    )


@pytest.mark.parametrize("signal", [-2, 0.5, 3.3, 3.5, 9, 25])
def test_discrete_mechanisms_follow_their_laws(signal):
    def draw(mechanism):
        model = random_model(COLLIDER, mechanism=mechanism, weights=1, signs="positive", seed=0)
        return model.sample(100_000, do={"a": signal, "b": 0}, seed=0)[:, 2]

    assert (
        stats.binomtest(int(draw("logistic").sum()), 100_000, special.expit(signal)).pvalue > LEVEL
    )
    law, counts = stats.poisson(np.exp(signal)), draw("poisson")
    if signal > 20:
        assert stats.kstest((counts - law.mean()) / law.std(), "norm").pvalue > LEVEL
    else:
        smoothed = law.cdf(counts) - np.random.default_rng(0).random(100_000) * law.pmf(counts)
        assert stats.kstest(smoothed, "uniform").pvalue > LEVEL


def test_poisson_weights_are_negative_by_default():
    assert (simulate(30, 100, mechanism="poisson", seed=0)[1].to_scipy().data < 0).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mechanism": "poisson", "signs": "positive"}, r"node \d+ overflow"),
        ({"mechanism": "gp", "weights": (1, 3)}, "weights would be ignored"),
        ({"scaling": "dao", "weights": (1, 3)}, "weights would be ignored.*'iscm'"),
        ({"scaling": "uumc", "signs": "fair"}, "signs would be ignored"),
        ({"scaling": "squires", "noise_std": 2}, "noise_std would be ignored"),
        ({"mechanism": "logistic", "noise": "gumbel"}, "noise would be ignored"),
        ({"mechanism": "mlp", "scaling": "dao"}, "does not apply"),
        ({"mechanism": "gpadd"}, "'gp-add'"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ValueError, match=words):
        simulate(30, 100, seed=0, **options)


@pytest.mark.parametrize("do", [{"z": 1}, {"a": np.nan}, {"a": "1"}, [("a", 1)], {7: 1}])
def test_bad_interventions(do):
    with pytest.raises((ValueError, TypeError), match="do "):
        linear_model(COLLIDER).sample(5, do=do)
