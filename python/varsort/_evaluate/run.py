"""Running one learner on one data set, and scoring it."""

from __future__ import annotations

import copy
import os
import sys
import threading
import time
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._ambient import TRIAL, Trial
from .._data import Covariance, are_several, as_data
from .._data.series import unstack
from .._data.times import CARRIED_TIMES
from .._graph import Graph
from .._graph.frames import comes_from
from .._graph.inputs import read_parts
from .._graph.lagged_inputs import arrange_lagged, read_lagged
from .._graph.names import Names
from .._graph.parts import arrange
from .._learners.estimators import fit_estimator, is_estimator, unwrap
from .._metrics import without_self_scores
from .data_set import AnyGraph, DataSet
from .learners import Learner
from .metrics import Metric, measure

UNSEEDED = "unseeded: another run may give another graph"

_GLOBALS_LOCK = threading.RLock()


class Outcome(NamedTuple):
    """What a learner returned, or else the error that it raised."""

    result: Any
    error: BaseException | None
    warning: Warning | None
    seconds: float


class Evaluation(NamedTuple):
    #: In the order of the columns. None after an error.
    estimate: AnyGraph | None
    figures: dict[str, Any]
    error: BaseException | None = None
    warning: Warning | None = None
    seconds: float = 0.0


@contextmanager
def seeded_globals(seed: int, caught: list[Warning]) -> Iterator[None]:
    """Seed the generators that others' learners draw from, and put them back afterwards."""
    import random

    with _GLOBALS_LOCK, warnings.catch_warnings(record=True) as records:
        warnings.simplefilter("always", UserWarning)
        states = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed % 2**32)  # noqa: NPY002
        try:
            with _seeded_torch(seed):
                yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])  # noqa: NPY002
            caught += [record.message for record in records if isinstance(record.message, Warning)]


@contextmanager
def _seeded_torch(seed: int) -> Iterator[None]:
    torch = sys.modules.get("torch")
    with torch.random.fork_rng() if torch else nullcontext():
        if torch:
            torch.manual_seed(seed)
        yield


def _private_copy(learner: Learner, X: Any) -> Any:
    """Some learners work in place. Other packages' take arrays, and a function what was given."""
    if isinstance(X, list) and are_several(X):
        return [_private_copy(learner, one) for one in X]
    if learner.entry is not None or is_estimator(learner.target):
        if isinstance(X, Covariance):
            raise TypeError("this learner needs the data, and got only their covariance")
        return np.array(as_data(X)[0], float, order="C")
    is_from_file = comes_from(X, "pandas") and X.index.name == CARRIED_TIMES
    is_array = is_from_file or isinstance(X, (np.ndarray, list, tuple))
    return np.array(X, order="C") if is_array else copy.deepcopy(X)


def _arguments(learner: Learner, seed: int, run_options: Mapping[str, Any]) -> dict[str, Any]:
    parameters = learner.open_parameters
    offered = {"seed": seed, **run_options}
    if not learner.is_own:
        offered = {"seed": seed}
        offered |= {
            name: run_options[name] for name in ("n_threads", "max_lag") if run_options.get(name)
        }
        if parameters.get("random_state", 0) is None:
            offered["random_state"] = seed
    options = learner.options if learner.is_own else copy.deepcopy(learner.options)
    return {name: value for name, value in offered.items() if name in parameters} | options


