"""From a run and its figures to its row."""

from __future__ import annotations

from .. import __version__
from .._evaluate.sources import Source
from .columns import (
    FORMAT_VERSION,
    RESERVED,
    SETTING_DEFAULTS,
    Extras,
    Row,
    as_cells,
    cell_text,
    own_cell,
)
from .grid import Grid, Item
from .work import Figures

_MOST_MESSAGE = 1000


class Rows:
    """The user's settings and options get a prefix where another column has their name."""

    def __init__(self, grid: Grid) -> None:
        self._plan = plan = grid.plan
        taken = {*RESERVED, *plan.scoring.specs}
        own = [
            name for one in grid.sources for name in one.settings if name not in SETTING_DEFAULTS
        ]
        self._settings = {name: f"simulator_{name}" if name in taken else name for name in own}
        taken.update(self._settings.values())
        swept = [name for entrant in plan.entrants for name in entrant.swept]
        self._options = {name: f"learner_{name}" if name in taken else name for name in swept}
        self._own_metrics = {one.label: cell_text(one.label) for one in plan.scoring.functions}
        self._shared_cells: dict[tuple[Source, int | None, bool], Row] = {}

    @property
    def own_columns(self) -> list[str]:
        names = [*self._settings.values(), *self._options.values(), *self._own_metrics]
        return list(map(cell_text, names))

    def learner_cells(self, learner: int) -> tuple[Row, tuple[str, ...]]:
        """Those that say which learner of a family it is, and the columns of its options."""
        entrant = self._plan.entrants[learner]
        options = {self._options[name]: own_cell(value) for name, value in entrant.swept.items()}
        return as_cells({"learner_family": entrant.family, **options}), tuple(options)

    def version(self, learner: int | None) -> str:
        plan = self._plan
        used = [*([] if learner is None else [plan.learner_identities[learner]]), *plan.other_code]
        parts = [part for identity in used for part in identity.version.split("; ")]
        return "; ".join(dict.fromkeys([__version__, *parts]))

    def _cells_of(self, source: Source, learner: int | None, wants_games: bool) -> Row:
        plan = self._plan
        row = dict.fromkeys(SETTING_DEFAULTS) | as_cells(
            {
                self._settings.get(name, name): own_cell(value)
                for name, value in source.settings.items()
            }
            | {"source": source.label, "dataset": source.dataset, "source_spec": source.spec}
        )
        own = tuple(self._settings[name] for name in source.settings if name in self._settings)
        extras = Extras(own, metrics=plan.scoring.specs, games=wants_games)
        if learner is not None:
            cells, options = self.learner_cells(learner)
            label, spec = plan.learners[learner].label, plan.learner_identities[learner].spec
            row |= cells | as_cells({"learner": label, "learner_spec": spec})
            extras = extras._replace(options=options)
        return row | {
            "extras": extras.text(),
            "time_limit": plan.time_limit,
            "version": self.version(learner),
            "format_version": FORMAT_VERSION,
        }

    def figure_cells(self, figures: Figures) -> Row:
        return {self._own_metrics.get(name, name): value for name, value in figures.items()}

    def row(self, item: Item, figures: Figures) -> Row:
        cell = item.cell
        kind = cell.source, item.learner, self._plan.demands_games(cell.repetition)
        if kind not in self._shared_cells:
            self._shared_cells[kind] = self._cells_of(*kind)
        row = self._shared_cells[kind] | self.figure_cells(figures)
        row.update(
            repetition=cell.repetition,
            seed=cell.seed,
            data=item.data,
            message=cell_text(figures["message"][:_MOST_MESSAGE]),
            run_id=item.run_id,
        )
        return row
