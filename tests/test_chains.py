import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate

import varsort
from benchmarks.reference import sortability as reference
from varsort import chains


def test_the_figures_for_the_standard_weights():
    assert_allclose(
        [chains.rise_bound(k) for k in (1, 2, 5, 10, 20)],
        [0.667, 0.72, 0.82, 0.9, 0.96],
        atol=0.005,
    )
    assert round(chains.expected_log_weight(), 3) == 0.155
    # P(w v >= 1), by one integral.
    assert chains.rise_bound(2) == pytest.approx((3 - np.log(4)) / 2.25, abs=1e-7)


@pytest.mark.parametrize("weights", [(0.1, 2), (0, 3), (0.99, 1.01), (0.2, 0.9), (1, 2)])
def test_other_weights_against_simulation(weights):
    low, high = weights
    assert chains.expected_log_weight(weights) == pytest.approx(
        integrate.quad(np.log, low, high)[0] / (high - low)
    )
    sums = np.log(np.random.default_rng(0).uniform(low, high, (80, 100_000))).cumsum(0)
    for k in 1, 2, 3, 80:
        assert chains.rise_bound(k, weights) == pytest.approx((sums[k - 1] >= 0).mean(), abs=0.007)


@pytest.mark.parametrize("d", [2, 10, 60])
def test_expected_varsortability_and_its_bound(d):
    expected = chains.expected_varsortability(d, seed=0)
    assert expected == pytest.approx(
        reference.chain_varsortability(d, 10_000, np.random.default_rng(0)), abs=0.005
    )
    bound = np.average([chains.rise_bound(k) for k in range(1, d)], weights=np.arange(d - 1, 0, -1))
    assert chains.varsortability_bound(d) == pytest.approx(bound)
    assert bound < chains.expected_varsortability(d, noise_variance=(0.4, 0.8), seed=0)


def test_long_chains_do_not_overflow():
    assert (
        chains.expected_varsortability(20_000, n_repetitions=3)
        > chains.varsortability_bound(20_000) - 1e-3
        > 0.99
    )
    with pytest.raises(ValueError, match=r"node \d+ overflow"):
        chains.profile(20_000, n_repetitions=3)


def test_the_profile_follows_the_recursion():
    variance, share = chains.profile(5, weights=2, noise_variance=3, n_repetitions=2)
    assert_allclose(variance, [[3, 15, 63, 255, 1023]] * 2)
    assert_allclose(share, 1 - 3 / variance, atol=1e-15)


@pytest.mark.parametrize(
    ("d", "rule", "percentages"),
    [
        (3, "variance", (97.6, 50, 84.0)),
        (3, "coefficients", (61.6, 73.1, 56.6)),
        (10, "variance", (99.4, 50, 80.1)),
        (10, "coefficients", (93.8, 96.7, 68.7)),
    ],
)
@pytest.mark.slow
def test_orientation_accuracy(d, rule, percentages):
    """The figures come from an independent simulation, to within 0.5."""
    for scaling, expected in zip(("raw", "standardized", "harmonized"), percentages, strict=True):
        options = {"noise_std": (0.5, 2), "scaling": scaling, "n_repetitions": 200_000, "seed": 0}
        assert 100 * chains.orientation_accuracy(d, rule, **options) == pytest.approx(
            expected, abs=0.7
        )


def test_orient_on_data():
    X = varsort.random_model(np.eye(10, k=1), weights=1.2, seed=0).sample(100_000, seed=0)
    assert (chains.orient(X), chains.orient(X[:, ::-1])) == (1, -1)
    Z = varsort.standardize(X)
    assert (chains.orient(Z, "coefficients"), chains.orient(Z[:, ::-1], "coefficients")) == (1, -1)
    assert {chains.orient(Z, seed=seed) for seed in range(20)} == {1, -1}
