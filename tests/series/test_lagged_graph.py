"""Lagged graphs: their forms, their files, their sortability and their metrics."""

import pickle
import warnings
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.metrics import average_precision_score, precision_recall_fscore_support, roc_auc_score

import varsort
from varsort import Graph, LaggedGraph, compare, read_graph, simulate_series, write_graph

EDGES = [("a", "b", 0, 0.5), ("b", "a", 1, -0.3), ("b", "a", 2, 0.4), ("c", "c", 2, 0.6)]
SMALL = LaggedGraph.from_edges(EDGES, list("cbad"), max_lag=3)


def drawn(seed, n_nodes=6, max_lag=2):
    return simulate_series(n_nodes, 1, max_lag=max_lag, edges_per_node=1, seed=seed)[1]


def marks_only(graph):
    return LaggedGraph((graph.to_numpy() != 0).astype(float))


def test_the_summary_and_the_unrolled_graph():
    assert SMALL.summary() == Graph.from_edges([("a", "b", 0.5), ("b", "a", 0.4)], list("abcd"))
    assert SMALL.summary("instant").edges() == [("a", "b", 0.5)]
    assert ("c[0]", "c[2]", 0.6) in SMALL.unroll(3).edges()
    weights = drawn(0).to_numpy()
    expected = sum(np.kron(np.eye(4, k=lag), weights[:, :, lag]) for lag in range(3))
    assert_array_equal(LaggedGraph(weights).unroll(4), expected)
    assert pickle.loads(pickle.dumps(SMALL)) == SMALL == LaggedGraph(SMALL, list("abcd"))


@pytest.mark.parametrize("convention", [None, "tigramite", "lingam", "causalnex"])
def test_arrays_go_there_and_back(convention):
    graph = marks_only(drawn(1)) if convention == "tigramite" else drawn(1)
    assert LaggedGraph(graph.to_numpy(convention), convention=convention) == graph


def test_each_convention_has_its_edge_where_its_tool_does():
    graph = LaggedGraph.from_edges([(0, 1, 2, 7), (2, 1, 0, 5)], 4, undirected=[(0, 3)])
    marks = graph.to_numpy("tigramite")
    assert [marks[0, 1, 2], marks[1, 2, 0], marks[3, 0, 0]] == ["-->", "<--", "o-o"]
    assert LaggedGraph(marks).undirected_edges() == [(0, 3, 0, 1)]
    graph = LaggedGraph.from_edges([(0, 1, 2, 7), (2, 1, 0, 5)], 4)
    W, A = graph.to_numpy("causalnex")
    assert (graph.to_numpy("lingam")[2][1, 0], W[2, 1], A[4, 1]) == (7, 5, 7)
    model = nx.DiGraph([("x_lag2_lag1", "y_lag0", {"weight": 3})])
    assert LaggedGraph(model, convention="causalnex").edges() == [("x_lag2", "y", 1, 3)]


def test_a_round_trip_through_tigramite():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from tigramite.data_processing import DataFrame
        from tigramite.independence_tests.parcorr import ParCorr
        from tigramite.pcmci import PCMCI
        from tigramite.toymodels import structural_causal_processes as toys

        links = {
            0: [((0, -1), 0.6, float)],
            1: [((0, -2), 0.5, float), ((1, -1), 0.4, float)],
            2: [((1, 0), 0.7, float), ((2, -1), 0.3, float)],
        }
        X = toys.structural_causal_process(links, 3000, seed=0)[0]
        search = PCMCI(DataFrame(X), ParCorr())
        results = search.run_pcmciplus(tau_max=2, pc_alpha=0.001)
    truth = LaggedGraph(links)
    assert_array_equal(truth.to_numpy("tigramite"), toys.links_to_graph(links))
    assert_array_equal(LaggedGraph(results).to_numpy("tigramite"), results["graph"])
    assert varsort.shd(links, results) == 0
    estimate = varsort.sortnregress(X, max_lag=2, order=[0, 1, 2], refit=True)
    np.testing.assert_allclose(estimate, truth, atol=0.06)


