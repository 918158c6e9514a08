"""The scores that audits play as games, and the core's other parts of an audit."""

import runpy
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LogisticRegression

import varsort
from benchmarks.reference import scores as reference
from varsort import Covariance, Graph, _core, node_scores, rescale, simulate, standardize

RUN = (0, None, None)


def moments(X):
    return _core.moments_of_data(X, RUN)


@pytest.mark.parametrize("score", reference.GAMES)
@pytest.mark.parametrize(("d", "n"), [(2, 50), (7, 30), (64, 300), (150, 700)])
def test_scores_equal_the_reference(score, d, n):
    X, _ = simulate(d, n, edges_per_node=min(d / 4, 2), noise="gumbel", noise_std=(0.5, 2), seed=d)
    X = X.round() if score == "entropy" else X
    for given in X, np.ascontiguousarray(X):
        assert_allclose(node_scores(given, score), getattr(reference, score)(X), atol=1e-9)


@pytest.mark.parametrize("score", reference.GAMES)
def test_a_score_is_an_order_of_sortnregress(score):
    X = simulate(20, 500, noise="exponential", seed=0)[0].round(1)
    values = node_scores(X, score)
    for name, sign in (score, 1), (f"-{score}", -1):
        order = varsort.sortnregress(X, order=name, full_output=True)[1]["order"]
        assert (np.diff(sign * values[order]) >= -1e-12).all()


@pytest.mark.parametrize("score", reference.GAMES)
@pytest.mark.parametrize("d", [2, 3, 30])
def test_the_order_of_the_columns_never_breaks_a_tie(score, d):
    X = standardize(simulate(d, 400, edges_per_node=min(d / 4, 2), seed=1)[0])
    order = np.roll(np.arange(d), 1)
    assert_allclose(node_scores(X[:, order], score), node_scores(X, score)[order], atol=1e-9)


@pytest.mark.parametrize("score", ["conditional_variance", "precision"])
@pytest.mark.parametrize("density", [2, 4])
def test_equal_noise_variances_give_the_exact_order(score, density):
    model = varsort.random_model(varsort.random_dag(40, density, seed=0), seed=0)
    assert varsort.sortability(node_scores(model.covariance(), score), model.graph) == 1


def test_conditional_variance_survives_residuals_that_correlations_lose():
    X, graph = simulate(100, 3000, edges_per_node=20, seed=0)
    assert X.var(0).max() > 1e15
    assert (
        varsort.sortability(node_scores(X, "conditional_variance"), graph, measure="edges") > 0.99
    )


def test_what_a_score_cannot_take_is_named():
    X = simulate(10, 100, seed=0)[0]
    for score in "kurtosis", "skewness", "entropy", "curvature":
        with pytest.raises(ValueError, match="needs the data"):
            node_scores(Covariance(np.cov(X.T), 100), score)
    for score in "precision", "blanket", "neighbours", "learned":
        with pytest.raises(ValueError, match="more rows than columns"):
            node_scores(X[:9], score)
    for score in set(reference.GAMES) - {"entropy"}:
        with pytest.raises(ValueError, match="constant in column 10"):
            node_scores(np.c_[X, np.ones(100)], score)
    assert np.isfinite(node_scores(X[:5], "conditional_variance")).all()


def test_kurtosis_sorts_iscm_with_exponential_noise_as_measured_elsewhere():
    pairs = [simulate(50, 1000, scaling="iscm", noise="exponential", seed=i) for i in range(20)]
    values = [varsort.sortability(node_scores(X, "kurtosis"), graph) for X, graph in pairs]
    assert np.mean(values) == pytest.approx(0.93, abs=0.03)


@pytest.mark.filterwarnings("ignore:'C' was deprecated")
def test_the_fit_of_weights_equals_scikit_learns():
    X, graph = simulate(100, 500, seed=0)
    rows = _core.rank_differences(_core.feature_ranks(moments(X), RUN), graph._parts.core)
    # Each row appears with both signs, which doubles the loss.
    model = LogisticRegression(C=1 / (2 * 0.7), fit_intercept=False, tol=1e-10, max_iter=1000)
    model.fit(np.r_[rows, -rows], np.repeat([1, 0], len(rows)))
    assert_allclose(
        _core.fit_weights(rows, [0] * rows.shape[1], 0.7, RUN), model.coef_[0], atol=1e-4
    )


@pytest.mark.slow
def test_the_shipped_weights_are_the_scripts():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "fit_learned.py"))
    assert_allclose(_core.shipped_weights(), script["fitted_weights"](), atol=0.005)


@pytest.mark.parametrize("noise", ["gauss", "uniform", "gumbel"])
def test_the_test_of_normality_equals_scipys(noise):
    X = simulate(5, 80, edges_per_node=1, noise=noise, seed=2)[0]
    expected = [min(1, 5 * test(X).pvalue.min()) for test in (stats.skewtest, stats.kurtosistest)]
    assert_allclose(_core.normality_test(moments(X), RUN), expected, rtol=1e-6)


