"""Odd input to every public function gives a right result or a clear error."""

import inspect
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import varsort
from varsort import Graph, chains

CLEAR = (ValueError, TypeError, MemoryError)
X, TRUTH = varsort.simulate(5, 40, edges_per_node=1, seed=0)

ON_DATA = {
    "standardize": lambda X, W: varsort.standardize(X),
    "varsortability": varsort.varsortability,
    "r2_sortability": varsort.r2_sortability,
    "cev_sortability": varsort.cev_sortability,
    "relatives_sortability": varsort.relatives_sortability,
    "node_scores": lambda X, W: varsort.node_scores(X, "r2"),
    "sortnregress": lambda X, W: varsort.sortnregress(X, seed=0) != 0,
    "greedy_search": lambda X, W: varsort.greedy_search(X, seed=0) != 0,
    "order_search": lambda X, W: varsort.order_search(X, seed=0).is_dag(),
    "notears": lambda X, W: varsort.notears(X, max_iter=3).is_dag(),
    "poisson": lambda X, W: varsort.notears(X, loss_type="poisson", max_iter=2).is_dag(),
    "golem": lambda X, W: varsort.golem(X, n_steps=30, equal_variances=False).is_dag(),
    "orient": lambda X, W: chains.orient(X, "coefficients", seed=0),
    "audit": lambda X, W: varsort.audit(X, W, notears=False).result("random order").shd or -1,
    "rescale": lambda X, W: varsort.rescale(X, W, 0.3, seed=0),
    "learned": lambda X, W: varsort.node_scores(X, "learned"),
    "conditional_variance": lambda X, W: varsort.node_scores(X, "conditional_variance"),
}
ON_GRAPHS = {
    "Graph": lambda W, V: Graph(W).to_numpy() != 0,
    "shd": varsort.shd,
    "sid": varsort.sid,
    "cpdag": lambda W, V: varsort.cpdag(W),
    "compare": lambda W, V: [value or 0 for value in varsort.compare(W, V).to_dict().values()],
    "sortability": lambda W, V: varsort.sortability(
        np.arange(W.shape[0]) % 3, W, measure="ancestors"
    ),
    "random_model": lambda W, V: varsort.random_model(W, scaling="dao", seed=0).sample(3, seed=0),
    "linear_model": lambda W, V: varsort.linear_model(W).variances(),
}


