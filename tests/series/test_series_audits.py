"""Time series in audits, suites, sweeps and the command line."""

import json

import numpy as np
import pandas as pd
import pytest

import varsort
from benchmarks.series_calibration import rates
from varsort import LaggedGraph, audit, benchmark, simulate_series
from varsort._cli import main

X, TRUTH = simulate_series(20, 1000, max_lag=2, seed=0)


def test_equal_noises_game_a_series(tmp_path):
    report = audit(X, TRUTH, learners={"exact": TRUTH, "plain": TRUTH.summary()})
    assert report.gameable
    assert report.findings["conditional_variance"].gain > 0.8
    assert report.varsortability == varsort.varsortability(X, TRUTH)
    instant = varsort.varsortability(X, TRUTH, lags="instant")
    assert report.sortability_by_lag["scale"]["instant"] == instant
    estimate = varsort.sortnregress(X, max_lag=2)
    assert report.result("sortnregress, variance").shd == varsort.shd(TRUTH, estimate)
    assert (report.result("exact").f1, report.result("DYNOTEARS").judged_by) == (1, "f1")
    assert (report.result("plain").shd, report.result("plain").summary_f1) == (None, 1)
    report.to_json(tmp_path / "audit.json")
    assert varsort.read_audit(tmp_path / "audit.json").details() == report.details()
    assert "lag 0" in report.to_html()


def test_learners_get_each_series_and_the_lag():
    series, truth = simulate_series(8, 200, max_lag=2, n_series=3, seed=0)
    names, seen = list("abcdefgh"), []

    def mine(X, max_lag):
        seen.append((len(X), X[0].shape, max_lag))
        return varsort.sortnregress(X, max_lag=max_lag, order="r2").to_numpy()

    frames = [pd.DataFrame(one, columns=names) for one in series]
    frames[1] = frames[1][names[::-1]]
    learners = {"mine": mine, "r2": {"name": "sortnregress", "order": "r2"}}
    learners["short"] = {"name": "dynotears", "max_lag": 1}
    report = audit(frames, LaggedGraph(truth, names), learners=learners, notears=False)
    assert seen == [(3, (200, 8), 2)] * 4
    expected = varsort.shd(truth, varsort.sortnregress(series, max_lag=2, order="r2"))
    for data in "raw", "standardized", "reversed", "shuffled":
        assert report.result("mine", data).shd == report.result("r2", data).shd == expected
    assert report.result("short").shd == varsort.shd(truth, varsort.dynotears(series))
    with pytest.raises(ValueError, match="graph has no lags"):
        audit(series, truth.summary())


def test_a_summary_graph_with_self_loops_is_a_truth():
    series, truth = simulate_series(20, 1000, self_weights=0.4, weights=(0.2, 0.4), seed=0)
    summary = (truth.to_numpy() != 0).any(2)
    report = audit(series, summary, notears=False)
    assert report.findings["conditional_variance"].gameable
    assert "summary graphs" in report.verdict[-1]
    assert audit(series, truth.summary(), max_lag=1, notears=False).gameability > 0.8
    shuffled = np.random.default_rng(0).permutation(series)
    assert "order of time" in str(audit(shuffled, summary, notears=False).verdict)
    assert "order of time" not in str(report.verdict)
    rows, graph = varsort.simulate(10, 500, seed=0)
    stray = graph.to_numpy() + np.diag(np.arange(10) == 3)
    assert "remove the self-loops" in str(audit(rows, stray, notears=False).verdict)


def test_without_edges_at_lag_0_no_order_matters():
    report = audit(*simulate_series(15, 1000, edges_per_node=0, lagged_edges_per_node=2, seed=0))
    assert report.gameable is False
    assert "time directs every true edge" in report.verdict[0]


