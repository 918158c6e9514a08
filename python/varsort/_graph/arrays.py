"""Arrays, nested lists and frames as numbers that the core can read."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .frames import as_frame, comes_from, is_frame, listed
from .named import NamedArray
from .names import (
    Names,
    as_names,
    loosely,
    numbers_meet_text,
    positions_among_unnamed,
    positions_of,
    unless_positions,
)

_IN_PLACE = (np.dtype(np.float64), np.dtype(np.float32))


def _place(index: tuple[int, ...], names: Names | None) -> str:
    if len(index) != 2:
        return f"position {', '.join(map(str, index))}"
    return f"row {index[0]}, column {names[index[1]] if names else int(index[1])!r}"


def as_real_array(
    argument: str, value: Any, n_dimensions: int, names: Names | None = None
) -> NDArray[Any]:
    """Return an array of booleans, integers or floats, without a copy where one is given."""
    if type(value) is not np.ndarray:
        if hasattr(value, "mask") and isinstance(value, np.ndarray) and np.ma.is_masked(value):
            first = tuple(np.argwhere(np.ma.getmaskarray(value))[0])
            raise ValueError(f"{argument} has a masked value at {_place(first, names)}")
        if comes_from(value, "scipy.sparse"):
            raise TypeError(f"{argument} must be dense, got a sparse matrix; use .toarray()")
        try:
            array = np.asarray(value.to_numpy() if is_frame(value) else value)
        except ValueError as error:
            raise ValueError(f"{argument} has rows of different lengths") from error
        # NumPy turns every number into text if one cell is, which would hide that cell.
        value = np.asarray(value, dtype=object) if array.dtype.kind in "US" else array
    if value.ndim != n_dimensions:
        if value.ndim == 0:
            raise TypeError(f"{argument} must be an array of numbers, got {value.item()!r}")
        raise ValueError(f"{argument} must be {n_dimensions}-dimensional, got shape {value.shape}")
    if value.dtype.kind in "biuf":
        return np.asarray(value)
    if value.dtype.kind not in "OUST":
        raise TypeError(f"{argument} must hold real numbers, got dtype {value.dtype}")
    is_number = (Real, Decimal, np.bool_)
    if not all(issubclass(kind, is_number) for kind in set(map(type, value.flat))):
        index, cell = next(
            item for item in np.ndenumerate(value) if not isinstance(item[1], is_number)
        )
        shown = str(cell) if isinstance(cell, str) else cell
        raise ValueError(
            f"{argument} has {shown!r} at {_place(index, names)}; values must be numbers"
        )
    try:
        return np.asarray(value, dtype=np.float64)
    except OverflowError as error:
        raise ValueError(f"{argument} has a value too large for double precision") from error


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """Float64 and float32 arrays pass as they are; the core reads them with any strides."""
    if array.dtype in _IN_PLACE and array.flags.aligned:
        return array
    is_narrow = array.dtype.kind == "f" and array.itemsize <= 4
    with np.errstate(over="ignore"):
        return array.astype(np.float32 if is_narrow else np.float64)


def column_names(argument: str, value: Any) -> Names | None:
    if isinstance(value, NamedArray):
        return value.axes[-1] if value.ndim else None
    if type(value) is np.ndarray or not is_frame(value):
        return None
    return unless_positions(as_names(argument, listed(value.columns)))


def as_square(argument: str, value: Any) -> tuple[NDArray[Any], Names | None]:
    """Read a square matrix. A frame's rows are matched to its columns if they have labels."""
    value = as_frame(value)
    names = column_names(argument, value)
    matrix = as_real_array(argument, value, 2, names)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{argument} must be a square matrix, got shape {matrix.shape}")
    rows: Names | None = None
    columns: Names | None = None
    if isinstance(value, NamedArray):
        rows, columns = value.axes
        names = columns or rows
    elif is_frame(value) and hasattr(value, "index"):
        rows, columns = as_names(argument, value.index), as_names(argument, value.columns)
    if (
        rows
        and columns
        and rows != columns
        and (unless_positions(rows) or set(map(loosely, rows)) == set(map(loosely, columns)))
    ):
        matrix = matrix[positions_of(columns, rows, f"the header of {argument}", "its index")]
    return matrix, names


def split_labels(argument: str, value: Any) -> tuple[NDArray[Any], Names | None]:
    """Read one number for each node, and their labels if they have any."""
    labels = None
    if isinstance(value, Mapping):
        labels, value = as_names(argument, list(value)), list(value.values())
    elif isinstance(value, NamedArray):
        labels = column_names(argument, value)
    elif (comes_from(value, "pandas") or comes_from(value, "xarray")) and np.ndim(value) == 1:
        value = as_frame(value)
        labels = unless_positions(as_names(argument, getattr(value, "index", ())))
    return as_real_array(argument, value, 1), labels


def per_node(argument: str, value: Any, names: Names | None, count: int) -> NDArray[np.float64]:
    """Read one number for each of `count` nodes, by name if both sides have names."""
    values, labels = split_labels(argument, value)
    if len(values) != count:
        raise ValueError(
            f"{argument} must have a value for each of the {count} nodes, got {len(values)}"
        )
    result = values.astype(np.float64)
    if numbers_meet_text(labels, names):
        names = None
    if labels is not None and names is not None:
        result[positions_of(labels, names, argument, "the input")] = values
    elif labels is not None:
        is_ordered = not isinstance(value, Mapping)
        result[positions_among_unnamed(labels, count, is_ordered, argument, "the input")] = values
    return result
