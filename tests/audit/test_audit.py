import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import varsort
from varsort import Covariance, Graph, audit, read_data, read_graph, simulate
from varsort._audit.records import FORMAT_VERSION

X, TRUTH = simulate(30, 500, seed=1)


def says(report, words):
    return words in " ".join(report.verdict)


@pytest.mark.parametrize("n", [60, 5000])
def test_the_interval_equals_a_plain_bootstrap(n):
    data, truth = simulate(40, n, weights=(0.1 / n**0.5, 8 / n**0.5), seed=0)
    rng = np.random.default_rng(0)
    values = [varsort.varsortability(data[rng.integers(n, size=n)], truth) for _ in range(500)]
    low, high = np.quantile(values, [0.025, 0.975])
    assert_allclose(
        audit(data, truth, notears=False).varsortability_interval,
        [low, high],
        atol=0.2 * (high - low),
    )
    for given in varsort.standardize(data), Covariance(np.cov(data.T), n):
        assert audit(given, truth, notears=False).varsortability_interval is None


def test_the_figures_are_those_of_the_single_functions():
    report = audit(X, TRUTH)
    assert report.varsortability == varsort.varsortability(X, TRUTH)
    assert report.cev_sortability == varsort.cev_sortability(X, TRUTH)
    assert report.findings["r2"].sortability == varsort.r2_sortability(X, TRUTH)
    for method, data, estimate in [
        ("sortnregress, variance", "raw", varsort.sortnregress(X)),
        (
            "sortnregress, R²",
            "standardized",
            varsort.sortnregress(varsort.standardize(X), order="r2"),
        ),
        ("NOTEARS", "raw", varsort.notears(X)),
    ]:
        expected, result = varsort.compare(TRUTH, estimate), report.result(method, data)
        assert (result.shd, result.sid, result.f1) == (expected.shd, expected.sid, expected.f1)
    assert report.to_dict() == audit(X, TRUTH, n_threads=1).to_dict()


def test_gains_follow_from_the_results():
    for report in (
        audit(X, TRUTH, notears=False),
        audit(varsort.standardize(X), TRUTH, notears=False),
    ):
        suffix = ", pruned" if report.best_game.method.endswith("pruned") else ""
        chance, true = (report.result(f"{one} order{suffix}").f1 for one in ("random", "true"))
        for name in "r2", "learned", "column_order":
            f1 = report.result(report.findings[name].baseline + suffix).f1
            assert report.findings[name].gain == pytest.approx((f1 - chance) / (true - chance))
        assert report.gameability == max(one.gain or 0 for one in report.findings.values())
        games = [
            one for one in report.results if one.method.startswith("sort") and one.data == "raw"
        ]
        assert report.best_game.f1 == max(one.f1 or 0 for one in games)


def test_pruned_games_are_what_a_threshold_gives():
    report = audit(X, TRUTH, notears=False)
    for data, values in ("raw", X), ("standardized", varsort.standardize(X)):
        expected = varsort.shd(TRUTH, varsort.sortnregress(values, order="r2", threshold=0.3))
        assert report.result("sortnregress, R², pruned", data).shd == expected


def test_the_example_is_gamed_better_than_notears_solves_it():
    report = audit(*simulate(50, 1000, seed=0), learners="notears")
    assert (report.best_game.shd, report.gameability) == (0, 1)
    assert says(report, "notears does not beat the best game on raw data")
    assert report.leans_on == {"notears": ["scale"]}
    assert "NOTEARS" not in str(report)


def test_each_cause_is_named_with_its_remedy():
    order = TRUTH.causal_order()
    report = audit((X / X.var(0))[:, order], TRUTH[np.ix_(order, order)], notears=False)
    assert report.findings["scale"].baseline == "sortnregress, variance reversed"
    assert says(report, "can mend the units")
    assert says(report, "Shuffle the columns")
    report = audit(*simulate(50, 1000, scaling="iscm", noise="exponential", seed=0), notears=False)
    assert {one.cause for one in report.findings.values() if one.gameable} == {"noise", "graph"}
    assert says(report, "Use Gaussian noise")
    assert says(report, "give the order away")
    assert not says(report, "Standardize")


