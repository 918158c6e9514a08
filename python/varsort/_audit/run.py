"""The audit, from its inputs to its record."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from .. import __version__, _core
from .._arguments import Seed, as_flag, as_seed
from .._evaluate.checks import check_nodes, check_options
from .._evaluate.learners import LEARNERS, Learner, as_learner, is_learner, labelled
from .._evaluate.scores import SCORES
from .._evaluate.sources import given_pair
from .._graph import edge_pairs
from .._graph.inputs import read_parts
from .._graph.names import Names
from .._graph.parts import arrange
from .._run import Run
from .findings import bootstrap_interval, choose_measure, measure_findings
from .methods import Contest
from .records import AuditRecord
from .verdict import verdict


def _is_estimate(given: Any, label: str | None) -> bool:
    is_file = isinstance(given, str) and os.path.isfile(given)
    return label is not None and (is_file or not is_learner(given))


def _entrants(learners: Any) -> dict[str, Any]:
    """By label, each Learner, or what stands for a finished estimate."""
    found = [
        (label, given)
        if _is_estimate(given, label)
        else ((one := as_learner(given, label)).label, one)
        for given, label in ([] if learners is None else labelled(learners))
    ]
    labels = [label for label, _ in found]
    return {
        str(label) if labels.count(label) == 1 else f"{label} {number}": entrant
        for number, (label, entrant) in enumerate(found, 1)
    }


def _as_estimate(name: str, given: Any, names: Names | None, count: int) -> _core.Graph:
    if isinstance(given, (str, os.PathLike)):
        from .._files.graphs import read_graph

        if isinstance(given, str) and given.isidentifier() and not os.path.exists(given):
            raise ValueError(
                f"{given!r} is neither a file nor one of {', '.join(map(repr, LEARNERS))}"
            )
        return read_graph(given, nodes=names or count)._parts.core
    who = f"the estimate {name!r}"
    return arrange(read_parts(who, given), who, names, count, "X")


def examine(
    X: Any, graph: Any, learners: Any, notears: bool | None, seed: Seed, run: Run
) -> AuditRecord:
    entrants, seed = _entrants(learners), as_seed(seed)
    notears = None if notears is None else as_flag("notears", notears)
    data_set, moments = given_pair(X, graph, seed, run)
    truth, names, count = data_set.truth, data_set.names, moments.n_nodes
    quiet = run.core(names, 0, 0)
    if moments.n_samples is None:
        raise ValueError("an audit needs the sample size: give n_samples with the covariance")
    for name, entrant in entrants.items():
        if isinstance(entrant, Learner):
            # A bare function that does not fit fails in its run, and the audit goes on.
            if entrant.options or isinstance(entrant.source, str):
                check_options(entrant)
            check_nodes(entrant, names, count)
        else:
            entrants[name] = _as_estimate(name, entrant, names, count)
    n_learners = sum(isinstance(entrant, Learner) for entrant in entrants.values())
    contest = Contest(data_set, run, n_learners)

    measure = choose_measure(truth, quiet)
    findings, is_too_small = measure_findings(moments, truth, measure, seed, quiet)
    interval = cev = r2 = None
    if findings["scale"].sortability is not None:
        interval = bootstrap_interval(moments, truth, measure, seed, quiet)
    with suppress(ValueError):
        cev = SCORES["cev"].sortability(moments, truth, measure, quiet)
    with suppress(ValueError):
        r2 = _core.node_scores(moments, "r2", None, quiet).tolist()

    contest.add_baselines(findings, _core.is_standardized(moments))
    if notears is not False and "NOTEARS" not in entrants:
        contest.add_notears(notears)
    for name, entrant in entrants.items():
        if isinstance(entrant, Learner):
            contest.add_learner(name, entrant)
        else:
            contest.add_estimate(name, entrant)

    report = AuditRecord(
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
        estimated_edges={name: edge_pairs(found) for name, found in contest.graphs.items()},
        seed=seed,
        version=__version__,
    )
    report.verdict = verdict(report, list(entrants)) + list(
        getattr(X, "attrs", {}).get("notes", ())
    )
    return report
