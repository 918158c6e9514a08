"""Labelled tables of any library."""

from __future__ import annotations

import re
from collections import OrderedDict
from typing import Any

import numpy as np

# What pandas calls an index that has no name, once it has gone through Arrow or Parquet.
STORED_INDEX = re.compile(r"__index_level_\d+__")


def comes_from(value: Any, package: str) -> bool:
    """Tell a library's objects without importing it."""
    return any(kind.__module__.startswith(package) for kind in type(value).__mro__)


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def _through_narwhals(value: Any) -> Any:
    import narwhals

    if comes_from(value, "pyarrow") and hasattr(value, "schema"):
        import pyarrow

        value = pyarrow.table(value)
        # pandas records which columns were its index.
        index = (value.schema.pandas_metadata or {}).get("index_columns", ())
        value = value.drop_columns([name for name in index if name in value.column_names])
    frame = narwhals.from_native(value, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        return frame.collect()
    if frame is value and hasattr(value, "__arrow_c_stream__"):
        import pyarrow

        return narwhals.from_native(pyarrow.table(value))
    return frame if isinstance(frame, narwhals.DataFrame) else value


def listed(columns: Any) -> Any:
    """Iterating over pandas's index of text is many times slower than listing it."""
    return columns.tolist() if hasattr(columns, "tolist") else columns


def as_frame(value: Any) -> Any:
    """Any labelled table, as one with `columns` and `to_numpy`. Anything else passes as it is."""
    if isinstance(value, (list, tuple)) or (
        isinstance(value, np.ndarray) and not value.dtype.names
    ):
        return value
    if isinstance(value, np.ndarray) or type(value) in (dict, OrderedDict):
        from pandas import DataFrame

        value = DataFrame(value)
    elif comes_from(value, "xarray"):
        value = value.to_pandas()
    elif not hasattr(type(value), "to_numpy") or not hasattr(type(value), "columns"):
        is_table = any(
            hasattr(type(value), name) for name in ("columns", "schema", "__arrow_c_stream__")
        )
        value = _through_narwhals(value) if is_table and not hasattr(value, "dtype") else value
    if is_frame(value) and "__index_level_" in "".join(map(str, listed(value.columns))):
        kept = [name for name in value.columns if not STORED_INDEX.fullmatch(str(name))]
        return value if len(kept) == len(value.columns) else value[kept]
    return value
