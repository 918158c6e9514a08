"""Binary files that hold arrays, frames or sheets, each read by the library of its users."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .._graph.named import with_names
from .._graph.names import as_names, list_names
from .text import Text, is_compressed, read_bytes, suffix_of

#: In a Parquet file's metadata, the names that varsort gave its columns, as JSON.
OWN_NAMES = b"varsort.names"
_NAMES_TITLE = re.compile(r"(?i)((col|column|var|variable|feature|node)_?)?names|columns|nodes")


def _npy(file: Path) -> Any:
    if is_compressed(file):
        return np.load(io.BytesIO(read_bytes(file)))
    return np.lib.format.open_memmap(file, mode="r")  # type: ignore[no-untyped-call,unused-ignore]


def _npz(stream: io.BytesIO) -> Any:
    from scipy.sparse import load_npz

    with np.load(stream) as arrays:
        if "format" not in arrays or "shape" not in arrays:
            return {name: _unless_pickled(arrays, name) for name in arrays}
    stream.seek(0)
    return load_npz(stream)


def _unless_pickled(arrays: Any, name: str) -> Any:
    try:
        return arrays[name]
    except ValueError:
        return None


def _mat(stream: io.BytesIO) -> Any:
    from scipy.io import loadmat

    try:
        return {name: value for name, value in loadmat(stream).items() if name[:2] != "__"}
    except NotImplementedError:
        raise ValueError("this is MATLAB's HDF5 format, 7.3; save it with -v7") from None


def _r(stream: io.BytesIO) -> Any:
    try:
        import rdata
    except ImportError as error:
        raise ImportError("R's files need varsort's 'r' extra") from error
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It reads a class that it does not know as a list.
        return rdata.conversion.convert(rdata.parser.parse_data(stream.getvalue()))


def _parquet(stream: io.BytesIO) -> Any:
    import json

    from pyarrow import parquet

    table = parquet.read_table(stream)
    frame, own = table.to_pandas(), (table.schema.metadata or {}).get(OWN_NAMES)
    if own and list(map(str, json.loads(own))) == table.column_names:
        frame.columns, frame.attrs["is_own"] = json.loads(own), True
    return frame


def _feather(stream: io.BytesIO) -> Any:
    from pandas import read_feather

    return read_feather(stream)


def _xlsx(stream: io.BytesIO) -> Any:
    """A sheet may have titles and margins, so it goes the way of a text table."""
    from pandas import read_excel

    sheets = read_excel(stream, None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    return {
        name: Text(sheet.to_csv(header=False, index=False).encode())
        for name, sheet in sheets.items()
        if not sheet.empty
    }


_READERS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".npz": _npz, ".mat": _mat, ".rds": _r, ".rda": _r, ".rdata": _r, ".parquet": _parquet,
    ".pq": _parquet, ".feather": _feather, ".arrow": _feather, ".xlsx": _xlsx, ".xlsm": _xlsx,
}  # fmt: skip


def is_bnlearn(value: Any) -> bool:
    return isinstance(value, Mapping) and {"nodes", "arcs"} <= value.keys()


def _is_wanted(value: Any, is_graph: bool) -> bool:
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if len(shape) != 2:
        return isinstance(value, Text) or (is_graph and is_bnlearn(value))
    return min(shape) > 1 and (shape[0] == shape[1]) == is_graph


def load(file: Path, key: str | None, is_graph: bool) -> Any:
    """An array, a frame, a `Text`, or a network of bnlearn."""
    suffix = suffix_of(file)
    if suffix in _READERS:
        value = _READERS[suffix](io.BytesIO(read_bytes(file)))
    else:
        value = _npy(file) if suffix == ".npy" else Text(read_bytes(file))
    if not isinstance(value, Mapping) or is_bnlearn(value):
        if key is not None:
            raise ValueError(f"key={key!r} would be ignored, since the file holds just one thing")
        return value
    fitting = [name for name in value if len(value) == 1 or _is_wanted(value[name], is_graph)]
    if key not in value and (key is not None or len(fitting) != 1):
        wanted = "graph" if is_graph else "data"
        raise ValueError(
            f"it holds {list_names(list(map(str, value))) or 'nothing'}; say which is the {wanted} "
            f"with key= (--{wanted}-key)"
        )
    return _named_by_siblings(value[fitting[0] if key is None else key], value, is_graph)


def _named_by_siblings(array: Any, siblings: Mapping[str, Any], is_graph: bool) -> Any:
    """NumPy's and MATLAB's files keep an array's names in another array."""
    if type(array) is not np.ndarray or array.ndim != 2:
        return array
    for title in filter(_NAMES_TITLE.fullmatch, siblings):
        if siblings[title] is None:
            raise ValueError(f"its array {title!r} is pickled; save it with .astype(str)")
        cells = [np.squeeze(cell).tolist() for cell in np.ravel(siblings[title])]
        if len(cells) == array.shape[1] and all(isinstance(cell, str) for cell in cells):
            names = as_names(title, [cell.rstrip() for cell in cells])
            return with_names(array, (names if is_graph else None, names))
    return array


def holds_several(file: Path) -> bool:
    if suffix_of(file) not in (".npz", ".mat", ".rda", ".rdata", ".xlsx"):
        return False
    value = _READERS[suffix_of(file)](io.BytesIO(read_bytes(file)))
    return isinstance(value, Mapping) and len(value) > 1


def is_sheet(file: Path) -> bool:
    return _READERS.get(suffix_of(file)) is _xlsx
