"""From the blocks of a grid to its sources of data."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .._arguments import as_choice, as_flag, as_integer
from .._evaluate.given_sources import FixedGraph, GivenData, OwnSimulation
from .._evaluate.learners import Learner, default_label, load_callable
from .._evaluate.sources import SETTINGS, Simulation, Source, check_model, check_simulations
from .._evaluate.suite_sources import check_read_options, given_sources, is_path, read_truth
from .._graph import Graph
from .identity import Identity, identify
from .values import argument_values, combinations, listed, setting_values

SOURCE_KEYS = ("simulator", "datasets", "graph")
_SHARED_BY_DEFAULT = ("n_samples", "noise", "noise_std", "scaling")
_GRAPH_KEYS = ("kind", "n_nodes", "edges_per_node", "seed")


def _by_label(key: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    labels = [label for label, _ in pairs]
    for label in (one for one in labels if labels.count(one) > 1):
        raise ValueError(f"{key} has two called {label!r}; give a table from labels to them")
    return dict(pairs)


def _name_of(function: Any) -> str:
    return function.rpartition(":")[2] if isinstance(function, str) else default_label(function, {})


def functions_by_label(key: str, given: Any) -> dict[str, Any]:
    """One function or "module:function", a list of them, or a table of them."""
    if isinstance(given, Mapping):
        return {str(label): one for label, one in given.items()}
    return _by_label(key, [(_name_of(one), one) for one in listed(key, given)])


def as_code(role: str, label: str, given: Any) -> Learner:
    """A user's function, in the form that tells whether it has changed and that workers load."""
    if isinstance(given, str) and ":" in given:
        load_callable(given, role)
    elif not callable(given):
        raise TypeError(f"a {role} must be a function or 'module:function', got {given!r}")
    return Learner(label, given)


