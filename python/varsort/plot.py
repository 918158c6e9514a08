"""Plots. Each function draws on `figure`, or on a new pyplot figure, and returns it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ._arguments import as_choice
from ._graph import edge_pairs
from ._graph.inputs import arrange_pair
from ._report.text import printable

if TYPE_CHECKING:
    from ._report.audit import Audit

__all__ = [
    "along_order",
    "benchmark",
    "overview",
    "raw_against_standardized",
    "truth_against_estimate",
]

# Okabe and Ito's colours, which survive colour blindness.
COLOURS = {"raw": "#0072B2", "standardized": "#E69F00"}
_EDGE_STYLES = {
    "correct": ("#009E73", "s"),
    "reversed": ("#E69F00", "D"),
    "extra": ("#D55E00", "X"),
    "missing": ("#888888", "o"),
}
_MOST_LABELS = 30
_MOST_SETTINGS = 100


def new_figure(figure: Any, height: float, width: float = 9) -> Any:
    if figure is not None:
        return figure
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def label(name: object, most: int = 36) -> str:
    """Users' text, cut to fit, and with no dollar sign left to start a formula."""
    text = printable(str(name))
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")


def _label_nodes(axis: Any, names: Sequence[object], **style: Any) -> None:
    if len(names) <= _MOST_LABELS:
        axis.set_ticks(range(len(names)), [label(name, 14) for name in names], fontsize=8, **style)
    else:
        axis.set_major_locator(MaxNLocator(6, integer=True))


def along_order(audit: Audit, figure: Any = None) -> Any:
    """Variance and R² along a causal order. A cyclic truth has none, so columns keep theirs."""
    figure = new_figure(figure, 3.4)
    order = audit.causal_order or list(range(audit.n_nodes))
    left, right = figure.subplots(1, 2)
    style = {
        "color": COLOURS["raw"],
        "markersize": 5 if len(order) < 200 else 2,
        "rasterized": len(order) > 2000,
    }
    deviations = np.array(audit.standard_deviations)[order]
    if deviations.max() < 1e150 and deviations.min() > 1e-150:
        left.plot(deviations**2, "o", **style)
        left.set(
            ylabel="variance", yscale="log" if deviations.max() > 4 * deviations.min() else "linear"
        )
        if left.get_yscale() == "linear":
            left.set_ylim(0, 1.15 * deviations.max() ** 2)
    else:
        left.plot(2 * np.log10(deviations), "o", **style)
        left.set(ylabel="log₁₀ variance")
    if audit.r2_scores is None:
        right.text(0.5, 0.5, "undefined", ha="center", transform=right.transAxes)
    else:
        right.plot(np.array(audit.r2_scores)[order], "o", **style)
    right.set(ylabel="R² on all other variables", ylim=(-0.04, 1.04), xlim=left.get_xlim())
    for axes, name in (left, "scale"), (right, "r2"):
        value = audit.findings[name].sortability
        axes.set_title("" if value is None else f"sortability {value:.2f}", fontsize=10)
        axes.set_xlabel("place in a causal order" if audit.causal_order else "column")
        _label_nodes(axes.xaxis, [audit.names[node] for node in order], rotation=90)
    return figure


def _add_data_legend(figure: Any) -> None:
    keys = [
        Line2D([], [], color=colour, linewidth=6, label=data) for data, colour in COLOURS.items()
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=2, frameon=False)


def _scored_methods(audit: Audit) -> list[str]:
    return list(dict.fromkeys(result.method for result in audit.results if result.shd is not None))


def raw_against_standardized(audit: Audit, figure: Any = None) -> Any:
    """Each method's SHD, and SID if it is defined, on raw and on standardized data."""
    methods = _scored_methods(audit)
    figure = new_figure(figure, 1.2 + 0.35 * len(methods))
    metrics = ["shd", "sid"] if any(result.sid is not None for result in audit.results) else ["shd"]
    all_axes = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(all_axes, metrics, strict=True):
        for result in audit.results:
            if getattr(result, metric) is not None:
                place = methods.index(result.method) + (
                    0.2 if result.data == "standardized" else -0.2
                )
                bars = axes.barh(
                    place,
                    getattr(result, metric),
                    0.38,
                    xerr=result.spread.get(metric),
                    color=COLOURS[result.data],
                )
                axes.bar_label(bars, [f"{getattr(result, metric):.0f}"], padding=2, fontsize=7)
        axes.set_xlabel(f"{metric.upper()} (lower is better)")
        axes.margins(x=0.12)
    all_axes[0].set_yticks(range(len(methods)), list(map(label, methods)))
    all_axes[0].invert_yaxis()
    _add_data_legend(figure)
    return figure


