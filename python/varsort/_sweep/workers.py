"""Running learners in a child process, so that a crash or a time limit costs only one row.

An executor's task drives the child, which is why this works alike on threads and on Dask, whose
workers may not use multiprocessing.
"""

from __future__ import annotations

import fcntl
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple

import numpy as np

from .grid import Item, Plan
from .runner import Figures, Runner, outcome

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON", "NUMEXPR")
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from varsort._sweep.workers import serve; "
    "serve(int(sys.argv[1]))"
)


class Sweep(NamedTuple):
    """One call of `benchmark`, as its tasks see it."""

    token: str
    pickled_plan: bytes
    time_limit: float | None
    #: Where the caller finds its modules, which include the user's learners.
    module_path: list[str]


def serve(descriptor: int) -> None:
    """The child's main loop."""

    def die_with_parent() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        # The kernel does the killing, since a learner may hold the GIL that a thread would need.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    else:
        threading.Thread(target=die_with_parent, daemon=True).start()
    os.set_inheritable(descriptor, False)
    connection = Connection(descriptor)
    # Once glibc has freed a block this large, it stops returning smaller ones to the system, and
    # faulting them in again for each run, which costs a quarter of a small cell's time.
    np.empty(2**21)
    with suppress(EOFError, ConnectionError):
        try:
            plan: Plan = pickle.loads(connection.recv_bytes())
            runner = Runner(plan, owns_process=True)
        except Exception as error:
            connection.send(f"{type(error).__name__}: {error}")
            return
        connection.send(None)
        finished: list[Figures] = []

        def report(running: Figures | None) -> None:
            connection.send((finished, running))
            finished.clear()

        while True:
            for item in connection.recv():
                # Our own learners need no watching unless they are on the clock.
                is_own = item.learner is None or plan.learners[item.learner].is_own
                is_watched = plan.time_limit or not is_own
                figures = runner.run(item, report if is_watched else None)
                finished.append(figures)
                if is_watched:
                    report(None)
            if finished:
                report(None)


class _Sandbox:
    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._is_ready = False
        self._connection, theirs = Pipe()
        path = [*sys.path, *(entry for entry in sweep.module_path if entry not in sys.path)]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *path],
                stdin=subprocess.PIPE,
                stdout=2,  # What a learner prints is not a result.
                pass_fds=[theirs.fileno()],
                env=os.environ
                | {f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES}
                | {"TQDM_DISABLE": "1"},
                start_new_session=True,  # Ctrl-C must not look like a learner's crash.
            )

    def kill(self) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> int:
        self.kill()
        self._connection.close()
        if self._process.stdin is not None:
            self._process.stdin.close()
        return self._process.wait()

    def _start(self) -> None:
        try:
            self._connection.send_bytes(self._sweep.pickled_plan)
            problem = self._connection.recv()
        except (EOFError, ConnectionError):
            problem = "it ended at once"
        if problem is not None:
            raise ChildProcessError(f"a worker could not load the learners: {problem}")
        self._is_ready = True

    def _receive(self, time_limit: float | None) -> Any:
        """Raises EOFError if the child has died, even if its own children keep the pipe open."""
        deadline = time.monotonic() + (time_limit or float("inf"))
        while not self._connection.poll(max(0, min(1, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise TimeoutError
            if self._process.poll() is not None and not self._connection.poll():
                raise EOFError
        return self._connection.recv()

    def run(self, items: list[Item], results: list[Figures]) -> bool:
        """Append each item's figures. Return False if the child ended on the way."""
        if not self._is_ready:
            self._start()
        limit, n_wanted = self._sweep.time_limit, len(results) + len(items)
        # What is known of the run whose learner is at work, if one is being watched.
        running: Figures | None = None
        try:
            self._connection.send(items)
            while len(results) < n_wanted:
                finished, running = self._receive(None if running is None else limit)
                results += finished
        except TimeoutError:
            results.append(
                (running or {}) | outcome("timeout", f"stopped after {limit:g} s", limit)
            )
            return False
        except (EOFError, ConnectionError):
            # If the whole job is being killed, this process goes too before it blames the learner.
            time.sleep(0.2)
            code = self.close()
            cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
            if running is not None or len(items) == 1:
                results.append(
                    (running or {}) | outcome("crashed", f"the process ended with {cause}")
                )
            return False
        return True


class _Fleet:
    """One sweep's children in this process."""

    def __init__(self) -> None:
        self.idle: list[_Sandbox] = []
        self.busy: set[_Sandbox] = set()
        self.is_closed = False


_lock = threading.Lock()
_fleets: dict[str, _Fleet] = {}


def run_in_sandbox(sweep: Sweep, items: list[Item]) -> list[Figures]:
    results: list[Figures] = []
    is_alive = True
    step = len(items)
    while len(results) < len(items):
        if not is_alive:
            step = 1  # One at a time, so that another crash shows which run caused it.
        with _lock:
            fleet = _fleets.setdefault(sweep.token, _Fleet())
            if fleet.is_closed:
                raise ChildProcessError("the benchmark was stopped")
            sandbox = fleet.idle.pop() if fleet.idle else _Sandbox(sweep)
            fleet.busy.add(sandbox)
        is_alive = False
        try:
            is_alive = sandbox.run(items[len(results) : len(results) + step], results)
        finally:
            with _lock:
                fleet.busy.remove(sandbox)
                if is_alive and not fleet.is_closed:
                    fleet.idle.append(sandbox)
                else:
                    sandbox.close()
    return results


def close_sandboxes(token: str) -> None:
    with _lock:
        fleet = _fleets.setdefault(token, _Fleet())
        fleet.is_closed = True
        for sandbox in fleet.busy:
            sandbox.kill()
        while fleet.idle:
            fleet.idle.pop().close()
