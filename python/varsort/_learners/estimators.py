"""Objects that learn in a method, and leave their graph in an attribute."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from .._graph.frames import comes_from
from .._graph.lagged import LaggedGraph
from .adapters import from_causal_learn

# gCastle's learners have `learn` where others have `fit`.
_METHODS = ("fit", "learn")


def is_estimator(value: Any) -> bool:
    """An instance, or a class to make one from. An instance that can be called is a function."""
    value = value.func if isinstance(value, partial) and inspect.isclass(value.func) else value
    has_method = any(callable(getattr(value, name, None)) for name in _METHODS)
    return has_method and (inspect.isclass(value) or not callable(value))


def fit_estimator(estimator: Any, X: Any, seed: int, options: Mapping[str, Any]) -> Any:
    """Fit a new estimator, so that no run sees another's. Options go to a class, or else to fit."""
    is_class = callable(estimator)
    model = estimator(**options) if is_class else copy.deepcopy(estimator)
    for name in "seed", "random_state", "_random_state":
        if name in getattr(model, "__dict__", ()) and getattr(model, name) is None:
            setattr(model, name, seed)
    method = next(getattr(model, name) for name in _METHODS if hasattr(model, name))
    returned = method(X) if is_class else method(X, **options)
    return _left_in(model) if returned is None or returned is model else returned


def _left_in(model: Any) -> Any:
    if getattr(model, "adjacency_matrices_", None) is not None:  # As in lingam's VARLiNGAM.
        return LaggedGraph(model.adjacency_matrices_, convention="lingam")
    # pgmpy has lingam's attribute as well, but turned the other way, so its own comes first.
    for name in "causal_graph_", "causal_matrix", "G", "adjacency_matrix_":
        found = getattr(model, name, None)
        if found is not None:
            return np.asarray(found).T if name == "adjacency_matrix_" else found
    raise TypeError(
        f"{type(model).__name__} returned no graph, and left none in causal_matrix (as gCastle "
        "does), adjacency_matrix_ (as lingam does) or G (as causal-learn does)"
    )


def unwrap(result: Any) -> Any:
    """The graph in what a learner gives: causal-learn wraps it in a record or in an object."""
    if isinstance(result, Mapping) and "G" in result:
        result = result["G"]
    if comes_from(result, "causallearn"):
        return from_causal_learn(result)
    return _left_in(result) if is_estimator(result) else result
