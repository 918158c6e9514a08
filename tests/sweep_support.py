"""Grids and helpers that the tests of sweeps share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

TESTS = Path(__file__).parent
IS_WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(IS_WINDOWS, reason="it needs the processes or files of POSIX")
SMALL = {
    "n_nodes": [6, 9],
    "n_samples": 60,
    "repetitions": 3,
    "learners": ["sortnregress", "random"],
}
SLOW_GRID = """
n_nodes = 6
n_samples = 30
repetitions = 30
learners = ["random", "awkward_learners:slow"]
"""


def assert_same_rows(one, other):
    tidy = (
        rows.drop(columns=["seconds", "version"]).sort_values("run_id", ignore_index=True)
        for rows in (one, other)
    )
    pd.testing.assert_frame_equal(*tidy)


FAILING = {
    "n_nodes": 6,
    "repetitions": 2,
    "data": "raw",
    "time_limit": 1,
    "learners": {
        "error": "awkward_learners:raises",
        "crashed": "awkward_learners:crashes",
        "timeout": {"name": "awkward_learners:slow", "seconds": 600},
        "ok": "awkward_learners:on_one_thread",
    },
}


def workers_of(pid):
    return [one for one in psutil.Process(pid).children(True) if "popen_loky" in str(one.cmdline())]


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


def has_rows(path, count):
    return lambda: path.exists() and path.read_bytes().count(b"\n") > count


def start(stack, *arguments, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), *sys.path])}
    process = stack.enter_context(
        subprocess.Popen([sys.executable, "-m", *map(str, arguments)], env=environment, **options)
    )
    stack.callback(process.kill)
    return process