def test_gameability_ranks_the_simulators():
    def mean(scaling):
        pairs = (simulate(50, 1000, scaling=scaling, seed=seed) for seed in range(5))
        return np.mean([audit(*pair, notears=False).gameability for pair in pairs])

    assert mean("raw") > mean("iscm") + 0.2 > mean("dao") + 0.3


def test_an_exact_recovery_is_said():
    report = audit(*simulate(10, 1000, edges_per_node=1, seed=4), notears=False)
    assert report.gameable is not False
    assert says(report, "recovers the graph exactly")


def test_the_empty_graph_is_weighed(public_data):
    report = audit(
        read_data(public_data / "syntren/data.csv"), read_graph(public_data / "syntren/graph.csv")
    )
    assert says(report, "But the empty graph has SHD 24")


def test_a_method_is_judged_by_what_suits_its_output():
    data, truth = simulate(20, 1000, edges_per_node=1, seed=0)
    chances = np.where(truth != 0, 0.9, 0.1) * (1 - np.eye(20))
    given = {
        "class": varsort.cpdag(truth),
        "matrix": varsort.cpdag(truth).to_numpy(),
        "chances": chances,
        "dag": truth,
    }
    report = audit(data, truth, learners=given, notears=False)
    assert [report.result(name).judged_by for name in given] == [
        "f1_cpdag",
        "f1_cpdag",
        "auprc",
        "f1",
    ]
    assert all(says(report, f"{name} ties with the best game") for name in given)


def test_a_class_as_the_truth_is_tested_on_its_directed_edges():
    report = audit(X, varsort.cpdag(TRUTH), notears=False)
    directed = [
        edge
        for edge in varsort.cpdag(TRUTH).edges()
        if edge not in varsort.cpdag(TRUTH).undirected_edges()
    ]
    assert report.varsortability == varsort.varsortability(X, Graph.from_edges(directed, 30))
    assert report.gameable is True
    assert report.result("true order, pruned").f1_cpdag > 0.95


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        pd.DataFrame,
        lambda X: pd.DataFrame(X).add_prefix("v"),
        lambda X: pl.DataFrame(X, schema=[f"v{i}" for i in range(30)]),
        lambda X: Covariance(np.cov(X.T), len(X)),
    ],
)
def test_the_verdict_says_what_a_method_leans_on(form):
    order = TRUTH.causal_order()
    learners = {
        "variance": varsort.sortnregress,
        "columns": lambda data: varsort.sortnregress(data, scores=np.arange(30)).to_numpy(),
        "r2": lambda data: varsort.sortnregress(data, order="r2"),
        "chance": lambda data: varsort.sortnregress(data, order="random"),
    }
    report = audit(form(X[:, order]), TRUTH[np.ix_(order, order)], learners=learners, notears=False)
    assert report.leans_on == {
        "variance": ["scale"],
        "columns": ["column order"],
        "r2": [],
        "chance": [],
    }
    assert report.result("variance", "shuffled").shd == report.result("variance").shd
    assert report.result("r2", "reversed").shd == report.result("r2").shd


def test_a_truth_that_does_not_fit_gets_no_verdict():
    for graph, is_turned in (TRUTH.T, True), (TRUTH[::-1, ::-1], False):
        report = audit(X, graph, notears=False)
        assert (report.gameable, report.truth_fits, report.transpose_fits) == (
            None,
            False,
            is_turned,
        )
        assert report.gameability is None
        assert "fits the data badly" in report.verdict[0]
    for mechanism in "linear", "mlp", "gp":
        assert audit(*simulate(30, 500, mechanism=mechanism, seed=0), notears=False).truth_fits


