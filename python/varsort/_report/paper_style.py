"""Figures at the size that a paper prints them, in styles that survive grey."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.lines import Line2D

from .._arguments import as_choice
from .figures import new_figure

#: In inches, as in the two-column formats of ICML, AISTATS and UAI.
WIDTHS = {"column": 3.25, "page": 6.75}
MOST_HEIGHT = 8.6
FONT, SMALL_FONT = 8, 6.5
# Neighbours differ in lightness too. The three lengths share no factor, so no style comes twice.
_COLOURS = ("#000000", "#E69F00", "#0072B2", "#CC79A7", "#009E73", "#56B4E9", "#D55E00")
_MARKERS = ("o", "s", "^", "D", "v", "P", "*", "<")
_DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
_INCHES_A_LETTER = 0.0078


def style_of(number: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "linewidth": 1.0,
        "markersize": 3.2,
    }


def width_of(width: str | None, is_narrow: bool) -> float:
    default = "column" if is_narrow else "page"
    return WIDTHS[default if width is None else as_choice("width", width, WIDTHS)]


def letters_in(inches: float, font: float) -> int:
    return max(int(inches / (_INCHES_A_LETTER * font)), 4)


def inches_of(texts: Sequence[str], font: float) -> float:
    lines = [line for text in texts for line in text.split("\n")]
    return _INCHES_A_LETTER * font * max(map(len, lines), default=0)


def sized(figure: Any, width: float, height: float, layout: str = "constrained") -> Any:
    figure = new_figure(figure, height, width)
    figure.set_size_inches(width, height)
    figure.set_layout_engine(layout)
    return figure


class Legend:
    """Across the top of a figure, in as many columns as fit."""

    def __init__(self, entries: Sequence[tuple[str, dict[str, Any]]], width: float) -> None:
        self._entries = entries
        each = inches_of([text for text, _ in entries], FONT - 1) + 0.45
        self._n_columns = max(min(int(width / each), len(entries)), 1)
        self.height = 0.1 + 0.14 * -(-len(entries) // self._n_columns)

    def draw(self, figure: Any, side: str = "upper") -> None:
        # Labels go in last, since Matplotlib would leave out one that starts with an underscore.
        legend = figure.legend(
            [Line2D([], [], **style) for _, style in self._entries],
            ["label"] * len(self._entries),
            loc=f"outside {side} center",
            ncols=self._n_columns,
            frameon=False,
            fontsize=FONT - 1,
            labelspacing=0.3,
            columnspacing=1.0,
            handlelength=2.6,
            handletextpad=0.5,
            borderaxespad=0.1,
        )
        for text, (words, _) in zip(legend.get_texts(), self._entries, strict=True):
            text.set_text(words)
