"""The results file: CSV that grows by whole rows."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from .._files.labels import write_rows
from .._files.paths import PathLike, reading, replacing
from .columns import (
    COLUMNS,
    FORMAT_VERSION,
    REQUIRED_COLUMNS,
    SETTING_DEFAULTS,
    Row,
)

_HEADER = (",".join(COLUMNS) + "\n").encode()
_MOST_HEADER_BYTES = 100_000


def _cells(line: bytes) -> list[str]:
    if len(line) > csv.field_size_limit():  # A saved estimate can be long.
        csv.field_size_limit(len(line))
    try:
        return next(csv.reader([line.decode("utf-8-sig", errors="surrogateescape")]), [])
    except csv.Error:
        return []


def encode(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    write_rows(text, map(list, rows))
    return text.getvalue().encode(errors="surrogateescape")


class Reader:
    """The whole rows of a file, each once. A last line that was cut short is no row."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        first = file.readline(_MOST_HEADER_BYTES)
        is_torn = _HEADER.startswith(first) and first != _HEADER
        self.columns = list(COLUMNS) if is_torn else _cells(first)
        if not set(REQUIRED_COLUMNS) <= set(self.columns):
            raise ValueError(f"this is not a results file of format_version {FORMAT_VERSION}")
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("two of its columns have the same name")
        #: How much of what has been read is sound, and what must follow that before a new row.
        self.n_sound_bytes = 0 if is_torn else len(first)
        self.missing = _HEADER if is_torn else b"" if first.endswith(b"\n") else b"\n"
        self.run_ids: set[str] = set()

    def lines(self) -> Iterator[tuple[bytes, list[str]]]:
        run_id, version = self.columns.index("run_id"), self.columns.index("format_version")
        for number, line in enumerate(self._file, 2):
            cells, is_ended = _cells(line), line.endswith(b"\n")
            is_row = len(cells) == len(self.columns) and cells[version] == str(FORMAT_VERSION)
            if not is_ended and not (is_row and self.columns[-1] == "format_version"):
                return
            # Joining two files repeats the header.
            if not is_row and any(cells) and cells != self.columns:
                raise ValueError(
                    f"row {number} is damaged, or is not of format_version {FORMAT_VERSION}"
                )
            self.n_sound_bytes += len(line)
            self.missing = b"" if is_ended else b"\n"
            if is_row and cells[run_id] not in self.run_ids:
                self.run_ids.add(cells[run_id])
                yield line, cells

    def __iter__(self) -> Iterator[Row]:
        return (dict(zip(self.columns, cells, strict=True)) for _, cells in self.lines())


@contextmanager
def locked(path: PathLike) -> Iterator[None]:
    """Hold the file for one sweep. The lock is beside it, since editors replace the file itself."""
    import filelock

    name = os.path.realpath(path)
    if not os.path.isdir(os.path.dirname(name)):
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    if os.path.exists(name) and not os.path.isfile(name):
        raise ValueError(f"{path} is not a plain file, so results cannot be read back from it")
    lock: filelock.BaseFileLock = filelock.FileLock(
        f"{name}.lock", timeout=0, fallback_to_soft=False
    )
    try:
        try:
            lock.acquire()
        except OSError as error:
            if isinstance(error, (filelock.Timeout, PermissionError)):
                raise
            # File systems refuse flock in several ways, of which filelock knows one.
            Path(lock.lock_file).unlink(missing_ok=True)
            lock = filelock.SoftFileLock(f"{name}.held", timeout=0)
            lock.acquire()
    except filelock.Timeout:
        raise ValueError(
            f"{path}: another benchmark is writing to it, and holds {lock.lock_file}"
        ) from None
    try:
        yield
    finally:
        if not isinstance(lock, filelock.SoftFileLock):
            with suppress(OSError):
                os.unlink(lock.lock_file)
        lock.release()


def _state(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns


class ResultsFile:
    """Others may edit or replace the file at any time, so it is opened anew for each addition."""

    def __init__(self, path: PathLike, own_columns: Iterable[str] = ()) -> None:
        self.path = Path(path)
        self._needed = [*COLUMNS, *own_columns]
        #: The runs that it held when it was last read.
        self.done: set[str] = set()
        self._columns = list(COLUMNS)
        self._left_as: tuple[int, int, int] | None = None

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        self.path.open("ab").close()
        with reading(self.path), self.path.open("rb") as file:
            yield Reader(file)

    def columns(self) -> list[str]:
        with self._reader() as reader:
            return reader.columns

    def rows(self) -> Iterator[Row]:
        with self._reader() as reader:
            yield from reader
        self.done = reader.run_ids

    def read(self) -> None:
        for _ in self.rows():
            pass

    def rewrite(self, change: Callable[[Iterator[Row]], Iterable[Row]]) -> None:
        """Replace the rows, all at once, and add the columns that the file is too old to have."""
        # Windows cannot replace an open file, so the reader closes first.
        with replacing(self.path) as draft, self._reader() as reader, draft.open("wb") as file:
            columns = [
                name
                for name in dict.fromkeys([*reader.columns, *self._needed])
                if name != "format_version"
            ]
            columns.append("format_version")
            file.write(encode([columns]))
            for row in change(SETTING_DEFAULTS | row for row in reader):
                file.write(encode([map(row.get, columns)]))
            file.flush()
            os.fsync(file.fileno())

    def _make_ready(self) -> None:
        """Drop the torn end that a kill or a full disk may have left."""
        with self._reader() as reader:
            for _ in reader.lines():
                pass
        if not set(self._needed) <= set(reader.columns):
            self.rewrite(lambda rows: rows)
            return self._make_ready()
        self._columns = reader.columns
        if reader.missing or self.path.stat().st_size > reader.n_sound_bytes:
            with self.path.open("ab") as file:
                file.truncate(reader.n_sound_bytes)
                file.write(reader.missing)
        return None

    def _is_as_left(self) -> bool:
        return self.path.exists() and _state(self.path.stat()) == self._left_as

    def add(self, rows: Iterable[Row]) -> None:
        try:
            if not self._is_as_left():
                self._make_ready()
            with self.path.open("ab") as file:
                file.write(encode(map(row.get, self._columns) for row in rows))
                file.flush()
                self._left_as = _state(os.fstat(file.fileno()))
        except OSError as error:
            raise OSError(
                f"cannot write to {self.path}: {error.strerror or error}; the same command resumes"
            ) from error

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())
