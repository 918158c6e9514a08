"""Data with their true graph, in the forms that learners get them."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from .. import _core
from .._data import SharedMoments, as_data, as_moments, standardize
from .._graph.names import Names
from .._run import Run

FORMS = ("raw", "standardized")
AnyGraph: TypeAlias = "_core.Graph | _core.LaggedGraph"


class Lags(NamedTuple):
    """What a time series has beyond other data."""

    truth: _core.LaggedGraph
    #: How many earlier steps learners are told to use.
    max_lag: int
    #: Of several series, which the data hold one below the other.
    lengths: list[int] | None = None
    #: Of their parts between gaps.
    stretches: list[int] | None = None


class DataSet:
    """`truth` is in the order of the columns. `seed` seeds the learners that run on it.

    Given `moments`, our own learners share them. Without, each computes its own and is timed so.
    For a time series, `truth` is the summary graph.
    """

    def __init__(
        self,
        X: Any,
        truth: _core.Graph,
        names: Names | None,
        seed: int,
        moments: _core.Moments | None = None,
        lags: Lags | None = None,
    ) -> None:
        self.truth = truth
        self.names = names
        self.seed = seed
        self._values = {"raw": X}
        self.moments = moments
        self.lags = lags
        #: What reading the data left out.
        self.notes: list[str] = []

    @property
    def whole_truth(self) -> AnyGraph:
        return self.truth if self.lags is None else self.lags.truth

    def new_moments(self, run: Run) -> _core.Moments:
        X, lags = self._values["raw"], self.lags
        if lags is None:
            return as_moments(X, run)[0]
        values, names = as_data(X)
        return _core.moments_of_series(values, lags.max_lag, lags.stretches or [], run.core(names))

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
