"""Saving a plot without pyplot, and so without a window."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from .._files.paths import PathLike, replacing


def save_figure(
    draw: Callable[[Any], Any], path: PathLike, size: tuple[float, float] = (9, 4)
) -> None:
    figure = Figure(size, layout="constrained")
    draw(figure)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
