"""An audit's plots."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._audit.records import LEAST_GAIN, AuditRecord, Record
from .._evaluate.metrics import METRICS, metrics_in
from .._evaluate.scores import GAMES
from .audit_tables import brief_methods, shown_findings
from .edge_plots import draw_edges
from .figures import COLOURS, add_data_legend, label, label_nodes, new_figure


def along_order(audit: AuditRecord, figure: Any = None) -> Any:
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
        with np.errstate(divide="ignore"):  # A constant column has no point.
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
        label_nodes(axes.xaxis, [audit.names[node] for node in order], rotation=90)
    return figure


def gains(audit: Record, figure: Any = None) -> Any:
    """Each game's gain, with its interval in a suite, and what is left after standardizing."""
    names = [
        name
        for name in shown_findings(audit, details=True)
        if audit.findings[name].gain is not None
    ]
    figure = new_figure(figure, 1.2 + 0.3 * len(names))
    axes = figure.subplots()
    for place, name in enumerate(names):
        finding = audit.findings[name]
        shift = 0 if audit.is_standardized else 0.2
        axes.barh(place - shift, finding.gain, 0.38 if shift else 0.7, color=COLOURS["raw"])
        if finding.gain_interval:
            axes.plot(finding.gain_interval, [place - shift] * 2, color="black", linewidth=1.2)
        if shift and finding.gain_standardized is not None:
            axes.barh(place + shift, finding.gain_standardized, 0.38, color=COLOURS["standardized"])
    axes.axvline(0, color="black", linewidth=0.8)
    axes.axvline(LEAST_GAIN, color="grey", linewidth=0.8, linestyle="--")
    axes.set_yticks(range(len(names)), [GAMES[name].order for name in names])
    axes.set_xlim(right=1.02)
    axes.set_xlabel(
        "gain: 0 is a random order, 1 the true order; from the dashed line on, it matters"
    )
    axes.invert_yaxis()
    if not audit.is_standardized:
        add_data_legend(figure)
    return figure


def _scored_methods(audit: Record) -> list[str]:
    scored = {result.method for result in audit.results if result.shd is not None}
    return [method for method in brief_methods(audit) if method in scored]


def raw_against_standardized(audit: Record, figure: Any = None) -> Any:
    """The main methods' SHD, and SID if it is defined, on raw and on standardized data."""
    methods = _scored_methods(audit)
    figure = new_figure(figure, 1.2 + 0.35 * len(methods))
    metrics = [
        metric.name
        for metric in metrics_in("plot")
        if any(getattr(result, metric.name) is not None for result in audit.results)
    ]
    all_axes = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(all_axes, metrics, strict=True):
        for result in audit.results:
            is_shown = result.method in methods and result.data in COLOURS
            if not is_shown:
                continue
            place = methods.index(result.method) + (0.2 if result.data == "standardized" else -0.2)
            value, mark = getattr(result, metric), "≈" if result.n_targets else ""
            spread = None if value is None else result.spread.get(metric)
            bars = axes.barh(place, value or 0, 0.38, xerr=spread, color=COLOURS[result.data])
            words = "not known" if value is None else f"{mark}{value:.0f}"
            axes.bar_label(bars, [words], padding=2, fontsize=7)
        better = "lower" if METRICS[metric].is_count else "higher"
        axes.set_xlabel(f"{METRICS[metric].title} ({better} is better)")
        axes.margins(x=0.12)
    all_axes[0].set_yticks(range(len(methods)), [label(method, 52) for method in methods])
    all_axes[0].invert_yaxis()
    add_data_legend(figure)
    return figure


def panels(audit: Record) -> list[tuple[str, float, Callable[[Any], Any]]]:
    """An audit's plots: title, height in inches, and a function that draws on a figure."""
    shown = []
    if n_gains := sum(finding.gain is not None for finding in audit.findings.values()):
        shown.append(("What each game gains", 1.2 + 0.3 * n_gains, partial(gains, audit)))
    height = 1.2 + 0.35 * len(_scored_methods(audit))
    shown.append(("Raw against standardized", height, partial(raw_against_standardized, audit)))
    if not isinstance(audit, AuditRecord):
        return list(shown)
    shown.append(("Variance and R² along the causal order", 3.4, partial(along_order, audit)))
    if audit.estimated_edges:
        order = audit.causal_order or range(audit.n_nodes)
        draw = partial(
            draw_edges,
            truth=audit.true_edges,
            estimates=audit.estimated_edges,
            order=order,
            names=audit.names,
        )
        shown.append(
            (
                "Truth against estimates from raw data"
                if audit.max_lag is None
                else 'Summary graphs from raw data ("undirected" is both ways)',
                0.4 + 4.3 * -(-len(audit.estimated_edges) // 2),
                draw,
            )
        )
    return list(shown)


def overview(audit: Record, figure: Any = None) -> Any:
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
