import ast
import pickle
import re
from importlib.util import resolve_name
from pathlib import Path

import numpy as np
import pytest

import varsort

PACKAGE = Path(varsort.__file__).parent
ORDER = [
    "_graph",
    "_data",
    "_files",
    "_simulate",
    "_learners",
    "_evaluate",
    "_audit",
    "_sweep",
    "_report",
    "_reproduce",
    "_cli",
]


@pytest.mark.parametrize("folder", ORDER)
def test_a_package_imports_only_those_before_it(folder):
    # _audit/report.py is there for pickles alone.
    paths = {*(PACKAGE / folder).glob("*.py")} - {PACKAGE / "_audit" / "report.py"}
    imported = {
        resolve_name(
            "." * node.level + (node.module or node.names[0].name), f"varsort.{folder}"
        ).split(".")[1]
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.level
    }
    assert imported
    assert not imported & {*ORDER[ORDER.index(folder) + 1 :]}


def test_the_package_uses_nothing_that_only_posix_has():
    modules = "fcntl|resource|pwd|grp|termios|posix|pty|tty|syslog"
    calls = "fork|killpg|setsid|getuid|mkfifo|wait|sched_getaffinity|SIGKILL|SIGSTOP|SIGHUP|SIGALRM"
    pattern = rf"(?m)^\s*(?:import|from) (?:{modules})\b|\b(?:os|signal)\.(?:{calls})\b"
    assert re.search(pattern, "    import fcntl")
    assert not [one for one in PACKAGE.rglob("*.py") if re.search(pattern, one.read_text("utf-8"))]


def test_only_the_runtime_folder_depends_on_the_platform():
    macros = "_WIN32|__linux__|__APPLE__|__x86_64__|__aarch64__|__SSE2__|__AVX|__builtin_cpu"
    pattern = rf"{macros}|#include <(?:sys/|unistd|windows|sched|pthread|\w*intrin|arm_)"
    sources = (Path(__file__).parents[1] / "cpp").rglob("*.?pp")
    folders = {one.parent.name for one in sources if re.search(pattern, one.read_text("utf-8"))}
    assert folders == {"runtime"}


def test_pickles_of_the_first_release_open_whole():
    """0.1.0 made them from simulate(6, 100, edges_per_node=1, seed=0), with NumPy 2."""
    stored = pickle.loads((Path(__file__).with_name("stored") / "objects_v1.pickle").read_bytes())
    X, graph = varsort.simulate(6, 100, edges_per_node=1, seed=0)
    assert stored["graph"] == varsort.Graph(graph, list("abcdef"))
    assert stored["cpdag"] == varsort.cpdag(graph)
    for name, sample in zip(("random_model", "linear_model"), stored["samples"], strict=True):
        np.testing.assert_allclose(stored[name].sample(3, seed=1), sample)
    np.testing.assert_allclose(stored["covariance"].matrix, np.cov(X.T))
    assert stored["comparison"].shd == varsort.shd(graph, varsort.sortnregress(X))
    assert stored["audit"].to_json() == stored["audit_json"]


def test_a_pickled_lagged_graph_opens_whole_and_its_seed_gives_the_same_series():
    stored = pickle.loads((Path(__file__).with_name("stored") / "series_v1.pickle").read_bytes())
    X, graph = varsort.simulate_series(4, 200, max_lag=2, edges_per_node=1, seed=0)
    assert stored["graph"] == varsort.LaggedGraph(graph, list("abcd"))
    np.testing.assert_allclose(X[:3], stored["steps"])
