"""What a table's row labels say about its steps: whether they are in order, and where gaps lie."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph.frames import comes_from
from .._graph.names import Names, loosely

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.]\d{{1,2}}[-/.]\d+|[-/ ]{_MONTH}\b|[-/]\d\d?$|[-/]\d{{4}}$|-?[qm]\d\d?$).*"
    rf"|{_MONTH}[-. ]+\d.*",
    re.IGNORECASE,
)
_TIME_TITLE = re.compile(r"t|time(stamp|step)?|step|date|year|month|week|day|(time|date)[ _.].*")
#: The name of the index of a frame that stands for an array, and is one only to carry its times.
CARRIED_TIMES = "the times in the file"
# Months differ in length, and clocks jitter.
_LONGEST_STEP = 1.5
_MOST_SHORT_STEPS = 0.1
_AS_IS = "or if each row is one step, leave out the dates, as with X.reset_index(drop=True)"


def are_times(title: Any, labels: list[Any]) -> bool:
    """Whether a file's column of row labels should stay with the data, for a series' sake."""
    is_titled = bool(_TIME_TITLE.fullmatch(loosely(title)))
    return is_titled or all(_DATE.fullmatch(str(label).strip()) for label in labels)


def _readings_of_text(labels: Any) -> list[Any]:
    import pandas as pd

    with suppress(ValueError):
        return _readings(pd.Index(pd.to_numeric(labels)))
    if not all(map(_DATE.fullmatch, labels)):
        return []
    labels = labels.str.replace(r"^(\d{4})[mM](?=\d)", r"\1-", regex=True)
    with suppress(ValueError):
        return [pd.to_datetime(labels, format="ISO8601", utc=True).tz_localize(None)]
    readings = []
    for is_day_first in False, True:
        with suppress(ValueError, OverflowError):
            dates = pd.to_datetime(labels, format="mixed", dayfirst=is_day_first, utc=True)
            readings.append(dates.tz_localize(None))
    return readings


def _readings(index: Any) -> list[Any]:
    """The times that an index could mean. There are none if its labels are no times."""
    import pandas as pd

    if isinstance(index, pd.PeriodIndex):
        return [pd.Index(index.asi8)]
    if index.dtype.kind in "iu":
        for form, least in ("%Y%m%d", 10_000_000), ("%Y%m", 100_000):
            if least <= index.min() and index.max() < 3 * least:
                with suppress(ValueError):
                    return [pd.to_datetime(index.astype(str), format=form), index]
    if index.dtype.kind in "iufmM":
        return [index]
    return _readings_of_text(index.astype(str).str.strip())


def _steps(times: Any) -> NDArray[np.float64]:
    """From each row to the next. In daily data without weekends, Monday follows Friday."""
    if times.dtype.kind != "M":
        return np.diff(np.asarray(times).astype(float))
    days = np.asarray(times.tz_localize(None)).astype("datetime64[D]")
    if not times.hasnans and np.is_busday(days).all() and np.median(np.diff(days).astype(int)) == 1:
        return np.busday_count(days[:-1], days[1:]).astype(float)
    return np.asarray((times[1:] - times[:-1]).total_seconds())


def _gaps_in(index: Any, who: str) -> NDArray[np.intp]:
    """The rows that do not follow the row before by one step."""
    readings = list(map(_steps, _readings(index)))
    rising = [steps for steps in readings if (steps > 0).all()]
    if readings and not rising:
        row = 1 + max(int(np.argmin(steps > 0)) for steps in readings)
        raise ValueError(
            f"the time in {who} does not rise from row to row: {index[row]} follows "
            f"{index[row - 1]} in row {row} (counted from 0); sort the rows by time, or give "
            f"several series as a list; {_AS_IS}"
        )
    ratios = [steps / np.median(steps) for steps in rising]
    even = [one for one in ratios if np.mean(one < 1 / _LONGEST_STEP) <= _MOST_SHORT_STEPS]
    if rising and not even:
        raise ValueError(
            f"the times in {who} are unevenly spaced, so a lag has no one length; resample them to "
            f"one step; {_AS_IS}"
        )
    gaps = [1 + np.flatnonzero((one > _LONGEST_STEP) | (one < 1 / _LONGEST_STEP)) for one in even]
    return min(gaps, key=len, default=np.zeros(0, np.intp))


def _require_no_time_column(values: NDArray[Any], names: Names | None) -> None:
    for column, name in enumerate(names or ()):
        if _TIME_TITLE.fullmatch(loosely(name)) and len(values) > 20:
            signs = np.sign(np.diff(values[:, column]))
            # In a table of several series, the time falls back where each starts.
            if abs(signs.mean()) > 0.9:
                raise ValueError(
                    f"the column {name!r} looks like the time, which is no variable; make it the "
                    f"index, as with index_col={name!r} (--index-col {name})"
                )


def stretches_of(X: Any, values: NDArray[Any], names: Names | None, who: str) -> list[int]:
    """The lengths of a series' parts between its gaps. Refuses what is no series, oldest first."""
    _require_no_time_column(values, names)
    if not comes_from(X, "pandas") or len(values) < 2:
        return [len(values)]
    # A part of a long table keeps the level that names it.
    levels = list(map(X.index.get_level_values, range(X.index.nlevels)))
    varying = [level for level in levels if (level != level[0]).any()]
    if len(varying) > 1:
        raise ValueError(
            f"{who} has a MultiIndex, so it could hold several series; give them as "
            f"[part for _, part in X.groupby(level=0)]; {_AS_IS}"
        )
    gaps = _gaps_in(varying[0], who).tolist() if varying else []
    return list(np.diff([0, *gaps, len(values)]).tolist())
