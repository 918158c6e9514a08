"""Audits that sample their targets and items."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import varsort
from benchmarks.sampling_calibration import cliques, simulated, target_errors
from varsort import Graph, _core, audit, simulate
from varsort._cli import main

RUN = (0, None, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "make", [simulated(300, 101), partial(cliques, d=120, size=60, n=300)], ids=["sparse", "dense"]
)
def test_sampled_figures_are_unbiased_and_their_intervals_hold(make):
    for errors, covers in target_errors(make, 48, n_runs=30).values():
        assert covers.mean() > 0.85
        assert abs(errors.mean()) < errors.std() / 2


@pytest.mark.slow
def test_the_interval_of_shd_allows_for_rare_nodes_with_many_edges():
    d, n_parents = 240, 20
    truth = np.tri(d, k=n_parents, dtype=bool) & ~np.tri(d, dtype=bool)
    X = np.random.default_rng(0).normal(size=(1000, d))
    # Only these nodes depend on their parents, and many samples hold none of them.
    for node in range(30, d, 30):
        X[:, node] += X[:, truth[:, node]].sum(axis=1) / 2

    def in_true_order(n_targets, seed):
        report = audit(X, truth, notears=False, n_targets=n_targets, seed=seed)
        return next(one for one in report.results if one.method == "true order")

    exact = in_true_order(d, seed=0).shd
    intervals = [in_true_order(32, seed).intervals["shd"] for seed in range(40)]
    assert np.mean([low <= exact <= high for low, high in intervals]) >= 0.9


@pytest.mark.parametrize("is_cyclic", [False, True])
def test_counts_over_nearly_all_targets_are_those_of_compare(is_cyclic):
    X, truth = simulate(120, 400, seed=0)
    if is_cyclic:
        turned = [(target, source, 1) for source, target, _ in truth.edges()[::4]]
        truth = Graph.from_edges(truth.edges() + turned, 120)
    exact, sampled = (audit(X, truth, notears=False, n_targets=count) for count in (120, 119))
    one, whole = (report.result("random order") for report in (sampled, exact))
    assert (one.n_targets, whole.n_targets, one.sid) == (119, None, None)
    for name in "shd", "precision", "recall", "f1", "skeleton_f1":
        assert getattr(one, name) == pytest.approx(getattr(whole, name), rel=0.02)


@pytest.mark.parametrize("measure", ["path_lengths", "ancestors", "edges"])
@pytest.mark.parametrize("kind", ["er", "sf", "sf-out", "chain"])
def test_a_sample_of_items_estimates_the_sortability(kind, measure):
    graph = varsort.random_dag(600, kind=kind, seed=0)
    scores = np.argsort(graph._parts.core.causal_order()) + np.random.default_rng(0).normal(
        0, 200, 600
    )
    exact, found = varsort.sortability(scores, graph, measure=measure), []
    for seed in range(200):
        sample = _core.sample_items(graph._parts.core, measure, 200, seed, RUN)
        options = _core.ResamplingOptions(measure=measure, n_draws=1, seed=0, sample=sample)
        test = _core.permutation_test(scores, graph._parts.core, options, RUN)
        found.append((test.sortability, test.interval[0] <= exact <= test.interval[1]))
    mean, coverage = np.mean(found, axis=0)
    # Four standard errors each.
    assert mean == pytest.approx(exact, abs=0.012)
    assert coverage > 0.89


def test_a_test_on_sampled_items_keeps_its_level():
    graph, p_values = varsort.random_dag(600, kind="sf-out", seed=0)._parts.core, []
    for seed in range(400):
        sample = _core.sample_items(graph, "path_lengths", 200, seed, RUN)
        options = _core.ResamplingOptions(
            measure="path_lengths", n_draws=99, seed=seed, sample=sample
        )
        scores = np.random.default_rng(seed).random(600)
        p_values.append(_core.permutation_test(scores, graph, options, RUN).p_value)
    assert 0.015 < np.mean(np.array(p_values) <= 0.05) < 0.085


@pytest.mark.slow
def test_good_orders_stay_exact_while_slow_ones_are_sampled():
    X, truth = simulate(520, 1000, edges_per_node=5, seed=0)
    report = audit(X, truth, learners={"class": varsort.cpdag(truth)})
    assert report.result("random order").n_targets < 520
    assert report.result("sortnregress, variance").shd == varsort.shd(
        truth, varsort.sortnregress(X)
    )
    assert "sample of" in report.verdict[-1]
    assert "no game could be scored" not in str(report.verdict)


@pytest.mark.slow
def test_a_wide_benchmark_gets_a_verdict_without_a_square_matrix(tmp_path, monkeypatch, capsys):
    X, truth = simulate(12_000, 60, seed=0)
    report = audit(X, truth, n_targets=300, learners={"exact": truth}, n_threads=1)
    assert report.gameable
    assert report.result("exact").shd == 0
    low, high = report.findings["scale"].interval
    assert low - 0.003 < varsort.varsortability(X, truth) < high + 0.003
    assert report.cev_sortability == pytest.approx(varsort.cev_sortability(X, truth), abs=0.02)
    for name in "r2", "relatives", "conditional_variance", "curvature":
        assert "not tested" in report.findings[name].note
    assert "about" in report.verdict[1]
    assert "~" in str(report)
    assert "(±" in report.details()
    assert audit(varsort.standardize(X), truth, n_targets=300).gameable is None

    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)
    varsort.write_graph(truth, "g.npz")
    command = "audit x.npy g.npz --targets 300 --json --html page.html"
    assert main(command.split()) == 0
    stored = json.loads(capsys.readouterr().out)
    assert stored["findings"] == report.to_dict()["findings"]
    assert varsort.Audit.from_dict(stored).best_game.intervals == report.best_game.intervals


def test_a_suite_of_wide_data_sets_keeps_no_correlations(monkeypatch):
    monkeypatch.delattr(_core, "correlations")
    suite = varsort.audit_suite([simulate(600, 60, seed=seed) for seed in range(3)], n_targets=100)
    assert suite.gameable
    assert not suite.failures
    assert "100 target nodes" in suite.verdict[-1]


@pytest.mark.slow
def test_a_suite_shows_its_sampling_error():
    pairs = [simulate(600, 100, seed=seed) for seed in range(3)]
    exact, sampled = (varsort.audit_suite(pairs, n_targets=count) for count in (600, 32))
    low, high = sampled.findings["scale"].gain_interval
    assert high - low > 0.1
    assert low - 0.05 < exact.findings["scale"].gain < high + 0.05
    assert sampled.best_game.n_targets == 32
    assert "~" in str(sampled)


def test_a_method_meets_an_exact_bar_whatever_the_sample():
    X, truth = simulate(600, 100, seed=0)
    assert audit(X, truth, learners={"mine": truth}, n_targets=32).best_game.n_targets is None


def test_edges_that_go_by_name_allow_shuffled_columns():
    X, truth = simulate(5, 200, seed=0)
    names = list("abcde")
    mine = {"name": "notears", "required": [("a", "b")]}
    report = audit(pd.DataFrame(X, columns=names), Graph(truth, names), learners={"mine": mine})
    assert report.result("mine", "shuffled").is_scored


def test_too_few_targets_are_refused():
    with pytest.raises(ValueError, match="n_targets must be at least 32"):
        audit(*simulate(10, 100, seed=0), n_targets=5)
