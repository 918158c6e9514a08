"""Threads and progress for a call into the core."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from ._arguments import as_integer

if TYPE_CHECKING:
    from ._graph.names import Names

Progress: TypeAlias = bool | Callable[[float], object] | None
CoreRun: TypeAlias = "tuple[int, Callable[[float], object] | None, Names | None]"

_MOST_THREADS = 4096


class Run:
    """A context that owns the progress bar, and reports 1.0 when the work has succeeded."""

    __slots__ = ("_bar", "_done", "_n_threads", "_report")

    def __init__(self, n_threads: int | None = None, progress: Progress = False) -> None:
        self._n_threads = 0 if n_threads is None else as_integer("n_threads", n_threads)
        if n_threads is not None and not 1 <= self._n_threads <= _MOST_THREADS:
            raise ValueError(f"n_threads must be from 1 to {_MOST_THREADS}, got {n_threads}")
        self._bar: Any = None
        self._done = 0.0
        self._report: Callable[[float], object] | None = None
        if progress is True:
            from tqdm import tqdm

            bar = tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", leave=False)
            self._bar, self._report = bar, lambda done: bar.update(done - bar.n)
        elif callable(progress):
            self._report = progress
        elif progress is not False and progress is not None:
            raise TypeError(f"progress must be True, False or a function, got {progress!r}")

    def __enter__(self) -> Run:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._report is not None and error is None:
            self._report(1.0)
        if self._bar is not None:
            self._bar.close()

    def advance(self, done: float) -> None:
        """Report progress, never backwards."""
        if self._report is not None:
            self._done = max(self._done, done)
            self._report(self._done)

    def part(self, begin: float, end: float) -> dict[str, Any]:
        """The options for a public function that does the work from `begin` to `end`."""
        return {"n_threads": self._n_threads or None, "progress": self.core(None, begin, end)[1]}

    def core(self, names: Names | None = None, begin: float = 0.0, end: float = 1.0) -> CoreRun:
        """The last argument of a core function that does the work from `begin` to `end`."""
        if self._report is None:
            return self._n_threads, None, names
        return self._n_threads, lambda done: self.advance(begin + done * (end - begin)), names
