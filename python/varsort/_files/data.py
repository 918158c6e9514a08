"""Data files."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import as_choice, as_flag
from .._data import Covariance, NamedData, as_data
from .._graph.arrays import as_floats, as_real_array, column_names
from .._graph.names import Names
from .._run import Progress, Run
from . import tetrad
from .numbers import read_numbers, without_counters
from .paths import PathLike, reading, replacing
from .table import Table, Text, as_labels, protect, separator_for, write_rows

_PARQUET = (".parquet", ".pq")
_SUFFIXES = (".csv", ".tsv", ".txt", ".npy", *_PARQUET)


def _require_finite(values: NDArray[Any], names: Names | None) -> None:
    step = 1 + 2**20 // max(values.shape[1], 1)
    for begin in range(0, len(values), step):
        is_finite = np.isfinite(values[begin : begin + step])
        if not is_finite.all():
            row, column = np.argwhere(~is_finite)[0] + [begin, 0]
            name = names[column] if names else int(column)
            raise ValueError(
                f"row {row} (counted from 0), column {name!r} has the missing or infinite "
                f"value {values[row, column]}"
            )


def load_npy(file: Path) -> NDArray[Any]:
    return np.lib.format.open_memmap(file, mode="r")  # type: ignore[no-any-return,no-untyped-call,unused-ignore]


def load_data(path: PathLike, header: bool | None = None) -> NamedData | NDArray[Any] | Covariance:
    with reading(path) as file:
        suffix, names = file.suffix.lower(), None
        if suffix == ".npy":
            values = as_real_array("the file", load_npy(file), 2)
        elif suffix in _PARQUET:
            from pandas import read_parquet

            frame = read_parquet(file)
            names = column_names("the file", frame)
            names = names and as_labels(map(str, names))
            values = as_floats(as_real_array("the file", frame, 2, names))
            if names:
                values, names = without_counters(values, names)
        else:
            text = Text(file)
            if tetrad.is_covariance(text):
                return tetrad.read_covariance(text)
            values, names, _ = read_numbers(Table(text), header)
        _require_finite(values, names)
        return values if names is None else NamedData(values, names)


def read_data(path: PathLike, *, header: bool | None = None) -> Any:
    """Read CSV or TSV, ``.npy``, Parquet, or Tetrad's covariance file.

    Parameters
    ----------
    path : str or Path
    header : bool, optional
        Whether a text table has a header. It is needed only where an error says so.

    Returns
    -------
    pandas.DataFrame, numpy.ndarray or Covariance
        A read-only memory map for ``.npy``, a `Covariance` for Tetrad's file, and else a frame.
    """
    data = load_data(path, None if header is None else as_flag("header", header))
    if isinstance(data, Covariance) or Path(path).suffix.lower() == ".npy":
        return data
    from pandas import DataFrame

    if isinstance(data, NamedData):
        return DataFrame(data.values, columns=list(data.columns), copy=False)
    return DataFrame(data, copy=False)


def data_suffix(path: PathLike) -> str:
    return as_choice("the data file's ending", Path(path).suffix.lower(), _SUFFIXES)


def write_data(X: Any, path: PathLike, *, progress: Progress = False) -> None:
    """Write data as ``.csv``, ``.tsv``, ``.txt`` (tabs), ``.npy`` or ``.parquet``, without loss.

    Unnamed columns are numbered from 0. ``.npy`` holds no names.
    """
    suffix = data_suffix(path)
    if isinstance(X, Covariance):
        raise TypeError("X must be data, got a Covariance; save its .matrix")
    values, names = as_data(X)
    labels = names or range(values.shape[1])
    with replacing(path) as draft, Run(None, progress) as run:
        if suffix == ".npy":
            np.save(draft, values)
        elif suffix in _PARQUET:
            from pandas import DataFrame

            DataFrame(values, columns=list(map(str, labels))).to_parquet(draft)
        else:
            _write_table(values, labels, draft, suffix, run)


def _write_table(
    values: NDArray[Any], labels: Sequence[Hashable], file: Path, suffix: str, run: Run
) -> None:
    import pyarrow
    from pyarrow import csv

    with file.open("w", encoding="utf-8", newline="") as text:
        write_rows(text, [list(map(protect, labels))], suffix)
        text.flush()
        options = csv.WriteOptions(include_header=False, delimiter=separator_for(suffix))
        step = max(1000, 2**20 // max(len(labels), 1))
        for begin in range(0, len(values), step):
            # Arrow's array constructor would load pandas, and a view of the memory does not.
            block = np.ascontiguousarray(values[begin : begin + step].T, np.float64)
            columns = [
                pyarrow.Array.from_buffers(
                    pyarrow.float64(), len(column), [None, pyarrow.py_buffer(column)]
                )
                for column in block
            ]
            csv.write_csv(
                pyarrow.Table.from_arrays(columns, list(map(str, range(len(columns))))),
                text.buffer,
                options,
            )
            run.advance(begin / len(values))
