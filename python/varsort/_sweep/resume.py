"""Deciding which of a file's rows still stand."""

from __future__ import annotations

import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .._files.labels import unprotect
from .columns import Extras, Row, cell_text
from .grid import Grid
from .identity import CODE_MARK
from .rows import Rows
from .scoring import has_estimate
from .store import ResultsFile

STALE_CHOICES = ("rerun", "keep")
_HOW = 'stale="{0}" (--stale {0})'


def _older_versions(stored: str, current: str) -> list[str]:
    """Those of a row's versions that have changed. A package that only one side has is not one."""

    def by_package(text: str) -> dict[str, str]:
        return {part.rpartition(" ")[0]: part for part in f"varsort {text}".split("; ")}

    now = by_package(current)
    return [
        f"{part} (now {now[name].rpartition(' ')[2]})"
        for name, part in by_package(stored).items()
        if now.get(name, part) != part
    ]


class _Kind(NamedTuple):
    """All that decides whether a row stands, as its cells have it."""

    learner: str
    learner_spec: str
    version: str
    source: str
    dataset: str
    source_spec: str
    extras: str
    is_scored: bool
    has_estimate: bool
    lacks_games: bool


class _Survey:
    """A file's rows against a grid's."""

    def __init__(self, grid: Grid, rows: Rows, file: ResultsFile) -> None:
        self._plan, self._rows = grid.plan, rows
        self._places = {cell_text(one.label): i for i, one in enumerate(grid.plan.learners)}
        self._specs = {
            label: cell_text(grid.plan.learner_identities[place].spec)
            for label, place in self._places.items()
        }
        self._source_specs = {
            (cell_text(one.label), cell_text(one.dataset)): cell_text(one.spec)
            for one in grid.sources
        }
        self.counts = Counter(map(self.kind_of, file.rows()))
        #: For each row whose learner has changed, the id that its run has now.
        self._renamed: dict[str, str] = {}
        n_known = 0
        earlier_specs = [
            {
                unprotect(kind.learner_spec)
                for kind in self.counts
                if kind.learner == label and self._has_other_learner(kind)
            }
            for label in self._places
        ]
        for item in grid.items() if file.done else ():
            n_known += item.run_id in file.done
            if item.learner is None:
                continue
            for spec in earlier_specs[item.learner]:
                if (earlier := grid.run_id(item.cell, item.data, item.learner, spec)) in file.done:
                    self._renamed[earlier] = item.run_id
        self.n_foreign = len(file.done) - n_known - len(self._renamed)

    def kind_of(self, row: Row) -> _Kind:
        repetition = int(row.get("repetition") or 0)
        return _Kind(
            *(row.get(column, "") for column in _Kind._fields[:7]),
            is_scored=row["status"] == "ok" and bool(row["learner"]),
            has_estimate=has_estimate(row),
            lacks_games=self._plan.demands_games(repetition) and not row.get("games"),
        )  # type: ignore[misc]

    def _has_other_learner(self, kind: _Kind) -> bool:
        return self._specs.get(kind.learner, kind.learner_spec) != kind.learner_spec

    def _new_metrics(self, kind: _Kind) -> list[str]:
        had = Extras.read(kind.extras).metrics
        return [name for name, spec in self._plan.scoring.specs.items() if had.get(name) != spec]

    def change(self, kind: _Kind) -> str | None:
        """Why the grid would not make such a row, in a way that only another run can mend."""
        extras = Extras.read(kind.extras)
        if self._has_other_learner(kind):
            return f"the options, code or data of {unprotect(kind.learner)!r} have changed"
        if self._source_specs.get((kind.source, kind.dataset), "") != kind.source_spec:
            return f"the source {unprotect(kind.dataset or kind.source)!r} has changed"
        if kind.lacks_games and not extras.games:
            return "they were made without the games"
        if extras.threshold is not None:
            return "they were scored again with a threshold"
        if not kind.is_scored or kind.has_estimate:
            return None
        if self._plan.saves_estimates:
            return "their estimates were not saved"
        for name in self._new_metrics(kind):
            return f"the metric {name!r} is new or has changed, and no estimate was saved"
        return None

    def is_unverifiable(self, kind: _Kind) -> bool:
        """0.1.0 recorded too little of a user's code to show that it is still the same."""
        is_code = self._has_other_learner(kind) and CODE_MARK in self._specs[kind.learner]
        return is_code and kind.version == "0.1.0" and CODE_MARK not in kind.learner_spec

    def older_versions(self, kind: _Kind) -> list[str]:
        return _older_versions(kind.version, self._rows.version(self._places.get(kind.learner)))

    def _learner_cells(self, kind: _Kind) -> tuple[Row, tuple[str, ...]]:
        place = self._places.get(kind.learner)
        return ({}, ()) if place is None else self._rows.learner_cells(place)

    def needs_update(self, kind: _Kind) -> bool:
        """An option may have come to be swept, and a saved estimate can be scored again."""
        has_other_options = Extras.read(kind.extras).options != self._learner_cells(kind)[1]
        return has_other_options or (kind.has_estimate and bool(self._new_metrics(kind)))

    def updated(self, row: Row) -> Row:
        """As this grid's own row, whatever has changed."""
        kind, scoring = self.kind_of(row), self._plan.scoring
        extras, (cells, options) = Extras.read(kind.extras), self._learner_cells(kind)
        if kind.has_estimate and self._new_metrics(kind):
            figures, problems = scoring.again(row, extras.threshold)
            row |= self._rows.figure_cells(figures)
            row["message"] = "; ".join(filter(None, [row["message"], *map(cell_text, problems)]))
        extras = extras._replace(
            options=options,
            metrics={**extras.metrics, **scoring.specs},
            games=extras.games or kind.lacks_games,
        )
        return (
            row
            | cells
            | {
                "run_id": self._renamed.get(row["run_id"], row["run_id"]),
                "learner_spec": self._specs.get(kind.learner, ""),
                "source_spec": self._source_specs.get((kind.source, kind.dataset), ""),
                "extras": extras.text(),
            }
        )


