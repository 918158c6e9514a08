"""Finding the mistakes in a learner's options before any work starts."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .._arguments import as_integer
from .._graph.arrays import per_node
from .._graph.names import Names, as_names, locate_nodes
from .._learners.adapters import parameters_of
from .._learners.estimators import is_estimator
from .._learners.known_edges import EDGE_OPTIONS, known_pairs
from .learners import Learner
from .run import learn


@contextmanager
def blaming(learner: Learner) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"the learner {learner.label!r}: {error}") from error


def _check_own(learner: Learner) -> None:
    if learner.options.keys() & {"full_output", "progress"}:
        raise ValueError("full_output and progress cannot be set here")
    if as_integer("max_lag", learner.options.get("max_lag", 0)) < 0:
        raise ValueError(f"max_lag must be at least 0, got {learner.options['max_lag']}")
    # A run on a few rows checks every value, except those that depend on the nodes.
    general = {
        name: value
        for name, value in learner.options.items()
        if name not in (*EDGE_OPTIONS, "scores", "max_lag")
        and (name != "order" or isinstance(value, str))
    }
    rows = np.array([[0, 0], [0, 1], [1, 1], [1, 1], [0, 0.0]])
    error = learn(Learner(learner.label, learner.source, general), rows, 0, {}).error
    if error is not None:
        raise error


def _check_signature(learner: Learner) -> None:
    target, arguments = learner.target, [None]
    if is_estimator(target):
        if callable(target):
            arguments = []
        else:
            target = getattr(target, "fit", None) or target.learn
    try:
        signature = inspect.signature(target)
    except ValueError:  # A compiled function may have none.
        return
    given = {
        name: 0 for name in ("seed", "n_threads", "max_lag") if name in learner.open_parameters
    }
    signature.bind(*arguments, **given | learner.options)


def check_options(learner: Learner) -> None:
    """Also loads the learner."""
    _ = learner.target
    entry = learner.entry
    with blaming(learner):
        if entry is None:
            _check_signature(learner)
        elif entry.wraps is None:
            _check_own(learner)
        else:
            known = parameters_of(entry.wraps)
            known += entry.more_options(learner.options) if entry.more_options else []
            if unknown := learner.options.keys() - known:
                raise TypeError(
                    f"with these settings its options are {', '.join(dict.fromkeys(known))}; "
                    f"got {', '.join(sorted(unknown))}"
                )


def check_nodes(learner: Learner, names: Names | None, count: int) -> None:
    """Check those options of one of our learners that name nodes."""
    options = learner.options if learner.is_own else {}
    with blaming(learner):
        for name in EDGE_OPTIONS if learner.source != "dynotears" else ():
            known_pairs(name, options.get(name), names, count)
        if options.get("scores") is not None:
            per_node("scores", options["scores"], names, count)
        if not isinstance(options.get("order", ""), str):
            locate_nodes("order", as_names("order", options["order"], count), names, count)
