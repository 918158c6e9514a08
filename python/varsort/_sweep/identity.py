"""What tells a learner from another, and from its own earlier versions, in a results file.

The rule is that a learner is everything that it is made of. That is its pickle, in which the user's
own functions, classes and modules stand by value, and the files that they import or name. An
installed package stands by its name, and its version is recorded beside the rows.
"""

from __future__ import annotations

import copyreg
import dis
import io
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .. import __version__
from .._evaluate.describe import brief, describe, digest
from .._evaluate.learners import Learner
from .._graph.frames import comes_from
from .modules import Imports, unlike_file

#: In a spec, this comes before the digest of the user's code.
CODE_MARK = "@"
_SCRIPT_SUFFIXES = (".py", ".r", ".jl", ".sh", ".toml", ".yaml", ".yml", ".json", ".ini", ".cfg")
# Each run seeds these, so their state is no part of a learner.
_GLOBAL_GENERATORS = (random.random.__self__, np.random.rand.__self__)  # type: ignore[attr-defined]
# Python keeps these in a class for itself.
_BOOKKEEPING = {
    "__doc__",
    "__dict__",
    "__weakref__",
    "__module__",
    "__slotnames__",
    "__firstlineno__",
    "__annotate_func__",
    "__annotations_cache__",
}


class Identity(NamedTuple):
    spec: str
    #: varsort's, and then those of the packages that the learner uses.
    version: str
    #: The digest of each of the user's modules, for workers to check their own against.
    modules: dict[str, str]
    #: The constants that are not as their files have them.
    drift: list[str]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _Recorder(pickle.Pickler):
    """Pickles for a digest: the bytes are the same in every process, and cannot be loaded."""

    def __init__(self, stream: io.BytesIO, imports: Imports) -> None:
        super().__init__(stream, protocol=4)
        self._imports = imports
        self._numbers: dict[int, int] = {}
        self._definitions: list[Any] = []
        self.file_names: set[str] = set()

    def record(self, value: Any) -> None:
        self.dump(value)
        # The list grows as it is read.
        for definition in self._definitions:
            self.dump(self._contents(definition))

    def _contents(self, definition: Any) -> Any:
        if isinstance(definition, ModuleType):
            return {name: part for name, part in vars(definition).items() if name[:2] != "__"}
        if isinstance(definition, type):
            parts = {
                name: part for name, part in vars(definition).items() if name not in _BOOKKEEPING
            }
            return definition.__name__, definition.__bases__, parts
        names, module = [], ""
        for step in _instructions(definition.__code__):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval[:2] != "__":
                names.append(step.argval)
            elif step.opname == "IMPORT_NAME":
                self._imports.add(module := step.argval)
            elif step.opname == "IMPORT_FROM":
                self._imports.add(f"{module}.{step.argval}")
        used = {name: definition.__globals__.get(name) for name in names}
        defaults = definition.__defaults__, definition.__kwdefaults__
        return definition.__code__, defaults, _closure(definition), vars(definition), used

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, (str, PurePath)):
            words = [str(value), *str(value)[:1000].split()]  # It may be a command.
            self.file_names.update(
                word for word in words if word.lower().endswith(_SCRIPT_SUFFIXES)
            )
            # Pickles tell equal strings apart by their addresses.
            return sys.intern(value) if type(value) is str else None
        if type(value) in (set, frozenset):
            return sorted(value, key=describe)
        if isinstance(value, CodeType):
            return [value.co_code, list(value.co_consts), list(value.co_names + value.co_varnames)]
        if not isinstance(value, (FunctionType, type, ModuleType)):
            return "generator" if any(value is one for one in _GLOBAL_GENERATORS) else None
        if isinstance(value, FunctionType):
            home = value.__globals__.get("__name__")
        else:
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
        if self._imports.add(str(home)):
            if id(value) not in self._numbers:
                self._numbers[id(value)] = len(self._definitions)
                self._definitions.append(value)
            return self._numbers[id(value)]
        if not isinstance(value, FunctionType):
            return value.__name__
        # A package's decorator or factory may hold the user's function.
        is_made = "<locals>" in value.__qualname__
        return [value.__name__, _closure(value) if is_made else vars(value).get("__wrapped__")]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, (type, FunctionType)):
            return NotImplemented
        if comes_from(value, "numba") and hasattr(value, "py_func"):  # Its pickle has a random id.
            return tuple, ([value.py_func],)
        if isinstance(value, (classmethod, staticmethod)):
            return tuple, ([value.__func__],)
        if isinstance(value, property):
            return tuple, ([value.fget, value.fset, value.fdel],)
        if type(value) is type(vars(type)):  # A read-only view of a dict.
            return dict, (dict(value),)
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            reduced: Any = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:  # A lock or an open file has no value to record.
            reduced = ""
        if isinstance(reduced, str):  # A decorated function is pickled by its name alone.
            return tuple, ([type(value), reduced, getattr(value, "__wrapped__", None)],)
        if len(reduced) > 2 and type(reduced[2]) is dict:
            # What has merely been looked at is no change.
            state = {
                name: part
                for name, part in reduced[2].items()
                if not isinstance(getattr(type(value), str(name), None), cached_property)
            }
            return *reduced[:2], state, *reduced[3:]
        return reduced


def _closure(function: FunctionType) -> list[Any]:
    values = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is not set yet.
            values.append(cell.cell_contents)
    return values


def _named_files(names: set[str], folders: list[Path]) -> list[str]:
    paths = {folder / name for name in names for folder in folders}
    digests = set()
    for path in paths:
        with suppress(OSError, ValueError):
            digests.add(digest(path.read_bytes(), 8))
    return sorted(digests)


def identify(learner: Learner) -> Identity:
    imports, target, unread = Imports(), learner.target, list[Any]()
    options = describe(learner.options, unread)
    is_ours = isinstance(target, FunctionType) and not (
        imports.add(target.__globals__.get("__name__", ""))
        or imports.packages
        or target.__closure__
    )
    if learner.entry is not None:
        name = learner.source
        imports.add((learner.entry.wraps or "varsort").partition(":")[0])
    else:
        name = describe(getattr(target, "func", target))
    drift: list[str] = []
    if unread or (learner.entry is None and not is_ours):
        stream = io.BytesIO()
        recorder = _Recorder(stream, imports)
        recorder.record([learner.source if learner.entry else target, learner.options])
        drift = [found for name in imports.digests for found in unlike_file(name)]
        files = _named_files(
            recorder.file_names, [Path(), Path(sys.argv[0]).parent, *imports.folders]
        )
        parts = [digest(stream.getvalue(), 16), *files, *sorted(imports.digests.values()), *drift]
        name = f"{name[:100]}{CODE_MARK}{digest(' '.join(parts + imports.local_builds()), 8)}"
    spec = brief(f"{name} {options}" if learner.options else name, 200)
    return Identity(spec, "; ".join([__version__, *imports.versions()]), imports.digests, drift)
