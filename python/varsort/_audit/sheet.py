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
from .._evaluate.metrics import METRICS, complete, measure
from .._evaluate.scores import GAMES, TESTED
from .._graph import Graph, edge_pairs, wrap
from .._graph.lagged import wrap_lagged
from .._graph.lagged_inputs import as_summary
from .._run import CoreRun, Run
from .._sortability import measure_of_series, ordered_part
from .records import AUDITED
from .sampling import (
    MOST_WHOLE_NODES,
    affordable_metrics,
    is_too_wide_for_pairs,
    sample_of_items,
    target_options,
)

#: Games are pruned as NOTEARS and GOLEM are.
THRESHOLD = 0.3
#: The estimates of one order. Pruning alone depends on the units.
WHOLE, PRUNED_RAW, PRUNED_STANDARDIZED = range(3)
PRUNED_FORM = {"raw": PRUNED_RAW, "standardized": PRUNED_STANDARDIZED}
COLUMNS = {metric.name: column for column, metric in enumerate(AUDITED)}
#: What cannot be computed is marked with the reason.
UNCOMPUTABLE = (ValueError, MemoryError)
_BRIEF_RANDOM_ORDERS = 4
_MOST_EXACT_GAMES = 4


class Sample(NamedTuple):
    n_targets: int
    #: A play's figures, with each group of targets left out in turn.
    replicates: NDArray[np.float64]


class Play(NamedTuple):
    #: A row for each of the three estimates, and a column for each metric. NaN is undefined.
    figures: NDArray[np.float64]
    #: Of the whole and the pruned estimate, the sources above the targets. Yardsticks keep none.
    edges: list[NDArray[np.int32]]
    #: If it regressed only a sample of the nodes.
    sample: Sample | None = None


