"""Running learners in a child process, so that a crash or a time limit costs only one row.

Each child is a loky pool of one, since a crash breaks a whole pool. An executor's task drives it,
which is why this works alike on threads and on Dask.
"""

from __future__ import annotations

import gc
import multiprocessing
import multiprocessing.resource_tracker
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from typing import Any, NamedTuple

import loky
import loky.backend.resource_tracker
import psutil

from .. import _core
from . import child
from .work import Figures, Task, outcome

_ENVIRONMENT = {
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON", "NUMEXPR")},
    "TQDM_DISABLE": "1",
}
_POLL_SECONDS = 0.25
# A sweep whose client has gone never says that it is over.
_IDLE_SECONDS = 3
# A child is replaced once it has grown by this much, and to twice its size after its first runs.
_LEAK_BYTES = 200e6


class Sweep(NamedTuple):
    """One call of `benchmark` or `audit_suite`, as its tasks see it."""

    token: str
    pickled_plan: bytes
    time_limit: float | None
    #: Where the caller finds its modules, which include the user's learners.
    module_path: list[str]
    #: The positions of the learners that are not ours, and so may leak.
    others: frozenset[int | None]


class _CrashError(Exception):
    pass


_start_lock = threading.Lock()
_tidy_lock = threading.Lock()


