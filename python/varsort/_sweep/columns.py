"""The columns of a results file. They follow from the tables, and are always read by name."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from .._evaluate.metrics import METRICS
from .._evaluate.scores import SORTABILITIES
from .._evaluate.sources import default_settings, setting_columns
from .._files.labels import is_value, protect
from .._text import printable

FORMAT_VERSION = 1
#: A file that is older than a setting has its default.
SETTING_DEFAULTS = setting_columns(default_settings())
SIZE_COLUMNS = ("n_rows", "n_columns", "n_true_edges")
NUMBER_COLUMNS = ("time_limit", *SIZE_COLUMNS, *SORTABILITIES, *METRICS, "seconds")
_SOURCE_COLUMNS = ("source", "dataset", "source_spec")
#: These are for programs to read, and can be long.
PACKED_COLUMNS = ("extras", "games", "saved_truth", "saved_estimate")
TEXT_COLUMNS = (
    *_SOURCE_COLUMNS, "learner", "learner_family", "learner_spec", "message", "version",
    *PACKED_COLUMNS,
)  # fmt: skip
#: Any other column may be absent from a file.
REQUIRED_COLUMNS = (
    "data", "status", "learner", "learner_spec", "message", "version", "run_id", "format_version",
)  # fmt: skip
# The format's version comes last, so that a row which has it is whole.
COLUMNS = (
    *SETTING_DEFAULTS, *_SOURCE_COLUMNS, "repetition", "seed", "data", "learner", "learner_family",
    "learner_spec", *NUMBER_COLUMNS, "status", "message", "version", *PACKED_COLUMNS, "run_id",
    "format_version",
)  # fmt: skip
#: A user's setting, option or metric takes none of these names. Summaries have the second lot.
RESERVED = {
    *COLUMNS, "runs", "ok", "failed", "timed_out", "unseeded", "rival", "metric", "mean",
    "rival_mean", "difference", "low", "high", "pairs", "scored", "rival_failed", "wins", "ties",
    "losses", "win_rate", "test", "p_value", "p_adjusted", "outcome", "gameable", "gameability",
    "gameability_low", "gameability_high", "best_game", "data_sets",
}  # fmt: skip

Row = dict[str, Any]


class Extras(NamedTuple):
    """The cell "extras": which of a row's columns the user's grid made, and what it asked for."""

    settings: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    #: By column, what identifies the metric.
    metrics: Mapping[str, str] = {}
    #: Whether the grid asked for games in so many words.
    games: bool = False
    #: What `rescore` applied to the estimate.
    threshold: float | None = None

    def text(self) -> str:
        defaults = self._field_defaults
        given = {name: part for name, part in self._asdict().items() if part != defaults[name]}
        return json.dumps(given, separators=(",", ":")) if given else ""

    @classmethod
    def read(cls, text: Any) -> Extras:
        try:
            stored = json.loads(text) if isinstance(text, str) and text else {}
            lists = {name: tuple(stored.get(name, ())) for name in ("settings", "options")}
            return cls(**stored | lists)
        except (ValueError, TypeError, AttributeError):
            raise ValueError(f"the column 'extras' has the damaged cell {text!r}") from None


def cell_text(text: str) -> str:
    return protect(printable(text))


def _could_be_misread(text: str) -> bool:
    bare = text.lstrip("'")
    return is_value(bare) or bare[:1].isdigit()


def own_cell(value: Any) -> Any:
    """A user's setting or option. Text that looks like a number or a date gets the mark of text."""
    return "'" + value if isinstance(value, str) and _could_be_misread(value) else value


def read_own_cell(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _could_be_misread(cell) else cell


def as_cells(values: Mapping[str, Any]) -> Row:
    """Users' text stays text, in the header as in the rows."""
    return {
        cell_text(name): cell_text(value) if isinstance(value, str) else value
        for name, value in values.items()
    }
