import warnings

import numpy as np
import pandas as pd
import pytest
from CausalDisco.baselines import sort_regress
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hadamard

import exact
import varsort
from benchmarks.reference import regression
from varsort import Covariance, simulate, sortnregress

NOISES = ["gauss", "exponential", "gumbel", "uniform", "laplace"]


def varied_data(seed, sizes):
    rng = np.random.default_rng(seed)
    d = int(rng.choice(sizes))
    kind = ["er", "sf", "sf-out", "er", "chain"][seed % 5]
    density = 1 if kind == "chain" else min(int(rng.choice([1, 2, 4])), (d - 1) // 2)
    n = int(rng.choice([np.ceil(1.2 * d) + 1, 3 * d, 1000]))
    noise = NOISES[seed // 5 % 5]
    return simulate(
        d, n, edges_per_node=density, kind=kind, noise=noise, noise_std=(0.5, 2), seed=seed
    )[0]


def causaldisco(X, scores):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return sort_regress(X, scores)


def assert_same_weights(ours, theirs, atol=1e-6):
    assert_array_equal(ours != 0, theirs != 0)
    assert_allclose(np.asarray(ours), np.asarray(theirs), rtol=0, atol=atol)


def assert_causaldisco_or_better(X, scores):
    """Where a node's parents differ from CausalDisco's, exact arithmetic must side with ours."""
    ours, theirs = sortnregress(X, scores=scores).to_numpy(), causaldisco(X, scores)
    disputed = np.flatnonzero((((ours != 0) != (theirs != 0)) | (abs(ours - theirs) > 1e-6)).any(0))
    order = np.argsort(scores).tolist()
    gram = exact.centred_gram(X) if len(disputed) else None
    for target in disputed:
        before = order[: order.index(target)]
        assert_same_weights(ours[before, target], exact.adaptive_bic(gram, len(X), before, target))
    return len(disputed)


@pytest.mark.slow
def test_equals_causaldisco_on_240_data_sets():
    data_sets = [varied_data(seed, [5, 10, 15, 20, 30, 50]) for seed in range(240)]
    disputed = [assert_causaldisco_or_better(X, X.var(0)) for X in data_sets]
    assert np.count_nonzero(disputed) <= 5, disputed


@pytest.mark.parametrize(
    ("folder", "n_edges", "shd"),
    [("sachs_853", 9, 13), ("sachs_7466", 39, 32), ("ecoli70", 157, 130), ("syntren", 82, 69)],
)
@pytest.mark.slow
def test_real_data(public_data, folder, n_edges, shd):
    frame = pd.read_csv(public_data / folder / "data.csv")
    estimate = sortnregress(frame)
    assert estimate.names == tuple(frame.columns)
    assert estimate.n_edges == n_edges
    assert varsort.shd(pd.read_csv(public_data / folder / "graph.csv"), estimate) == shd
    assert_same_weights(estimate, causaldisco(frame.to_numpy(), frame.var().to_numpy()))


@pytest.mark.parametrize("selection", ["adaptive-bic", "bic-2021", "ols"])
@pytest.mark.parametrize(("d", "n"), [(25, 400), (40, 30), (30, 35), (30, 36), (6, 3)])
def test_equals_the_reference(selection, d, n):
    for seed in range(4):
        X, _ = simulate(d, n, seed=seed)
        ours, info = sortnregress(X, selection=selection, full_output=True)
        assert_same_weights(ours, regression.sortnregress(X, selection=selection))
        assert info["screened"] == (n < 1.2 * d)


def suppressor_data(seed):
    """Nearly collinear columns, whose contrasts drive the last one."""
    rng = np.random.default_rng(seed)
    d, n, factors = rng.choice([10, 30, 60]), rng.choice([150, 2000]), rng.integers(1, 9)
    X = rng.normal(size=(n, factors)) @ rng.normal(size=(factors, d))
    X += 10 ** rng.uniform(-3, 0) * rng.normal(size=(n, d))
    weights = rng.normal(size=d - 1) * (rng.random(d - 1) < rng.random())
    X[:, -1] = X[:, :-1] @ weights + 10 ** rng.uniform(-2, 1) * rng.normal(size=n)
    return X


@pytest.mark.parametrize("selection", ["adaptive-bic", "bic-2021"])
@pytest.mark.slow
def test_the_early_stop_gives_the_full_paths_answer(selection):
    for seed in range(10_000, 10_400):
        order = ["variance", "random", "-variance"][seed % 3]
        for X in varied_data(seed, [10, 20, 50, 100]), suppressor_data(seed):
            options = {"order": order, "selection": selection, "seed": seed}
            assert sortnregress(X, **options) == sortnregress(X, full_path=True, **options), seed


@pytest.mark.parametrize("selection", ["adaptive-bic", "bic-2021"])
@pytest.mark.parametrize("model", [{"edges_per_node": 4}, {"edges_per_node": 8, "scaling": "iscm"}])
def test_shortlists_give_the_full_paths_answer(model, selection):
    X, _ = simulate(330, 700, seed=2, **model)
    options = {"order": "random", "selection": selection, "seed": 0}
    W, info = sortnregress(X, full_output=True, **options)
    # Only nodes with 200 predecessors and 28 parents are sure to have had a shortlist.
    assert not info["used_qr"]
    assert (
        selection == "bic-2021"
        or (np.count_nonzero(W, axis=0)[info["order"][200:]] > 28).sum() > 50
    )
    # Each leg computes its correlations anew, so the rounding differs.
    assert_same_weights(np.asarray(W), np.asarray(sortnregress(X, full_path=True, **options)), 1e-7)


@pytest.mark.parametrize(("density", "order"), [(14, "variance"), (20, "variance"), (14, "random")])
@pytest.mark.slow
def test_dense_graphs_equal_exact_arithmetic_in_any_row_order(density, order):
    X, _ = simulate(100, 300, edges_per_node=density, seed=3)
    W, info = sortnregress(X, order=order, seed=0, full_output=True)
    assert info["used_qr"]
    assert_array_equal(W != 0, sortnregress(X[::-1], order=order, seed=0) != 0)
    gram = exact.centred_gram(X)
    for k in (70, 90, 99):
        before, target = info["order"][:k], info["order"][k]
        # Noise of size 1 on values up to 1e11 is itself known to only five digits.
        assert_same_weights(W[before, target], exact.adaptive_bic(gram, 300, before, target), 1e-3)


def test_more_tied_candidates_than_a_shortlist_holds():
    """Forty strong parents come first, and then two hundred equal ones at a single knot."""
    weights = np.zeros((241, 241))
    weights[:240, 240] = np.r_[np.linspace(2, 3, 40), np.full(200, 0.5)]
    covariance = Covariance(varsort.linear_model(weights).covariance().matrix, 10_000)
    found = sortnregress(covariance, order=list(range(241)))
    np.testing.assert_allclose(np.asarray(found), weights, atol=1e-9)


def test_noise_lost_in_rounding_is_an_error():
    X, _ = simulate(100, 300, edges_per_node=45, seed=0)
    with pytest.raises(ValueError, match="what double precision can hold"):
        sortnregress(X)


@pytest.mark.parametrize("selection", ["adaptive-bic", "bic-2021"])
def test_tied_correlations_satisfy_the_kkt_conditions(selection):
    checked = 0
    for seed in range(200):
        rng = np.random.default_rng(seed)
        loadings = rng.integers(-1, 2, (7, 3)).astype(float)
        S = loadings @ loadings.T + np.eye(7)
        beta = sortnregress(Covariance(S, 10**4), order=range(7), selection=selection)[:6, 6]
        ols = np.linalg.solve(S[:6, :6], S[:6, 6])
        weights = abs(ols) if selection == "adaptive-bic" else np.diag(S)[:6] ** -0.5
        pull = weights * (S[:6, 6] - S[:6, :6] @ beta)
        assert_allclose((pull * np.sign(beta))[beta != 0], abs(pull).max(), atol=1e-10)
        assert (abs(beta[beta != 0]) > 1e-9).all()
        checked += beta.any()
    assert checked > 150


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X * 1e-8,
        lambda X: X * 1e-250,
        lambda X: X * 1e250,
        lambda X: X * np.r_[1e7, np.ones(29)],
        lambda X: X + 1e9,
    ],
)
def test_units_do_not_change_the_edges(change):
    X, _ = simulate(30, 500, seed=2)
    assert_array_equal(sortnregress(change(X), scores=X.var(0)) != 0, sortnregress(X) != 0)


