"""From the evidence of one data set, or of several together, to findings and a decision."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._evaluate.data_set import FORMS
from .._evaluate.scores import GAMES
from .inference import beats_random, holm, mean_of, pooled, ratio_of_means, two_sided_p
from .records import LEAST_GAIN, LEVEL, PRUNED, Finding
from .sampling import interval_of, unseen_share
from .sheet import COLUMNS, PRUNED_FORM, WHOLE, Sheet, mean_sample

# A gain is a share of the true order's lead in F1. With less of a lead, it would be noise.
_LEAST_LEAD = 0.05
# A game owes its gain to the units if standardizing takes this much away.
_UNITS_GAIN = 0.1
_ONE_SIDED_MARGIN = 1.645
#: The F1 from which a benchmark counts as solved.
SOLVED = 0.8


def gain_of(lead: float, true_lead: float) -> float | None:
    """From the leads of a game and of the true order over a random one."""
    return min(max(lead / true_lead, -1.0), 1.0) if true_lead >= _LEAST_LEAD else None


def does_pruning_help(changes: ArrayLike) -> bool:
    """From what it adds to the F1 of the random and the true orders, a row for each data set.

    Where it harms both, an order could gain merely by giving larger weights.
    """
    return bool((np.sum(changes, axis=0) >= 0).any())


class Yardsticks:
    """The F1 of true and of random orders on some data sets, under one pruning."""

    def __init__(self, sheets: Sequence[Sheet], estimate: int, column: int) -> None:
        true = [sheet.true[:, estimate, column] for sheet in sheets if sheet.true is not None]
        random = [sheet.random[:, estimate, column] for sheet in sheets if sheet.random is not None]
        self.chance = np.array([draws.mean() for draws in random])
        self.true_leads = np.array([draws.mean() for draws in true]) - self.chance
        self.mean_chance, self.true_lead = float(self.chance.mean()), float(self.true_leads.mean())
        #: Of each random order, as a mean over the data sets, and how far those vary.
        self.random = pooled(random)
        self.luck = float(self.random.std(ddof=1))


class Scores(NamedTuple):
    """One game's F1 on the data sets where it has one."""

    places: tuple[int, ...]
    game: list[float]
    mean: float
    yardsticks: Yardsticks

    def gain(self) -> float | None:
        return gain_of(self.mean - self.yardsticks.mean_chance, self.yardsticks.true_lead)


class Test(NamedTuple):
    """A sortability, pooled over the data sets that have it."""

    sortability: float
    interval: list[float] | None
    p_value: float
    by_chance: NDArray[np.float64]
    n_data_sets: int


def follows_edges(finding: Finding) -> bool:
    return finding.p_edges is not None and finding.p_edges <= LEVEL


def could_matter(finding: Finding) -> bool:
    return (finding.gain_bound or 0) >= LEAST_GAIN


def reversals(sheets: Sequence[Sheet], is_fitted: bool = False) -> dict[str, bool]:
    """Whether each game sorts in reverse. A fit chooses its own direction, without these edges."""
    chosen = {}
    for name in GAMES:
        values = [trend.sortability for sheet in sheets if (trend := sheet.trend(name, True))]
        chosen[name] = sum(values) < 0.5 * len(values) and not (is_fitted and name == "learned")
    return chosen


