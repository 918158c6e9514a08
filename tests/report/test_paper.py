"""A sweep's figures and report."""

import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from scipy import stats

import varsort
from sweep_support import TESTS
from varsort import Graph, benchmark, plot, summarize
from varsort._cli import main
from varsort._report.edge_plots import count_pairs, read_pair
from varsort._report.text import latex_text

HOSTILE = r"_λ <script>$\bad{$|&%#~^ 漢Łźą*"


@pytest.fixture(scope="module")
def rows():
    def mine(X, threshold):
        if X.shape[1] == 12 and X[0, 0] > 0:
            raise RuntimeError(HOSTILE)
        return varsort.sortnregress(X, threshold=threshold)

    grid = {
        "n_nodes": [6, 9, 12],
        "kind": ["er", "sf"],
        "n_samples": [40, 80],
        "noise": ["gauss", "gumbel"],
        "scaling": ["raw", "iscm"],
        "repetitions": 4,
        "learners": {"random": "random", HOSTILE: {"name": mine, "threshold": [0.1, 0.5]}},
        "metrics": {"../" + HOSTILE: lambda truth, estimate: estimate.n_edges},
    }
    return benchmark(grid)


@pytest.fixture(scope="module")
def folder(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "paper"
    with pytest.warns(UserWarning, match="font lacks some letters"):
        varsort.report(
            rows[rows.n_samples == 40].query("kind == 'er' and scaling == 'raw'"), folder
        )
    return folder


@pytest.mark.slow
def test_curves_show_the_means_and_mark_failures(rows):
    chosen = rows[rows.data == "raw"]
    figure = plot.curves(chosen, "n_nodes", "f1", by=[], figure=Figure())
    (axes,) = figure.axes
    *lines, crosses = axes.lines
    summary = summarize(chosen, "f1", by="n_nodes")
    for line, (_, own) in zip(lines, summary.groupby("learner", sort=False), strict=True):
        np.testing.assert_allclose(line.get_ydata(), own.f1)
    assert list(crosses.get_xdata()) == [12, 12]
    assert len({(one.get_marker(), one.get_linestyle()) for one in lines}) == 3
    assert figure.get_figwidth() == 3.25
    assert len(plot.curves(chosen, "threshold", by=[], figure=Figure()).legends[0].texts) == 3


@pytest.mark.slow
def test_figures_of_48_settings_fit_a_page(rows):
    for figure in (
        plot.benchmark(rows, figure=Figure()),
        plot.curves(rows, "noise", figure=Figure()),
    ):
        assert figure.get_figwidth() <= 6.75
        assert figure.get_figheight() <= 9
    assert len(figure.axes) == 48
    with pytest.raises(ValueError, match="holds 48 panels"):
        plot.curves(rows, "threshold", figure=Figure())


@pytest.mark.parametrize("seed", range(10))
def test_the_errors_that_are_drawn_are_those_of_the_shd(seed):
    truth, estimate = (varsort.random_dag(9, 2, seed=2 * seed + i) for i in (0, 1))
    estimate = varsort.cpdag(estimate) if seed % 2 else estimate
    found, kinds = varsort.compare(truth, estimate), read_pair(truth, estimate)[1]
    counts = [count_pairs(kinds[kind]) for kind in ("reversed", "extra", "missing")]
    if "undirected" in kinds:
        counts[0] += count_pairs(kinds["undirected"])
    assert len(read_pair(truth, varsort.cpdag(truth))[1]["reversed"]) == 0
    assert counts == [found.n_misoriented, found.n_extra, found.n_missing]
    figure = plot.graph(estimate, truth, figure=Figure())
    arrows = [one for one in figure.axes[0].get_children() if isinstance(one, FancyArrowPatch)]
    assert len(arrows) == truth.n_edges + found.n_extra


def test_any_graph_can_be_drawn(tmp_path):
    large = varsort.random_dag(20_000, seed=0)
    cyclic = Graph.from_edges([("$a", "b"), ("b", "c"), ("c", "$a"), ("b", "$a")])
    for pair in (cyclic,), (np.zeros((1, 1)),), (varsort.random_dag(90, seed=0),), (large, large):
        figure = plot.graph(*pair, figure=Figure())
        figure.savefig(tmp_path / "graph.pdf")
    assert figure.axes[0].get_title() == "correct: 40,000"


@pytest.mark.slow
def test_the_report_says_how_gameable_each_setting_is(rows, folder):
    assert {one.stem for one in folder.glob("tables/*.tex")} > {"shd", "versus_f1", "failures"}
    assert {one.stem for one in folder.glob("figures/*.pdf")} > {"gameability", "shd_by_threshold"}
    assert [one.name for one in folder.parent.iterdir()] == ["paper"]
    assert (folder / "tables/gameability.md").read_text("utf-8").count("\n| ") == 2 + 12
    assert "clearly beats the best game in" in (folder / "report.md").read_text("utf-8")
    failing = [
        one for one in (folder / "tables/shd.md").read_text("utf-8").split("|") if "†" in one
    ]
    assert len(failing) > 1
    assert not any("**" in cell for cell in failing[1:])


def test_labels_stay_text_in_the_page(folder):
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed((folder / "index.html").read_text("utf-8"))
    assert "script" not in tags
    assert f"{HOSTILE}(threshold=0.5)" in texts
    assert "<script>" not in (folder / "report.md").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(folder):
    command = ["pdflatex", "-halt-on-error", "report.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Float too large" not in done.stdout


@pytest.mark.slow
def test_rows_without_games_learners_or_settings_get_a_report(tmp_path):
    stored = TESTS / "stored" / "results_v1.csv"
    assert main(["report", str(stored), "--output", str(tmp_path), "--metric", "sid"]) == 0
    assert "do not have the games" in (tmp_path / "report.md").read_text("utf-8")
    for learners in [], ["empty"], {"broken": lambda X: 1 / 0}:
        rows = benchmark({"n_nodes": 6, "repetitions": 1, "learners": learners}, n_jobs=1)
        assert "Sortability" in varsort.report(rows, tmp_path).read_text("utf-8")


@pytest.mark.slow
def test_sources_get_their_own_figures_and_an_old_report_leaves_nothing_behind(tmp_path):
    suite = [varsort.simulate(6, 50, seed=seed) for seed in range(3)]
    grid = {"blocks": [{"n_nodes": [6, 8], "repetitions": 3}, {"datasets": suite}], "data": "raw"}
    rows = benchmark(grid, n_jobs=1)
    varsort.report(rows, tmp_path, metrics="f1")
    figures = {"gameability", "f1_by_n_nodes_varsort", "f1_boxes_datasets"}
    assert {one.stem for one in tmp_path.glob("figures/*")} == figures
    own = rows.f1[(rows.n_nodes == 6) & (rows.learner == "random")]
    cell = f"{own.mean():.2f} ± {stats.t.ppf(0.975, 2) * stats.sem(own):.2f}"
    assert cell in (tmp_path / "tables/f1.md").read_text("utf-8")
    (tmp_path / "tables/mine.tex").touch()
    varsort.report(rows[rows.learner == "random"], tmp_path, metrics="shd")
    tables = {one.stem for one in tmp_path.glob("tables/*")}
    assert tables == {"gameability", "versus_games", "shd", "sortability", "mine"}


def test_latex_keeps_options_and_quotes_as_typed():
    assert latex_text('--a ---b 1–2 (kind="x")') == r"-{}-a -{}-{}-b 1\textendash{}2 (kind=``x'')"
