"""Pages of HTML."""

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


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def as_svg(figure: Any) -> str:
    """In Base64, to stand in a page."""
    from matplotlib import rc_context

    stream = io.BytesIO()
    # The browser sets the text, so a glyph that Matplotlib's own font lacks does no harm.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "varsort"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format="svg", dpi=150, metadata={"Date": None})
    return base64.b64encode(stream.getvalue()).decode()


def fragment(audit: Record) -> str:
    return render("fragment.html", audit=audit, tables=tables)


def page(audit: Record) -> str:
    from matplotlib.figure import Figure

    from .audit_plots import panels

    images = []
    for title, height, draw in panels(audit):
        figure = Figure((9, height), layout="constrained")
        draw(figure)
        images.append((title, as_svg(figure)))
    return render("page.html", audit=audit, tables=tables, images=images)
