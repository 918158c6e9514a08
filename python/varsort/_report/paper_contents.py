"""What a sweep's report says, tabulates and draws."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from .._evaluate.scores import SORTABILITIES
from .._sweep.gameability import versus_games
from .._sweep.groups import codes_of, distinct, first_places, varying_settings
from .._sweep.identity import CODE_MARK
from .._sweep.results import own_columns
from .._sweep.summary import gives_classes, metric_names, summarize
from .._sweep.versus import known_direction, labels_of, versus
from . import paper_tables as tables
from .curves import MOST_LINES, draw_curves, panel_columns
from .panels import draw_flat
from .paper_tables import Table
from .sweep_plots import MOST_SETTINGS, benchmark, draw_gameability
from .wording import in_order, title_of, value_text

# More would be too small to read in a report, and too slow to draw.
_MOST_PANELS = 16
_MOST_CATEGORIES = 24
_BANDS = "Means, with 95% intervals."


class Picture(NamedTuple):
    name: str
    title: str
    caption: str
    #: Takes a figure.
    draw: Callable[..., Any]


def _default_metrics(results: Any) -> list[str]:
    """Each kind of output gets a metric that it has."""
    has_classes = gives_classes(results).any()
    has_rankings = (results.auprc.notna() & results.shd.isna()).any()
    names = ["shd_cpdag", "f1_cpdag"] if has_classes else ["shd", "f1"]
    causal = "ancestor_aid" if results.ancestor_aid.notna().any() else "sid"
    names += [
        causal,
        "lag0_f1",
        "summary_f1",
        *["auprc"] * bool(has_rankings),
        *own_columns(results).metrics,
        "seconds",
    ]
    return [name for name in names if results[name].notna().any()]


def _default_learner(results: Any) -> str:
    """The first that is the user's own code, or else the first."""
    learners = distinct(results, ["learner_family", "learner_spec"])
    own = learners[learners.learner_spec.str.contains(CODE_MARK, regex=False)]
    return str((own if len(own) else learners).learner_family.iloc[0])


