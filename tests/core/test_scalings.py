import daosim
import numpy as np
import pandas as pd
import pytest
from iscm.closed_form_data_generator import get_exact_covariance_for_alternate_standardization
from iscm.graph_utils import Graph as IscmGraph
from iscm.heuristic_data_generator import generate_data_mooij, generate_data_squires
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import varsort
from benchmarks.reference import simulate as reference
from varsort import linear_model, random_dag, random_model

LEVEL = 1e-4
SCALINGS = ["raw", "harmonized", "iscm", "squires", "uumc", "dao"]
DAG = random_dag(12, 3, seed=0)


def test_the_covariance_of_the_unit_chain():
    assert_array_equal(
        linear_model(np.eye(3, k=1)).covariance().matrix, [[1, 1, 1], [1, 2, 2], [1, 2, 3]]
    )


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("kind", ["er", "sf", "chain"])
def test_exact_moments_equal_the_formula_and_the_sample(scaling, kind):
    model = random_model(
        random_dag(30, kind=kind, seed=1), scaling=scaling, noise="uniform", seed=1
    )
    S = model.covariance().matrix
    assert_allclose(S, reference.covariance(model.graph.to_numpy(), model.noise_std**2), atol=1e-9)
    assert_allclose(model.variances(), np.diag(S))
    errors = (np.cov(model.sample(100_000, seed=0).T) - S) / np.sqrt(
        np.outer(np.diag(S), np.diag(S))
    )
    assert abs(errors).max() < 5 * (2 / 100_000) ** 0.5
    if scaling not in ("raw", "harmonized"):
        assert_allclose(np.diag(S), 1)
        assert varsort.varsortability(model.covariance(), model.graph) == 0.5


def test_iscm_equals_its_authors_package():
    raw = random_model(DAG, noise_std=(0.5, 2), seed=0)
    model = random_model(DAG, noise_std=(0.5, 2), scaling="iscm", seed=0)
    graph = IscmGraph(weight_matrix=raw.graph.to_numpy())
    S, W, _ = get_exact_covariance_for_alternate_standardization(
        graph, dict(enumerate(raw.noise_std**2))
    )
    assert_allclose(model.graph.to_numpy(), W)
    assert_allclose(model.covariance().matrix, S, atol=1e-12)


@pytest.mark.parametrize("scaling", ["harmonized", "squires"])
def test_heuristics_equal_the_iscm_packages_samples(scaling):
    graph, rng = (
        IscmGraph(weight_matrix=random_model(DAG, seed=0).graph.to_numpy()),
        np.random.default_rng(0),
    )
    if scaling == "squires":
        X = generate_data_squires(graph, 200_000, rng)
    else:
        X = generate_data_mooij(graph, 200_000, False, rng)
    assert_allclose(
        np.cov(X.T), random_model(DAG, scaling=scaling, seed=0).covariance().matrix, atol=0.04
    )


def test_dao_equals_daosim_in_distribution():
    # With a path through all the other nodes after the two roots, both take the same order.
    W = np.eye(7, k=1)
    W[0, 1], W[0, 2], W[1, 4], W[2, 4], W[0, 6], W[3, 6] = 0, 1, 1, 1, 1, 1
    rng = np.random.default_rng(0)
    theirs = np.array([daosim.corr(W.T.astype(np.uint8), rng)[0] for _ in range(2000)])
    ours = np.array(
        [random_model(W, scaling="dao", seed=seed).covariance().matrix for seed in range(2000)]
    )
    for i, j in zip(*np.triu_indices(7, 1), strict=True):
        assert stats.ks_2samp(ours[:, i, j].round(12), theirs[:, i, j].round(12)).pvalue > LEVEL


def test_uumc_draws_uniformly_from_the_ball():
    def drawn(seed):
        model = random_model(np.triu(np.ones((4, 4)), 1), scaling="uumc", seed=seed)
        weights = model.graph[:3, 3]
        return weights / np.sqrt(weights @ weights + model.noise_std[3] ** 2)

    points = np.array([drawn(seed) for seed in range(3000)])
    radii = np.linalg.norm(points, axis=1)
    assert stats.kstest(radii**3, "uniform").pvalue > LEVEL
    assert stats.kstest(points[:, 1] / radii, stats.uniform(-1, 2).cdf).pvalue > LEVEL


@pytest.mark.parametrize("mechanism", ["mlp", "mim", "gp", "gp-add"])
def test_a_nonlinear_iscm_is_standardized_by_fixed_constants(mechanism):
    model = random_model(DAG, mechanism=mechanism, scaling="iscm", noise_std=(0.5, 2), seed=0)
    X = model.sample(20_000, seed=0)
    # The constants come from 16,384 rows, so both samples add an error of about 0.008.
    assert_allclose(X.mean(0), 0, atol=0.05)
    assert_allclose(X.std(0), 1, atol=0.05)
    assert_array_equal(model.sample(1, seed=0), X[:1])


@pytest.mark.parametrize("scaling", ["harmonized", "iscm", "squires", "uumc"])
@pytest.mark.parametrize("kind", ["er", "chain"])
@pytest.mark.slow
def test_large_models_stay_sparse(scaling, kind):
    variances = random_model(
        random_dag(200_000, kind=kind, seed=0), scaling=scaling, seed=0
    ).variances()
    assert variances.min() > 0.999
    assert scaling == "harmonized" or variances.max() < 1.001


def test_the_ecoli_network_explains_its_sample(public_data):
    X, edges, nodes = (
        pd.read_csv(public_data / "ecoli70" / f"{name}.csv") for name in ("data", "graph", "nodes")
    )
    model = linear_model(
        varsort.Graph(edges, X.columns), noise_std=nodes.set_index("node").noise_variance ** 0.5
    )
    assert_allclose(X.var(), model.variances(), rtol=5 * (2 / 1000) ** 0.5)


def test_learners_run_on_the_population():
    model = random_model(DAG, seed=0)
    order = model.graph.causal_order()
    learned = varsort.sortnregress(model.covariance(10**6), order=order, refit=True)
    assert_allclose(learned.to_numpy(), model.graph.to_numpy(), atol=1e-9)


def test_refusals():
    deep = random_model(random_dag(5000, kind="chain", seed=0), seed=0)
    for call in deep.variances, deep.covariance:
        with pytest.raises(ValueError, match=r"node \d+ overflow"):
            call()
    with pytest.raises(ValueError, match="only a linear model"):
        random_model(DAG, mechanism="mlp").covariance()
    with pytest.raises(MemoryError, match=r"8000\.00 GB"):
        random_model(random_dag(10**6, 0), scaling="dao")
