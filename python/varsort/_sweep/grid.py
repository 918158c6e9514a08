"""A grid of simulation settings, checked before any work starts."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .._arguments import as_choice, as_integer, as_real
from .._evaluate.checks import blaming, check_nodes, check_options
from .._evaluate.data_set import FORMS
from .._evaluate.describe import digest
from .._evaluate.learners import Learner, as_learner, labelled
from .._evaluate.scores import SORTABILITIES
from .._evaluate.sources import SETTINGS, Simulation, check_simulations
from .._files.paths import read_toml, reading
from .identity import Identity, identify
from .runner import Runner

# Stored ids have these for a grid that asks for every sortability, however many there are now.
_ALL_IN_IDS = ("varsortability", "r2_sortability", "cev_sortability", "relatives_sortability")


class Cell(NamedTuple):
    """One data set."""

    source: Simulation
    repetition: int
    seed: int


class Item(NamedTuple):
    """One run, and so one row. `learner` is a position in the plan's list, or None."""

    run_id: str
    cell: Cell
    data: str
    learner: int | None

    @property
    def kind(self) -> Hashable:
        return self.cell.source, self.data, self.learner


@dataclass(frozen=True)
class Plan:
    """What every worker needs to know."""

    learners: list[Learner]
    identities: list[Identity]
    sortabilities: tuple[str, ...]
    time_limit: float | None

    @property
    def others(self) -> frozenset[int]:
        return frozenset(i for i, learner in enumerate(self.learners) if not learner.is_own)

    def runner(self, is_alone: bool) -> Runner:
        return Runner(self, is_alone)


@dataclass(frozen=True)
class Grid:
    sources: list[Simulation]
    repetitions: int
    data: tuple[str, ...]
    plan: Plan

    def __len__(self) -> int:
        return (
            len(self.sources) * self.repetitions * len(self.data) * max(len(self.plan.learners), 1)
        )

    def _describe_run(self, data: str, learner: int | None, spec: str | None = None) -> str:
        plan, entrant = self.plan, None
        if learner is not None:
            entrant = [plan.learners[learner].label, spec or plan.identities[learner].spec]
        is_all = plan.sortabilities == tuple(SORTABILITIES)
        return json.dumps(
            [data, entrant, _ALL_IN_IDS if is_all else plan.sortabilities, plan.time_limit]
        )

    def run_id(self, cell: Cell, data: str, learner: int, spec: str) -> str:
        """The id that a run had while its learner had another spec."""
        return _run_id(cell, self._describe_run(data, learner, spec))

    def items(self) -> Iterator[Item]:
        learners: Iterable[int | None] = range(len(self.plan.learners)) or [None]
        runs = [
            (data, one, self._describe_run(data, one)) for data in self.data for one in learners
        ]
        for source in self.sources:
            for repetition in range(self.repetitions):
                cell = Cell(source, repetition, source.seed_of(repetition))
                for data, learner, run in runs:
                    yield Item(_run_id(cell, run), cell, data, learner)


def _run_id(cell: Cell, run: str) -> str:
    """Stored results depend on these ids: how they are made is part of the format."""
    return "r" + digest(f"{cell.source.key} {cell.repetition}{run}", 10)


_OTHER_KEYS = ("blocks", "repetitions", "data", "learners", "sortabilities", "time_limit")


def _listed(key: str, value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, (list, tuple, range)):
        return [value]
    if len(value) == 0:
        raise ValueError(f"{key} is an empty list")
    return list(value)


def _values(key: str, given: Any) -> list[Any]:
    values = _listed(key, given)
    if SETTINGS[key].is_range:
        is_pair = len(values) == 2 and not any(isinstance(value, (list, tuple)) for value in values)
        if is_pair and key == "noise_std" and not isinstance(given, tuple):
            low, high = values
            raise ValueError(
                f"noise_std = {given} could be a range or two levels; write [[{low}, {high}]] for "
                f"the range, or [[{low}, {low}], [{high}, {high}]] for the levels"
            )
        values = [values] if is_pair else values
    return [SETTINGS[key].read(key, value) for value in values]


def _simulations(block: Mapping[str, Any]) -> Iterator[Simulation]:
    given = {key: _values(key, block[key]) for key in SETTINGS if key in block}
    for values in product(*given.values()):
        yield Simulation(dict(zip(given, values, strict=True)))


def _check_fit(learner: Learner, sources: list[Simulation], is_raw_only: bool) -> None:
    for n_nodes in {source.settings["n_nodes"] for source in sources}:
        check_nodes(learner, None, n_nodes)
    loss = learner.options.get("loss_type", "l2") if learner.is_own else "l2"
    mechanisms = {source.settings["mechanism"] for source in sources}
    if loss != "l2" and not (is_raw_only and mechanisms <= {loss, "logistic"}):
        with blaming(learner):
            raise ValueError(f"the {loss} loss needs mechanism = {loss!r} and data = 'raw'")


def _learners(given: Any) -> list[Learner]:
    learners = [as_learner(one, label) for one, label in labelled(given)]
    for learner in learners:
        check_options(learner)
    labels = [learner.label for learner in learners]
    for label in labels:
        if labels.count(label) > 1:
            raise ValueError(f"two learners are called {label!r}; give each a label")
    return learners


def _subset(key: str, given: Any, choices: Collection[str]) -> tuple[str, ...]:
    chosen = {as_choice(key, value, choices) for value in _listed(key, given)}
    return tuple(choice for choice in choices if choice in chosen)


def _from_mapping(grid: Mapping[str, Any]) -> Grid:
    for key in grid:
        as_choice("a grid's key", key, [*SETTINGS, *_OTHER_KEYS])
    blocks = _listed("blocks", grid.get("blocks", {}))
    for block in blocks:
        if not isinstance(block, Mapping):
            raise TypeError(f"blocks must be tables of simulation settings, got {block!r}")
        for key in block:
            as_choice("a block's key", key, SETTINGS)
    sources = list(
        dict.fromkeys(one for block in blocks for one in _simulations({**grid, **block}))
    )
    check_simulations(sources)
    repetitions = as_integer("repetitions", grid.get("repetitions", 10))
    if repetitions < 1:
        raise ValueError(f"repetitions must be at least 1, got {repetitions}")
    time_limit = (
        None if grid.get("time_limit") is None else as_real("time_limit", grid["time_limit"])
    )
    if time_limit is not None and not 0 < time_limit < 1e6:
        raise ValueError(f"time_limit must be between 0 and 1e6 seconds, got {time_limit}")
    sortabilities = _subset(
        "sortabilities", grid.get("sortabilities", list(SORTABILITIES)), SORTABILITIES
    )
    learners = _learners(grid.get("learners", ["sortnregress", "random"]))
    data = _subset("data", grid.get("data", FORMS), FORMS)
    for learner in learners:
        _check_fit(learner, sources, data == ("raw",))
    plan = Plan(learners, list(map(identify, learners)), sortabilities, time_limit)
    return Grid(sources, repetitions, data, plan)


def as_grid(grid: Any) -> Grid:
    if isinstance(grid, Mapping):
        return _from_mapping(grid)
    if not isinstance(grid, (str, os.PathLike)):
        raise TypeError(f"grid must be a dict or the path of a TOML file, got {grid!r}")
    tables = read_toml(grid)
    with reading(grid):
        return _from_mapping(tables)
