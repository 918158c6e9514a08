"""Other tools' matrices and objects, against those tools where PyPI has them."""

import flopsearch
import gadjid
import igraph
import networkx as nx
import numpy as np
import pytest
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import varsort
from varsort import Graph, compare, cpdag, shd

TRUTH = Graph.from_edges([(0, 2), (1, 2), (2, 3), (4, 5)], 6)
CLASS = cpdag(TRUTH)
X = varsort.linear_model(TRUTH, noise="uniform").sample(3000, seed=0)
_, LARGE = varsort.simulate(30, 9, seed=0)
B = (LARGE != 0).astype(int)


@pytest.mark.parametrize("convention", ["cpdag", "causal-learn", "pcalg", "gadjid", "notears"])
def test_each_convention_reads_what_it_writes(convention):
    for seed in range(30):
        graph = cpdag(varsort.random_dag(8, seed % 3, seed=seed))
        matrix = graph.to_numpy(convention)
        for form in matrix, matrix.astype(float), matrix.tolist(), sparse.csr_array(matrix):
            assert Graph(form, convention=convention) == graph
    with pytest.raises(ValueError, match="2-cycle"):
        Graph([[0, 1], [1, 0]]).to_numpy(convention)


@pytest.mark.filterwarnings("ignore")
def test_causal_learn():
    found = pc(X, 0.001, show_progress=False)
    assert_array_equal(CLASS.to_numpy("causal-learn"), found.G.graph)
    for form in found, found.G, found.G.graph, ges(X):
        assert Graph(form) == CLASS
    assert Graph(pc(X, 0.001, show_progress=False, node_names=list("fedcba"))) == Graph(
        CLASS, list("fedcba")
    )
    with pytest.raises(ValueError, match="X1, X2"):
        shd(Graph(TRUTH, [f"X{6 - i}" for i in range(6)]), found)
    assert shd(LARGE, B.T - B) == shd(LARGE, sparse.csr_array(B.T - B)) == 0


@pytest.mark.filterwarnings("ignore")
def test_lingam():
    model = pytest.importorskip("lingam").DirectLiNGAM().fit(X)
    matrix = model.adjacency_matrix_
    assert shd(TRUTH, Graph(matrix, convention="lingam")) == shd(TRUTH, model) == 0
    assert_array_equal(Graph(matrix, convention="lingam").to_numpy("lingam"), matrix)


def test_gadjid_and_flopsearch():
    # It takes no seed, and now and then ends in a local optimum.
    assert any(Graph(flopsearch.flop(X, 2.0, restarts=20)) == CLASS for _ in range(50))
    one, other = (cpdag(varsort.random_dag(20, 1, seed=seed)) for seed in (1, 2))
    assert gadjid.shd(one.to_numpy("gadjid"), other.to_numpy("gadjid"))[1] == shd(one, other)
    empty = np.zeros((6, 6), np.int8)
    assert gadjid.parent_aid(TRUTH.to_numpy("gadjid"), empty, edge_direction="from row to column")[
        1
    ] == varsort.sid(TRUTH, empty)


def test_pcalg_and_notears():
    """pcalg's help page amatType: amat[b, a] = 1 is a → b. notears's count_accuracy: one -1."""
    graph = Graph.from_edges([(0, 1)], 4, undirected=[(2, 3)])
    assert np.argwhere(graph.to_numpy("pcalg")).tolist() == [[1, 0], [2, 3], [3, 2]]
    assert graph.to_numpy("notears").tolist() == [[0, 1, 0, 0], [0] * 4, [0, 0, 0, -1], [0] * 4]
    assert Graph(LARGE.to_numpy(), convention="notears") == LARGE


