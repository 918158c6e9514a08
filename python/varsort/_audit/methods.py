"""NOTEARS, the search over orders and the user's methods, each scored against the truth."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .. import _core
from .._data import with_columns_in_order
from .._evaluate.data_set import FORMS, AnyGraph, DataSet
from .._evaluate.learners import Learner
from .._evaluate.metrics import measure
from .._evaluate.run import evaluate, remarks
from .._learners.known_edges import EDGE_OPTIONS
from .._rescale import multiplied
from .._run import Run
from .judge import SOLVED
from .records import SEARCH, Result
from .sampling import affordable_metrics
from .sheet import UNCOMPUTABLE, Sheet

NOTEARS_MOST_NODES = 100
# For each run that the user did not ask for.
_SECONDS = 10.0
SEARCH_MOST_NODES = 200
_RESTARTS = 8
_RANKING = "a ranking of the pairs and not a graph, so it has only AUROC and AUPRC"
_NO_LAGS = "a graph without lags, so it is judged as a summary graph"
# Without one, DYNOTEARS keeps many tiny weights. The series' usual weights start at 0.3.
_DYNOTEARS_THRESHOLD = 0.1
#: The metrics that a method may be judged by, from the one that asks most of its output.
JUDGES = ("f1", "f1_cpdag", "skeleton_f1", "summary_f1", "auprc")


def _judged(result: Result, estimate: AnyGraph) -> Result:
    # In a matrix, a CPDAG's undirected edges are 2-cycles, which a directed F1 would punish.
    is_class = result.f1_cpdag is not None and not _instant_part(estimate).is_dag()
    suited = JUDGES[1:] if is_class else JUDGES
    result.judged_by = next((name for name in suited if getattr(result, name) is not None), None)
    if result.shd is None:
        result.note = result.note or (_RANKING if result.summary_shd is None else _NO_LAGS)
    return result


def _instant_part(estimate: AnyGraph) -> _core.Graph:
    return estimate if isinstance(estimate, _core.Graph) else estimate.summary("instant")


def _plotted(estimate: AnyGraph) -> _core.Graph:
    return estimate if isinstance(estimate, _core.Graph) else estimate.summary("all")


def _names_nodes_by_position(learner: Learner) -> bool:
    options = learner.options if learner.is_own else {}
    edges = [options[name] for name in EDGE_OPTIONS if name in options]
    are_named = all(
        isinstance(given, (list, tuple)) and all(isinstance(edge[0], str) for edge in given)
        for given in edges
    )
    return not are_named or "scores" in options or not isinstance(options.get("order", ""), str)


def _with_moments(data_set: DataSet) -> DataSet:
    data_set.moments = data_set.new_moments(Run(1))
    return data_set


def notears_for(data_set: DataSet) -> str:
    return "NOTEARS" if data_set.lags is None else "DYNOTEARS"


class Methods:
    """Collects the results, and the raw-data graphs that the plots show."""

    def __init__(
        self, data_set: DataSet, sheet: Sheet, run: Run, begin: float, n_runs: int
    ) -> None:
        self.results: list[Result] = []
        self.graphs: dict[str, _core.Graph] = {}
        self._data_set, self._sheet, self._run = data_set, sheet, run
        self._done, self._step = begin, (1 - begin) / max(n_runs, 1)
        self._metrics = affordable_metrics(data_set.truth.n_nodes)
        self._quiet = run.core(data_set.names, begin, begin)

    def _reversed(self) -> DataSet:
        """The same data in units whose order runs against the one that they had."""
        given, sheet = self._data_set, self._sheet
        assert given.moments is not None
        trend = sheet.trend("scale", is_along_edges=False)
        wanted = 1.0 if trend and trend.sortability < 0.5 else 0.0
        factors = _core.rescaling_factors(
            given.moments,
            sheet.directed._parts.core,
            wanted,
            self._quiet,
            measure=sheet.measure,
            seed=given.seed,
        )
        X = multiplied(given.values("raw", None), factors)
        return _with_moments(DataSet(X, given.truth, given.names, given.seed, None, given.lags))

    def _shuffled(self) -> DataSet:
        given = self._data_set
        order = np.random.default_rng(given.seed).permutation(given.truth.n_nodes)
        X = with_columns_in_order(given.values("raw", None), order)
        names = given.names and tuple(given.names[node] for node in order)
        places, lags = np.argsort(order), given.lags
        lags = lags and lags._replace(truth=lags.truth.relabelled(places, len(places)))
        return _with_moments(
            DataSet(X, given.truth.relabelled(places), names, given.seed, None, lags)
        )

    def _add_run(self, name: str, learner: Learner, data_set: DataSet, data: str) -> bool:
        self._run.advance(self._done)
        options = self._run.part(self._done, self._done + self._step)
        self._done += self._step
        found = evaluate(
            learner, data_set, data if data in FORMS else "raw", self._metrics, options
        )
        if found.estimate is None:
            note = f"failed: {type(found.error).__name__}: {found.error}"
            self.results.append(Result(name, "learner", data, note=note))
            return False
        note = remarks(learner, str(found.warning) if found.warning else None)
        result = Result(name, "learner", data, **found.figures, note=note or None)
        self.results.append(_judged(result, found.estimate))
        if data == "raw" and result.shd is not None:
            self.graphs[name] = _plotted(found.estimate)
        return True

    def add_notears(self, is_requested: bool | None) -> None:
        options = {"time_limit": None if is_requested else _SECONDS}
        name = notears_for(self._data_set)
        if self._data_set.lags is not None:
            options["w_threshold"] = _DYNOTEARS_THRESHOLD
        for form in FORMS:
            if is_requested is None and self._data_set.truth.n_nodes > NOTEARS_MOST_NODES:
                note = f"not run by default beyond {NOTEARS_MOST_NODES} nodes"
                self.results.append(Result(name, "learner", form, note=note))
            else:
                self._add_run(name, Learner(name, name.lower(), options), self._data_set, form)

    def add_search(self) -> None:
        """It shows whether the benchmark can be solved without a game, on any scale."""
        if self._data_set.truth.n_nodes > SEARCH_MOST_NODES:
            note = f"not run by default beyond {SEARCH_MOST_NODES} nodes"
            self.results.append(Result(SEARCH, "learner", "raw", note=note))
        else:
            self._add_search_run(restarts=0)
            f1 = self.results[-1].f1_cpdag
            if f1 is not None and f1 < SOLVED:
                # One search can get stuck, which says nothing about the benchmark.
                self.results.pop()
                self._add_search_run(restarts=_RESTARTS)
            self.graphs.pop(SEARCH, None)
        self.results.append(replace(self.results[-1], data="standardized"))

    def _add_search_run(self, restarts: int) -> None:
        options = {"restarts": restarts, "time_limit": _SECONDS}
        learner = Learner(SEARCH, "order_search", options)
        self._add_run(SEARCH, learner, self._data_set, "raw")

    def add_learner(self, name: str, learner: Learner) -> None:
        has_worked = [self._add_run(name, learner, self._data_set, form) for form in FORMS]
        if not has_worked[0]:
            return
        for data, make in ("reversed", self._reversed), ("shuffled", self._shuffled):
            try:
                if data == "shuffled" and _names_nodes_by_position(learner):
                    raise ValueError("its options may name columns by position")
                changed = make()
            except UNCOMPUTABLE as error:
                self.results.append(Result(name, "learner", data, note=f"not run: {error}"))
            else:
                self._add_run(name, learner, changed, data)

    def add_estimate(self, name: str, estimate: AnyGraph) -> None:
        figures = measure(self._data_set.whole_truth, estimate, self._metrics, self._quiet)
        self.results.append(_judged(Result(name, "estimate", "raw", **figures), estimate))
        if figures["shd"] is not None:
            self.graphs[name] = _plotted(estimate)
