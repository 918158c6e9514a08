"""From a run in the grid to the figures of its row."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._data import as_moments
from .._evaluate.data_set import DataSet
from .._evaluate.metrics import METRICS
from .._evaluate.run import evaluate, remarks
from .._evaluate.scores import SORTABILITIES
from .._run import Run
from .work import Figures, named, outcome

if TYPE_CHECKING:
    from .grid import Cell, Item, Plan

_ONE_THREAD = {"n_threads": 1}


class Runner:
    """Runs items in turn, and keeps the last data set for the next."""

    def __init__(self, plan: Plan, is_alone: bool) -> None:
        self._plan = plan
        self._is_alone = is_alone
        self._cell: Cell | None = None
        self._data_set: DataSet | None = None
        self._sortabilities: Figures = {}
        #: Whether anything has been short of memory.
        self.lacked_memory = False
        for learner in plan.learners:
            _ = learner.target  # A learner that cannot load stops the sweep, and makes no rows.

    def _load(self, cell: Cell) -> DataSet:
        if self._data_set is None or self._cell != cell:
            self._data_set = None
            data_set, run = cell.source.load(cell.seed), Run(1)
            moments = as_moments(data_set.values("raw", 1), run)[0]
            self._sortabilities = dict.fromkeys(self._plan.sortabilities)
            for column in self._plan.sortabilities:
                try:
                    self._sortabilities[column] = SORTABILITIES[column].sortability(
                        moments, data_set.truth, "path_lengths", run.core()
                    )
                except (ValueError, MemoryError) as error:
                    self.lacked_memory |= isinstance(error, MemoryError)
            self._cell, self._data_set = cell, data_set
        return self._data_set

    def prepare(self, item: Item) -> Figures:
        """Make the data. The figures have a status only if there is nothing more to do."""
        try:
            self._load(item.cell).values(item.data, 1)
        except (ValueError, MemoryError) as error:
            self.lacked_memory |= isinstance(error, MemoryError)
            return outcome("error", f"the simulation failed: {error}")
        figures = dict(self._sortabilities)
        if item.data == "standardized":
            for column, value in figures.items():
                if value is not None and SORTABILITIES[column].is_scale:
                    figures[column] = 0.5
        return figures | outcome("ok", "") if item.learner is None else figures

    def run(self, item: Item) -> Figures:
        known = self.prepare(item)
        if item.learner is None or "status" in known:
            return known
        learner = self._plan.learners[item.learner]
        found = evaluate(
            learner,
            self._load(item.cell),
            item.data,
            METRICS.values(),
            _ONE_THREAD,
            is_alone=self._is_alone,
        )
        if found.error is not None:
            self.lacked_memory |= isinstance(found.error, MemoryError)
            return known | outcome("error", named(found.error), found.seconds)
        message = remarks(learner, named(found.warning) if found.warning else None)
        return known | found.figures | outcome("ok", message, found.seconds)
