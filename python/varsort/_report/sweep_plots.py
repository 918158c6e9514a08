"""A sweep's learners side by side, and how gameable its settings are."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np

from .._audit.records import LEAST_GAIN
from .._evaluate.metrics import metrics_in
from .._sweep.groups import codes_of, first_places, varying_settings
from .._sweep.results import as_results, own_columns
from .._sweep.summary import figures_of, metric_names, summarize
from .._sweep.versus import known_direction
from .figures import COLOURS, label
from .paper_style import (
    FONT,
    MOST_HEIGHT,
    SMALL_FONT,
    WIDTHS,
    Legend,
    inches_of,
    letters_in,
    sized,
    width_of,
)
from .wording import in_order, number_text, setting_text, title_of

DEFAULT_METRICS = tuple(metric.name for metric in metrics_in("plot"))
MOST_SETTINGS = 100
_MOST_BOX_ROWS = 4
_MOST_TABLE_COLUMNS = 18
_FORM_STYLES = {
    form: {"color": COLOURS[form], "marker": marker, "linestyle": "", "markersize": 3.5}
    for form, marker in (("raw", "o"), ("standardized", "s"))
}


def _draw_boxes(axes: Any, runs: Any, learners: list[str], metric: str) -> None:
    figures, has_marks = figures_of(runs, metric), False
    for shift, (data, colour) in zip((-0.19, 0.19), COLOURS.items(), strict=True):
        chosen = [((runs.learner == one) & (runs.data == data)).to_numpy() for one in learners]
        axes.boxplot(
            [figures[own & ~np.isnan(figures)] for own in chosen],
            positions=np.arange(len(learners)) + shift,
            widths=0.32,
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": colour, "edgecolor": colour},
            whiskerprops={"color": colour},
            capprops={"color": colour},
            medianprops={"color": "black"},
            flierprops={"markeredgecolor": colour, "markersize": 2.5},
        )
        for place, own in enumerate(chosen):
            n_failed, n_known = (runs.status[own] != "ok").sum(), (~np.isnan(figures[own])).sum()
            if n_failed or 0 < n_known < own.sum():
                has_marks = True
                where = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "top"}
                text = f"{n_failed} failed" if n_failed else f"{n_known} of {own.sum()}"
                axes.text(place + shift, 0.98, text, rotation=90, fontsize=SMALL_FONT, **where)
    if has_marks:
        low, high = axes.get_ylim()
        axes.set_ylim(low, high + 0.45 * (high - low))
    axes.set_xticks(
        range(len(learners)), [label(one, 28) for one in learners], rotation=35, ha="right"
    )
    axes.set_xlim(-0.6, len(learners) - 0.4)
    axes.set_ylabel(label(title_of(metric)), fontsize=FONT)
    axes.tick_params(labelsize=SMALL_FONT)


def _boxes(results: Any, varying: list[str], metrics: list[str], figure: Any) -> Any:
    learners, settings = list(results.learner.unique()), results.groupby(codes_of(results, varying))
    width = width_of(None, len(metrics) == 1 and len(learners) <= 6)
    figure = sized(figure, width, 1.1 + 1.8 * len(settings))
    grid = figure.subplots(len(settings), len(metrics), sharex=True, squeeze=False)
    for row, (_, runs) in zip(grid, settings, strict=True):
        title = label(setting_text(runs.iloc[0], varying), 200)
        for axes, metric in zip(row, metrics, strict=True):
            _draw_boxes(axes, runs, learners, metric)
            room = letters_in(width / len(metrics) - 0.5, FONT - 1)
            axes.set_title(fill(title, room), fontsize=FONT - 1)
    Legend(
        [
            (form, {"color": one, "linewidth": 5})
            for form, one in COLOURS.items()
            if form in set(results.data)
        ],
        width,
    ).draw(figure)
    return figure


def _draw_table(axes: Any, means: Any, shape: tuple[int, int], metric: str, font: float) -> None:
    """Within each setting, a cell is the darker the better its rank."""
    ranks = means.groupby("row")[metric].rank(ascending=not known_direction(metric), pct=True)
    shades = np.full(shape, np.nan)
    shades[means.row, means.column] = ranks**2
    axes.imshow(shades, cmap="Blues", vmin=0, vmax=2, aspect="auto", interpolation="nearest")
    for cell in means.to_dict("records") if font >= 4 else ():
        text = number_text(cell[metric], metric) + "†" * (cell["ok"] < cell["runs"])
        axes.text(
            cell["column"],
            cell["row"],
            text,
            ha="center",
            va="center",
            fontsize=font,
            in_layout=False,
        )


def _tables(results: Any, varying: list[str], metrics: list[str], figure: Any) -> Any:
    means = summarize(results, metrics)
    means = means.assign(row=codes_of(means, varying), column=codes_of(means, ["learner"]))
    names = _setting_labels(means, varying)
    learners, forms = list(means.learner.unique()), list(means.data.unique())
    height = min(1.6 + 0.14 * len(names), MOST_HEIGHT)
    row_font = min(SMALL_FONT, 62 * (height - 1.6) / len(names))
    room = (WIDTHS["page"] - inches_of(names, row_font) - 0.3) / len(metrics) / len(forms)
    font = min(row_font, 24 * room / len(learners))
    figure = sized(figure, WIDTHS["page"], height)
    grid = figure.subplots(1, len(metrics) * len(forms), squeeze=False)[0]
    for axes, (metric, form) in zip(
        grid, [(one, form) for one in metrics for form in forms], strict=True
    ):
        _draw_table(axes, means[means.data == form], (len(names), len(learners)), metric, font)
        axes.set_title(f"{label(title_of(metric), 18)}\n{form}", fontsize=FONT - 1)
        axes.set_xticks(range(len(learners)), [label(one, 22) for one in learners], rotation=90)
        axes.set_yticks(*((range(len(names)), names) if axes is grid[0] else ([],)))
        axes.tick_params(labelsize=SMALL_FONT, length=0)
    grid[0].tick_params("y", labelsize=row_font)
    note = "Means. Within a row, darker is better (for other metrics, higher)."
    note = (
        note if None in map(known_direction, metrics) else "Means. Within a row, darker is better."
    )
    has_failures = (means.ok < means.runs).any()
    figure.supxlabel(note + " † Some runs failed." * bool(has_failures), fontsize=SMALL_FONT)
    return figure


def _setting_labels(rows: Any, varying: list[str]) -> list[str]:
    firsts = rows.iloc[first_places(codes_of(rows, varying))].to_dict("records")
    return [label(setting_text(row, varying), 52) for row in firsts]


def benchmark(
    results: Any, metrics: str | Sequence[str] = DEFAULT_METRICS, figure: Any = None
) -> Any:
    """Each learner on raw and on standardized data, on one page. This resizes `figure`.

    Up to four settings get a row of box plots each, and up to 100 a row of shaded means. Those
    show only the first of the default metrics if there is no room for both.
    `results` is `varsort.benchmark`'s frame, or the path of its file.
    """
    results = as_results(results)
    if results.empty:
        raise ValueError("there are no results to plot")
    is_default = metrics is DEFAULT_METRICS
    metrics, varying = metric_names(results, metrics), varying_settings(results)
    count = codes_of(results, varying).max() + 1
    if count > MOST_SETTINGS:
        raise ValueError(
            f"one figure holds {MOST_SETTINGS} settings, but there are {count}; plot "
            "a part of the rows"
        )
    n_columns = results.learner.nunique() * results.data.nunique()
    if is_default and count > _MOST_BOX_ROWS and n_columns * len(metrics) > _MOST_TABLE_COLUMNS:
        metrics = metrics[:1]
    results = in_order(results, varying, own_columns(results).options)
    return (_boxes if count <= _MOST_BOX_ROWS else _tables)(results, varying, metrics, figure)


def draw_gameability(standings: Any, varying: list[str], figure: Any) -> Any:
    """`standings` are those of `versus_games`. Too many settings to name are sorted by it."""
    gains = standings.drop_duplicates([*varying, "data"])
    rows, names = codes_of(gains, varying), _setting_labels(gains, varying)
    is_named = len(names) <= MOST_SETTINGS
    height = min(0.9 + 0.14 * len(names), MOST_HEIGHT) if is_named else 2.6
    font = min(SMALL_FONT, 62 * (height - 0.9) / len(names))
    width = width_of(None, not is_named or inches_of(names, font) < 1.3)
    left = inches_of(names, font) + 0.2 if is_named else 0.3
    figure = sized(figure, width, height, "none")
    axes = figure.add_axes(
        (left / width, 0.45 / height, 1 - (left + 0.1) / width, 1 - 0.7 / height)
    )
    forms = [form for form in _FORM_STYLES if (gains.data == form).any()]
    for number, form in enumerate(forms):
        own, style = gains[gains.data == form], _FORM_STYLES[form]
        if not is_named:
            shares = np.linspace(0, len(names) - 1, len(own))
            axes.plot(np.sort(own.gameability), shares, **style | {"markersize": 1.5})
            continue
        places = rows[gains.data == form] + 0.3 * (number - (len(forms) - 1) / 2)
        axes.hlines(
            places, own.gameability_low, own.gameability_high, style["color"], linewidth=0.8
        )
        axes.plot(own.gameability, places, **style)
    axes.axvline(LEAST_GAIN, color="#888888", linewidth=0.7, linestyle="--")
    axes.set(xlim=(-0.03, 1.03), ylim=(len(names) - 0.4, -0.6))
    axes.set_yticks([])
    for row, name in enumerate(names if is_named else ()):
        axes.text(-0.045, row, name, ha="right", va="center", fontsize=font)
    axes.set_xlabel("Gameability", fontsize=FONT)
    axes.set_ylabel("" if is_named else f"{len(names)} settings, sorted", fontsize=FONT)
    axes.tick_params(labelsize=SMALL_FONT)
    Legend([(form, _FORM_STYLES[form]) for form in forms], width).draw(figure)
    return figure
