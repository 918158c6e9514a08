import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import varsort
from varsort import balanced_model, node_scores, simulate


@pytest.mark.parametrize(("d", "k"), [(6, 1), (10, 2), (20, 4), (33, 1.5), (50, 2)])
def test_a_model_has_its_edges_none_weak_and_unit_variances(d, k):
    model = balanced_model(d, k, seed=d)
    assert (model.graph.n_edges, model.graph.is_dag()) == (round(k * d), True)
    assert min(abs(weight) for *_, weight in model.graph.edges()) >= 0.2
    assert_allclose(model.variances(), 1)
    assert model.imbalance == abs(next(iter(model.imbalances.values())))
    assert "imbalance" in repr(model)


def test_a_seed_gives_the_stored_model_on_every_instruction_set():
    stored = json.loads((Path(__file__).parents[1] / "stored" / "balanced_v1.json").read_text())
    for noise, edges in stored.items():
        assert_allclose(balanced_model(20, noise=noise, seed=7).graph.edges(), edges, atol=1e-9)


def test_simulate_is_the_model_and_its_sample():
    X, graph = simulate(12, 300, kind="balanced", noise="laplace", seed=3)
    model = balanced_model(12, noise="laplace", n_samples=300, seed=3)
    assert graph == model.graph
    assert_array_equal(X, model.sample(300, seed=3))
    opened = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
    assert_array_equal(opened.sample(300, seed=3), X)
    assert opened.imbalances == model.imbalances
    shapes = {str(sorted((balanced_model(12, seed=seed).graph != 0).sum(0))) for seed in range(10)}
    assert len(shapes) > 5


@pytest.mark.parametrize(("noise", "kurtosis"), [("exponential", 6), ("uniform", -1.2)])
@pytest.mark.slow
def test_each_noise_has_its_share_of_the_shape(noise, kurtosis):
    model = balanced_model(10, noise=noise, seed=0)
    X = model.sample(400_000, seed=0)
    noises = X - X @ model.graph.to_numpy()
    assert_allclose(noises.std(0), model.noise_std, rtol=0.01)
    assert_allclose(stats.kurtosis(noises), kurtosis * model.noise_shares**2, rtol=0.1, atol=0.03)
    assert 0.3 <= model.noise_shares.min() < model.noise_shares.max() <= 1


def test_the_imbalance_agrees_with_a_plain_computation():
    model = varsort.random_model(
        varsort.random_dag(40, kind="sf", seed=0), scaling="balanced", seed=0
    )
    correlations = np.asarray(model.covariance().matrix)
    sources, targets, _ = np.array(model.graph.edges()).T.astype(int)
    for name, values in {
        "R²": node_scores(model.covariance(), "r2"),
        "sum of squared correlations": (correlations**2).sum(0),
    }.items():
        blur = 0.25 * abs(values - values.mean()).mean() + 1e-4
        expected = np.clip((values[targets] - values[sources]) / blur, -1, 1).mean()
        assert model.imbalances[name] == pytest.approx(expected, abs=1e-3)


def test_balanced_weights_keep_the_graph_and_say_what_is_left():
    graph = varsort.Graph(varsort.random_dag(30, seed=0), [f"v{i}" for i in range(30)])
    model = varsort.random_model(graph, scaling="balanced", noise="gumbel", seed=0)
    assert (varsort.shd(graph, model.graph), model.graph.names) == (0, graph.names)
    assert model.imbalance > 2 * balanced_model(30, seed=0).imbalance
    assert pickle.loads(pickle.dumps(model)).graph == model.graph
    assert varsort.random_model(graph, seed=0).imbalance is None
    assert varsort.random_model(0 * graph, scaling="balanced").imbalance == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: balanced_model(3, 1), "3 nodes cannot be balanced"),
        (lambda: balanced_model(10, 4), "at most 2.7"),
        (lambda: balanced_model(100, 8), "at most 5"),
        (lambda: balanced_model(20, 0), "at least 3 edges"),
        (lambda: balanced_model(10**6), "at most 1000 nodes"),
        (lambda: balanced_model(20, noise="cauchy"), "noise must be"),
        (lambda: simulate(20, 50, kind="balanced", scaling="iscm"), "would ignore"),
        (lambda: simulate(20, 50, kind="balanced", weights=(1, 2)), "would ignore"),
        (lambda: simulate(20, 50, scaling="balanced", weights=(1, 2)), "would be ignored"),
        (lambda: simulate(20, 50, scaling="balanced", mechanism="mlp"), "does not apply"),
        (lambda: varsort.random_dag(20, kind="balanced"), "together with its weights"),
        (lambda: varsort.benchmark({"kind": "balanced", "n_nodes": 4}), "cannot be balanced"),
    ],
)
def test_what_cannot_be_balanced_is_an_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()
