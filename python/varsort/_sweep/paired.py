"""Tests between two sides that ran on the same data sets."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._audit.inference import holm
from .._audit.records import LEVEL
from .groups import Codes, Groups

TESTS = ("t", "wilcoxon", "sign")
_TIE = 1e-12
_LEAST_JUDGED = 0.75
# A failure is worse than any figure. Only tests of ranks and signs see this number.
_FAILURE = 1e200


class Side(NamedTuple):
    #: For each pair of runs. NaN is undefined, as after a failure.
    figures: NDArray[np.float64]
    has_failed: NDArray[np.bool_]


def _tested(test: str, leads: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each row of leads, the two-sided p-value and a statistic with the sign of the lead."""
    from scipy import stats

    if test == "t":
        found = stats.ttest_1samp(leads, 0, axis=1)
        return found.pvalue, found.statistic
    if test == "sign":
        wins, losses = (leads > 0).sum(1), (leads < 0).sum(1)
        tail = stats.binom.cdf(np.minimum(wins, losses), wins + losses, 0.5)
        return np.minimum(2 * tail, 1), wins - losses
    rows = [row[row != 0] for row in leads]
    p_values = [stats.wilcoxon(row).pvalue if len(row) else 1 for row in rows]
    return np.array(p_values), np.array([stats.rankdata(abs(row)) @ np.sign(row) for row in rows])


def _test_groups(
    groups: Groups, leads: NDArray[np.float64], test: str, has_failures: NDArray[np.bool_]
) -> tuple[list[str | None], NDArray[np.float64], NDArray[np.float64]]:
    """A unit counts once. Groups of one size and test are tested together."""
    is_known = ~np.isnan(leads)
    # The few runs that happen to have a figure are no sample of the rest.
    is_testable = groups.tally(is_known) >= _LEAST_JUDGED * groups.tally(None)
    counts = groups.by_unit(is_known)
    means = groups.by_unit(np.where(is_known, leads, 0))[counts > 0] / counts[counts > 0]
    means[abs(means) < _TIE] = 0
    ends = np.searchsorted(groups.of_units[counts > 0], np.arange(1, groups.count))
    samples = np.split(means, ends)[: groups.count]
    sizes = np.split(counts[counts > 0], ends)
    used: list[str | None] = [None] * groups.count
    batches: dict[tuple[str, int], list[int]] = {}
    for group, sample in enumerate(samples):
        if len(sample) > 1 and is_testable[group]:
            # A t-test needs figures, and needs them to vary.
            is_unfit = has_failures[group] or np.ptp(sample) <= 1e-9 * abs(sample[0])
            used[group] = name = "sign" if test == "t" and is_unfit else test
            if name == "t" and np.ptp(size := sizes[group]) > 0:
                # These values have the mean and the error of the interval, which weighs each run.
                mean = np.average(sample, weights=size)
                weighted = (sample - mean) * size
                floor = sample.std() * np.sqrt(np.mean(size**2.0))
                samples[group] = mean + weighted / size.mean() * max(1, floor / weighted.std())
            batches.setdefault((name, len(sample)), []).append(group)
    p_values, statistics = np.full((2, groups.count), np.nan)
    for (name, _), members in batches.items():
        table = np.array([samples[group] for group in members])
        p_values[members], statistics[members] = _tested(name, table)
    return used, p_values, statistics


def paired_figures(
    groups: Groups,
    ours: Side,
    theirs: Side,
    is_lower_better: bool,
    test: str,
    families: Codes | None = None,
) -> dict[str, Any]:
    """The columns of `versus`, with an entry for each group.

    The tests of each of the groups' `families` are corrected together. By default all are one.
    """
    differences = ours.figures - theirs.figures
    leads = -differences if is_lower_better else differences
    leads = np.where(ours.has_failed & ~np.isnan(theirs.figures), -_FAILURE, leads)
    leads = np.where(theirs.has_failed & ~np.isnan(ours.figures), _FAILURE, leads)
    has_failures = groups.tally(abs(leads) == _FAILURE) > 0
    used, p_values, statistics = _test_groups(groups, leads, test, has_failures)
    p_adjusted = p_values.copy()
    families = np.zeros(groups.count, np.intp) if families is None else families
    for family in np.unique(families):
        is_tested = (families == family) & ~np.isnan(p_values)
        p_adjusted[is_tested] = holm(list(p_values[is_tested]))
    wins, losses = groups.tally(leads > _TIE), groups.tally(leads < -_TIE)
    ties = groups.tally(abs(leads) <= _TIE)
    n_judged, difference = wins + ties + losses, groups.means(differences)
    # Ranks and signs weigh each unit alike, so with unequal units they may go against the wins.
    is_consistent = (np.array(used) == "t") | (statistics * (wins - losses) > 0)
    is_clear = (p_adjusted <= LEVEL) & is_consistent
    is_scored = ~np.isnan(differences)
    return {
        "mean": groups.means(np.where(is_scored, ours.figures, np.nan)).mean,
        "rival_mean": groups.means(np.where(is_scored, theirs.figures, np.nan)).mean,
        "difference": difference.mean,
        "low": difference.low,
        "high": difference.high,
        "pairs": groups.tally(None),
        "scored": difference.runs,
        "failed": groups.tally(ours.has_failed),
        "rival_failed": groups.tally(theirs.has_failed),
        "wins": wins,
        "ties": ties,
        "losses": losses,
        "win_rate": (wins + ties / 2) / np.where(n_judged > 0, n_judged, np.nan),
        "test": used,
        "p_value": p_values,
        "p_adjusted": p_adjusted,
        "outcome": np.select(
            [is_clear & (statistics > 0), is_clear, n_judged == 0, ties == n_judged],
            ["better", "worse", "undefined", "tie"],
            "cannot tell",
        ),
    }
