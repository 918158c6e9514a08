"""The two axes that all panels of a figure of curves share."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.scale import LinearScale, LogScale, SymmetricalLogScale
from matplotlib.ticker import MaxNLocator

from .._evaluate.metrics import METRICS
from .figures import label
from .paper_style import SMALL_FONT, inches_of
from .wording import value_text

_MOST_CATEGORIES = 48


class XAxis:
    """Numbers go where they lie, on a log scale if that spaces them more evenly."""

    def __init__(self, cells: Any, column: str, panel_width: float) -> None:
        self.is_numeric = cells.dtype.kind in "iuf"
        values = cells.dropna().unique()
        if self.is_numeric:
            values = np.sort(values)
            is_log = (
                len(values) > 2
                and values[0] > 0
                and _unevenness(np.log(values)) < _unevenness(values)
            )
            ticks = np.log(values) if is_log else values.astype(float)
        elif len(values) > _MOST_CATEGORIES:
            raise ValueError(
                f"an axis holds {_MOST_CATEGORIES} values of {column}, but there are {len(values)}"
            )
        else:
            ticks = np.arange(len(values), dtype=float)
        self.places = dict(zip(values.tolist(), ticks.tolist(), strict=True))
        texts = [label(value_text(column, value), 20) for value in self.places]
        # The outer labels must not reach into the next panel.
        overhang = min(max(inches_of(texts, SMALL_FONT) / 2 / panel_width, 0.06), 0.25)
        margin = overhang * np.ptp(ticks) if self.is_numeric and len(ticks) > 1 else 0.5
        self.limits = ticks[0] - margin, ticks[-1] + margin
        room = inches_of(texts, SMALL_FONT) * np.diff(self.limits)[0] / panel_width
        self.ticks: dict[float, str] = {}
        for tick, text in zip(ticks.tolist(), texts, strict=True):
            if not self.is_numeric or tick - max(self.ticks, default=-np.inf) > room:
                self.ticks[tick] = text
        self.rotation = 90 * (not self.is_numeric and room > 1)
        self.height = inches_of(texts, SMALL_FONT) if self.rotation else 0.1


def _unevenness(values: Any) -> float:
    gaps = np.diff(values)
    return float(gaps.max() / gaps.min())


class YAxis:
    """One range for all panels. Counts and times that span decades get a log scale."""

    def __init__(self, points: Any, column: str) -> None:
        means, lows, highs = (points[column + end].dropna() for end in ("", "_low", "_high"))
        is_count = column in METRICS and METRICS[column].is_count
        is_wide = means.max() > (100 * max(means.min(), 1) if is_count else 30 * means.min())
        self.scale: Any = LinearScale(None)
        if is_wide and (is_count or (column == "seconds" and means.min() > 0)):
            self.scale = SymmetricalLogScale(None, linthresh=1) if is_count else LogScale(None)
            self.limits = (-0.2 if is_count else means.min() / 2), means.max() * 2
            return
        ends = np.concatenate([means, lows, highs, [] if len(means) else [0, 1]])
        # The band of two or three runs can be far wider than all the means.
        reach = np.ptp(means) if len(means) and np.ptp(means) > 0 else np.inf
        low, high = max(ends.min(), means.min() - reach), min(ends.max(), means.max() + reach)
        margin = 0.06 * (high - low) or 0.5
        self.limits = low - margin, high + margin

    def ticks(self) -> dict[float, str]:
        low, high = self.limits
        if isinstance(self.scale, LinearScale):
            ticks = MaxNLocator(4).tick_values(low, high)
        else:
            decades = np.arange(np.ceil(np.log10(low)) if low > 0 else 0, np.log10(high))
            ticks = [0, *10 ** decades[:: -(-len(decades) // 5)]]
        return {float(tick): f"{tick:.6g}" for tick in ticks if low <= tick <= high}
