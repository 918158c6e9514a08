import json
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import varsort
from sweep_support import posix_only
from varsort import audit, audit_suite, simulate
from varsort._audit.records import FORMAT_VERSION
from varsort._cli import main

PAIRS = [simulate(25, 300, seed=seed) for seed in range(6)]


def quick(source, **options):
    return audit_suite(source, notears=False, **options)


def says(report, words):
    return words in " ".join(report.verdict)


def save(folder, *names):
    """Each name is that of a data file and that of its graph's."""
    for (X, graph), (data_name, graph_name) in zip(PAIRS, names, strict=False):
        for name in filter(None, (data_name, graph_name)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if data_name:
            varsort.write_data(X, folder / data_name)
        if graph_name:
            varsort.write_graph(graph, folder / graph_name)
    return folder


@pytest.mark.slow
def test_findings_are_means_with_students_intervals():
    report = quick(PAIRS)
    values = [varsort.r2_sortability(*pair) for pair in PAIRS]
    assert [one.findings["r2"].sortability for one in report.audits] == values
    assert report.findings["r2"].sortability == pytest.approx(np.mean(values))
    assert_allclose(
        report.findings["r2"].interval, stats.ttest_1samp(values, 0).confidence_interval()
    )
    alone = [audit(*pair, notears=False) for pair in PAIRS]
    expected = np.mean([one.result("sortnregress, variance").shd for one in alone])
    assert report.result("sortnregress, variance").shd == pytest.approx(expected)
    low, high = report.findings["scale"].gain_interval
    assert low < report.findings["scale"].gain < high
    assert report.gameable is True


def test_one_direction_serves_the_whole_suite():
    mixed = [
        (varsort.rescale(X, graph, i % 2, seed=0), graph) for i, (X, graph) in enumerate(PAIRS)
    ]
    report = quick(mixed)
    assert all(one.findings["scale"].gameable for one in report.audits)
    assert not report.findings["scale"].gameable
    assert report.result(report.findings["scale"].baseline).n_runs == 6
    assert says(report, "Sorting by variance games 6 of 6 data sets by themselves")


def test_the_learned_sort_is_fitted_on_other_graphs_only():
    pairs = [simulate(40, 500, kind="sf", seed=seed) for seed in range(8)]
    pairs = [(varsort.standardize(X), graph) for X, graph in pairs]
    shipped = np.mean([audit(*pair, notears=False).findings["learned"].gain for pair in pairs])
    assert quick(pairs).findings["learned"].gain > shipped + 0.15
    X, graph = pairs[0]
    order = np.arange(40)[::-1]
    copies = quick([(X, graph), (X[:, order], graph[np.ix_(order, order)])])
    alone = audit(X, graph, notears=False).findings["learned"].sortability
    assert copies.findings["learned"].sortability == pytest.approx(alone)


def test_methods_are_compared_in_pairs():
    learners = {
        "greedy": "greedy_search",
        "chance": "random",
        "class": lambda X: varsort.cpdag(varsort.sortnregress(X)),
    }
    report = quick(PAIRS, learners=learners)
    found = {(one.method, one.rival, one.data): one for one in report.comparisons}
    greedy, chance = (
        [one.result(name).f1 for one in report.audits] for name in ("greedy", "chance")
    )
    contrast, expected = found["greedy", "chance", "raw"], stats.ttest_rel(greedy, chance)
    assert (contrast.wins, contrast.losses) == (6, 0)
    assert contrast.p_adjusted > contrast.p_value == pytest.approx(expected.pvalue)
    assert_allclose(contrast.interval, expected.confidence_interval())
    assert found["greedy", report.best_game.method, "raw"].difference < 0
    assert found["greedy", "class", "raw"].metric == "f1_cpdag"
    assert report.leans_on == {"greedy": ["scale"], "chance": [], "class": ["scale"]}
    assert max(map(len, str(report).splitlines())) <= 80


@pytest.mark.slow
def test_a_simulator_is_seeded_and_no_result_depends_on_the_workers():
    def simulator(seed):
        X, graph = simulate(12, 200, seed=seed)
        return X * np.random.lognormal(size=12), graph  # noqa: NPY002

    first = quick(simulator, repetitions=4, n_threads=1)
    assert first.to_dict() == quick(simulator, repetitions=4, n_threads=2).to_dict()
    assert len({str(one.true_edges) for one in first.audits}) == 4
    assert not {*first.names} & {*quick(simulator, repetitions=4, seed=1).names}
    assert quick(PAIRS, n_threads=1).to_dict() == quick(iter(PAIRS), n_threads=2).to_dict()


def test_a_bad_data_set_does_not_lose_the_rest():
    X, graph = PAIRS[0]
    bad = {"gaps": (X * np.nan, graph), "narrow": (X[:, 1:], graph), "turned": (X, graph.T)}
    report = quick(dict(enumerate(PAIRS)) | bad)
    assert list(report.failures) == ["gaps", "narrow"]
    assert "NaN" in report.failures["gaps"]
    assert says(report, "2 of 9 data sets could not be audited")
    assert says(report, "fits the data badly: 'turned'")
    assert report.findings == quick(PAIRS).findings
    turned = quick([(X, graph.T) for X, graph in PAIRS])
    assert turned.gameable is None
    assert says(turned, "The transpose fits")
    with pytest.raises(ValueError, match=r"no data set could be audited.*NaN"):
        quick([bad["gaps"]])


def test_a_crash_or_a_failure_of_a_learner_is_counted():
    def crashes(X):
        if len(X) == 100:
            os._exit(1)
        if len(X) == 200:
            raise RuntimeError("out of luck")
        return varsort.sortnregress(X)

    pairs = [(X[:n], graph) for (X, graph), n in zip(PAIRS, (300, 100, 200, 300), strict=False)]
    report = quick(pairs, learners=crashes)
    assert "status 1" in report.failures["1"]
    assert report.result("crashes").n_runs == 2
    assert says(report, "crashes failed on 1 of 3 raw data sets")


def test_the_same_data_twice_give_no_interval():
    report = quick([PAIRS[0]] * 3)
    assert report.findings["scale"].interval is None
    assert says(report, "count as one")


@pytest.mark.parametrize(
    "names",
    [
        ("data{}.npy", "DAG{}.npy"),
        ("X_0{}.csv", "W_true_{}.csv"),
        ("set {}/data.csv", "set {}/graph.csv"),
        ("run{}/X.npy", "run{}/B_true.npy"),
        ("data/{}.csv", "graphs/{}.graphml"),
        ("sim-{}.csv", "sim-{}_trueDAG.csv"),
        ("X/{}.npy", "W/{}.npy"),
        ("data{}.npy", "gt{}.npy"),
        ("s{}/ExpressionData.csv", "s{}/refNetwork.csv"),
        ("s{}/train.csv", "s{}/adj_matrix.csv"),
        ("citation{}_data.csv", "citation{}_graph.csv"),
        ("data_seed{}_n100.csv", "graph_seed{}.csv"),
        ("data_{}.parquet", "data_{}_ground_truth.tsv"),
    ],
)
@pytest.mark.slow
def test_a_folders_files_pair_up(tmp_path, names):
    save(tmp_path, *([name.format(number) for name in names] for number in (1, 2, 10)))
    for other in "README.txt", ".hidden.csv", "plot.png", "config.json":
        (tmp_path / other).write_text("{}")
    found = [one.varsortability for one in quick(tmp_path).audits]
    assert found == [varsort.varsortability(*pair) for pair in PAIRS[:3]]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ([("data1.csv", "dag1.csv"), ("data2.csv", None)], "nothing pairs with 'data2.csv'"),
        ([("data1.csv", "dag1.csv"), (None, "dag2.csv")], "nothing pairs with 'dag2.csv'"),
        ([("data1.csv", "dag1.csv"), ("scores.csv", None)], "nothing pairs with 'scores.csv'"),
        ([("data1.csv", "dag1.csv"), (None, "graph1.csv")], "could each be the graph"),
        ([("data1.csv", "dag1.csv"), ("data1.npy", None)], "could each be the data"),
        ([("data_p0.1.csv", "graph_p0.01.csv")], "nothing pairs"),
        (
            [("data1.csv", "CPDAG1.csv"), (None, "targets1.csv")],
            "nothing pairs with 'targets1.csv'",
        ),
        ([], "no file of data"),
    ],
)
def test_what_does_not_pair_is_an_error(tmp_path, names, words):
    with pytest.raises(ValueError, match=words):
        quick(save(tmp_path, *names))