def outcome(call, *arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", varsort.ConvergenceWarning)
        try:
            return call(*arguments, **options)
        except CLEAR as error:
            refusal = error
    assert len(str(refusal)) > 10
    assert "incompatible" not in str(refusal), "pybind11's own complaint reached the user"
    return refusal


def assert_same_outcome(odd, plain):
    assert isinstance(odd, Exception) == isinstance(plain, Exception), (odd, plain)
    if not isinstance(odd, Exception):
        odd, plain = np.asarray(odd, float), np.asarray(plain, float)
        assert np.isfinite(odd).all()
        assert_allclose(odd, plain, rtol=1e-6, atol=1e-6)


def disguise(values, rng):
    """The same values, with other strides, read-only."""
    steps = rng.choice([1, 2, -1, -3], 2)
    larger = np.zeros(
        np.array(values.shape) * abs(steps), values.dtype, order=rng.choice(["C", "F"])
    )
    view = larger[:: steps[0], :: steps[1]]
    view[...] = values
    view.flags.writeable = False
    return view


def odd_graph(d, rng):
    W = (rng.random((d, d)) < rng.choice([0, 0.2, 1])) * rng.integers(1, 4, (d, d))
    return np.triu(W, 1) if rng.random() < 0.7 else W * ~np.eye(d, dtype=bool)


@pytest.mark.parametrize("name", ON_DATA)
@pytest.mark.slow
def test_odd_data(name):
    n_answers = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        n, d = rng.choice([0, 1, 2, 3, 9, 40, 257, 1025]), rng.choice([0, 1, 2, 3, 7, 8, 9, 17])
        values = (
            rng.exponential(30, (n, d))
            .cumsum(1)
            .astype(rng.choice(["f8", "f8", "f4", "u2", ">i8"]))
        )
        if values.dtype == "f8" and values.size:
            values *= 10.0 ** rng.choice([0, 0, 0, 40, -40, 200, -290], rng.choice([1, d]))
            values[-1, -1] = rng.choice([values[-1, -1]] * 8 + [np.nan, np.inf, 1.7e308, 5e-324])
        W = odd_graph(d, rng)
        plain = outcome(ON_DATA[name], values if values.dtype == "f4" else values.astype(float), W)
        assert_same_outcome(outcome(ON_DATA[name], disguise(values, rng), W), plain)
        n_answers += not isinstance(plain, Exception)
    assert n_answers >= 8


@pytest.mark.parametrize("name", ON_GRAPHS)
def test_odd_graphs(name):
    forms = [sparse.csr_array, sparse.coo_matrix, sparse.lil_array, sparse.dia_array, pd.DataFrame]
    for seed in range(150):
        rng = np.random.default_rng(seed)
        d = rng.choice([0, 1, 2, 5, 33, 70])
        W, V = odd_graph(d, rng), odd_graph(d, rng)
        odd = (
            disguise(W.astype(rng.choice(["f8", "f4", "f2", "i1", ">u4"])), rng)
            if seed % 2 or d == 0
            else forms[seed % 5](W)
        )
        assert_same_outcome(
            outcome(ON_GRAPHS[name], odd, V), outcome(ON_GRAPHS[name], W.astype(float), V)
        )


@pytest.mark.parametrize(
    ("form", "part"),
    [
        ("csr", "indptr"),
        ("csr", "indices"),
        ("csc", "indptr"),
        ("bsr", "indices"),
        ("coo", "row"),
        ("coo", "col"),
    ],
)
@pytest.mark.parametrize("value", [-7, 10**6])
def test_malformed_sparse_matrices(form, part, value):
    for place in 0, 1, -1:
        matrix = TRUTH.to_scipy().asformat(form)
        getattr(matrix, part)[place] = value
        with pytest.raises(ValueError, match="malformed"):
            Graph(matrix)


JUNK = [None, -1, 0, 0.5, 10**30, 1e308, np.nan, True, "", "x", b"x"]
JUNK += [[], [[]], [None, 1], (1, 2, 3), {}, {1: None}, object(), np.zeros((2, 2, 2)), 1j]
MODEL = varsort.linear_model(TRUTH)
CALLS = [
    partial(Graph, adjacency=TRUTH),
    partial(Graph.from_edges, edges=[(0, 1)], nodes=2),
    partial(varsort.Covariance, matrix=np.eye(2), n_samples=9),
    partial(varsort.random_dag, n_nodes=6),
    partial(varsort.random_model, graph=TRUTH),
    partial(varsort.linear_model, weights=TRUTH),
    partial(varsort.simulate, n_nodes=6, n_samples=5),
    partial(MODEL.sample, n_samples=5),
    partial(MODEL.covariance),
    partial(varsort.standardize, X=X),
    partial(varsort.sortability, scores=range(5), graph=TRUTH),
    partial(varsort.r2_sortability, X=X, graph=TRUTH),
    partial(varsort.node_scores, X=X),
    partial(varsort.sortnregress, X=X),
    partial(varsort.notears, X=X),
    partial(varsort.golem, X=X, n_steps=5),
    partial(varsort.greedy_search, X=X),
    partial(varsort.shd, truth=TRUTH, estimate=TRUTH),
    partial(varsort.compare, truth=TRUTH, estimate=TRUTH),
    partial(varsort.audit, X=X, graph=TRUTH, notears=False),
    partial(chains.rise_bound, path_length=3),
    partial(chains.varsortability_bound, n_nodes=3),
    partial(chains.profile, n_nodes=3, n_repetitions=2, weights=1, noise_std=1, scaling="raw"),
    partial(chains.orientation_accuracy, n_nodes=3, n_repetitions=2),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.func.__name__)
def test_junk_in_each_argument(call):
    assert not isinstance(outcome(call), Exception)
    for name in {*inspect.signature(call.func).parameters, *call.keywords}:
        results = [outcome(call, **{name: junk}) for junk in JUNK]
        assert any(isinstance(result, Exception) for result in results), name
