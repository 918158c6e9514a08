"""The parts of an audit. Their fields are the stored format, and change only with its version."""

from __future__ import annotations

from dataclasses import dataclass, field

LEVEL = 0.05
METRICS = ("shd", "sid", "precision", "recall", "f1")
# Each finding's name, and the words for its score.
SCORE_WORDS = {
    "scale": "variance",
    "r2": "R²",
    "relatives": "relatives",
    "column_order": "column order",
}
EMPTY, RANDOM = "empty graph", "random order"


@dataclass
class Finding:
    """One way in which the causal order may show. Figures that are undefined are None."""

    sortability: float | None = None
    p_value: float | None = None
    #: After Holm's correction over the findings that are defined.
    p_adjusted: float | None = None
    significant: bool = False
    #: The name of the matching sortnregress among the audit's methods.
    baseline: str | None = None
    beats_random: bool = False
    gameable: bool = False
    #: Why it is undefined.
    note: str | None = None


@dataclass
class Result:
    """How one method did on one form of the data."""

    method: str
    #: "baseline" (needs no method), "learner" or "estimate".
    kind: str
    #: "raw" or "standardized". A finished estimate counts as raw.
    data: str
    shd: float | None = None
    sid: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    #: For the random order, whose figures are means: each one's standard deviation.
    spread: dict[str, float | None] = field(default_factory=dict)
    n_runs: int = 1
    #: A warning, or why there are no figures.
    note: str | None = None