def test_ties_do_not_leak_the_column_order():
    X, graph = simulate(20, 1000, seed=0)
    causal = graph.causal_order()
    Z, truth = varsort.standardize(X[:, causal]), graph[np.ix_(causal, causal)]
    estimates = [sortnregress(Z, seed=seed) for seed in range(10)]
    assert min(varsort.shd(truth, estimate) for estimate in estimates) > 20
    assert len(set(estimates)) == 10
    assert_array_equal(estimates[0] != 0, sortnregress(Z.astype(np.float32), seed=0) != 0)


def test_orders_and_scores():
    frame = pd.DataFrame(simulate(6, 200, seed=1)[0], columns=list("abcdef"))
    rising = list(frame.var().sort_values().index)

    def order_of(**options):
        return sortnregress(frame, full_output=True, **options)[1]["order"]

    assert order_of() == order_of(order=rising) == order_of(scores=frame.var()[::-1]) == rising
    assert order_of(order="-variance") == order_of(scores=dict(-frame.var())) == rising[::-1]
    assert order_of(order=np.array([5, 0, 1, 2, 3, 4])) == list("fabcde")
    assert order_of(order="random", seed=0) == order_of(order="-random", seed=0)[::-1]


def test_threshold_then_refit_gives_least_squares():
    X, _ = simulate(15, 300, seed=4)
    plain, refitted = sortnregress(X), sortnregress(X, threshold=0.6, refit=True)
    assert_array_equal(refitted != 0, abs(plain) >= 0.6)
    X = X - X.mean(0)
    for j in range(15):
        parents = np.flatnonzero(refitted[:, j])
        assert_allclose(
            refitted[parents, j], np.linalg.lstsq(X[:, parents], X[:, j], rcond=None)[0]
        )


