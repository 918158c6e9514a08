"""What an audit finds. The fields are the stored format, and change only with its version."""

from __future__ import annotations

from dataclasses import dataclass, field, make_dataclass
from typing import TYPE_CHECKING, Any

from .._evaluate.metrics import metrics_in

LEVEL = 0.05
AUDITED = metrics_in("audit")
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
class _Entrant:
    method: str
    #: "baseline" (needs no method), "learner" or "estimate".
    kind: str
    #: "raw" or "standardized". A finished estimate counts as raw.
    data: str


if TYPE_CHECKING:

    class _Scored(_Entrant):
        def __getattr__(self, metric: str) -> Any: ...

else:
    # A stored audit that is older than a metric has None for it.
    _Scored = make_dataclass(
        "_Scored", [(metric.name, "float | None", None) for metric in AUDITED], bases=(_Entrant,)
    )


@dataclass
class Result(_Scored):
    """How one method did on one form of the data, with a field for each audited metric."""

    #: For the random order, whose figures are means: each one's standard deviation.
    spread: dict[str, float | None] = field(default_factory=dict)
    n_runs: int = 1
    #: A warning, or why there are no figures.
    note: str | None = None


@dataclass(repr=False)
class AuditRecord:
    """All that an audit found. `Audit` describes the fields."""

    varsortability: float | None
    varsortability_interval: list[float] | None
    cev_sortability: float | None
    measure: str
    gameable: bool
    too_small: bool
    verdict: list[str]
    findings: dict[str, Finding]
    results: list[Result]
    n_samples: int
    n_nodes: int
    n_edges: int
    is_standardized: bool
    # What the plots show. Nodes go by position.
    names: list[str]
    causal_order: list[int] | None
    standard_deviations: list[float]
    r2_scores: list[float] | None
    true_edges: list[list[int]]
    estimated_edges: dict[str, list[list[int]]]
    seed: int
    version: str

    def result(self, method: str, data: str = "raw") -> Result:
        """The entry of `results` for a method, on "raw" or "standardized" data."""
        for result in self.results:
            if (result.method, result.data) == (method, data):
                return result
        known = list(dict.fromkeys(result.method for result in self.results))
        raise KeyError(f"no result for {method!r} on {data} data; the methods are {known}")
