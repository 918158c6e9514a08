"""A sweep's results as a frame."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from typing import Any

from .._files.labels import unprotect
from .._files.paths import PathLike, reading, replacing
from .._text import printable
from .columns import (
    COLUMNS,
    FORMAT_VERSION,
    NUMBER_COLUMNS,
    PACKED_COLUMNS,
    SETTING_DEFAULTS,
    TEXT_COLUMNS,
    Extras,
    as_cells,
    cell_text,
    own_cell,
    read_own_cell,
)
from .store import Reader, encode


def _parse(content: bytes, block_size: int = 2**20) -> Any:
    import pyarrow
    import pyarrow.csv

    text = dict.fromkeys(TEXT_COLUMNS, pyarrow.string())
    numbers = dict.fromkeys(NUMBER_COLUMNS, pyarrow.float64())
    return pyarrow.csv.read_csv(
        pyarrow.BufferReader(content),
        pyarrow.csv.ReadOptions(block_size=block_size),
        convert_options=pyarrow.csv.ConvertOptions(column_types=text | numbers),
    ).to_pandas()


def _parse_if_sound(content: bytes) -> Any:
    """Most files have just one whole row on each line, and need not be read line by line."""
    with suppress(ValueError):
        frame = _parse(content)
        is_whole = content.endswith(b"\n") and len(frame) == content.count(b"\n") - 1
        if is_whole and (frame.format_version == FORMAT_VERSION).all() and frame.run_id.is_unique:
            return frame
    return None


def read_results(path: PathLike) -> Any:
    """Open a benchmark's results as a ``pandas.DataFrame``, even while it runs."""
    with reading(path) as file:
        content = file.read_bytes()
        reader = Reader(io.BytesIO(content))
        if (frame := _parse_if_sound(content)) is None:
            lines = [encode([reader.columns]), *(line for line, _ in reader.lines())]
            frame = _parse(b"".join(lines), max(2**20, 2 * max(map(len, lines))))
        return completed(_unprotected(frame))


def _setting_columns(frame: Any) -> list[str]:
    own = own_columns(frame) if "extras" in frame else Extras()
    return [*(name for name in SETTING_DEFAULTS if name in frame), *own.settings, *own.options]


def _unprotected(frame: Any) -> Any:
    frame = frame.rename(columns=unprotect)
    settings = _setting_columns(frame)
    for column in frame.columns.difference([*PACKED_COLUMNS, "run_id"]):
        if (cells := frame[column]).dtype.kind == "O":
            # Among settings, an empty cell is one that the row's source does not have.
            empty = {} if column in TEXT_COLUMNS else {"": None}
            read = read_own_cell if column in settings else str
            texts = {
                cell: read(unprotect(cell)) for cell in cells.unique() if isinstance(cell, str)
            }
            if any(cell != text for cell, text in (texts | empty).items() if cell in texts):
                frame[column] = cells.map(texts | empty)
    return frame


def write_results(results: Any, path: PathLike) -> None:
    columns = [*(column for column in results if column != "format_version"), "format_version"]
    cells = results[columns].astype(object).where(results.notna(), None)
    for column in _setting_columns(results):
        cells[column] = (
            cells[column].map(own_cell).astype(object).where(cells[column].notna(), None)
        )
    rows = (as_cells(row).values() for row in cells.to_dict("records"))
    with replacing(path) as draft:
        draft.write_bytes(encode([map(cell_text, columns), *rows]))


def completed(frame: Any) -> Any:
    """With every column of this release, and the user's beside those of their kind."""
    absent = {
        column: "" if column in TEXT_COLUMNS else SETTING_DEFAULTS.get(column, float("nan"))
        for column in COLUMNS
        if column not in frame
    }
    frame = frame.assign(**absent)
    # A frame that pandas read, or joined from several, has NaN for empty text.
    frame = frame.assign(
        **{column: frame[column].fillna("") for column in TEXT_COLUMNS if frame[column].hasnans}
    )
    if (has_none := frame.learner_family == "").any():
        frame = frame.assign(learner_family=frame.learner_family.mask(has_none, frame.learner))
    own, order = own_columns(frame), list(COLUMNS)
    for before, names in (
        ("repetition", own.settings),
        ("learner_spec", own.options),
        ("seconds", own.metrics),
    ):
        place = order.index(before)
        order[place:place] = [name for name in names if name not in COLUMNS]
    return frame[list(dict.fromkeys([*order, *frame]))]


def own_columns(frame: Any) -> Extras:
    """The settings, options and metrics of all the rows together."""
    found = list(map(Extras.read, frame.extras.unique()))

    def names(field: str) -> tuple[str, ...]:
        named = (printable(name) for one in found for name in getattr(one, field))
        return tuple(name for name in dict.fromkeys(named) if name in frame)

    return Extras(names("settings"), names("options"), dict.fromkeys(names("metrics"), ""))


def as_results(results: Any) -> Any:
    if isinstance(results, (str, os.PathLike)):
        return read_results(results)
    if not hasattr(results, "assign"):
        raise TypeError(
            "results must be the frame of varsort.benchmark, or the path of its file, "
            f"got {type(results).__name__}"
        )
    if absent := [name for name in ("learner", "data", "status", "seed") if name not in results]:
        raise ValueError(f"the results lack the columns {', '.join(absent)}")
    return completed(results)
