"""The data sets of a suite: pairs in memory, files, or the draws of a user's simulator."""

from __future__ import annotations

import copy
import inspect
import os
import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._files.suites import (
    READ_OPTIONS,
    Files,
    files_among,
    files_in_folder,
    files_in_list,
    listed_files,
)
from .describe import digest
from .learners import is_learner, load_callable
from .run import seeded_globals

_FORMS = "(X, graph) pairs, a function of seed that returns one, a folder, or a TOML file"


class Loaded(NamedTuple):
    X: Any
    graph: Any
    #: What reading the data left out.
    notes: list[str]


class SuiteSource(Protocol):
    @property
    def name(self) -> str: ...

    def load(self, seed: int) -> Loaded: ...


class InMemory(NamedTuple):
    name: str
    X: Any
    graph: Any

    def load(self, seed: int) -> Loaded:
        return Loaded(self.X, self.graph, [])


def read_truth(path: Path, options: Mapping[str, Any], nodes: Any = None) -> Any:
    from .._files.graphs import read_graph

    return read_graph(
        path,
        nodes=nodes,
        convention=options.get("convention"),
        header=options.get("graph_header"),
        first_node=options.get("first_node"),
        decimal=options.get("decimal"),
        key=options.get("graph_key"),
    )


class OnDisk(Files):
    def load(self, seed: int) -> Loaded:
        from .._files.data import as_layout, load_data, nodes_of

        option = self.options.get
        layout = as_layout(option("header"), option("index_col"), option("decimal"))
        X, notes = load_data(self.data, layout, option("data_key"))
        return Loaded(X, read_truth(self.graph, self.options, nodes_of(X)), notes)


class Simulated:
    """One draw of a user's function, or of "module:function"."""

    def __init__(
        self, name: str, simulator: Any, arguments: Mapping[str, Any] | None = None
    ) -> None:
        self.name = name
        self._call: tuple[Any, Mapping[str, Any] | None] | None = simulator, arguments
        self._pickled = b""

    def load(self, seed: int) -> Loaded:
        simulator, arguments = self._call or pickle.loads(self._pickled)
        function = _as_function(simulator)
        # Many simulators draw from NumPy's global generator.
        with seeded_globals(seed, []):
            if arguments is not None:
                pair = function(seed=seed, **copy.deepcopy(arguments))
            else:
                pair = function(seed=seed) if _takes_keyword(function) else function(seed)
        if not _is_pair(pair):
            found = f"{len(pair)} values" if isinstance(pair, tuple) else type(pair).__name__
            raise TypeError(f"the simulator must return (X, graph), got {found}")
        return Loaded(pair[0], pair[1], [])

    def __getstate__(self) -> dict[str, Any]:
        """It stays pickled on its way through a process that may not find the user's modules."""
        import cloudpickle

        self._pickled = self._pickled or cloudpickle.dumps(self._call)
        return vars(self) | {"_call": None}


def _as_function(simulator: Any) -> Any:
    return load_callable(simulator, "simulator") if isinstance(simulator, str) else simulator


def _takes_keyword(function: Any) -> bool:
    """Raises if it cannot be called with a seed alone."""
    signature = inspect.signature(function)
    try:
        signature.bind(seed=0)
    except TypeError:
        try:
            signature.bind(0)
        except TypeError as error:
            raise TypeError(f"a simulator is called with a seed alone: {error}") from None
        return False
    return True


def _is_pair(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and len(value) == 2


def seed_of(seed: int, number: int) -> int:
    """The seed of a suite's data set. Many generators refuse more than 31 bits."""
    return int(digest(f"suite {seed} {number}", 4), 16) >> 1


def _from_pairs(pairs: Any, options: Mapping[str, Any], folder: Path) -> list[SuiteSource]:
    if not isinstance(pairs, Iterable) or isinstance(pairs, np.ndarray):
        raise TypeError(f"source must be {_FORMS}, got {type(pairs).__name__}")
    items = list(pairs.items() if isinstance(pairs, Mapping) else enumerate(pairs))
    if items and not isinstance(pairs, Mapping) and all(is_path(one) for _, one in items):
        return [OnDisk(*one) for one in files_among([folder / one for _, one in items], options)]
    sources: list[SuiteSource] = []
    firsts = Counter(str(one[0]) for _, one in items if _is_pair(one) and is_path(one[0]))
    for number, (name, pair) in enumerate(items, 1):
        if isinstance(pair, dict):
            entry = {"name": name} | pair if isinstance(pairs, Mapping) else pair
            sources.append(OnDisk(*listed_files(entry, number, folder, options)))
        elif not _is_pair(pair):
            raise TypeError(
                f"source must be {_FORMS}, but its item {name!r} is no pair; "
                "for one data set, use audit(X, graph) or [(X, graph)]"
            )
        elif all(map(is_path, pair)):
            is_plain = not isinstance(pairs, Mapping) and firsts[str(pair[0])] == 1
            sources.append(
                OnDisk(
                    str(pair[0] if is_plain else name), folder / pair[0], folder / pair[1], options
                )
            )
        else:
            sources.append(InMemory(str(name), *pair))
    return sources


def is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def _from_path(path: Path, options: Mapping[str, Any]) -> list[SuiteSource]:
    if not path.exists():
        raise FileNotFoundError(f"there is no folder or file {path}")
    if not path.is_dir() and path.suffix.lower() != ".toml":
        raise ValueError(f"{path} is neither a folder nor a TOML file; audit takes one data set")
    return [
        OnDisk(*files)
        for files in (files_in_folder if path.is_dir() else files_in_list)(path, options)
    ]


def is_simulator(source: Any) -> bool:
    is_named = isinstance(source, str) and ":" in source and is_learner(source)
    return callable(source) or (is_named and not os.path.exists(source))


def check_read_options(options: Mapping[str, Any]) -> None:
    if not isinstance(options, Mapping):
        raise TypeError(f"read_options must be a table, got {options!r}")
    if unknown := options.keys() - READ_OPTIONS:
        raise ValueError(
            f"read_options has {min(unknown)!r}; its keys are {', '.join(READ_OPTIONS)}"
        )


def suite_sources(
    source: Any, repetitions: int, seed: int, options: Mapping[str, Any]
) -> list[SuiteSource]:
    """`options` are for reading files."""
    check_read_options(options)
    if is_simulator(source):
        _takes_keyword(_as_function(source))
        return [Simulated(f"seed {seed_of(seed, number)}", source) for number in range(repetitions)]
    return given_sources(source, options, Path())


def given_sources(source: Any, options: Mapping[str, Any], folder: Path) -> list[SuiteSource]:
    """Data sets that exist already. Relative paths start from `folder`."""
    if is_path(source):
        sources = _from_path(folder / source, options)
    else:
        sources = _from_pairs(source, options, folder)
    if not sources:
        raise ValueError("the suite has no data set")
    if len(names := {one.name for one in sources}) < len(sources):
        repeated = next(name for name in names if sum(one.name == name for one in sources) > 1)
        raise ValueError(
            f"the suite has {repeated!r} more than once; give each data set a name of its own"
        )
    return sources