def test_marks_are_never_scored_as_weights():
    for mark, name in (-1, "notears"), (2, "gadjid"):
        once = np.where(np.triu(CLASS.to_numpy("gadjid")) == 2, mark, CLASS.to_numpy("gadjid") == 1)
        with pytest.raises(ValueError, match=f'convention="{name}"'):
            shd(TRUTH, once)
        assert Graph(once, convention=name) == CLASS
        assert Graph(once, convention="weights").is_dag()
        assert varsort.linear_model(once).graph.is_dag()
    for pag in (
        [[0, 2, 0], [1, 0, 1], [0, 2, 0]],
        [[0, 2], [3, 0]],
        [[0, -1, 0], [1, 0, 1], [0, 1, 0]],
    ):
        with pytest.raises(ValueError, match="PAG"):
            Graph(pag)
    with pytest.raises(ValueError, match="1 and 0 between 0 and 2"):
        Graph(TRUTH.to_numpy(), convention="causal-learn")
    with pytest.raises(ValueError, match="is for a matrix"):
        Graph(TRUTH.edges(), convention="lingam")


def test_signs_and_small_whole_weights_are_still_weights():
    for W in np.sign(LARGE.to_numpy()), B * 2, B * -1, np.eye(3, k=1) * [0, 1, 2]:
        assert_array_equal(Graph(W).to_numpy(), W)


def test_entries_both_ways_are_undirected_where_classes_are_compared():
    both_ways = cpdag(LARGE).to_numpy()
    assert shd(LARGE, both_ways, cpdag=True) == shd(both_ways, LARGE, cpdag=True) == 0
    assert compare(LARGE, both_ways).shd_cpdag == 0
    with pytest.raises(ValueError, match="has the cycle"):
        shd(np.zeros((3, 3)), np.roll(np.eye(3), 1, 1), cpdag=True)


def test_networkx_and_igraph():
    named = Graph(TRUTH, list("fedcba"))
    unweighted = nx.DiGraph([(one, other, {"weight": None}) for one, other, _ in named.edges()])
    assert Graph(unweighted) == Graph(igraph.Graph.from_networkx(named.to_networkx())) == named
    assert Graph(igraph.Graph.TupleList(named.edges(), directed=True, weights=True)) == named
    assert Graph(igraph.Graph.Weighted_Adjacency(LARGE.to_numpy())) == LARGE
    assert Graph(igraph.Graph([(0, 1)])).undirected_edges() == [(0, 1, 1)]


@pytest.mark.filterwarnings("ignore")
def test_pgmpy():
    from pgmpy import base

    dag = base.DAG([edge[:2] for edge in TRUTH.edges()])
    assert (Graph(dag), Graph(dag.to_pdag())) == (TRUTH, CLASS)
    with pytest.raises(ValueError, match="latent"):
        Graph(base.DAG([("u", "a")], latents={"u"}))
    with pytest.raises(ValueError, match="ADMG"):
        Graph(base.ADMG(bidirected_ebunch=[("a", "b")]))


def test_probabilities_are_a_ranking():
    with_diagonal = np.where(B, 0.99, 0.01)
    for chances in with_diagonal, with_diagonal * (1 - np.eye(30)):
        found = compare(LARGE, chances)
        assert (found.auroc, found.auprc, found.shd, found.f1) == (1, 1, None, None)
        assert compare(LARGE, chances, threshold=0.5).shd == shd(LARGE, chances, threshold=0.5) == 0
        for metric in shd, varsort.sid:
            with pytest.raises(ValueError, match="threshold="):
                metric(LARGE, chances)
    report = varsort.audit(
        X, TRUTH, learners={"scores": lambda X: np.corrcoef(X.T) * (1 - np.eye(6))}
    )
    assert "ranking" in report.result("scores").note


@pytest.mark.parametrize("seed", range(20))
def test_the_areas_equal_scikit_learns(seed):
    rng, apart = np.random.default_rng(seed), ~np.eye(9, dtype=bool)
    truth = (cpdag if seed % 2 else Graph)(varsort.random_dag(9, 1, seed=seed))
    scores = (rng.normal(size=(9, 9)) + truth).round(seed % 3) * (rng.random((9, 9)) < 0.7) * apart
    found, labels = (
        compare(truth, Graph(scores, convention="weights")),
        truth.to_numpy()[apart] != 0,
    )
    assert found.auroc == pytest.approx(roc_auc_score(labels, abs(scores[apart])))
    assert found.auprc == pytest.approx(average_precision_score(labels, abs(scores[apart])))
