"""Which simulator to trust."""

from __future__ import annotations

from functools import partial
from typing import Any

from .._audit.records import LEAST_GAIN
from .._data import standardize
from .._evaluate.scores import GAMES
from .._report.suite import SuiteAudit, audit_suite
from .._report.text import TextTable, figure
from .._simulate import simulate
from .study import Study

SIMULATORS: dict[str, dict[str, Any]] = {
    "raw": {},
    "standardized": {"is_standardized": True},
    **{
        scaling: {"scaling": scaling}
        for scaling in ("harmonized", "iscm", "squires", "uumc", "dao")
    },
    "iscm, exponential noise": {"scaling": "iscm", "noise": "exponential"},
    "balanced weights on ER": {"scaling": "balanced"},
    "balanced": {"kind": "balanced"},
    "balanced, exponential noise": {"kind": "balanced", "noise": "exponential"},
}
HEADERS = [
    "Simulator", "Best game", "The author can mend", "Gameability", "95% interval",
    "F1: random order", "best game", "true order", "NOTEARS", "order search",
]  # fmt: skip
_VERDICTS = {
    True: ("gameable", "#D55E00"),
    None: ("cannot tell", "#999999"),
    False: ("not gameable", "#0072B2"),
}


def draw_pair(seed: int, is_standardized: bool = False, **options: Any) -> tuple[Any, Any]:
    X, graph = simulate(50, 1000, seed=seed, **options)
    return standardize(X) if is_standardized else X, graph


def as_row(name: str, suite: SuiteAudit) -> list[str]:
    game, finding = max(suite.findings.items(), key=lambda item: item[1].gain or -1)
    best = suite.best_method or ""
    suffix = ", pruned" if best.endswith("pruned") else ""
    methods = f"random order{suffix}", best, f"true order{suffix}", "NOTEARS", "order search"
    causes = {str(one.cause) for one in suite.findings.values() if one.gameable} - {"graph"}
    return [
        name,
        GAMES[game].order + (" reversed" if "reversed" in best else "")
        if suite.gameable
        else "none",
        ", ".join(sorted(causes)),
        figure(suite.gameability, 2),
        " to ".join(figure(end, 2) for end in finding.gain_interval or ()),
        *(figure(suite.result(method).f1, 2) for method in methods),
    ]


def simulators(study: Study) -> list[TextTable]:
    """The audit of a suite from each simulator: ER-2, d = 50, n = 1000."""
    suites = {
        name: audit_suite(
            partial(draw_pair, **options),
            repetitions=study.repetitions or 20,
            n_threads=study.where.get("n_jobs"),
            progress=study.where.get("progress"),
        )
        for name, options in SIMULATORS.items()
    }

    def draw(canvas: Any) -> None:
        axes = canvas.subplots()
        for row, suite in enumerate(suites.values()):
            gain, (label, colour) = suite.gameability or 0, _VERDICTS[suite.gameable]
            axes.bar_label(axes.barh(row, gain, color=colour, label=label), fmt="%.2f", padding=3)
        axes.axvline(LEAST_GAIN, color="black", linestyle=":", label="least gain that counts")
        handles, labels = axes.get_legend_handles_labels()
        legend = dict(zip(labels, handles, strict=True))
        axes.legend(legend.values(), legend.keys(), loc="lower right")
        axes.set_yticks(range(len(suites)), list(suites))
        axes.set(
            xlim=(0, 1.08), xlabel="How far sorting gets: 0 is a random order, and 1 the true one"
        )
        axes.invert_yaxis()

    study.save("simulators", draw, (8, 4))
    return [TextTable(HEADERS, [as_row(name, suite) for name, suite in suites.items()], 3)]
