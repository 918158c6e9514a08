"""Whether the balanced simulator resists the games. benchmarks/balance.py has the full table."""

import numpy as np
import pytest

import varsort
from benchmarks import unseen
from benchmarks.balance import draw, lenient_f1
from varsort._cli import main


@pytest.fixture(scope="module")
def pairs():
    return [draw(seed) for seed in range(120)]


@pytest.mark.slow
def test_no_game_of_the_audit_gains_much_but_a_search_solves_it(pairs):
    suite = varsort.audit_suite(pairs[:60], notears=False)
    assert suite.gameable is False
    assert suite.gameability <= 0.10
    assert "It can be solved without games" in " ".join(suite.verdict)
    found = [lenient_f1(graph, varsort.cpdag(varsort.order_search(X))) for X, graph in pairs[:60]]
    assert np.mean(found) >= 0.90


@pytest.mark.slow
def test_a_cleared_suite_has_had_each_game_in_its_better_direction(pairs):
    suite = varsort.audit_suite(pairs[:40], notears=False)
    assert suite.gameable is False
    for name in "r2", "relatives", "blanket", "neighbours", "kurtosis", "skewness", "curvature":
        forward, backward = (
            np.mean(
                [
                    varsort.compare(
                        graph,
                        varsort.sortnregress(
                            X,
                            order=sign + name,
                            seed=0,
                            threshold=0.3 * suite.best_method.endswith("pruned"),
                        ),
                    ).f1
                    for X, graph in pairs[:40]
                ]
            )
            for sign in ("", "-")
        )
        # Ties are broken by other draws here.
        if abs(forward - backward) > 0.01:
            assert suite.findings[name].baseline.endswith("reversed") == (backward > forward), name


@pytest.mark.slow
def test_sorts_on_unseen_features_fail_where_they_game_iscm(pairs):
    assert max(unseen.gains(pairs[60:], pairs[:60])) <= 0.20
    others = [draw(seed, kind="er", scaling="iscm") for seed in range(30)]
    assert min(unseen.gains(others[10:], others[:10])) > 0.5


@pytest.mark.parametrize("noise", ["exponential", "uniform"])
@pytest.mark.slow
def test_the_noise_does_not_give_the_order_away(noise):
    suite = varsort.audit_suite([draw(seed, noise=noise) for seed in range(40)], notears=False)
    assert suite.gameability <= 0.20


def test_the_verdict_names_the_balanced_simulator_and_the_search():
    report = varsort.audit(*varsort.simulate(30, 1000, scaling="iscm", seed=0), notears=False)
    assert 'kind="balanced"' in " ".join(report.verdict)
    assert report.result("order search").f1_cpdag > 0.9
    large = varsort.audit(*varsort.simulate(201, 300, seed=0), notears=False)
    assert "beyond 200 nodes" in large.result("order search").note


def test_a_search_that_got_stuck_does_not_make_a_benchmark_unsolved():
    X, graph = varsort.simulate(30, 1000, edges_per_node=4, seed=1)
    assert varsort.compare(graph, varsort.order_search(X)).f1_cpdag < 0.5
    assert "It can be solved" in " ".join(varsort.audit(X, graph, notears=False).verdict)


def test_sweeps_and_the_command_line(tmp_path, capsys):
    grid = {"kind": ["er", "balanced"], "n_nodes": 10, "repetitions": 1, "learners": "order_search"}
    rows = varsort.benchmark(grid).query("kind == 'balanced'")
    X, graph = varsort.simulate(10, 1000, kind="balanced", seed=int(rows.seed.iloc[0]))
    assert list(rows.shd) == [varsort.shd(graph, varsort.order_search(X))] * 2
    data, truth, found = (str(tmp_path / name) for name in ("x.npy", "g.npy", "e.npy"))
    assert (
        main(
            [
                "simulate",
                data,
                truth,
                "--kind",
                "balanced",
                "--nodes",
                "10",
                "--seed",
                str(int(rows.seed.iloc[0])),
            ]
        )
        == 0
    )
    assert "imbalance" in capsys.readouterr().err
    np.testing.assert_array_equal(np.load(data), X)
    assert main(["learn", "order_search", data, "-o", found, "--penalty", "2"]) == 0
    assert varsort.read_graph(found) == varsort.order_search(X)
