"""How far the games get in each setting of a sweep, and how the learners stand against them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._audit.inference import mean_of, ratio_of_means
from .._audit.judge import does_pruning_help, gain_of
from .._audit.records import LEAST_GAIN, LEVEL, PRUNED
from .._audit.scorecard import (
    CARD_GAMES,
    CARD_METRICS,
    FIRST_GAME,
    RANDOM_ORDER,
    TRUE_ORDER,
    as_stored,
    read_cards,
)
from .._evaluate.scores import GAMES
from .groups import (
    Codes,
    Groups,
    codes_of,
    first_places,
    require_single_runs,
    settings_of,
    units_of,
)
from .paired import Side, paired_figures
from .results import as_results
from .summary import figures_of, gives_classes

_F1, _F1_CPDAG, _AUPRC = range(len(CARD_METRICS))
_ORDERS = [GAMES[name].order + way for name in CARD_GAMES for way in ("", " reversed")]


class _Verdict(NamedTuple):
    gameable: bool | None = None
    gameability: float = np.nan
    gameability_low: float = np.nan
    gameability_high: float = np.nan
    best_game: str | None = None


def _with_fallback(cards: NDArray[np.float64]) -> NDArray[np.float64]:
    """The games alone. Where one cannot be played, its player is left with a random order."""
    games = cards[:, FIRST_GAME:]
    return np.where(np.isnan(games), cards[:, RANDOM_ORDER, None], games)


def _name(order: int, pruning: int) -> str:
    return _ORDERS[order] + PRUNED * pruning


def _judge(cards: NDArray[np.float64], units: Codes) -> _Verdict:
    # A truth with undirected edges has only the F1 of classes.
    scores = np.where(np.isnan(cards[..., _F1]), cards[..., _F1_CPDAG], cards[..., _F1])
    is_scored = ~np.isnan(scores[:, :FIRST_GAME]).any((1, 2))
    scores, groups = scores[is_scored], units[is_scored].tolist()
    if not groups:
        return _Verdict()
    games = _with_fallback(scores)
    may_prune = does_pruning_help(scores[:, :FIRST_GAME, 1] - scores[:, :FIRST_GAME, 0])
    means = games.mean(0)[:, : 1 + may_prune]
    order, pruning = divmod(int(means.argmax()), means.shape[1])
    chance = scores[:, RANDOM_ORDER, pruning]
    leads, true_leads = games[:, order, pruning] - chance, scores[:, TRUE_ORDER, pruning] - chance
    gain = gain_of(leads.mean(), true_leads.mean())
    if gain is None:
        return _Verdict(best_game=_name(order, pruning))
    low, high = ratio_of_means(leads, true_leads, groups).interval or (np.nan, np.nan)
    # The best of many is tested, so Bonferroni's correction counts each game and pruning.
    n_tried = np.count_nonzero(~np.isnan(scores[:, FIRST_GAME::2, : 1 + may_prune]).all(0))
    p_value = mean_of(leads, groups).p_value
    is_shown = gain >= LEAST_GAIN and p_value is not None and p_value * n_tried <= LEVEL
    return _Verdict(
        True if is_shown else False if high < LEAST_GAIN else None,
        max(gain, 0),
        *np.clip([low, high], 0, 1).tolist(),
        _name(order, pruning),
    )  # type: ignore[call-arg]


def _judges(results: Any, groups: Groups) -> Codes:
    """For each group, the metric that suits all of its learner's outputs, as in an audit."""
    f1, f1_cpdag, auprc = (~np.isnan(figures_of(results, name)) for name in CARD_METRICS)
    is_ranking = groups.tally(auprc & ~f1 & ~f1_cpdag) > 0
    is_class = groups.tally(gives_classes(results)) > 0
    return np.where(is_ranking, _AUPRC, np.where(is_class, _F1_CPDAG, _F1))


def versus_games(rows: Any, *, by: str | Sequence[str] | None = None) -> Any:
    """How gameable each setting of a sweep was, and whether each learner beat its best game.

    Parameters
    ----------
    rows : DataFrame, or the path of a results file
        Only the data sets on which the sweep played the games count.
    by : names of columns, optional
        What makes a setting. By default, every setting that varies.

    Returns
    -------
    pandas.DataFrame
        A row for each setting, form of the data and learner. ``gameability`` is the gain of the
        ``best_game`` on ``data_sets`` sets, with the 95% interval ``gameability_low`` to
        ``gameability_high``. ``gameable`` is True, False, or None where the rows cannot tell.
        The other columns are those of `versus`. ``metric`` suits the learner's output: ``f1`` for
        DAGs, ``f1_cpdag`` for classes and ``auprc`` for rankings. ``rival`` is the best game by it.
        Holm's correction is over the rows of one learner.
    """
    results = as_results(rows)
    require_single_runs(results)
    columns = [*settings_of(results, by), "data"]
    results = results[results.games != ""]
    if results.empty:
        raise ValueError("no row has the games' scores; run the sweep with games = true")
    settings, units = codes_of(results, columns), units_of(results)
    data_sets = codes_of(
        results.assign(setting_=settings), ["setting_", "dataset", "seed", "games"]
    )
    firsts = first_places(data_sets)
    cards = read_cards(results.games.iloc[firsts].tolist())
    in_order = np.argsort(settings[firsts], kind="stable")
    members = np.split(in_order, np.flatnonzero(np.diff(settings[firsts][in_order])) + 1)

    verdicts, rivals = [], []
    bars = np.empty((len(cards), len(CARD_METRICS)))
    for sets in members:
        verdicts.append(_judge(cards[sets], units[firsts[sets]]))
        games = _with_fallback(cards[sets]).reshape(len(sets), -1, len(CARD_METRICS))
        best = np.nansum(games, axis=0).argmax(0)
        bars[sets] = games[:, best, range(len(best))]
        rivals.append([_name(*divmod(int(game), 2)) for game in best])

    groups = Groups(codes_of(results, [*columns, "learner"]), units)
    judges, places = _judges(results, groups), first_places(groups.codes)
    ours = np.choose(judges[groups.codes], [figures_of(results, name) for name in CARD_METRICS])
    found = paired_figures(
        groups,
        Side(as_stored(ours), (results.status != "ok").to_numpy()),
        Side(bars[data_sets, judges[groups.codes]], np.zeros(len(results), bool)),
        False,
        "t",
        codes_of(results, ["learner"])[places],
    )
    of_groups = settings[places]
    figures: dict[str, Any] = {
        field: np.array(values, object if field in ("gameable", "best_game") else float)[of_groups]
        for field, values in zip(_Verdict._fields, zip(*verdicts, strict=True), strict=True)
    }
    figures |= {
        "data_sets": np.array([len(set(units[firsts[sets]])) for sets in members])[of_groups],
        "rival": np.array(rivals)[of_groups, judges],
        "metric": np.array(CARD_METRICS)[judges],
    }
    labels = results[[*columns, "learner"]].iloc[places].reset_index(drop=True)
    return labels.assign(**figures | found)
