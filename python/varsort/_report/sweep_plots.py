"""A sweep's plots."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np

from .._arguments import as_choice
from .._evaluate.metrics import METRICS, metrics_in
from .._sweep.summary import as_results, varying_settings
from .figures import COLOURS, add_data_legend, label, new_figure

DEFAULT_METRICS = tuple(metric.name for metric in metrics_in("plot"))
_MOST_SETTINGS = 100


def _draw_boxes(axes: Any, runs: Any, learners: list[str], metric: str) -> None:
    for shift, (data, colour) in zip((-0.19, 0.19), COLOURS.items(), strict=True):
        values = [
            runs[metric][(runs.learner == learner) & (runs.data == data)].dropna()
            for learner in learners
        ]
        axes.boxplot(
            values,
            positions=np.arange(len(learners)) + shift,
            widths=0.32,
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": colour, "edgecolor": colour},
            whiskerprops={"color": colour},
            capprops={"color": colour},
            medianprops={"color": "black"},
            flierprops={"markeredgecolor": colour, "markersize": 3},
        )
    axes.set_xticks(
        range(len(learners)),
        [label(learner) for learner in learners],
        rotation=30,
        ha="right",
        fontsize=9,
    )
    axes.set(
        xlim=(-0.6, len(learners) - 0.4),
        ylabel=METRICS[metric].title if metric in METRICS else metric,
    )


def benchmark(
    results: Any, metrics: str | Sequence[str] = DEFAULT_METRICS, figure: Any = None
) -> Any:
    """Box plots of each learner on raw and on standardized data, with a row for each setting.

    `results` is `varsort.benchmark`'s frame, or the path of its file. This resizes `figure`.
    """
    results = as_results(results)
    numeric = list(results.select_dtypes("number"))
    if results.empty:
        raise ValueError("there are no results to plot")
    metrics = [
        as_choice("metric", name, numeric)
        for name in ([metrics] if isinstance(metrics, str) else metrics)
    ]
    varying, learners = varying_settings(results), list(results.learner.unique())
    settings = list(results.groupby(varying)) if varying else [((), results)]
    if len(settings) > _MOST_SETTINGS:
        raise ValueError(
            f"one figure holds {_MOST_SETTINGS} settings, but there are {len(settings)}; plot "
            "a part of the rows"
        )
    figure = new_figure(figure, 4)
    figure.set_size_inches(
        len(metrics) * max(4.5, 1 + 0.55 * len(learners)), 1.4 + 2.6 * len(settings)
    )
    grid = figure.subplots(len(settings), len(metrics), sharex=True, squeeze=False)
    for row, (values, runs) in zip(grid, settings, strict=True):
        for axes, metric in zip(row, metrics, strict=True):
            _draw_boxes(axes, runs, learners, metric)
            axes.set_title(
                fill(
                    ", ".join(
                        f"{name}={label(value)}"
                        for name, value in zip(varying, values, strict=True)
                    ),
                    55,
                ),
                fontsize=9,
            )
    add_data_legend(figure)
    return figure
