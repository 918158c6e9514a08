"""A graph as nodes and arrows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from .._graph.inputs import read_parts
from .edge_plots import EDGE_STYLES, Pairs, count_pairs, draw_matrix, pairs_of, read_pair
from .figures import label
from .paper_style import MOST_HEIGHT, SMALL_FONT, Legend, inches_of, sized, width_of

_MOST_NODES, _MOST_ARROWS = 60, 150
_ARROWS: dict[str, dict[str, Any]] = {
    "edge": {"linewidth": 0.8, "color": "black"},
    "correct": {"linewidth": 0.8, "color": "black"},
    "reversed": {"linewidth": 2.0, "color": EDGE_STYLES["reversed"][0]},
    "undirected": {"linewidth": 2.0, "color": EDGE_STYLES["undirected"][0]},
    "extra": {"linewidth": 1.0, "color": EDGE_STYLES["extra"][0], "linestyle": (0, (4, 2))},
    "missing": {"linewidth": 1.0, "color": EDGE_STYLES["missing"][0], "linestyle": (0, (1, 1.5))},
}


def _layers(guide: Pairs, count: int, most: int) -> list[list[int]]:
    """Causes come above their effects, but for those on cycles. A layer has `most` nodes."""
    import networkx

    pairs = set(map(tuple, guide.tolist()))
    directed = networkx.DiGraph(
        [pair for pair in pairs if pair[::-1] not in pairs or pair[0] < pair[1]]
    )
    while not networkx.is_directed_acyclic_graph(directed):
        directed.remove_edge(*networkx.find_cycle(directed)[-1])
    layers = [sorted(layer) for layer in networkx.topological_generations(directed)]
    layers.append([node for node in range(count) if node not in directed])
    return [
        part.tolist()
        for layer in layers
        if layer
        for part in np.array_split(layer, -(-len(layer) // most))
    ]


def _places(layers: list[list[int]], pairs: Pairs, count: int) -> NDArray[np.float64]:
    """Each node moves towards its neighbours, within its layer, which undoes most crossings."""
    places, joined = np.zeros((count, 2)), np.eye(count) * 0.01
    joined[pairs[:, 0], pairs[:, 1]] = joined[pairs[:, 1], pairs[:, 0]] = 1
    for sweep in range(12):
        for depth, layer in enumerate(layers):
            pull = joined[layer] @ places[:, 0] / joined[layer].sum(1) * bool(sweep)
            ordered = np.array(layer)[np.argsort(pull, kind="stable")]
            # The shift keeps nodes of different layers off one vertical line.
            places[ordered, 0] = (np.arange(len(layer)) + 0.42 + 0.16 * (depth % 2)) / len(layer)
            places[ordered, 1] = 1 - (depth + 0.5) / len(layers)
    return places


def _bend(one: int, other: int, inches: NDArray[np.float64], reach: NDArray[np.float64]) -> float:
    """The least bend that takes an arrow past the other nodes, or else furthest from them."""
    start, end = inches[one], inches[other]
    others, along = np.delete(inches, [one, other], axis=0), np.linspace(0.1, 0.9, 25)[:, None]

    def clearance(bend: float) -> float:
        control = (start + end) / 2 + bend * (end - start)[::-1] * [1, -1]
        arc = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
        is_inside = (arc >= 0).all() and (arc <= inches.max(0) + inches.min(0)).all()
        return float(abs((arc[:, None] - others) / reach).max(2).min(initial=1)) if is_inside else 0

    return max((0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4), key=clearance)


def _draw_arrows(
    figure: Any, kinds: dict[str, Pairs], guide: Pairs, names: Sequence[Any], size: str | None
) -> Any:
    texts, everything = [label(name, 14) for name in names], np.vstack(list(kinds.values()))
    width = width_of(size, len(names) <= 15)
    box = np.array([inches_of(texts, SMALL_FONT) + 0.12, 0.2])
    layers = _layers(guide, len(names), max(int(width / (box[0] + 0.2)), 2))
    keys = [(f"{kind}: {count_pairs(pairs)}", _ARROWS[kind]) for kind, pairs in kinds.items()]
    legend = Legend(keys, width)
    above = legend.height * (len(kinds) > 1)
    height = min(max(len(layers), 1) * (0.55 if width < 4 else 0.75), MOST_HEIGHT - above)
    figure = sized(figure, width, height + above, "none")
    axes = figure.add_axes((0, 0, 1, height / (height + above)), xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    places = _places(layers, everything, len(names))
    frame = {"boxstyle": "round,pad=0.3", "facecolor": "white", "linewidth": 0.6}
    boxes = [
        axes.text(*place, text, ha="center", va="center", fontsize=SMALL_FONT, bbox=frame)
        for place, text in zip(places, texts, strict=True)
    ]
    for kind, pairs in kinds.items():
        drawn = set(map(tuple, pairs.tolist()))
        for one, other in sorted(drawn):
            is_line = (other, one) in drawn
            if is_line and one > other:
                continue
            bend = _bend(one, other, places * [width, height], box / 2 + 0.03)
            # An arrow is drawn after the boxes, whose size is known only then.
            arrow = FancyArrowPatch(
                places[one],
                places[other],
                arrowstyle="-" if is_line else "-|>",
                connectionstyle=f"arc3,rad={bend}",
                mutation_scale=7,
                patchA=boxes[one].get_bbox_patch(),
                patchB=boxes[other].get_bbox_patch(),
                shrinkA=0,
                shrinkB=1,
                zorder=4,
                **_ARROWS[kind],
            )
            axes.add_artist(arrow)
    if len(kinds) > 1:
        legend.draw(figure)
    return figure


def graph(graph: Any, truth: Any = None, *, width: str | None = None, figure: Any = None) -> Any:
    """Draw a graph, and given the `truth`, its errors. This resizes `figure`.

    Up to 60 nodes and 150 edges are drawn as arrows, with causes above their effects. A pair that
    is joined both ways has a plain line, and a reversed edge points as the truth has it. A larger
    graph is drawn as in `truth_against_estimate`. `width` is "column" or "page".
    """
    if truth is None:
        guide, names, _ = read_parts("graph", graph)
        kinds, nodes = {"edge": pairs_of(guide)}, list(names or range(guide.n_nodes))
    else:
        guide, kinds, given = read_pair(truth, graph)
        nodes = list(given)
    if len(nodes) <= _MOST_NODES and sum(map(count_pairs, kinds.values())) <= _MOST_ARROWS:
        return _draw_arrows(figure, kinds, pairs_of(guide), nodes, width)
    order = guide.causal_order() or range(guide.n_nodes)
    return draw_matrix(figure, kinds, order, nodes, width_of(width, False))
