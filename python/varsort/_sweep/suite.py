"""Auditing a suite's data sets side by side, on the workers that sweeps use."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._audit.pooling import Member, pool
from .._audit.records import SuiteRecord
from .._audit.run import as_entrants, check_entrants, gather
from .._evaluate.learners import Learner
from .._evaluate.suite_sources import SuiteSource, is_simulator, seed_of, suite_sources
from .._run import Run
from .dispatch import dispatch
from .executors import open_workers
from .identity import Identity
from .work import Figures, named, outcome

# Of the progress, the share that comes before pooling.
_GATHERING = 0.95


class _Task(NamedTuple):
    number: int
    source: SuiteSource
    kind: None = None
    learner: int = 0

    @property
    def data_set(self) -> int:
        return self.number


class _StoppedError(BaseException):
    """Ends an audit on a thread, past every handler of a learner's errors."""


@dataclass(frozen=True)
class _Audits:
    entrants: dict[str, Any]
    notears: bool | None
    max_lag: int | None
    n_targets: int | None
    seed: int
    #: For each audit.
    n_threads: int
    #: Set once the caller has gone. Processes are stopped by force, and have none.
    stop: threading.Event | None
    time_limit: None = None
    others = frozenset[int | None]([0])

    @property
    def identities(self) -> list[Identity]:
        return []

    def runner(self, is_alone: bool) -> _Auditor:
        return _Auditor(self)


class _Auditor:
    def __init__(self, work: _Audits) -> None:
        self._work = work
        self.lacked_memory = False

    def prepare(self, item: _Task) -> Figures:
        return {}

    def _check_stop(self, done: float) -> None:
        if self._work.stop is not None and self._work.stop.is_set():
            raise _StoppedError

    def run(self, item: _Task) -> Figures:
        work, start = self._work, time.perf_counter()
        seed, run = seed_of(work.seed, item.number), Run(work.n_threads, self._check_stop)
        try:
            X, graph, notes = item.source.load(seed)
            evidence, data_set = gather(
                X,
                graph,
                work.entrants,
                work.notears,
                (seed, work.seed),
                run,
                work.max_lag,
                work.n_targets,
            )
            evidence.notes += notes
            member = Member.of(item.source.name, evidence, data_set, run.core())
        except (Exception, SystemExit) as error:
            self.lacked_memory |= isinstance(error, MemoryError)
            return outcome("error", named(error), time.perf_counter() - start)
        return outcome("ok", "", time.perf_counter() - start) | {"member": member}


def audit_all(
    source: Any,
    reading: Mapping[str, Any],
    learners: Any,
    notears: bool | None,
    max_lag: int | None,
    n_targets: int | None,
    repetitions: int,
    seed: int,
    n_threads: int,
    run: Run,
) -> SuiteRecord:
    entrants = as_entrants(learners)
    for name, entrant in entrants.items():
        if not isinstance(entrant, Learner):
            raise TypeError(
                f"a suite runs learners, and {name!r} is none: an estimate fits only one data set"
            )
    check_entrants(entrants)
    sources = suite_sources(source, repetitions, seed, reading)
    n_jobs = min(n_threads, len(sources))
    # Others' code may crash or hold the GIL. Ours does neither, and threads start at once.
    is_own = not is_simulator(source) and all(one.is_own for one in entrants.values())
    stop = threading.Event()
    work = _Audits(
        entrants, notears, max_lag, n_targets, seed, n_threads // n_jobs, stop if is_own else None
    )
    found: dict[int, Figures] = {}

    def keep(tasks: list[_Task], results: list[Figures]) -> None:
        found.update(zip((task.number for task in tasks), results, strict=True))

    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(n_jobs))
        stack.callback(stop.set)
        with open_workers(work, threads if is_own else None, n_jobs) as workers:
            tasks = (_Task(*numbered) for numbered in enumerate(sources))
            dispatch(tasks, len(sources), workers, keep, Run(**run.part(0, _GATHERING)))
        results = [found[number] for number in range(len(sources))]
        members = [one["member"] for one in results if one["status"] == "ok"]
        failures = {
            source.name: one["message"]
            for source, one in zip(sources, results, strict=True)
            if one["status"] != "ok"
        }
        if not members:
            name, reason = next(iter(failures.items()))
            raise ValueError(f"no data set could be audited. For {name!r}: {reason}")
        return pool(members, failures, seed, threads.map, Run(work.n_threads).core())
