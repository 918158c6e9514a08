"""The panels of a figure of curves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedFormatter, FixedLocator, NullLocator
from matplotlib.transforms import (
    Bbox,
    BboxTransform,
    IdentityTransform,
    TransformedBbox,
    blended_transform_factory,
)
from numpy.typing import NDArray

from .paper_style import SMALL_FONT, style_of
from .scales import XAxis, YAxis

PARTIAL: dict[str, Any] = {
    "marker": "x",
    "markersize": 6.5,
    "markeredgewidth": 0.9,
    "color": "#B00000",
    "linestyle": "",
}
_TICK, _PAD = 2 / 72, 1.5 / 72
_MOST_MARKERS = 8


class Panel(NamedTuple):
    #: In inches.
    box: Bbox
    title: str
    #: Whether it is at an edge, and so labels that axis.
    is_left: bool
    is_low: bool
    #: By the number of a line, a row for each point: place, mean, low, high, and whether partial.
    tables: dict[int, NDArray[np.float64]]


class _Marks:
    """What panels hold, gathered into as few of Matplotlib's artists as can be."""

    def __init__(self, x_axis: XAxis, y_axis: YAxis) -> None:
        self._x_axis, self._y_axis = x_axis, y_axis
        self._lines: dict[tuple[int, bool], list[Any]] = defaultdict(list)
        self._bands: list[tuple[Any, str]] = []
        #: Each with its colour and width.
        self.segments: list[tuple[Any, str, float]] = []
        self._crosses: list[Any] = []

    def add(self, panel: Panel, place: Any) -> None:
        """`place` takes rows of x and y to the coordinates of the axes that will be drawn on."""
        for level in self._y_axis.ticks():
            self.segments.append((place([(x, level) for x in self._x_axis.limits]), "#ddd", 0.4))
        for number, table in panel.tables.items():
            xs, means, lows, highs, is_partial = table.T
            is_joined, colour = self._x_axis.is_numeric and len(xs) > 1, style_of(number)["color"]
            self._lines[number, is_joined].append(place(np.c_[xs, means]))
            lower, upper = (
                place(np.c_[xs, np.clip(ends, *self._y_axis.limits)]) for ends in (lows, highs)
            )
            if is_joined and not np.isnan(lows).any():
                self._bands.append((np.r_[lower, upper[::-1]], colour))
            else:
                bars = np.stack([lower, upper], 1)[~np.isnan(lows)]
                self.segments += [(bar, colour, 0.8) for bar in bars]
            heights = np.where(np.isnan(means), self._y_axis.limits[1], means)
            self._crosses += list(place(np.c_[xs, heights])[is_partial > 0])

    def draw(self, axes: Any) -> None:
        for (number, is_joined), parts in self._lines.items():
            # NaN lifts the pen between panels. Markers that touch would hide the line.
            points = np.vstack([np.r_[part, [[np.nan, np.nan]]] for part in parts])[:-1]
            steps = np.concatenate([np.arange(len(part) + 1) for part in parts])[:-1]
            every = -(-max(map(len, parts)) // _MOST_MARKERS) if is_joined else 1
            style: dict[str, Any] = style_of(number) | ({} if is_joined else {"linestyle": ""})
            style["markevery"] = np.flatnonzero(steps % every == 0).tolist()
            axes.add_line(Line2D(points[:, 0], points[:, 1], **style))
        if self._bands:
            shapes, colours = zip(*self._bands, strict=True)
            bands = PolyCollection(shapes, facecolors=colours, alpha=0.15, linewidths=0)
            axes.add_collection(bands, autolim=False)
        if self.segments:
            ends, colours, widths = zip(*self.segments, strict=True)
            segments = LineCollection(ends, colors=colours, linewidths=widths, zorder=0.9)
            axes.add_collection(segments, autolim=False)
        if self._crosses:
            xs, ys = np.transpose(self._crosses)
            axes.add_line(Line2D(xs, ys, **PARTIAL, clip_on=False))


def draw_on_own_axes(figure: Any, panels: Sequence[Panel], x_axis: XAxis, y_axis: YAxis) -> None:
    for panel in panels:
        axes = figure.add_axes(np.divide(panel.box.bounds, np.tile(figure.get_size_inches(), 2)))
        axes.set(yscale=y_axis.scale, xlim=x_axis.limits, ylim=y_axis.limits)
        for axis, ticks, is_shown, rotation in (
            (axes.xaxis, x_axis.ticks, panel.is_low, x_axis.rotation),
            (axes.yaxis, y_axis.ticks(), panel.is_left, 0),
        ):
            axis.set_major_locator(FixedLocator(list(ticks) if is_shown else []))
            axis.set_major_formatter(FixedFormatter(list(ticks.values())))
            axis.set_minor_locator(NullLocator())
            axis.set_tick_params(
                labelsize=SMALL_FONT, length=72 * _TICK, pad=72 * _PAD, labelrotation=rotation
            )
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_title(panel.title, fontsize=SMALL_FONT, y=1, pad=2.5)
        marks = _Marks(x_axis, y_axis)
        marks.add(panel, np.asarray)
        marks.draw(axes)


def draw_flat(figure: Any, panels: Sequence[Panel], x_axis: XAxis, y_axis: YAxis) -> None:
    """The same picture on one Axes, in a third of the time, for a figure that nobody will edit."""
    width, height = figure.get_size_inches()
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    scale = blended_transform_factory(IdentityTransform(), y_axis.scale.get_transform())
    limits = TransformedBbox(Bbox(np.transpose([x_axis.limits, y_axis.limits])), scale)
    marks = _Marks(x_axis, y_axis)

    def write(x: float, y: float, text: str, across: str, up: str, rotation: int = 0) -> None:
        axes.text(x, y, text, ha=across, va=up, rotation=rotation, fontsize=SMALL_FONT)

    for panel in panels:
        place = (scale + BboxTransform(limits, panel.box)).transform
        marks.add(panel, place)
        (left, bottom), (right, top) = panel.box.get_points()
        frame = [[(left, top), (left, bottom), (right, bottom)]]
        for tick, text in x_axis.ticks.items() if panel.is_low else ():
            x = place([(tick, y_axis.limits[1])])[0, 0]
            frame.append([(x, bottom), (x, bottom - _TICK)])
            write(x, bottom - _TICK - _PAD, text, "center", "top", x_axis.rotation)
        for tick, text in y_axis.ticks().items() if panel.is_left else ():
            y = place([(x_axis.limits[0], tick)])[0, 1]
            frame.append([(left, y), (left - _TICK, y)])
            write(left - _TICK - _PAD, y, text, "right", "center_baseline")
        write((left + right) / 2, top + _PAD, panel.title, "center", "bottom")
        marks.segments += [(ends, "black", 0.8) for ends in frame]
    marks.draw(axes)
