import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import gmean

import varsort
from benchmarks import dagma_baseline
from benchmarks.notears_baseline import data_set, penalised_loss
from benchmarks.reference import continuous
from varsort import ConvergenceWarning, Covariance, dagma, shd, simulate

X, TRUTH = simulate(10, 1000, seed=0)
may_end_early = pytest.mark.filterwarnings("ignore:DAGMA ended far")
BRIEF = {"warm_iter": 500, "max_iter": 500, "lr": 2e-3}


@pytest.mark.slow
def test_it_has_the_quality_of_the_authors_package():
    stored, runs = pd.read_csv(dagma_baseline.STORED, comment="#"), []
    for case in stored.itertuples():
        data, truth = data_set(case.d, case.seed, case.standardized)
        graph, info = dagma(data, full_output=True)
        assert graph.is_dag()
        assert info["objective"] == pytest.approx(penalised_loss(info["weights"], data, 0.03))
        runs.append((info["objective"], shd(truth, graph)))
    losses, distances = np.transpose(runs)
    assert gmean(losses / stored.loss) == pytest.approx(1, abs=0.002)
    assert np.mean(abs(distances - stored.shd)) < 0.5


@may_end_early
@pytest.mark.parametrize(("n_nodes", "rate"), [(10, 2e-3), (45, 3e-4)])
def test_it_follows_the_reference(n_nodes, rate):
    data, options = simulate(n_nodes, 1000, seed=0)[0], BRIEF | {"lr": rate}
    weights = dagma(data, full_output=True, **options)[1]["weights"]
    # Adam hops across the kink of the l1 term by about its rate in each step.
    assert_allclose(weights, continuous.dagma(data, **options), atol=0.02)


@may_end_early
def test_steps_that_leave_the_domain_are_handled_as_the_package_does():
    options = {"warm_iter": 6, "max_iter": 6, "lr": 0.4}
    weights = dagma(X, full_output=True, **options)[1]["weights"]
    assert_allclose(weights, continuous.dagma(X, **options), atol=1e-3)
    assert dagma(X, lr=1e6, w_threshold=0, warm_iter=20, max_iter=20).is_dag()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "options",
    [
        {"loss_type": "logistic"},
        {"T": 3, "s": [1.2], "mu_init": 2, "mu_factor": 0.3, "beta_1": 0.9, "beta_2": 0.99},
        {"include_edges": ((0, 1), (2, 3)), "exclude_edges": ((5, 4), (4, 5)), "lambda1": 0.3},
    ],
)
@pytest.mark.slow
def test_the_options_mean_what_they_do_in_the_package(options):
    pytest.importorskip("dagma.linear")
    data = data_set(10, 0, False, "logistic" if "loss_type" in options else "linear")[0]
    weights = dagma(data, full_output=True, **BRIEF, **options)[1]["weights"]
    assert_allclose(weights, dagma_baseline.run_package(data, **BRIEF, **options), atol=0.02)


def test_names_covariances_and_threads():
    frame = pd.DataFrame(X, columns=list("abcdefghij"))
    graph = dagma(frame)
    assert shd(varsort.Graph(TRUTH, frame.columns), graph) <= 2
    assert shd(graph, dagma(Covariance(frame.cov(ddof=0), None))) == 0
    banned = [edge[:2] for edge in graph.edges()]
    assert varsort.compare(graph, dagma(frame, exclude_edges=banned)).recall == 0
    wide = simulate(600, 200, seed=0)[0]
    options = {"T": 1, "max_iter": 3, "w_threshold": 0.00089}
    assert dagma(wide, n_threads=1, **options) == dagma(wide, n_threads=3, **options)


def test_a_scale_that_does_not_suit_it_is_explained():
    with pytest.warns(ConvergenceWarning, match="far from a DAG"):
        dagma(X * 300)
    with pytest.warns(ConvergenceWarning, match="found no edge"):
        dagma(X * 1e-4)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"loss_type": "poisson"}, "'l2' or 'logistic'"),
        ({"s": []}, "at least one"),
        ({"s": -1}, "s must be"),
        ({"beta_1": 1}, "beta_1"),
        ({"exclude_edges": [(0, 1)], "include_edges": [(0, 1)]}, "both included and excluded"),
        ({"T": 0}, "T must"),
        ({"exclude_edges": [(0, 10)]}, "exclude_edges names 10"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(ValueError, match=words):
        dagma(X, **options)