def learn(
    learner: Learner, X: Any, seed: int, run_options: Mapping[str, Any], is_alone: bool = True
) -> Outcome:
    """Run a learner, with every source of its randomness that we can reach seeded.

    Unless `is_alone`, other learners run on other threads, so the process's globals are left alone.
    """
    trial, process = Trial(seed, learner.is_own), os.getpid()
    caught = trial.warnings if trial.warnings is not None else []
    # Many generators refuse a seed of more than 31 bits.
    own_seed = seed if learner.is_own else seed % 2**31
    target, result, error = learner.target, None, None
    has_globals = is_alone and not learner.is_own
    start, token = time.perf_counter(), TRIAL.set(trial)
    try:
        X = X if learner.is_own else _private_copy(learner, X)
        arguments = _arguments(learner, own_seed, run_options)
        with seeded_globals(seed, caught) if has_globals else nullcontext():
            start = time.perf_counter()
            if not learner.is_own and is_estimator(target):
                result = fit_estimator(target, X, own_seed, arguments)
            else:
                result = target(X, **arguments)
            seconds = time.perf_counter() - start
    except (Exception, SystemExit) as raised:
        # Our own raise only these. Anything else comes from the caller's progress function.
        if learner.is_own and not isinstance(raised, (ValueError, TypeError, MemoryError)):
            raise
        error, seconds = raised, time.perf_counter() - start
    finally:
        TRIAL.reset(token)
        if os.getpid() != process:
            os._exit(0)  # The learner forked, and its child must not carry on as if it were us.
    return Outcome(result, error, caught[0] if caught else None, seconds)


def as_estimate(result: Any, names: Names | None, count: int) -> _core.Graph:
    parts = read_parts(
        "the estimate", result if type(result) is Graph else without_self_scores(unwrap(result))
    )
    # An estimate without names is in the order of the columns that its learner was given.
    return arrange(parts, "the estimate", None if parts.names is None else names, count, "X")


def as_lagged_estimate(result: Any, names: Names | None, count: int) -> _core.LaggedGraph:
    """For a time series, an ordinary graph is a summary graph."""
    parts = read_lagged("the estimate", unwrap(result))
    return arrange_lagged(parts, "the estimate", None if parts.names is None else names, count, "X")


def _input_for(learner: Learner, data_set: DataSet, form: str, n_threads: int | None) -> Any:
    lags = data_set.lags
    has_own_lags = "max_lag" in learner.options and (
        lags is None or learner.options["max_lag"] != lags.max_lag
    )
    if learner.is_own and not has_own_lags and (shared := data_set.shared_moments(form)):
        return shared
    X = data_set.values(form, n_threads)
    # A named learner that knows no lags takes the rows of all the series together.
    has_lags = "max_lag" in learner.open_parameters or learner.options.get("max_lag")
    if lags and learner.entry is None:
        return unstack(X, lags.lengths)
    return unstack(X, lags.stretches) if lags and has_lags else X


def evaluate(
    learner: Learner,
    data_set: DataSet,
    form: str,
    metrics: Collection[Metric],
    run_options: Mapping[str, Any],
    *,
    seed: int | None = None,
    is_alone: bool = True,
) -> Evaluation:
    """Run a learner and score it. Its failure is a result. By default it gets the data set's seed.

    `run_options` are ``n_threads`` and ``progress``.
    """
    n_threads, truth = run_options.get("n_threads"), data_set.whole_truth
    try:
        X = _input_for(learner, data_set, form, n_threads)
    except (ValueError, MemoryError) as problem:  # A constant column cannot be standardized.
        return Evaluation(None, {}, problem)
    seed = data_set.seed if seed is None else seed
    if data_set.lags is not None:
        run_options = {**run_options, "max_lag": data_set.lags.max_lag}
    result, error, warning, seconds = learn(learner, X, seed, run_options, is_alone)
    if error is not None:
        return Evaluation(None, {}, error, warning, seconds)
    try:
        read = as_estimate if data_set.lags is None else as_lagged_estimate
        estimate: AnyGraph = read(result, data_set.names, truth.n_nodes)
        figures = measure(truth, estimate, metrics, (n_threads or 0, None, data_set.names))
    except Exception as raised:
        return Evaluation(None, {}, raised, warning, seconds)
    return Evaluation(estimate, figures, None, warning, seconds)


def remarks(learner: Learner, warning: str | None) -> str:
    """What to say beside the figures of a run that worked."""
    is_unseeded = learner.entry is not None and not learner.entry.is_seeded
    return "; ".join(filter(None, [UNSEEDED if is_unseeded else None, warning]))