@pytest.mark.parametrize("change", ["sine", "cosine", "a hidden cause"])
@pytest.mark.slow
def test_a_truth_that_is_not_linear_still_fits(change):
    for seed in range(10):
        rng, (data, truth) = np.random.default_rng(seed), simulate(20, 1000, seed=seed)
        if change == "a hidden cause":
            data = data + 2 * data.std(0) * rng.normal(size=(1000, 1))
        else:
            for node in truth.causal_order():
                parents = data[:, truth[:, node] != 0]
                effects = np.sin(2 * parents) if change == "sine" else 3 * np.cos(parents)
                data[:, node] = effects.sum(1) + rng.normal(size=1000)
        assert audit(data, truth, notears=False).truth_fits is not False


def test_the_headline_names_a_game_that_has_evidence():
    data, truth = simulate(20, 1000, seed=0)
    report = audit(data[:12], truth, notears=False)
    assert report.gameable
    assert "variance" in report.verdict[0]


def test_what_else_a_learner_may_do():
    def needs_rising_scale(data):
        assert varsort.varsortability(data, TRUTH) >= 0.5
        return TRUTH

    learners = {
        "picky": needs_rising_scale,
        "scores": lambda data: abs(np.corrcoef(data.T)) - np.eye(30),
        "true order": "random",
    }
    report = audit(X, TRUTH, learners=learners, notears=False)
    assert says(report, "It failed with the scale reversed")
    assert report.result("scores").judged_by == "auprc"
    assert report.result("true order (yours)").f1 < report.result("true order").f1


def test_codes_that_lie_near_each_other_or_near_the_data():
    chance = np.random.default_rng(0).random(X.shape)
    ages = np.random.default_rng(1).integers(18, 90, X.shape)
    for data, codes in [
        (np.where(chance < 0.01, -999, np.where(chance > 0.99, -998, X)), {-999, -998}),
        (np.where(chance < 0.02, 0, varsort.standardize(X) + 100), {0}),
        (np.where(chance < 0.02, -1, ages), {-1}),
    ]:
        assert set(audit(data, TRUTH, notears=False).missing_codes) == codes


@pytest.mark.parametrize("code", [-999, 9999, -1, -99.99, 1e20, -32768])
@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_a_code_for_missing_values_is_named(code, kind):
    data = np.where(np.random.default_rng(0).random(X.shape) < 0.01, code, X).astype(kind)
    report = audit(data, TRUTH, notears=False)
    assert report.missing_codes == [pytest.approx(code)]
    assert says(report, f"The value {code:.7g} looks like a code")
    assert report.gameable is not False


def test_ordinary_values_are_no_codes():
    counts = np.random.default_rng(0).poisson(90, X.shape)
    for data in X, X.round(1), X.round(), np.maximum(X, 0), np.sign(X), np.sign(X.round()), counts:
        assert audit(data, TRUTH, notears=False).missing_codes == []


def test_discrete_columns_are_named_and_their_entropy_is_tested(public_data):
    frame = pd.DataFrame(X).add_prefix("v")
    assert audit(frame, TRUTH, notears=False).findings["entropy"].sortability is None
    report = audit(frame.assign(v3=frame.v3 > 0), TRUTH, notears=False)
    assert report.discrete_columns == ["v3"]
    assert report.findings["entropy"].sortability is not None
    data, truth = (
        read_data(public_data / "causal_learn/alarm.txt"),
        read_graph(public_data / "causal_learn/alarm.graph.txt"),
    )
    first, recoded = (audit(one, truth, notears=False) for one in (data, (data + 1) ** 3))
    assert first.findings["entropy"].sortability == recoded.findings["entropy"].sortability
    assert first.findings["entropy"].gameable


@pytest.mark.slow
def test_an_audit_reports_what_it_can_compute():
    derived, constant = X.copy(), X.copy()
    derived[:, 0], constant[:, 0] = X[:, 1] + X[:, 2], 1
    chain = simulate(300, 1000, kind="chain", seed=0)
    for (data, truth), reason in (
        ((derived, TRUTH), "linear function"),
        ((constant, TRUTH), "constant"),
        (chain, "rounding"),
    ):
        report = audit(data, truth, learners="sortnregress", notears=False)
        assert report.varsortability == varsort.varsortability(data, truth)
        assert (report.gameable, report.best_game) == (None, None)
        assert reason in report.verdict[0]
        assert reason in report.result("true order").note
        assert "<img" in report.to_html()


