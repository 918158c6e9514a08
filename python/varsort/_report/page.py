"""An audit as HTML."""

from __future__ import annotations

import base64
import io
import warnings
from typing import Any

from jinja2 import Environment, PackageLoader

from .._audit.records import Record
from . import audit_tables as tables

_TEMPLATES = Environment(
    loader=PackageLoader("varsort._report", "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _render(template: str, audit: Record, **more: Any) -> str:
    return _TEMPLATES.get_template(template).render(audit=audit, tables=tables, **more)


def fragment(audit: Record) -> str:
    return _render("fragment.html", audit)


def page(audit: Record) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    from .audit_plots import panels

    images = []
    for title, height, draw in panels(audit):
        figure, stream = Figure((9, height), layout="constrained"), io.BytesIO()
        draw(figure)
        # The browser sets the text, so a glyph that Matplotlib's own font lacks does no harm.
        with (
            rc_context({"svg.fonttype": "none", "svg.hashsalt": "varsort"}),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(stream, format="svg", dpi=150, metadata={"Date": None})
        images.append((title, base64.b64encode(stream.getvalue()).decode()))
    return _render("page.html", audit, images=images)