@pytest.mark.slow
def test_autocorrelated_rows_with_an_ordinary_graph_are_noticed():
    series, truth = simulate_series(10, 300, self_weights=0.4, weights=(0.2, 0.4), seed=0)
    assert "rows are autocorrelated" in str(audit(series, truth.summary("instant")).verdict)
    for seed in range(100):
        pair = varsort.simulate(5, 20 + 5 * seed, noise="exponential", seed=seed)
        assert audit(*pair, notears=False).is_autocorrelated is False


@pytest.mark.slow
def test_the_rules_hold_under_autocorrelation():
    # Three standard errors above 5%.
    assert max(rates(0.95, 60).values()) < 0.135


def test_an_audit_goes_on_if_autocorrelated_rows_cannot_be_resampled(monkeypatch):
    def refuse(*_):
        raise MemoryError

    series, truth = simulate_series(10, 300, self_weights=0.4, weights=(0.2, 0.4), seed=0)
    monkeypatch.setattr("varsort._core.moments_of_series", refuse)
    report = audit(series, truth.summary("instant"), notears=False)
    assert report.varsortability is not None
    assert report.varsortability_bounds is None


def test_a_suite_of_series():
    suite = varsort.audit_suite(
        [simulate_series(10, 400, n_series=2, seed=seed) for seed in range(8)],
        learners="dynotears",
    )
    assert suite.gameable
    assert not suite.failures
    assert suite.findings["learned"].n_data_sets == 8
    assert {one.method for one in suite.comparisons} >= {"dynotears"}


@pytest.mark.slow
def test_a_sweep_of_series(tmp_path):
    blocks = [{"n_nodes": 8, "max_lag": [1, 2]}, {"datasets": [(X, TRUTH)], "repetitions": 1}]
    learners = ["sortnregress", {"name": "dynotears", "w_threshold": [0.1, 0.2]}, "order_search"]
    grid = {"blocks": blocks, "learners": learners, "repetitions": 6, "save_estimates": True}
    rows = benchmark(grid, output=tmp_path / "r.csv")
    assert (rows.status == "ok").all()
    assert list(rows.shd.isna()) == list(rows.learner == "order_search")
    for row in rows.query(
        "learner == 'sortnregress' and data == 'raw' and source == ''"
    ).itertuples():
        series, truth = simulate_series(8, 1000, max_lag=int(row.max_lag), seed=row.seed)
        found = varsort.compare(truth, varsort.sortnregress(series, max_lag=truth.max_lag))
        assert (row.shd, row.lag0_f1, row.summary_shd) == (
            found.shd,
            found.by_lag[0].f1,
            found.summary.shd,
        )
        assert varsort.saved_graphs(row)[0] == truth
    assert list(varsort.rescore(rows).summary_f1) == list(rows.summary_f1)
    assert varsort.versus_games(rows).gameable.iloc[0]
    assert "F1 at lag 0" in varsort.report(rows, tmp_path).read_text()
    with pytest.raises(ValueError, match="mechanism cannot be 'mlp'"):
        benchmark({"max_lag": 1, "mechanism": "mlp"})


def test_the_command_line(tmp_path, monkeypatch, capsys):
    def run(words):
        assert main(words.split()) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    run("simulate x.csv g.csv --nodes 20 --max-lag 2 --seed 0")
    expected = varsort.varsortability(X, TRUTH, lags="lagged")
    assert run("sortability x.csv g.csv --lags lagged") == f"{expected:.6f}\n"
    for learner in "dynotears", "sortnregress":
        (tmp_path / "e.csv").write_text(run(f"learn {learner} x.csv --max-lag 2"))
        found = varsort.compare(TRUTH, getattr(varsort, learner)(X, max_lag=2))
        assert json.loads(run("score g.csv e.csv --json")) == found.to_dict() | {
            "auroc": pytest.approx(found.auroc)
        }
    assert "lag 2" in run("score g.csv e.csv")
    report = json.loads(run("audit x.csv g.csv --series x.csv --estimate e.csv --json"))
    assert (report["max_lag"], report["n_samples"]) == (2, 2000)
