"""What the plots share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .._files.paths import PathLike, replacing
from .._text import printable

# Okabe and Ito's colours, which survive colour blindness.
COLOURS = {"raw": "#0072B2", "standardized": "#E69F00"}
_MOST_LABELS = 30


def new_figure(figure: Any, height: float, width: float = 9) -> Any:
    if figure is not None:
        return figure
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def label(name: object, most: int = 36) -> str:
    """Users' text, cut to fit, and with no dollar sign left to start a formula."""
    text = printable(str(name))
    if len(text) > most:  # Labels often differ only at their ends.
        text = f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"
    return text.replace("$", r"\$")


def label_nodes(axis: Any, names: Sequence[object], **style: Any) -> None:
    if len(names) <= _MOST_LABELS:
        axis.set_ticks(range(len(names)), [label(name, 14) for name in names], fontsize=8, **style)
    else:
        axis.set_major_locator(MaxNLocator(6, integer=True))


def add_data_legend(figure: Any) -> None:
    keys = [
        Line2D([], [], color=colour, linewidth=6, label=data) for data, colour in COLOURS.items()
    ]
    figure.legend(handles=keys, loc="outside upper right", ncols=2, frameon=False)


def save_figure(
    draw: Callable[[Any], Any], path: PathLike, size: tuple[float, float] = (9, 4)
) -> None:
    """Without pyplot, and so without a window."""
    figure = Figure(size, layout="constrained")
    draw(figure)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=150)
