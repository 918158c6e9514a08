import json
import os
import signal
import subprocess
import sys

import pytest

import varsort
from sweep_support import posix_only
from varsort._cli import main


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    def run(command):
        assert main(command.split()) == 0
        return capsys.readouterr().out

    return run


def test_the_audit_of_sachs(public_data, cli):
    command = f"audit {public_data}/sachs_853/data.csv {public_data}/sachs_853/graph.csv"
    report = varsort.Audit.from_dict(json.loads(cli(command + " --json")))
    assert (round(report.varsortability, 3), report.result("sortnregress, variance").shd) == (
        0.667,
        13,
    )
    assert cli(command) == f"{report}\n"


@pytest.mark.parametrize(
    ("data", "graph", "estimate"),
    [
        ("x.csv", "g.csv", "e.csv"),
        ("x.npy", "g.csv", "e.npz"),
        ("x.parquet", "g.npy", "e.graphml"),
        ("x.tsv", "g.txt", "e.npy"),
    ],
)
@pytest.mark.parametrize("method", ["sortnregress", "notears", "greedy_search"])
@pytest.mark.slow
def test_simulate_learn_score_equals_python(cli, data, graph, estimate, method):
    cli(f"simulate {data} {graph} --nodes 12 --edges-per-node 0.5 --noise-std 0.5 2 --seed 3")
    cli(f"learn {method} {data} --output {estimate}")
    X, truth = varsort.simulate(12, 1000, edges_per_node=0.5, noise_std=(0.5, 2), seed=3)
    expected = varsort.compare(truth, getattr(varsort, method)(X))
    assert json.loads(cli(f"score {graph} {estimate} --data {data} --json")) == expected.to_dict()
    report = json.loads(cli(f"audit {data} {graph} --estimate mine={estimate} --no-notears --json"))
    assert varsort.Audit.from_dict(report).result("mine").shd == expected.shd


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("audit x.csv", "give DATA and GRAPH"),
        ("audit x.csv missing.csv --html new.html", "missing.csv"),
        ("audit x.csv g.csv --html x.csv", "overwrite"),
        ("audit x.csv g.csv --html no/page.html", "no folder"),
        ("audit x.csv g.csv --estimate a=g.csv --estimate a=g.csv", "name of its own"),
        ("audit g.csv x.csv", "g.csv: row 2"),
        ("learn notears x.csv --loss-type logistic -o new.csv", "0s and 1s"),
        ("learn sortnregress x.csv -o new.xlsx", "'.graphml'"),
        ("simulate new.csv new.pdf", "ending"),
        ("simulate new.csv new2.csv --scaling dao --weights 1 3", "ignored"),
        ("simulate new.csv new2.csv --nodes 100000000 --samples 100000000", "GB"),
        ("reproduce tabels -o new", "'tables'"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(cli, capsys, command, words):
    cli("simulate x.csv g.csv --nodes 6 --samples 20 --seed 0")
    assert main(command.split()) == 1
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert words in printed.err
    assert sorted(os.listdir()) == ["g.csv", "x.csv"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@posix_only
@pytest.mark.slow
def test_ctrl_c_leaves_no_half_written_file(ctrl_c, stop):
    command = [
        sys.executable,
        "-m",
        "varsort",
        "simulate",
        "x.csv",
        "g.csv",
        "--samples",
        "1000000",
        "--progress",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while not any(map(os.path.getsize, os.listdir())):
            assert process.stderr.read(1)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, os.listdir()) == (130, [])


def test_help_has_examples_and_loads_nothing_heavy(capsys):
    command = [sys.executable, "-X", "importtime", "-m", "varsort", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imported
    assert not any(name in imported for name in ("pandas", "matplotlib", "scipy"))
    for name in "audit", "simulate", "learn golem", "score", "benchmark", "plot", "reproduce":
        with pytest.raises(SystemExit):
            main([*name.split(), "--help"])
        assert f"examples:\n  varsort {name}" in capsys.readouterr().out
