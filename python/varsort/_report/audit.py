"""The audit as users get it: its record, with every way to show and store it."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from .._arguments import Seed
from .._audit.records import AuditRecord, Finding, Result
from .._audit.run import examine
from .._files.paths import PathLike, reading, write_text
from .._run import Progress, Run
from . import audit_tables as tables

FORMAT_VERSION = 1


class Audit(AuditRecord):
    """What `audit` found. Print it for a table. Figures that are undefined are None.

    Attributes
    ----------
    varsortability, cev_sortability : float or None
    varsortability_interval : [low, high] or None
        The 95% bootstrap interval. None for standardized data and for a covariance.
    measure : str
        What the sortabilities count.
    gameable, too_small : bool
    verdict : list of str
    findings : dict
        For "scale", "r2", "relatives" and "column_order": ``sortability``, ``p_value``,
        ``p_adjusted``, ``significant``, ``baseline``, ``beats_random``, ``gameable``, ``note``.
    results : list
        For each method and form of the data: ``method``, ``kind``, ``data``, ``shd``, ``sid``,
        ``precision``, ``recall``, ``f1``, ``spread``, ``n_runs``, ``note``.
    """

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values, with a ``format_version``."""
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Audit:
        """The inverse of `to_dict`."""
        fields = dict(stored)
        version = fields.pop("format_version", None)
        if version != FORMAT_VERSION:
            raise ValueError(
                f"this varsort reads audits of format_version {FORMAT_VERSION}, got {version!r}"
            )
        fields["findings"] = {name: Finding(**entry) for name, entry in fields["findings"].items()}
        fields["results"] = [Result(**entry) for entry in fields["results"]]
        return cls(**fields)

    def to_json(self, path: PathLike | None = None) -> str:
        """`to_dict` as JSON, which `read_audit` opens. Like the next three, it saves to `path`."""
        entries = (
            f"  {json.dumps(key)}: {json.dumps(value, allow_nan=False)}"
            for key, value in self.to_dict().items()
        )
        return _saved("{\n" + ",\n".join(entries) + "\n}\n", path)

    def to_markdown(self, path: PathLike | None = None) -> str:
        """The tables and the verdict."""
        return _saved(tables.markdown(self), path)

    def to_latex(self, path: PathLike | None = None) -> str:
        """Two ``tabular`` environments, for the booktabs package."""
        return _saved(tables.latex(self), path)

    def to_html(self, path: PathLike | None = None) -> str:
        """One self-contained page, with the plots."""
        from .page import page

        return _saved(page(self), path)

    def plot(self) -> Any:
        """A Matplotlib figure with all the plots of `varsort.plot` for this audit."""
        from .audit_plots import overview

        return overview(self)

    def __repr__(self) -> str:
        return tables.terminal(self)

    def _repr_html_(self) -> str:
        from .page import fragment

        return fragment(self)


def _saved(text: str, path: PathLike | None) -> str:
    if path is not None:
        write_text(path, text)
    return text


def audit(
    X: Any,
    graph: Any,
    *,
    learners: Any = None,
    notears: bool | None = None,
    seed: Seed = 0,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Audit:
    """Find out whether a benchmark can be gamed, and whether your method beats the games.

    Parameters
    ----------
    X : (n, d) data or Covariance
    graph : Graph or any graph input
        The truth. If it is cyclic, the audit uses what is defined.
    learners : learners, or a mapping from labels to them, optional
        A learner is a name, a function, "module:function", an estimator, or a table with ``name``
        and options. It runs, seeded, on a copy of the raw and then of the standardized data. If it
        fails, that is reported and the rest go on. A label may also map to a finished estimate:
        any graph input, or a file's path.
    notears : bool, optional
        By default NOTEARS runs up to 100 nodes, for at most 10 seconds on each form of the data.
        True lifts both limits, and False leaves it out.
    seed : int

    Returns
    -------
    Audit
    """
    with Run(n_threads, progress) as run:
        return Audit(**vars(examine(X, graph, learners, notears, seed, run)))


def read_audit(path: PathLike) -> Audit:
    """Open an audit that `Audit.to_json` or ``varsort audit --json`` wrote."""
    with reading(path) as file:
        return Audit.from_dict(json.loads(file.read_bytes()))
