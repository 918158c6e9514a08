"""An audit's result, and its stored form."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from .._audit.records import Finding, Result
from .._files.paths import PathLike, reading, write_text
from . import audit_tables as tables

FORMAT_VERSION = 1


@dataclass(repr=False)
class Audit:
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

    varsortability: float | None
    varsortability_interval: list[float] | None
    cev_sortability: float | None
    measure: str
    gameable: bool
    too_small: bool
    verdict: list[str]
    findings: dict[str, Finding]
    results: list[Result]
    n_samples: int
    n_nodes: int
    n_edges: int
    is_standardized: bool
    # What the plots show. Nodes go by position.
    names: list[str]
    causal_order: list[int] | None
    standard_deviations: list[float]
    r2_scores: list[float] | None
    true_edges: list[list[int]]
    estimated_edges: dict[str, list[list[int]]]
    seed: int
    version: str

    def result(self, method: str, data: str = "raw") -> Result:
        """The entry of `results` for a method, on "raw" or "standardized" data."""
        for result in self.results:
            if (result.method, result.data) == (method, data):
                return result
        known = list(dict.fromkeys(result.method for result in self.results))
        raise KeyError(f"no result for {method!r} on {data} data; the methods are {known}")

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
        from ..plot import overview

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


def read_audit(path: PathLike) -> Audit:
    """Open an audit that `Audit.to_json` or ``varsort audit --json`` wrote."""
    with reading(path) as file:
        return Audit.from_dict(json.loads(file.read_bytes()))
