"""Each statistical rule under its null, and the power of the verdict.

benchmarks/calibration.py does the same over more runs.
"""

from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.multitest import multipletests

import varsort
from benchmarks.calibration import quick, random_units, standardized, suite, symmetric, unrelated
from varsort import simulate
from varsort._audit import inference

pytestmark = pytest.mark.slow


def assert_rare(alarms):
    assert sum(alarms) <= stats.binom.ppf(0.995, len(alarms), 0.05)


@pytest.mark.parametrize(
    ("make", "name"),
    [(lambda seed, d: simulate(d, 1000, seed=seed), "column_order"), (random_units, "scale")],
)
def test_a_random_order_rarely_passes(make, name):
    findings = [quick(*make(seed, 30), seed).findings[name] for seed in range(200)]
    assert_rare([one.p_value <= 0.05 for one in findings])
    assert_rare([one.beats_random for one in findings])
    assert sum(one.gameable for one in findings) <= 5
    assert abs(np.mean([one.gain for one in findings])) < 0.1


@pytest.mark.parametrize("make", [symmetric, unrelated])
def test_the_verdict_rarely_errs(make):
    reports = [quick(*make(seed, 30), seed) for seed in range(150)]
    assert_rare([one.gameable is True for one in reports])
    assert_rare([any((f.p_edges or 1) <= 0.05 for f in one.findings.values()) for one in reports])


def test_correlated_sampling_errors_do_not_pass_for_a_noise_that_gives_the_order_away():
    reports = [quick(*simulate(30, 500, kind="chain", seed=seed)) for seed in range(100)]
    for name in "kurtosis", "skewness", "curvature":
        assert_rare([one.findings[name].p_value <= 0.05 for one in reports])


def test_a_suites_tests_rarely_err():
    reports = [suite([symmetric(6 * seed + i, 30) for i in range(6)], seed) for seed in range(60)]
    assert_rare([one.gameable is True for one in reports])
    assert_rare([one.findings["learned"].p_value <= 0.05 for one in reports])


def test_data_sets_with_one_graph_count_once():
    alarms = []
    for seed in range(40):
        model = varsort.random_model(varsort.random_dag(25, seed=seed), seed=seed)
        pairs = [(model.sample(200, seed=i), model.graph) for i in range(6)]
        alarms.append(suite(pairs).findings["column_order"].p_value <= 0.05)
    assert_rare(alarms)


@pytest.mark.parametrize("n_draws", [10, 39, 199])
def test_beating_a_random_order_has_half_the_level(n_draws):
    draws = np.random.default_rng(0).normal(size=(20_000, n_draws + 1))
    rate = np.mean([inference.beats_random(row[0], row[1:]) for row in draws])
    assert 0.013 < rate < 0.029


def test_the_best_games_are_as_strong_as_those_known():
    raw = [quick(*simulate(50, 1000, seed=seed)) for seed in range(20)]
    unitless = [quick(*standardized(seed)) for seed in range(20)]
    assert all(one.gameable for one in raw + unitless)
    assert np.mean([one.best_game.f1 for one in raw]) >= 0.97
    assert np.mean([one.best_game.f1 for one in unitless]) >= 0.70
    assert suite(map(standardized, range(20))).gameability >= 0.72


def test_small_graphs_are_flagged_or_left_open():
    verdicts = [quick(*simulate(10, 1000, edges_per_node=1, seed=i)).gameable for i in range(100)]
    assert verdicts.count(True) >= 60
    assert False not in verdicts
    tiny = suite([simulate(5, 1000, edges_per_node=1, seed=seed) for seed in range(30)])
    assert tiny.gameable is True
    assert {one.gameable for one in tiny.audits} == {None}


def test_enough_data_clear_a_benchmark_without_a_pattern():
    report = suite(map(symmetric, range(40)))
    assert report.gameable is False
    assert report.verdict[0].startswith("Not gameable")


def test_p_values_equal_enumeration_and_holms_rule():
    data, truth = simulate(6, 200, edges_per_node=1.5, seed=2)
    report = quick(data, truth)
    null = np.array([varsort.sortability(scores, truth) for scores in permutations(range(6))])
    for name in "scale", "r2", "column_order":
        finding = report.findings[name]
        exact = (abs(null - 0.5) >= abs(finding.sortability - 0.5) - 1e-12).mean()
        error = 4 * (exact * (1 - exact) / 999) ** 0.5 + 0.002
        assert finding.p_value == pytest.approx(exact, abs=error)
    tested = [one for one in report.findings.values() if one.p_value is not None]
    expected = multipletests([one.p_value for one in tested], method="holm")[1]
    assert_allclose([one.p_adjusted for one in tested], expected)


def test_the_weighted_correction_holds_its_level():
    p_values = np.random.default_rng(0).random((4000, 4))
    assert_rare([min(inference.holm(row, [6, 4, 1, 1])) <= 0.05 for row in p_values])
    assert_allclose(inference.holm([0.02, 0.01], [3, 1]), [0.02 * 4 / 3] * 2)


def test_a_mean_and_its_test_equal_scipys():
    values = np.random.default_rng(0).normal(0.3, size=12)
    found, expected = inference.mean_of(values, range(12)), stats.ttest_1samp(values, 0)
    assert found.p_value == pytest.approx(expected.pvalue)
    assert_allclose(found.interval, expected.confidence_interval())
    assert_allclose(
        inference.mean_of(np.repeat(values, 3), np.repeat(range(12), 3)).interval, found.interval
    )


def test_the_interval_of_a_ratio_covers():
    rng, misses = np.random.default_rng(0), []
    for _ in range(1000):
        below = rng.normal(0.7, 0.1, 15)
        low, high = inference.ratio_of_means(
            rng.normal(0.6 * below, 0.1), below, range(15)
        ).interval
        misses.append(not low <= 0.6 <= high)
    assert 30 < sum(misses) < 70


@pytest.mark.parametrize("weights", [(0.5, 2), (0.1, 0.4)])
def test_the_bounds_hold_the_populations_varsortability(weights):
    misses, widths = [], []
    for seed in range(40):
        model = varsort.random_model(varsort.random_dag(30, seed=seed), weights=weights, seed=seed)
        low, high = quick(model.sample(5000, seed=seed), model.graph).varsortability_bounds
        misses.append(not low <= varsort.varsortability(model.covariance(), model.graph) <= high)
        widths.append(high - low)
    assert_rare(misses)
    assert np.mean(widths) < 0.4


def test_the_bounds_hold_where_many_variances_barely_rise():
    graph = varsort.Graph.from_edges([(i, i + 1, 0.01) for i in range(0, 40, 2)], 40)
    samples = (varsort.linear_model(graph).sample(300, seed=seed) for seed in range(40))
    assert_rare([quick(X, graph).varsortability_bounds[1] < 1 for X in samples])
