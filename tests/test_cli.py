import json

from varsort._cli import main


def test_the_audit_of_sachs(public_data, capsys):
    files = [str(public_data / "sachs_853" / name) for name in ("data.csv", "graph.csv")]
    assert main(["audit", *files, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (round(report["varsortability"], 3), report["shd"]["sortnregress"]) == (0.667, 13)
