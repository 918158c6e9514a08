"""The checks before a verdict: whether the truth fits the data, and what the columns hold."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from .. import _core
from .._evaluate.data_set import DataSet
from .._graph.names import list_names
from .._run import CoreRun
from .sheet import UNCOMPUTABLE

# A graph fits badly if it explains less than this share of the dependence in the data, and gets
# less than this share of the way from a relabelled copy of itself to all of it.
_LEAST_EXPLAINED, _LEAST_LEAD = 2 / 3, 0.35
# Twice the log-likelihood ratio that it takes to prefer the transpose.
_LEAST_EVIDENCE = 30
_LEAST_DEPENDENCE = 0.1
# Rows are plainly autocorrelated if this share of the columns is, by this much.
_LEAST_AUTOCORRELATED_SHARE, _LEAST_AUTOCORRELATION = 0.1, 0.2


@dataclass
class Screening:
    truth_fits: bool | None = None
    transpose_fits: bool | None = None
    explained: float | None = None
    transpose_explained: float | None = None
    discrete_columns: list[str] = field(default_factory=list)
    #: For each value, the number of its cells in each column.
    missing_codes: dict[float, dict[str, int]] = field(default_factory=dict)
    is_autocorrelated: bool | None = None
    is_series: bool = False
    lacks_self_lags: bool = False

    def on_rows(self) -> list[str]:
        if self.is_autocorrelated and not self.is_series:
            return [
                "The rows are autocorrelated, as in a time series or in sorted data, and the graph "
                "has no lags. The regressions here ignore the past, so their figures may mislead. "
                "For a time series, give a lagged graph or max_lag (--max-lag)."
            ]
        if self.lacks_self_lags:
            return [
                "The graph has nodes that cause themselves, as only a time series can, but their "
                "columns show no autocorrelation. Check that the rows are in the order of time, "
                "or else remove the self-loops."
            ]
        return []

    def on_fit(self) -> str:
        words = "The graph fits the data badly"
        if self.explained is not None and self.transpose_explained is not None:
            words += (
                f": it explains {self.explained:.0%} of their linear dependence, and its transpose "
                f"{self.transpose_explained:.0%}"
            )
        if self.transpose_fits:
            return f"{words}. The transpose fits, so check that the edges go from row to column."
        return f"{words}. The transpose fits no better, so check that the columns match the nodes."

    def on_columns(self) -> list[str]:
        sentences = [
            f"The value {code:.7g} looks like a code for missing values. It fills at least "
            f"{sum(cells.values())} cells of {list_names(list(cells), 3)}, and distorts every "
            "figure "
            "here: remove or impute those cells."
            for code, cells in self.missing_codes.items()
        ]
        if self.discrete_columns:
            sentences.append(
                f"Discrete columns: {list_names(self.discrete_columns, 5)}. If they hold "
                "categories, "
                "every score but entropy depends on how those are coded."
            )
        return sentences


def _check_fit(
    found: Screening, moments: _core.Moments, truth: _core.Graph, seed: int, run: CoreRun
) -> None:
    fit = _core.graph_fit(moments, truth, seed, run)
    n_samples, n_nodes = moments.n_samples or 0, truth.n_nodes
    most = max(fit.given, fit.transposed, fit.complete or 0)
    # Sampling moves the dependence among d columns by about d / (n - d).
    noise = 0 if fit.complete is None else 6 * n_nodes / (n_samples - n_nodes)
    least_gap = max(_LEAST_EVIDENCE / n_samples, 0.02 * most)
    if most <= max(noise, least_gap):
        return

    @cache
    def joins_dependent_columns() -> bool:
        """A true graph explains little in a linear way if effects are curved, or causes hidden."""
        margin = max(2 / math.sqrt(12 * truth.n_edges), _LEAST_DEPENDENCE)
        return _core.edge_dependence(moments, truth, seed, run) > 0.5 + margin

    def fits(own: float, reversed_: float) -> bool:
        is_backward = reversed_ - own > least_gap and most - reversed_ < (most - own) / 2
        is_unrelated = (
            most - own > max(noise, least_gap)
            and own < _LEAST_EXPLAINED * most
            and own - fit.shuffled < _LEAST_LEAD * (most - fit.shuffled)
            and not joins_dependent_columns()
        )
        return not is_backward and not is_unrelated

    found.truth_fits = fits(fit.given, fit.transposed)
    found.transpose_fits = fits(fit.transposed, fit.given)
    if fit.complete is not None:
        found.explained = max(fit.given, 0) / most
        found.transpose_explained = max(fit.transposed, 0) / most


def _check_rows(found: Screening, moments: _core.Moments, data_set: DataSet, run: CoreRun) -> None:
    sizes, error = abs(_core.autocorrelations(moments, run)), (moments.n_samples or 1) ** -0.5
    is_plain = sizes >= max(_LEAST_AUTOCORRELATION, 4 * error)
    found.is_autocorrelated = bool(is_plain.mean() >= _LEAST_AUTOCORRELATED_SHARE)
    if data_set.lags is not None:
        sources, targets, lags, _, _ = data_set.lags.truth.edge_arrays()
        looped = sources[(sources == targets) & (lags == 1)]
        # A stray self-loop in an ordinary graph would otherwise pass for a series.
        could_be_stray = data_set.lags.truth.max_lag is None and not found.is_autocorrelated
        is_telling = len(looped) > (0 if could_be_stray else 2)
        found.lacks_self_lags = is_telling and bool((sizes[looped] < 2.6 * error).mean() > 0.8)


def screen(moments: _core.Moments, data_set: DataSet, seed: int, run: CoreRun) -> Screening:
    found = Screening(is_series=data_set.lags is not None)
    truth, names = data_set.truth, data_set.names
    with suppress(*UNCOMPUTABLE):
        _check_rows(found, moments, data_set, run)
    with suppress(*UNCOMPUTABLE):
        for node, column in enumerate(_core.profile_columns(moments, run)):
            if column.is_discrete:
                found.discrete_columns.append(str(names[node] if names else node))
            if (code := column.missing_code) is not None:
                cells = found.missing_codes.setdefault(code, {})
                cells[str(names[node] if names else node)] = column.n_missing
    with suppress(*UNCOMPUTABLE):
        # A series that is sampled slowly shows its lagged edges at lag 0, so any fit may be poor.
        if truth.n_edges and data_set.lags is None:
            _check_fit(found, moments, truth, seed, run)
    return found
