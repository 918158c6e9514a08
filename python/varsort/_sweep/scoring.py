"""What a sweep records of an estimate, and scoring saved estimates again."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._arguments import as_choice, as_real
from .._evaluate.data_set import AnyGraph
from .._evaluate.learners import Learner
from .._evaluate.metrics import METRICS, Metric, measure
from .._evaluate.run import seeded_globals
from .._evaluate.saved import core_of, from_text, wrapped
from .._graph.names import Names
from .._lagged_metrics import thresholded
from .._metrics import as_graph
from .blocks import as_code, functions_by_label
from .columns import RESERVED
from .identity import Identity, identify
from .work import Figures, named


@dataclass(frozen=True)
class Scoring:
    #: Ours, and the user's functions.
    metrics: list[Metric]
    functions: list[Learner]
    identities: list[Identity]

    @property
    def specs(self) -> dict[str, str]:
        """What tells apart each metric that a sweep has only on request."""
        pairs = zip(self.functions, self.identities, strict=True)
        return {one.name: "" for one in self.metrics if one.is_on_request} | {
            function.label: identity.spec for function, identity in pairs
        }

    def own_figures(
        self, truth: AnyGraph, estimate: AnyGraph, names: Names | None, seed: int
    ) -> tuple[Figures, list[str]]:
        """A function that fails costs only its own figure, and the second part says why."""
        figures: Figures = {}
        problems = []
        for function in self.functions:
            try:
                with seeded_globals(seed, []):
                    value = function.target(wrapped(truth, names), wrapped(estimate, names))
                figures[function.label] = _as_figure(value)
            except (Exception, SystemExit) as error:
                figures[function.label] = None
                problems.append(f"the metric {function.label!r} failed: {named(error)}")
        return figures, problems

    def again(self, row: Mapping[str, Any], threshold: float | None) -> tuple[Figures, list[str]]:
        truth, estimate = saved_graphs(row)
        first, second = core_of(truth), core_of(estimate)
        figures = measure(first, second, self.metrics, (0, None, truth.names), threshold)
        if threshold is not None:
            second = (
                as_graph(second, threshold)
                if isinstance(second, _core.Graph)
                else thresholded(second, threshold)
            )
        own, problems = self.own_figures(first, second, truth.names, int(row["seed"]))
        return figures | own, problems


def _as_figure(value: Any) -> float | None:
    if value is None:
        return None
    number = as_real("its result", int(value) if isinstance(value, (bool, np.bool_)) else value)
    if math.isinf(number):
        raise ValueError(f"its result is {number}")
    return None if math.isnan(number) else number


def as_scoring(given: Any) -> Scoring:
    """`given` adds to the metrics that every sweep has: names, and the user's functions."""
    requested, functions = set(), []
    is_none = given is None or (isinstance(given, (list, tuple)) and not given)
    for label, one in ({} if is_none else functions_by_label("metrics", given)).items():
        if isinstance(one, str) and ":" not in one:
            requested.add(as_choice("a metric that is no 'module:function'", one, METRICS))
            if label != one:
                raise ValueError(f"the metric {one!r} keeps its name, and cannot be {label!r}")
        elif label in RESERVED or not label:
            raise ValueError(
                f"a metric cannot be called {label!r}, since results have that column; give "
                "metrics as a table from labels to functions"
            )
        else:
            functions.append(as_code("metric", label, one))
    ours = [one for one in METRICS.values() if not one.is_on_request or one.name in requested]
    return Scoring(ours, functions, list(map(identify, functions)))


def has_estimate(row: Mapping[str, Any]) -> bool:
    return isinstance(text := row.get("saved_estimate"), str) and bool(text)


def saved_graphs(row: Any) -> tuple[Any, Any]:
    """The truth and the estimate of one row of a sweep that had ``save_estimates``."""
    row = row._asdict() if hasattr(row, "_asdict") else row
    if not has_estimate(row):
        raise ValueError(
            "this is not one row with a saved estimate: its run failed, or its grid did not have "
            "save_estimates = true"
        )
    return from_text(row["saved_truth"]), from_text(row["saved_estimate"])
