"""One time series, or several of the same system, as input."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._arguments import as_integer
from .._graph.named import with_names
from .._graph.names import Names, positions_of
from .._run import Run
from . import Covariance, SharedMoments, are_several, as_data
from .times import stretches_of


class Stacked(NamedTuple):
    X: Any
    #: Of the series that were given. None if there was one.
    lengths: list[int] | None
    #: Of their parts between gaps, which no lag reaches across. None if there is one.
    stretches: list[int] | None


def stack(X: Any) -> Stacked:
    """Several series become one array. One series stays as it is."""
    if not are_several(X):
        # A plain array has no labels to check, and is converted only once, by the caller.
        if type(X) is np.ndarray or isinstance(X, (Covariance, SharedMoments)):
            return Stacked(X, None, None)
        stretches = stretches_of(X, *as_data(X), "X")
        return Stacked(X, None, stretches if len(stretches) > 1 else None)
    parts = list(map(as_data, X))
    (first, names), arrays, stretches = parts[0], [], []
    for number, (values, own) in enumerate(parts):
        if values.shape[1] != first.shape[1]:
            raise ValueError(
                f"series {number} has {values.shape[1]} columns, but series 0 has {first.shape[1]}"
            )
        stretches += stretches_of(X[number], values, own, f"series {number}")
        if not np.isfinite(values).all():
            row, column = np.argwhere(~np.isfinite(values))[0].tolist()
            name = own[column] if own else column
            raise ValueError(
                f"series {number} has {values[row, column]} at row {row}, column {name!r}"
            )
        if (own is None) != (names is None):
            raise ValueError(f"only one of series 0 and series {number} names its columns")
        if own and names and own != names:
            values = values[:, positions_of(names, own, "series 0", f"series {number}")]
        arrays.append(values)
    stacked = with_names(np.concatenate(arrays), (None, names))
    return Stacked(stacked, list(map(len, arrays)), stretches)


def unstack(X: Any, lengths: list[int] | None) -> Any:
    if lengths is None:
        return X
    ends = np.cumsum(lengths).tolist()
    return [X[end - length : end] for end, length in zip(ends, lengths, strict=True)]


def series_moments(X: Any, max_lag: Any, run: Run) -> tuple[_core.Moments, Names | None]:
    max_lag = as_integer("max_lag", max_lag)
    if isinstance(X, SharedMoments) and X.moments.max_lag == max_lag:
        return X
    if isinstance(X, (Covariance, SharedMoments)):
        raise TypeError("lags need the time series itself, and not only its covariance")
    X, _, stretches = stack(X)
    values, names = as_data(X)
    return _core.moments_of_series(values, max_lag, stretches or [], run.core(names, 0, 0)), names
