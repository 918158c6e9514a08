"""A grid's learners: how they are named, checked, told apart and called."""

from __future__ import annotations

import copy
import inspect
import pkgutil
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph import Graph
from .._graph.arrays import per_node
from .._graph.names import as_names, locate_nodes
from .._learners.adapters import ADAPTERS
from .._learners.continuous import forbidden_pairs, golem, notears
from .._learners.greedy_search import greedy_search
from .._learners.sortnregress import sortnregress
from .._sweep.identity import brief, describe


def _empty(X: NDArray[Any]) -> Graph:
    return Graph.from_edges([], X.shape[1])


_OWN: dict[str, Callable[..., Any]] = {
    "sortnregress": sortnregress,
    "random": partial(sortnregress, order="random"),
    "empty": _empty,
    "notears": notears,
    "golem": golem,
    "greedy_search": greedy_search,
}


@dataclass(frozen=True)
class Learner:
    label: str
    #: A name of ours, an adapter's name, "module:function", or the function itself.
    source: str | Callable[..., Any]
    options: dict[str, Any]
    #: What tells it from another learner in a results file.
    spec: str

    @property
    def is_own(self) -> bool:
        return isinstance(self.source, str) and self.source in _OWN

    @cached_property
    def function(self) -> Callable[..., Any]:
        """Also imports what it needs, so that the import is never timed."""
        return _resolve(self.source)

    @cached_property
    def _parameters(self) -> set[str]:
        try:
            return set(inspect.signature(self.function).parameters)
        except ValueError:  # A compiled function may have no signature.
            return set()

    def prepare(self, X: NDArray[Any], seed: int) -> Callable[[], Any]:
        """The call to time. Others' code gets copies, since some of it works in place."""
        # Many generators refuse a seed of more than 31 bits.
        settings = {"seed": seed if self.is_own else seed % 2**31, "n_threads": 1}
        unset = self._parameters - set(getattr(self.function, "keywords", ()))
        options = {name: value for name, value in settings.items() if name in unset}
        if self.is_own:
            return partial(self.function, X, **options | self.options)
        return partial(
            self.function, np.array(X, order="C"), **options | copy.deepcopy(self.options)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return _restore, (cloudpickle.dumps((self.label, self.source, self.options, self.spec)),)


def _restore(pickled: bytes) -> Learner:
    import cloudpickle

    return Learner(*cloudpickle.loads(pickled))


def _resolve(source: str | Callable[..., Any]) -> Callable[..., Any]:
    if callable(source):
        return source
    if source in _OWN:
        return _OWN[source]
    if source in ADAPTERS:
        try:
            import_module(ADAPTERS[source][1])
        except ImportError as error:
            raise ImportError(
                f"the learner {source!r} needs varsort's 'learners' extra: {error}"
            ) from error
        return ADAPTERS[source][0]  # type: ignore[no-any-return]
    if ":" not in source:
        known = ", ".join(map(repr, [*_OWN, *ADAPTERS]))
        raise ValueError(f"a learner must be one of {known}, or 'module:function', got {source!r}")
    try:
        function = pkgutil.resolve_name(source)
    except Exception as error:
        raise ValueError(
            f"cannot load the learner {source!r}: {type(error).__name__}: {error}"
        ) from error
    if not callable(function):
        raise TypeError(f"the learner {source!r} is not a function")
    return function  # type: ignore[no-any-return]


def _check_options(learner: Learner) -> None:
    function, arguments = learner.function, [None]
    if learner.is_own:
        if learner.options.keys() & {"full_output", "progress"}:
            raise ValueError("full_output and progress cannot be set in a grid")
        # A run on a few rows checks every value, except those that depend on the number of nodes.
        sized = {"forbidden", "scores"} | (
            {"order"} if not isinstance(learner.options.get("order"), str) else set()
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            rows = np.array([[0, 0], [0, 1], [1, 1], [1, 1], [0, 0.0]])
            function(
                rows,
                **{name: value for name, value in learner.options.items() if name not in sized},
            )
    elif isinstance(learner.source, str) and learner.source in ADAPTERS:
        _, module, name = ADAPTERS[learner.source]
        known = inspect.signature(pkgutil.resolve_name(f"{module}:{name}")).parameters
        if learner.options.keys() - known.keys():
            raise TypeError(f"its options are {', '.join(known)}; got {', '.join(learner.options)}")
        return
    with suppress(ValueError):  # A compiled function may have no signature.
        seed = {"seed": 0} if "seed" in learner._parameters else {}
        inspect.signature(function).bind(*arguments, **seed | learner.options)


def as_learner(entry: Any, label: str | None = None) -> Learner:
    """Read a name, a function, or a table with ``name``, ``label`` and options."""
    options = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
    source, label = options.pop("name", label), options.pop("label", label)
    if not isinstance(source, str) and not callable(source):
        raise TypeError(
            f"a learner must be a name, a function, or a table with a name, got {entry!r}"
        )
    name = (
        source
        if isinstance(source, str)
        else getattr(getattr(source, "func", source), "__name__", type(source).__name__)
    )
    shown = {
        key: value if isinstance(value, str) else brief(describe(value), 20)
        for key, value in sorted(options.items())
    }
    settings = ", ".join(f"{key}={value}" for key, value in shown.items())
    label = str(label or (f"{name}({settings})" if options else name))
    identity = name if name == source and ":" not in name else describe(_resolve(source))
    spec = brief(f"{identity} {describe(options)}" if options else identity, 200)
    learner = Learner(label, source, options, spec)
    try:
        _check_options(learner)
    except (TypeError, ValueError) as error:
        raise type(error)(f"the learner {label!r}: {error}") from error
    return learner


def check_fit(learner: Learner, n_nodes: int, mechanism: str, is_raw_only: bool) -> None:
    """Check the options of one of our learners that depend on the data."""
    options = learner.options if learner.is_own else {}
    try:
        forbidden_pairs(options.get("forbidden"), None, n_nodes)
        if options.get("scores") is not None:
            per_node("scores", options["scores"], None, n_nodes)
        if not isinstance(options.get("order", ""), str):
            locate_nodes("order", as_names("order", options["order"], n_nodes), None, n_nodes)
        loss = options.get("loss_type", "l2")
        if loss != "l2" and not (is_raw_only and mechanism in (loss, "logistic")):
            raise ValueError(f"the {loss} loss needs mechanism = {loss!r} and data = 'raw'")
    except (TypeError, ValueError) as error:
        raise type(error)(f"the learner {learner.label!r}: {error}") from error
