"""Other packages' learners. Each takes data and its package's options, and returns a graph."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph import Graph

# PC hands the options that it does not know to its test, which drops those that it does not know.
_PC_TESTS = {
    "kci": ("causallearn.utils.cit:KCI_UInd", "causallearn.utils.cit:KCI_CInd"),
    "fastkci": ("causallearn.utils.cit:FastKCI_UInd", "causallearn.utils.cit:FastKCI_CInd"),
    "rcit": ("causallearn.utils.cit:RCIT_UInd", "causallearn.utils.cit:RCIT_CInd"),
}


def parameters_of(*functions: str) -> list[str]:
    """The named parameters of functions, each given as module:name, other than their data."""
    return [
        name
        for function in functions
        for name, parameter in inspect.signature(pkgutil.resolve_name(function)).parameters.items()
        if parameter.kind != parameter.VAR_KEYWORD and name not in ("self", "X", "data")
    ]


def pc_test_options(options: Mapping[str, Any]) -> list[str]:
    return ["cache_path", *parameters_of(*_PC_TESTS.get(options.get("indep_test", ""), ()))]


def from_causal_learn(result: Any) -> Graph:
    """In the order of the columns. Where colliders conflict, PC leaves arrowheads at both ends."""
    marks = getattr(result, "G", result).graph
    is_conflict = (marks == 1) & (marks.T == 1)
    return Graph(np.where(is_conflict, -1, marks), convention="causal-learn")


def pc(X: NDArray[Any], **options: Any) -> Graph:
    from causallearn.search.ConstraintBased.PC import pc

    return from_causal_learn(pc(X, **{"show_progress": False, **options}))


def ges(X: NDArray[Any], **options: Any) -> Graph:
    from causallearn.search.ScoreBased.GES import ges

    return from_causal_learn(ges(X, **options)["G"])


def direct_lingam(X: NDArray[Any], **options: Any) -> Any:
    from lingam import DirectLiNGAM

    return DirectLiNGAM(**options).fit(X).adjacency_matrix_.T


def flop(X: NDArray[Any], lambda_bic: float = 2.0, **options: Any) -> Graph:
    import flopsearch

    marks = flopsearch.flop(X, lambda_bic, **(options or {"restarts": 0}))
    return Graph(marks, convention="gadjid")
