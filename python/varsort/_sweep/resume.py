"""Deciding which of a file's rows still stand."""

from __future__ import annotations

import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .. import __version__
from .._files.labels import unprotect
from .columns import Row, cell_text
from .grid import Grid
from .identity import CODE_MARK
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


class _Survey:
    """A file's rows against a grid's."""

    def __init__(self, grid: Grid, file: ResultsFile) -> None:
        plan = grid.plan
        self.identities = {
            cell_text(learner.label): identity
            for learner, identity in zip(plan.learners, plan.identities, strict=True)
        }
        self.counts = Counter(map(self.kind_of, file.rows()))
        #: For each row whose learner has changed, the id that its run has now.
        self.renamed: dict[str, str] = {}
        n_known = 0
        earlier_specs = [
            {unprotect(spec) for name, spec, _ in self.counts if name == label} - {identity.spec}
            for label, identity in self.identities.items()
        ]
        for item in grid.items() if file.done else ():
            n_known += item.run_id in file.done
            if item.learner is None:
                continue
            for spec in earlier_specs[item.learner]:
                if (earlier := grid.run_id(item.cell, item.data, item.learner, spec)) in file.done:
                    self.renamed[earlier] = item.run_id
        self.n_foreign = len(file.done) - n_known - len(self.renamed)

    @staticmethod
    def kind_of(row: Row) -> tuple[str, str, str]:
        return row["learner"], row["learner_spec"], row["version"]

    def has_changed(self, label: str, spec: str) -> bool:
        return label in self.identities and spec != cell_text(self.identities[label].spec)

    def is_unverifiable(self, label: str, spec: str, version: str) -> bool:
        """0.1.0 recorded too little of a user's code to show that it is still the same."""
        is_code = self.has_changed(label, spec) and CODE_MARK in self.identities[label].spec
        return is_code and version == "0.1.0" and CODE_MARK not in spec

    def older_versions(self, label: str, version: str) -> list[str]:
        identity = self.identities.get(label)
        return _older_versions(version, identity.version if identity else __version__)


def _set_aside(file: ResultsFile, is_stale: Callable[[Row], bool]) -> Path:
    """The rows are safe in the other file before they leave this one."""
    aside = ResultsFile(file.path.with_suffix(".replaced.csv"))
    # A run can be replaced more than once, and a reader takes each id once.
    stamp = time.strftime("%Y%m%dT%H%M%S")
    aside.add(row | {"run_id": f"{row['run_id']}-{stamp}"} for row in filter(is_stale, file.rows()))
    aside.sync()
    file.rewrite(lambda rows: (row for row in rows if not is_stale(row)))
    return aside.path


def _adopt(file: ResultsFile, survey: _Survey) -> None:
    def adopted(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            if row["run_id"] in survey.renamed:
                spec = cell_text(survey.identities[row["learner"]].spec)
                row.update(run_id=survey.renamed[row["run_id"]], learner_spec=spec)
            yield row

    file.rewrite(adopted)


def settle(grid: Grid, file: ResultsFile, stale: str | None) -> None:
    """Leave in the file only rows that the grid would make, or refuse and leave it as it is."""
    survey = _Survey(grid, file)
    if survey.n_foreign:
        raise ValueError(
            f"{file.path} has {survey.n_foreign} rows that this grid would not make: their "
            "settings, repetitions, learners, sortabilities or time limit differ. "
            "Choose another file"
        )
    changed = {kind for kind in survey.counts if survey.has_changed(*kind[:2])}
    older = {
        kind: found for kind in survey.counts if (found := survey.older_versions(kind[0], kind[2]))
    }

    def count(kinds: Iterable[tuple[str, str, str]]) -> int:
        return sum(survey.counts[kind] for kind in kinds)

    if stale == "keep":
        if changed:
            _adopt(file, survey)
        return
    if stale is None and (
        edited := {kind for kind in changed if not survey.is_unverifiable(*kind)}
    ):
        labels = ", ".join(sorted({repr(unprotect(label)) for label, _, _ in edited}))
        raise ValueError(
            f"{file.path} has {count(edited)} rows that this grid would not make, because the "
            f"options, code or data of {labels} have changed. {_HOW.format('rerun')} runs them "
            f"again, and {_HOW.format('keep')} keeps them if the change makes no difference"
        )
    leaving = changed | older.keys() if stale == "rerun" else changed
    if leaving:
        aside = _set_aside(file, lambda row: survey.kind_of(row) in leaving)
        if stale is None:
            _warn(
                f"{count(leaving)} rows are run again, since varsort 0.1.0 recorded too little of "
                f"their learners to show that these are unchanged. The old rows are in {aside}"
            )
    if staying := older.keys() - leaving:
        versions = ", ".join(sorted({version for kind in staying for version in older[kind]}))
        _warn(
            f"{file.path} keeps {count(staying)} rows made with {versions}. "
            f"{_HOW.format('rerun')} runs them again"
        )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)
