"""The table of node scores."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._run import CoreRun


class Wording(NamedTuple):
    """How an audit speaks of a score that it tests."""

    #: The key in ``Audit.findings``.
    finding: str
    #: As in "sortnregress, ...", "gameable by ..." and "... rises along the causal order".
    order: str
    cause: str
    subject: str
    advice: str
    #: Whether the advice also holds where sorting by the score gains nothing.
    always_advises: bool = False


class NodeScore(NamedTuple):
    #: Its name in the core, unless `values` makes it.
    name: str
    #: For a report's table.
    title: str
    #: The column of its sortability in a sweep's results, if it has one.
    column: str | None = None
    #: None for a score that needs the true graph, and so is no game.
    wording: Wording | None = None
    #: Whether standardizing ties every node. It changes no other score.
    is_scale: bool = False
    #: Makes a score that owes nothing to the data, from the number of nodes.
    values: Callable[[int], NDArray[Any]] | None = None

    def sortability(
        self, moments: _core.Moments, truth: _core.Graph, measure: str, run: CoreRun
    ) -> float:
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

    def sorting(self, n_nodes: int, is_reversed: bool) -> dict[str, Any]:
        """The options with which sortnregress sorts by it."""
        if self.values is not None:
            return {"scores": -self.values(n_nodes) if is_reversed else self.values(n_nodes)}
        return {"order": f"-{self.name}" if is_reversed else self.name}


_ROWS = [
    NodeScore(
        "variance",
        "scale (varsortability)",
        "varsortability",
        Wording(
            "scale", "variance", "scale", "variance", "Report results on standardized data too."
        ),
        is_scale=True,
    ),
    NodeScore(
        "r2",
        "R²",
        "r2_sortability",
        Wording("r2", "R²", "R²", "R²", "Standardizing does not remove this."),
    ),
    NodeScore("cev", "CEV (needs the true graph)", "cev_sortability"),
    NodeScore(
        "relatives",
        "graph shape (relatives)",
        "relatives_sortability",
        Wording(
            "relatives",
            "relatives",
            "graph shape",
            "the number of relatives",
            "This comes from the graph, not from the scale of the data, and holds for nearly any "
            "random DAG.",
            always_advises=True,
        ),
    ),
    NodeScore(
        "column_order",
        "column order",
        wording=Wording(
            "column_order",
            "column order",
            "column order",
            "the column number",
            "Shuffle the columns.",
        ),
        values=np.arange,
    ),
]
SCORES = {score.name: score for score in _ROWS}
#: The scores that an audit tests, by their finding, and their words.
GAMES = {score.wording.finding: score for score in _ROWS if score.wording}
WORDING = {score.wording.finding: score.wording for score in _ROWS if score.wording}
#: The scores that a sweep measures, by their column.
SORTABILITIES = {score.column: score for score in _ROWS if score.column}
