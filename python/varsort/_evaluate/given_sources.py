"""A sweep's sources that the user gives: a simulator, a graph, or finished data sets."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._data import Covariance, as_data
from .._files.paths import digest_of_file
from .._graph import Graph
from .._run import Run
from .._simulate import random_model
from .data_set import DataSet
from .describe import brief, describe, digest
from .sources import SETTINGS, Source, given_pair, setting_columns
from .suite_sources import InMemory, OnDisk, Simulated, SuiteSource


def as_cell(value: Any) -> Any:
    """A setting or an option, as a results file shows it."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None:
        return "None"
    return value if isinstance(value, (str, int, float)) else brief(describe(value), 60)


def _as_data_set(source: SuiteSource, seed: int) -> DataSet:
    X, graph, notes = source.load(seed)
    data_set = given_pair(X, graph, seed, Run(1))[0]
    # In a sweep each learner computes its own moments, and is timed so.
    data_set.moments = None
    data_set.notes = notes
    return data_set


class _Drawn(Source):
    """Its seeds depend on its label and its settings, and never on its code or its edges."""

    # Many generators refuse a seed of more than 31 bits.
    seed_bits = 31

    def __init__(self, label: str, settings: Mapping[str, Any], shared: tuple[str, ...]) -> None:
        described = {name: describe(value) for name, value in settings.items()}
        kept = {name: text for name, text in described.items() if name not in shared}
        self.label = label
        self.seed_key = json.dumps([type(self).__name__, label, kept, shared], sort_keys=True)
        self.key = self.seed_key + json.dumps(described, sort_keys=True)


class OwnSimulation(_Drawn):
    """A user's function, with a value for each of the grid's keys that it takes."""

    def __init__(
        self,
        label: str,
        function: Any,
        spec: str,
        settings: Mapping[str, Any],
        shared: tuple[str, ...],
    ) -> None:
        super().__init__(label, settings, shared)
        arguments = {name: value for name, value in settings.items() if name != "seed"}
        self._simulated = Simulated(label, function, arguments)
        self.spec = spec
        self.settings = {"base_seed": settings["seed"]} | {
            name: as_cell(value) for name, value in arguments.items()
        }

    def load(self, seed: int) -> DataSet:
        return _as_data_set(self._simulated, seed)


class FixedGraph(_Drawn):
    """A user's DAG, on which each repetition draws one of our models."""

    KEYS = (*(name for name, one in SETTINGS.items() if one.is_model_option), "n_samples", "seed")

    def __init__(
        self, label: str, graph: Graph, settings: Mapping[str, Any], shared: tuple[str, ...]
    ) -> None:
        values = {name: settings.get(name, SETTINGS[name].default) for name in self.KEYS}
        super().__init__(label, values, shared)
        self.graph, self.n_nodes, self.mechanism = graph, graph.n_nodes, values["mechanism"]
        self.model_options = {
            name: value for name, value in values.items() if SETTINGS[name].is_model_option
        }
        self.spec = _digest_of_graph(graph)
        self.settings = setting_columns(values) | {"n_nodes": graph.n_nodes}

    def load(self, seed: int) -> DataSet:
        model = random_model(self.graph, seed=seed, n_threads=1, **self.model_options)
        X = model.sample(self.settings["n_samples"], seed=seed, n_threads=1)
        return DataSet(X, model.graph._parts.core, model.graph.names, seed)


def _digest_of_graph(graph: Graph) -> str:
    edges = b"".join(part.tobytes() for part in graph._parts.core.edge_arrays())
    return digest(f"{graph.n_nodes} {graph.names}".encode() + edges, 8)


def _digest_of_pair(source: SuiteSource) -> str:
    if isinstance(source, OnDisk):
        files = [digest_of_file(path) for path in (source.data, source.graph)]
        return digest(describe([files, source.options]), 8)
    assert isinstance(source, InMemory)
    try:
        data_set = _as_data_set(source, 0)
        X = data_set.values("raw", 1)
        values = X.matrix if isinstance(X, Covariance) else as_data(X)[0]
    except (ValueError, TypeError):
        return "unreadable"  # Its rows will give the reason.
    parts = [describe(values), data_set.names, getattr(X, "n_samples", None)]
    lengths = "" if data_set.lags is None else f" {data_set.lags[1:]}"
    return digest(f"{parts} {describe(list(data_set.whole_truth.edge_arrays()))}{lengths}", 8)


class GivenData(Source):
    """One data set of a suite. A repetition changes only the learners' seed."""

    default_repetitions = 1

    def __init__(self, label: str, source: SuiteSource, base_seed: int) -> None:
        self._source = source
        self.label, self.dataset, self.spec = label, source.name, _digest_of_pair(source)
        self.key = self.seed_key = json.dumps(["GivenData", label, source.name, base_seed])
        self.settings = {"base_seed": base_seed}

    def load(self, seed: int) -> DataSet:
        return _as_data_set(self._source, seed)