def test_the_report_opens_with_the_verdict_and_fits_a_terminal():
    report = audit(
        X, TRUTH, learners={"a method with a rather long name for its row": "greedy_search"}
    )
    lines = str(report).splitlines()
    assert lines[0].startswith("Verdict: Gameable")
    assert max(map(len, lines)) <= 80
    assert len(lines) <= 50
    for text in str(report), report.details():
        rows = [line for line in text.splitlines() if line]
        assert len(rows) == len(set(rows))
    assert "kurtosis" in report.details()
    assert "could be anything" not in str(report)
    weak = audit(*simulate(30, 200, weights=(0.1, 0.3), seed=0), notears=False)
    assert "varsortability could be anything from" in str(weak)


@pytest.mark.slow
def test_what_cannot_be_told_or_tested():
    tiny = audit(*simulate(4, 500, kind="chain", seed=0))
    assert tiny.too_small
    assert says(tiny, "too small to tell")
    empty = audit(X, np.zeros((30, 30)), notears=False)
    assert empty.varsortability is None
    assert says(empty, "without edges")
    few = audit(X[:20], TRUTH, notears=False)
    assert "more rows than columns" in few.findings["r2"].note
    assert few.result("sortnregress, variance").shd is not None
    assert "not run" in audit(*simulate(101, 200, seed=0)).result("NOTEARS").note
    for report in tiny, empty, few:
        assert "nan" not in report.to_json() + str(report)
        assert "<img" in report.to_html()


