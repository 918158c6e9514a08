import json
import re
from html.parser import HTMLParser
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.stats.multitest import multipletests

import varsort
from varsort import Covariance, Graph, audit, read_data, read_graph, simulate

X, TRUTH = simulate(30, 500, seed=1)


def says(report, words):
    return words in " ".join(report.verdict)


def test_calibration():
    n_scale = n_r2 = n_alarms = 0
    for seed in range(200):
        data, truth = simulate(50, 1000, seed=seed)
        n_scale += audit(data, truth, notears=False).findings["scale"].gameable
        standardized = audit(varsort.standardize(data), truth, notears=False)
        n_r2 += standardized.findings["r2"].gameable
        assert not standardized.findings["scale"].significant
        shuffle = np.random.default_rng(seed).permutation(50)
        shuffled = audit(data, truth[np.ix_(shuffle, shuffle)], notears=False)
        n_alarms += any(finding.significant for finding in shuffled.findings.values())
        assert says(shuffled, "gameable") == shuffled.gameable
    assert n_scale == 200
    assert n_r2 >= 190
    assert n_alarms <= 10


def test_p_values_equal_enumeration_and_holms_rule():
    data, truth = simulate(6, 200, edges_per_node=1.5, seed=2)
    report = audit(data, truth, notears=False)
    null = np.array([varsort.sortability(scores, truth) for scores in permutations(range(6))])
    for name in "scale", "r2", "column_order":
        finding = report.findings[name]
        exact = (abs(null - 0.5) >= abs(finding.sortability - 0.5) - 1e-12).mean()
        assert finding.p_value == pytest.approx(
            exact, abs=4 * (exact * (1 - exact) / 999) ** 0.5 + 0.002
        )
    findings = report.findings.values()
    assert_allclose(
        [f.p_adjusted for f in findings],
        multipletests([f.p_value for f in findings], method="holm")[1],
    )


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


def test_falling_variance_and_column_order_are_found():
    order = TRUTH.causal_order()
    report = audit((X / X.var(0))[:, order], TRUTH[np.ix_(order, order)], notears=False)
    assert report.findings["scale"].baseline == "sortnregress, variance reversed"
    assert says(report, "gameable by scale: variance falls")
    assert says(report, "gameable by column order")


def test_iscm_is_blamed_on_the_graph_only():
    report = audit(*simulate(50, 1000, scaling="iscm", seed=0), notears=False)
    assert says(report, "from the graph, not from the scale")
    assert not says(report, "by scale")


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
    assert says(report, "file beats the best baseline")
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
    assert len(page.sources) == 3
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
    assert len(varsort.plot.overview(audit(X, TRUTH), Figure()).subfigs) == 3


def test_stored_audits_open_whole(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "audit_v1.json"
    report = varsort.read_audit(stored)
    assert report.to_dict() == json.loads(stored.read_text())
    assert "Verdict" in report.to_html()
    (tmp_path / "new.json").write_text('{"format_version": 2}')
    with pytest.raises(ValueError, match="format_version 1, got 2"):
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
    one_edge = Graph.from_edges(truth.edges()[:1], 50)
    report = audit(varsort.standardize(data), truth, learners={"one": one_edge}, notears=False)
    assert says(report, "a baseline does better in SID and F1")