class _Child:
    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._is_loaded = False
        self._first_size: float | None = None
        self._has_run_others = False
        self.is_usable = True
        theirs, self._lifeline = multiprocessing.Pipe(duplex=False)
        # Dask's workers are daemons, which may have no children. Ours die with their parent.
        with _start_lock, theirs:
            self._pool = loky.ProcessPoolExecutor(
                1, initializer=child.start, initargs=(theirs,), env=_ENVIRONMENT
            )
            current = multiprocessing.current_process()
            was_daemon, current.daemon = current.daemon, False
            try:
                self._pool.submit(int)
            finally:
                current.daemon = was_daemon
        (self._process,) = self._pool._processes.values()

    def close(self) -> None:
        self.is_usable = False
        # The helpers of a learner's own pools outlive SIGTERM just long enough to tidy up.
        leader = self._process.pid
        _core.terminate_group(leader)
        if self._process.exitcode is None:
            with suppress(psutil.Error):
                psutil.Process(leader).kill()
        self._pool.shutdown(kill_workers=True)
        deadline = time.monotonic() + 1
        while _core.is_group_alive(leader) and time.monotonic() < deadline:
            time.sleep(0.02)
        _core.kill_group(leader)
        self._lifeline.close()

    def _call(
        self, is_wanted: Callable[[], bool], limit: float | None, function: Any, *arguments: Any
    ) -> Any:
        deadline = time.monotonic() + (limit or float("inf"))
        try:
            future = self._pool.submit(function, *arguments)
            while not wait([future], max(0, min(_POLL_SECONDS, deadline - time.monotonic()))).done:
                if time.monotonic() >= deadline:
                    raise TimeoutError
                if not is_wanted():
                    raise ChildProcessError("the benchmark was stopped")
                if self._process.exitcode is not None:
                    # Its own children would hide its death from the pool.
                    _core.kill_group(self._process.pid)
            return future.result()
        except BrokenExecutor:
            # If the whole job is being killed, this process goes too before it blames the learner.
            time.sleep(0.2)
            self.close()
            code = self._process.exitcode or 0
            cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
            raise _CrashError(f"the process ended with {cause}") from None

    def _load(self, is_wanted: Callable[[], bool]) -> None:
        sweep = self._sweep
        try:
            problem = self._call(is_wanted, None, child.load, sweep.pickled_plan, sweep.module_path)
        except _CrashError as crash:
            problem = str(crash)
        if problem is not None:
            raise ChildProcessError(f"a worker could not load the learners: {problem}")
        self._is_loaded = True

    def _has_leaked(self) -> bool:
        try:
            size = float(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return True
        self._first_size = self._first_size or size
        return size > self._first_size + max(self._first_size, _LEAK_BYTES)

    def run(self, items: list[Task], is_wanted: Callable[[], bool]) -> list[Figures]:
        """The figures of the first few items, or of none if the next needs another child.

        A crash or a lack of memory may be the work of earlier runs, so it counts only without them.
        """
        is_new, is_clean = not self._is_loaded, not self._has_run_others
        if is_new:
            self._load(is_wanted)
        limit, known = self._sweep.time_limit, {}
        # A new child may be here to find the cause of a crash, so it takes one item.
        items = items[:1] if is_new or limit else items
        self._has_run_others |= any(item.learner in self._sweep.others for item in items)
        try:
            if is_new or limit:
                known = self._call(is_wanted, None, child.prepare, items[0])
            is_timed = "status" not in known
            reply: tuple[list[Figures], bool] = self._call(
                is_wanted, limit if is_timed else None, child.run, items
            )
        except TimeoutError:
            self.is_usable = False
            return [known | outcome("timeout", f"stopped after {limit:g} s", limit)]
        except _CrashError as crash:
            return [known | outcome("crashed", str(crash))] if is_new else []
        results, lacked_memory = reply
        if self._has_run_others:
            is_in_doubt = lacked_memory and not (is_clean and len(results) == 1)
            self.is_usable = not (is_in_doubt or self._has_leaked())
            return results[:-1] if is_in_doubt else results
        return results


class _Fleet:
    """One sweep's children in this process."""

    def __init__(self) -> None:
        self.idle: dict[_Child, threading.Timer] = {}
        self.is_closed = False


_lock = threading.Lock()
_fleets: dict[str, _Fleet] = {}


def _retire(fleet: _Fleet, worker: _Child) -> None:
    with _lock:
        timer = fleet.idle.pop(worker, None)
    if timer is not None:
        timer.cancel()
        worker.close()


def _take(fleet: _Fleet, sweep: Sweep) -> _Child:
    with _lock:
        if fleet.is_closed:
            raise ChildProcessError("the benchmark was stopped")
        if fleet.idle:
            worker, timer = fleet.idle.popitem()
            timer.cancel()
            return worker
    return _Child(sweep)


def _put_back(fleet: _Fleet, worker: _Child) -> None:
    with _lock:
        if worker.is_usable and not fleet.is_closed:
            timer = fleet.idle[worker] = threading.Timer(_IDLE_SECONDS, _retire, (fleet, worker))
            timer.daemon = True
            timer.start()
            return
    worker.close()


def run_in_children(
    sweep: Sweep, items: list[Task], is_wanted: Callable[[], bool] = lambda: True
) -> list[Figures]:
    with _lock:
        fleet = _fleets.setdefault(sweep.token, _Fleet())
    results: list[Figures] = []
    worker = _take(fleet, sweep)
    try:
        while len(results) < len(items):
            if not worker.is_usable:
                worker.close()
                worker = _Child(sweep)
            results += worker.run(
                items[len(results) :], lambda: not fleet.is_closed and is_wanted()
            )
    except BaseException:
        worker.close()
        raise
    _put_back(fleet, worker)
    return results


def close_children(token: str) -> None:
    """Busy children end within a poll."""
    with _lock:
        fleet = _fleets.setdefault(token, _Fleet())
        fleet.is_closed = True
        idle = list(fleet.idle)
    for worker in idle:
        _retire(fleet, worker)


def stop_trackers_when_idle() -> None:
    """loky starts two helper processes, which would stay for the life of a cluster's worker."""

    def wait_and_stop() -> None:
        modules: list[Any] = [loky.backend.resource_tracker, multiprocessing.resource_tracker]
        trackers = [module._resource_tracker for module in modules]
        while True:
            time.sleep(_IDLE_SECONDS)
            with _start_lock:
                running = [tracker for tracker in trackers if tracker._pid is not None]
                if len(psutil.Process().children()) <= len(running):
                    gc.collect()  # A pool's semaphores would start a tracker again as they went.
                    for tracker in running:
                        tracker._stop()
                    _tidy_lock.release()
                    return

    if _tidy_lock.acquire(blocking=False):
        threading.Thread(target=wait_and_stop, daemon=True).start()
