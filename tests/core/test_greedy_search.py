import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.reference import regression
from varsort import Covariance, greedy_search, simulate, standardize


def rss(X, target, parents):
    X = X - X.mean(0)
    return np.linalg.qr(X[:, [*parents, target]], mode="r")[-1, -1] ** 2


@pytest.mark.parametrize("score", ["mse", "relative_mse"])
@pytest.mark.parametrize(("d", "density", "n"), [(8, 2, 200), (12, 1, 9), (24, 11, 200)])
@pytest.mark.slow
def test_each_step_is_the_best_by_brute_force(score, d, density, n):
    weights = (1, 4) if density > 4 else (0.5, 2)
    X, _ = simulate(d, n, edges_per_node=density, weights=weights, seed=1)
    graph, info = greedy_search(X, score=score, seed=0, full_output=True)
    assert info["used_qr"] or density < 4
    parents, reaches = [[] for _ in range(d)], np.eye(d, dtype=bool)

    def gains(j):
        before, result = rss(X, j, parents[j]), np.zeros(d)
        for i in set(range(d)) - {j, *parents[j]} if len(parents[j]) < n - 2 else ():
            after = rss(X, j, [*parents[j], i])
            if n * np.log(before / after) > np.log(n):
                result[i] = (before - after) / n / (1 if score == "mse" else X[:, j].var())
        return result

    table = np.array([gains(j) for j in range(d)])
    for source, target, value in info["insertions"]:
        assert table[target, source] == pytest.approx(table[~reaches].max(), 1e-4)
        assert table[target, source] == pytest.approx(value, 1e-4)
        parents[target].append(source)
        reaches[reaches[:, source]] |= reaches[target]
        table[target] = gains(target)
    assert not table[~reaches].any()
    assert graph.is_dag()


def test_equals_the_reference():
    X, _ = simulate(70, 500, seed=2)
    inserted, W = regression.greedy_search(X)
    for given in X, Covariance(np.cov(X.T), 500):
        assert_allclose(greedy_search(given).to_numpy(), W, atol=1e-8)
    first = greedy_search(X, max_edges=5).edges()
    assert {edge[:2] for edge in first} == set(inserted[:5])


def test_relative_mse_ignores_scale_and_breaks_ties_from_the_seed():
    X, _ = simulate(20, 500, seed=3)
    edges = greedy_search(X, score="relative_mse", seed=1) != 0
    assert_array_equal(
        greedy_search(X * np.logspace(-8, 8, 20), score="relative_mse", seed=1) != 0, edges
    )
    assert_array_equal(greedy_search(standardize(X), seed=1) != 0, edges)
    firsts = {
        greedy_search(X, score="relative_mse", max_edges=1, seed=s).edges()[0][:2]
        for s in range(20)
    }
    assert firsts == {pair[::-1] for pair in firsts}
    assert len(firsts) == 2


def test_degenerate_columns_are_named():
    frame = pd.DataFrame(simulate(5, 100, seed=1)[0], columns=list("abcde"))
    with pytest.raises(ValueError, match=r"(?=.*'z')(?=.*'b')"):
        greedy_search(frame.assign(z=2 * frame.b))
    with pytest.raises(ValueError, match="constant in column 'z'"):
        greedy_search(frame.assign(z=2))
