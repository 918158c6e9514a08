"""Data with their true graph, in the forms that learners get them."""

from __future__ import annotations

from typing import Any

from .. import _core
from .._data import SharedMoments, standardize
from .._graph.names import Names
from .._run import Run

FORMS = ("raw", "standardized")


class DataSet:
    """`truth` is in the order of the columns. `seed` seeds the learners that run on it.

    Given `moments`, our own learners share them. Without, each computes its own and is timed so.
    """

    def __init__(
        self,
        X: Any,
        truth: _core.Graph,
        names: Names | None,
        seed: int,
        moments: _core.Moments | None = None,
    ) -> None:
        self.truth = truth
        self.names = names
        self.seed = seed
        self._values = {"raw": X}
        self.moments = moments
        #: What reading the data left out.
        self.notes: list[str] = []

    def values(self, form: str, n_threads: int | None) -> Any:
        if form not in self._values:
            self._values[form] = standardize(self._values["raw"], n_threads=n_threads)
        return self._values[form]

    def shared_moments(self, form: str) -> SharedMoments | None:
        if self.moments is None:
            return None
        if form == "raw":
            return SharedMoments(self.moments, self.names)
        return SharedMoments(self.moments.standardized(Run().core(self.names)), self.names)
