"""Whether the rows of a table can be the steps of one time series."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph.frames import comes_from
from .._graph.names import Names, loosely

_DISORDER = "The dates do not rise from row to row"
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?([ T][\d:.]+Z?)?")
_TIME_TITLE = re.compile(r"t|time(stamp|step)?|step|date|year|month|week|day|(time|date)[ _.].*")
_SPLIT = "sort them by time, or give several series as a list"


def _do_rise(steps: Iterable[Any]) -> bool:
    return all(earlier < later for earlier, later in pairwise(steps))


def date_notes(cells: Sequence[Any]) -> list[str]:
    """A note if these are dates that fail to rise, whichever of day and month comes first."""
    if np.asarray(cells[:1]).dtype.kind == "M":
        return [] if _do_rise(cells) else [f"{_DISORDER}."]
    if not all(_DATE.fullmatch(str(cell).strip()) for cell in cells):
        return []
    fields = [list(map(int, re.findall(r"\d+", str(cell)))) for cell in cells]
    year_last = [[row[2::-1] + row[3:] for row in fields]]
    year_last.append([row[2:3] + row[:2] + row[3:] for row in fields])
    year_last.append([row[::-1] for row in fields])
    readings = [fields] if fields[0][0] > 31 else [fields, *year_last]
    return [] if any(map(_do_rise, readings)) else [f"{_DISORDER}."]


def require_rising_dates(notes: Iterable[str]) -> None:
    """From the notes of reading a file."""
    if any(note.startswith(_DISORDER) for note in notes):
        raise ValueError(f"the dates of the series do not rise from row to row; {_SPLIT}")


def require_steps(X: Any, values: NDArray[Any], names: Names | None) -> None:
    """Refuse a table whose labels or columns show that it is no single series, oldest first."""
    require_rising_dates(getattr(X, "attrs", {}).get("notes", ()))
    if comes_from(X, "pandas"):
        index, as_is = X.index, "if the rows are in order, use X.reset_index(drop=True)"
        if index.nlevels > 1:
            raise ValueError(
                "X has a MultiIndex, so it could hold several series; give them as "
                f"[part for _, part in X.groupby(level=0)], or {as_is}"
            )
        is_timed = index.dtype.kind in "iufmM" or hasattr(index, "to_timestamp")
        if is_timed and not (index.is_unique and index.is_monotonic_increasing):
            raise ValueError(f"the index of X does not rise from row to row; {_SPLIT}; or {as_is}")
    for column, name in enumerate(names or ()):
        if _TIME_TITLE.fullmatch(loosely(name)) and len(values) > 20:
            signs = np.sign(np.diff(values[:, column]))
            # In a table of several series, the time falls back where each starts.
            if abs(signs.mean()) > 0.9:
                raise ValueError(
                    f"the column {name!r} looks like the time, which is no variable; make it the "
                    f"index, as with index_col={name!r} (--index-col {name})"
                )
