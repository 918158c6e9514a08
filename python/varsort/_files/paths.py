"""Errors that name their file, and output that is written whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[Path]:
    """Whatever a reader raises for a bad file becomes a ValueError that names it."""
    file = Path(path)
    try:
        yield file
    except (MemoryError, ImportError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:
        raise ValueError(f"{file}: {error}") from error


def read_toml(path: PathLike) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    with reading(path) as file:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` only if no error follows."""
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder, so it cannot be written")
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device cannot be replaced.
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    draft = target.with_name(f".varsort-{uuid.uuid4().hex}{Path(path).suffix.lower()}")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def digest_of_file(path: PathLike) -> str:
    import hashlib

    digest = hashlib.blake2b(digest_size=8)
    with open(path, "rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