def test_one_graph_for_all_and_files_that_hold_both(tmp_path):
    model = varsort.random_model(PAIRS[0][1], seed=0)
    (shared := tmp_path / "shared").mkdir()
    varsort.write_graph(model.graph, shared / "graph.csv")
    for seed, (X, graph) in enumerate(PAIRS[:2]):
        varsort.write_data(model.sample(100, seed=seed), shared / f"data{seed}.csv")
        (tmp_path / "both").mkdir(exist_ok=True)
        np.savez(tmp_path / "both" / f"linear_{seed}_edges.npz", x=X, y=graph.to_numpy())
    assert says(quick(shared), "for that graph alone")
    assert quick(tmp_path / "both").findings == quick(PAIRS[:2]).findings


@posix_only
def test_no_data_set_of_a_folder_is_lost_unsaid(tmp_path):
    save(tmp_path, ("suite/a/data.csv", "suite/a/graph.csv"), ("store/data.csv", "store/graph.csv"))
    (tmp_path / "suite/b").symlink_to(tmp_path / "store")
    (tmp_path / "suite/a/again").symlink_to(tmp_path / "suite")
    for name in "data3.pkl", "graph3.pkl":
        (tmp_path / "suite" / name).write_bytes(pickle.dumps(PAIRS[0][0]))
    report = quick(tmp_path / "suite")
    assert report.names == ["a/data.csv", "b/data.csv"]
    assert "pickle" in report.failures["data3.pkl"]


