"""Summaries and paired tests, against SciPy and under their nulls."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import varsort
from benchmarks.calibration import symmetric
from varsort import benchmark, summarize, versus, versus_games
from varsort._audit.scorecard import CARD_GAMES
from varsort._evaluate.scores import GAMES


def made_up(figures, **columns):
    """`figures` has the SHD of each learner, by setting and repetition. NaN is a time-out."""
    frames = []
    for learner, table in figures.items():
        settings, repetitions = np.indices(np.shape(table)).reshape(2, -1)
        shd = np.ravel(table).astype(float)
        cells = {"n_nodes": settings, "seed": 1000 * settings + repetitions, "shd": shd}
        cells["status"] = np.where(np.isnan(shd), "timeout", "ok")
        cells["seconds"] = np.where(np.isnan(shd), 100, 1)
        frames.append(pd.DataFrame(cells | {"learner": learner, "data": "raw", **columns}))
    return pd.concat(frames)


def test_a_summary_has_students_interval_for_any_column():
    table = np.random.default_rng(0).gamma(20, size=(3, 7))
    rows = made_up({"a": table}).assign(mine=lambda rows: -rows.shd)
    summary = summarize(rows, ["shd", "mine"])
    low, high = stats.ttest_1samp(table, 0, axis=1).confidence_interval()
    np.testing.assert_allclose(summary[["shd_low", "shd_high"]].T, [low, high])
    np.testing.assert_allclose(summary[["mine_high", "mine_sd"]].T, [-low, table.std(1, ddof=1)])
    assert summarize(rows, "shd", by=[]).shd_runs.item() == 21
    with pytest.raises(ValueError, match="'shd'"):
        summarize(rows, "sdh")


@pytest.mark.parametrize("test", ["t", "wilcoxon", "sign"])
@pytest.mark.slow
def test_versus_equals_scipy(test):
    ours, *others = np.random.default_rng(1).gamma(20, size=(3, 4, 25))
    others[0] += 5
    rows = made_up({"a": ours, "b": others[0], "c": others[1]}).sample(frac=1, random_state=0)
    found = versus(rows, "a", test=test).sort_values(["rival", "n_nodes"])
    differences = np.vstack([ours - other for other in others])
    expected = {
        "t": lambda row: stats.ttest_1samp(row, 0),
        "wilcoxon": stats.wilcoxon,
        "sign": lambda row: stats.binomtest(int((row < 0).sum()), 25),
    }[test]
    p_values = [expected(row).pvalue for row in differences]
    np.testing.assert_allclose(found.p_value, p_values)
    np.testing.assert_allclose(found.p_adjusted, multipletests(p_values, method="holm")[1])
    np.testing.assert_allclose(found.difference, differences.mean(1))
    np.testing.assert_allclose(found.win_rate, (differences < 0).mean(1))
    assert set(found.outcome[found.rival == "c"]) == {"cannot tell"}
    assert "better" in set(found.outcome[found.rival == "b"])


def test_failures_are_never_averaged_away():
    rows = made_up({"flaky": [[1] + [np.nan] * 11], "steady": [range(50, 62)]})
    summary = summarize(rows).iloc[0]
    assert (summary.shd, summary.shd_runs, summary.timed_out, summary.failed) == (1, 1, 11, 0)
    assert summary.seconds == pytest.approx(1101 / 12)
    (found,) = versus(rows, "flaky").itertuples()
    assert (found.scored, found.failed, found.wins, found.losses) == (1, 11, 1, 11)
    assert (found.test, found.outcome) == ("sign", "worse")
    assert versus(rows, "steady", test="wilcoxon").outcome.item() == "better"


def test_runs_on_one_data_set_count_once():
    rows = made_up({"a": [range(20)], "b": [range(5, 25)]}, source="s", dataset="only")
    assert versus(rows, "a").outcome.item() == "cannot tell"
    assert summarize(rows).shd_low.isna().all()
    # Settings that share their graphs have the same seeds.
    table = np.random.default_rng(0).normal(50, size=(2, 1, 8))
    once = made_up(dict(zip("ab", table, strict=True)))
    thrice = pd.concat([once.assign(n_samples=count) for count in (10, 20, 30)])
    for column in "p_value", "low":
        assert versus(thrice, "a", by=[])[column][0] == pytest.approx(versus(once, "a")[column][0])


def test_versus_names_what_is_wrong():
    rows = made_up({"a": [[1, 2]], "b": [[2, 4]]}, mine=1.0)
    for call, words in (
        (lambda: versus(rows, "c"), "'a', 'b'"),
        (lambda: versus(rows, "a", metric="mine"), "lower_is_better"),
        (lambda: versus(pd.concat([rows, rows]), "a"), "several rows"),
        (lambda: versus(rows[rows.learner == "a"], "a"), "no other learner"),
        (lambda: versus_games(rows), "games = true"),
    ):
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.parametrize("share_failed", [0, 0.1])
def test_the_paired_test_holds_its_level(share_failed):
    rng = np.random.default_rng(2)
    tables = rng.poisson(rng.gamma(2, 10, (1, 2000, 10)) * rng.gamma(4, 0.25, (2, 2000, 10)))
    tables = np.where(rng.random(tables.shape) < share_failed, np.nan, tables)
    found = versus(made_up(dict(zip("ab", tables, strict=True))), "a")
    # Three standard errors above 5%.
    assert 0.01 < (found.p_value <= 0.05).mean() < 0.065


def test_a_card_holds_every_game():
    assert set(CARD_GAMES) == set(GAMES)


@pytest.mark.slow
def test_gameability_agrees_with_the_audit_of_a_suite():
    blocks = [{"scaling": ["raw", "iscm"]}, {"kind": "balanced"}]
    learners = {
        "search": "order_search",
        "class": lambda X: varsort.cpdag(varsort.order_search(X)),
        "the game": {"name": "sortnregress", "order": "conditional_variance", "threshold": 0.3},
    }
    rows = benchmark({"blocks": blocks, "n_nodes": 30, "repetitions": 25, "learners": learners})
    found = versus_games(rows).set_index(["data", "kind", "scaling", "learner"]).sort_index()
    assert found.gameable["raw", "er", "raw", "search"] is True
    assert found.gameable["raw", "balanced", "raw", "search"] is False
    assert found.outcome["raw", "er", "raw", "the game"] == "tie"
    assert found.outcome["standardized", "er", "raw", "search"] == "better"
    assert found.outcome["raw", "balanced", "raw", "class"] == "better"
    assert list(found.metric["raw", "er", "iscm"]) == ["f1_cpdag", "f1", "f1"]
    seeds = rows.seed[rows.scaling == "iscm"].unique().tolist()
    suite = [varsort.simulate(30, 1000, scaling="iscm", seed=seed) for seed in seeds]
    audited = varsort.audit_suite(suite, notears=False).gameability
    # The suite refits the learned sort, and draws other random orders.
    assert found.gameability["raw", "er", "iscm", "search"] == pytest.approx(audited, abs=0.1)


@pytest.mark.slow
def test_nothing_is_gameable_or_beats_the_games_where_nothing_shows_the_direction():
    grid = {"simulator": symmetric, "d": 10, "seed": range(60), "data": "raw"}
    found = versus_games(benchmark(grid | {"learners": "random"}))
    # 7 of 60 is three standard errors above 5%.
    assert sum(map(bool, found.gameable)) < 7
    assert ((found.p_value <= 0.05) & (found.difference > 0)).sum() < 7


def test_a_pooled_test_weighs_the_runs_as_its_interval_does():
    rng = np.random.default_rng(0)
    shared = made_up({"a": rng.normal(80, 5, (1, 10)), "b": np.full((1, 10), 40)})
    single = made_up({"a": rng.normal(10, 5, (5, 10)), "b": np.full((5, 10), 38)})
    frames = [shared.assign(n_samples=count, n_nodes=9) for count in range(8)]
    rows = pd.concat([*frames, single[single.n_nodes > 0].assign(n_samples=0)])
    (found,) = versus(rows, "a", by=[]).itertuples()
    assert (found.difference > 0, found.outcome) == (True, "worse")
    reach = (found.high - found.low) / 2 / stats.t.ppf(0.975, 49)
    assert found.p_value == pytest.approx(2 * stats.t.sf(found.difference / reach, 49))
    assert versus(rows, "a", by=[], test="sign").outcome.item() == "cannot tell"


@pytest.mark.slow
def test_a_pooled_test_holds_its_level_with_a_few_large_units():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(300):
        shared = made_up({"a": rng.normal(40, 5, (1, 3)), "b": np.full((1, 3), 40)})
        single = made_up({"a": rng.normal(40, 5, (5, 10)), "b": np.full((5, 10), 40)})
        frames = [shared.assign(n_samples=count, n_nodes=9) for count in range(8)]
        rows = pd.concat([*frames, single[single.n_nodes > 0].assign(n_samples=0)])
        p_values.append(versus(rows, "a", by=[]).p_value.item())
    # Three standard errors above 5%.
    assert 0.01 < np.mean(np.array(p_values) <= 0.05) < 0.088


def test_an_undefined_figure_wins_nothing():
    rows = made_up({"ranking": [[np.nan] * 12], "broken": [[np.nan] * 12], "dag": [range(12)]})
    rows["status"] = rows.status.where(rows.learner != "ranking", "ok")
    assert set(versus(rows, "ranking").outcome) == {"undefined"}
    rows["shd"] = rows.shd.mask((rows.learner == "ranking") & (rows.seed < 7), 50 + 3 * rows.seed)
    assert set(versus(rows, "ranking").outcome) == {"cannot tell"}
    with pytest.raises(ValueError, match="several rows"):
        summarize(pd.concat([rows, rows]))
