"""Handing items to an executor, in batches, and taking their results as they come back."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any

from .._run import Run
from .executors import Workers
from .work import Figures, Task

# Quick runs travel together, up to this long, so that the executor's own cost stays small.
BATCH_SECONDS = 0.05
# A cluster can grow, or lose its scheduler.
_RECOUNT_SECONDS = 2


def _timed(
    run: Callable[[list[Task]], list[Figures]], items: list[Task]
) -> tuple[list[Figures], float]:
    start = time.perf_counter()
    return run(items), time.perf_counter() - start


class Batches:
    """Groups runs by how long their like have taken. A run of a new kind goes alone."""

    def __init__(self, items: Iterator[Task]) -> None:
        self._items = items
        self._next = next(items, None)
        #: By kind: a run's own time, that with its share of the rest, and the most for its data.
        self._own: dict[Any, float] = {}
        self._seconds: dict[Any, float] = {}
        self._loading: dict[Any, float] = {}

    def _is_worth_keeping(self, item: Task, batch: list[Task]) -> bool:
        """Whether another worker would take longer to make its data than this one to run it."""
        if item.data_set != batch[-1].data_set:
            return False
        together = [one for one in (*batch, item) if one.data_set == item.data_set]
        own = sum(self._own.get(one.kind, math.inf) for one in together)
        return own <= max(self._loading.get(one.kind, 0) for one in together)

    def take(self) -> list[Task]:
        batch: list[Task] = []
        total = 0.0
        while self._next is not None:
            total += self._seconds.get(self._next.kind, BATCH_SECONDS)
            if batch and total > BATCH_SECONDS and not self._is_worth_keeping(self._next, batch):
                break
            batch.append(self._next)
            self._next = next(self._items, None)
        return batch

    def record(self, items: list[Task], results: list[Figures], seconds: float) -> None:
        own = [figures["seconds"] or 0.0 for figures in results]
        rest = max(0.0, seconds - sum(own))
        loading = rest / len({item.data_set for item in items})
        for item, spent in zip(items, own, strict=True):
            self._own[item.kind] = spent
            self._seconds[item.kind] = spent + rest / len(items)
            self._loading[item.kind] = max(loading, self._loading.get(item.kind, 0))


def dispatch(
    tasks: Iterator[Task],
    n_total: int,
    workers: Workers,
    keep: Callable[[Any, list[Figures]], None],
    run: Run,
) -> None:
    """Calls `keep` with each batch of tasks and its results, in the order that they finish."""
    batches = Batches(tasks)
    pending: dict[Future[Any], list[Task]] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    n_left = n_total
    n_workers, counted_at = 0, -float("inf")
    try:
        while n_left:
            if time.monotonic() > counted_at + _RECOUNT_SECONDS:
                n_workers, counted_at = max(workers.size(), 1), time.monotonic()
            while len(pending) < 2 * n_workers and (items := batches.take()):
                future = workers.executor.submit(_timed, workers.run, items)
                pending[future] = items
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=_RECOUNT_SECONDS)
            except Empty:
                continue
            items, (results, seconds) = pending.pop(future), future.result()
            keep(items, results)
            batches.record(items, results, seconds)
            n_left -= len(items)
            run.advance(1 - n_left / n_total)
    except Exception:
        workers.size()  # If they have gone, that is the cause.
        raise
    finally:
        for future in pending:
            future.cancel()
