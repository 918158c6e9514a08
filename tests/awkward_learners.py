"""Learners that the benchmark's child processes import by name."""

import ctypes
import os
import time

import numpy as np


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
    ctypes.PyDLL(None).system(b"echo holding; sleep 60")