class Blocks:
    """Relative paths start from `folder`. `other_keys` are those of the grid that make no data."""

    def __init__(self, grid: Mapping[str, Any], other_keys: tuple[str, ...], folder: Path) -> None:
        self._folder, self._reading = folder, grid.get("read_options", {})
        check_read_options(self._reading)
        self._shared = self._shared_keys(grid.get("share_graphs", False))
        #: The user's simulators.
        self.code: list[tuple[Learner, Identity]] = []
        #: For the sources whose block has its own.
        self.repetitions: dict[Source, Any] = {}
        top = {key: value for key, value in grid.items() if key not in other_keys}
        sources: list[Source] = []
        used: set[str] = set()
        for block in listed("blocks", grid.get("blocks", {})):
            if not isinstance(block, Mapping):
                raise TypeError(f"blocks must be tables of simulation settings, got {block!r}")
            has_source = any(key in block for key in SOURCE_KEYS)
            inherited = {key: top[key] for key in top if not (has_source and key in SOURCE_KEYS)}
            self._taken = list(SOURCE_KEYS)
            own = {key: value for key, value in block.items() if key != "repetitions"}
            found = self._read({**inherited, **own})
            sources += found
            if "repetitions" in block:
                self._taken.append("repetitions")
                self.repetitions |= dict.fromkeys(found, block["repetitions"])
            for key in block:
                as_choice("a block's key", key, dict.fromkeys(self._taken))
            used.update(self._taken)
        for key in top.keys() - used:
            if key in SETTINGS:
                raise ValueError(f"nothing in this grid takes {key}, so it would be ignored")
            as_choice("a grid's key", key, [*sorted(used), *other_keys])
        if isinstance(grid.get("share_graphs"), (list, tuple, str)):
            for key in self._shared:
                as_choice("a key of share_graphs", key, sorted(used - {*SOURCE_KEYS, *_GRAPH_KEYS}))
        elif self._shared and not used & set(self._shared):
            raise ValueError(
                f"share_graphs = true is for {', '.join(self._shared)}, which nothing here takes; "
                "give it a list of your simulator's keys"
            )
        if self._reading and not any(isinstance(one, (GivenData, FixedGraph)) for one in sources):
            raise ValueError("read_options are for the files of datasets or graph")
        self.sources = self._distinct(sources)
        check_simulations(one for one in self.sources if isinstance(one, Simulation))

    @staticmethod
    def _shared_keys(given: Any) -> tuple[str, ...]:
        if isinstance(given, (list, tuple, str)):
            return tuple(sorted(set(map(str, listed("share_graphs", given)))))
        return _SHARED_BY_DEFAULT if as_flag("share_graphs", given) else ()

    @staticmethod
    def _distinct(sources: list[Source]) -> list[Source]:
        specs: dict[tuple[str, str], str] = {}
        for source in sources:
            if specs.setdefault((source.label, source.dataset), source.spec) != source.spec:
                raise ValueError(
                    f"two sources are called {source.label!r}; give each in a table, by a label"
                )
        return list(dict.fromkeys(sources))

    def _read(self, block: Mapping[str, Any]) -> list[Source]:
        chosen = [key for key in SOURCE_KEYS if key in block]
        if chosen in (["simulator"], ["simulator", "graph"]):
            return list(self._own_simulations(block))
        if len(chosen) > 1:
            raise ValueError(f"{' and '.join(chosen)} need a block each")
        if chosen == ["datasets"]:
            return list(self._data_sets(block))
        if chosen == ["graph"]:
            return list(self._fixed_graphs(block))
        keys = [key for key in SETTINGS if "max_lag" in block or key != "lagged_edges_per_node"]
        return [Simulation(one, self._shared) for one in self._settings(block, tuple(keys))]

    def _settings(self, block: Mapping[str, Any], keys: tuple[str, ...]) -> list[dict[str, Any]]:
        self._taken += keys
        values = {key: setting_values(key, block[key]) for key in keys if key in block}
        return list(combinations(values))

    def _own_simulations(self, block: Mapping[str, Any]) -> Iterator[Source]:
        is_graph_taken = False
        for label, given in functions_by_label("simulator", block["simulator"]).items():
            code = as_code("simulator", label, given)
            signature, identity = inspect.signature(code.target), identify(code)
            self.code.append((code, identity))
            parameters = signature.parameters.values()
            keys = [
                one.name
                for one in parameters
                if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
            ]
            if any(one.kind is one.VAR_KEYWORD for one in parameters):
                keys += [key for key in block if key not in ("simulator", "datasets")]
            self._taken += [*keys, "seed"]
            values = {key: argument_values(key, block[key]) for key in block if key in keys}
            values["seed"] = setting_values("seed", block.get("seed", 0))
            is_graph_taken |= "graph" in values
            try:
                signature.bind(**values)
            except TypeError as error:
                raise TypeError(
                    f"the simulator {label!r} is called with seed and the grid's keys: {error}"
                ) from None
            for settings in combinations(values):
                yield OwnSimulation(label, given, identity.spec, settings, self._shared)
        if "graph" in block and not is_graph_taken:
            raise ValueError("simulator and graph need a block each")

    def _graphs(self, given: Any) -> dict[str, Any]:
        if isinstance(given, Mapping):
            return {str(label): one for label, one in given.items()}
        is_many = isinstance(given, list) and all(
            is_path(one) or isinstance(one, Graph) for one in given
        )
        graphs = listed("graph", given) if is_many else [given]
        unnamed = "graph {}" if is_many else "graph"
        return _by_label(
            "graph",
            [
                (Path(one).stem if is_path(one) else unnamed.format(number), one)
                for number, one in enumerate(graphs, 1)
            ],
        )

    def _fixed_graphs(self, block: Mapping[str, Any]) -> Iterator[Source]:
        for label, given in self._graphs(block["graph"]).items():
            graph = (
                read_truth(self._folder / given, self._reading) if is_path(given) else Graph(given)
            )
            if not graph.is_dag():
                raise ValueError(f"to carry a model, the graph {label!r} must be a DAG")
            for settings in self._settings(block, FixedGraph.KEYS):
                source = FixedGraph(label, graph, settings, self._shared)
                check_model(source.model_options, source.settings["n_samples"], graph.n_nodes)
                yield source

    def _data_sets(self, block: Mapping[str, Any]) -> Iterator[Source]:
        self._taken.append("seed")
        given = block["datasets"]

        def is_suite(one: Any) -> bool:
            return is_path(one) and ((self._folder / one).is_dir() or str(one).endswith(".toml"))

        def name_of(path: Any) -> str:
            return Path(self._folder, path).resolve().name.removesuffix(".toml")

        if isinstance(given, Mapping) and given and all(map(is_path, given.values())):
            suites = {str(label): one for label, one in given.items()}
        elif is_path(given) or (isinstance(given, list) and given and all(map(is_suite, given))):
            paths = listed("datasets", given)
            suites = _by_label("datasets", [(name_of(path), path) for path in paths])
        else:
            suites = {"datasets": given}
        for label, suite in suites.items():
            for source in given_sources(suite, self._reading, self._folder):
                for seed in listed("seed", block.get("seed", 0)):
                    yield GivenData(label, source, as_integer("seed", seed))
