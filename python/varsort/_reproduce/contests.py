"""Learners on raw against standardized data."""

from __future__ import annotations

import re
from functools import partial
from importlib.util import find_spec
from typing import Any

from .._evaluate.learners import LEARNERS
from .._report.sweep_plots import DEFAULT_METRICS, benchmark
from .._report.sweep_tables import summary_table
from .._report.text import TextTable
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
        "greedy MSE": "greedy_search",
    }
    return _contest(study, "learners", {"learners": learners})


def adapters(study: Study) -> list[TextTable]:
    """The same data sets, for the other packages' learners that are installed."""
    installed = [
        name
        for name, entry in LEARNERS.items()
        if entry.wraps and find_spec(re.split("[.:]", entry.wraps)[0])
    ]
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
