"""A learner is the same thing in an audit, in a sweep and on the command line."""

import inspect
import os
import random
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

import varsort
from sweep_support import SMALL, assert_same_rows
from varsort._cli import main
from varsort._evaluate.learners import LEARNERS

TRUTH = varsort.Graph.from_edges([(0, 2), (1, 2), (2, 3)], 4)
X = varsort.linear_model(TRUTH, noise="uniform").sample(2000, seed=0)


class LikeCastle:
    def __init__(self, threshold=0.0):
        self.threshold, self.causal_matrix = threshold, None

    def learn(self, data):
        assert self.causal_matrix is None
        self.causal_matrix = varsort.sortnregress(data, threshold=self.threshold).to_numpy()


class LikeLingam:
    random_state = 5

    def fit(self, data):
        self.adjacency_matrix_ = varsort.sortnregress(data).to_numpy().T
        return self


class Forgetful:
    def fit(self, data):
        return self


FORMS = {
    "named": "sortnregress",
    "function": varsort.sortnregress,
    "path": "varsort:sortnregress",
    "table": {"name": "sortnregress", "refit": True},
    "instance": LikeLingam(),
    "class": {"name": LikeCastle, "threshold": 1e-9},
    "partial class": partial(LikeCastle, threshold=1e-9),
    "fitted": lambda data: LikeLingam().fit(data),
}


@pytest.mark.slow
def test_every_form_gives_the_same_graph_in_audits_and_sweeps():
    data, truth = varsort.simulate(12, 200, seed=0)
    report = varsort.audit(data, truth, learners=FORMS, notears=False)
    assert {report.result(label).shd for label in FORMS} == {
        varsort.shd(truth, varsort.sortnregress(data))
    }
    rows = varsort.benchmark(SMALL | {"data": "raw", "learners": FORMS})
    assert (rows.status == "ok").all()
    assert (rows.groupby("seed").shd.nunique() == 1).all()


@pytest.mark.filterwarnings("ignore")
def test_other_packages_objects_are_read_the_right_way_round():
    lingam = pytest.importorskip("lingam")
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.search.ScoreBased.GES import ges

    learners = {
        "lingam": lingam.DirectLiNGAM(),
        "pc": partial(pc, show_progress=False),
        "ges": ges,
        "named": "pc",
    }
    frame, named = pd.DataFrame(X, columns=list("dcba")), varsort.Graph(TRUTH, list("dcba"))
    for report in (
        varsort.audit(X, TRUTH, learners=learners, notears=False),
        varsort.audit(
            frame, named, learners={"lingam": "lingam:DirectLiNGAM", "named": "pc"}, notears=False
        ),
    ):
        theirs = [one for one in report.results if one.method in learners]
        assert {result.shd for result in theirs} == {0}


def test_mistakes_name_their_cause():
    report = varsort.audit(X, TRUTH, learners=Forgetful(), notears=False)
    assert "left none in causal_matrix" in report.result("Forgetful").note
    with pytest.raises(ValueError, match="neither a file nor one of 'sortnregress'"):
        varsort.audit(X, TRUTH, learners={"mine": "notaers"})
    with pytest.raises(TypeError, match="lamda1"):
        varsort.audit(X, TRUTH, learners=[{"name": "notears", "lamda1": 0}])


def by_chance(order):
    return np.triu(np.ones((len(order), len(order))), 1)[np.ix_(order, order)]


DRAWING = {
    "ours": varsort.sortnregress,
    "ours, wrapped": lambda data: varsort.sortnregress(data, order="random"),
    "numpy": lambda data: by_chance(np.random.permutation(data.shape[1])),  # noqa: NPY002
    "python": lambda data: by_chance(random.sample(range(data.shape[1]), data.shape[1])),
    "random_state": lambda data, random_state=None: by_chance(
        np.random.default_rng(random_state).permutation(data.shape[1])
    ),
}


@pytest.mark.slow
def test_the_seed_reaches_a_learners_own_randomness():
    data, truth = varsort.simulate(30, 1000, seed=0)
    one, same, other = (
        varsort.audit(data, truth, learners=DRAWING, notears=False, seed=seed) for seed in (0, 0, 1)
    )
    assert one == same
    for label in DRAWING:
        assert one.result(label, "standardized") != other.result(label, "standardized")
    assert_same_rows(*(varsort.benchmark(SMALL | {"learners": DRAWING}) for _ in "ab"))


def test_an_audit_leaves_the_callers_generators_as_they_were():
    def draws():
        return random.random(), np.random.rand()  # noqa: NPY002

    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    expected = draws()
    random.setstate(states[0])
    np.random.set_state(states[1])  # noqa: NPY002
    varsort.audit(X, TRUTH, learners=DRAWING, notears=False)
    assert draws() == expected
    assert varsort.random_dag(30) != varsort.random_dag(30)


def test_two_draws_within_a_learner_differ():
    def learn(data):
        assert varsort.random_dag(30) != varsort.random_dag(30)
        return TRUTH

    assert varsort.audit(X, TRUTH, learners=learn, notears=False).result("learn").shd == 0


def test_the_command_line_takes_the_same_learners(tmp_path, capsys):
    data, graph, estimate = (str(tmp_path / name) for name in ("x.csv", "g.csv", "e.csv"))
    varsort.write_data(pd.DataFrame(X, columns=list("dcba")), data)
    varsort.write_graph(varsort.Graph(TRUTH, list("dcba")), graph)
    for words in (
        ["pc", "--option", "alpha=0.001"],
        ["varsort:sortnregress", "--option", "threshold=0.3"],
    ):
        assert main(["learn", words[0], data, "-o", estimate, *words[1:]]) == 0
        assert varsort.shd(varsort.read_graph(graph), varsort.read_graph(estimate)) == 0
    assert main(["audit", data, graph, "--learner", "pc"]) == 0
    assert re.search("- pc .* the best game", capsys.readouterr().out)
    assert main(["learn", "pc", data, "--option", "alfa=1"]) == 1
    assert "alpha" in capsys.readouterr().err


def test_what_a_learners_programs_print_is_no_result(tmp_path, capfd):
    np.save(tmp_path / "x.npy", X)
    assert main(["learn", "awkward_learners:echoes", str(tmp_path / "x.npy")]) == 0
    printed = capfd.readouterr()
    assert (printed.out.startswith("source,"), printed.err) == (True, "chatter\n")


@pytest.mark.parametrize("name", [name for name, entry in LEARNERS.items() if entry.options])
def test_the_typed_options_are_the_functions(name):
    entry = LEARNERS[name]
    parameters = inspect.signature(entry.function).parameters.keys()
    assert entry.options.__annotations__.keys() == parameters - {"X", "full_output"}


@pytest.mark.slow
def test_a_type_checker_sees_a_mistyped_option(tmp_path):
    pytest.importorskip("mypy")
    calls = [
        "notears(0, lambda1=0.5)",
        'notears(0, lamda1="x")',
        'golem(0, n_steps="x")',
        'simulate(5, 9, noize="x")',
    ]
    (tmp_path / "use.py").write_text(
        "\n".join(["import varsort", *(f"varsort.{call}" for call in calls)])
    )
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        f"--cache-dir={os.devnull}",
        "use.py",
    ]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert {line.split(":")[1] for line in printed.splitlines() if ": error" in line} == {
        "3",
        "4",
        "5",
    }
