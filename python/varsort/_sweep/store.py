"""The results file: CSV that grows by whole rows, and is never rewritten."""

from __future__ import annotations

import csv
import fcntl
import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .._files.paths import PathLike, reading
from .._files.table import protect, unprotect, write_rows
from .._report.text import printable
from .grid import SORTABILITIES, Item, Plan
from .runner import METRICS, Figures

FORMAT_VERSION = 1
SETTING_COLUMNS = (
    "kind", "n_nodes", "edges_per_node", "mechanism", "weights_low", "weights_high", "noise",
    "noise_std_low", "noise_std_high", "scaling", "n_samples", "base_seed",
)  # fmt: skip
_FIGURES = (
    *SORTABILITIES,
    *METRICS,
    "n_estimated_edges",
    "seconds",
    "status",
    "message",
    "version",
)
# The version comes last, so that a row which has it is whole.
COLUMNS = (
    *SETTING_COLUMNS, "repetition", "seed", "data", "learner", "learner_spec", "time_limit",
    *_FIGURES, "run_id", "format_version",
)  # fmt: skip
_TEXT_COLUMNS = ("learner", "learner_spec", "message")
_HEADER = (",".join(COLUMNS) + "\n").encode()
_MOST_MESSAGE = 1000


def _cell_text(text: str) -> str:
    return protect(printable(text))


def as_row(item: Item, figures: Figures, plan: Plan) -> list[Any]:
    setting, repetition, seed = item.cell
    learner = None if item.learner is None else plan.learners[item.learner]
    figures = figures | {"message": _cell_text(figures["message"][:_MOST_MESSAGE])}
    return [
        *setting[:4], *setting.weights, setting.noise, *setting.noise_std, *setting[7:],
        repetition, seed, item.data,
        *((_cell_text(learner.label), _cell_text(learner.spec)) if learner else ("", "")),
        plan.time_limit, *map(figures.get, _FIGURES), item.run_id, FORMAT_VERSION,
    ]  # fmt: skip


def _whole_rows(lines: Iterable[bytes]) -> Iterable[tuple[bytes, list[str] | None]]:
    """Each line after the header, and its cells. A last line that was cut short has none."""
    for number, line in enumerate(lines, 2):
        cells = next(csv.reader([line.decode(errors="replace")]), [])
        if len(cells) == len(COLUMNS) and cells[-1] == str(FORMAT_VERSION):
            yield line, cells
        elif line.endswith(b"\n") and line.strip():
            raise ValueError(
                f"row {number} is damaged, or is not of format_version {FORMAT_VERSION}"
            )
        else:
            yield line, None


def _check_header(line: bytes) -> None:
    if next(csv.reader([line.decode("utf-8-sig", errors="replace")]), []) != list(COLUMNS):
        raise ValueError(f"this is not a results file of format_version {FORMAT_VERSION}")


class ResultsFile:
    """Open for adding rows, by one process at a time. Nothing is written until `start`."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(path)
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        self.done: set[str] = set()
        self._n_sound_bytes, self._missing = 0, _HEADER
        try:
            with reading(path), open(self._descriptor, "rb", closefd=False) as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise ValueError("another benchmark is writing to it") from None
                self._scan(file)
        except BaseException:
            os.close(self._descriptor)
            raise

    def _scan(self, file: io.BufferedReader) -> None:
        last = file.readline(2 * len(_HEADER))
        if _HEADER.startswith(last) and last != _HEADER:
            return
        _check_header(last)
        self._n_sound_bytes = len(last)
        for line, cells in _whole_rows(file):
            if cells is not None or line.endswith(b"\n"):
                self._n_sound_bytes += len(line)
                last = line
            if cells is not None:
                self.done.add(cells[-2])
        self._missing = b"" if last.endswith(b"\n") else b"\n"

    def start(self) -> None:
        """Drop the torn end that a kill or a full disk may have left."""
        if os.fstat(self._descriptor).st_size > self._n_sound_bytes:
            os.ftruncate(self._descriptor, self._n_sound_bytes)
        self._write(self._missing)

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._descriptor, data) :]
        except OSError as error:
            raise OSError(
                f"cannot write to {self._path}: {error.strerror}; the same command resumes"
            ) from error

    def add(self, rows: Iterable[list[Any]]) -> None:
        text = io.StringIO()
        write_rows(text, rows)
        self._write(text.getvalue().encode())

    def close(self) -> None:
        try:
            os.fsync(self._descriptor)
        finally:
            os.close(self._descriptor)


def read_results(path: PathLike) -> Any:
    """Open a benchmark's results as a ``pandas.DataFrame``, even while it runs."""
    import pyarrow
    import pyarrow.csv

    with reading(path) as file, file.open("rb") as lines:
        header = lines.readline(2 * len(_HEADER))
        _check_header(header)
        whole = header + b"".join(line for line, cells in _whole_rows(lines) if cells)
        text = dict.fromkeys([*_TEXT_COLUMNS, "version"], pyarrow.string())
        numbers = dict.fromkeys(["time_limit", *_FIGURES[:-3]], pyarrow.float64())
        options = pyarrow.csv.ConvertOptions(column_types=text | numbers)
        frame = pyarrow.csv.read_csv(io.BytesIO(whole), convert_options=options).to_pandas()
    for column in _TEXT_COLUMNS:
        cells = frame[column]
        frame[column] = cells.map({cell: unprotect(cell) for cell in set(cells)})
    return frame
