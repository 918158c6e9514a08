"""What a worker process does."""

from __future__ import annotations

import os
import pickle
import sys
from typing import Any

import numpy as np

from .. import _core
from .modules import module_digest
from .work import Figures, Task, TaskRunner, Work

_runner: TaskRunner
# It must stay open for as long as this process lives.
_lifeline: Any


def start(lifeline: Any) -> None:
    import loky.process_executor

    global _lifeline
    _lifeline = lifeline
    # In a group of its own, Ctrl-C does not look like a crash, and its children can be stopped.
    # No pool notices that its parent was killed, so the group watches a pipe that the parent holds.
    _core.lead_process_group(lifeline.fileno())
    os.dup2(2, 1)  # What a learner prints is not a result.
    # loky would restart us as soon as we held a large data set, and on the learner's clock.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")
    # Once glibc has freed a block this large, it stops returning smaller ones to the system, and
    # faulting them in again for each run, which costs a quarter of a small cell's time.
    np.empty(2**21)


def load(pickled_plan: bytes, module_path: list[str]) -> str | None:
    """Return what is wrong, if anything is."""
    global _runner
    sys.path += [entry for entry in module_path if entry not in sys.path]
    try:
        plan: Work = pickle.loads(pickled_plan)
        _runner = plan.runner(is_alone=True)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    for identity in plan.identities:
        for name, expected in identity.modules.items():
            if module_digest(name) not in (expected, None):
                return f"its module {name!r} differs from the one that the sweep began with"
    return None


def prepare(item: Task) -> Figures:
    return _runner.prepare(item)


def run(items: list[Task]) -> tuple[list[Figures], bool]:
    """Return the figures, and whether the last run was short of memory, which ends the list."""
    results = []
    for item in items:
        results.append(_runner.run(item))
        if _runner.lacked_memory:
            _runner.lacked_memory = False
            return results, True
    return results, False
