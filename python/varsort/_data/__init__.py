"""Data and covariance matrices as input."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_integer
from .._graph.arrays import as_floats, as_real_array, as_square, column_names
from .._graph.frames import as_frame, comes_from, is_frame
from .._graph.named import with_names
from .._graph.names import NameIndex, Names, as_names, list_names, positions_of, unless_positions
from .._run import Progress, Run


class Covariance:
    """A covariance matrix, which stands in for ``X`` wherever second moments suffice.

    Parameters
    ----------
    matrix : (d, d) array or labelled frame
        Symmetric and positive semi-definite. It is copied.
    n_samples : int or None
        The number of rows behind it. With None, methods that need it say so.
    names : sequence, optional
        One for each variable. For a labelled frame, they put its labels in order.
    """

    def __init__(
        self, matrix: Any, n_samples: int | None, names: Iterable[Hashable] | None = None
    ) -> None:
        values, labels = as_square("the covariance matrix", matrix)
        if names is not None:
            given = as_names("names", names, len(values))
            if labels is not None:
                order = positions_of(given, labels, "names", "the covariance matrix")
                values = values[np.ix_(order, order)]
            labels = unless_positions(given)
        self._matrix = as_floats(values).copy()
        self._matrix.flags.writeable = False
        self._names = labels
        count = None if n_samples is None else as_integer("n_samples", n_samples)
        self._moments = _core.moments_of_covariance(self._matrix, count, Run().core(labels))

    @property
    def matrix(self) -> NDArray[Any]:
        """The (d, d) matrix, read-only."""
        return with_names(self._matrix, (self._names, self._names))  # type: ignore[no-any-return]

    @property
    def n_samples(self) -> int | None:
        return self._moments.n_samples

    @property
    def names(self) -> Names | None:
        return self._names

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._matrix, dtype=dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Covariance, (self._matrix, self.n_samples, self._names)

    def __repr__(self) -> str:
        return f"<Covariance of {len(self._matrix)} variables, n_samples={self.n_samples}>"


class SharedMoments(NamedTuple):
    """Stands in for X, so that several calls compute the moments once."""

    moments: _core.Moments
    names: Names | None = None


def are_several(X: Any) -> bool:
    """Whether X is a list of series, or a (series, steps, d) array."""
    if isinstance(X, (list, tuple)):
        return len(X) > 0 and len(getattr(X[0], "shape", ())) == 2
    return isinstance(X, np.ndarray) and X.ndim == 3 and len(X) > 0


def as_data(X: Any) -> tuple[NDArray[Any], Names | None]:
    X = as_frame(X)
    names = column_names("X", X)
    return as_floats(as_real_array("X", X, 2, names)), names


def without_text(X: Any, nodes: Names | None) -> Any:
    """Leave out, with a warning, a frame's columns that have no number and are not `nodes`."""
    if type(X) is np.ndarray or not nodes or not is_frame(frame := as_frame(X)):
        return X
    known = NameIndex(nodes)
    text = [
        name
        for name in frame.columns
        if known.find(name) is None and is_text(frame[name].to_numpy())
    ]
    if not text:
        return frame
    warnings.warn(
        f"left out {list_names(text)}: it is text, and the graph does not name it", stacklevel=5
    )
    return frame[[name for name in frame.columns if name not in text]]


def is_text(column: NDArray[Any]) -> bool:
    if column.dtype.kind in "biufc":
        return False
    return column.dtype.kind != "O" or not any(
        isinstance(cell, Real) and cell == cell for cell in column
    )


def as_moments(X: Any, run: Run) -> tuple[_core.Moments, Names | None]:
    if isinstance(X, Covariance):
        return X._moments, X._names
    if isinstance(X, SharedMoments):
        return X
    if isinstance(X, (list, tuple)) and are_several(X):
        raise ValueError("X is a list of tables; for several time series, give max_lag")
    values, names = as_data(X)
    return _core.moments_of_data(values, run.core(names, 0, 0)), names


def _with_index_of(given: Any, values: Any) -> Any:
    """A frame's index shows where its gaps are."""
    if not comes_from(given, "pandas"):
        return values
    names = column_names("X", values)
    return type(given)(np.asarray(values), given.index, names and list(names))


def standardize(X: Any, *, n_threads: int | None = None, progress: Progress = False) -> Any:
    """Return a float64 copy of ``X`` whose columns have mean 0 and variance 1 (divisor n).

    An array gives an array, a table gives a table with the same labels, and a `Covariance`
    gives the `Covariance` of the correlations. A constant column is an error. A list of time series
    is standardized together, and gives a list.
    """
    if isinstance(X, (list, tuple)) and are_several(X):
        from .series import stack, unstack

        stacked, lengths, _ = stack(X)
        parts = unstack(standardize(stacked, n_threads=n_threads, progress=progress), lengths)
        return list(map(_with_index_of, X, parts))
    with Run(n_threads, progress) as run:
        if isinstance(X, Covariance):
            X._moments.standardized(run.core(X.names))  # Refuses a constant variable.
            deviations = np.sqrt(np.diag(X._matrix))
            return Covariance(X._matrix / deviations / deviations[:, None], X.n_samples, X.names)
        X = as_frame(X)
        values, names = as_data(X)
        return in_form_of(X, _core.standardize(values, run.core(names)), names)


def in_form_of(X: Any, result: NDArray[Any], names: Names | None) -> Any:
    """New values, with the type and the labels of ``as_frame(X)``."""
    if comes_from(X, "pandas"):
        return type(X)(result, index=X.index, columns=X.columns, copy=False)
    if comes_from(X, "polars"):
        return type(X)(result, schema=X.columns, orient="row")
    if comes_from(X, "narwhals"):
        import narwhals

        backend = narwhals.get_native_namespace(X)
        return narwhals.from_numpy(result, X.columns, backend=backend).to_native()
    return with_names(result, (None, names), getattr(X, "is_ordered", True))


def with_columns_in_order(X: Any, order: NDArray[Any]) -> Any:
    """Names move with their columns, and mere positions do not."""
    if isinstance(X, Covariance):
        return Covariance(
            X._matrix[np.ix_(order, order)], X.n_samples, X.names and [X.names[i] for i in order]
        )
    X = as_frame(X)
    if comes_from(X, "pandas"):
        moved = X.iloc[:, order]
        return moved if column_names("X", X) else moved.set_axis(X.columns, axis=1)
    if is_frame(X):
        moved = X[[X.columns[i] for i in order]]
        return moved.to_native() if comes_from(X, "narwhals") else moved
    return (X if isinstance(X, np.ndarray) else np.asarray(X))[:, order]
