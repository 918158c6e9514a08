import numpy as np
import pandas as pd
import pytest
from CausalDisco import analytics
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import exact
import varsort
from benchmarks.reference import sortability as reference
from varsort import Covariance, cev_sortability, node_scores, r2_sortability, simulate


@pytest.mark.parametrize(("d", "density"), [(12, 2), (40, 4), (90, 2)])
@pytest.mark.slow
def test_equal_causaldisco(d, density):
    for seed in range(4):
        X, graph = simulate(d, 300, edges_per_node=density, seed=seed)
        W = graph.to_numpy()
        assert_allclose(node_scores(X), X.var(0))
        assert_allclose(node_scores(X, "r2"), analytics.r2coeff(X.T), atol=1e-9)
        assert_array_equal(node_scores(X, "relatives"), analytics.rel_count_emp_hard(X))
        assert r2_sortability(X, graph) == pytest.approx(analytics.r2_sortability(X, W))
        assert cev_sortability(X, graph) == pytest.approx(analytics.snr_sortability(X, W))
        assert varsort.relatives_sortability(X, W) == pytest.approx(
            analytics.relatives_sortability(X, W)
        )


@pytest.mark.parametrize("measure", ["path_lengths", "all_paths", "ancestors", "edges"])
@pytest.mark.parametrize("d", [20, 700])
@pytest.mark.slow
def test_every_measure_on_data_and_on_a_covariance(measure, d):
    X, graph = simulate(d, 800, seed=1)
    W = graph.to_numpy()
    scores = {
        "r2": reference.r2_scores(X),
        "cev": reference.cev_scores(X, W),
        "relatives": reference.relatives_scores(X),
    }
    for name, values in scores.items():
        expected = reference.sortability(values, W, measure, tol=0)
        for given in X, Covariance(np.cov(X.T), 800):
            assert getattr(varsort, f"{name}_sortability")(
                given, graph, measure=measure
            ) == pytest.approx(expected)
    assert_allclose(node_scores(X, "cev", graph=graph), scores["cev"], atol=1e-10)


@pytest.mark.parametrize("n", [3, 4, 5, 10, 100, 10**4, 10**9])
def test_the_critical_correlation(n):
    t = stats.t.ppf(0.975, n - 2)
    critical = t / np.sqrt(t * t + n - 2)
    for factor, count in (1 - 1e-8, 1), (1 + 1e-8, 2):
        r = critical * factor
        assert node_scores(Covariance([[1, r], [r, 1]], n), "relatives")[0] == count


@pytest.mark.parametrize(
    ("folder", "graph", "r2", "cev", "sid"),
    [
        ("sachs_853", "graph", 0.820513, 0.974359, 46),
        ("sachs_7466", "graph", 0.512821, 0.948718, 46),
        ("sachs_7466", "graph_tetrad20", 0.627273, 0.809091, 75),
        ("ecoli70", "graph", 0.372372, 0.780781, 990),
        ("syntren", "graph", 0, 1, 87),
    ],
)
def test_known_answers(public_data, folder, graph, r2, cev, sid):
    X, edges = (pd.read_csv(public_data / folder / f"{name}.csv") for name in ("data", graph))
    assert (round(r2_sortability(X, edges), 6), round(cev_sortability(X, edges), 6)) == (r2, cev)
    assert varsort.sid(edges, varsort.sortnregress(X)) == sid


def test_scores_that_crowd_at_one_keep_their_order():
    X, graph = simulate(56, 200, edges_per_node=25, seed=0)
    with exact.localcontext(prec=exact.DIGITS):
        swept = exact.centred_gram(X)
        totals = swept.diagonal().copy()
        for j in range(56):
            exact.sweep(swept, j, 1)
        log_inflations = np.log((-swept.diagonal() * totals).astype(float))
    assert log_inflations.max() > np.log(1e16)
    assert r2_sortability(X, graph) == varsort.sortability(log_inflations, graph)


@pytest.mark.parametrize("order", ["r2", "relatives"])
def test_sortnregress_by_each_score(order):
    X, _ = simulate(25, 500, seed=0)
    scores = node_scores(X, order)
    assert varsort.sortnregress(X, order=order, seed=0) == varsort.sortnregress(
        X, scores=scores, seed=0
    )
    assert (
        np.diff(scores[varsort.sortnregress(X, order=f"-{order}", full_output=True)[1]["order"]])
        <= 0
    ).all()


def test_refusals():
    X, graph = simulate(10, 10, seed=0)
    with pytest.raises(ValueError, match="more rows than columns"):
        r2_sortability(X, graph)
    with pytest.raises(ValueError, match="parents, and X has only 3 rows"):
        cev_sortability(X[:3], graph)
    with pytest.raises(ValueError, match="needs the graph"):
        node_scores(X, "cev")
    with pytest.raises(ValueError, match="only the score 'cev'"):
        node_scores(X, graph=graph)
    with pytest.raises(ValueError, match="column 2 of X is a linear function of column 0"):
        node_scores(X[:, [0, 1, 0]], "r2")
