"""Data files."""

from __future__ import annotations

import io
import warnings
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import as_choice, as_flag
from .._data import Covariance, as_data, is_text
from .._data.times import CARRIED_TIMES, are_times
from .._graph.arrays import as_floats, as_real_array, column_names
from .._graph.frames import as_frame, is_frame
from .._graph.named import with_names
from .._graph.names import Names, unless_positions
from .._run import Progress, Run
from . import containers, tetrad
from .labels import as_labels, name_cells, need_quotes, separator_for, write_rows
from .numbers import (
    LEFT_OUT_TEXT,
    Layout,
    Numbers,
    counts_levels,
    is_index,
    locate_index,
    read_numbers,
    text_note,
    without_index,
)
from .paths import PathLike, reading, replacing
from .table import Table
from .text import Text, suffix_of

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


def _from_frame(frame: Any, index_col: Hashable) -> Numbers:
    is_own, notes = frame.attrs.get("is_own"), []
    labels = [frame.index] if frame.index.dtype.kind == "M" else []
    if index_col is not None and index_col is not False:
        position = locate_index(index_col, tuple(frame.columns), frame.shape[1])
        labels.append(frame.iloc[:, position])
        frame = frame.drop(columns=frame.columns[position])
    text = [name for name in frame.columns if is_text(frame[name].to_numpy())]
    if 0 < 2 * len(text) < frame.shape[1]:
        notes.append(text_note(text))
        labels += [frame[name] for name in text]
        frame = frame.drop(columns=text)
    names = column_names("the file", frame)
    values = as_floats(as_real_array("the file", frame, 2, names))
    if names and not is_own:
        names = as_labels(map(str, names))
        if index_col is None:
            values, names = without_index(values, names)
    times = next((one.array for one in labels if are_times(one.name, one.tolist())), None)
    return Numbers(values, names, None, notes, times)


def as_layout(header: bool | None, index_col: Hashable, decimal: str | None) -> Layout:
    if index_col is True:
        raise TypeError("index_col must be False, or a column's name or position, got True")
    return Layout(
        None if header is None else as_flag("header", header),
        index_col,
        None if decimal is None else as_choice("decimal", decimal, (".", ",")),
    )


def _as_frame(values: Any, times: Any, names: Names | None) -> Any:
    from pandas import DataFrame

    return DataFrame(np.asarray(values), times, names and list(names), copy=False)


def load_data(path: PathLike, layout: Layout, key: str | None = None) -> tuple[Any, list[str]]:
    """An array with any names, a frame if it has times, or a Covariance; and what was left out."""
    with reading(path) as file:
        value = containers.load(file, key, is_graph=False)
        if isinstance(value, Text):
            if (kind := value.kind()) != "table":
                raise ValueError(f"this is a graph or other structured text ({kind}), and not data")
            if layout.header is None and tetrad.is_covariance(value):
                return tetrad.read_covariance(value), []
            found = read_numbers(Table(value, "," if containers.is_sheet(file) else None), layout)
        elif is_frame(value := as_frame(value)):
            found = _from_frame(value, layout.index_col)
        else:
            values, columns = as_real_array("the file", value, 2), column_names("the file", value)
            if layout.index_col is not None and layout.index_col is not False:
                index = locate_index(layout.index_col, columns, values.shape[1])
                values = np.delete(values, index, 1)
                columns = columns and columns[:index] + columns[index + 1 :]
            found = Numbers(values, columns, None, [])
        _require_finite(found.values, found.columns)
        names = found.columns and unless_positions(found.columns)
        if found.times is not None:
            frame = _as_frame(found.values, found.times, names)
            frame.index.name = CARRIED_TIMES
            return frame, found.notes
        return with_names(found.values, (None, names)), found.notes


def nodes_of(data: Any) -> Names | int:
    """The names of what `load_data` gave, or else the number of its columns."""
    if isinstance(data, Covariance):
        return data.names or len(data.matrix)
    return column_names("the data", data) or int(data.shape[1])


def read_data(
    path: PathLike,
    *,
    header: bool | None = None,
    index_col: Hashable = None,
    decimal: str | None = None,
    key: str | None = None,
) -> Any:
    """Read a table of data, or Tetrad's covariance file.

    docs/reference/inputs.md lists the formats. The options are needed only where an error names
    them.

    Parameters
    ----------
    path : str or Path
    header : bool, optional
        Whether a text table or a sheet has a header.
    index_col : int, str or False, optional
        The position or name of a column that labels the rows, or False if there is none.
    decimal : {".", ","}, optional
    key : str, optional
        Which array, sheet or R object, if the file holds several.

    Returns
    -------
    pandas.DataFrame, numpy.ndarray or Covariance
        A read-only memory map for ``.npy``, a `Covariance` for Tetrad's file, and else a frame,
        whose ``attrs["notes"]`` say what was left out. An audit repeats them. If the file has
        dates, they are its index, as they were written.
    """
    data, notes = load_data(path, as_layout(header, index_col, decimal), key)
    for note in notes:
        if note.startswith(LEFT_OUT_TEXT):
            warnings.warn(note, stacklevel=2)
    if isinstance(data, Covariance) or suffix_of(Path(path)) == ".npy":
        return data
    frame = data if is_frame(data) else _as_frame(data, None, column_names("the file", data))
    frame.index.name = None
    if notes:
        frame.attrs["notes"] = notes
    return frame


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
    labels = names or tuple(range(values.shape[1]))
    with replacing(path) as draft, Run(None, progress) as run:
        if suffix == ".npy":
            np.save(draft, values)
        elif suffix in _PARQUET:
            _write_parquet(values, labels, draft)
        else:
            _write_table(values, labels, draft, suffix, run)


def _write_parquet(values: NDArray[Any], labels: Names, file: Path) -> None:
    import json

    import pyarrow
    from pyarrow import parquet

    metadata = {containers.OWN_NAMES: json.dumps(labels, default=str)}
    parquet.write_table(
        pyarrow.table(list(values.T), list(map(str, labels)), metadata=metadata), file
    )


def _write_header(text: io.TextIOBase, values: NDArray[Any], labels: Names, suffix: str) -> None:
    cells, first = name_cells(labels), str(labels[0])
    # An apostrophe on the first name, in quotes, says that every row and column is data.
    could_be_misread = is_index(first, values[:, 0]) or (len(values) > 0 and counts_levels(values))
    is_quoted = could_be_misread or need_quotes(cells)
    if could_be_misread or (is_quoted and first.startswith("'")):
        cells[0] = "'" + first
    write_rows(text, [cells], suffix, is_quoted)


def _write_table(values: NDArray[Any], labels: Names, file: Path, suffix: str, run: Run) -> None:
    import pyarrow
    from pyarrow import csv

    with file.open("w", encoding="utf-8", newline="") as text:
        _write_header(text, values, labels, suffix)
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
