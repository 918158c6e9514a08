"""A grid of data and learners, checked before any work starts."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from .._arguments import as_choice, as_flag, as_integer, as_real
from .._evaluate.checks import blaming, check_nodes
from .._evaluate.data_set import FORMS
from .._evaluate.describe import digest
from .._evaluate.given_sources import FixedGraph
from .._evaluate.learners import Learner
from .._evaluate.scores import SORTABILITIES
from .._evaluate.sources import Source
from .._files.paths import read_toml, reading
from .blocks import Blocks
from .entrants import Entrant, as_entrants
from .identity import Identity, identify
from .runner import Runner
from .scoring import Scoring, as_scoring
from .values import listed

# Unless the grid says otherwise, the games are played in this many repetitions, up to this size.
_GAME_REPETITIONS = 30
GAMES_MOST_NODES = 500
# Stored ids have these for a grid that asks for every sortability, however many there are now.
_ALL_IN_IDS = ("varsortability", "r2_sortability", "cev_sortability", "relatives_sortability")


class Cell(NamedTuple):
    """One data set."""

    source: Source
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

    @property
    def data_set(self) -> Hashable:
        return self.cell


@dataclass(frozen=True)
class Plan:
    """What every worker needs to know."""

    entrants: list[Entrant]
    learner_identities: list[Identity]
    simulators: list[tuple[Learner, Identity]]
    scoring: Scoring
    sortabilities: tuple[str, ...]
    time_limit: float | None
    #: In how many repetitions the games are played, if the grid says so.
    n_games: float | None
    saves_estimates: bool

    @cached_property
    def learners(self) -> list[Learner]:
        return [entrant.learner for entrant in self.entrants]

    @property
    def other_code(self) -> list[Identity]:
        return [*(identity for _, identity in self.simulators), *self.scoring.identities]

    @property
    def identities(self) -> list[Identity]:
        return [*self.learner_identities, *self.other_code]

    @property
    def others(self) -> frozenset[int | None]:
        if self.other_code:
            return frozenset([None, *range(len(self.learners))])
        return frozenset(i for i, learner in enumerate(self.learners) if not learner.is_own)

    def demands_games(self, repetition: int) -> bool:
        return repetition < (self.n_games or 0)

    def plays_games(self, repetition: int, n_nodes: int) -> bool:
        if self.n_games is not None:
            return self.demands_games(repetition)
        is_cheap = repetition < _GAME_REPETITIONS and n_nodes <= GAMES_MOST_NODES
        return is_cheap and bool(self.learners)

    def runner(self, is_alone: bool) -> Runner:
        return Runner(self, is_alone)


@dataclass(frozen=True)
class Grid:
    sources: list[Source]
    repetitions: dict[Source, int]
    data: tuple[str, ...]
    plan: Plan

    def __len__(self) -> int:
        n_cells = sum(self.repetitions.values())
        return n_cells * len(self.data) * max(len(self.plan.learners), 1)

    def _describe_run(self, data: str, learner: int | None, spec: str | None = None) -> str:
        plan, entrant = self.plan, None
        if learner is not None:
            entrant = [plan.learners[learner].label, spec or plan.learner_identities[learner].spec]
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
            for repetition in range(self.repetitions[source]):
                cell = Cell(source, repetition, source.seed_of(repetition))
                for data, learner, run in runs:
                    yield Item(_run_id(cell, run), cell, data, learner)


def _run_id(cell: Cell, run: str) -> str:
    """Stored results depend on these ids: how they are made is part of the format."""
    return "r" + digest(f"{cell.source.key} {cell.repetition}{run}", 10)


_OTHER_KEYS = (
    "blocks", "repetitions", "share_graphs", "read_options", "data", "learners", "metrics",
    "sortabilities", "games", "save_estimates", "time_limit",
)  # fmt: skip


def _check_fit(learner: Learner, sources: list[Source], is_raw_only: bool) -> None:
    nodes = {
        (source.graph.names if isinstance(source, FixedGraph) else None, source.n_nodes)
        for source in sources
        if source.n_nodes is not None
    }
    for names, count in nodes:
        check_nodes(learner, names, count)
    loss = learner.options.get("loss_type", "l2") if learner.is_own else "l2"
    mechanisms = {source.mechanism for source in sources}
    if loss != "l2" and not (is_raw_only and mechanisms <= {loss, "logistic", None}):
        with blaming(learner):
            raise ValueError(f"the {loss} loss needs mechanism = {loss!r} and data = 'raw'")


def _subset(key: str, given: Any, choices: Collection[str]) -> tuple[str, ...]:
    chosen = {as_choice(key, value, choices) for value in listed(key, given)}
    return tuple(choice for choice in choices if choice in chosen)


def _count(key: str, given: Any, least: int) -> int | None:
    if given is not None and as_integer(key, given) < least:
        raise ValueError(f"{key} must be at least {least}, got {given}")
    return None if given is None else int(given)


def _from_mapping(grid: Mapping[str, Any], folder: Path) -> Grid:
    blocks = Blocks(grid, _OTHER_KEYS, folder)
    counts = {one: blocks.repetitions.get(one, grid.get("repetitions")) for one in blocks.sources}
    repetitions = {
        source: _count("repetitions", count, 1) or source.default_repetitions
        for source, count in counts.items()
    }
    time_limit = (
        None if grid.get("time_limit") is None else as_real("time_limit", grid["time_limit"])
    )
    if time_limit is not None and not 0 < time_limit < 1e6:
        raise ValueError(f"time_limit must be between 0 and 1e6 seconds, got {time_limit}")
    sortabilities = _subset(
        "sortabilities", grid.get("sortabilities", list(SORTABILITIES)), SORTABILITIES
    )
    entrants = as_entrants(grid.get("learners", ["sortnregress", "random"]))
    data = _subset("data", grid.get("data", FORMS), FORMS)
    for entrant in entrants:
        _check_fit(entrant.learner, blocks.sources, data == ("raw",))
    games = grid.get("games")
    plan = Plan(
        entrants,
        [identify(entrant.learner) for entrant in entrants],
        blocks.code,
        as_scoring(grid.get("metrics")),
        sortabilities,
        time_limit,
        n_games=(math.inf if games else 0)
        if isinstance(games, bool)
        else _count("games", games, 0),
        saves_estimates=as_flag("save_estimates", grid.get("save_estimates", False)),
    )
    return Grid(blocks.sources, repetitions, data, plan)


def as_grid(grid: Any) -> Grid:
    if isinstance(grid, Mapping):
        return _from_mapping(grid, Path())
    if not isinstance(grid, (str, os.PathLike)):
        raise TypeError(f"grid must be a dict or the path of a TOML file, got {grid!r}")
    tables = read_toml(grid)
    with reading(grid) as file:
        return _from_mapping(tables, file.parent)
