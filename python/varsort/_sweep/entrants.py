"""A grid's learners, with one for each value of an option that is a list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .._evaluate.checks import blaming, check_options
from .._evaluate.given_sources import as_cell
from .._evaluate.learners import Learner, as_learner, default_label, labelled, with_options
from .._evaluate.scores import SCORES
from .._learners.known_edges import EDGE_OPTIONS
from .values import combinations, require_distinct

# The options of the named learners whose one value is a list, and how deeply that is nested.
_DEPTHS = {
    **dict.fromkeys(["order", "scores", "node_names", "s"], 1),
    **dict.fromkeys([*EDGE_OPTIONS, "prior_knowledge"], 2),
}


class Entrant(NamedTuple):
    learner: Learner
    #: Its label without the options that are swept, and their values.
    family: str
    swept: dict[str, Any]


def _depth(value: Any) -> int:
    if isinstance(value, (list, tuple, range)):
        return 1 + max(map(_depth, value), default=0)
    return 0 if value is None or np.isscalar(value) else getattr(value, "ndim", 2)


def _is_swept(learner: Learner, name: str, value: Any) -> bool:
    if not isinstance(value, (list, range)):
        return False
    if learner.entry is None or name not in _DEPTHS:
        return True
    # An order is a list of nodes, or else the name of a score.
    are_scores = name == "order" and all(
        isinstance(one, str) and one.removeprefix("-") in (*SCORES, "random") for one in value
    )
    return (are_scores and len(value) > 0) or _depth(value) > _DEPTHS[name]


def _variants(learner: Learner) -> Iterator[Entrant]:
    options = learner.options
    lists = {name: list(one) for name, one in options.items() if _is_swept(learner, name, one)}
    for name in (name for name, values in lists.items() if not values):
        with blaming(learner):
            raise ValueError(f"{name} is an empty list of values; write [[]] to pass an empty list")
    for name, listed in lists.items():
        require_distinct(name, listed)
    is_labelled = learner.label != default_label(learner.source, options)
    swept = [name for name, values in lists.items() if len(values) > 1]
    for chosen in combinations(lists):
        values, varied = options | chosen, {name: chosen[name] for name in swept}
        if is_labelled:
            label, family = with_options(learner.label, varied), learner.label
        else:
            fixed = {name: value for name, value in values.items() if name not in swept}
            label, family = (default_label(learner.source, part) for part in (values, fixed))
        cells = {name: as_cell(value) for name, value in varied.items()}
        yield Entrant(Learner(label, learner.source, values), family, cells)


def as_entrants(given: Any) -> list[Entrant]:
    entrants = [
        one for form, label in labelled(given) for one in _variants(as_learner(form, label))
    ]
    for entrant in entrants:
        check_options(entrant.learner)
    labels = [entrant.learner.label for entrant in entrants]
    for label in labels:
        if labels.count(label) > 1:
            raise ValueError(f"two learners are called {label!r}; give each a label")
    return entrants