@pytest.mark.slow
def test_a_round_trip_through_lingam():
    X, truth = simulate_series(4, 5000, max_lag=2, edges_per_node=1, noise="uniform", seed=3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from lingam import VARLiNGAM

        model = VARLiNGAM(lags=2, criterion=None).fit(X)
        report = varsort.audit(X, truth, learners={"v": VARLiNGAM(lags=2)}, notears=False)
    assert_array_equal(LaggedGraph(model).to_numpy("lingam"), model.adjacency_matrices_)
    np.testing.assert_allclose(LaggedGraph(model), truth, atol=0.06)
    assert report.result("v").f1 > 0.85


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_a_file_holds_the_whole_graph(tmp_path, suffix):
    path = tmp_path / f"graph{suffix}"
    odd = LaggedGraph(drawn(2), ["=a", "1", "A", "a", "x y", "NA"])
    summary = LaggedGraph(np.triu(np.ones((3, 3))), list("xyz"))
    for graph in SMALL, drawn(2), odd, varsort.cpdag(drawn(4)), summary:
        write_graph(graph, path)
        assert read_graph(path) == graph
    write_graph(drawn(2), tmp_path / "graph.npy")
    assert read_graph(tmp_path / "graph.npy") == drawn(2)


@pytest.mark.parametrize(
    "content",
    [
        "0,0,1\n1,0,2\n1,2,0\n1,0,1\n",
        "My graph\n\nCause;Effect;Delay\n0;0;1\n1;0;2\n\n1;2;0\n1;0;1\n",
        "cause,effect,delay\n0,0,1.0e+00\n1,0,2.0e+00\n1,2,0.0e+00\n1,0,1E0\n",
        "lag\tto\tfrom\n1.0\t0\t0\n2.0\t0\t1\n0.0\t2\t1\n1.0\t0\t1\n",
    ],
)
def test_delays_are_read(save, content):
    expected = LaggedGraph.from_edges([(0, 0, 1), (1, 0, 2), (1, 2, 0), (1, 0, 1)], 3)
    assert read_graph(save(content), nodes=3) == expected
    assert (
        LaggedGraph(pd.DataFrame(expected.edges(), columns=["cause", "effect", "delay", "weight"]))
        == expected
    )


def test_unclear_delays_are_refused_or_named(save):
    for content, words in (
        ("cause,effect,delay\na,b,-1", "row 2.*whole number"),
        ("cause,effect,delay\na,b,1\nb,b,0", "row 3 has 'b' cause itself"),
        ("a,a,1\na,b,0\nb,a,1\nb,b,1", "could be a delay"),
    ):
        with pytest.raises(ValueError, match=words):
            read_graph(save(content))
    assert read_graph(save("3,1,2\n1,2,0\n0,3,1"), convention="tcdf").max_lag == 2


def test_the_published_truth_of_tcdf(public_data):
    X = varsort.read_data(public_data / "tcdf/timeseries4.csv")
    path = public_data / "tcdf/sim4_gt_processed.csv"
    rows = np.loadtxt(path, int, delimiter=",").tolist()
    assert {edge[:3] for edge in read_graph(path).edges()} == set(map(tuple, rows))
    report = varsort.audit(X, read_graph(path), notears=False)
    # Each of its edges leads to a lower column.
    assert report.findings["column_order"].gameable
    assert report.judged_by == "summary_f1"


def test_sortability_counts_ancestors_in_the_summary_graph():
    graph = LaggedGraph.from_edges([(0, 1, 0), (1, 2, 1), (2, 1, 2), (3, 2, 1), (3, 3, 1)], 4)
    scores, summary = [1, 2, 3, 2.5], graph.to_numpy().sum(2)
    for form in graph, summary, sparse.csr_array(summary), nx.DiGraph(summary):
        assert varsort.sortability(scores, form) == 0.75
    by_lag = [varsort.sortability(scores, graph, lags=lags) for lags in ("instant", "lagged")]
    assert by_lag == [1, 0.5]
    for call, words in (
        (lambda: varsort.sortability(scores, summary, lags="instant"), "summary graph"),
        (lambda: varsort.sortability(scores, np.eye(4, k=1), lags="instant"), "time series"),
        (lambda: varsort.sid(graph, graph), r"\.summary\(\)"),
        (lambda: LaggedGraph(np.ones((2, 2, 2))), "self-loop"),
        (lambda: LaggedGraph(np.zeros((2, 3, 3))), 'convention="lingam"'),
        (lambda: LaggedGraph(np.full((2, 2, 2), "<->")), "PAG"),
    ):
        with pytest.raises((ValueError, TypeError), match=words):
            call()


@pytest.mark.parametrize("seed", range(8))
def test_metrics_equal_scikit_learns_for_each_lag_and_the_summary(seed):
    truth, estimate = drawn(2 * seed, 4, 2), drawn(2 * seed + 1, 4, 1)
    found, true = compare(truth, estimate), truth.to_numpy() != 0
    weights = np.pad(estimate.to_numpy(), [(0, 0), (0, 0), (0, 1)])
    guessed, off = weights != 0, ~np.eye(4, dtype=bool)
    parts = [(one, true[..., lag], guessed[..., lag]) for lag, one in enumerate(found.by_lag)]
    parts += [(found, true, guessed), (found.summary, true.any(2) & off, guessed.any(2) & off)]
    for one, first, second in parts:
        expected = precision_recall_fscore_support(
            first.ravel(), second.ravel(), average="binary", zero_division=0
        )
        assert (one.precision or 0, one.recall or 0, one.f1 or 0) == pytest.approx(expected[:3])
    assert found.by_lag[1].shd == (true != guessed)[..., 1].sum()
    assert found.by_lag[0].shd == varsort.shd(true[..., 0], guessed[..., 0])
    assert found.shd == sum(one.shd for one in found.by_lag) == varsort.shd(truth, estimate)
    possible = np.dstack([off, np.ones((4, 4, 2), bool)])
    ranked = true[possible], abs(weights[possible])
    assert found.auroc == pytest.approx(roc_auc_score(*ranked))
    assert found.auprc == pytest.approx(average_precision_score(*ranked))


def test_names_summaries_and_rankings_in_a_comparison():
    assert varsort.shd(SMALL, LaggedGraph(SMALL, list("dabc"))) == 0
    assert varsort.shd(LaggedGraph.from_edges(EDGES), SMALL) == 0
    found = compare(SMALL, SMALL.summary())
    assert (found.shd, found.by_lag, found.summary.f1) == (None, (), 1)
    truth = drawn(0)
    assert compare(np.eye(6) + (truth.summary() != 0), truth).f1 == 1
    scores = np.where(truth.to_numpy() != 0, 0.9, 0.1)
    scores[range(6), range(6), 0] = 0
    assert (compare(truth, scores).shd, compare(truth, scores).auroc) == (None, 1)
    assert varsort.shd(truth, scores, threshold=0.5) == 0


@pytest.mark.parametrize("seed", range(8))
def test_the_class_of_a_lagged_graph_equals_enumeration(seed):
    graph = simulate_series(5, 1, edges_per_node=1.2, lagged_edges_per_node=0.4, seed=seed)[1]
    instant, lagged = (graph.to_numpy() != 0).transpose(2, 0, 1)
    joined = instant | instant.T

    def colliders(arrows):
        into = np.vstack([arrows, lagged])
        near = np.vstack([joined, lagged])
        return {
            (i, j, k)
            for i in range(10)
            for j, k in permutations(range(5), 2)
            if i != j and into[i, k] and arrows[j, k] and not near[i, j]
        }

    members = [joined & (np.c_[list(rank)] < rank) for rank in permutations(range(5))]
    expected = sum(one for one in members if colliders(one) == colliders(instant)) != 0
    assert_array_equal(varsort.cpdag(graph).to_numpy()[..., 0] != 0, expected)
    assert compare(graph, varsort.cpdag(graph)).f1_cpdag == 1
