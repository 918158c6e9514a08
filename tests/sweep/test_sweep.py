from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest

import varsort
from sweep_support import (
    SMALL,
    assert_same_rows,
)
from varsort import benchmark

pytestmark = pytest.mark.slow


def test_a_row_can_be_made_again_from_its_columns():
    results = benchmark(
        SMALL | {"noise_std": (0.5, 2), "kind": ["er", "chain"], "learners": "sortnregress"}
    )
    assert len(results) == 24
    assert results.seed.nunique() == 12
    for row in results.itertuples():
        X, truth = varsort.simulate(
            row.n_nodes, 60, kind=row.kind, noise_std=(0.5, 2), seed=row.seed
        )
        X = varsort.standardize(X) if row.data == "standardized" else X
        expected = varsort.compare(truth, varsort.sortnregress(X, seed=row.seed))
        assert (row.shd, row.shd_cpdag, row.sid, row.status) == (
            expected.shd,
            expected.shd_cpdag,
            expected.sid,
            "ok",
        )
        assert (row.varsortability, row.r2_sortability) == (
            varsort.varsortability(X, truth),
            varsort.r2_sortability(X, truth),
        )


def test_rows_depend_on_neither_workers_nor_the_rest_of_the_grid():
    expected = benchmark(SMALL, n_jobs=1)
    with (
        ThreadPoolExecutor(3) as threads,
        ProcessPoolExecutor(2, get_context("spawn")) as processes,
    ):
        for executor in threads, processes:
            assert_same_rows(benchmark(SMALL, executor=executor), expected)
        drawing = SMALL | {"learners": "awkward_learners:from_global_state"}
        assert_same_rows(benchmark(drawing, executor=processes), benchmark(drawing))
    learners = ["awkward_learners:from_global_state", "random", "sortnregress"]
    larger = SMALL | {
        "n_nodes": [12, 9, 6],
        "edges_per_node": [1, 2.0],
        "repetitions": 4,
        "learners": learners,
    }
    rows = benchmark(larger, n_jobs=2)
    assert_same_rows(rows[rows.run_id.isin(expected.run_id)], expected)
    assert_same_rows(benchmark(larger, n_jobs=1), rows)


def test_what_is_undefined_is_empty():
    learners = {
        "=partly": lambda X: varsort.cpdag(np.eye(6, k=1)),
        "cyclic": lambda X: 1 - np.eye(6),
        "short": {"name": "notears", "max_iter": 1},
    }
    results = benchmark(
        {
            "n_nodes": 6,
            "n_samples": 5,
            "edges_per_node": [0, 2],
            "repetitions": 1,
            "learners": learners,
        }
    )
    assert (results.status == "ok").all()
    assert results[["shd", "shd_cpdag"]].notna().all(axis=None)
    assert list(results.sid.isna()) == list(results.learner != "short")
    assert list(results.varsortability.isna()) == list(results.edges_per_node == 0)
    assert results.r2_sortability.isna().all()
    assert results.message.iloc[-1].startswith("ConvergenceWarning")
    assert results.learner[0] == "=partly"
    overflowing = benchmark({"kind": "chain", "n_nodes": 9000, "n_samples": 5, "repetitions": 1})
    assert overflowing.message.str.contains("overflow").all()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ({"nodes": 5}, "'n_nodes'"),
        ({"n_nodes": [9, 3]}, "at most 3"),
        ({"n_nodes": []}, "empty"),
        ({"noise": ["gauss", "normal"]}, "'normal'"),
        ({"noise_std": [0.5, 2]}, "a range or two levels"),
        ({"mechanism": ["linear", "gp"], "scaling": ["raw", "dao"]}, "does not apply"),
        ({"blocks": [{"learners": []}]}, "a block's key"),
        ({"repetitions": 0}, "repetitions"),
        ({"learners": ["notaers"]}, "'notears'"),
        ({"learners": ["random", "random"]}, "label"),
        ({"learners": [{"name": "notears", "lambda": 0}]}, "lambda"),
        ({"learners": [{"name": "golem", "n_steps": -1}]}, "n_steps"),
        ({"learners": [{"name": "pc", "alfa": 0.1}]}, "alpha"),
        ({"learners": [{"name": "notears", "forbidden": [[0, 7]]}]}, "names 7"),
        ({"learners": [{"name": "sortnregress", "order": [0, 1]}]}, "2 names for"),
        ({"learners": [{"name": "notears", "loss_type": "logistic"}]}, "needs mechanism"),
        ({"learners": ["awkward_learners:absent"]}, "cannot load"),
        ({"learners": [{"name": "awkward_learners:slow", "minutes": 1}]}, "minutes"),
    ],
)
def test_mistakes_are_reported_before_any_work(tmp_path, mistake, words):
    with pytest.raises((ValueError, TypeError), match=words):
        benchmark(SMALL | mistake, output=tmp_path / "r.csv")
    assert not list(tmp_path.iterdir())


def test_a_learners_own_seed_and_cpdag_matrix_are_respected():
    def learn(X, seed=0, expected=None):
        np.random.RandomState(seed)
        assert expected in (None, seed)
        return varsort.cpdag(varsort.sortnregress(X))

    learners = {
        "marked": partial(learn, seed=7, expected=7),
        "matrix": lambda X, seed: learn(X, seed).to_numpy(),
    }
    results = benchmark({"kind": "chain", "n_nodes": 8, "data": "raw", "learners": learners})
    assert (results.status == "ok").all()
    assert list(results.shd_cpdag[::2]) == list(results.shd_cpdag[1::2])
