"""A metric against a setting, with a line for each learner."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib.transforms import Bbox

from .._arguments import as_choice
from .._evaluate.learners import with_options
from .._evaluate.metrics import METRICS
from .._evaluate.scores import SORTABILITIES
from .._sweep.groups import codes_of, distinct, first_places, settings_of
from .._sweep.results import as_results, own_columns
from .._sweep.summary import metric_names, summarize
from .figures import label
from .panels import PARTIAL, Panel, draw_on_own_axes
from .paper_style import (
    FONT,
    MOST_HEIGHT,
    SMALL_FONT,
    Legend,
    letters_in,
    sized,
    style_of,
    width_of,
)
from .scales import XAxis, YAxis
from .wording import in_order, is_missing, setting_text, title_of

MOST_PANELS = 48
MOST_LINES = 24
_DrawPanels = Callable[[Any, Sequence[Panel], XAxis, YAxis], None]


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


def _tables(points: Any, y: str, lines: dict[str, int], x_axis: XAxis) -> list[dict[int, Any]]:
    """For each panel, what `Panel.tables` holds."""
    every = points[["place", y, f"{y}_low", f"{y}_high", "is_partial"]].to_numpy(float)
    panels: list[dict[int, Any]] = [{} for _ in range(points.panel.max() + 1)]
    for (panel, line), rows in points.groupby(["panel", "line"], sort=False).indices.items():
        table, number = every[rows[np.argsort(every[rows, 0])]], lines[line]
        if np.isnan(table[0, 0]):  # A learner without the option is the same at every value of it.
            table = np.repeat(table[:1], len(x_axis.places), axis=0)
            table[:, 0] = list(x_axis.places.values())
        if not x_axis.is_numeric:
            table[:, 0] += 0.7 * ((list(lines).index(line) + 0.5) / len(lines) - 0.5)
        panels[panel][number] = table
    return panels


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
    return draw_curves(rows, x, y, by, width, figure, draw_on_own_axes)


def draw_curves(
    rows: Any,
    x: str,
    y: str,
    by: str | Sequence[str] | None,
    width: str | None,
    figure: Any,
    draw_panels: _DrawPanels,
) -> Any:
    results = as_results(rows)
    x = as_choice("x", x, [column for column in results if column not in ("learner", y)])
    if not results[x].notna().any():
        raise ValueError(f"no row has a value of {x}")
    options, columns = own_columns(results).options, panel_columns(results, x, by)
    results = results if x in options else results[results[x].notna()]
    if not results[metric_names(results, y)[0]].notna().any() and (results.status == "ok").all():
        raise ValueError(f"no row has a value of {y}")
    points = summarize(results, [y], by=[*columns, x])
    learners = in_order(points.assign(data=""), [], options).learner.unique()
    points = in_order(points, [*columns, x], options)
    is_share = y in SORTABILITIES or (y in METRICS and not METRICS[y].is_count)
    if is_share or y in METRICS or y == "seconds":
        ends = [f"{y}_low", f"{y}_high"]
        points[ends] = points[ends].clip(0, 1 if is_share else None)
    is_partial = (points.ok < points.runs) | ((points[f"{y}_runs"] < points.ok) & points[y].notna())
    points = points.assign(
        line=_line_labels(points, x, options),
        panel=codes_of(points, columns),
        is_partial=is_partial,
        number=points.learner.map({name: i for i, name in enumerate(learners)}),
    )
    return _draw(points, x, y, columns, width, figure, draw_panels)


def _draw(
    points: Any,
    x: str,
    y: str,
    columns: list[str],
    size: str | None,
    figure: Any,
    draw_panels: _DrawPanels,
) -> Any:
    # A line has the style of its first learner, and so keeps it from one figure to the next.
    numbers = points.groupby("line")["number"].min()
    lines, n_panels = numbers.sort_values().to_dict(), int(points.panel.max()) + 1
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
    x_axis, y_axis = XAxis(points[x], x, panel_width), YAxis(points, y)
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
    entries = [(label(line, 44), style_of(i)) for line, i in lines.items() if line in shown]
    entries += [("runs left out or stopped", PARTIAL)] * bool(points.is_partial.any())
    legend, above = Legend(entries, width), 0.08 + 0.11 * max(map(len, titles))
    below = 0.3 + x_axis.height
    step = min(max(0.75 * panel_width, 1.0), 1.9) + above
    step = min(step, (MOST_HEIGHT - legend.height - below) / n_rows)
    height = legend.height + n_rows * step + below
    # A layout engine would take longer than all the drawing.
    figure = sized(figure, width, height, "none")
    points = points.assign(place=points[x].map(x_axis.places).astype(float))
    panels = []
    for number, tables in enumerate(_tables(points, y, lines, x_axis)):
        row, column = divmod(number, n_columns)
        corner = left + column * (panel_width + gap), below + (n_rows - 1 - row) * step
        box = Bbox.from_bounds(*corner, panel_width, step - above)
        title = "\n".join(label(line, 80) for line in titles[number])
        panels.append(Panel(box, title, column == 0, number + n_columns >= n_panels, tables))
    draw_panels(figure, panels, x_axis, y_axis)
    legend.draw(figure)
    middle = (below + (n_rows * step - above) / 2) / height
    figure.supxlabel(label(title_of(x)), x=(1 + left / width) / 2, y=0.04 / height, fontsize=FONT)
    figure.supylabel(label(title_of(y)), x=0.03 / width, y=middle, fontsize=FONT)
    return figure
