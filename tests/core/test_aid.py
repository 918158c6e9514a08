import gadjid
import numpy as np
import pytest
from scipy import sparse
from scipy.stats import hypergeom

import varsort
from varsort import Graph, compare, cpdag, random_dag

NAMES = ["parent_aid", "ancestor_aid", "oset_aid"]


def by_gadjid(name, truth, estimate):
    matrices = [np.array(one.to_numpy("gadjid"), np.int8, order="C") for one in (truth, estimate)]
    return getattr(gadjid, name)(*matrices, edge_direction="from row to column")[1]


def loosened(dag, rng):
    """No CPDAG, as PC may return when its tests conflict."""
    edges = [edge[:2] for edge in dag.edges()]
    lines = {edge for edge in edges if rng.random() < 0.3}
    return Graph.from_edges(set(edges) - lines, dag.n_nodes, undirected=lines)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_an_aid_equals_gadjids(name):
    # The sizes lie on both sides of a word and of a vector.
    for seed, d in enumerate([2, 3, 5, 8, 13, 30] * 12 + [64, 65, 100, 600]):
        rng = np.random.default_rng(seed)
        most = min(1.5 if d > 100 else 4, (d - 1) / 2)
        truth, other = (random_dag(d, rng.uniform(0, most), seed=2 * seed + i) for i in (0, 1))
        near = Graph.from_edges([edge for edge in truth.edges() if rng.random() < 0.8], d)
        for first in truth, cpdag(truth), loosened(truth, rng):
            for second in other, near, cpdag(other), cpdag(near), loosened(near, rng):
                assert getattr(varsort, name)(first, second) == by_gadjid(name, first, second)


@pytest.mark.parametrize("name", NAMES)
def test_an_aid_is_the_same_among_many_isolated_nodes_and_on_any_threads(name):
    truth, estimate = random_dag(300, 2, seed=0), cpdag(random_dag(300, 2, seed=1))
    expected = by_gadjid(name, truth, estimate)
    lines = [(80 * i, 80 * j) for i, j, _ in estimate.undirected_edges()]
    spread = [{(80 * i, 80 * j) for i, j, _ in one.edges()} for one in (truth, estimate)]
    first = Graph.from_edges(spread[0], 24_000)
    second = Graph.from_edges(spread[1] - {*lines}, 24_000, undirected=lines)
    for n_threads in 1, 3:
        assert getattr(varsort, name)(first, second, n_threads=n_threads) == expected


@pytest.mark.parametrize("name", NAMES)
def test_an_aid_reads_classes_and_refuses_cycles(name):
    aid, truth, estimate = getattr(varsort, name), random_dag(9, 1, seed=0), random_dag(9, seed=1)
    assert aid(truth, cpdag(estimate).to_numpy()) == aid(truth, cpdag(estimate))
    assert aid(truth, estimate, cpdag=True) == by_gadjid(name, cpdag(truth), cpdag(estimate))
    assert aid(truth, cpdag(truth), cpdag=True) == 0 < aid(truth, cpdag(truth))
    scores = np.where(estimate != 0, 0.9, 0.1)
    assert aid(truth, scores, threshold=0.5) == aid(truth, estimate)
    with pytest.raises(ValueError, match="threshold"):
        aid(truth, scores)
    ring = Graph.from_edges([(0, 1), (1, 2), (2, 0)], 9, undirected=[(3, 4)])
    with pytest.raises(ValueError, match=r"its estimate.*0 -> 1 -> 2 -> 0"):
        aid(truth, ring)
    if name != "oset_aid":
        assert getattr(compare(truth, cpdag(estimate)), name) == aid(truth, cpdag(estimate))
        assert getattr(compare(truth, ring), name) is None


def control(n_nodes, n_right, n_extra, n_missed):
    def graph(first, last):
        pairs = np.arange(first, last)
        targets = ((1 + np.sqrt(1 + 8 * pairs)) // 2).astype(int)
        ends = pairs - targets * (targets - 1) // 2, targets
        return sparse.coo_array((np.ones(len(pairs)), ends), shape=(n_nodes, n_nodes))

    return compare(graph(0, n_missed + n_right), graph(n_missed, n_missed + n_right + n_extra))


def test_the_negative_control_gives_petersens_example():
    found = control(22, 10, 20, 20)
    assert found.n_right_by_chance == pytest.approx(3.8961, abs=5e-5)
    assert found.p_skeleton == pytest.approx(0.0015632, abs=5e-8)


def test_the_negative_control_equals_scipys_hypergeometric_tail():
    rng = np.random.default_rng(0)
    cases = [(4, 6, 0, 0), (4, 0, 0, 0), (4, 0, 6, 0), (4, 2, 2, 2), (50, 100, 0, 0)]
    cases += [(30, *rng.multinomial(435, rng.dirichlet([0.5] * 4))[:3]) for _ in range(100)]
    for d, right, extra, missed in [*cases, (3000, 4, 2000, 3000)]:
        expected = hypergeom.sf(right - 1, d * (d - 1) // 2, right + missed, right + extra)
        assert control(d, right, extra, missed).p_skeleton == pytest.approx(expected, rel=1e-7)
