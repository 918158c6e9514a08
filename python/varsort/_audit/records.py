"""What an audit finds. The fields are the stored format, and change only with its version."""

from __future__ import annotations

from dataclasses import dataclass, field, make_dataclass
from typing import TYPE_CHECKING, Any

from .._evaluate.metrics import metrics_in

FORMAT_VERSION = 3
LEVEL = 0.05
#: A game matters if it closes this much of the gap from a random order to the true one.
LEAST_GAIN = 0.25
AUDITED = metrics_in("audit")
EMPTY, RANDOM, TRUE = "empty graph", "random order", "true order"
SEARCH = "order search"
PRUNED = ", pruned"
#: The SHD that goes with each F1 that games are judged by.
DISTANCES = {
    "f1": "shd",
    "f1_cpdag": "shd_cpdag",
    "skeleton_f1": "shd",
    "summary_f1": "summary_shd",
}


@dataclass
class Finding:
    """One way in which the causal order may show. Figures that are undefined are None."""

    sortability: float | None = None
    p_value: float | None = None
    #: After Holm's correction over the findings that are defined.
    p_adjusted: float | None = None
    significant: bool = False
    #: The name of the matching sortnregress, before pruning, among the audit's methods.
    baseline: str | None = None
    beats_random: bool = False
    gameable: bool = False
    #: Why it is undefined.
    note: str | None = None
    #: The evidence that the verdict uses: the share of true edges along which the score rises, and
    #: its p-value after Holm's weighted correction.
    edge_sortability: float | None = None
    p_edges: float | None = None
    gain: float | None = None
    #: The most that the gain could be, but for luck.
    gain_bound: float | None = None
    gain_standardized: float | None = None
    cause: str | None = None
    remedy: str | None = None
    #: In a suite, or from a sample of a large graph: the 95% intervals of the sortability and of
    #: the gain. And the data sets behind them.
    interval: list[float] | None = None
    gain_interval: list[float] | None = None
    n_data_sets: int = 1


@dataclass
class _Entrant:
    method: str
    #: "baseline" (needs no method), "learner" or "estimate".
    kind: str
    #: "raw", "standardized", "reversed" or "shuffled". A finished estimate counts as raw.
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

    #: Where the figures are means: each one's standard deviation.
    spread: dict[str, float | None] = field(default_factory=dict)
    n_runs: int = 1
    #: A warning, or why there are no figures.
    note: str | None = None
    #: For a learner or an estimate, the metric that suits its output.
    judged_by: str | None = None
    #: Where the figures are estimates: the least number of targets that they rest on, and each
    #: one's 95% interval.
    n_targets: int | None = None
    intervals: dict[str, list[float]] | None = None

    @property
    def is_scored(self) -> bool:
        return any(figure is not None for figure in (self.shd, self.auprc, self.summary_shd))


@dataclass
class Contrast:
    """One method against another, paired over a suite's data sets."""

    method: str
    rival: str
    data: str
    metric: str
    #: The mean of the method's figure less the rival's, where both have one.
    difference: float
    interval: list[float] | None
    #: Of the paired t-test, and after Holm's correction over all of a suite's contrasts.
    p_value: float | None
    p_adjusted: float | None
    wins: int
    losses: int
    n_data_sets: int


@dataclass(repr=False, kw_only=True)
class Record:
    """What the audits of one data set and of a suite share."""

    gameable: bool | None
    too_small: bool
    verdict: list[str]
    findings: dict[str, Finding]
    results: list[Result]
    is_standardized: bool
    seed: int
    version: str
    # A pickle of the first format has none of the rest, and so gets these defaults.
    format_version: int = 1
    gameability: float | None = None
    best_method: str | None = None
    #: The F1 that games are judged by: that of the classes if the truth has undirected edges.
    judged_by: str = "f1"
    leans_on: dict[str, list[str]] | None = None

    @property
    def best_game(self) -> Result | None:
        """The result of the game with the highest gain, which is the bar to beat."""
        return None if self.best_method is None else self.result(self.best_method)

    def _withhold_verdict(self) -> None:
        self.gameable = self.gameability = self.best_method = None
        for finding in self.findings.values():
            finding.gameable = False

    def result(self, method: str, data: str = "raw") -> Result:
        """The entry of `results` for a method, on one form of the data."""
        for result in self.results:
            if (result.method, result.data) == (method, data):
                return result
        known = list(dict.fromkeys(result.method for result in self.results))
        raise KeyError(f"no result for {method!r} on {data} data; the methods are {known}")


@dataclass(repr=False, kw_only=True)
class AuditRecord(Record):
    """All that an audit found. `Audit` describes the fields."""

    varsortability: float | None
    varsortability_interval: list[float] | None
    cev_sortability: float | None
    measure: str
    n_samples: int
    n_nodes: int
    n_edges: int
    # What the plots show. Nodes go by position.
    names: list[str]
    causal_order: list[int] | None
    standard_deviations: list[float]
    r2_scores: list[float] | None
    true_edges: list[list[int]]
    estimated_edges: dict[str, list[list[int]]]
    varsortability_bounds: list[float] | None = None
    # What the checks before the verdict found.
    truth_fits: bool | None = None
    transpose_fits: bool | None = None
    explained: float | None = None
    discrete_columns: list[str] | None = None
    missing_codes: list[float] | None = None
    is_autocorrelated: bool | None = None
    # For a time series.
    max_lag: int | None = None
    sortability_by_lag: dict[str, dict[str, float | None]] | None = None


@dataclass(repr=False, kw_only=True)
class SuiteRecord(Record):
    """All that the audit of a suite found. `SuiteAudit` describes the fields."""

    varsortability: float | None
    comparisons: list[Contrast]
    names: list[str]
    audits: list[Any]
    failures: dict[str, str]
