"""Where a sweep's runs go: local processes, Dask, or the user's own executor."""

from __future__ import annotations

import os
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import parent_process
from typing import Any, NamedTuple

import loky

from .. import _core
from .._graph.frames import comes_from
from .work import Figures, Task, Work
from .workers import Sweep, close_children, run_in_children, stop_trackers_when_idle


class Workers(NamedTuple):
    executor: Executor
    run: Callable[[list[Task]], list[Figures]]
    #: How many there are now. It raises if they have gone for good.
    size: Callable[[], int]


def default_job_count() -> int:
    """loky sees a CPU quota only on the top control group, and the core on any."""
    return int(min(loky.cpu_count(), _core.usable_processors()))


def _run_here(plan: Work, items: list[Task]) -> list[Figures]:
    # Global generators and warning filters are ours to set only in a pool's own process.
    is_alone = (
        parent_process() is not None and threading.current_thread() is threading.main_thread()
    )
    return list(map(plan.runner(is_alone).run, items))


def _run_on_dask(sweep: Sweep, items: list[Task]) -> list[Figures]:
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Dask cannot stop a running task, but marks it once its client has gone.
    try:
        return run_in_children(sweep, items, lambda: task.state != "cancelled")
    finally:
        stop_trackers_when_idle()


def _size_on_dask(client: Any) -> int:
    with suppress(OSError, RuntimeError):
        if client.status == "running":
            return int(sum(client.nthreads().values()))
    raise ConnectionError("the Dask scheduler has gone; the same command resumes")


def _close_on_dask(client: Any, token: str) -> None:
    # Without a scheduler, the children end by themselves.
    with suppress(OSError, RuntimeError):
        if client.status == "running":
            client.run(close_children, token, on_error="ignore")


def _for_children(plan: Work) -> Sweep:
    for difference in (one for identity in plan.identities for one in identity.drift):
        raise ValueError(
            f"{difference}, which is what workers would use; reload the module, or pass the value "
            "as an option"
        )
    try:
        pickled = pickle.dumps(plan)
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"a learner, simulator or metric cannot be sent to another process ({error}); give "
            "it as 'module:function', or pass a ThreadPoolExecutor"
        ) from error
    module_path = list(map(os.path.abspath, sys.path))
    return Sweep(uuid.uuid4().hex, pickled, plan.time_limit, module_path, plan.others)


@contextmanager
def open_workers(plan: Work, executor: Any, n_jobs: int) -> Iterator[Workers]:
    is_dask = comes_from(executor, "distributed")
    size = getattr(executor, "_max_workers", None) or n_jobs
    if executor is not None and not is_dask and plan.time_limit is None:
        yield Workers(executor, partial(_run_here, plan), lambda: size)
        return
    sweep = _for_children(plan)
    with ExitStack() as stack:
        if is_dask:
            client = getattr(executor, "_client", executor)
            stack.callback(_close_on_dask, client, sweep.token)
            executor = client.get_executor(pure=False) if client is executor else executor
            yield Workers(executor, partial(_run_on_dask, sweep), partial(_size_on_dask, client))
        else:
            executor = executor or stack.enter_context(ThreadPoolExecutor(n_jobs))
            stack.callback(close_children, sweep.token)
            yield Workers(executor, partial(run_in_children, sweep), lambda: size)
