"""An estimate's edges against the truth's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from .._graph import edge_pairs
from .._graph.inputs import arrange_pair
from .figures import label, label_nodes, new_figure

_EDGE_STYLES = {
    "correct": ("#009E73", "s"),
    "reversed": ("#E69F00", "D"),
    "extra": ("#D55E00", "X"),
    "missing": ("#888888", "o"),
}


def draw_edges(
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
        label_nodes(axes.xaxis, [names[node] for node in order], rotation=90)
        label_nodes(axes.yaxis, [names[node] for node in order])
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
    draw_edges(
        figure,
        edge_pairs(first),
        {"": edge_pairs(second)},
        first.causal_order() or nodes,
        names or nodes,
    )
    return figure
