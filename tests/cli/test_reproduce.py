from varsort import read_results
from varsort._cli import main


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
