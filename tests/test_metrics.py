import gadjid
import numpy as np
import pytest

from benchmarks.reference import metrics as reference
from varsort import random_dag, shd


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
