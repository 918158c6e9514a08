import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import gmean
from sklearn.linear_model import Lasso

import varsort
from benchmarks.compare_notears import beside_stored_baseline
from benchmarks.notears_baseline import data_set, penalised_loss
from benchmarks.reference import continuous
from varsort import ConvergenceWarning, Covariance, Graph, golem, notears, shd, simulate

X, TRUTH = simulate(10, 1000, seed=0)


@pytest.mark.slow
def test_it_is_still_notears():
    runs = beside_stored_baseline()
    raw, standardized = runs[runs.standardized == 0], runs[runs.standardized == 1]
    # A rare run ends at rho_max just above h_tol, and the baseline's may too.
    assert (runs.our_h <= 1.001e-8).mean() > 0.98
    assert runs.our_h.max() < 1e-7
    feasible = runs[runs.our_h <= 1.001e-8]
    assert gmean(feasible.our_objective / feasible.objective) <= 1.01
    assert raw.our_shd.mean() <= raw.shd.mean() + 1
    assert standardized.our_shd.mean() == pytest.approx(standardized.shd.mean(), rel=0.1)
    assert standardized.our_shd.mean() > 8 * raw.our_shd.mean()


@pytest.mark.parametrize("loss", ["logistic", "poisson"])
@pytest.mark.slow
def test_the_other_losses_reach_the_baselines_minimum(loss):
    for seed in range(3):
        data, _ = data_set(10, seed, False, loss)
        _, info = notears(data, loss_type=loss, lambda1=0.05, full_output=True)
        theirs = penalised_loss(continuous.notears(data, 0.05, loss)[0], data, 0.05, loss)
        assert info["objective"] == pytest.approx(
            penalised_loss(info["weights"], data, 0.05, loss), 1e-6
        )
        assert info["objective"] <= 1.002 * theirs


def test_large_counts():
    rng = np.random.default_rng(0)
    counts = rng.poisson([3, 40, 500, 9000], (300, 4))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        graph, info = notears(counts, loss_type="poisson", full_output=True)
    assert graph.is_dag()
    assert info["objective"] < penalised_loss(np.zeros((4, 4)), counts, 0.1, "poisson") - 1000


def test_long_cycles_that_outlast_convergence_are_broken():
    n_dropped = 0
    for seed in range(20):
        graph, info = notears(data_set(20, seed, True)[0], full_output=True)
        assert_array_equal(graph.to_numpy(), continuous.prune(info["weights"]))
        n_dropped += len(info["dropped_edges"])
    assert n_dropped > 0


def test_info_describes_the_result():
    Z = varsort.standardize(simulate(20, 1000, seed=1)[0])
    graph, info = notears(Z, w_threshold=0.01, full_output=True)
    assert info["dropped_edges"]
    assert_array_equal(graph.to_numpy(), continuous.prune(info["weights"], 0.01))
    dropped = Graph.from_edges(info["dropped_edges"], 20)
    assert_array_equal(graph + dropped, np.where(abs(info["weights"]) >= 0.01, info["weights"], 0))
    assert info["h"] == pytest.approx(continuous.acyclicity(info["weights"])[0], abs=1e-13)
    assert info["objective"] == pytest.approx(penalised_loss(info["weights"], Z, 0.1))
    assert info["stop_reason"] == "converged"
    assert "L-BFGS" in info["inner_solver"]
    assert 1 < info["n_rounds"] < info["n_evaluations"]


def test_with_the_order_fixed_it_is_the_lasso():
    _, info = notears(X, forbidden=np.tril(np.ones((10, 10), bool)), full_output=True)
    for j in range(1, 10):
        lasso = Lasso(0.1, tol=1e-12, max_iter=10**6).fit(X[:, :j], X[:, j])
        assert_allclose(info["weights"][:, j], np.r_[lasso.coef_, np.zeros(10 - j)], atol=5e-3)


def test_forbidden_edges_in_every_form():
    names = list("abcdefghij")
    frame, pairs = pd.DataFrame(X, columns=names), [edge[:2] for edge in TRUTH.edges()[:2]]
    mask = Graph.from_edges(pairs, 10)
    expected, info = notears(frame, forbidden=pairs, full_output=True)
    assert [info["weights"][pair] for pair in pairs] == [0, 0]
    assert expected != notears(frame) == notears(frame, forbidden=[])
    for form in (
        set(pairs),
        np.array(pairs),
        [(names[i], names[j]) for i, j in pairs],
        mask,
        mask.to_scipy(),
        mask + np.eye(10),
        (mask != 0).tolist(),
        Graph(mask, names).to_pandas().iloc[::-1, ::-1],
    ):
        assert notears(frame, forbidden=form) == expected


def test_a_covariance_stands_in_for_the_data():
    # The two differ by rounding, which now and then leads to another minimum.
    data_sets = (simulate(10, 1000, seed=seed)[0] for seed in range(40))
    distances = [
        shd(notears(data), notears(Covariance(np.cov(data.T, bias=True), None)))
        for data in data_sets
    ]
    assert np.count_nonzero(distances) <= 2


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (X * 1e8, {}, "rho_max"),
        (X, {"max_iter": 1}, "max_iter"),
        (X, {"time_limit": 0}, "time_limit"),
        (X * np.r_[1e7, np.ones(9)], {}, "scale"),
        (X * 1e-8, {}, "found no edge"),
        (X * 0.005, {}, "found no edge"),
        (simulate(60, 300, edges_per_node=14, seed=0)[0], {"time_limit": 3}, "stopped short"),
    ],
)
@pytest.mark.slow
def test_stopping_short_warns_and_gives_a_dag(data, options, reason):
    with pytest.warns(ConvergenceWarning, match=reason):
        graph, info = notears(data, full_output=True, **options)
    assert graph.is_dag()
    assert np.isfinite([info["h"], info["objective"]]).all()


