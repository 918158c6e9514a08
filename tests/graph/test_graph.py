import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from varsort import Graph, linear_model, random_dag, shd, simulate, sortability, varsortability

NAMES = list("abcdefgh")
X, UNNAMED = simulate(8, 30, edges_per_node=1.5, weights=(0.1, 1), seed=3)
W, NAMED, FRAME = UNNAMED.to_numpy(), Graph(UNNAMED, NAMES), pd.DataFrame(X, columns=NAMES)
SHUFFLE = [3, 7, 0, 5, 1, 6, 2, 4]
EXPECTED = varsortability(X, W)


@pytest.mark.parametrize(
    "graph",
    [
        W.tolist(),
        W != 0,
        np.asfortranarray(W, np.float32),
        (W != 0).astype(np.int8),
        sparse.csc_matrix(W),
        sparse.dok_array(W),
        pd.DataFrame(W),
        pl.DataFrame(W),
        nx.DiGraph(W),
        nx.DiGraph([edge[:2] for edge in UNNAMED.edges()[::-1]]),
        nx.DiGraph([(i + 1, j + 1) for i, j, _ in UNNAMED.edges()]),
        Graph.from_edges(np.argwhere(W), 8),
        NAMED,
    ],
)
def test_forms_that_pair_with_unnamed_data(graph):
    assert varsortability(X, graph) == EXPECTED
    assert shd(W, graph) == shd(graph, W) == 0


@pytest.mark.parametrize(
    "graph",
    [
        NAMED.to_pandas().iloc[SHUFFLE, ::-1],
        NAMED.to_networkx(),
        NAMED.edges()[::-1],
        pd.DataFrame(NAMED.edges(), columns=["source", "target", "weight"]),
        Graph(W, [f" {name.upper()}" for name in NAMES]),
    ],
)
def test_names_are_matched_whatever_their_order(graph):
    assert varsortability(FRAME.iloc[:, SHUFFLE], graph) == EXPECTED
    assert sortability(FRAME.var().iloc[SHUFFLE], graph) == EXPECTED
    assert shd(NAMED, graph) == shd(graph, NAMED) == 0


@pytest.mark.parametrize("graph", [NAMED.to_networkx(), NAMED.edges(), Graph(NAMED.to_networkx())])
def test_unordered_names_do_not_pair_with_unnamed_input(graph):
    for call in (
        lambda: varsortability(X, graph),
        lambda: sortability(X.var(0), graph),
        lambda: shd(graph, W),
        lambda: shd(W, pickle.loads(pickle.dumps(graph))),
    ):
        with pytest.raises(ValueError, match="no order"):
            call()


def test_an_edge_list_may_leave_out_isolated_nodes():
    assert varsortability(FRAME.assign(extra=1.0), NAMED.edges()) == EXPECTED
    with pytest.raises(ValueError, match="'extra'"):
        varsortability(FRAME.assign(extra=1.0), NAMED)
    with pytest.raises(ValueError, match="from 1 to 3"):
        varsortability(X, nx.DiGraph([(1, 3)]))


def test_conversions_round_trip():
    for convert in Graph.to_pandas, Graph.to_networkx, lambda g: pickle.loads(pickle.dumps(g)):
        assert Graph(convert(NAMED)) == NAMED
    assert Graph(NAMED.to_scipy(), NAMES) == Graph.from_edges(NAMED.edges(), NAMES) == NAMED


def test_a_sparse_graph_stays_sparse():
    large = random_dag(300_000, 1, seed=0)
    assert Graph(large.to_scipy()) == large


def test_an_undirected_edge_is_not_a_two_cycle():
    line, cycle = Graph.from_edges([], 2, undirected=[(1, 0)]), Graph([[0, 1], [1, 0]])
    assert (line.n_edges, cycle.n_edges, line.is_dag(), cycle.is_dag()) == (1, 2, False, False)
    assert_array_equal(line.to_scipy().toarray(), cycle.to_numpy())
    assert Graph(line.to_networkx()) == Graph(nx.path_graph(2)) == line != cycle
    assert shd(line, cycle) == 1


