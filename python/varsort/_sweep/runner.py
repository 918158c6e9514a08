"""From a run in the grid to the figures of its row."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _core
from .._audit.scorecard import play_games
from .._evaluate.data_set import AnyGraph, DataSet
from .._evaluate.run import evaluate, remarks
from .._evaluate.saved import as_text
from .._evaluate.scores import SORTABILITIES
from .._run import Run
from .._sortability import measure_of_series, ordered_part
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
        self._facts: Figures = {}
        self._cards: dict[str, str] = {}
        #: Whether anything has been short of memory.
        self.lacked_memory = False
        # Code that cannot load stops the sweep, and makes no rows.
        for code in *plan.learners, *plan.scoring.functions, *(one for one, _ in plan.simulators):
            _ = code.target

    def _sortabilities(self, moments: _core.Moments, data_set: DataSet) -> Figures:
        run, figures = Run(1).core(), dict.fromkeys(self._plan.sortabilities)
        directed, measure = ordered_part(data_set.truth)
        truth: AnyGraph = directed
        if data_set.lags is not None:
            truth, measure = data_set.lags.truth, measure_of_series(measure)
        for column in figures:
            try:
                figures[column] = SORTABILITIES[column].sortability(moments, truth, measure, run)
            except (ValueError, MemoryError) as error:
                self.lacked_memory |= isinstance(error, MemoryError)
        return figures

    def _load(self, cell: Cell) -> DataSet:
        if self._data_set is None or self._cell != cell:
            self._data_set = None
            data_set = cell.source.load(cell.seed)
            moments, truth = data_set.new_moments(Run(1)), data_set.whole_truth
            self._facts = self._sortabilities(moments, data_set) | {
                "n_rows": moments.n_samples,
                "n_columns": truth.n_nodes,
                "n_true_edges": truth.n_edges,
            }
            has_games = self._plan.plays_games(
                cell.repetition, truth.n_nodes * (1 + moments.max_lag)
            )
            self._cards = play_games(data_set, moments) if has_games else {}
            self._cell, self._data_set = cell, data_set
        return self._data_set

    def prepare(self, item: Item) -> Figures:
        """Make the data. The figures have a status only if there is nothing more to do."""
        try:
            self._load(item.cell).values(item.data, 1)
        except (Exception, SystemExit) as error:
            self.lacked_memory |= isinstance(error, MemoryError)
            what = "loading the data" if item.cell.source.dataset else "the simulation"
            return outcome("error", f"{what} failed: {named(error)}")
        figures = self._facts | {"games": self._cards.get(item.data)}
        if item.data == "standardized":
            for column in self._plan.sortabilities:
                if figures[column] is not None and SORTABILITIES[column].is_scale:
                    figures[column] = 0.5
        return figures | outcome("ok", "") if item.learner is None else figures

    def run(self, item: Item) -> Figures:
        known = self.prepare(item)
        if item.learner is None or "status" in known:
            return known
        plan, data_set = self._plan, self._load(item.cell)
        learner, truth, names = plan.learners[item.learner], data_set.whole_truth, data_set.names
        found = evaluate(
            learner, data_set, item.data, plan.scoring.metrics, _ONE_THREAD, is_alone=self._is_alone
        )
        if found.estimate is None:
            assert found.error is not None
            self.lacked_memory |= isinstance(found.error, MemoryError)
            return known | outcome("error", named(found.error), found.seconds)
        figures, problems = plan.scoring.own_figures(truth, found.estimate, names, data_set.seed)
        if plan.saves_estimates:
            figures["saved_truth"] = as_text(truth, names)
            figures["saved_estimate"] = as_text(found.estimate, names)
        remark = remarks(learner, named(found.warning) if found.warning else None)
        if found.figures["shd"] is None and found.figures["auprc"] is not None:
            problems.append(
                "taken as a ranking of the pairs, since it scores most of them both ways"
            )
        message = "; ".join(filter(None, [remark, *problems, *data_set.notes]))
        return known | found.figures | figures | outcome("ok", message, found.seconds)
