"""Whether the rows of a table can be the steps of one time series."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph.frames import comes_from
from .._graph.names import Names, loosely

_DISORDER = "The dates do not rise from row to row."
_UNEVEN = "The dates are unevenly spaced."
_MOST_ODD_STEPS = 0.1
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?([ T][\d:.]+Z?)?")
_TIME_TITLE = re.compile(r"t|time(stamp|step)?|step|date|year|month|week|day|(time|date)[ _.].*")
_SPLIT = "sort them by time, or give several series as a list"
_FILL = "so a lag has no one length; fill the gaps, or give each stretch as a series of its own"


def _do_rise(steps: Iterable[Any]) -> bool:
    return all(earlier < later for earlier, later in pairwise(steps))


def _is_uneven(times: NDArray[Any]) -> bool:
    """Months differ in length and markets skip weekends and holidays, and none of that counts."""
    if len(times) < 3:
        return False
    steps = np.diff(times).astype(float)
    if times.dtype.kind == "M":
        days = times.astype("datetime64[D]")
        if np.is_busday(days).all() and np.median(np.diff(days).astype(float)) == 1:
            steps = np.busday_count(days[:-1], days[1:]).astype(float)
    usual = np.median(steps)
    return bool(np.mean((steps > 1.5 * usual) | (steps < usual / 1.5)) > _MOST_ODD_STEPS)


def _as_date(year: int, month: int, day: int = 1, *clock: int) -> datetime:
    if year < 100:
        year += 2000 if year < 69 else 1900
    hour, minute, second = [*clock, 0, 0, 0][:3]
    return datetime(year, month, day, hour, minute, second)


def _are_uneven_dates(fields: list[list[int]]) -> bool:
    """Each row runs from the year down. Fractions of a second are not judged."""
    if any(len(row) > 6 and row[6] for row in fields):
        return False
    return _is_uneven(np.array([_as_date(*row) for row in fields], "datetime64[s]"))


def date_notes(cells: Sequence[Any]) -> list[str]:
    """A note if these are dates, and no steps of a series whether the day or the month is first."""
    if np.asarray(cells[:1]).dtype.kind == "M":
        if not _do_rise(cells):
            return [_DISORDER]
        return [_UNEVEN] if _is_uneven(np.asarray(cells)) else []
    if not all(_DATE.fullmatch(str(cell).strip()) for cell in cells):
        return []
    fields = [list(map(int, re.findall(r"\d+", str(cell)))) for cell in cells]
    year_last = [[row[2::-1] + row[3:] for row in fields]]
    year_last.append([row[2:3] + row[:2] + row[3:] for row in fields])
    year_last.append([row[::-1] for row in fields])
    readings = [fields] if fields[0][0] > 31 else [fields, *year_last]
    if not (rising := list(filter(_do_rise, readings))):
        return [_DISORDER]
    verdicts = []
    for reading in rising:
        with suppress(ValueError, OverflowError):  # Read this way, they are no dates.
            verdicts.append(_are_uneven_dates(reading))
    return [_UNEVEN] if verdicts and all(verdicts) else []


def require_steady_dates(notes: Collection[str]) -> None:
    """From the notes of reading a file."""
    if _DISORDER in notes:
        raise ValueError(f"the dates of the series do not rise from row to row; {_SPLIT}")
    if _UNEVEN in notes:
        raise ValueError(
            f"the dates of the series are unevenly spaced, {_FILL}; or if each row is one step, "
            "leave out the dates"
        )


def _local(index: Any) -> NDArray[Any]:
    """Weekends go by the clock on the wall."""
    return np.asarray(index.tz_localize(None) if getattr(index, "tz", None) else index)


def require_steps(X: Any, values: NDArray[Any], names: Names | None) -> None:
    """Refuse a table whose labels or columns show that it is no single series, oldest first."""
    require_steady_dates(getattr(X, "attrs", {}).get("notes", ()))
    if comes_from(X, "pandas"):
        index, as_is = X.index, "if each row is one step, use X.reset_index(drop=True)"
        if index.nlevels > 1:
            raise ValueError(
                "X has a MultiIndex, so it could hold several series; give them as "
                f"[part for _, part in X.groupby(level=0)], or {as_is}"
            )
        is_timed = index.dtype.kind in "iufmM" or hasattr(index, "to_timestamp")
        if is_timed and not (index.is_unique and index.is_monotonic_increasing):
            raise ValueError(f"the index of X does not rise from row to row; {_SPLIT}; or {as_is}")
        if is_timed and _is_uneven(index.asi8 if hasattr(index, "to_timestamp") else _local(index)):
            raise ValueError(f"the index of X is unevenly spaced, {_FILL}; or {as_is}")
    for column, name in enumerate(names or ()):
        if _TIME_TITLE.fullmatch(loosely(name)) and len(values) > 20:
            signs = np.sign(np.diff(values[:, column]))
            # In a table of several series, the time falls back where each starts.
            if abs(signs.mean()) > 0.9:
                raise ValueError(
                    f"the column {name!r} looks like the time, which is no variable; make it the "
                    f"index, as with index_col={name!r} (--index-col {name})"
                )