def _draw_edges(
    figure: Any,
    truth: Any,
    estimates: dict[str, Any],
    order: Sequence[int],
    names: Sequence[object],
) -> None:
    n_columns = min(len(estimates), 2)
    grid = figure.subplots(-(-len(estimates) // n_columns), n_columns, squeeze=False).ravel()
    place, true = np.argsort(order), set(map(tuple, truth))
    for axes, (title, pairs) in zip(grid, estimates.items(), strict=False):
        found = set(map(tuple, pairs))
        turned = {pair for pair in true - found if pair[::-1] in found - true}
        extra = found - true - {pair[::-1] for pair in turned}
        for edges, (colour, marker) in zip(
            (true & found, turned, extra, true - found - turned), _EDGE_STYLES.values(), strict=True
        ):
            sources, targets = place[np.array(sorted(edges), int).reshape(-1, 2).T]
            size = np.clip(170 / len(order), 1.5, 12) ** 2
            axes.scatter(
                targets,
                sources,
                size,
                colour,
                marker=marker,
                linewidths=0,
                rasterized=len(edges) > 2000,
            )
        limits = (-0.7, len(order) - 0.3)
        axes.plot(limits, limits, color="#dddddd", linewidth=0.8, zorder=0)
        axes.set(xlim=limits, ylim=limits[::-1], xlabel="effect", ylabel="cause", aspect="equal")
        axes.set_title(label(title), fontsize=10)
        _label_nodes(axes.xaxis, [names[node] for node in order], rotation=90)
        _label_nodes(axes.yaxis, [names[node] for node in order])
    for unused in grid[len(estimates) :]:
        unused.set_axis_off()
    keys = [
        Line2D([], [], color=colour, marker=marker, linewidth=0, label=kind)
        for kind, (colour, marker) in _EDGE_STYLES.items()
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=4, frameon=False)


def truth_against_estimate(truth: Any, estimate: Any, figure: Any = None) -> Any:
    """The correct, reversed, extra and missing edges, with nodes in the truth's causal order."""
    first, second, names = arrange_pair(truth, estimate)
    figure, nodes = new_figure(figure, 5.5, 5.5), range(first.n_nodes)
    _draw_edges(
        figure,
        edge_pairs(first),
        {"": edge_pairs(second)},
        first.causal_order() or nodes,
        names or nodes,
    )
    return figure


def panels(audit: Audit) -> list[tuple[str, float, Callable[[Any], Any]]]:
    """An audit's plots: title, height in inches, and a function that draws on a figure."""
    shown = [
        ("Variance and R² along the causal order", 3.4, partial(along_order, audit)),
        (
            "Raw against standardized",
            1.2 + 0.35 * len(_scored_methods(audit)),
            partial(raw_against_standardized, audit),
        ),
    ]
    if audit.estimated_edges:
        order = audit.causal_order or range(audit.n_nodes)
        draw = partial(
            _draw_edges,
            truth=audit.true_edges,
            estimates=audit.estimated_edges,
            order=order,
            names=audit.names,
        )
        shown.append(
            (
                "Truth against estimates from raw data",
                0.4 + 4.3 * -(-len(audit.estimated_edges) // 2),
                draw,
            )
        )
    return list(shown)


def overview(audit: Audit, figure: Any = None) -> Any:
    """All of an audit's plots, one above the other."""
    shown = panels(audit)
    heights = [height for _, height, _ in shown]
    figure = new_figure(figure, sum(heights))
    for part, (title, _, draw) in zip(
        figure.subfigures(len(shown), height_ratios=heights), shown, strict=True
    ):
        part.suptitle(title, x=0.01, ha="left", fontweight="bold")
        draw(part)
    return figure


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
        ylabel=metric.upper() if metric in ("shd", "sid") else metric,
    )


def benchmark(
    results: Any, metrics: str | Sequence[str] = ("shd", "sid"), figure: Any = None
) -> Any:
    """Box plots of each learner on raw and on standardized data, with a row for each setting.

    `results` is `varsort.benchmark`'s frame, or the path of its file. This resizes `figure`.
    """
    from ._sweep.summary import as_results, varying_settings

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
    _add_data_legend(figure)
    return figure
