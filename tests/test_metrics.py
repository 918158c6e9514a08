from itertools import permutations

import gadjid
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.reference import metrics as reference
from varsort import compare, cpdag, random_dag, shd, sid


def matrix(graph):
    return np.asarray(graph, dtype=np.int8).copy()


def test_shd_equals_gadjid():
    for seed in range(50):
        truth, estimate = random_dag(12, 3, seed=seed), random_dag(12, 2, seed=seed + 99)
        assert shd(truth, estimate) == gadjid.shd(matrix(truth), matrix(estimate))[1]
        assert shd(truth, estimate, reversal_cost=2) == abs(truth - estimate).sum()


def test_shd_of_cyclic_graphs_counts_pairs():
    rng = np.random.default_rng(0)
    for _ in range(50):
        truth, estimate = (rng.random((2, 7, 7)) < 0.4) & ~np.eye(7, dtype=bool)
        assert shd(truth, estimate) == reference.shd(truth, estimate)


def test_shd_refusals():
    with pytest.raises(ValueError, match="3 nodes, but truth has 2"):
        shd(np.zeros((2, 2)), np.zeros((3, 3)))
    with pytest.raises(ValueError, match="reversal_cost"):
        shd([[0]], [[0]], reversal_cost=3)


def pairs_of_dags():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        d = int(rng.choice([4, 7, 15, 150]))
        truth = random_dag(d, min(rng.uniform(0.3, 4), (d - 1) / 2), seed=seed)
        other = random_dag(d, min(rng.uniform(0, 4), (d - 1) / 2), seed=seed + 999)
        yield matrix(truth), matrix(other if seed % 2 else truth * (rng.random((d, d)) < 0.8))


def test_sid_equals_gadjid():
    for truth, estimate in pairs_of_dags():
        assert (
            sid(truth, estimate)
            == gadjid.sid(truth, estimate, edge_direction="from row to column")[1]
        )


@pytest.mark.slow
def test_cpdag_equals_meeks_rules_and_gadjids_shd():
    def coded(dag):
        both = reference.cpdag(dag)
        return matrix(both + (both & both.T).astype(int))

    for truth, estimate in pairs_of_dags():
        assert_array_equal(cpdag(truth) != 0, reference.cpdag(truth))
        expected = gadjid.shd(coded(truth), coded(estimate))[1]
        assert (
            shd(truth, estimate, cpdag=True) == shd(truth, cpdag(estimate), cpdag=True) == expected
        )


def test_cpdag_equals_enumeration():
    def colliders(W):
        return {
            (i, j, k)
            for i, j, k in permutations(range(6), 3)
            if W[i, k] and W[j, k] and not W[i, j] + W[j, i]
        }

    for seed in range(8):
        W = matrix(random_dag(6, 1 + seed / 6, seed=seed))
        orders = (np.array(order) for order in permutations(range(6)))
        members = [(W + W.T) * (rank[:, None] < rank) for rank in orders]
        assert_array_equal(
            cpdag(W) != 0, sum(m.astype(int) for m in members if colliders(m) == colliders(W)) != 0
        )


def test_compare_equals_scikit_learn():
    truth, estimate = random_dag(12, 3, seed=0), random_dag(12, 2, seed=1)
    result = compare(truth, estimate)
    flat = truth.to_numpy().ravel(), estimate.to_numpy().ravel()
    assert (result.precision, result.recall, result.f1) == pytest.approx(
        precision_recall_fscore_support(*flat, average="binary")[:3]
    )
    flat = (truth + truth.T).ravel(), (estimate + estimate.T).ravel()
    assert (result.skeleton_precision, result.skeleton_recall, result.skeleton_f1) == pytest.approx(
        precision_recall_fscore_support(*flat, average="binary")[:3]
    )
    assert (
        result.shd
        == shd(truth, estimate)
        == result.n_extra + result.n_missing + result.n_misoriented
    )
    assert (result.sid, result.shd_cpdag) == (
        sid(truth, estimate),
        shd(truth, estimate, cpdag=True),
    )


def test_compare_marks_what_is_undefined():
    def undefined(estimate):
        return {name for name, value in compare(chain, estimate).to_dict().items() if value is None}

    chain = np.eye(3, k=1)
    ring = chain + np.eye(3, k=-2)
    assert undefined(ring) == {
        "sid",
        "shd_cpdag",
        "precision_cpdag",
        "recall_cpdag",
        "f1_cpdag",
        "parent_aid",
        "ancestor_aid",
    }
    assert undefined(cpdag(chain)) == {"sid", "precision", "recall", "f1"}
    assert undefined(0 * chain) == {"precision", "skeleton_precision", "precision_cpdag"}
    assert "undefined" in str(compare(chain, ring))
    for call in lambda: sid(chain, ring), lambda: shd(chain, ring, cpdag=True):
        with pytest.raises(ValueError, match="0 -> 1 -> 2 -> 0"):
            call()


@pytest.mark.parametrize("seed", range(20))
def test_the_f1_of_classes_counts_edges_with_the_same_marks(seed):
    truth, estimate = (random_dag(7, 1.5, seed=2 * seed + i) for i in range(2))
    true, found = (
        {(i, j, (i, j, w) in one.undirected_edges()) for i, j, w in one.edges()}
        for one in map(cpdag, (truth, estimate))
    )
    for given in estimate, cpdag(estimate), cpdag(estimate).to_numpy():
        result = compare(truth, given)
        assert result.precision_cpdag == len(true & found) / len(found)
        assert result.recall_cpdag == len(true & found) / len(true)
        assert result.f1_cpdag == 2 * len(true & found) / (len(true) + len(found))
