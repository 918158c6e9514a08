"""Learners on raw against standardized data."""

from __future__ import annotations

import re
from functools import partial
from importlib.util import find_spec
from typing import Any

from .._evaluate.learners import LEARNERS
from .._report.sweep_plots import DEFAULT_METRICS, benchmark
from .._report.sweep_tables import summary_table
from .._report.text import TextTable, figure
from .._sweep.summary import summarize
from .study import Study

_HEADLINE = {"n_nodes": 50, "n_samples": 1000, "noise_std": [(0.5, 2), (0.4, 0.8)]}


def _contest(
    study: Study, name: str, grid: dict[str, Any], metrics: Any = DEFAULT_METRICS
) -> list[TextTable]:
    results = study.run(name, _HEADLINE | grid)
    study.save(name, partial(benchmark, results, metrics))
    return [summary_table(results)]


def learners(study: Study) -> list[TextTable]:
    """ER-2, d = 50, n = 1000, Gaussian noise: raw against standardized data."""
    learners = {
        "sortnregress": "sortnregress",
        "random order": "random",
        "NOTEARS, λ₁ = 0": {"name": "notears", "lambda1": 0},
        "NOTEARS, λ₁ = 0.1": "notears",
        "GOLEM, equal variances": {"name": "golem", "n_steps": 10_000},
        "GOLEM, unequal variances": {
            "name": "golem",
            "n_steps": 10_000,
            "equal_variances": False,
        },
        "DAGMA": "dagma",
        "greedy MSE": "greedy_search",
    }
    return _contest(study, "learners", {"learners": learners})


def _installed_adapters() -> list[str]:
    return [
        name
        for name, entry in LEARNERS.items()
        if entry.wraps and find_spec(re.split("[.:]", entry.wraps)[0])
    ]


def adapters(study: Study) -> list[TextTable]:
    """The same data sets, for the other packages' learners that are installed."""
    installed = _installed_adapters()
    if not installed:
        return [TextTable(["None is installed: see the 'learners' extra."], [])]
    return _contest(
        study,
        "adapters",
        {"learners": installed, "time_limit": study.time_limit},
        ("shd", "shd_cpdag"),
    )


def greedy(study: Study) -> list[TextTable]:
    """The greedy relative-MSE search on ER-2, d = 50, n = 1000."""
    learners = {
        "greedy relative MSE": {"name": "greedy_search", "score": "relative_mse"},
        "greedy MSE": "greedy_search",
        "sortnregress": "sortnregress",
        "random order": "random",
        "empty graph": "empty",
    }
    return _contest(study, "greedy", {"learners": learners})


def balanced(study: Study) -> list[TextTable]:
    """Every learner on the balanced simulator: d = 50, two edges a node, n = 1000."""
    learners: dict[str, Any] = {
        **{
            f"sort by {order}": {"name": "sortnregress", "order": order}
            for order in ("variance", "conditional_variance", "r2", "learned")
        },
        "random order": "random",
        "empty graph": "empty",
        "NOTEARS": "notears",
        "GOLEM": {"name": "golem", "n_steps": 10_000},
        "DAGMA": "dagma",
        "greedy search": "greedy_search",
        "order search": "order_search",
        **{name: name for name in _installed_adapters()},
    }
    grid = {
        "kind": "balanced",
        "data": "standardized",
        "learners": learners,
        "time_limit": study.time_limit,
    }
    results = study.run("balanced", grid)
    study.save("balanced", partial(benchmark, results, ("shd_cpdag", "f1_cpdag")))
    rows = [
        [
            row["learner"],
            f"{row['ok']}/{row['runs']}",
            figure(row["shd_cpdag"], 1),
            figure(row["f1_cpdag"], 2)
            + (f" (of {row['f1_cpdag_runs']})" if row["f1_cpdag_runs"] < row["ok"] else ""),
            figure(row["seconds"], 2, "g"),
        ]
        for row in summarize(results).to_dict("records")
    ]
    return [TextTable(["Learner", "ok", "SHD of CPDAG", "F1 of CPDAG", "Seconds"], rows)]
