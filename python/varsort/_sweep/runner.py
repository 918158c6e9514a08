"""Running one learner on one data set, and scoring it."""

from __future__ import annotations

import random
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .. import __version__, _core
from .._data import as_moments, standardize
from .._graph import Graph, edge_pairs
from .._graph.inputs import read_parts
from .._graph.parts import arrange
from .._run import Run
from .._simulate import simulate
from .grid import Cell, Item, Plan

Figures = dict[str, Any]
METRICS = ("shd", "shd_cpdag", "sid", "precision", "recall", "f1", "skeleton_f1")
_ONE_THREAD = Run(1).core()


def outcome(status: str, message: str, seconds: float | None = None) -> Figures:
    return {"status": status, "message": message, "seconds": seconds, "version": __version__}


class _DataSet:
    def __init__(self, cell: Cell, sortabilities: tuple[str, ...]) -> None:
        setting = cell.setting
        self.cell = cell
        raw, graph = simulate(
            setting.n_nodes,
            setting.n_samples,
            edges_per_node=setting.edges_per_node,
            kind=setting.kind,
            seed=cell.seed,
            n_threads=1,
            **setting.model_options(),
        )
        self.truth = graph._parts.core
        self._forms = {"raw": raw}
        self.sortabilities = self._measure(sortabilities)

    def _measure(self, names: tuple[str, ...]) -> Figures:
        moments = as_moments(self._forms["raw"], Run(1))[0]
        figures: Figures = {}
        for name in names:
            score = "variance" if name == "varsortability" else name.partition("_")[0]
            try:
                figures[name] = _core.sortability_by(
                    score, moments, self.truth, _ONE_THREAD, measure="path_lengths", tol=1e-9
                )
            except (ValueError, MemoryError):
                figures[name] = None
        return figures

    def form(self, data: str) -> tuple[Any, Figures]:
        if data == "raw":
            return self._forms[data], self.sortabilities
        if data not in self._forms:
            self._forms[data] = standardize(self._forms["raw"], n_threads=1)
        # Standardizing ties every variance, and changes no other score.
        tied = {} if self.sortabilities.get("varsortability") is None else {"varsortability": 0.5}
        return self._forms[data], self.sortabilities | tied


def _score(truth: _core.Graph, estimate: Any) -> Figures:
    core = arrange(read_parts("the estimate", estimate), "the estimate", None, truth.n_nodes, "X")
    found = _core.compare(truth, core, _ONE_THREAD)
    if found["shd_cpdag"] is None:
        # A cyclic estimate has no class, so it is taken as it stands. Most packages write a
        # CPDAG's undirected edges as entries both ways.
        pairs = set(map(tuple, edge_pairs(core)))
        both = {pair for pair in pairs if pair[::-1] in pairs}
        marked = Graph.from_edges(pairs - both, core.n_nodes, undirected=both)._parts.core
        found["shd_cpdag"] = _core.shd(
            _core.cpdag(truth, _ONE_THREAD), marked, _ONE_THREAD, reversal_cost=1, cpdag=False
        )
    return {name: found[name] for name in METRICS} | {"n_estimated_edges": core.n_edges}


@contextmanager
def _owning_the_process(seed: int, seeds_globals: bool) -> Iterator[list[warnings.WarningMessage]]:
    if seeds_globals:
        random.seed(seed)
        np.random.seed(seed % 2**32)  # noqa: NPY002 (others' learners draw from it)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield caught


class Runner:
    """Runs items in turn, and keeps the last data set for the next."""

    def __init__(self, plan: Plan, owns_process: bool) -> None:
        self._plan = plan
        self._owns_process = owns_process
        self._current: _DataSet | None = None
        for learner in plan.learners:
            _ = learner.function  # A learner that cannot load stops the sweep, and makes no rows.

    def run(self, item: Item, announce: Callable[[Figures], object] | None = None) -> Figures:
        """`announce` gets the figures known so far, just before the learner starts."""
        try:
            if self._current is None or self._current.cell != item.cell:
                self._current = None
                self._current = _DataSet(item.cell, self._plan.sortabilities)
            X, known = self._current.form(item.data)
        except (ValueError, MemoryError) as error:
            return outcome("error", f"the simulation failed: {error}")
        if item.learner is None:
            return known | outcome("ok", "")
        learner = self._plan.learners[item.learner]
        call = learner.prepare(X, item.cell.seed)
        if announce is not None:
            announce(known)
        if not self._owns_process:
            return known | self._attempt(call, self._current.truth)
        with _owning_the_process(item.cell.seed, not learner.is_own) as caught:
            figures = self._attempt(call, self._current.truth)
        if caught and figures["status"] == "ok":
            figures["message"] = f"{caught[0].category.__name__}: {caught[0].message}"
        return known | figures

    @staticmethod
    def _attempt(call: Callable[[], Any], truth: _core.Graph) -> Figures:
        start = time.perf_counter()
        try:
            estimate = call()
            seconds = time.perf_counter() - start
            return _score(truth, estimate) | outcome("ok", "", seconds)
        except (Exception, SystemExit) as error:
            return outcome("error", f"{type(error).__name__}: {error}", time.perf_counter() - start)