def test_a_graph_without_edges_is_left_out_of_the_means():
    report = quick([*PAIRS, (np.random.default_rng(0).normal(size=(100, 5)), np.zeros((5, 5)))])
    assert says(report, "since the graph has no order: '6'")
    assert report.best_game == quick(PAIRS).best_game


def test_a_toml_list(tmp_path):
    save(tmp_path, ("a.csv", "b.csv"), ("c.csv", None))
    varsort.write_graph(PAIRS[1][1], tmp_path / "d.npy", convention="lingam")
    path = tmp_path / "suite.toml"
    entries = (
        '[[datasets]]\ndata="a.csv"\ngraph="b.csv"\n[[datasets]]\ndata="c.csv"\ngraph="d.npy"\n'
    )
    path.write_text(entries + 'convention="lingam"\nname="second"')
    report = quick(path)
    assert report.names == ["a.csv", "second"]
    assert [one.true_edges for one in report.audits] == [
        one.true_edges for one in quick(PAIRS[:2]).audits
    ]
    for text, words in (
        (entries + "conventions=1", "the key 'conventions'"),
        ("sets=[]", r"\[\[datasets"),
    ):
        path.write_text(text)
        with pytest.raises(ValueError, match=words):
            quick(path)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (PAIRS[0], {}, "is no pair"),
        ([], {}, "no data set"),
        (3, {}, "source must be"),
        ("no/such/folder", {}, "no folder"),
        (simulate, {}, "a seed alone"),
        (lambda seed: 1, {"repetitions": 1}, r"must return \(X, graph\)"),
        (PAIRS, {"repetitions": 0}, "repetitions"),
        (PAIRS, {"learners": {"mine": PAIRS[0][1]}}, "fits only one data set"),
        (PAIRS, {"read_options": {"heder": True}}, "'heder'"),
    ],
)
def test_bad_arguments_are_named(source, options, words):
    with pytest.raises((TypeError, ValueError, FileNotFoundError), match=words):
        quick(source, **options)


def test_it_prints_and_saves_as_an_audit_does(tmp_path):
    names = ["<b>one</b> & $two_", "other"]
    report = quick(dict(zip(names, PAIRS, strict=False)), learners="greedy_search")
    report.to_json(tmp_path / "suite.json")
    opened = varsort.read_audit(tmp_path / "suite.json")
    assert (opened.to_dict(), str(opened)) == (report.to_dict(), str(report))
    assert isinstance(opened.audits[0], varsort.Audit)
    assert "<b>" not in report.to_html()
    assert r"\& \$two\_" in report.to_latex(details=True)
    for version in range(2, FORMAT_VERSION + 1):
        stored = Path(__file__).parents[1] / "stored" / f"suite_v{version}.json"
        assert varsort.read_audit(stored).to_dict() == json.loads(stored.read_text())


@posix_only
def test_progress_and_ctrl_c(ctrl_c):
    seen = []
    quick(PAIRS, progress=seen.append)
    assert seen == sorted(seen)
    assert 0 < seen[0] < seen[-1] == 1
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        audit_suite([simulate(1000, 1500, seed=0)] * 2, notears=True)
    time.sleep(0.1)
    assert not [one for one in threading.enumerate() if "ThreadPool" in one.name]


@pytest.mark.slow
def test_the_command_line(public_data, tmp_path, monkeypatch, capsys):
    assert main(["audit", str(public_data / "syntren_suite"), "--json", "--no-notears"]) == 0
    report = varsort.SuiteAudit.from_dict(json.loads(capsys.readouterr().out))
    assert report.names == [f"data{number}.npy" for number in range(1, 11)]
    assert all(one.findings["r2"].sortability < 0.195 for one in report.audits)
    assert report.findings["r2"].gameable
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("my_simulator.py").write_text(
        "import varsort\ndef draw(seed): return varsort.simulate(8, 100, seed=seed)"
    )
    assert (
        main(["audit", "--simulator", "my_simulator:draw", "--repetitions", "3", "--details"]) == 0
    )
    assert "3 data sets: 8 nodes" in capsys.readouterr().out
    sachs = [str(public_data / "sachs_853" / name) for name in ("data.csv", "graph.csv")]
    for options, expected in (
        ([], "0.666667"),
        (["--score", "r2"], "0.820513"),
        (["--measure", "edges"], "0.588235"),
    ):
        assert main(["sortability", *sachs, *options]) == 0
        assert capsys.readouterr().out == f"{expected}\n"


def test_a_summary_says_what_each_mean_rests_on():
    grid = {
        "n_nodes": 8,
        "n_samples": 100,
        "repetitions": 4,
        "data": "raw",
        "learners": {"class": lambda X: varsort.cpdag(varsort.sortnregress(X))},
    }
    rows = varsort.benchmark(grid)
    summary = varsort.summarize(rows).iloc[0]
    assert (summary.ok, summary.f1_cpdag_runs) == (4, 4)
    assert summary.f1_runs == pd.notna(rows.f1).sum() < 4
