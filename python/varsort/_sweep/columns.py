"""The columns of a results file. They follow from the tables, and are always read by name."""

from __future__ import annotations

from typing import Any

from .. import __version__
from .._evaluate.metrics import METRICS
from .._evaluate.scores import SORTABILITIES
from .._evaluate.sources import default_settings, setting_columns
from .._files.labels import protect
from .._text import printable
from .grid import Item, Plan
from .work import Figures

FORMAT_VERSION = 1
#: A file that is older than a setting has its default.
SETTING_DEFAULTS = setting_columns(default_settings())
NUMBER_COLUMNS = ("time_limit", *SORTABILITIES, *METRICS, "seconds")
TEXT_COLUMNS = ("learner", "learner_spec", "message", "version")
#: Any other column may be absent from a file.
REQUIRED_COLUMNS = ("data", "status", *TEXT_COLUMNS, "run_id", "format_version")
# The format's version comes last, so that a row which has it is whole.
COLUMNS = (
    *SETTING_DEFAULTS, "repetition", "seed", "data", "learner", "learner_spec", *NUMBER_COLUMNS,
    "status", "message", "version", "run_id", "format_version",
)  # fmt: skip
_MOST_MESSAGE = 1000

Row = dict[str, Any]


def cell_text(text: str) -> str:
    return protect(printable(text))


def as_row(item: Item, figures: Figures, plan: Plan) -> Row:
    row = item.cell.source.columns | figures
    row.update(
        repetition=item.cell.repetition,
        seed=item.cell.seed,
        data=item.data,
        time_limit=plan.time_limit,
        message=cell_text(figures["message"][:_MOST_MESSAGE]),
        version=__version__,
        run_id=item.run_id,
        format_version=FORMAT_VERSION,
    )
    if item.learner is not None:
        identity = plan.identities[item.learner]
        row["learner"] = cell_text(plan.learners[item.learner].label)
        row.update(learner_spec=cell_text(identity.spec), version=identity.version)
    return row
