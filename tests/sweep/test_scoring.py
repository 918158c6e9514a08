"""Swept options, the user's metrics, and saved estimates."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import varsort
from sweep_support import TESTS, assert_same_rows
from varsort import benchmark, read_results, rescore, saved_graphs
from varsort._cli import main

QUICK = {"n_nodes": 7, "n_samples": 60, "repetitions": 2, "data": "raw"}


def sweep(grid, **options):
    with ThreadPoolExecutor(1) as executor:
        return benchmark(QUICK | grid, executor=executor, **options)


def density(truth, estimate):
    return estimate.n_edges / truth.n_edges


def probabilities(X):
    return np.where(varsort.sortnregress(X) != 0, 0.9, 0.1)


def test_a_list_as_an_option_is_swept_and_gets_a_column():
    def own(X, layers, time_limit):
        assert list(layers) == [3, 1]
        return varsort.sortnregress(X)

    learners = [
        {"name": "sortnregress", "order": ["variance", "-r2"], "threshold": [0, 0.8]},
        {"name": own, "label": "own", "layers": [[3, 1]], "time_limit": range(2)},
        {"name": own, "label": "tuple", "layers": (3, 1), "time_limit": 5},
        {"name": "sortnregress", "label": "nodes", "order": list(range(7))},
        {"name": "notears", "label": "banned", "forbidden": [[0, 1], [2, 3]]},
    ]
    rows = sweep({"learners": learners, "repetitions": 1})
    assert (rows.status == "ok").all()
    assert list(rows.learner[3:]) == [
        "sortnregress(order=-r2, threshold=0.8)",
        "own(time_limit=0)",
        "own(time_limit=1)",
        "tuple",
        "nodes",
        "banned",
    ]
    assert list(rows.learner_time_limit.dropna()) == [0, 1]
    for row in rows[rows.learner_family == "sortnregress"].itertuples():
        X, truth = varsort.simulate(7, 60, seed=row.seed)
        estimate = varsort.sortnregress(X, order=row.order, threshold=row.threshold)
        assert row.shd == varsort.shd(truth, estimate)


def test_rows_gain_the_column_when_their_option_comes_to_be_swept(tmp_path):
    path = tmp_path / "r.csv"
    first = sweep({"learners": {"name": "sortnregress", "threshold": 0.5}}, output=path)
    grid = {"learners": {"name": "sortnregress", "threshold": [0.5, 1]}}
    rows = sweep(grid, output=path)
    assert list(rows.seconds[rows.threshold == 0.5]) == list(first.seconds)
    assert_same_rows(rows, sweep(grid))


def test_classes_and_rankings_get_metrics():
    learners = {"class": lambda X: varsort.cpdag(varsort.order_search(X)), "rank": probabilities}
    grid = {"learners": learners, "metrics": ["oset_aid", "ancestor_aid_cpdag"]}
    for row in sweep(grid | {"edges_per_node": 1, "save_estimates": True}).itertuples():
        truth, estimate = saved_graphs(row)
        assert row.auprc == varsort.compare(truth, estimate).auprc
        if row.learner == "class":
            assert row.oset_aid == varsort.oset_aid(truth, estimate)
            assert row.ancestor_aid == varsort.ancestor_aid(truth, estimate)
            assert row.ancestor_aid_cpdag == varsort.ancestor_aid(truth, estimate, cpdag=True)
        else:
            assert np.isnan([row.oset_aid, row.shd, row.p_skeleton]).all()


@pytest.mark.slow
def test_a_metric_that_fails_costs_only_its_own_figure(tmp_path):
    metrics = {"=density": density, "broken": lambda truth, estimate: 1 / 0, "text": lambda *_: "a"}
    rows = benchmark(QUICK | {"metrics": metrics}, output=tmp_path / "r.csv")
    assert list(rows["=density"]) == list(rows.n_estimated_edges / 14)
    assert rows[["broken", "text"]].isna().all(axis=None)
    assert (rows.status == "ok").all()
    assert rows.message.str.contains("'broken' failed: ZeroDivisionError").all()
    assert ",'=density," in (tmp_path / "r.csv").read_text()
    assert "=density_high" in varsort.summarize(rows)
    for bad in {"shd": density}, "sdh", [density, density]:
        with pytest.raises(ValueError, match="metric"):
            sweep({"metrics": bad})


def test_a_new_metric_needs_no_rerun_if_the_estimates_were_saved(tmp_path):
    more = {"metrics": [density, "oset_aid"]}
    first = sweep({"save_estimates": True}, output=tmp_path / "saved.csv")
    rows = sweep(more | {"save_estimates": True}, output=tmp_path / "saved.csv")
    assert list(rows.seconds) == list(first.seconds)
    assert_same_rows(rows, sweep(more | {"save_estimates": True}))
    assert_same_rows(rescore(first, more["metrics"])[rows.columns], rows)

    unsaved = sweep({"games": False}, output=tmp_path / "r.csv")
    for change, words in (
        (more, "no estimate was saved"),
        ({"save_estimates": True}, "not saved"),
        ({"games": True}, "without the games"),
    ):
        with pytest.raises(ValueError, match=words):
            sweep(change, output=tmp_path / "r.csv")
    with pytest.raises(ValueError, match="save_estimates"):
        rescore(unsaved)
    assert sweep(more, output=tmp_path / "r.csv", stale="rerun").density.notna().all()


def test_a_threshold_makes_a_graph_of_a_saved_ranking(tmp_path):
    grid = {"learners": [probabilities, "sortnregress"], "save_estimates": True, "metrics": density}
    before = sweep(grid, output=tmp_path / "r.csv")
    words = ["rescore", str(tmp_path / "r.csv"), "--threshold", "0.5", "-o"]
    assert main([*words, str(tmp_path / "new.csv")]) == 0
    assert main([*words, str(tmp_path / "r.csv")]) == 1
    after = read_results(tmp_path / "new.csv")
    assert list(after.shd[::2]) == list(before.shd[1::2])
    assert list(after.auprc) == list(before.auprc)
    assert after.density.isna().all()
    assert list(rescore(after, "oset_aid").shd) == list(after.shd)


def test_a_large_named_estimate_is_saved_whole(tmp_path):
    graph = varsort.Graph(varsort.random_dag(400, seed=0), [f"é{i}" for i in range(400)])
    scores = np.random.default_rng(0).random((400, 400)) * (1 - np.eye(400))
    grid = {"graph": graph, "learners": lambda X: scores, "save_estimates": True, "games": 0}
    for _ in range(2):
        with ThreadPoolExecutor(1) as executor:
            rows = benchmark(
                grid | {"repetitions": 1}, output=tmp_path / "r.csv", executor=executor
            )
    assert saved_graphs(rows.iloc[1])[1] == varsort.Graph(scores, graph.names)
    with pytest.raises(ValueError, match="damaged"):
        saved_graphs({name: rows[name][0][:32767] for name in ("saved_truth", "saved_estimate")})


def test_stored_extras_games_and_estimates_open_whole():
    rows = read_results(TESTS / "stored" / "results_v1_extras.csv")
    assert list(varsort.summarize(rows, "edges").threshold) == [0, 0.6]
    assert list(rescore(rows).shd) == list(rows.shd)
    assert saved_graphs(rows.iloc[0])[0] == varsort.simulate(6, 200, seed=rows.seed[0])[1]
    found = varsort.versus_games(rows).iloc[0]
    assert (found.best_game, found.gameability) == ("conditional variance", 1)