def _set_aside(file: ResultsFile, is_stale: Callable[[Row], bool]) -> Path:
    """The rows are safe in the other file before they leave this one."""
    aside = ResultsFile(file.path.with_suffix(".replaced.csv"), file.columns())
    # A run can be replaced more than once, and a reader takes each id once.
    stamp = time.strftime("%Y%m%dT%H%M%S")
    aside.add(row | {"run_id": f"{row['run_id']}-{stamp}"} for row in filter(is_stale, file.rows()))
    aside.sync()
    file.rewrite(lambda rows: (row for row in rows if not is_stale(row)))
    return aside.path


def _update(file: ResultsFile, survey: _Survey, kinds: set[_Kind]) -> None:
    def updated(rows: Iterator[Row]) -> Iterator[Row]:
        return (survey.updated(row) if survey.kind_of(row) in kinds else row for row in rows)

    if kinds:
        file.rewrite(updated)


def settle(grid: Grid, rows: Rows, file: ResultsFile, stale: str | None) -> None:
    """Leave in the file only rows that the grid would make, or refuse and leave it as it is."""
    survey = _Survey(grid, rows, file)
    if survey.n_foreign:
        raise ValueError(
            f"{file.path} has {survey.n_foreign} rows that this grid would not make: their "
            "settings, repetitions, learners, sortabilities or time limit differ. "
            "Choose another file"
        )
    changed = {kind: reason for kind in survey.counts if (reason := survey.change(kind))}
    older = {kind: found for kind in survey.counts if (found := survey.older_versions(kind))}
    outdated = set(filter(survey.needs_update, survey.counts))

    def count(kinds: Iterable[_Kind]) -> int:
        return sum(survey.counts[kind] for kind in kinds)

    if stale == "keep":
        _update(file, survey, outdated | changed.keys())
        return
    if stale is None and (edited := {kind for kind in changed if not survey.is_unverifiable(kind)}):
        reasons = ", and ".join(sorted({changed[kind] for kind in edited})[:4])
        raise ValueError(
            f"{file.path} has {count(edited)} rows that this grid would not make, because "
            f"{reasons}. {_HOW.format('rerun')} runs them again, and {_HOW.format('keep')} keeps "
            "them if the change makes no difference"
        )
    leaving = changed.keys() | older.keys() if stale == "rerun" else set(changed)
    if leaving:
        aside = _set_aside(file, lambda row: survey.kind_of(row) in leaving)
        if stale is None:
            _warn(
                f"{count(leaving)} rows are run again, since varsort 0.1.0 recorded too little of "
                f"their learners to show that these are unchanged. The old rows are in {aside}"
            )
    _update(file, survey, outdated - leaving)
    if staying := older.keys() - leaving:
        versions = ", ".join(sorted({version for kind in staying for version in older[kind]}))
        _warn(
            f"{file.path} keeps {count(staying)} rows made with {versions}. "
            f"{_HOW.format('rerun')} runs them again"
        )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)
