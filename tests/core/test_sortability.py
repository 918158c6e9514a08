from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from CausalDisco.analytics import order_alignment_paths, var_sortability

import varsort
from benchmarks.reference import sortability as reference
from varsort import Graph, random_dag, simulate, sortability, varsortability

MEASURES = ["path_lengths", "all_paths", "ancestors", "edges"]


def enumerated(scores, W, measure):
    graph = nx.DiGraph(W != 0)
    paths = [p for i, j in permutations(graph, 2) for p in nx.all_simple_paths(graph, i, j)]
    items = {
        "path_lengths": {(p[0], p[-1], len(p)) for p in paths},
        "all_paths": [(p[0], p[-1]) for p in paths],
        "ancestors": {(p[0], p[-1]) for p in paths if not nx.has_path(graph, p[-1], p[0])},
        "edges": graph.edges,
    }[measure]
    return np.mean([(1 + np.sign(scores[j] - scores[i])) / 2 for i, j, *_ in items])


@pytest.mark.parametrize("measure", MEASURES)
def test_equals_enumeration(measure):
    for seed in range(80):
        rng = np.random.default_rng(seed)
        d = int(rng.integers(3, 11))
        W = random_dag(d, rng.uniform(0.3, (d - 1) / 2), seed=seed) * rng.choice([-2, 1], (d, d))
        scores = rng.integers(-2, 3, d)
        assert sortability(scores, W, measure=measure) == pytest.approx(
            enumerated(scores, W, measure)
        )


@pytest.mark.parametrize("measure", ["ancestors", "edges"])
def test_cyclic_graphs_equal_enumeration(measure):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        W = (rng.random((8, 8)) < 0.25) & ~np.eye(8, dtype=bool)
        W[0, 1], W[:, 0] = True, False
        scores = rng.normal(size=8)
        assert sortability(scores, W, measure=measure) == pytest.approx(
            enumerated(scores, W, measure)
        )


def deep_graphs():
    rng = np.random.default_rng(0)
    chain = np.eye(200, k=1)
    yield chain
    tree = np.zeros((200, 200))
    tree[np.maximum(np.arange(199) - rng.integers(0, 3, 199), 0), np.arange(1, 200)] = 1
    yield tree
    yield tree.T
    yield chain + np.eye(200, k=2)
    yield chain + np.triu(rng.random((200, 200)) < 0.004, 2)
    yield np.triu(np.ones((140, 140)), 1)


@pytest.mark.parametrize("W", list(deep_graphs()))
@pytest.mark.slow
def test_depth_past_64(W):
    rng = np.random.default_rng(1)
    shuffle = rng.permutation(len(W))
    scores = (np.arange(len(W)) + rng.normal(0, 60, len(W)))[shuffle]
    W = W[np.ix_(shuffle, shuffle)]
    assert sortability(scores, W) == pytest.approx(order_alignment_paths(W, scores), abs=1e-14)
    for measure in MEASURES:
        expected = reference.sortability(scores, W, measure)
        assert sortability(scores, W, measure=measure) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", ["er", "sf", "sf-out"])
@pytest.mark.parametrize("density", [1, 2, 6])
def test_equals_causaldisco(kind, density):
    X, graph = simulate(120, 60, edges_per_node=density, kind=kind, weights=(0.1, 1), seed=density)
    W = graph.to_numpy()
    assert varsortability(X, graph) == pytest.approx(var_sortability(X, W), abs=1e-14)
    by_edges = var_sortability(X, W != 0, measure="adjacent_pairs")
    assert varsortability(X, graph, measure="edges") == pytest.approx(by_edges, abs=1e-14)


def test_path_counts_past_the_range_of_a_double():
    d = 1300
    scores = np.random.default_rng(0).permutation(d)
    # A complete DAG has 2 ** (j - i - 1) paths from i to j.
    pairs = [(2**gap, scores[gap:] > scores[:-gap]) for gap in range(1, d)]
    expected = sum(n * int(up.sum()) for n, up in pairs) / sum(n * len(up) for n, up in pairs)
    complete = np.triu(np.ones((d, d), bool), 1)
    assert sortability(scores, complete, measure="all_paths") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("folder", "graph", "by_paths", "by_edges"),
    [
        ("sachs_853", "graph", 0.666667, 0.588235),
        ("sachs_7466", "graph", 0.487179, 0.529412),
        ("sachs_7466", "graph_tetrad20", 0.618182, 0.55),
        ("ecoli70", "graph", 0.690691, 0.528571),
        ("syntren", "graph", 0.625, 0.625),
    ],
)
def test_known_answers(public_data, folder, graph, by_paths, by_edges):
    X, edges = (pd.read_csv(public_data / folder / f"{name}.csv") for name in ("data", graph))
    assert round(varsortability(X, edges), 6) == by_paths
    assert round(varsortability(X, edges, measure="edges"), 6) == by_edges


@pytest.mark.parametrize("measure", MEASURES)
def test_standardized_data_give_exactly_one_half(measure):
    X, graph = simulate(61, 200, edges_per_node=5, seed=0)
    Z = varsort.standardize(X)
    for stored in Z, Z.astype(np.float32), Z.round(4):
        assert varsortability(stored, graph, measure=measure) == 0.5
    assert varsortability(Z.round(4), graph, measure=measure, tol=0) != 0.5


def test_the_tolerance_is_relative_and_on_variances():
    edge = [[0, 1], [0, 0]]
    variances = varsort.Covariance(np.diag([1e-30, 1.1e-30]), None)
    assert varsortability(variances, edge, tol=0.09) == 1
    assert varsortability(variances, edge, tol=0.091) == 0.5
    assert [sortability([-1.1, -1], edge, tol=tol) for tol in (0.09, 0.091)] == [1, 0.5]


def test_variances_may_overflow():
    X, graph = simulate(3000, 50, kind="chain", seed=0)
    assert np.abs(X).max() > 1e160
    peaks = np.abs(X).max(0)
    expected = sortability(np.log(peaks) + np.log((X / peaks).std(0)), graph, tol=0)
    assert varsortability(X, graph) == pytest.approx(expected, abs=1e-12)


def test_refusals():
    cyclic = Graph.from_edges([("a", "b"), ("b", "c"), ("c", "b")], list("abc"))
    for measure in "path_lengths", "all_paths":
        with pytest.raises(ValueError, match="'b' -> 'c' -> 'b'"):
            varsortability(np.arange(12).reshape(4, 3), cyclic, measure=measure)
        with pytest.raises(ValueError, match="'b' -> 'c' -> 'b'"):
            sortability([1, 2, 3], cyclic, measure=measure)
    with pytest.raises(ValueError, match="'path_lengths', 'all_paths'"):
        sortability([1, 2, 3], cyclic, measure="paths")
    with pytest.raises(ValueError, match="without edges"):
        sortability([1, 2], np.zeros((2, 2)))
    with pytest.raises(ValueError, match="lies on a cycle"):
        sortability([1, 2], 1 - np.eye(2), measure="ancestors")
    with pytest.raises(ValueError, match="undirected"):
        sortability([1, 2], nx.path_graph(2), measure="edges")
