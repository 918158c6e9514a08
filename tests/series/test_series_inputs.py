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


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%Y-%m-%dT%H:%M:%SZ"])
def test_the_dates_in_a_file_must_rise(form, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    varsort.write_graph(LaggedGraph(TRUTH, FRAME.columns), "g.csv")
    FRAME.to_csv("x.csv", date_format=form)
    assert varsort.shd(EXPECTED, sortnregress(varsort.read_data("x.csv"), max_lag=2)) == 0
    assert main(["sortability", "x.csv", "g.csv", "--series", "x.csv", "--lags", "instant"]) == 0
    FRAME[::-1].to_csv("x.csv", date_format=form)
    with pytest.raises(ValueError, match="dates"):
        sortnregress(varsort.read_data("x.csv"), max_lag=2)
    for command in "audit x.csv g.csv", "learn dynotears x.csv", "sortability x.csv g.csv":
        assert main(command.split()) != 0
        assert "dates of the series do not rise" in capsys.readouterr().err


@pytest.mark.parametrize("frequency", ["D", "B", "MS", "QS", "W", "15min"])
@pytest.mark.parametrize("form", [None, "%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M"])
def test_a_series_with_many_gaps_is_refused(frequency, form, tmp_path):
    def learn(frame):
        if form:
            frame.to_csv(tmp_path / "x.csv", date_format=form)
        return sortnregress(varsort.read_data(tmp_path / "x.csv") if form else frame, max_lag=2)

    dates = pd.date_range("1950", periods=520, freq=frequency, name="date")
    rng = np.random.default_rng(0)
    with_holidays = dates[np.sort(rng.choice(416, 400, replace=False))]
    assert varsort.shd(EXPECTED, learn(FRAME.set_axis(with_holidays))) == 0
    with pytest.raises(ValueError, match="unevenly"):
        learn(FRAME.set_axis(dates[np.sort(rng.choice(520, 400, replace=False))]))


def test_rows_that_were_dropped_from_a_series_are_noticed():
    frame = FRAME.reset_index(drop=True)
    assert sortnregress(frame[::2], max_lag=1).n_edges
    assert sortnregress(FRAME.tz_localize("Asia/Tokyo"), max_lag=2) == EXPECTED
    assert sortnregress(FRAME.to_period(), max_lag=2) == EXPECTED
    with pytest.raises(ValueError, match="unevenly"):
        sortnregress(frame[frame.a > -0.5], max_lag=2)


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
