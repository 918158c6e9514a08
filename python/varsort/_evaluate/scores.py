"""The table of node scores."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._run import CoreRun
from .data_set import AnyGraph


class Game(NamedTuple):
    """How an audit tests a score, and speaks of it."""

    #: The key in ``Audit.findings``.
    finding: str
    #: As in "sortnregress, ..." and "sorting by ...".
    order: str
    #: What lets it work: "units", "noise", "coding", "column order" or "graph".
    cause: str
    remedy: str
    #: Its share of the tests' level. The scores that most often win get more, and so more power.
    weight: float = 1


class NodeScore(NamedTuple):
    #: Its name in the core, unless `values` makes it.
    name: str
    #: The column of its sortability in a sweep's results, if it has one.
    column: str | None = None
    #: None for a score that needs the true graph, and so is no game.
    game: Game | None = None
    #: Whether standardizing ties every node.
    is_scale: bool = False
    #: Whether a covariance matrix is too little for it.
    needs_data: bool = False
    #: Whether it inverts the correlations, and so needs more rows than columns.
    needs_inverse: bool = False
    #: Whether it needs a figure for each pair of nodes, as those that need the inverse do too.
    needs_pairs: bool = False
    #: Makes a score that owes nothing to the data, from the number of nodes.
    values: Callable[[int], NDArray[Any]] | None = None

    def sortability(
        self, moments: _core.Moments, truth: AnyGraph, measure: str, run: CoreRun, lags: str = "all"
    ) -> float:
        if isinstance(truth, _core.LaggedGraph):
            if self.values is None:
                return _core.lagged_sortability(
                    self.name, moments, truth, lags, run, measure=measure, tol=1e-9
                )
            truth = truth.summary(lags)
        if self.values is not None:
            values = self.values(truth.n_nodes)
            return _core.sortability(values, truth, run, measure=measure, tol=1e-9)
        return _core.sortability_by(self.name, moments, truth, run, measure=measure, tol=1e-9)

    def test(
        self,
        moments: _core.Moments,
        truth: _core.Graph,
        options: _core.ResamplingOptions,
        run: CoreRun,
    ) -> _core.PermutationTest:
        if self.values is not None:
            return _core.permutation_test(self.values(truth.n_nodes), truth, options, run)
        return _core.permutation_test_by(self.name, moments, truth, options, run)

    def order(self, moments: _core.Moments, seed: int, run: CoreRun) -> NDArray[np.int32]:
        if self.values is not None:
            return _core.sort_by_scores(self.values(moments.n_nodes), seed)
        return _core.sort_nodes(moments, self.name, seed, run)


_STANDARDIZE = "Standardize the data."
_MIX_NOISES = "Use Gaussian noise, or vary its shape from node to node, as balanced models do."
_REPORT = (
    "No change of units removes this: report the best game beside your method, or use the "
    'balanced simulator (kind="balanced").'
)

_ROWS = [
    NodeScore(
        "variance",
        "varsortability",
        Game("scale", "variance", "units", _STANDARDIZE, weight=4),
        is_scale=True,
    ),
    NodeScore("r2", "r2_sortability", Game("r2", "R²", "graph", _REPORT), needs_inverse=True),
    NodeScore("cev", "cev_sortability"),
    NodeScore(
        "relatives",
        "relatives_sortability",
        Game("relatives", "relatives", "graph", _REPORT),
        needs_pairs=True,
    ),
    NodeScore(
        "column_order",
        game=Game("column_order", "column order", "column order", "Shuffle the columns."),
        values=np.arange,
    ),
    NodeScore(
        "conditional_variance",
        game=Game("conditional_variance", "conditional variance", "units", _STANDARDIZE, weight=6),
        needs_pairs=True,
    ),
    NodeScore(
        "precision", game=Game("precision", "precision", "units", _STANDARDIZE), needs_inverse=True
    ),
    NodeScore("kurtosis", game=Game("kurtosis", "kurtosis", "noise", _MIX_NOISES), needs_data=True),
    NodeScore("skewness", game=Game("skewness", "skewness", "noise", _MIX_NOISES), needs_data=True),
    NodeScore(
        "entropy",
        game=Game(
            "entropy",
            "entropy",
            "coding",
            "Give causes and effects as many levels, as evenly filled.",
        ),
        needs_data=True,
    ),
    NodeScore("blanket", game=Game("blanket", "blanket", "graph", _REPORT), needs_inverse=True),
    NodeScore(
        "neighbours", game=Game("neighbours", "neighbours", "graph", _REPORT), needs_inverse=True
    ),
    NodeScore(
        "curvature",
        game=Game(
            "curvature",
            "curvature",
            "noise",
            "It shows non-linear effects or skewed noise. Unless your method is meant to use "
            "those, use linear effects and symmetric noise.",
        ),
        needs_pairs=True,
        needs_data=True,
    ),
    NodeScore(
        "learned", game=Game("learned", "learned", "graph", _REPORT, weight=4), needs_inverse=True
    ),
]
SCORES = {score.name: score for score in _ROWS}
#: The scores that an audit tests, and how, by their finding.
TESTED = {score.game.finding: score for score in _ROWS if score.game}
GAMES = {score.game.finding: score.game for score in _ROWS if score.game}
#: The scores that a sweep measures, by their column.
SORTABILITIES = {score.column: score for score in _ROWS if score.column}
