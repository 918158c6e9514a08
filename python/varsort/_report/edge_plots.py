"""An estimate's edges against the truth's, as a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._graph.inputs import arrange_pair
from .._metrics import as_graph, without_self_scores
from .figures import label, label_nodes
from .paper_style import FONT, SMALL_FONT, WIDTHS, Legend, sized

Pairs = NDArray[np.int64]

EDGE_STYLES = {
    "correct": ("#009E73", "s"),
    "reversed": ("#E69F00", "D"),
    "undirected": ("#56B4E9", "^"),
    "extra": ("#8B2500", "X"),
    "missing": ("#888888", "o"),
    "edge": ("#000000", "s"),
}
# Beyond this, marks would cover each other, so each kind of edge gets a map of its density.
_MOST_MARKED_NODES = 150
_N_BINS = 100


def pairs_of(graph: _core.Graph) -> Pairs:
    """A row for each edge. An undirected one goes both ways."""
    sources, targets, _, is_line = graph.edge_arrays()
    pairs = np.c_[sources, targets].astype(np.int64)
    return np.vstack([pairs, pairs[is_line, ::-1]])


def sort_edges(truth: Any, estimate: Any, count: int) -> dict[str, Pairs]:
    """A reversed edge is given as the truth has it. "undirected": only one graph directs it."""
    true, found = (np.array(pairs, np.int64).reshape(-1, 2) for pairs in (truth, estimate))

    def among(pairs: Pairs, others: Pairs) -> NDArray[np.bool_]:
        return np.isin(pairs @ [count, 1], others @ [count, 1])

    forward, backward = among(true, found), among(true[:, ::-1], found)
    is_line = among(true[:, ::-1], true)
    is_correct = forward & (backward == is_line)
    is_open = (forward | backward) & ~is_correct & (is_line | (forward & backward))
    kinds = {
        "correct": true[is_correct],
        "reversed": true[backward & ~is_correct & ~is_open],
        "undirected": np.vstack([true[is_open], true[is_open, ::-1]]),
        "extra": found[~among(found, true) & ~among(found[:, ::-1], true)],
        "missing": true[~forward & ~backward],
    }
    return {kind: pairs for kind, pairs in kinds.items() if len(pairs) or kind != "undirected"}


def count_pairs(pairs: Pairs) -> int:
    return len(np.unique(np.sort(pairs, axis=1) @ [2**31, 1]))


def _draw_marks(
    axes: Any, kinds: dict[str, Pairs], order: Sequence[int], names: Any, inches: float
) -> None:
    place, size = np.argsort(order), np.clip(45 * inches / len(order), 1.5, 12) ** 2
    for kind, pairs in kinds.items():
        (colour, marker), (sources, targets) = EDGE_STYLES[kind], place[pairs.T]
        style = {"c": colour, "linewidths": 0}
        if kind == "missing":
            style = {"facecolors": "none", "edgecolors": colour, "linewidths": 0.6}
        axes.scatter(targets, sources, size, marker=marker, rasterized=len(pairs) > 2000, **style)
    limits = (-0.7, len(order) - 0.3)
    axes.plot(limits, limits, color="#dddddd", linewidth=0.8, zorder=0)
    axes.set(xlim=limits, ylim=limits[::-1], xlabel="effect", ylabel="cause", aspect="equal")
    label_nodes(axes.xaxis, [names[node] for node in order], rotation=90)
    label_nodes(axes.yaxis, [names[node] for node in order])


def _key(kind: str) -> dict[str, Any]:
    colour, marker = EDGE_STYLES[kind]
    fill = "none" if kind == "missing" else colour
    return {"color": colour, "marker": marker, "markerfacecolor": fill, "linewidth": 0}


def draw_edges(
    figure: Any,
    truth: Any,
    estimates: dict[str, Any],
    order: Sequence[int],
    names: Sequence[object],
) -> None:
    n_columns = min(len(estimates), 2)
    grid = figure.subplots(-(-len(estimates) // n_columns), n_columns, squeeze=False).ravel()
    for axes, (title, pairs) in zip(grid, estimates.items(), strict=False):
        _draw_marks(axes, sort_edges(truth, pairs, len(order)), order, names, 3.8)
        axes.set_title(label(title), fontsize=10)
    for unused in grid[len(estimates) :]:
        unused.set_axis_off()
    Legend([(kind, _key(kind)) for kind in EDGE_STYLES if kind != "edge"], 9).draw(figure, "lower")


def _draw_densities(figure: Any, kinds: dict[str, Pairs], order: Sequence[int]) -> None:
    from matplotlib.colors import PowerNorm
    from matplotlib.ticker import MaxNLocator

    if "undirected" in kinds:
        turned = np.vstack([kinds["reversed"], kinds["undirected"]])
        others = {kind: kinds[kind] for kind in ("extra", "missing")}
        kinds = {"correct": kinds["correct"], "reversed or undirected": turned, **others}
    count, side = len(order), 2 if len(kinds) > 1 else 1
    bins = np.argsort(order) * _N_BINS // count
    maps = [
        np.bincount(bins[pairs] @ [_N_BINS, 1], minlength=_N_BINS**2).reshape(_N_BINS, _N_BINS)
        for pairs in kinds.values()
    ]
    # The root keeps a single edge visible beside a dense block.
    shading = PowerNorm(0.4, 0, max(1, *(one.max() for one in maps)))
    grid = figure.subplots(side, side, sharex=True, sharey=True, squeeze=False)
    for axes, (kind, pairs), density in zip(grid.ravel(), kinds.items(), maps, strict=True):
        image = axes.imshow(
            density,
            cmap="Greys",
            norm=shading,
            extent=(0, count, count, 0),
            interpolation="nearest",
        )
        axes.set_title(
            f"{'edges' if kind == 'edge' else kind}: {count_pairs(pairs):,}", fontsize=FONT
        )
        axes.locator_params(nbins=3)
        axes.tick_params(labelsize=SMALL_FONT)
    bar = figure.colorbar(image, ax=grid, shrink=0.5, ticks=MaxNLocator(4, integer=True))
    bar.set_label("edges in a cell", fontsize=SMALL_FONT)
    bar.ax.tick_params(labelsize=SMALL_FONT)
    figure.supxlabel("effect, by place in the order", fontsize=FONT)
    figure.supylabel("cause", fontsize=FONT)


def draw_matrix(
    figure: Any, kinds: dict[str, Pairs], order: Sequence[int], names: Any, width: float
) -> Any:
    if len(order) > _MOST_MARKED_NODES:
        figure = sized(figure, width, 0.88 * width)
        _draw_densities(figure, kinds, order)
        return figure
    figure = sized(figure, width, width + 0.2)
    _draw_marks(figure.subplots(), kinds, order, names, width - 0.7)
    if len(kinds) > 1:
        keys = [(f"{kind}: {count_pairs(pairs):,}", _key(kind)) for kind, pairs in kinds.items()]
        Legend(keys, width).draw(figure)
    return figure


def read_pair(truth: Any, estimate: Any) -> tuple[_core.Graph, dict[str, Pairs], Sequence[Any]]:
    """The truth, the edges of both by kind, and the nodes' names."""
    first, second, names = arrange_pair(truth, without_self_scores(estimate))
    kinds = sort_edges(pairs_of(first), pairs_of(as_graph(second, None)), first.n_nodes)
    return first, kinds, names or range(first.n_nodes)


def truth_against_estimate(truth: Any, estimate: Any, figure: Any = None) -> Any:
    """The correct, reversed, extra and missing edges, with nodes in the truth's causal order.

    Beyond 150 nodes, each of the four gets a map of its density. This resizes `figure`.
    """
    first, kinds, names = read_pair(truth, estimate)
    order = first.causal_order() or range(first.n_nodes)
    return draw_matrix(figure, kinds, order, names, WIDTHS["page"] * 0.8)
