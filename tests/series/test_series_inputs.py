"""Tables and graphs that only look like those of one time series."""

import numpy as np
import pandas as pd
import pytest

import varsort
from varsort import LaggedGraph, sortnregress
from varsort._cli import main

X, TRUTH = varsort.simulate_series(5, 400, max_lag=2, edges_per_node=1, seed=3)
FRAME = pd.DataFrame(X, pd.date_range("2020", periods=400, name="date"), list("abcde"))
EXPECTED = sortnregress(FRAME, max_lag=2)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (FRAME[::-1], "does not rise"),
        ([FRAME, FRAME.sample(frac=1, random_state=0)], "does not rise"),
        (pd.concat([FRAME, FRAME]), "does not rise"),
        (pd.concat({"x": FRAME, "y": FRAME}), "groupby"),
        (FRAME.assign(Time=np.arange(400) / 10), "'Time' looks like the time"),
        ([X, np.where(np.arange(400)[:, None] == 5, np.nan, X)], "series 1 has nan at row 5"),
    ],
)
def test_rows_that_are_no_steps_are_refused(data, words):
    with pytest.raises(ValueError, match=words):
        sortnregress(data, max_lag=2)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%Y-%m-%dT%H:%M:%SZ", "%d-%b-%Y", "%B %d, %Y"]
)
def test_the_dates_in_a_file_must_rise(form, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    varsort.write_graph(LaggedGraph(TRUTH, FRAME.columns), "g.csv")
    FRAME.to_csv("x.csv", date_format=form)
    assert varsort.shd(EXPECTED, sortnregress(varsort.read_data("x.csv"), max_lag=2)) == 0
    assert main(["sortability", "x.csv", "g.csv", "--series", "x.csv", "--lags", "instant"]) == 0
    FRAME[::-1].to_csv("x.csv", date_format=form)
    with pytest.raises(ValueError, match=r"does not rise .* row 1"):
        sortnregress(varsort.read_data("x.csv"), max_lag=2)
    for command in "audit x.csv g.csv", "learn dynotears x.csv", "sortability x.csv g.csv":
        assert main(command.split()) != 0
        assert "does not rise" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("frequency", "form"),
    [
        *((frequency, None) for frequency in ["D", "B", "MS", "QS", "W", "15min"]),
        *(("D", form) for form in ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%Y%m%d"]),
        *(("MS", form) for form in ["%b %Y", "%m/%Y", "%YM%m", "%Y-%m", "%d/%m/%Y", "%Y%m"]),
        ("B", "%d.%m.%Y"),
        ("15min", "%d.%m.%Y %H:%M"),
    ],
)
def test_no_lag_reaches_across_a_gap(frequency, form, tmp_path):
    def learn(frame):
        if form:
            frame.to_csv(tmp_path / "x.csv", date_format=form)
            frame = varsort.read_data(tmp_path / "x.csv", index_col="date")
        return sortnregress(frame, max_lag=2, order=list("abcde")).to_numpy()

    frame = FRAME.set_axis(pd.date_range("1950", periods=400, freq=frequency, name="date"))
    rows = np.flatnonzero(np.random.default_rng(0).random(400) > 0.15)
    parts = np.split(X[rows], 1 + np.flatnonzero(np.diff(rows) > 1))
    for given, expected in (frame, X), (frame.iloc[rows], parts):
        graph = sortnregress(expected, max_lag=2, order=list(range(5)))
        np.testing.assert_allclose(learn(given), graph.to_numpy(), rtol=1e-8)
    with pytest.raises(ValueError, match="does not rise"):
        learn(frame[::-1])


def test_every_kind_of_index_gives_the_steps(tmp_path):
    hours = FRAME.set_axis(pd.date_range("2020-10-20", periods=400, freq="h", tz="Europe/Berlin"))
    hours.to_csv(tmp_path / "x.csv")
    hours.to_parquet(tmp_path / "x.parquet")
    for frame in (
        hours,
        varsort.read_data(tmp_path / "x.csv"),
        varsort.read_data(tmp_path / "x.parquet"),
        pd.read_csv(tmp_path / "x.csv", index_col=0),
        FRAME.tz_localize("Europe/Berlin"),
        FRAME.to_period(),
        FRAME.set_axis(np.arange(400) / 10),
    ):
        assert varsort.shd(EXPECTED, sortnregress(frame, max_lag=2)) == 0
        with pytest.raises(ValueError, match="does not rise"):
            sortnregress(frame[::-1], max_lag=2)
    with pytest.raises(ValueError, match="unevenly"):
        sortnregress(
            FRAME.set_axis(np.random.default_rng(0).exponential(size=400).cumsum()), max_lag=2
        )


def test_a_function_gets_an_array_from_a_file_even_if_that_has_dates(tmp_path):
    def learn(X):
        assert type(X) is np.ndarray
        return np.zeros((5, 5))

    FRAME.to_csv(tmp_path / "data.csv")
    varsort.write_graph(LaggedGraph(TRUTH, FRAME.columns), tmp_path / "graph.csv")
    suite = varsort.audit_suite(tmp_path, learners={"mine": learn}, notears=False)
    runs = [one for one in suite.audits[0].results if one.method == "mine"]
    assert [one.is_scored for one in runs] == [True] * 4


def test_the_parts_of_a_long_table_are_series():
    long = pd.concat({"x": FRAME[:200], "y": FRAME[200:]}, names=["id"])
    expected = sortnregress([FRAME[:200], FRAME[200:]], max_lag=2)
    for table in long, long.droplevel("date"):
        assert sortnregress([part for _, part in table.groupby(level="id")], max_lag=2) == expected


def test_audits_sweeps_and_standardizing_keep_the_gaps():
    gappy, truth = FRAME.drop(FRAME.index[5::7]), LaggedGraph(TRUTH, FRAME.columns)
    expected = varsort.shd(truth, sortnregress(gappy, max_lag=2))
    assert expected != varsort.shd(truth, sortnregress(gappy.reset_index(drop=True), max_lag=2))
    for given in gappy, [gappy]:
        report = varsort.audit(given, truth, notears=False, learners={"ours": "sortnregress"})
        assert report.result("ours").shd == expected
        assert "gaps (57)" in str(report.verdict)
        grid = {"datasets": [(given, truth)], "learners": "sortnregress", "data": "raw"}
        assert list(varsort.benchmark(grid).shd) == [expected]
    one, other = (
        sortnregress(x, max_lag=2, order=list("abcde"))
        for x in (gappy, varsort.standardize([gappy]))
    )
    assert varsort.shd(one, other) == 0


def test_a_lag_is_never_taken_for_a_weight():
    assert varsort.shd(EXPECTED, EXPECTED.edges()) == 0
    edges = [("rain", "river", 2), ("river", "flood", 0)]
    with pytest.raises(ValueError, match="from_edges"):
        LaggedGraph(edges)
    with pytest.raises(ValueError, match="from_edges"):
        varsort.compare(LaggedGraph.from_edges(edges), edges)


def test_a_cube_that_only_lingam_could_mean_is_refused():
    graph = LaggedGraph.from_edges([(0, 1, 0), (0, 0, 1), (0, 1, 1), (0, 1, 2)], 3)
    assert LaggedGraph(graph.to_numpy()) == graph
    cube = LaggedGraph.from_edges([(0, 1, 1), (0, 0, 1), (0, 1, 0)], 3, max_lag=2).to_numpy(
        "lingam"
    )
    with pytest.raises(ValueError, match="lingam"):
        LaggedGraph(cube)


def test_a_weak_self_lag_raises_no_alarm():
    report = varsort.audit(*varsort.simulate_series(6, 200, n_series=2, seed=0), notears=False)
    assert "self-loops" not in str(report.verdict)