class Contents:
    def __init__(
        self, results: Any, metrics: str | Sequence[str] | None, learner: str | None
    ) -> None:
        if results.empty:
            raise ValueError("there are no results to report")
        self._settings, self._options = varying_settings(results), own_columns(results).options
        self._results = results = in_order(results, self._settings, self._options)
        self._names = {"gameability", "versus_games", "sortability", "failures"}
        has_learners = (results.learner != "").any()
        if metrics is None:
            metrics = _default_metrics(results) if has_learners else []
        self._metrics = metric_names(results, metrics)
        self._learner = _default_learner(results) if learner is None else learner
        self._own_labels = labels_of(results, self._learner)
        self._summary = summarize(results, self._metrics, by=self._settings)
        self._standings = versus_games(results) if (results.games != "").any() else None
        self.tables = list(self._tables())
        self.pictures = list(self._pictures())
        self.findings = [self._on_runs(), *self._on_games()]

    def _file_name(self, *words: str) -> str:
        stem = "_".join(re.sub("[^a-z0-9_]+", "-", word.lower())[:40].strip("-") for word in words)
        name, number = stem or "metric", 1
        while name in self._names:
            name, number = f"{stem}_{number + 1}", number + 1
        self._names.add(name)
        return name

    def _compared_metrics(self) -> list[str]:
        if self._results.learner.nunique() == len(self._own_labels):
            return []
        return [
            one for one in self._metrics if one != "seconds" and known_direction(one) is not None
        ]

    def _tables(self) -> Iterator[Table]:
        results, settings, standings = self._results, self._settings, self._standings
        labels = [*settings, "data"]
        data_sets = results.iloc[
            first_places(codes_of(results, [*labels, "dataset", "seed"]))
        ].assign(learner="")
        sortabilities = summarize(data_sets, list(SORTABILITIES), by=settings)
        if standings is not None:
            yield tables.gameability_table(
                standings, sortabilities[[*labels, "varsortability"]], settings
            )
            if (standings.learner != "").any():
                yield tables.games_table(standings, settings)
        for metric in self._metrics:
            yield tables.means_table(self._summary, settings, metric, self._file_name(metric))
        for metric in self._compared_metrics():
            pairs = versus(results, self._learner, metric=metric)
            if (pairs.outcome == "undefined").all():
                continue
            name = self._file_name("versus", metric)
            yield tables.versus_table(pairs, settings, self._learner, name, "")
            if settings:
                pairs = versus(results, self._learner, metric=metric, by=[])
                name = self._file_name("versus", metric, "pooled")
                yield tables.versus_table(pairs, [], self._learner, name, ", over all settings")
        if measured := [name for name in SORTABILITIES if results[name].notna().any()]:
            yield tables.sortability_table(sortabilities, settings, measured)
        if (results.status != "ok").any():
            yield tables.failures_table(results, results.learner.value_counts())

    def _curves(
        self, metric: str, x: str, results: Any, summary: Any, source: str | None
    ) -> Picture:
        """If the panels would be too many, settings are averaged over, from the last one back."""
        every = [one for one in panel_columns(summary, x, self._settings) if one != "data"]
        kept = list(every)
        while codes_of(summary, [*kept, "data"]).max() >= _MOST_PANELS:
            kept.pop()
        caption = _BANDS
        if pooled := every[len(kept) :]:
            caption += f" Each pools the values of {', '.join(pooled)}; the tables have them apart."
        words = f"against {title_of(x).lower() if x in self._settings else x}"
        draw = partial(draw_curves, results, x, metric, kept, None, draw_panels=draw_flat)
        return self._picture(metric, ["by", x], words, source, caption, draw)

    def _picture(
        self, metric: str, stem: list[str], words: str, source: str | None, caption: str, draw: Any
    ) -> Picture:
        title, stem = f"{title_of(metric)} {words}", [metric, *stem]
        if source is not None:
            title, stem = (
                f"{title}, on {value_text('source', source)}",
                [*stem, source or "varsort"],
            )
        return Picture(self._file_name(*stem), title, caption, draw)

    def _main_setting(self, summary: Any) -> str | None:
        """Numbers come before words, and then those with more values."""
        ranks = {
            one: (own.notna().all(), one != "base_seed", own.dtype.kind in "iuf", own.nunique())
            for one, own in summary[self._settings].items()
            if own.nunique() > 1 and (own.dtype.kind in "iuf" or own.nunique() <= _MOST_CATEGORIES)
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    def _pictures_of(self, results: Any, source: str | None) -> Iterator[Picture]:
        summary = self._summary if source is None else self._summary[self._summary.source == source]
        x = self._main_setting(summary)
        metrics = [one for one in self._metrics if results[one].notna().any()]
        for metric in metrics:
            if x is not None:
                yield self._curves(metric, x, results, summary, source)
            elif codes_of(summary, self._settings).max() < MOST_SETTINGS:
                caption = "A box holds the middle half of the runs."
                draw = partial(benchmark, results, [metric])
                yield self._picture(metric, ["boxes"], "of each learner", source, caption, draw)
        for option in self._options if metrics else ():
            if 0 < results[option].nunique() <= _MOST_CATEGORIES:
                yield self._curves(metrics[0], option, results, summary, source)

    def _pictures(self) -> Iterator[Picture]:
        results = self._results
        if self._standings is not None:
            caption = "The best game's gain, with its 95% interval. It matters beyond the line."
            draw = partial(draw_gameability, self._standings, self._settings)
            yield Picture("gameability", "How gameable each setting is", caption, draw)
        labels = list(dict.fromkeys([*self._own_labels, *results.learner.unique()]))
        if len(labels) > MOST_LINES:
            results = results[results.learner.isin(labels[:MOST_LINES])]
        # Sources with different settings have no axis in common.
        if "source" in self._settings and self._summary[self._settings].isna().any(axis=None):
            for source, own in results.groupby("source", sort=False):
                yield from self._pictures_of(own, source)
        else:
            yield from self._pictures_of(results, None)

    def _on_runs(self) -> str:
        results = self._results
        n_settings = int(codes_of(self._summary, self._settings).max()) + 1
        n_learners = len(set(results.learner.unique()) - {""})
        words = f"{_many(len(results), 'run')} of {_many(n_learners, 'learner')} "
        words += f"in {_many(n_settings, 'setting')}."
        if n_failed := int((results.status != "ok").sum()):
            words += f" {n_failed:,} failed or were stopped, and every table and figure marks them."
        if unseeded := list(self._summary.learner[self._summary.unseeded].unique()):
            words += f" No seed reaches {', '.join(unseeded)}, so another run may differ."
        if n_learners > MOST_LINES:
            words += f" The figures show {MOST_LINES} of the learners."
        return words

    def _on_games(self) -> Iterator[str]:
        standings, labels = self._standings, [*self._settings, "data"]
        if standings is None:
            yield (
                "These rows do not have the games' scores, so only sortability shows how gameable "
                "the settings are. To have them, run the sweep with games = true."
            )
            return
        gains = standings.drop_duplicates(labels)
        for form, own in gains.groupby("data", sort=False):
            verdicts, gain = own.gameable.tolist(), own.gameability
            counts = {
                "gameable": verdicts.count(True),
                "not gameable by these games": verdicts.count(False),
                "too uncertain to tell": verdicts.count(None),
            }
            parts = [
                f"{count:,} {'is' if count == 1 else 'are'} {words}"
                for words, count in counts.items()
                if count
            ]
            sentence = f"On {form} data, of {_many(len(own), 'setting')}, {' and '.join(parts)}."
            if gain.notna().any():
                ends = dict.fromkeys(f"{end:.2f}" for end in (gain.min(), gain.max()))
                sentence += f" The best game gains {' to '.join(ends)}."
            yield sentence
        if n_unplayed := len(self._summary.drop_duplicates(labels)) - len(gains):
            yield (
                f"No games were played for {n_unplayed:,} of the pairs of a setting and a form of "
                "the data: the grid left them out, or they could not be computed."
            )
        if standings.data_sets.max() < 2:
            yield "With one data set in a setting, no learner can be tested against the games."
            return
        for learner, own in standings[standings.learner != ""].groupby("learner", sort=False):
            parts = [
                f"in {(part.outcome == 'better').sum():,} of {len(part):,} settings on {form} data"
                for form, part in own.groupby("data", sort=False)
            ]
            n_lost = int((own.outcome == "worse").sum())
            losses = f" It clearly loses to it in {n_lost:,} of these {len(own):,}." * bool(n_lost)
            yield f"{learner} clearly beats the best game {', and '.join(parts)}.{losses}"


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
