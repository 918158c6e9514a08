"""What the workers need to know of their work, be it a sweep or the audit of a suite."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Protocol

from .identity import Identity

#: A task's results. They always have those of `outcome`.
Figures = dict[str, Any]


def outcome(status: str, message: str, seconds: float | None = None) -> Figures:
    return {"status": status, "message": message, "seconds": seconds}


def named(problem: BaseException) -> str:
    return f"{type(problem).__name__}: {problem}"


class Task(Protocol):
    @property
    def kind(self) -> Hashable:
        """Tasks of one kind take about as long."""

    @property
    def data_set(self) -> Hashable:
        """A worker makes it once for tasks in a row that share it."""

    @property
    def learner(self) -> int | None:
        """What it runs, as `Work.others` counts it."""


class TaskRunner(Protocol):
    #: Whether anything has been short of memory.
    lacked_memory: bool

    def prepare(self, item: Any) -> Figures:
        """The part that no time limit covers. The figures have a status only if that is all."""

    def run(self, item: Any) -> Figures: ...


class Work(Protocol):
    @property
    def identities(self) -> list[Identity]:
        """The code that workers must find unchanged."""

    @property
    def time_limit(self) -> float | None: ...

    @property
    def others(self) -> frozenset[int | None]:
        """The learners that are not ours, and so may leak."""

    def runner(self, is_alone: bool) -> TaskRunner:
        """Unless `is_alone`, other tasks run on other threads of this process."""