class Trend(NamedTuple):
    sortability: float
    #: The same under each permutation of the scores.
    by_chance: NDArray[np.float64]
    #: If it is that of a sample of the items.
    interval: list[float] | None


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
    return 10 if n_nodes > MOST_WHOLE_NODES else 40 * min(max(100 // n_nodes, 1), 10) - 1


def _as_row(figures: dict[str, Any]) -> NDArray[np.float64]:
    return np.array(list(map(figures.get, COLUMNS)), float)


def mean_sample(found: Iterable[Play | str | None]) -> Sample | None:
    """That of the mean figures of those that are plays, unless they are all exact."""
    plays = [one for one in found if isinstance(one, Play)]
    samples = [play.sample for play in plays if play.sample]
    if not samples:
        return None
    total = sum(play.sample.replicates if play.sample else play.figures for play in plays)
    return Sample(min(one.n_targets for one in samples), np.divide(total, len(plays)))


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

    def __init__(
        self,
        data_set: DataSet,
        seed: int,
        run: CoreRun,
        is_brief: bool = False,
        n_targets: int | None = None,
    ) -> None:
        truth, lags = data_set.truth, data_set.lags
        self.names, self._is_brief = data_set.names, is_brief
        self._n_targets = max(truth.n_nodes, _core.N_REPLICATES) if is_brief else n_targets
        self._item_samples: dict[bool, _core.ItemSample | None] = {}
        directed, self.measure = ordered_part(truth)
        #: What sortability counts.
        self.directed = wrap(directed)
        self.judged_by = "f1_cpdag" if truth.n_undirected else "f1"
        self.lagged = None if lags is None else wrap_lagged(lags.truth)
        if lags is not None:
            self.measure = measure_of_series(self.measure)
            truth, self.judged_by = _ordering_of(lags.truth)
        #: The graph whose order the games try to find, and its directed edges.
        self.truth = wrap(truth)
        self._arrows = self.directed if lags is None else wrap(ordered_part(truth)[0])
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
        self.empty = _as_row(
            measure(data_set.whole_truth, empty, affordable_metrics(truth.n_nodes), run)
        )
        #: The figures of each random and each true order, or else why regression fails.
        self.random: NDArray[np.float64] | None = None
        self.true: NDArray[np.float64] | None = None
        self.problem: str | None = None
        #: The same as one play, with their mean figures.
        self.mean_random: Play | None = None
        self.mean_true: Play | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_item_samples": {}}

    def resampling(
        self, n_draws: int, seed: int, run: CoreRun, is_along_edges: bool = False
    ) -> _core.ResamplingOptions:
        """On a large graph, all scores share one sample of the items."""
        graph, measure = (
            (self._arrows, "edges") if is_along_edges else (self.directed, self.measure)
        )
        if is_along_edges not in self._item_samples:
            self._item_samples[is_along_edges] = sample_of_items(
                graph._parts.core, measure, self.seed, run
            )
        sample = self._item_samples[is_along_edges]
        return _core.ResamplingOptions(measure=measure, n_draws=n_draws, seed=seed, sample=sample)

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
        run: CoreRun,
    ) -> None:
        def trend(graph: Graph, n_draws: int, is_along_edges: bool) -> Trend:
            found = test(
                graph._parts.core, self.resampling(n_draws, self.seed, run, is_along_edges)
            )
            return Trend(found.sortability, found.by_chance, found.interval)

        sorting.along_paths = trend(self.directed, 999, False)
        # On a small graph, even a perfect order has a p-value near the corrected level.
        sorting.along_edges = trend(self._arrows, 3999 if self.truth.n_nodes <= 20 else 999, True)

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
            elif (score.needs_pairs or score.needs_inverse) and is_too_wide_for_pairs(moments):
                self.notes[name] = f"not tested, since it needs a {n_columns} by {n_columns} matrix"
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
        self.add_trends(
            sorting, lambda graph, options: score.test(moments, graph, options, run), run
        )

    def _play(
        self,
        moments: _core.Moments,
        orders: list[NDArray[np.int32]],
        run: CoreRun,
        keeps_edges: bool = True,
        is_whole: bool = False,
    ) -> list[Play | str]:
        truth = self.truth._parts.core
        try:
            found = _core.play_orders(
                moments,
                truth if self.lagged is None else self.lagged._lagged.core,
                np.array(orders),
                run,
                threshold=THRESHOLD,
                sid=not self._is_brief and METRICS["sid"] in affordable_metrics(truth.n_nodes),
                seed=self.seed,
                **target_options(moments, truth.n_nodes if is_whole else self._n_targets),
            )
        except UNCOMPUTABLE as error:
            return [str(error)] * len(orders)
        return [
            one if isinstance(one, str) else self._as_play(*one, keeps_edges, run) for one in found
        ]

    def _as_play(
        self, n_targets: int | None, estimates: Any, keeps_edges: bool, run: CoreRun
    ) -> Play:
        graphs, figures, replicates = zip(*estimates, strict=True)
        if n_targets is not None:
            by_group = np.array([list(map(_as_row, one)) for one in replicates]).swapaxes(0, 1)
            return Play(np.array(list(map(_as_row, figures))), [], Sample(n_targets, by_group))
        if self.lagged is None:
            truth = self.truth._parts.core
            figures = tuple(
                complete(compared, truth, graph, AUDITED, run) for graph, compared, _ in estimates
            )
        kept = [graphs[WHOLE], graphs[PRUNED_RAW]] if keeps_edges and not self._is_brief else []
        edges = [np.array(graph.edge_arrays()[:2]) for graph in kept]
        return Play(np.array(list(map(_as_row, figures))), edges)

    def _figures_of(
        self, moments: _core.Moments, orders: list[NDArray[np.int32]], run: CoreRun
    ) -> tuple[NDArray[np.float64] | None, Play | None]:
        found = self._play(moments, orders, run, keeps_edges=False)
        self.problem = next((play for play in found if isinstance(play, str)), None)
        plays = [play for play in found if not isinstance(play, str)]
        if self.problem:
            return None, None
        figures = np.array([play.figures for play in plays])
        return figures, Play(figures.mean(0), [], mean_sample(plays))

    def add_yardsticks(self, moments: _core.Moments, run: Run, begin: float, end: float) -> None:
        """Regress in true and in random orders. If the first fail, no other order is tried."""
        truth, count = self.truth._parts.core, self.truth.n_nodes
        n_true = 1 if count > MOST_WHOLE_NODES or self._is_brief else 5
        orders = [_core.random_causal_order(truth, self.seed + i) for i in range(n_true)]
        self.true, self.mean_true = self._figures_of(
            moments, orders, run.core(self.names, begin, begin)
        )
        if self.true is not None:
            n_random = _BRIEF_RANDOM_ORDERS if self._is_brief else _n_random_orders(count)
            orders = _core.random_orders(count, n_random, self.seed)
            self.random, self.mean_random = self._figures_of(
                moments, orders, run.core(self.names, begin, end)
            )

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

    def play(self, moments: _core.Moments, reversals: dict[str, bool], run: CoreRun) -> None:
        self.add_plays(moments, self.unplayed(reversals), run)

    def play_both_ways(self, moments: _core.Moments, run: CoreRun) -> None:
        """For when a game's direction is chosen after the data have gone."""
        for is_reversed in False, True:
            self.play(moments, dict.fromkeys(GAMES, is_reversed), run)

    def make_best_games_exact(
        self, moments: _core.Moments, reversals: dict[str, bool], run: CoreRun
    ) -> None:
        """So that a method can be set against them by any metric. Each may then lose its lead."""
        column = COLUMNS[self.judged_by]
        for form, pruned in PRUNED_FORM.items():
            games = [
                (one, reversals[name]) for (name, of), one in self.sortings.items() if of == form
            ]
            for _ in range(_MOST_EXACT_GAMES):
                played = [
                    (play, *game)
                    for game in games
                    if isinstance(play := game[0].plays[game[1]], Play)
                ]
                leader = max(
                    played,
                    key=lambda one: one[0].figures[[WHOLE, pruned], column].max(),
                    default=None,
                )
                if leader is None or leader[0].sample is None:
                    break
                _, sorting, is_reversed = leader
                order = sorting.order[::-1] if is_reversed else sorting.order
                (sorting.plays[is_reversed],) = self._play(moments, [order], run, is_whole=True)

    def trend(self, name: str, is_along_edges: bool) -> Trend | None:
        sorting = self.sortings.get((name, "raw"))
        if sorting is None or name in self.notes:
            return None
        return sorting.along_edges if is_along_edges else sorting.along_paths

    def play_of(self, name: str, form: str, is_reversed: bool) -> Play | str:
        sorting = self.sortings.get((name, form))
        return self.notes[name] if sorting is None else sorting.plays[is_reversed]