def test_a_graph_acts_as_its_matrix_and_cannot_change():
    assert_array_equal(UNNAMED != 0, W != 0)
    assert_array_equal(UNNAMED == 0, W == 0)
    assert_array_equal(abs(UNNAMED) > 0.5, abs(W) > 0.5)
    assert_array_equal([[UNNAMED[i, j - 8] for j in range(8)] for i in range(8)], W)
    assert (UNNAMED.sum(), UNNAMED.astype(bool).sum(), UNNAMED.ndim) == (W.sum(), 12, 2)
    graph = Graph(W)
    with pytest.raises(TypeError):
        graph *= 2
    with pytest.raises(TypeError):
        graph[0, 1] = 2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Graph(np.eye(2), ["a", "b"]), "self-loop at node 'a'"),
        (lambda: Graph([[0, np.nan], [0, 0]]), "NaN on 0 -> 1"),
        (lambda: Graph(np.zeros((2, 3))), r"shape \(2, 3\)"),
        (lambda: Graph(W, ["a"]), "1 names for 8 nodes"),
        (lambda: Graph.from_edges([(0, 2)], 2), "names 2"),
        (lambda: Graph.from_edges([(0, -1)], 2), "names -1"),
        (lambda: Graph.from_edges([(0, 0.5)], 2), "names 0.5"),
        (lambda: Graph.from_edges([("a", "z")], ["a", "b"]), "names 'z'"),
        (lambda: Graph.from_edges([(0, 1, 2), (0, 1, 3)], 2), "twice"),
        (lambda: Graph.from_edges(["ab"], ["a", "b"]), "source, target"),
        (lambda: Graph(sparse.csr_array(([1], [99], [0, 1, 1]), shape=(2, 2))), "malformed"),
        (lambda: varsortability(X[:, 1:], W), "8 nodes, but X has 7"),
        (lambda: varsortability(X[:, 1:], NAMED), "8 nodes, but X has 7"),
        (lambda: varsortability(FRAME.rename(columns={"a": "z"}), NAMED), "names 'a'"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()


CHAIN = np.eye(3, k=1)


@pytest.mark.parametrize("names", [[2, 1, 0], ["2", "1", "0"], [3, 2, 1]])
def test_names_label_a_matrix_in_place(names):
    for matrix in CHAIN, sparse.csr_array(CHAIN):
        assert Graph(matrix, names).edges() == [(*names[:2], 1), (*names[1:], 1)]


def test_integer_names_are_names():
    frame = pd.DataFrame(X[:, :4] / X[:, :4].std(0) * [4, 3, 2, 1], columns=[7, 2, 1, 0])
    assert varsortability(frame, nx.DiGraph([(0, 1), (1, 2)])) == 1
    assert sortability({0: 0, 1: 1, 2: 2}, Graph(CHAIN, [2, 1, 0])) == 0
    assert linear_model(Graph(CHAIN, [2, 1, 0]), noise_std={0: 1, 1: 2, 2: 3}).noise_std[0] == 3
    shuffled = UNNAMED.to_pandas().rename(columns=str).iloc[:, SHUFFLE]
    assert shd(UNNAMED.to_networkx(), shuffled) == 0
    from_one = pd.DataFrame(X, columns=range(1, 9)).iloc[:, SHUFFLE]
    for call in (
        lambda: shd(W, shuffled),
        lambda: varsortability(pd.DataFrame(X)[SHUFFLE], W),
        lambda: varsortability(from_one, W),
    ):
        with pytest.raises(ValueError, match="by number or by position"):
            call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: shd([(0, 1), (1, 2), (2, 3)], [(1, 2), (2, 3), (3, 4)]),
        lambda: shd(nx.DiGraph([("b", "c"), ("a", "b")]), nx.DiGraph(CHAIN)),
        lambda: shd(nx.DiGraph(CHAIN), nx.DiGraph([("b", "c"), ("a", "b")])),
        lambda: linear_model(nx.DiGraph([("b", "c"), ("a", "b")]), noise_std=[1, 2, 3]),
    ],
)
def test_unordered_nodes_are_never_matched_by_position(call):
    with pytest.raises(ValueError, match="no order"):
        call()


def test_edge_lists_in_every_shape():
    frame = pd.DataFrame({"lag": [0, 1], "Target": ["b", "c"], "Source": ["a", "b"]})
    assert Graph(frame) == Graph.from_edges(frame) == Graph([("b", "c"), ("a", "b")])
    assert shd(UNNAMED, UNNAMED.edges()) == shd(NAMED, NAMED.to_networkx().edges) == 0
    assert shd(NAMED, []) == NAMED.n_edges
