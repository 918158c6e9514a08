"""A learner's identity follows every edit to it, and nothing else, in any process."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sweep_support import SMALL
from varsort import benchmark, read_results

pytestmark = pytest.mark.slow

PROJECT = {
    "run.py": """
import dataclasses, enum, functools, logging, re, sys, threading
from random import random
import networkx, numpy as np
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
    skip: frozenset = frozenset("abcd")
    make: object = lambda: 1

class Helper:
    @property
    def scale(self):
        return SCALE

    @scale.setter
    def scale(self, value):
        self.other = 66

    @classmethod
    def offset(cls):
        return 77

CONFIG, PLAIN = Config(), Plain()

@functools.cache
def cached():
    return 55

WRAPPED = functools.update_wrapper(functools.partial(mine.learn, 44), mine.learn)
PRIOR = networkx.path_graph(3)

def learn(X):
    import late
    used = WRAPPED, PRIOR, "Rscript fit.R --quick"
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
    "fit.R": "x <- 9",
    "other-1.0.dist-info/RECORD": "other.py,,",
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
        ("run.py", "66", "67"),
        ("run.py", "44", "45"),
        ("fit.R", "9", "3"),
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
        ("run.py", "GRID =", "PRIOR.nodes, PRIOR.edges\nGRID ="),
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


def test_a_constant_that_is_not_as_in_its_file_is_never_mistaken_for_it(tmp_path, monkeypatch):
    lazy = """
def learn(X):
    import drifting, varsort
    return varsort.sortnregress(X, threshold=drifting.LEAST)
"""
    write(tmp_path, {"lazily.py": lazy, "drifting.py": "LEAST = 0"})
    monkeypatch.syspath_prepend(tmp_path)
    grid, path = SMALL | {"learners": "lazily:learn"}, tmp_path / "r.csv"
    with ThreadPoolExecutor(1) as here:
        benchmark(grid, output=path, executor=here)
        write(tmp_path, {"drifting.py": "LEAST = 99"})
        benchmark(grid, output=path, executor=here, stale="rerun")
    with pytest.raises(ValueError, match="LEAST is 0 here, and 99 in its file"):
        benchmark(grid)
    del sys.modules["drifting"]
    with pytest.raises(ValueError, match="have changed"):
        benchmark(grid, output=path)
