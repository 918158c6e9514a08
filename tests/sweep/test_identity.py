"""A learner's identity follows every edit to it, and nothing else, in any process."""

import os
import subprocess
import sys

import pytest

from varsort import read_results

PROJECT = {
    "run.py": """
import dataclasses, enum, functools, logging, re, sys, threading
from random import random
import numpy as np
import varsort
import mine
from varsort._evaluate.learners import as_learner
from varsort._sweep.identity import identify

ORDERS = ["r2", "variance"]
NAMES = {"a", "b", "c", "d"}
SCALE = 1.5
KEPT = threading.Lock(), logging.getLogger("mine"), re.compile("x+"), np.arange(4.0), np.add

class Mode(enum.Enum):
    QUICK = 10

class Plain:
    def __init__(self):
        self.depth = 3

@dataclasses.dataclass
class Config:
    rate: float = 0.25

class Helper:
    @property
    def scale(self):
        return SCALE

    @classmethod
    def offset(cls):
        return 77

CONFIG, PLAIN = Config(), Plain()

@functools.cache
def cached():
    return 55

def learn(X):
    import late
    return ORDERS, NAMES, KEPT, CONFIG, PLAIN, Helper, Mode, cached, random, mine.learn, learn

GRID = {"repetitions": 2}
print(identify(as_learner(learn)).spec)
""",
    "mine.py": """
import os
from tools import steps
LEVEL = os.environ["LEVEL"]

def learn(X):
    # A comment.
    from tools.lazy import extra
    return LEVEL, steps, open("settings.yaml")
""",
    "tools/__init__.py": "",
    "tools/steps.py": "from . import deep",
    "tools/deep.py": "LIMIT = 4",
    "tools/lazy.py": "extra = 5",
    "late.py": "VALUE = 6",
    "settings.yaml": "rate: 7",
    "unrelated.py": "VALUE = 8",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def spec_in(folder, files, level="1"):
    write(folder, files)
    environment = os.environ | {"LEVEL": level, "PYTHONHASHSEED": "random"}
    return subprocess.check_output([sys.executable, "run.py"], cwd=folder, env=environment)


def edited(name, old, new):
    assert old in PROJECT[name]
    return PROJECT | {name: PROJECT[name].replace(old, new)}


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return spec_in(tmp_path_factory.mktemp("project"), PROJECT)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("run.py", '"r2", ', ""),
        ("run.py", '"d"', '"e"'),
        ("run.py", "1.5", "2.5"),
        ("run.py", "4.0", "5.0"),
        ("run.py", "QUICK = 10", "QUICK = 11"),
        ("run.py", "depth = 3", "depth = 4"),
        ("run.py", "Config(), ", "Config(0.5), "),
        ("run.py", "77", "78"),
        ("run.py", "55", "56"),
        ("tools/deep.py", "4", "3"),
        ("tools/lazy.py", "5", "3"),
        ("late.py", "6", "3"),
        ("settings.yaml", "7", "3"),
    ],
)
def test_an_edit_shows(tmp_path, spec, name, old, new):
    assert spec_in(tmp_path, edited(name, old, new)) != spec


def test_what_a_module_reads_on_import_shows(tmp_path, spec):
    assert spec_in(tmp_path, PROJECT, level="2") != spec


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("run.py", '"repetitions": 2', '"repetitions": 3'),
        ("run.py", "ORDERS = [", "\n\n# Moves every line.\nORDERS = ["),
        ("mine.py", "A comment", "Another"),
        ("unrelated.py", "8", "9"),
    ],
)
def test_other_edits_and_folders_do_not(tmp_path, spec, name, old, new):
    assert spec_in(tmp_path, edited(name, old, new)) == spec
    assert spec_in(tmp_path, {}) == spec  # Now from compiled modules.


LEARNER = {
    "grid.toml": 'n_nodes = 6\nrepetitions = 2\nlearners = ["empty", "mine:learn"]',
    "mine.py": "import helper, varsort\n"
    "learn = lambda X: varsort.sortnregress(X, threshold=helper.LEAST)",
    "helper.py": "LEAST = 0",
}


def resume(folder, *flags):
    command = [
        sys.executable,
        "-B",
        "-m",
        "varsort",
        "benchmark",
        "grid.toml",
        "-o",
        "r.csv",
        *flags,
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def test_an_edited_learner_is_refused_run_again_or_vouched_for(tmp_path):
    def n_edges(name="r.csv"):
        return read_results(tmp_path / name).n_estimated_edges.sum()

    write(tmp_path, LEARNER)
    assert resume(tmp_path) == ""
    first, before = n_edges(), (tmp_path / "r.csv").read_bytes()
    write(tmp_path, {"helper.py": "LEAST = 99"})
    assert "4 rows that this grid would not make, because the options, code" in resume(tmp_path)
    assert (tmp_path / "r.csv").read_bytes() == before
    assert resume(tmp_path, "--stale", "rerun") == ""
    assert n_edges() == 0 < first == n_edges("r.replaced.csv")
    write(tmp_path, {"helper.py": "LEAST = 0.1"})
    assert resume(tmp_path, "--stale", "keep") == resume(tmp_path) == ""
    assert n_edges() == 0


def test_a_worker_refuses_code_that_was_edited_during_the_sweep(tmp_path):
    edits_itself = (
        "import os\ndef learn(X):\n    open(__file__, 'a').write('\\nA = 1')\n    os._exit(1)"
    )
    write(tmp_path, LEARNER | {"mine.py": edits_itself})
    assert "its module 'mine' differs" in resume(tmp_path, "--jobs", "1")
