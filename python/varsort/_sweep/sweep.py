"""Handing a grid's runs to an executor, and saving each row as it comes back."""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from multiprocessing import parent_process
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from .. import _core
from .._arguments import as_integer
from .._files.paths import PathLike
from .._graph.arrays import comes_from
from .._run import Progress, Run
from .grid import Grid, Item, Plan, as_grid
from .runner import Figures, Runner
from .store import ResultsFile, as_row, read_results
from .workers import Sweep, close_sandboxes, run_in_sandbox

# Quick runs travel together, up to this long, so that the executor's own cost stays small.
BATCH_SECONDS = 0.05


class Workers(NamedTuple):
    executor: Executor
    run: Callable[[list[Item]], list[Figures]]
    size: Callable[[], int]


def _run_here(plan: Plan, items: list[Item]) -> list[Figures]:
    # Global generators and warning filters are ours to set only in a pool's own process.
    is_alone = (
        parent_process() is not None and threading.current_thread() is threading.main_thread()
    )
    return list(map(Runner(plan, owns_process=is_alone).run, items))


def _timed(
    run: Callable[[list[Item]], list[Figures]], items: list[Item]
) -> tuple[list[Figures], float]:
    start = time.perf_counter()
    return run(items), time.perf_counter() - start


def _sandboxed(plan: Plan) -> Sweep:
    try:
        pickled = pickle.dumps(plan)
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"a learner cannot be sent to another process ({error}); give it as "
            "'module:function', or pass a ThreadPoolExecutor"
        ) from error
    return Sweep(uuid.uuid4().hex, pickled, plan.time_limit, list(map(os.path.abspath, sys.path)))


def _close_on_dask(client: Any, token: str) -> None:
    with suppress(OSError, RuntimeError):  # A cluster that has gone has taken its children along.
        client.run(close_sandboxes, token, on_error="ignore")


@contextmanager
def _workers(plan: Plan, executor: Any, n_jobs: int) -> Iterator[Workers]:
    is_dask = comes_from(executor, "distributed")
    size = getattr(executor, "_max_workers", None) or n_jobs
    if executor is not None and not is_dask and plan.time_limit is None:
        yield Workers(executor, partial(_run_here, plan), lambda: size)
        return
    sweep = _sandboxed(plan)
    run = partial(run_in_sandbox, sweep)
    with ExitStack() as stack:
        if is_dask:
            client = getattr(executor, "_client", executor)
            stack.callback(_close_on_dask, client, sweep.token)
            executor = client.get_executor(pure=False) if client is executor else executor
            yield Workers(executor, run, lambda: sum(client.nthreads().values()))
        else:
            executor = executor or stack.enter_context(ThreadPoolExecutor(n_jobs))
            stack.callback(close_sandboxes, sweep.token)
            yield Workers(executor, run, lambda: size)


class Batches:
    """Groups runs by how long their like have taken. A run of a new kind goes alone."""

    def __init__(self, items: Iterator[Item]) -> None:
        self._items = items
        self._next = next(items, None)
        self._seconds: dict[Any, float] = {}

    @staticmethod
    def _kind(item: Item) -> Any:
        return item.cell.setting, item.data, item.learner

    def take(self) -> list[Item]:
        batch: list[Item] = []
        total = 0.0
        while self._next is not None:
            total += self._seconds.get(self._kind(self._next), BATCH_SECONDS)
            if batch and total > BATCH_SECONDS:
                break
            batch.append(self._next)
            self._next = next(self._items, None)
        return batch

    def record(self, items: list[Item], results: list[Figures], seconds: float) -> None:
        own = [figures["seconds"] or 0.0 for figures in results]
        shared = max(0.0, seconds - sum(own)) / len(items)
        for item, spent in zip(items, own, strict=True):
            self._seconds[self._kind(item)] = spent + shared


def _drive(grid: Grid, file: ResultsFile, workers: Workers, run: Run) -> None:
    batches = Batches(item for item in grid.items() if item.run_id not in file.done)
    pending: dict[Future[Any], list[Item]] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    n_left = n_total = len(grid) - len(file.done)
    n_workers, counted_at = 0, -float("inf")
    try:
        while n_left:
            if time.monotonic() > counted_at + 2:  # A cluster can grow.
                n_workers, counted_at = max(workers.size(), 1), time.monotonic()
            while len(pending) < 2 * n_workers and (items := batches.take()):
                future = workers.executor.submit(_timed, workers.run, items)
                pending[future] = items
                future.add_done_callback(finished.put)
            future = finished.get()
            items, (results, seconds) = pending.pop(future), future.result()
            file.add(
                as_row(item, figures, grid.plan)
                for item, figures in zip(items, results, strict=True)
            )
            batches.record(items, results, seconds)
            n_left -= len(items)
            run.advance(1 - n_left / n_total)
    finally:
        for future in pending:
            future.cancel()


def _complete(grid: Grid, output: PathLike, executor: Any, n_jobs: int, run: Run) -> None:
    with _workers(grid.plan, executor, n_jobs) as workers, closing(ResultsFile(output)) as file:
        n_foreign = (
            len(file.done) - sum(item.run_id in file.done for item in grid.items())
            if file.done
            else 0
        )
        if n_foreign:
            raise ValueError(
                f"{output} has {n_foreign} rows that this grid would not make: their settings, "
                "repetitions, learners, sortabilities or time limit differ. Choose another file"
            )
        file.start()
        _drive(grid, file, workers, run)


def benchmark(
    grid: Any,
    *,
    output: PathLike | None = None,
    executor: Any = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Any:
    """Run learners over a grid of simulations.

    Parameters
    ----------
    grid : dict, or the path of a TOML file
        docs/sweeps.md lists its keys.
    output : str or Path, optional
        A CSV file, to which rows are added as they finish. Rows already there are not run again.
    executor : concurrent.futures.Executor or distributed.Client, optional
        By default, local processes with one thread each.
    n_jobs : int, optional
        How many local processes. By default, one for each usable processor.

    Returns
    -------
    pandas.DataFrame
        One row for each run, in the grid's order.
    """
    if executor is not None and (n_jobs is not None or not hasattr(executor, "submit")):
        raise TypeError(
            f"give either n_jobs or a concurrent.futures executor, got executor={executor!r}"
        )
    n_jobs = _core.default_thread_count() if n_jobs is None else as_integer("n_jobs", n_jobs)
    if n_jobs < 1:
        raise ValueError(f"n_jobs must be at least 1, got {n_jobs}")
    if output is not None and Path(output).suffix.lower() != ".csv":
        raise ValueError(f"results are saved as CSV, so output must end in .csv, got {output}")
    checked = as_grid(grid)
    with ExitStack() as stack:
        output = output or Path(stack.enter_context(tempfile.TemporaryDirectory()), "results.csv")
        with Run(None, progress) as run:
            _complete(checked, output, executor, n_jobs, run)
        results = read_results(output)
    places = {item.run_id: place for place, item in enumerate(checked.items())}
    return results.sort_values("run_id", key=lambda ids: ids.map(places), ignore_index=True)