ROUNDINGS = {
    "float32": lambda Z: Z.astype("f4"),
    "computed in float32": lambda Z: stats.zscore(np.ascontiguousarray(3 * Z + 1, "f4")),
    "float32 as text": lambda Z: (
        stats.zscore(np.ascontiguousarray(Z, "f4")).astype(str).astype(float)
    ),
    "3 decimals": lambda Z: Z.round(3),
    "4 decimals in float32": lambda Z: Z.round(4).astype("f4"),
    "6 digits": lambda Z: np.char.mod("%.6g", Z).astype(float),
    "10 decimals": lambda Z: Z.round(10),
    "12 digits": lambda Z: np.char.mod("%.12g", Z).astype(float),
    "a deviation of 15": lambda Z: (100 + 15 * Z).round(2),
}


@pytest.mark.parametrize("rounding", ROUNDINGS.values(), ids=ROUNDINGS)
@pytest.mark.parametrize("n", [100, 3000])
@pytest.mark.slow
def test_variances_tie_where_rounding_explains_their_difference(rounding, n):
    for seed in range(5):
        X, graph = simulate(40, n, seed=seed)
        assert varsort.varsortability(rounding(standardize(X)), graph) == 0.5


@pytest.mark.parametrize(("constant", "kind"), [(1e-8, "f8"), (1e-10, "f8"), (1e-4, "f4")])
def test_a_tiny_difference_that_survives_is_a_leak(constant, kind):
    X, graph = simulate(30, 1000, seed=0)
    leaky = ((X - X.mean(0)) / (X.std(0) + constant)).astype(kind)
    assert varsort.varsortability(leaky, graph) == varsort.varsortability(X, graph) > 0.98
    assert varsort.shd(graph, varsort.sortnregress(leaky)) == 5


@pytest.mark.parametrize("wanted", [0, 0.1, 0.5, 0.77, 1])
@pytest.mark.parametrize("prepare", [np.asarray, standardize])
def test_rescale_changes_only_the_units(wanted, prepare):
    X, graph = simulate(50, 200, seed=3)
    X = prepare(X)
    result = rescale(X, graph, wanted, seed=0)
    assert varsort.varsortability(result, graph) == pytest.approx(
        wanted, abs=0.01 * (0 < wanted < 1)
    )
    assert (result / X > 0).all()
    assert_allclose(result / X, np.broadcast_to(result[0] / X[0], X.shape))
    assert_array_equal(result, rescale(X, graph, wanted, seed=0))


def test_rescale_keeps_types_and_names():
    X, graph = simulate(6, 50, seed=0)
    names = list("abcdef")
    graph, frame = Graph(graph, names), pd.DataFrame(X, columns=names)[names[::-1]]
    for given in frame, pl.from_pandas(frame), Covariance(frame.cov(), 50):
        result = rescale(given, graph, 0)
        assert type(result) is type(given)
        assert varsort.varsortability(result, graph) == 0
    with pytest.raises(ValueError, match="from 0 to 1, got 2"):
        rescale(X, graph, 2)


@pytest.mark.parametrize("seed", range(30))
def test_a_causal_order_of_a_class_is_that_of_a_member(seed):
    dag = varsort.random_dag(12, 1.5, seed=seed)
    places = np.argsort(_core.random_causal_order(varsort.cpdag(dag)._parts.core, seed))
    member = ((dag + dag.T) != 0) & (places[:, None] < places)
    assert varsort.cpdag(member) == varsort.cpdag(dag)


@pytest.mark.parametrize("seed", range(30))
def test_only_edges_on_cycles_go_against_a_causal_order(seed):
    matrix = (np.random.default_rng(seed).random((15, 15)) < 0.12) & ~np.eye(15, dtype=bool)
    places = np.argsort(_core.random_causal_order(Graph(matrix)._parts.core, seed))
    assert varsort.sortability(places, matrix, measure="ancestors") == 1


def test_plays_equal_sortnregress_with_a_threshold():
    options = {"threshold": 0.3, "sid": True, "n_targets": None, "extends_sample": False, "seed": 0}
    X, graph = simulate(4, 100, edges_per_node=1, weights=(0.2, 1), noise_std=(0.2, 3), seed=0)
    orders = np.array(list(permutations(range(4))))
    plays = _core.play_orders(moments(X), graph._parts.core, orders, RUN, **options)
    for order, (_, play) in zip(orders.tolist(), plays, strict=True):
        for (_, figures, _), data, threshold in zip(
            play, (X, X, standardize(X)), (0, 0.3, 0.3), strict=True
        ):
            expected = varsort.compare(
                graph, varsort.sortnregress(data, order=order, threshold=threshold)
            )
            left_out = {"parent_aid", "ancestor_aid", "n_right_by_chance", "p_skeleton"}
            assert figures == {
                name: value for name, value in vars(expected).items() if name not in left_out
            }
    with pytest.raises(ValueError, match="each of the 4 nodes once"):
        _core.play_orders(moments(X), graph._parts.core, [[0, 1, 1, 2]], RUN, **options)
