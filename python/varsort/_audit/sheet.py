"""One data set's evidence: each score's order and sortability, and what regression makes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._evaluate.data_set import DataSet
from .._evaluate.describe import digest
from .._evaluate.metrics import complete, measure
from .._evaluate.scores import GAMES, TESTED
from .._graph import Graph, edge_pairs, wrap
from .._graph.lagged import wrap_lagged
from .._graph.lagged_inputs import as_summary
from .._run import CoreRun, Run
from .._sortability import measure_of_series, ordered_part
from .records import AUDITED

#: Games are pruned as NOTEARS and GOLEM are.
THRESHOLD = 0.3
#: The estimates of one order. Pruning alone depends on the units.
WHOLE, PRUNED_RAW, PRUNED_STANDARDIZED = range(3)
COLUMNS = {metric.name: column for column, metric in enumerate(AUDITED)}
#: What cannot be computed is marked with the reason.
UNCOMPUTABLE = (ValueError, MemoryError)
_LARGE = 500
_BRIEF_RANDOM_ORDERS = 4


class Play(NamedTuple):
    #: A row for each of the three estimates, and a column for each metric. NaN is undefined.
    figures: NDArray[np.float64]
    #: Of the whole and the pruned estimate, the sources above the targets. Yardsticks keep none.
    edges: list[NDArray[np.int32]]


class Trend(NamedTuple):
    sortability: float
    #: The same under each permutation of the scores.
    by_chance: NDArray[np.float64]


@dataclass
class Sorting:
    order: NDArray[np.int32]
    #: By the truth's own measure, and by its edges alone. Both are None if it has no order.
    along_paths: Trend | None = None
    along_edges: Trend | None = None
    #: By whether the order is reversed. Text says why there is none.
    plays: dict[bool, Play | str] = field(default_factory=dict)


def _n_random_orders(n_nodes: int) -> int:
    """A rank among 39 is the least that gives a test at 2.5%."""
    return 10 if n_nodes > _LARGE else 40 * min(max(100 // n_nodes, 1), 10) - 1


def _as_row(figures: dict[str, Any]) -> NDArray[np.float64]:
    return np.array(list(figures.values()), float)


def _ordering_of(truth: _core.LaggedGraph) -> tuple[_core.Graph, str]:
    """An order can only direct edges at lag 0, but without true ones these may fake the summary."""
    if truth.max_lag is None:
        summary = truth.summary("all")
        return summary, "skeleton_f1" if summary.n_undirected else "f1"
    instant = truth.summary("instant")
    if instant.n_edges == 0:
        return truth.summary("all"), "summary_f1"
    return instant, "f1_cpdag" if instant.n_undirected else "f1"


class Sheet:
    """It holds no data, so a suite can keep them all, and send them between processes.

    A brief one has the plays alone, with few yardsticks, and without tests, SID or edges.
    """

    def __init__(self, data_set: DataSet, seed: int, run: CoreRun, is_brief: bool = False) -> None:
        truth, lags = data_set.truth, data_set.lags
        self.names, self._is_brief = data_set.names, is_brief
        directed, self.measure = ordered_part(truth, run)
        #: What sortability counts.
        self.directed = wrap(directed)
        self.judged_by = "f1_cpdag" if truth.n_undirected else "f1"
        self.lagged = None if lags is None else wrap_lagged(lags.truth)
        if lags is not None:
            self.measure = measure_of_series(self.measure)
            truth, self.judged_by = _ordering_of(lags.truth)
        #: The graph whose order the games try to find, and its directed edges.
        self.truth = wrap(truth)
        self._arrows = self.directed if lags is None else wrap(ordered_part(truth, run)[0])
        sources, targets, _, is_line = truth.edge_arrays()
        # Data sets that share a graph share their chance draws, and so count once in a pooled test.
        self.seed = int(
            digest(
                b"%d %b%b%b" % (seed, sources.tobytes(), targets.tobytes(), is_line.tobytes()), 7
            ),
            16,
        )
        #: By finding and form of the data.
        self.sortings: dict[tuple[str, str], Sorting] = {}
        #: Why a finding has no sortability, and those findings that nobody could play here.
        self.notes: dict[str, str] = {}
        self.irrelevant: set[str] = set()
        #: For the findings that mean nothing on Gaussian data, the p-value of their being so.
        self.p_gaussian: dict[str, float] = {}
        nothing = Graph.from_edges([], truth.n_nodes)._parts
        empty = nothing.core if lags is None else as_summary(nothing).core
        self.empty = _as_row(measure(data_set.whole_truth, empty, AUDITED, run))
        #: The figures of each random and each true order, or else why regression fails.
        self.random: NDArray[np.float64] | None = None
        self.true: NDArray[np.float64] | None = None
        self.problem: str | None = None

    def why_unordered(self) -> str | None:
        directed = self._arrows._parts.core
        if self.truth.n_edges and not directed.n_edges:
            return "every true edge is undirected, so there is no causal order"
        pairs = set(map(tuple, edge_pairs(directed))) if self.measure == "edges" else None
        if pairs and all(pair[::-1] in pairs for pair in pairs):
            return "every true edge goes both ways, so there is no causal order"
        return None

    def add_trends(
        self,
        sorting: Sorting,
        test: Callable[[_core.Graph, _core.ResamplingOptions], _core.PermutationTest],
    ) -> None:
        def trend(graph: Graph, measure: str, n_draws: int) -> Trend:
            options = _core.ResamplingOptions(measure=measure, n_draws=n_draws, seed=self.seed)
            found = test(graph._parts.core, options)
            return Trend(found.sortability, found.by_chance)

        sorting.along_paths = trend(self.directed, self.measure, 999)
        # On a small graph, even a perfect order has a p-value near the corrected level.
        sorting.along_edges = trend(
            self._arrows, "edges", 3999 if self.truth.n_nodes <= 20 else 999
        )

    def _test_normality(self, moments: _core.Moments, run: Run) -> None:
        with suppress(*UNCOMPUTABLE):
            of_skewness, of_kurtosis = _core.normality_test(moments, run.core(self.names, 0, 0))
            of_either = min(2 * of_skewness, 2 * of_kurtosis, 1)
            self.p_gaussian = {
                "skewness": of_skewness,
                "kurtosis": of_kurtosis,
                "curvature": of_either,
            }

    def add_sortings(self, moments: _core.Moments, is_discrete: bool, run: Run, end: float) -> None:
        has_data, unordered = _core.has_data(moments), self.why_unordered()
        n_rows, n_columns = moments.n_samples or 0, moments.n_nodes
        if not self._is_brief:
            self._test_normality(moments, run)
        for step, (name, score) in enumerate(TESTED.items()):
            core = run.core(self.names, end * step / len(TESTED), end * (step + 1) / len(TESTED))
            if score.needs_data and not has_data:
                self._leave_out(name, "it needs the data, and not only their covariance")
            elif name == "entropy" and not is_discrete:
                self._leave_out(name, "no column is discrete")
            elif score.needs_inverse and n_rows <= n_columns:
                self.notes[name] = (
                    f"it needs more rows than columns, and X is {n_rows} by {n_columns}"
                )
            else:
                try:
                    self._add_sorting(name, moments, self.seed + step, unordered, core)
                except UNCOMPUTABLE as error:
                    self.notes[name] = str(error)

    def _leave_out(self, name: str, reason: str) -> None:
        self.notes[name] = reason
        self.irrelevant.add(name)

    def _add_sorting(
        self, name: str, moments: _core.Moments, seed: int, unordered: str | None, run: CoreRun
    ) -> None:
        score = TESTED[name]
        sorting = Sorting(score.order(moments, seed, run))
        self.sortings[name, "raw"] = self.sortings[name, "standardized"] = sorting
        # With a constant column, there is no standardized form, and no regression either.
        has_two_forms = not _core.is_standardized(moments) and moments.standard_deviations().all()
        if GAMES[name].cause == "units" and has_two_forms:
            unitless = score.order(moments.standardized(run), seed, run)
            self.sortings[name, "standardized"] = Sorting(unitless)
        if self._is_brief:
            return
        if unordered:
            raise ValueError(unordered)
        self.add_trends(sorting, lambda graph, options: score.test(moments, graph, options, run))

    def _play(
        self,
        moments: _core.Moments,
        orders: list[NDArray[np.int32]],
        run: CoreRun,
        keeps_edges: bool = True,
    ) -> list[Play | str]:
        truth, plays = self.truth._parts.core, list[Play | str]()
        try:
            found = _core.play_orders(
                moments,
                truth if self.lagged is None else self.lagged._lagged.core,
                np.array(orders),
                THRESHOLD,
                not self._is_brief,
                run,
            )
        except UNCOMPUTABLE as error:
            return [str(error)] * len(orders)
        for one in found:
            if isinstance(one, str):
                plays.append(one)
                continue
            rows = [
                complete(compared, truth, graph, AUDITED, run).values()
                if self.lagged is None
                else map(compared.get, COLUMNS)
                for graph, compared in one
            ]
            figures = np.array(list(map(list, rows)), float)
            graphs = (
                [one[WHOLE][0], one[PRUNED_RAW][0]] if keeps_edges and not self._is_brief else []
            )
            plays.append(Play(figures, [np.array(graph.edge_arrays()[:2]) for graph in graphs]))
        return plays

    def _figures_of(
        self, moments: _core.Moments, orders: list[NDArray[np.int32]], run: CoreRun
    ) -> NDArray[np.float64] | None:
        plays = self._play(moments, orders, run, keeps_edges=False)
        self.problem = next((play for play in plays if isinstance(play, str)), None)
        return None if self.problem else np.array([play[0] for play in plays])

    def add_yardsticks(self, moments: _core.Moments, run: Run, begin: float, end: float) -> None:
        """Regress in true and in random orders. If the first fail, no other order is tried."""
        truth, count = self.truth._parts.core, self.truth.n_nodes
        n_true = 1 if count > _LARGE or self._is_brief else 5
        orders = [_core.random_causal_order(truth, self.seed + i) for i in range(n_true)]
        self.true = self._figures_of(moments, orders, run.core(self.names, begin, begin))
        if self.true is not None:
            n_random = _BRIEF_RANDOM_ORDERS if self._is_brief else _n_random_orders(count)
            orders = _core.random_orders(count, n_random, self.seed)
            self.random = self._figures_of(moments, orders, run.core(self.names, begin, end))

    def unplayed(self, reversals: dict[str, bool]) -> list[tuple[Sorting, bool]]:
        wanted = {
            id(sorting): (sorting, reversals[name])
            for (name, _), sorting in self.sortings.items()
            if reversals[name] not in sorting.plays
        }
        return list(wanted.values())

    def add_plays(
        self, moments: _core.Moments, wanted: Iterable[tuple[Sorting, bool]], run: CoreRun
    ) -> None:
        wanted = list(wanted)
        orders = [one.order[::-1] if is_reversed else one.order for one, is_reversed in wanted]
        is_possible = self.true is not None and orders
        plays = (
            self._play(moments, orders, run) if is_possible else [str(self.problem)] * len(orders)
        )
        for (sorting, is_reversed), play in zip(wanted, plays, strict=True):
            sorting.plays[is_reversed] = play

    def trend(self, name: str, is_along_edges: bool) -> Trend | None:
        sorting = self.sortings.get((name, "raw"))
        if sorting is None or name in self.notes:
            return None
        return sorting.along_edges if is_along_edges else sorting.along_paths

    def play_of(self, name: str, form: str, is_reversed: bool) -> Play | str:
        sorting = self.sortings.get((name, form))
        return self.notes[name] if sorting is None else sorting.plays[is_reversed]
