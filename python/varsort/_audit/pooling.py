"""A suite's verdict, from the evidence of each of its data sets."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import __version__, _core
from .._data import as_data
from .._evaluate.data_set import DataSet
from .._evaluate.describe import digest
from .._evaluate.scores import GAMES
from .._graph.names import list_names
from .._run import CoreRun
from .baselines import baseline_results
from .contrasts import contrasts, method_results, on_failed_runs
from .judge import judge
from .records import FORMAT_VERSION, LEVEL, SuiteRecord
from .run import Evidence, conclude
from .sampling import MOST_WHOLE_NODES
from .sheet import UNCOMPUTABLE, Sorting
from .standing import leanings, on_method
from .verdict import on_benchmark, on_samples

_N_FOLDS = 10
# Holds the weights of a small suite near those that varsort ships.
_PENALTY = 0.5
# A suite is not cleared if more than this share of its data sets are gameable by themselves.
_MOST_GAMEABLE = 0.15
#: Calls a function on each item, perhaps on several threads.
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@dataclass
class Member:
    """One data set of a suite. Its correlations let games be played once the data have gone."""

    name: str
    evidence: Evidence
    correlations: NDArray[np.float64] | None = None
    #: The ranks of the learned sort's features.
    ranks: NDArray[np.float64] | None = None

    #: A time series keeps its data instead, which are smaller than its lagged correlations.
    series: tuple[NDArray[np.float64], int, list[int]] | None = None

    @classmethod
    def of(cls, name: str, evidence: Evidence, data_set: DataSet, run: CoreRun) -> Member:
        member, moments, lags = cls(name, evidence), data_set.moments, data_set.lags
        assert moments is not None
        with suppress(*UNCOMPUTABLE):
            if evidence.sheet.true is not None and lags is not None:
                values = as_data(data_set.values("raw", 1))[0]
                member.series = values, lags.max_lag, lags.stretches or []
            elif evidence.sheet.true is not None and _is_better_played_now(moments):
                evidence.sheet.play_both_ways(moments, run)
            elif evidence.sheet.true is not None:
                member.correlations = _core.correlations(moments, run)
            if "learned" not in evidence.sheet.notes:
                member.ranks = _core.feature_ranks(moments, run)
        return member

    def ranks_on(self, form: str) -> NDArray[np.float64]:
        assert self.ranks is not None
        is_kept = np.array(_core.feature_names()) != "variance"
        return self.ranks if form == "raw" else self.ranks * is_kept

    def play(self, directions: dict[str, bool], run: CoreRun) -> None:
        sheet, facts = self.evidence.sheet, self.evidence.facts
        wanted = sheet.unplayed(directions)
        problem = sheet.problem
        try:
            if wanted and self.series is not None:
                moments = _core.moments_of_series(*self.series, run)
                return sheet.add_plays(moments, wanted, run)
            if wanted and self.correlations is not None:
                deviations = np.array(facts["standard_deviations"])
                deviations /= deviations.max()
                covariance = self.correlations * np.outer(deviations, deviations)
                moments = _core.moments_of_covariance(covariance, facts["n_samples"], run)
                return sheet.add_plays(moments, wanted, run)
        except UNCOMPUTABLE as error:
            problem = str(error)
        for sorting, is_reversed in wanted:
            sorting.plays[is_reversed] = str(problem)
        return None


def _is_better_played_now(moments: _core.Moments) -> bool:
    """Wide data have no learned sort to fit later, and correlations far larger than themselves."""
    return moments.n_nodes > max(4 * (moments.n_samples or 0), MOST_WHOLE_NODES)


def _test_scores(
    scores: NDArray[np.float64], run: CoreRun, graph: _core.Graph, options: _core.ResamplingOptions
) -> _core.PermutationTest:
    return _core.permutation_test(scores, graph, options, run)


def _fit_learned(members: list[Member], each: Mapper, run: CoreRun) -> bool:
    """Sort each data set by weights fitted on other graphs. Return whether there are others."""
    members = [member for member in members if member.ranks is not None]
    # A graph with shuffled labels is still the same graph, and has the same degrees.
    graphs = [_shape_of(member) for member in members]
    codes = {graph: code for code, graph in enumerate(dict.fromkeys(graphs))}
    if len(codes) < 2:
        return False
    folds = [codes[graph] % _N_FOLDS for graph in graphs]
    is_standardized = all(member.evidence.facts["is_standardized"] for member in members)
    differences = {
        form: [
            _core.rank_differences(one.ranks_on(form), one.evidence.sheet.truth._parts.core)
            for one in members
        ]
        for form in (["raw"] if is_standardized else ["raw", "standardized"])
    }

    def sort_fold(fold: int) -> None:
        for form, rows in differences.items():
            others = np.vstack([part for part, own in zip(rows, folds, strict=True) if own != fold])
            weights = _core.fit_weights(others, _core.shipped_weights(), _PENALTY, run)
            for member in (one for one, own in zip(members, folds, strict=True) if own == fold):
                sheet, scores = (
                    member.evidence.sheet,
                    _core.learned_scores(member.ranks_on(form), weights),
                )
                sorting = Sorting(_core.sort_by_scores(scores, sheet.seed))
                if form == "raw":
                    sheet.add_trends(sorting, partial(_test_scores, scores, run), run)
                    sheet.sortings["learned", "raw"] = sorting
                sheet.sortings["learned", "standardized"] = sorting

    list(each(sort_fold, set(folds)))
    return True


def _shape_of(member: Member) -> Hashable:
    truth = member.evidence.sheet.truth._parts.core
    sources, targets, _, _ = truth.edge_arrays()
    degrees = [np.bincount(ends, minlength=truth.n_nodes).tolist() for ends in (sources, targets)]
    return tuple(sorted(zip(*degrees, strict=True)))


def _groups(members: list[Member]) -> list[Hashable]:
    """Data sets that share a graph count once. If all do, only those with the same data do."""
    graphs: list[Hashable] = [member.evidence.sheet.seed for member in members]
    if len(set(graphs)) > 1:
        return graphs
    return [
        digest(str([one.evidence.facts[name] for name in ("standard_deviations", "r2_scores")]), 8)
        for one in members
    ]


def _on_members(members: list[Member], pooled: list[Member], failures: dict[str, str]) -> list[str]:
    sentences = []
    if failures:
        name, reason = next(iter(failures.items()))
        sentences.append(
            f"{len(failures)} of {len(failures) + len(members)} data sets could not be audited: "
            f"{list_names(list(failures), 4)}. For {name!r}: {reason.rstrip('.')}."
        )
    kept = {one.name for one in pooled}
    fits = {one.name: one.evidence.screening.truth_fits for one in members if one.name not in kept}
    if unordered := [name for name in fits if fits[name] is not False]:
        sentences.append(f"Left out, since the graph has no order: {list_names(unordered, 4)}.")
    if misfits := [name for name in fits if fits[name] is False]:
        sentences.append(
            f"Left out, since the graph fits the data badly: {list_names(misfits, 4)}."
        )
    codes = {code for one in pooled for code in one.evidence.screening.missing_codes}
    if codes:
        where = list_names([one.name for one in pooled if one.evidence.screening.missing_codes], 4)
        values = ", ".join(f"{code:.7g}" for code in sorted(codes))
        sentences.append(
            f"Values that look like codes for missing values ({values}) distort {where}."
        )
    if discrete := [one.name for one in pooled if one.evidence.screening.discrete_columns]:
        sentences.append(
            f"Some columns are discrete in {list_names(discrete, 4)}. If they hold categories, "
            "every score but entropy depends on how those are coded."
        )
    by_remark: dict[str, list[str]] = {}
    for one in pooled:
        for remark in one.evidence.screening.on_rows():
            by_remark.setdefault(remark, []).append(one.name)
    sentences += [
        f"{remark} This concerns {list_names(names, 4)}." for remark, names in by_remark.items()
    ]
    n_graphs = len({member.evidence.sheet.seed for member in pooled})
    if len(pooled) > 1 and len(set(_groups(pooled))) == 1:
        sentences.append("All the data sets are the same, so they count as one.")
    elif len(pooled) > 1 and n_graphs == 1:
        sentences.append(
            "All the data sets have one graph, so the verdict holds for that graph alone."
        )
    return sentences + list(dict.fromkeys(note for one in members for note in one.evidence.notes))


def _on_exceptions(record: SuiteRecord) -> list[str]:
    """A mean hides a few gameable data sets, and games that run opposite ways."""
    count = len(record.audits)
    flagged = [name for name, one in zip(record.names, record.audits, strict=True) if one.gameable]
    if flagged and not record.gameable:
        return [
            f"{len(flagged)} of {count} data sets are gameable by themselves, where chance flags "
            "up "
            f"to {LEVEL:.0%}: {list_names(flagged, 4)}."
        ]
    counts = {name: sum(one.findings[name].gameable for one in record.audits) for name in GAMES}
    return [
        f"Sorting by {GAMES[name].order} games {n_flagged} of {count} data sets by themselves, but "
        f"not the suite in one direction. {GAMES[name].remedy}"
        for name, n_flagged in counts.items()
        if 2 * n_flagged > count and not record.findings[name].gameable
    ][:1]


def pool(
    members: list[Member], failures: dict[str, str], seed: int, each: Mapper, run: CoreRun
) -> SuiteRecord:
    fitting = [one for one in members if one.evidence.screening.truth_fits is not False]
    # Where most truths do not fit, those that seem to are no sample of the suite.
    do_most_fit = 2 * len(fitting) > len(members)
    pooled = fitting if do_most_fit else members
    pooled = [one for one in pooled if "scale" not in one.evidence.sheet.notes] or pooled
    sheets = [member.evidence.sheet for member in pooled]
    is_fitted = _fit_learned(pooled, each, run)
    audits = list(each(lambda one: conclude(one.evidence, partial(one.play, run=run)), members))
    is_standardized = all(one.evidence.facts["is_standardized"] for one in pooled)
    groups = _groups(pooled)

    def play_all(directions: dict[str, bool]) -> None:
        list(each(lambda one: one.play(directions, run), pooled))

    judgement = judge(sheets, play_all, is_standardized, groups, is_fitted)
    has_codes = any(one.evidence.screening.missing_codes for one in pooled)
    runs = [one.evidence.results for one in pooled]
    record = SuiteRecord(
        format_version=FORMAT_VERSION,
        version=__version__,
        seed=seed,
        gameable=judgement.gameable(has_codes),
        gameability=judgement.gameability,
        best_method=judgement.best_method(),
        judged_by=judgement.judged_by,
        too_small=judgement.too_small,
        is_standardized=is_standardized,
        varsortability=judgement.findings["scale"].sortability,
        findings=judgement.findings,
        results=baseline_results(judgement) + method_results(runs),
        comparisons=[],
        verdict=[],
        names=[member.name for member in members],
        audits=audits,
        failures=failures,
    )
    own_methods = members[0].evidence.own_methods
    record.leans_on = leanings(record, own_methods, judgement.luck)
    record.comparisons = contrasts(record, judgement, runs, groups)
    if do_most_fit:
        n_gameable = sum(bool(one.gameable) for one in audits)
        if record.gameable is False and n_gameable > _MOST_GAMEABLE * len(audits):
            record.gameable = None
        record.verdict = on_benchmark(record, judgement, has_codes) + _on_exceptions(record)
        record.verdict += map(partial(on_method, record, contrasts=record.comparisons), own_methods)
        record.verdict += on_failed_runs(record, own_methods, len(pooled))
    else:
        record._withhold_verdict()
        misfit = next(one for one in members if one.evidence.screening.truth_fits is False)
        record.verdict = [
            f"Cannot tell. In {len(members) - len(fitting)} of {len(members)} data sets the truth "
            f"does not fit, as in {misfit.name!r}. {misfit.evidence.screening.on_fit()}"
        ]
    record.verdict += _on_members(members, pooled, failures) + on_samples(record.audits)
    return record