def test_own_learners_and_estimates(tmp_path):
    def spoils_its_input(data):
        data *= 0
        raise RuntimeError("out of luck")

    before = X.copy()
    varsort.write_graph(TRUTH, tmp_path / "mine.npy")
    learners = {
        "bad": spoils_its_input,
        "odd": lambda data: [1],
        "greedy": varsort.greedy_search,
        "file": tmp_path / "mine.npy",
        "graph": 0 * TRUTH,
    }
    report = audit(X, TRUTH, learners=learners, notears=False)
    assert_array_equal(X, before)
    assert report.result("bad", "standardized").note == "failed: RuntimeError: out of luck"
    assert report.result("odd").shd is None
    assert report.result("greedy").shd == varsort.shd(TRUTH, varsort.greedy_search(X))
    assert says(report, "file ties with the best game")
    assert says(report, "graph does not beat")


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.sources, self.text = set(), [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.sources += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
def test_users_text_stays_text():
    hostile = "<script>$\\bad{$|*x*\x1b[2J&名"
    names = [hostile, *"bcdefghijkl"]
    data, truth = simulate(12, 100, seed=0)
    report = audit(
        pd.DataFrame(data, columns=names), Graph(truth, names), learners={hostile: truth}
    )
    page = Tags(report.to_html())
    assert "script" not in page.names | Tags(report._repr_html_()).names
    assert "<script>" in page.text
    assert len(page.sources) == 4
    assert all(source.startswith("data:") for source in page.sources)
    assert "\x1b" not in str(report)
    assert r"\<script\>\$\\bad{\$\|\*x\*" in report.to_markdown()
    assert (
        r"\textless{}script\textgreater{}\$\textbackslash{}bad\{\$\textbar{}" in report.to_latex()
    )
    assert len(re.findall(r"\\(top|mid|bottom)rule", report.to_latex())) == 6


def test_the_plot_of_truth_against_estimate_sorts_the_edges():
    truth = Graph.from_edges([(0, 1), (1, 2), (2, 3)], 4)
    figure = varsort.plot.truth_against_estimate(truth, [(0, 1), (2, 1), (0, 3)], Figure())
    assert [points.get_offsets().tolist() for points in figure.axes[0].collections] == [
        [[1, 0]],
        [[2, 1]],
        [[3, 0]],
        [[3, 2]],
    ]
    assert len(varsort.plot.overview(audit(X, TRUTH), Figure()).subfigs) == 4


def test_stored_audits_open_whole(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "audit_v1.json"
    report = varsort.read_audit(stored)
    assert report.to_dict() == json.loads(stored.read_text())
    assert (report.gameability, report.best_game) == (None, None)
    for text in report.to_html(), report.to_latex(), str(report), report.details():
        assert "Verdict" in text
    for later in (stored.with_name(f"audit_v{n}.json") for n in range(2, FORMAT_VERSION + 1)):
        assert varsort.read_audit(later).to_dict() == json.loads(later.read_text())
    (tmp_path / "new.json").write_text('{"format_version": 4}')
    with pytest.raises(ValueError, match="format_version 1 to 3, got 4"):
        varsort.read_audit(tmp_path / "new.json")


@pytest.mark.parametrize(
    ("data", "graph", "expected"),
    [
        ("sachs_853/data.csv", "sachs_853/graph.csv", 0.666667),
        ("sachs_7466/data.csv", "sachs_7466/graph.csv", 0.487179),
        ("sachs_7466/data.csv", "sachs_7466/graph_tetrad20.csv", 0.618182),
        ("sachs_7466/data.csv", "sachs_7466/graph_cdt18_cyclic.csv", "cyclic"),
        ("ecoli70/data.csv", "ecoli70/graph.csv", 0.690691),
        ("syntren/data.csv", "syntren/graph.csv", 0.625),
        ("dream4/data.csv", "dream4/graph.csv", "cyclic"),
        ("benchpress/2005_sachs_2_cd3cd28icam2_log_std.csv", "benchpress/sachs.csv", 0.5),
        ("tetrad/sachs.2005.continuous.txt", "tetrad/sachs.2005.ground.truth.graph.txt", 0.618182),
        (
            "tetrad/sim-01.Network1_amp.continuous.txt",
            "tetrad/Network1_amp.ground.truth.graph.txt",
            "cyclic",
        ),
    ],
)
def test_public_data_need_no_preparation(public_data, data, graph, expected):
    report = audit(read_data(public_data / data), read_graph(public_data / graph))
    result = report.result(report.findings["scale"].baseline)
    assert result.shd > 0
    if expected == "cyclic":
        assert (report.measure, result.sid) == ("ancestors", None)
    else:
        assert round(report.varsortability, 6) == expected


def test_a_learners_matrix_follows_the_columns_that_it_was_given():
    shuffled = pd.DataFrame(X).sample(frac=1, axis=1, random_state=0)
    learners = {"mine": lambda data: varsort.sortnregress(data.to_numpy()).to_numpy()}
    report = audit(shuffled, TRUTH.to_networkx(), learners=learners, notears=False)
    assert report.result("mine").shd == report.result("sortnregress, variance").shd


def test_the_verdict_gives_no_false_comfort():
    assert says(audit(X, (TRUTH + TRUTH.T) != 0, notears=False), "Nothing could be tested")
    data, truth = simulate(50, 1000, edges_per_node=4, seed=0)
    padded = np.triu(np.ones((50, 50)), 1)[np.ix_(*[np.argsort(truth.causal_order())] * 2)]
    crowded = (truth != 0) | (padded * np.random.default_rng(0).random((50, 50)) > 0.78)
    report = audit(varsort.standardize(data), truth, learners={"many": crowded}, notears=False)
    assert says(report, "many beats the best game")
    assert says(report, "against the empty graph's 200")


def test_methods_of_several_kinds_all_show_their_standardized_figures():
    X, graph = varsort.simulate(20, 500, seed=0)
    learners = {
        "dag": "sortnregress",
        "class": lambda X: varsort.cpdag(varsort.order_search(X)),
        "ranking": lambda X: abs(np.corrcoef(X.T)),
    }
    report = varsort.audit(X, graph, learners=learners, notears=False)
    lines = str(report).splitlines()
    below = lines[1 + next(row for row, line in enumerate(lines) if line.startswith("dag  "))]
    assert below.split()[2:4] == ["standardized)", f"{report.result('dag', 'standardized').f1:.2f}"]
    assert max(map(len, lines)) <= 80
