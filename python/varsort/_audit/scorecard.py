"""Every game's scores on one data set, small enough for a cell of a sweep's results.

Each game is played in both directions, since a report chooses one for a whole setting.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._evaluate.data_set import FORMS, DataSet
from .._run import Run
from .sheet import COLUMNS, PRUNED_FORM, UNCOMPUTABLE, WHOLE, Sheet

# A stored card has these along its axes, so other lists need another prefix.
_PREFIX = "c1:"
CARD_GAMES = (
    "scale", "r2", "relatives", "column_order", "conditional_variance", "precision", "kurtosis",
    "skewness", "entropy", "blanket", "neighbours", "curvature", "learned",
)  # fmt: skip
CARD_METRICS = ("f1", "f1_cpdag", "auprc")
#: The orders are these two, and then each game forwards and in reverse.
RANDOM_ORDER, TRUE_ORDER, FIRST_GAME = range(3)
_SHAPE = (FIRST_GAME + 2 * len(CARD_GAMES), 2, len(CARD_METRICS))
_STEPS, _UNDEFINED = 2**16 - 2, 2**16 - 1


def as_stored(figures: ArrayLike) -> NDArray[np.float64]:
    """Rounded as a card's figures are, so that equal ones still tie."""
    return np.asarray(np.round(np.multiply(figures, _STEPS)) / _STEPS)


def _card(sheet: Sheet, form: str) -> str:
    assert sheet.random is not None
    assert sheet.true is not None
    orders = [sheet.random.mean(0), sheet.true.mean(0)]
    for name in CARD_GAMES:
        for is_reversed in False, True:
            play = sheet.play_of(name, form, is_reversed)
            orders.append(orders[0] * np.nan if isinstance(play, str) else play.figures)
    figures = np.array(orders)[:, [WHOLE, PRUNED_FORM[form]]]
    steps = np.round(figures[:, :, [COLUMNS[name] for name in CARD_METRICS]] * _STEPS)
    return (
        _PREFIX
        + base64.b64encode(np.nan_to_num(steps, nan=_UNDEFINED).astype("<u2").tobytes()).decode()
    )


def play_games(data_set: DataSet, moments: _core.Moments) -> dict[str, str]:
    """A card for each form of the data, or none if regression fails on them."""
    run, is_discrete = Run(1), False
    sheet = Sheet(data_set, data_set.seed, run.core(), is_brief=True)
    with suppress(*UNCOMPUTABLE):
        is_discrete = any(one.is_discrete for one in _core.profile_columns(moments, run.core()))
    sheet.add_yardsticks(moments, run, 0, 1)
    if sheet.random is None:
        return {}
    sheet.add_sortings(moments, is_discrete, run, 1)
    sheet.play_both_ways(moments, run.core())
    return {form: _card(sheet, form) for form in FORMS}


def read_cards(cards: Sequence[str]) -> NDArray[np.float64]:
    """By card, order, pruning (without, with) and metric. NaN is undefined."""
    try:
        joined = b"".join(base64.b64decode(card.removeprefix(_PREFIX)) for card in cards)
        steps = np.frombuffer(joined, "<u2").reshape(len(cards), *_SHAPE)
    except ValueError as error:
        raise ValueError("a cell of the column 'games' is damaged") from error
    return np.where(steps == _UNDEFINED, np.nan, steps / _STEPS)
