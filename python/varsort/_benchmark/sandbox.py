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

from .grid import Item, Plan
from .rows import Figures, Runner, outcome

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON", "NUMEXPR")
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; from varsort._benchmark.sandbox import serve; "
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
    with suppress(EOFError, ConnectionError):
        try:
            plan: Plan = pickle.loads(connection.recv_bytes())
            runner = Runner(plan, owns_process=True)
        except Exception as error:
            connection.send(f"{type(error).__name__}: {error}")
            return
        connection.send(None)
        while True:
            for item in connection.recv():
                # Our own learners need no watching unless they are on the clock.
                is_watched = item.learner is not None and (
                    plan.time_limit or not plan.learners[item.learner].is_own
                )
                connection.send(runner.run(item, connection.send if is_watched else None))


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
        """Append each item's figures. Return False if the last one ended the child."""
        if not self._is_ready:
            self._start()
        limit, known = self._sweep.time_limit, {}
        try:
            self._connection.send(items)
            for _ in items:
                figures = self._receive(None)
                if "status" not in figures:
                    known = figures
                    figures = self._receive(limit)
                results.append(figures)
                known = {}
        except TimeoutError:
            results.append(known | outcome("timeout", f"stopped after {limit:g} s", limit))
            return False
        except (EOFError, ConnectionError):
            # If the whole job is being killed, this process goes too before it blames the learner.
            time.sleep(0.2)
            code = self.close()
            cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
            results.append(known | outcome("crashed", f"the process ended with {cause}"))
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
    while len(results) < len(items):
        with _lock:
            fleet = _fleets.setdefault(sweep.token, _Fleet())
            if fleet.is_closed:
                raise ChildProcessError("the benchmark was stopped")
            sandbox = fleet.idle.pop() if fleet.idle else _Sandbox(sweep)
            fleet.busy.add(sandbox)
        is_alive = False
        try:
            is_alive = sandbox.run(items[len(results) :], results)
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