class Judgement:
    """`groups` tell which data sets are independent. `is_fitted`: they fitted the learned sort."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        is_standardized: bool,
        groups: Sequence[Hashable],
        is_fitted: bool,
        directions: dict[str, bool],
    ) -> None:
        self.sheets, self._groups, self._is_fitted = sheets, groups, is_fitted
        self.judged_by = max(sheet.judged_by for sheet in sheets)
        self.reversals = directions
        self.findings = {name: Finding(baseline=self._baseline(name)) for name in GAMES}
        #: How far the F1 of a random order varies.
        self.luck = 0.0
        self._by_chance: dict[str, NDArray[np.float64]] = {}
        self._tied: set[str] = set()
        self._yardsticks: dict[tuple[tuple[int, ...], int], Yardsticks] = {}
        self._test_sortabilities()
        self._test_edges()
        #: For each form, the finding of the best game, and the pruning that all gains then use.
        self.best = {form: self._best_game(form) for form in FORMS}
        for name, finding in self.findings.items():
            self._measure_gain(name, finding)
            self._explain(name, finding, is_standardized)
        self.too_small = self._is_too_small()

    def _baseline(self, name: str) -> str:
        return f"sortnregress, {GAMES[name].order}" + (" reversed" if self.reversals[name] else "")

    def best_method(self) -> str | None:
        name, estimate = self.best["raw"]
        return name and self._baseline(name) + ("" if estimate == WHOLE else PRUNED)

    def _test(self, name: str, is_along_edges: bool) -> Test | None:
        found = [
            (trend, group, sheet.p_gaussian.get(name, 0))
            for sheet, group in zip(self.sheets, self._groups, strict=True)
            if (trend := sheet.trend(name, is_along_edges))
        ]
        if not found:
            return None
        trends, groups, p_gaussian = zip(*found, strict=True)
        mean, interval, _ = mean_of(np.array([trend.sortability for trend in trends]), groups)
        interval = trends[0].interval if len(self.sheets) == 1 else interval
        by_chance = pooled([trend.by_chance for trend in trends])
        if self._is_fitted and name == "learned":
            # Sets that are fitted on each other err together, which up to doubles the variance.
            p_value = two_sided_p(max(mean, 0.5), 0.5 + (by_chance - 0.5) * 2**0.5)
        else:
            p_value = two_sided_p(mean, by_chance)
        p_value = max(p_value, min(1, len(found) * min(p_gaussian)))
        return Test(mean, interval, p_value, by_chance, len(found))

    def _tests(self, is_along_edges: bool) -> dict[str, Test]:
        return {name: test for name in GAMES if (test := self._test(name, is_along_edges))}

    def _test_sortabilities(self) -> None:
        tests = self._tests(is_along_edges=False)
        adjusted = holm([test.p_value for test in tests.values()])
        for (name, test), p_adjusted in zip(tests.items(), adjusted, strict=True):
            finding = self.findings[name]
            finding.sortability, finding.p_value = test.sortability, test.p_value
            finding.p_adjusted, finding.significant = p_adjusted, p_adjusted <= LEVEL
            finding.interval = test.interval and [min(max(end, 0.0), 1.0) for end in test.interval]
            finding.n_data_sets = test.n_data_sets
        for name in GAMES.keys() - tests.keys():
            self.findings[name].note, self.findings[name].n_data_sets = (
                self.sheets[0].notes[name],
                0,
            )

    def _test_edges(self) -> None:
        """Paths through a hub rise and fall together, so edges give the stronger test."""
        tests = self._tests(is_along_edges=True)
        adjusted = holm(
            [test.p_value for test in tests.values()], [GAMES[name].weight for name in tests]
        )
        for (name, test), p_adjusted in zip(tests.items(), adjusted, strict=True):
            self.findings[name].edge_sortability = test.sortability
            self.findings[name].p_edges = p_adjusted
            self._by_chance[name] = test.by_chance
            if (test.by_chance == 0.5).all():
                self._tied.add(name)

    def _is_too_small(self) -> bool:
        # Column numbers have no ties, so they show what a perfect score could reach.
        by_chance = self._by_chance.get("column_order")
        if by_chance is None or any(map(follows_edges, self.findings.values())):
            return False
        weights = [GAMES[name].weight for name in self._by_chance]
        return two_sided_p(1, by_chance) * sum(weights) / max(weights) > LEVEL

    def _is_blind(self, name: str, form: str) -> bool:
        """Whether the score ties every node, so that its order is one more random draw."""
        return name in self._tied or (name, form) == ("scale", "standardized")

    def scores(self, name: str, form: str, estimate: int) -> Scores | None:
        column, found = COLUMNS[self.judged_by], {}
        for place, sheet in enumerate(self.sheets):
            play = sheet.play_of(name, form, self.reversals[name])
            if isinstance(play, str) or sheet.random is None or name in sheet.notes:
                continue
            if not math.isnan(f1 := play.figures.item(estimate, column)):
                found[place] = f1
        if not found:
            return None
        places, game = tuple(found), list(found.values())
        if (places, estimate) not in self._yardsticks:
            sheets = [self.sheets[place] for place in places]
            self._yardsticks[places, estimate] = Yardsticks(sheets, estimate, column)
        return Scores(places, game, sum(game) / len(game), self._yardsticks[places, estimate])

    def _does_pruning_help(self, form: str) -> bool:
        column = COLUMNS[self.judged_by]
        changes = [
            [
                (table[:, PRUNED_FORM[form], column] - table[:, WHOLE, column]).mean()
                for table in (sheet.random, sheet.true)
            ]
            for sheet in self.sheets
            if sheet.random is not None and sheet.true is not None
        ]
        return bool(changes) and does_pruning_help(changes)

    def _best_game(self, form: str) -> tuple[str | None, int]:
        """The highest F1 chooses the pruning, and the highest gain under it the game."""
        estimates = [WHOLE, PRUNED_FORM[form]] if self._does_pruning_help(form) else [WHOLE]
        found = {
            (name, estimate): scores
            for estimate in estimates
            for name in GAMES
            if not self._is_blind(name, form) and (scores := self.scores(name, form, estimate))
        }
        if not found:
            return None, WHOLE
        estimate = max(found, key=lambda game: found[game].mean)[1]
        rivals = [game for game in found if game[1] == estimate]
        return max(
            rivals,
            key=lambda game: (
                found[game].gain() or 0,
                found[game].mean,
                follows_edges(self.findings[game[0]]),
            ),
        )

    def _gain(self, name: str, form: str) -> float | None:
        scores = self.scores(name, form, self.best[form][1])
        gain = scores.gain() if scores else None
        return 0.0 if gain is not None and self._is_blind(name, form) else gain

    def _sampled_gain_interval(self, name: str, scores: Scores) -> list[float] | None:
        """Where the game or a yardstick regressed only a sample of the nodes."""
        sheets, sticks = [self.sheets[place] for place in scores.places], scores.yardsticks
        plays = (
            [sheet.play_of(name, "raw", self.reversals[name]) for sheet in sheets],
            [sheet.mean_random for sheet in sheets],
            [sheet.mean_true for sheet in sheets],
        )
        samples = [mean_sample(some) for some in plays]
        if not any(samples):
            return None
        means = scores.mean, sticks.mean_chance, sticks.mean_chance + sticks.true_lead
        game, chance, true = (
            sample.replicates[:, self.best["raw"][1], COLUMNS[self.judged_by]] if sample else mean
            for sample, mean in zip(samples, means, strict=True)
        )
        gains = np.divide(game - chance, np.maximum(true - chance, _LEAST_LEAD / 2))
        fewest = min(sample.n_targets for sample in samples if sample)
        unseen = unseen_share(fewest, max(sheet.truth.n_nodes for sheet in sheets)) / len(sheets)
        return interval_of(scores.gain() or 0.0, gains, unseen / 2, (-1.0, 1.0))

    def _measure_gain(self, name: str, finding: Finding) -> None:
        finding.gain = self._gain(name, "raw")
        finding.gain_standardized = self._gain(name, "standardized")
        whole, scores = (self.scores(name, "raw", one) for one in (WHOLE, self.best["raw"][1]))
        if whole is None or scores is None:
            return
        self.luck = whole.yardsticks.luck
        if self._is_blind(name, "raw"):
            finding.gain_bound = 0.0
            return
        # The test leaves out pruning, since that was chosen for the games and not for chance.
        finding.beats_random = beats_random(whole.mean, whole.yardsticks.random)
        if finding.gain is None:
            return
        sticks = scores.yardsticks
        leads, luck = scores.game - sticks.chance, sticks.luck / sticks.true_lead
        finding.gain_bound = finding.gain + _ONE_SIDED_MARGIN * luck
        groups = [self._groups[place] for place in scores.places]
        interval = ratio_of_means(leads, sticks.true_leads, groups).interval
        if sampled := self._sampled_gain_interval(name, scores):
            # A few data sets can agree by luck, far more closely than their samples allow.
            ends = sampled + (interval or [])
            interval = [min(ends), max(ends)]
        if interval:
            finding.gain_interval = [min(max(end, -1.0), 1.0) for end in interval]
            finding.gain_bound = max(finding.gain_bound, interval[1])
        finding.gameable = (
            follows_edges(finding) and finding.beats_random and finding.gain >= LEAST_GAIN
        )

    @staticmethod
    def _explain(name: str, finding: Finding, is_standardized: bool) -> None:
        game = GAMES[name]
        if game.cause == "units" and name != "scale":
            loss = (finding.gain or 0) - (finding.gain_standardized or 0)
            is_unitless = is_standardized or (finding.gameable and loss < _UNITS_GAIN)
            game = GAMES["learned"] if is_unitless else game
        finding.cause, finding.remedy = game.cause, game.remedy

    @property
    def gameability(self) -> float | None:
        gains = [one.gain for one in self.findings.values() if one.gain is not None]
        return max(0.0, *gains) if gains else None

    def unmeasured(self) -> list[str]:
        """The games that could be played on such data, but have no gain here."""
        return [
            name
            for name, finding in self.findings.items()
            if finding.gain is None and not all(name in sheet.irrelevant for sheet in self.sheets)
        ]

    def needs_no_order(self) -> bool:
        """Whether these are series without edges at lag 0, which any order solves."""
        if self.gameability is not None or any(
            one.judged_by != "summary_f1" for one in self.sheets
        ):
            return False
        scores = self.scores("scale", "raw", WHOLE)
        return scores is not None and scores.yardsticks.mean_chance >= SOLVED

    def gameable(self, has_missing_codes: bool) -> bool | None:
        """Codes for missing values hide a pattern, so data that have them are never cleared."""
        if any(finding.gameable for finding in self.findings.values()):
            return True
        if self.needs_no_order() and not has_missing_codes:
            return False
        is_open = any(map(could_matter, self.findings.values()))
        if has_missing_codes or self.too_small or self.unmeasured() or is_open:
            return None
        return False


def judge(
    sheets: Sequence[Sheet],
    play: Callable[[dict[str, bool]], object],
    is_standardized: bool,
    groups: Sequence[Hashable] = (0,),
    is_fitted: bool = False,
) -> Judgement:
    """`play` adds the games to the sheets, in the directions that it is given.

    A game first sorts the way that most edges point. That need not be its better way, so nothing is
    cleared before the other way has been played too.
    """
    judgement_of = partial(Judgement, sheets, is_standardized, groups, is_fitted)
    along = reversals(sheets, is_fitted)
    play(along)
    first = judgement_of(along)
    if first.gameable(has_missing_codes=False) is not False:
        return first
    against = {name: not is_reversed for name, is_reversed in along.items()}
    play(against)
    second = judgement_of(against)

    def better_way(name: str) -> bool:
        one, other = first.findings[name], second.findings[name]
        is_better = could_matter(other) or (other.gain or 0) > (one.gain or 0)
        return against[name] if is_better else along[name]

    return judgement_of({name: better_way(name) for name in GAMES})
