"""A grid of simulation settings, checked before any work starts."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._arguments import as_choice, as_integer, as_range, as_real
from .._evaluate.learners import Learner, as_learner, check_fit
from .._files.paths import reading
from .._graph import Graph
from .._simulate import random_dag, random_model
from .identity import digest

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SORTABILITIES = ("varsortability", "r2_sortability", "cev_sortability", "relatives_sortability")
DATA_FORMS = ("raw", "standardized")


class Setting(NamedTuple):
    """How one kind of data set is simulated."""

    kind: str = "er"
    n_nodes: int = 50
    edges_per_node: float = 2.0
    mechanism: str = "linear"
    weights: tuple[float, float] = (0.5, 2.0)
    noise: str = "gauss"
    noise_std: tuple[float, float] = (1.0, 1.0)
    scaling: str = "raw"
    n_samples: int = 1000
    base_seed: int = 0

    def model_options(self) -> dict[str, Any]:
        return {
            name: getattr(self, name)
            for name in ("mechanism", "weights", "noise", "noise_std", "scaling")
        }


class Cell(NamedTuple):
    """One data set."""

    setting: Setting
    repetition: int
    seed: int


class Item(NamedTuple):
    """One run, and so one row. `learner` is a position in the plan's list, or None."""

    run_id: str
    cell: Cell
    data: str
    learner: int | None


@dataclass(frozen=True)
class Plan:
    """What every worker needs to know."""

    learners: list[Learner]
    sortabilities: tuple[str, ...]
    time_limit: float | None


@dataclass(frozen=True)
class Grid:
    settings: list[Setting]
    repetitions: int
    data: tuple[str, ...]
    plan: Plan

    def __len__(self) -> int:
        return (
            len(self.settings) * self.repetitions * len(self.data) * max(len(self.plan.learners), 1)
        )

    def items(self) -> Iterator[Item]:
        """Stored results depend on these seeds and ids: how they are made is part of the format."""
        plan = self.plan
        entrants: dict[int | None, Any] = {
            i: [one.label, one.spec] for i, one in enumerate(plan.learners)
        }
        runs = [
            (data, index, json.dumps([data, learner, plan.sortabilities, plan.time_limit]))
            for data in self.data
            for index, learner in (entrants or {None: None}).items()
        ]
        for setting in self.settings:
            text = json.dumps(setting)
            for repetition in range(self.repetitions):
                key = f"{text} {repetition}"
                # 48 bits survive R's and a spreadsheet's doubles.
                cell = Cell(setting, repetition, int(digest(key, 6), 16))
                for data, index, run in runs:
                    yield Item("r" + digest(key + run, 10), cell, data, index)


_SETTING_KEYS = (*Setting._fields[:-1], "seed")
_KEYS = (*_SETTING_KEYS, "blocks", "repetitions", "data", "learners", "sortabilities", "time_limit")


def _listed(key: str, value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, (list, tuple, range)):
        return [value]
    if len(value) == 0:
        raise ValueError(f"{key} is an empty list")
    return list(value)


def _values(key: str, given: Any) -> list[Any]:
    values = _listed(key, given)
    if key in ("weights", "noise_std"):
        is_pair = len(values) == 2 and not any(isinstance(value, (list, tuple)) for value in values)
        if is_pair and key == "noise_std" and not isinstance(given, tuple):
            low, high = values
            raise ValueError(
                f"noise_std = {given} could be a range or two levels; write [[{low}, {high}]] for "
                f"the range, or [[{low}, {low}], [{high}, {high}]] for the levels"
            )
        return [as_range(key, value) for value in ([values] if is_pair else values)]
    if key in ("n_nodes", "n_samples", "seed"):
        return [as_integer(key, value) for value in values]
    if key == "edges_per_node":
        return [as_real(key, value) for value in values]
    if not all(isinstance(value, str) for value in values):
        raise TypeError(f"{key} must be a name or a list of names, got {given!r}")
    return values


