"""A metric against a setting, with a line for each learner."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator, NullLocator

from .._arguments import as_choice
from .._evaluate.learners import with_options
from .._evaluate.metrics import METRICS
from .._sweep.groups import codes_of, distinct, first_places, settings_of
from .._sweep.results import as_results, own_columns
from .._sweep.summary import metric_names, summarize
from .figures import label
from .paper_style import (
    FONT,
    MOST_HEIGHT,
    SMALL_FONT,
    Legend,
    inches_of,
    letters_in,
    sized,
    style_of,
    width_of,
)
from .wording import in_order, is_missing, setting_text, title_of, value_text

MOST_PANELS = 48
MOST_LINES = 24
_MOST_CATEGORIES = 48
_PARTIAL: dict[str, Any] = {
    "marker": "x",
    "markersize": 6.5,
    "markeredgewidth": 0.9,
    "color": "#B00000",
    "linestyle": "",
}


class _XAxis:
    """Numbers go where they lie, on a log scale if that spaces them more evenly."""

    def __init__(self, cells: Any, column: str, panel_width: float) -> None:
        self.is_numeric = cells.dtype.kind in "iuf"
        values = cells.dropna().unique()
        if self.is_numeric:
            values = np.sort(values)
            self._is_log = (
                len(values) > 2
                and values[0] > 0
                and _unevenness(np.log(values)) < _unevenness(values)
            )
            ticks = np.log(values) if self._is_log else values.astype(float)
        elif len(values) > _MOST_CATEGORIES:
            raise ValueError(
                f"an axis holds {_MOST_CATEGORIES} values of {column}, but there are {len(values)}"
            )
        else:
            self._is_log, ticks = False, np.arange(len(values), dtype=float)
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


class _YAxis:
    """One range for all panels. Counts and times that span decades get a log scale."""

    def __init__(self, points: Any, column: str) -> None:
        means, lows, highs = (points[column + end].dropna() for end in ("", "_low", "_high"))
        is_count = column in METRICS and METRICS[column].is_count
        is_wide = means.max() > (100 * max(means.min(), 1) if is_count else 30 * means.min())
        self.scale = "linear"
        if is_wide and (is_count or (column == "seconds" and means.min() > 0)):
            self.scale = "symlog" if is_count else "log"
            self.limits = (-0.2 if is_count else means.min() / 2), means.max() * 2
            return
        ends = np.concatenate([means, lows, highs, [] if len(means) else [0, 1]])
        # The band of two or three runs can be far wider than all the means.
        reach = np.ptp(means) if len(means) and np.ptp(means) > 0 else np.inf
        low, high = max(ends.min(), means.min() - reach), min(ends.max(), means.max() + reach)
        margin = 0.06 * (high - low) or 0.5
        self.limits = low - margin, high + margin

    def ticks(self) -> list[float]:
        low, high = self.limits
        if self.scale == "linear":
            ticks = MaxNLocator(4).tick_values(low, high)
        else:
            decades = np.arange(np.ceil(np.log10(low)) if low > 0 else 0, np.log10(high))
            ticks = [0, *10 ** decades[:: -(-len(decades) // 5)]]
        return [float(tick) for tick in ticks if low <= tick <= high]


def _add_panel(
    figure: Any, box: Sequence[float], x_axis: _XAxis, y_axis: _YAxis, is_left: bool, is_low: bool
) -> Any:
    """Ticks take most of Matplotlib's time, so inner panels have only the lines of a grid."""
    axes = figure.add_axes(box, facecolor="none")
    if y_axis.scale != "linear":
        axes.set_yscale(y_axis.scale, **({"linthresh": 1} if y_axis.scale == "symlog" else {}))
    axes.set_xlim(x_axis.limits)
    axes.set_ylim(y_axis.limits)
    levels = {tick: f"{tick:.6g}" for tick in y_axis.ticks()}
    for axis, ticks, is_shown in (axes.xaxis, x_axis.ticks, is_low), (axes.yaxis, levels, is_left):
        axis.set_visible(is_shown)
        if is_shown:
            axis.set_major_locator(FixedLocator(list(ticks)))
            axis.set_major_formatter(FixedFormatter(list(ticks.values())))
            axis.set_minor_locator(NullLocator())
            rotation = x_axis.rotation if axis is axes.xaxis else 0
            axis.set_tick_params(labelsize=SMALL_FONT, length=2, pad=1.5, labelrotation=rotation)
    for side in "top", "right":
        axes.spines[side].set_visible(False)
    rules = [[(end, level) for end in x_axis.limits] for level in levels]
    axes.add_collection(LineCollection(rules, colors="#dddddd", linewidths=0.4, zorder=0), False)
    return axes