def test_a_covariance_stands_in_for_the_data():
    X, _ = simulate(30, 500, seed=5)
    assert_same_weights(sortnregress(Covariance(np.cov(X.T), 500)), sortnregress(X), 1e-9)
    with pytest.raises(ValueError, match="n_samples"):
        sortnregress(Covariance(np.cov(X.T), None))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("n", [9, 500])
@pytest.mark.parametrize(
    ("extra", "named"),
    [(lambda f: 0.1, "z"), (lambda f: f.b, "bz"), (lambda f: 3 * f.c + 1e3, "cz")],
)
def test_degenerate_columns_are_named(extra, named, n, dtype):
    frame = pd.DataFrame(simulate(8, n, seed=1)[0], columns=list("abcdefgh")).assign(z=extra)
    with pytest.raises(ValueError, match="".join(f"(?=.*'{name}')" for name in named)):
        sortnregress(frame.astype(dtype))


def test_a_sum_of_columns_is_named():
    frame = pd.DataFrame(simulate(5, 100, seed=1)[0], columns=list("abcde"))
    with pytest.raises(ValueError, match=r"column 'z' .* of columns 'a', 'd' to"):
        sortnregress(frame.assign(z=frame.a - 2 * frame.d), order=range(6))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"order": "varaince"}, "'variance'"),
        ({"order": [0, 1, 2, 3, 3]}, "more than once"),
        ({"order": [0, 1, 2, 3, 9]}, "names 9"),
        ({"order": "random", "scores": range(5)}, "not both"),
        ({"scores": [1, 2]}, "each of the 5"),
        ({"scores": [1, 2, np.nan, 4, 5]}, "NaN for node 2"),
        ({"selection": "aic"}, "'adaptive-bic'"),
        ({"threshold": -1}, "threshold must be at least 0"),
        ({"refit": "no"}, "refit"),
        ({"seed": -1}, "seed"),
        ({"n_threads": 0}, "n_threads"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        sortnregress(simulate(5, 20, seed=0)[0], **options)


@pytest.mark.parametrize("selection", ["adaptive-bic", "bic-2021"])
def test_exact_zeros_are_not_edges_in_any_units(selection):
    for seed in range(600, 800):
        mixing = np.eye(8) + np.triu(np.random.default_rng(seed).integers(-1, 2, (8, 8)), 1)
        X = hadamard(32)[:, 1:9] @ mixing
        W = sortnregress(X, order=range(8), selection=selection)
        assert_array_equal(sortnregress(3 * X, order=range(8), selection=selection) != 0, W != 0)
        model = varsort.random_model(varsort.random_dag(20, seed=seed), weights=1, seed=seed)
        mixing = np.linalg.inv(np.eye(20) - model.graph)
        W = sortnregress(Covariance(mixing.T @ mixing, 10**5), selection=selection, seed=0)
        assert abs(W.to_scipy().data).min() > 1e-9


@pytest.mark.parametrize("arrange", [np.ascontiguousarray, np.asfortranarray])
def test_wide_data_in_blocks_give_the_edges_of_the_whole_matrix(arrange):
    X, _ = varsort.simulate(4200, 45, seed=0)
    blocks = varsort.sortnregress(arrange(X), order="random", seed=1, n_threads=3)
    order = varsort.sortnregress(X, order="random", seed=1, full_output=True)[1]["order"]
    # A node's parents depend only on the nodes before it, and 4000 of them take the other route.
    leading = varsort.sortnregress(X[:, order[:4000]], order=range(4000))
    found = blocks.to_scipy().tocsr()[order[:4000]][:, order[:4000]]
    assert found.nnz == leading.n_edges > 4000
    assert abs(found - leading.to_scipy()).max() < 1e-7 * abs(found).max()
    assert blocks == varsort.sortnregress(arrange(X), order="random", seed=1, n_threads=1)
    with pytest.raises(ValueError, match="4200 of X is a linear function of column 7"):
        varsort.sortnregress(np.c_[X, 2 * X[:, 7]])
