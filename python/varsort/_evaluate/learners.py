"""The table of learners, and the forms in which a learner can be given."""

from __future__ import annotations

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from importlib import import_module
from typing import Any, NamedTuple

from .._graph import Graph
from .._learners import adapters
from .._learners.continuous import GolemOptions, NotearsOptions, golem, notears
from .._learners.dagma import DagmaOptions, dagma
from .._learners.dynotears import DynotearsOptions, dynotears
from .._learners.estimators import is_estimator
from .._learners.greedy_search import GreedySearchOptions, greedy_search
from .._learners.order_search import OrderSearchOptions, order_search
from .._learners.sortnregress import AllSortnregressOptions, empty_graph, sortnregress
from .describe import brief, describe


class Entry(NamedTuple):
    """A learner that has a name."""

    function: Callable[..., Any]
    summary: str
    #: Ours: the TypedDict of its options, and some of them as a command line would give them.
    options: Any = None
    example: str = ""
    #: Another package's: the module:function whose signature lists its options, and any more.
    wraps: str | None = None
    more_options: Callable[[Mapping[str, Any]], list[str]] | None = None
    #: False if it draws random numbers that no seed reaches.
    is_seeded: bool = True


LEARNERS = {
    "sortnregress": Entry(
        sortnregress,
        "sort the nodes, and regress each on those before it",
        AllSortnregressOptions,
        "--order r2",
    ),
    "random": Entry(partial(sortnregress, order="random"), "sortnregress in a random order"),
    "empty": Entry(empty_graph, "the graph without edges"),
    "notears": Entry(
        notears,
        "minimise a loss subject to acyclicity",
        NotearsOptions,
        "--lambda1 0 --standardize",
    ),
    "dynotears": Entry(
        dynotears, "NOTEARS for time series", DynotearsOptions, "--max-lag 2 --w-threshold 0.1"
    ),
    "golem": Entry(
        golem,
        "maximise a likelihood with a soft acyclicity penalty",
        GolemOptions,
        "--n-steps 10000",
    ),
    "dagma": Entry(
        dagma, "minimise a loss along a path towards the DAGs", DagmaOptions, "--lambda1 0.02"
    ),
    "greedy_search": Entry(
        greedy_search,
        "insert the edge that most lowers the error",
        GreedySearchOptions,
        "--score relative_mse",
    ),
    "order_search": Entry(
        order_search, "search over orders by BIC, on any scale", OrderSearchOptions, "--restarts 20"
    ),
    "pc": Entry(
        adapters.pc,
        "causal-learn's PC",
        example="--option alpha=0.01",
        wraps="causallearn.search.ConstraintBased.PC:pc",
        more_options=adapters.pc_test_options,
    ),
    "ges": Entry(adapters.ges, "causal-learn's GES", wraps="causallearn.search.ScoreBased.GES:ges"),
    "direct_lingam": Entry(
        adapters.direct_lingam, "lingam's DirectLiNGAM", wraps="lingam:DirectLiNGAM"
    ),
    "flop": Entry(adapters.flop, "flopsearch's FLOP", wraps="flopsearch:flop", is_seeded=False),
}


class Learner:
    """`source` is a name in the table, "module:function", a function or an estimator."""

    def __init__(self, label: str, source: Any, options: Mapping[str, Any] | None = None) -> None:
        self.label = label
        self.source = source
        self.options = dict(options or {})
        self.entry = LEARNERS.get(source) if isinstance(source, str) else None
        #: Our own learners change no input, and use neither global generators nor warnings.
        self.is_own = self.entry is not None and self.entry.wraps is None

    @cached_property
    def target(self) -> Any:
        """The function or estimator. This also imports what it needs, which is then never timed."""
        if self.entry is not None:
            if self.entry.wraps is not None:
                _import_package(self.source, self.entry.wraps.partition(":")[0])
            return self.entry.function
        if not isinstance(self.source, str):
            return self.source
        if ":" not in self.source:
            known = ", ".join(map(repr, LEARNERS))
            raise ValueError(
                f"a learner must be one of {known}, or 'module:function', got {self.source!r}"
            )
        return load_callable(self.source, "learner")

    @cached_property
    def open_parameters(self) -> Mapping[str, Any]:
        """The default of each parameter that is not yet given a value."""
        if self.is_own:
            defaults = getattr(self.target, "func", self.target).__kwdefaults__ or {}
        else:
            try:
                parameters = inspect.signature(self.target).parameters
            except (TypeError, ValueError):  # An estimator or a compiled function has no signature.
                return {}
            defaults = {name: parameter.default for name, parameter in parameters.items()}
        taken = self.options.keys() | getattr(self.target, "keywords", ())
        return {name: default for name, default in defaults.items() if name not in taken}

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return _restore, (cloudpickle.dumps((self.label, self.source, self.options)),)


def _restore(pickled: bytes) -> Learner:
    import cloudpickle

    return Learner(*cloudpickle.loads(pickled))


def _import_package(name: str, module: str) -> None:
    try:
        import_module(module)
    except ImportError as error:
        raise ImportError(
            f"the learner {name!r} needs varsort's 'learners' extra: {error}"
        ) from error


def load_callable(source: str, role: str) -> Any:
    """Import "module:function"."""
    try:
        found = pkgutil.resolve_name(source)
    except Exception as error:
        raise ValueError(
            f"cannot load the {role} {source!r}: {type(error).__name__}: {error}"
        ) from error
    if not callable(found) and not is_estimator(found):
        raise TypeError(f"the {role} {source!r} is neither a function nor an estimator")
    return found


def is_learner(value: Any) -> bool:
    """Whether `value` has a learner's form. It may still fail to load."""
    if isinstance(value, str):
        module, colon, name = value.partition(":")
        is_path = bool(colon) and all(map(str.isidentifier, f"{module}.{name}".split(".")))
        return value in LEARNERS or is_path
    return isinstance(value, Mapping) or callable(value) or is_estimator(value)


def as_learner(given: Any, label: str | None = None) -> Learner:
    """Read any form of a learner. A table has ``name``, an optional ``label``, and options."""
    options = dict(given) if isinstance(given, Mapping) else {"name": given}
    source, label = options.pop("name", label), options.pop("label", label)
    if not (isinstance(source, str) or callable(source) or is_estimator(source)):
        raise TypeError(
            "a learner must be a name, a function, an estimator, or a table with a name, "
            f"got {given!r}"
        )
    return Learner(str(label or default_label(source, options)), source, options)


def default_label(source: Any, options: Mapping[str, Any]) -> str:
    name = source
    if not isinstance(source, str):
        name = getattr(getattr(source, "func", source), "__name__", type(source).__name__)
    return with_options(name, options)


def with_options(name: str, options: Mapping[str, Any]) -> str:
    settings = ", ".join(
        f"{key}={value if isinstance(value, str) else brief(describe(value), 20)}"
        for key, value in sorted(options.items())
    )
    return f"{name}({settings})" if options else str(name)


def labelled(given: Any) -> list[tuple[Any, str | None]]:
    """Each of one learner, a list of them or a table of them by label, with its label if any."""
    if isinstance(given, Mapping):
        is_one = "name" in given and (isinstance(given["name"], str) or is_learner(given["name"]))
        return [(given, None)] if is_one else [(one, str(label)) for label, one in given.items()]
    is_many = (
        isinstance(given, Iterable)
        and not isinstance(given, (str, Graph))
        and not is_learner(given)
    )
    return [(one, None) for one in (given if is_many else [given])]