def panel_columns(results: Any, x: str, by: str | Sequence[str] | None) -> list[str]:
    """Those that `x` does not settle by itself."""
    columns = [one for one in [*settings_of(results, by), "data"] if one != x]
    counts = (
        distinct(results, [x, *columns])
        .groupby(x, dropna=False)[columns]
        .nunique(dropna=False)
        .max()
    )
    return [one for one in columns if counts[one] > 1]


def _line_labels(points: Any, x: str, options: Sequence[str]) -> list[str]:
    if x not in options:
        return list(points.learner)
    others = [one for one in options if one != x]
    return [
        with_options(
            row["learner_family"], {one: row[one] for one in others if not is_missing(row[one])}
        )
        for row in points[["learner_family", *others]].to_dict("records")
    ]


def _draw_panel(axes: Any, points: Any, lines: list[str], x_axis: _XAxis, y_axis: _YAxis) -> None:
    bands, bars, band_colours, bar_colours, partial = [], [], [], [], []
    every = points[["place", "mean", "low", "high", "is_partial"]].to_numpy(float)
    names = points.line.to_numpy()
    for number, line in enumerate(lines):
        table, style = every[names == line], style_of(number)
        if len(table) == 0:
            continue
        table = table[np.argsort(table[:, 0])]
        is_level = np.isnan(table[0, 0])
        if is_level:  # A learner without the option is the same at every value of it.
            table = np.repeat(table[:1], 2, axis=0)
            table[:, 0] = min(x_axis.places.values()), max(x_axis.places.values())
        places, means, lows, highs, is_partial = table.T
        if not x_axis.is_numeric:
            places = places + 0.7 * ((number + 0.5) / len(lines) - 0.5)
        is_joined = (x_axis.is_numeric or is_level) and len(places) > 1
        if not is_joined:
            style["linestyle"] = ""
        # Markers that touch would hide the line.
        axes.add_line(
            Line2D(places, means, markevery=-(-len(places) // 8) if is_joined else None, **style)
        )
        lows, highs = (np.clip(ends, *y_axis.limits) for ends in (lows, highs))
        is_banded = ~np.isnan(lows)
        if is_joined and is_banded.all():
            bands.append(np.c_[np.r_[places, places[::-1]], np.r_[lows, highs[::-1]]])
            band_colours.append(style["color"])
        else:
            bars += np.c_[places, lows, places, highs][is_banded].reshape(-1, 2, 2).tolist()
            bar_colours += [style["color"]] * int(is_banded.sum())
        marks = np.c_[places, np.where(np.isnan(means), y_axis.limits[1], means)]
        partial += marks[is_partial > 0].tolist()
    if bands:
        shades = PolyCollection(bands, facecolors=band_colours, alpha=0.15, linewidths=0)
        axes.add_collection(shades, autolim=False)
    if bars:
        axes.add_collection(LineCollection(bars, colors=bar_colours, linewidths=0.8), autolim=False)
    if partial:
        axes.add_line(
            Line2D(np.array(partial)[:, 0], np.array(partial)[:, 1], **_PARTIAL, clip_on=False)
        )


def _n_columns(n_panels: int, width: float, has_forms: bool) -> int:
    most = 2 if width < 4 else 4 if n_panels <= 24 else 6
    if n_panels <= most:
        return n_panels
    # With an even number, raw and standardized data stand side by side.
    return 3 if n_panels in (5, 6, 9) and most > 2 and not has_forms else most


def curves(
    rows: Any,
    x: str,
    y: str = "shd",
    *,
    by: str | Sequence[str] | None = None,
    width: str | None = None,
    figure: Any = None,
) -> Any:
    """The mean of a metric, or of the time, against a setting, with 95% bands. It resizes `figure`.

    A cross marks a mean that leaves out runs, because they failed or the metric is undefined for
    them. It stands at the top edge if every run failed.

    Parameters
    ----------
    rows : DataFrame, or the path of a results file
    x : str
        A setting, a swept option, "data" or "dataset".
    y : str
        Any numeric column, such as "f1" or "seconds".
    by : names of columns, optional
        The settings that get a panel for each value, by default all the others that vary. The
        rest are averaged over. A figure holds 48 panels.
    width : {"column", "page"}, optional
        3.25 or 6.75 inches. By default a column, for one or two panels.
    """
    results = as_results(rows)
    x = as_choice("x", x, [column for column in results if column not in ("learner", y)])
    if not results[x].notna().any():
        raise ValueError(f"no row has a value of {x}")
    options, columns = own_columns(results).options, panel_columns(results, x, by)
    results = results if x in options else results[results[x].notna()]
    if not results[metric_names(results, y)[0]].notna().any() and (results.status == "ok").all():
        raise ValueError(f"no row has a value of {y}")
    points = in_order(summarize(results, [y], by=[*columns, x]), [*columns, x], options)
    is_partial = (points.ok < points.runs) | ((points[f"{y}_runs"] < points.ok) & points[y].notna())
    points = points.assign(
        line=_line_labels(points, x, options),
        panel=codes_of(points, columns),
        is_partial=is_partial,
    )
    return _draw(points, x, y, columns, width, figure)


def _draw(points: Any, x: str, y: str, columns: list[str], size: str | None, figure: Any) -> Any:
    lines, n_panels = list(dict.fromkeys(points.line)), int(points.panel.max()) + 1
    width = width_of(size, n_panels <= 2 and len(lines) <= 8 and points[x].nunique() <= 12)
    most_panels = MOST_PANELS if width > 4 else 12
    if n_panels > most_panels:
        raise ValueError(
            f"a figure of this width holds {most_panels} panels, but {', '.join(columns)} make "
            f"{n_panels}; plot a part of the rows, or name fewer settings in by="
        )
    if len(lines) > MOST_LINES:
        raise ValueError(f"a figure holds {MOST_LINES} learners, but there are {len(lines)}")
    n_columns = _n_columns(n_panels, width, "data" in columns)
    n_rows, left, gap = -(-n_panels // n_columns), 0.55, 0.08
    panel_width = (width - left) / n_columns - gap
    x_axis, y_axis = _XAxis(points[x], x, panel_width), _YAxis(points, y)
    firsts = points.iloc[first_places(points.panel.to_numpy())].to_dict("records")
    titles = [
        wrap(
            setting_text(row, columns),
            letters_in(panel_width + gap, SMALL_FONT),
            max_lines=4,
            placeholder="…",
        )
        for row in firsts
    ]
    # A learner for which the metric is never defined keeps its style, and gets no key.
    shown = set(points.line[points[y].notna() | points.is_partial])
    entries = [(label(line, 44), style_of(i)) for i, line in enumerate(lines) if line in shown]
    entries += [("runs left out or stopped", _PARTIAL)] * bool(points.is_partial.any())
    legend, above = Legend(entries, width), 0.08 + 0.11 * max(map(len, titles))
    below = 0.3 + x_axis.height
    step = min(max(0.75 * panel_width, 1.0), 1.9) + above
    step = min(step, (MOST_HEIGHT - legend.height - below) / n_rows)
    height = legend.height + n_rows * step + below
    # A layout engine would take longer than all the drawing.
    figure = sized(figure, width, height, "none")
    records = points.assign(
        place=points[x].map(x_axis.places).astype(float),
        mean=points[y],
        low=points[f"{y}_low"],
        high=points[f"{y}_high"],
    )
    for panel, own in records.groupby("panel"):
        row, column = divmod(panel, n_columns)
        corner = left + column * (panel_width + gap), below + (n_rows - 1 - row) * step
        box = corner[0] / width, corner[1] / height, panel_width / width, (step - above) / height
        axes = _add_panel(figure, box, x_axis, y_axis, column == 0, panel + n_columns >= n_panels)
        title = "\n".join(label(line, 80) for line in titles[panel])
        axes.set_title(title, fontsize=SMALL_FONT, y=1, pad=2.5)
        _draw_panel(axes, own, lines, x_axis, y_axis)
    legend.draw(figure)
    middle = (below + (n_rows * step - above) / 2) / height
    figure.supxlabel(label(title_of(x)), x=(1 + left / width) / 2, y=0.04 / height, fontsize=FONT)
    figure.supylabel(label(title_of(y)), x=0.03 / width, y=middle, fontsize=FONT)
    return figure
