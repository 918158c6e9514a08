"""The audit, from its inputs to its record."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import __version__, _core
from .._data import as_data
from .._evaluate.checks import check_nodes, check_options
from .._evaluate.data_set import AnyGraph, DataSet
from .._evaluate.learners import LEARNERS, Learner, as_learner, is_learner, labelled
from .._evaluate.scores import SCORES, TESTED
from .._evaluate.sources import given_pair
from .._graph import edge_pairs
from .._graph.inputs import read_parts
from .._graph.lagged_inputs import arrange_lagged, read_lagged
from .._graph.parts import arrange
from .._metrics import without_self_scores
from .._run import CoreRun, Run
from .baselines import baseline_results
from .judge import Judgement, judge, reversals
from .methods import NOTEARS_MOST_NODES, Methods, notears_for
from .records import EMPTY, FORMAT_VERSION, LEVEL, RANDOM, SEARCH, TRUE, AuditRecord, Result
from .sampling import MOST_NODES_FOR_EXACT_BAR
from .screening import Screening, screen
from .sheet import UNCOMPUTABLE, WHOLE, Sheet
from .standing import leanings, on_method
from .verdict import on_benchmark, on_data_set, on_samples

_N_RESAMPLES = 400


def _is_estimate(given: Any, label: str | None) -> bool:
    is_file = isinstance(given, str) and os.path.isfile(given)
    return label is not None and (is_file or not is_learner(given))


def as_entrants(learners: Any) -> dict[str, Any]:
    """By label, each Learner, or what stands for a finished estimate."""
    found = [
        (label, given)
        if _is_estimate(given, label)
        else ((one := as_learner(given, label)).label, one)
        for given, label in ([] if learners is None else labelled(learners))
    ]
    found = [
        (f"{label} (yours)" if label in (EMPTY, RANDOM, TRUE) else label, one)
        for label, one in found
    ]
    labels = [label for label, _ in found]
    return {
        str(label) if labels.count(label) == 1 else f"{label} {number}": entrant
        for number, (label, entrant) in enumerate(found, 1)
    }


def _as_estimate(name: str, given: Any, data_set: DataSet) -> AnyGraph:
    who, names, count = f"the estimate {name!r}", data_set.names, data_set.truth.n_nodes
    if isinstance(given, (str, os.PathLike)):
        from .._files.graphs import read_graph

        if isinstance(given, str) and given.isidentifier() and not os.path.exists(given):
            raise ValueError(
                f"{given!r} is neither a file nor one of {', '.join(map(repr, LEARNERS))}"
            )
        given = read_graph(given, nodes=names or count)
    if data_set.lags is not None:
        return arrange_lagged(read_lagged(who, given), who, names, count, "X")
    return arrange(read_parts(who, without_self_scores(given)), who, names, count, "X")


def check_entrants(entrants: dict[str, Any]) -> None:
    for entrant in entrants.values():
        # A bare function that does not fit fails in its run, and the audit goes on.
        if isinstance(entrant, Learner) and (entrant.options or isinstance(entrant.source, str)):
            check_options(entrant)


@dataclass
class Evidence:
    """All that an audit needs the data for. It can be sent between processes."""

    sheet: Sheet
    screening: Screening
    results: list[Result]
    own_methods: list[str]
    #: What reading the data left out.
    notes: list[str]
    #: Those fields of the record that no judgement changes.
    facts: dict[str, Any]


def _by_lag(
    moments: _core.Moments, truth: _core.LaggedGraph, run: CoreRun
) -> dict[str, dict[str, float | None]] | None:
    def sortability(name: str, lags: str) -> float | None:
        with suppress(*UNCOMPUTABLE):
            return TESTED[name].sortability(moments, truth, "ancestors", run, lags)
        return None

    if truth.max_lag is None:
        return None
    return {
        name: {lags: sortability(name, lags) for lags in ("instant", "lagged", "all")}
        for name in TESTED
    }


def _uncertainty(
    data_set: DataSet, moments: _core.Moments, sheet: Sheet, is_autocorrelated: bool, run: CoreRun
) -> dict[str, Any]:
    found: dict[str, Any] = {"varsortability_interval": None, "varsortability_bounds": None}
    if "scale" in sheet.notes:
        return found
    if is_autocorrelated and data_set.lags is None:
        try:
            # Whatever the graph says, such rows must be resampled in blocks.
            moments = _core.moments_of_series(as_data(data_set.values("raw", 1))[0], 1, [], run)
        except UNCOMPUTABLE:
            return found
    directed, options = (
        sheet.directed._parts.core,
        sheet.resampling(_N_RESAMPLES, data_set.seed, run),
    )
    with suppress(*UNCOMPUTABLE):
        values = _core.bootstrap_varsortability(moments, directed, options, run)
        if len(values):
            found["varsortability_interval"] = np.quantile(
                values, [LEVEL / 2, 1 - LEVEL / 2]
            ).tolist()
    with suppress(*UNCOMPUTABLE):
        if not _core.is_standardized(moments):
            found["varsortability_bounds"] = _core.varsortability_bounds(
                moments, directed, options, run
            )
    return found


def _facts(data_set: DataSet, moments: _core.Moments, sheet: Sheet, run: CoreRun) -> dict[str, Any]:
    truth, ordered = data_set.truth, sheet.truth._parts.core
    cev = r2 = None
    with suppress(*UNCOMPUTABLE):
        if (scale := sheet.trend("scale", False)) and scale.interval and data_set.lags is None:
            cev = SCORES["cev"].test(moments, truth, sheet.resampling(1, 0, run), run).sortability
        else:
            cev = SCORES["cev"].sortability(moments, data_set.whole_truth, sheet.measure, run)
    with suppress(*UNCOMPUTABLE):
        r2 = _core.node_scores(moments, "r2", None, run).tolist()
    return {
        "cev_sortability": cev,
        "measure": sheet.measure,
        "n_samples": moments.n_samples,
        "n_nodes": truth.n_nodes,
        "n_edges": data_set.whole_truth.n_edges,
        "is_standardized": _core.is_standardized(moments),
        "names": list(map(str, data_set.names or range(truth.n_nodes))),
        "causal_order": ordered.causal_order() if ordered.is_dag() else None,
        "standard_deviations": moments.standard_deviations().tolist(),
        "r2_scores": r2,
        "true_edges": edge_pairs(truth),
        "seed": data_set.seed,
        "max_lag": data_set.lags and data_set.lags.max_lag,
        "sortability_by_lag": data_set.lags and _by_lag(moments, data_set.lags.truth, run),
    }


def gather(
    X: Any,
    graph: Any,
    entrants: dict[str, Any],
    notears: bool | None,
    seeds: tuple[int, int],
    run: Run,
    max_lag: int | None = None,
    n_targets: int | None = None,
) -> tuple[Evidence, DataSet]:
    """The first of `seeds` is for the learners, and the second for the tests."""
    data_set, moments = given_pair(X, graph, seeds[0], run, max_lag)
    names, count = data_set.names, moments.n_nodes
    if moments.n_samples is None:
        raise ValueError("an audit needs the sample size: give n_samples with the covariance")
    learners, estimates = {}, {}
    for name, entrant in entrants.items():
        if isinstance(entrant, Learner):
            check_nodes(entrant, names, count)
            learners[name] = entrant
        else:
            estimates[name] = _as_estimate(name, entrant, data_set)
    has_notears = notears is not False and notears_for(data_set) not in entrants
    # Of the progress, the share that the games take.
    share = 0.3 if learners or notears or (has_notears and count <= NOTEARS_MOST_NODES) else 1.0

    quiet = run.core(names, 0, 0)
    screening = screen(moments, data_set, seeds[1], quiet)
    sheet = Sheet(data_set, seeds[1], quiet, n_targets=n_targets)
    sheet.add_sortings(moments, bool(screening.discrete_columns), run, 0.3 * share)
    sheet.add_yardsticks(moments, run, 0.3 * share, 0.65 * share)
    sheet.play(moments, reversals([sheet]), run.core(names, 0.65 * share, share))
    if entrants and count <= MOST_NODES_FOR_EXACT_BAR:
        sheet.make_best_games_exact(moments, reversals([sheet]), run.core(names, share, share))
    facts = _facts(data_set, moments, sheet, quiet)
    facts |= _uncertainty(data_set, moments, sheet, bool(screening.is_autocorrelated), quiet)

    # The search may run twice.
    methods = Methods(data_set, sheet, run, share, 2 + 2 * has_notears + 4 * len(learners))
    if SEARCH not in entrants and data_set.lags is None:
        methods.add_search()
    if has_notears:
        methods.add_notears(notears)
    for name in entrants:
        if name in learners:
            methods.add_learner(name, learners[name])
        else:
            methods.add_estimate(name, estimates[name])
    facts["estimated_edges"] = {name: edge_pairs(found) for name, found in methods.graphs.items()}
    notes = list(getattr(X, "attrs", {}).get("notes", ()))
    lags = data_set.lags
    if lags and (n_gaps := len(lags.stretches or [0]) - len(lags.lengths or [0])):
        notes.append(
            f"The times show gaps ({n_gaps:,}), and the games' lags do not reach across them."
        )
    return Evidence(sheet, screening, methods.results, list(entrants), notes, facts), data_set


def _plotted_games(judgement: Judgement) -> dict[str, list[list[int]]]:
    """The edges of sorting by variance, and of the best game."""
    best, estimate = judgement.best["raw"]
    shown = {
        judgement.findings["scale"].baseline: ("scale", WHOLE),
        judgement.best_method(): (best, estimate),
    }
    edges = {}
    for method, (name, estimate) in shown.items():
        play = name and judgement.sheets[0].play_of(name, "raw", judgement.reversals[name])
        if method and play and not isinstance(play, str) and play.edges:
            edges[method] = play.edges[estimate].T.tolist()
    return edges


def conclude(evidence: Evidence, play: Callable[[dict[str, bool]], object]) -> AuditRecord:
    """`play` is as for `judge`."""
    screening, facts = evidence.screening, dict(evidence.facts)
    judgement = judge([evidence.sheet], play, facts["is_standardized"])
    facts["estimated_edges"] = _plotted_games(judgement) | facts["estimated_edges"]
    record = AuditRecord(
        **facts,
        format_version=FORMAT_VERSION,
        version=__version__,
        varsortability=judgement.findings["scale"].sortability,
        gameable=judgement.gameable(bool(screening.missing_codes)),
        gameability=judgement.gameability,
        best_method=judgement.best_method(),
        judged_by=judgement.judged_by,
        too_small=judgement.too_small,
        findings=judgement.findings,
        results=baseline_results(judgement) + evidence.results,
        verdict=[],
        truth_fits=screening.truth_fits,
        transpose_fits=screening.transpose_fits,
        explained=screening.explained,
        is_autocorrelated=screening.is_autocorrelated,
        discrete_columns=screening.discrete_columns,
        missing_codes=list(screening.missing_codes),
    )
    record.leans_on = leanings(record, evidence.own_methods, judgement.luck)
    if screening.truth_fits is False:
        record._withhold_verdict()
        # Ignored lags are a likelier cause of a bad fit than the one that the fit suggests.
        causes = [*screening.on_rows(), screening.on_fit(), *screening.on_columns()]
        record.verdict = [f"Cannot tell. {causes[0]}", *causes[1:]]
    else:
        record.verdict = on_benchmark(record, judgement, bool(screening.missing_codes))
        record.verdict += screening.on_columns()
        record.verdict += [on_method(record, name) for name in evidence.own_methods]
        record.verdict += screening.on_rows()
    record.verdict += on_data_set(record, evidence.sheet) + on_samples([record]) + evidence.notes
    return record
