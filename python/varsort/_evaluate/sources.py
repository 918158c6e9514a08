"""Where data sets come from."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from .. import _core
from .._arguments import as_integer, as_range, as_real
from .._data import are_several, without_text
from .._data.series import stack
from .._graph import Graph, wrap
from .._graph.inputs import read_parts
from .._graph.lagged_inputs import find_lagged, read_lagged
from .._run import Run
from .._simulate import balanced_settings, random_dag, random_model, simulate
from .._simulate.series import simulate_series
from .._sortability import pair_series, pair_up
from .data_set import DataSet, Lags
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
    # Above 0, the data are a time series from `simulate_series`.
    "max_lag": Setting(0, as_integer),
    "lagged_edges_per_node": Setting(1.0, as_real),
}
_OF_SERIES = ("max_lag", "lagged_edges_per_node")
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


class Source:
    """One setting of a sweep, from which each repetition loads a data set."""

    #: The first tells it from every other source. Sources with the same second share their seeds.
    key: str
    seed_key: str
    #: By column of a results file.
    settings: dict[str, Any]
    #: For a source of the user's: its name, that of one data set in it, and what it is made of.
    label = dataset = spec = ""
    #: Where these are known before it is loaded.
    n_nodes: int | None = None
    mechanism: str | None = None
    default_repetitions = 10
    # 48 bits survive R's and a spreadsheet's doubles.
    seed_bits = 48

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def seed_of(self, repetition: int) -> int:
        return int(digest(f"{self.seed_key} {repetition}", 6), 16) >> (48 - self.seed_bits)

    def load(self, seed: int) -> DataSet:
        raise NotImplementedError


def _key_of(settings: Mapping[str, Any]) -> str:
    parts = [settings[name] for name in _ALWAYS_IN_SEED]
    others = {
        name: value
        for name, value in settings.items()
        if name not in _ALWAYS_IN_SEED and value != SETTINGS[name].default
    }
    return json.dumps([*parts, others] if others else parts, sort_keys=True)


class Simulation(Source):
    """One of our simulators. Those that differ only in `shared` settings draw the same graphs."""

    def __init__(self, settings: Mapping[str, Any], shared: tuple[str, ...] = ()) -> None:
        self.options = default_settings() | dict(settings)
        if self.options["max_lag"] and "weights" not in settings:
            self.options["weights"] = (simulate_series.__kwdefaults__ or {})["weights"]
        if not self.options["max_lag"]:
            self.options["lagged_edges_per_node"] = SETTINGS["lagged_edges_per_node"].default
        if self.options["kind"] == "chain":
            self.options["edges_per_node"] = 1.0
        self.key = self.seed_key = _key_of(self.options)
        if shared:
            self.seed_key = _key_of(self.options | {key: None for key in shared if key in SETTINGS})
            self.key += self.seed_key
        self.settings = setting_columns(self.options)
        self.n_nodes, self.mechanism = self.options["n_nodes"], self.options["mechanism"]

    def load(self, seed: int) -> DataSet:
        options: dict[str, Any] = self.options | {"seed": seed, "n_threads": 1}
        if not options["max_lag"]:
            X, graph = simulate(**{key: options[key] for key in options if key not in _OF_SERIES})
            return DataSet(X, graph._parts.core, None, seed)
        for name in "mechanism", "scaling":
            if (value := options.pop(name)) != SETTINGS[name].default:
                raise ValueError(f"a time series is linear and raw, so {name} cannot be {value!r}")
        X, lagged = simulate_series(n_steps=options.pop("n_samples"), **options)
        whole = lagged._lagged.core
        return DataSet(X, whole.summary("all"), None, seed, None, Lags(whole, options["max_lag"]))


def given_pair(
    X: Any, graph: Any, seed: int, run: Run, max_lag: int | None = None
) -> tuple[DataSet, _core.Moments]:
    """The user's own data and truth, and the moments that all work on them shares.

    They are a time series if the graph shows it, or if `max_lag` is given.
    """
    lagged = find_lagged("graph", graph) if max_lag is None else read_lagged("graph", graph)
    if lagged is None and are_several(X):
        raise ValueError(
            "X is a list of time series, but the graph has no lags; give it as LaggedGraph(graph)"
        )
    if lagged is not None:
        given = without_text(X, lagged.names)
        X, lengths, stretches = stack(given)
        moments, whole, names = pair_series(given, lagged, max_lag, run)
        lags = Lags(whole, moments.max_lag, lengths, stretches)
        return DataSet(X, whole.summary("all"), names, seed, moments, lags), moments
    graph = wrap(*read_parts("graph", graph))
    X = without_text(X, graph.names)
    moments, truth, names = pair_up(X, graph, run)
    return DataSet(X, truth, names, seed, moments), moments


def _check_size(n_samples: int, n_nodes: int) -> None:
    if n_samples < 3:
        raise ValueError(f"n_samples must be at least 3, got {n_samples}")
    _core.require_sample_fits(n_samples, n_nodes)


def check_model(options: Mapping[str, Any], n_samples: int, n_nodes: int) -> None:
    """Try a kind of model on one edge."""
    _check_size(n_samples, n_nodes)
    try:
        random_model(Graph.from_edges([(0, 1)], 2), **options)
    except ValueError as error:
        raise ValueError(f"for {options}: {error}") from error


def check_simulations(simulations: Iterable[Simulation]) -> None:
    """Try each kind of graph once, and each kind of model."""
    tried = set[str]()
    for simulation in simulations:
        settings = simulation.options
        _check_size(settings["n_samples"], settings["n_nodes"])
        graph = {name: settings[name] for name in ("n_nodes", "edges_per_node", "kind")}
        model = {name: value for name, value in settings.items() if SETTINGS[name].is_model_option}
        if settings["max_lag"]:
            trial = settings | {"n_samples": 3, "seed": 0}
            if str(trial) not in tried:
                Simulation(trial).load(0)
            tried.add(str(trial))
            continue
        if settings["kind"] == "balanced":
            options = balanced_settings(settings["edges_per_node"], settings["n_samples"], 0, model)
            _core.require_balanceable(settings["n_nodes"], **options)
            if simulation.seed_key in tried:
                raise ValueError(
                    "a balanced graph is chosen for its n_samples and noise, so share_graphs "
                    "cannot hold for it"
                )
            tried.add(simulation.seed_key)
            continue
        if str(graph) not in tried:
            random_dag(**graph)
        if str(model) not in tried:
            check_model(model, settings["n_samples"], settings["n_nodes"])
        tried |= {str(graph), str(model)}
