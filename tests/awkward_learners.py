"""Learners that the benchmark's child processes import by name."""

import os
import re
import subprocess
import sys
import time
import warnings

import numpy as np
import psutil


def nothing(X):
    return np.zeros((X.shape[1], X.shape[1]))


def slow(X, seconds=0.03):
    time.sleep(seconds)
    return nothing(X)


def raises(X):
    print("some chatter")
    raise RuntimeError("=1+1\nsecond line")


def crashes(X):
    os.kill(os.getpid(), 11)


def from_global_state(X):
    X *= 0
    return np.triu(np.random.rand(X.shape[1], X.shape[1]) < 0.3, 1)  # noqa: NPY002


def on_one_thread(X):
    assert os.environ["OMP_NUM_THREADS"] == os.environ["OPENBLAS_NUM_THREADS"] == "1"
    return nothing(X)


def holds_the_gil(X):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=2, stderr=2)
    os.write(2, b"holding\n")
    re.fullmatch("(a+)+b", "a" * 60)


def forks(X):
    if os.fork():
        os.wait()
    return np.triu(np.corrcoef(X.T) > 0.5, 1)


def leaves_a_child_and_crashes(X):
    if not os.fork():
        time.sleep(600)
    crashes(X)


def exits(X):
    os._exit(0)


LEAKED = []


def leaks(X, megabytes=100, room=None):
    """`room` caps the process at that many megabytes more than it first had."""
    if room and not LEAKED:
        import resource

        cap = psutil.Process().memory_info().vms + room * 10**6
        resource.setrlimit(resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))
    LEAKED.append(np.ones(megabytes * 10**6, np.uint8))
    warnings.warn(str(len(LEAKED)), stacklevel=1)
    return nothing(X)


def echoes(X):
    os.system("echo chatter")
    return nothing(X)
