"""Splitting a sweep's rows by their settings, and means that count each data set once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arguments import as_choice
from .._audit.records import LEVEL
from .columns import SETTING_DEFAULTS
from .results import own_columns

Codes = NDArray[np.intp]


def varying_settings(results: Any) -> list[str]:
    """A setting that only one source has does not vary for that reason."""
    columns = ["source", *SETTING_DEFAULTS, *own_columns(results).settings]
    columns = [one for one in columns if not _is_constant(results[one])]
    if "source" not in columns:
        return columns
    firsts = distinct(results, columns)
    by_source = firsts.groupby("source").nunique(dropna=False).max()
    return [one for one in columns if firsts[one].nunique() > 1 or by_source.get(one, 0) > 1]


def _is_constant(cells: Any) -> bool:
    return bool(cells.empty or (cells == cells.iloc[0]).all() or cells.isna().all())


def distinct(rows: Any, columns: Sequence[str]) -> Any:
    """These columns, with each of their combinations once."""
    return rows[list(columns)].iloc[first_places(codes_of(rows, columns))]


def settings_of(results: Any, by: str | Sequence[str] | None) -> list[str]:
    if by is None:
        return varying_settings(results)
    chosen = [as_choice("by", one, list(results)) for one in ([by] if isinstance(by, str) else by)]
    return [one for one in dict.fromkeys(chosen) if one not in ("learner", "data")]


def codes_of(rows: Any, columns: Sequence[str]) -> Codes:
    """Equal rows get equal numbers, from 0 in the order that they come."""
    import pandas

    codes, count = np.zeros(len(rows), np.intp), 1
    for column in columns:
        own, values = pandas.factorize(rows[column], use_na_sentinel=False)
        if count * len(values) > 2**62:
            codes, count = pandas.factorize(codes)[0], len(rows)
        codes, count = codes * len(values) + own, count * len(values)
    return np.asarray(pandas.factorize(codes)[0])


def first_places(codes: Codes) -> Codes:
    """For numbers from `codes_of`, where each is new exactly if it is the highest so far."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def data_sets_of(rows: Any) -> Codes:
    """Rows with one number ran on the very same data."""
    return codes_of(rows, [*varying_settings(rows), "dataset", "seed", "data"])


def require_single_runs(rows: Any) -> None:
    """Joined frames may hold a run twice, or two learners under one label."""
    if codes_of(rows, ["seed", "learner", "data"]).max(initial=-1) + 1 == len(rows):
        return
    runs = rows[["learner"]].assign(data_set=data_sets_of(rows))
    for learner in runs.learner[runs.duplicated()]:
        raise ValueError(
            f"{learner!r} has several rows for one data set; drop all but one, or give them "
            "different labels"
        )


def units_of(rows: Any) -> Codes:
    """Runs with one number are not independent: they share a given data set, or else a seed."""
    seeds = rows.seed.where(rows.dataset == "", 0)
    return codes_of(rows[["source", "dataset"]].assign(seed=seeds), ["source", "dataset", "seed"])


class Means(NamedTuple):
    """For each group. `low` and `high` bound Student's 95% interval, over independent units."""

    mean: NDArray[np.float64]
    sd: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    runs: NDArray[np.int64]


class Groups:
    """Rows in groups, and within those in units."""

    def __init__(self, codes: Codes, units: Codes) -> None:
        self.codes, self.count = codes, int(codes.max(initial=-1)) + 1
        width = int(units.max(initial=0)) + 1
        pairs, self._cells = np.unique(codes * width + units, return_inverse=True)
        #: The group of each of the units, which come group by group.
        self.of_units = pairs // width

    def total(self, values: Any) -> NDArray[Any]:
        return np.bincount(self.codes, values, self.count)

    def tally(self, marks: Any) -> NDArray[np.int64]:
        return self.total(marks).astype(np.int64)

    def by_unit(self, values: Any) -> NDArray[Any]:
        return np.bincount(self._cells, values, len(self.of_units))

    def means(self, values: NDArray[np.float64]) -> Means:
        """NaN is left out."""
        from scipy.special import stdtrit

        is_known = ~np.isnan(values)
        runs = self.tally(is_known)
        n_units = np.bincount(self.of_units, self.by_unit(is_known) > 0, self.count)
        with np.errstate(divide="ignore", invalid="ignore"):
            mean = self.total(np.where(is_known, values, 0)) / runs
            residuals = np.where(is_known, values - mean[self.codes], 0)
            sd = np.sqrt(self.total(residuals**2) / np.where(runs > 1, runs - 1, np.nan))
            squares = np.bincount(self.of_units, self.by_unit(residuals) ** 2, self.count)
            # A few large units can agree by luck, so the spread of all units' means is a floor.
            sizes = self.by_unit(is_known)
            offsets = self.by_unit(residuals) / np.maximum(sizes, 1)
            total, of_offsets, of_sizes = (
                np.bincount(self.of_units, one, self.count)
                for one in (offsets, offsets**2, sizes**2)
            )
            squares = np.maximum(squares, (of_offsets - total**2 / n_units) * of_sizes / n_units)
            counts, places = np.unique(n_units, return_inverse=True)
            quantiles = stdtrit(np.where(counts > 1, counts - 1, np.nan), 1 - LEVEL / 2)
            reach = quantiles[places] * np.sqrt(squares * n_units / (n_units - 1)) / runs
        return Means(mean, sd, mean - reach, mean + reach, runs)
