"""The baselines, NOTEARS and the user's methods, each scored against the truth."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _core
from .._data import SharedMoments, standardize
from .._graph import Graph, wrap
from .._graph.inputs import read_parts
from .._graph.names import Names
from .._graph.parts import arrange
from .._learners.continuous import solve_notears
from .._learners.sortnregress import sortnregress
from .._run import Run
from .records import EMPTY, METRICS, RANDOM, SCORE_WORDS, Finding, Result

NOTEARS_MOST_NODES = 100
NOTEARS_SECONDS = 10.0
# To beat the random order is to lie this many standard errors below its mean SHD: Student's t at
# one-sided 95%, for the fewest draws that are used.
_MARGIN = 1.833


class Contest:
    """Collects the results, and the raw-data graphs that the plots show."""

    def __init__(
        self,
        moments: _core.Moments,
        truth: _core.Graph,
        names: Names | None,
        seed: int,
        run: Run,
        n_extra_steps: int,
    ) -> None:
        self.results: list[Result] = []
        self.graphs: dict[str, Graph] = {}
        self._truth, self._names, self._run = truth, names, run
        self._data = {
            "raw": SharedMoments(moments, names),
            "standardized": SharedMoments(moments.standardized(run.core(names)), names),
        }
        self._rng = np.random.default_rng(seed)
        self._n_random = 20 if truth.n_nodes <= 500 else 10
        self._step, self._n_steps = 2, 2 + self._n_random + 5 + n_extra_steps

    def _next_step(self) -> dict[str, Any]:
        self._step += 1
        self._run.advance((self._step - 1) / self._n_steps)
        return self._run.part((self._step - 1) / self._n_steps, self._step / self._n_steps)

    def _score(
        self, method: str, kind: str, data: str, estimate: Any, note: str | None = None
    ) -> Result:
        parts = read_parts("the estimate", estimate)
        # An estimate without names is in the order of the columns that its learner was given.
        names = None if parts.names is None else self._names
        core = arrange(parts, "the estimate", names, self._truth.n_nodes, "X")
        figures = _core.compare(self._truth, core, self._run.core(self._names, 0, 0))
        if data == "raw" and (kind != "baseline" or method.startswith("sortnregress, variance")):
            self.graphs[method] = wrap(core)
        return Result(method, kind, data, **{name: figures[name] for name in METRICS}, note=note)

    def _sort(self, method: str, data: str, order: Any) -> Result:
        estimate = sortnregress(self._data[data], order=order, seed=self._rng, **self._next_step())
        return self._score(method, "baseline", data, estimate)

    def _add_for_both(self, result: Result) -> None:
        """For a given order, the scale of the data does not change the edges."""
        self.results += [result, replace(result, data="standardized")]

    def add_baselines(self, findings: dict[str, Finding]) -> None:
        """Also completes each finding, by whether its baseline beats the random order."""
        self._add_for_both(
            self._score(EMPTY, "baseline", "raw", Graph.from_edges([], self._truth.n_nodes))
        )
        random = _average([self._sort(RANDOM, "raw", "random") for _ in range(self._n_random)])
        self._add_for_both(random)
        bar = (random.shd or 0) - _MARGIN * (random.spread["shd"] or 0) / self._n_random**0.5
        for name, finding in findings.items():
            is_reversed = finding.sortability is not None and finding.sortability < 0.5
            method = finding.baseline = (
                f"sortnregress, {SCORE_WORDS[name]}" + " reversed" * is_reversed
            )
            order: Any = "-" * is_reversed + ("variance" if name == "scale" else name)
            if name == "column_order":
                order = (self._names or range(self._truth.n_nodes))[:: -1 if is_reversed else 1]
            try:
                result = self._sort(method, "raw", order)
            except ValueError as error:
                result = Result(method, "baseline", "raw", note=str(error))
            if name == "scale" and not _core.is_standardized(self._data["raw"].moments):
                self.results += [result, self._sort(method, "standardized", order)]
            else:
                self._add_for_both(result)
            finding.beats_random = result.shd is not None and result.shd < bar
            finding.gameable = finding.significant and finding.beats_random

    def add_notears(self, is_requested: bool | None) -> None:
        for data, X in self._data.items():
            if is_requested is None and self._truth.n_nodes > NOTEARS_MOST_NODES:
                note = f"not run by default beyond {NOTEARS_MOST_NODES} nodes"
                self.results.append(Result("NOTEARS", "learner", data, note=note))
                continue
            limit = None if is_requested else NOTEARS_SECONDS
            try:
                estimate, _, problem = solve_notears(
                    X, Run(**self._next_step()), {"time_limit": limit}
                )
                self.results.append(self._score("NOTEARS", "learner", data, estimate, problem))
            except ValueError as error:
                self.results.append(Result("NOTEARS", "learner", data, note=f"failed: {error}"))

    def add_learner(self, name: str, learner: Callable[[Any], Any], X: Any) -> None:
        # Each call gets its own copy, since some learners centre their input in place.
        for data, prepare in (("raw", _own_copy), ("standardized", standardize)):
            self._next_step()
            try:
                self.results.append(self._score(name, "learner", data, learner(prepare(X))))
            except (Exception, SystemExit) as error:
                note = f"failed: {type(error).__name__}: {error}"
                self.results.append(Result(name, "learner", data, note=note))

    def add_estimate(self, name: str, estimate: Graph) -> None:
        self.results.append(self._score(name, "estimate", "raw", estimate))


def _own_copy(X: Any) -> Any:
    return np.array(X) if isinstance(X, (np.ndarray, list, tuple)) else copy.deepcopy(X)


def _average(runs: list[Result]) -> Result:
    mean = replace(runs[0], spread={}, n_runs=len(runs))
    for metric in METRICS:
        values = [getattr(run, metric) for run in runs if getattr(run, metric) is not None]
        setattr(mean, metric, float(np.mean(values)) if values else None)
        mean.spread[metric] = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return mean
