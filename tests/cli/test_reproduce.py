import pytest

from varsort import read_results
from varsort._cli import main

pytestmark = pytest.mark.slow


def test_every_learner_meets_the_balanced_simulator(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("varsort._reproduce.contests._installed_adapters", lambda: ["flop"])
    assert main(["reproduce", "balanced", "-o", str(tmp_path), "--repetitions", "1"]) == 0
    f1 = read_results(tmp_path / "balanced.csv").set_index("learner").f1_cpdag
    assert f1["order search"] > f1.filter(like="sort by").max() + 0.3
    assert "flop" in capsys.readouterr().out


def test_reproduce_writes_tables_and_figures(tmp_path, capsys):
    parts = ["tables", "learners", "chains", "greedy", "scalings", "simulators", "sizes"]
    assert (
        main(
            ["reproduce", *parts, "-o", str(tmp_path), "--repetitions", "1", "--max-nodes", "1000"]
        )
        == 0
    )
    assert "0.71 (0.46 to 0.87)" in capsys.readouterr().out
    for part in parts:
        assert (tmp_path / f"{part}.png").read_bytes().startswith(b"\x89PNG")
        assert "|" in (tmp_path / f"{part}.md").read_text()
    shd = read_results(tmp_path / "learners.csv").groupby(["learner", "data"]).shd.mean().unstack()
    assert (shd.standardized > 2 * shd.raw).drop("random order").all()
