"""The audit, from its inputs to its report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from .. import __version__, _core
from .._arguments import Seed, as_flag, as_seed
from .._graph import Graph, edge_pairs, wrap
from .._graph.inputs import read_parts
from .._graph.names import Names
from .._graph.parts import arrange
from .._report.audit import Audit
from .._run import Progress, Run
from .._sortability import pair_up
from .findings import bootstrap_interval, choose_measure, measure_findings
from .methods import Contest
from .verdict import verdict


def _by_name(learners: Any) -> dict[str, Any]:
    if learners is None or isinstance(learners, Mapping):
        return {str(name): learner for name, learner in (learners or {}).items()}
    listed = (
        list(learners)
        if isinstance(learners, Iterable) and not isinstance(learners, str)
        else [learners]
    )
    if not all(map(callable, listed)):
        raise TypeError(
            f"learners must be functions, or map names to functions or estimates, got {learners!r}"
        )
    names = [getattr(learner, "__name__", "learner") for learner in listed]
    return {
        name if names.count(name) == 1 else f"{name} {number}": learner
        for number, (name, learner) in enumerate(zip(names, listed, strict=True), 1)
    }


def _as_estimate(name: str, given: Any, names: Names | None, count: int) -> Graph:
    if isinstance(given, (str, os.PathLike)):
        from .._files.graphs import read_graph

        return read_graph(given, nodes=names or count)
    who = f"the estimate {name!r}"
    return wrap(arrange(read_parts(who, given), who, names, count, "X"), names)


def audit(
    X: Any,
    graph: Any,
    *,
    learners: Mapping[str, Any] | Iterable[Callable[[Any], Any]] | None = None,
    notears: bool | None = None,
    seed: Seed = 0,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Audit:
    """Find out whether a benchmark can be gamed, and whether your method beats the games.

    Parameters
    ----------
    X : (n, d) data or Covariance
    graph : Graph or any graph input
        The truth. If it is cyclic, the audit uses what is defined.
    learners : mapping or sequence of functions, optional
        Each name maps to a function, which gets a copy of the raw and then of the standardized
        data and returns a graph, or to a finished estimate: any graph input, or a file's path.
        A function that fails is reported, and the rest go on.
    notears : bool, optional
        By default NOTEARS runs up to 100 nodes, for at most 10 seconds on each form of the data.
        True lifts both limits, and False leaves it out.
    seed : int

    Returns
    -------
    Audit
    """
    entrants, seed = _by_name(learners), as_seed(seed)
    notears = None if notears is None else as_flag("notears", notears)
    with Run(n_threads, progress) as run:
        moments, truth, names = pair_up(X, graph, run)
        count, quiet = moments.n_nodes, run.core(names, 0, 0)
        if moments.n_samples is None:
            raise ValueError("an audit needs the sample size: give n_samples with the covariance")
        estimates = {
            name: _as_estimate(name, given, names, count)
            for name, given in entrants.items()
            if not callable(given)
        }
        contest = Contest(
            moments, truth, names, seed, run, 2 * (len(entrants) - len(estimates)) + 2
        )

        measure = choose_measure(truth, quiet)
        findings, is_too_small = measure_findings(moments, truth, measure, seed, quiet)
        interval = cev = r2 = None
        if findings["scale"].sortability is not None:
            interval = bootstrap_interval(moments, truth, measure, seed, quiet)
        with suppress(ValueError):
            cev = _core.sortability_by("cev", moments, truth, quiet, measure=measure, tol=1e-9)
        with suppress(ValueError):
            r2 = _core.node_scores(moments, "r2", None, quiet).tolist()

        contest.add_baselines(findings)
        if notears is not False and "NOTEARS" not in entrants:
            contest.add_notears(notears)
        for name, given in entrants.items():
            if name in estimates:
                contest.add_estimate(name, estimates[name])
            else:
                contest.add_learner(name, given, X)

    report = Audit(
        varsortability=findings["scale"].sortability,
        varsortability_interval=interval,
        cev_sortability=cev,
        measure=measure,
        gameable=any(finding.gameable for finding in findings.values()),
        too_small=is_too_small,
        verdict=[],
        findings=findings,
        results=contest.results,
        n_samples=moments.n_samples,
        n_nodes=count,
        n_edges=truth.n_edges,
        is_standardized=_core.is_standardized(moments),
        names=list(map(str, names or range(count))),
        causal_order=truth.causal_order() if truth.is_dag() else None,
        standard_deviations=moments.standard_deviations().tolist(),
        r2_scores=r2,
        true_edges=edge_pairs(truth),
        estimated_edges={
            name: edge_pairs(found._parts.core) for name, found in contest.graphs.items()
        },
        seed=seed,
        version=__version__,
    )
    report.verdict = verdict(report, list(entrants))
    return report