def _settings(block: Mapping[str, Any]) -> Iterator[Setting]:
    pairs = zip(_SETTING_KEYS, Setting(), strict=True)
    for values in product(*(_values(key, block.get(key, default)) for key, default in pairs)):
        setting = Setting(*values)
        yield setting._replace(edges_per_node=1.0) if setting.kind == "chain" else setting


def _check(settings: list[Setting]) -> None:
    edge, graphs = Graph.from_edges([(0, 1)], 2), set()
    models: list[dict[str, Any]] = []
    for setting in settings:
        if setting.n_samples < 3:
            raise ValueError(f"n_samples must be at least 3, got {setting.n_samples}")
        _core.require_sample_fits(setting.n_samples, setting.n_nodes)
        if setting[:3] not in graphs:
            graphs.add(setting[:3])
            random_dag(setting.n_nodes, setting.edges_per_node, kind=setting.kind)
        if setting.model_options() not in models:
            models.append(setting.model_options())
            try:
                random_model(edge, **models[-1])
            except ValueError as error:
                raise ValueError(f"for {models[-1]}: {error}") from error


def _learners(given: Any) -> list[Learner]:
    if isinstance(given, Mapping) and "name" not in given:
        learners = [as_learner(entry, label) for label, entry in given.items()]
    else:
        learners = [
            as_learner(entry) for entry in (given if isinstance(given, (list, tuple)) else [given])
        ]
    labels = [learner.label for learner in learners]
    for label in labels:
        if labels.count(label) > 1:
            raise ValueError(f"two learners are called {label!r}; give each a label")
    return learners


def _subset(key: str, given: Any, choices: tuple[str, ...]) -> tuple[str, ...]:
    chosen = {as_choice(key, value, choices) for value in _listed(key, given)}
    return tuple(choice for choice in choices if choice in chosen)


def _from_mapping(grid: Mapping[str, Any]) -> Grid:
    for key in grid:
        as_choice("a grid's key", key, _KEYS)
    blocks = _listed("blocks", grid.get("blocks", {}))
    for block in blocks:
        if not isinstance(block, Mapping):
            raise TypeError(f"blocks must be tables of simulation settings, got {block!r}")
        for key in block:
            as_choice("a block's key", key, _SETTING_KEYS)
    settings = list(
        dict.fromkeys(setting for block in blocks for setting in _settings({**grid, **block}))
    )
    _check(settings)
    repetitions = as_integer("repetitions", grid.get("repetitions", 10))
    if repetitions < 1:
        raise ValueError(f"repetitions must be at least 1, got {repetitions}")
    time_limit = (
        None if grid.get("time_limit") is None else as_real("time_limit", grid["time_limit"])
    )
    if time_limit is not None and not 0 < time_limit < 1e6:
        raise ValueError(f"time_limit must be between 0 and 1e6 seconds, got {time_limit}")
    sortabilities = _subset(
        "sortabilities", grid.get("sortabilities", SORTABILITIES), SORTABILITIES
    )
    plan = Plan(
        _learners(grid.get("learners", ["sortnregress", "random"])), sortabilities, time_limit
    )
    data = _subset("data", grid.get("data", DATA_FORMS), DATA_FORMS)
    for learner, shape in product(
        plan.learners, {(one.n_nodes, one.mechanism) for one in settings}
    ):
        check_fit(learner, *shape, data == ("raw",))
    return Grid(settings, repetitions, data, plan)


def as_grid(grid: Any) -> Grid:
    if isinstance(grid, Mapping):
        return _from_mapping(grid)
    if not isinstance(grid, (str, os.PathLike)):
        raise TypeError(f"grid must be a dict or the path of a TOML file, got {grid!r}")
    with reading(grid) as file:
        return _from_mapping(tomllib.loads(file.read_text(encoding="utf-8-sig")))
