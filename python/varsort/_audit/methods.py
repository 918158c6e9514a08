"""The baselines, NOTEARS and the user's methods, each scored against the truth."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _core
from .._arguments import as_seed
from .._evaluate.data_set import FORMS, DataSet
from .._evaluate.learners import Learner
from .._evaluate.metrics import measure
from .._evaluate.run import Evaluation, evaluate, remarks
from .._evaluate.scores import GAMES, WORDING
from .._graph import Graph
from .._metrics import require_graph
from .._run import Run
from .records import AUDITED, EMPTY, RANDOM, Finding, Result

NOTEARS_MOST_NODES = 100
NOTEARS_SECONDS = 10.0
# To beat the random order is to lie this many standard errors below its mean SHD: Student's t at
# one-sided 95%, for the fewest draws that are used.
_MARGIN = 1.833


class Contest:
    """Collects the results, and the raw-data graphs that the plots show."""

    def __init__(self, data_set: DataSet, run: Run, n_learners: int) -> None:
        self.results: list[Result] = []
        self.graphs: dict[str, _core.Graph] = {}
        self._data_set, self._run = data_set, run
        self._n_nodes = data_set.truth.n_nodes
        self._rng = np.random.default_rng(data_set.seed)
        self._n_random = 20 if self._n_nodes <= 500 else 10
        # The findings count as two steps. The variance is sorted on both forms of the data.
        self._step = 2
        self._n_steps = 2 + self._n_random + len(GAMES) + 1 + len(FORMS) * (n_learners + 1)

    def _evaluate(self, learner: Learner, data: str, seed: int | None = None) -> Evaluation:
        self._step += 1
        begin, end = (self._step - 1) / self._n_steps, self._step / self._n_steps
        self._run.advance(begin)
        options = self._run.part(begin, end)
        return evaluate(learner, self._data_set, data, AUDITED, options, seed=seed)

    def _sort(self, learner: Learner, data: str) -> Evaluation:
        """Each sort breaks its ties afresh."""
        return self._evaluate(learner, data, as_seed(self._rng))

    def _add_for_both(self, result: Result) -> None:
        """For a given order, the scale of the data does not change the edges."""
        self.results += [result, replace(result, data="standardized")]

    def _measure(self, estimate: _core.Graph) -> dict[str, Any]:
        quiet = self._run.core(self._data_set.names, 0, 0)
        return measure(self._data_set.truth, estimate, AUDITED, quiet)

    def _random_order(self) -> Result:
        learner, runs = Learner(RANDOM, "random"), []
        for _ in range(self._n_random):
            found = self._sort(learner, "raw")
            if found.error is not None:
                raise found.error
            runs.append(found.figures)
        return _average(runs)

    def _baseline(self, learner: Learner, data: str, is_plotted: bool) -> Result:
        found = self._sort(learner, data)
        if is_plotted and found.estimate is not None:
            self.graphs[learner.label] = found.estimate
        note = None if found.error is None else str(found.error)
        return Result(learner.label, "baseline", data, **found.figures, note=note)

    def add_baselines(self, findings: dict[str, Finding], is_standardized: bool) -> None:
        """Also completes each finding, by whether its baseline beats the random order."""
        nothing = Graph.from_edges([], self._n_nodes)._parts.core
        self._add_for_both(Result(EMPTY, "baseline", "raw", **self._measure(nothing)))
        random = self._random_order()
        self._add_for_both(random)
        bar = random.shd - _MARGIN * (random.spread["shd"] or 0) / self._n_random**0.5
        for name, finding in findings.items():
            score = GAMES[name]
            is_reversed = finding.sortability is not None and finding.sortability < 0.5
            label = f"sortnregress, {WORDING[name].order}"
            finding.baseline = f"{label} reversed" if is_reversed else label
            sorting = score.sorting(self._n_nodes, is_reversed)
            learner = Learner(finding.baseline, "sortnregress", sorting)
            result = self._baseline(learner, "raw", is_plotted=score.is_scale)
            if score.is_scale and not is_standardized:
                self.results += [result, self._baseline(learner, "standardized", is_plotted=False)]
            else:
                self._add_for_both(result)
            finding.beats_random = result.shd is not None and result.shd < bar
            finding.gameable = finding.significant and finding.beats_random

    def add_notears(self, is_requested: bool | None) -> None:
        if is_requested is None and self._n_nodes > NOTEARS_MOST_NODES:
            note = f"not run by default beyond {NOTEARS_MOST_NODES} nodes"
            self._add_for_both(Result("NOTEARS", "learner", "raw", note=note))
        else:
            options = {"time_limit": None if is_requested else NOTEARS_SECONDS}
            self.add_learner("NOTEARS", Learner("NOTEARS", "notears", options))

    def add_learner(self, name: str, learner: Learner) -> None:
        for data in FORMS:
            found = self._evaluate(learner, data)
            if found.estimate is None:
                note = f"failed: {type(found.error).__name__}: {found.error}"
            else:
                note = remarks(learner, str(found.warning) if found.warning else None)
                if data == "raw":
                    self.graphs[name] = found.estimate
            self.results.append(Result(name, "learner", data, **found.figures, note=note or None))

    def add_estimate(self, name: str, estimate: _core.Graph) -> None:
        require_graph(estimate)
        self.graphs[name] = estimate
        self.results.append(Result(name, "estimate", "raw", **self._measure(estimate)))


def _average(runs: list[dict[str, Any]]) -> Result:
    result = Result(RANDOM, "baseline", "raw", n_runs=len(runs))
    for name in runs[0]:
        values = [run[name] for run in runs if run[name] is not None]
        mean = math.fsum(values) / len(values) if values else None
        squares = math.fsum((value - mean) ** 2 for value in values)
        setattr(result, name, mean)
        result.spread[name] = math.sqrt(squares / (len(values) - 1)) if len(values) > 1 else None
    return result
