"""Where data sets come from."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from .. import _core
from .._arguments import as_integer, as_range, as_real
from .._data import without_text
from .._graph import Graph, wrap
from .._graph.inputs import read_parts
from .._run import Run
from .._simulate import balanced_settings, random_dag, random_model, simulate
from .._sortability import pair_up
from .data_set import DataSet
from .describe import digest


def _as_name(argument: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{argument} must be a name or a list of names, got {value!r}")
    return value


class Setting(NamedTuple):
    """One choice in a simulation. Its name is that of `simulate`'s argument."""

    default: Any
    read: Callable[[str, Any], Any]
    #: Whether it is an option of `random_model`.
    is_model_option: bool = False

    @property
    def is_range(self) -> bool:
        return self.read is as_range


SETTINGS = {
    "kind": Setting("er", _as_name),
    "n_nodes": Setting(50, as_integer),
    "edges_per_node": Setting(2.0, as_real),
    "mechanism": Setting("linear", _as_name, is_model_option=True),
    "weights": Setting((0.5, 2.0), as_range, is_model_option=True),
    "noise": Setting("gauss", _as_name, is_model_option=True),
    "noise_std": Setting((1.0, 1.0), as_range, is_model_option=True),
    "scaling": Setting("raw", _as_name, is_model_option=True),
    "n_samples": Setting(1000, as_integer),
    "seed": Setting(0, as_integer),
}
# Stored seeds come from these values in this order, so the list never changes. Any other setting
# enters a seed by name, and only where it is not at its default.
_ALWAYS_IN_SEED = (
    "kind", "n_nodes", "edges_per_node", "mechanism", "weights", "noise", "noise_std", "scaling",
    "n_samples", "seed",
)  # fmt: skip


def setting_columns(values: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as columns of a results file, where "seed" is each data set's own."""
    columns = {}
    for name, value in values.items():
        if SETTINGS[name].is_range:
            columns[f"{name}_low"], columns[f"{name}_high"] = value
        else:
            columns["base_seed" if name == "seed" else name] = value
    return columns


def default_settings() -> dict[str, Any]:
    return {name: setting.default for name, setting in SETTINGS.items()}


class Simulation:
    """One of our simulators, with a value for each setting.

    Of a source, a sweep needs equality, `key`, `columns`, `seed_of` and `load`.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = default_settings() | dict(settings)
        if self.settings["kind"] == "chain":
            self.settings["edges_per_node"] = 1.0
        parts = [self.settings[name] for name in _ALWAYS_IN_SEED]
        others = {
            name: value
            for name, value in self.settings.items()
            if name not in _ALWAYS_IN_SEED and value != SETTINGS[name].default
        }
        #: Tells it from every other source.
        self.key = json.dumps([*parts, others] if others else parts, sort_keys=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Simulation) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @cached_property
    def columns(self) -> dict[str, Any]:
        return setting_columns(self.settings)

    def seed_of(self, repetition: int) -> int:
        # 48 bits survive R's and a spreadsheet's doubles.
        return int(digest(f"{self.key} {repetition}", 6), 16)

    def load(self, seed: int) -> DataSet:
        options: dict[str, Any] = self.settings | {"seed": seed}
        X, graph = simulate(**options, n_threads=1)
        return DataSet(X, graph._parts.core, None, seed)


def given_pair(X: Any, graph: Any, seed: int, run: Run) -> tuple[DataSet, _core.Moments]:
    """The user's own data and truth, and the moments that all work on them shares."""
    graph = wrap(*read_parts("graph", graph))
    X = without_text(X, graph.names)
    moments, truth, names = pair_up(X, graph, run)
    return DataSet(X, truth, names, seed, moments), moments


def check_simulations(simulations: Iterable[Simulation]) -> None:
    """Try each kind of graph once, and each kind of model on one edge."""
    edge, tried = Graph.from_edges([(0, 1)], 2), set[Any]()
    for settings in (simulation.settings for simulation in simulations):
        if settings["n_samples"] < 3:
            raise ValueError(f"n_samples must be at least 3, got {settings['n_samples']}")
        _core.require_sample_fits(settings["n_samples"], settings["n_nodes"])
        graph = {name: settings[name] for name in ("n_nodes", "edges_per_node", "kind")}
        model = {name: value for name, value in settings.items() if SETTINGS[name].is_model_option}
        if settings["kind"] == "balanced":
            options = balanced_settings(settings["edges_per_node"], settings["n_samples"], 0, model)
            _core.require_balanceable(settings["n_nodes"], **options)
            continue
        if str(graph) not in tried:
            random_dag(**graph)
        if str(model) not in tried:
            try:
                random_model(edge, **model)
            except ValueError as error:
                raise ValueError(f"for {model}: {error}") from error
        tried |= {str(graph), str(model)}
