"""Sweeps over the user's simulators, graphs and data sets."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import varsort
from sweep_support import assert_same_rows
from varsort import benchmark, read_results, summarize

QUICK = {"repetitions": 2, "data": "raw", "learners": "sortnregress"}


def tilted(n_nodes, seed, method="=up", span=(1, 2)):
    if n_nodes == 7:
        raise RuntimeError("seven is unlucky")
    X, graph = varsort.simulate(n_nodes, 80, weights=span, seed=seed)
    return X * np.random.uniform(1, 2, n_nodes) if method == "=up" else X, graph.to_numpy()  # noqa: NPY002


def sweep(grid, **options):
    with ThreadPoolExecutor(1) as executor:
        return benchmark(QUICK | grid, executor=executor, **options)


def pairs(count=3):
    return [varsort.simulate(5 + i, 60, seed=i) for i in range(count)]


@pytest.mark.slow
def test_a_simulator_gets_the_keys_that_it_takes_and_a_seed(tmp_path):
    grid = {"simulator": tilted, "n_nodes": [6, 7, 8], "method": ["=up", "flat"], "span": (1, 3)}
    rows = benchmark(QUICK | grid, output=tmp_path / "r.csv")
    assert_same_rows(rows, sweep(grid))
    assert list(rows.status == "error") == list(rows.n_nodes == 7)
    assert rows.message[rows.n_nodes == 7].str.contains("RuntimeError: seven").all()
    assert rows[["kind", "noise", "n_samples"]].isna().all(axis=None)
    for row in rows[(rows.method == "flat") & (rows.status == "ok")].itertuples():
        X, truth = tilted(row.n_nodes, row.seed, "flat", (1, 3))
        assert (row.shd, row.n_rows) == (varsort.shd(truth, varsort.sortnregress(X)), 80)
    assert list(summarize(rows).columns[:3]) == ["n_nodes", "method", "learner"]
    assert set(rows.method) == {"=up", "flat"}
    assert set(pd.read_csv(tmp_path / "r.csv").method) == {"'=up", "flat"}


@pytest.mark.slow
def test_sources_of_every_kind_share_one_grid_and_run_on_dask():
    from distributed import Client

    blocks = [
        {"n_nodes": 6},
        {"simulator": {"mine": tilted}, "n_nodes": 6},
        {"datasets": pairs(2)},
        {"graph": varsort.random_dag(5, seed=0)},
    ]
    rows = sweep({"blocks": blocks})
    assert (rows.status == "ok").all()
    assert list(summarize(rows).source) == ["", "mine", "datasets", "graph"]
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        assert_same_rows(benchmark(QUICK | {"blocks": blocks}, executor=client), rows)


def test_a_changed_source_is_not_passed_off_as_the_old_one(tmp_path):
    def scaled(factor):
        return lambda seed: (tilted(6, seed)[0] * factor, tilted(6, seed)[1])

    (X, truth), other = pairs(1)[0], varsort.random_dag(5, 1, seed=9)
    for number, (before, after) in enumerate(
        [
            ({"simulator": scaled(1)}, {"simulator": scaled(2)}),
            ({"datasets": [(X, truth)]}, {"datasets": [(X[1:], truth)]}),
            ({"datasets": [(X, truth)]}, {"datasets": [(X, other)]}),
            ({"graph": truth}, {"graph": other}),
        ]
    ):
        path = tmp_path / f"{number}.csv"
        first = sweep(before, output=path)
        assert list(sweep(before | {"repetitions": 2}, output=path).seconds) == list(first.seconds)
        with pytest.raises(ValueError, match=r"the source .* has changed"):
            sweep(after, output=path)
        assert_same_rows(sweep(after, output=path, stale="rerun"), sweep(after))
        sweep(before, output=path, stale="keep")
        assert len(sweep(before, output=path)) == 2


@pytest.mark.slow
def test_data_sets_come_from_a_folder_a_list_of_files_or_pairs(tmp_path):
    folder = tmp_path / "suite"
    folder.mkdir()
    for number, (X, truth) in enumerate(pairs()):
        varsort.write_data(X, folder / f"data{number}.csv")
        np.save(folder / f"graph{number}.npy", truth.to_numpy())
    expected = [varsort.shd(truth, varsort.sortnregress(X)) for X, truth in pairs()]
    paths = [(folder / f"data{i}.csv", folder / f"graph{i}.npy") for i in range(3)]
    tables = [{"data": str(data), "graph": str(graph)} for data, graph in paths]
    for given in folder, list(folder.iterdir()), paths, tables, pairs(), dict(enumerate(pairs())):
        rows = benchmark({"datasets": given, "learners": "sortnregress", "data": "raw"}, n_jobs=1)
        assert list(rows.shd) == expected
    (folder / "data1.csv").write_text("a,b\n1,x\n")
    (tmp_path / "grid.toml").write_text('datasets = "suite"\ndata = "raw"\nlearners = ["empty"]')
    command = ["benchmark", tmp_path / "grid.toml", "--output", tmp_path / "r.csv"]
    subprocess.run([sys.executable, "-m", "varsort", *command], check=True)
    rows = read_results(tmp_path / "r.csv").sort_values("dataset")
    assert list(rows.status) == ["ok", "error", "ok"]
    assert "data1.csv" in rows.message.iloc[1]


def test_a_public_suite_is_one_setting(public_data):
    rows = sweep({"datasets": public_data / "syntren_suite", "repetitions": 1})
    (summary,) = summarize(rows).itertuples()
    assert summary.ok == 10
    assert -0.05 < summary.r2_sortability_low < summary.r2_sortability_high < 0.2


def test_a_fixed_graph_carries_our_mechanisms():
    graph = varsort.Graph.from_edges([("a", "b"), ("b", "c"), ("a", "d")], list("dcba"))
    rows = sweep({"graph": graph, "mechanism": ["linear", "mlp"], "n_samples": 90})
    for row in rows.itertuples():
        model = varsort.random_model(graph, mechanism=row.mechanism, seed=row.seed)
        assert row.varsortability == varsort.varsortability(model.sample(90, seed=row.seed), graph)


def test_settings_share_their_graphs_only_on_request():
    def n_graphs(grid):
        rows = sweep(grid | {"save_estimates": True})
        truths = (varsort.saved_graphs(row)[0] for row in rows.itertuples())
        return len({tuple(edge[:2] for edge in truth.edges()) for truth in truths})

    grid = {"n_nodes": [8, 9], "n_samples": [30, 60], "noise": ["gauss", "gumbel"]}
    grid |= {"scaling": ["raw", "iscm"]}
    assert (n_graphs(grid), n_graphs(grid | {"share_graphs": True})) == (32, 4)
    own = {"simulator": tilted, "n_nodes": 8, "method": ["=up", "flat"]}
    assert (n_graphs(own), n_graphs(own | {"share_graphs": ["method"]})) == (4, 2)


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ({"simulator": tilted}, "missing a required argument: 'n_nodes'"),
        ({"simulator": tilted, "n_nodes": 6, "noise": "gumbel"}, "nothing .* takes noise"),
        ({"simulator": tilted, "n_nodes": 6, "methd": 1}, "'method'"),
        ({"simulator": lambda: None}, "seed"),
        ({"simulator": "er"}, "module:function"),
        ({"simulator": tilted, "n_nodes": 6, "datasets": pairs(1)}, "a block each"),
        ({"datasets": pairs(1), "n_samples": 10}, "nothing .* takes n_samples"),
        ({"datasets": pairs(1)[0]}, "no pair"),
        ({"graph": 1 - np.eye(3)}, "must be a DAG"),
        ({"graph": np.eye(3, k=1), "kind": "sf"}, "nothing .* takes kind"),
        ({"share_graphs": ["n_nodes"]}, "share_graphs"),
        ({"share_graphs": True, "kind": "balanced", "n_samples": [50, 99]}, "balanced graph"),
        ({"read_options": {"header": True}}, "read_options"),
    ],
)
def test_mistakes_are_reported_before_any_work(tmp_path, grid, words):
    with pytest.raises((ValueError, TypeError), match=words):
        sweep(grid, output=tmp_path / "r.csv")
    assert not list(tmp_path.iterdir())


def test_text_that_looks_like_a_number_stays_a_setting_of_its_own():
    grid = {"simulator": tilted, "n_nodes": 6, "repetitions": 1}
    for values in ["1.1", "1.10", "01"], ["NA", "", "true", "'1", "-1"], ["2020-01-01", "1e3"]:
        assert list(summarize(sweep(grid | {"method": values})).method) == values
    for values in [1, "1"], [1, True], [None, "None"]:
        with pytest.raises(ValueError, match="would look the same"):
            sweep(grid | {"method": values})


def test_a_block_may_have_its_own_repetitions():
    rows = sweep({"blocks": [{"n_nodes": 6}, {"datasets": pairs(1), "repetitions": 3}]})
    assert list(summarize(rows).runs) == [2, 3]
    assert list(varsort.versus_games(rows).data_sets) == [2, 1]
