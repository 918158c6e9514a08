"""Every way to show and to store an audit, of one data set or of a suite."""

from __future__ import annotations

import copy
from typing import Any

from .._audit.records import Record
from .._files.paths import PathLike, write_text
from . import audit_text as text
from .stored import as_json, as_plain


def _saved(content: str, path: PathLike | None) -> str:
    if path is not None:
        write_text(path, content)
    return content


class Outputs(Record):
    def details(self) -> str:
        """The printed report, with every game, method and metric."""
        return text.terminal(self, details=True)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values, with a ``format_version``."""
        return copy.deepcopy(as_plain(self))

    def to_json(self, path: PathLike | None = None) -> str:
        """`to_dict` as JSON, which `read_audit` opens. Like the next three, it saves to `path`."""
        return _saved(as_json(self), path)

    def to_markdown(self, path: PathLike | None = None, *, details: bool = False) -> str:
        """The verdict and the tables."""
        return _saved(text.markdown(self, details), path)

    def to_latex(self, path: PathLike | None = None, *, details: bool = False) -> str:
        """The verdict, and each table as a ``tabular`` for the booktabs package."""
        return _saved(text.latex(self, details), path)

    def to_html(self, path: PathLike | None = None) -> str:
        """One self-contained page, with the details and the plots."""
        from .page import page

        return _saved(page(self), path)

    def plot(self) -> Any:
        """A Matplotlib figure with all the plots of the page."""
        from .audit_plots import overview

        return overview(self)

    def __repr__(self) -> str:
        return text.terminal(self, details=False)

    def _repr_html_(self) -> str:
        from .page import fragment

        return fragment(self)