def test_hundreds_of_nodes():
    data, truth = simulate(200, 1000, edges_per_node=1, seed=0)
    graph, info = notears(data, full_output=True)
    assert info["h"] == pytest.approx(continuous.acyclicity(info["weights"])[0], abs=1e-12)
    assert info["h"] < 1e-6
    assert info["objective"] == pytest.approx(penalised_loss(info["weights"], data, 0.1))
    assert shd(truth, graph) < 40
    assert notears(data, n_threads=1) == graph


def test_a_harmless_end_at_rho_max_gives_no_warning():
    _, info = notears(X, rho_max=1e13, h_tol=1e-12, full_output=True)
    assert info["stop_reason"] == "rho_max"


@pytest.mark.parametrize("n_nodes", [10, 60])
def test_required_edges_stay_and_the_rest_is_built_around_them(n_nodes):
    data, truth = simulate(n_nodes, 1000, seed=0)
    Z, edges = varsort.standardize(data), [edge[:2] for edge in truth.edges()]
    guided = notears(Z, required=edges, w_threshold=0.1)
    assert varsort.compare(truth, guided).recall == 1 > varsort.compare(truth, notears(Z)).recall

    # Even an edge against the truth stays, and the solver, not the pruning, makes way for it.
    backward = [pair[::-1] for pair in edges[:3]]
    graph, info = notears(data, required=backward, full_output=True)
    assert all(graph[pair] != 0 == graph[pair[::-1]] for pair in backward)
    assert graph.is_dag()
    assert not info["dropped_edges"]


def test_required_edges_bear_no_penalty():
    graph = notears(X, required=[(0, 1)], lambda1=1e9, w_threshold=1e9)
    assert graph.edges() == [(0, 1, pytest.approx(np.polyfit(X[:, 0], X[:, 1], 1)[0], rel=1e-4))]
    assert notears(np.c_[X, np.ones(1000)], required=[(10, 0)])[10, 0] != 0


def test_a_constant_column_gets_no_edge():
    assert not notears(np.c_[X, np.ones(1000)])[10].any()


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([[0, 1], [1, 2], [0, 0]], {"loss_type": "logistic"}, "2 at row 1, column 1"),
        ([[0, 1], [1.5, 2], [0, 0]], {"loss_type": "poisson"}, "1.5 at row 1, column 0"),
        ([[0, -1], [1, 2], [0, 0]], {"loss_type": "poisson"}, "-1 at row 0"),
        (Covariance(np.eye(2), 9), {"loss_type": "logistic"}, "raw data"),
        (X, {"loss_type": "l1"}, "'l2'"),
        (X, {"lambda1": -1}, "lambda1"),
        (X, {"forbidden": [(0, 10)]}, "names 10"),
        (X, {"forbidden": np.zeros((9, 9))}, "9 nodes"),
        (X, {"required": [(0, 1), (1, 2), (2, 0)]}, "required edges needs a DAG.*cycle"),
        (X, {"required": [(0, 1)], "forbidden": [(0, 1)]}, "0 -> 1 is also forbidden"),
        (X, {"required": [(3, 3)]}, "self-loop"),
        (X * 1e100, {}, "rescale"),
    ],
)
def test_refusals(data, options, words):
    with pytest.raises(ValueError, match=words):
        notears(data, **options)


@pytest.mark.parametrize("equal_variances", [True, False])
def test_golem_follows_the_reference(equal_variances):
    graph, info = golem(X, equal_variances=equal_variances, n_steps=2000, full_output=True)
    expected = continuous.golem(X, equal_variances, 2000)
    # Adam hops across the kink of the l1 term by about its rate, 1e-3, in each step.
    assert_allclose(info["weights"], expected, atol=5e-3)
    assert_array_equal(graph.to_numpy(), continuous.prune_golem(info["weights"]))
    lambda1, S = 0.02 if equal_variances else 0.002, np.cov(X.T, bias=True)
    value = continuous.golem_objective(info["weights"], S, equal_variances, lambda1)[0]
    assert info["objective"] == pytest.approx(value + equal_variances * 5 * np.log(10))


def test_golem_prunes_as_its_authors_do():
    graph, info = golem(varsort.standardize(X), n_steps=2000, w_threshold=0.02, full_output=True)
    assert_array_equal(graph.to_numpy(), continuous.prune_golem(info["weights"], 0.02))
    assert 0 < graph.n_edges < np.count_nonzero(continuous.prune(info["weights"], 0.02))
    assert graph.n_edges + len(info["dropped_edges"]) == np.sum(abs(info["weights"]) >= 0.02)


def test_golem_recovers_raw_data_only():
    assert shd(TRUTH, golem(X)) <= 2
    assert shd(TRUTH, golem(varsort.standardize(X))) > 10


def test_golem_backs_off_from_an_overflow():
    with pytest.warns(ConvergenceWarning, match="overflow"):
        graph, info = golem(X, learning_rate=1e4, full_output=True)
    assert graph.is_dag()
    assert np.isfinite(info["objective"])
